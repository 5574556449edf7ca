//! A plan of mitred bars under search: its patterns, and the pieces and stock that are left.

use std::cmp::Reverse;

use kerfline_search::{Budget, PlanFigures, Random};

use super::subproblem::Mitred;
use crate::score::{Score, Totals};

/// How one bar is cut.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Pattern {
    pub stock: usize,
    /// One for each of the stock's spans.
    pub chains: Vec<Vec<usize>>,
}

/// Bars that are cut alike, with the figures of one.
#[derive(Clone, Debug)]
pub struct Batch {
    pub pattern: Pattern,
    pub count: u32,
    pub totals: Totals,
    pub longest_remainder: i64,
    pub longest_offcut: i64,
    pub offcut_length: i64,
    pub scrap: i64,
    /// The sum of the squares of its remainders, which grows as they gather on fewer bars.
    pub gathered: i128,
}

#[derive(Clone, Debug)]
pub struct Plan {
    pub(super) batches: Vec<Batch>,
    pub(super) items_left: Vec<u32>,
    pub(super) stock_left: Vec<u32>,
}

impl Pattern {
    pub fn empty(mitred: &Mitred, stock: usize) -> Pattern {
        Pattern {
            stock,
            chains: vec![Vec::new(); mitred.spans[stock].len()],
        }
    }

    /// The item of each piece.
    pub fn items<'a>(&'a self, mitred: &'a Mitred) -> impl Iterator<Item = usize> + 'a {
        let pieces = self.chains.iter().flatten();
        pieces.map(|&lie| mitred.lies[lie].item)
    }

    /// Each of its items once, in order, with its number of pieces.
    pub fn item_counts(&self, mitred: &Mitred) -> Vec<(usize, u32)> {
        let mut items: Vec<usize> = self.items(mitred).collect();
        items.sort_unstable();
        let runs = items.chunk_by(|a, b| a == b);
        runs.map(|run| (run[0], run.len() as u32)).collect()
    }

    pub fn is_empty(&self) -> bool {
        self.chains.iter().all(Vec::is_empty)
    }

    pub fn tighten(&mut self, mitred: &Mitred, budget: &mut Budget) {
        for (span, chain) in mitred.spans[self.stock].iter().zip(&mut self.chains) {
            mitred.tighten(span, chain, budget);
        }
    }
}

impl Batch {
    pub fn new(mitred: &Mitred, pattern: Pattern, count: u32) -> Batch {
        let stock = &mitred.base.stock[pattern.stock];
        let mut longest_remainder = 0;
        let mut offcut_length = 0;
        let mut scrap = 0;
        let mut gathered = 0;
        for (span, chain) in mitred.spans[pattern.stock].iter().zip(&pattern.chains) {
            debug_assert!(mitred.fits(span, chain));
            let remainder = mitred.remainder(span, chain);
            longest_remainder = longest_remainder.max(remainder);
            gathered += i128::from(remainder).pow(2);
            if remainder < stock.minimum_drop {
                scrap += remainder;
            } else {
                offcut_length += remainder;
            }
        }

        let part_length = pattern.items(mitred).map(|item| mitred.sizes[item]).sum();
        Batch {
            totals: mitred.base.totals_of_bar(stock, part_length, || scrap),
            longest_offcut: longest_remainder.min(offcut_length),
            pattern,
            count,
            longest_remainder,
            offcut_length,
            scrap,
            gathered,
        }
    }
}

impl Plan {
    /// Nothing is placed yet.
    pub(super) fn empty(mitred: &Mitred) -> Plan {
        let unplanned = crate::plan::Plan::empty(&mitred.base);
        Plan {
            batches: Vec::new(),
            items_left: unplanned.items_left,
            stock_left: unplanned.stock_left,
        }
    }

    pub(super) fn patterns(&self) -> impl Iterator<Item = &Pattern> {
        self.batches.iter().map(|batch| &batch.pattern)
    }

    /// The batch with the longest remainder, of so many that are drawn at random. There must be a batch.
    pub(super) fn draw_emptier(&self, draws: usize, random: &mut Random) -> usize {
        let drawn = (0..draws).map(|_| random.below(self.batches.len()));
        let emptiest = drawn.max_by_key(|&index| self.batches[index].longest_remainder);
        emptiest.unwrap_or(0)
    }

    pub(super) fn push(&mut self, mitred: &Mitred, batch: Batch) {
        for item in batch.pattern.items(mitred) {
            self.items_left[item] -= batch.count;
        }
        self.stock_left[batch.pattern.stock] -= batch.count;
        self.batches.push(batch);
    }

    /// Adds up to `most` bars of a pattern: as many as there are pieces and stock for. Says how many that is.
    pub(super) fn push_repeated(&mut self, mitred: &Mitred, pattern: Pattern, most: u32) -> u32 {
        let counts = pattern.item_counts(mitred).into_iter();
        let count = counts
            .map(|(item, copies)| self.items_left[item] / copies)
            .fold(most.min(self.stock_left[pattern.stock]), u32::min);
        if count > 0 {
            self.push(mitred, Batch::new(mitred, pattern, count));
        }
        count
    }

    /// Frees some bars of a batch. Call [`Plan::drop_empty_batches`] afterwards.
    pub(super) fn free(&mut self, mitred: &Mitred, batch: usize, count: u32) {
        let batch = &mut self.batches[batch];
        batch.count -= count;
        for item in batch.pattern.items(mitred) {
            self.items_left[item] += count;
        }
        self.stock_left[batch.pattern.stock] += count;
    }

    pub(super) fn drop_empty_batches(&mut self) {
        self.batches.retain(|batch| batch.count > 0);
    }

    /// Joins the batches that have the same pattern.
    pub(super) fn merge_batches(&mut self) {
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

    pub(super) fn is_complete(&self) -> bool {
        self.items_left.iter().all(|&left| left == 0)
    }

    /// The objective that the report gives.
    pub(super) fn price(&self, mitred: &Mitred) -> i128 {
        let price = |batch: &Batch| mitred.base.price_of_bars(batch.pattern.stock, batch.count);
        self.batches.iter().map(price).sum()
    }

    pub(super) fn totals(&self, mitred: &Mitred) -> Totals {
        let mut totals = Totals::default();
        for batch in &self.batches {
            totals = totals + batch.totals * batch.count;
        }

        let left = self.items_left.iter().zip(&mitred.sizes);
        totals.left_out = left.map(|(&left, size)| i64::from(left) * size).sum();
        totals
    }

    /// What local search goes by. Less is better.
    pub(super) fn promise(&self, mitred: &Mitred) -> (Totals, Reverse<i128>) {
        let batches = self.batches.iter();
        let gathered = batches.map(|batch| batch.gathered * i128::from(batch.count));
        (self.totals(mitred), Reverse(gathered.sum()))
    }

    pub fn score(&self, mitred: &Mitred) -> Score {
        let longest = |length: fn(&Batch) -> i64| self.batches.iter().map(length).fold(0, i64::max);
        let batches = self.batches.iter();
        let offcut_lengths = batches.map(|batch| batch.offcut_length * i64::from(batch.count));
        Score {
            totals: self.totals(mitred),
            longest_offcut: Reverse(longest(|batch| batch.longest_offcut)),
            offcut_length: Reverse(offcut_lengths.sum()),
            patterns: self.batches.len(),
            longest_remainder: Reverse(longest(|batch| batch.longest_remainder)),
        }
    }

    pub fn figures(&self, mitred: &Mitred) -> PlanFigures {
        let left: u64 = self.items_left.iter().map(|&left| u64::from(left)).sum();
        self.totals(mitred).figures(mitred.base.pieces() - left)
    }
}
