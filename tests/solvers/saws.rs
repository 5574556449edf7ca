//! What holds for the solvers of bars and of sheets, but not for all. A test crate takes it in beside the harness.

use kerfline_model::plan::{Reason, Stopped, Unplaced};
use serde_json::Value;

use crate::harness::{Plan, interrupted};

fn is_misfit(left: &Unplaced) -> bool {
    left.reason == Reason::CannotFit
}

/// A search that is stopped at once says so, unless its plan is proven or it had nothing to search.
#[track_caller]
pub fn assert_an_interrupted_search_says_why_it_stopped(request: &Value) {
    let plan = interrupted(request);
    let had_nothing_to_search = plan.layouts.is_empty() && plan.unplaced.iter().all(is_misfit);
    let expected = if plan.objective.optimal {
        Stopped::Optimal
    } else if had_nothing_to_search {
        Stopped::Settled
    } else {
        Stopped::User
    };
    assert_eq!(plan.stopped, expected, "{request}");
}

/// If a `short` search proves that the stock runs out, a `long` one can't place all the rows that fit.
#[track_caller]
pub fn assert_a_proven_shortage_stays(short: &Plan, long: &Plan, request: &Value) {
    let is_proven = |left: &Unplaced| left.reason == Reason::OutOfStock;
    if short.unplaced.iter().any(is_proven) {
        assert!(!long.unplaced.iter().all(is_misfit), "{request}");
    }
}
