//! Sets a job's pinned layouts aside for the search, and joins them to its plan afterwards.

use std::borrow::Cow;

use kerfline_model::plan::{Layout, Outcome, Stopped};
use kerfline_model::sheet::{SheetLayout, Sheets};
use kerfline_model::{Figure, Job};
use kerfline_search::pins::count_whole_row;

use crate::writing::sawn_in_place;

/// The job as the solver takes it: its quantities and counts leave out the pinned layouts, which it still lists.
pub fn left_to_plan(job: &Job<Sheets>) -> Cow<'_, Job<Sheets>> {
    if job.pinned.is_empty() && job.rules.sets.is_empty() {
        return Cow::Borrowed(job);
    }

    let mut rest = job.without(&job.pinned);
    rest.pinned.clone_from(&job.pinned);
    rest.rules.sets = job.sets_to_cut();
    Cow::Owned(rest)
}

/// Stands for the stock row of a layout that holds only what the search adds to a pinned one.
pub fn stand_in_row(job: &Job<Sheets>, pinned: usize) -> usize {
    job.stock.len() + pinned
}

/// The plan of the whole job, from that of what was [`left_to_plan`]. The pinned layouts come first, in their order.
pub fn join(job: &Job<Sheets>, mut outcome: Outcome<SheetLayout>) -> Outcome<SheetLayout> {
    if job.pinned.is_empty() {
        return outcome;
    }

    let had_nothing_to_plan = outcome.layouts.is_empty() && outcome.unplaced.is_empty();
    let mut additions = vec![Vec::new(); job.pinned.len()];
    let mut others = Vec::new();
    for layout in std::mem::take(&mut outcome.layouts) {
        match layout.stock.checked_sub(stand_in_row(job, 0)) {
            Some(pinned) => additions[pinned].push(layout),
            None => others.push(layout),
        }
    }

    for (pinned, additions) in job.pinned.iter().zip(additions) {
        outcome.layouts.extend(copies(job, pinned, additions));
    }
    outcome.layouts.extend(others);
    for left in &mut outcome.unplaced {
        count_whole_row(job, left);
    }

    let measure = outcome.objective.measure;
    let is_optimal = outcome.objective.optimal || had_nothing_to_plan;
    let bound = outcome.objective.bound.0 + job.value_of(&job.pinned, measure).0;
    outcome.objective = job.objective_of(&outcome.layouts, measure, Figure::without_noise(bound));
    outcome.objective.optimal = is_optimal;
    if is_optimal {
        outcome.objective.bound = outcome.objective.value;
        outcome.stopped = Stopped::Optimal;
    }
    outcome
}

/// All the copies of a pinned layout: those that get additions, and those that stay as they are.
fn copies(
    job: &Job<Sheets>,
    pinned: &Layout<SheetLayout>,
    additions: Vec<Layout<SheetLayout>>,
) -> Vec<Layout<SheetLayout>> {
    let bare = pinned.count - additions.iter().map(|it| it.count).sum::<u32>();
    let additions = additions
        .into_iter()
        .map(|it| (it.detail.placements, it.count));
    let all = additions.chain((bare > 0).then(|| (Vec::new(), bare)));

    let layout = |(added, count)| {
        let placements = [pinned.detail.placements.clone(), added].concat();
        // The caller's own cuts may free pins that ours don't. Nothing is ever added to such a sheet.
        let detail =
            sawn_in_place(job, pinned.stock, placements).unwrap_or_else(|| pinned.detail.clone());
        Layout::new(job, pinned.stock, count, detail)
    };
    all.map(layout).collect()
}
