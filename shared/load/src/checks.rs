//! The figures that a layout is held to: payload, balance and axles, as loaded and after each stop.

use std::collections::BTreeMap;

use kerfline_model::load::{
    Axles, Balance, LoadCheck, LoadLayout, LoadMode, Loads, MOST_IN_ONE_HALF, MOST_OFF_CENTRE,
    Space, SpaceKind,
};
use kerfline_model::plan::Layout;
use kerfline_model::words::{counted, percent};
use kerfline_model::{Figure, Job};

use crate::axles::{DRIVEN_GROUP, WEIGHT_SLACK};
use crate::balancing::share_before;
use crate::fill::{Placement, X, Y};
use crate::resting::high;
use crate::subproblem::stop;
use crate::words::listed;

pub const SHARE_SLACK: f64 = 1e-9;
/// A load that was rebalanced to a limit meets it.
const AXLE_SLACK: f64 = 5.0 * WEIGHT_SLACK;
/// Shares are given to four places, and weights on axles to one.
const SHARE_STEPS: f64 = 1e4;
const WEIGHT_STEPS: f64 = 10.0;
const MOST_LAYOUTS_NAMED: usize = 8;

/// Rounds to 12 significant digits, which drops the noise of sums of floats.
pub fn significant(value: f64) -> f64 {
    format!("{value:.11e}").parse().unwrap_or(value)
}

/// The weight aboard, and its moments along and across.
#[derive(Clone, Copy, Default)]
struct Aboard {
    weight: f64,
    moments: [f64; 2],
    /// The weight in the front half of the space.
    in_front: f64,
}

impl Aboard {
    fn add(&mut self, other: Aboard) {
        self.weight += other.weight;
        self.in_front += other.in_front;
        self.moments = [X, Y].map(|axis| self.moments[axis] + other.moments[axis]);
    }

    fn centre(&self, axis: usize) -> f64 {
        if self.weight > 0.0 {
            self.moments[axis] / self.weight
        } else {
            0.0
        }
    }
}

pub fn checks(job: &Job<Loads>, space: &Space, units: &[Placement]) -> Vec<LoadCheck> {
    let mut checks = Vec::new();
    for (after_stop, aboard) in stages(job, space, units) {
        let start = checks.len();
        let is_as_loaded = after_stop.is_none();
        if is_as_loaded && let Some(limit) = space.weight_limit {
            checks.push(passed_check(
                "payload",
                significant(aboard.weight),
                limit.value(),
            ));
        }

        let is_asked = job.rules.balance.is_binding() || space.kind != SpaceKind::Carton;
        if is_as_loaded && aboard.weight > 0.0 && job.rules.mode == LoadMode::Stacked && is_asked {
            checks.extend(balance(space, job.rules.balance, &aboard));
        }

        if let Some(axles) = &space.axles {
            checks.extend(on_axles(axles, &aboard));
        }

        for check in &mut checks[start..] {
            check.after_stop = after_stop;
        }
    }

    checks
}

/// What is aboard as loaded, and after each stop that leaves any cargo.
fn stages(job: &Job<Loads>, space: &Space, units: &[Placement]) -> Vec<(Option<u32>, Aboard)> {
    let mut by_stop: BTreeMap<u32, Aboard> = BTreeMap::new();
    for unit in units {
        let cargo = &job.parts[unit.item].shape;
        let weight = cargo.weight.value();
        let moments =
            [X, Y].map(|axis| weight * (unit.low[axis] + high(unit, axis)).0 as f64 / 2.0);
        let in_front = share_before(space.size[X].0 as f64 / 2.0, unit.low[X], unit.size[X]);
        let one = Aboard {
            weight,
            moments,
            in_front: weight * in_front,
        };

        by_stop.entry(stop(cargo)).or_default().add(one);
    }

    let mut stages = Vec::new();
    let mut aboard = Aboard::default();
    for (index, (stop, more)) in by_stop.into_iter().rev().enumerate() {
        if index > 0 {
            stages.push((Some(stop), aboard));
        }
        aboard.add(more);
    }

    stages.push((None, aboard));
    stages.reverse();
    stages
}

/// The check of a rule that the solver enforces, and so holds in any layout.
fn passed_check(rule: &str, value: f64, limit: f64) -> LoadCheck {
    let value = Figure(value);
    let limit = Figure(limit);
    LoadCheck {
        rule: rule.into(),
        after_stop: None,
        value,
        limit,
        holds: true,
        fix: None,
    }
}

fn share_check(rule: &str, share: f64, limit: f64, holds: bool, fix: String) -> LoadCheck {
    LoadCheck {
        holds,
        fix: (!holds).then_some(fix),
        ..passed_check(rule, (share * SHARE_STEPS).round() / SHARE_STEPS, limit)
    }
}

fn balance(space: &Space, balance: Balance, aboard: &Aboard) -> [LoadCheck; 3] {
    let otherwise = match balance {
        Balance::Off => "plan again with balancing. (In the request: leave out \"balance\".)",
        Balance::WhenFree | Balance::Binding => {
            "allow more spaces. (In the request: set \"balance\" to true.)"
        }
    };
    let at_most = |rule: &str, share: f64, limit: f64, advice: String| {
        let fix = format!("{advice}, or {otherwise}");
        share_check(rule, share, limit, share <= limit + SHARE_SLACK, fix)
    };
    let off_centre = |rule: &str, axis: usize, ends: [&str; 2]| {
        let off = aboard.centre(axis) / space.size[axis].0 as f64 - 0.5;
        at_most(
            rule,
            off.abs(),
            MOST_OFF_CENTRE,
            format!("Move weight toward {}", ends[usize::from(off < 0.0)]),
        )
    };

    let in_front = aboard.in_front / aboard.weight;
    let (heavier, half) = if in_front >= 0.5 {
        (in_front, "front")
    } else {
        (1.0 - in_front, "rear")
    };

    [
        off_centre("balance_length", X, ["the front", "the rear"]),
        off_centre(
            "balance_width",
            Y,
            [
                "the left, as seen from the rear",
                "the right, as seen from the rear",
            ],
        ),
        at_most(
            "balance_halves",
            heavier,
            MOST_IN_ONE_HALF,
            format!("Move weight out of the {half} half"),
        ),
    ]
}

fn on_axles(axles: &Axles, aboard: &Aboard) -> Vec<LoadCheck> {
    let loads = axles.chassis.group_loads(aboard.weight, aboard.centre(X));
    let rounded = |load: f64, most: f64| {
        let near = (load * WEIGHT_STEPS).round() / WEIGHT_STEPS + 0.0;
        if load <= most + AXLE_SLACK {
            near.min(most)
        } else {
            near
        }
    };

    let limits = axles.limits.iter().map(|limit| (limit, limit.most.value()));
    let mut checks: Vec<_> = limits
        .map(|(limit, most)| passed_check(&limit.rule, rounded(limit.borne(loads), most), most))
        .collect();
    let gross: f64 = loads.iter().sum();
    if let Some(least) = axles.least_driven_share.filter(|_| gross > 0.0) {
        let fix = format!(
            "Move the cargo that is left forward, until the driven axles bear {}.",
            percent(least)
        );
        let holds = loads[DRIVEN_GROUP] >= least * gross - AXLE_SLACK;
        checks.push(share_check(
            "driven_share",
            loads[DRIVEN_GROUP] / gross,
            least,
            holds,
            fix,
        ));
    }
    checks
}

/// One warning for each advisory rule that some layout doesn't meet.
pub fn warnings(layouts: &[Layout<LoadLayout>]) -> Vec<String> {
    let faults = [
        (
            "balance",
            "the cargo is outside the CTU Code's balance rule",
        ),
        (
            "driven_share",
            "the driven axles bear too little after a stop",
        ),
    ];

    let mut warnings = Vec::new();
    for (rule, fault) in faults {
        let breaks_rule = |check: &LoadCheck| !check.holds && check.rule.starts_with(rule);
        let numbers: Vec<usize> = (1..)
            .zip(layouts)
            .filter(|(_, layout)| layout.detail.checks.iter().any(breaks_rule))
            .map(|(number, _)| number)
            .collect();
        if !numbers.is_empty() {
            warnings.push(format!("In {}, {fault}. See the checks.", named(&numbers)));
        }
    }
    warnings
}

/// "layout 2", "layouts 2, 3 and 5", or for a long list only how many.
fn named(numbers: &[usize]) -> String {
    match numbers {
        [only] => format!("layout {only}"),
        _ if numbers.len() <= MOST_LAYOUTS_NAMED => {
            let numbers = numbers.iter().map(usize::to_string).collect();
            format!("layouts {}", listed(numbers))
        }
        _ => counted(numbers.len(), "layout"),
    }
}
