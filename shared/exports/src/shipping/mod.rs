//! The papers that travel with a load: a label for each pallet and carton, and a packing list.

pub(crate) mod labels;
pub(crate) mod packing_list;

use std::collections::BTreeMap;

use kerfline_model::load::{
    LoadLayout, Loads, PackedNumbers, SpaceKind, SpaceNumbers, space_numbers,
};
use kerfline_model::plan::{Layout, Step};
use kerfline_model::{Amount, Job, Length};

use crate::kinds::loads::words::{cargo_name, weights};

/// One filled carton, pallet or vehicle.
struct Package<'a> {
    job: &'a Job<Loads>,
    layout: &'a Layout<LoadLayout>,
    number: u32,
    /// For each of the layout's rows that the step before filled, the number of the first in this package.
    first_packed: BTreeMap<usize, u32>,
    /// What the next step loads it in, such as "Vehicle 1".
    goes_in: Option<String>,
    /// Whether anything in it, or in the packages that it holds, was given no weight.
    has_unweighed: bool,
}

/// One line of what a package holds.
struct Content {
    quantity: u32,
    name: String,
}

impl Package<'_> {
    fn kind(&self) -> SpaceKind {
        self.job.stock[self.layout.stock].shape.kind
    }

    fn name(&self) -> String {
        format!("{} {}", self.kind().title(), self.number)
    }

    fn contents(&self) -> Vec<Content> {
        let mut contents = Vec::new();
        let mut runs: Vec<(SpaceKind, SpaceNumbers)> = Vec::new();
        for held in &self.layout.items {
            let packed = self.job.parts[held.item].shape.packed;
            let Some((kind, &first)) = packed.zip(self.first_packed.get(&held.item)) else {
                contents.push(Content {
                    quantity: held.quantity,
                    name: cargo_name(self.job, held.item),
                });
                continue;
            };

            let last = first + held.quantity - 1;
            match runs.last_mut() {
                Some((run_kind, run)) if *run_kind == kind && run.last + 1 == first => {
                    run.last = last
                }
                _ => runs.push((kind, SpaceNumbers { first, last })),
            }
        }

        contents.extend(runs.into_iter().map(|(kind, run)| Content {
            quantity: run.last - run.first + 1,
            name: run.text(kind),
        }));
        contents
    }

    /// Net and gross.
    fn weights(&self) -> Option<[String; 2]> {
        let weights = weights(&self.layout.detail, self.job.unit())?;
        Some(if self.has_unweighed {
            weights.map(|weight| format!("at least {weight}"))
        } else {
            weights
        })
    }

    /// A pallet's is its outer size. Of any other space, only the room inside is known.
    fn size(&self) -> String {
        let unit = self.job.unit();
        let outer = &self.layout.detail.outer_size;
        if self.kind() == SpaceKind::Pallet && outer.is_stated() {
            return unit.after(Length::sides_text(&outer.sides(), unit));
        }

        let room = &self.job.stock[self.layout.stock].shape.size;
        format!("{} inside", unit.after(Length::sides_text(room, unit)))
    }
}

fn has_unweighed(job: &Job<Loads>, layout: &Layout<LoadLayout>) -> bool {
    let mut held = layout.items.iter();
    held.any(|held| job.parts[held.item].shape.weight == Amount::ZERO)
}

/// The packages of each step, by number.
fn packages(steps: &[Step<Loads>]) -> Vec<Vec<Package<'_>>> {
    let mut all: Vec<Vec<Package>> = Vec::new();
    for step in steps {
        let mut packages = packages_of(step);
        if let Some(inner) = all.last_mut() {
            link(inner, &mut packages);
        }
        all.push(packages);
    }
    all
}

fn packages_of(step: &Step<Loads>) -> Vec<Package<'_>> {
    let job = &step.job;
    let has_packed = job.parts.iter().any(|row| row.shape.packed.is_some());
    let packed = has_packed.then(|| PackedNumbers::new(job, &step.layouts));

    let mut packages = Vec::new();
    let numbered = step.layouts.iter().zip(space_numbers(&step.layouts));
    for (index, (layout, numbers)) in numbered.enumerate() {
        for copy in 0..layout.count {
            let held = packed.iter().flat_map(|packed| packed.in_copy(index, copy));
            let mut first_packed = BTreeMap::new();
            for (placed, number) in layout.detail.placements.iter().zip(held) {
                if let Some(number) = number {
                    first_packed.entry(placed.item).or_insert(number);
                }
            }

            packages.push(Package {
                job,
                layout,
                number: numbers.first + copy,
                first_packed,
                goes_in: None,
                has_unweighed: has_unweighed(job, layout),
            });
        }
    }
    packages
}

/// Tells each inner package where it goes, and each outer one whether its weight is complete.
fn link(inner: &mut [Package], outer: &mut [Package]) {
    for package in outer {
        for held in &package.layout.items {
            let Some(&first) = package.first_packed.get(&held.item) else {
                continue;
            };

            let from_first = inner.iter_mut().skip(first as usize - 1);
            for one in from_first.take(held.quantity as usize) {
                one.goes_in = Some(package.name());
                package.has_unweighed |= one.has_unweighed;
            }
        }
    }
}
