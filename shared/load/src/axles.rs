//! What the axles bear, and where their limits let the cargo's centre lie. Places are in ticks from the front wall.

use kerfline_model::load::{Axles, LoadRules, MOST_OFF_CENTRE, Space};
use kerfline_model::{Amount, Length};

use crate::fill::X;
use crate::tuning::ROUNDING;

/// Lets a load that is exactly at a limit pass, whatever the rounding.
pub const WEIGHT_SLACK: f64 = 2e-5;
/// Where the driven axles are among the three groups of a chassis: steered, driven and trailer.
pub const DRIVEN_GROUP: usize = 1;
/// Axle loads are linear in the centre, so their slope is measured between the front wall and any other place.
const PROBE: f64 = Length::mm(10_000).0 as f64;

/// An interval of places, which is empty when `low` is beyond `high`.
#[derive(Clone, Copy, Debug)]
pub struct Interval {
    pub low: f64,
    pub high: f64,
}

impl Interval {
    pub const ALL: Interval = Interval {
        low: f64::NEG_INFINITY,
        high: f64::INFINITY,
    };
    const NONE: Interval = Interval {
        low: f64::INFINITY,
        high: f64::NEG_INFINITY,
    };

    pub fn intersect(self, other: Interval) -> Interval {
        Interval {
            low: self.low.max(other.low),
            high: self.high.min(other.high),
        }
    }

    /// The same interval, moved toward the front wall.
    pub fn minus(self, by: f64) -> Interval {
        Interval {
            low: self.low - by,
            high: self.high - by,
        }
    }

    /// How far `low` is beyond `high`. It is 0 or less for an interval that has any place in it.
    pub fn shortfall(self) -> f64 {
        self.low - self.high
    }

    /// Where the CTU Code wants the centre, along a side of this length.
    pub fn balanced(side: Length) -> Interval {
        Interval {
            low: side.0 as f64 * (0.5 - MOST_OFF_CENTRE),
            high: side.0 as f64 * (0.5 + MOST_OFF_CENTRE),
        }
    }
}

/// Where the centre of this much cargo keeps every limit. An axle's load is linear in the centre, so each limit rules
/// out everything to one side of some place.
pub fn legal_centres(axles: &Axles, weight: f64, with_driven_share: bool) -> Interval {
    let loads = [0.0, PROBE].map(|centre| axles.chassis.group_loads(weight, centre));
    let allowed = |excess: &dyn Fn([f64; 3]) -> f64| {
        let [at_wall, at_probe] = loads.map(|loads| excess(loads) - WEIGHT_SLACK);
        let rise = at_probe - at_wall;
        if rise.abs() <= ROUNDING * weight {
            return if at_wall <= 0.0 {
                Interval::ALL
            } else {
                Interval::NONE
            };
        }

        let edge = -at_wall / rise * PROBE;
        if rise > 0.0 {
            Interval {
                high: edge,
                ..Interval::ALL
            }
        } else {
            Interval {
                low: edge,
                ..Interval::ALL
            }
        }
    };

    let limits = axles
        .limits
        .iter()
        .map(|limit| allowed(&|loads| limit.borne(loads) - limit.most.value()));
    let grounded = (0..3).map(|group| allowed(&|loads| -loads[group]));
    let mut centres = limits
        .chain(grounded)
        .fold(Interval::ALL, Interval::intersect);

    if with_driven_share && let Some(least) = axles.least_driven_share {
        centres = centres.intersect(allowed(&|loads| {
            least * loads.iter().sum::<f64>() - loads[DRIVEN_GROUP]
        }));
    }
    centres
}

/// The most cargo that this space can bear. Every weight from 0 to there has some legal centre, so it is bisected.
pub fn payload(space: &Space, rules: &LoadRules) -> Option<Amount> {
    let Some(axles) = &space.axles else {
        return space.weight_limit;
    };

    let anywhere = Interval {
        low: -space.overhang.0 as f64,
        high: (space.size[X] + space.overhang).0 as f64,
    };
    let reach = if rules.balance.is_binding() {
        Interval::balanced(space.size[X])
    } else {
        anywhere
    };

    let can_bear = |weight: i64| {
        legal_centres(axles, Amount(weight).value(), false)
            .intersect(reach)
            .shortfall()
            <= 0.0
    };

    let mut borne = 0;
    let mut too_much = space.weight_limit.unwrap_or(Amount(i64::MAX / 2)).0;
    if can_bear(too_much) {
        return space.weight_limit;
    }

    while too_much - borne > 1 {
        let middle = borne + (too_much - borne) / 2;
        if can_bear(middle) {
            borne = middle
        } else {
            too_much = middle
        }
    }

    Some(Amount(borne))
}
