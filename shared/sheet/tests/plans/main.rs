//! The sheet solver, as its callers see it.

mod brute_force;
mod cases;
#[path = "../../../../tests/solvers/harness.rs"]
mod harness;
mod obstacles;
mod promises;
mod properties;
mod quality;
mod requests;
#[path = "../../../../tests/solvers/saws.rs"]
mod saws;

use harness::{assert_fix_works, plan};
use kerfline_model::sheet::Sheets as Planned;
use kerfline_sheet as solver;
use serde_json::Value;

#[track_caller]
fn sheets_used(request: &Value) -> u32 {
    let outcome = plan(request).1;
    assert_eq!(outcome.unplaced, [], "{request}");
    outcome.layouts.iter().map(|layout| layout.count).sum()
}
