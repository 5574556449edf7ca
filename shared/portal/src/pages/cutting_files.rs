//! What a plan's page has for the machine: the choices that shape its cutting files, and the cutting time.

use kerfline_exports::{Format, NO_PROGRAM_WARNING, Needs};
use kerfline_model::Problem;
use kerfline_model::input::Label;
use kerfline_model::machine::MachineChoice;
use kerfline_model::plan::PlanKind;
use kerfline_model::report::{AnyDetail, Report};
use kerfline_service::operations::Wanted;
use kerfline_service::{Failure, Result};
use maud::{Markup, html};
use serde::Deserialize;

use super::{machines, plan};
use crate::forms::catalogue::machine;
use crate::forms::problems::problems_of;
use crate::forms::wording::Wording;
use crate::layout::{Rejection, Section};
use crate::visitor::Visitor;
use crate::widgets::with_filled;

const AFTER_EDITING: &str =
    "A plan keeps its machine as it was. After you edit one, choose it under “G-code for”.";

/// In the query of a plan's page.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct CuttingChoices {
    /// The id of a machine in place of the plan's own.
    machine: String,
    /// Anything but a blank draws the sheet's edge.
    outline: String,
}

impl CuttingChoices {
    pub(super) fn wanted(&self) -> Wanted {
        let is_chosen = !self.machine.is_empty();
        Wanted {
            machine: is_chosen.then(|| MachineChoice::Saved(Label(self.machine.clone()))),
            sheet_outline: (!self.outline.is_empty()).then_some(true),
            ..Wanted::default()
        }
    }

    /// `path` with these choices, and with the number of the first layout to show.
    pub(super) fn address_of(&self, path: &str, first_layout: usize) -> String {
        let first = first_layout.to_string();
        let parameters = [
            ("from", first.as_str()),
            ("machine", &self.machine),
            ("outline", &self.outline),
        ];
        with_filled(path, &parameters)
    }

    /// Goes below the downloads. It takes any refusal of G-code out of the report, to show it here.
    pub(super) async fn card(
        &self,
        visitor: &Visitor,
        report: &mut Report<AnyDetail>,
    ) -> Result<Markup> {
        if !matches!(report.kind, PlanKind::Sheet | PlanKind::Nest) {
            return Ok(html! {});
        }
        let mut cutters = visitor.all_machines().await?;
        cutters.retain(|own| !own.machine.is_saw());

        let has_programs = report.exports.keys().any(|name| is_program(name));
        let refusal = take_refusal(report);
        let blank = if has_programs || !self.machine.is_empty() {
            "The plan's own machine"
        } else {
            "Choose a machine…"
        };

        Ok(html! {
            @if let Some(refusal) = refusal {
                .notice.warn {
                    p { strong { "No G-code. " } (reworded(&refusal)) }
                    p.hint { (AFTER_EDITING) }
                }
            }
            @if let Some(seconds) = report.cutting_time {
                p { "Cutting time: " strong { (duration(seconds)) } small { ", without loading or acceleration" } }
            }
            form.fields method="get" action={ (plan::address(&report.id)) "#downloads" } autocomplete="off" {
                @if !cutters.is_empty() {
                    label.field {
                        "G-code for"
                        select name="machine" aria-label="G-code for" data-sends {
                            option value="" { (blank) }
                            @for own in &cutters {
                                option value=(own.id()) selected[own.id() == self.machine] { (own.name()) }
                            }
                        }
                    }
                }
                label.field {
                    "Sheet's outline in cutting files"
                    select name="outline" aria-label="Sheet's outline in cutting files" data-sends {
                        option value="" { "Leave it out" }
                        option value="yes" selected[!self.outline.is_empty()] { "Draw it" }
                    }
                }
                button.unscripted { "Apply" }
            }
            @if cutters.is_empty() && !has_programs {
                p.hint { "For G-code, " a href=(machines::PATH) { "save a router, laser or plasma table" } "." }
            }
        })
    }
}

fn is_program(format: &str) -> bool {
    Format::named(format).is_some_and(|format| format.needs() == Needs::Machine)
}

/// Also takes away the download that would be refused.
fn take_refusal(report: &mut Report<AnyDetail>) -> Option<String> {
    let mut warnings = report.warnings.iter();
    let index = warnings.position(|warning| warning.starts_with(NO_PROGRAM_WARNING))?;
    report.exports.retain(|name, _| !is_program(name));
    Some(
        report
            .warnings
            .remove(index)
            .split_off(NO_PROGRAM_WARNING.len()),
    )
}

/// In the words of the form for a machine.
fn reworded(refusal: &str) -> String {
    let editors = machine::TYPES.map(machine::editor);
    let wording = Wording::of_fields(editors.iter().flat_map(|editor| editor.fields()));
    wording.message(&refusal.replace("\"power\"", "“Power” or “Spindle speed”"))
}

/// The report's own link ends in a name that stands for the format with the page's choices.
pub(super) fn download_address(report: &Report<AnyDetail>, format: &Format) -> String {
    let link = report.exports.get(format.name);
    let name = link.and_then(|link| link.url.as_ref()?.rsplit('/').next());
    let name = name.unwrap_or(format.name);
    format!("{}/exports/{name}", plan::address(&report.id))
}

/// What is sent in place of a download. A fault of the machine's gets a page that leads to where it is mended.
pub(super) fn refusal(visitor: &Visitor, plan_id: &str, failure: Failure) -> Rejection {
    let is_of_machine = |problem: &Problem| problem.path.0 == "/machine";
    if !failure.errors().errors.iter().any(is_of_machine) {
        return failure.into();
    }

    let content = html! {
        .narrow.card {
            h1 { "No G-code" }
            .notice.bad role="alert" { @for problem in problems_of(&failure) { p { (reworded(&problem.message)) } } }
            p.hint { (AFTER_EDITING) }
            a.button href=(machines::PATH) { "Edit a machine" }
            a.button href={ (plan::address(plan_id)) "#downloads" } { "Back to the plan" }
        }
    };
    let page = visitor.page(Section::History, "No G-code", content);
    Rejection::new(page.with_status(failure.status()))
}

/// `number` counts from 1.
pub(super) fn time_of_layout(report: &Report<AnyDetail>, number: usize) -> Markup {
    let layout = number
        .checked_sub(1)
        .and_then(|index| report.layouts.get(index));
    let seconds = layout.and_then(|layout| layout.detail.get("cutting_time")?.as_u64());
    html! { @if let Some(seconds) = seconds { p.hint { "One sheet takes " (duration(seconds)) " to cut." } } }
}

fn duration(seconds: u64) -> String {
    match seconds {
        ..60 => format!("{seconds} s"),
        60..3600 => format!("{} min {} s", seconds / 60, seconds % 60),
        _ => {
            let minutes = seconds.div_ceil(60);
            format!("{} h {} min", minutes / 60, minutes % 60)
        }
    }
}
