//! Says where cargo leaves gaps that must be braced or filled, while they can still be reached.

use std::collections::BTreeSet;

use kerfline_model::Length;
use kerfline_model::load::SpaceKind;

use super::StepWriter;
use crate::fill::{Placement, X, Y, Z};
use crate::resting::{extent, high, overlap_along};
use crate::tuning::WIDEST_UNBRACED_GAP;

impl StepWriter<'_> {
    /// For a gap along a vehicle, between the cargo that is in and the next wall. `reached` is where that cargo ends.
    pub(super) fn bracing_before(&self, wall: &[Placement], reached: Length) -> Option<String> {
        let gap = extent(wall, X)[0] - reached;
        if gap <= WIDEST_UNBRACED_GAP {
            return None;
        }

        let gap = self.length(gap);
        Some(if reached == Length::ZERO {
            format!("First set bracing {gap} deep, to stand between the front wall and the cargo.")
        } else {
            format!("Set bracing {gap} deep against the cargo, before loading any more.")
        })
    }

    /// For units on the floor that could slide forward, though the wall as a whole stands against something.
    /// `is_braced` says that bracing was set across the wall's front.
    pub(super) fn blocking(&self, wall: &[Placement], is_braced: bool) -> Option<String> {
        let [start, end] = extent(wall, X);
        let is_on_floor = |unit: &&Placement| unit.low[Z] == Length::ZERO;
        let is_near =
            |unit: &&Placement| unit.low[X] < end && start - high(unit, X) <= WIDEST_UNBRACED_GAP;
        let near: Vec<&Placement> = self
            .units
            .iter()
            .filter(is_on_floor)
            .filter(is_near)
            .collect();
        let front = if is_braced { start } else { Length::ZERO };

        let is_held = |unit: &Placement| {
            let holds = |other: &&Placement| {
                let gap = unit.low[X] - high(other, X);
                let is_in_line = overlap_along(unit, other, Y);
                is_in_line && (Length::ZERO..=WIDEST_UNBRACED_GAP).contains(&gap)
            };
            unit.low[X] - front <= WIDEST_UNBRACED_GAP || near.iter().any(holds)
        };
        let are_all_held = wall.iter().filter(is_on_floor).all(is_held);
        (!are_all_held)
            .then(|| "Block any gap ahead of a bottom unit before that unit goes in.".to_owned())
    }

    /// For upper units at the front of a wall that could slide forward, over lower cargo.
    pub(super) fn strapping(&self, wall: &[Placement]) -> Option<String> {
        let start = extent(wall, X)[0];
        let is_just_ahead =
            |unit: &&Placement| unit.low[X] < start && start - high(unit, X) <= WIDEST_UNBRACED_GAP;
        let ahead: Vec<&Placement> = self.units.iter().filter(is_just_ahead).collect();
        let top_ahead = ahead.iter().map(|unit| high(unit, Z)).max()?;

        let is_held = |unit: &Placement| {
            let holds =
                |other: &&Placement| overlap_along(unit, other, Y) && overlap_along(unit, other, Z);
            unit.low[Z] < top_ahead && ahead.iter().any(holds)
        };
        let is_upper_front = |unit: &&Placement| unit.low[X] == start && unit.low[Z] > Length::ZERO;
        let are_all_held = wall.iter().filter(is_upper_front).all(is_held);
        (!are_all_held)
            .then(|| "Strap or block the upper units that have nothing ahead.".to_owned())
    }

    /// For the gaps across a vehicle that a wall leaves, beside units of its own or of the walls before.
    pub(super) fn bracing_beside(&self, wall: &[Placement]) -> Option<String> {
        let [start, end] = self.face_of(wall)?;
        let at_face = |unit: &&Placement| unit.low[X] < end && start < high(unit, X);
        let covered = covered(self.units.iter().filter(at_face), Y);

        let left = covered.first()?[0];
        let right = self.space.size[Y] - covered.last()?[1];
        let inner = gaps_between(&covered).map(|gap| (gap, "between the units"));
        let gaps = std::iter::once((left, "on the left"))
            .chain(inner)
            .chain([(right, "on the right")]);

        let named: Vec<String> = gaps
            .filter(|(gap, _)| *gap > WIDEST_UNBRACED_GAP)
            .map(|(gap, place)| format!("{} {place}", self.length(gap)))
            .collect();
        match &named[..] {
            [] => None,
            [only] => Some(format!("Brace the gap of {only}.")),
            [first, second] => Some(format!("Brace the gaps of {first} and {second}.")),
            all => Some(format!("Brace the {} wide gaps across it.", all.len())),
        }
    }

    /// The stretch along the vehicle at which the next wall will close this one's gaps. `None` if none of it is on the floor.
    fn face_of(&self, wall: &[Placement]) -> Option<[Length; 2]> {
        let on_floor = || wall.iter().filter(|unit| unit.low[Z] == Length::ZERO);
        let start = on_floor().map(|unit| unit.low[X]).min()?;
        let end = on_floor().map(|unit| high(unit, X)).min()?;
        Some([start.max(end - WIDEST_UNBRACED_GAP), end])
    }

    pub(super) fn bracing_at_door(&self) -> Option<String> {
        let gap = self.space.size[X] - extent(self.units, X)[1];
        (gap > WIDEST_UNBRACED_GAP).then(|| {
            let gap = self.length(gap);
            format!("Brace the back of the load, which ends {gap} short of the door.")
        })
    }

    /// For the gaps that a layer leaves, which the next would cover. A carton's sides count, and a pallet's edges don't.
    pub(super) fn filling(&self, layer: &[Placement]) -> Option<String> {
        let level = layer.iter().map(|unit| unit.low[Z]).max()?;
        let at_level = |unit: &&Placement| unit.low[Z] <= level && level < high(unit, Z);

        let has_gap = |axis: usize| {
            let mut covered = covered(self.units.iter().filter(at_level), axis);
            if self.space.kind == SpaceKind::Carton {
                covered.insert(0, [Length::ZERO; 2]);
                covered.push([self.space.size[axis]; 2]);
            }
            gaps_between(&covered).any(|gap| gap > WIDEST_UNBRACED_GAP)
        };
        (has_gap(X) || has_gap(Y)).then(|| "Fill the gaps before going on.".to_owned())
    }
}

/// The stretches along an axis that units cover.
fn covered<'a>(units: impl Iterator<Item = &'a Placement>, axis: usize) -> Vec<[Length; 2]> {
    let spans: BTreeSet<[Length; 2]> = units
        .map(|unit| [unit.low[axis], high(unit, axis)])
        .collect();

    let mut joined: Vec<[Length; 2]> = Vec::new();
    for [low, high] in spans {
        match joined.last_mut() {
            Some(last) if low < last[1] => last[1] = last[1].max(high),
            _ => joined.push([low, high]),
        }
    }

    joined
}

fn gaps_between(covered: &[[Length; 2]]) -> impl Iterator<Item = Length> {
    covered.windows(2).map(|pair| pair[1][0] - pair[0][1])
}
