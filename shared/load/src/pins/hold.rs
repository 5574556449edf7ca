//! A space with pinned units in it. It takes another only where support, stacking limits, payload and stops allow.
//!
//! The caller keeps units apart and within the walls. A drum counts as its bounding box.

use std::collections::{BTreeMap, BTreeSet};

use kerfline_model::load::{Cargo, LoadMode, Loads, Space};
use kerfline_model::{Amount, Job, Length};
use kerfline_search::Budget;

use crate::axles::payload;
use crate::fill::{Placement, X, Y, Z};
use crate::pallets::Rectangle;
use crate::resting::{high, overlap_along};
use crate::subproblem::stop;
use crate::tuning::ROUNDING;
use crate::work;

#[derive(Clone)]
pub struct Hold<'a> {
    pub job: &'a Job<Loads>,
    pub space: &'a Space,
    /// The pins come first, and each unit after those that it rests on.
    pub units: Vec<Placement>,
    pub pins: usize,
    pub payload_left: Option<Amount>,
    bearings: Vec<Bearing>,
    /// Each unit's top, its x and its index.
    tops: BTreeSet<(Length, Length, usize)>,
    longest: Length,
    by_stop: BTreeMap<u32, Vec<usize>>,
}

/// What one unit rests on, and what more it can bear.
#[derive(Clone)]
struct Bearing {
    contacts: Vec<Contact>,
    spare_weight: f64,
    /// Whether it, or any unit that bears it, limits the weight on top.
    is_limited: bool,
    /// The longest chain of units from the floor to its top, and how many more may go on it.
    depth: i64,
    spare_depth: i64,
}

#[derive(Clone, Copy)]
struct Contact {
    below: usize,
    /// Of the upper unit's weight.
    share: f64,
}

pub fn base(unit: &Placement) -> Rectangle {
    Rectangle::at(
        [unit.low[X].0, unit.low[Y].0],
        [unit.size[X].0, unit.size[Y].0],
    )
}

impl<'a> Hold<'a> {
    pub fn new(
        job: &'a Job<Loads>,
        space: &'a Space,
        mut pins: Vec<Placement>,
        budget: &mut Budget,
    ) -> Hold<'a> {
        let mut hold = Hold {
            job,
            space,
            units: Vec::new(),
            pins: pins.len(),
            payload_left: payload(space, &job.rules),
            bearings: Vec::new(),
            tops: BTreeSet::new(),
            longest: Length::ZERO,
            by_stop: BTreeMap::new(),
        };

        pins.sort_by_key(|pin| pin.low[Z]);
        for pin in pins {
            let bearing = hold.bearing(&pin, budget);
            hold.push(pin, bearing, budget);
        }
        hold
    }

    pub fn cargo(&self, unit: &Placement) -> &'a Cargo {
        &self.job.parts[unit.item].shape
    }

    pub fn has_gravity(&self) -> bool {
        self.job.rules.mode == LoadMode::Stacked
    }

    /// The units that the one at this index rests on.
    pub fn below(&self, index: usize) -> impl Iterator<Item = usize> {
        self.bearings[index].contacts.iter().map(|it| it.below)
    }

    /// The units whose tops are at this height, and can take another.
    pub fn bearers_at(&self, level: Length) -> impl Iterator<Item = &Placement> {
        let [first, last] = [i64::MIN, i64::MAX].map(|x| (level, Length(x), 0));
        let tops = self.tops.range(first..last);
        tops.filter(|&&(.., index)| self.bearings[index].spare_depth > 0)
            .map(|&(.., index)| &self.units[index])
    }

    /// The lowest top that is above this height.
    pub fn level_above(&self, level: Length) -> Option<Length> {
        let above = self.tops.range((level + Length(1), Length(i64::MIN), 0)..);
        above.map(|&(top, ..)| top).next()
    }

    pub fn would_take(&self, unit: &Placement, budget: &mut Budget) -> bool {
        self.legal_bearing(unit, budget).is_some()
    }

    /// Sets a unit down if it keeps every rule there, and says whether it did.
    pub fn add(&mut self, unit: Placement, budget: &mut Budget) -> bool {
        let Some(bearing) = self.legal_bearing(&unit, budget) else {
            return false;
        };
        self.push(unit, bearing, budget);
        true
    }

    fn push(&mut self, unit: Placement, bearing: Bearing, budget: &mut Budget) {
        budget.count(work::SORTED_UNIT, 2);
        let cargo = self.cargo(&unit);
        for (below, weight) in self.weights_passed_down(cargo, &bearing, budget) {
            self.bearings[below].spare_weight -= weight;
        }

        let index = self.units.len();
        self.payload_left = self
            .payload_left
            .map(|left| Amount(left.0 - cargo.weight.0));
        self.tops.insert((high(&unit, Z), unit.low[X], index));
        self.longest = self.longest.max(unit.size[X]);
        self.by_stop.entry(stop(cargo)).or_default().push(index);
        self.units.push(unit);
        self.bearings.push(bearing);
    }

    fn legal_bearing(&self, unit: &Placement, budget: &mut Budget) -> Option<Bearing> {
        let cargo = self.cargo(unit);
        if self.payload_left.is_some_and(|left| cargo.weight > left) {
            return None;
        }

        let bearing = self.bearing(unit, budget);
        let stands = !self.has_gravity()
            || bearing.spare_depth >= 0
                && self.is_supported(unit, &bearing.contacts)
                && self.is_borne(cargo, &bearing, budget);
        (stands && self.keeps_stops(unit, budget)).then_some(bearing)
    }

    fn bearing(&self, unit: &Placement, budget: &mut Budget) -> Bearing {
        let cargo = self.cargo(unit);
        let contacts = self.contacts(unit, budget);
        let below = || contacts.iter().map(|it| &self.bearings[it.below]);

        let depth = 1 + below().map(|it| it.depth).max().unwrap_or(0);
        let own_limit = i64::from(cargo.most_in_stack.unwrap_or(u32::MAX)) - depth;
        let spare_depth = below()
            .map(|it| it.spare_depth - 1)
            .fold(own_limit, i64::min);
        Bearing {
            spare_weight: cargo.most_above.map_or(f64::INFINITY, Amount::value) * (1.0 + ROUNDING),
            is_limited: cargo.most_above.is_some() || below().any(|it| it.is_limited),
            depth,
            spare_depth: if cargo.carries {
                spare_depth
            } else {
                spare_depth.min(0)
            },
            contacts,
        }
    }

    /// Where a drum meets several units, each is taken to bear all the weight.
    fn contacts(&self, unit: &Placement, budget: &mut Budget) -> Vec<Contact> {
        budget.count(work::SORTED_UNIT, 1);
        if !self.has_gravity() {
            return Vec::new();
        }

        let own = base(unit);
        let [first, last] =
            [unit.low[X] - self.longest, high(unit, X)].map(|x| (unit.low[Z], x, 0));
        let mut areas = Vec::new();
        for &(.., below) in self.tops.range(first..last) {
            budget.count(work::PIECE, 1);
            let area = base(&self.units[below]).shared_area(&own);
            if area > 0.0 {
                areas.push((below, area));
            }
        }

        // A staggered drum rests on the one below alone, though its bounding box is over others.
        let is_round = self.cargo(unit).is_round();
        let covers = |&(below, _): &(usize, f64)| self.covers(&self.units[below], unit);
        if let Some(only) = areas.iter().copied().find(covers).filter(|_| is_round) {
            areas = vec![only];
        }

        let total: f64 = areas.iter().map(|(_, area)| area).sum();
        let meets_a_drum = areas
            .iter()
            .any(|&(it, _)| self.cargo(&self.units[it]).is_round());
        let contact = |(below, area): (usize, f64)| Contact {
            below,
            share: if is_round || meets_a_drum {
                1.0
            } else {
                area / total
            },
        };
        areas.into_iter().map(contact).collect()
    }

    /// Whether all of a unit's base is sure to be on the top of another.
    fn covers(&self, below: &Placement, unit: &Placement) -> bool {
        let is_concentric = [X, Y]
            .into_iter()
            .all(|axis| below.low[axis] + high(below, axis) == unit.low[axis] + high(unit, axis));
        base(below).contains(&base(unit))
            && (!self.cargo(below).is_round() || self.cargo(unit).is_round() && is_concentric)
    }

    fn is_supported(&self, unit: &Placement, contacts: &[Contact]) -> bool {
        let cargo = self.cargo(unit);
        let own = base(unit);
        let below = || contacts.iter().map(|it| &self.units[it.below]);
        let area = if unit.low[Z] == Length::ZERO {
            let deck = Rectangle::at([0; 2], [self.space.size[X].0, self.space.size[Y].0]);
            if cargo.is_round() {
                return deck.contains(&own);
            }
            deck.shared_area(&own)
        } else if cargo.floor_only {
            return false;
        } else if cargo.is_round() || below().any(|it| self.cargo(it).is_round()) {
            return contacts.len() == 1 && below().all(|it| self.covers(it, unit));
        } else {
            below().map(|it| base(it).shared_area(&own)).sum()
        };

        // A line through the centre halves the base, so more than half of it can't lie to one side.
        let share = area / own.area();
        share >= self.job.rules.support - ROUNDING && share > 0.5 + ROUNDING
    }

    fn is_borne(&self, cargo: &Cargo, bearing: &Bearing, budget: &mut Budget) -> bool {
        let crushes = |contact: &Contact| {
            let below = self.cargo(&self.units[contact.below]);
            let most = below.most_from_one_unit(&self.job.rules, self.job.unit());
            most.is_some_and(|most| cargo.weight.value() * contact.share > most * (1.0 + ROUNDING))
        };
        let mut weights = self.weights_passed_down(cargo, bearing, budget).into_iter();
        !bearing.contacts.iter().any(crushes)
            && weights.all(|(below, weight)| weight <= self.bearings[below].spare_weight)
    }

    /// What a new unit adds to the burden of each unit under it that may have a limit.
    fn weights_passed_down(
        &self,
        cargo: &Cargo,
        bearing: &Bearing,
        budget: &mut Budget,
    ) -> Vec<(usize, f64)> {
        let pass_on = |falling: &mut BTreeMap<usize, f64>, from: &Bearing, weight: f64| {
            for contact in &from.contacts {
                if self.bearings[contact.below].is_limited {
                    *falling.entry(contact.below).or_default() += weight * contact.share;
                }
            }
        };

        let mut falling = BTreeMap::new();
        let mut landed = Vec::new();
        pass_on(&mut falling, bearing, cargo.weight.value());
        while let Some((index, weight)) = falling.pop_last() {
            budget.count(work::STACKED_UNIT, 1);
            pass_on(&mut falling, &self.bearings[index], weight);
            landed.push((index, weight));
        }
        landed
    }

    /// Whether a unit is in the way of none that comes off sooner, and has none in its own way.
    fn keeps_stops(&self, unit: &Placement, budget: &mut Budget) -> bool {
        let own_stop = stop(self.cargo(unit));
        let mut others = self.by_stop.iter().filter(|(stop, _)| **stop != own_stop);
        others.all(|(&stop, indices)| {
            budget.count(work::CONTACT_TEST, indices.len());
            !indices.iter().map(|&it| &self.units[it]).any(|other| {
                if stop > own_stop {
                    blocks(other, unit)
                } else {
                    blocks(unit, other)
                }
            })
        })
    }
}

fn blocks(late: &Placement, early: &Placement) -> bool {
    let meets = |axis| overlap_along(late, early, axis);
    let is_above = || meets(X) && high(late, Z) > high(early, Z);
    let is_nearer_door = || meets(Z) && high(late, X) > early.low[X];
    meets(Y) && (is_above() || is_nearer_door())
}
