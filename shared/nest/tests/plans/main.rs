//! The nester, as its callers see it.

mod cases;
mod left_out;
mod properties;
mod quality;
mod requests;

use kerfline_model::Job;
use kerfline_model::nest::{NestLayout, Nests};
use kerfline_model::outcome::Outcome;
use kerfline_model::report::{Stopped, Unplaced};
use kerfline_search::Search;
use serde_json::Value;

/// Solves a request, and holds the plan to what is true of every plan.
#[track_caller]
fn plan(request: &Value) -> (Job<Nests>, Outcome<NestLayout>) {
    let job = Job::<Nests>::parse(request.clone()).unwrap_or_else(|errors| panic!("{errors}: {request}"));
    let outcome = kerfline_nest::solve(&job, &Search::unattended(job.settings.search_seconds));
    assert_eq!(kerfline_check::nest(&job, &outcome.layouts, &outcome.unplaced), [], "{request}");
    let objective = outcome.objective;
    assert!(objective.bound <= objective.value, "{objective:?}: {request}");
    assert!(!objective.optimal || objective.bound == objective.value, "{objective:?}: {request}");
    assert!(objective.optimal || outcome.stopped != Stopped::Optimal, "{request}");
    (job, outcome)
}

/// Of a plan that leaves nothing out.
#[track_caller]
fn complete(request: &Value) -> Outcome<NestLayout> {
    let outcome = plan(request).1;
    assert_eq!(outcome.unplaced, [], "{request}");
    outcome
}

#[track_caller]
fn sheets_used(request: &Value) -> u32 {
    complete(request).layouts.iter().map(|layout| layout.count).sum()
}

#[track_caller]
fn assert_fix_works(request: &Value, left: &Unplaced) {
    let mut patched = request.clone();
    let patch = serde_json::to_value(&left.fix.patch).and_then(serde_json::from_value::<json_patch::Patch>);
    assert!(patch.is_ok_and(|patch| json_patch::patch(&mut patched, &patch).is_ok()), "{left:?}: {request}");
    assert!(plan(&patched).1.unplaced.iter().all(|still| still.item != left.item), "{left:?}: {request}");
}
