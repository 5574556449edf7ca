//! Builds pallets as people do: whole pallets of one product, then whole layers, then a mixed top.
//!
//! The dense search takes turns with that. It settles which units travel on pallets, gives the bound, and shows what building in
//! layers costs. Those same units are built up again.

mod arrangements;
mod builder;
mod layer;
mod layered;
mod mixed;
mod outcome;
mod pallet;
mod places;
mod rectangle;
mod restack;
mod stack;
mod stage;
mod start;
mod top;
mod tuning;
mod whole;
mod yard;

use kerfline_model::load::{Build, SpaceKind};
use kerfline_model::plan::Stopped;
use kerfline_search::{Budget, FirstPlan, Search, Solution};

use crate::plan::{BoundedPlan, Pattern, Plan};
use crate::search::{DenseSearch, Report};
use crate::subproblem::Subproblem;
use layered::Layered;
pub use outcome::{Layering, warnings};
pub use rectangle::Rectangle;
use tuning::*;

/// The search for a subproblem's plan, with its pallets in layers where the rules ask for that. Like the dense search,
/// it never looks at how much budget there is.
pub struct PlanSearch<'a> {
    subproblem: &'a Subproblem<'a>,
    search: Search<'a>,
    dense: DenseSearch<'a>,
    dense_work: u64,
    /// There is none for pallets of one product, which are only restacked at the end.
    layered: Option<Layered<'a>>,
    start: Option<Plan>,
}

impl<'a> PlanSearch<'a> {
    /// Begins from the better of the first plan and `start`.
    pub fn new(
        subproblem: &'a Subproblem<'a>,
        first: FirstPlan<BoundedPlan>,
        start: Option<Plan>,
        search: &Search<'a>,
        budget: &mut Budget,
    ) -> PlanSearch<'a> {
        let dense = DenseSearch::new(subproblem, first, start.clone(), search, budget);
        let is_mixed = subproblem.items.len() > 1 && wants_layers(subproblem);
        PlanSearch {
            subproblem,
            search: *search,
            layered: is_mixed.then(|| Layered::new(subproblem, dense.best(), search, budget)),
            dense,
            dense_work: 0,
            start,
        }
    }

    pub fn best(&self) -> &Plan {
        self.layered
            .as_ref()
            .map_or(self.dense.best(), Layered::best)
    }

    pub fn has_settled(&self) -> bool {
        self.dense.has_settled() && self.layered.as_ref().is_none_or(Layered::has_settled)
    }

    /// Takes steps until it has done about this much work, or has settled.
    pub fn advance(&mut self, work: u64, report: Report, budget: &mut Budget) {
        if self.layered.is_none() {
            return self.dense.advance(work, report, budget);
        }

        let until = budget.spent().saturating_add(work);
        while budget.spent() < until && !budget.is_spent() && !self.has_settled() {
            let figures = self.best().figures(self.subproblem);
            report(budget.spent(), figures);
            self.step(&|spent, _| report(spent, figures), budget);
        }
    }

    fn step(&mut self, report: Report, budget: &mut Budget) {
        let Some(layered) = &mut self.layered else {
            return;
        };

        let share = if self.dense.best().is_complete() {
            DENSE_SHARE
        } else {
            DENSE_SHARE_WHEN_SHORT
        };
        let is_ahead = self.dense_work as f64 >= share * (self.dense_work + layered.spent()) as f64;
        if !layered.has_settled() && (is_ahead || self.dense.has_settled()) {
            return layered.step(self.dense.best(), budget);
        }

        let before = budget.spent();
        let score = self.dense.score().clone();
        self.dense.step(report, budget);
        self.dense_work += budget.spent() - before;
        if *self.dense.score() < score && !budget.is_spent() {
            layered.follow(self.dense.best(), budget);
        }
    }

    pub fn into_solution(self, budget: &mut Budget) -> Solution<BoundedPlan> {
        let subproblem = self.subproblem;
        let dense = self.dense.into_solution(budget);
        if !wants_layers(subproblem) {
            return dense;
        }

        let has_settled = self.layered.as_ref().is_none_or(Layered::has_settled);
        let (mut plan, layering) = match self.layered {
            Some(layered) => layered.into_best(&dense.plan.plan, budget),
            None => restack::alone(subproblem, &dense.plan.plan, &self.search, budget),
        };
        if let Some(start) = self
            .start
            .filter(|start| start.score(subproblem) < plan.score(subproblem))
        {
            plan = start;
        }

        let stopped = budget.interruption().unwrap_or(match dense.stopped {
            Stopped::Optimal | Stopped::Settled if has_settled => Stopped::Settled,
            Stopped::Optimal | Stopped::Settled => Stopped::Budget,
            stopped => stopped,
        });
        outcome::in_place_of(dense, subproblem, plan, layering, stopped)
    }
}

fn is_pallet(subproblem: &Subproblem, stock: usize) -> bool {
    subproblem.stock_types[stock].space.kind == SpaceKind::Pallet
}

fn wants_layers(subproblem: &Subproblem) -> bool {
    let is_pallet = |stock: usize| is_pallet(subproblem, stock);
    subproblem.rules.build == Build::Layers && subproblem.useful_stock().into_iter().any(is_pallet)
}

/// Drums are left as they were staggered, and so are pallets of very many small units.
fn is_to_be_built(subproblem: &Subproblem, pattern: &Pattern) -> bool {
    is_pallet(subproblem, pattern.stock)
        && pattern.units.len() <= MOST_UNITS
        && !pattern.has_drums(subproblem)
}
