//! The cargo that is not yet loaded, and what of it may join a pinned space.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use kerfline_model::load::{Cargo, Loads, Space};
use kerfline_model::{Job, Length};

use super::tuning::MOST_RANKS;
use crate::fill::orientations;
use crate::sort_keys::descending_key;
use crate::split::{bundles, family};
use crate::stock::takes;
use crate::subproblem::true_volume;

/// The rank of the rest of a pinned group.
const FIRST_RANK: usize = 0;
/// The rank of rows whose quantity is "max".
pub const LAST_RANK: usize = MOST_RANKS + 1;

pub struct Unloaded<'a> {
    job: &'a Job<Loads>,
    /// How many units of each row.
    left: Vec<u32>,
    /// The rows that go in one space or not at all, the most urgent first.
    bundles: Vec<Vec<usize>>,
    /// For each row. Priority counts first, and then whether it fits only spaces that can run out.
    ranks: Vec<usize>,
    pinned_groups: BTreeSet<&'a str>,
}

/// Units of one row that may go in a space.
#[derive(Clone)]
pub struct OfferedRow<'a> {
    pub row: usize,
    pub cargo: &'a Cargo,
    pub count: u32,
    /// Lower goes first.
    pub rank: usize,
    pub ways: Vec<[Length; 3]>,
}

impl OfferedRow<'_> {
    /// Whether some of its group is pinned in the space.
    pub fn is_required(&self) -> bool {
        self.rank == FIRST_RANK
    }
}

impl<'a> Unloaded<'a> {
    pub fn new(job: &'a Job<Loads>) -> Unloaded<'a> {
        let rest = job.without(&job.pinned);
        let urgency = |row: usize| {
            let part = &job.parts[row];
            let mut unlimited = job.stock.iter().filter(|it| it.available.is_none());
            let has_a_choice = unlimited.any(|stock| {
                stock.material.serves(&part.material)
                    && takes(&stock.shape, &part.shape, &job.rules)
            });
            (Reverse(part.shape.priority), has_a_choice)
        };
        let urgencies: Vec<_> = (0..job.parts.len()).map(urgency).collect();
        let distinct: BTreeSet<_> = urgencies.iter().collect();
        let rank = |row: usize| {
            if job.parts[row].shape.fills_up {
                LAST_RANK
            } else {
                1 + distinct
                    .range::<&_, _>(..&urgencies[row])
                    .take(MOST_RANKS - 1)
                    .count()
            }
        };
        let ranks: Vec<usize> = (0..job.parts.len()).map(rank).collect();

        let mut bundles = bundles(&rest);
        bundles.sort_by_cached_key(|rows| {
            let volume = true_volume(&job.parts[rows[0]].shape);
            (ranks[rows[0]], descending_key(volume))
        });
        let pinned_rows = job.pinned.iter().flat_map(|layout| &layout.items);
        Unloaded {
            job,
            left: rest.parts.iter().map(|part| part.quantity).collect(),
            bundles,
            ranks,
            pinned_groups: pinned_rows
                .filter_map(|it| group_of(job, it.item))
                .collect(),
        }
    }

    /// Takes these counts of rows off as often as they last, up to `most` times, and says how often.
    pub fn take_copies(&mut self, counts: &[(usize, u32)], most: u32) -> u32 {
        let lasts = counts.iter().map(|&(row, count)| self.left[row] / count);
        let copies = lasts.fold(most, u32::min);
        for &(row, count) in counts {
            self.left[row] -= count * copies;
        }
        copies
    }

    /// The rows that have units left of the groups of these rows.
    pub fn rest_of_groups(&self, aboard: &[usize]) -> Vec<usize> {
        let groups: BTreeSet<_> = aboard
            .iter()
            .filter_map(|&row| group_of(self.job, row))
            .collect();
        if groups.is_empty() {
            return Vec::new();
        }

        let is_wanted = |&row: &usize| {
            self.left[row] > 0 && group_of(self.job, row).is_some_and(|it| groups.contains(it))
        };
        (0..self.left.len()).filter(is_wanted).collect()
    }

    /// What may join the rows that are `aboard`. Where tags rule each other out, the bundles are asked in turn from
    /// `first_asked`.
    pub fn offer(
        &self,
        space: &Space,
        aboard: &[usize],
        first_asked: usize,
    ) -> Vec<OfferedRow<'a>> {
        let job = self.job;
        let own_family = family(job, &job.parts[aboard[0]]);
        let tags_of = |&row: &usize| &job.parts[row].shape.tags;
        let mut tags: BTreeSet<&String> = aboard.iter().flat_map(tags_of).collect();
        let mut offered = |rows: &[usize], is_required: bool| {
            let mut offer = Vec::new();
            for &row in rows {
                let part = &job.parts[row];
                let is_welcome = self.left[row] > 0
                    && family(job, part) == own_family
                    && !self.is_shunned(&part.shape, &tags);
                if !is_welcome {
                    return Vec::new();
                }
                offer.push(OfferedRow {
                    row,
                    cargo: &part.shape,
                    count: self.left[row],
                    rank: if is_required {
                        FIRST_RANK
                    } else {
                        self.ranks[row]
                    },
                    ways: orientations(&part.shape, space, &job.rules),
                });
            }

            if offer.iter().any(|it| it.ways.is_empty()) {
                return Vec::new();
            }
            tags.extend(rows.iter().flat_map(tags_of));
            offer
        };

        let mut offer = Vec::new();
        for row in self.rest_of_groups(aboard) {
            offer.extend(offered(&[row], true));
        }
        let (early, late) = self
            .bundles
            .split_at(first_asked % self.bundles.len().max(1));
        for rows in late.iter().chain(early) {
            if group_of(job, rows[0]).is_none_or(|it| !self.pinned_groups.contains(it)) {
                offer.extend(offered(rows, false));
            }
        }

        offer.sort_by_cached_key(|it| (it.rank, descending_key(true_volume(it.cargo)), it.row));
        offer
    }

    fn is_shunned(&self, cargo: &Cargo, tags: &BTreeSet<&String>) -> bool {
        let shuns = |own: &String, other: &String| cargo.tags.contains(own) && tags.contains(other);
        let mut pairs = self.job.rules.keep_apart.iter();
        pairs.any(|[first, second]| shuns(first, second) || shuns(second, first))
    }
}

fn group_of(job: &Job<Loads>, row: usize) -> Option<&str> {
    job.parts[row].shape.group.as_deref()
}
