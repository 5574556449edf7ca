//! A job in the form that the search works on: like rows merged, and all in an order that owes nothing to the
//! request's.

use std::collections::BTreeMap;
use std::f64::consts::FRAC_PI_4;
use std::sync::Arc;

use kerfline_model::load::{Cargo, LoadRules};
use kerfline_model::{Length, Unit};

use crate::keep_apart::{Rivalry, rivalries};
use crate::stock::StockType;
use crate::tuning::LEAST_SHARE_OF_A_JOB;

/// Cargo that competes for the same spaces.
pub struct Subproblem<'a> {
    pub rules: &'a LoadRules,
    pub unit: Unit,
    /// The items by family, and the largest first within each.
    pub items: Vec<Item>,
    /// All of the job's stock types, the largest first.
    pub stock_types: Arc<[StockType]>,
    /// The items of each group.
    pub groups: Vec<Vec<usize>>,
    /// How many different priorities its items have.
    pub ranks: usize,
    /// Where the job has fillers for these spaces: the same items in the same order, with the fillers among them.
    pub with_fillers: Option<Box<Subproblem<'a>>>,
    /// How many units the whole job has, without its fillers.
    pub job_units: u64,
}

/// Units that differ only in their label.
#[derive(Clone)]
pub struct Item {
    pub cargo: Cargo,
    /// The rows of the request that it stands for.
    pub rows: Vec<usize>,
    pub count: u32,
    pub volume: f64,
    /// Only items of one family share a space: one material, one order, and one stop where the space travels on.
    pub family: usize,
    pub rivalry: Rivalry,
    pub group: Option<usize>,
    /// The place of its priority among the subproblem's, with 0 for the highest.
    pub rank: usize,
    /// The stock types that may take it, with its whole group.
    pub fitting_stock: Vec<usize>,
}

/// In cubic millimetres. The sides are sorted, so that the order in which they were typed changes no rounding.
pub fn volume(size: [Length; 3]) -> f64 {
    let mut sides = size;
    sides.sort();
    sides.iter().map(|side| side.in_unit(Unit::Mm)).product()
}

/// In cubic millimetres. A drum has less than its bounding box.
pub fn true_volume(cargo: &Cargo) -> f64 {
    let share = if cargo.is_round() { FRAC_PI_4 } else { 1.0 };
    share * volume(cargo.size)
}

/// Cargo without a stop comes off last.
pub fn stop(cargo: &Cargo) -> u32 {
    cargo.stop.unwrap_or(u32::MAX)
}

impl<'a> Subproblem<'a> {
    /// The items of a family must follow each other. Their families, groups, ranks and rivalries are numbered afresh.
    pub fn new(
        rules: &'a LoadRules,
        unit: Unit,
        stock_types: Arc<[StockType]>,
        mut items: Vec<Item>,
        job_units: u64,
    ) -> Subproblem<'a> {
        let mut priorities: Vec<i32> = items.iter().map(|item| item.cargo.priority).collect();
        priorities.sort_by(|a, b| b.cmp(a));
        priorities.dedup();

        let mut numbers = BTreeMap::new();
        let mut groups = Vec::<Vec<usize>>::new();
        for (index, item) in items.iter_mut().enumerate() {
            item.rank = priorities.partition_point(|&priority| priority > item.cargo.priority);
            item.group = item
                .cargo
                .group
                .clone()
                .map(|name| *numbers.entry(name).or_insert(groups.len()));
            if let Some(group) = item.group {
                groups.resize(groups.len().max(group + 1), Vec::new());
                groups[group].push(index);
            }
        }

        for (number, family) in items.chunk_by_mut(|a, b| a.family == b.family).enumerate() {
            let rivalries = rivalries(rules, family);
            for (item, rivalry) in family.iter_mut().zip(rivalries) {
                item.family = number;
                item.rivalry = rivalry;
            }
        }

        Subproblem {
            rules,
            unit,
            items,
            stock_types,
            groups,
            ranks: priorities.len(),
            with_fillers: None,
            job_units,
        }
    }

    /// Other items and stock types, under the same rules.
    pub fn part(&self, items: Vec<Item>, stock_types: Arc<[StockType]>) -> Subproblem<'a> {
        Subproblem::new(self.rules, self.unit, stock_types, items, self.job_units)
    }

    /// With its fillers, if it has any.
    pub fn whole(&self) -> &Subproblem<'a> {
        self.with_fillers.as_deref().unwrap_or(self)
    }

    pub fn has_several_orders(&self) -> bool {
        let mut orders = self.items.iter().map(|item| &item.cargo.order);
        let first = orders.next();
        orders.any(|order| Some(order) != first)
    }

    pub fn has_rivals(&self) -> bool {
        self.items.iter().any(|item| item.rivalry.has_rivals())
    }

    /// Its part of some work that the whole job is allowed, by its units.
    pub fn share_of(&self, work: u64) -> u64 {
        let share = self.unit_count() as f64 / self.job_units.max(1) as f64;
        (work as f64 * share.clamp(LEAST_SHARE_OF_A_JOB, 1.0)) as u64
    }

    pub fn rows(&self) -> impl Iterator<Item = usize> {
        self.items.iter().flat_map(|item| item.rows.iter().copied())
    }

    pub fn unit_count(&self) -> u64 {
        self.items.iter().map(|item| u64::from(item.count)).sum()
    }

    /// The stock types that take any of its items.
    pub fn useful_stock(&self) -> Vec<usize> {
        let mut is_useful = vec![false; self.stock_types.len()];
        for &stock in self.items.iter().flat_map(|item| &item.fitting_stock) {
            is_useful[stock] = true;
        }
        (0..is_useful.len())
            .filter(|&stock| is_useful[stock])
            .collect()
    }

    /// How many pairs there are of an item and a stock type that takes it.
    pub fn fitting_pairs(&self) -> usize {
        self.items.iter().map(|item| item.fitting_stock.len()).sum()
    }

    pub fn needs_rebalancing(&self, stock: usize) -> bool {
        self.rules.balance.is_binding() || self.stock_types[stock].space.axles.is_some()
    }
}

impl Item {
    pub fn may_share_with(&self, other: &Item) -> bool {
        self.family == other.family && !self.rivalry.shuns(&other.rivalry)
    }

    pub fn fits(&self, stock: usize) -> bool {
        self.fitting_stock.binary_search(&stock).is_ok()
    }

    pub fn weight(&self) -> f64 {
        self.cargo.weight.value()
    }

    pub fn stop(&self) -> u32 {
        stop(&self.cargo)
    }
}
