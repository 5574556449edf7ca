//! The workspace's files.

use axum::extract::Query;
use axum::http::StatusCode;
use axum::response::{Redirect, Response};
use kerfline_http::send_download;
use kerfline_model::words::{bytes, counted, quoted};
use kerfline_service::files::FileEntry;
use kerfline_service::{Call, Result};
use maud::{Markup, html};
use serde::{Deserialize, Serialize};

use crate::forms::problems::problems_of;
use crate::layout::{PageResult, Section};
use crate::messages::problem_message;
use crate::posted::{Posted, Upload};
use crate::visitor::Visitor;
use crate::widgets::{FileDrop, Paging, heading, notes, table, time, warnings, with_query};

pub(crate) const PATH: &str = "/portal/files";
pub(crate) const DOWNLOAD_PATH: &str = "/portal/files/download";
pub(crate) const DELETE_PATH: &str = "/portal/files/delete";

#[derive(Deserialize)]
pub(crate) struct FileQuery {
    path: String,
}

#[derive(Deserialize)]
pub(crate) struct OutcomeQuery {
    /// The id that the outcome of an upload is kept under.
    outcome: Option<String>,
}

#[derive(Default, Serialize, Deserialize)]
struct Outcome {
    stored: usize,
    warnings: Vec<String>,
}

pub(crate) async fn page(
    visitor: Visitor,
    Query(paging): Query<Paging>,
    Query(query): Query<OutcomeQuery>,
) -> PageResult {
    let outcome: Option<Outcome> = visitor.kept(&query.outcome.unwrap_or_default()).await?;
    let list = visitor.list_files(paging.page).await?;

    let mut rows = Vec::new();
    for file in &list.files {
        let download = with_query(DOWNLOAD_PATH, "path", &file.file_path);
        let name = html! { a href=(download) { (file.file_path) } };
        rows.push(row(&visitor, name, file));
    }
    for file in &list.pending_uploads {
        let name = html! { (file.file_path) " " span.badge { "not uploaded yet" } };
        rows.push(row(&visitor, name, file));
    }

    let lead = "Drawings, models and lists that your assistant can open by name, and the files that it has made.";
    let file_drop = FileDrop {
        label: "Drop files here, up to 4 MB at a time. An assistant can upload larger ones.",
        accept: None,
        takes_several: true,
    };

    let content = html! {
        (heading("Files", lead))
        @if let Some(outcome) = outcome {
            (notes(&[format!("Stored {}.", counted(outcome.stored, "file"))]))
            (warnings(&outcome.warnings))
        }
        form.card.stack method="post" action=(PATH) enctype="multipart/form-data" {
            (visitor.token_input())
            (file_drop)
            .actions.unscripted { button #read { "Upload" } }
        }
        section.card {
            (table(["Name", "Size", "Stored", ""], rows, "No files yet."))
            (paging.links(list.next_page))
        }
    };
    Ok(visitor.page(Section::Files, "Files", content))
}

fn row(visitor: &Visitor, name: Markup, file: &FileEntry) -> [Markup; 4] {
    let delete = with_query(DELETE_PATH, "path", &file.file_path);
    [
        name,
        html! { (bytes(file.size)) },
        time(&file.modified_at),
        html! { .actions { (visitor.danger_button(&delete, "Delete", "Delete this file?")) } },
    ]
}

/// One file that fails doesn't stop the others.
pub(crate) async fn upload(Posted(visitor, posted): Posted) -> PageResult<Redirect> {
    let mut outcome = Outcome::default();
    for file in &posted.files {
        let name = quoted(&file.name);
        match store(&visitor, file).await {
            Ok(None) => outcome.stored += 1,
            Ok(Some(path)) => {
                outcome.stored += 1;
                let warning = format!(
                    "Another file is called {name}, so this one is {}.",
                    quoted(&path)
                );
                outcome.warnings.push(warning);
            }
            Err(failure) => outcome.warnings.extend(
                problems_of(&failure)
                    .iter()
                    .map(|problem| format!("{name} was not stored. {}", problem_message(problem))),
            ),
        }
    }

    let id = visitor.keep(&outcome).await?;
    Ok(Redirect::to(&with_query(PATH, "outcome", &id)))
}

/// Gives the file's path if its own name is taken.
async fn store(visitor: &Visitor, file: &Upload) -> Result<Option<String>> {
    match visitor.upload_file(file).await {
        Err(failure) if failure.status() == StatusCode::CONFLICT => {
            let Upload { name, content } = file.clone();
            let write = |call: Call| async move { call.write_output(&name, content).await };
            let written = visitor.free_call("upload_file", write).await?;
            Ok(Some(written.output_file))
        }
        outcome => outcome.map(|_| None),
    }
}

pub(crate) async fn download(
    visitor: Visitor,
    Query(query): Query<FileQuery>,
) -> PageResult<Response> {
    let get = |call: Call| async move { call.send_file(&query.path).await };
    Ok(send_download(visitor.free_call("get_file", get).await?))
}

pub(crate) async fn delete(
    Query(query): Query<FileQuery>,
    Posted(visitor, _): Posted,
) -> PageResult<Redirect> {
    let delete = |call: Call| async move { call.delete_file(&query.path).await };
    visitor.free_call("delete_file", delete).await?;
    Ok(Redirect::to(PATH))
}
