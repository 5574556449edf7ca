//! Builds a plan greedily, a sheet at a time, and repeats each sheet as often as the quantities allow.

use std::collections::BTreeSet;

use kerfline_model::nest::NestTarget;
use kerfline_search::Budget;

use crate::fill::FilledPattern;
use crate::group::Group;
use crate::plan::Plan;
use crate::stock_type::StockType;
use crate::tuning::*;
use crate::work;

/// What a free sheet counts for, so that of two the fuller wins.
const LEAST_SELECTION_COST: f64 = 1e-3;

/// The choices that set one draft apart from another.
#[derive(Clone, Copy, Default)]
pub struct DraftStyle {
    /// Whether sheets may start from lattices.
    pub uses_lattices: bool,
    /// Whether parts are placed by their silhouettes, and not by the engine.
    pub uses_columns: bool,
    /// A stock type to take whenever it holds anything.
    pub favourite: Option<usize>,
    /// How many of the largest items wait until last.
    pub passed_over: usize,
}

impl DraftStyle {
    pub fn in_columns(self) -> DraftStyle {
        DraftStyle {
            uses_columns: true,
            ..self
        }
    }
}

/// The stock types on which a draft has found that nothing fits. What is wanted only shrinks, so they stay so.
struct UnusableStock {
    stock_types: BTreeSet<usize>,
    /// The work that may yet go on finding more.
    work_left: u64,
}

pub struct Drafter<'a> {
    pub group: &'a Group<'a>,
    pub style: DraftStyle,
}

impl<'a> Drafter<'a> {
    pub fn with_lattices(group: &'a Group<'a>) -> Drafter<'a> {
        Drafter {
            group,
            style: DraftStyle {
                uses_lattices: true,
                ..DraftStyle::default()
            },
        }
    }

    /// One that is quick enough for these counts of items.
    pub fn for_pieces(group: &'a Group<'a>, wanted: &[u32]) -> Drafter<'a> {
        let mut drafter = Drafter::with_lattices(group);
        drafter.style.uses_columns = wanted.iter().sum::<u32>() > MOST_PIECES_REFILLED;
        drafter
    }

    /// Places what the plan has left, on its own sheets and then on new ones.
    /// `available` includes the sheets that it has.
    pub fn complete(&self, plan: &mut Plan, available: &[u32], budget: &mut Budget) {
        self.extend(plan, available, budget);
        if self.group.break_blocks(&mut plan.left) {
            self.extend(plan, available, budget);
        }
    }

    /// As `complete`, for the items of one tier alone.
    pub fn complete_tier(
        &self,
        plan: &mut Plan,
        tier: usize,
        available: &[u32],
        budget: &mut Budget,
    ) {
        let held_back = plan.hold_back(|item| self.group.items[item].tier != tier);
        self.complete(plan, available, budget);
        plan.put_back(held_back);
    }

    fn extend(&self, plan: &mut Plan, available: &[u32], budget: &mut Budget) {
        for pattern in &mut plan.patterns {
            self.top_up(pattern, &mut plan.left, budget);
        }

        let mut stock_left = plan.stock_left(self.group, available);
        let mut unusable = UnusableStock {
            stock_types: BTreeSet::new(),
            work_left: (budget.left() as f64 * UNUSABLE_STOCK_SHARE) as u64,
        };
        while !plan.is_complete() {
            let Some(FilledPattern { pattern, wanted }) =
                self.next_pattern(&plan.left, &stock_left, &mut unusable, budget)
            else {
                break;
            };

            let stock_type = self.group.stock_type(&pattern);
            let taken: Vec<u32> = plan
                .left
                .iter()
                .zip(&wanted)
                .map(|(had, has)| had - has)
                .collect();

            let most = if stock_type.is_roll() {
                1
            } else {
                stock_left[stock_type.row]
            };
            let repeats = plan
                .left
                .iter()
                .zip(&taken)
                .filter_map(|(had, taken)| had.checked_div(*taken))
                .fold(most, u32::min);

            for (left, taken) in plan.left.iter_mut().zip(taken) {
                *left -= taken * repeats;
            }
            stock_left[stock_type.row] -= repeats;
            plan.patterns
                .extend(std::iter::repeat_n(pattern, repeats as usize));
        }
        debug_assert_eq!(stock_left, plan.stock_left(self.group, available));

        plan.patterns
            .sort_by_key(|pattern| !self.group.stock_type(pattern).use_first);
    }

    /// The best of a few trials, on offcuts while any of them holds something.
    fn next_pattern(
        &self,
        wanted: &[u32],
        available: &[u32],
        unusable: &mut UnusableStock,
        budget: &mut Budget,
    ) -> Option<FilledPattern> {
        let group = self.group;
        budget.count(work::ITEM, wanted.len() * group.stock_types.len());
        let mut candidates: Vec<usize> = (0..group.stock_types.len())
            .filter(|&stock| available[group.stock_types[stock].row] > 0)
            .filter(|&stock| !group.is_dominated[stock])
            .filter(|stock| !unusable.stock_types.contains(stock))
            .filter(|&stock| group.may_hold_any(stock, wanted))
            .collect();
        let rank = |stock: usize| {
            let stock_type = &group.stock_types[stock];
            // All of the rack is free, so its small pieces go first, and its large ones stay whole if they can.
            let dearness = if stock_type.use_first {
                stock_type.area
            } else {
                self.selection_cost(stock_type) / stock_type.area
            };
            (
                !stock_type.use_first,
                !stock_type.has_pins(),
                Some(stock) != self.style.favourite,
                dearness.to_bits(),
            )
        };
        candidates.sort_by_key(|&stock| rank(stock));

        let mut best: Option<(f64, FilledPattern)> = None;
        let mut trials = 0;
        for stock in candidates {
            let stock_type = &group.stock_types[stock];
            let Some(filled) = self.try_fill(stock, wanted, unusable, budget) else {
                unusable.stock_types.insert(stock);
                continue;
            };

            let is_all = filled.holds_all();
            let gain = self.worth(&filled.pattern) / self.selection_cost(stock_type);
            if best.as_ref().is_none_or(|(most, _)| gain > *most) {
                best = Some((gain, filled));
            }

            trials += 1;
            let is_settled = stock_type.use_first
                || stock_type.is_roll()
                || Some(stock) == self.style.favourite
                || self.style.uses_columns;
            if is_all || is_settled || trials == MOST_STOCK_TRIALS || budget.is_spent() {
                break;
            }
        }

        best.map(|(_, filled)| filled)
    }

    /// A fill that holds something, if one is found.
    fn try_fill(
        &self,
        stock: usize,
        wanted: &[u32],
        unusable: &mut UnusableStock,
        budget: &mut Budget,
    ) -> Option<FilledPattern> {
        let is_used = |filled: &FilledPattern| !filled.pattern.placements.is_empty();

        // Once offcuts that hold nothing have used up their time, one is searched only if a part's box fits it.
        let mut by_boxes = None;
        if self.group.stock_types[stock].use_first && unusable.work_left == 0 {
            let filled = budget.within(0, |budget| self.fill(stock, wanted, budget));
            if !is_used(&filled) {
                return None;
            }
            by_boxes = Some(filled);
        }

        let start = budget.spent();
        let filled = Some(self.fill(stock, wanted, budget)).filter(is_used);
        if filled.is_none() {
            unusable.work_left = unusable.work_left.saturating_sub(budget.spent() - start);
        }
        filled.or(by_boxes)
    }

    /// What a sheet counts for when it is chosen.
    fn selection_cost(&self, stock_type: &StockType) -> f64 {
        let is_priced = self.group.rules.target == NestTarget::Cost && !stock_type.use_first;
        if is_priced {
            (stock_type.price as f64).max(LEAST_SELECTION_COST)
        } else {
            1.0
        }
    }
}
