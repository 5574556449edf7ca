//! Finds how much more stock would place what a plan leaves out.

use kerfline_model::Job;
use kerfline_model::sheet::Sheets;
use kerfline_search::{Budget, Random};

use crate::fill::Effort;
use crate::plan::Plan;
use crate::subproblem::{Subproblem, UNLIMITED};
use crate::work;
use crate::{greedy, in_place};

/// The limited stock rows that are some item's best: unlimited if any is, then new, then the largest.
pub fn surest_stock_rows(subproblem: &Subproblem) -> Vec<usize> {
    let best_holders = subproblem.items.iter().filter_map(|item| {
        let holders = item
            .holders
            .iter()
            .filter(|&&stock| subproblem.pinned_layout(stock).is_none());
        let holders = holders.map(|&stock| &subproblem.stock[stock]);
        holders.max_by_key(|stock| (stock.limit().is_none(), !stock.use_first, stock.weight))
    });
    best_holders
        .filter(|stock| stock.limit().is_some())
        .map(|stock| stock.row)
        .collect()
}

/// For each of the job's stock rows, the sheets that the pieces left out would take. New stock is preferred, as
/// offcuts can't be bought.
pub fn lacking(
    job: &Job<Sheets>,
    subproblem: &Subproblem,
    plan: &Plan,
    budget: &mut Budget,
) -> Vec<u32> {
    let mut rest = Plan {
        items_left: plan.items_left.clone(),
        ..Plan::empty(subproblem)
    };
    let prices = greedy::first_prices(subproblem);

    for from_rack in [false, true] {
        let count = |use_first: bool| {
            if use_first == from_rack { UNLIMITED } else { 0 }
        };
        rest.stock_left = subproblem
            .stock
            .iter()
            .map(|stock| count(stock.use_first))
            .collect();
        rest = match &subproblem.obstacles {
            Some(obstacles) => in_place::complete(subproblem, obstacles, rest, budget),
            None => greedy::complete(
                subproblem,
                rest,
                &prices,
                Effort::exactly(0),
                &mut Random::new(0),
                budget,
            ),
        };
    }

    let mut counts = vec![0; job.stock.len()];
    for batch in &rest.batches {
        counts[subproblem.stock[batch.pattern.stock].row] += batch.count;
    }
    counts
}

/// The sheets that are still lacking after the first plan of the subproblem that has `part_row`.
pub fn lacking_at_first(
    job: &Job<Sheets>,
    part_row: usize,
    budget: &mut Budget,
) -> Option<Vec<u32>> {
    let subproblem = Subproblem::split(job)
        .subproblems
        .into_iter()
        .find(|subproblem| subproblem.rows().any(|row| row == part_row))?;
    let parts = job.parts.len();
    let stock = job.stock.len();
    budget.count(work::ROW, parts + stock);
    budget.count(work::ROW_PAIR, parts * stock);
    let plan = greedy::first_plan(&subproblem, budget);
    Some(lacking(job, &subproblem, &plan, budget))
}
