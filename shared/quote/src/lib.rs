//! Prices a plan, without searching again.
//!
//! | Word | Means |
//! |---|---|
//! | Terms | The rates and prices of one call, with the machine's rates where it gives none |
//! | Charge | One cost: a quantity at a rate, and which parts cause it |
//! | Cost | What the job costs the shop |
//! | Price | What the customer pays, before tax |
//!
//! Sizes are measured in floats. Each is rounded once, to the quantity that its line shows, and from there all sums are
//! exact in the currency's smallest unit.

mod answer;
mod charge;
mod materials;
mod money;
mod paper;
mod pricing;
mod stock_prices;
mod terms;
mod work;
mod workload;

pub use answer::{CostByKind, GroupShare, Line, LineKind, PartShare, Quote};
use kerfline_exports::Quotation;
use kerfline_model::machine::Machine;
use kerfline_model::plan::{AnyPlan, Layout, Plan};
use kerfline_model::{Errors, Job, Pointer, Problem};
pub use terms::{BandingRow, ExtraRow, MaterialRow, Terms, TermsFields};
pub use workload::Quoted;

use crate::charge::Costing;

/// One quote, as the shop and the customer each see it.
#[derive(Debug)]
pub struct Priced {
    pub quote: Quote,
    pub paper: Quotation,
}

/// `machine` takes the place of the plan's own. `today` dates the paper, unless the terms do.
pub fn quote_plan(
    plan: &AnyPlan,
    terms: Terms,
    machine: Option<&Machine>,
    today: &str,
) -> Result<Priced, Errors> {
    match plan {
        AnyPlan::Linear(plan) => quote_first_step(plan, terms, machine, today),
        AnyPlan::Sheet(plan) => quote_first_step(plan, terms, machine, today),
        AnyPlan::Nest(plan) => quote_first_step(plan, terms, machine, today),
        AnyPlan::Load(_) => Err(no_quote_for_loads().into()),
    }
}

fn quote_first_step<K: Quoted>(
    plan: &Plan<K>,
    terms: Terms,
    machine: Option<&Machine>,
    today: &str,
) -> Result<Priced, Errors> {
    let step = plan.first_step();
    quote(&step.job, &step.layouts, terms, machine, today)
}

pub fn no_quote_for_loads() -> Problem {
    let message = "A load has no quote: only bars, sheets and nests do. Give its spaces a \"cost\", and its report \
                   has their total and each order's.";
    Problem::invalid("no_quote", Pointer::to("id"), message)
}

/// The same for layouts that have passed the checker.
pub fn quote<K: Quoted>(
    job: &Job<K>,
    layouts: &[Layout<K::Detail>],
    terms: Terms,
    machine: Option<&Machine>,
    today: &str,
) -> Result<Priced, Errors> {
    if layouts.iter().all(|layout| layout.items.is_empty()) {
        let message = "This plan cuts no parts, so there is nothing to quote.";
        return Err(Problem::invalid("no_quote", Pointer::to("id"), message).into());
    }

    let machine = machine.or(job.settings.machine.as_deref());
    let mut costing = Costing::new(job, layouts, &terms, machine)?;
    materials::charge(&mut costing);
    work::charge(&mut costing);
    if !costing.problems.is_empty() {
        return Err(Errors {
            errors: costing.problems,
        });
    }

    let prices = pricing::prices(&costing)?;
    Ok(Priced {
        paper: paper::quotation(&costing, &prices, today),
        quote: answer::quote(&costing, &prices),
    })
}
