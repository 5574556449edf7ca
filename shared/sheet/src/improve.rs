//! Goal-driven ruin and recreate (Gardeyn and Wauters 2022): demand less stock, then work the left-out pieces back in.

use kerfline_model::sheet::SheetTarget;
use kerfline_search::{Budget, Random};

use crate::anneal::work_pieces_in;
use crate::forest::{Forest, NONE};
use crate::plan::{Plan, Totals};
use crate::problem::Problem;
use crate::recreate::{Allowance, Mover};
use crate::sawing::finish;
use crate::shapes::area;
use crate::tuning::*;
use crate::worth::Worth;

/// What to take less of, once every piece is placed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Aim {
    /// The objective, which can't go under this.
    Measure(i128),
    /// The area of new stock, at the same objective.
    Area,
}

/// Late acceptance (Burke and Bykov 2017): a move may be as bad as the plan was some moves ago.
pub struct History<C> {
    costs: Vec<C>,
    moves: usize,
    current: C,
}

impl<C: Copy + PartialOrd> History<C> {
    pub fn new(current: C, length: usize) -> History<C> {
        History { costs: vec![current; length], moves: 0, current }
    }

    /// The worst cost that the next move may have.
    pub fn limit(&self) -> C {
        let earlier = self.costs[self.moves % self.costs.len()];
        if earlier > self.current { earlier } else { self.current }
    }

    /// Whether a move is kept. It has no cost if it was given up.
    pub fn accepts(&mut self, cost: Option<C>) -> bool {
        let accepted = cost.filter(|&cost| cost <= self.limit());
        if let Some(cost) = accepted {
            let slot = self.moves % self.costs.len();
            self.current = cost;
            if cost < self.costs[slot] {
                self.costs[slot] = cost;
            }
            self.moves += 1;
        }
        accepted.is_some()
    }
}

/// A plan as good as `start` or better. It ends early after `patience` moves that bring the goal no nearer.
pub fn save_stock(
    problem: &Problem,
    start: Plan,
    aim: Aim,
    patience: usize,
    random: &mut Random,
    budget: &mut Budget,
) -> Plan {
    let (mut mover, mut best) = (mover(problem, &start, Worth::as_room(problem.mean_area)), start);
    while let Some(allowance) = tighter(&best.totals(problem), aim) {
        mover.allowance = allowance;
        mover.shed_sheets();
        if !work_pieces_in(&mut mover, &mut best, patience, random, budget) {
            break;
        }
    }
    // What is still out goes on a sheet of its own, which may be emptier than any before.
    mover.allowance = Allowance::ANY;
    mover.recreate(|_, _| false, random);
    let last = mover.forest.plan();
    budget.spend(mover.forest.work);
    if last.promise(problem) < best.promise(problem) { last } else { best }
}

fn tighter(totals: &Totals, aim: Aim) -> Option<Allowance> {
    match aim {
        _ if totals.left_out > 0 => Some(Allowance::ANY),
        Aim::Measure(floor) => {
            (totals.measure > floor).then(|| Allowance { measure: totals.measure - 1, ..Allowance::ANY })
        }
        Aim::Area => {
            (totals.new_area > 0).then(|| Allowance { measure: totals.measure, new_area: totals.new_area - 1 })
        }
    }
}

/// With no more stock than `start`: more on the rack's offcuts, a larger leftover, and less sawing.
pub fn tidy(problem: &Problem, start: Plan, patience: usize, random: &mut Random, budget: &mut Budget) -> Plan {
    let (mut mover, totals) = (mover(problem, &start, Worth::AS_LEFTOVER), start.totals(problem));
    mover.allowance = Allowance { measure: totals.measure, new_area: totals.new_area };
    let (mut fences, most_out) = (Vec::new(), mover.claims_out());
    let (cost, mut best_look) = look(&mut mover.forest, &mut fences);
    let mut history = History::new(cost, TIDY_HISTORY);
    let (mut best_finish, mut best, mut idle) = (finish(problem, &start, budget), start, 0);
    while idle < patience && !budget.is_spent() {
        mover.ruin(random);
        let is_whole = mover.recreate(|claims_out, _| claims_out > most_out, random).is_some();
        let looks = is_whole.then(|| look(&mut mover.forest, &mut fences));
        idle += 1;
        if history.accepts(looks.map(|(cost, _)| cost)) {
            mover.forest.keep();
            if let Some((_, look)) = looks.filter(|&(_, look)| look < best_look) {
                let plan = mover.forest.plan();
                let finish = finish(problem, &plan, budget);
                (best_look, idle) = (look, 0);
                if finish < best_finish {
                    (best, best_finish) = (plan, finish);
                }
            }
        } else {
            mover.forest.undo();
        }
        budget.spend(WORK_PER_MOVE + std::mem::take(&mut mover.forest.work));
    }
    best
}

/// Totals, fence settings, the negated worth of what remains, and a count of strips.
type Look = (Totals, usize, f64, usize);

/// A quick estimate of a plan's finish, twice: by all rooms, which steers the search, and by the largest.
fn look(forest: &mut Forest, fences: &mut Vec<i64>) -> (Look, Look) {
    let counts_fences = forest.problem.target == SheetTarget::Fence && !forest.problem.is_free;
    let (mut largest, mut strips) = (0.0, 0);
    fences.clear();
    for node in forest.nodes.iter().filter(|node| node.size[0] > 0) {
        largest = area(node.room()).max(largest);
        strips += 1 + usize::from(node.free > 0);
        if counts_fences && node.parent != NONE {
            let axis = usize::from(node.axis);
            fences
                .extend((node.size[1 - axis] < forest.node(node.parent).size[1 - axis]).then_some(node.size[1 - axis]));
            if node.item != NONE {
                let length =
                    crate::shapes::turn(forest.problem.items[node.item as usize].shape.size, node.turned)[axis];
                fences.extend((length < node.size[axis]).then_some(length));
            }
        }
    }
    forest.work += forest.nodes.len() * WORK_PER_NODE_VISIT + fences.len() * WORK_PER_FENCE;
    fences.sort_unstable();
    fences.dedup();
    let totals = forest.now.totals;
    let steer = -largest * largest - forest.now.worth;
    ((totals, fences.len(), steer, strips), (totals, fences.len(), -largest, strips))
}

fn mover<'a>(problem: &'a Problem, plan: &Plan, worth: Worth) -> Mover<'a> {
    let mut is_in_play: Vec<bool> = plan.items_left.iter().map(|&left| left > 0).collect();
    plan.batches.iter().flat_map(|batch| &batch.sheet.pieces).for_each(|piece| is_in_play[piece.item] = true);
    let mut forest = Forest::new(problem, worth);
    forest.load_plan(plan);
    Mover::new(forest, (0..problem.items.len()).filter(|&item| is_in_play[item]).collect())
}
