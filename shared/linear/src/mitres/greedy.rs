//! Places what a plan has left, bar by bar: the longest piece, and then long ones that meet it well.

use kerfline_search::Budget;

use super::chain::{ends_within, link};
use super::plan::{Batch, Pattern, Plan};
use super::span::Span;
use super::subproblem::{Mitred, joint_length};
use super::tuning::{ITEMS_COMPARED, JOINT_COST, STOCK_COMPARED};
use super::work;
use crate::greedy::{FillCost, evenly_spaced};

/// How every search begins. It depends on neither the seconds nor the seed, so a fix that it passes will work.
pub fn first_plan(mitred: &Mitred, budget: &mut Budget) -> Plan {
    complete(mitred, Plan::empty(mitred), budget)
}

/// For each of the job's `stock_rows`, the bars that the pieces left out would take. New stock is preferred, as offcuts
/// can't be bought.
pub fn lacking(mitred: &Mitred, plan: &Plan, stock_rows: usize, budget: &mut Budget) -> Vec<u32> {
    let stock = &mitred.base.stock;
    let mut rest = Plan {
        items_left: plan.items_left.clone(),
        ..Plan::empty(mitred)
    };
    for from_rack in [false, true] {
        rest.stock_left = mitred.base.unlimited_stock(from_rack);
        rest = complete(mitred, rest, budget);
    }

    let mut counts = vec![0; stock_rows];
    for batch in &rest.batches {
        counts[stock[batch.pattern.stock].row] += batch.count;
    }
    counts
}

/// Fills the rack, and then new stock, until no unused bar could hold a piece that is left.
pub(super) fn complete(mitred: &Mitred, mut plan: Plan, budget: &mut Budget) -> Plan {
    for from_rack in [true, false] {
        let is_offered = |&stock: &usize| mitred.base.stock[stock].use_first == from_rack;
        let mut offered: Vec<usize> = (0..plan.stock_left.len()).filter(is_offered).collect();
        let mut pool: Vec<usize> = (0..plan.items_left.len()).collect();
        pool.retain(|&item| plan.items_left[item] > 0);

        while let Some(&lead) = pool.first() {
            offered.retain(|&stock| plan.stock_left[stock] > 0);
            let material = mitred.material_of(lead);
            let alike = pool.partition_point(|&item| mitred.material_of(item) == material);
            let filled = candidates(mitred, &offered, lead, budget)
                .into_iter()
                .map(|stock| fill(mitred, stock, &pool[..alike], &mut plan.items_left, budget));

            match cheapest(mitred, filled) {
                Some(mut pattern) => {
                    pattern.tighten(mitred, budget);
                    plan.push_repeated(mitred, pattern, u32::MAX);
                    pool.retain(|&item| plan.items_left[item] > 0);
                    budget.count(crate::work::GLANCE, pool.len());
                }
                None => {
                    pool.remove(0);
                }
            }
        }
    }

    plan.merge_batches();
    plan
}

/// The stock worth filling for an item. Of many, a few from the whole range.
fn candidates(mitred: &Mitred, offered: &[usize], item: usize, budget: &mut Budget) -> Vec<usize> {
    budget.count(work::STOCK_TRIED, offered.len());
    let mut usable = offered.to_vec();
    usable.retain(|&stock| mitred.holds(stock, item));
    evenly_spaced(usable, STOCK_COMPARED)
}

fn cheapest(mitred: &Mitred, patterns: impl Iterator<Item = Pattern>) -> Option<Pattern> {
    let mut cheapest: Option<(FillCost, Pattern)> = None;
    for pattern in patterns {
        let batch = Batch::new(mitred, pattern, 1);
        let cost = FillCost::of(batch.totals);
        if cheapest.as_ref().is_none_or(|(least, _)| cost < *least) {
            cheapest = Some((cost, batch.pattern));
        }
    }
    cheapest.map(|(_, pattern)| pattern)
}

/// A bar that holds a piece of the pool's first item, which must fit. `items_left` ends as it began.
fn fill(
    mitred: &Mitred,
    stock: usize,
    pool: &[usize],
    items_left: &mut [u32],
    budget: &mut Budget,
) -> Pattern {
    budget.count(work::BAR, 2);
    let mut pattern = Pattern::empty(mitred, stock);
    let mut lead = Some(pool[0]);
    for (span, chain) in mitred.spans[stock].iter().zip(&mut pattern.chains) {
        let mut next = lead
            .and_then(|lead| best_next(mitred, span, None, &[lead], items_left, budget))
            .inspect(|_| lead = None)
            .or_else(|| best_next(mitred, span, None, pool, items_left, budget));
        while let Some((lie, end)) = next {
            items_left[mitred.lies[lie].item] -= 1;
            chain.push(lie);
            next = best_next(mitred, span, Some((lie, end)), pool, items_left, budget);
        }
    }

    for item in pattern.items(mitred) {
        items_left[item] += 1;
    }
    pattern
}

/// The lie that should follow the `last`. Each is given with the place of its far long point.
fn best_next(
    mitred: &Mitred,
    span: &Span,
    last: Option<(usize, i64)>,
    pool: &[usize],
    items_left: &[u32],
    budget: &mut Budget,
) -> Option<(usize, i64)> {
    let before = last.map(|(lie, _)| &mitred.lies[lie]);
    let reached = last.map_or(0, |(_, end)| end);
    let earliest = before.map_or(span.outer_start(), |lie| reached - lie.end.run().0);
    let room = span.outer_end() - earliest;
    let too_long = pool.partition_point(|&item| mitred.base.length_of(item) > room);

    let mut best: Option<(i64, (usize, i64))> = None;
    let mut compared = 0;
    for &item in pool[too_long..].iter().filter(|&&it| items_left[it] > 0) {
        for index in mitred.lies_of[item].clone() {
            let lie = &mitred.lies[index];
            let end = reached + link(span, before, Some(lie)).length + lie.length;
            let lost = match before {
                Some(before) => joint_length(before.end, lie.start),
                None => end - lie.length + lie.start.run().0 / 2 - earliest,
            };

            let worth = mitred.sizes[item] - JOINT_COST * lost;
            if best.is_none_or(|(most, _)| worth > most)
                && ends_within(span, lie, end + lie.end.kerf.0)
            {
                best = Some((worth, (index, end)));
            }
        }

        budget.count(work::PLACE, 1 + mitred.lies_of[item].len());
        compared += usize::from(best.is_some());
        if compared == ITEMS_COMPARED {
            break;
        }
    }
    best.map(|(_, next)| next)
}
