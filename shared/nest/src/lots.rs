//! Plans a big order again in lots: a small share of every part is nested well, and its full sheets are repeated.
//!
//! It goes through the order in rounds, each with more work than the last. A lot that an earlier round has nested is
//! taken up where that round left it.

use std::collections::BTreeMap;

use kerfline_geometry::Vec2;

use crate::compaction::Compaction;
use crate::effort::Effort;
use crate::engine::{Pattern, Placement};
use crate::first;
use crate::group::Group;
use crate::plan::{Plan, item_counts};
use crate::tuning::*;
use crate::work;

/// Nearly a piece, so that a lot rounds up its count of the largest items.
const FIRST_OWED: f64 = 0.999;

/// The share of these sheets that their parts cover.
fn density(group: &Group, patterns: &[Pattern]) -> f64 {
    let covered: f64 = patterns
        .iter()
        .map(|pattern| group.part_area(pattern))
        .sum();
    covered
        / patterns
            .iter()
            .map(|pattern| group.stock_area(pattern))
            .sum::<f64>()
            .max(f64::MIN_POSITIVE)
}

pub struct Lots<'a> {
    group: &'a Group<'a>,
    /// The usual number of pieces in a lot.
    size: f64,
    /// The stock row of the roll, if the order is on one.
    roll: Option<usize>,
    /// The work that this round has for tightening all its lots.
    round_work: u64,
    round: Option<Round<'a>>,
    /// The best plan for each lot of this round and of the last, by its count of each item.
    nested: BTreeMap<Vec<u32>, Plan>,
    nested_before: BTreeMap<Vec<u32>, Plan>,
    /// The rounds in a row whose first lot was no denser than the best plan.
    misses: usize,
    has_given_up: bool,
}

struct Round<'a> {
    plan: Plan,
    /// The pieces that were left when it began.
    pieces: f64,
    /// The new stock that is left.
    available: Vec<u32>,
    /// The density that its first lot must beat.
    to_beat: f64,
    lot: Option<Lot<'a>>,
}

struct Lot<'a> {
    wanted: Vec<u32>,
    repeats: u32,
    plan: Plan,
    compaction: Option<Compaction<'a>>,
    work_left: u64,
}

fn pieces_left(plan: &Plan) -> f64 {
    f64::from(plan.left.iter().sum::<u32>())
}

/// The plan with only its offcuts, which lots leave as they are, and its other patterns.
fn split_at_new_stock<'p>(group: &Group, plan: &'p Plan) -> (Plan, &'p [Pattern]) {
    let patterns = plan.patterns.iter();
    let count = patterns
        .take_while(|it| group.stock_type(it).use_first)
        .count();
    let mut offcuts = plan.clone();
    offcuts.undo_from(count);
    (offcuts, &plan.patterns[count..])
}

impl<'a> Lots<'a> {
    /// `None` where the plan's sheets make too few lots, too large ones or none that repeats, or a roll has defects.
    pub fn new(group: &'a Group<'a>, plan: &Plan) -> Option<Lots<'a>> {
        if plan.pieces() <= MOST_PIECES_AT_ONCE || !plan.is_complete() {
            return None;
        }

        let (offcuts, new) = split_at_new_stock(group, plan);
        let (last, full) = new.split_last()?;
        let end = group.stock_type(last);
        let pieces = pieces_left(&offcuts);
        let size = if end.is_roll() {
            LOT_PIECES
        } else {
            LOT_PIECES.max(LEAST_LOT_SHEETS * (pieces / new.len() as f64).floor())
        };

        let can_repeat = if end.is_roll() {
            full.is_empty() && end.is_plain()
        } else {
            lot(group, &offcuts.left, size).1 > 1
        };
        let is_workable = size <= MOST_LOT_PIECES && pieces >= 2.0 * size;
        (is_workable && can_repeat).then(|| Lots {
            group,
            size,
            roll: end.is_roll().then_some(end.row),
            round_work: FIRST_ROUND_WORK,
            round: None,
            nested: BTreeMap::new(),
            nested_before: BTreeMap::new(),
            misses: 0,
            has_given_up: false,
        })
    }

    /// Whether the stock has turned out not to hold a lot as often as it is repeated.
    pub fn has_given_up(&self) -> bool {
        self.has_given_up
    }

    /// Its due, as a multiple of compaction's.
    pub fn weight(&self) -> f64 {
        LOTS_WEIGHT / (1 + self.misses) as f64
    }

    /// Gives a plan for the whole order at the end of a round.
    pub fn step(&mut self, best: &Plan, available: &[u32], effort: &mut Effort) -> Option<Plan> {
        let mut round = match self.round.take() {
            Some(round) => round,
            None => self.begin_round(best, available, effort),
        };
        let most_left_over = if self.roll.is_some() {
            0.0
        } else {
            LARGEST_LOT * self.size
        };

        match round.lot.take() {
            None if pieces_left(&round.plan) <= most_left_over => {
                return Some(self.finish_round(round, effort));
            }
            None => round.lot = Some(self.begin_lot(&round, effort)),
            Some(mut lot) if lot.work_left > 0 && lot.compaction.is_some() => {
                lot.tighten(self.group, effort);
                round.lot = Some(lot);
            }
            Some(lot) => round = self.add_lot(round, lot)?,
        }

        self.round = Some(round);
        None
    }

    fn begin_round(&mut self, best: &Plan, available: &[u32], effort: &mut Effort) -> Round<'a> {
        let group = self.group;
        effort.budget.count(work::PIECE, best.pieces());
        self.round_work = (self.round_work as f64 * ROUND_GROWTH) as u64;
        if self.misses == 0 {
            self.nested_before = std::mem::take(&mut self.nested);
        }

        let mut available = available.to_vec();
        for stock_type in group.stock_types {
            if stock_type.use_first || self.roll.is_some_and(|row| row != stock_type.row) {
                available[stock_type.row] = 0;
            }
        }

        let (plan, new) = split_at_new_stock(group, best);
        let full = new.split_last().filter(|_| self.roll.is_none());
        Round {
            pieces: pieces_left(&plan),
            plan,
            available,
            to_beat: density(group, full.map_or(new, |(_, full)| full)),
            lot: None,
        }
    }

    fn begin_lot(&mut self, round: &Round, effort: &mut Effort) -> Lot<'a> {
        let group = self.group;
        let (wanted, repeats) = lot(group, &round.plan.left, self.size);

        // All the repeats of a lot go on one roll, but each takes sheets of its own.
        let takers = if self.roll.is_some() { 1 } else { repeats };
        let each: Vec<u32> = round.available.iter().map(|count| count / takers).collect();
        let known = self.nested.get(&wanted).or(self.nested_before.get(&wanted));
        let plan = match known.filter(|plan| plan.is_within(group, &each)) {
            Some(plan) => plan.clone(),
            None => draft(group, wanted.clone(), &each, effort),
        };

        let cover = f64::from(wanted.iter().sum::<u32>() * repeats) / round.pieces;
        Lot {
            wanted,
            repeats,
            compaction: Compaction::new(group, &plan, effort),
            plan,
            work_left: (self.round_work as f64 * cover) as u64,
        }
    }

    /// Adds a lot's full sheets to the round's plan. The round is given up if its first lot is not dense enough.
    fn add_lot(&mut self, mut round: Round<'a>, lot: Lot) -> Option<Round<'a>> {
        let group = self.group;
        let patterns = lot.repeatable_patterns(group).to_vec();
        self.nested.insert(lot.wanted, lot.plan);

        let to_beat = std::mem::take(&mut round.to_beat);
        if density(group, &patterns) <= to_beat {
            self.has_given_up = patterns.is_empty() && round.pieces == pieces_left(&round.plan);
            self.misses += 1;
            return None;
        }

        self.misses = 0;
        for pattern in &patterns {
            for _ in 0..lot.repeats {
                append(group, &mut round.plan, pattern);
            }
            if self.roll.is_none() {
                round.available[group.stock_type(pattern).row] -= lot.repeats;
            }
        }
        Some(round)
    }

    fn finish_round(&self, round: Round, effort: &mut Effort) -> Plan {
        let rest = draft(self.group, round.plan.left, &round.available, effort);
        Plan {
            patterns: [round.plan.patterns, rest.patterns].concat(),
            left: rest.left,
        }
    }
}

fn draft(group: &Group, wanted: Vec<u32>, available: &[u32], effort: &mut Effort) -> Plan {
    effort.draft(|budget| first::best_draft(group, wanted, available, &|_| (), budget))
}

impl Lot<'_> {
    fn tighten(&mut self, group: &Group, effort: &mut Effort) {
        let start = effort.budget.spent();
        if let Some(plan) = self.compaction.as_mut().and_then(|it| it.step(effort)) {
            self.plan.keep_better(group, plan);
        }
        self.compaction.take_if(|it| it.is_finished());
        self.work_left = self.work_left.saturating_sub(effort.budget.spent() - start);
    }

    /// Its last pattern is left out, unless that is as full as the others.
    fn repeatable_patterns(&self, group: &Group) -> &[Pattern] {
        let all = &self.plan.patterns[..];
        let (full, last) = all.split_at(all.len().saturating_sub(1));
        let is_last_thin = !full.is_empty() && density(group, last) < density(group, full);
        let patterns = if is_last_thin { full } else { all };

        // A block that was broken up would leave counts that can't be repeated.
        let held = item_counts(group, patterns);
        let is_too_many = held
            .iter()
            .zip(&self.wanted)
            .any(|(held, wanted)| held > wanted);
        if is_too_many { &[] } else { patterns }
    }
}

/// About `size` pieces, in the proportions of those left, and how many times they can be had.
fn lot(group: &Group, left: &[u32], size: f64) -> (Vec<u32>, u32) {
    let pieces = |repeats: u32| f64::from(left.iter().map(|count| count / repeats).sum::<u32>());
    let most = (pieces(1) / size).round().max(1.0) as u32;
    let repeats = (1..=most)
        .rev()
        .find(|&repeats| pieces(repeats) >= SMALLEST_LOT * size)
        .unwrap_or(1);
    let share = if pieces(repeats) > LARGEST_LOT * size {
        size / pieces(repeats)
    } else {
        1.0
    };

    let mut wanted = vec![0; left.len()];
    let mut owed = FIRST_OWED;
    for &item in &group.by_size {
        owed += share * f64::from(left[item] / repeats);
        wanted[item] = (owed as u32).min(left[item] / repeats);
        owed -= f64::from(wanted[item]);
    }

    (wanted, repeats)
}

/// Adds a pattern to a plan, as a sheet of its own or further along the roll.
fn append(group: &Group, plan: &mut Plan, pattern: &Pattern) {
    for placement in &pattern.placements {
        plan.left[placement.item] -= 1;
    }
    match plan
        .patterns
        .last_mut()
        .filter(|last| last.stock == pattern.stock && group.stock_type(last).is_roll())
    {
        Some(roll) => {
            let shift = Vec2::new(group.free_from(roll) - group.stock_type(roll).inner.x0, 0.0);
            roll.placements
                .extend(pattern.placements.iter().map(|placement| Placement {
                    at: placement.at + shift,
                    ..*placement
                }));
        }
        None => plan.patterns.push(pattern.clone()),
    }
}
