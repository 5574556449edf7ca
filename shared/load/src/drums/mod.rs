//! Staggers upright drums. Those of each diameter get a zone across the whole width of the space, at its front or,
//! where they come off first, at its door. A fill takes the length between, and treats any drums there as boxes.

pub mod bounds;
mod columns;
mod lattice;

use std::cmp::Reverse;

use kerfline_model::load::{Space, SpaceKind};
use kerfline_model::{Amount, Length, Unit};
use kerfline_search::Budget;

use crate::fill::{Placement, X, Y, Z, orientations};
use crate::pack::{Offered, Packer, value_in};
use crate::plan::tally;
use crate::resting::extent;
use crate::sort_keys::coarse_descending_key;
use crate::tuning::*;
use crate::work;
use columns::{Limits, columns};
use lattice::Floor;

/// Which drums go in zones.
#[derive(Clone, Copy, PartialEq)]
enum Zoning {
    All,
    /// Only whole rows, and only where they take less length than a square grid.
    RowsThatGain,
}

/// Zones that follow each other along the space.
struct Zones {
    /// In the order in which a vehicle is loaded.
    units: Vec<Placement>,
    /// Where the next may begin.
    next: Length,
}

/// One try at a space.
struct Stagger<'a> {
    packer: &'a Packer<'a>,
    space: &'a Space,
    zoning: Zoning,
    /// How far a drum's bounding box may reach beyond the floor. It is negative where it must stay clear of the edge.
    reach: Length,
    /// In millionths, as weights are.
    payload_left: i64,
}

impl Packer<'_> {
    /// A fill of this offer, or a load with staggered drums if that is worth more.
    pub fn or_staggered(
        &self,
        filled: Vec<Placement>,
        space: &Space,
        offer: &[Offered],
        budget: &mut Budget,
    ) -> Vec<Placement> {
        let drums = self.drums_in_loading_order(space, offer);
        let offered_units: usize = offer.iter().map(|offered| offered.count as usize).sum();
        let value = |unit: &Placement| value_in(offer, unit.item);
        let worth = |units: &[Placement]| units.iter().map(value).sum::<f64>();

        let mut best = filled;
        for zoning in [Zoning::All, Zoning::RowsThatGain] {
            if drums.is_empty() || best.len() == offered_units {
                break;
            }

            let stagger = Stagger {
                packer: self,
                space,
                zoning,
                reach: self.reach(space, &drums),
                payload_left: space.weight_limit.map_or(i64::MAX, |limit| limit.0),
            };
            let units = stagger.load(&drums, offer, budget);
            budget.count(work::PACK, 1);
            budget.count(work::SORTED_UNIT, units.len());
            if worth(&units) > worth(&best) * (1.0 + ROUNDING) {
                best = units;
            }
        }
        best
    }

    /// The drums that fit: the last stop first, then by priority, the widest, the most valuable and the heaviest.
    fn drums_in_loading_order(&self, space: &Space, offer: &[Offered]) -> Vec<Offered> {
        let subproblem = self.subproblem;
        let is_fitting_drum = |offered: &&Offered| {
            let cargo = &subproblem.items[offered.item].cargo;
            cargo.is_round() && !orientations(cargo, space, subproblem.rules).is_empty()
        };

        let mut drums: Vec<Offered> = offer.iter().filter(is_fitting_drum).copied().collect();
        drums.sort_by_key(|offered| {
            let item = &subproblem.items[offered.item];
            (
                Reverse(item.stop()),
                item.rank,
                Reverse(item.cargo.size[X]),
                coarse_descending_key((offered.value / item.volume) as f32),
                Reverse(item.cargo.weight),
            )
        });
        drums
    }

    /// As far as the overhang allows, while a drum at a corner still has its support.
    fn reach(&self, space: &Space, drums: &[Offered]) -> Length {
        let rules = self.subproblem.rules;
        let diameter = |offered: &Offered| self.subproblem.items[offered.item].cargo.size[X];
        let narrowest = drums.iter().map(diameter).min().unwrap_or_default();

        let share = (1.0 - rules.support.sqrt()).min(MOST_DRUM_OVERHANG);
        let step = Length::mm(1);
        let supported = step * (narrowest.0 as f64 * share / step.0 as f64) as i64;
        (space.overhang - rules.clearance).min(supported)
    }
}

impl Stagger<'_> {
    /// The units in loading order. There are none if no zone is made.
    fn load(mut self, drums: &[Offered], offer: &[Offered], budget: &mut Budget) -> Vec<Placement> {
        let items = &self.packer.subproblem.items;
        let clearance = self.packer.subproblem.rules.clearance;
        let stop = |offered: &Offered| items[offered.item].stop();
        let boxes = offer
            .iter()
            .filter(|offered| !items[offered.item].cargo.is_round());
        let first_box_stop = boxes.clone().map(stop).min();
        let last_box_stop = boxes.map(stop).max();

        let (for_front, others) =
            drums.split_at(drums.partition_point(|drum| Some(stop(drum)) >= last_box_stop));
        let for_door = &others[others.partition_point(|drum| Some(stop(drum)) > first_box_stop)..];
        let front = self.zones(for_front, -self.reach);
        let mut door = self.zones(for_door, front.next);
        if front.units.is_empty() && door.units.is_empty() {
            return Vec::new();
        }

        // The fill keeps the clearance from its own two ends.
        let start = extent(&front.units, X)[1].max(Length::ZERO);
        let length = self.space.size[X] - start - (door.next - front.next);
        let rest = self.rest(offer, &front.units, &door.units);
        let mut middle = self.fill_between(length, &rest, budget);
        for unit in &mut middle {
            unit.low[X] += start;
        }

        if !middle.is_empty() {
            let shift = extent(&middle, X)[1] + clearance - front.next;
            for unit in &mut door.units {
                unit.low[X] += shift;
            }
        }

        let mut units = [front.units, middle, door.units].concat();
        if self.space.kind != SpaceKind::Vehicle {
            units.sort_by_key(|unit| (Reverse(items[unit.item].stop()), unit.low[Z]));
        }
        units
    }

    fn zones(&mut self, drums: &[Offered], start: Length) -> Zones {
        let subproblem = self.packer.subproblem;
        let diameter = |offered: &Offered| subproblem.items[offered.item].cargo.size[X];

        let mut zones = Zones {
            units: Vec::new(),
            next: start,
        };
        for alike in drums.chunk_by(|a, b| diameter(a) == diameter(b)) {
            let units = self.zone(alike, diameter(&alike[0]), zones.next);
            if !units.is_empty() {
                zones.next = extent(&units, X)[1] + subproblem.rules.clearance;
                zones.units.extend(units);
            }
        }
        zones
    }

    /// Drums of one diameter, row by row from `start`, and each row from the floor up.
    fn zone(&mut self, drums: &[Offered], diameter: Length, start: Length) -> Vec<Placement> {
        let subproblem = self.packer.subproblem;
        let size = self.space.size;
        let floor = Floor {
            length: size[X] + self.reach - start - diameter,
            width: size[Y] + self.reach * 2 - diameter,
            spacing: diameter + subproblem.rules.clearance,
            step: rounding_step(subproblem.unit),
        };
        let is_wider_than_deck = diameter > size[X].min(size[Y]);
        if floor.length.min(floor.width) < Length::ZERO || is_wider_than_deck {
            return Vec::new();
        }

        let limits = Limits {
            columns: floor.best_lattice(i64::MAX).places() as usize,
            height: size[Z],
            payload: self.payload_left,
        };
        let mut columns = columns(subproblem, drums, limits);
        let count = columns.len() as i64;
        let lattice = floor.best_lattice(count);
        if self.zoning == Zoning::RowsThatGain {
            let unfinished_row = lattice.length_of(count + 1);
            let is_whole = |&number: &i64| lattice.place(number)[X] < unfinished_row;
            let whole = (0..count).take_while(is_whole).count();
            let gains = lattice.length_of(count) < floor.square().length_of(count);
            columns.truncate(if gains { whole } else { 0 });
        }

        let mut units = Vec::new();
        for (number, column) in (0..).zip(columns) {
            let [x, y] = lattice.place(number);
            let mut low = [start + x, y - self.reach, Length::ZERO];
            for item in column {
                let cargo = &subproblem.items[item].cargo;
                let size = cargo.size;
                units.push(Placement { item, low, size });
                low[Z] += size[Z];
                self.payload_left -= cargo.weight.0;
            }
        }
        units.sort_by_key(|unit| (unit.low[X], unit.low[Z]));
        units
    }

    /// What the zones leave of an offer, if its stop lets it go between them.
    fn rest(&self, offer: &[Offered], front: &[Placement], door: &[Placement]) -> Vec<Offered> {
        let items = &self.packer.subproblem.items;
        let stop = |unit: &Placement| items[unit.item].stop();
        let first_stop = door.iter().map(stop).max().unwrap_or(0);
        let last_stop = front.iter().map(stop).min().unwrap_or(u32::MAX);

        let mut rest = offer.to_vec();
        for (item, count) in tally(&[front, door].concat()) {
            rest[offer.partition_point(|offered| offered.item < item)].count -= count;
        }
        rest.retain(|offered| {
            offered.count > 0 && (first_stop..=last_stop).contains(&items[offered.item].stop())
        });
        rest
    }

    fn fill_between(
        &self,
        length: Length,
        offer: &[Offered],
        budget: &mut Budget,
    ) -> Vec<Placement> {
        if length <= Length::ZERO {
            return Vec::new();
        }

        let mut space = self.space.clone();
        space.size[X] = length;
        space.overhang = Length::ZERO;
        space.weight_limit = space.weight_limit.map(|_| Amount(self.payload_left));
        self.packer.fill_squarely(&space, offer, budget)
    }
}

/// A hundredth of a millimetre, or a thousandth of an inch.
fn rounding_step(unit: Unit) -> Length {
    if unit.is_imperial() {
        Length::of(1, Unit::In) / 1000
    } else {
        Length::mm(1) / 100
    }
}
