//! Draws a layout's contours on their layers, in the order to cut them.

use std::collections::BTreeSet;

use kerfline_drawing::{Colour, Drawing, DrawingUnit, Figure};
use kerfline_geometry::{Affine, Path, Region, offset_regions};
use kerfline_model::nest::Mark;
use kerfline_model::{Job, Part};
use kerfline_toolpath::cut_once;

use super::operations::OperationLayers;
use super::{Layers, MOST_VERTICES, Machined, PlacedPart, vertex_count};
use crate::ExportError;

const OUTER_COLOUR: Colour = [255, 0, 0];
const INNER_COLOUR: Colour = [0, 0, 255];
const SHEET_COLOUR: Colour = [128, 128, 128];
const SHEET_LAYER: &str = "SHEET";

/// What all the files of a plan are made from.
pub(super) struct Cutter<'a> {
    parts: Vec<(Region, &'a [Mark])>,
    operations: OperationLayers<'a>,
    shares_cuts: bool,
    layers: &'a Layers,
    pub unit: DrawingUnit,
}

impl<'a> Cutter<'a> {
    pub fn new<K: Machined>(
        job: &'a Job<K>,
        placed: &BTreeSet<usize>,
        layers: &'a Layers,
    ) -> Result<Cutter<'a>, ExportError> {
        let shared_width = K::shared_cut_width(job);
        let followed = |(row, part): (usize, &'a Part<K::PartShape>)| {
            let (region, marks) = K::contours(&part.shape);
            let Some(width) = shared_width.filter(|width| *width > 0.0 && placed.contains(&row))
            else {
                return Ok((region, marks));
            };
            let middle = middle_of_the_cut(&region, width)
                .ok_or_else(|| ExportError::TooIntricate(job.part_name(row)));
            middle.map(|middle| (middle, marks))
        };

        let parts: Vec<_> = job
            .parts
            .iter()
            .enumerate()
            .map(followed)
            .collect::<Result<_, _>>()?;

        // Many cutting programs know no other units.
        let unit = if job.unit().is_imperial() {
            DrawingUnit::In
        } else {
            DrawingUnit::Mm
        };
        Ok(Cutter {
            operations: OperationLayers::new(parts.iter().flat_map(|part| part.1), layers, unit),
            parts,
            shares_cuts: shared_width.is_some(),
            layers,
            unit,
        })
    }

    pub fn require_vertex_limit<'p>(
        &self,
        places: impl Iterator<Item = &'p PlacedPart>,
    ) -> Result<(), ExportError> {
        let count = |(region, marks): &(Region, &[Mark])| vertex_count(region, marks);
        let counts: Vec<usize> = self.parts.iter().map(count).collect();
        let vertices = places.map(|place| counts[place.item]).sum();
        if vertices > MOST_VERTICES {
            Err(ExportError::TooManyVertices(vertices))
        } else {
            Ok(())
        }
    }

    /// Operations and slits come first, while every part is still held. Then, from the deepest parts out, holes before
    /// outlines. The sheet's edge is last, so that a program that cuts it by mistake has finished the parts.
    pub fn drawing(&self, places: &[PlacedPart], sheet: Option<&Path>) -> Drawing {
        let mut drawing = Drawing {
            unit: Some(self.unit),
            ..Drawing::default()
        };
        let [outer_name, inner_name] = self.layers.names();
        let outer = drawing.add_layer(outer_name, Some(OUTER_COLOUR));
        let inner = if inner_name == outer_name {
            outer
        } else {
            drawing.add_layer(inner_name, Some(INNER_COLOUR))
        };

        let first_operation = self.operations.add_to(&mut drawing);

        let mut marks = Vec::new();
        let mut slits = Vec::new();
        for place in places {
            for mark in self.parts[place.item].1 {
                let path = mark.path.transformed(place.motion);
                match self.operations.index_of(mark) {
                    Some(index) => marks.push((first_operation + index, path)),
                    None => slits.push((inner, path)),
                }
            }
        }

        let mut cuts = Vec::new();
        for level in places.chunk_by(|a, b| a.depth == b.depth) {
            let parts = || {
                level
                    .iter()
                    .map(|place| (&self.parts[place.item], place.motion))
            };

            for ((region, _), motion) in parts() {
                cuts.extend(
                    region
                        .holes
                        .iter()
                        .map(|hole| (inner, placed(hole, motion))),
                );
            }

            cuts.extend(
                parts().map(|((region, _), motion)| (outer, placed(&region.outline, motion))),
            );
        }

        if self.shares_cuts {
            let left = cut_once(&Vec::from_iter(cuts.iter().map(|(_, path)| path)));
            cuts = cuts
                .iter()
                .zip(left)
                .flat_map(|(cut, left)| left.into_iter().map(|path| (cut.0, path)))
                .collect();
        }

        if let Some(edge) = sheet {
            cuts.push((add_sheet_layer(&mut drawing), edge.clone()));
        }

        marks.sort_by_key(|(layer, _)| *layer);
        let to_unit = Affine::scale(1.0 / self.unit.millimetres());
        for (layer, path) in marks.into_iter().chain(slits).chain(cuts) {
            drawing.add(Figure::new(path.transformed(to_unit).into(), layer));
        }

        drawing
    }
}

/// Its name gives way to any layer that is already there.
fn add_sheet_layer(drawing: &mut Drawing) -> usize {
    let is_taken = |name: &str| {
        drawing
            .layers
            .iter()
            .any(|it| it.name.eq_ignore_ascii_case(name))
    };
    let mut name = SHEET_LAYER.to_owned();
    while is_taken(&name) {
        name.push('_');
    }
    drawing.add_layer(&name, Some(SHEET_COLOUR))
}

/// Outlines run counter-clockwise and holes clockwise, on a mirrored part too.
fn placed(contour: &Path, motion: Affine) -> Path {
    let moved = contour.transformed(motion);
    if motion.determinant() < 0.0 {
        moved.reversed()
    } else {
        moved
    }
}

/// Each contour moves half the cut's width into the waste. A hole narrower than the cut stays as it is drawn.
/// `None` where a contour is too intricate to move.
fn middle_of_the_cut(part: &Region, width: f64) -> Option<Region> {
    let moved = |contour: &Path, distance: f64| {
        offset_regions(&[Region::new(contour.clone(), [])], distance).ok()
    };
    let Region {
        outline,
        holes: pockets,
    } = moved(&part.outline, width / 2.0)?.into_iter().next()?;

    let mut holes = Vec::new();
    for hole in &part.holes {
        match moved(hole, -width / 2.0)? {
            narrowed if narrowed.is_empty() => holes.push(hole.clone()),
            narrowed => holes.extend(narrowed.into_iter().map(|piece| piece.outline)),
        }
    }

    Some(Region::new(outline, holes.into_iter().chain(pockets)))
}
