//! The list of stock, with its search and its exports.

use axum::extract::Query;
use axum::response::{IntoResponse, Redirect, Response};
use kerfline_http::send_download;
use kerfline_model::plan::PlanKind;
use kerfline_model::words::{counted, money};
use kerfline_model::{Decimal, Length, Unit};
use kerfline_service::Call;
use kerfline_service::operations::{PageNumber, StockExport, StockFile, StockQuery};
use kerfline_stock::{FileFormat, Filter, ListedRow};
use maud::{Markup, html};
use serde::Deserialize;

use super::plan_names::PlanNames;
use super::{stock_history, stock_row};
use crate::forms::catalogue::Form;
use crate::layout::{PageResult, Section};
use crate::shop_operations::sought;
use crate::visitor::Visitor;
use crate::widgets::{Paging, heading, notes, table, with_filled, with_query};

pub(crate) const PATH: &str = "/portal/stock";
pub(super) const EXPORT_PATH: &str = "/portal/stock-export";

#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct Search {
    material: String,
    location: String,
    /// Only this plan's offcuts, and what it has reserved.
    plan: String,
    /// Leads straight to that row.
    id: String,
}

#[derive(Deserialize)]
pub(crate) struct NoteQuery {
    /// The id that a note on the last change is kept under.
    note: Option<String>,
}

#[derive(Deserialize)]
pub(crate) struct ExportQuery {
    format: Option<FileFormat>,
}

impl Search {
    fn filter(&self) -> Filter {
        Filter {
            material: sought(&self.material),
            location: sought(&self.location),
            plan: sought(&self.plan),
        }
    }

    fn parameters(&self) -> [(&str, &str); 3] {
        [
            ("material", &self.material),
            ("location", &self.location),
            ("plan", &self.plan),
        ]
    }

    fn is_blank(&self) -> bool {
        self.parameters()
            .iter()
            .all(|(_, text)| text.trim().is_empty())
    }

    fn export_address(&self, format: &str) -> String {
        with_filled(
            EXPORT_PATH,
            &[&self.parameters()[..], &[("format", format)]].concat(),
        )
    }

    fn render(&self) -> Markup {
        html! {
            form.fields.narrow-fields method="get" action=(PATH) role="search" {
                label.field { "Material" input type="search" name="material" value=(self.material); }
                label.field { "Location" input type="search" name="location" value=(self.location); }
                label.field { "Or the id on a label" input type="search" name="id" autocapitalize="characters"; }
                div { button { "Search" } }
            }
        }
    }
}

/// The change is made, so a note that can't be kept is only left out.
pub(crate) async fn address_with_note(visitor: &Visitor, note: String) -> String {
    match visitor.keep(&note).await {
        Ok(id) => with_query(PATH, "note", &id),
        Err(_) => PATH.to_owned(),
    }
}

pub(crate) async fn page(
    visitor: Visitor,
    Query(search): Query<Search>,
    Query(paging): Query<Paging>,
    Query(query): Query<NoteQuery>,
) -> PageResult<Response> {
    if !search.id.trim().is_empty() {
        return Ok(Redirect::to(&stock_row::address(&search.id)).into_response());
    }

    let note: Option<String> = visitor.kept(&query.note.unwrap_or_default()).await?;
    let names = PlanNames::of_texts(&visitor, std::slice::from_ref(&search.plan)).await?;
    let query = StockQuery {
        unit: None,
        filter: search.filter(),
        page: PageNumber { page: paging.page },
    };
    let list = visitor.list_stock(query).await?;

    let unit = list.rows.unit;
    let rows = list.rows.bars.iter().chain(&list.rows.sheets);
    let headers = ["Material", "Size", "On hand", "Location", "Price", "Id"];
    let if_empty = if search.is_blank() {
        "Nothing in stock yet. Add what you have and what you can buy, then set “Take from stock” on a plan's form."
    } else {
        "No stock matches."
    };

    let content = html! {
        .between {
            (heading("Stock", "The bars, sheets and offcuts that you have, and the sizes that you can buy."))
            .actions {
                a.button.primary href=(Form::for_store(PlanKind::Sheet).address()) { "Add sheets" }
                a.button.primary href=(Form::for_store(PlanKind::Linear).address()) { "Add bars" }
                a.button href=(stock_history::PATH) { "Stock history" }
            }
        }
        (notes(note.as_slice()))
        @if list.total > 0 || !search.is_blank() { section.card { (search.render()) } }
        section.card {
            header.between {
                p {
                    @if list.total > 0 || !search.is_blank() { strong { (counted(list.total, "row")) } }
                    @if !search.plan.is_empty() { " left or reserved by " (names.link(&search.plan)) }
                    @if !search.is_blank() { " · " a href=(PATH) { "Show all" } }
                }
                @if list.total > 0 {
                    .actions {
                        a.button.small href=(search.export_address("csv")) { "Export CSV" }
                        a.button.small href=(search.export_address("xlsx")) { "Export Excel" }
                    }
                }
            }
            (table(headers, rows.map(|row| cells(row, unit)), if_empty))
            (paging.links_keeping(&search.parameters(), list.next_page))
        }
    };
    Ok(visitor
        .page(Section::Stock, "Stock", content)
        .into_response())
}

pub(crate) async fn export(
    visitor: Visitor,
    Query(search): Query<Search>,
    Query(query): Query<ExportQuery>,
) -> PageResult<Response> {
    let export = StockExport {
        format: query.format,
        unit: None,
        filter: search.filter(),
    };
    let StockFile(written) = visitor.export_stock(export).await?;

    let get = |call: Call| async move { call.send_file(&written.output_file).await };
    Ok(send_download(visitor.free_call("get_file", get).await?))
}

/// On a phone there are no headers, so each cell says what it is.
fn cells(row: &ListedRow, unit: Unit) -> [Markup; 6] {
    [
        html! {
            a href=(stock_row::address(&row.id)) { (material_text(row, unit)) }
            @if let Some(label) = &row.label { " " small { (label) } }
        },
        html! { (size_text(row, unit)) @if row.use_first { " " span.badge.done { "offcut" } } },
        html! { (count_text(row)) },
        html! { @if let Some(location) = &row.location { (location) } },
        html! { @if let Some(price) = price_text(row) { (price) " each" } },
        html! { code { (row.id) } },
    ]
}

pub(super) fn material_text(row: &ListedRow, unit: Unit) -> String {
    let name = row.material.as_deref().unwrap_or("No material named");
    match row.thickness.as_ref().and_then(|it| it.length(unit).ok()) {
        Some(thickness) => format!("{name}, {} thick", thickness.thickness_text(unit)),
        None => name.to_owned(),
    }
}

pub(super) fn size_text(row: &ListedRow, unit: Unit) -> String {
    let side = |side: &Option<Decimal>| side.as_ref()?.length(unit).ok();
    let sides: Vec<Length> = [&row.length, &row.width, &row.height]
        .into_iter()
        .filter_map(side)
        .collect();
    let size = unit.after(Length::sides_text(&sides, unit));
    if row.details.contains_key("outline") {
        format!("Shaped, within {size}")
    } else {
        size
    }
}

fn count_text(row: &ListedRow) -> String {
    match (row.qty, row.reserved) {
        (None, _) => "To buy".to_owned(),
        (Some(free), 0) => format!("{free} on hand"),
        (Some(free), reserved) => format!("{} on hand, {reserved} reserved", free + reserved),
    }
}

pub(super) fn price_text(row: &ListedRow) -> Option<String> {
    Some(money(row.cost.as_ref()?.parse().ok()?))
}
