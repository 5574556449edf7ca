//! How many more sheets a job needs once a row that fitted nothing is let in.

use kerfline_model::Job;
use kerfline_model::nest::Nests;
use kerfline_search::{Budget, Search, Solver, Task, fixes};

use crate::fit::Fit;
use crate::group::Group;
use crate::solver::NestSolver;
use crate::stock_type::StockType;
use crate::subproblem::{Subproblem, counts};
use crate::tuning::MOST_PIECES_IN_MISFIT_TRIALS;
use crate::{shortage, work};

/// What a row that is let in needs beyond the counts given: the least, where trials are quick, or else plenty.
pub fn extra_stock(
    job: &Job<Nests>,
    part_row: usize,
    stock_row: usize,
    budget: &mut Budget,
) -> Vec<u32> {
    let subproblems = if budget.is_spent() {
        Vec::new()
    } else {
        Subproblem::split(job).subproblems
    };
    budget.count(work::SPLIT_ROW, job.parts.len());
    let Some(subproblem) = subproblems
        .iter()
        .find(|subproblem| subproblem.rows().any(|other| other == part_row))
    else {
        return fixes::ample_extra_stock(job, [stock_row]);
    };

    let ample = || ample_stock(subproblem, stock_row);
    if u64::from(subproblem.pieces()) > MOST_PIECES_IN_MISFIT_TRIALS {
        return ample();
    }

    let task = Task {
        job,
        job_search: Search::unattended(job.settings.search_seconds),
        share: NestSolver::share(job, subproblem, &subproblems),
    };
    let (groups, work) = Group::plain(subproblem, &task);
    budget.spend(work as usize);

    let guess = vec![0; job.stock.len()];
    let trial =
        |raised: &Job<Nests>, budget: &mut Budget| shortage::trial(raised, &groups, &task, budget);
    fixes::least_extra_stock_within(job, guess, NestSolver::FEWEST_FIX_TRIALS, budget, trial)
        .unwrap_or_else(ample)
}

/// So much more stock that it can't run out. Where `stock_row` is the only one that runs out, that is a sheet for each
/// piece that has nowhere else to go.
fn ample_stock(subproblem: &Subproblem, stock_row: usize) -> Vec<u32> {
    let job = subproblem.job;
    let available = counts(job);
    let plenty = || fixes::ample_extra_stock(job, NestSolver::surest_stock_rows(subproblem));
    let [order] = &subproblem.orders[..] else {
        return plenty();
    };

    let mut pieces = 0;
    for shape in &order.shapes {
        let is_sure_of = |stock_type: &StockType| {
            stock_type.is_ample(&available)
                && matches!(shape.outline.in_box(stock_type), Fit::Found(_))
        };
        if order.stock_types.iter().any(is_sure_of) {
            continue;
        }
        if shape.known_fit.row != stock_row {
            return plenty();
        }
        pieces += shape.quantity;
    }

    let mut extra = vec![0; job.stock.len()];
    extra[stock_row] = pieces.saturating_sub(available[stock_row]);
    extra
}
