//! Improves a yard by ruin and recreate (Schrimpf and others 2000): a few pallets are unloaded, wholly or down to some
//! layer, and their cargo is built up again. Several builders try that side by side, and all the changes that don't
//! clash are kept.

use std::collections::BTreeSet;

use kerfline_search::{Budget, Search};

use super::builder::Builder;
use super::pallet::Pallet;
use super::tuning::*;
use super::yard::{Cost, Standing, Yard};
use crate::laps::side_by_side;

/// What a stage of the search is after.
#[derive(Clone, Copy, PartialEq)]
pub enum Aim {
    Saving,
    Tidying,
}

impl Aim {
    /// How much it counts that the cargo gathers on the fuller pallets.
    fn gathering(self) -> f64 {
        match self {
            Aim::Saving => 1.0,
            Aim::Tidying => GATHERING_WHILE_TIDYING,
        }
    }
}

pub struct Stage<'a> {
    pub yard: Yard<'a>,
    aim: Aim,
    builders: Vec<Builder<'a>>,
    cost: Cost,
    least_cost: Cost,
    /// Saving ends once the whole plan's measure is no more than this.
    enough: i128,
    idle_tries: usize,
    patience: usize,
    pub spent: u64,
}

/// Some pallets in place of others.
struct Change<'a> {
    unloaded: BTreeSet<usize>,
    rebuilt: Vec<Pallet<'a>>,
    /// How much worse it may make things.
    setback: f64,
}

impl<'a> Stage<'a> {
    pub fn new(
        yard: Yard<'a>,
        aim: Aim,
        builder: &Builder<'a>,
        search: &Search,
        budget: &mut Budget,
    ) -> Stage<'a> {
        let first_stream = RANDOM_STREAM + 1 + aim as u64 * BUILDERS;
        let builder = |number| builder.with_random(search.random(first_stream + number));
        let cost = yard.cost(yard.pallets.iter(), aim.gathering(), budget);
        let patience = match aim {
            Aim::Saving => yard.patience().max(LEAST_SAVING_PATIENCE),
            Aim::Tidying => yard.patience(),
        };
        Stage {
            patience,
            yard,
            aim,
            builders: (0..BUILDERS).map(builder).collect(),
            cost,
            least_cost: cost,
            enough: 0,
            idle_tries: 0,
            spent: 0,
        }
    }

    pub fn restart(&mut self, yard: Yard<'a>, budget: &mut Budget) {
        self.cost = yard.cost(yard.pallets.iter(), self.aim.gathering(), budget);
        self.least_cost = self.cost;
        self.idle_tries = 0;
        self.yard = yard;
    }

    pub fn standing(&self) -> Standing {
        self.cost.standing
    }

    pub fn aim_for(&mut self, measure: i128) {
        self.enough = measure;
    }

    pub fn has_settled(&self) -> bool {
        let standing = self.standing();
        let has_enough =
            standing.is_sound() && self.yard.fixed_measure + standing.measure <= self.enough;
        // Where all the cargo is on whole pallets that are closed for good, there is nothing to unload.
        self.yard.pallets.is_empty()
            || self.idle_tries >= self.patience
            || (self.aim == Aim::Saving && has_enough)
    }

    /// A few tries by each builder. Says whether the yard changed, which it doesn't if the budget ends first.
    pub fn step(&mut self, search: &Search, budget: &mut Budget) -> bool {
        let before = budget.spent();
        let work = (self.spent / BUILDER_WORK_DIVISOR).min(MOST_BUILDER_WORK);
        let mut builders = std::mem::take(&mut self.builders);
        let tried = side_by_side(
            search,
            builders.iter_mut().collect(),
            budget,
            |builder, budget| {
                let mut tries = vec![self.try_change(builder, budget)];
                while budget.spent() < work
                    && !budget.is_spent()
                    && tries.len() < MOST_TRIES_IN_A_STEP
                {
                    tries.push(self.try_change(builder, budget));
                }
                tries
            },
        );
        self.builders = builders;
        if budget.is_spent() {
            return false;
        }

        self.idle_tries += tried.iter().map(Vec::len).sum::<usize>();
        let has_changed = self.keep(tried.into_iter().flatten().flatten().collect(), budget);
        if self.cost < self.least_cost.eased(-LEAST_GAIN) {
            self.least_cost = self.cost;
            self.idle_tries = 0;
        }
        self.spent += budget.spent() - before;
        has_changed
    }

    /// A change with the cost that it leads to, if that is acceptable.
    fn try_change(
        &self,
        builder: &mut Builder<'a>,
        budget: &mut Budget,
    ) -> Option<(Cost, Change<'a>)> {
        let unloaded = self.yard.choose(builder, self.aim);
        let waiting = self.yard.unload(builder, &unloaded, budget);
        let may_grow = !self.standing().is_sound() || builder.subproblem.stock_types.len() > 1;
        let most = unloaded.len() + usize::from(may_grow);
        let rebuilt = builder.build_all(waiting, most, LATER_TRIES, budget)?;

        let most_setback = if self.aim == Aim::Saving {
            MOST_SETBACK
        } else {
            0.0
        };
        let change = Change {
            unloaded,
            rebuilt,
            setback: most_setback * builder.random.share(),
        };
        let cost = self.cost_with(&[&change], budget);
        (cost < self.cost.eased(change.setback)).then_some((cost, change))
    }

    fn cost_with(&self, changes: &[&Change<'a>], budget: &mut Budget) -> Cost {
        let is_kept = |index: &usize| {
            changes
                .iter()
                .all(|change| !change.unloaded.contains(index))
        };
        let kept = (0..self.yard.pallets.len())
            .filter(is_kept)
            .map(|index| &self.yard.pallets[index]);
        let rebuilt = changes.iter().flat_map(|change| &change.rebuilt);
        self.yard
            .cost(kept.chain(rebuilt), self.aim.gathering(), budget)
    }

    /// Makes the best change, and each other that is still acceptable after those before it.
    fn keep(&mut self, mut changes: Vec<(Cost, Change<'a>)>, budget: &mut Budget) -> bool {
        changes.sort_by(|a, b| a.0.partial_cmp(&b.0).unwrap_or(std::cmp::Ordering::Equal));
        let mut kept: Vec<Change> = Vec::new();
        for (_, change) in changes {
            if kept
                .iter()
                .any(|other| !other.unloaded.is_disjoint(&change.unloaded))
            {
                continue;
            }

            let all: Vec<&Change> = kept.iter().chain([&change]).collect();
            let cost = self.cost_with(&all, budget);
            if cost < self.cost.eased(change.setback) {
                self.cost = cost;
                kept.push(change);
            }
        }

        let unloaded: BTreeSet<usize> = kept
            .iter()
            .flat_map(|change| &change.unloaded)
            .copied()
            .collect();
        for &index in unloaded.iter().rev() {
            self.yard.pallets.swap_remove(index);
        }
        self.yard
            .pallets
            .extend(kept.into_iter().flat_map(|change| change.rebuilt));
        !unloaded.is_empty()
    }
}
