//! Decides whether a mix of sheets holds every piece, by trying every way to saw them.
//!
//! It lists all strips that waste no more than the mix has to spare, with no more of an item than was asked for, and
//! then fills the sheets from that list. That is quick when the pieces are very few, or the fit is very tight.

mod blocks;

use kerfline_search::Budget;

use crate::mixes::Mix;
use crate::plan::{Pattern, Plan};
use crate::shapes::area;
use crate::subproblem::Subproblem;
use crate::tuning::{MOST_EXHAUSTIVE_SHEETS, MOST_EXHAUSTIVE_STAGES};
use crate::work;
use blocks::{Blocks, Counter, exact_area};

pub enum Verdict {
    Fits(Plan),
    Impossible,
    /// Nothing was found, but a router or more stages might do it.
    NotFound,
    /// The budget ran out.
    TooHard,
}

/// Whether the search knows all the rules of this subproblem.
pub fn applies_to(subproblem: &Subproblem) -> bool {
    let is_plain = subproblem
        .items
        .iter()
        .all(|item| item.material == 0 && item.shape.run.is_none());
    is_plain && !subproblem.has_rack() && Counter::new(subproblem).is_some()
}

/// The area that a mix has to spare, in mean pieces.
pub fn slack(subproblem: &Subproblem, mix: &Mix) -> f64 {
    let sheets = subproblem.stock.iter().zip(&mix.counts);
    let room: f64 = sheets
        .map(|(stock, &count)| area(stock.size) * f64::from(count))
        .sum();
    (room / subproblem.mean_area - subproblem.pieces() as f64).max(0.0)
}

/// The subproblem is one that this [`applies_to`].
pub fn decide(subproblem: &Subproblem, mix: &Mix, budget: &mut Budget) -> Verdict {
    let copies = |(stock, &count): (usize, &u32)| std::iter::repeat_n(stock, count as usize);
    let stock = mix.counts.iter().enumerate().flat_map(copies);
    let sheets: Vec<Sheet> = stock
        .map(|stock| Sheet {
            stock,
            axis: 0,
            used: 0,
            strips: Vec::new(),
        })
        .collect();
    let Some(counter) = Counter::new(subproblem).filter(|_| sheets.len() <= MOST_EXHAUSTIVE_SHEETS)
    else {
        return Verdict::TooHard;
    };

    let room: i128 = sheets
        .iter()
        .map(|sheet| exact_area(subproblem.stock[sheet.stock].size))
        .sum();
    let need: i128 = subproblem
        .items
        .iter()
        .map(|item| exact_area(item.shape.size) * i128::from(item.count))
        .sum();

    // Each stage but the first parts some pieces, so a few pieces have no use for many.
    let useful_stages = subproblem.saw.stages.min(subproblem.pieces() as u32);
    let stages = useful_stages.min(MOST_EXHAUSTIVE_STAGES);
    let mut strips = [None, None];
    for axis in subproblem.saw.first_axes() {
        strips[axis] = Blocks::strips(subproblem, mix, &counter, axis, stages, room - need, budget);
        if strips[axis].is_none() {
            return Verdict::TooHard;
        }
    }

    let mut largest_first: Vec<usize> = (0..subproblem.items.len()).collect();
    largest_first.sort_by_key(|&item| std::cmp::Reverse(subproblem.items[item].weight));
    let mut filling = Filling {
        subproblem,
        counter: &counter,
        strips: &strips,
        largest_first,
        sheets,
    };
    if filling.fill(0, room - need, budget) {
        Verdict::Fits(filling.plan())
    } else if budget.is_spent() {
        Verdict::TooHard
    } else if stages == useful_stages && !subproblem.is_routed {
        Verdict::Impossible
    } else {
        Verdict::NotFound
    }
}

struct Sheet {
    stock: usize,
    /// Its strips follow each other along this axis, and take so much of it.
    axis: usize,
    used: i64,
    strips: Vec<usize>,
}

/// A depth-first search for strips that hold each piece once.
struct Filling<'a> {
    subproblem: &'a Subproblem,
    counter: &'a Counter,
    /// For each axis that a sheet may start along.
    strips: &'a [Option<Blocks>; 2],
    largest_first: Vec<usize>,
    sheets: Vec<Sheet>,
}

impl Filling<'_> {
    /// Tries each strip that holds the largest piece left, on each sheet. Says whether that placed everything.
    fn fill(&mut self, placed: u128, slack: i128, budget: &mut Budget) -> bool {
        let counter = self.counter;
        let Some(&item) = self
            .largest_first
            .iter()
            .find(|&&item| !counter.has_all(placed, item))
        else {
            return true;
        };

        for (axis, blocks) in self.strips.iter().enumerate() {
            let Some(blocks) = blocks else { continue };
            budget.count(work::BLOCK_PAIR, blocks.all.len());
            for (strip, block) in blocks.all.iter().enumerate() {
                let Some(placed) = counter
                    .join(placed, block.pieces)
                    .filter(|_| counter.has_any(block.pieces, item))
                else {
                    continue;
                };

                budget.count(work::BLOCK_PAIR, self.sheets.len());
                for index in 0..self.sheets.len() {
                    let sheet = &self.sheets[index];
                    let mut size = self.subproblem.stock[sheet.stock].size;
                    let fits = block.stock & (1 << sheet.stock) != 0
                        && sheet.used + block.size[axis] <= size[axis];
                    size[axis] = block.size[axis];
                    let slack = slack - (exact_area(size) - block.area);
                    if !fits || slack < 0 || !self.is_worth_trying(index, axis) {
                        continue;
                    }

                    let sheet = &mut self.sheets[index];
                    sheet.axis = axis;
                    sheet.used += block.size[axis];
                    sheet.strips.push(strip);
                    if self.fill(placed, slack, budget) {
                        return true;
                    }
                    if budget.is_spent() {
                        return false;
                    }

                    let sheet = &mut self.sheets[index];
                    sheet.used -= block.size[axis];
                    sheet.strips.pop();
                }
            }
        }
        false
    }

    /// A sheet keeps to its axis once it has a strip. Of like empty sheets, only the first is tried.
    fn is_worth_trying(&self, index: usize, axis: usize) -> bool {
        let sheet = &self.sheets[index];
        if sheet.used > 0 {
            return sheet.axis == axis;
        }
        self.sheets[..index]
            .last()
            .is_none_or(|before| before.stock != sheet.stock || before.used > 0)
    }

    fn plan(&self) -> Plan {
        let mut plan = Plan::empty(self.subproblem);
        for sheet in &self.sheets {
            let Some(blocks) = &self.strips[sheet.axis] else {
                continue;
            };
            let mut placements = Vec::new();
            let mut corner = [0; 2];
            for &strip in &sheet.strips {
                blocks.list_placements(strip, corner, &mut placements);
                corner[sheet.axis] += blocks.all[strip].size[sheet.axis];
            }
            plan.repeat(
                self.subproblem,
                Pattern {
                    stock: sheet.stock,
                    axis: sheet.axis,
                    placements,
                },
                1,
            );
        }
        plan
    }
}
