//! Spends a group's time on its first plan: to place what is left out, then to use less stock.

use std::collections::BTreeSet;

use kerfline_model::report::Stopped;
use kerfline_search::{Budget, WORK_PER_SECOND};

use crate::bounds::{self, Demand};
use crate::draft::{Drafter, Style};
use crate::effort::Effort;
use crate::group::{Group, Item};
use crate::plan::Plan;
use crate::problem::UNLIMITED;
use crate::tuning::{
    BEFORE_RESTOCK_SHARE, BORROWING_SHARE, DRAFT_SHARE, MOST_INSERT_SECONDS, MOST_PIECES_AT_ONCE,
    MOST_PIECES_TIGHTENED, RESTOCK_SHARE, SQUEEZE_SHARE, WINDOW_PIECES, WINDOW_SECONDS,
};
use crate::{lots, restock};

/// `stock` is all that the group may have, with what its plan has.
pub fn improve(group: &Group, plan: &mut Plan, stock: &[u32], effort: &mut Effort) {
    let drafter = Drafter { group, style: Style { is_seeded: true, ..Style::default() } };
    if !plan.is_complete() {
        place_more(&drafter, plan, stock, effort);
    }
    if plan.pieces() > MOST_PIECES_AT_ONCE && plan.is_complete() {
        lots::replan(group, plan, stock, effort);
    }
    let mut is_settled = false;
    if restock::has_cheaper(group, plan) {
        tighten(group, plan, BEFORE_RESTOCK_SHARE, effort);
        let (before, stopped) = (plan.sheets.clone(), effort.stopped);
        effort.spend(RESTOCK_SHARE, |budget| restock::end_cheaper(&drafter, plan, stock, true, budget));
        is_settled = stopped != Stopped::Budget && plan.sheets == before;
    }
    if !is_settled {
        tighten(group, plan, if plan.is_complete() { 1.0 } else { 1.0 - DRAFT_SHARE }, effort);
    }
    if !plan.is_complete() {
        effort.spend(1.0, |budget| drafter.complete(plan, stock, budget));
    }
    effort.report(group, plan);
}

/// All of a plan at once, or else its emptiest sheets, a few at a time, for as long as that gains.
fn tighten(group: &Group, plan: &mut Plan, share: f64, effort: &mut Effort) {
    if plan.pieces() <= MOST_PIECES_AT_ONCE {
        let tightened = effort.tighten(group, plan, 0, share, true);
        plan.keep_better(group, tightened);
        return;
    }
    let reserve = effort.seconds_left * (1.0 - share);
    let windows = ((effort.seconds_left * share / WINDOW_SECONDS) as usize).clamp(1, plan.sheets.len().div_ceil(3));
    for windows_left in (1..=windows).rev() {
        let mut sorted = plan.clone();
        let fullness = |sheet: &_| (lots::density(group, std::slice::from_ref(sheet)) * 1e9) as u64;
        sorted.sheets.sort_by_cached_key(|sheet| {
            (!group.place(sheet).use_first, group.place(sheet).is_roll(), std::cmp::Reverse(fullness(sheet)))
        });
        let Some(first) = window_start(&sorted) else { return };
        let share = effort.share_above(reserve) / windows_left as f64;
        let tightened = effort.tighten(group, &sorted, first, share, true);
        if !plan.keep_better(group, tightened) {
            return effort.stop(if windows_left > 1 { Stopped::Settled } else { effort.stopped });
        }
    }
}

/// The last two sheets, and more while they have few pieces. Fewer, if the engine couldn't cope.
fn window_start(plan: &Plan) -> Option<usize> {
    let mut pieces = 0;
    let window = plan.sheets.iter().rev().enumerate().take_while(|(taken, sheet)| {
        pieces += sheet.poses.len();
        pieces <= if *taken < 2 { MOST_PIECES_TIGHTENED } else { WINDOW_PIECES }
    });
    Some(window.count()).filter(|count| *count > 0).map(|count| plan.sheets.len() - count)
}

fn place_more(drafter: &Drafter, plan: &mut Plan, stock: &[u32], effort: &mut Effort) {
    let group = drafter.group;
    effort.spend(DRAFT_SHARE, |budget| drafter.complete(plan, stock, budget));
    let demand = Demand::new(group, group.quantities(), |room| stock[group.places[room].row]);
    if !plan.is_complete() && !demand.is_short() && plan.pieces() <= MOST_PIECES_AT_ONCE {
        borrow_sheets(drafter, plan, stock, effort);
    }
    let tiers = group.items.iter().zip(&plan.left).filter(|(_, left)| **left > 0).map(|(item, _)| item.tier);
    let mut tiers: BTreeSet<usize> = tiers.collect();
    while let Some(tier) = tiers.pop_first().filter(|_| effort.seconds_left > 0.0 && !effort.is_interrupted()) {
        let fuller = effort.spend(SQUEEZE_SHARE, |budget| squeeze_tier(drafter, plan.clone(), tier, stock, budget));
        plan.keep_better(group, fuller);
        effort.report(group, plan);
    }
}

/// Puts the rest on sheets that there aren't, tightens all, and then gives those sheets back.
fn borrow_sheets(drafter: &Drafter, plan: &mut Plan, stock: &[u32], effort: &mut Effort) {
    let (group, mut rest) = (drafter.group, Plan::new(plan.left.clone()));
    effort.spend(DRAFT_SHARE, |budget| drafter.complete(&mut rest, &vec![UNLIMITED; stock.len()], budget));
    let whole = Plan { sheets: [plan.sheets.clone(), rest.sheets].concat(), left: rest.left };
    let has_roll = whole.sheets.iter().any(|sheet| group.place(sheet).is_roll());
    if has_roll || whole.pieces() > MOST_PIECES_AT_ONCE || bounds::least_of(group, &whole.sheets).0 > plan.sheets.len()
    {
        return;
    }
    let (mut tightened, mut stock_left) = (effort.tighten(group, &whole, 0, BORROWING_SHARE, false), stock.to_vec());
    let in_stock = tightened.sheets.iter().take_while(|sheet| {
        let count = &mut stock_left[group.place(sheet).row];
        count.checked_sub(1).map(|less| *count = less).is_some()
    });
    tightened.undo_from(in_stock.count());
    effort.spend(DRAFT_SHARE, |budget| drafter.complete(&mut tightened, stock, budget));
    plan.keep_better(group, tightened);
}

/// Takes off all that has a lower priority, pushes in what it can of this one, and puts the rest back in the gaps.
fn squeeze_tier(drafter: &Drafter, mut plan: Plan, tier: usize, stock: &[u32], budget: &mut Budget) -> Plan {
    let group = drafter.group;
    for sheet in &mut plan.sheets {
        sheet
            .poses
            .extract_if(.., |pose| group.items[pose.item].tier > tier)
            .for_each(|pose| plan.left[pose.item] += 1);
    }
    let first = if plan.pieces() <= MOST_PIECES_AT_ONCE { Some(0) } else { window_start(&plan) };
    let first = first.unwrap_or(plan.sheets.len());
    for &item in group.by_size.iter().filter(|&&item| group.items[item].tier == tier) {
        while plan.left[item] > 0 && !budget.is_spent() && push_in(group, &mut plan, first, item, budget) {
            plan.left[item] -= 1;
        }
    }
    let tiers: BTreeSet<usize> = group.items.iter().map(|item| item.tier).filter(|lower| *lower > tier).collect();
    for lower in tiers {
        let own = |(item, left): (&Item, &mut u32)| if item.tier == lower { std::mem::take(left) } else { 0 };
        let wanted = group.items.iter().zip(&mut plan.left).map(own).collect();
        let others = std::mem::replace(&mut plan.left, wanted);
        drafter.complete(&mut plan, stock, budget);
        plan.left.iter_mut().zip(others).for_each(|(left, others)| *left += others);
    }
    plan.sheets.retain(|sheet| !sheet.poses.is_empty());
    plan
}

fn push_in(group: &Group, plan: &mut Plan, first: usize, item: usize, budget: &mut Budget) -> bool {
    let mut window = plan.sheets[first..].to_vec();
    let mut counts = vec![0; group.items.len()];
    window.iter().flat_map(|sheet| &sheet.poses).map(|pose| pose.item).chain([item]).for_each(|it| counts[it] += 1);
    if Demand::new(group, counts, |room| window.iter().filter(|sheet| sheet.room == room).count() as u32).is_short() {
        return false;
    }
    let (work, seed) = ((budget.left() / 2).min((MOST_INSERT_SECONDS * WORK_PER_SECOND) as u64), budget.spent());
    let is_in = budget.within(work, |budget| group.engine.insert(&mut window, &[item], seed, budget));
    if is_in {
        plan.sheets.splice(first.., window);
    }
    is_in
}
