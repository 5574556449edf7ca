//! Opens a form, and does what the button that sent it asks for.

use axum::extract::{Path, Query};
use axum::http::HeaderMap;
use axum::response::{IntoResponse, Redirect, Response};
use kerfline_model::Pointer;
use kerfline_service::{Failure, Result};
use kerfline_store::is_id;
use serde::Deserialize;

use super::action::{ACTION, Action};
use super::catalogue::store::STORE_FORMS;
use super::catalogue::{FORMS, Form};
use super::draft::{BLANK, Draft};
use super::entries::Entries;
use super::fixes::renumbered;
use super::page::DRAFT_ID;
use super::problems::problems_of;
use crate::cookies::Cookie;
use crate::layout::PageResult;
use crate::pages::record::replanning_warnings;
use crate::posted::{FormData, Posted};
use crate::visitor::Visitor;

#[derive(Deserialize)]
pub(crate) struct OpenQuery {
    /// The draft to show. By default, the one that this browser last worked on.
    draft: Option<String>,
    /// If it is there at all, that draft becomes the one last worked on. Going Back to a draft doesn't make it so.
    latest: Option<String>,
    /// If it is there at all, the form starts from its example.
    example: Option<String>,
    /// A plan or job whose request to start from.
    from: Option<String>,
    /// Which of that plan's fixes to apply.
    fix: Option<usize>,
    /// If it is there at all, what that plan has cut is left out.
    rest: Option<String>,
    /// A saved part to nest.
    part: Option<String>,
}

pub(super) fn draft_address(form: &Form, id: &str) -> String {
    format!("{}?draft={id}", form.address())
}

/// Also makes it the draft that the form next opens with.
pub(super) fn resume_address(form: &Form, id: &str) -> String {
    format!("{}&latest", draft_address(form, id))
}

pub(crate) async fn open(
    visitor: Visitor,
    Path(slug): Path<String>,
    Query(query): Query<OpenQuery>,
    headers: HeaderMap,
) -> PageResult<Response> {
    let form = form_named(&slug)?;
    let latest = Cookie::draft(form.slug).read(&visitor.service, &headers);
    let latest = latest.unwrap_or_else(|| BLANK.to_owned());

    let (id, draft, is_latest) = match started_afresh(form, &visitor, &query).await? {
        Some(mut draft) => {
            draft.news.replaced = Some(latest);
            (visitor.keep(&draft).await?, draft, true)
        }
        None => {
            let id = query.draft.clone().unwrap_or(latest);
            let mut draft = Draft::blank(form, visitor.unit());
            match kept_draft(form, &visitor, &id).await? {
                Some(kept) => draft = kept,
                None if id == BLANK || query.draft.is_none() => {}
                None => draft
                    .news
                    .warnings
                    .push("That draft is no longer kept.".to_owned()),
            }
            (id, draft, query.latest.is_some())
        }
    };

    let page = draft.page(&visitor, &id).await.into_response();
    let cookie = Cookie::draft(draft.form().slug).set(&visitor.service, &id);
    let is_remembered = is_latest && page.status().is_success() && is_id(&id);
    Ok((is_remembered.then_some([cookie]), page).into_response())
}

async fn started_afresh(
    form: &Form,
    visitor: &Visitor,
    query: &OpenQuery,
) -> Result<Option<Draft>> {
    let mut draft = match (&query.from, &query.example, &query.part) {
        (Some(id), ..) => Draft::reopen(visitor, id.clone(), query.fix).await?,
        (None, Some(_), _) => Draft::example(form)?,
        (None, None, Some(_)) => Draft::blank(form, visitor.unit()),
        (None, None, None) => return Ok(None),
    };

    match (&query.from, &query.rest) {
        (Some(id), Some(_)) => draft.go_on_from(id),
        (Some(id), None) => {
            let warnings = replanning_warnings(visitor, draft.kind, id).await?;
            draft.news.warnings.extend(warnings);
        }
        (None, _) => {}
    }
    if let Some(id) = &query.part {
        draft.pick_parts(visitor, vec![id.clone()]).await?;
    }
    Ok(Some(draft))
}

async fn kept_draft(form: &Form, visitor: &Visitor, id: &str) -> Result<Option<Draft>> {
    if id == BLANK {
        return Ok(None);
    }
    let draft: Option<Draft> = visitor.kept(id).await?;
    Ok(draft.filter(|draft| draft.form().slug == form.slug))
}

pub(crate) async fn submit(
    Path(slug): Path<String>,
    Posted(visitor, posted): Posted,
) -> PageResult<Response> {
    let form = form_named(&slug)?;
    let action = Action::parse(posted.text(ACTION));
    let mut draft = read_draft(form, &visitor, &posted, &action).await?;

    let mut anchor = String::new();
    if matches!(
        action,
        Action::ShowExample | Action::StartEmpty | Action::Clear(_)
    ) {
        draft.discard_entries(&visitor, &posted, &action).await?;
    } else {
        anchor = draft.update(&visitor, &posted, &action).await;
    }

    // Whatever there is to say is shown before a plan is made, since input may have been read otherwise than meant.
    let asks_for_plan = matches!(action, Action::Plan | Action::Fix(_));
    if asks_for_plan && !draft.news.has_messages() && !draft.entries.is_changing_unit() {
        match draft.plan(&visitor).await {
            Ok(address) => {
                let cookie = Cookie::draft(form.slug).remove(&visitor.service);
                return Ok(([cookie], Redirect::to(&address)).into_response());
            }
            Err(failure) => draft.news.problems = problems_of(&failure),
        }
    }

    if draft.news.has_messages() {
        anchor.clear();
    }
    Ok(match visitor.keep(&draft).await {
        Ok(id) => Redirect::to(&(resume_address(form, &id) + &anchor)).into_response(),
        // The person gets their form back all the same.
        Err(failure) => {
            failure.log();
            draft.page(&visitor, BLANK).await.into_response()
        }
    })
}

/// The form as it was posted, with any fix applied.
async fn read_draft(
    form: &Form,
    visitor: &Visitor,
    posted: &FormData,
    action: &Action,
) -> Result<Draft> {
    let mut draft = Draft::new(form, Entries::read(posted, form.fields()));
    if let Some(shown) = kept_draft(form, visitor, posted.text(DRAFT_ID)).await? {
        draft.sources = shown.sources;
    }
    draft.read_drawing_settings(posted);
    draft.warn_of_lost_pins(posted);

    let mut patch = match action {
        Action::Fix(patch) => Some(patch.clone()),
        _ => None,
    };
    for table in form.tables() {
        let keys = table.read(&mut draft.entries, posted);
        patch = patch.and_then(|patch| renumbered(patch, table, &keys));
        if let Some(list) = &mut draft.sources.list {
            list.follow_rows(table, &keys);
        }
    }
    draft.require_row_limit()?;

    if matches!(action, Action::Fix(_)) {
        draft.apply_fix(patch.as_deref());
    }
    Ok(draft)
}

fn form_named(slug: &str) -> Result<&'static Form> {
    let form = FORMS
        .iter()
        .chain(STORE_FORMS.iter())
        .find(|form| form.slug == slug);
    form.ok_or_else(|| {
        Failure::refused(404, "no_such_path", Pointer::ROOT, "There is no such form.")
    })
}
