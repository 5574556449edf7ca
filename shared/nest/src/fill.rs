//! Fills one sheet of a draft: with lattices first, then by the engine or in columns, and by boxes when the time is gone.

use kerfline_search::Budget;

use crate::draft::Drafter;
use crate::engine::{Pattern, Placement};
use crate::lattice::{self, Choice};
use crate::tuning::*;
use crate::{columns, shelves, work};

/// The share by which rounding may put the area of parts that fill a sheet over the sheet's own.
const AREA_ROUNDING: f64 = 1e-9;

/// A pattern, and how many of each item are still wanted after it.
pub struct FilledPattern {
    pub pattern: Pattern,
    pub wanted: Vec<u32>,
}

impl FilledPattern {
    /// Whether the pattern holds all that was wanted.
    pub fn holds_all(&self) -> bool {
        self.wanted.iter().all(|&count| count == 0)
    }
}

impl Drafter<'_> {
    /// The sum of its parts' areas, each to the power 17/16. That favours large parts, which are the harder to place.
    pub fn worth(&self, pattern: &Pattern) -> f64 {
        self.group.total(&pattern.placements, |item| {
            item.size * item.size.sqrt().sqrt().sqrt().sqrt()
        })
    }

    /// Fills one new sheet. It keeps the best of a plain fill and of fills that start from lattices, as time allows.
    pub fn fill(&self, stock: usize, wanted: &[u32], budget: &mut Budget) -> FilledPattern {
        let group = self.group;
        // Among defects, columns are both quicker and closer than a lattice's boxes.
        let is_flawed = self.style.uses_columns && !group.stock_types[stock].is_plain();
        let lattice_items = if self.style.uses_lattices && !is_flawed && !budget.is_spent() {
            self.repeated(stock, wanted)
        } else {
            Vec::new()
        };

        let end =
            budget.spent() + (budget.left() as f64 / self.patterns_to_come(stock, wanted)) as u64;
        let attempt = |lattice_items: &[usize], choice: Choice, budget: &mut Budget| {
            let mut filled = FilledPattern {
                pattern: Pattern::empty(stock),
                wanted: wanted.to_vec(),
            };
            self.lay_lattices(&mut filled, lattice_items, choice, budget);
            self.top_up(&mut filled.pattern, &mut filled.wanted, budget);
            self.finish(&mut filled, budget);
            filled
        };

        let start = budget.spent();
        let mut best = attempt(&lattice_items, Choice::Fullest, budget);
        let work = budget.spent() - start;
        let Some((&lead, others)) = lattice_items
            .split_first()
            .filter(|_| !group.stock_types[stock].is_roll())
        else {
            return best;
        };

        // Each other attempt is supposed to take as much work as the first.
        let mut retries = vec![(&[][..], Choice::Fullest)];
        if group.items[lead].lattices.len() > 1 {
            retries.push((&lattice_items, Choice::Densest));
        }
        if !others.is_empty() {
            retries.push((others, Choice::Fullest));
        }

        let rank = |filled: &FilledPattern| {
            (
                self.worth(&filled.pattern) as f32,
                -group.reach(&filled.pattern),
            )
        };
        for (lattice_items, choice) in retries {
            if budget.spent() + work <= end {
                let filled = attempt(lattice_items, choice, budget);
                if rank(&filled) > rank(&best) {
                    best = filled;
                }
            }
        }

        best
    }

    /// A generous guess at how many patterns are still to be made: one for each sheet's worth of area, but at most
    /// two for each item, since a repeated pattern uses up an item or is followed by one that does.
    fn patterns_to_come(&self, stock: usize, wanted: &[u32]) -> f64 {
        let area: f64 = self
            .group
            .items
            .iter()
            .zip(wanted)
            .map(|(item, &count)| item.size * f64::from(count))
            .sum();
        let items = wanted.iter().filter(|&&count| count > 0).count() as f64;
        (SHEETS_PER_AREA * area / self.group.stock_types[stock].area).min(2.0 * items) + 1.0
    }

    /// The wanted shapes that have lattices, largest first.
    fn repeated(&self, stock: usize, wanted: &[u32]) -> Vec<usize> {
        let is_repeated = |&item: &usize| {
            wanted[item] > 1
                && !self.group.items[item].lattices.is_empty()
                && self.group.items[item].may_fit[stock]
        };
        (0..self.group.shapes.len()).filter(is_repeated).collect()
    }

    /// Lays each shape's lattice beyond the one before, until one doesn't all fit.
    fn lay_lattices(
        &self,
        FilledPattern { pattern, wanted }: &mut FilledPattern,
        shapes: &[usize],
        choice: Choice,
        budget: &mut Budget,
    ) {
        for &item in shapes {
            let placements = lattice::lay(self.group, item, pattern, wanted[item], choice, budget);
            wanted[item] -= placements.len() as u32;
            pattern.placements.extend(placements);
            if wanted[item] > 0 {
                return;
            }
        }
    }

    /// Puts what fits in a sheet's gaps.
    pub fn top_up(&self, pattern: &mut Pattern, wanted: &mut [u32], budget: &mut Budget) {
        let group = self.group;
        let stock_type = group.stock_type(pattern);
        budget.count(work::ITEM, wanted.len() + pattern.placements.len());

        let mut offered: Vec<usize> = group
            .by_size
            .iter()
            .copied()
            .filter(|&item| wanted[item] > 0)
            .collect();
        let passed_over = self.style.passed_over.min(offered.len());
        offered.rotate_left(passed_over);

        if !self.style.uses_columns {
            self.offer_thinning(pattern, wanted, &offered, budget);
        } else if !budget.is_spent() {
            columns::fill(group, pattern, wanted, &offered, budget);
        }

        if stock_type.is_roll() {
            shelves::fill(group, pattern, wanted);
        }
    }

    /// Offers these items to the engine, and ever fewer of the rest once it has refused one.
    fn offer_thinning(
        &self,
        pattern: &mut Pattern,
        wanted: &mut [u32],
        mut rest: &[usize],
        budget: &mut Budget,
    ) {
        let group = self.group;
        let stock = pattern.stock;
        let stock_type = group.stock_type(pattern);
        let mut stride = 1;
        while !rest.is_empty() && !budget.is_spent() {
            let free = stock_type.area * (1.0 + AREA_ROUNDING) - group.part_area(pattern);
            let (offer, later) = rest.split_at(rest.len().min(MOST_OFFERED * stride));
            let may_fit =
                |&item: &usize| group.items[item].may_fit[stock] && group.items[item].area <= free;
            let offer: Vec<usize> = offer
                .iter()
                .rev()
                .step_by(stride)
                .rev()
                .copied()
                .filter(may_fit)
                .collect();

            self.offer(pattern, wanted, &offer, budget);
            if offer.iter().any(|&item| wanted[item] > 0) {
                stride *= OFFER_THINNING;
            }
            rest = later;
        }
    }

    /// Has the engine place these items, about `MOST_FILLED_AT_ONCE` pieces at a time.
    fn offer(
        &self,
        pattern: &mut Pattern,
        wanted: &mut [u32],
        mut items: &[usize],
        budget: &mut Budget,
    ) {
        let group = self.group;
        let area = self.group.stock_type(pattern).area;
        while !items.is_empty() && !budget.is_spent() {
            let mut asked = vec![0; wanted.len()];
            let mut pieces = 0;
            let mut count = 0;
            while let Some(&item) = items.get(count).filter(|_| pieces < MOST_FILLED_AT_ONCE) {
                asked[item] = wanted[item].min(MOST_FILLED_AT_ONCE);
                pieces += asked[item].min((area / group.items[item].area) as u32);
                count += 1;
            }

            let had = pattern.placements.len();
            let last = items[count - 1];
            group
                .engine
                .fill(pattern, &mut asked, &items[..count], budget);
            for placement in &pattern.placements[had..] {
                wanted[placement.item] -= 1;
            }
            let has_more = asked[last] == 0 && wanted[last] > 0;
            items = &items[count - usize::from(has_more)..];
        }
    }

    /// Falls back on boxes and known fits when the time is gone, or when the engine has placed nothing.
    fn finish(&self, FilledPattern { pattern, wanted }: &mut FilledPattern, budget: &Budget) {
        if budget.is_spent() || pattern.placements.is_empty() {
            shelves::fill(self.group, pattern, wanted);
        }

        let row = self.group.stock_type(pattern).row;
        let known_to_fit = self
            .group
            .shapes
            .iter()
            .enumerate()
            .find(|(item, shape)| wanted[*item] > 0 && shape.known_fit.row == row);

        if let Some((item, shape)) = known_to_fit.filter(|_| pattern.placements.is_empty()) {
            pattern.placements.push(Placement {
                item,
                ..shape.known_fit.placement
            });
            wanted[item] -= 1;
        }
    }
}
