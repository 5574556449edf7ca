//! Local search: takes some pieces off a few bars, and puts each back where it fits best.

use std::cmp::Reverse;

use kerfline_search::{Budget, FEW_STOCK_TYPES, Random};

use super::chain::Insertion;
use super::plan::{Batch, Pattern, Plan};
use super::subproblem::Mitred;
use super::tuning::*;
use super::work;
use crate::score::Totals;

/// Tries one recut, and keeps it if the plan is then no less [promising](Plan::promise).
pub fn recut(mitred: &Mitred, plan: &mut Plan, random: &mut Random, budget: &mut Budget) {
    let chosen = choose_batches(plan, random);
    let patterns = chosen.iter().map(|&it| plan.batches[it].pattern.clone());
    let mut recut = Recut {
        mitred,
        bars: patterns.collect(),
        loose: Vec::new(),
        plan,
        chosen,
        random,
    };
    budget.count(work::BAR, 1 + recut.bars.len());

    recut.take_pieces_off();
    recut.offer_left_out(budget);
    recut.put_back(budget);
    recut.bars.retain(|bar| !bar.is_empty());
    for bar in 0..recut.bars.len() {
        recut.take_cheaper_stock(bar, budget);
    }

    let Recut { bars, chosen, .. } = recut;
    let batches = bars.into_iter().map(|bar| Batch::new(mitred, bar, 1));
    keep_if_no_worse(mitred, plan, &chosen, batches.collect(), budget);
}

/// An emptier batch, and a few others.
fn choose_batches(plan: &Plan, random: &mut Random) -> Vec<usize> {
    if plan.batches.is_empty() {
        return Vec::new();
    }

    let mut chosen = vec![plan.draw_emptier(1 + random.below(EMPTIEST_DRAWS), random)];
    for _ in 0..=random.below(MOST_BARS_RECUT - 1) {
        let other = random.below(plan.batches.len());
        let times = chosen.iter().filter(|&&it| it == other).count();
        if times < plan.batches[other].count as usize {
            chosen.push(other);
        }
    }
    chosen
}

/// Puts `batches`, which are single bars, in place of a bar of each of the `chosen`, as many times as it can.
fn keep_if_no_worse(
    mitred: &Mitred,
    plan: &mut Plan,
    chosen: &[usize],
    mut batches: Vec<Batch>,
    budget: &mut Budget,
) {
    let promise = |bars: &mut dyn Iterator<Item = &Batch>| {
        let nothing = (Totals::default(), Reverse(0));
        bars.fold(nothing, |(totals, Reverse(gathered)), bar| {
            (totals + bar.totals, Reverse(gathered + bar.gathered))
        })
    };
    let before = promise(&mut chosen.iter().map(|&it| &plan.batches[it]));
    let after = promise(&mut batches.iter());
    if after > before {
        return;
    }

    for batch in &mut batches {
        let mut tighter = batch.pattern.clone();
        tighter.tighten(mitred, budget);
        let tighter = Batch::new(mitred, tighter, 1);
        // A longer remainder is more scrap, until it is long enough to keep.
        if tighter.totals <= batch.totals {
            *batch = tighter;
        }
    }

    // A change that is only as good is made once, and only where it splits no batch.
    let splits = chosen.iter().any(|&it| plan.batches[it].count > 1);
    if promise(&mut batches.iter()) == before && splits {
        return;
    }

    let times = repeats(mitred, plan, chosen, &batches);
    for &index in chosen {
        plan.free(mitred, index, times);
    }
    plan.drop_empty_batches();
    budget.count(crate::work::GLANCE, 2 * plan.batches.len());
    for batch in batches {
        plan.push(
            mitred,
            Batch {
                count: times,
                ..batch
            },
        );
    }
}

/// How many times the chosen bars could be recut alike. That is once if the recut takes spare stock or pieces.
fn repeats(mitred: &Mitred, plan: &Plan, chosen: &[usize], batches: &[Batch]) -> u32 {
    let old = || chosen.iter().map(|&it| &plan.batches[it].pattern);
    let new = || batches.iter().map(|batch| &batch.pattern);
    let sorted_items = |patterns: &mut dyn Iterator<Item = &Pattern>| {
        let mut items: Vec<usize> = patterns.flat_map(|it| it.items(mitred)).collect();
        items.sort_unstable();
        items
    };

    let copies = |index: usize| chosen.iter().filter(|&&it| it == index).count() as u32;
    let by_bars = chosen.iter().map(|&it| plan.batches[it].count / copies(it));
    let by_stock = new().filter_map(|pattern| {
        let is_same = |other: &&Pattern| other.stock == pattern.stock;
        let more = new()
            .filter(is_same)
            .count()
            .saturating_sub(old().filter(is_same).count());
        plan.stock_left[pattern.stock].checked_div(more as u32)
    });

    let times = by_bars.chain(by_stock).min().unwrap_or(1);
    if times > 1 && sorted_items(&mut old()) == sorted_items(&mut new()) {
        times
    } else {
        1
    }
}

struct Recut<'a> {
    mitred: &'a Mitred,
    plan: &'a Plan,
    /// The batch that each bar was taken from.
    chosen: Vec<usize>,
    bars: Vec<Pattern>,
    /// The items of the pieces that are on no bar.
    loose: Vec<usize>,
    random: &'a mut Random,
}

impl Recut<'_> {
    fn take_pieces_off(&mut self) {
        for (index, bar) in self.bars.iter_mut().enumerate() {
            let is_emptied = index == 0 && self.random.chance(EMPTY_A_BAR_CHANCE);
            let held: usize = bar.chains.iter().map(Vec::len).sum();
            let taken = if is_emptied {
                MOST_PIECES_EMPTIED
            } else {
                1 + self.random.below(MOST_PIECES_TAKEN)
            };

            for left in (1..=held).rev().take(taken) {
                let mut place = self.random.below(left);
                for chain in &mut bar.chains {
                    if place < chain.len() {
                        self.loose.push(self.mitred.lies[chain.remove(place)].item);
                        break;
                    }
                    place -= chain.len();
                }
            }
        }
        self.bars.retain(|bar| !bar.is_empty());
    }

    /// Adds a piece each of a few items that the plan leaves out.
    fn offer_left_out(&mut self, budget: &mut Budget) {
        let left = &self.plan.items_left;
        budget.count(crate::work::GLANCE, left.len());
        let first = self.random.below(left.len());
        let items = (first..left.len()).chain(0..first);
        let left_out = items.filter(|&item| left[item] > 0);
        self.loose.extend(left_out.take(LEFT_OUT_DRAWS));
    }

    fn put_back(&mut self, budget: &mut Budget) {
        let mut loose = std::mem::take(&mut self.loose);
        if self.random.chance(LONGEST_FIRST_CHANCE) {
            loose.sort_unstable();
        } else {
            for last in (1..loose.len()).rev() {
                loose.swap(last, self.random.below(last + 1));
            }
        }

        let goes_by_joint = self.random.chance(BEST_JOINT_CHANCE);
        let tries_rack = self.random.chance(RACK_CHANCE);
        for item in loose {
            if !self.insert(item, goes_by_joint, budget) {
                self.open_bar(item, tries_rack, budget);
            }
        }
    }

    /// Says whether any bar took the piece.
    fn insert(&mut self, item: usize, goes_by_joint: bool, budget: &mut Budget) -> bool {
        let mitred = self.mitred;
        let mut best: Option<((i64, i64), usize, usize, Insertion)> = None;
        for (index, bar) in self.bars.iter().enumerate() {
            let material = bar.items(mitred).next().map(|it| mitred.material_of(it));
            if material != Some(mitred.material_of(item)) {
                continue;
            }

            for (span_index, span) in mitred.spans[bar.stock].iter().enumerate() {
                let chain = &bar.chains[span_index];
                let insertion = mitred.best_insertion(span, chain, item, budget);
                let Some(insertion) = insertion.filter(|_| !self.random.chance(PASS_OVER_CHANCE))
                else {
                    continue;
                };

                let reach = mitred.taken_by(span, chain).length + insertion.added.length;
                let room = span.remainder_from(reach);
                let used = mitred.remainder(span, chain) - room;
                let rank = if goes_by_joint {
                    (used, room)
                } else {
                    (room, used)
                };
                if best.is_none_or(|(least, ..)| rank < least) {
                    best = Some((rank, index, span_index, insertion));
                }
            }
        }

        if let Some((_, bar, span, Insertion { lie, place, .. })) = best {
            self.bars[bar].chains[span].insert(place, lie);
        }
        best.is_some()
    }

    /// Leaves the piece out if no stock is found for it.
    fn open_bar(&mut self, item: usize, tries_rack: bool, budget: &mut Budget) {
        let mitred = self.mitred;
        let mut usable = self.spare_stock(budget);
        usable.retain(|&stock| mitred.holds(stock, item));
        let is_on_rack = |stock: &usize| mitred.base.stock[*stock].use_first;
        if tries_rack && usable.iter().any(is_on_rack) {
            usable.retain(is_on_rack);
        }

        let Some(&stock) = usable.get(self.random.below(usable.len())) else {
            return;
        };
        let mut bar = Pattern::empty(mitred, stock);
        for (span, chain) in mitred.spans[stock].iter().zip(&mut bar.chains) {
            if let Some(insertion) = mitred.best_insertion(span, chain, item, budget) {
                chain.push(insertion.lie);
                break;
            }
        }
        self.bars.push(bar);
    }

    /// Moves a bar's one chain to the stock that gives the least totals.
    fn take_cheaper_stock(&mut self, index: usize, budget: &mut Budget) {
        let mitred = self.mitred;
        if mitred.spans.len() == 1 || self.bars[index].chains.len() != 1 {
            return;
        }

        let spare = self.spare_stock(budget);
        let bar = &mut self.bars[index];
        let chain = &bar.chains[0];
        let material = mitred.material_of(mitred.lies[chain[0]].item);
        let size = bar.items(mitred).map(|item| mitred.sizes[item]).sum();
        let totals_on = |index: usize| {
            let stock = &mitred.base.stock[index];
            let [span] = &mitred.spans[index][..] else {
                return None;
            };
            let holds = stock.serves(material) && size <= span.reach() && mitred.fits(span, chain);
            let scrap = || stock.scrap_in(mitred.remainder(span, chain));
            holds.then(|| (mitred.base.totals_of_bar(stock, size, scrap), index))
        };

        budget.count(work::PLACE, (spare.len() + 1) * (chain.len() + 2) / 2);
        let options = spare.into_iter().chain([bar.stock]).filter_map(totals_on);
        if let Some((_, stock)) = options.min() {
            bar.stock = stock;
        }
    }

    /// The stock types that have a bar to spare. Of many, a random few and those that the recut began with.
    fn spare_stock(&mut self, budget: &mut Budget) -> Vec<usize> {
        let plan = self.plan;
        let freed = || self.chosen.iter().map(|&it| plan.batches[it].pattern.stock);
        let types = plan.stock_left.len();
        let mut spare: Vec<usize> = if types <= FEW_STOCK_TYPES {
            (0..types).collect()
        } else {
            let drawn = (0..FEW_STOCK_TYPES).map(|_| self.random.below(types));
            drawn.chain(freed()).collect()
        };

        budget.count(work::STOCK_TRIED, 4 + 2 * spare.len());
        spare.retain(|&stock| {
            let used = self.bars.iter().filter(|bar| bar.stock == stock).count();
            let freed = freed().filter(|&it| it == stock).count();
            used < plan.stock_left[stock] as usize + freed
        });
        spare
    }
}
