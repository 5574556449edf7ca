//! Finds the parts to cut in a drawing: outlines with their holes, and what else is done to them.
//!
//! The lines are sorted by pen (`artwork`), and each pen gets a role from what the caller and the file say (`roles`)
//! or else from where it draws (`outermost`). Borders are set aside (`borders`), and the cut lines are traced
//! (`through_cuts`). `pieces` reads what only a shape can tell, the other lines go onto the parts as `marks`, and equal
//! parts are counted together (`grouping`).

mod artwork;
mod borders;
mod clipping;
mod counterbores;
mod frames;
mod grouping;
mod inlays;
mod islands;
mod lettering;
mod mark_kinds;
mod marks;
mod outermost;
mod pieces;
mod roles;
mod scale_bar;
mod scene;
mod shapes;
mod size;
mod standard_sizes;
mod through_cuts;
mod warnings;

use kerfline_drawing::{Drawing, DrawingUnit};
use kerfline_geometry::{Affine, Region};
use kerfline_model::nest::{Mark, Role};

pub(crate) use self::clipping::clipped;
use self::pieces::Pieces;
pub use self::roles::Roles;
use self::roles::{BORDER, SCALE_BAR, Verdict};
use self::scene::Scene;
use self::size::UnitSource;
use self::through_cuts::ThroughCuts;
use crate::diagnostics::Diagnostics;
use crate::opened::OpenedDrawing;
use crate::outline_faults::{fault_in, nothing_closed_among};
use crate::region_index::RegionIndex;
use crate::selection::Pattern;
use crate::wire::Number;
use crate::{CadError, CadResult};

/// The first of some equal parts, where it lies in the drawing.
#[derive(Clone, Debug)]
pub struct CutPart {
    pub region: Region,
    pub marks: Vec<Mark>,
    pub quantity: usize,
    /// The largest text on it.
    pub label: Option<String>,
    /// Set only for a part that comes from a flat solid.
    pub thickness: Option<f64>,
}

pub(crate) struct CutParts {
    /// In the order that the file gives them.
    pub parts: Vec<CutPart>,
    pub roles: Roles,
    pub diagnostics: Diagnostics,
    /// An outline that is open or crosses itself, or a size that can't be meant. The parts may then be wrong, and
    /// mustn't be cut.
    pub fault: Option<CadError>,
}

/// What the caller says of a drawing.
pub(crate) struct Choices<'a> {
    pub layer_pattern: Option<&'a Pattern>,
    pub tolerance: Option<Number>,
    pub scale: Option<Number>,
    pub roles: &'a Roles,
    pub file_unit: Option<DrawingUnit>,
    /// The unit of a file that states none.
    pub unit: Option<DrawingUnit>,
}

/// The unit of a file's own numbers, noted before the drawing is converted.
#[derive(Clone, Copy)]
pub(crate) struct FileUnit {
    unit: DrawingUnit,
    source: UnitSource,
}

impl FileUnit {
    pub fn of(drawing: &Drawing, choices: &Choices) -> FileUnit {
        let source = match (choices.file_unit, choices.scale) {
            (None, None) if drawing.unit_is_guess => UnitSource::Guess,
            (None, None) => UnitSource::File,
            _ => UnitSource::Caller,
        };
        let unit = choices.file_unit.or(drawing.unit).or(choices.unit);
        FileUnit {
            unit: unit.unwrap_or(DrawingUnit::Mm),
            source,
        }
    }
}

pub(crate) fn find(
    opened: &mut OpenedDrawing,
    choices: &Choices,
    file_unit: FileUnit,
) -> CadResult<CutParts> {
    if let Some(scale) = choices.scale {
        let scale = Affine::scale(scale.positive("scale")?);
        for entity in &mut opened.drawing.entities {
            entity.transform(scale);
        }
    }

    let mut scene = Scene::of(opened, choices, file_unit)?;
    let scale_bars = scene.take_scale_bars();
    let (through, borders) = scene.cuts_without_borders()?;
    if through.regions.is_empty() {
        return Err(why_no_parts(&scene, &through));
    }

    let loose_holes = through.loose_holes(&scene);
    let are_most_loose = 2 * loose_holes.len() > through.regions.len();
    let mut loose_holes = warnings::of_loose_holes(&loose_holes);
    let fault = fault_in(&through.cuts, through.tolerance, scene.millimetre)
        .or_else(|| loose_holes.take_if(|_| are_most_loose).map(CadError::new))
        .or_else(|| {
            size::unit_question(
                &through.regions,
                &borders,
                scene.unit,
                file_unit.unit,
                file_unit.source,
            )
        });

    let Pieces {
        regions,
        marks,
        mut roles,
        guesses,
        ..
    } = Pieces::of(&scene, &through);
    let mut placed = marks::place(
        &scene,
        &through.verdicts,
        &regions,
        marks,
        through.tolerance,
    );
    let strays = through
        .cuts
        .open_lines
        .iter()
        .filter(|line| line.part.is_none());
    placed
        .strays
        .extend(strays.map(|line| artwork::middle(&line.path)));

    let mut warnings = scene.given.unused(scene.drawing, &scene.artwork);
    warnings.extend(warnings::of_borders(&borders).filter(|_| scene.given.get(BORDER).is_none()));
    warnings.extend(
        warnings::of_scale_bars(&scale_bars).filter(|_| scene.given.get(SCALE_BAR).is_none()),
    );
    warnings.extend(warnings::of_pens(
        &scene,
        &through.verdicts,
        &placed.is_used,
    ));
    warnings.extend(loose_holes);
    warnings.extend(warnings::of_cuts(&through.cuts));
    warnings.extend(warnings::of_lines_in_holes(&through.inlays.left_out));
    warnings.extend(warnings::of_guesses(&guesses));
    warnings.extend(warnings::of_marks(&placed));

    if !scale_bars.is_empty() {
        roles.insert(SCALE_BAR.to_owned(), Role::Ignore);
    }
    if scene.has_a_border_among_its_parts() {
        roles.insert(BORDER.to_owned(), Role::Ignore);
    }
    roles.extend(roles_as_used(&scene, &through.verdicts, &placed.is_used));

    let texts = if scene.artwork.texts.is_empty() {
        vec![Vec::new(); regions.len()]
    } else {
        RegionIndex::new(&regions).texts(scene.drawing.figures())
    };
    let found = CutParts {
        parts: grouping::grouped(&regions, &placed.marks, &texts, through.tolerance),
        roles,
        diagnostics: Diagnostics::of_cuts(
            &through.cuts,
            scene.cut_layers(&through.verdicts),
            through.tolerance,
        ),
        fault,
    };
    opened.warnings.extend(warnings);
    Ok(found)
}

fn why_no_parts(scene: &Scene, through: &ThroughCuts) -> CadError {
    if scene.artwork.lines.is_empty() && !scene.artwork.texts.is_empty() {
        return CadError::new(
            "The drawing has only text. Draw an outline round it, or to cut out the letters, set \"text\" to cut in \"roles\".",
        );
    }

    let open = through.cuts.open_lines.iter().map(|line| &line.path);
    nothing_closed_among(open, through.tolerance)
}

/// The role of each layer, colour and style. A pen that cuts nothing and marks no part is listed as ignored.
fn roles_as_used(scene: &Scene, verdicts: &[Verdict], is_used: &[bool]) -> Roles {
    let mut verdicts = verdicts.to_vec();
    for (verdict, is_used) in verdicts.iter_mut().zip(is_used) {
        if verdict.role != Role::Cut && !is_used {
            verdict.role = Role::Ignore;
        }
    }
    roles::listed_roles(scene.drawing, &scene.artwork, &verdicts)
}
