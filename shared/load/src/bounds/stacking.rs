//! Shares of a space that follow from the stacking limits.
//!
//! They go by the units' own bases, without the clearance, since units at different heights need none.

use kerfline_model::Length;
use kerfline_model::load::{Cargo, LoadMode};

use super::shares::rounded;
use crate::fill::{X, Y};
use crate::subproblem::Subproblem;

/// The numbers in brackets are the orders of rounding along x and y.
#[derive(Clone, Copy)]
pub enum StackingRule {
    /// With full support, the units over any point are one stack. It has at most one unit that carries nothing.
    Tops([i64; 2]),
    /// And a unit that may be one of `n` in a stack takes an `n`th of the floor beneath it.
    Tiers([i64; 2]),
    /// With less support, the units that carry must still have the tops for all the bases above the floor.
    Bearers { support: f64 },
    /// And where every stack is limited, all the bases together cover the floor so many times at most.
    Bases { floors: f64 },
    /// All weight comes down on the units on the floor, and none of those bears more than this on a square tick.
    Pressure { most: f64 },
}

fn most_in_stack(cargo: &Cargo) -> f64 {
    cargo.most_in_stack.map_or(f64::INFINITY, f64::from)
}

fn bears_others(cargo: &Cargo) -> bool {
    cargo.carries && cargo.most_in_stack != Some(1)
}

/// The rules that say something about this cargo, with orders of rounding up to `finest`.
pub fn rules(subproblem: &Subproblem, finest: i64) -> Vec<StackingRule> {
    let cargo = || subproblem.items.iter().map(|item| &item.cargo);
    if subproblem.rules.mode != LoadMode::Stacked || cargo().any(Cargo::is_round) {
        return Vec::new();
    }

    let support = subproblem.rules.support;
    let has_tops = !cargo().all(bears_others);
    let tallest_stack = cargo()
        .filter(|cargo| cargo.carries)
        .map(most_in_stack)
        .fold(1.0, f64::max);
    let orders = || (0..=finest).flat_map(|x| (0..=finest).map(move |y| [x, y]));

    let mut rules = Vec::new();
    if support >= 1.0 {
        if has_tops {
            rules.extend(orders().map(StackingRule::Tops));
        }
        if cargo().any(|cargo| cargo.most_in_stack.is_some()) {
            rules.extend(orders().map(StackingRule::Tiers));
        }
    } else if support > 0.0 {
        if has_tops {
            rules.push(StackingRule::Bearers { support });
        }
        if tallest_stack.is_finite() {
            // The bases up to one tier cover at most the floor, and 1 ÷ support times those up to the tier below.
            let floors = (libm::pow(support, -tallest_stack) - 1.0) / (1.0 / support - 1.0);
            rules.push(StackingRule::Bases { floors });
        }
    }

    let most = cargo().map(most_pressure).fold(0.0, f64::max);
    if most > 0.0 && most.is_finite() {
        rules.push(StackingRule::Pressure { most });
    }
    rules
}

/// The most that a unit and all that it bears may weigh, for the area of its smallest base.
fn most_pressure(cargo: &Cargo) -> f64 {
    let above = match cargo.most_above {
        _ if !bears_others(cargo) => 0.0,
        Some(most) => most.value(),
        None => f64::INFINITY,
    };
    let base = |up: usize| cargo.size[(up + 1) % 3].0 as f64 * cargo.size[(up + 2) % 3].0 as f64;
    let bases = (0..3).filter(|&up| cargo.vertical[up]).map(base);
    (cargo.weight.value() + above) / bases.fold(f64::INFINITY, f64::min)
}

impl StackingRule {
    /// The share of a unit that lies this way. It is negative if the unit bears more than it needs borne.
    pub fn share(self, cargo: &Cargo, way: &[Length; 3], room: [Length; 3]) -> f64 {
        let base = |orders: [i64; 2]| {
            rounded(way[X], room[X], orders[X]) * rounded(way[Y], room[Y], orders[Y])
        };
        let is_top = f64::from(!bears_others(cargo));
        match self {
            StackingRule::Tops(orders) => base(orders) * is_top,
            StackingRule::Tiers(orders) => base(orders) / most_in_stack(cargo),
            StackingRule::Bearers { support } => {
                base([0, 0]) * (is_top - (1.0 - support)) / support
            }
            StackingRule::Bases { floors } => base([0, 0]) / floors,
            StackingRule::Pressure { most } => {
                cargo.weight.value() / most / (room[X].0 as f64 * room[Y].0 as f64)
            }
        }
    }
}
