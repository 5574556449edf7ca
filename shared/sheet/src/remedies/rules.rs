//! The fixes that ease a rule which keeps a part off the sheets: its turning, its grain, its match or the stages.

use kerfline_model::sheet::{Board, Cutting, Sheets, Side};
use kerfline_model::words::quoted;
use kerfline_model::{PatchStep, Pointer, Stock};
use kerfline_search::fixes::{self, Amendment};
use serde_json::json;

use super::is_large_enough;
use super::trims::lessen_trims;
use crate::bundle::Bundle;

/// Eases one rule for a row, where that rule is set.
type Easing = fn(&mut Amendment<Sheets>, usize);

/// What is tried, mildest first. Each may come with less trim.
const EASINGS: [&[Easing]; 10] = [
    &[],
    &[allow_turning],
    &[add_stage],
    &[turn_assumed_grain],
    &[drop_grain],
    &[allow_turning, drop_grain],
    &[drop_match],
    &[drop_match, allow_turning],
    &[drop_match, drop_grain],
    &[drop_match, allow_turning, drop_grain],
];

/// Makes the first easing that lets the row onto a sheet, and gives that sheet's row.
pub fn ease_rules(amendment: &mut Amendment<Sheets>, part_row: usize) -> Option<usize> {
    let job = &amendment.job;
    let part = &amendment.job.parts[part_row];
    let could_hold = |stock: &Stock<Board>| {
        stock.material.serves(&part.material) && is_large_enough(&stock.shape, part.shape.size)
    };
    if !job.stock.iter().any(could_hold) {
        return None;
    }

    EASINGS.into_iter().find_map(|easings| {
        let mut trial = amendment.clone();
        for ease in easings {
            ease(&mut trial, part_row);
        }
        let row = lessen_trims(&mut trial, part_row)?;
        *amendment = trial;
        Some(row)
    })
}

fn allow_turning(amendment: &mut Amendment<Sheets>, part_row: usize) {
    for (row, _) in Bundle::of_row(&amendment.job, part_row).rows {
        if !amendment.job.parts[row].shape.rotate {
            amendment.job.parts[row].shape.rotate = true;
            let step = PatchStep::set(amendment.job.parts[row].path.join("rotate"), true);
            amendment.record(
                format!("{} may be turned.", fixes::part_name(&amendment.job, row)),
                [step],
            );
        }
    }
}

fn add_stage(amendment: &mut Amendment<Sheets>, _part_row: usize) {
    if let Cutting::Guillotine {
        stages: Some(stages @ 1),
        ..
    } = &mut amendment.job.rules.cutting
    {
        *stages = 2;
        amendment.record(
            "Allow 2 stages.".into(),
            [PatchStep::set(Pointer::to("stages"), 2)],
        );
    }
}

/// A part that was only assumed to have its grain along its width may have been meant the other way.
fn turn_assumed_grain(amendment: &mut Amendment<Sheets>, part_row: usize) {
    let job = &mut amendment.job;
    let is_matched = Bundle::of_row(job, part_row).set.is_some();
    let is_assumed = fixes::is_assumed(job, "grain_along");
    let part = &mut job.parts[part_row];
    if is_matched || !is_assumed || part.shape.grain_along != Some(Side::Width) {
        return;
    }

    part.shape.grain_along = Some(Side::Height);
    let step = PatchStep::set(part.path.join("grain_along"), Side::Height.name());
    let side = &job.rules.side_names[Side::Height.axis()];
    let sentence = format!("Run its grain along its {side}.");
    amendment.record(sentence, [step]);
}

pub fn drop_grain(amendment: &mut Amendment<Sheets>, part_row: usize) {
    let is_matched = Bundle::of_row(&amendment.job, part_row).set.is_some();
    if !is_matched
        && amendment.job.parts[part_row]
            .shape
            .grain_along
            .take()
            .is_some()
    {
        let step = PatchStep::set(
            amendment.job.parts[part_row].path.join("grain_along"),
            "none",
        );
        amendment.record("Let it lie across the grain.".into(), [step]);
    }
}

/// Cuts a matched set's parts apart. Its rows keep the grain that it gave them.
pub fn drop_match(amendment: &mut Amendment<Sheets>, part_row: usize) {
    let Some(set) = Bundle::of_row(&amendment.job, part_row).set else {
        return;
    };

    let set = amendment.job.rules.sets.remove(set);
    let paths = set
        .rows
        .iter()
        .map(|&(row, _)| &amendment.job.parts[row].path);
    let steps = |path: &Pointer| {
        [
            PatchStep::remove(path.join("match")),
            PatchStep::set(path.join("grain_along"), json!(set.along)),
        ]
    };

    let steps: Vec<PatchStep> = paths.flat_map(steps).collect();
    amendment.record(
        format!(
            "Cut the parts of {} apart from each other.",
            quoted(&set.name)
        ),
        steps,
    );
}
