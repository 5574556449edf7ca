//! How long a machine takes over a plan, measured on its toolpaths.

use kerfline_model::machine::{Dialect, Machine};
use kerfline_model::plan::{AnyPlan, Layout, LayoutDetail, Step};
use kerfline_model::report::{AnyDetail, Report};
use kerfline_model::{Job, Kind};
use kerfline_toolpath::Refusal;

use super::programs::Programmer;
use super::{Machined, vertex_count};

/// How a report's warning starts where no program can be written. The reason follows.
pub const NO_PROGRAM_WARNING: &str = "This plan has no G-code or cutting time. ";
/// A report is made afresh for each page, so it is timed only up to this much work, counted in placed vertices.
const MOST_REPORT_WORK: usize = 500_000;
/// Offsetting a vertex, once for its row, takes about so many times as long as placing it.
const OFFSET_WEIGHT: usize = 20;

/// A kind of plan that a laser, plasma or router can be timed on.
pub trait Timed: Kind {
    /// The seconds that the machine takes over one copy of each layout. Its profile needs no `dialect`.
    fn cutting_seconds(
        job: &Job<Self>,
        layouts: &[Layout<Self::Detail>],
        machine: &Machine,
    ) -> Result<Vec<f64>, Refusal>;
}

impl<K: Machined> Timed for K {
    fn cutting_seconds(
        job: &Job<K>,
        layouts: &[Layout<K::Detail>],
        machine: &Machine,
    ) -> Result<Vec<f64>, Refusal> {
        // A machine that is programmed elsewhere can still be timed, since none of these bears on the time.
        let mut machine = machine.clone();
        if machine.cutting.dialect.is_none() {
            machine.cutting.dialect = Some(Dialect::Linuxcnc);
            machine.cutting.power.get_or_insert_default();
            machine.cutting.mark_power.get_or_insert_default();
        }

        let mut programmer = Programmer::new(job, layouts, &machine)?;
        (0..layouts.len())
            .map(|index| Ok(programmer.toolpath(index)?.seconds()))
            .collect()
    }
}

/// Gives a whole report and its layouts their `cutting_time`, or else a warning that says why they have none.
pub fn add_cutting_times(report: &mut Report<AnyDetail>, plan: &AnyPlan, machine: &Machine) {
    let is_driven = machine.cutting.dialect.is_some() || machine.cutting.feed.is_some();
    match plan {
        _ if machine.is_saw() || !is_driven => {}
        AnyPlan::Sheet(plan) => add_times(report, plan.first_step(), machine),
        AnyPlan::Nest(plan) => add_times(report, plan.first_step(), machine),
        AnyPlan::Linear(_) | AnyPlan::Load(_) => {}
    }
}

fn add_times<K: Machined>(report: &mut Report<AnyDetail>, step: &Step<K>, machine: &Machine) {
    if work_of(step) > MOST_REPORT_WORK {
        let warning = "This plan is too intricate to time in its report. Its PDF gives each layout's cutting time.";
        return report.warnings.push(warning.to_owned());
    }

    match K::cutting_seconds(&step.job, &step.layouts, machine) {
        Ok(times) => {
            let mut total = 0;
            for (layout, seconds) in report.layouts.iter_mut().zip(times) {
                let seconds = seconds.ceil() as u64;
                total += seconds * u64::from(layout.count);
                layout.detail.insert("cutting_time".into(), seconds.into());
            }
            report.cutting_time = Some(total);
        }
        Err(refusal) => {
            let warning = format!("{NO_PROGRAM_WARNING}{refusal}");
            report.warnings.push(warning);
        }
    }
}

fn work_of<K: Machined>(step: &Step<K>) -> usize {
    let vertices = step.job.parts.iter().map(|part| {
        let (region, marks) = K::contours(&part.shape);
        vertex_count(&region, marks)
    });
    let vertices: Vec<usize> = vertices.collect();

    let placed = step.layouts.iter().flat_map(|it| it.detail.placed_items());
    let placing: usize = placed.map(|item| vertices[item]).sum();
    placing + OFFSET_WEIGHT * vertices.iter().sum::<usize>()
}
