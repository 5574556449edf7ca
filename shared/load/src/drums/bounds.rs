//! Bounds for round units, whose bounding boxes may overlap.

use std::f64::consts::{FRAC_1_SQRT_2, FRAC_PI_4};

use kerfline_model::Length;
use kerfline_model::load::{LoadMode, Space};

use super::lattice::Floor;
use crate::fill::{X, Y, Z};
use crate::stock::room;
use crate::subproblem::Subproblem;

/// A side of the square within a drum that keeps its clearance from every other unit, as a box does. It includes
/// that clearance.
pub fn inner_side(diameter: Length, clearance: Length) -> Length {
    let with_clearance_twice = (diameter + clearance * 2).0 as f64 * FRAC_1_SQRT_2;
    let side = Length(with_clearance_twice as i64) - clearance;
    if side > clearance { side } else { Length::ZERO }
}

/// The share of a floor of these sides that a drum covers.
pub fn floor_share(diameter: Length, sides: [Length; 2]) -> f64 {
    let [x, y] = sides.map(|side| diameter.0 as f64 / side.0 as f64);
    FRAC_PI_4 * x * y
}

/// Where the cargo is one item of drums, the most of them that a space could hold. Each crosses one of the planes
/// just under the multiples of their height, and each plane holds at most a full layer.
pub fn most_in_space(subproblem: &Subproblem, space: &Space) -> Option<f64> {
    let [item] = &subproblem.items[..] else {
        return None;
    };
    let cargo = &item.cargo;
    let clearance = subproblem.rules.clearance;
    let [length, width] = [X, Y].map(|axis| room(space)[axis] - clearance * 2 - cargo.size[axis]);
    if !cargo.is_round() || length.min(width) < Length::ZERO {
        return None;
    }

    let mut tiers = space.size[Z].0 / cargo.size[Z].0;
    if subproblem.rules.mode == LoadMode::Stacked {
        let stands_alone = !cargo.carries || cargo.floor_only;
        let most_in_stack = if stands_alone {
            Some(1)
        } else {
            cargo.most_in_stack
        };
        tiers = tiers.min(most_in_stack.map_or(i64::MAX, i64::from));
    }

    let floor = Floor {
        length,
        width,
        spacing: cargo.size[X] + clearance,
        step: Length(1),
    };
    Some(floor.most_places() * tiers as f64)
}
