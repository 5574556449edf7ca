//! Puts loose units on a pallet's layers: each product together, as low as it will go, and never as a slender tower.

use std::cmp::Reverse;

use kerfline_search::Budget;

use super::builder::{Builder, Lot, Stance};
use super::places::{
    Corner, add_steadily, extend_patch, lightest_corner, places, shoulder, terraces,
};
use super::stack::Stack;
use super::tuning::*;
use crate::fill::{X, Y, Z};
use crate::sort_keys::descending_key;

impl Builder<'_> {
    /// Adds the lots that go on whole, and then parts of some others.
    pub fn add_top(&mut self, stack: &mut Stack, lots: &mut [Lot], budget: &mut Budget) {
        self.sort_for_top(stack, lots);
        let fixed_corner = self
            .random
            .chance(0.5)
            .then(|| [false, self.random.chance(0.5)]);
        let split_chance = self.random.share();

        for may_split in [false, true] {
            for lot in lots.iter_mut().filter(|lot| lot.count > 0) {
                let is_skipped =
                    may_split && !stack.units.is_empty() && !self.random.chance(split_chance);
                if is_skipped || !stack.admits(lot.item) {
                    continue;
                }

                let wanted = if may_split {
                    lot.count
                } else {
                    self.beyond_layers(stack, *lot, budget)
                };
                let before = stack.units.len();
                let corner = fixed_corner.unwrap_or_else(|| lightest_corner(stack));
                self.add_loose(
                    stack,
                    Lot {
                        count: wanted,
                        ..*lot
                    },
                    corner,
                );

                let placed = stack.units.len() - before;
                if placed == wanted || may_split {
                    lot.count -= placed;
                } else {
                    stack.truncate(before);
                }
            }
        }
    }

    /// Products that are on the pallet already come first, then the heavy or the broad. Like heights follow each other,
    /// so that they make a level to build on.
    fn sort_for_top(&mut self, stack: &mut Stack, lots: &mut [Lot]) {
        let items = &self.subproblem.items;
        let is_by_weight = self.random.chance(BY_WEIGHT_CHANCE);
        let finishes_products = self.random.chance(FINISHING_CHANCE);
        stack.tally.lots += lots.len();
        stack.tally.pairs += lots.len() * stack.units.len() / 3;
        lots.sort_by_cached_key(|lot| {
            let item = &items[lot.item];
            let is_begun = stack.units.iter().any(|unit| unit.item == lot.item);
            let size = if is_by_weight && item.weight() > 0.0 {
                item.weight()
            } else {
                item.volume
            };
            let claim = size * (1.0 + ORDER_NOISE * self.random.share());
            let need = (
                !item.cargo.floor_only,
                !item.cargo.carries,
                !(is_begun && finishes_products),
            );
            (Reverse(item.stop()), need, descending_key(claim))
        });

        let kind = |lot: &Lot| (items[lot.item].stop(), items[lot.item].cargo.size[Z]);
        for next in 1..lots.len() {
            let last = kind(&lots[next - 1]);
            if let Some(like) = lots[next..].iter().position(|lot| kind(lot) == last) {
                lots[next..=next + like].rotate_right(1);
            }
        }
    }

    /// The units of a lot that its whole layers would leave over.
    fn beyond_layers(&mut self, stack: &Stack, lot: Lot, budget: &mut Budget) -> usize {
        let footprint = self.stances(stack, lot.item)[0].footprint;
        let layer = self
            .layers
            .get(footprint, stack.room.size(), lot.count, budget);
        layer.map_or(lot.count, |layer| lot.count % layer.count())
    }

    /// Adds as many units of a lot as will go.
    pub fn add_loose(&mut self, stack: &mut Stack, lot: Lot, corner: Corner) {
        let end = stack.units.len() + lot.count.min(stack.most_by_weight(lot.item));
        let end = end.min(MOST_UNITS);
        for &stance in self.stances(stack, lot.item).iter() {
            while stack.units.len() < end && self.add_patch(stack, lot.item, stance, corner, end) {}
        }
    }

    /// Lays a patch of units on the lowest level that takes one, until the pallet has `end` units at most.
    fn add_patch(
        &mut self,
        stack: &mut Stack,
        item: usize,
        stance: Stance,
        corner: Corner,
        end: usize,
    ) -> bool {
        let terraces = terraces(stack);
        let shoulder = shoulder(&terraces, stack.deck.area());
        let narrow_side = stance.footprint.sides[X].min(stance.footprint.sides[Y]);
        let highest = (shoulder + MOST_SLENDERNESS * narrow_side - stance.height)
            .max(shoulder)
            .min(stack.space().size[Z].0 - stance.height);

        let in_use = stack.loose_levels();
        let may_open_level = in_use.len() < FEWEST_LOOSE_LEVELS
            || in_use.len() + stack.courses.len() < self.most_levels;
        let least_area = stance.footprint.area() * self.subproblem.rules.support.max(LEAST_SUPPORT);

        let mut ways: Vec<[i64; 2]> = stance.footprint.ways().collect();
        if self.random.chance(0.5) {
            ways.reverse();
        }

        for terrace in terraces
            .iter()
            .take_while(|terrace| terrace.height <= highest)
        {
            if terrace.area + 1.0 < least_area
                || !(may_open_level || in_use.contains(&terrace.height))
            {
                continue;
            }

            let mut level = stack.level(terrace.height);
            for &way in &ways {
                let mut places = places(stack, &level, way, corner).into_iter();
                if let Some(first) =
                    places.find(|&base| add_steadily(stack, &mut level, item, base, stance.height))
                {
                    extend_patch(stack, &mut level, first, corner, end);
                    return true;
                }
            }
        }
        false
    }
}
