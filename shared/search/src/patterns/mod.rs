//! Column generation with diving, for any kind of stock that is cut or filled by patterns.
//!
//! A linear program has a row for each item and each limited stock type, and a column for each pattern; a
//! [`Pricer`] finds new columns (Gilmore and Gomory 1961). A dive fixes patterns and solves what remains, until a
//! plan is whole (Sadykov and others 2019). Call [`PatternSearch::relax`] once, then [`PatternSearch::dive`] at will.
//!
//! Nothing here asks how much budget there is, only whether it is spent. But a dive that is cut short gives a start
//! that a longer search never sees, so a caller whose plans must not worsen with more time drops it.

mod cover;
mod dive;
mod master;
mod simplex;
mod work;

pub use cover::{Bound, least_cost};
pub use dive::{DiveStyle, Goal, Uses};
pub use master::PatternSearch;

use crate::Budget;

#[derive(Clone, Copy, Debug)]
pub struct Options {
    /// The pool is cut back to this many columns for each row. A larger one takes longer to read, but saves rounds of
    /// pricing where many patterns tie.
    pub columns_per_row: usize,
    /// Whether a dive leaves a level as soon as a bound rules it out. That needs a pricer that gives `most_worth`.
    pub prunes_by_bound: bool,
}

impl Default for Options {
    fn default() -> Options {
        Options {
            columns_per_row: 2,
            prunes_by_bound: false,
        }
    }
}

/// One item, as the program sees it.
#[derive(Clone, Copy, Debug)]
pub struct Demand {
    pub count: u32,
    /// When stock runs out, the most of this is placed. Above 0, in any unit.
    pub size: f64,
}

/// One stock type, as the program sees it.
#[derive(Clone, Copy, Debug)]
pub struct Supply {
    /// The cost of one piece, in whole units of the objective.
    pub cost: i64,
    /// `None` is unlimited.
    pub available: Option<u32>,
}

/// A pattern as the program sees it. It must stay possible with any of its pieces left off.
#[derive(Clone, Debug)]
pub struct Column<P> {
    pub stock: usize,
    /// Items, each once, with their counts.
    pub items: Vec<(usize, u32)>,
    /// A cost of this pattern beyond its stock's. It steers dives, and bounds ignore it.
    pub extra_cost: f64,
    /// The solver's own pattern, with its placements.
    pub payload: P,
}

impl<P> Column<P> {
    /// Whether the program can't tell the two apart: they hold the same pieces on the same stock.
    pub fn holds_the_same(&self, other: &Column<P>) -> bool {
        self.stock == other.stock && self.items == other.items
    }
}

/// What a pricer is asked, in the units of the costs.
pub struct Prices<'a> {
    /// What one piece of each item is worth: 0 or more.
    pub items: &'a [f64],
    /// The most pieces of each type that a pattern may hold.
    pub demand: &'a [u32],
    /// For each stock type with pieces left, the worth (less any extra cost) that a useful pattern exceeds.
    pub hurdles: &'a [Option<f64>],
    /// Whether finding nothing has a price: a weaker bound, or a dead end. If not, a quick look is enough.
    pub is_decisive: bool,
}

impl Prices<'_> {
    /// What a column's pieces are worth, leaving out those beyond the demand.
    pub fn worth_of<P>(&self, column: &Column<P>) -> f64 {
        let worth = |&(item, count): &(usize, u32)| {
            self.items[item] * f64::from(count.min(self.demand[item]))
        };
        column.items.iter().map(worth).sum()
    }
}

pub struct Offer<P> {
    /// Patterns over their hurdle. With none, the program counts as solved.
    pub patterns: Vec<Column<P>>,
    /// For each stock type, a worth that no pattern exceeds. A pricer that can't promise one gives no bound.
    pub most_worth: Option<Vec<f64>>,
}

pub trait Pricer {
    type Payload;

    fn price(&mut self, prices: &Prices, budget: &mut Budget) -> Offer<Self::Payload>;

    /// How much sooner a dive should fix this pattern. It is added to the pattern's value, which counts up to 1.
    fn preference(&self, _pattern: &Column<Self::Payload>) -> f64 {
        0.0
    }
}
