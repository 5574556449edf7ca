//! Moves a loaded space's cargo to a cheaper or smaller stock type.

use kerfline_search::Budget;

use super::Greedy;
use crate::pack::Offered;
use crate::plan::Plan;
use crate::sort_keys::ascending_key;
use crate::tuning::*;

impl Greedy<'_> {
    /// Moves a batch's cargo to the cheapest and then smallest space that is found to take it. The batch goes last.
    pub fn downsize(&self, plan: &mut Plan, batch: usize, budget: &mut Budget) {
        let subproblem = self.subproblem;
        let pattern = plan.batches[batch].pattern.clone();
        let price = |stock: usize| {
            let stock_type = &subproblem.stock_types[stock];
            (
                !stock_type.is_on_rack,
                stock_type.measure,
                stock_type.cost,
                ascending_key(stock_type.volume),
            )
        };
        let volume = pattern.volume(subproblem);
        let weight = pattern.weight(subproblem);
        let could_take = |&stock: &usize| {
            plan.stock_left[stock] > 0
                && price(stock) < price(pattern.stock)
                && subproblem.stock_types[stock].might_hold(volume, weight)
                && pattern
                    .counts
                    .iter()
                    .all(|&(item, _)| subproblem.items[item].fits(stock))
        };
        let mut better: Vec<usize> = (0..subproblem.stock_types.len())
            .filter(could_take)
            .collect();
        better.sort_by_key(|&stock| price(stock));

        let by_volume = |&(item, count): &(usize, u32)| Offered::by_volume(subproblem, item, count);
        let offer: Vec<Offered> = pattern.counts.iter().map(by_volume).collect();
        let most_tries = if self.effort.is_hurried(budget) {
            QUICK_STOCK_TYPES_TRIED
        } else {
            MOST_STOCK_TYPES_TRIED
        };
        let stride = better.len().div_ceil(most_tries).max(1);
        let mut tried = better
            .into_iter()
            .step_by(stride)
            .map(|stock| self.packer(stock).pack(&offer, budget));
        if let Some(moved) = tried.find(|moved| moved.units.len() == pattern.units.len()) {
            let copies = plan.remove(batch).count;
            let stay = copies - plan.add(&moved, copies);
            plan.add(&pattern, stay);
        }
    }
}
