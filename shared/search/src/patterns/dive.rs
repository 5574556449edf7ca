//! From the program's fractions to whole patterns: fix some, solve the rest, and step back when it costs too much.

use std::sync::Arc;

use super::master::{Left, PatternSearch, Proof, Round};
use super::{Bound, Column, Pricer, Supply, least_cost};
use crate::{Budget, Random};

/// A value this near a whole number is whole.
const WHOLE_TOLERANCE: f64 = 1e-4;
/// For comparing costs, in pieces of the dearest stock.
const GOAL_TOLERANCE: f64 = 1e-6;
/// The patterns tried at one level before stepping back.
const CHOICES: usize = 3;
/// How often a dead end steps back to a random level, as the mistake is often early. From trials on Hard28.
const LEAP_CHANCE: f64 = 0.5;

/// Patterns, each with the times that it is used.
pub type Uses<P> = Vec<(Arc<Column<P>>, u32)>;

/// The worst plan that is still worth finding.
pub struct Goal<'a> {
    pub cost: f64,
    /// The pieces of each item that it leaves out; empty for none. Placing more outweighs any cost.
    pub left_out: &'a [u32],
}

#[derive(Clone, Copy, Debug)]
pub struct DiveStyle {
    /// From 0, which always fixes the pattern nearest to whole, to about 1, which picks at random.
    pub noise: f64,
    /// When the solution is rounded down and fixed, this many of each pattern stay open.
    pub held_back: u32,
    /// The dive gives up after this many.
    pub dead_ends: usize,
    /// Rounds of pricing at a level that already meets the goal. Fewer suit a slow pricer.
    pub spare_rounds: usize,
}

/// One step of a dive: what was left and paid before it, and the patterns that it may fix.
struct Level<P> {
    left: Left,
    cost: f64,
    choices: Vec<Uses<P>>,
    /// The choice being followed. Those before it failed.
    taken: usize,
}

/// The patterns that are fixed on the way down a path.
fn fixed<P>(path: &[Level<P>]) -> impl Iterator<Item = (Arc<Column<P>>, u32)> {
    path.iter()
        .flat_map(|level| &level.choices[level.taken])
        .cloned()
}

/// Leaves a dead end for the next choice of the last level that has one.
fn step_back<P>(path: &mut Vec<Level<P>>, random: &mut Random) {
    if random.chance(LEAP_CHANCE) {
        path.truncate(1 + random.below(path.len()));
    }

    while let Some(level) = path.last_mut() {
        level.taken += 1;
        if level.taken < level.choices.len() {
            return;
        }
        path.pop();
    }
}

impl<R: Pricer> PatternSearch<R> {
    /// A plan that meets the goal, or else the most promising start of one, which the caller should complete.
    /// It keeps within the stock, but may hold more of a part than was asked for: leave those off.
    pub fn dive(
        &mut self,
        goal: &Goal,
        style: DiveStyle,
        random: &mut Random,
        budget: &mut Budget,
    ) -> Uses<R::Payload> {
        let left_out = goal.left_out.iter().zip(&self.left_out_costs);
        let penalty: f64 = left_out
            .map(|(&pieces, cost)| f64::from(pieces) * cost)
            .sum();
        let limit = goal.cost / self.cost_scale + penalty + GOAL_TOLERANCE;

        let mut path: Vec<Level<R::Payload>> = Vec::new();
        let mut left = self.all_left();
        let mut cost = 0.0;
        let mut furthest = Vec::new();
        let mut fewest_left = u64::MAX;
        let mut dead_ends = 0;
        let mut deepest_left = u64::MAX;
        self.deepest.clear();
        loop {
            self.restate(left.clone(), budget);
            let may_prune = self.options.prunes_by_bound && penalty == 0.0 && !path.is_empty();
            let is_promising = self.reaches(limit - cost, style.spare_rounds, may_prune, budget);
            if is_promising && left.pieces() < deepest_left {
                deepest_left = left.pieces();
                self.deepest = fixed(&path).collect();
            }

            if is_promising || path.is_empty() || budget.is_spent() {
                let whole = self.rounded_down(0);
                let pieces_left = self.after(&left, &whole).pieces();

                if pieces_left < fewest_left {
                    furthest = fixed(&path).chain(whole).collect();
                    fewest_left = pieces_left;
                }
                if pieces_left == 0 || self.in_use().next().is_none() || budget.is_spent() {
                    return furthest;
                }
            }

            let choices = if is_promising {
                self.choices(&path, style, random)
            } else {
                Vec::new()
            };
            if choices.is_empty() {
                dead_ends += 1;
                step_back(&mut path, random);
            } else {
                path.push(Level {
                    left,
                    cost,
                    choices,
                    taken: 0,
                });
            }

            let Some(level) = path.last().filter(|_| dead_ends <= style.dead_ends) else {
                return furthest;
            };

            let uses = &level.choices[level.taken];
            left = self.after(&level.left, uses);
            let costs = uses
                .iter()
                .map(|(pattern, times)| self.cost_of(pattern) * f64::from(*times));
            cost = level.cost + costs.sum::<f64>();
        }
    }

    /// The patterns that the last dive had fixed at its deepest level that could still meet the goal in fractions.
    pub fn deepest_start(&self) -> &Uses<R::Payload> {
        &self.deepest
    }

    /// Prices until what is left is known to cost at most `limit`, or no column helps, or if it
    /// `may_prune`, a bound says that none can.
    fn reaches(
        &mut self,
        limit: f64,
        mut spare_rounds: usize,
        may_prune: bool,
        budget: &mut Budget,
    ) -> bool {
        loop {
            let is_reached = self.simplex.cost() <= limit;
            if is_reached {
                let Some(fewer) = spare_rounds.checked_sub(1) else {
                    return true;
                };
                spare_rounds = fewer;
            }

            if budget.is_spent() {
                return is_reached;
            }

            let round = self.price(!is_reached, budget);
            if round.added == 0 || (may_prune && self.rules_out(&round, limit)) {
                return self.simplex.cost() <= limit;
            }
        }
    }

    /// Whether a round proves that placing all that is left costs over `limit`, with the dearest stock as 1.
    fn rules_out(&self, round: &Round, limit: f64) -> bool {
        let Some(Proof { need, most_worth }) = &round.proof else {
            return false;
        };

        let supplies = self.supplies.iter().zip(&self.left.stock);
        let supplies: Vec<Supply> = supplies
            .map(|(&supply, &available)| Supply {
                available,
                ..supply
            })
            .collect();
        match least_cost(*need, &supplies, most_worth, 0) {
            Bound::AtLeast(cost) => cost as f64 / self.cost_scale > limit,
            Bound::Impossible => limit.is_finite(),
        }
    }

    fn in_use(&self) -> impl Iterator<Item = (&Arc<Column<R::Payload>>, f64)> {
        let used = self
            .simplex
            .solution()
            .filter(|&(_, value)| value > WHOLE_TOLERANCE);
        let patterns = used.filter_map(|(column, value)| Some((column.tag.as_ref()?, value)));
        patterns.filter(|(pattern, _)| self.left.stock[pattern.stock] != Some(0))
    }

    /// Each pattern in use, as often as its value holds whole, less `held_back`.
    fn rounded_down(&self, held_back: u32) -> Uses<R::Payload> {
        let mut stock = self.left.stock.clone();
        let whole = self.in_use().filter_map(|(pattern, value)| {
            let count = ((value + WHOLE_TOLERANCE) as u32).saturating_sub(held_back);
            let count = count.min(stock[pattern.stock].unwrap_or(count));
            stock[pattern.stock] = stock[pattern.stock].map(|left| left - count);
            (count > 0).then(|| (pattern.clone(), count))
        });
        whole.collect()
    }

    /// The whole solution rounded down, and then single patterns that haven't failed on the way here.
    fn choices(
        &self,
        path: &[Level<R::Payload>],
        style: DiveStyle,
        random: &mut Random,
    ) -> Vec<Uses<R::Payload>> {
        let failed = path
            .iter()
            .flat_map(|level| &level.choices[..level.taken])
            .filter(|uses| uses.len() == 1);
        let failed: Vec<_> = failed.map(|uses| &uses[0].0).collect();
        let is_fresh = |pattern: &Column<R::Payload>| {
            !failed.iter().any(|other| other.holds_the_same(pattern))
        };

        let fresh = self.in_use().filter(|(pattern, _)| is_fresh(pattern));
        let mut ranked: Vec<_> = fresh
            .map(|(pattern, value)| {
                let rank = value.min(1.0) + style.noise * random.share();
                (pattern, rank + self.pricer.preference(pattern))
            })
            .collect();
        ranked.sort_by(|a, b| b.1.total_cmp(&a.1));

        let singles = ranked
            .into_iter()
            .map(|(pattern, _)| vec![(pattern.clone(), 1)]);
        let whole = self.rounded_down(style.held_back);
        let is_several = whole.iter().map(|(_, times)| times).sum::<u32>() > 1;
        let first_choice = is_several.then_some(whole);
        first_choice
            .into_iter()
            .chain(singles)
            .take(CHOICES)
            .collect()
    }

    /// What is left once these patterns are used.
    fn after(&self, left: &Left, uses: &Uses<R::Payload>) -> Left {
        let mut left = left.clone();
        for (pattern, times) in uses {
            left.stock[pattern.stock] =
                left.stock[pattern.stock].map(|count| count.saturating_sub(*times));
            for &(item, count) in &pattern.items {
                left.items[item] = left.items[item].saturating_sub(count.saturating_mul(*times));
            }
        }
        left
    }
}
