//! Which units rest on which, and the changes to a pattern that must know.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use kerfline_model::Length;
use kerfline_model::load::{Space, SpaceKind};
use kerfline_search::Budget;

use crate::fill::{Placement, X, Y, Z};
use crate::subproblem::Subproblem;
use crate::work;

pub fn high(unit: &Placement, axis: usize) -> Length {
    unit.low[axis] + unit.size[axis]
}

/// Whether two units share some of an axis. Touching is not enough.
pub fn overlap_along(one: &Placement, other: &Placement, axis: usize) -> bool {
    one.low[axis] < high(other, axis) && other.low[axis] < high(one, axis)
}

/// The lowest and highest place that any unit reaches.
pub fn extent(units: &[Placement], axis: usize) -> [Length; 2] {
    let low = units
        .iter()
        .map(|unit| unit.low[axis])
        .min()
        .unwrap_or_default();
    [
        low,
        units
            .iter()
            .map(|unit| high(unit, axis))
            .max()
            .unwrap_or_default(),
    ]
}

/// For each unit, those that it rests on.
fn supports(units: &[Placement], budget: &mut Budget) -> Vec<Vec<usize>> {
    let longest = |axis: usize| {
        units
            .iter()
            .map(|unit| unit.size[axis])
            .max()
            .unwrap_or(Length(1))
    };

    let rows = |axis: usize| (extent(units, axis)[1] - extent(units, axis)[0]).0 / longest(axis).0;
    let along = if rows(X) >= rows(Y) { X } else { Y };
    let reach = longest(along);
    let mut tops: BTreeMap<Length, Vec<usize>> = BTreeMap::new();
    for (index, unit) in units.iter().enumerate() {
        tops.entry(high(unit, Z)).or_default().push(index);
    }
    for level in tops.values_mut() {
        level.sort_by_key(|&index| units[index].low[along]);
    }

    let under = |unit: &Placement| {
        let level = tops.get(&unit.low[Z]).map_or(&[][..], Vec::as_slice);
        let before =
            |place: Length| level.partition_point(|&other| units[other].low[along] < place);
        let near = &level[before(unit.low[along] - reach)..before(high(unit, along))];
        budget.count(work::SORTED_UNIT, 1);
        budget.count(work::CONTACT_TEST, near.len());

        // A staggered drum rests on the one below alone, though its bounding box is over others.
        let is_square_below = |other: &Placement| {
            other.low[..Z] == unit.low[..Z] && other.size[..Z] == unit.size[..Z]
        };
        if let Some(&only) = near.iter().find(|&&other| is_square_below(&units[other])) {
            return vec![only];
        }

        let meets = |other: &Placement, axis| overlap_along(unit, other, axis);
        near.iter()
            .copied()
            .filter(|&other| meets(&units[other], X) && meets(&units[other], Y))
            .collect()
    };
    units.iter().map(under).collect()
}

/// For each unit, its own x or the greatest depth of what it rests on. Each unit must follow those that it rests on.
pub fn depths(units: &[Placement], budget: &mut Budget) -> Vec<Length> {
    let mut depths: Vec<Length> = Vec::with_capacity(units.len());
    for (unit, below) in units.iter().zip(supports(units, budget)) {
        depths.push(
            below
                .iter()
                .filter_map(|&other| depths.get(other).copied())
                .fold(unit.low[X], Length::max),
        );
    }
    depths
}

/// Puts units in an order that starts at the front wall, given one in which each follows those that it rests on.
pub fn order_from_front(units: &mut Vec<Placement>, budget: &mut Budget) {
    let depths = depths(units, budget);
    let mut keyed: Vec<_> = depths.into_iter().zip(units.drain(..)).collect();
    keyed.sort_by_key(|(depth, unit)| (*depth, unit.low[Z], unit.low[Y]));
    units.extend(keyed.into_iter().map(|(_, unit)| unit));
}

/// Puts the last stop first. Within a stop, a vehicle is loaded from the front wall, and anything else from the bottom.
pub fn put_in_loading_order(
    subproblem: &Subproblem,
    space: &Space,
    units: &mut Vec<Placement>,
    budget: &mut Budget,
) {
    budget.count(work::SORTED_UNIT, units.len());
    units.sort_by_key(|unit| (unit.low[Z], unit.item, unit.low));
    if space.kind == SpaceKind::Vehicle {
        order_from_front(units, budget);
    }
    units.sort_by_key(|unit| Reverse(subproblem.items[unit.item].stop()));
}

/// The pattern with no more of each item than `most`. The last loaded come off, and with them whatever they bear.
pub fn thinned(
    units: &[Placement],
    most: &[u32],
    has_gravity: bool,
    budget: &mut Budget,
) -> Vec<Placement> {
    let supports = if has_gravity {
        supports(units, budget)
    } else {
        vec![Vec::new(); units.len()]
    };

    let mut left = most.to_vec();
    let mut kept = vec![false; units.len()];
    for (index, unit) in units.iter().enumerate() {
        kept[index] = left[unit.item] > 0 && supports[index].iter().all(|&other| kept[other]);
        left[unit.item] -= u32::from(kept[index]);
    }

    units
        .iter()
        .zip(kept)
        .filter_map(|(unit, is_kept)| is_kept.then_some(*unit))
        .collect()
}
