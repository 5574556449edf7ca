//! States what a plan has left as a pattern program, and turns its dives back into plans.

use std::collections::BTreeSet;

use kerfline_search::patterns::{Bound, Demand, DiveStyle, Goal, Options, PatternSearch, Supply};
use kerfline_search::{Budget, Random};

use super::plan::{Pattern, Plan};
use super::pricing::ChainPricer;
use super::subproblem::Mitred;
use super::tuning::*;
use super::{greedy, work};
use crate::diving::random_style;
use crate::tuning::COLUMNS_PER_ROW;

pub struct Diver<'a> {
    mitred: &'a Mitred,
    /// The bars that stay as they are.
    base: Plan,
    /// The item of each of the program's rows.
    items: Vec<usize>,
    scrap_cost: f64,
    search: PatternSearch<ChainPricer<'a>>,
}

/// What a program is given to plan.
pub struct Window {
    pub base: Plan,
    /// In order. The base has pieces left of each.
    pub items: Vec<usize>,
    /// The stock types that it may use.
    pub stock: BTreeSet<usize>,
}

impl Window {
    pub fn whole(mitred: &Mitred) -> Window {
        Window {
            base: Plan::empty(mitred),
            items: (0..mitred.sizes.len()).collect(),
            stock: (0..mitred.spans.len()).collect(),
        }
    }

    /// Frees a plan's emptiest bars and some others, and offers a few of the pieces that it leaves out.
    fn random(mitred: &Mitred, plan: &Plan, random: &mut Random) -> Window {
        let most_items =
            FEWEST_WINDOW_ITEMS + random.below(MOST_WINDOW_ITEMS - FEWEST_WINDOW_ITEMS);
        let draws =
            FEWEST_WINDOW_BATCHES + random.below(MOST_WINDOW_BATCHES - FEWEST_WINDOW_BATCHES);
        let mut base = plan.clone();
        let mut items = BTreeSet::new();
        let mut stock = BTreeSet::new();

        let mut left_out: Vec<usize> = (0..base.items_left.len()).collect();
        left_out.retain(|&item| base.items_left[item] > 0);
        for _ in 0..left_out.len().min(LEFT_OUT_DRAWS) {
            items.insert(left_out[random.below(left_out.len())]);
        }

        let emptiest = (0..base.batches.len()).max_by_key(|&it| base.batches[it].longest_remainder);
        let others = (0..draws.min(2 * plan.batches.len())).map(|_| plan.draw_emptier(2, random));
        for index in emptiest.into_iter().chain(others) {
            let batch = &plan.batches[index];
            let mut with_it = items.clone();
            with_it.extend(batch.pattern.items(mitred));
            if with_it.len() <= most_items {
                items = with_it;
                stock.insert(batch.pattern.stock);
                base.free(mitred, index, base.batches[index].count);
            }
        }
        base.drop_empty_batches();

        let types = base.stock_left.len();
        if types <= MOST_PROGRAM_STOCK {
            stock.extend(0..types);
        } else {
            stock.extend((0..MOST_PROGRAM_STOCK / 2).map(|_| random.below(types)));
        }
        Window {
            base,
            items: items.into_iter().collect(),
            stock,
        }
    }
}

/// A plan in which some bars of this one are cut again. It may be worse.
pub fn replan_a_window(
    mitred: &Mitred,
    plan: &Plan,
    known: &[Pattern],
    random: &mut Random,
    budget: &mut Budget,
) -> Option<Plan> {
    budget.count(work::BAR, plan.batches.len() + MOST_WINDOW_BATCHES);
    let window = Some(Window::random(mitred, plan, random)).filter(|it| !it.items.is_empty())?;
    let known = plan.patterns().chain(known);
    let mut diver = Diver::new(mitred, window, known, mitred.base.scrap_cost(), budget);

    // A dive that can't save a bar may still free length, so half of them aim only to do as well.
    let may_tie = random.chance(0.5);
    let style = random_style(&mitred.base, random);
    Some(diver.dive(plan, may_tie, style, WINDOW_WORK, random, budget))
}

impl<'a> Diver<'a> {
    /// A program that starts from those of the `known` patterns that suit it.
    pub fn new<'p>(
        mitred: &'a Mitred,
        Window { base, items, stock }: Window,
        known: impl Iterator<Item = &'p Pattern>,
        scrap_cost: f64,
        budget: &mut Budget,
    ) -> Diver<'a> {
        let demand = |&item: &usize| Demand {
            count: base.items_left[item],
            size: mitred.sizes[item] as f64,
        };
        let available = |index: usize| base.stock_left[index] * u32::from(stock.contains(&index));
        let supply = |index: usize| Supply {
            cost: mitred.base.price(&mitred.base.stock[index]),
            available: Some(available(index)),
        };

        let pricer = ChainPricer::new(mitred, items.clone(), scrap_cost);
        let mut columns = Vec::new();
        for pattern in known {
            budget.count(work::PLACE, 3);
            let is_wanted = |item: usize| items.binary_search(&item).is_ok();
            if pattern.items(mitred).all(is_wanted) && available(pattern.stock) > 0 {
                columns.extend(pricer.column(pattern.clone()));
            }
        }
        budget.count(crate::work::KNOWN_COLUMN, 2 * columns.len());

        let demands = items.iter().map(demand).collect();
        let supplies = (0..mitred.spans.len()).map(supply).collect();
        let search = PatternSearch::new(demands, supplies, pricer, columns).with_options(Options {
            columns_per_row: COLUMNS_PER_ROW,
            prunes_by_bound: true,
        });
        Diver {
            mitred,
            base,
            items,
            scrap_cost,
            search,
        }
    }

    pub fn patterns(&self) -> Vec<Pattern> {
        let columns = self.search.patterns();
        columns.map(|column| column.payload.clone()).collect()
    }

    /// Solves the program in fractions, and gives the better of its bound and `known`.
    pub fn relax(&mut self, known: Bound, budget: &mut Budget) -> Bound {
        self.search.pricer_mut().is_thorough = true;
        let bound = self.search.relax(known, budget);
        self.search.pricer_mut().is_thorough = false;
        bound
    }

    /// A plan that aims to beat `to_beat`. What the dive hasn't placed after so much `work` is placed greedily.
    pub fn dive(
        &mut self,
        to_beat: &Plan,
        may_tie: bool,
        style: DiveStyle,
        work: u64,
        random: &mut Random,
        budget: &mut Budget,
    ) -> Plan {
        let mitred = self.mitred;
        let gain = if may_tie {
            0.0
        } else {
            mitred.base.price_step() as f64
        };
        let left_out: Vec<u32> = self
            .items
            .iter()
            .map(|&it| to_beat.items_left[it])
            .collect();
        let goal = Goal {
            cost: self.cost_of(to_beat) - self.cost_of(&self.base) - gain,
            left_out: &left_out,
        };
        let uses = budget.within(work, |budget| {
            self.search.dive(&goal, style, random, budget)
        });

        let mut plan = self.base.clone();
        budget.count(work::BAR, plan.batches.len());
        for (column, count) in uses {
            push_needed(mitred, &mut plan, column.payload.clone(), count, budget);
        }
        greedy::complete(mitred, plan, budget)
    }

    fn cost_of(&self, plan: &Plan) -> f64 {
        let scrap = plan.totals(self.mitred).new.measure;
        plan.price(self.mitred) as f64 + self.scrap_cost * scrap as f64
    }
}

/// Adds up to `count` bars, without the pieces that the plan has enough of.
fn push_needed(
    mitred: &Mitred,
    plan: &mut Plan,
    mut pattern: Pattern,
    mut count: u32,
    budget: &mut Budget,
) {
    while count > 0 && plan.stock_left[pattern.stock] > 0 {
        let mut wanted = plan.items_left.clone();
        for chain in &mut pattern.chains {
            chain.retain(|&lie| {
                let wanted = &mut wanted[mitred.lies[lie].item];
                let is_wanted = *wanted > 0;
                *wanted -= u32::from(is_wanted);
                is_wanted
            });
        }
        if pattern.is_empty() {
            return;
        }

        pattern.tighten(mitred, budget);
        budget.count(work::BAR, 2);
        count -= plan.push_repeated(mitred, pattern.clone(), count);
    }
}
