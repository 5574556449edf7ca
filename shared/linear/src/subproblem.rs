//! A share of a job as the search sees it: items that compete for stock, in an order that the request's rows don't
//! affect.
//!
//! Lengths are ticks. A piece weighs its length and one kerf, and a stretch of a bar holds its length and one kerf.
//! So only the cuts between pieces are paid for: with a kerf of 3, two pieces of 500 weigh 1006, which a bar of 1003
//! holds.

use kerfline_model::linear::LinearTarget;
use num_integer::Integer;

use crate::score::{StockUse, Totals};
use crate::stretches::Stretch;
use crate::tuning::{MOST_PROGRAM_STOCK, SCRAP_COST};

/// The count of stock that never runs out.
pub const UNLIMITED: u32 = u32::MAX;

#[derive(Clone, Debug)]
pub struct Subproblem {
    /// By material, and then from the longest.
    pub items: Vec<Item>,
    pub stock: Vec<StockType>,
    pub kerf: i64,
    pub target: LinearTarget,
}

/// The rows of one shape and material.
#[derive(Clone, Debug)]
pub struct Item {
    /// The index of its material among the job's.
    pub material: usize,
    /// Its length and one kerf.
    pub weight: i64,
    /// The pieces wanted.
    pub demand: u32,
    pub rows: Vec<usize>,
}

/// Sorts from the shortest, and then from the cheapest.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct StockType {
    pub length: i64,
    /// From the longest.
    pub stretches: Vec<Stretch>,
    /// A shorter remainder is scrap.
    pub minimum_drop: i64,
    /// `None` serves every material.
    pub material: Option<usize>,
    pub use_first: bool,
    pub cost: i64,
    pub available: u32,
    pub row: usize,
}

impl StockType {
    /// The greatest weight of one part.
    pub fn longest_fit(&self) -> i64 {
        self.stretches.first().map_or(0, |stretch| stretch.capacity)
    }

    pub fn serves(&self, material: usize) -> bool {
        self.material.is_none_or(|own| own == material)
    }

    pub fn holds(&self, item: &Item) -> bool {
        self.serves(item.material) && item.weight <= self.longest_fit()
    }

    /// The remainder if it is too short to keep, or else 0.
    #[inline]
    pub fn scrap_in(&self, remainder: i64) -> i64 {
        if remainder < self.minimum_drop {
            remainder
        } else {
            0
        }
    }

    pub fn limit(&self) -> Option<u32> {
        (self.available != UNLIMITED).then_some(self.available)
    }
}

impl Subproblem {
    pub fn pieces(&self) -> u64 {
        self.items.iter().map(|item| u64::from(item.demand)).sum()
    }

    /// The part rows that it places.
    pub fn rows(&self) -> impl Iterator<Item = usize> {
        self.items.iter().flat_map(|item| &item.rows).copied()
    }

    pub fn length_of(&self, item: usize) -> i64 {
        self.items[item].weight - self.kerf
    }

    /// What is left of a stretch that has this much capacity unused, once the last part is cut off.
    pub fn remainder(&self, stretch: &Stretch, room: i64) -> i64 {
        (room + stretch.held - self.kerf).max(0)
    }

    /// The same remainder if it is too short to keep, or else 0.
    pub fn scrap(&self, stock: &StockType, stretch: &Stretch, room: i64) -> i64 {
        stock.scrap_in(self.remainder(stretch, room))
    }

    /// What one bar that holds this much length of parts adds to a plan's totals.
    pub fn totals_of_bar(
        &self,
        stock: &StockType,
        part_length: i64,
        scrap: impl FnOnce() -> i64,
    ) -> Totals {
        let measure = match self.target {
            LinearTarget::Bars => 1,
            LinearTarget::Waste => stock.length,
            LinearTarget::Drop => scrap(),
            LinearTarget::Cost => stock.cost,
        };
        let used = StockUse {
            measure: measure.into(),
            length: stock.length,
            bars: 1,
            part_length,
        };

        let mut totals = Totals {
            left_out: -part_length,
            ..Totals::default()
        };
        if stock.use_first {
            totals.rack = used;
        } else {
            totals.new = used;
        }
        totals
    }

    /// Whether a plan that has begun bars of this stock, and left out so much, loses to `best` whatever else it places.
    pub fn is_beaten(
        &self,
        bars: impl Iterator<Item = usize>,
        left_out: i64,
        best: Totals,
    ) -> bool {
        let nothing = Totals::default();
        let bare = bars.map(|stock| self.totals_of_bar(&self.stock[stock], 0, || 0));
        let Totals { new, .. } = bare.fold(nothing, |sum, bar| sum + bar);

        let so_far = (left_out, new.measure, new.length, new.bars);
        so_far
            > (
                best.left_out,
                best.new.measure,
                best.new.length,
                best.new.bars,
            )
    }

    /// What one bar adds to the objective that the report gives. Offcuts on the rack add nothing.
    pub fn price(&self, stock: &StockType) -> i64 {
        match self.target {
            _ if stock.use_first => 0,
            LinearTarget::Bars => 1,
            LinearTarget::Waste | LinearTarget::Drop => stock.length,
            LinearTarget::Cost => stock.cost,
        }
    }

    pub fn price_of_bars(&self, stock: usize, count: u32) -> i128 {
        i128::from(self.price(&self.stock[stock])) * i128::from(count)
    }

    /// The prices of any two plans differ by a multiple of this.
    pub fn price_step(&self) -> i64 {
        let prices = self.stock.iter().map(|stock| self.price(stock));
        prices.fold(0, |step, price| price.gcd(&step)).max(1)
    }

    /// A count for each stock type: no limit on the rack's and none of the new stock, or the reverse.
    pub fn unlimited_stock(&self, from_rack: bool) -> Vec<u32> {
        let count = |stock: &StockType| {
            if stock.use_first == from_rack {
                UNLIMITED
            } else {
                0
            }
        };
        self.stock.iter().map(count).collect()
    }

    /// Whether a lower price means a whole bar less.
    pub fn counts_bars(&self) -> bool {
        match self.target {
            LinearTarget::Bars => true,
            LinearTarget::Waste | LinearTarget::Cost => self.stock.len() == 1,
            LinearTarget::Drop => false,
        }
    }

    /// What a tick of scrap on new stock costs a pattern program.
    pub fn scrap_cost(&self) -> f64 {
        if self.target == LinearTarget::Drop {
            SCRAP_COST
        } else {
            0.0
        }
    }

    /// Whether a pattern program would have too many rows for the stock that can run out.
    pub fn has_long_stock_list(&self) -> bool {
        let limited = self.stock.iter().filter(|stock| stock.limit().is_some());
        limited.count() > MOST_PROGRAM_STOCK
    }

    /// Whether the stretches allow every layout that the real bars do.
    pub fn is_exact(&self) -> bool {
        self.stock
            .iter()
            .flat_map(|stock| &stock.stretches)
            .all(|stretch| stretch.capacity == stretch.full_capacity)
    }
}
