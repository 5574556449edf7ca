//! Turns a plan into the layouts of a report.

use std::collections::BTreeMap;

use kerfline_model::load::{LoadLayout, LoadPlacement, Loads, OuterSize, Point, Space, SpaceKind};
use kerfline_model::plan::Layout;
use kerfline_model::{Amount, Figure, Job, Length, Unit};
use kerfline_search::RowsLeft;

use crate::balancing::Imbalance;
use crate::checks::checks;
use crate::fill::{Placement, X, Y, Z};
use crate::plan::{Pattern, Plan};
use crate::rebalance::{Mass, mass, slide};
use crate::resting::{extent, high};
use crate::steps::loading;
use crate::subproblem::{Subproblem, true_volume};

/// The spaces that are loaded exactly alike, down to the rows.
struct Copies {
    /// Where their layout comes in the report.
    position: usize,
    count: u32,
}

/// Takes what it places off `rows_left`. From here on, a placement's `item` is its row in the request.
pub fn layouts(
    job: &Job<Loads>,
    subproblem: &Subproblem,
    plan: &Plan,
    rows_left: &mut RowsLeft,
) -> Vec<Layout<LoadLayout>> {
    let mut found: BTreeMap<(usize, Vec<Placement>), Copies> = BTreeMap::new();
    let mut next_rows = vec![0; subproblem.items.len()];
    for batch in &plan.batches {
        let pattern = &batch.pattern;
        let units = centred(subproblem, pattern);
        let mut copies = batch.count;

        // An item may stand for several rows, so the copies of one pattern may differ in the rows that they hold.
        while copies > 0 {
            let mut row_of = |item: usize, rows_left: &RowsLeft| {
                let rows = &subproblem.items[item].rows;
                next_rows[item] += rows[next_rows[item]..]
                    .iter()
                    .take_while(|&&row| rows_left.of(row) == 0)
                    .count();
                rows[next_rows[item]]
            };

            let alike = pattern
                .counts
                .iter()
                .map(|&(item, count)| rows_left.of(row_of(item, rows_left)) / count)
                .min();
            let alike = alike.unwrap_or(copies).clamp(1, copies);

            let named = |unit: &Placement| {
                let row = row_of(unit.item, rows_left);
                rows_left.take(row, alike);
                Placement { item: row, ..*unit }
            };
            let key = (
                subproblem.stock_types[pattern.stock].row,
                units.iter().map(named).collect(),
            );

            let position = found.len();
            found
                .entry(key)
                .or_insert(Copies { position, count: 0 })
                .count += alike;
            copies -= alike;
        }
    }

    let mut found: Vec<_> = found.into_iter().collect();
    let first_rows = first_rows_of_orders(job);
    found.sort_by_key(|((_, units), copies)| {
        let order = job.parts[units[0].item].shape.order.as_deref();
        (first_rows.get(&order), copies.position)
    });
    let mut layouts = Vec::new();
    for ((stock_row, units), copies) in found {
        let detail = describe(job, &job.stock[stock_row].shape, &units);
        layouts.push(Layout::new(job, stock_row, copies.count, detail));
    }
    layouts
}

/// Where each order begins in the request.
fn first_rows_of_orders(job: &Job<Loads>) -> BTreeMap<Option<&str>, usize> {
    let mut first_rows = BTreeMap::new();
    for (row, part) in job.parts.iter().enumerate() {
        first_rows.entry(part.shape.order.as_deref()).or_insert(row);
    }
    first_rows
}

/// A pallet has no wall to load against, so its cargo goes to the middle, unless a rule has already placed it.
fn centred(subproblem: &Subproblem, pattern: &Pattern) -> Vec<Placement> {
    let space = &subproblem.stock_types[pattern.stock].space;
    let mut units = pattern.units.clone();
    if space.kind == SpaceKind::Pallet && !subproblem.needs_rebalancing(pattern.stock) {
        for axis in [X, Y] {
            let Mass { weight, centre } = mass(subproblem, &units, axis);
            let [low, high] = extent(&units, axis);
            let centre = if weight > 0.0 {
                centre
            } else {
                (low + high).0 as f64 / 2.0
            };

            slide(
                subproblem,
                space,
                &mut units,
                axis,
                space.size[axis].0 as f64 / 2.0 - centre,
            );
        }

        // With its centre in the middle, a load may have too much in one half.
        let failed_checks = |units| Imbalance::of(subproblem, pattern.stock, units).failed_checks();
        if failed_checks(&units) > failed_checks(&pattern.units) {
            return pattern.units.clone();
        }
    }
    units
}

pub fn describe(job: &Job<Loads>, space: &Space, units: &[Placement]) -> LoadLayout {
    let net: i128 = units
        .iter()
        .map(|unit| i128::from(job.parts[unit.item].shape.weight.0))
        .sum();
    let weight = |millionths: i128| Figure(millionths as f64 / Amount::ONE.0 as f64);
    let placement = |unit: &Placement| {
        let [x, y, z] = unit.low;
        let [length, width, height] = unit.size;
        LoadPlacement {
            item: unit.item,
            x,
            y,
            z,
            length,
            width,
            height,
        }
    };

    let [x, y, z] = centre_of_gravity(job, units, net > 0);
    let [length, width, height] = outer_size(space, units);
    let loading = loading(job, space, units, &[]);
    LoadLayout {
        steps: loading.steps,
        loaded_after_step: loading.loaded_after_step,
        centre_of_gravity: Point { x, y, z },
        net_weight: weight(net),
        gross_weight: weight(net + i128::from(space.tare.0)),
        outer_size: OuterSize {
            length,
            width,
            height,
        },
        loading_length: extent(units, X)[1],
        checks: checks(job, space, units),
        placements: loading.units.iter().map(placement).collect(),
    }
}

/// The centre is rounded to a tenth of a millimetre, a hundredth of an inch or a thousandth of a foot.
fn centre_of_gravity(job: &Job<Loads>, units: &[Placement], has_weight: bool) -> [Length; 3] {
    let step = match job.unit() {
        Unit::In => Length::of(1, Unit::In) / 100,
        Unit::Ft => Length::of(1, Unit::Ft) / 1000,
        _ => Length::mm(1) / 10,
    };

    let mass = |unit: &Placement| {
        if has_weight {
            job.parts[unit.item].shape.weight.value()
        } else {
            true_volume(&job.parts[unit.item].shape)
        }
    };

    let total: f64 = units.iter().map(mass).sum();
    [X, Y, Z].map(|axis| {
        let moment: f64 = units
            .iter()
            .map(|unit| mass(unit) * (unit.low[axis] + high(unit, axis)).0 as f64)
            .sum();
        step * (moment / 2.0 / total / step.0 as f64).round() as i64
    })
}

fn outer_size(space: &Space, units: &[Placement]) -> [Length; 3] {
    if space.kind != SpaceKind::Pallet {
        return space.size;
    }
    let [length, width] = [X, Y].map(|axis| {
        let [low, high] = extent(units, axis);
        high.max(space.size[axis]) - low.min(Length::ZERO)
    });
    [length, width, space.deck_height + extent(units, Z)[1]]
}
