//! Prices the program by exact knapsacks, near the best prices so far (Wentges 1997).

use kerfline_search::patterns::{Column, Offer, Pricer, Prices};
use kerfline_search::{Budget, Search};

use super::{Phase, Proof};
use crate::knapsack::{Knapsack, Packed, Rounding};
use crate::plan::Pattern;
use crate::pricing::column;
use crate::strips::strips;
use crate::subproblem::{Item, Subproblem};
use crate::tuning::*;
use crate::work;

/// The most stages that are solved on the fine grid.
const SHALLOW_STAGES: u32 = 3;

pub struct ExactPricer<'a> {
    pub subproblem: &'a Subproblem,
    pub search: Search<'a>,
    pub phase: Phase,
    /// For each item, the pieces that the bound counts.
    pub counts: Vec<u32>,
    /// Each stock type with each material that it serves.
    pub sheets: Vec<(usize, u32)>,
    pub most_cells: i64,
    /// The prices that gave the best bound in this phase, and that bound.
    pub centre: Vec<f64>,
    pub centre_price: f64,
    /// The best of the sound ones.
    pub proof: Option<Proof>,
    /// The least price that is known from elsewhere.
    pub known_price: f64,
    pub patterns: Vec<Column<Pattern>>,
    /// The work of one knapsack in the latest round.
    pub knapsack_work: u64,
    /// Pricing pauses once the budget has spent this much.
    pub pause_at: u64,
}

pub fn counted_column(pattern: &Pattern) -> Column<()> {
    Column {
        stock: pattern.stock,
        items: pattern.counts(),
        extra_cost: 0.0,
        payload: (),
    }
}

impl ExactPricer<'_> {
    pub fn begin(&mut self, phase: Phase) {
        self.phase = phase;
        self.centre_price = 0.0;
        self.most_cells = if self.stages() > SHALLOW_STAGES {
            DEEP_CELLS
        } else {
            FINE_CELLS
        };
    }

    pub fn end_phase(&mut self) {
        let needs_bound = !self.subproblem.is_routed
            && !self
                .knapsacks()
                .iter()
                .all(|knapsack| self.misses_none(knapsack));
        self.begin(if self.phase == Phase::Patterns && needs_bound {
            Phase::Bound
        } else {
            Phase::Solved
        });
    }

    fn stages(&self) -> u32 {
        match self.phase {
            Phase::Patterns => self.subproblem.saw.stages.min(SHALLOW_STAGES),
            _ => self.subproblem.saw.stages,
        }
    }

    fn misses_none(&self, knapsack: &Knapsack) -> bool {
        !self.subproblem.is_routed
            && knapsack.stages == self.subproblem.saw.stages
            && (knapsack.cell == 1 || knapsack.rounding == Rounding::Down)
    }

    fn knapsacks(&self) -> Vec<Knapsack> {
        let stages = self.stages();
        let axes = if stages == MOST_STAGES {
            0..1
        } else {
            self.subproblem.saw.first_axes()
        };
        let rounding = if self.phase == Phase::Patterns {
            Rounding::Up
        } else {
            Rounding::Down
        };

        let mut knapsacks = Vec::new();
        for &(stock, material) in &self.sheets {
            let [width, height] = self.subproblem.stock[stock].size;
            let cell = (width.max(height) + self.most_cells - 1) / self.most_cells;
            knapsacks.extend(axes.clone().map(|axis| Knapsack {
                stock,
                material,
                axis,
                stages,
                cell,
                rounding,
            }));
        }
        knapsacks
    }

    /// A blend of the centre's prices and the program's. What is narrower than a cell is worth nothing.
    fn blend(&self, smoothing: f64, prices: &Prices, cell: i64) -> Vec<f64> {
        let price = |(index, item): (usize, &Item)| {
            if self.counts[index] == 0 || item.shape.size.iter().any(|&side| side < cell) {
                return 0.0;
            }
            smoothing * self.centre[index] + (1.0 - smoothing) * prices.items[index]
        };
        self.subproblem
            .items
            .iter()
            .enumerate()
            .map(price)
            .collect()
    }

    /// Solves every knapsack at each of these blends, and gives the patterns that pay at the program's prices.
    fn price_blends(
        &mut self,
        smoothings: &[f64],
        prices: &Prices,
        budget: &mut Budget,
    ) -> Option<Vec<Column<()>>> {
        let knapsacks = self.knapsacks();
        let cell = knapsacks.iter().map(|knapsack| knapsack.cell).max()?;
        let blends: Vec<Vec<f64>> = smoothings
            .iter()
            .map(|&smoothing| self.blend(smoothing, prices, cell))
            .collect();
        let packed = self.solve_all(&knapsacks, &blends, budget)?;

        let is_sound = knapsacks.iter().all(|knapsack| self.misses_none(knapsack));
        for (blend, packed) in blends.iter().zip(packed.chunks(knapsacks.len())) {
            let mut most_worth = vec![0.0; self.subproblem.stock.len()];
            for (knapsack, packed) in knapsacks.iter().zip(packed) {
                most_worth[knapsack.stock] = packed.most_worth.max(most_worth[knapsack.stock]);
            }
            self.note(
                blend,
                Proof::new(self.subproblem, blend, &self.counts, most_worth),
                is_sound,
            );
        }

        let mut columns: Vec<Column<()>> = Vec::new();
        for pattern in packed.into_iter().flat_map(|packed| packed.patterns) {
            let found = counted_column(&pattern);
            let worth = prices.worth_of(&found);
            let pays = prices.hurdles[found.stock].is_some_and(|hurdle| worth > hurdle);
            budget.count(work::POOLED_PATTERN, 1);
            if pays && !columns.iter().any(|other| other.holds_the_same(&found)) {
                columns.push(found);
                self.keep(&pattern, budget);
            }
        }
        Some(columns)
    }

    /// Every knapsack at the first blend, then at the second, and so on.
    fn solve_all(
        &mut self,
        knapsacks: &[Knapsack],
        blends: &[Vec<f64>],
        budget: &mut Budget,
    ) -> Option<Vec<Packed>> {
        let subproblem = self.subproblem;
        let tasks: Vec<_> = blends
            .iter()
            .flat_map(|blend| knapsacks.iter().map(move |knapsack| (knapsack, blend)))
            .collect();
        let count = tasks.len() as u64;
        let before = budget.spent();
        let solve = |(knapsack, blend): (&Knapsack, &Vec<f64>), budget: &mut Budget| {
            knapsack.solve(subproblem, blend, COLUMNS_PER_KNAPSACK, budget)
        };

        let packed: Option<Vec<Packed>> = if self.knapsack_work < LEAST_THREAD_WORK {
            tasks.into_iter().map(|task| solve(task, budget)).collect()
        } else {
            // Each may use all that is left, so that one is given up only when the whole search ends.
            let left = budget.left();
            let listener = self.search.listener;
            let ran = self.search.run_all(tasks, |task| {
                let mut own = Budget::of_work(left, listener);
                (solve(task, &mut own), own)
            });
            ran.iter().for_each(|(_, own)| budget.absorb(own));
            ran.into_iter().map(|(packed, _)| packed).collect()
        };

        let spent = budget.spent() - before;
        self.knapsack_work = spent / count;
        if spent > MOST_ROUND_WORK {
            self.most_cells = (self.most_cells / 2).max(FEWEST_CELLS);
        }
        packed
    }

    /// Moves the centre to prices that give a better bound, scaled to what the stock costs.
    fn note(&mut self, prices: &[f64], proof: Proof, is_sound: bool) {
        if proof.fractional_price > self.centre_price && proof.fractional_price.is_finite() {
            self.centre_price = proof.fractional_price;
            self.centre = prices
                .iter()
                .map(|price| price * proof.price_of_worth)
                .collect();
        }

        let best = self
            .proof
            .as_ref()
            .map_or(0.0, |best| best.fractional_price);
        if is_sound && proof.fractional_price > best {
            self.proof = Some(proof);
        }
    }

    /// Keeps a pattern for dives, if it can be cut. A matched run may need one more stage than it was given.
    fn keep(&mut self, pattern: &Pattern, budget: &mut Budget) {
        if self.phase == Phase::Patterns {
            let pattern = pattern.within(&self.counts);
            budget.count(work::PIECE_DIVIDED, pattern.placements.len());
            if strips(self.subproblem, &pattern, pattern.axis).is_some() {
                self.patterns.push(column(pattern));
            }
        }
    }

    /// Whether the program's cost is so near the bound that more rounds would gain nothing.
    fn is_near_enough(&self, prices: &Prices) -> bool {
        let stock = &self.subproblem.stock;
        let worths = prices.items.iter().zip(&self.counts);
        let mut cost: f64 = worths.map(|(price, &count)| price * f64::from(count)).sum();
        for (supply, hurdle) in self.subproblem.supplies().iter().zip(prices.hurdles) {
            if let (Some(available), Some(hurdle)) = (supply.available, hurdle) {
                cost -= (hurdle - supply.cost as f64)
                    * f64::from(available.min(self.subproblem.pieces() as u32));
            }
        }

        let dearest = stock.iter().map(|stock| stock.price).fold(1, i64::max);
        let is_pointless =
            self.phase == Phase::Bound && self.proof.is_some() && cost <= self.known_price;
        is_pointless || cost - self.centre_price <= SOLVED_GAP * dearest as f64
    }
}

impl Pricer for ExactPricer<'_> {
    type Payload = ();

    fn price(&mut self, prices: &Prices, budget: &mut Budget) -> Offer<()> {
        let mut offer = Offer {
            patterns: Vec::new(),
            most_worth: None,
        };
        if budget.spent() >= self.pause_at || self.phase == Phase::Solved {
            return offer;
        }

        // A phase begins at the centre itself, to learn its bound.
        if self.centre_price == 0.0 {
            offer.patterns = self
                .price_blends(&[1.0], prices, budget)
                .unwrap_or_default();
        }

        let blends_at_once = if self.knapsack_work < LEAST_THREAD_WORK {
            1
        } else {
            (LANES / self.knapsacks().len().max(1)).max(1)
        };
        for smoothings in SMOOTHINGS.chunks(blends_at_once) {
            if !offer.patterns.is_empty() || self.is_near_enough(prices) {
                break;
            }
            match self.price_blends(smoothings, prices, budget) {
                Some(patterns) => offer.patterns = patterns,
                None => break,
            }
        }

        if offer.patterns.is_empty() {
            self.end_phase();
        }
        offer
    }
}
