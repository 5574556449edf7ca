//! `compare_files`.

use glam::DVec3;
use kerfline_cad::tools::compare::{Comparison, Difference, Parameters, Row};
use kerfline_cad::{Answer, CadResult, Inputs};

use super::numbering::EntityKind;
use crate::body::Size;
use crate::kernel::Kernel;
use crate::model::Model;

/// Equal surfaces differ by at most a strip that is a tolerance wide, and this many diagonals long.
const AREA_SLACK: f64 = 10.0;

struct Measured {
    row: Row,
    size: Size,
    centroid: DVec3,
}

impl Measured {
    /// Solids are equal when their boxes, centroids, surfaces and volumes are.
    fn equals(&self, other: &Measured, tolerance: f64) -> bool {
        let near = |a: DVec3, b: DVec3| a.abs_diff_eq(b, tolerance);
        let own = self.size;
        let theirs = other.size;

        near(own.bounds.min, theirs.bounds.min)
            && near(own.bounds.max, theirs.bounds.max)
            && near(self.centroid, other.centroid)
            && (own.area - theirs.area).abs() <= AREA_SLACK * tolerance * own.bounds.diagonal()
            && (own.volume - theirs.volume).abs() <= tolerance * own.area
    }
}

pub(crate) fn run(
    kernel: &mut Kernel,
    mut inputs: Inputs,
    parameters: Parameters,
) -> CadResult<Answer<Comparison>> {
    let mut model = Model::read(kernel, &inputs.take_file()?)?;
    let other_file = inputs.other(&parameters.other_file_path)?;
    let other = Model::read_other(kernel, &other_file, &mut model.warnings)?;
    let tolerance = parameters.tolerance(model.unit)?;

    let before = measured(kernel, &model)?;
    let after = measured(kernel, &other)?;
    let volume_delta = total_volume(&after) - total_volume(&before);
    let differences = differences(before, after, tolerance);

    let mut comparison = Comparison::of(
        differences,
        model.bodies.len(),
        &parameters.paging,
        |solid| solid.row,
    )?;
    comparison.volume_delta = Some(volume_delta);
    Ok(model.answer(comparison.summary(), comparison))
}

fn measured(kernel: &mut Kernel, model: &Model) -> CadResult<Vec<Measured>> {
    let mut solids = Vec::new();
    for (index, body) in model.bodies.iter().enumerate() {
        let size = body.size(kernel)?;
        let centroid = body.centroid(kernel)?;
        let row = Row {
            id: format!("{}{}", EntityKind::Solid.letter(), index + 1),
            kind: EntityKind::Solid.name().to_owned(),
            layer: body.name.clone(),
            bounding_box: size.bounds.into(),
            text: None,
        };
        solids.push(Measured {
            row,
            size,
            centroid,
        });
    }

    Ok(solids)
}

fn total_volume(solids: &[Measured]) -> f64 {
    solids.iter().map(|solid| solid.size.volume).sum()
}

/// Drops the equal solids, and pairs the rest by name. Where each file has one solid, they pair whatever their names.
fn differences(
    mut before: Vec<Measured>,
    mut after: Vec<Measured>,
    tolerance: f64,
) -> Vec<Difference<Measured>> {
    let is_one_solid = before.len() == 1 && after.len() == 1;
    before.retain(|old| take(&mut after, |new| old.equals(new, tolerance)).is_none());

    let mut differences = Vec::new();
    for old in before {
        let new = take(&mut after, |new| {
            is_one_solid || new.row.layer == old.row.layer
        });
        differences.push(Difference {
            before: Some(old),
            after: new,
        });
    }
    differences.extend(after.into_iter().map(Difference::added));
    differences
}

/// Removes the first solid that is wanted.
fn take(solids: &mut Vec<Measured>, is_wanted: impl Fn(&Measured) -> bool) -> Option<Measured> {
    let index = solids.iter().position(is_wanted)?;
    Some(solids.remove(index))
}
