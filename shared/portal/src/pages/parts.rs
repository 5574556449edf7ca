//! The library of saved parts.

use axum::extract::{Path, Query};
use axum::response::Redirect;
use kerfline_model::input::parse_arguments;
use kerfline_model::nest::{Operation, PartSettings};
use kerfline_model::plan::PlanKind;
use kerfline_model::words::counted;
use kerfline_model::{Decimal, Problem, Unit};
use kerfline_service::Result;
use kerfline_service::operations::{ListedPart, PartChange, Setting};
use maud::{Markup, html};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::forms::catalogue::Form;
use crate::forms::catalogue::common::{grain, nesting_fields, part_turning, stated};
use crate::forms::entries::Entries;
use crate::forms::field::{Field, fields};
use crate::forms::input::{length, words};
use crate::forms::inputs::Inputs;
use crate::forms::json::to_json;
use crate::forms::problems::{FormProblems, problems_of};
use crate::forms::wording::Wording;
use crate::layout::{PageResult, Section};
use crate::messages::plain;
use crate::operations::Thumbnails;
use crate::posted::Posted;
use crate::visitor::Visitor;
use crate::widgets::{Paging, capitalised, failure_notice, heading, picture, with_query};

pub(crate) const PATH: &str = "/portal/parts";

/// The settings that [`setting_fields`] has inputs for. Saving clears them, and then sets those that are filled in.
const EDITED_SETTINGS: [Setting; 9] = [
    Setting::Label,
    Setting::Material,
    Setting::Thickness,
    Setting::Turning,
    Setting::GrainAlong,
    Setting::Rotations,
    Setting::Mirror,
    Setting::FillHoles,
    Setting::Priority,
];

#[derive(Deserialize)]
pub(crate) struct DraftQuery {
    /// The id that refused settings are kept under.
    draft: Option<String>,
}

/// Settings that could not be saved, to show again.
#[derive(Serialize, Deserialize)]
struct Refused {
    part: String,
    typed: Value,
    problems: Vec<Problem>,
}

fn setting_fields() -> Vec<Field> {
    let mut fields = fields!(PartSettings {
        label: words("Label"),
        material: words("Material"),
        thickness: length("Thickness"),
        turning: part_turning("As usual"),
        grain_along: grain(),
    });
    fields.extend(nesting_fields("As usual"));
    fields
}

pub(crate) async fn page(
    visitor: Visitor,
    Query(paging): Query<Paging>,
    Query(query): Query<DraftQuery>,
) -> PageResult {
    let refused: Option<Refused> = visitor.kept(&query.draft.unwrap_or_default()).await?;
    let page = paging.page.unwrap_or(1);
    let parts = match visitor.list_parts(paging.page).await {
        // The workspace's subscription doesn't list parts.
        Err(failure) if failure.status() == 403 => {
            html! { .notice.warn { (plain(&failure.to_string())) } }
        }
        Err(failure) => failure_notice(&failure),
        Ok(list) if list.parts.is_empty() => html! {
            p.card.empty { "No parts yet. Drop a DXF, DWG, SVG or STEP file on the nest form to add some." }
        },
        Ok(list) => {
            let ids = list.parts.iter().map(|part| part.id.clone()).collect();
            let thumbnails = visitor.thumbnails(ids).await?;
            html! {
                .tiles { @for part in &list.parts { (card(&visitor, part, list.unit, &thumbnails, page, refused.as_ref())) } }
                (paging.links(list.next_page))
            }
        }
    };

    let content = html! {
        .between {
            (heading("Saved parts", "Every part that was read from a drawing or a model, ready to nest again."))
            a.button href=(Form::of(PlanKind::Nest).address()) { "Add drawings" }
        }
        (parts)
    };
    Ok(visitor.page(Section::Parts, "Saved parts", content))
}

fn card(
    visitor: &Visitor,
    part: &ListedPart,
    unit: Unit,
    thumbnails: &Thumbnails,
    page: u32,
    refused: Option<&Refused>,
) -> Markup {
    let settings = stated(part.settings.clone());
    let refused = refused.filter(|refused| refused.part == part.id);
    let label = settings
        .label
        .as_ref()
        .map_or("Unnamed part", |label| &label.0);
    let address = format!("{PATH}/{}", part.id);
    let nest_address = with_query(&Form::of(PlanKind::Nest).address(), "part", &part.id);
    let question = "Delete this part? Plans that use it keep their own copy.";

    html! {
        article.card.part {
            @if let Some(svg) = thumbnails.get(&part.id) { (picture(svg, label)) }
            h2 { (label) }
            p.hint {
                (part.width.0) " × " (part.height.0) " " (unit.symbol()) ", " (counted(part.hole_count, "hole"))
                @if let Some(material) = &settings.material { ", " (material.0) }
                @if let Some(thickness) = &settings.thickness { ", " (thickness.0) " thick" }
            }
            @if !part.operations.is_empty() {
                p.hint { (part.operations.iter().map(operation_text).collect::<Vec<_>>().join("; ")) }
            }
            .actions {
                a.button.small href=(nest_address) { "Nest it" }
                (visitor.danger_button(&format!("{address}/delete"), "Delete", question))
            }
            details open[refused.is_some()] {
                summary { "Settings" }
                form.stack method="post" action={ (address) "?page=" (page) } {
                    (visitor.token_input())
                    (match refused {
                        Some(refused) => setting_inputs(refused.typed.clone(), &refused.problems),
                        None => setting_inputs(to_json(&settings), &[]),
                    })
                    .actions { button.small { "Save" } }
                }
                p.hint { "Its id in a request: " code { (part.id) } }
            }
        }
    }
}

/// "POCKET: pocket, 6 deep".
fn operation_text(operation: &Operation<Decimal>) -> String {
    let role = operation.role.name();
    let what = if operation.layer.eq_ignore_ascii_case(role) {
        capitalised(role)
    } else {
        format!("{}: {role}", operation.layer)
    };
    match &operation.depth {
        Some(depth) => format!("{what}, {} deep", depth.0),
        None => what,
    }
}

fn setting_inputs(values: Value, problems: &[Problem]) -> Markup {
    let fields = setting_fields();
    let problems = FormProblems::new(problems, &Wording::of_fields(&fields));
    let inputs = Inputs {
        entries: &Entries::new(values),
        problems: &problems,
    };

    let drawn = inputs.fields(&fields, &mut inputs.request());
    html! { (problems.summary()) (drawn) }
}

pub(crate) async fn change(
    Path(id): Path<String>,
    Query(paging): Query<Paging>,
    Posted(visitor, posted): Posted,
) -> PageResult<Redirect> {
    let typed = Entries::read(&posted, &setting_fields()).values;
    let address = format!("{PATH}?page={}", paging.page.unwrap_or(1));

    let problems = match save_settings(&visitor, id.clone(), typed.clone()).await {
        Ok(_) => return Ok(Redirect::to(&address)),
        // There is no card to show it on.
        Err(failure) if failure.status() == 404 => return Err(failure.into()),
        Err(failure) => problems_of(&failure),
    };
    let refused = Refused {
        part: id,
        typed,
        problems,
    };
    let draft = visitor.keep(&refused).await?;
    Ok(Redirect::to(&format!("{address}&draft={draft}")))
}

async fn save_settings(visitor: &Visitor, id: String, typed: Value) -> Result<ListedPart> {
    let change = PartChange {
        id,
        unit: None,
        clear: EDITED_SETTINGS.to_vec(),
        settings: parse_arguments(typed)?,
    };
    visitor.change_part(change).await
}

pub(crate) async fn delete(
    Path(id): Path<String>,
    Posted(visitor, _): Posted,
) -> PageResult<Redirect> {
    visitor.delete_part(id).await?;
    Ok(Redirect::to(PATH))
}
