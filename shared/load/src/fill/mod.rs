//! Fills one space with the most value: greedily at first, then by a beam search over blocks of units.

mod balance;
mod beam;
mod best_fill;
mod bit_set;
mod blocks;
mod catalogue;
mod cuboid;
mod effort;
mod faces;
mod first;
mod five_block;
mod gaps;
mod greedy;
mod instance;
mod l_shapes;
mod layers;
mod neighbours;
mod orientations;
mod rows;
mod search;
mod sequence;
mod stacks;
mod starts;
mod state;
mod strength;
mod tally;
mod towers;
mod tuning;

use best_fill::BestFill;
pub(crate) use cuboid::{X, Y, Z};
pub use effort::Effort;
use instance::Instance;
use kerfline_model::load::{Cargo, LoadPlacement, LoadRules, Space};
use kerfline_model::{Length, Unit};
use kerfline_search::Budget;
pub(crate) use layers::best_layer;
pub use orientations::orientations;
pub use search::{FillSearch, OnBetter, fill};

/// Like units on offer.
#[derive(Clone, Copy, Debug)]
pub struct OfferedItem<'a> {
    pub cargo: &'a Cargo,
    pub count: u32,
    /// What placing one is worth: above 0, and its volume where nothing else matters.
    pub value: f64,
}

/// One space, and the cargo to choose from.
#[derive(Clone, Copy, Debug)]
pub struct FillRequest<'a> {
    pub space: &'a Space,
    pub rules: &'a LoadRules,
    pub unit: Unit,
    pub offered_items: &'a [OfferedItem<'a>],
    /// A fill is then worth less, the further it is from the balance rule after its best slide.
    pub seeks_balance: bool,
}

/// Where one unit is, and its size as it lies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Placement {
    /// From a fill, an index into its offer. In a pattern it is the subproblem's item, and in a layout the row.
    pub item: usize,
    pub low: [Length; 3],
    pub size: [Length; 3],
}

impl From<&LoadPlacement> for Placement {
    fn from(placed: &LoadPlacement) -> Placement {
        Placement {
            item: placed.item,
            low: placed.corner(),
            size: placed.size(),
        }
    }
}

/// A filled space. It keeps every rule but those on groups, balance and axles, and so does any leading part of it.
#[derive(Clone, Debug, Default)]
pub struct Filled {
    /// The units, in loading order.
    pub units: Vec<Placement>,
    /// Whether it is proven that no fill is worth more.
    pub is_optimal: bool,
}

/// No fill holds more units.
pub(crate) fn most_units(request: &FillRequest, budget: &mut Budget) -> i64 {
    BestFill::new(&Instance::new(request, budget)).most_units
}
