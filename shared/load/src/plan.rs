//! Loaded spaces, a plan made of them, and how plans compare.

use std::collections::BTreeMap;
use std::sync::Arc;

use kerfline_search::PlanFigures;

use crate::fill::Placement;
use crate::pallets::Layering;
use crate::stock::UNLIMITED;
use crate::subproblem::Subproblem;
use crate::top_up::ToppedUp;

/// One space, loaded within every rule.
#[derive(Debug)]
pub struct Pattern {
    pub stock: usize,
    /// The units, in loading order.
    pub units: Vec<Placement>,
    /// Each item that it holds, with its number of units, in the order of the items.
    pub counts: Vec<(usize, u32)>,
}

/// Each item among these units with its count, in the order of the items.
pub fn tally(units: &[Placement]) -> Vec<(usize, u32)> {
    let mut counts = BTreeMap::new();
    for run in units.chunk_by(|a, b| a.item == b.item) {
        *counts.entry(run[0].item).or_default() += run.len() as u32;
    }
    counts.into_iter().collect()
}

impl Pattern {
    pub fn new(stock: usize, units: Vec<Placement>) -> Arc<Pattern> {
        Arc::new(Pattern {
            stock,
            counts: tally(&units),
            units,
        })
    }

    /// The same load, for a subproblem that numbers the items differently.
    pub fn renumbered(&self, number: impl Fn(usize) -> usize) -> Arc<Pattern> {
        let renumbered = |unit: &Placement| Placement {
            item: number(unit.item),
            ..*unit
        };
        Pattern::new(self.stock, self.units.iter().map(renumbered).collect())
    }

    pub fn sum(&self, of_item: impl Fn(usize) -> f64) -> f64 {
        self.counts
            .iter()
            .map(|&(item, count)| of_item(item) * f64::from(count))
            .sum()
    }

    pub fn has_drums(&self, subproblem: &Subproblem) -> bool {
        let is_round = |&(item, _): &(usize, u32)| subproblem.items[item].cargo.is_round();
        self.counts.iter().any(is_round)
    }

    pub fn volume(&self, subproblem: &Subproblem) -> f64 {
        self.sum(|item| subproblem.items[item].volume)
    }

    pub fn weight(&self, subproblem: &Subproblem) -> f64 {
        self.sum(|item| subproblem.items[item].weight())
    }
}

/// A pattern, and how many spaces are loaded that way.
#[derive(Clone)]
pub struct Batch {
    pub pattern: Arc<Pattern>,
    pub count: u32,
}

/// A subproblem's batches, and the units and spaces that they leave.
#[derive(Clone)]
pub struct Plan {
    pub batches: Vec<Batch>,
    pub items_left: Vec<u32>,
    pub stock_left: Vec<u32>,
}

/// A plan, and an upper bound on the volume that any plan of its subproblem places.
pub struct BoundedPlan {
    pub plan: Plan,
    pub most_volume: f64,
    /// The plan with its fillers, where the subproblem has any.
    pub topped_up: Option<ToppedUp>,
    pub layering: Layering,
}

/// How good a plan is. Scores compare field by field, and less is better.
#[derive(Clone, Debug, PartialEq, PartialOrd)]
pub struct Score {
    /// The volume left out of each priority, the highest first.
    pub left_out: Vec<f64>,
    pub measure: i128,
    cost: i128,
    spaces: i128,
    /// The volume of the spaces used.
    room: f64,
}

impl Score {
    /// Whether its objective is better, and not just what breaks ties.
    pub fn beats(&self, other: &Score) -> bool {
        (&self.left_out, self.measure) < (&other.left_out, other.measure)
    }
}

impl BoundedPlan {
    /// The plan to report, which is one of [`Subproblem::whole`].
    pub fn whole(&self) -> &Plan {
        self.topped_up
            .as_ref()
            .map_or(&self.plan, |topped_up| &topped_up.plan)
    }

    pub fn whole_mut(&mut self) -> &mut Plan {
        match &mut self.topped_up {
            Some(topped_up) => &mut topped_up.plan,
            None => &mut self.plan,
        }
    }
}

impl Plan {
    pub fn empty(subproblem: &Subproblem) -> Plan {
        Plan {
            batches: Vec::new(),
            items_left: subproblem.items.iter().map(|item| item.count).collect(),
            stock_left: subproblem
                .stock_types
                .iter()
                .map(|stock_type| stock_type.available)
                .collect(),
        }
    }

    /// Adds as many copies as the cargo and spaces left allow, up to `most`, and gives their number.
    pub fn add(&mut self, pattern: &Arc<Pattern>, most: u32) -> u32 {
        let by_cargo = pattern
            .counts
            .iter()
            .map(|&(item, count)| self.items_left[item] / count)
            .min();

        let copies = by_cargo
            .unwrap_or(0)
            .min(self.stock_left[pattern.stock])
            .min(most);
        if copies > 0 {
            for &(item, count) in &pattern.counts {
                self.items_left[item] -= count * copies;
            }
            if self.stock_left[pattern.stock] != UNLIMITED {
                self.stock_left[pattern.stock] -= copies;
            }
            self.batches.push(Batch {
                pattern: pattern.clone(),
                count: copies,
            });
        }
        copies
    }

    /// Takes a batch out, leaving its cargo and spaces free.
    pub fn remove(&mut self, index: usize) -> Batch {
        let batch = self.batches.remove(index);
        for &(item, count) in &batch.pattern.counts {
            self.items_left[item] += count * batch.count;
        }

        let left = &mut self.stock_left[batch.pattern.stock];
        *left = left.saturating_add(batch.count);
        batch
    }

    /// The same for one space of a batch.
    pub fn remove_one(&mut self, index: usize) -> Batch {
        let Batch { pattern, count } = self.remove(index);
        self.add(&pattern, count - 1);
        Batch { pattern, count: 1 }
    }

    /// Adds the batches of a plan for some of the cargo and spaces that are left.
    pub fn add_all(&mut self, other: &Plan) {
        for batch in &other.batches {
            self.add(&batch.pattern, batch.count);
        }
    }

    /// Whether the counts of what is left are what the batches leave. It is for debug assertions.
    pub fn matches_recount(&self, subproblem: &Subproblem) -> bool {
        let mut items_left: Vec<u32> = subproblem.items.iter().map(|item| item.count).collect();
        let mut stock_used = vec![0; subproblem.stock_types.len()];
        for batch in &self.batches {
            stock_used[batch.pattern.stock] += batch.count;
            for unit in &batch.pattern.units {
                items_left[unit.item] -= batch.count;
            }
        }

        let stock_left =
            subproblem.stock_types.iter().zip(stock_used).map(
                |(stock_type, used)| match stock_type.available {
                    UNLIMITED => UNLIMITED,
                    available => available - used,
                },
            );
        items_left == self.items_left && stock_left.eq(self.stock_left.iter().copied())
    }

    pub fn is_complete(&self) -> bool {
        self.items_left.iter().all(|&left| left == 0)
    }

    pub fn spaces(&self) -> u64 {
        self.batches
            .iter()
            .map(|batch| u64::from(batch.count))
            .sum()
    }

    pub fn score(&self, subproblem: &Subproblem) -> Score {
        let mut left_out = vec![0.0; subproblem.ranks];
        for (item, &left) in subproblem.items.iter().zip(&self.items_left) {
            left_out[item.rank] += item.volume * f64::from(left);
        }

        let mut used = vec![0; subproblem.stock_types.len()];
        for batch in &self.batches {
            used[batch.pattern.stock] += i128::from(batch.count);
        }

        let mut score = Score {
            left_out,
            measure: 0,
            cost: 0,
            spaces: 0,
            room: 0.0,
        };

        for (stock_type, used) in subproblem.stock_types.iter().zip(used) {
            score.measure += used * i128::from(stock_type.measure);
            score.cost += used * i128::from(stock_type.cost);
            score.spaces += used;
            score.room += used as f64 * stock_type.volume;
        }

        score
    }

    pub fn figures(&self, subproblem: &Subproblem) -> PlanFigures {
        let placed = || {
            subproblem
                .items
                .iter()
                .zip(&self.items_left)
                .map(|(item, left)| (item, item.count - left))
        };
        PlanFigures {
            stock_used: self.spaces(),
            placed: placed().map(|(_, count)| u64::from(count)).sum(),
            part_size: placed()
                .map(|(item, count)| item.volume * f64::from(count))
                .sum(),
            stock_size: self.score(subproblem).room,
        }
    }
}
