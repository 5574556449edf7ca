//! A finished pallet, and how untidy it is.

use std::sync::Arc;

use kerfline_model::load::{Balance, MOST_IN_ONE_HALF, MOST_OFF_CENTRE};
use kerfline_search::Budget;

use super::rectangle::Rectangle;
use super::stack::Stack;
use super::tuning::*;
use crate::balancing::share_before;
use crate::fill::{Effort, Placement, X, Y, Z};
use crate::pack::Packer;
use crate::plan::Pattern;
use crate::rebalance::{Mass, mass, rebalance};
use crate::resting::{extent, high};
use crate::slices::slide_range;
use crate::subproblem::Subproblem;
use crate::values::fullness;
use crate::work;

#[derive(Clone)]
pub struct Pallet<'a> {
    pub pattern: Arc<Pattern>,
    /// How it was built, for building on its lower layers again. It is empty if the pallet was packed densely.
    pub stack: Stack<'a>,
    pub fullness: f64,
    /// How much worse it is to build and to move than a whole pallet of one product.
    pub untidiness: f64,
}

impl<'a> Pallet<'a> {
    /// Where balance or axles bind, the top comes off until they hold. Gives `None` if that leaves nothing, or part of
    /// a group.
    pub fn finish(mut stack: Stack<'a>, budget: &mut Budget) -> Option<Pallet<'a>> {
        let subproblem = stack.subproblem;
        let mut units = loop {
            let last = stack.units.len().checked_sub(1)?;
            budget.count(work::PALLET, 1);
            budget.count(work::STACKED_UNIT, 2 * stack.units.len());
            if let Some(units) = rebalance(subproblem, stack.stock, &stack.placements(), budget) {
                break units;
            }

            let ends = stack.courses.iter().map(|course| course.end);
            let below = ends.rev().find(|&end| end <= last).unwrap_or(0);
            let is_loose = last >= stack.layered();
            stack.truncate(if is_loose {
                below.midpoint(last)
            } else {
                below
            });
        };
        if !packer(&stack, budget).broken_groups(&units).is_empty() {
            return None;
        }

        units.sort_by_key(|unit| (unit.low[Z], unit.item, unit.low));
        stack.tally.charge(budget);
        let pattern = Pattern::new(stack.stock, units);
        Some(Pallet {
            fullness: fullness(subproblem, &pattern),
            untidiness: untidiness(&stack, &pattern),
            pattern,
            stack,
        })
    }

    pub fn family(&self) -> usize {
        self.stack.subproblem.items[self.pattern.counts[0].0].family
    }

    /// A pallet that the dense search packed.
    pub fn dense(subproblem: &'a Subproblem<'a>, pattern: Arc<Pattern>) -> Pallet<'a> {
        Pallet {
            stack: Stack::new(subproblem, pattern.stock),
            fullness: fullness(subproblem, &pattern),
            untidiness: if pattern.counts.len() == 1 { 0.0 } else { 1.0 },
            pattern,
        }
    }
}

/// Packs densely, and quickly, on the same kind of pallet.
pub fn packer<'a>(stack: &Stack<'a>, budget: &Budget) -> Packer<'a> {
    Packer {
        subproblem: stack.subproblem,
        stock: stack.stock,
        effort: Effort::one_quick_load(budget),
    }
}

fn untidiness(stack: &Stack, pattern: &Pattern) -> f64 {
    let subproblem = stack.subproblem;
    let loose = &stack.units[stack.layered()..];
    let loose_volume: f64 = loose
        .iter()
        .map(|unit| subproblem.items[unit.item].volume)
        .sum();
    let is_whole = pattern.counts.len() == 1 && fullness(subproblem, pattern) >= FULL_ENOUGH;

    PER_PRODUCT * pattern.counts.len() as f64
        + PER_LOOSE_PALLETFUL * loose_volume / subproblem.stock_types[stack.stock].volume
        + PER_LEVEL * stack.loose_levels().len() as f64
        + FOR_JUTTING * jutting(stack)
        + FOR_TOP_HEAVINESS * top_heaviness(subproblem, pattern)
        + FOR_IMBALANCE * imbalance(stack, &pattern.units)
        + if is_whole { FOR_A_WHOLE_PALLET } else { 0.0 }
}

/// By how much the whole layers reach beyond those beneath them, as a share of the deck.
fn jutting(stack: &Stack) -> f64 {
    let layers = stack.units[..stack.layered()].chunk_by(|a, b| a.bottom == b.bottom);
    let outlines: Vec<Rectangle> = layers
        .filter_map(|layer| Rectangle::around(layer.iter().map(|unit| unit.base)))
        .collect();
    let area: f64 = outlines
        .windows(2)
        .map(|pair| pair[1].area() - pair[1].shared_area(&pair[0]))
        .sum();
    area / stack.deck.area()
}

/// How far the centre of the weight lies above that of the volume, as a share of the pallet's height.
fn top_heaviness(subproblem: &Subproblem, pattern: &Pattern) -> f64 {
    let Mass { weight, centre } = mass(subproblem, &pattern.units, Z);
    if weight == 0.0 {
        return 0.0;
    }

    let moment = |unit: &Placement| {
        subproblem.items[unit.item].volume * (unit.low[Z] + high(unit, Z)).0 as f64 / 2.0
    };
    let middle = pattern.units.iter().map(moment).sum::<f64>() / pattern.volume(subproblem);
    (centre - middle) / subproblem.stock_types[pattern.stock].space.size[Z].0 as f64
}

/// 0 for a load that is balanced once it has slid toward the middle. Otherwise 1, and more the worse it is.
fn imbalance(stack: &Stack, units: &[Placement]) -> f64 {
    let subproblem = stack.subproblem;
    let space = stack.space();
    if subproblem.rules.balance != Balance::WhenFree {
        return 0.0;
    }

    let mut excess = 0.0;
    for axis in [X, Y] {
        let Mass { weight, centre } = mass(subproblem, units, axis);
        if weight == 0.0 {
            return 0.0;
        }

        let side = space.size[axis].0 as f64;
        let [least, most] = slide_range(subproblem, space, units, axis);
        let [start, end] = extent(units, axis);
        let slide = (side / 2.0 - centre)
            .min((most - end).0 as f64)
            .max((least - start).0 as f64);
        let middle = side / 2.0 - slide;
        excess += ((centre - middle).abs() / side - MOST_OFF_CENTRE).max(0.0);

        if axis == X {
            let in_front = |unit: &Placement| {
                let share = share_before(middle, unit.low[X], unit.size[X]);
                share * subproblem.items[unit.item].weight()
            };
            let front = units.iter().map(in_front).sum::<f64>() / weight;
            excess += (front.max(1.0 - front) - MOST_IN_ONE_HALF).max(0.0);
        }
    }

    if excess > 0.0 { 1.0 + excess } else { 0.0 }
}
