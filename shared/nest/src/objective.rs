//! What a plan scores, and what no plan for the same pieces can beat.

use kerfline_model::nest::{Extent, NestLayout, NestTarget, Nests, TOLERANCE_MM, rounded};
use kerfline_model::plan::{Layout, Measure, Objective};
use kerfline_model::{Amount, Figure, Job, Length, Unit};
use kerfline_search::Solution;

use crate::bounds::Demand;
use crate::group::Group;
use crate::plan::{Plan, item_counts};
use crate::search::{Attempt, Attempts};
use crate::subproblem::{Subproblem, counts};

/// The share of a length's bound that allowing for rounding may have taken off.
const BOUND_SLACK: f64 = 1e-6;

/// The total of the new sheets' prices, which are all 1 when the target is the fewest sheets.
pub fn price(attempt: &Attempt) -> i128 {
    attempt
        .group_plans()
        .map(|(group, plan)| plan.price(group))
        .sum()
}

/// A bound on `price`. It is 0 for a job with rolls, whose objective is [`roll_length`].
pub fn least_price(job: &Job<Nests>, attempt: &Attempt) -> i128 {
    if has_rolls(job) {
        return 0;
    }

    attempt
        .group_plans()
        .map(|(group, plan)| placed_demand(job, group, plan).least_price())
        .sum()
}

/// The length of roll that a job uses. A length that is within the rules' tolerance of its bound meets it.
pub fn roll_length(
    job: &Job<Nests>,
    solutions: &[Solution<Attempts>],
    layouts: &[Layout<NestLayout>],
) -> Objective {
    let mut least_mm = 0.0;
    let mut is_complete = true;
    for solution in solutions {
        for (group, plan) in solution.plan.best().group_plans() {
            least_mm += placed_demand(job, group, plan).least_roll_length();
            is_complete &= plan.is_complete();
        }
    }

    let used: Length = layouts
        .iter()
        .filter(|layout| is_roll(job, layout.stock))
        .map(|layout| layout.detail.used_length * i64::from(layout.count))
        .sum();

    let unit = job.unit();
    let is_least = used.in_mm() <= least_mm * (1.0 + BOUND_SLACK) + TOLERANCE_MM;
    let least = if is_least {
        used
    } else {
        rounded_bound(least_mm, unit)
    };

    let value = used.in_unit(unit);
    let bound = least.in_unit(unit);
    Objective {
        measure: Measure::RollLength,
        value: Figure(value),
        bound: Figure(bound),
        optimal: is_complete && value == bound,
    }
}

/// A bound on any plan for the rows that fit some stock, found without a search.
pub fn least_for_all(job: &Job<Nests>) -> Figure {
    let available = counts(job);
    let mut price = 0;
    let mut roll_mm = 0.0;
    let subproblems = Subproblem::split(job).subproblems;
    for order in subproblems.iter().flat_map(|it| &it.orders) {
        let group = Group::new(job, order, Vec::new());
        let demand = Demand::of_group(&group, &available);
        if has_rolls(job) {
            roll_mm += demand.least_roll_length();
        } else {
            price += demand.least_price();
        }
    }

    let unit = job.unit();
    match job.rules.target {
        _ if has_rolls(job) => Figure(rounded_bound(roll_mm, unit).in_unit(unit)),
        NestTarget::Sheets => Figure(price as f64),
        NestTarget::Cost => Figure(price as f64 / Amount::ONE.0 as f64),
    }
}

fn rounded_bound(mm: f64, unit: Unit) -> Length {
    rounded(mm, unit).min(Length::nearest(mm, Unit::Mm))
}

pub fn has_rolls(job: &Job<Nests>) -> bool {
    (0..job.stock.len()).any(|row| is_roll(job, row))
}

fn is_roll(job: &Job<Nests>, row: usize) -> bool {
    matches!(job.stock[row].shape.extent, Extent::Roll(_))
}

/// The pieces that a plan places, and all of the job's stock.
fn placed_demand<'a>(job: &Job<Nests>, group: &'a Group<'a>, plan: &Plan) -> Demand<'a> {
    let available = counts(job);
    Demand::of_items(group, item_counts(group, &plan.patterns), |stock| {
        available[group.stock_types[stock].row]
    })
}
