//! The files that a laser, router or plasma table cuts from: one for each layout, at true size.

mod cutter;
mod layers;
mod operations;
pub(crate) mod programs;
pub(crate) mod times;

use std::io::{Cursor, Write};

use cutter::Cutter;
use kerfline_drawing::Drawing;
use kerfline_geometry::{Affine, Path, Rect, Region};
use kerfline_model::Job;
use kerfline_model::nest::{Mark, TOLERANCE_MM};
use kerfline_model::plan::{Layout, Plan};
pub use layers::{BadLayerName, Layers};
use zip::write::{SimpleFileOptions, ZipWriter};

use crate::format::file_stem;
use crate::kinds::Presented;
use crate::{Export, ExportError, Options};

/// The limit for all the files of a plan together. More would outlast a request to the hosted service, or outgrow its memory.
pub(crate) const MOST_VERTICES: usize = 2_000_000;
/// The highest level is 9. Speed matters more here than size.
const ZIP_LEVEL: i64 = 2;

/// A kind of plan that a machine can cut along outlines. All is in mm.
pub(crate) trait Machined: Presented {
    /// The request's fields for the gap between parts, and for the gap to the stock's edge.
    const SPACING_FIELDS: [&str; 2];

    /// A part about its own origin, and its marks.
    fn contours(part: &Self::PartShape) -> (Region, &[Mark]);

    /// A layout's parts, those that lie deepest in other parts' holes first.
    fn places(job: &Job<Self>, layout: &Layout<Self::Detail>) -> Vec<PlacedPart>;

    fn stock_outline(job: &Job<Self>, layout: &Layout<Self::Detail>) -> Path;

    /// The layout's defects and offcuts.
    fn keep_clear(job: &Job<Self>, layout: &Layout<Self::Detail>) -> Vec<Path>;

    /// No two parts are nearer than this.
    fn least_gap(job: &Job<Self>) -> f64;

    /// Where parts may share a cut, the gap that they leave for it.
    fn shared_cut_width(job: &Job<Self>) -> Option<f64>;
}

pub(crate) struct PlacedPart {
    pub item: usize,
    pub is_spare: bool,
    pub motion: Affine,
    /// More than that of any part in whose hole it lies.
    pub depth: usize,
}

/// Of a part's contours and marks together.
fn vertex_count(region: &Region, marks: &[Mark]) -> usize {
    let paths = region.contours().chain(marks.iter().map(|mark| &mark.path));
    paths.map(|path| path.vertices.len()).sum()
}

pub(crate) fn dxf<K: Machined>(plan: &Plan<K>, options: &Options) -> Result<Export, ExportError> {
    files(plan, options, "dxf", |drawing, _| Ok(drawing.to_dxf()?))
}

pub(crate) fn dxf_r12<K: Machined>(
    plan: &Plan<K>,
    options: &Options,
) -> Result<Export, ExportError> {
    files(plan, options, "r12.dxf", |drawing, _| {
        Ok(drawing.to_dxf_r12(TOLERANCE_MM).into_bytes())
    })
}

pub(crate) fn svg<K: Machined>(plan: &Plan<K>, options: &Options) -> Result<Export, ExportError> {
    files(plan, options, "cut.svg", |drawing, stock| {
        Ok(drawing.to_svg_on(stock, TOLERANCE_MM).into_bytes())
    })
}

/// `write` makes a file of a layout's drawing and the bounds of its stock.
fn files<K: Machined>(
    plan: &Plan<K>,
    options: &Options,
    ending: &str,
    write: fn(Drawing, Rect) -> Result<Vec<u8>, ExportError>,
) -> Result<Export, ExportError> {
    let step = plan.first_step();
    let job = &step.job;
    let layouts = &step.layouts;
    let places: Vec<Vec<PlacedPart>> = layouts
        .iter()
        .map(|layout| K::places(job, layout))
        .collect();
    let placed = places.iter().flatten().map(|place| place.item).collect();
    let cutter = Cutter::new(job, &placed, &options.layers)?;
    cutter.require_vertex_limit(places.iter().flatten())?;

    let file = |places: &[PlacedPart], stock: Path| {
        let edge = Some(&stock).filter(|stock| options.sheet_outline && stock.closed);
        let drawing = cutter.drawing(places, edge);
        let bounds = stock.bounds();
        write(
            drawing,
            bounds.scale_from_origin(1.0 / cutter.unit.millimetres()),
        )
    };
    packed(plan, options, ending, |index| match layouts.get(index) {
        Some(layout) => file(&places[index], K::stock_outline(job, layout)),
        None => file(&[], Path::default()),
    })
}

/// One file, or an archive with one for each layout. For a plan with no layouts, `file` is still asked for the first.
fn packed<K: Machined>(
    plan: &Plan<K>,
    options: &Options,
    ending: &str,
    mut file: impl FnMut(usize) -> Result<Vec<u8>, ExportError>,
) -> Result<Export, ExportError> {
    let step = plan.first_step();
    let job = &step.job;
    let layouts = &step.layouts;
    if layouts.len() <= 1 && !options.always_zipped {
        return file(0).map(Export::plain);
    }

    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    let digits = layouts.len().to_string().len();
    for (index, layout) in layouts.iter().enumerate() {
        let material = job.material_of(layout).text(job.unit());
        let title = format!("layout {:0digits$} x{} {material}", index + 1, layout.count);
        let name = format!("{}.{ending}", file_stem(&title));
        archive.start_file(
            name,
            SimpleFileOptions::DEFAULT.compression_level(Some(ZIP_LEVEL)),
        )?;
        archive.write_all(&file(index)?)?;
    }

    Ok(Export {
        content: archive.finish()?.into_inner(),
        is_zipped: true,
    })
}
