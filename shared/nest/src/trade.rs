//! Trades pieces between one sheet and a pool, wherever the sheet then holds more value.

use kerfline_search::{Budget, Random};

use crate::engine::{Pattern, next_seed};
use crate::group::Group;
use crate::tuning::*;
use crate::work;

/// One sheet's part in a lap.
pub struct Lane {
    pub sheet: usize,
    pub pattern: Pattern,
    /// The item of each piece that it may take.
    pub pool: Vec<usize>,
    pub gain: f64,
    pub random: Random,
}

/// What holds for all of a lap's lanes.
pub struct Market<'a> {
    pub group: &'a Group<'a>,
    /// What a piece of each item counts for in this lap.
    pub values: Vec<f64>,
    /// The greatest share of any sheet that is covered.
    pub best_cover: f64,
    pub patience: usize,
}

impl Market<'_> {
    /// Makes trades on one sheet until the budget is spent or the pool is empty.
    pub fn trade(&self, mut lane: Lane, budget: &mut Budget) -> Lane {
        while !budget.is_spent() && !lane.pool.is_empty() {
            budget.count(work::PROPOSAL, 1);
            budget.count(work::PIECE, lane.pattern.placements.len());

            let mut pool = lane.pool.clone();
            let entering = self.draw_entering(&mut pool, &mut lane.random);
            let Some((kept, gain)) =
                self.make_room(&lane.pattern, &entering, &mut pool, &mut lane.random)
            else {
                continue;
            };

            let seed = next_seed(&mut lane.random);
            let engine = &self.group.engine;
            if let Some(pattern) = engine.insert(&kept, &entering, self.patience, seed, budget) {
                lane.pattern = pattern;
                lane.pool = pool;
                lane.gain += gain;
            }
        }
        lane
    }

    /// Takes one piece out of the pool, or at times two. Valuable ones are the likelier.
    fn draw_entering(&self, pool: &mut Vec<usize>, random: &mut Random) -> Vec<usize> {
        let count = if random.chance(TWO_ENTERING_SHARE) {
            2
        } else {
            1
        };
        let draw = |_| {
            let first = random.below(pool.len());
            let second = random.below(pool.len());
            let value = |slot: usize| Some(self.values[*pool.get(slot)?]);
            let slot = if value(first)? >= value(second)? {
                first
            } else {
                second
            };
            Some(pool.swap_remove(slot))
        };
        (0..count).filter_map(draw).collect()
    }

    /// The pattern without a few pieces that lie close together, which go to the pool, and the gain of the trade.
    /// `None` if the sheet would still be too full for the trade to be likely.
    fn make_room(
        &self,
        pattern: &Pattern,
        entering: &[usize],
        pool: &mut Vec<usize>,
        random: &mut Random,
    ) -> Option<(Pattern, f64)> {
        let group = self.group;

        // The fewer parts a sheet has, the less the other sheets say about how full it can be.
        let draws = pattern.placements.len().clamp(1, MOST_DARING_DRAWS);
        let daring: f64 = (0..draws).map(|_| random.share()).product();
        let most_cover = self.best_cover + (1.0 - self.best_cover) * daring;
        let most_area = group.stock_area(pattern) * most_cover.max(LEAST_COVER_TRIED);
        let least_leaving = LEAVING_COUNTS[random.below(LEAVING_COUNTS.len())];

        let offered: f64 = entering.iter().map(|&item| self.values[item]).sum();
        let mut gain = offered;
        let mut area = group.part_area(pattern);
        area += entering
            .iter()
            .map(|&item| group.items[item].area)
            .sum::<f64>();

        let mut kept = pattern.clone();
        if let Some(pivot) = pattern
            .placements
            .get(random.below(pattern.placements.len()))
        {
            let middle = group.middle(pivot);
            let distance =
                |placement: &_| group.middle(placement).distance_squared(middle).to_bits();
            kept.placements.sort_by_cached_key(distance);
        }

        let mut leaving = 0;
        kept.placements.retain(|placement| {
            let value = self.values[placement.item];
            let is_needed = leaving < least_leaving || area > most_area;
            let leaves = is_needed && gain - value > offered * LEAST_TRADE_GAIN;
            if leaves {
                leaving += 1;
                gain -= value;
                area -= group.items[placement.item].area;
                pool.push(placement.item);
            }
            !leaves
        });
        (area <= most_area).then_some((kept, gain))
    }
}
