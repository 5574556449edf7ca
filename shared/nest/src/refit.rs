//! Chooses the stock first, and then looks for a fit. Each goal is a set of sheets that would beat the best plan's,
//! and the goals that look nearest get the most work.

use kerfline_search::Budget;

use crate::draft::Drafter;
use crate::effort::Effort;
use crate::exchange::{Aim, Exchange};
use crate::group::Group;
use crate::mix::{self, Mix};
use crate::plan::Plan;
use crate::restock;
use crate::tuning::*;

pub struct Refit<'a> {
    group: &'a Group<'a>,
    /// The best plan with its emptiest sheet last, as it was when the goals were set.
    start: Plan,
    /// The mixes that are not yet filled, the likeliest last.
    waiting: Vec<Mix>,
    /// Whether the pieces that the best plan leaves out are yet to become a goal.
    has_waiting_pieces: bool,
    goals: Vec<Goal<'a>>,
    /// The work before which no more lighter ends are handed over.
    next_handover: u64,
}

struct Goal<'a> {
    purpose: Purpose,
    exchange: Exchange<'a>,
    /// The area of its sheets that would stay free, were all of the pool placed.
    spare_area: f64,
    spent: u64,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    /// To place what the best plan leaves out.
    PlaceMore,
    /// To pay less for sheets.
    Cheaper,
    /// To do without the last sheet or, failing that, to leave it less to hold.
    DropLast,
    /// To leave the last sheet less to hold, where it can't be done without.
    LightenLast,
    /// To end on a smaller sheet of the same price.
    SmallerLast,
}

pub enum Finding {
    Plan(Plan),
    /// A plan whose last sheet holds less than the best plan's, though it may need tightening to be shorter.
    LighterEnd(Plan),
}

impl<'a> Refit<'a> {
    pub fn new(
        group: &'a Group<'a>,
        best: &Plan,
        available: &[u32],
        effort: &mut Effort,
    ) -> Refit<'a> {
        let mut start = best.clone();
        start.put_emptiest_last(group);
        let mut waiting = mix::better_mixes(group, &start, available, &mut effort.budget);
        waiting.reverse();

        Refit {
            group,
            waiting,
            has_waiting_pieces: !start.is_complete(),
            start,
            goals: Vec::new(),
            next_handover: 0,
        }
    }

    /// Sets new goals for a new best plan. The search to place more goes on, if the plan is its own.
    pub fn start_again(
        &mut self,
        best: &Plan,
        available: &[u32],
        is_own: bool,
        effort: &mut Effort,
    ) {
        let before = std::mem::replace(self, Refit::new(self.group, best, available, effort));
        if is_own && self.has_waiting_pieces {
            let goals = before.goals.into_iter();
            self.goals = goals
                .filter(|it| it.purpose == Purpose::PlaceMore)
                .collect();
            self.has_waiting_pieces = self.goals.is_empty();
        }
    }

    /// Whether there is a goal that the bounds don't rule out.
    pub fn may_gain(&self) -> bool {
        let waiting = self.waiting.iter().map(|mix| mix.purpose);
        let mut purposes = waiting.chain(self.goals.iter().map(|goal| goal.purpose));
        self.has_waiting_pieces || purposes.any(|purpose| purpose != Purpose::LightenLast)
    }

    /// Its due, as a multiple of compaction's.
    pub fn weight(&self) -> f64 {
        let is_waiting = self.has_waiting_pieces || !self.waiting.is_empty();
        let is_near = |goal: &Goal| goal.distance() < NEAR_GOAL_DISTANCE;
        if self.goals.is_empty() && !is_waiting {
            0.0
        } else if self.start.pieces() > MOST_PIECES_AT_ONCE {
            BIG_ORDER_REFIT_WEIGHT
        } else if is_waiting || self.goals.iter().any(is_near) {
            NEAR_REFIT_WEIGHT
        } else {
            FAR_REFIT_WEIGHT
        }
    }

    pub fn step(&mut self, best: &Plan, available: &[u32], effort: &mut Effort) -> Option<Finding> {
        if std::mem::take(&mut self.has_waiting_pieces) {
            return Some(Finding::Plan(self.begin_placing_more(available, effort)));
        } else if !self.waiting.is_empty() {
            return self.fill_mixes(available, effort).map(Finding::Plan);
        }

        let turn = |index: &usize| self.goals[*index].turn();
        let index = (0..self.goals.len()).min_by(|a, b| turn(a).total_cmp(&turn(b)))?;
        let goal = &mut self.goals[index];
        let start = effort.budget.spent();
        let has_changed = goal.exchange.run_lap(effort);
        goal.spent += effort.budget.spent() - start;

        let plan = &goal.exchange.plan;
        match goal.purpose {
            Purpose::PlaceMore => {
                has_changed.then(|| Finding::Plan(plan.clone().tidied(self.group)))
            }
            _ if plan.is_complete() => {
                let plan = self.goals.swap_remove(index).exchange.plan;
                Some(Finding::Plan(self.finished(plan, available, effort)))
            }
            Purpose::DropLast | Purpose::LightenLast => self.compare_ends(index, best, effort),
            Purpose::Cheaper | Purpose::SmallerLast => None,
        }
    }

    fn begin_placing_more(&mut self, available: &[u32], effort: &mut Effort) -> Plan {
        let mut plan = self.start.clone();
        let drafter = Drafter::for_pieces(self.group, &plan.left);
        effort.draft(|budget| drafter.complete(&mut plan, available, budget));
        if !plan.is_complete() && !plan.patterns.is_empty() {
            self.add_goal(Purpose::PlaceMore, plan.clone());
        }
        plan
    }

    /// Fills the next few mixes side by side, and gives the best that holds everything.
    fn fill_mixes(&mut self, available: &[u32], effort: &mut Effort) -> Option<Plan> {
        let group = self.group;
        let mixes = self
            .waiting
            .split_off(self.waiting.len().saturating_sub(LANE_COUNT));
        let fill =
            |mix: Mix, budget: &mut Budget| (mix.purpose, mix.filled(group, &self.start, budget));
        let work_each = effort.draft_work() / 2;
        let filled = effort
            .search
            .run_lap(mixes, work_each, &mut effort.budget, fill);

        let mut best: Option<Plan> = None;
        for (purpose, plan) in filled {
            if !plan.is_complete() {
                self.add_goal(purpose, plan);
                continue;
            }

            let plan = plan.tidied(group);
            if best.as_ref().is_none_or(|best| plan.beats(group, best)) {
                best = Some(plan);
            }
        }
        best.map(|plan| self.finished(plan, available, effort))
    }

    fn add_goal(&mut self, purpose: Purpose, plan: Plan) {
        let group = self.group;
        let free = |pattern| group.stock_area(pattern) * (1.0 - group.cover(pattern));
        let free_area: f64 = plan.patterns.iter().map(free).sum();
        let aim = match purpose {
            Purpose::PlaceMore => Aim::MostByPriority,
            _ => Aim::All,
        };

        let exchange = Exchange::new(group, plan, aim);
        self.goals.push(Goal {
            purpose,
            spare_area: free_area - exchange.pool_worth(),
            exchange,
            spent: 0,
        });
    }

    /// A goal's plan once its pool is empty, as a plan for the whole group.
    fn finished(&self, plan: Plan, available: &[u32], effort: &mut Effort) -> Plan {
        let mut plan = plan.tidied(self.group);
        plan.left.clone_from(&self.start.left);
        let drafter = Drafter::with_lattices(self.group);
        effort.draft(|budget| restock::end_cheaper(&drafter, &mut plan, available, budget));
        plan
    }

    /// Compares the pool of a goal that has no last sheet with what the best plan's last sheet holds. Whichever
    /// search is behind goes on from the other's plan.
    fn compare_ends(&mut self, index: usize, best: &Plan, effort: &mut Effort) -> Option<Finding> {
        let group = self.group;
        let last = best.patterns.last()?;
        let held = group.part_area(last);
        let exchange = &mut self.goals[index].exchange;
        if last.stock != self.start.patterns.last()?.stock {
            return None;
        }

        if held < LIGHTER_SHARE * exchange.least_worth() {
            let mut plan = best.clone();
            plan.left.fill(0);
            plan.undo_from(best.patterns.len() - 1);
            *exchange = Exchange::new(group, plan, Aim::All);
            return None;
        }

        let pool = exchange.pool_worth();
        let is_lightest = pool <= exchange.least_worth() && pool < LIGHTER_SHARE * held;
        if !is_lightest || effort.budget.spent() < self.next_handover {
            return None;
        }

        self.next_handover = (effort.budget.spent() as f64 * HANDOVER_SPACING) as u64;
        let mut plan = exchange.plan.clone();
        let drafter = Drafter::for_pieces(group, &plan.left);
        let filled = effort.draft(|budget| drafter.fill(last.stock, &plan.left, budget));
        let is_placed = filled.holds_all();
        plan.patterns
            .retain(|pattern| !pattern.placements.is_empty());
        plan.patterns.push(filled.pattern);
        plan.left.clone_from(&self.start.left);
        is_placed.then_some(Finding::LighterEnd(plan))
    }
}

impl Goal<'_> {
    /// How far it is from being met: the least area of its pool, as a share of the free area that must take it.
    fn distance(&self) -> f64 {
        let pool = self.exchange.least_worth();
        let share = pool / (pool + self.spare_area.max(0.0));
        match self.purpose {
            Purpose::PlaceMore => PLACE_MORE_DISTANCE,
            Purpose::Cheaper | Purpose::DropLast => share,
            Purpose::LightenLast | Purpose::SmallerLast => share + TIE_BREAK_DISTANCE,
        }
    }

    /// The goal for which this is least goes next.
    fn turn(&self) -> f64 {
        let distance = self.distance();
        (self.spent + LEAST_LAP_WORK) as f64 * distance * distance
    }
}
