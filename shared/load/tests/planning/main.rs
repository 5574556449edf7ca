//! Whole jobs, each held to the checker.

mod axles;
mod properties;
mod quality;
mod spaces;
mod unplaced;

use kerfline_model::Job;
use kerfline_model::load::{LoadLayout, Loads};
use kerfline_model::outcome::Outcome;
use kerfline_search::Search;
use serde_json::{Value, json};

const SECONDS: f64 = 0.02;

type Plan = Outcome<LoadLayout>;

fn job(request: &Value) -> Job<Loads> {
    Job::parse(request.clone()).unwrap_or_else(|errors| panic!("{errors}: {request}"))
}

fn checked(job: &Job<Loads>, search: &Search, request: &Value) -> Plan {
    let plan = kerfline_load::solve(job, search);
    assert_eq!(kerfline_check::load(job, &plan.layouts, &plan.unplaced), [], "{request}");
    plan
}

fn plan(request: &Value) -> Plan {
    checked(&job(request), &Search::unattended(SECONDS), request)
}

fn patched(request: &Value, fix: &kerfline_model::Fix) -> Value {
    let (mut request, patch) = (request.clone(), serde_json::from_value::<json_patch::Patch>(json!(fix.patch)));
    let applied = patch.map(|patch| json_patch::patch(&mut request, &patch));
    assert!(matches!(applied, Ok(Ok(()))), "{fix:?} on {request}");
    request
}

fn with(mut fields: Value, more: Value) -> Value {
    json_patch::merge(&mut fields, &more);
    fields
}

fn cargo([length, width, height]: [usize; 3], quantity: usize, more: Value) -> Value {
    with(json!({"length": length, "width": width, "height": height, "quantity": quantity}), more)
}

fn space([length, width, height]: [usize; 3], more: Value) -> Value {
    with(json!({"kind": "vehicle", "length": length, "width": width, "height": height}), more)
}

fn request(spaces: &[Value], cargo: &[Value], more: Value) -> Value {
    with(json!({"unit": "mm", "spaces": spaces, "cargo": cargo}), more)
}

/// How many of each row of spaces a plan takes.
fn used<const N: usize>(plan: &Plan) -> [u32; N] {
    std::array::from_fn(|row| plan.layouts.iter().filter(|layout| layout.stock == row).map(|layout| layout.count).sum())
}
