//! Loads one space within every rule: `fill` places the units, and this keeps groups whole and the weight legal.

use std::sync::Arc;

use kerfline_model::load::Space;
use kerfline_model::{Amount, Length};
use kerfline_search::Budget;

use crate::balancing::Refill;
use crate::fill::{Effort, FillRequest, Filled, OfferedItem, Placement, Z, fill};
use crate::keep_apart::separate_offers;
use crate::plan::{Pattern, tally};
use crate::rebalance::{mass, rebalance};
use crate::resting::extent;
use crate::subproblem::Subproblem;
use crate::tuning::*;
use crate::work;

/// Units of one item that are offered to a space, and what each is worth.
#[derive(Clone, Copy)]
pub struct Offered {
    pub item: usize,
    pub count: u32,
    pub value: f64,
}

impl Offered {
    /// Units that are each worth their volume.
    pub fn by_volume(subproblem: &Subproblem, item: usize, count: u32) -> Offered {
        Offered {
            item,
            count,
            value: subproblem.items[item].volume,
        }
    }
}

/// What one unit of an item is worth. The offer must hold the item, and be in the order of its items.
pub fn value_in(offer: &[Offered], item: usize) -> f64 {
    offer[offer.partition_point(|offered| offered.item < item)].value
}

/// An offer in the form that a fill takes.
pub fn offered_items<'a>(subproblem: &'a Subproblem, offer: &[Offered]) -> Vec<OfferedItem<'a>> {
    offer
        .iter()
        .map(|&Offered { item, count, value }| OfferedItem {
            cargo: &subproblem.items[item].cargo,
            count,
            value,
        })
        .collect()
}

impl Subproblem<'_> {
    /// A request for the most value in this space, wherever its weight then lies.
    pub fn fill_request<'a>(
        &'a self,
        space: &'a Space,
        offered_items: &'a [OfferedItem<'a>],
    ) -> FillRequest<'a> {
        FillRequest {
            space,
            rules: self.rules,
            unit: self.unit,
            offered_items,
            seeks_balance: false,
        }
    }
}

/// A fill's placements, with indices into the offer turned into the subproblem's items.
pub fn units_of(filled: &Filled, offer: &[Offered]) -> Vec<Placement> {
    filled
        .units
        .iter()
        .map(|unit| Placement {
            item: offer[unit.item].item,
            ..*unit
        })
        .collect()
}

/// Loads spaces of one stock type.
pub struct Packer<'a> {
    pub subproblem: &'a Subproblem<'a>,
    pub stock: usize,
    pub effort: Effort<'a>,
}

impl Packer<'_> {
    /// The most valuable pattern found, which may be empty. The offer must be in the order of its items, and have
    /// whole groups.
    pub fn pack(&self, offer: &[Offered], budget: &mut Budget) -> Arc<Pattern> {
        let Some(offers) = separate_offers(self.subproblem, offer) else {
            return self.pack_together(offer, budget);
        };

        let value = |item: usize| value_in(offer, item);
        let mut best = Pattern::new(self.stock, Vec::new());
        for offer in offers {
            let pattern = self.pack_together(&offer, budget);
            if pattern.sum(value) > best.sum(value) {
                best = pattern;
            }
        }
        best
    }

    fn pack_together(&self, offer: &[Offered], budget: &mut Budget) -> Arc<Pattern> {
        let units = self.fill_with_whole_groups(
            &self.subproblem.stock_types[self.stock].space,
            offer,
            budget,
        );
        self.make_legal(units, offer, budget)
    }

    /// A fill in which no two bounding boxes overlap.
    pub fn fill_squarely(
        &self,
        space: &Space,
        offer: &[Offered],
        budget: &mut Budget,
    ) -> Vec<Placement> {
        if offer.is_empty() {
            return Vec::new();
        }

        let offered_items = offered_items(self.subproblem, offer);
        let request = self.subproblem.fill_request(space, &offered_items);

        let filled = fill(&request, self.effort, budget);
        let units = units_of(&filled, offer);
        budget.count(work::PACK, 1);
        budget.count(work::OFFERED_ITEM, offer.len());
        budget.count(work::PACKED_UNIT, units.len());
        units
    }

    /// Rebalances a fill. Failing that, it fills again in ways that balance, or lower and so longer, or lighter. Only
    /// then does it take units off.
    pub fn make_legal(
        &self,
        units: Vec<Placement>,
        offer: &[Offered],
        budget: &mut Budget,
    ) -> Arc<Pattern> {
        if !self.subproblem.needs_rebalancing(self.stock) {
            return Pattern::new(self.stock, units);
        }

        let value = |unit: &Placement| value_in(offer, unit.item);
        let worth = |units: &[Placement]| units.iter().map(value).sum::<f64>();
        let whole = worth(&units);
        let height = extent(&units, Z)[1];
        let weight = mass(self.subproblem, &units, Z).weight;

        let mut best = self.rebalance_most(&units, 0.0, &worth, budget);
        let is_done = |best: &[Placement], budget: &Budget| {
            let will_do = self.effort.is_hurried(budget) && !best.is_empty();
            will_do || self.effort.gives_up(budget) || best.len() == units.len()
        };

        if self.subproblem.rules.balance.is_binding() && !is_done(&best, budget) {
            let counts = tally(&units);
            for refill in Refill::all(self.subproblem, self.stock, &counts, self.effort) {
                let other = self.rebalance_most(&refill.run(budget), worth(&best), &worth, budget);
                if !other.is_empty() {
                    best = other;
                }
                if is_done(&best, budget) {
                    break;
                }
            }
        }

        for (tenths_of_height, share_of_weight) in REFILLS {
            if is_done(&best, budget) || worth(&best) >= whole * share_of_weight {
                continue;
            }

            let mut space = self.subproblem.stock_types[self.stock].space.clone();
            space.size[Z] = (height * tenths_of_height / 10).max(Length(1));
            space.weight_limit = Some(Amount::nearest(weight * share_of_weight))
                .min(space.weight_limit.or(Some(Amount::LIMIT)));

            let refilled = self.fill_with_whole_groups(&space, offer, budget);
            let other = self.rebalance_most(&refilled, worth(&best), &worth, budget);
            if !other.is_empty() {
                best = other;
            }
        }

        Pattern::new(self.stock, best)
    }

    /// The longest leading part of a fill that can be rebalanced, if it is worth more than `least`. Otherwise nothing.
    fn rebalance_most(
        &self,
        units: &[Placement],
        least: f64,
        worth: &dyn Fn(&[Placement]) -> f64,
        budget: &mut Budget,
    ) -> Vec<Placement> {
        let mut kept = units.len();
        while kept > 0 && worth(&units[..kept]) > least && !self.effort.gives_up(budget) {
            budget.count(work::PACKED_UNIT, kept);
            if self.broken_groups(&units[..kept]).is_empty()
                && let Some(rebalanced) =
                    rebalance(self.subproblem, self.stock, &units[..kept], budget)
            {
                return rebalanced;
            }

            let sheds = if self.effort.is_hurried(budget) {
                MOST_HURRIED_SHEDS
            } else {
                MOST_FINE_SHEDS
            };
            let shed = ((units.len() - kept) / SHEDDING_DIVISOR).max(units.len() / sheds);
            kept -= shed.clamp(1, kept.div_ceil(2));
        }

        Vec::new()
    }
}
