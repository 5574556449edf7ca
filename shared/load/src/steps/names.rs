//! Names the units of a step: how many of what, and which way they lie.

use std::collections::BTreeMap;

use kerfline_model::load::SpaceNumbers;
use kerfline_model::words::quoted;

use super::StepWriter;
use crate::fill::{Placement, X, Y, Z};
use crate::tuning::{MOST_NAMES_FROM_THE_LEFT, MOST_NAMES_IN_A_STEP};
use crate::words::listed;

/// A unit, with its number if it is a pallet or carton that the step before filled.
#[derive(Clone, Copy)]
pub struct Numbered {
    pub unit: Placement,
    pub number: Option<u32>,
}

impl StepWriter<'_> {
    /// `3 × "Tiles" (stop 1, lengthways) and pallets 4 to 6`.
    pub(super) fn names(&self, units: &[Numbered]) -> String {
        let mut by_row: BTreeMap<usize, Vec<Numbered>> = BTreeMap::new();
        for one in units {
            by_row.entry(one.unit.item).or_default().push(*one);
        }

        let named = by_row.values().take(MOST_NAMES_IN_A_STEP);
        let mut names: Vec<String> = named.map(|units| self.name(units)).collect();
        let unnamed = by_row.values().skip(MOST_NAMES_IN_A_STEP);
        let more: usize = unnamed.map(Vec::len).sum();
        if more > 0 {
            names.push(format!("{more} more as drawn"));
        }
        listed(names)
    }

    /// The units in the order given, if they differ and are few enough to be called out so.
    pub(super) fn names_in_turn(&self, units: &[Numbered]) -> Option<String> {
        let runs = units.chunk_by(|a, b| (a.unit.item, a.unit.size) == (b.unit.item, b.unit.size));
        let runs: Vec<&[Numbered]> = runs.collect();

        let are_few = (2..=MOST_NAMES_FROM_THE_LEFT).contains(&runs.len());
        are_few.then(|| listed(runs.iter().map(|run| self.name(run)).collect()))
    }

    /// For units of one row. Any numbers that they have follow each other.
    fn name(&self, units: &[Numbered]) -> String {
        let count = units.len();
        let row = units[0].unit.item;
        let part = &self.job.parts[row];

        let name = match (part.shape.packed, units[0].number, &part.label) {
            (Some(kind), Some(first), _) => {
                let last = first + count as u32 - 1;
                SpaceNumbers { first, last }.text(kind).to_lowercase()
            }
            (Some(kind), None, Some(label)) => {
                format!(
                    "{count} of {}",
                    label.replacen(kind.title(), kind.noun(), 1)
                )
            }
            (_, _, Some(label)) => format!("{count} × {}", quoted(label)),
            (_, _, None) => format!("{count} × unit #{}", row + 1),
        };

        let stop = part.shape.stop.map(|stop| format!("stop {stop}"));
        let notes: Vec<String> = stop.into_iter().chain(self.lies(units)).collect();
        if notes.is_empty() {
            name
        } else {
            format!("{name} ({})", notes.join(", "))
        }
    }

    /// "lengthways" for all of them, or "5 lengthways" and "4 crossways".
    fn lies(&self, units: &[Numbered]) -> Vec<String> {
        let mut counts: BTreeMap<String, usize> = BTreeMap::new();
        for one in units {
            *counts.entry(self.lie(&one.unit)).or_default() += 1;
        }

        let lies = counts.into_iter().filter(|(lie, _)| !lie.is_empty());
        let counted = |(lie, count): (String, usize)| {
            if count == units.len() {
                lie
            } else {
                format!("{count} {lie}")
            }
        };
        lies.map(counted).collect()
    }

    /// Empty for a unit that is the right way up on a square or round base.
    fn lie(&self, unit: &Placement) -> String {
        let direction = match unit.size[X].cmp(&unit.size[Y]) {
            std::cmp::Ordering::Greater => "lengthways",
            std::cmp::Ordering::Less => "crossways",
            std::cmp::Ordering::Equal => "",
        };
        if unit.size[Z] == self.job.parts[unit.item].shape.size[Z] {
            return direction.to_owned();
        }

        let tipped = format!("tipped to stand {} high", self.length(unit.size[Z]));
        if direction.is_empty() {
            tipped
        } else {
            format!("{direction} and {tipped}")
        }
    }
}
