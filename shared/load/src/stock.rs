//! The kinds of space that a job may use.

use std::sync::Arc;

use kerfline_model::load::{Cargo, LoadRules, LoadTarget, Loads, Space};
use kerfline_model::{Amount, Job, Length};
use kerfline_search::patterns::Supply;

use crate::axles::payload;
use crate::fill::{X, Y, Z, orientations};
use crate::sort_keys::descending_key;
use crate::subproblem::volume;
use crate::tuning::ROUNDING;

/// The count of a stock type that never runs out.
pub const UNLIMITED: u32 = u32::MAX;

/// A kind of space: one row of the request's `spaces`.
#[derive(Clone)]
pub struct StockType {
    pub row: usize,
    /// Its weight limit is no more than its axles could bear.
    pub space: Space,
    pub volume: f64,
    pub available: u32,
    /// What using one space adds to the objective: 1, or its cost, or nothing if it is on the rack.
    pub measure: i64,
    /// What is paid for one: nothing if it is on the rack or has no price.
    pub cost: i64,
    pub is_on_rack: bool,
    pub is_price_unknown: bool,
}

impl StockType {
    pub fn most_weight(&self) -> f64 {
        self.space.weight_limit.map_or(f64::INFINITY, Amount::value)
    }

    /// Whether cargo of this volume and weight in all is within one space's, whatever its shapes.
    pub fn might_hold(&self, volume: f64, weight: f64) -> bool {
        volume <= self.volume * (1.0 + ROUNDING) && weight <= self.most_weight() * (1.0 + ROUNDING)
    }

    pub fn is_free(&self) -> bool {
        self.measure == 0
    }

    /// What a cubic millimetre of it adds to the objective.
    pub fn rate(&self) -> f64 {
        self.measure as f64 / self.volume
    }

    pub fn supply(&self) -> Supply {
        Supply {
            cost: self.measure,
            available: Some(self.available).filter(|&count| count != UNLIMITED),
        }
    }
}

/// The room for cargo, with any overhang.
pub fn room(space: &Space) -> [Length; 3] {
    [
        space.size[X] + space.overhang * 2,
        space.size[Y] + space.overhang * 2,
        space.size[Z],
    ]
}

/// The largest first, in an order that owes nothing to that of the rows.
pub fn stock_types(job: &Job<Loads>) -> Vec<StockType> {
    let stock_type = |row: usize| {
        let stock = &job.stock[row];
        let is_on_rack = job.is_on_rack(row);
        let cost = stock.cost.filter(|_| !is_on_rack).unwrap_or_default().0;
        let measure = match job.rules.target {
            LoadTarget::Cost => cost,
            LoadTarget::Spaces => i64::from(!is_on_rack),
        };

        StockType {
            row,
            space: Space {
                weight_limit: payload(&stock.shape, &job.rules),
                ..stock.shape.clone()
            },
            volume: volume(room(&stock.shape)),
            available: stock.available.unwrap_or(UNLIMITED),
            measure,
            cost,
            is_on_rack,
            is_price_unknown: stock.is_price_unknown,
        }
    };

    let mut stock_types: Vec<StockType> = (0..job.stock.len()).map(stock_type).collect();
    stock_types.sort_by_cached_key(|stock_type| {
        let rest = format!(
            "{:?}{:?}{:?}",
            stock_type.space, job.stock[stock_type.row].material, job.stock[stock_type.row].cost
        );
        (
            descending_key(stock_type.volume),
            stock_type.cost,
            stock_type.is_on_rack,
            stock_type.available,
            rest,
        )
    });
    stock_types
}

/// The same stock types, with this many of each.
pub fn with_counts(stock_types: &[StockType], counts: &[u32]) -> Arc<[StockType]> {
    let with_count = |(stock_type, &available): (&StockType, &u32)| StockType {
        available,
        ..stock_type.clone()
    };
    stock_types.iter().zip(counts).map(with_count).collect()
}

/// Whether one unit fits an empty space, by size and by weight.
pub fn takes(space: &Space, cargo: &Cargo, rules: &LoadRules) -> bool {
    space.weight_limit.is_none_or(|limit| cargo.weight <= limit)
        && !orientations(cargo, space, rules).is_empty()
}
