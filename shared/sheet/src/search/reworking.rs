//! Laps in which each lane works on a window of the best plan.

use kerfline_search::{Budget, Random};

use super::Searcher;
use crate::plan::Plan;
use crate::stock_limit::Aim;
use crate::tuning::*;
use crate::windows::{self, Windows};
use crate::{anneal, router};

/// What one lane starts from.
pub struct Window {
    pub plan: Plan,
    /// Whether it has the emptiest sheet.
    pub is_first: bool,
}

/// How a lap is laid out.
pub struct Lap {
    pub lanes: usize,
    pub windows: Windows,
    pub work_each: u64,
}

impl Searcher<'_> {
    /// As many windows of about so many pieces as the plan has room for, with the same number of lanes on each.
    pub(super) fn windows(&self, lanes: usize, pieces: usize) -> Windows {
        let most =
            (self.best.sheets() / FEWEST_WINDOW_SHEETS).min(self.subproblem.pieces() / pieces);
        let count = (1..=most.min(lanes)).rfind(|&count| lanes.is_multiple_of(count));
        Windows {
            count: count.unwrap_or(1),
            pieces,
        }
    }

    /// A plan, with each window replaced by the lowest ranked of what its lanes make of it.
    pub(super) fn reworked<R: Ord + Send>(
        &mut self,
        mut plan: Plan,
        lap: Lap,
        budget: &mut Budget,
        improve: impl Fn(Window, &mut Random, &mut Budget) -> (R, Plan) + Sync,
    ) -> Plan {
        let subproblem = self.subproblem;
        let taken = windows::take(
            subproblem,
            &mut plan,
            lap.windows,
            &mut self.laps.random(),
            budget,
        );
        let lanes_each = lap.lanes / taken.len();
        let window = |lane: usize| Window {
            plan: taken[lane / lanes_each].clone(),
            is_first: lane < lanes_each,
        };

        let lanes = (0..lap.lanes).map(window).collect();
        let mut results = self
            .laps
            .run(lanes, lap.work_each, budget, improve)
            .into_iter();
        for _ in &taken {
            if let Some((_, best)) = results
                .by_ref()
                .take(lanes_each)
                .min_by(|a, b| a.0.cmp(&b.0))
            {
                windows::put_back(subproblem, &mut plan, best);
            }
        }
        plan
    }

    /// Takes the best plan out, for a lap that can only improve it.
    pub(super) fn take_best(&mut self) -> Plan {
        std::mem::replace(&mut self.best, Plan::empty(self.subproblem))
    }

    /// A short ruin and recreate on each window.
    pub(super) fn rework_windows(&mut self, aim: Aim, budget: &mut Budget) {
        let subproblem = self.subproblem;
        let lanes = self.lanes(budget);
        let pieces = WINDOW_PIECES / 2 + self.laps.random().below(WINDOW_PIECES);
        let lap = Lap {
            lanes,
            windows: self.windows(lanes, pieces),
            work_each: u64::MAX,
        };

        let plan = self.take_best();
        self.best = self.reworked(plan, lap, budget, |window, random, budget| {
            let plan =
                anneal::save_stock(subproblem, window.plan, aim, WINDOW_WORK, random, budget);
            (plan.search_rank(subproblem), plan)
        });
    }

    /// Tries to save a sheet with patterns that only a router can cut.
    pub(super) fn route(&mut self, work_each: u64, budget: &mut Budget) {
        let subproblem = self.subproblem;
        let lanes = self.lanes(budget);
        let pieces = if self.is_small() {
            2 * MOST_PIECES_AT_ONCE
        } else {
            WINDOW_PIECES
        };
        let lap = Lap {
            lanes,
            windows: self.windows(lanes, pieces),
            work_each,
        };

        let plan = self.take_best();
        self.best = self.reworked(
            plan,
            lap,
            budget,
            |Window { mut plan, .. }, random, budget| {
                if !plan.has_crowded_sheet() {
                    plan = router::save_sheet(subproblem, plan, random, budget);
                }
                (plan.totals(subproblem), plan)
            },
        );
    }
}
