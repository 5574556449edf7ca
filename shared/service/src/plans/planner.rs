//! Joins each kind of plan to its solver and its checker. No plan leaves here unchecked.

use kerfline_check::{Checked, Violation};
use kerfline_model::linear::Linear;
use kerfline_model::load::Loads;
use kerfline_model::nest::Nests;
use kerfline_model::plan::{Layout, Outcome, Plan, Step, Stopped, Unplaced};
use kerfline_model::sheet::Sheets;
use kerfline_model::{Errors, Job, Kind};
use kerfline_search::{Best, Listener, Search};
use kerfline_stock::{Shop, Stocked, keep_fixes_to_request};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::pins::{refuse_broken_pins, unmended_pins};
use super::unit_slips::prefer_unit_fixes;
use crate::{Failure, Result};

pub trait Planner: Checked + Stocked {
    /// The rows that fit no stock, found without a search.
    fn misfits(job: &Job<Self>) -> Vec<Unplaced>;
    fn solve(job: &Job<Self>, search: &Search) -> Outcome<Self::Detail>;
    fn check(
        job: &Job<Self>,
        layouts: &[Layout<Self::Detail>],
        unplaced: &[Unplaced],
    ) -> Vec<Violation>;
}

/// Every solver crate has the same two functions, and the checker has one for each kind.
macro_rules! planner {
    ($kind:ty, $solver:ident, $check:path) => {
        impl Planner for $kind {
            fn misfits(job: &Job<Self>) -> Vec<Unplaced> {
                $solver::misfits(job)
            }

            fn solve(job: &Job<Self>, search: &Search) -> Outcome<Self::Detail> {
                $solver::solve(job, search)
            }

            fn check(
                job: &Job<Self>,
                layouts: &[Layout<Self::Detail>],
                unplaced: &[Unplaced],
            ) -> Vec<Violation> {
                $check(job, layouts, unplaced)
            }
        }
    };
}

planner!(Linear, kerfline_linear, kerfline_check::linear);
planner!(Sheets, kerfline_sheet, kerfline_check::sheet);
planner!(Nests, kerfline_nest, kerfline_check::nest);
planner!(Loads, kerfline_load, kerfline_check::load);

/// A request that is worth searching.
#[derive(Serialize, Deserialize)]
#[serde(bound = "")]
pub struct Planning<K: Planner> {
    pub job: Job<K>,
    pub request: Value,
}

impl<K: Planner> Planning<K> {
    /// Refuses all that can be refused without a search.
    pub fn prepare(request: Value, shop: &Shop) -> Result<Planning<K>, Errors> {
        let job = shop.job::<K>(request.clone())?;
        refuse_broken_pins(&job)?;
        if job.settings.strict {
            let errors: Vec<_> = steps(&job)
                .flat_map(|step| step.refusal(&misfits(&step, &request)).errors)
                .collect();
            if !errors.is_empty() {
                return Err(Errors { errors });
            }
        }
        Ok(Planning { job, request })
    }

    /// The first step's rows that fit no stock.
    pub fn misfits(&self) -> Vec<Unplaced> {
        misfits(&self.job, &self.request)
    }

    /// Searches and checks each step. `cpu_seconds` gives the time used so far.
    pub fn run(
        self,
        id: String,
        threads: usize,
        listener: &dyn Listener,
        cpu_seconds: impl Fn() -> f64,
    ) -> Result<Plan<K>> {
        let count = steps(&self.job).count();
        let solve = |job: Job<K>, done: usize| -> Result<Step<K>> {
            let listener = &StepListener {
                whole: listener,
                done,
                count,
            };
            let seconds = job.settings.search_seconds;
            let mut outcome = K::solve(&job, &Search::new(seconds, threads, listener));

            let violations = K::check(&job, &outcome.layouts, &outcome.unplaced);
            if let Some(broken) = violations.first() {
                if let Some(refusal) = unmended_pins(&job, &outcome.layouts, &violations) {
                    return Err(refusal.into());
                }
                return Err(Failure::internal(format_args!(
                    "a plan broke the rule \"{}\", which is a fault in Kerfline and not in the request",
                    broken.rule
                )));
            }

            prefer_unit_fixes(&job, &self.request, &mut outcome.unplaced);
            keep_fixes_to_request(&job, &self.request, &mut outcome.unplaced);
            if job.settings.strict && !outcome.unplaced.is_empty() {
                return Err(job.refusal(&outcome.unplaced).into());
            }

            let whole_milliseconds = (cpu_seconds() * 1000.0).ceil();
            Ok(Step::new(job, outcome, whole_milliseconds / 1000.0))
        };

        let mut plan = Plan::new(id.clone(), self.request.clone(), solve(self.job, 0)?);
        while let Some(job) = plan.next_job() {
            plan.push(solve(job, plan.steps().len())?);
        }
        Ok(plan)
    }
}

fn misfits<K: Planner>(job: &Job<K>, request: &Value) -> Vec<Unplaced> {
    let mut misfits = K::misfits(job);
    prefer_unit_fixes(job, request, &mut misfits);
    keep_fixes_to_request(job, request, &mut misfits);
    misfits
}

/// The job and those chained after it, each with only its own parts.
fn steps<K: Kind>(job: &Job<K>) -> impl Iterator<Item = Job<K>> {
    std::iter::successors(Some(job.clone()), |job| K::next_step(job, &[]))
}

/// Shows one step's progress as a share of the whole.
struct StepListener<'a> {
    whole: &'a dyn Listener,
    done: usize,
    count: usize,
}

impl Listener for StepListener<'_> {
    fn interruption(&self) -> Option<Stopped> {
        self.whole.interruption()
    }

    fn progress(&self, share: f64, best: Option<Best>) {
        self.whole
            .progress((self.done as f64 + share) / self.count as f64, best);
    }

    fn thread_ends(&self) {
        self.whole.thread_ends();
    }
}
