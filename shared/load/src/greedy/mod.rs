//! Completes a plan one space at a time, repeating each pattern as often as the cargo allows.

mod downsize;
mod first;
mod offer;

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use kerfline_search::Budget;

use crate::fill::Effort;
use crate::pack::{Offered, Packer};
use crate::plan::{Pattern, Plan};
use crate::sort_keys::descending_key;
use crate::stock::UNLIMITED;
use crate::subproblem::Subproblem;
use crate::tuning::*;

use crate::work;
pub use first::{bounded_first_plan, first_plan};

pub struct Greedy<'a> {
    pub subproblem: &'a Subproblem<'a>,
    /// What a unit of each item is worth.
    pub values: &'a [f64],
    pub effort: Effort<'a>,
}

/// A stock type to try, with the cargo to offer it.
struct Candidate {
    stock: usize,
    offer: Vec<Offered>,
    /// The most that the offer could be worth in it, for each unit of the objective that the space adds.
    most_merit: f64,
}

impl<'a> Greedy<'a> {
    /// Finishes even on a spent budget, in about the time of a first plan at most.
    pub fn quick(subproblem: &'a Subproblem<'a>, values: &'a [f64], budget: &Budget) -> Greedy<'a> {
        Greedy {
            subproblem,
            values,
            effort: Effort::quick(subproblem.share_of(FIRST_PLAN_WORK), budget),
        }
    }

    /// Adds patterns until nothing more goes in, or the effort gives up.
    pub fn complete(&self, plan: Plan, budget: &mut Budget) -> Plan {
        self.complete_watched(plan, &|_| {}, budget)
    }

    /// Like `complete`, with one stock type and the free ones. Others take only what those can't, and the last load.
    pub fn complete_with(&self, chosen: usize, mut plan: Plan, budget: &mut Budget) -> Plan {
        let mut alone = Plan {
            batches: Vec::new(),
            ..plan.clone()
        };
        for (stock, left) in alone.stock_left.iter_mut().enumerate() {
            if stock != chosen && !self.subproblem.stock_types[stock].is_free() {
                *left = 0;
            }
        }

        plan.add_all(&self.complete(alone, budget));
        if let Some(last) = plan.batches.len().checked_sub(1) {
            self.downsize(&mut plan, last, budget);
        }
        self.complete(plan, budget)
    }

    /// Like `complete`, but tells `report` the work spent as it goes.
    pub fn complete_watched(
        &self,
        mut plan: Plan,
        report: &dyn Fn(u64),
        budget: &mut Budget,
    ) -> Plan {
        budget.count(work::OFFERED_ITEM, self.subproblem.items.len());
        let mut last_report = budget.spent();
        let mut last_of_family = BTreeMap::new();
        let mut failures = 0;
        for lead in self.leads() {
            while plan.items_left[lead] > 0 {
                if self.effort.gives_up(budget) {
                    return plan;
                }
                if budget.spent() - last_report >= WORK_BETWEEN_REPORTS {
                    last_report = budget.spent();
                    report(last_report);
                }

                let pattern = self.next_pattern(&plan, lead, failures < MOST_FAILED_LEADS, budget);
                let added = pattern.map_or(0, |pattern| plan.add(&pattern, UNLIMITED));
                failures = if added == 0 { failures + 1 } else { 0 };
                if added == 0 {
                    break;
                }
                let item = &self.subproblem.items[lead];
                last_of_family.insert((item.family, &item.rivalry), plan.batches.len() - 1);
            }
        }

        let lasts: BTreeSet<usize> = last_of_family.into_values().collect();
        for batch in lasts.into_iter().rev() {
            self.downsize(&mut plan, batch, budget);
        }
        plan
    }

    /// The items in the order in which each leads a new space: by priority, then those that fit the fewest stock types,
    /// and then those with the most rivals.
    fn leads(&self) -> Vec<usize> {
        let mut leads: Vec<usize> = (0..self.subproblem.items.len()).collect();
        leads.sort_by_key(|&lead| {
            (
                self.subproblem.items[lead].rank,
                self.subproblem.items[lead].fitting_stock.len(),
                Reverse(self.subproblem.items[lead].rivalry.shunned_count()),
            )
        });
        leads
    }

    /// The best pattern of any space that could take `lead`. Where success isn't likely, as other leads have just
    /// failed, it first tries the smallest pattern that has the lead.
    fn next_pattern(
        &self,
        plan: &Plan,
        lead: usize,
        is_likely: bool,
        budget: &mut Budget,
    ) -> Option<Arc<Pattern>> {
        let item = &self.subproblem.items[lead];
        let open = |is_on_rack: bool| {
            let is_open = move |&stock: &usize| {
                plan.stock_left[stock] > 0
                    && self.subproblem.stock_types[stock].is_on_rack == is_on_rack
            };
            item.fitting_stock.iter().copied().filter(is_open)
        };

        let mixed = |budget: &mut Budget| {
            [true, false]
                .into_iter()
                .find_map(|first| self.best_pattern(plan, lead, open(first), budget))
        };
        if is_likely && let Some(pattern) = mixed(budget) {
            return Some(pattern);
        }

        let alone = open(true)
            .chain(open(false))
            .find_map(|stock| self.pattern_alone(plan, lead, stock, is_likely, budget))?;
        Some(if is_likely {
            alone
        } else {
            mixed(budget).unwrap_or(alone)
        })
    }

    /// Tries the spaces in the order of what they could at most be worth for their measure.
    fn best_pattern(
        &self,
        plan: &Plan,
        lead: usize,
        stock_types: impl Iterator<Item = usize>,
        budget: &mut Budget,
    ) -> Option<Arc<Pattern>> {
        let merit = |stock: usize, worth: f64| {
            worth / (self.subproblem.stock_types[stock].measure as f64).max(ROUNDING)
        };
        let stock_types = self.shortlist(plan, lead, stock_types.collect(), budget);
        let with_offer = |stock: usize| {
            let offer = self.offer(plan, lead, stock, budget);
            let most_merit = merit(stock, self.most_worth(stock, &offer));
            Candidate {
                stock,
                offer,
                most_merit,
            }
        };
        let mut candidates: Vec<_> = stock_types.into_iter().map(with_offer).collect();
        candidates.sort_by(|a, b| b.most_merit.total_cmp(&a.most_merit));

        let mut best: Option<(f64, Arc<Pattern>)> = None;
        for (tried, candidate) in candidates.into_iter().enumerate() {
            let most_tries = if self.effort.is_hurried(budget) {
                1
            } else if self.effort.is_greedy() {
                QUICK_STOCK_TYPES_TRIED
            } else {
                MOST_STOCK_TYPES_TRIED
            };
            if best.as_ref().is_some_and(|(merit, _)| {
                tried >= most_tries || candidate.most_merit <= merit * (1.0 + ROUNDING)
            }) {
                break;
            }

            let pattern = self.packer(candidate.stock).pack(&candidate.offer, budget);
            let merit = merit(candidate.stock, pattern.sum(|item| self.values[item]));
            if !pattern.units.is_empty() && best.as_ref().is_none_or(|(best, _)| merit > *best) {
                best = Some((merit, pattern));
            }
        }

        best.map(|(_, pattern)| pattern)
    }

    /// Of many spaces, those that by volume and weight could take the most of what is left, for their measure.
    fn shortlist(
        &self,
        plan: &Plan,
        lead: usize,
        mut stock_types: Vec<usize>,
        budget: &mut Budget,
    ) -> Vec<usize> {
        let most = if self.effort.is_greedy() {
            QUICK_STOCK_TYPES_TRIED + 1
        } else {
            MOST_STOCK_TYPES_TRIED
        };
        if stock_types.len() > most {
            let items = &self.subproblem.items;
            let mut volume = 0.0;
            let mut weight = 0.0;
            budget.count(work::SCANNED_ITEM, items.len() + stock_types.len());

            let family = items
                .iter()
                .zip(&plan.items_left)
                .filter(|(item, _)| item.may_share_with(&items[lead]));
            for (item, &left) in family {
                volume += item.volume * f64::from(left);
                weight += item.weight() * f64::from(left);
            }

            let ranked = |&stock: &usize| {
                let stock_type = &self.subproblem.stock_types[stock];
                let share = (stock_type.volume / volume)
                    .min(stock_type.most_weight() / weight)
                    .min(1.0);
                let merit = share / (stock_type.measure as f64).max(ROUNDING);
                (descending_key(merit), stock)
            };
            let mut best: Vec<_> = stock_types.iter().map(ranked).collect();
            best.select_nth_unstable(most);
            best.truncate(most);
            best.sort_unstable();
            stock_types = best.into_iter().map(|(_, stock)| stock).collect();
        }
        stock_types
    }

    fn packer(&self, stock: usize) -> Packer<'_> {
        Packer {
            subproblem: self.subproblem,
            stock,
            effort: self.effort,
        }
    }

    /// A pattern for when a mixed offer gave nothing: the lead's group by itself, or its own units, or just one.
    fn pattern_alone(
        &self,
        plan: &Plan,
        lead: usize,
        stock: usize,
        is_likely: bool,
        budget: &mut Budget,
    ) -> Option<Arc<Pattern>> {
        let all_of = |&item: &usize| self.offered(item, plan.items_left[item]);
        let offers: Vec<Vec<Offered>> = match self.subproblem.items[lead].group {
            Some(group) if self.subproblem.groups[group][0] != lead => Vec::new(),
            Some(group) => vec![self.subproblem.groups[group].iter().map(all_of).collect()],
            None if is_likely => vec![vec![all_of(&lead)], vec![self.offered(lead, 1)]],
            None => vec![vec![self.offered(lead, 1)]],
        };

        // Towers may fail a group or a balance where a greedy fill wouldn't, and nothing is left out for the sake of hurry.
        let mut packer = self.packer(stock);
        if self.effort.is_hurried(budget) {
            packer.effort = Effort::one_quick_load(budget);
        }
        offers
            .iter()
            .map(|offer| packer.pack(offer, budget))
            .find(|pattern| !pattern.units.is_empty())
    }
}
