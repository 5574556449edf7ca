//! The last stage of a search round obstacles: settling the ties between plans that take the same stock.

use kerfline_search::Budget;

use super::Follower;
use crate::in_place::{Relaxed, gather_leftover, mend};
use crate::search::Searcher;
use crate::search::reworking::Lap;
use crate::search::turns::Methods;
use crate::tuning::*;

impl Follower<'_> {
    /// Lets the leader settle its ties, and takes its plan if the obstacles spoil none of it. Says whether it did.
    pub(super) fn take_tidied(
        &mut self,
        relaxed: &Relaxed,
        methods: &Methods,
        mut leader: Searcher,
        aims_at_ties: bool,
        budget: &mut Budget,
    ) -> bool {
        if budget.is_spent() || leader.best.totals(leader.subproblem).of_stock() != self.stock() {
            return false;
        }

        let is_flawless = self.obstacles.faces.iter().all(|it| it.defects.is_empty());
        let share = if is_flawless && !self.has_pins {
            1.0
        } else {
            LEADER_TIDY_SHARE
        };
        budget.within_share(share, |budget| {
            leader.finish(methods.nearest(), aims_at_ties, budget)
        });

        let whole = self.searcher.subproblem;
        let mended = mend(whole, self.obstacles, relaxed, &leader.best, budget);
        let totals = mended.plan.totals(whole);
        let best = self.searcher.best.totals(whole);
        let is_taken = mended.is_intact && totals.of_stock() == best.of_stock() && totals <= best;
        if is_taken {
            self.searcher.best = mended.plan;
        }
        is_taken
    }

    pub(super) fn gather_leftovers(&mut self, budget: &mut Budget) {
        let whole = self.searcher.subproblem;
        let obstacles = self.obstacles;
        let pieces = whole.pieces().min(MOST_PIECES_REFITTED) as u64;
        for _ in 0..GATHERING_LAPS {
            if self.searcher.laps.are_over(budget) || self.searcher.best.batches.is_empty() {
                return;
            }

            let lap = Lap {
                lanes: LANES,
                windows: self.windows(LANES),
                work_each: pieces * TIDY_WORK_PER_PIECE,
            };
            let plan = self.searcher.take_best();
            self.searcher.best =
                self.searcher
                    .reworked(plan, lap, budget, |window, random, budget| {
                        if window.plan.has_crowded_sheet() {
                            (Default::default(), window.plan)
                        } else {
                            gather_leftover(whole, obstacles, window.plan, random, budget)
                        }
                    });
        }
    }
}
