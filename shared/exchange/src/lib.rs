//! Plans as the files and text that people take away.

mod format;
mod kinds;
mod svg;
mod table;
mod text;

pub use format::Format;
use kerfline_model::linear::Linear;
use kerfline_model::load::Loads;
use kerfline_model::nest::Nests;
use kerfline_model::report::{PlanKind, Report};
use kerfline_model::sheet::Sheets;
use kerfline_model::{Errors, Job};
use kinds::Presented;
use serde::{Deserialize, Serialize};
use serde_json::Value;

/// A full report with the request as it was sent. This is what is stored, and the `json` export.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct PlanDocument {
    pub request: Value,
    pub report: Value,
}

#[derive(Debug, thiserror::Error)]
pub enum ExportError {
    #[error("the plan's request can't be read")]
    Request(#[from] Errors),
    #[error("the plan's report can't be read")]
    Report(#[from] serde_json::Error),
    #[error(transparent)]
    Csv(#[from] csv::Error),
    #[error(transparent)]
    Write(#[from] std::io::Error),
}

/// A plan of one kind, or one step of a chained load, read back into its types.
struct Plan<K: Presented> {
    job: Job<K>,
    report: Report<K::Detail>,
}

/// What can be made from a plan of any kind.
trait Renderings {
    fn csv(&self) -> Result<Vec<u8>, ExportError>;
    fn svg(&self) -> String;
    fn text(&self) -> String;
}

impl<K: Presented> Renderings for Vec<Plan<K>> {
    fn csv(&self) -> Result<Vec<u8>, ExportError> {
        table::csv(self)
    }

    fn svg(&self) -> String {
        svg::drawing(self)
    }

    fn text(&self) -> String {
        self.iter().map(text::instructions).collect::<Vec<_>>().join("\nThen: ")
    }
}

impl PlanDocument {
    pub fn export(&self, format: Format) -> Result<Vec<u8>, ExportError> {
        match format {
            Format::Csv => self.open()?.csv(),
            Format::Svg => Ok(self.open()?.svg().into_bytes()),
            Format::Json => Ok(serde_json::to_vec(self)?),
        }
    }

    /// The plan as a person reads it in a terminal.
    pub fn text(&self) -> Result<String, ExportError> {
        Ok(self.open()?.text())
    }

    fn open(&self) -> Result<Box<dyn Renderings>, ExportError> {
        match PlanKind::deserialize(&self.report["kind"])? {
            PlanKind::Linear => self.open_as::<Linear>(),
            PlanKind::Sheet => self.open_as::<Sheets>(),
            PlanKind::Nest => self.open_as::<Nests>(),
            PlanKind::Load => self.open_as::<Loads>(),
        }
    }

    fn open_as<K: Presented>(&self) -> Result<Box<dyn Renderings>, ExportError> {
        let (mut job, mut report) = (Some(Job::<K>::parse(self.request.clone())?), &self.report);
        let mut steps = Vec::new();
        while let Some(step) = job.filter(|_| !report.is_null()) {
            let plan = Plan { job: step, report: Report::deserialize(report)? };
            (job, report) = (K::next_step(&plan.job, &plan.report.layouts), &report["then"]);
            steps.push(plan);
        }
        Ok(Box::new(steps))
    }
}
