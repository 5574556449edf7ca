//! Lists the mixes of sheets that would beat a plan's, such as one large for two small, and fills them greedily.

use std::collections::BTreeSet;

use kerfline_search::Budget;

use crate::bounds::Demand;
use crate::draft::Drafter;
use crate::group::Group;
use crate::plan::{Plan, count_of_stock, item_counts};
use crate::refit::Purpose;
use crate::tuning::*;
use crate::work;

/// Sheets to take the place of a plan's last few.
pub struct Mix {
    pub purpose: Purpose,
    /// The index of the first pattern that it replaces.
    first: usize,
    /// Stock types, each as often as it is taken, largest first.
    sheets: Vec<usize>,
}

/// A plan's last few sheets, and what is needed to judge mixes for them.
struct Tail<'a> {
    group: &'a Group<'a>,
    plan: &'a Plan,
    available: &'a [u32],
    first: usize,
    /// The stock type of each pattern from `first` on.
    sheets: Vec<usize>,
    /// How many pieces of each item the whole plan holds.
    counts: Vec<u32>,
}

/// The mixes that are worth a try, the likeliest first. The plan's emptiest sheet must be its last.
pub fn better_mixes(
    group: &Group,
    plan: &Plan,
    available: &[u32],
    budget: &mut Budget,
) -> Vec<Mix> {
    let Some(tail) = Tail::of(group, plan, available) else {
        return Vec::new();
    };
    let mix = |purpose, sheets| Mix {
        purpose,
        first: tail.first,
        sheets,
    };

    let mut mixes = Vec::new();
    let all_but_last = sorted(tail.sheets[..tail.sheets.len() - 1].to_vec());
    if plan.patterns.len() > 1 {
        let might_hold = tail.might_hold(&all_but_last, budget);
        let purpose = if might_hold {
            Purpose::DropLast
        } else {
            Purpose::LightenLast
        };
        mixes.push(mix(purpose, all_but_last.clone()));
    }

    // A mix that is part of a roomier one needs no try of its own until that one has worked.
    let mut cheaper: Vec<Vec<usize>> = Vec::new();
    for sheets in tail
        .cheaper_mixes(budget)
        .into_iter()
        .take(MOST_MIXES_JUDGED)
    {
        let is_covered = cheaper.iter().any(|roomier| is_part_of(&sheets, roomier));
        if cheaper.len() < MOST_MIX_TRIALS && !is_covered && tail.might_hold(&sheets, budget) {
            cheaper.push(sheets);
        }
    }
    cheaper.retain(|sheets| *sheets != all_but_last);
    mixes.extend(
        cheaper
            .into_iter()
            .map(|sheets| mix(Purpose::Cheaper, sheets)),
    );

    let smaller = tail.smaller_ends().take(MOST_MIXES_JUDGED);
    let smaller = smaller.filter(|sheets| tail.might_hold(sheets, budget));
    mixes.extend(
        smaller
            .take(MOST_SMALLER_ENDS)
            .map(|sheets| mix(Purpose::SmallerLast, sheets)),
    );
    mixes
}

fn sorted(mut sheets: Vec<usize>) -> Vec<usize> {
    sheets.sort_unstable();
    sheets
}

/// Whether one sorted list has all of another's sheets.
fn is_part_of(part: &[usize], whole: &[usize]) -> bool {
    let mut rest = whole.iter();
    part.iter().all(|stock| rest.any(|other| other == stock))
}

impl<'a> Tail<'a> {
    /// The last few new sheets, or else the last offcut. A plan that ends on a roll has none.
    fn of(group: &'a Group<'a>, plan: &'a Plan, available: &'a [u32]) -> Option<Tail<'a>> {
        plan.patterns
            .last()
            .filter(|last| !group.stock_type(last).is_roll())?;
        let from_end = plan.patterns.iter().rev().take(MOST_REMIXED_SHEETS);
        let new_sheets = from_end.take_while(|it| group.stock_type(it).is_new_sheet());
        let first = plan.patterns.len() - new_sheets.count().max(1);

        Some(Tail {
            group,
            plan,
            available,
            first,
            sheets: plan.patterns[first..].iter().map(|it| it.stock).collect(),
            counts: item_counts(group, &plan.patterns),
        })
    }

    fn price(&self, sheets: &[usize]) -> i128 {
        let price = |&stock: &usize| i128::from(self.group.stock_types[stock].charge());
        sheets.iter().map(price).sum()
    }

    fn area(&self, sheets: &[usize]) -> f64 {
        let area = |&stock: &usize| self.group.stock_types[stock].area;
        sheets.iter().map(area).sum()
    }

    /// Whether these sheets are in stock, and no bound says that the plan's pieces need more.
    fn might_hold(&self, sheets: &[usize], budget: &mut Budget) -> bool {
        let head = &self.plan.patterns[..self.first];
        let is_in_stock = |same: &[usize]| {
            let count = count_of_stock(head, same[0]) + same.len() as u32;
            count <= self.available[self.group.stock_types[same[0]].row]
        };

        budget.count(
            work::BOX,
            (self.counts.len() + head.len()) * (sheets.len() + 1),
        );
        let all = head.iter().map(|it| it.stock).chain(sheets.iter().copied());
        sheets.chunk_by(|a, b| a == b).all(is_in_stock)
            && !Demand::on_sheets(self.group, &self.counts, &sorted(all.collect())).is_short()
    }

    /// The tail with its last sheets replaced by cheaper ones: any one sheet, or several of the best value.
    /// The roomiest come first.
    fn cheaper_mixes(&self, budget: &mut Budget) -> Vec<Vec<usize>> {
        let group = self.group;
        let is_on_offer = |&stock: &usize| {
            let stock_type = &group.stock_types[stock];
            stock_type.is_new_sheet() && self.available[stock_type.row] > 0
        };
        let rate = |stock: usize| self.price(&[stock]) as f64 / self.area(&[stock]);
        let mut kinds: Vec<usize> = group
            .stock_for_items(&self.counts)
            .filter(is_on_offer)
            .collect();
        kinds.retain(|&stock| !group.is_dominated[stock]);
        kinds.sort_by(|&a, &b| rate(a).total_cmp(&rate(b)));
        let others = kinds.split_off(kinds.len().min(MOST_STOCK_CHOICES));

        let mut mixes = BTreeSet::new();
        for kept in 0..self.sheets.len() {
            let (kept, replaced) = self.sheets.split_at(kept);
            let limit = self.price(replaced);
            let mut choices = self.choices_under(limit, &kinds);
            if replaced.len() <= 2 {
                choices.extend(others.iter().map(|&stock| vec![stock]));
            }

            budget.count(work::MIX, choices.len());
            choices.retain(|choice| self.price(choice) < limit);
            mixes.extend(choices.iter().map(|choice| sorted([kept, choice].concat())));
        }

        let mut mixes: Vec<Vec<usize>> = mixes.into_iter().collect();
        mixes.sort_by_cached_key(|sheets| std::cmp::Reverse(self.area(sheets).to_bits()));
        mixes
    }

    /// Every choice of a few sheets of these kinds that costs less than `limit`.
    fn choices_under(&self, limit: i128, kinds: &[usize]) -> Vec<Vec<usize>> {
        let mut choices = vec![Vec::new()];
        for &stock in kinds {
            let in_stock = self.available[self.group.stock_types[stock].row] as usize;
            for index in 0..choices.len() {
                let mut sheets = choices[index].clone();
                for _ in 0..in_stock.min(MOST_MIXED_SHEETS - sheets.len()) {
                    sheets.push(stock);
                    if self.price(&sheets) < limit {
                        choices.push(sheets.clone());
                    }
                }
            }
        }
        choices
    }

    /// The tail with a smaller last sheet of the same price, largest first.
    fn smaller_ends(&self) -> impl Iterator<Item = Vec<usize>> {
        let stock_types = self.group.stock_types;
        let (earlier, last) = self.sheets.split_at(self.sheets.len() - 1);
        let last = &stock_types[last[0]];
        let is_smaller = move |&stock: &usize| {
            let other = &stock_types[stock];
            last.is_new_sheet()
                && other.is_new_sheet()
                && other.price == last.price
                && other.area < last.area
        };
        let smaller = (0..stock_types.len()).filter(is_smaller);
        smaller.map(move |stock| sorted([earlier, &[stock]].concat()))
    }
}

impl Mix {
    /// The plan on this mix's sheets. What it leaves out is only what found no room on them.
    pub fn filled(&self, group: &Group, plan: &Plan, budget: &mut Budget) -> Plan {
        budget.count(work::PIECE, plan.pieces());
        let mut bare = plan.clone();
        bare.left.fill(0);
        bare.undo_from(self.first);

        // The fullest patterns stay as they are, where the mix has their sheets.
        let mut kept = bare.clone();
        let mut new_sheets = self.sheets.clone();
        for pattern in &plan.patterns[self.first..] {
            if let Some(slot) = new_sheets.iter().position(|&stock| stock == pattern.stock) {
                new_sheets.remove(slot);
                kept.add(pattern.clone());
            }
        }
        if new_sheets.is_empty() {
            return kept;
        }

        // Then all are filled anew, with the largest first and with the smallest first.
        let mut retries = Vec::new();
        if new_sheets != self.sheets {
            retries.push(self.sheets.clone());
        }
        if self.sheets.first() != self.sheets.last() {
            retries.push(self.sheets.iter().rev().copied().collect());
        }

        let mut best = fill_in_turn(group, kept, &new_sheets, budget);
        for sheets in retries {
            if !best.is_complete() && !budget.is_spent() {
                best.keep_better(group, fill_in_turn(group, bare.clone(), &sheets, budget));
            }
        }
        best
    }
}

fn fill_in_turn(group: &Group, mut plan: Plan, sheets: &[usize], budget: &mut Budget) -> Plan {
    let drafter = Drafter::for_pieces(group, &plan.left);
    for &stock in sheets {
        plan.add(drafter.fill(stock, &plan.left, budget).pattern);
    }
    plan
}
