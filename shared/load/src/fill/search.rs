//! The search for one space's fill, either with a set effort or step by step without an end.

use kerfline_search::{Budget, Search};

use super::beam::{Beam, Round};
use super::best_fill::BestFill;
use super::catalogue::Catalogue;
use super::effort::Effort;
use super::instance::Instance;
use super::layers::Allowance;
use super::tuning::*;
use super::{FillRequest, Filled, blocks, first, layers, sequence};
use crate::work;

/// Hears of each better fill.
pub type OnBetter<'a> = &'a mut dyn FnMut(&Filled, &mut Budget);

/// Gives a fill within the effort, or sooner if no gain is possible or likely.
pub fn fill(request: &FillRequest, effort: Effort, budget: &mut Budget) -> Filled {
    let began = budget.spent();
    let instance = &Instance::new(request, budget);
    let best_fill = &mut BestFill::new(instance);
    let rollout_work = first::fill(instance, best_fill, effort, budget);

    if let Effort::Search { work, search } = effort
        && let Some(rollout_work) = rollout_work
    {
        let ends_at = began.saturating_add(work);
        let goes_on = |budget: &Budget| budget.spent() < ends_at && !budget.is_spent();
        if goes_on(budget) && !best_fill.is_optimal() {
            let planned = ends_at - budget.spent();
            let catalogue = full_catalogue(instance, best_fill, planned, &search, budget);
            let mut beam = Beam::new(catalogue, rollout_work);
            let refills_begin_at = ends_at - (planned as f64 * PLANNED_REFILLING_SHARE) as u64;
            while goes_on(budget) && !beam.has_settled(instance, best_fill) {
                let can_refill = beam.can_refill(instance);
                let is_before_refills = can_refill && budget.spent() < refills_begin_at;
                let until = if is_before_refills {
                    refills_begin_at
                } else {
                    ends_at
                };

                let round = Round::new(&mut beam, instance, best_fill, &search, until, budget);
                let on_better = &mut |_: &BestFill, _: &mut Budget| {};
                if can_refill && !is_before_refills {
                    round.refill(on_better);
                } else {
                    round.run(on_better);
                }
            }
        }
    }

    listed(instance, best_fill, budget)
}

/// A search that takes ever longer steps. The threads change neither its fills nor the work counted.
pub struct FillSearch {
    instance: Instance,
    best_fill: BestFill,
    /// There is none until a greedy fill has been finished.
    beam: Option<Beam>,
    /// The work that the greedy fill or the beam's blocks were last planned for.
    horizon: u64,
    spent: u64,
}

impl FillSearch {
    pub fn new(request: &FillRequest, budget: &mut Budget) -> FillSearch {
        let instance = Instance::new(request, budget);
        FillSearch {
            best_fill: BestFill::new(&instance),
            instance,
            beam: None,
            horizon: 0,
            spent: 0,
        }
    }

    /// What the best fill is worth.
    pub fn value(&self) -> f64 {
        self.best_fill.value
    }

    pub fn best(&self, budget: &mut Budget) -> Filled {
        listed(&self.instance, &self.best_fill, budget)
    }

    pub fn has_settled(&self) -> bool {
        // A longer search for layers may still help one item.
        let has_all_blocks = self.instance.items.len() > 1 || self.horizon >= LAST_HORIZON;
        self.best_fill.is_optimal() || self.has_beam_settled() && has_all_blocks
    }

    fn has_beam_settled(&self) -> bool {
        let beam = self.beam.as_ref();
        beam.is_some_and(|beam| beam.has_settled(&self.instance, &self.best_fill))
    }

    /// One round of the beam, or a few refills. A longer search finds every fill that `on_better` hears of, or a better one.
    pub fn step(&mut self, search: &Search, mut on_better: Option<OnBetter>, budget: &mut Budget) {
        let began = budget.spent();
        let is_outgrown = self.spent >= self.horizon / 2 && self.horizon < LAST_HORIZON;
        let wants_refills = self
            .beam
            .as_ref()
            .is_some_and(|beam| beam.wants_refills(&self.instance));
        let wants_more_blocks = !wants_refills && (is_outgrown || self.has_beam_settled());
        if self.beam.is_none() || wants_more_blocks {
            self.horizon = (self.horizon * HORIZON_GROWTH).max(FIRST_HORIZON);
        }

        let instance = &self.instance;
        let best_fill = &mut self.best_fill;
        let mut announce = |best_fill: &BestFill, budget: &mut Budget| {
            if let Some(on_better) = &mut on_better {
                on_better(&listed(instance, best_fill, budget), budget);
            }
        };

        if let Some(beam) = &mut self.beam {
            if wants_more_blocks {
                let catalogue = full_catalogue(instance, best_fill, self.horizon, search, budget);
                beam.change_blocks(catalogue, instance);
            }
            let round = Round::new(beam, instance, best_fill, search, u64::MAX, budget);
            if wants_refills {
                round.refill(&mut announce);
            } else {
                round.run(&mut announce);
            }
        } else {
            let effort = Effort::of(self.horizon, search);
            let rollout_work = first::fill(instance, best_fill, effort, budget);
            if !budget.is_spent() {
                announce(best_fill, budget);
            }
            if let Some(rollout_work) = rollout_work.filter(|_| !best_fill.is_optimal()) {
                let catalogue = full_catalogue(instance, best_fill, self.horizon, search, budget);
                self.beam = Some(Beam::new(catalogue, rollout_work));
            }
        }
        self.spent += budget.spent() - began;
    }
}

fn listed(instance: &Instance, best_fill: &BestFill, budget: &mut Budget) -> Filled {
    budget.count(work::LISTED_UNIT, best_fill.units as usize);
    budget.count(work::LISTED_GRID, best_fill.grids.len());
    Filled {
        units: sequence::in_loading_order(instance, &best_fill.grids),
        is_optimal: best_fill.is_optimal(),
    }
}

/// The blocks for the beam search: plain grids, joined pairs and whole layers, as many as suit the work `planned`.
fn full_catalogue(
    instance: &Instance,
    best_fill: &BestFill,
    planned: u64,
    search: &Search,
    budget: &mut Budget,
) -> Catalogue {
    let share = planned.min(best_fill.patience(instance, 0)) / PREPARATION_PARTS;
    let affordable = (planned / PREPARATION_PARTS / work::BLOCK.work(1).max(1)) as usize;
    let mut blocks = blocks::grids(instance, affordable.clamp(MOST_FIRST_GRIDS, MOST_GRIDS));

    let is_varied = instance.total(|_| 1.0) < MOST_UNITS_TO_JOIN * instance.items.len() as f64;
    if is_varied && blocks.iter().all(|block| !block.grows) {
        budget.within(share, |budget| {
            blocks::add_pairs(instance, &mut blocks, budget)
        });
    }

    if instance.items.len() <= MOST_LAYERED_ITEMS {
        let work = if instance.items.len() == 1 {
            planned / 2
        } else {
            share
        };
        blocks.extend(layers::blocks(instance, Allowance::InBudget(work), budget));
    }

    // The default seed keeps the merits as they were tuned.
    let noise = (search.seed != 0).then(|| search.random(0));
    Catalogue::new(instance, blocks, noise, budget)
}
