//! Improves a few sheets round their obstacles: takes less stock, or gathers what remains into one leftover.

use kerfline_search::{Budget, Random};

use super::Obstacles;
use super::refitter::Refitter;
use crate::late_acceptance::LateAcceptance;
use crate::plan::{Plan, Totals};
use crate::stock_limit::{Aim, StockLimit};
use crate::subproblem::Subproblem;
use crate::tuning::*;
use crate::worth::Worth;
use crate::{shapes, work};

/// What a search for less stock is asked.
#[derive(Clone, Copy)]
pub struct Goal {
    pub aim: Aim,
    /// The most that the measure could fall.
    pub gap: i128,
    pub work: u64,
}

/// A plan as good as `start` or better. If it saves no stock, it may still gather waste on one sheet.
pub fn save_stock(
    whole: &Subproblem,
    obstacles: &Obstacles,
    start: Plan,
    goal: Goal,
    random: &mut Random,
    budget: &mut Budget,
) -> Plan {
    let bound = (start.totals(whole).measure - goal.gap).max(0);
    let mut refitter = Refitter::new(whole, obstacles, &start);
    let mut best = start;
    let mut nearest = None;
    budget.count(work::BATCH, whole.items.len());
    budget.within(goal.work, |budget| {
        while let Some(limit) = StockLimit::to_beat(&best.totals(whole), goal.aim, bound) {
            refitter.tighten(limit);
            let plan = work_pieces_in(whole, &mut refitter, random, budget);
            if plan.totals(whole) < best.totals(whole) {
                best = plan.clone();
            }
            if !plan.is_complete() {
                nearest = Some(plan);
                break;
            }
        }
    });

    // A longer search would not complete the state in which a spent budget left this one.
    match nearest.filter(|_| !budget.is_spent()) {
        Some(nearest) => {
            let completed = super::complete(whole, obstacles, nearest, budget);
            std::cmp::min_by_key(completed, best, |plan| plan.search_rank(whole))
        }
        None => best,
    }
}

/// Anneals until every piece is placed or the budget is spent, and gives the state that left out least. A state costs
/// what it does in [`crate::anneal`].
fn work_pieces_in(
    whole: &Subproblem,
    refitter: &mut Refitter,
    random: &mut Random,
    budget: &mut Budget,
) -> Plan {
    let as_room = Worth::as_room(whole.mean_area);
    let credit = |refitter: &Refitter, budget: &mut Budget| {
        REFIT_ROOM_CREDIT * refitter.worth(as_room, budget).sqrt()
    };

    let mut nearest = refitter.plan(budget);
    let mut least_out = refitter.stock_totals().left_out;
    let mut kept_credit = credit(refitter, budget);
    let mut moves: usize = 0;
    while least_out > 0 && !budget.is_spent() {
        moves += 1;
        if moves.is_multiple_of(MOVES_PER_REFIT_PENALTY_STEP) {
            update_penalties(whole, refitter);
            budget.count(work::SCORE, whole.items.len());
        }

        let leeway = -REFIT_TEMPERATURE * whole.mean_area * libm::log(1.0 - random.share());
        let most_out = refitter.penalties_out() + leeway;
        let is_whole = refitter.try_move(
            most_out + MOST_CREDIT_GAIN * whole.mean_area,
            random,
            budget,
        );
        let new_credit = is_whole.then(|| credit(refitter, budget));
        let is_kept = |&credit: &f64| {
            refitter.loose.is_empty() || refitter.penalties_out() - credit <= most_out - kept_credit
        };
        let Some(new_credit) = new_credit.filter(is_kept) else {
            refitter.undo();
            continue;
        };

        refitter.keep();
        kept_credit = new_credit;
        let left_out = refitter.stock_totals().left_out;
        if left_out < least_out {
            least_out = left_out;
            nearest = refitter.plan(budget);
        }
    }
    nearest
}

/// Raises the penalties of items that are out, and lets all fall back toward their areas.
fn update_penalties(whole: &Subproblem, refitter: &mut Refitter) {
    for (penalty, item) in refitter.penalties.iter_mut().zip(&whole.items) {
        *penalty += PENALTY_DECAY * (shapes::area(item.shape.size) - *penalty);
    }
    for &item in &refitter.loose {
        refitter.penalties[item] +=
            REFIT_PENALTY_GROWTH * shapes::area(whole.items[item].shape.size);
    }
}

/// With just the new stock of `start`: more on the free sheets, and larger leftovers. Also gives a rank, least first.
pub fn gather_leftover(
    whole: &Subproblem,
    obstacles: &Obstacles,
    start: Plan,
    random: &mut Random,
    budget: &mut Budget,
) -> ((Totals, i128), Plan) {
    let totals = start.totals(whole);
    let mut refitter = Refitter::new(whole, obstacles, &start);
    refitter.limit = StockLimit::of(&totals);

    let rank = |refitter: &Refitter, budget: &mut Budget| {
        let totals = Totals {
            weight_on_new: refitter.weight_on_new(),
            ..refitter.stock_totals()
        };
        let leftover = refitter.worth(Worth::AS_LEFTOVER, budget).sqrt();
        (totals, -(leftover as i128))
    };
    let most_out = refitter.penalties_out();
    let mut best = (rank(&refitter, budget), start);
    let mut acceptance = LateAcceptance::new(best.0, TIDY_HISTORY);
    while !budget.is_spent() {
        let is_whole = refitter.try_move(most_out, random, budget);

        // Stock that was saved here by luck might not be saved after a longer search.
        let is_tie = is_whole && refitter.stock_totals().of_stock() == totals.of_stock();
        let ranked = is_tie.then(|| rank(&refitter, budget));
        if !acceptance.accepts(ranked) {
            refitter.undo();
            continue;
        }

        refitter.keep();
        if let Some(ranked) = ranked.filter(|&ranked| ranked < best.0) {
            best = (ranked, refitter.plan(budget));
        }
    }
    best
}
