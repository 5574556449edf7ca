//! The bar solver, as its callers see it.

#![cfg(test)]

mod brute_force;
mod cases;
mod clamp;
#[path = "../../../../tests/solvers/harness.rs"]
mod harness;
mod least_cost;
mod mitre_oracle;
mod mitres;
mod pins;
mod promises;
mod properties;
mod quality;
mod requests;
#[path = "../../../../tests/solvers/saws.rs"]
mod saws;

use harness::{assert_fix_works, plan};
use kerfline_linear as solver;
use kerfline_model::linear::Linear as Planned;
