//! Tries every way to share a small order between spaces. The cheapest spaces for a selection of its units are one
//! space, or those of two smaller selections.

use std::collections::BTreeSet;
use std::sync::Arc;

use kerfline_search::{Budget, Search};

use super::remix::Remix;
use super::{Focus, Method, Report, State};
use crate::fill::Effort;
use crate::pack::{Offered, Packer};
use crate::plan::{Pattern, Plan};
use crate::sort_keys::ascending_key;
use crate::subproblem::Subproblem;
use crate::tuning::*;
use crate::work;

/// Passes over the selections, each with more work for a fill.
pub struct SmallOrder<'a> {
    selections: Selections<'a>,
    passes: usize,
}

impl<'a> SmallOrder<'a> {
    /// `None` if the subproblem is too large. One of many orders gets no other search, unless its spaces run out.
    pub fn new(state: &mut State<'a>) -> Option<SmallOrder<'a>> {
        let subproblem = state.subproblem;
        let selections = Selections::new(subproblem)?;
        let needs_rebalancing = |&stock: &usize| subproblem.needs_rebalancing(stock);
        let is_tiny = subproblem.unit_count() <= MOST_UNITS_IN_TINY_ORDER;
        if is_tiny
            && subproblem.items[0].cargo.order.is_some()
            && !selections.stock_types.iter().any(needs_rebalancing)
        {
            state.focus = Focus::Orders;
        }
        Some(SmallOrder {
            selections,
            passes: 0,
        })
    }
}

impl<'a> Method<'a> for SmallOrder<'a> {
    fn claim(&self, spent: u64, state: &State) -> Option<u64> {
        let effort = SMALL_ORDER_EFFORTS.get(self.passes)?;
        (state.focus != Focus::OneSpace && !state.is_optimal()).then_some(spent + effort)
    }

    fn step(&mut self, state: &mut State<'a>, search: &Search<'a>, _: Report, budget: &mut Budget) {
        let subproblem = state.subproblem;
        let effort = Effort::of(SMALL_ORDER_EFFORTS[self.passes], search);
        self.passes += 1;

        let mut plan = Plan::empty(subproblem);
        for pattern in self.selections.cheapest(effort, budget).unwrap_or_default() {
            plan.add(&pattern, 1);
        }
        if !plan.is_complete() {
            state.focus = Focus::Everything;
        }
        state.consider(plan, budget);

        // Ruling out the cheaper mixes proves the plan.
        if state.focus == Focus::Orders && Remix::suits(subproblem) && !state.is_optimal() {
            let mut remix = Remix::new(subproblem, search.random(REMIX_STREAM), budget);
            while remix.is_gaining() && !state.is_optimal() && !budget.is_spent() {
                remix.step(state, 0, search, budget);
            }
        }
    }
}

/// What some spaces come to. Prices compare as the scores of plans do.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
struct Price {
    measure: i64,
    cost: i64,
    spaces: u32,
    room: f64,
}

impl Price {
    fn of(subproblem: &Subproblem, stock: usize) -> Price {
        let stock_type = &subproblem.stock_types[stock];
        Price {
            measure: stock_type.measure,
            cost: stock_type.cost,
            spaces: 1,
            room: stock_type.volume,
        }
    }

    fn plus(self, other: Price) -> Price {
        Price {
            measure: self.measure + other.measure,
            cost: self.cost + other.cost,
            spaces: self.spaces + other.spaces,
            room: self.room + other.room,
        }
    }
}

/// The cheapest spaces found for one selection.
#[derive(Clone)]
struct Packed {
    price: Price,
    patterns: Vec<Arc<Pattern>>,
}

/// Every selection of an order's units.
struct Selections<'a> {
    subproblem: &'a Subproblem<'a>,
    /// How many units of each item each has. They are numbered as an odometer counts, from none to all, so taking
    /// one selection from another subtracts their numbers.
    counts: Vec<Vec<u32>>,
    /// The stock types to try, the cheapest first.
    stock_types: Vec<usize>,
}

impl<'a> Selections<'a> {
    fn new(subproblem: &'a Subproblem) -> Option<Selections<'a>> {
        let items = &subproblem.items;
        if items.last()?.family > 0 || subproblem.unit_count() > MOST_UNITS_IN_SMALL_ORDER {
            return None;
        }

        let mut stock_types = subproblem.useful_stock();
        stock_types.retain(|&stock| subproblem.stock_types[stock].available > 0);
        if stock_types.len() > MANY_STOCK_TYPES {
            return None;
        }
        stock_types.sort_by_key(|&stock| {
            let price = Price::of(subproblem, stock);
            (price.measure, price.cost, ascending_key(price.room))
        });

        let selections: usize = items.iter().map(|item| item.count as usize + 1).product();
        if selections > MOST_SELECTIONS {
            return None;
        }

        let mut counts = vec![Vec::new()];
        for item in items {
            let with_count = |count: u32| {
                let earlier = counts.iter();
                earlier.map(move |earlier| [&earlier[..], &[count]].concat())
            };
            counts = (0..=item.count).flat_map(with_count).collect();
        }

        Some(Selections {
            subproblem,
            counts,
            stock_types,
        })
    }

    /// The patterns for the whole order, if all of it is found to fit.
    fn cheapest(&self, effort: Effort, budget: &mut Budget) -> Option<Vec<Arc<Pattern>>> {
        let mut packed: Vec<Option<Packed>> = vec![None];
        let mut too_small = vec![BTreeSet::new()];
        for (number, counts) in self.counts.iter().enumerate().skip(1) {
            if budget.is_spent() {
                return None;
            }

            budget.count(work::SCANNED_ITEM, number);
            let is_within =
                |&part: &usize| self.counts[part].iter().zip(counts).all(|(a, b)| a <= b);

            let mut best: Option<Packed> = None;
            let mut failed = BTreeSet::new();
            for part in (1..number).filter(is_within) {
                failed.extend(&too_small[part]);
                if let (Some(one), Some(other)) = (&packed[part], &packed[number - part]) {
                    let price = one.price.plus(other.price);
                    if best.as_ref().is_none_or(|best| price < best.price) {
                        let patterns = [&one.patterns[..], &other.patterns].concat();
                        best = Some(Packed { price, patterns });
                    }
                }
            }

            let ceiling = best.as_ref().map(|best| best.price);
            let alone = self.in_one_space(counts, ceiling, &mut failed, effort, budget);
            packed.push(alone.or(best));
            too_small.push(failed);
        }
        Some(packed.pop()??.patterns)
    }

    /// The cheapest space under a price that takes a selection. It skips the stock types that have `failed` with a
    /// part of it, and adds those that fail now.
    fn in_one_space(
        &self,
        counts: &[u32],
        ceiling: Option<Price>,
        failed: &mut BTreeSet<usize>,
        effort: Effort,
        budget: &mut Budget,
    ) -> Option<Packed> {
        let subproblem = self.subproblem;
        let items = &subproblem.items;
        let is_broken = |group: &Vec<usize>| {
            group.iter().any(|&item| counts[item] > 0)
                && group.iter().any(|&item| counts[item] < items[item].count)
        };
        if subproblem.groups.iter().any(is_broken) {
            return None;
        }

        let offered = |item: usize| Offered::by_volume(subproblem, item, counts[item]);
        let held = (0..items.len()).filter(|&item| counts[item] > 0);
        let offer: Vec<Offered> = held.map(offered).collect();

        for &stock in &self.stock_types {
            let price = Price::of(subproblem, stock);
            if ceiling.is_some_and(|ceiling| price >= ceiling) || failed.contains(&stock) {
                continue;
            }

            if let Some(pattern) = self.pack_all(stock, &offer, effort, budget) {
                let patterns = vec![pattern];
                return Some(Packed { price, patterns });
            }

            // Where weight must be distributed, a space may take a selection and not a part of it.
            if !subproblem.needs_rebalancing(stock) {
                failed.insert(stock);
            }
        }
        None
    }

    fn pack_all(
        &self,
        stock: usize,
        offer: &[Offered],
        effort: Effort,
        budget: &mut Budget,
    ) -> Option<Arc<Pattern>> {
        let subproblem = self.subproblem;
        let stock_type = &subproblem.stock_types[stock];
        let mut units = 0;
        let mut volume = 0.0;
        let mut weight = 0.0;
        for &Offered { item, count, .. } in offer {
            units += count as usize;
            volume += subproblem.items[item].volume * f64::from(count);
            weight += subproblem.items[item].weight() * f64::from(count);
        }

        let might_fit = stock_type.might_hold(volume, weight)
            && offer
                .iter()
                .all(|offered| subproblem.items[offered.item].fits(stock));
        if !might_fit {
            return None;
        }

        let packer = Packer {
            subproblem,
            stock,
            effort,
        };
        Some(packer.pack(offer, budget)).filter(|pattern| pattern.units.len() == units)
    }
}
