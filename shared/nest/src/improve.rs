//! Makes one group's plan better, a short step at a time. Three methods take turns, and all start from the best plan.

use kerfline_model::plan::Stopped;

use crate::bounds::Demand;
use crate::compaction::{self, Compaction};
use crate::effort::Effort;
use crate::group::Group;
use crate::lots::Lots;
use crate::plan::{Plan, Score};
use crate::refit::{Finding, Refit};
use crate::restock;
use crate::tuning::*;
use crate::work;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Method {
    /// Fits the pieces on cheaper stock, or more of them on the same.
    Refit,
    /// Shortens the last sheet or the roll.
    Compaction,
    /// Plans a big order again, in lots that are repeated.
    Lots,
}

const METHODS: [Method; 3] = [Method::Refit, Method::Compaction, Method::Lots];

pub struct Improver<'a> {
    pub group: &'a Group<'a>,
    pub best: Plan,
    pub effort: Effort<'a>,
    refit: Refit<'a>,
    /// It is made when its turn comes.
    compaction: Option<Compaction<'a>>,
    may_compact: bool,
    lots: Option<Lots<'a>>,
    /// For each method, the work that it has had, each step's divided by the method's weight at the time.
    served: [f64; METHODS.len()],
    /// The work that was done when the best plan last made a real gain.
    last_gain: u64,
    /// Whether the best plan's sheets are known to be the cheapest.
    is_proven: bool,
}

impl<'a> Improver<'a> {
    /// Here and below, `available` is all the stock that the group may have, including what its plan has taken.
    pub fn new(
        group: &'a Group<'a>,
        plan: Plan,
        available: &[u32],
        mut effort: Effort<'a>,
    ) -> Improver<'a> {
        Improver {
            group,
            refit: Refit::new(group, &plan, available, &mut effort),
            compaction: None,
            may_compact: compaction::may_gain(group, &plan),
            lots: Lots::new(group, &plan),
            served: [0.0; METHODS.len()],
            last_gain: effort.budget.spent(),
            is_proven: is_proven(group, &plan, available),
            best: plan,
            effort,
        }
    }

    pub fn score(&self) -> Score {
        Score::of([(self.group, &self.best)])
    }

    /// Whether it is a small order that might yet go on cheaper sheets, and has several sizes to choose from.
    pub fn is_choosing_sizes(&self) -> bool {
        let group = self.group;
        let stock_types = group.stock_types.iter().zip(&group.is_dominated);
        let mut sizes =
            stock_types.filter(|(it, is_dominated)| it.is_new_sheet() && !**is_dominated);
        !self.is_proven && group.pieces <= MOST_PIECES_GIVEN_EXTRA && sizes.nth(1).is_some()
    }

    /// Why it wants no more steps, if it doesn't.
    pub fn end(&self) -> Option<Stopped> {
        if !self.may_compact && !self.refit.may_gain() && self.lots.is_none() {
            return Some(Stopped::Optimal);
        }

        let pieces = u64::from(self.group.pieces);
        let mut patience = SETTLING_WORK * pieces * pieces;
        if !self.is_proven {
            patience = patience.saturating_mul(pieces.div_ceil(PIECES_PER_EXTRA_PATIENCE));
        }
        let in_vain = self.effort.budget.spent() - self.last_gain;
        (in_vain > patience.max(self.last_gain)).then_some(Stopped::Settled)
    }

    /// Gives one step to the method that has had the least of its due. True if the best plan is now better.
    pub fn step(&mut self, available: &[u32]) -> bool {
        let served = |method: &Method| self.served[*method as usize];
        let active = METHODS.into_iter().filter(|&it| self.weight(it) > 0.0);
        let Some(method) = active.min_by(|a, b| served(a).total_cmp(&served(b))) else {
            return false;
        };

        // A method that has lain idle is owed nothing for that time.
        let least = served(&method);
        self.served = self.served.map(|served| served.max(least));

        let weight = self.weight(method);
        let start = self.effort.budget.spent();
        self.effort.budget.count(work::LAP, 1);
        let found = self.run(method, available);
        let is_better = found.is_some_and(|plan| self.offer(plan, method, available));
        self.served[method as usize] += (self.effort.budget.spent() - start) as f64 / weight;
        is_better
    }

    /// Takes up stock that another group has given back.
    pub fn stock_grew(&mut self, available: &[u32]) {
        if !self.best.is_complete() || !self.is_proven {
            self.refit = Refit::new(self.group, &self.best, available, &mut self.effort);
            self.last_gain = self.effort.budget.spent();
        }
    }

    fn weight(&self, method: Method) -> f64 {
        match method {
            Method::Refit => self.refit.weight(),
            Method::Compaction if self.may_compact => 1.0,
            Method::Compaction => 0.0,
            Method::Lots => self.lots.as_ref().map_or(0.0, Lots::weight),
        }
    }

    fn run(&mut self, method: Method, available: &[u32]) -> Option<Plan> {
        match method {
            Method::Refit => match self.refit.step(&self.best, available, &mut self.effort)? {
                Finding::Plan(plan) => Some(plan),
                Finding::LighterEnd(plan) => {
                    self.compaction = Compaction::new(self.group, &plan, &mut self.effort);
                    Some(plan)
                }
            },
            Method::Compaction => self.compact(),
            Method::Lots => {
                let lots = self.lots.as_mut()?;
                let found = lots.step(&self.best, available, &mut self.effort);
                self.lots.take_if(|lots| lots.has_given_up());
                found
            }
        }
    }

    fn compact(&mut self) -> Option<Plan> {
        if self.compaction.is_none() {
            self.compaction = Compaction::new(self.group, &self.best, &mut self.effort);
            self.may_compact = self.compaction.is_some();
        }

        let found = self.compaction.as_mut()?.step(&mut self.effort);
        self.compaction.take_if(|it| it.is_finished());
        found
    }

    /// Keeps a plan if it is the best so far, and starts the methods again where it has overtaken them.
    fn offer(&mut self, mut plan: Plan, finder: Method, available: &[u32]) -> bool {
        let group = self.group;
        debug_assert!(plan.accounts_for(group));
        self.effort
            .budget
            .count(work::PIECE, 2 * plan.pieces() + available.len());

        let is_cut_down = restock::cut_down(group, &mut plan, available);
        if !plan.is_within(group, available) || !plan.beats(group, &self.best) {
            return false;
        }

        let before = std::mem::replace(&mut self.best, plan);
        let best = &self.best;
        let has_other_stock = best.sorted_stock() != before.sorted_stock();
        let is_recast = has_other_stock || best.left != before.left;
        if is_recast || best.end_length(group) < before.end_length(group) - LEAST_GAIN_MM {
            self.last_gain = self.effort.budget.spent();
        }

        if finder != Method::Compaction || is_cut_down {
            self.compaction = None;
        }
        if self.compaction.is_none() {
            self.may_compact = compaction::may_gain(group, best);
        }
        if is_recast {
            self.is_proven = is_proven(group, best, available);
        }
        if finder == Method::Lots || is_recast {
            let is_own = finder == Method::Refit && !has_other_stock;
            self.refit
                .start_again(best, available, is_own, &mut self.effort);
        }
        true
    }
}

fn is_proven(group: &Group, plan: &Plan, available: &[u32]) -> bool {
    let price = plan.price(group);
    let has_roll = plan
        .patterns
        .iter()
        .any(|it| group.stock_type(it).is_roll());
    plan.is_complete() && !has_roll && Demand::of_group(group, available).least_price() >= price
}
