//! Ends a plan on a cheaper or smaller sheet, where what its last sheets hold fits one.

use kerfline_geometry::bounds_of;
use kerfline_search::Budget;

use crate::bounds::Demand;
use crate::draft::Drafter;
use crate::group::Group;
use crate::plan::{Plan, count_of_stock};
use crate::stock_type::StockType;
use crate::tuning::{MOST_RESTOCK_MISSES, MOST_RESTOCK_TRIALS, SLACK};

/// Tries to replace the last two sheets, and then the last one, by one cheaper sheet.
pub fn end_cheaper(drafter: &Drafter, plan: &mut Plan, available: &[u32], budget: &mut Budget) {
    let group = drafter.group;
    for tail in [2, 1] {
        let Some(first) = plan.patterns.len().checked_sub(tail) else {
            continue;
        };

        let mut head = Plan {
            patterns: plan.patterns.clone(),
            left: vec![0; plan.left.len()],
        };
        head.undo_from(first);

        let mut misses = 0;
        for stock in cheaper_stock(group, plan, first, &head.left, available) {
            if misses == MOST_RESTOCK_MISSES || budget.is_spent() {
                break;
            }

            let filled = drafter.fill(stock, &head.left, budget);
            if filled.holds_all() {
                let patterns = head
                    .patterns
                    .iter()
                    .cloned()
                    .chain([filled.pattern])
                    .collect();
                plan.keep_better(
                    group,
                    Plan {
                        patterns,
                        left: plan.left.clone(),
                    },
                );
            } else {
                misses += 1;
            }
        }
    }
}

/// Moves the last sheet's parts, just as they lie, onto the cheapest and then smallest plain sheet that holds them.
/// True if that is another sheet.
pub fn cut_down(group: &Group, plan: &mut Plan, available: &[u32]) -> bool {
    let Some((last, earlier)) = plan.patterns.split_last_mut() else {
        return false;
    };
    let own = group.stock_type(last);
    if !own.is_new_sheet() || group.stock_types.len() == 1 {
        return false;
    }

    let used = bounds_of(last.placements.iter().map(|it| group.bounds(it))).unwrap_or_default();
    let outlay = |stock_type: &StockType| (stock_type.price, stock_type.area.to_bits());
    let would_do = |&(stock, other): &(usize, &StockType)| {
        outlay(other) < outlay(own)
            && other.is_new_sheet()
            && other.is_plain()
            && other.inner.inflate(SLACK, SLACK).contains_rect(used)
            && count_of_stock(earlier, stock) < available[other.row]
    };

    let choices = group.stock_types.iter().enumerate().filter(would_do);
    let Some((cheapest, _)) = choices.min_by_key(|(_, other)| outlay(other)) else {
        return false;
    };
    last.stock = cheapest;
    true
}

/// The cheaper stock types that might hold all the patterns from `first` on, dearest first.
/// Offcuts only give way to offcuts.
fn cheaper_stock(
    group: &Group,
    plan: &Plan,
    first: usize,
    wanted: &[u32],
    available: &[u32],
) -> Vec<usize> {
    let (head, tail) = plan.patterns.split_at(first);
    let stock_types = || tail.iter().map(|pattern| group.stock_type(pattern));
    let outlay = (
        stock_types()
            .map(|stock_type| i128::from(stock_type.price))
            .sum::<i128>(),
        stock_types().map(|stock_type| stock_type.area).sum(),
    );
    let own = |stock: usize| {
        (
            i128::from(group.stock_types[stock].price),
            group.stock_types[stock].area,
        )
    };

    let might_do = |&stock: &usize| {
        let stock_type = &group.stock_types[stock];
        let is_in_stock = count_of_stock(head, stock) < available[stock_type.row];
        let is_like =
            stock_types().all(|old| old.use_first == stock_type.use_first && !old.is_roll());
        let is_new = tail.iter().all(|pattern| pattern.stock != stock);
        (is_in_stock && is_like && is_new && own(stock) < outlay)
            && !Demand::on_sheets(group, wanted, &[stock]).is_short()
    };
    let mut cheaper: Vec<usize> = (0..group.stock_types.len()).filter(might_do).collect();
    cheaper.sort_by_key(|&stock| std::cmp::Reverse(group.stock_types[stock].price));

    let stride = cheaper.len().div_ceil(MOST_RESTOCK_TRIALS).max(1);
    cheaper.into_iter().rev().step_by(stride).rev().collect()
}
