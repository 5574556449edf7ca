//! Sorts a space's units into the layers or walls in which a crew loads them.

use kerfline_model::load::{Loads, Space, SpaceKind};
use kerfline_model::{Job, Length};
use kerfline_search::{Budget, Unattended};

use crate::fill::{Placement, X, Y, Z};
use crate::resting::{depths, high};

/// The units of each layer or wall. No unit comes before one that it rests on.
pub fn stages(job: &Job<Loads>, space: &Space, units: &[Placement]) -> Vec<Vec<Placement>> {
    let mut units = units.to_vec();
    units.sort_by_key(|unit| (unit.low[Z], unit.item, unit.low));

    if space.kind == SpaceKind::Vehicle {
        walls(job, units)
    } else {
        layers(units)
    }
}

/// The first layer is what stands on the ground. Each other ends before the first unit that is wholly above one of its own.
fn layers(from_the_ground: Vec<Placement>) -> Vec<Vec<Placement>> {
    let spans = from_the_ground.into_iter().map(|unit| {
        let is_on_ground = unit.low[Z] == Length::ZERO;
        let end = if is_on_ground {
            Length::ZERO
        } else {
            high(&unit, Z)
        };
        (unit, [unit.low[Z], end])
    });
    side_by_side(spans)
}

/// A wall ends before the first unit that is behind one of its own. It is built from the floor up, and from the left.
fn walls(job: &Job<Loads>, from_the_ground: Vec<Placement>) -> Vec<Vec<Placement>> {
    // The search is over, so this work is charged to nobody.
    let mut budget = Budget::new(0.0, &Unattended);
    let depths = depths(&from_the_ground, &mut budget);

    let span = |(unit, depth): (Placement, Length)| {
        // The next row of staggered drums starts before this one ends.
        let end = if job.parts[unit.item].shape.is_round() {
            unit.low[X] + unit.size[X] / 2
        } else {
            high(&unit, X)
        };
        (unit, [depth, end])
    };
    let mut spans: Vec<_> = from_the_ground.into_iter().zip(depths).map(span).collect();
    spans.sort_by_key(|(_, [start, _])| *start);

    let mut walls = side_by_side(spans);
    for wall in &mut walls {
        wall.sort_by_key(|unit| (unit.low[Z], unit.low[Y], unit.low[X]));
    }
    walls
}

/// Takes units by the rising start of their spans. A group grows until a span starts where one of its own has ended.
fn side_by_side(spans: impl IntoIterator<Item = (Placement, [Length; 2])>) -> Vec<Vec<Placement>> {
    let mut groups: Vec<Vec<Placement>> = Vec::new();
    let mut last_start = Length::ZERO;
    let mut first_end = Length::ZERO;
    for (unit, [start, end]) in spans {
        match groups.last_mut() {
            Some(group) if start < first_end || start == last_start => {
                group.push(unit);
                first_end = first_end.min(end);
            }
            _ => {
                groups.push(vec![unit]);
                first_end = end;
            }
        }
        last_start = start;
    }
    groups
}
