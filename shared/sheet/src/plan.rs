//! A plan under search, and the order in which plans are preferred.

use std::collections::BTreeMap;

use kerfline_search::PlanFigures;

use crate::shapes::{Size, area, turn};
use crate::subproblem::Subproblem;
use crate::tuning::MOST_PIECES_AT_ONCE;

/// Where one piece lies on a sheet.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Placement {
    pub item: usize,
    pub turned: bool,
    /// Its lower left corner, from that of the trimmed sheet.
    pub corner: Size,
}

impl Placement {
    pub fn size(&self, subproblem: &Subproblem) -> Size {
        turn(subproblem.items[self.item].shape.size, self.turned)
    }
}

/// One sheet with what is on it. It stays possible with any of its pieces left off.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Pattern {
    pub stock: usize,
    /// Its first strips follow each other along this axis: 0 for x, and 1 for y.
    pub axis: usize,
    pub placements: Vec<Placement>,
}

impl Pattern {
    /// Each item once, with its count.
    pub fn counts(&self) -> Vec<(usize, u32)> {
        let mut items: Vec<usize> = self
            .placements
            .iter()
            .map(|placement| placement.item)
            .collect();
        items.sort_unstable();
        items
            .chunk_by(|a, b| a == b)
            .map(|same| (same[0], same.len() as u32))
            .collect()
    }

    pub fn weight(&self, subproblem: &Subproblem) -> i64 {
        self.placements
            .iter()
            .map(|placement| subproblem.items[placement.item].weight)
            .sum()
    }

    pub fn material(&self, subproblem: &Subproblem) -> u32 {
        self.placements
            .first()
            .map_or(0, |placement| subproblem.items[placement.item].material)
    }

    /// The same pattern without the pieces that exceed `most` of their item.
    pub fn within(&self, most: &[u32]) -> Pattern {
        let mut seen: BTreeMap<usize, u32> = BTreeMap::new();
        let is_wanted = |placement: &&Placement| {
            let seen = seen.entry(placement.item).or_default();
            *seen += 1;
            *seen <= most[placement.item]
        };
        Pattern {
            placements: self.placements.iter().filter(is_wanted).copied().collect(),
            ..*self
        }
    }
}

/// Sheets that are cut alike.
#[derive(Clone, Debug)]
pub struct Batch {
    pub pattern: Pattern,
    pub count: u32,
    /// The weight of the pieces on one sheet.
    pub weight: i64,
}

#[derive(Clone, Debug)]
pub struct Plan {
    pub batches: Vec<Batch>,
    /// For each item, the pieces not placed.
    pub items_left: Vec<u32>,
    pub stock_left: Vec<u32>,
}

/// What a plan takes, from what matters most. Less is better, so parts go on the rack's offcuts wherever that takes
/// no more new stock.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Totals {
    /// The weight of the pieces that are not placed.
    pub left_out: i64,
    /// The objective: sheets, area or cost.
    pub measure: i128,
    pub new_area: i128,
    /// The weight of the pieces on new sheets.
    pub weight_on_new: i64,
    pub rack_area: i128,
}

impl Totals {
    /// What the search for less stock lowers, and settling ties leaves alone.
    pub fn of_stock(&self) -> (i64, i128, i128) {
        (self.left_out, self.measure, self.new_area)
    }

    pub fn add_sheets(&mut self, subproblem: &Subproblem, stock: usize, count: i128) {
        let stock = &subproblem.stock[stock];
        self.measure += stock.measure * count;
        if stock.use_first {
            self.rack_area += stock.gross_area * count;
        } else {
            self.new_area += stock.gross_area * count;
        }
    }
}

impl Plan {
    pub fn empty(subproblem: &Subproblem) -> Plan {
        Plan {
            batches: Vec::new(),
            items_left: subproblem.items.iter().map(|item| item.count).collect(),
            stock_left: subproblem
                .stock
                .iter()
                .map(|stock| stock.available)
                .collect(),
        }
    }

    pub fn sheets(&self) -> usize {
        self.batches.iter().map(|batch| batch.count as usize).sum()
    }

    /// The pieces of its batches, each counted once. Copying or reading the plan takes so many steps.
    pub fn placements(&self) -> usize {
        self.batches
            .iter()
            .map(|batch| batch.pattern.placements.len())
            .sum()
    }

    pub fn is_complete(&self) -> bool {
        self.items_left.iter().all(|&left| left == 0)
    }

    /// The item of each piece that is not placed.
    pub fn loose_pieces(&self) -> Vec<usize> {
        let pieces = |(item, &left): (usize, &u32)| std::iter::repeat_n(item, left as usize);
        self.items_left
            .iter()
            .enumerate()
            .flat_map(pieces)
            .collect()
    }

    /// Whether a sheet has so many pieces that a move among its free rectangles would take too long.
    pub fn has_crowded_sheet(&self) -> bool {
        let is_crowded = |batch: &Batch| batch.pattern.placements.len() > MOST_PIECES_AT_ONCE;
        self.batches.iter().any(is_crowded)
    }

    /// Cuts `pattern` as often as all its pieces are needed, up to `most` times, and says how often that was.
    pub fn repeat(&mut self, subproblem: &Subproblem, pattern: Pattern, most: u32) -> u32 {
        let counts = pattern.counts();
        let needed = counts
            .iter()
            .map(|&(item, count)| self.items_left[item] / count)
            .min()
            .unwrap_or(0);

        let count = needed.min(most).min(self.stock_left[pattern.stock]);
        if count > 0 {
            for &(item, each) in &counts {
                self.items_left[item] -= each * count;
            }
            self.stock_left[pattern.stock] -= count;
            self.batches.push(Batch {
                weight: pattern.weight(subproblem),
                pattern,
                count,
            });
        }
        count
    }

    /// Cuts `pattern` `count` times, leaving off the pieces that are not needed.
    pub fn push_needed(&mut self, subproblem: &Subproblem, pattern: &Pattern, mut count: u32) {
        loop {
            let made = self.repeat(subproblem, pattern.within(&self.items_left), count);
            if made == 0 {
                return;
            }
            count -= made;
        }
    }

    /// Takes out one sheet of a batch, which may reorder the batches. Its pieces and stock are free again.
    pub fn take(&mut self, batch: usize) -> Pattern {
        self.batches[batch].count -= 1;
        let is_last = self.batches[batch].count == 0;
        let pattern = if is_last {
            self.batches.swap_remove(batch).pattern
        } else {
            self.batches[batch].pattern.clone()
        };
        for placement in &pattern.placements {
            self.items_left[placement.item] += 1;
        }
        self.stock_left[pattern.stock] += 1;
        pattern
    }

    /// The pattern of each sheet, repeats included.
    pub fn patterns(&self) -> impl Iterator<Item = &Pattern> {
        self.batches
            .iter()
            .flat_map(|batch| std::iter::repeat_n(&batch.pattern, batch.count as usize))
    }

    pub fn totals(&self, subproblem: &Subproblem) -> Totals {
        let mut totals = Totals {
            left_out: subproblem.weight_of(&self.items_left),
            ..Totals::default()
        };
        for Batch {
            pattern,
            count,
            weight,
        } in &self.batches
        {
            totals.add_sheets(subproblem, pattern.stock, i128::from(*count));
            if !subproblem.stock[pattern.stock].use_first {
                totals.weight_on_new += weight * i64::from(*count);
            }
        }

        totals
    }

    /// Whether the counts of what is left, and each batch's weight, are what a count from scratch gives.
    pub fn matches_rebuild(&self, subproblem: &Subproblem) -> bool {
        let mut rebuilt = Plan::empty(subproblem);
        for batch in &self.batches {
            let count = rebuilt.repeat(subproblem, batch.pattern.clone(), batch.count);
            if count != batch.count || batch.weight != batch.pattern.weight(subproblem) {
                return false;
            }
        }

        rebuilt.items_left == self.items_left && rebuilt.stock_left == self.stock_left
    }

    pub fn figures(&self, subproblem: &Subproblem) -> PlanFigures {
        let totals = self.totals(subproblem);
        let mut figures = PlanFigures {
            stock_used: self.sheets() as u64,
            stock_size: (totals.new_area + totals.rack_area) as f64,
            ..PlanFigures::default()
        };

        for (item, left) in subproblem.items.iter().zip(&self.items_left) {
            let placed = item.count - left;
            let areas = item
                .members
                .iter()
                .map(|size| area(size.map(|side| subproblem.ticks(side))));
            figures.placed += u64::from(placed) * item.members.len() as u64;
            figures.part_size += f64::from(placed) * areas.sum::<f64>();
        }

        figures
    }

    /// What the search for less stock compares plans by. Of equal plans, that with the emptiest sheet is nearest to
    /// saving one.
    pub fn search_rank(&self, subproblem: &Subproblem) -> (Totals, Option<i64>) {
        (
            self.totals(subproblem),
            self.batches.iter().map(|batch| batch.weight).min(),
        )
    }
}
