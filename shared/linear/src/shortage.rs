//! Finds how much more stock would place what a plan leaves out.

use kerfline_model::Job;
use kerfline_model::linear::Linear;
use kerfline_search::Budget;

use crate::plan::Plan;
use crate::split::{AnySubproblem, split};
use crate::subproblem::Subproblem;
use crate::{greedy, mitres, work};

/// The limited stock rows that are some item's best: unlimited if any is, then new, then the longest.
pub fn surest_stock_rows(subproblem: &Subproblem) -> Vec<usize> {
    let best_holders = subproblem.items.iter().filter_map(|item| {
        let holders = subproblem.stock.iter().filter(|stock| stock.holds(item));
        holders.max_by_key(|stock| {
            (
                stock.limit().is_none(),
                !stock.use_first,
                stock.longest_fit(),
            )
        })
    });
    best_holders
        .filter(|stock| stock.limit().is_some())
        .map(|stock| stock.row)
        .collect()
}

/// For each of the job's stock rows, the bars that the pieces left out would take. New stock is preferred, as offcuts
/// can't be bought.
pub fn lacking(
    job: &Job<Linear>,
    subproblem: &Subproblem,
    plan: &Plan,
    budget: &mut Budget,
) -> Vec<u32> {
    let mut rest = Plan {
        items_left: plan.items_left.clone(),
        ..Plan::empty(subproblem)
    };
    for from_rack in [false, true] {
        rest.stock_left = subproblem.unlimited_stock(from_rack);
        rest = greedy::complete(subproblem, rest, 0, budget);
    }

    let mut counts = vec![0; job.stock.len()];
    for batch in &rest.batches {
        counts[subproblem.stock[batch.pattern.stock].row] += batch.count;
    }
    counts
}

/// The bars that are still lacking after `start` has planned the subproblem that has `part_row`. One with mitres
/// gets its own first plan instead.
pub fn lacking_after(
    job: &Job<Linear>,
    part_row: usize,
    budget: &mut Budget,
    start: impl FnOnce(&Subproblem, &mut Budget) -> Plan,
) -> Option<Vec<u32>> {
    let has_row = |subproblem: &AnySubproblem| subproblem.base().rows().any(|row| row == part_row);
    let subproblem = split(job).subproblems.into_iter().find(has_row)?;

    let zones: usize = job
        .stock
        .iter()
        .map(|stock| stock.shape.zones.len().pow(2))
        .sum();
    let rows = job.parts.len() + job.stock.len();
    let row_pairs = job.parts.len() * job.stock.len();
    budget.count(work::ROW, rows);
    budget.count(work::ROW_PAIR, row_pairs + zones);

    Some(match subproblem {
        AnySubproblem::Square(square) => {
            let plan = start(&square, budget);
            lacking(job, &square, &plan, budget)
        }
        AnySubproblem::Mitred(mitred) => {
            let plan = mitres::first_plan(&mitred, budget);
            mitres::lacking(&mitred, &plan, job.stock.len(), budget)
        }
    })
}
