//! Goal-driven ruin and recreate (Gardeyn and Wauters 2022): demands less stock, and works the left-out pieces back in
//! by simulated annealing.
//!
//! A state costs the penalties of the pieces left out, less the root of its rooms' worth. A penalty starts as the
//! piece's area and grows while it stays out, so an awkward piece comes to push easier ones aside.

mod style;

use kerfline_search::{Budget, Random};

use crate::dust::Dust;
use crate::mixes::Mix;
use crate::plan::Plan;
use crate::recreate::Mover;
use crate::shapes::area;
use crate::stock_limit::{Aim, StockLimit};
use crate::subproblem::Subproblem;
use crate::tuning::*;
use crate::work;
use crate::worth::Worth;
use style::Style;

/// One line of search, which can be paused, copied and taken up again.
#[derive(Clone)]
pub struct Annealer<'a> {
    mover: Mover<'a>,
    aim: Aim,
    /// The only new sheets that it may use, until they hold everything.
    pub mix: Option<Mix>,
    /// Out of play until all else fits.
    dust: Dust,
    style: Style,
    moves: usize,
    since_shake: Record,
    /// It is shaken after so many moves that leave no less out.
    longest_stall: usize,
    /// The state that left out least within the present limit.
    pub nearest: Plan,
    pub least_out: i64,
    /// The mean weight that was left out in the latest run.
    pub lately_out: f64,
    /// The work of all its runs within the present limit.
    pub effort: u64,
}

impl<'a> Annealer<'a> {
    /// Starts from the sheets of `start` that the limit and the mix allow.
    pub fn new(
        subproblem: &'a Subproblem,
        start: &Plan,
        aim: Aim,
        limit: StockLimit,
        mix: Option<Mix>,
    ) -> Annealer<'a> {
        let worth = Worth::as_room(subproblem.mean_area);
        let mut dust = Dust::default();
        let mover = match &mix {
            None => Mover::new(subproblem, start, worth),
            Some(mix) => {
                dust = Dust::of(subproblem);
                let mut mover = Mover::new(subproblem, &dust.sweep(subproblem, start), worth);
                mover.items.retain(|&item| !dust.has(item));
                mover.keep_to(mix);
                mover.forest.tally.pieces_divided += start.placements();
                mover
            }
        };

        let left_out: usize = start.items_left.iter().map(|&left| left as usize).sum();
        let pieces = start.placements() + left_out;
        let mut annealer = Annealer {
            style: Style::for_start(&mover.forest, limit == StockLimit::ANY),
            mover,
            aim,
            mix,
            dust,
            moves: 0,
            since_shake: Record::NONE,
            longest_stall: LONGEST_STALL.min(pieces.pow(2) * STALL_PER_PIECE_PAIR),
            nearest: start.clone(),
            least_out: i64::MAX,
            lately_out: f64::INFINITY,
            effort: 0,
        };
        annealer.tighten(limit);
        annealer
    }

    pub fn limit(&self) -> StockLimit {
        self.mover.stock_limit
    }

    fn tighten(&mut self, limit: StockLimit) {
        self.mover.stock_limit = limit;
        self.mover.close_excess_sheets();
        self.mover.forest.keep();
        self.mover.reset_penalties();
        self.since_shake = Record::NONE;
        self.least_out = i64::MAX;
        self.effort = 0;
    }

    /// Moves until the budget is spent or the measure is down to `bound`, and asks for less stock whenever everything
    /// fits. Gives its best plan that places everything, or less than `out_of_best` leaves out.
    pub fn run(
        &mut self,
        out_of_best: i64,
        bound: i128,
        random: &mut Random,
        budget: &mut Budget,
    ) -> Option<Plan> {
        let mut found = None;
        let mut out_of_best = out_of_best;
        loop {
            let before = budget.spent();
            self.work_pieces_in(random, budget);
            self.effort += budget.spent() - before;
            if self.least_out == 0 || self.least_out < out_of_best {
                out_of_best = self.least_out;
                found = Some(self.nearest.clone());
            }
            if self.least_out > 0 {
                return found;
            }

            self.mix = None;
            self.mover.kept_back.fill(0);
            self.style = Style::for_start(&self.mover.forest, false);
            match StockLimit::to_beat(&self.mover.forest.current.totals, self.aim, bound) {
                Some(limit) => self.tighten(limit),
                None => return found,
            }
        }
    }

    /// Moves until every piece is placed or the budget is spent.
    fn work_pieces_in(&mut self, random: &mut Random, budget: &mut Budget) {
        let mover = &mut self.mover;
        let style = &mut self.style;

        let mut current = style.cost_of(mover);
        let moves_before = self.moves;
        let mut sum_out = 0.0;
        while self.least_out > 0 && !budget.is_spent() {
            self.moves += 1;
            if self.moves.is_multiple_of(MOVES_PER_PENALTY_STEP) {
                update_penalties(mover, style.penalty_growth);
                current = style.cost_of(mover);
            }

            if self.since_shake.age > self.longest_stall {
                mover.shake(random);
                current = style.cost_of(mover);
                self.since_shake = Record::NONE;
            } else {
                // The cost that the move must meet is drawn first, so that a hopeless move can be given up early.
                let limit = current
                    - style.temperature
                        * mover.forest.subproblem.mean_area
                        * libm::log(1.0 - random.share());
                current = try_move(mover, *style, limit, random).unwrap_or(current);
            }

            if mover.forest.current.totals.left_out == self.dust.weight && self.dust.weight > 0 {
                mover.items.extend(std::mem::take(&mut self.dust).items);
                mover.recreate(|_, _| false, random);
                mover.forest.keep();
                style.cool_for_dust();
                current = style.cost_of(mover);
            }

            let out = mover.forest.current.totals.left_out - self.dust.weight;
            self.since_shake.note(out);
            sum_out += out as f64;
            if out < self.least_out {
                self.least_out = out;
                self.nearest = mover.forest.plan();
            }
            budget.count(work::MOVE, 1);
            mover.forest.tally.pay(budget);
        }

        let moves = self.moves - moves_before;
        self.lately_out = if moves > 0 {
            sum_out / moves as f64
        } else {
            f64::INFINITY
        };
    }

    /// Its nearest state, with what that leaves out on sheets of their own. These may be emptier than any before.
    pub fn completed(&self, random: &mut Random, budget: &mut Budget) -> Plan {
        let forest = &self.mover.forest;
        let mut mover = Mover::new(forest.subproblem, &self.nearest, forest.worth);
        mover.recreate(|_, _| false, random);
        let plan = mover.forest.plan();
        mover.forest.tally.pay(budget);
        plan
    }
}

/// A plan as good as `start` or better, after so much `work`. If that saves no stock, it gathers waste on one sheet.
pub fn save_stock(
    subproblem: &Subproblem,
    start: Plan,
    aim: Aim,
    work: u64,
    random: &mut Random,
    budget: &mut Budget,
) -> Plan {
    let totals = start.totals(subproblem);
    let Some(limit) = StockLimit::to_beat(&totals, aim, 0) else {
        return start;
    };

    let mut annealer = Annealer::new(subproblem, &start, aim, limit, None);
    let found = budget.within(work, |budget| {
        annealer.run(totals.left_out, 0, random, budget)
    });

    // A longer search would not complete the state in which a spent budget left this one.
    let completed = (!budget.is_spent()).then(|| annealer.completed(random, budget));
    found
        .into_iter()
        .chain(completed)
        .fold(start, |best, plan| {
            std::cmp::min_by_key(best, plan, |plan| plan.search_rank(subproblem))
        })
}

/// Keeps a move, and gives its cost, if it places everything or costs at most `limit`.
fn try_move(mover: &mut Mover, style: Style, limit: f64, random: &mut Random) -> Option<f64> {
    mover.ruin(random);
    let penalties_out = mover.recreate(
        |penalties_out, worth| style.cost(penalties_out, worth) > limit,
        random,
    );
    let cost =
        penalties_out.map(|penalties_out| style.cost(penalties_out, mover.forest.current.worth));
    let kept = cost.filter(|&cost| cost <= limit || mover.forest.current.totals.left_out == 0);
    match kept {
        Some(_) => mover.forest.keep(),
        None => mover.forest.undo(),
    }
    kept
}

/// Raises the penalties of items that are out, and lets the others fall back toward their areas.
fn update_penalties(mover: &mut Mover, growth: f64) {
    for &item in &mover.items {
        let penalty = &mut mover.penalties[item];
        let area = area(mover.forest.subproblem.items[item].shape.size);
        *penalty += if mover.forest.items_left[item] > 0 {
            growth * area
        } else {
            PENALTY_DECAY * (area - *penalty)
        };
    }
    mover.forest.tally.scores += mover.items.len();
}

/// The least weight that was left out, and the moves since.
#[derive(Clone, Copy)]
struct Record {
    least_out: i64,
    age: usize,
}

impl Record {
    const NONE: Record = Record {
        least_out: i64::MAX,
        age: 0,
    };

    fn note(&mut self, out: i64) {
        if out < self.least_out {
            self.least_out = out;
            self.age = 0;
        } else {
            self.age += 1;
        }
    }
}
