//! Checks a plan against its request. It reads the plan as callers see it, and shares no code with the solvers.

mod accounting;
mod bars;
mod loads;
mod nests;
mod sheets;

pub use bars::linear;
use kerfline_model::words::quoted;
use kerfline_model::{Decimal, Length, Unit};
pub use loads::load;
pub use nests::nest;
pub use sheets::sheet;

/// A broken rule.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Violation {
    pub rule: &'static str,
    /// The layout's place in the plan, from 0, unless the rule is about the whole plan.
    pub layout: Option<usize>,
    pub message: String,
}

/// Enough to mend a plan by, and few enough to send.
const MOST_VIOLATIONS: usize = 1000;

/// Collects violations, noting which layout is being read.
#[derive(Default)]
struct Findings {
    layout: Option<usize>,
    violations: Vec<Violation>,
}

impl Findings {
    fn is_full(&self) -> bool {
        self.violations.len() >= MOST_VIOLATIONS
    }

    fn add(&mut self, rule: &'static str, message: String) {
        if !self.is_full() {
            self.violations.push(Violation { rule, layout: self.layout, message });
        }
    }

    fn length(&mut self, text: &Decimal, what: &str, unit: Unit) -> Option<Length> {
        let refuse = |error| self.add("invalid_length", format!("The {what} {} {error}.", quoted(&text.0)));
        text.length(unit).map_err(refuse).ok()
    }
}
