//! Searches one space in depth, where there is only one, or one might hold everything for less than the best plan.

use kerfline_search::patterns::Bound;
use kerfline_search::{Budget, Search};

use super::{Focus, Method, Report, State};
use crate::bounds::RoomTest;
use crate::fill::{Effort, FillSearch, Filled};
use crate::greedy::Greedy;
use crate::pack::{Offered, Packer, offered_items, units_of};
use crate::plan::{Pattern, Plan};
use crate::subproblem::Subproblem;
use crate::tuning::*;
use crate::values::volumes;

pub struct OneSpace<'a> {
    /// The largest first.
    candidates: Vec<Candidate>,
    /// Whether the subproblem has no other stock type.
    is_only_type: bool,
    room_test: Option<RoomTest<'a>>,
}

struct Candidate {
    stock: usize,
    /// Whether no plan has any other space, so that a fill is of use even if it leaves cargo out.
    is_only_space: bool,
    filling: Option<Filling>,
    spent: u64,
}

struct Filling {
    offer: Vec<Offered>,
    search: FillSearch,
    /// The value of the last fill that was made into a plan.
    planned_value: f64,
}

fn has_drums(subproblem: &Subproblem) -> bool {
    subproblem.items.iter().any(|item| item.cargo.is_round())
}

impl OneSpace<'_> {
    pub fn new(state: &mut State) -> Self {
        let subproblem = state.subproblem;
        let items = &subproblem.items;
        let mut open = subproblem.useful_stock();
        open.retain(|&stock| subproblem.stock_types[stock].available > 0);
        let is_only_type = open.len() == 1;

        let may_share = subproblem.groups.is_empty()
            && items
                .iter()
                .all(|item| item.family == 0 && !item.rivalry.has_rivals());
        let volume: f64 = items
            .iter()
            .map(|item| item.volume * f64::from(item.count))
            .sum();
        let weight: f64 = items
            .iter()
            .map(|item| item.weight() * f64::from(item.count))
            .sum();
        let candidate = |stock: usize| {
            let stock_type = &subproblem.stock_types[stock];
            let is_only_space = is_only_type && stock_type.available == 1;
            let has_room = is_only_space || stock_type.might_hold(volume, weight);
            (may_share && has_room && items.iter().all(|item| item.fits(stock))).then_some(
                Candidate {
                    stock,
                    is_only_space,
                    filling: None,
                    spent: 0,
                },
            )
        };
        let candidates: Vec<Candidate> = open.into_iter().filter_map(candidate).collect();

        // With one space and no weight to distribute, the best fill is the best plan, unless drums could stagger.
        let is_conclusive = |candidate: &Candidate| {
            candidate.is_only_space
                && !subproblem.needs_rebalancing(candidate.stock)
                && !has_drums(subproblem)
        };
        if candidates.iter().any(is_conclusive) {
            state.focus = Focus::OneSpace;
        }
        OneSpace {
            candidates,
            is_only_type,
            room_test: None,
        }
    }

    /// The stock types of which one space might hold everything, the largest first.
    pub fn stock_types(&self) -> Vec<usize> {
        self.candidates
            .iter()
            .map(|candidate| candidate.stock)
            .collect()
    }

    /// Of the few largest spaces that would make a better plan, the one that has had the least work.
    fn next_candidate(&self, state: &State) -> Option<usize> {
        let is_complete = state.best.is_complete();
        let is_worthwhile = |candidate: &Candidate| {
            let measure = i128::from(state.subproblem.stock_types[candidate.stock].measure);
            let would_gain = !is_complete || measure < state.score.measure;
            let has_settled = candidate
                .filling
                .as_ref()
                .is_some_and(|filling| filling.search.has_settled());
            !has_settled
                && (candidate.is_only_space || would_gain && state.bound <= Bound::AtLeast(measure))
        };
        (0..self.candidates.len())
            .filter(|&index| is_worthwhile(&self.candidates[index]))
            .take(MOST_SINGLE_SPACES)
            .min_by_key(|&index| self.candidates[index].spent)
    }
}

impl<'a> Method<'a> for OneSpace<'a> {
    fn claim(&self, spent: u64, state: &State) -> Option<u64> {
        let is_due = state.focus != Focus::Orders
            && !state.is_optimal()
            && self.next_candidate(state).is_some();
        is_due.then_some(spent)
    }

    fn step(
        &mut self,
        state: &mut State<'a>,
        search: &Search<'a>,
        report: Report,
        budget: &mut Budget,
    ) {
        let Some(index) = self.next_candidate(state) else {
            return;
        };

        let subproblem = state.subproblem;
        let candidate = &mut self.candidates[index];
        let stock = candidate.stock;
        if candidate.filling.is_none() && !self.is_only_type {
            let room_test = self
                .room_test
                .get_or_insert_with(|| RoomTest::new(subproblem, budget));
            if !room_test.might_hold(&Plan::empty(subproblem).items_left, &[(stock, 1)], budget) {
                self.candidates.remove(index);
                return;
            }
        }

        let before = budget.spent();
        let filling = candidate
            .filling
            .get_or_insert_with(|| Filling::new(state, stock, budget));
        if state.focus == Focus::OneSpace {
            filling.step_and_keep(stock, state, search, report, budget);
        } else {
            filling.search.step(search, None, budget);
        }

        if filling.search.value() > filling.planned_value && !budget.is_spent() {
            let effort = Effort::of((budget.spent() - before) / SINGLE_REFILL_DIVISOR, search);
            filling.make_plan(stock, self.is_only_type, effort, state, budget);
        }
        candidate.spent += budget.spent() - before;
    }
}

impl Filling {
    fn new(state: &State, stock: usize, budget: &mut Budget) -> Filling {
        let subproblem = state.subproblem;
        let values = state.ranked(&volumes(subproblem));
        let offered = |(item, value)| Offered {
            item,
            count: subproblem.items[item].count,
            value,
        };

        let offer: Vec<Offered> = values.into_iter().enumerate().map(offered).collect();
        let offered_items = offered_items(subproblem, &offer);
        let request = subproblem.fill_request(&subproblem.stock_types[stock].space, &offered_items);
        Filling {
            search: FillSearch::new(&request, budget),
            offer,
            planned_value: 0.0,
        }
    }

    /// A step in which each better fill is a plan as it stands.
    fn step_and_keep(
        &mut self,
        stock: usize,
        state: &mut State,
        search: &Search,
        report: Report,
        budget: &mut Budget,
    ) {
        let subproblem = state.subproblem;
        let mut keep = |filled: &Filled, budget: &mut Budget| {
            let mut plan = Plan::empty(subproblem);
            plan.add(&Pattern::new(stock, units_of(filled, &self.offer)), 1);
            state.charge_a_look(budget);
            state.keep_if_better(plan);
            report(budget.spent(), state.best.figures(subproblem));
        };
        self.search.step(search, Some(&mut keep), budget);
    }

    /// Makes the best fill legal, and puts what it leaves in other spaces.
    fn make_plan(
        &mut self,
        stock: usize,
        is_only_type: bool,
        effort: Effort,
        state: &mut State,
        budget: &mut Budget,
    ) {
        let subproblem = state.subproblem;
        self.planned_value = self.search.value();
        let filled = self.search.best(budget);
        let packer = Packer {
            subproblem,
            stock,
            effort,
        };
        let pattern = packer.make_legal(units_of(&filled, &self.offer), &self.offer, budget);
        let is_intact = pattern.units.len() == filled.units.len();

        let mut plan = Plan::empty(subproblem);
        plan.add(&pattern, 1);
        let greedy = Greedy {
            subproblem,
            values: &state.ranked(&volumes(subproblem)),
            effort: effort.without_beam(),
        };
        let plan = greedy.complete(plan, budget);
        let is_whole = !budget.is_spent();
        state.consider(plan, budget);

        let leaves_cargo = filled.units.len() as u64 != subproblem.unit_count();
        if is_whole && is_only_type && filled.is_optimal && leaves_cargo && !has_drums(subproblem) {
            note_that_one_space_is_too_few(state, stock, is_intact);
        }
    }
}

fn note_that_one_space_is_too_few(state: &mut State, stock: usize, is_best_fill: bool) {
    let stock_type = &state.subproblem.stock_types[stock];
    if state.subproblem.ranks > 1 {
        return;
    }

    state.is_proven = stock_type.available == 1 && is_best_fill;
    let two = if stock_type.available == 1 {
        Bound::Impossible
    } else {
        Bound::AtLeast(2 * i128::from(stock_type.measure))
    };
    state.bound = state.bound.max(two);
    if state.is_proven {
        state.most_volume = state.best.figures(state.subproblem).part_size;
    }
}
