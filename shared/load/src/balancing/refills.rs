//! Ways to fill a space again with the same units, so that their weight is easier to balance.

use kerfline_model::Length;
use kerfline_model::load::Space;
use kerfline_search::Budget;

use super::dealing;
use crate::fill::{Effort, FillRequest, Placement, X, Y, Z, fill, orientations};
use crate::pack::{Offered, offered_items, units_of};
use crate::resting::{high, put_in_loading_order};
use crate::subproblem::Subproblem;
use crate::tuning::*;
use crate::work;

#[derive(Clone, Copy, PartialEq)]
enum Method {
    /// The search counts imbalance against each fill.
    Steered,
    /// Two halves with like cargo, one the mirror image of the other along this axis.
    Halves(usize),
    Plain,
}

/// Each method, with the tenths of the length that it fills. What is short can be slid further.
const METHODS: [(Method, i64); 9] = [
    (Method::Steered, 10),
    (Method::Halves(X), 10),
    (Method::Halves(Y), 10),
    (Method::Plain, 8),
    (Method::Halves(Y), 7),
    (Method::Plain, 6),
    (Method::Halves(Y), 5),
    (Method::Plain, 4),
    (Method::Plain, 2),
];

/// One way to load some units.
pub struct Refill<'a> {
    subproblem: &'a Subproblem<'a>,
    space: Space,
    counts: &'a [(usize, u32)],
    method: Method,
    effort: Effort<'a>,
}

impl<'a> Refill<'a> {
    /// The ways that might hold these counts of items, the likeliest first.
    pub fn all(
        subproblem: &'a Subproblem<'a>,
        stock: usize,
        counts: &'a [(usize, u32)],
        effort: Effort<'a>,
    ) -> impl Iterator<Item = Refill<'a>> {
        let stock_type = &subproblem.stock_types[stock];
        let items = &subproblem.items;
        let volume: f64 = counts
            .iter()
            .map(|&(item, count)| items[item].volume * f64::from(count))
            .sum();
        let stop = |&(item, _): &(usize, u32)| items[item].stop();
        let has_one_stop = counts
            .windows(2)
            .all(|pair| stop(&pair[0]) == stop(&pair[1]));

        let suits = move |&(method, tenths): &(Method, i64)| {
            let has_room =
                volume <= stock_type.volume * tenths as f64 / 10.0 * MOST_REFILL_FULLNESS;
            method == Method::Steered || has_room && (has_one_stop || method != Method::Halves(X))
        };
        METHODS
            .into_iter()
            .filter(suits)
            .map(move |(method, tenths)| {
                let mut space = stock_type.space.clone();
                if method != Method::Steered {
                    space.size[X] = space.size[X] * tenths / 10;
                    space.overhang = Length::ZERO;
                }

                let parts = if method == Method::Steered {
                    1
                } else {
                    PLAIN_REFILL_DIVISOR
                };
                Refill {
                    subproblem,
                    space,
                    counts,
                    method,
                    effort: effort.divided(parts),
                }
            })
    }

    /// The units that went in, in loading order.
    pub fn run(&self, budget: &mut Budget) -> Vec<Placement> {
        match self.method {
            Method::Halves(axis) => self.in_halves(axis, budget),
            Method::Steered | Method::Plain => self.fill(&self.space, self.counts, budget),
        }
    }

    fn fill(&self, space: &Space, counts: &[(usize, u32)], budget: &mut Budget) -> Vec<Placement> {
        let by_volume =
            |&(item, count): &(usize, u32)| Offered::by_volume(self.subproblem, item, count);
        let offer: Vec<Offered> = counts.iter().map(by_volume).collect();
        if offer.is_empty() {
            return Vec::new();
        }

        let offered_items = offered_items(self.subproblem, &offer);
        let request = FillRequest {
            seeks_balance: self.method == Method::Steered,
            ..self.subproblem.fill_request(space, &offered_items)
        };
        let filled = fill(&request, self.effort, budget);
        budget.count(work::PACK, 1);
        budget.count(work::PACKED_UNIT, filled.units.len());
        units_of(&filled, &offer)
    }

    /// Both halves are built outward from the middle, where any unit that would tip the scales stands by itself.
    fn in_halves(&self, axis: usize, budget: &mut Budget) -> Vec<Placement> {
        let core = self.core(axis);
        let mut counts = self.counts.to_vec();
        for (item, count) in &mut counts {
            *count -= u32::from(core.is_some_and(|core| core.item == *item));
        }

        let size = self.space.size;
        let mut half = self.space.clone();
        half.size[axis] = core.map_or(size[axis] / 2, |core| core.low[axis]);

        let mut units = Vec::from_iter(core);
        for (index, share) in dealing::evenly(self.subproblem, &counts, [1.0; 2])
            .iter()
            .enumerate()
        {
            for mut unit in self.fill(&half, share, budget) {
                if index == 1 {
                    unit.low[axis] += size[axis] - half.size[axis];
                } else {
                    unit.low[axis] = half.size[axis] - high(&unit, axis);
                }
                // The front half is turned right round, so that it leans to the other side.
                if index == 0 && axis == X {
                    unit.low[Y] = size[Y] - high(&unit, Y);
                }
                units.push(unit);
            }
        }

        put_in_loading_order(self.subproblem, &self.space, &mut units, budget);
        units
    }

    /// The heaviest unit that has no twin, in the middle of the floor, if it is much of the weight.
    fn core(&self, axis: usize) -> Option<Placement> {
        let items = &self.subproblem.items;
        let total: f64 = self
            .counts
            .iter()
            .map(|&(item, count)| items[item].weight() * f64::from(count))
            .sum();
        let odd = self.counts.iter().filter(|(_, count)| count % 2 == 1);
        let item = odd
            .map(|&(item, _)| item)
            .max_by(|&a, &b| items[a].weight().total_cmp(&items[b].weight()))
            .filter(|&item| items[item].weight() > total * CORE_SHARE)?;

        let ways = orientations(&items[item].cargo, &self.space, self.subproblem.rules);
        let size = ways.into_iter().min_by_key(|size| (size[Z], size[axis]))?;
        let [x, y] = [X, Y].map(|axis| (self.space.size[axis] - size[axis]) / 2);
        Some(Placement {
            item,
            low: [x, y, Length::ZERO],
            size,
        })
    }
}
