//! Settles the ties between plans that take the same stock, by ruin and recreate.

use kerfline_model::sheet::SheetTarget;
use kerfline_search::{Budget, Random};

use crate::forest::{Forest, NONE, Node};
use crate::late_acceptance::LateAcceptance;
use crate::plan::{Batch, Plan, Totals};
use crate::recreate::Mover;
use crate::sawing::{Bother, FinalScore, Leftover, final_score};
use crate::shapes::{area, turn};
use crate::stock_limit::StockLimit;
use crate::strips::strips;
use crate::subproblem::Subproblem;
use crate::tuning::*;
use crate::work;
use crate::worth::Worth;

/// With just the new stock of `start`: more on the rack's offcuts, a larger leftover, and easier sawing.
pub fn tidy(
    subproblem: &Subproblem,
    start: Plan,
    leftover: Leftover,
    random: &mut Random,
    budget: &mut Budget,
) -> (FinalScore, Plan) {
    let mut mover = Mover::new(subproblem, &ripped(subproblem, &start), Worth::AS_LEFTOVER);
    let totals = start.totals(subproblem);
    mover.stock_limit = StockLimit::of(&totals);

    let mut fences = Vec::new();
    let most_out = mover.penalties_out();
    let first = estimate(&mut mover.forest, leftover, &mut fences, budget);
    let mut best_estimate = first.by_largest_room;
    let mut acceptance = LateAcceptance::new(first.by_all_rooms, TIDY_HISTORY);
    let mut best_score = final_score(subproblem, &start, leftover, budget);
    let mut best = start;
    while !budget.is_spent() {
        mover.ruin(random);
        let is_whole = mover
            .recreate(|penalties_out, _| penalties_out > most_out, random)
            .is_some();

        // Stock that was saved here by luck might not be saved after a longer search.
        let is_tie = is_whole && mover.forest.current.totals.of_stock() == totals.of_stock();
        let estimates = is_tie.then(|| estimate(&mut mover.forest, leftover, &mut fences, budget));
        if acceptance.accepts(estimates.map(|estimates| estimates.by_all_rooms)) {
            mover.forest.keep();
            if let Some(estimates) = estimates
                && estimates.by_largest_room < best_estimate
            {
                best_estimate = estimates.by_largest_room;

                let plan = mover.forest.plan();
                let score = final_score(subproblem, &plan, leftover, budget);
                if score < best_score {
                    best = plan;
                    best_score = score;
                }
            }
        } else {
            mover.forest.undo();
        }

        budget.count(work::MOVE, 1);
        mover.forest.tally.pay(budget);
    }

    (best_score, best)
}

/// The same plan, with each sheet's first strips ripped where the saw can cut it that way.
fn ripped(subproblem: &Subproblem, plan: &Plan) -> Plan {
    let mut plan = plan.clone();
    if subproblem.saw.first_axis.is_none() && subproblem.target != SheetTarget::Leftover {
        for Batch { pattern, .. } in &mut plan.batches {
            let axis = subproblem.stock[pattern.stock].rip_axis();
            if strips(subproblem, pattern, axis).is_some() {
                pattern.axis = axis;
            }
        }
    }
    plan
}

/// A quick guess at a plan's final score, without sawing it. Less is better, field by field.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
struct Estimate {
    totals: Totals,
    fence_settings: usize,
    /// The bother of sawing, less the worth of what remains.
    net_bother: f64,
    strips: usize,
}

#[derive(Clone, Copy)]
struct Estimates {
    /// Steers the search.
    by_all_rooms: Estimate,
    /// Picks the plans that are worth scoring exactly.
    by_largest_room: Estimate,
}

/// `fences` is scratch space.
fn estimate(
    forest: &mut Forest,
    leftover: Leftover,
    fences: &mut Vec<i64>,
    budget: &mut Budget,
) -> Estimates {
    let subproblem = forest.subproblem;
    let counts_fences = subproblem.target == SheetTarget::Fence && !subproblem.is_routed;
    let counts_bother = subproblem.target != SheetTarget::Leftover && !subproblem.is_routed;
    let mut largest = 0.0;
    let mut strips = 0;
    let mut bother = Bother::default();
    fences.clear();
    for node in forest.nodes.iter().filter(|node| node.is_in_use()) {
        largest = area(node.room()).max(largest);
        strips += 1 + usize::from(node.free > 0);
        if counts_bother {
            add_bother(forest, node, &mut bother);
        }
        if counts_fences && node.parent != NONE {
            add_fences(forest, node, fences);
        }
    }

    forest.tally.node_visits += forest.nodes.len();
    budget.count(work::FENCE, fences.len());
    fences.sort_unstable();
    fences.dedup();

    let with_leftover = |area: f64| Estimate {
        totals: forest.current.totals,
        fence_settings: fences.len(),
        net_bother: match leftover {
            Leftover::Counts => bother.as_area(subproblem) - area,
            Leftover::Ignored => bother.as_area(subproblem),
        },
        strips,
    };
    Estimates {
        by_all_rooms: with_leftover(
            ((largest * largest + forest.current.worth.max(0.0)) / 2.0).sqrt(),
        ),
        by_largest_room: with_leftover(largest),
    }
}

fn add_bother(forest: &Forest, node: &Node, bother: &mut Bother) {
    if node.parent == NONE {
        let rip_axis = forest.stock_of(node.sheet).rip_axis();
        bother.crosscut_starts += usize::from(usize::from(node.axis) != rip_axis);
    } else if node.item != NONE {
        // A first strip is as wide as the piece that it starts with. In the next, a piece must leave nothing over.
        let fills_strip = node.depth == 2 && node.free == 0 && node.first == NONE;
        bother.odd_widths += usize::from(node.depth > 1 && !fills_strip);
    }
}

/// The settings that cut a strip from its parent, and its piece from it.
fn add_fences(forest: &Forest, strip: &Node, fences: &mut Vec<i64>) {
    let axis = usize::from(strip.axis);
    let width = strip.size[1 - axis];
    if width < forest.node(strip.parent).size[1 - axis] {
        fences.push(width);
    }

    if strip.item != NONE {
        let shape = &forest.subproblem.items[strip.item as usize].shape;
        let length = turn(shape.size, strip.turned)[axis];
        if length < strip.size[axis] {
            fences.push(length);
        }
    }
}
