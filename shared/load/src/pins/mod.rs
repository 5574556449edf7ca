//! Plans a load round its pinned units. Each pinned space is filled first, and an ordinary search takes the rest.
//!
//! No pinned space's fill depends on the counts of the spaces. So a fix that raises one is tested on the very cargo
//! that will be left again.

mod attempt;
mod hold;
mod offer;
mod rooms;
mod space;
mod tuning;
mod weights;

use kerfline_model::load::{LoadLayout, Loads};
use kerfline_model::plan::{Layout, Outcome, Stopped};
use kerfline_model::{Job, Kind};
use kerfline_search::pins::{Beside, Solve, conclude};
use kerfline_search::{Budget, Search, WORK_PER_SECOND, least_welcome};

use crate::checks;
use crate::fill::Effort;
use crate::layouts::describe;
use crate::plan::tally;
use crate::tuning::{COUNTED_SHARE, FIRST_PLAN_WORK};
use offer::Unloaded;
use space::{Allowance, PinnedSpace};
use tuning::*;

/// The best plan that keeps the job's pins. If they break a rule that the rest can't mend, so does the plan.
pub fn solve(job: &Job<Loads>, search: &Search, solve: Solve<Loads>) -> Outcome<LoadLayout> {
    let seconds = search.seconds * COUNTED_SHARE * time_share(job);
    let budget = &mut Budget::new(seconds, search.listener);
    let mut layouts = fill_pinned_spaces(job, search, budget);
    let own_stop = if budget.is_spent() {
        Stopped::Budget
    } else {
        Stopped::Optimal
    };

    let rest_search = Search {
        seconds: (search.seconds - budget.spent() as f64 / WORK_PER_SECOND).max(0.0),
        ..*search
    };
    let listener = Beside::new(job, &layouts, &rest_search);
    let mut outcome = solve(&job.without(&layouts), &listener.search());
    if outcome.layouts.is_empty() && outcome.unplaced.is_empty() {
        outcome.stopped = Stopped::Optimal;
    }
    let stops = [outcome.stopped, budget.interruption().unwrap_or(own_stop)];
    outcome.stopped = least_welcome(stops.into_iter());

    // These warnings name layouts by their numbers.
    let misnumbered = checks::warnings(&outcome.layouts);
    outcome.warnings.retain(|it| !misnumbered.contains(it));
    layouts.append(&mut outcome.layouts);
    outcome.warnings.extend(checks::warnings(&layouts));
    outcome.layouts = layouts;
    conclude(job, outcome, search, solve)
}

fn time_share(job: &Job<Loads>) -> f64 {
    let room =
        |layout: &Layout<LoadLayout>| f64::from(layout.count) * Loads::stock_size(job, layout);
    let room: f64 = job.pinned.iter().map(room).sum();
    let asked = job.parts.iter().filter(|part| !part.shape.fills_up);
    let cargo: f64 = asked
        .map(|part| f64::from(part.quantity) * part.shape.volume(job.unit()))
        .sum();
    (room / cargo).clamp(*TIME_SHARE.start(), *TIME_SHARE.end())
}

/// The layouts of the pinned spaces, in the request's order. Those that need mending have first call on the cargo.
fn fill_pinned_spaces(
    job: &Job<Loads>,
    search: &Search,
    budget: &mut Budget,
) -> Vec<Layout<LoadLayout>> {
    let mut unloaded = Unloaded::new(job);
    let mut spaces: Vec<(usize, PinnedSpace)> = Vec::new();
    for (index, pinned) in job.pinned.iter().enumerate() {
        spaces.push((index, PinnedSpace::new(job, pinned, &unloaded, budget)));
    }
    spaces.sort_by_key(|(_, space)| !space.needs_mending);

    let copies_of = |index: usize| job.pinned[index].count;
    let to_mend = spaces.iter().filter(|(_, space)| space.needs_mending);
    let mut left_to_mend: u32 = to_mend.map(|&(index, _)| copies_of(index)).sum();
    let allowance = Allowance {
        search: *search,
        quick: Effort::quick(FIRST_PLAN_WORK, budget),
        until: budget.spent() + budget.left() + MOST_EXTRA_WORK,
    };

    let mut filled = vec![Vec::new(); spaces.len()];
    for (done, (index, space)) in spaces.iter().enumerate() {
        let mut copies = copies_of(*index);
        while copies > 0 {
            let fills_left = (spaces.len() - done - 1) as u32 + copies.min(FILLS_OF_A_LAYOUT);
            let added = budget.within_share(1.0 / f64::from(fills_left), |budget| {
                space.best_fill(&unloaded, left_to_mend.max(1), &allowance, budget)
            });

            let count = unloaded.take_copies(&tally(&added), copies);
            let units = [space.pins(), &added].concat();
            let stock = job.pinned[*index].stock;
            let detail = describe(job, &job.stock[stock].shape, &units);
            filled[*index].push(Layout::new(job, stock, count, detail));
            copies -= count;
            left_to_mend = left_to_mend.saturating_sub(count);
        }
    }
    filled.concat()
}
