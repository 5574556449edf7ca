//! Puts lots on pallets one after another, keeping the best of a few tries for each.

use std::collections::{BTreeMap, BTreeSet};

use kerfline_model::load::SpaceKind;
use kerfline_search::Budget;

use super::builder::{Builder, Lot};
use super::pallet::{Pallet, packer};
use super::stack::Stack;
use super::tuning::*;
use crate::pack::Offered;
use crate::sort_keys::ascending_key;
use crate::tuning::ROUNDING;
use crate::work;

/// Cargo that is waiting for pallets.
pub struct Waiting<'a> {
    pub lots: Vec<Lot>,
    /// Pallets that have some whole layers already. They are finished first.
    pub begun: Vec<Stack<'a>>,
    /// By stock type. Once those that suit a lot have run out, more are taken all the same.
    pub stock_left: Vec<u32>,
}

impl<'a> Builder<'a> {
    /// Pallets for all of the cargo, unless that takes more than `most`, or some of it stands on no pallet.
    pub fn build_all(
        &mut self,
        mut waiting: Waiting<'a>,
        most: usize,
        tries: usize,
        budget: &mut Budget,
    ) -> Option<Vec<Pallet<'a>>> {
        self.sort_from_below(&mut waiting.lots);

        let mut pallets = Vec::new();
        while !(waiting.lots.is_empty() && waiting.begun.is_empty()) {
            if pallets.len() == most {
                return None;
            }

            pallets.push(self.build_next(&mut waiting, tries, budget)?);
        }
        Some(pallets)
    }

    /// Builds one pallet, and takes its cargo off what is waiting.
    pub fn build_next(
        &mut self,
        waiting: &mut Waiting<'a>,
        tries: usize,
        budget: &mut Budget,
    ) -> Option<Pallet<'a>> {
        let begun = waiting.begun.pop();
        let pallet = match &begun {
            Some(stack) => {
                self.best_of(std::slice::from_ref(stack), &waiting.lots, tries, budget)?
            }
            None => self.new_pallet(waiting, tries, budget)?,
        };

        let mut added: BTreeMap<usize, usize> = BTreeMap::new();
        for &(item, count) in &pallet.pattern.counts {
            added.insert(item, count as usize);
        }
        for unit in begun.iter().flat_map(|stack| &stack.units) {
            let count = added.get_mut(&unit.item)?;
            *count = count.checked_sub(1)?;
        }

        budget.count(work::STACKED_UNIT, waiting.lots.len());
        waiting.lots.retain_mut(|lot| {
            lot.count -= added.get(&lot.item).unwrap_or(&0);
            lot.count > 0
        });
        let left = &mut waiting.stock_left[pallet.pattern.stock];
        *left = left.saturating_sub(u32::from(begun.is_none()));
        Some(pallet)
    }

    /// The kinds of pallet that take an item, from those that are left if any are. The best value comes first.
    pub fn pallets_for(&self, item: usize, stock_left: &[u32]) -> Vec<usize> {
        let stock_types = &self.subproblem.stock_types;
        let mut fitting = self.subproblem.items[item].fitting_stock.clone();
        fitting.retain(|&stock| stock_types[stock].space.kind == SpaceKind::Pallet);
        if fitting.iter().any(|&stock| stock_left[stock] > 0) {
            fitting.retain(|&stock| stock_left[stock] > 0);
        }
        fitting.sort_by_key(|&stock| ascending_key(stock_types[stock].rate()));
        fitting
    }

    /// A pallet of a kind that suits the first lot. Cargo that can't be built in layers is packed densely.
    fn new_pallet(
        &mut self,
        waiting: &Waiting,
        tries: usize,
        budget: &mut Budget,
    ) -> Option<Pallet<'a>> {
        let subproblem = self.subproblem;
        let lead = waiting.lots[0].item;
        let mut stock_types = self.pallets_for(lead, &waiting.stock_left);
        budget.count(work::STACKED_UNIT, stock_types.len());

        // The best value for one pallet isn't always part of the best mix.
        let is_gamble = tries < FIRST_TRIES && self.random.chance(ANY_STOCK_CHANCE);
        while stock_types.len() > if is_gamble { 1 } else { MOST_STOCK_TYPES } {
            let spared = usize::from(!is_gamble);
            stock_types.swap_remove(spared + self.random.below(stock_types.len() - spared));
        }

        let empty: Vec<Stack> = stock_types
            .iter()
            .map(|&stock| Stack::new(subproblem, stock))
            .collect();
        self.best_of(&empty, &waiting.lots, tries, budget)
            .or_else(|| {
                let group = subproblem.items[lead].group;
                let is_with_lead = |lot: &&Lot| {
                    lot.item == lead
                        || (group.is_some() && subproblem.items[lot.item].group == group)
                };
                let offered =
                    |lot: &Lot| Offered::by_volume(subproblem, lot.item, lot.count as u32);
                let mut offer: Vec<Offered> = waiting
                    .lots
                    .iter()
                    .filter(is_with_lead)
                    .map(offered)
                    .collect();
                offer.sort_by_key(|offered| offered.item);

                let mut packed = empty
                    .iter()
                    .map(|stack| packer(stack, budget).pack(&offer, budget));
                let pattern = packed.find(|pattern| !pattern.units.is_empty())?;
                Some(Pallet::dense(subproblem, pattern))
            })
    }

    fn best_of(
        &mut self,
        starts: &[Stack<'a>],
        lots: &[Lot],
        tries: usize,
        budget: &mut Budget,
    ) -> Option<Pallet<'a>> {
        let mut best: Option<(f64, Pallet)> = None;
        for start in starts {
            for _ in 0..tries {
                let offer = self.offer(start, lots, budget);
                let Some(pallet) = self.with_whole_groups(start, offer, budget) else {
                    continue;
                };

                let merit = self.merit(&pallet, lots);
                if best.as_ref().is_none_or(|(best, _)| merit > *best) {
                    best = Some((merit, pallet));
                }
            }
        }
        best.map(|(_, pallet)| pallet)
    }

    /// The volume that a pallet carries for its price, less something for untidiness and for unfinished products.
    fn merit(&self, pallet: &Pallet, lots: &[Lot]) -> f64 {
        let pattern = &pallet.pattern;
        let is_unfinished = |lot: &&Lot| {
            let found = pattern
                .counts
                .binary_search_by_key(&lot.item, |&(item, _)| item);
            found.is_ok_and(|index| (pattern.counts[index].1 as usize) < lot.count)
        };
        let unfinished = lots.iter().filter(is_unfinished).count();

        let faults = pallet.untidiness + SPLIT_PENALTY * (unfinished as f64 - pallet.fullness);
        let measure = self.subproblem.stock_types[pattern.stock].measure as f64;
        pattern.volume(self.subproblem) / (1.0 + FAULTS_IN_MERIT * faults) / measure.max(ROUNDING)
    }

    /// The first lots and a sample of the rest, with as many whole groups as might fit.
    fn offer(&mut self, start: &Stack, lots: &[Lot], budget: &mut Budget) -> Vec<Lot> {
        let Some(lead) = lots.first() else {
            return Vec::new();
        };
        let items = &self.subproblem.items;
        let family = items[start.units.first().map_or(lead.item, |unit| unit.item)].family;
        let suits =
            |lot: &&Lot| items[lot.item].family == family && items[lot.item].fits(start.stock);
        let mut offer: Vec<Lot> = lots.iter().filter(suits).copied().collect();
        budget.count(work::LOT, 1);
        budget.count(work::UNIT_PAIR, 4 * lots.len());

        if offer.len() > MOST_LOTS_OFFERED {
            for place in MOST_LOTS_OFFERED / 2..MOST_LOTS_OFFERED {
                let other = place + self.random.below(offer.len() - place);
                offer.swap(place, other);
            }
            offer.truncate(MOST_LOTS_OFFERED);
        }

        let mut room = self.subproblem.stock_types[start.stock].volume * self.random.share().sqrt();
        let mut groups = BTreeSet::new();
        let mut with_groups = Vec::new();
        for lot in offer {
            let Some(group) = items[lot.item].group else {
                with_groups.push(lot);
                continue;
            };

            let members = &self.subproblem.groups[group];
            let volume: f64 = members
                .iter()
                .map(|&item| items[item].volume * f64::from(items[item].count))
                .sum();
            if (groups.is_empty() || volume <= room) && groups.insert(group) {
                room -= volume;
                with_groups.extend(members.iter().map(|&item| Lot {
                    item,
                    count: items[item].count as usize,
                }));
            }
        }
        with_groups
    }

    /// Builds a pallet. While a group is on it only in part, the last cargo on offer is withdrawn.
    fn with_whole_groups(
        &mut self,
        start: &Stack<'a>,
        mut offer: Vec<Lot>,
        budget: &mut Budget,
    ) -> Option<Pallet<'a>> {
        let items = &self.subproblem.items;
        loop {
            let mut stack = start.clone();
            budget.count(work::PALLET, 1);
            budget.count(work::UNIT_PAIR, start.units.len());
            self.build(&mut stack, &offer, budget);

            let has_groups = offer.iter().any(|lot| items[lot.item].group.is_some());
            if !has_groups
                || packer(&stack, budget)
                    .broken_groups(&stack.placements())
                    .is_empty()
            {
                return Pallet::finish(stack, budget);
            }

            let withdrawn = items[offer.pop()?.item].group;
            offer.retain(|lot| withdrawn.is_none() || items[lot.item].group != withdrawn);
        }
    }
}
