//! A subproblem's first plans. Nothing later leaves out more, so a fix that completes these is sure to work.

use std::collections::BTreeSet;

use kerfline_model::nest::Nests;
use kerfline_search::{Budget, Task};

use crate::draft::{DraftStyle, Drafter};
use crate::group::Group;
use crate::plan::{Plan, Score};
use crate::restock;
use crate::tuning::*;

/// This share of the time for a subproblem's first plans, which is the same however long the search is.
pub fn budget<'a>(task: &Task<'a, Nests>, share: f64) -> Budget<'a> {
    let seconds = FIRST_PLAN_SECONDS * task.share.fraction() * share;
    Budget::new(seconds, task.job_search.listener)
}

/// `report` hears of each group's plan, by the group's index, as soon as there is one.
pub fn plans(
    groups: &[Group],
    available: &[u32],
    report: &dyn Fn(usize, &Plan),
    budget: &mut Budget,
) -> Vec<Plan> {
    let mut best = in_turn(
        groups,
        (0..groups.len()).collect(),
        available,
        report,
        budget,
    );
    let tiers: BTreeSet<usize> = groups
        .iter()
        .flat_map(|group| &group.items)
        .map(|item| item.tier)
        .collect();

    let is_short = |plans: &[Plan]| !plans.iter().all(Plan::is_complete);
    let keep_better = |best: &mut Vec<Plan>, other: Vec<Plan>| {
        if Score::of(groups.iter().zip(&other)).beats(&Score::of(groups.iter().zip(&*best))) {
            *best = other;
        }
    };
    if is_short(&best) && tiers.len() > 1 {
        keep_better(&mut best, by_priority(groups, &tiers, available, budget));
    }
    if is_short(&best) && groups.len() > 1 {
        let backwards = (0..groups.len()).rev().collect();
        keep_better(
            &mut best,
            in_turn(groups, backwards, available, &|_, _| (), budget),
        );
    }
    best
}

/// The stock that the other groups' plans leave to the group at `index`.
fn stock_for(index: usize, groups: &[Group], plans: &[Plan], available: &[u32]) -> Vec<u32> {
    let mut left = available.to_vec();
    for (other, (group, plan)) in groups.iter().zip(plans).enumerate() {
        if other != index {
            left = plan.stock_left(group, &left);
        }
    }

    left
}

/// Plans the groups in the order of `turns`. Each takes the stock that those before it have left.
fn in_turn(
    groups: &[Group],
    turns: Vec<usize>,
    available: &[u32],
    report: &dyn Fn(usize, &Plan),
    budget: &mut Budget,
) -> Vec<Plan> {
    let mut plans: Vec<Plan> = groups
        .iter()
        .map(|group| Plan::new(group.quantities()))
        .collect();
    let pieces = |plan: &Plan| plan.left.iter().map(|&count| u64::from(count)).sum::<u64>();

    let mut available = available.to_vec();
    let mut pieces_left = plans.iter().map(pieces).sum::<u64>();
    for index in turns {
        let group = &groups[index];
        let own = pieces(&plans[index]);
        let work = budget.left() / pieces_left.max(1) * own;
        let report = |plan: &Plan| report(index, plan);
        plans[index] = budget.within(work, |budget| {
            best_draft(group, group.quantities(), &available, &report, budget)
        });
        available = plans[index].stock_left(group, &available);
        pieces_left -= own;
    }

    plans
}

/// Every group's parts of one priority are placed before any of the next.
fn by_priority(
    groups: &[Group],
    tiers: &BTreeSet<usize>,
    available: &[u32],
    budget: &mut Budget,
) -> Vec<Plan> {
    let mut plans: Vec<Plan> = groups
        .iter()
        .map(|group| Plan::new(group.quantities()))
        .collect();
    for &tier in tiers {
        for (index, group) in groups.iter().enumerate() {
            if group.items.iter().any(|item| item.tier == tier) {
                let available = stock_for(index, groups, &plans, available);
                Drafter::with_lattices(group).complete_tier(
                    &mut plans[index],
                    tier,
                    &available,
                    budget,
                );
            }
        }
    }

    plans
}

/// A quick draft in columns, one by the engine, and then others for a while.
pub fn best_draft(
    group: &Group,
    wanted: Vec<u32>,
    available: &[u32],
    report: &dyn Fn(&Plan),
    budget: &mut Budget,
) -> Plan {
    let draft = |style: DraftStyle, budget: &mut Budget| {
        let drafter = Drafter { group, style };
        let mut plan = Plan::new(wanted.clone());
        drafter.complete(&mut plan, available, budget);
        restock::end_cheaper(&drafter, &mut plan, available, budget);
        plan
    };

    let start = budget.spent();
    let styles_work = (budget.left() as f64 * STYLES_SHARE) as u64;
    let usual = DraftStyle {
        uses_lattices: group.items.iter().any(|item| !item.lattices.is_empty()),
        ..DraftStyle::default()
    };
    let quick = budget.within_share(COLUMNS_SHARE, |budget| draft(usual.in_columns(), budget));
    report(&quick);

    // The engine seldom gets through a big order, unless its sheets repeat, and then it needs little time.
    let is_big = wanted.iter().sum::<u32>() as usize > MOST_PIECES_AT_ONCE;
    let share = if is_big { BIG_ORDER_ENGINE_SHARE } else { 1.0 };
    let mut best = budget.within_share(share, |budget| draft(usual, budget));
    best.keep_better(group, quick);
    if !best.is_complete()
        && let Some(other) = scarce_first(
            &Drafter {
                group,
                style: usual,
            },
            &wanted,
            available,
            budget,
        )
    {
        best.keep_better(group, other);
    }
    report(&best);

    let styles = other_styles(group, usual, available, &best);
    budget.within(
        styles_work.saturating_sub(budget.spent() - start),
        |budget| {
            for style in styles {
                if !budget.is_spent() {
                    best.keep_better(group, draft(style, budget));
                }
            }
        },
    );
    best
}

/// A draft that begins with the items that only limited stock holds, so that others don't take it from them.
/// There is none if all items are alike in that.
fn scarce_first(
    drafter: &Drafter,
    wanted: &[u32],
    available: &[u32],
    budget: &mut Budget,
) -> Option<Plan> {
    let group = drafter.group;
    let mut plan = Plan::new(wanted.to_vec());
    let held_back = plan.hold_back(|item| {
        let mut stock_types = group.stock_types.iter().zip(&group.items[item].may_fit);
        stock_types.any(|(stock_type, &fits)| fits && stock_type.is_ample(available))
    });
    if plan.is_complete() || plan.left == wanted {
        return None;
    }

    drafter.complete(&mut plan, available, budget);
    plan.put_back(held_back);
    drafter.complete(&mut plan, available, budget);
    Some(plan)
}

/// The styles to try after the usual one.
fn other_styles(
    group: &Group,
    usual: DraftStyle,
    available: &[u32],
    draft: &Plan,
) -> Vec<DraftStyle> {
    let mut styles = Vec::new();
    if usual.uses_lattices {
        styles.push(DraftStyle::default());
    }

    // Each of a few kinds of new stock takes a turn as the favourite, in every style that it would get on its own.
    let is_new = |&stock: &usize| {
        let stock_type = &group.stock_types[stock];
        !stock_type.use_first && !group.is_dominated[stock] && available[stock_type.row] > 0
    };
    let new_stock: Vec<usize> = (0..group.stock_types.len()).filter(is_new).collect();
    if new_stock.len() > 1 {
        let stride = new_stock.len().div_ceil(MOST_STOCK_CHOICES);
        for style in [vec![usual, usual.in_columns()], styles.clone()].concat() {
            for &stock in new_stock.iter().step_by(stride) {
                styles.push(DraftStyle {
                    favourite: Some(stock),
                    ..style
                });
            }
        }
    }

    // Where stock is short, more may fit if the largest items go last.
    if !draft.is_complete() {
        for passed_over in 1..=MOST_PASSED_OVER.min(group.items.len() - 1) {
            styles.push(DraftStyle {
                passed_over,
                ..DraftStyle::default()
            });
        }
    }

    styles
}
