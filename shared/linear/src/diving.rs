//! States what a plan has left as a pattern program, and turns its dives back into plans.

use kerfline_search::patterns::{
    Bound, Demand, DiveStyle, Goal, Options, PatternSearch, Supply, Uses,
};
use kerfline_search::{Budget, Random};

use crate::plan::{Pattern, Plan, Run};
use crate::pricing::BarPricer;
use crate::subproblem::Subproblem;
use crate::tuning::*;
use crate::work;

pub struct Diver<'a> {
    subproblem: &'a Subproblem,
    /// The bars that stay as they are.
    base: Plan,
    /// The item of each of the program's rows.
    items: Vec<usize>,
    /// What a tick of scrap on new stock costs.
    scrap_cost: f64,
    search: PatternSearch<BarPricer<'a>>,
}

impl<'a> Diver<'a> {
    /// A program for the pieces of `items` that `base` has left, which starts from the `known` patterns.
    pub fn new<'p>(
        subproblem: &'a Subproblem,
        base: Plan,
        items: Vec<usize>,
        known: impl Iterator<Item = &'p Pattern>,
        scrap_cost: f64,
        budget: &mut Budget,
    ) -> Diver<'a> {
        let demand = |&item: &usize| Demand {
            count: base.items_left[item],
            size: subproblem.length_of(item) as f64,
        };
        let supplies = subproblem.stock.iter().zip(&base.stock_left);
        let supplies = supplies.map(|(stock, &left)| Supply {
            cost: subproblem.price(stock),
            available: Some(left),
        });
        let pricer = BarPricer::new(subproblem, items.clone(), scrap_cost);
        let alone = items
            .iter()
            .filter_map(|&item| alone(subproblem, &base, item));
        let is_wanted = |pattern: &&Pattern| {
            let mut runs = pattern.runs.iter();
            base.stock_left[pattern.stock] > 0 && runs.all(|run| base.items_left[run.item] > 0)
        };
        let patterns = known.filter(is_wanted).cloned().chain(alone);

        let columns: Vec<_> = patterns
            .filter_map(|pattern| pricer.column(pattern))
            .collect();
        budget.count(work::KNOWN_COLUMN, columns.len());
        budget.count(work::STOCK_TRIED, items.len() * subproblem.stock.len());

        let search = PatternSearch::new(
            items.iter().map(demand).collect(),
            supplies.collect(),
            pricer,
            columns,
        )
        .with_options(Options {
            columns_per_row: COLUMNS_PER_ROW,
            prunes_by_bound: true,
        });

        Diver {
            subproblem,
            base,
            items,
            scrap_cost,
            search,
        }
    }

    /// A program for all of the pieces that `base` has left.
    pub fn for_the_rest<'p>(
        subproblem: &'a Subproblem,
        base: Plan,
        known: impl Iterator<Item = &'p Pattern>,
        scrap_cost: f64,
        budget: &mut Budget,
    ) -> Diver<'a> {
        let items = (0..subproblem.items.len())
            .filter(|&item| base.items_left[item] > 0)
            .collect();
        Diver::new(subproblem, base, items, known, scrap_cost, budget)
    }

    /// The patterns that the program holds, each once.
    pub fn patterns(&self, budget: &mut Budget) -> Vec<Pattern> {
        let columns = self.search.patterns();
        let mut patterns: Vec<Pattern> = columns.map(|column| column.payload.clone()).collect();
        budget.count(work::BATCH, patterns.len());
        patterns.sort_unstable();
        patterns.dedup();
        patterns
    }

    /// Makes dives fix these patterns later.
    pub fn put_off(&mut self, patterns: Vec<Pattern>) {
        self.search.pricer_mut().put_off = patterns;
    }

    /// What each row's item was worth in the last round of pricing.
    pub fn last_prices(&mut self) -> &[f64] {
        &self.search.pricer_mut().last_prices
    }

    /// Solves the program in fractions, and gives the better of its bound and `known`.
    pub fn relax(&mut self, known: Bound, budget: &mut Budget) -> Bound {
        self.search.relax(known, budget)
    }

    /// A plan, or the start of one, that aims to beat `to_beat`.
    pub fn dive(
        &mut self,
        to_beat: Option<&Plan>,
        style: DiveStyle,
        random: &mut Random,
        budget: &mut Budget,
    ) -> Plan {
        let left_out: Vec<u32> = to_beat
            .iter()
            .flat_map(|plan| self.items.iter().map(|&item| plan.items_left[item]))
            .collect();
        let step = self.subproblem.price_step();

        let cost = to_beat.map_or(f64::INFINITY, |to_beat| {
            self.cost_of(to_beat) - self.cost_of(&self.base) - step as f64
        });
        let goal = Goal {
            cost,
            left_out: &left_out,
        };
        let uses = self.search.dive(&goal, style, random, budget);
        self.plan_with(&uses, budget)
    }

    /// The base with these patterns too.
    fn plan_with(&self, uses: &Uses<Pattern>, budget: &mut Budget) -> Plan {
        let mut plan = self.base.clone();
        for (column, count) in uses {
            plan.push_needed(self.subproblem, column.payload.clone(), *count);
        }

        budget.count(work::BATCH, plan.batches.len());
        plan
    }

    /// The bars that the last dive had fixed when it was deepest and could still meet its goal.
    pub fn deepest_start(&self, budget: &mut Budget) -> Plan {
        let mut plan = self.plan_with(self.search.deepest_start(), budget);
        plan.merge_batches();
        plan
    }

    fn cost_of(&self, plan: &Plan) -> f64 {
        plan.price(self.subproblem) as f64
            + self.scrap_cost * plan.score(self.subproblem).totals.new.measure as f64
    }
}

/// The style of a first dive, which follows the program as closely as it can.
pub const PLAIN_STYLE: DiveStyle = DiveStyle {
    noise: 0.0,
    held_back: 0,
    dead_ends: FIRST_DEAD_ENDS,
    spare_rounds: SPARE_ROUNDS,
};

pub fn random_style(subproblem: &Subproblem, random: &mut Random) -> DiveStyle {
    DiveStyle {
        noise: DIVE_NOISE * random.share(),
        held_back: random.below(MOST_HELD_BACK + 1) as u32,
        dead_ends: DEAD_ENDS,
        spare_rounds: if subproblem.counts_bars() {
            SPARE_ROUNDS
        } else {
            0
        },
    }
}

/// One piece by itself, on the cheapest bar.
fn alone(subproblem: &Subproblem, base: &Plan, item: usize) -> Option<Pattern> {
    let usable = |&stock: &usize| {
        base.stock_left[stock] > 0 && subproblem.stock[stock].holds(&subproblem.items[item])
    };
    let rank = |&stock: &usize| {
        (
            subproblem.stock[stock].limit().is_some(),
            subproblem.price(&subproblem.stock[stock]),
        )
    };

    let stock = (0..subproblem.stock.len())
        .filter(usable)
        .min_by_key(rank)?;
    Some(Pattern {
        stock,
        runs: vec![Run {
            stretch: 0,
            item,
            count: 1,
        }],
    })
}
