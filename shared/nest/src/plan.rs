//! A group's patterns and the pieces that it leaves out, and how such plans are compared.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use kerfline_search::PlanFigures;

use crate::engine::Pattern;
use crate::group::Group;
use crate::stock_type::StockType;

/// Sums that differ by less than this share are taken as equal.
const ROUNDING: f64 = 1e-9;

#[derive(Clone, Debug)]
pub struct Plan {
    /// Offcuts come first, and the sheet to use least of comes last.
    pub patterns: Vec<Pattern>,
    /// How many pieces of each item are left out.
    pub left: Vec<u32>,
}

/// Less is better, in the order of the fields.
#[derive(Clone, Debug, Default)]
pub struct Score {
    /// The area left out, by tier.
    left: BTreeMap<usize, f64>,
    rolls: f64,
    roll_area: f64,
    /// The price of the sheets that are not offcuts.
    new_price: f64,
    price: f64,
    new_area: f64,
    /// The whole length of each plan's earlier sheets, and the used length of its last.
    used_length: f64,
}

pub fn items_on(patterns: &[Pattern]) -> impl Iterator<Item = usize> {
    patterns
        .iter()
        .flat_map(|pattern| &pattern.placements)
        .map(|placement| placement.item)
}

/// How many pieces of each item these sheets hold.
pub fn item_counts(group: &Group, patterns: &[Pattern]) -> Vec<u32> {
    let mut counts = vec![0; group.items.len()];
    for item in items_on(patterns) {
        counts[item] += 1;
    }
    counts
}

pub fn count_of_stock(patterns: &[Pattern], stock: usize) -> u32 {
    patterns
        .iter()
        .filter(|pattern| pattern.stock == stock)
        .count() as u32
}

impl Plan {
    pub fn new(left: Vec<u32>) -> Plan {
        Plan {
            patterns: Vec::new(),
            left,
        }
    }

    pub fn is_complete(&self) -> bool {
        self.left.iter().all(|&count| count == 0)
    }

    /// Whether the pieces that are placed and those that are counted as left add up to the group's.
    pub fn accounts_for(&self, group: &Group) -> bool {
        let mut counts = self.left.clone();
        for item in items_on(&self.patterns) {
            counts[item] += 1;
        }
        group.break_blocks(&mut counts);

        group
            .shapes
            .iter()
            .zip(counts)
            .all(|(shape, count)| shape.quantity == count)
    }

    pub fn pieces(&self) -> usize {
        self.patterns
            .iter()
            .map(|pattern| pattern.placements.len())
            .sum()
    }

    /// How many of each stock row remain once this plan has taken its sheets.
    pub fn stock_left(&self, group: &Group, available: &[u32]) -> Vec<u32> {
        let mut left = available.to_vec();
        for pattern in &self.patterns {
            let count = &mut left[group.stock_type(pattern).row];
            *count = count.saturating_sub(1);
        }
        left
    }

    /// The counts of `spare` stock, with this plan's own sheets added.
    pub fn stock_with_own(&self, group: &Group, spare: &[u32]) -> Vec<u32> {
        let mut counts = spare.to_vec();
        for pattern in &self.patterns {
            counts[group.stock_type(pattern).row] += 1;
        }
        counts
    }

    /// Takes off the sheets from `first` on, and counts their items as left.
    pub fn undo_from(&mut self, first: usize) {
        for pattern in self.patterns.drain(first..) {
            for placement in pattern.placements {
                self.left[placement.item] += 1;
            }
        }
    }

    /// Adds a sheet, and takes its items off those that are left.
    pub fn add(&mut self, pattern: Pattern) {
        for placement in &pattern.placements {
            self.left[placement.item] -= 1;
        }
        self.patterns.push(pattern);
    }

    /// Takes some items off those that are left, so that a draft passes them over. It gives their counts.
    pub fn hold_back(&mut self, is_held: impl Fn(usize) -> bool) -> Vec<u32> {
        let mut held_back = vec![0; self.left.len()];
        for (item, left) in self.left.iter_mut().enumerate() {
            if is_held(item) {
                held_back[item] = std::mem::take(left);
            }
        }
        held_back
    }

    /// Counts as left again what [`hold_back`](Plan::hold_back) took off.
    pub fn put_back(&mut self, held_back: Vec<u32>) {
        for (left, count) in self.left.iter_mut().zip(held_back) {
            *left += count;
        }
    }

    /// Sorts the sheets by the area that they hold, but keeps offcuts first and rolls last.
    pub fn put_emptiest_last(&mut self, group: &Group) {
        self.patterns.sort_by_cached_key(|pattern| {
            let stock_type = group.stock_type(pattern);
            let held = group.part_area(pattern) as f32;
            (
                !stock_type.use_first,
                stock_type.is_roll(),
                Reverse(held.to_bits()),
            )
        });
    }

    /// The plan without empty sheets, and with the emptiest of the others last.
    pub fn tidied(mut self, group: &Group) -> Plan {
        self.patterns
            .retain(|pattern| !pattern.placements.is_empty());
        self.put_emptiest_last(group);
        self
    }

    /// The stock type of each sheet, in rising order.
    pub fn sorted_stock(&self) -> Vec<usize> {
        let mut sheets: Vec<usize> = self.patterns.iter().map(|it| it.stock).collect();
        sheets.sort_unstable();
        sheets
    }

    /// Whether it takes no more of any stock row than there is.
    pub fn is_within(&self, group: &Group, available: &[u32]) -> bool {
        let is_in_stock =
            |same: &[usize]| same.len() as u32 <= available[group.stock_types[same[0]].row];
        self.sorted_stock().chunk_by(|a, b| a == b).all(is_in_stock)
    }

    /// The total of its new sheets' prices, which are all 1 when the target is the fewest sheets.
    pub fn price(&self, group: &Group) -> i128 {
        let price = |pattern| i128::from(group.stock_type(pattern).charge());
        self.patterns.iter().map(price).sum()
    }

    /// The used length of its last sheet.
    pub fn end_length(&self, group: &Group) -> f64 {
        self.patterns
            .last()
            .map_or(0.0, |last| group.used_length(last))
    }

    pub fn beats(&self, group: &Group, other: &Plan) -> bool {
        Score::of([(group, self)]).beats(&Score::of([(group, other)]))
    }

    /// Keeps the better of itself and `other`. True if that is `other`.
    pub fn keep_better(&mut self, group: &Group, other: Plan) -> bool {
        let is_better = other.beats(group, self);
        if is_better {
            *self = other;
        }
        is_better
    }

    pub fn figures(&self, group: &Group) -> PlanFigures {
        let items = || items_on(&self.patterns).map(|item| &group.items[item]);
        PlanFigures {
            stock_used: self.patterns.len() as u64,
            placed: items().map(|item| item.members.len() as u64).sum(),
            part_size: items().map(|item| item.area).sum(),
            stock_size: self
                .patterns
                .iter()
                .map(|pattern| group.stock_area(pattern))
                .sum(),
        }
    }
}

impl Score {
    pub fn of<'a>(plans: impl IntoIterator<Item = (&'a Group<'a>, &'a Plan)>) -> Score {
        let mut score = Score::default();
        for (group, plan) in plans {
            for (item, &left) in group.items.iter().zip(&plan.left) {
                if left > 0 {
                    *score.left.entry(item.tier).or_default() += item.area * f64::from(left);
                }
            }

            for pattern in &plan.patterns {
                score.add_stock(group.stock_type(pattern), group.stock_area(pattern));
            }

            if let Some((last, earlier)) = plan.patterns.split_last() {
                let length = |pattern| group.stock_type(pattern).inner.width().max(0.0);
                let earlier_length: f64 = earlier.iter().rev().map(length).sum();
                score.used_length += earlier_length + group.used_length(last);
            }
        }

        score
    }

    fn add_stock(&mut self, stock_type: &StockType, area: f64) {
        if stock_type.is_roll() {
            self.rolls += f64::from(!stock_type.has_pins());
            self.roll_area += (area - stock_type.pinned_roll_area()).max(0.0);
            return;
        }

        let price = stock_type.price as f64;
        self.price += price;
        if !stock_type.use_first {
            self.new_price += price;
            self.new_area += area;
        }
    }

    /// Whether it is less in the first figure that differs by more than rounding.
    pub fn beats(&self, other: &Score) -> bool {
        let tiers: BTreeSet<usize> = self.left.keys().chain(other.left.keys()).copied().collect();
        self.figures(&tiers)
            .zip(other.figures(&tiers))
            .find(|(own, theirs)| (own - theirs).abs() > ROUNDING * own.max(*theirs))
            .is_some_and(|(own, theirs)| own < theirs)
    }

    /// Its figures, the most important first.
    fn figures(&self, tiers: &BTreeSet<usize>) -> impl Iterator<Item = f64> {
        let left = tiers
            .iter()
            .map(|tier| self.left.get(tier).copied().unwrap_or(0.0));
        left.chain([
            self.rolls,
            self.roll_area,
            self.new_price,
            self.price,
            self.new_area,
            self.used_length,
        ])
    }
}
