//! The share of a space that a unit takes up, whatever else is in it.

use kerfline_model::Length;
use kerfline_model::load::{LoadMode, Space};
use kerfline_search::Budget;

use super::family_count;
use super::stacking::{self, StackingRule};
use crate::drums::bounds::{floor_share, inner_side, most_in_space};
use crate::fill::{OfferedItem, X, Y, Z, most_units, orientations};
use crate::stock::room;
use crate::subproblem::{Item, Subproblem};
use crate::tuning::*;
use crate::work;

/// A way to give each unit a share of a space, so that the shares of any pattern add up to 1 at most.
#[derive(Clone, Copy)]
pub enum ShareRule {
    Weight,
    /// By footprint, for units that must stand on the floor, or for all where none carries. The numbers are the orders
    /// of rounding along x and y.
    Floor([i64; 2]),
    /// Volume, after rounding each side by a dual feasible function (Fekete and Schepers 2004).
    Volume([i64; 3]),
    /// By the count that a space holds, where there is only one item.
    Count,
    Stacking(StackingRule),
}

pub fn share_rules(subproblem: &Subproblem) -> Vec<ShareRule> {
    let pairs = subproblem.fitting_pairs();
    let is_small = pairs + family_count(subproblem) * subproblem.stock_types.len() * FAMILY_PAIRS
        <= MOST_PAIRS_FOR_FINE_BOUNDS;
    let finest = if is_small { FINEST_ROUNDING } else { 1 };

    let mut share_rules = vec![ShareRule::Weight];
    if subproblem.items.len() == 1 {
        share_rules.push(ShareRule::Count);
    }
    share_rules.extend(
        stacking::rules(subproblem, finest)
            .into_iter()
            .map(ShareRule::Stacking),
    );
    for x in 0..=finest {
        for y in 0..=finest {
            if is_small || x == y {
                share_rules.push(ShareRule::Floor([x, y]));
                share_rules.extend((0..=finest).map(|z| ShareRule::Volume([x, y, z])));
            }
        }
    }

    share_rules
}

/// A side's share of the room, rounded down to `order`ths unless it is a whole number of (`order` + 1)ths. At order
/// 1, a side of over half the room counts as all of it, exactly half as half, and less as nothing.
pub fn rounded(side: Length, room: Length, order: i64) -> f64 {
    let parts = side.0 * (order + 1);
    if order == 0 || parts % room.0 == 0 {
        side.0 as f64 / room.0 as f64
    } else {
        (parts / room.0) as f64 / order as f64
    }
}

/// Where the cargo is one item, the most units of it that a space could hold.
pub fn most_of_one_item(
    subproblem: &Subproblem,
    space: &Space,
    budget: &mut Budget,
) -> Option<f64> {
    let [item] = &subproblem.items[..] else {
        return None;
    };
    if item.cargo.is_round() || item.fitting_stock.len() > MANY_STOCK_TYPES {
        return most_in_space(subproblem, space);
    }

    let offered = [OfferedItem {
        cargo: &item.cargo,
        count: item.count,
        value: item.volume,
    }];
    Some(most_units(&subproblem.fill_request(space, &offered), budget) as f64)
}

pub struct Shares<'a> {
    subproblem: &'a Subproblem<'a>,
    /// For each item and each stock type that fits it, the ways that it may lie.
    ways: Vec<Vec<Vec<[Length; 3]>>>,
    none_carries: bool,
}

impl<'a> Shares<'a> {
    pub fn new(subproblem: &'a Subproblem, budget: &mut Budget) -> Shares<'a> {
        let ways = |item: &Item| {
            budget.count(work::FIT_TEST, item.fitting_stock.len());
            item.fitting_stock
                .iter()
                .map(|&stock| {
                    orientations(
                        &item.cargo,
                        &subproblem.stock_types[stock].space,
                        subproblem.rules,
                    )
                })
                .collect()
        };

        let stands_alone = |item: &Item| !item.cargo.carries || item.cargo.most_in_stack == Some(1);
        let none_carries =
            subproblem.rules.mode == LoadMode::Stacked && subproblem.items.iter().all(stands_alone);
        Shares {
            subproblem,
            ways: subproblem.items.iter().map(ways).collect(),
            none_carries,
        }
    }

    /// For each item and each stock type that fits it, the share of that space that one unit takes.
    pub fn table(&self, rule: ShareRule, budget: &mut Budget) -> Vec<Vec<f64>> {
        let of_item = |(item, ways): (&Item, &Vec<Vec<[Length; 3]>>)| {
            budget.count(work::SHARE, ways.len());
            item.fitting_stock
                .iter()
                .zip(ways)
                .map(|(&stock, ways)| self.share(rule, item, stock, ways, budget))
                .collect()
        };
        self.subproblem
            .items
            .iter()
            .zip(&self.ways)
            .map(of_item)
            .collect()
    }

    fn share(
        &self,
        rule: ShareRule,
        item: &Item,
        stock: usize,
        ways: &[[Length; 3]],
        budget: &mut Budget,
    ) -> f64 {
        let space = &self.subproblem.stock_types[stock].space;
        let gap = self.subproblem.rules.clearance;
        let side = |way: &[Length; 3], axis: usize, order: i64| {
            let gap = if axis == Z { Length::ZERO } else { gap };
            let side = if axis != Z && item.cargo.is_round() {
                inner_side(way[axis], gap)
            } else {
                way[axis] + gap
            };
            rounded(side, room(space)[axis] - gap, order)
        };
        let footprint = |way: &[Length; 3], orders: [i64; 2]| {
            if orders == [0, 0] && item.cargo.is_round() {
                floor_share(way[X], [X, Y].map(|axis| room(space)[axis] - gap))
            } else {
                side(way, X, orders[X]) * side(way, Y, orders[Y])
            }
        };
        let least =
            |share: &dyn Fn(&[Length; 3]) -> f64| ways.iter().map(share).fold(1.0, f64::min);

        match (rule, space.weight_limit) {
            (ShareRule::Weight, Some(limit)) if item.cargo.weight.0 > 0 => {
                let is_alone = self.subproblem.items.len() == 1;
                let weight = item.cargo.weight.0;
                let limit = limit.0;
                if is_alone {
                    1.0 / (limit / weight) as f64
                } else {
                    weight as f64 / limit as f64
                }
            }
            (ShareRule::Floor([x, y]), _)
                if self.none_carries
                    || item.cargo.floor_only
                    || item.cargo.most_in_stack == Some(1) =>
            {
                least(&|way| footprint(way, [x, y]))
            }
            (ShareRule::Volume([x, y, z]), _) => {
                least(&|way| footprint(way, [x, y]) * side(way, Z, z))
            }
            (ShareRule::Count, _) => most_of_one_item(self.subproblem, space, budget)
                .map_or(0.0, |most| 1.0 / most.max(1.0)),
            (ShareRule::Stacking(rule), _) => {
                least(&|way| rule.share(&item.cargo, way, room(space)))
            }
            _ => 0.0,
        }
    }
}
