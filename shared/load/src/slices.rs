//! Cuts a pattern across its length into slices that can move without breaking a rule of stacking or of stops.

use std::collections::BTreeMap;

use kerfline_model::Length;
use kerfline_model::load::Space;

use crate::fill::{Placement, X, Y};
use crate::resting::{extent, high};
use crate::subproblem::Subproblem;

/// Units between two cuts across the space, which move as one.
pub struct Slice {
    /// Its units, in loading order.
    pub units: Vec<Placement>,
    pub start: Length,
    pub length: Length,
    /// The stop that all its units are for, if they are for one.
    pub only_stop: Option<u32>,
    pub strips: Vec<Strip>,
}

/// The weight for one stop that lies over one stretch of a slice.
pub struct Strip {
    pub stop: u32,
    pub from: f64,
    pub length: f64,
    pub weight: f64,
}

/// Where cargo may be slid to along an axis: clear of the walls, and overhanging no more than it does now.
pub fn slide_range(
    subproblem: &Subproblem,
    space: &Space,
    units: &[Placement],
    axis: usize,
) -> [Length; 2] {
    let margin = (subproblem.rules.clearance - space.overhang).max(Length::ZERO);
    let [low, high] = extent(units, axis);
    if let [unit] = units
        && unit.size[axis] > space.size[axis]
    {
        let overhang = (unit.size[axis] - space.size[axis]) / 2;
        return [-overhang, unit.size[axis] - overhang];
    }
    [low.min(margin), high.max(space.size[axis] - margin)]
}

/// Whether any unit reaches beyond the deck. Such cargo must move as one, as the deck holds some of it only in part.
pub fn overhangs(space: &Space, units: &[Placement]) -> bool {
    [X, Y].into_iter().any(|axis| {
        let [low, high] = extent(units, axis);
        low < Length::ZERO || high > space.size[axis]
    })
}

/// Cuts the units into slices. A cut crosses no unit, and has nothing behind it that is for a later stop than anything
/// in front.
pub fn slices(subproblem: &Subproblem, space: &Space, units: &[Placement]) -> Vec<Slice> {
    let stop = |index: usize| subproblem.items[units[index].item].stop();
    let mut order: Vec<usize> = (0..units.len()).collect();
    order.sort_by_key(|&index| units[index].low[X]);

    let mut latest_behind = vec![0; order.len() + 1];
    for place in (0..order.len()).rev() {
        latest_behind[place] = latest_behind[place + 1].max(stop(order[place]));
    }

    let may_cut = !overhangs(space, units);
    let mut reach = None;
    let mut earliest = u32::MAX;
    let mut cuts = 0;
    let mut slice_of = vec![0; units.len()];
    for (place, &index) in order.iter().enumerate() {
        let is_clear =
            reach.is_some_and(|reach| reach + subproblem.rules.clearance <= units[index].low[X]);
        if may_cut && is_clear && earliest >= latest_behind[place] {
            cuts += 1;
        }

        reach = reach.max(Some(high(&units[index], X)));
        earliest = earliest.min(stop(index));
        slice_of[index] = cuts;
    }

    let mut members = vec![Vec::new(); cuts + 1];
    for (unit, slice) in units.iter().zip(slice_of) {
        members[slice].push(*unit);
    }
    members
        .into_iter()
        .map(|units| Slice::new(subproblem, units))
        .collect()
}

impl Slice {
    pub fn new(subproblem: &Subproblem, units: Vec<Placement>) -> Slice {
        let [start, end] = extent(&units, X);
        let mut weights: BTreeMap<(u32, Length, Length), f64> = BTreeMap::new();
        for unit in &units {
            let item = &subproblem.items[unit.item];
            *weights
                .entry((item.stop(), unit.low[X] - start, unit.size[X]))
                .or_default() += item.weight();
        }

        let strip = |((stop, from, length), weight): ((u32, Length, Length), f64)| Strip {
            stop,
            from: from.0 as f64,
            length: length.0 as f64,
            weight,
        };

        let strips: Vec<Strip> = weights.into_iter().map(strip).collect();
        let last_stop = strips.last().map(|strip| strip.stop);
        let only_stop = strips
            .first()
            .map(|strip| strip.stop)
            .filter(|&stop| Some(stop) == last_stop);
        Slice {
            units,
            start,
            length: end - start,
            only_stop,
            strips,
        }
    }
}
