//! Balances a plan's loads where that is free: with the same units, in the same spaces.

mod across;
mod dealing;
mod imbalance;
mod piles;
mod refills;
mod sharing;

use kerfline_model::load::{Balance, Build, SpaceKind};
use kerfline_search::{Budget, Search};

pub use across::balance_across;
pub use imbalance::{Imbalance, share_before};
pub use piles::with_piles_swapped;
pub use refills::Refill;

use crate::axles::{Interval, legal_centres};
use crate::fill::{Effort, Placement, X};
use crate::plan::{Pattern, Plan};
use crate::rebalance::{Aim, Along, Freedom, arranged};

use crate::subproblem::Subproblem;
use crate::tuning::*;

/// Whether any load of this subproblem might want balancing.
pub fn is_needed(subproblem: &Subproblem) -> bool {
    let has_weight = subproblem.items.iter().any(|item| item.weight() > 0.0);
    let is_wanted = |stock: usize| is_wanted(subproblem, stock);
    has_weight && subproblem.useful_stock().into_iter().any(is_wanted)
}

/// Balances a plan with what is left of the budget. That never changes its objective.
pub fn balance(subproblem: &Subproblem, plan: &mut Plan, search: &Search, budget: &mut Budget) {
    let mut balancer = Balancer {
        subproblem,
        search: *search,
        budget: Budget::of_work(budget.left(), search.listener),
        deadline: budget.left().max(subproblem.share_of(LEAST_BALANCING_WORK)),
        effort: 0,
    };
    balancer.balance(plan);
    budget.absorb(&balancer.budget);
    debug_assert!(plan.matches_recount(subproblem));
}

/// Cartons are balanced only where the rule binds, and then every pattern is so already.
fn is_wanted(subproblem: &Subproblem, stock: usize) -> bool {
    subproblem.rules.balance == Balance::WhenFree
        && subproblem.stock_types[stock].space.kind != SpaceKind::Carton
}

/// A pallet that is built in layers only ever slides as a whole. One with drums never is so built.
fn may_be_rebuilt(subproblem: &Subproblem, pattern: &Pattern) -> bool {
    subproblem.stock_types[pattern.stock].space.kind != SpaceKind::Pallet
        || subproblem.rules.build == Build::Dense
        || pattern.has_drums(subproblem)
}

/// What is tried on a load that can't just be rearranged. Those that are quick, and easy to brace, come first.
#[derive(Clone, Copy)]
enum Remedy {
    RefillQuickly,
    Refill,
    Spread,
}

struct Balancer<'a> {
    subproblem: &'a Subproblem<'a>,
    search: Search<'a>,
    budget: Budget<'a>,
    /// The work after which nothing more is begun. It may be past the budget's end, so that a quick plan is balanced too.
    deadline: u64,
    /// The work for each fill that is searched for.
    effort: u64,
}

impl<'a> Balancer<'a> {
    fn has_time(&self) -> bool {
        self.budget.spent() < self.deadline && self.budget.interruption().is_none()
    }

    fn balance(&mut self, plan: &mut Plan) {
        self.mend_each(plan, Balancer::rearranged);

        for remedy in [Remedy::RefillQuickly, Remedy::Refill, Remedy::Spread] {
            let fills = self.unbalanced(plan).len() as u64 * FILLS_TO_BALANCE;
            self.effort = (self.budget.left() / fills.max(1)).min(MOST_BALANCING_EFFORT);
            self.mend_each(plan, |balancer, pattern| balancer.remedied(pattern, remedy));
        }

        self.share_weight(plan);
        self.mend_each(plan, Balancer::partly_balanced);
    }

    /// The batches that should be balanced and aren't.
    fn unbalanced(&self, plan: &Plan) -> Vec<usize> {
        let is_unbalanced = |&batch: &usize| {
            let Pattern { stock, units, .. } = &*plan.batches[batch].pattern;
            is_wanted(self.subproblem, *stock)
                && Imbalance::of(self.subproblem, *stock, units).failed_checks() > 0
        };
        (0..plan.batches.len()).filter(is_unbalanced).collect()
    }

    fn mend_each(
        &mut self,
        plan: &mut Plan,
        mend: impl Fn(&mut Self, &Pattern) -> Option<Vec<Placement>>,
    ) {
        for batch in self.unbalanced(plan) {
            let pattern = &mut plan.batches[batch].pattern;
            if let Some(units) = mend(self, pattern) {
                *pattern = Pattern::new(pattern.stock, units);
            }
        }
    }

    /// A pallet is best left as it was built. A vehicle's load is reordered first, as it may then stay at the wall.
    fn rearranged(&mut self, pattern: &Pattern) -> Option<Vec<Placement>> {
        let Pattern { stock, units, .. } = pattern;
        let mut freedoms = vec![Freedom::Slide];
        if self.has_time() && may_be_rebuilt(self.subproblem, pattern) {
            freedoms.push(Freedom::Reorder);
        }
        if self.subproblem.stock_types[*stock].space.kind == SpaceKind::Vehicle {
            freedoms.reverse();
        }

        let mut aims = freedoms.into_iter().map(Aim::balanced);
        aims.find_map(|aim| self.arranged(*stock, units, aim))
    }

    fn remedied(&mut self, pattern: &Pattern, remedy: Remedy) -> Option<Vec<Placement>> {
        let Pattern {
            stock,
            units,
            counts,
        } = pattern;
        if !self.has_time()
            || !may_be_rebuilt(self.subproblem, pattern)
            || !self.axles_allow(pattern)
        {
            return None;
        }

        let is_vehicle = self.subproblem.stock_types[*stock].space.kind == SpaceKind::Vehicle;
        match remedy {
            Remedy::RefillQuickly => self.refilled(*stock, counts, 0, Freedom::Reorder),
            Remedy::Refill if self.effort > 0 => {
                self.refilled(*stock, counts, self.effort, Freedom::Reorder)
            }
            Remedy::Spread if is_vehicle => self
                .arranged(*stock, units, Aim::balanced(Freedom::Spread))
                .or_else(|| self.refilled(*stock, counts, 0, Freedom::Spread)),
            Remedy::Refill | Remedy::Spread => None,
        }
    }

    /// Whether the axles let the centre of this much weight lie near the middle at all.
    fn axles_allow(&self, pattern: &Pattern) -> bool {
        let space = &self.subproblem.stock_types[pattern.stock].space;
        space.axles.as_ref().is_none_or(|axles| {
            let legal = legal_centres(axles, pattern.weight(self.subproblem), true);
            legal
                .intersect(Interval::balanced(space.size[X]))
                .shortfall()
                <= 0.0
        })
    }

    fn arranged(&mut self, stock: usize, units: &[Placement], aim: Aim) -> Option<Vec<Placement>> {
        arranged(self.subproblem, stock, units, aim, &mut self.budget)
    }

    /// A balanced load of just these units, if some way of filling gives one.
    fn refilled(
        &mut self,
        stock: usize,
        counts: &[(usize, u32)],
        effort: u64,
        freedom: Freedom,
    ) -> Option<Vec<Placement>> {
        let wanted: u32 = counts.iter().map(|&(_, count)| count).sum();
        let effort = match effort {
            0 => Effort::quick(
                self.deadline.saturating_sub(self.budget.spent()),
                &self.budget,
            ),
            work => Effort::of(work, &self.search),
        };
        for refill in Refill::all(self.subproblem, stock, counts, effort) {
            if !self.has_time() {
                break;
            }

            let units = refill.run(&mut self.budget);
            if units.len() == wanted as usize
                && let Some(units) = self.arranged(stock, &units, Aim::balanced(freedom))
            {
                return Some(units);
            }
        }
        None
    }

    /// Where the whole rule can't be met, meets more of it.
    fn partly_balanced(&mut self, pattern: &Pattern) -> Option<Vec<Placement>> {
        let subproblem = self.subproblem;
        let Pattern { stock, units, .. } = pattern;
        let failed_checks =
            |units: &[Placement]| Imbalance::of(subproblem, *stock, units).failed_checks();
        let before = failed_checks(units);
        let freedom = if self.has_time() && may_be_rebuilt(subproblem, pattern) {
            Freedom::Reorder
        } else {
            Freedom::Slide
        };

        let parts = [
            (Along::Centred, true),
            (Along::Balanced, false),
            (Along::Centred, false),
            (Along::Legal, true),
        ];
        parts
            .into_iter()
            .filter_map(|(along, across)| {
                self.arranged(
                    *stock,
                    units,
                    Aim {
                        along,
                        across,
                        freedom,
                    },
                )
            })
            .find(|units| failed_checks(units) < before)
    }
}
