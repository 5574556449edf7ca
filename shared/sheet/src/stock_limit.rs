//! The stock that a search may use while it works the left-out pieces back in.

use kerfline_search::FEW_STOCK_TYPES;

use crate::forest::Summary;
use crate::plan::Totals;
use crate::subproblem::Subproblem;

/// What to take less of, once every piece is placed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Aim {
    /// The objective.
    Measure,
    /// The area of new stock, at the same objective.
    Area,
}

/// The most new stock that a plan may take.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct StockLimit {
    pub measure: i128,
    pub new_area: i128,
}

impl StockLimit {
    pub const ANY: StockLimit = StockLimit {
        measure: i128::MAX,
        new_area: i128::MAX,
    };

    /// No more new stock than a plan with these totals takes.
    pub fn of(totals: &Totals) -> StockLimit {
        StockLimit {
            measure: totals.measure,
            new_area: totals.new_area,
        }
    }

    /// The limit that a better plan must keep to, unless there can't be one. `bound` is the least measure.
    pub fn to_beat(totals: &Totals, aim: Aim, bound: i128) -> Option<StockLimit> {
        match aim {
            _ if totals.left_out > 0 => Some(StockLimit::ANY),
            Aim::Measure => (totals.measure > bound).then(|| StockLimit {
                measure: totals.measure - 1,
                ..StockLimit::ANY
            }),
            Aim::Area => (totals.new_area > 0).then(|| StockLimit {
                measure: totals.measure,
                new_area: totals.new_area - 1,
            }),
        }
    }

    pub fn allows(&self, totals: &Totals) -> bool {
        totals.measure <= self.measure && totals.new_area <= self.new_area
    }

    /// Whether one more sheet of this stock is within the limit.
    pub fn allows_another(
        &self,
        subproblem: &Subproblem,
        mut totals: Totals,
        stock: usize,
    ) -> bool {
        totals.add_sheets(subproblem, stock, 1);
        self.allows(&totals)
    }

    /// How much of the measure would be left after this sheet and at most one more. A mix of sheets that leaves none
    /// has the most room.
    pub fn unspent_after(&self, subproblem: &Subproblem, current: &Summary, stock: usize) -> i128 {
        let left = self.measure - current.totals.measure - subproblem.stock[stock].measure;
        let others = subproblem
            .new_stock
            .iter()
            .copied()
            .take(FEW_STOCK_TYPES)
            .filter(|&other| current.stock_left[other] > u32::from(other == stock));
        others
            .map(|other| left - subproblem.stock[other].measure)
            .filter(|&rest| rest >= 0)
            .fold(left, i128::min)
    }
}
