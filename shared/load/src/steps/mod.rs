//! Says in a crew's words how to load a space: layer by layer, or in a vehicle wall by wall.
//!
//! Left and right are as seen from the door, so the left side is at y = 0.

mod bracing;
mod names;
mod stages;

use std::collections::BTreeMap;

use kerfline_model::load::{LoadLayout, LoadMode, Loads, PackedNumbers, Space, SpaceKind};
use kerfline_model::plan::Layout;
use kerfline_model::{Job, Length};
use names::Numbered;

use crate::fill::{Placement, X, Y, Z};
use crate::resting::extent;
use crate::tuning::MOST_LOADING_STEPS;
use crate::words::length_text;

/// How to load one space.
#[derive(Default)]
pub struct Loading {
    /// In the order in which the steps load them.
    pub units: Vec<Placement>,
    pub steps: Vec<String>,
    /// For each step, how many units are in once it is done.
    pub loaded_after_step: Vec<usize>,
}

/// `numbers` has the number of each filled pallet or carton, in the order of [`Loading::units`]. It may be empty.
pub fn loading(
    job: &Job<Loads>,
    space: &Space,
    units: &[Placement],
    numbers: &[Option<u32>],
) -> Loading {
    let writer = StepWriter {
        job,
        space,
        units,
        numbers,
    };
    writer.write(&stages::stages(job, space, units))
}

/// Writes the steps again with the numbers of filled pallets and cartons, which are known once all layouts are.
/// The copies of a layout hold different numbers, so their steps name only the range to take from.
pub fn call_by_number(job: &Job<Loads>, layouts: &mut [Layout<LoadLayout>]) {
    if job.parts.iter().all(|row| row.shape.packed.is_none()) {
        return;
    }

    let numbers = PackedNumbers::new(job, layouts);
    for (index, layout) in layouts.iter_mut().enumerate() {
        if layout.count == 1 {
            let space = &job.stock[layout.stock].shape;
            let placements = layout.detail.placements.iter();
            let units: Vec<Placement> = placements.map(Placement::from).collect();
            layout.detail.steps = loading(job, space, &units, &numbers.in_copy(index, 0)).steps;
        }
    }
}

impl Loading {
    fn add(&mut self, step: String, units: &[Placement]) {
        self.units.extend(units);
        self.steps.push(step);
        self.loaded_after_step.push(self.units.len());
    }
}

/// Writes the steps for one space, in the job's unit of length.
struct StepWriter<'a> {
    job: &'a Job<Loads>,
    space: &'a Space,
    units: &'a [Placement],
    numbers: &'a [Option<u32>],
}

impl StepWriter<'_> {
    fn length(&self, length: Length) -> String {
        length_text(length, self.job.unit())
    }

    fn is_vehicle(&self) -> bool {
        self.space.kind == SpaceKind::Vehicle
    }

    fn write(&self, stages: &[Vec<Placement>]) -> Loading {
        let noun = self.stage_noun();
        let stages_in_a_step = stages.len().div_ceil(MOST_LOADING_STEPS).max(1);

        let mut loading = Loading::default();
        let mut first_with_pattern: BTreeMap<Vec<Placement>, usize> = BTreeMap::new();
        let mut reached = Length::ZERO;
        for (index, stages) in stages.chunks(stages_in_a_step).enumerate() {
            let units = stages.concat();
            let bracing = self
                .bracing_before(&units, reached)
                .filter(|_| self.is_vehicle());
            let is_braced = bracing.is_some();
            if let Some(bracing) = bracing {
                loading.add(bracing, &[]);
            }
            reached = reached.max(extent(&units, X)[1]);

            let number = index * stages_in_a_step + 1;
            let like = *first_with_pattern
                .entry(self.pattern(&units))
                .or_insert(number);
            let heading = match stages.len() {
                1 if number == 1 && self.is_vehicle() => format!("{noun} 1, {}", self.start()),
                1 if like < number => {
                    format!("{noun} {number}, like {} {like}", noun.to_lowercase())
                }
                1 => format!("{noun} {number}"),
                count => format!("{noun}s {number} to {}", number + count - 1),
            };

            let loaded = loading.units.len();
            let mut sentences = vec![format!("{heading}: {}.", self.placing(&units, loaded))];
            if self.is_vehicle() && self.job.rules.mode == LoadMode::Stacked {
                sentences.extend(self.blocking(&units, is_braced));
                sentences.extend(self.strapping(&units));
            }
            sentences.extend(self.securing(&units, loaded + units.len() == self.units.len()));
            loading.add(sentences.join(" "), &units);
        }

        if let Some(step) = self.closing() {
            loading.add(step, &[]);
        }
        loading
    }

    fn stage_noun(&self) -> &'static str {
        if !self.is_vehicle() {
            "Layer"
        } else if self.units.iter().all(|unit| unit.low[Z] == Length::ZERO) {
            "Row"
        } else {
            "Wall"
        }
    }

    /// Where a vehicle's load starts.
    fn start(&self) -> String {
        let gap = extent(self.units, X)[0];
        if gap == Length::ZERO {
            "at the front wall".to_owned()
        } else {
            format!("{} from the front wall", self.length(gap))
        }
    }

    /// A layer as if it were on the ground, or a wall as if it were at the front, to tell whether two are alike.
    fn pattern(&self, units: &[Placement]) -> Vec<Placement> {
        let axis = if self.is_vehicle() { X } else { Z };
        let start = extent(units, axis)[0];

        let mut pattern = units.to_vec();
        for unit in &mut pattern {
            unit.low[axis] -= start;
        }
        pattern
    }

    /// What to put where. `loaded` is how many units are in already.
    fn placing(&self, units: &[Placement], loaded: usize) -> String {
        let numbered = units.iter().zip(loaded..).map(|(&unit, place)| Numbered {
            unit,
            number: self.numbers.get(place).copied().flatten(),
        });
        let numbered: Vec<Numbered> = numbered.collect();

        // Where several walls share a step, those on the floor don't all come first, and numbers wouldn't be in one run.
        let is_on_ground = |one: &Numbered| one.unit.low[Z] == Length::ZERO;
        let (below, above) =
            numbered.split_at(numbered.iter().take_while(|one| is_on_ground(one)).count());
        if above.iter().any(is_on_ground) {
            return format!("stack {} as drawn", self.names(&numbered));
        }

        match (below, above) {
            ([], _) => format!("put {} on top", self.names(above)),
            (_, []) => self.placing_on_ground(below),
            _ => format!(
                "{}, then {} on top",
                self.placing_on_ground(below),
                self.names(above)
            ),
        }
    }

    fn placing_on_ground(&self, units: &[Numbered]) -> String {
        let ground = match self.space.kind {
            SpaceKind::Carton => "in the bottom",
            SpaceKind::Pallet => "on the deck",
            SpaceKind::Vehicle => "on the floor",
        };

        let runs_from_left = self.is_vehicle() && units.is_sorted_by_key(|one| one.unit.low[Y]);
        match self.names_in_turn(units).filter(|_| runs_from_left) {
            Some(names) => format!("from left to right, put {names} {ground}"),
            None => format!("put {} {ground}", self.names(units)),
        }
    }

    /// What a layer or wall needs before the next one hides it.
    fn securing(&self, units: &[Placement], is_last: bool) -> Option<String> {
        match self.job.rules.mode {
            LoadMode::Stacked if self.is_vehicle() => self.bracing_beside(units),
            _ if is_last => None,
            LoadMode::Stacked => self.filling(units),
            LoadMode::Free => Some("Fill the voids before going on.".to_owned()),
        }
    }

    fn closing(&self) -> Option<String> {
        let step = match (self.space.kind, self.job.rules.mode) {
            (SpaceKind::Vehicle, LoadMode::Stacked) => return self.bracing_at_door(),
            (SpaceKind::Vehicle, LoadMode::Free) => "Fill every void that is left.",
            (SpaceKind::Pallet, _) => "Wrap or strap the load to the pallet.",
            (SpaceKind::Carton, _) => "Fill any room that is left, and close the carton.",
        };
        Some(step.to_owned())
    }
}
