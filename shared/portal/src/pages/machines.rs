//! The list of machines, and the default one for each kind of plan.

use axum::extract::{Path, Query};
use axum::response::Redirect;
use kerfline_model::machine::Dialect;
use kerfline_model::plan::PlanKind;
use maud::{Markup, html};
use serde::Deserialize;

use super::machine::{self, type_name};
use crate::forms::catalogue::Form;
use crate::forms::catalogue::machine::TYPES;
use crate::forms::units::size_with_unit;
use crate::layout::{PageResult, Section};
use crate::posted::Posted;
use crate::shop_operations::OwnMachine;
use crate::visitor::Visitor;
use crate::widgets::{heading, notes, table};

pub(crate) const PATH: &str = "/portal/machines";
const KINDS: [PlanKind; 3] = [PlanKind::Linear, PlanKind::Sheet, PlanKind::Nest];

#[derive(Deserialize)]
pub(crate) struct SavedQuery {
    /// If it is there at all, something has just been saved.
    saved: Option<String>,
}

pub(super) fn saved() -> Redirect {
    Redirect::to(&format!("{PATH}?saved"))
}

pub(crate) async fn page(visitor: Visitor, Query(query): Query<SavedQuery>) -> PageResult {
    let machines = visitor.all_machines().await?;
    let rows = machines.iter().map(|own| cells(&visitor, own));
    let headers = ["Name", "Type", "Kerf", "G-code", ""];

    let content = html! {
        (heading("Machines", "Save each one's kerf, limits and rates once. Plans, quotes and G-code take them from here."))
        @if query.saved.is_some() { (notes(&["Saved.".to_owned()])) }
        section.card {
            (table(headers, rows, "No machines yet."))
            .actions {
                @for machine_type in TYPES {
                    a.button href=(machine::address(machine_type, "")) { "Add a " (type_name(machine_type).to_lowercase()) }
                }
            }
        }
        @if !machines.is_empty() {
            form.card method="post" action=(PATH) autocomplete="off" {
                h2 { "Defaults" }
                p.hint { "A plan uses its default unless its form, or your assistant, names another machine." }
                (visitor.token_input())
                .fields { @for kind in KINDS { (default_menu(kind, &machines)) } }
                .actions { button { "Save the defaults" } }
            }
        }
    };
    Ok(visitor.page(Section::Machines, "Machines", content))
}

pub(crate) async fn choose_defaults(Posted(visitor, posted): Posted) -> PageResult<Redirect> {
    for own in visitor.all_machines().await? {
        let is_chosen = |kind: &PlanKind| posted.text(Form::of(*kind).slug) == own.id();
        if KINDS
            .iter()
            .any(|kind| is_chosen(kind) != own.is_default_for(*kind))
        {
            let kinds = KINDS.into_iter().filter(is_chosen).collect();
            visitor.make_default(own.id().to_owned(), kinds).await?;
        }
    }
    Ok(saved())
}

pub(crate) async fn delete(
    Path(id): Path<String>,
    Posted(visitor, _): Posted,
) -> PageResult<Redirect> {
    visitor.delete_machine(id).await?;
    Ok(Redirect::to(PATH))
}

fn kind_name(kind: PlanKind) -> &'static str {
    match kind {
        PlanKind::Linear => "bars",
        PlanKind::Sheet => "sheets",
        PlanKind::Nest => "nests",
        PlanKind::Load => "loads",
    }
}

fn default_menu(kind: PlanKind, machines: &[OwnMachine]) -> Markup {
    let label = format!("For {}", kind_name(kind));
    html! {
        label.field {
            (label)
            select name=(Form::of(kind).slug) aria-label=(label) {
                option value="" { "None" }
                @for own in machines.iter().filter(|own| own.machine_type().is_usual_for(kind)) {
                    option value=(own.id()) selected[own.is_default_for(kind)] { (own.name()) }
                }
            }
        }
    }
}

fn cells(visitor: &Visitor, own: &OwnMachine) -> [Markup; 5] {
    let unit = own.machine.unit;
    let defaults: Vec<&str> = own
        .listed
        .default_for
        .iter()
        .copied()
        .map(kind_name)
        .collect();
    let controller = own.machine.cutting.dialect.map(|dialect| match dialect {
        Dialect::Grbl => "GRBL",
        Dialect::Linuxcnc => "LinuxCNC",
        Dialect::Qtplasmac => "QtPlasmaC",
    });
    let delete = format!("{PATH}/{}/delete", own.id());

    [
        html! {
            (own.name())
            @if !defaults.is_empty() { " " span.badge.done { "default for " (defaults.join(" and ")) } }
        },
        html! { (type_name(own.machine_type())) },
        html! { @if let Some(kerf) = own.machine.kerf { (size_with_unit(kerf, unit)) } },
        html! { (controller.unwrap_or_default()) },
        html! { .actions {
            a.button.small href=(machine::address(own.machine_type(), own.id())) { "Edit" }
            (visitor.danger_button(&delete, "Delete", "Delete this machine? Plans that used it keep their own copy."))
        } },
    ]
}
