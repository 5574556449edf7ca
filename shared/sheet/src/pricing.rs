//! Finds columns for the pattern program by refilling the patterns that are nearest to paying for their sheet.

use kerfline_search::patterns::{Column, Demand, Offer, PatternSearch, Pricer, Prices};
use kerfline_search::{Budget, Random};

use crate::fill::{Effort, Filler};
use crate::plan::{Pattern, Placement};
use crate::shapes::{Saw, holds, turn};
use crate::subproblem::Subproblem;
use crate::tuning::*;
use crate::work;

pub struct SheetPricer<'a> {
    subproblem: &'a Subproblem,
    filler: Filler<'a>,
    /// Patterns to start from, each with its worth over its hurdle at the latest prices.
    pool: Vec<(f64, Column<Pattern>)>,
    random: Random,
}

pub fn column(pattern: Pattern) -> Column<Pattern> {
    Column {
        stock: pattern.stock,
        items: pattern.counts(),
        extra_cost: 0.0,
        payload: pattern,
    }
}

/// A program for the whole subproblem, which starts from the `known` patterns.
pub fn pattern_program<'a>(
    subproblem: &'a Subproblem,
    known: &[Column<Pattern>],
    random: Random,
    budget: &mut Budget,
) -> PatternSearch<SheetPricer<'a>> {
    let singles = (0..subproblem.items.len()).filter_map(|item| alone(subproblem, item));
    let columns: Vec<_> = known.iter().cloned().chain(singles.map(column)).collect();
    budget.count(work::PIECE_DIVIDED, 3 * columns.len());

    let pool = columns.iter().map(|column| (0.0, column.clone())).collect();
    let pricer = SheetPricer {
        subproblem,
        filler: Filler::new(subproblem),
        pool,
        random,
    };

    let demands = subproblem
        .items
        .iter()
        .map(|item| Demand {
            count: item.count,
            size: item.weight as f64,
        })
        .collect();
    PatternSearch::new(demands, subproblem.supplies(), pricer, columns)
}

/// One piece by itself, on the most plentiful stock.
pub fn alone(subproblem: &Subproblem, item: usize) -> Option<Pattern> {
    let shape = &subproblem.items[item].shape;
    let stock = *subproblem.items[item]
        .holders
        .iter()
        .max_by_key(|&&stock| subproblem.stock[stock].available)?;
    let axis = subproblem.first_axis(stock, shape, 0);
    let given = &subproblem.stock[stock];
    let saw = Saw {
        first_axis: Some(axis),
        ..subproblem.saw
    };
    let mut turns = shape.allowed_turns(given.grain, saw);

    let turned = turns.find(|&turned| holds(given.size, turn(shape.size, turned)))?;
    Some(Pattern {
        stock,
        axis,
        placements: vec![Placement {
            item,
            turned,
            corner: [0; 2],
        }],
    })
}

impl SheetPricer<'_> {
    /// The patterns that came nearest to paying for their sheet at the latest prices.
    pub fn best_patterns(&mut self, most: usize) -> Vec<Column<Pattern>> {
        self.pool.sort_by(|a, b| b.0.total_cmp(&a.0));
        let best = self.pool.iter().take(most);
        best.map(|(_, column)| column.clone()).collect()
    }

    /// Puts the pool's best first, and drops its worst.
    fn rank_pool(&mut self, prices: &Prices, budget: &mut Budget) {
        for (gain, column) in &mut self.pool {
            let hurdle = prices.hurdles[column.stock].unwrap_or(f64::INFINITY);
            *gain = prices.worth_of(column) - hurdle;
        }

        self.pool.sort_by(|a, b| b.0.total_cmp(&a.0));
        budget.count(work::POOLED_PATTERN, self.pool.len());
        self.pool
            .truncate(POOL_PER_ITEM * self.subproblem.items.len() + SMALLEST_POOL);
    }

    /// Readies the filler with a good pattern or an empty sheet, and gives its hurdle.
    fn start(&mut self, prices: &Prices, priced: &[usize]) -> Option<f64> {
        let random = &mut self.random;
        // Drawing twice leans toward the start of the pool, where the best are.
        let reach = random.below(self.pool.len()) + 1;
        if let Some((_, column)) = self
            .pool
            .get(random.below(reach))
            .filter(|_| !random.chance(FRESH_SHEET_CHANCE))
        {
            let hurdle = prices.hurdles[column.stock];
            let pattern = column.payload.within(prices.demand);
            if hurdle.is_some() && !pattern.placements.is_empty() {
                self.filler.start_from(&pattern, prices.demand);
                return hurdle;
            }
        }

        let lead = *priced.get(random.below(priced.len()))?;
        let holders = &self.subproblem.items[lead].holders;
        let stock = holders[random.below(holders.len())];
        let hurdle = prices.hurdles[stock]?;
        self.filler
            .start_with(lead, stock, random.below(2), prices.demand, random);
        Some(hurdle)
    }
}

impl Pricer for SheetPricer<'_> {
    type Payload = Pattern;

    fn price(&mut self, prices: &Prices, budget: &mut Budget) -> Offer<Pattern> {
        self.rank_pool(prices, budget);
        self.filler.set_prices(prices.items);
        let priced: Vec<usize> = (0..prices.items.len())
            .filter(|&item| prices.items[item] > 0.0)
            .collect();
        let paying = self
            .pool
            .iter()
            .take_while(|(gain, _)| *gain > 0.0)
            .take(COLUMNS_PER_ROUND);

        let mut columns: Vec<_> = paying
            .map(|(_, found)| column(found.payload.within(prices.demand)))
            .collect();
        let attempts = if prices.is_decisive {
            DECISIVE_ATTEMPTS
        } else {
            QUICK_ATTEMPTS
        };

        for attempt in 0..attempts {
            let enough = if attempt < QUICK_ATTEMPTS {
                COLUMNS_PER_ROUND
            } else {
                1
            };
            if columns.len() >= enough || budget.is_spent() {
                break;
            }
            let Some(hurdle) = self.start(prices, &priced) else {
                continue;
            };

            let gain = self
                .filler
                .improve(Effort::up_to(PRICING_MOVES), &mut self.random, budget)
                - hurdle;
            if gain <= 0.0 {
                continue;
            }
            let Some(found) = self.filler.pattern().map(column) else {
                continue;
            };

            if !columns.iter().any(|other| other.holds_the_same(&found)) {
                self.pool.push((gain, found.clone()));
                columns.push(found);
            }
        }

        Offer {
            patterns: columns,
            most_worth: None,
        }
    }
}
