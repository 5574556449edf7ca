//! How far a pinned space's load is from its axle limits and from balance, and which units to take off to meet them.

use std::collections::BTreeMap;

use kerfline_model::load::{Balance, MOST_IN_ONE_HALF, MOST_OFF_CENTRE, SpaceKind};
use kerfline_search::{Budget, Random};

use super::hold::Hold;
use super::tuning::UNITS_WEIGHED;
use crate::axles::{Interval, legal_centres};
use crate::balancing::share_before;
use crate::fill::{Placement, X, Y};
use crate::resting::high;
use crate::subproblem::stop;
use crate::tuning::ROUNDING;
use crate::work;

/// The fault of a load whose weight no centre makes legal.
const HOPELESS: f64 = 10.0;

/// Some units' weight, and its moments in ticks.
#[derive(Clone, Copy, Default)]
struct Sums {
    /// In millionths, so that it comes back to exactly 0.
    exact_weight: i64,
    weight: f64,
    moments: [f64; 2],
    in_front: f64,
}

impl Sums {
    fn of(hold: &Hold, unit: &Placement) -> Sums {
        let weight = hold.cargo(unit).weight;
        let middle = |axis: usize| (unit.low[axis] + high(unit, axis)).0 as f64 / 2.0;
        let half = hold.space.size[X].0 as f64 / 2.0;
        Sums {
            exact_weight: weight.0,
            weight: weight.value(),
            moments: [X, Y].map(|axis| weight.value() * middle(axis)),
            in_front: weight.value() * share_before(half, unit.low[X], unit.size[X]),
        }
    }

    /// A `sign` of -1 takes the other off.
    fn add(&mut self, other: &Sums, sign: i8) {
        let factor = f64::from(sign);
        self.exact_weight += i64::from(sign) * other.exact_weight;
        self.weight += factor * other.weight;
        self.moments = [X, Y].map(|axis| self.moments[axis] + factor * other.moments[axis]);
        self.in_front += factor * other.in_front;
    }
}

/// The weight in a space, by stop.
pub struct Weights<'a> {
    hold: &'a Hold<'a>,
    by_stop: BTreeMap<u32, Sums>,
}

impl<'a> Weights<'a> {
    pub fn of(hold: &'a Hold<'a>, units: &[Placement], budget: &mut Budget) -> Weights<'a> {
        budget.count(work::PACKED_UNIT, units.len());
        let mut weights = Weights {
            hold,
            by_stop: BTreeMap::new(),
        };
        for unit in units {
            weights.add(unit, 1);
        }
        weights
    }

    fn add(&mut self, unit: &Placement, sign: i8) {
        let sums = self.by_stop.entry(stop(self.hold.cargo(unit))).or_default();
        sums.add(&Sums::of(self.hold, unit), sign);
    }

    fn total(&self) -> Sums {
        let mut total = Sums::default();
        for sums in self.by_stop.values() {
            total.add(sums, 1);
        }
        total
    }

    /// How far the load is from the limits that bind, in shares of the space. It is 0 for a legal load.
    pub fn fault(&self) -> f64 {
        let is_binding = self.hold.job.rules.balance.is_binding();
        self.off_axles() + if is_binding { self.imbalance() } else { 0.0 }
    }

    /// The same for the balance rule, where that is sought at all.
    pub fn imbalance(&self) -> f64 {
        let total = self.total();
        if total.exact_weight == 0 || !seeks_balance(self.hold) {
            return 0.0;
        }

        let off_centre = |axis: usize| {
            let place = total.moments[axis] / total.weight / self.hold.space.size[axis].0 as f64;
            (place - 0.5).abs() - MOST_OFF_CENTRE
        };
        let in_front = total.in_front / total.weight;
        let uneven = in_front.max(1.0 - in_front) - MOST_IN_ONE_HALF;
        let excesses = [off_centre(X), off_centre(Y), uneven];
        excesses.into_iter().filter(|&it| it > ROUNDING).sum()
    }

    fn off_axles(&self) -> f64 {
        let space = self.hold.space;
        let Some(axles) = &space.axles else {
            return 0.0;
        };

        let mut fault = 0.0;
        let mut aboard = Sums::default();
        for (earlier_stops, sums) in self.by_stop.values().enumerate().rev() {
            aboard.add(sums, 1);
            let (weight, centre) = match aboard.exact_weight {
                0 => (0.0, 0.0),
                _ => (aboard.weight, aboard.moments[X] / aboard.weight),
            };
            let legal = legal_centres(axles, weight, earlier_stops == 0);
            let off = (legal.low - centre).max(centre - legal.high) / space.size[X].0 as f64;
            fault += off.clamp(0.0, HOPELESS);
        }
        fault
    }

    /// How far these units would best move along an axis, in ticks, when they join the load.
    pub fn wanted_shift(&self, more: &Weights, axis: usize) -> f64 {
        let more = more.total();
        let mut total = self.total();
        total.add(&more, 1);
        if more.exact_weight == 0 {
            return 0.0;
        }

        let space = self.hold.space;
        let legal = match &space.axles {
            Some(axles) if axis == X => legal_centres(axles, total.weight, true),
            _ => Interval::ALL,
        };
        let middle = space.size[axis].0 as f64 / 2.0;
        let margin = middle * MOST_OFF_CENTRE;
        let aim = if legal.shortfall() > -2.0 * margin {
            legal.low.midpoint(legal.high)
        } else {
            middle.max(legal.low + margin).min(legal.high - margin)
        };
        (aim * total.weight - total.moments[axis]) / more.weight
    }
}

fn seeks_balance(hold: &Hold) -> bool {
    match hold.job.rules.balance {
        Balance::Off => false,
        Balance::WhenFree => hold.has_gravity() && hold.space.kind != SpaceKind::Carton,
        Balance::Binding => true,
    }
}

/// The hold's units, less those that come off the top to bring it within its limits. Pins and groups stay.
pub fn within_limits(hold: &Hold, random: &mut Random, budget: &mut Budget) -> Vec<Placement> {
    let mut weights = Weights::of(hold, &hold.units, budget);
    if weights.fault() == 0.0 {
        return hold.units.clone();
    }

    let mut burdens = vec![0; hold.units.len()];
    for below in (0..hold.units.len()).flat_map(|index| hold.below(index)) {
        burdens[below] += 1;
    }
    let may_go =
        |index: usize| index >= hold.pins && hold.cargo(&hold.units[index]).group.is_none();
    let mut bare: Vec<usize> = (0..hold.units.len()).collect();
    bare.retain(|&index| may_go(index) && burdens[index] == 0);

    let mut is_kept = vec![true; hold.units.len()];
    while !bare.is_empty() && weights.fault() > 0.0 {
        budget.count(work::MOVE, UNITS_WEIGHED * weights.by_stop.len());
        let mut best = (f64::INFINITY, 0);
        for _ in 0..UNITS_WEIGHED {
            let place = random.below(bare.len());
            let unit = &hold.units[bare[place]];
            weights.add(unit, -1);
            let fault = weights.fault();
            weights.add(unit, 1);
            if fault < best.0 {
                best = (fault, place);
            }
        }

        let index = bare.swap_remove(best.1);
        is_kept[index] = false;
        weights.add(&hold.units[index], -1);
        for below in hold.below(index) {
            burdens[below] -= 1;
            if burdens[below] == 0 && may_go(below) {
                bare.push(below);
            }
        }
    }

    let units = hold.units.iter().zip(is_kept);
    units
        .filter_map(|(unit, is_kept)| is_kept.then_some(*unit))
        .collect()
}
