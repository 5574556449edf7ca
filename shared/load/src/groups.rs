//! Fills a space so that each group is in it whole or not at all.

use std::collections::{BTreeMap, BTreeSet};

use kerfline_model::load::Space;
use kerfline_search::Budget;

use crate::fill::Placement;
use crate::pack::{Offered, Packer};
use crate::plan::tally;
use crate::tuning::*;
use crate::work;

/// What is on offer of one group.
#[derive(Clone, Copy, Default)]
struct Totals {
    value: f64,
    volume: f64,
    weight: f64,
}

impl Packer<'_> {
    /// The groups of which some but not all units are there.
    pub fn broken_groups(&self, units: &[Placement]) -> Vec<usize> {
        if self.subproblem.groups.is_empty() {
            return Vec::new();
        }

        let size = |group: usize| {
            self.subproblem.groups[group]
                .iter()
                .map(|&item| self.subproblem.items[item].count)
                .sum::<u32>()
        };
        self.held_groups(units)
            .into_iter()
            .filter(|&(group, count)| count < size(group))
            .map(|(group, _)| group)
            .collect()
    }

    /// How many units of each group are there.
    fn held_groups(&self, units: &[Placement]) -> BTreeMap<usize, u32> {
        let items = &self.subproblem.items;
        let mut held = BTreeMap::new();
        for (item, count) in tally(units) {
            if let Some(group) = items[item].group {
                *held.entry(group).or_default() += count;
            }
        }
        held
    }

    /// Fills with the groups that could fit, and then tries others in the room that is left.
    pub fn fill_with_whole_groups(
        &self,
        space: &Space,
        offer: &[Offered],
        budget: &mut Budget,
    ) -> Vec<Placement> {
        let ranked = self.ranked_groups(offer);
        let mut units = self.fill_withdrawing(
            space,
            self.offer_with_groups(offer, &self.groups_that_could_fit(&ranked)),
            budget,
        );

        if ranked.is_empty() {
            return units;
        }

        let mut largest = f64::INFINITY;
        for _ in 0..GROUP_TOP_UPS {
            budget.count(work::OFFERED_GROUP, offer.len());
            let held = self.held_groups(&units);
            let (mut chosen, mut others): (Vec<_>, Vec<_>) = ranked
                .iter()
                .copied()
                .partition(|(group, _)| held.contains_key(group));
            let free = self.subproblem.stock_types[self.stock].volume * (1.0 + ROUNDING)
                - chosen.iter().map(|(_, total)| total.volume).sum::<f64>();
            others.retain(|(_, total)| total.volume <= free.min(largest));
            let Some(&(next, next_total)) = others.first() else {
                break;
            };
            chosen.push((next, next_total));

            let more = self.fill_once(
                space,
                &self.offer_with_groups(offer, &self.groups_that_could_fit(&chosen)),
                budget,
            );
            if self.held_groups(&more).len() > held.len() && self.broken_groups(&more).is_empty() {
                units = more;
            } else {
                largest = next_total.volume * NEXT_GROUP_SHARE;
            }
        }

        units
    }

    fn fill_once(&self, space: &Space, offer: &[Offered], budget: &mut Budget) -> Vec<Placement> {
        let filled = self.fill_squarely(space, offer, budget);
        self.or_staggered(filled, space, offer, budget)
    }

    /// Withdraws groups that went in only in part, and fills again.
    fn fill_withdrawing(
        &self,
        space: &Space,
        mut offer: Vec<Offered>,
        budget: &mut Budget,
    ) -> Vec<Placement> {
        let mut tries = 0;
        loop {
            let units = self.fill_once(space, &offer, budget);
            let broken = self.broken_groups(&units);
            if broken.is_empty() {
                return units;
            }

            tries += 1;
            let is_patient = tries < PATIENT_GROUP_TRIES;
            let held = tally(&units);
            let spared = if is_patient { broken.len() / 2 } else { 0 };
            let withdrawn = &broken[spared..];
            offer.retain(|offered| {
                let is_held = || {
                    held.binary_search_by_key(&offered.item, |&(item, _)| item)
                        .is_ok()
                };
                let group = self.subproblem.items[offered.item].group;
                group.is_none_or(|group| !withdrawn.contains(&group) && (is_patient || is_held()))
            });
        }
    }

    /// The groups on offer: the densest in value first, then the largest.
    fn ranked_groups(&self, offer: &[Offered]) -> Vec<(usize, Totals)> {
        let items = &self.subproblem.items;
        let mut totals: BTreeMap<usize, Totals> = BTreeMap::new();
        for offered in offer {
            let item = &items[offered.item];
            let Some(group) = item.group else { continue };

            let count = f64::from(offered.count);
            let total = totals.entry(group).or_default();
            total.value += offered.value * count;
            total.volume += item.volume * count;
            total.weight += item.weight() * count;
        }

        let density = |total: &Totals| (total.value / total.volume) as f32;
        let mut ranked: Vec<_> = totals.into_iter().collect();
        ranked.sort_by(|(_, a), (_, b)| {
            density(b)
                .total_cmp(&density(a))
                .then(b.volume.total_cmp(&a.volume))
        });
        ranked
    }

    /// Takes groups in turn, up to the space's volume and weight.
    fn groups_that_could_fit(&self, groups: &[(usize, Totals)]) -> BTreeSet<usize> {
        let stock_type = &self.subproblem.stock_types[self.stock];
        let mut free_volume = stock_type.volume * (1.0 + ROUNDING);
        let mut free_weight = stock_type.most_weight() * (1.0 + ROUNDING);

        let mut kept = BTreeSet::new();
        for &(group, Totals { volume, weight, .. }) in groups {
            if volume <= free_volume && weight <= free_weight {
                free_volume -= volume;
                free_weight -= weight;
                kept.insert(group);
            }
        }

        kept
    }

    /// The offer's loose units and these groups, which are valued so as to go in first.
    fn offer_with_groups(&self, offer: &[Offered], groups: &BTreeSet<usize>) -> Vec<Offered> {
        let kept = |offered: &Offered| match self.subproblem.items[offered.item].group {
            Some(group) => groups.contains(&group).then_some(Offered {
                value: offered.value * GROUP_PREMIUM,
                ..*offered
            }),
            None => Some(*offered),
        };
        offer.iter().filter_map(kept).collect()
    }
}
