//! The pallets that are being built in layers, how good they are, and which to unload.

use std::collections::{BTreeMap, BTreeSet};

use kerfline_search::Budget;

use super::builder::{Builder, Lot};
use super::mixed::Waiting;
use super::pallet::Pallet;
use super::stage::Aim;
use super::tuning::*;
use crate::plan::Plan;
use crate::work;

#[derive(Clone)]
pub struct Yard<'a> {
    /// The pallets that may still change.
    pub pallets: Vec<Pallet<'a>>,
    /// The rest of the plan. The stock that it leaves is what these pallets may use.
    pub fixed: Plan,
    pub fixed_measure: i128,
    /// On how many of these pallets each item may be.
    pub most_pallets: Vec<u32>,
    /// How many spaces the dense plan took, and whether all of them were pallets to build.
    pub dense_spaces: u64,
    pub has_all_cargo: bool,
    /// The units on one whole pallet of each product, and whether more work might find room for more.
    pub on_whole_pallets: usize,
    pub might_be_fuller: bool,
    /// Whether there was too much cargo to build all of it in layers at first.
    pub was_hurried: bool,
}

/// What the pallets come to. Standings compare field by field, and less is better.
#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
pub struct Standing {
    /// Pallets that are used but aren't to be had.
    lacking: u32,
    /// By how many pallets the items are spread too far, in all.
    pub scatter: u32,
    pub measure: i128,
    price: i128,
}

impl Standing {
    pub fn is_sound(self) -> bool {
        self.lacking == 0 && self.scatter == 0
    }
}

#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
pub struct Cost {
    pub standing: Standing,
    /// Untidiness, less a reward for gathering the cargo on the fuller pallets.
    strain: f64,
}

impl Cost {
    pub fn eased(self, by: f64) -> Cost {
        Cost {
            strain: self.strain + by,
            ..self
        }
    }
}

impl<'a> Yard<'a> {
    /// The whole plan, unless it takes pallets that aren't to be had.
    pub fn plan(&self, budget: &mut Budget) -> Option<Plan> {
        budget.count(work::LOT, self.pallets.len() + self.fixed.batches.len());
        budget.count(work::SCANNED_ITEM, self.most_pallets.len());
        let mut plan = self.fixed.clone();
        let mut pallets: Vec<&Pallet> = self.pallets.iter().collect();
        let is_mixed = |pallet: &Pallet| pallet.pattern.counts.len() > 1;
        pallets.sort_by(|a, b| {
            let by_products = is_mixed(a).cmp(&is_mixed(b));
            by_products.then(b.fullness.total_cmp(&a.fullness))
        });
        let all_go_in = pallets
            .iter()
            .all(|pallet| plan.add(&pallet.pattern, 1) == 1);
        all_go_in.then_some(plan)
    }

    /// The mixed pallets that were packed densely for lack of time, and still are.
    pub fn hurried_pallets(&self) -> u64 {
        let is_dense =
            |pallet: &&Pallet| pallet.stack.units.is_empty() && pallet.pattern.counts.len() > 1;
        let pallets = self.pallets.iter().filter(|_| self.was_hurried);
        pallets.filter(is_dense).count() as u64
    }

    /// How many tries without a gain end a stage. Only pallets of one family can trade cargo.
    pub fn patience(&self) -> usize {
        let mut in_family: BTreeMap<usize, usize> = BTreeMap::new();
        for pallet in &self.pallets {
            *in_family.entry(pallet.family()).or_default() += 1;
        }
        in_family
            .values()
            .map(|pallets| PATIENCE * pallets * pallets)
            .sum()
    }

    pub fn cost<'p>(
        &self,
        pallets: impl Iterator<Item = &'p Pallet<'p>>,
        gathering: f64,
        budget: &mut Budget,
    ) -> Cost {
        let mut stock_left = self.fixed.stock_left.clone();
        let mut pallets_left = self.most_pallets.clone();
        budget.count(work::STACKED_UNIT, self.pallets.len());
        budget.count(work::WORD, stock_left.len() + pallets_left.len());

        let take = |left: &mut u32| {
            let is_lacking = *left == 0;
            *left = left.saturating_sub(1);
            u32::from(is_lacking)
        };

        let mut cost = Cost::default();
        for pallet in pallets {
            let stock = pallet.pattern.stock;
            let stock_type = &pallet.stack.subproblem.stock_types[stock];
            cost.standing.lacking += take(&mut stock_left[stock]);
            for &(item, _) in &pallet.pattern.counts {
                cost.standing.scatter += take(&mut pallets_left[item]);
            }
            cost.standing.measure += i128::from(stock_type.measure);
            cost.standing.price += i128::from(stock_type.cost);
            cost.strain += pallet.untidiness - gathering * pallet.fullness * pallet.fullness;
        }
        cost
    }

    /// A few pallets to unload: a poor one, perhaps one that shares a product with it, and any others.
    pub fn choose(&self, builder: &mut Builder, aim: Aim) -> BTreeSet<usize> {
        let random = &mut builder.random;
        let pallets = &self.pallets;
        let poorness = |index: usize| match aim {
            Aim::Saving => -pallets[index].fullness,
            Aim::Tidying => pallets[index].untidiness,
        };

        let draws = 1 + random.below(pallets.len());
        let drawn = (0..draws).map(|_| random.below(pallets.len()));
        let first = drawn
            .max_by(|&a, &b| poorness(a).total_cmp(&poorness(b)))
            .unwrap_or(0);
        let mut chosen = BTreeSet::from([first]);

        let others = random.below(MOST_UNLOADED);
        if others > 0 && random.chance(0.5) {
            let counts = &pallets[first].pattern.counts;
            let product = counts[random.below(counts.len())].0;
            let holds = |&index: &usize| {
                pallets[index]
                    .pattern
                    .counts
                    .iter()
                    .any(|&(item, _)| item == product)
            };
            let sharing: Vec<usize> = (0..pallets.len()).filter(holds).collect();
            chosen.insert(sharing[random.below(sharing.len())]);
        }

        // Families share no pallet, but may compete for a kind that is short.
        let is_any_family = random.chance(ANY_FAMILY_CHANCE);
        let suits =
            |&index: &usize| is_any_family || pallets[index].family() == pallets[first].family();
        let suitable: Vec<usize> = (0..pallets.len()).filter(suits).collect();
        while chosen.len() < suitable.len().min(1 + others) {
            chosen.insert(suitable[random.below(suitable.len())]);
        }
        chosen
    }

    /// The cargo of these pallets. All but the emptiest may keep some of their layers.
    pub fn unload(
        &self,
        builder: &mut Builder,
        chosen: &BTreeSet<usize>,
        budget: &mut Budget,
    ) -> Waiting<'a> {
        let mut stock_left = self.fixed.stock_left.clone();
        for (index, pallet) in self.pallets.iter().enumerate() {
            let left = &mut stock_left[pallet.pattern.stock];
            *left = left.saturating_sub(u32::from(!chosen.contains(&index)));
        }

        let mut pallets: Vec<&Pallet> = chosen.iter().map(|&index| &self.pallets[index]).collect();
        pallets.sort_by(|a, b| a.fullness.total_cmp(&b.fullness));

        let items = &builder.subproblem.items;
        let mut counts: BTreeMap<usize, usize> = BTreeMap::new();
        let mut begun = Vec::new();
        for (place, pallet) in pallets.into_iter().enumerate() {
            budget.count(work::PALLET, 1);
            budget.count(work::STACKED_UNIT, pallet.pattern.units.len());
            for &(item, count) in &pallet.pattern.counts {
                *counts.entry(item).or_default() += count as usize;
            }

            let courses = &pallet.stack.courses;
            let has_group = pallet
                .pattern
                .counts
                .iter()
                .any(|&(item, _)| items[item].group.is_some());
            if place == 0
                || has_group
                || courses.is_empty()
                || !builder.random.chance(KEEPING_CHANCE)
            {
                continue;
            }

            let last_kept = builder
                .random
                .below(2 * courses.len())
                .min(courses.len() - 1);
            let mut stack = pallet.stack.clone();
            stack.truncate(courses[last_kept].end);
            for unit in &stack.units {
                *counts.entry(unit.item).or_default() -= 1;
            }
            stock_left[stack.stock] = stock_left[stack.stock].saturating_sub(1);
            begun.push(stack);
        }

        let lots = counts.into_iter().map(|(item, count)| Lot { item, count });
        Waiting {
            lots: lots.filter(|lot| lot.count > 0).collect(),
            begun,
            stock_left,
        }
    }
}
