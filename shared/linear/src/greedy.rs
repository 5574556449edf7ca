//! Places what a plan has left, longest piece first, on whichever stock it fills most cheaply.

use std::ops::Range;

use kerfline_model::linear::LinearTarget;
use kerfline_search::{Budget, FEW_STOCK_TYPES, beyond_a_few};

use crate::fill::{FillOptions, Filler, PoolEntry};
use crate::plan::{Pattern, Plan};
use crate::score::Totals;
use crate::subproblem::{Item, Subproblem};
use crate::work;

/// First-fit decreasing: the plan that every search starts from.
pub fn first_fit_plan(subproblem: &Subproblem, budget: &mut Budget) -> Plan {
    complete(subproblem, Plan::empty(subproblem), 0, budget)
}

/// Places the pieces that `plan` has left, until no unused bar could hold one. Each bar gets `steps` of search beyond
/// first-fit decreasing, while the budget lasts.
pub fn complete(
    subproblem: &Subproblem,
    mut plan: Plan,
    steps: usize,
    budget: &mut Budget,
) -> Plan {
    let entry = |(item, &count): (usize, &u32)| PoolEntry {
        item,
        weight: subproblem.items[item].weight,
        count,
    };

    let mut pool: Vec<PoolEntry> = plan
        .items_left
        .iter()
        .enumerate()
        .map(entry)
        .filter(|entry| entry.count > 0)
        .collect();

    let mut filler = Filler::new(subproblem);
    while !pool.is_empty() {
        let steps = if budget.is_spent() { 0 } else { steps };
        let options = FillOptions {
            steps,
            avoids_scrap: subproblem.target == LinearTarget::Drop,
            repeats: 1,
        };

        let group = same_material(subproblem, &pool, 0);
        let lead =
            longest_for_rack(subproblem, &plan.stock_left, &pool[group.clone()]).unwrap_or(0);
        let item = &subproblem.items[pool[lead].item];
        let candidates = candidates(subproblem, &plan.stock_left, item);
        let mut cheapest: Option<(FillCost, Pattern)> = None;
        for &stock in &candidates {
            let pattern = filler.fill(&mut pool[group.clone()], lead, stock, options);
            let cost = FillCost::of(pattern.totals(subproblem));
            if cheapest.as_ref().is_none_or(|(least, _)| cost < *least) {
                cheapest = Some((cost, pattern));
            }
        }

        if let Some((_, pattern)) = cheapest {
            let count = take_from_pool(&mut pool, &pattern, plan.stock_left[pattern.stock]);
            plan.push(subproblem, pattern, count);
        } else {
            pool.remove(lead);
        }

        budget.count(work::STOCK_TRIED, beyond_a_few(subproblem.stock.len()));
        budget.count(work::BAR_FILLED, candidates.len() + 1);
        budget.count(work::FILL_STEP, std::mem::take(&mut filler.steps));
        budget.count(work::GLANCE, pool.len());
    }

    plan.merge_batches();
    plan
}

/// The stock worth filling for an item: the rack's, if any of it holds the item. Of many, a few from the whole range.
fn candidates(subproblem: &Subproblem, stock_left: &[u32], item: &Item) -> Vec<usize> {
    let stock = &subproblem.stock;
    let (rack, new): (Vec<usize>, Vec<usize>) = (0..stock.len())
        .filter(|&index| stock_left[index] > 0 && stock[index].holds(item))
        .partition(|&index| stock[index].use_first);
    let usable = if rack.is_empty() { new } else { rack };
    evenly_spaced(usable, FEW_STOCK_TYPES)
}

/// At most `most` of these stock types: the first, the last, and others at even steps between them.
pub fn evenly_spaced(stock: Vec<usize>, most: usize) -> Vec<usize> {
    if stock.len() <= most {
        return stock;
    }

    (0..most)
        .map(|step| stock[step * (stock.len() - 1) / (most - 1)])
        .collect()
}

/// The places of the entries that may share a bar with this one.
pub fn same_material(subproblem: &Subproblem, pool: &[PoolEntry], place: usize) -> Range<usize> {
    let material = |entry: &PoolEntry| subproblem.items[entry.item].material;
    let own = material(&pool[place]);
    pool.partition_point(|entry| material(entry) < own)
        ..pool.partition_point(|entry| material(entry) <= own)
}

/// Takes the pieces of as many such bars as the pool has, up to `most`, and says how many that is.
pub fn take_from_pool(pool: &mut Vec<PoolEntry>, pattern: &Pattern, most: u32) -> u32 {
    let place = |pool: &[PoolEntry], item: usize| pool.partition_point(|entry| entry.item < item);
    let repeats = pattern
        .runs
        .iter()
        .map(|run| pool[place(pool, run.item)].count / pattern.copies_of(run.item));
    let count = repeats.fold(most, u32::min);
    for run in &pattern.runs {
        let place = place(pool, run.item);
        pool[place].count -= run.count * count;
    }

    pool.retain(|entry| entry.count > 0);
    count
}

/// The first of these entries that an offcut on the rack can hold.
fn longest_for_rack(
    subproblem: &Subproblem,
    stock_left: &[u32],
    entries: &[PoolEntry],
) -> Option<usize> {
    let material = subproblem.items[entries.first()?.item].material;
    let rack = subproblem
        .stock
        .iter()
        .zip(stock_left)
        .filter(|&(stock, &left)| stock.use_first && left > 0);
    let longest_fit = rack
        .filter(|(stock, _)| stock.serves(material))
        .map(|(stock, _)| stock.longest_fit())
        .max()?;
    Some(entries.partition_point(|entry| entry.weight > longest_fit))
        .filter(|&place| place < entries.len())
}

/// What a filled bar costs for the length that it places. Less is better, field by field.
#[derive(PartialEq, PartialOrd)]
pub struct FillCost {
    is_new: bool,
    measure_per_length: f64,
    stock_per_length: f64,
}

impl FillCost {
    /// `totals` are those of the one bar.
    pub fn of(totals: Totals) -> FillCost {
        let is_new = totals.new.bars > 0;
        let used = if is_new { totals.new } else { totals.rack };
        FillCost {
            is_new,
            measure_per_length: used.measure as f64 / used.part_length as f64,
            stock_per_length: used.length as f64 / used.part_length as f64,
        }
    }
}
