//! The page on which a plan's parts are moved by hand. `editor.js` does the moving, and asks here what is wrong.

use axum::Json;
use axum::extract::{Path, Query};
use axum::response::Redirect;
use kerfline_model::Pointer;
use kerfline_model::plan::PlanKind;
use kerfline_service::pinning::{Fault, Scene, Sheet};
use kerfline_service::{Call, Failure, Result};
use maud::{Markup, PreEscaped, html};
use serde::Deserialize;

use super::history::display_name;
use super::{job, plan, record};
use crate::assets;
use crate::forms::catalogue::Form;
use crate::forms::json::to_json;
use crate::forms::problems::problems_of;
use crate::forms::wording::Wording;
use crate::layout::{PageResult, Section};
use crate::messages::problem_message;
use crate::operations::Started;
use crate::posted::{FormData, Posted};
use crate::visitor::Visitor;
use crate::widgets::{heading, warnings};

/// The name of the input that holds, as JSON, the sheets which have a pin.
const SHEETS: &str = "sheets";
const MOST_REFUSALS: usize = 20;
const SLIDES: [(&str, &str, &str); 4] = [
    ("ArrowLeft", "Slide left", "←"),
    ("ArrowDown", "Slide down", "↓"),
    ("ArrowUp", "Slide up", "↑"),
    ("ArrowRight", "Slide right", "→"),
];
const KEYS: [(&str, &str); 7] = [
    ("N, Shift+N", "The next part, or the one before"),
    ("Arrows", "Move a little; further with Shift"),
    ("Ctrl+arrows", "Slide to the next edge or neighbour"),
    ("R, M", "Turn, or mirror"),
    ("P", "Pin or unpin"),
    ("Ctrl+Z, Ctrl+Y", "Undo, or redo"),
    ("Alt+drag", "Move without snapping"),
];

#[derive(Deserialize)]
pub(crate) struct EditorQuery {
    /// The id of the kept reasons why the rest could not be planned.
    refused: Option<String>,
}

fn address(plan_id: &str) -> String {
    format!("{}/move", plan::address(plan_id))
}

/// The link from layout `number` of a plan. Only sheets and nests have one.
pub(super) fn link(kind: PlanKind, plan_id: &str, number: usize) -> Markup {
    html! {
        @if matches!(kind, PlanKind::Sheet | PlanKind::Nest) {
            p.scripted { a.button.small href={ (address(plan_id)) "#" (number) } { "Move parts by hand" } }
        }
    }
}

pub(crate) async fn page(
    visitor: Visitor,
    Path(id): Path<String>,
    Query(query): Query<EditorQuery>,
) -> PageResult {
    let plan_id = id.clone();
    let read = |call: Call| async move { call.scene(&plan_id).await };
    let scene = visitor.free_call("open_editor", read).await?;
    let record_warnings = record::replanning_warnings(&visitor, scene.kind, &id).await?;
    let refusals: Vec<String> = match &query.refused {
        Some(kept) => visitor.kept(kept).await?.unwrap_or_default(),
        None => Vec::new(),
    };

    let name = display_name(scene.name.as_deref(), scene.kind);
    let lead = "A part that you move is pinned. Pinned parts stay where they are, and all the others are planned again.";
    // With no "<" in it, nothing can end the element that holds it.
    let data = to_json(&scene).to_string().replace('<', "\\u003c");

    let content = html! {
        link rel="stylesheet" href=(assets::address("editor.css"));
        script #scene type="application/json" { (PreEscaped(data)) }
        .between {
            (heading(&format!("Move parts: {name}"), lead))
            a.button href=(plan::address(&id)) { "Back to the plan" }
        }
        @if !refusals.is_empty() {
            #refusals.notice.bad role="alert" {
                p { strong { "The rest could not be planned." } " Your moves are kept." }
                @for refusal in &refusals { p { (refusal) } }
            }
        }
        (warnings(&record_warnings))
        (warnings(notices(&scene)))
        p.notice.warn.unscripted { "Moving parts needs JavaScript, which this browser has turned off." }
        .editor.scripted inert data-plan=(id) data-check={ (address(&id)) "/check" } {
            (stage())
            (part_panel(&scene))
            (verdict(&visitor, &id))
        }
    };

    let page = visitor.page(Section::History, &name, content);
    Ok(page.with_script("editor.js"))
}

fn notices(scene: &Scene) -> Vec<&'static str> {
    let new_rules = "The machine's rules have changed since this plan was made. Moves are held to the new ones.";
    let spares =
        "Spare parts are not shown here. They fill the gaps again when the rest is planned.";
    let notices = [
        scene.has_new_rules.then_some(new_rules),
        scene.has_spares.then_some(spares),
    ];
    notices.into_iter().flatten().collect()
}

fn stage() -> Markup {
    html! {
        section.card.stage aria-label="The sheet" {
            .between {
                select #sheet aria-label="Sheet" {}
                .actions {
                    button.small #undo { "Undo" }
                    button.small #redo { "Redo" }
                    button.small #zoom-out aria-label="Zoom out" { "−" }
                    button.small #zoom-in aria-label="Zoom in" { "+" }
                }
            }
            p #copies.notice hidden { span {} button.small #split { "Change only one" } }
            #window { svg #drawing tabindex="0" role="application" aria-label="Parts on the sheet. Press N for the next, and the arrow keys to move it." {} }
            .between {
                label.tick { input #snap type="checkbox" checked; "Snap to edges and neighbours" }
                .actions {
                    button.small #pin-sheet { "Pin this sheet" }
                    button.small #unpin-sheet { "Unpin this sheet" }
                    button.small #pin-all { "Pin every sheet" }
                }
            }
        }
    }
}

fn part_panel(scene: &Scene) -> Markup {
    let is_nest = scene.kind == PlanKind::Nest;
    html! {
        section.card.panel aria-label="The chosen part" {
            label.field { "Part" select #piece aria-label="Part" {} }
            p #about.hint aria-live="polite" {}
            fieldset #tools {
                .pair {
                    label.field { "From left (" (scene.unit) ")" input #left autocomplete="off"; }
                    label.field { "From bottom (" (scene.unit) ")" input #bottom autocomplete="off"; }
                    label.field hidden[!is_nest] { "Angle (°)" input #angle autocomplete="off"; }
                }
                p #typo.fault role="alert" hidden {}
                .even {
                    button #turn { "Turn" }
                    button #mirror hidden[!is_nest] { "Mirror" }
                    button #pin { "Pin" }
                }
                .even {
                    @for (key, name, arrow) in SLIDES {
                        button data-slide=(key) aria-label=(name) title={ (name) ", to the next edge or neighbour" } { (arrow) }
                    }
                }
                label.field { "Move to" select #destination aria-label="Move to" {} }
            }
            details.keys {
                summary { "Keyboard" }
                dl { @for (keys, effect) in KEYS { dt { (keys) } dd { (effect) } } }
            }
        }
    }
}

fn verdict(visitor: &Visitor, plan_id: &str) -> Markup {
    html! {
        section.card.verdict aria-label="Rules" {
            #verdict role="status" {}
            form.actions method="post" action=(address(plan_id)) {
                (visitor.token_input())
                input type="hidden" name=(SHEETS);
                button.primary #plan-rest { "Plan the rest round them" }
                button #reset type="button" { "Start again" }
            }
        }
    }
}

fn posted_sheets(posted: &FormData) -> Result<Vec<Sheet>> {
    serde_json::from_str(posted.text(SHEETS)).map_err(|_| {
        let message = "The moves didn't arrive whole. Reload the page and try again.";
        Failure::refused(422, "invalid_request", Pointer::ROOT, message)
    })
}

pub(crate) async fn check(
    Path(id): Path<String>,
    Posted(visitor, posted): Posted,
) -> PageResult<Json<Vec<Fault>>> {
    let sheets = posted_sheets(&posted)?;
    let check = |call: Call| async move { call.check_moves(&id, sheets).await };
    Ok(Json(visitor.free_call("check_moves", check).await?))
}

pub(crate) async fn plan_rest(
    Path(id): Path<String>,
    Posted(visitor, posted): Posted,
) -> PageResult<Redirect> {
    let sheets = posted_sheets(&posted)?;
    let plan_id = id.clone();
    let pin = |call: Call| async move { call.request_with_moves(&plan_id, sheets).await };

    let mut refusals: Vec<String> = match visitor.free_call("pin_moves", pin).await {
        Ok((kind, request)) => {
            let form = Form::of(kind);
            match visitor.start_planning(form.tool, request).await {
                Ok(Started::Plan(id)) => return Ok(Redirect::to(&plan::address(&id))),
                Ok(Started::Job(id)) => return Ok(Redirect::to(&job::address(&id))),
                Err(failure) => {
                    let wording = Wording::of(form);
                    let problems = problems_of(&failure);
                    problems.iter().map(|it| wording.problem(it)).collect()
                }
            }
        }
        Err(failure) => problems_of(&failure).iter().map(problem_message).collect(),
    };

    refusals.truncate(MOST_REFUSALS);
    let kept = visitor.keep(&refusals).await?;
    Ok(Redirect::to(&format!("{}?refused={kept}", address(&id))))
}
