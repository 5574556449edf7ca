//! A plan under search: its patterns, and the pieces and stock that are left.

mod pattern;

use std::cmp::Reverse;
use std::ops::Add;

use kerfline_search::PlanFigures;

pub use self::pattern::{Pattern, Run};
use crate::score::{Score, Totals};
use crate::subproblem::Subproblem;

/// Bars that are cut alike.
#[derive(Clone, Debug)]
pub struct Batch {
    pub pattern: Pattern,
    pub count: u32,
    pub longest_remainder: i64,
}

#[derive(Clone, Debug)]
pub struct Plan {
    /// No two have the same pattern.
    pub batches: Vec<Batch>,
    /// For each item, the pieces not placed.
    pub items_left: Vec<u32>,
    pub stock_left: Vec<u32>,
}

impl Batch {
    pub fn new(subproblem: &Subproblem, pattern: Pattern, count: u32) -> Batch {
        Batch {
            longest_remainder: pattern.longest_remainder(subproblem),
            pattern,
            count,
        }
    }

    /// The longest remainder if it is worth keeping, or else 0.
    pub fn longest_offcut(&self, subproblem: &Subproblem) -> i64 {
        if self.longest_remainder < subproblem.stock[self.pattern.stock].minimum_drop {
            0
        } else {
            self.longest_remainder
        }
    }

    /// The remainder is compared first, as that is quick and nearly always decides.
    pub fn has_same_pattern(&self, other: &Batch) -> bool {
        self.longest_remainder == other.longest_remainder && self.pattern == other.pattern
    }
}

impl Plan {
    /// Nothing is placed yet.
    pub fn empty(subproblem: &Subproblem) -> Plan {
        Plan {
            batches: Vec::new(),
            items_left: subproblem.items.iter().map(|item| item.demand).collect(),
            stock_left: subproblem
                .stock
                .iter()
                .map(|stock| stock.available)
                .collect(),
        }
    }

    /// A plan of these batches, which may come from a share of the subproblem.
    pub fn of(subproblem: &Subproblem, batches: Vec<Batch>) -> Plan {
        let mut plan = Plan::empty(subproblem);
        for batch in &batches {
            plan.take_from_left(&batch.pattern, batch.count);
        }
        Plan { batches, ..plan }
    }

    pub fn pieces_left(&self) -> u64 {
        self.items_left.iter().map(|&left| u64::from(left)).sum()
    }

    pub fn patterns(&self) -> impl Iterator<Item = &Pattern> {
        self.batches.iter().map(|batch| &batch.pattern)
    }

    /// Adds bars without looking for a batch that is cut alike: call [`Plan::merge_batches`] afterwards.
    pub fn push(&mut self, subproblem: &Subproblem, pattern: Pattern, count: u32) {
        self.take_from_left(&pattern, count);
        self.batches.push(Batch::new(subproblem, pattern, count));
    }

    /// Adds up to `count` bars, without the pieces that the plan has enough of.
    pub fn push_needed(&mut self, subproblem: &Subproblem, mut pattern: Pattern, count: u32) {
        let mut count = count.min(self.stock_left[pattern.stock]);
        while count > 0 {
            for index in 0..pattern.runs.len() {
                let run = pattern.runs[index];
                let surplus = pattern
                    .copies_of(run.item)
                    .saturating_sub(self.items_left[run.item]);
                pattern.runs[index].count -= surplus.min(run.count);
            }

            pattern.normalise();
            let repeats = pattern
                .runs
                .iter()
                .map(|run| self.items_left[run.item] / pattern.copies_of(run.item))
                .min();
            let Some(repeats) = repeats.map(|repeats| repeats.min(count)) else {
                return;
            };
            self.push(subproblem, pattern.clone(), repeats);
            count -= repeats;
        }
    }

    pub fn take_from_left(&mut self, pattern: &Pattern, count: u32) {
        for run in &pattern.runs {
            self.items_left[run.item] -= run.count * count;
        }
        self.stock_left[pattern.stock] -= count;
    }

    pub fn return_to_left(&mut self, pattern: &Pattern, count: u32) {
        for run in &pattern.runs {
            self.items_left[run.item] += run.count * count;
        }
        self.stock_left[pattern.stock] += count;
    }

    /// Joins the batches that have the same pattern.
    pub fn merge_batches(&mut self) {
        self.batches
            .sort_unstable_by(|a, b| a.pattern.cmp(&b.pattern));
        self.batches.dedup_by(|later, earlier| {
            let is_same = later.pattern == earlier.pattern;
            if is_same {
                earlier.count += later.count;
            }
            is_same
        });
    }

    pub fn is_complete(&self) -> bool {
        self.items_left.iter().all(|&left| left == 0)
    }

    pub fn figures(&self, subproblem: &Subproblem) -> PlanFigures {
        let placed = subproblem.pieces() - self.pieces_left();
        self.score(subproblem).totals.figures(placed)
    }

    /// Whether the counts of what is left, and each batch's remainder, are what a count from scratch gives.
    pub fn matches_rebuild(&self, subproblem: &Subproblem) -> bool {
        let rebuilt = Plan::of(subproblem, self.batches.clone());
        let is_sound = |batch: &Batch| {
            batch.count > 0
                && batch.longest_remainder == batch.pattern.longest_remainder(subproblem)
                && batch.pattern.rooms(subproblem).all(|room| room >= 0)
        };
        rebuilt.items_left == self.items_left
            && rebuilt.stock_left == self.stock_left
            && self.batches.iter().all(is_sound)
    }

    /// The objective that the report gives.
    pub fn price(&self, subproblem: &Subproblem) -> i128 {
        let price = |batch: &Batch| subproblem.price_of_bars(batch.pattern.stock, batch.count);
        self.batches.iter().map(price).sum()
    }

    pub fn score(&self, subproblem: &Subproblem) -> Score {
        let lengths = subproblem
            .items
            .iter()
            .map(|item| (item.weight - subproblem.kerf) * i64::from(item.demand));
        let nothing_placed = Totals {
            left_out: lengths.sum(),
            ..Totals::default()
        };
        let each_batch = self
            .batches
            .iter()
            .map(|batch| batch.pattern.totals(subproblem) * batch.count);

        let remainders = self.batches.iter().map(|batch| batch.longest_remainder);
        let longest_offcuts = self
            .batches
            .iter()
            .map(|batch| batch.longest_offcut(subproblem));
        let offcut_lengths = self
            .batches
            .iter()
            .map(|batch| batch.pattern.offcut_length(subproblem) * i64::from(batch.count));

        Score {
            totals: each_batch.fold(nothing_placed, Totals::add),
            longest_offcut: Reverse(longest_offcuts.max().unwrap_or(0)),
            offcut_length: Reverse(offcut_lengths.sum()),
            patterns: self.batches.len(),
            longest_remainder: Reverse(remainders.max().unwrap_or(0)),
        }
    }
}
