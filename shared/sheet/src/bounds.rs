//! Limits that no plan can beat, from area and from dual feasible functions (Fekete and Schepers 2004).
//!
//! Sides that fit along a sheet still fit after such a function has changed them, so changed areas give a bound too.
//! A piece counts for the least that it takes in any turn on any stock. No bound relies on edge-to-edge cuts.

mod hard_items;

use kerfline_model::sheet::SheetTarget;
use kerfline_search::patterns::{Bound, Supply, least_cost};
use kerfline_search::{Budget, beyond_a_few};

use crate::in_place::{Face, Obstacles};
use crate::shapes::{Size, area, holds, turn};
use crate::subproblem::{Item, Subproblem};
use crate::tuning::{BOUND_EFFORT, COVER_STEPS, MOST_ROUNDING_STEPS, THRESHOLDS};
use crate::work;

/// A dual feasible function: a way to round the sides of pieces.
#[derive(Clone, Copy)]
enum Rounding {
    Plain,
    /// Rounds down to so many equal steps, unless the side divides the sheet evenly.
    Steps(i64),
    /// Sides under this many `THRESHOLDS` of half the sheet count for nothing, and their complements for all of it.
    Threshold(i64),
}

impl Rounding {
    fn all() -> Vec<Rounding> {
        let steps = (1..=MOST_ROUNDING_STEPS).map(Rounding::Steps);
        [Rounding::Plain]
            .into_iter()
            .chain(steps)
            .chain((1..=THRESHOLDS).rev().map(Rounding::Threshold))
            .collect()
    }

    /// As many as the effort allows for so many pairs of an item and a holder.
    fn affordable(terms: usize) -> Vec<Rounding> {
        let mut roundings = Rounding::all();
        roundings.truncate((BOUND_EFFORT / terms.max(1)).isqrt().max(1));
        roundings
    }

    /// The share of `whole` that a side counts for.
    fn share(self, side: i64, whole: i64) -> f64 {
        match self {
            Rounding::Steps(steps) if side * (steps + 1) % whole != 0 => {
                (side * (steps + 1) / whole) as f64 / steps as f64
            }
            Rounding::Threshold(least) if side * 2 * THRESHOLDS < whole * least => 0.0,
            Rounding::Threshold(least) if (whole - side) * 2 * THRESHOLDS < whole * least => 1.0,
            _ => side as f64 / whole as f64,
        }
    }
}

/// The least price of placing every piece.
pub fn least_price(subproblem: &Subproblem, budget: &mut Budget) -> Bound {
    let terms: usize = subproblem.items.iter().map(|item| item.holders.len()).sum();
    let roundings = Rounding::affordable(terms);
    budget.count(work::BOUND_TERM, terms * roundings.len().pow(2));
    let many_holders: usize = subproblem
        .items
        .iter()
        .map(|item| beyond_a_few(item.holders.len()))
        .sum();
    budget.count(work::WAY, many_holders);

    let materials = subproblem.items.chunk_by(|a, b| a.material == b.material);
    let needs: Vec<f64> = materials
        .clone()
        .map(|items| most_area(subproblem, items, &roundings))
        .collect();
    if needs_more_sheets_than_given(subproblem, &needs) {
        return Bound::Impossible;
    }

    let steps = COVER_STEPS / needs.len();
    let has_cheaper_stock = subproblem.target == SheetTarget::Cost || subproblem.has_rack();
    let least_for = |(items, &need): (&[Item], &f64)| {
        let by_area = price_of_area(subproblem, need, steps);
        if has_cheaper_stock {
            by_area.max(hard_items::least_price(subproblem, items, budget))
        } else {
            by_area
        }
    };

    let apart: Bound = materials.zip(&needs).map(least_for).sum();
    if needs.len() == 1 {
        apart
    } else {
        apart.max(price_of_area(subproblem, needs.iter().sum(), steps))
    }
}

/// Each material takes whole sheets of its own.
fn needs_more_sheets_than_given(subproblem: &Subproblem, needs: &[f64]) -> bool {
    let largest = subproblem.largest_sheet_area;
    let any_sheet = Supply {
        cost: 1,
        available: None,
    };
    let fewest = |&need: &f64| match least_cost(need, &[any_sheet], &[largest], 0) {
        Bound::AtLeast(sheets) => sheets,
        Bound::Impossible => 0,
    };

    let needed: i128 = needs.iter().map(fewest).sum();
    let given: i128 = subproblem
        .stock
        .iter()
        .map(|stock| i128::from(stock.available))
        .sum();
    needed > given
}

/// The least price of placing as much area as a plan that leaves these pieces out.
pub fn least_price_without(subproblem: &Subproblem, items_left: &[u32]) -> Bound {
    let placed = |(item, left): (&Item, &u32)| area(item.shape.size) * f64::from(item.count - left);
    let placed_area = subproblem.items.iter().zip(items_left).map(placed).sum();
    price_of_area(subproblem, placed_area, 0)
}

/// The least price of enough area beside the pins and the defects.
pub fn least_price_of_free_area(subproblem: &Subproblem, obstacles: &Obstacles) -> Bound {
    let need = subproblem.mean_area * subproblem.pieces() as f64;
    let areas: Vec<f64> = obstacles.faces.iter().map(Face::most_area).collect();
    least_cost(need, &subproblem.supplies(), &areas, COVER_STEPS)
}

fn price_of_area(subproblem: &Subproblem, need: f64, steps: usize) -> Bound {
    let areas: Vec<f64> = subproblem
        .stock
        .iter()
        .map(|stock| area(stock.size))
        .collect();
    if need > 0.0 {
        least_cost(need, &subproblem.supplies(), &areas, steps)
    } else {
        Bound::AtLeast(0)
    }
}

/// The most stock area that any pair of roundings shows these items to need.
fn most_area(subproblem: &Subproblem, items: &[Item], roundings: &[Rounding]) -> f64 {
    let mut totals = vec![0.0; roundings.len().pow(2)];
    for item in items {
        let areas = rounded_areas(ways(subproblem, item, &item.holders), roundings);
        for (total, area) in totals.iter_mut().zip(areas) {
            *total += area * f64::from(item.count);
        }
    }

    totals.into_iter().fold(0.0, f64::max)
}

/// For each pair of roundings, the least area that a piece takes in any of these ways.
fn rounded_areas(ways: impl Iterator<Item = (Size, Size)>, roundings: &[Rounding]) -> Vec<f64> {
    let mut least = vec![f64::INFINITY; roundings.len().pow(2)];
    let mut heights = Vec::new();
    for (size, room) in ways {
        let shares = |axis: usize| {
            roundings
                .iter()
                .map(move |rounding| rounding.share(size[axis], room[axis]))
        };
        heights.clear();
        heights.extend(shares(1).map(|share| share * area(room)));
        for (row, width) in least.chunks_mut(roundings.len()).zip(shares(0)) {
            for (least, height) in row.iter_mut().zip(&heights) {
                *least = least.min(width * height);
            }
        }
    }
    least
}

/// Each size that an item may have on these of its holders, with the sheet that it then lies on.
fn ways(
    subproblem: &Subproblem,
    item: &Item,
    holders: &[usize],
) -> impl Iterator<Item = (Size, Size)> {
    let on = |&stock: &usize| {
        let stock = &subproblem.stock[stock];
        item.shape
            .allowed_turns(stock.grain, subproblem.saw)
            .map(|turned| (turn(item.shape.size, turned), stock.size))
    };
    holders
        .iter()
        .flat_map(on)
        .filter(|&(size, room)| holds(room, size))
}
