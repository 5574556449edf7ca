//! The best fill so far, and the bound that says when it can't be beaten.

use super::balance::worth;
use super::catalogue::Catalogue;
use super::cuboid::{Grid, X, Y, Z};
use super::five_block::{most_in_layer, row_lengths};
use super::instance::{Instance, Item};
use super::state::State;
use super::tuning::{
    BOUND_SLACK, PATIENCE_FACTOR, PATIENCE_FOR_ONE_ITEM, PATIENCE_PER_CUBED_UNIT, VALUE_SLACK,
};

pub struct BestFill {
    pub grids: Vec<Grid>,
    /// What it is worth, less any loss for being out of balance.
    pub value: f64,
    is_in_balance: bool,
    pub units: i64,
    /// No fill holds more units, or is worth more.
    pub most_units: i64,
    most_value: f64,
}

impl BestFill {
    pub fn new(instance: &Instance) -> BestFill {
        let most_units = instance
            .counts
            .iter()
            .sum::<i64>()
            .min(most_in_layers(instance).unwrap_or(i64::MAX));

        let by_volume = most_value(instance, Item::volume, instance.usable_volume());
        let by_weight = most_value(
            instance,
            |item| item.payload as f64,
            instance.weight_limit as f64,
        );
        BestFill {
            grids: Vec::new(),
            value: 0.0,
            is_in_balance: true,
            units: 0,
            most_units,
            most_value: by_volume.min(by_weight),
        }
    }

    /// Keeps the state's fill if it is better, and says whether it was.
    pub fn offer(&mut self, instance: &Instance, state: &State, catalogue: &Catalogue) -> bool {
        let value = worth(instance, catalogue, state);
        let is_better = beats(value, self.value);
        if is_better {
            self.grids = state.grids(catalogue);
            self.value = value;
            self.is_in_balance = value == state.value;
            self.units = self.grids.iter().map(Grid::units).sum();
        }
        is_better
    }

    /// The same for grids that keep every rule, and were laid with no thought of balance.
    pub fn offer_grids(&mut self, instance: &Instance, grids: Vec<Grid>) {
        let value = |grid: &Grid| instance.items[grid.item].value * grid.units() as f64;
        let value = grids.iter().map(value).sum();
        if beats(value, self.value) {
            self.value = value;
            self.is_in_balance = instance.balance.is_none();
            self.units = grids.iter().map(Grid::units).sum();
            self.grids = grids;
        }
    }

    pub fn is_optimal(&self) -> bool {
        (self.units >= self.most_units && self.is_in_balance) || !beats(self.most_value, self.value)
    }

    /// An empty best fill with the same bounds, which takes any fill that is worth more than this.
    pub fn with_hurdle(&self, value: f64) -> BestFill {
        BestFill {
            grids: Vec::new(),
            value,
            ..*self
        }
    }

    pub fn most_value(&self) -> f64 {
        self.most_value
    }

    /// How much more work a search gets for a gain, when the last came after `work`.
    pub fn patience(&self, instance: &Instance, work: u64) -> u64 {
        let by_size =
            PATIENCE_PER_CUBED_UNIT.saturating_mul((self.units as u64 + 1).saturating_pow(3));
        let by_size = if instance.items.len() == 1 {
            by_size.min(PATIENCE_FOR_ONE_ITEM)
        } else {
            by_size
        };
        by_size.max(work.saturating_mul(PATIENCE_FACTOR))
    }
}

pub fn beats(value: f64, other: f64) -> bool {
    value > other * (1.0 + VALUE_SLACK)
}

/// The items, by falling value for their `cost`.
pub fn by_worth(instance: &Instance, cost: impl Fn(&Item) -> f64) -> Vec<usize> {
    let cost_of_value = |item: usize| cost(&instance.items[item]) / instance.items[item].value;
    let mut items: Vec<_> = (0..instance.items.len()).collect();
    items.sort_by(|a, b| cost_of_value(*a).total_cmp(&cost_of_value(*b)));
    items
}

/// The knapsack bound, with parts of units allowed.
fn most_value(instance: &Instance, cost: impl Fn(&Item) -> f64, mut capacity: f64) -> f64 {
    let mut value = 0.0;
    for index in by_worth(instance, &cost) {
        let item = &instance.items[index];
        let count = instance.counts[index] as f64;
        let taken = if cost(item) > 0.0 {
            count.min(capacity.max(0.0) / cost(item))
        } else {
            count
        };
        capacity -= taken * cost(item);
        value += taken * item.value;
    }

    value
}

/// A bound on the count of one item with one height: each unit crosses one of the planes just under the multiples of
/// that height, and each plane holds at most a full layer.
fn most_in_layers(instance: &Instance) -> Option<i64> {
    let [item] = &instance.items[..] else {
        return None;
    };

    let unit = *item
        .ways
        .first()
        .filter(|first| item.ways.iter().all(|way| way[Z] == first[Z]))?;
    let sides = [unit[X], unit[Y]];
    let floor = [X, Y].map(|axis| {
        row_lengths(sides, instance.room[axis])
            .and_then(|mut rows| rows.pop())
            .unwrap_or(instance.room[axis])
    });

    let in_layer = most_in_layer(sides, floor);
    let tiers = instance.room[Z] / unit[Z];
    if !instance.is_stacked {
        return Some(in_layer.saturating_mul(tiers));
    }

    // Units may bridge others, so the bottom layer can bear a part of a tier more than one unit can.
    let most_in_stack = if item.carries { item.most_in_stack } else { 1 };
    let by_strength = if item.weight > 0.0 {
        (in_layer as f64 * (1.0 + item.most_above / item.weight) * (1.0 + BOUND_SLACK)) as i64
    } else {
        i64::MAX
    };
    Some(
        in_layer
            .saturating_mul(tiers.min(most_in_stack))
            .min(by_strength),
    )
}
