//! The search round obstacles. The usual methods plan the relaxed subproblem, and this one follows them: it mends
//! each plan that saves stock, and has laps of its own while mending loses something or there are pins to fill round.

mod ties;

use kerfline_search::{Budget, Search, Solution};

use super::reworking::Lap;
use super::turns::{Methods, patience};
use super::{FIRST_TIDY_STREAM, Searcher, Shares};
use crate::in_place::{Goal, Obstacles, Relaxed, mend, save_stock};
use crate::laps::Laps;
use crate::plan::Plan;
use crate::stock_limit::Aim;
use crate::subproblem::Subproblem;
use crate::tuning::*;
use crate::windows::Windows;
use crate::{bounds, greedy, work};

/// The follower's random streams are its own.
const FIRST_FOLLOWING_STREAM: u64 = 2 * FIRST_TIDY_STREAM;
const FIRST_GATHERING_STREAM: u64 = 3 * FIRST_TIDY_STREAM;

/// Searches on from `best`. `report` hears of the work spent and the best plan.
pub fn improve(
    whole: &Subproblem,
    obstacles: &Obstacles,
    best: Plan,
    search: &Search,
    report: &dyn Fn(u64, &Plan),
    budget: &mut Budget,
) -> Solution<Plan> {
    let relaxed = Relaxed::new(whole, obstacles, &best);
    let mut follower = Follower::new(whole, obstacles, best, search, budget);
    let shares = Shares::new(whole, budget);

    let mut leader = relaxed
        .as_ref()
        .filter(|_| !budget.is_spent())
        .map(|relaxed| {
            let first = greedy::first_plan(&relaxed.subproblem, budget);
            let searcher = Searcher::new(&relaxed.subproblem, first, search, budget);
            follower.mended_stock = searcher.best.totals(searcher.subproblem).of_stock();
            (relaxed, Methods::new(&searcher), searcher)
        });

    let is_cut_short = budget.within_share(shares.for_stock, |budget| {
        if let Some((relaxed, methods, leader)) = &mut leader {
            let mut after_lap = |leader: &mut Searcher, budget: &mut Budget| {
                follower.follow(relaxed, leader, budget);
                report(budget.spent(), &follower.searcher.best);
            };
            methods.take_turns(leader, &mut after_lap, budget);
            follower.catch_up(relaxed, leader, budget);
        }

        let leader = leader.as_ref().map(|(.., leader)| leader);
        follower.go_on_alone(leader, report, budget);
        follower.searcher.laps.are_over(budget)
    });

    budget.within(shares.most_tidy_work, |budget| {
        let is_tidy = leader.is_some_and(|(relaxed, methods, mut leader)| {
            leader.laps = Laps::new(*search, FIRST_TIDY_STREAM);
            follower.take_tidied(relaxed, &methods, leader, shares.aims_at_ties, budget)
        });
        if !is_tidy || follower.has_pins {
            follower.searcher.laps = Laps::new(*search, FIRST_GATHERING_STREAM);
            follower.gather_leftovers(budget);
        }
    });

    report(budget.spent(), &follower.searcher.best);
    follower.searcher.solution(is_cut_short, budget)
}

struct Follower<'a> {
    /// Of the whole subproblem.
    searcher: Searcher<'a>,
    obstacles: &'a Obstacles,
    has_pins: bool,
    can_save_area: bool,
    /// The stock of the latest relaxed plan to be mended.
    mended_stock: (i64, i128, i128),
    mending_work: u64,
    laps: usize,
    /// The work that its own laps may have before the leader's next.
    credit: f64,
    /// What the budget had spent when the leader's latest lap began.
    lap_began: u64,
}

impl<'a> Follower<'a> {
    fn new(
        whole: &'a Subproblem,
        obstacles: &'a Obstacles,
        best: Plan,
        search: &Search<'a>,
        budget: &mut Budget,
    ) -> Follower<'a> {
        let mut searcher = Searcher::new(whole, best, search, budget);
        let by_area = bounds::least_price_of_free_area(whole, obstacles);
        searcher.least_price = searcher.least_price.max(by_area);
        searcher.laps = Laps::new(*search, FIRST_FOLLOWING_STREAM);

        Follower {
            searcher,
            obstacles,
            has_pins: obstacles.faces.iter().any(|face| face.pinned.is_some()),
            can_save_area: whole.can_save_area(),
            mended_stock: Default::default(),
            mending_work: 0,
            laps: 0,
            credit: 0.0,
            lap_began: budget.spent(),
        }
    }

    fn stock(&self) -> (i64, i128, i128) {
        self.searcher
            .best
            .totals(self.searcher.subproblem)
            .of_stock()
    }

    fn is_behind(&self, leader: &Searcher) -> bool {
        leader.best.totals(leader.subproblem).of_stock() < self.stock()
    }

    /// Pins leave room that the leader knows nothing of.
    fn has_more_to_gain(&self, leader: &Searcher) -> bool {
        let is_settled = self.searcher.is_proven() && !self.can_save_area;
        !is_settled && (self.has_pins || self.is_behind(leader))
    }

    /// Takes its turn after one of the leader's laps.
    fn follow(&mut self, relaxed: &Relaxed, leader: &mut Searcher, budget: &mut Budget) {
        let lap_work = budget.spent() - self.lap_began;
        if self.mending_work as f64 <= MENDING_WORK_SHARE * budget.spent() as f64 {
            self.catch_up(relaxed, leader, budget);
        }

        let share = match (self.is_behind(leader), self.has_pins) {
            (true, _) => BEHIND_SHARE,
            (false, true) if self.searcher.is_small() => 1.0,
            (false, true) => LARGE_PINNED_SHARE,
            (false, false) => 0.0,
        };
        self.credit += share * lap_work as f64;
        while self.credit > 0.0 && !leader.laps.are_over(budget) && self.has_more_to_gain(leader) {
            let before = budget.spent();
            self.run_lap(budget);
            self.credit -= (budget.spent() - before) as f64;
            if self.searcher.laps.are_over(budget) {
                leader.laps.cut_short();
            }
        }
        self.lap_began = budget.spent();
    }

    /// Learns the leader's bound, and mends its plan if that has saved stock. A lap that was cut short may have found a
    /// plan that a longer search never sees, so that one is not mended.
    fn catch_up(&mut self, relaxed: &Relaxed, leader: &Searcher, budget: &mut Budget) {
        if !self.has_pins {
            self.searcher.least_price = self.searcher.least_price.max(leader.least_price);
        }
        if leader.laps.are_over(budget) {
            return self.searcher.laps.cut_short();
        }

        let stock = leader.best.totals(leader.subproblem).of_stock();
        if stock < self.mended_stock && stock < self.stock() {
            let before = budget.spent();
            let whole = self.searcher.subproblem;
            let mended = mend(whole, self.obstacles, relaxed, &leader.best, budget);
            self.searcher.consider(mended.plan, budget);
            self.mended_stock = stock;
            self.mending_work += budget.spent() - before;
        }
    }

    /// Runs laps once the leader has stopped, until the plan is proven, the search has settled or the budget is spent.
    fn go_on_alone(
        &mut self,
        leader: Option<&Searcher>,
        report: &dyn Fn(u64, &Plan),
        budget: &mut Budget,
    ) {
        let mut last_gain_at = budget.spent();
        while !self.searcher.laps.are_over(budget)
            && leader.is_some_and(|leader| self.has_more_to_gain(leader))
            && budget.spent() - last_gain_at
                <= patience(&self.searcher).saturating_mul(REFIT_PATIENCE)
        {
            let stock = self.stock();
            self.run_lap(budget);
            if self.stock() < stock {
                last_gain_at = budget.spent();
            }
            report(budget.spent(), &self.searcher.best);
        }
    }

    /// How a lap's lanes share the plan. One with few pieces is worked on whole.
    fn windows(&mut self, lanes: usize) -> Windows {
        if self.searcher.subproblem.pieces() <= MOST_PIECES_REFITTED {
            return Windows {
                count: 1,
                pieces: 2 * MOST_PIECES_REFITTED,
            };
        }

        let half = MOST_PIECES_REFITTED / 2;
        let pieces = half / 2 + self.searcher.laps.random().below(half);
        self.searcher.windows(lanes, pieces)
    }

    fn run_lap(&mut self, budget: &mut Budget) {
        let whole = self.searcher.subproblem;
        let obstacles = self.obstacles;
        let lanes = self.searcher.lanes(budget);
        let lap = Lap {
            lanes,
            windows: self.windows(lanes),
            work_each: u64::MAX,
        };

        self.laps += 1;
        let is_for_area = self.searcher.is_proven() || self.laps.is_multiple_of(LAPS_PER_AREA_LAP);
        let longest = if whole.pieces() <= MOST_PIECES_REFITTED {
            LONGEST_ANNEALING_LAP
        } else {
            REFIT_WINDOW_WORK
        };
        let goal = Goal {
            aim: if self.can_save_area && is_for_area {
                Aim::Area
            } else {
                Aim::Measure
            },
            gap: self.searcher.best.totals(whole).measure - self.searcher.bound(),
            work: (budget.spent() / REFIT_LAPS_PER_SEARCH).clamp(SHORTEST_LAP, longest),
        };

        let plan = self.searcher.take_best();
        budget.count(work::BATCH, plan.batches.len() + whole.items.len());
        self.searcher.best = self
            .searcher
            .reworked(plan, lap, budget, |window, random, budget| {
                let mut plan = window.plan;
                if !plan.has_crowded_sheet() {
                    plan = save_stock(whole, obstacles, plan, goal, random, budget);
                }
                (plan.search_rank(whole), plan)
            });
    }
}
