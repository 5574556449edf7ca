//! Pallets of one product.

use std::sync::Arc;

use kerfline_search::Budget;

use super::builder::{Builder, Laying, Lot, floors};
use super::pallet::Pallet;
use super::rectangle::Rectangle;
use super::stack::Stack;
use super::tuning::*;
use crate::fill::{Effort, X, Y, Z};
use crate::pack::{Offered, Packer};
use crate::plan::Pattern;
use crate::sort_keys::{ascending_key, descending_key};
use crate::tuning::ROUNDING;
use crate::work;

impl<'a> Builder<'a> {
    /// The pallet that takes the most of a lot for its price, if the lot fills it. Each dense fill gets `effort`.
    pub fn whole_pallet(
        &mut self,
        lot: Lot,
        stock_types: &[usize],
        effort: Effort,
        budget: &mut Budget,
    ) -> Option<Pallet<'a>> {
        let subproblem = self.subproblem;
        let offer = [Offered::by_volume(subproblem, lot.item, lot.count as u32)];

        let mut candidates = Vec::new();
        for &stock in stock_types {
            let one_more = Lot {
                count: lot.count + 1,
                ..lot
            };
            let mut pallet = self.of_one_product(stock, one_more, budget);
            let held = pallet
                .as_ref()
                .map_or(0, |pallet| pallet.pattern.units.len());
            if held < lot.count {
                let packer = Packer {
                    subproblem,
                    stock,
                    effort,
                };
                let dense = packer.pack(&offer, budget);
                if dense.units.len() > held {
                    pallet = Some(self.in_layers(dense, budget));
                }
            }
            candidates.extend(pallet);
        }

        let best = candidates.into_iter().min_by_key(|pallet| {
            let stock_type = &subproblem.stock_types[pallet.pattern.stock];
            let held = pallet.pattern.units.len().min(lot.count) as f64;
            let merit = held / (stock_type.measure as f64).max(ROUNDING);
            (
                descending_key(merit),
                stock_type.cost,
                ascending_key(stock_type.volume),
            )
        });
        best.filter(|pallet| pallet.pattern.units.len() <= lot.count)
    }

    /// A dense pallet of one product, built in layers if that loses no unit.
    pub fn in_layers(&mut self, dense: Arc<Pattern>, budget: &mut Budget) -> Pallet<'a> {
        let lot = Lot {
            item: dense.units[0].item,
            count: dense.units.len(),
        };
        let is_one_layer = dense.units.iter().all(|unit| unit.low[Z].0 == 0);
        if is_one_layer || lot.count > MOST_UNITS {
            return Pallet::dense(self.subproblem, dense);
        }

        self.learn_bottom_layer(&dense, budget);
        self.of_one_product(dense.stock, lot, budget)
            .filter(|pallet| pallet.pattern.units.len() == lot.count)
            .unwrap_or_else(|| Pallet::dense(self.subproblem, dense))
    }

    /// The dense search may have found a fuller layer than the quick search here does.
    fn learn_bottom_layer(&mut self, dense: &Pattern, budget: &mut Budget) {
        let stack = Stack::new(self.subproblem, dense.stock);
        for stance in self.stances(&stack, dense.units[0].item).iter() {
            let bottom: Vec<Rectangle> = dense
                .units
                .iter()
                .filter(|unit| unit.low[Z].0 == 0 && unit.size[Z].0 == stance.height)
                .map(|unit| {
                    Rectangle::at(
                        [unit.low[X].0, unit.low[Y].0],
                        [unit.size[X].0, unit.size[Y].0],
                    )
                })
                .collect();
            let Some(bounds) = Rectangle::around(bottom.iter().copied()) else {
                continue;
            };

            for floor in floors(&stack).iter().map(Rectangle::size) {
                let fits = bounds.size()[X] <= floor[X] && bounds.size()[Y] <= floor[Y];
                if fits
                    && self
                        .layers
                        .get(stance.footprint, floor, MOST_UNITS, budget)
                        .is_some()
                {
                    self.layers
                        .learn(stance.footprint, floor, bottom.clone(), budget);
                }
            }
        }
    }

    /// As much of a lot as goes on one pallet: interlocked, unless columns take more.
    fn of_one_product(
        &mut self,
        stock: usize,
        lot: Lot,
        budget: &mut Budget,
    ) -> Option<Pallet<'a>> {
        let empty = Stack::new(self.subproblem, stock);
        let stances = self.stances(&empty, lot.item);
        let count = lot.count.min(MOST_UNITS);

        let mut best = empty.clone();
        for interlocks in [true, false] {
            for first in 0..stances.len() {
                if best.units.len() == count {
                    break;
                }

                let mut stack = empty.clone();
                let mut rest = Lot { count, ..lot };
                for &stance in stances[first..].iter().chain(&stances[..first]) {
                    let laying = Laying {
                        stance,
                        interlocks,
                        is_alone: true,
                    };
                    self.add_layers(&mut stack, &mut rest, laying, budget);
                }
                self.add_loose(&mut stack, rest, [false; 2]);

                budget.count(work::LOT, 1);
                stack.tally.charge(budget);
                if stack.units.len() > best.units.len() {
                    best = stack;
                }
            }
        }
        Pallet::finish(best, budget)
    }
}
