//! `add_stock` and `list_stock`, and reading, correcting, deleting and exporting rows over REST.

use kerfline_lists::Options;
use kerfline_model::words::counted;
use kerfline_model::{Pointer, Problem, Unit};
use kerfline_stock::{
    Added, Correction, Fields, FileFormat, Filter, Imported, ListedRow, MOST_ROWS, Row, Stockroom,
    read_file, read_rows,
};
use kerfline_store::PageNumber;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::deletion::{Deleted, Target};
use super::given_file::GivenFile;
use super::row::{Plain, Reply};
use crate::files::Written;
use crate::stock::Cause;
use crate::work::as_side_work;
use crate::{Call, Failure, Result};

#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct NewStock {
    /// Stock rows as solve_linear takes them: {length, qty, cost, material, location}. Without a qty, a row can be
    /// bought without limit. use_first marks an offcut.
    #[schemars(length(max = MOST_ROWS))]
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub bars: Vec<Fields>,
    /// The same, as solve_sheet or start_nest takes them: width and height, or an outline; thickness, grain, defects.
    #[schemars(length(max = MOST_ROWS))]
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub sheets: Vec<Fields>,
    #[serde(flatten)]
    pub file: GivenFile,
    // Its `unit` is that of the rows too.
    #[serde(flatten)]
    pub options: Options,
    /// Any text of your own. A repeat with the same text adds nothing more.
    #[schemars(length(min = 1, max = 255))]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub idempotency_key: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct StockRows {
    pub unit: Unit,
    pub bars: Vec<ListedRow>,
    pub sheets: Vec<ListedRow>,
}

impl StockRows {
    pub(super) fn new<'a>(rows: impl IntoIterator<Item = &'a Row>, unit: Unit) -> StockRows {
        let listed = rows.into_iter().map(|row| row.listed(unit));
        let (bars, sheets) = listed.partition(|row| row.length.is_some());
        StockRows { unit, bars, sheets }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct StockAdded {
    /// How many rows went in. The first 50 are listed, as the store now has them.
    pub added: usize,
    #[serde(flatten)]
    pub rows: StockRows,
    pub warnings: Vec<String>,
}

impl Reply for StockAdded {
    fn summary(&self) -> String {
        format!("Added {} to the store", counted(self.added, "row"))
    }
}

pub(super) async fn add_stock(call: Call, Plain(new): Plain<NewStock>) -> Result<StockAdded> {
    let unit = new.options.unit.unwrap_or(call.caller.workspace.unit);
    let Imported { rows, mut warnings } = read_new_stock(&call, new, unit).await?;

    let add = |store: &mut Stockroom| store.add(rows.clone(), &call.serial);
    let (store, receipt) = call
        .service
        .stock
        .edit(call.author(), Cause::Add, add)
        .await?;
    if receipt.known > 0 {
        let known = counted(receipt.known, "row");
        warnings.push(format!(
            "Left out {known} with an id that the store already has."
        ));
    }

    let mut listed: Vec<&Row> = Vec::new();
    for row in receipt.ids.iter().filter_map(|id| store.get(id).ok()) {
        if !listed.contains(&row) {
            listed.push(row);
        }
    }
    Ok(StockAdded {
        added: receipt.count,
        rows: StockRows::new(listed, unit),
        warnings,
    })
}

async fn read_new_stock(call: &Call, new: NewStock, unit: Unit) -> Result<Imported> {
    let has_file = new.file.file_path.is_some() || new.file.content.is_some();
    let has_rows = !(new.bars.is_empty() && new.sheets.is_empty());
    if has_file == has_rows {
        let code = if has_file {
            "conflicting_fields"
        } else {
            "missing_field"
        };
        let message = "Give either rows, in \"bars\" and \"sheets\", or a list's \"file_path\".";
        return Err(Problem::invalid(code, Pointer::to("sheets"), message).into());
    }

    if has_rows {
        let rows = as_side_work(move || Ok(read_rows(new.bars, new.sheets, unit)?)).await?;
        let warnings = Vec::new();
        return Ok(Imported { rows, warnings });
    }

    let NewStock { file, options, .. } = new;
    file.parse_list(call, move |file| {
        read_file(&file.path, &file.content, unit, &options)
    })
    .await
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct StockQuery {
    /// Default: the workspace's.
    pub unit: Option<Unit>,
    #[serde(flatten)]
    pub filter: Filter,
    #[serde(flatten)]
    pub page: PageNumber,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct StockList {
    #[serde(flatten)]
    pub rows: StockRows,
    /// The rows on all pages.
    pub total: usize,
    #[schemars(extend("nullable" = true))]
    pub next_page: Option<u32>,
}

impl Reply for StockList {
    fn summary(&self) -> String {
        format!(
            "{} of stock, in {}",
            counted(self.total, "row"),
            self.rows.unit
        )
    }
}

pub(super) async fn list_stock(call: Call, Plain(query): Plain<StockQuery>) -> Result<StockList> {
    let unit = query.unit.unwrap_or(call.caller.workspace.unit);
    let store = call.service.stock.read(call.workspace()).await?;
    let found = store.search(&query.filter);
    let total = found.len();

    let page = query.page.cut(found);
    Ok(StockList {
        rows: StockRows::new(page.rows, unit),
        total,
        next_page: page.next_page,
    })
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct RowQuery {
    pub id: String,
    /// Default: the workspace's.
    pub unit: Option<Unit>,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct OneRow {
    pub unit: Unit,
    #[serde(flatten)]
    pub row: ListedRow,
}

impl Reply for OneRow {
    fn summary(&self) -> String {
        format!("Stock {}", self.row.id)
    }
}

pub(super) async fn read_stock_row(call: Call, Plain(query): Plain<RowQuery>) -> Result<OneRow> {
    let unit = query.unit.unwrap_or(call.caller.workspace.unit);
    let store = call.service.stock.read(call.workspace()).await?;
    let row = store.get(&query.id)?.listed(unit);
    Ok(OneRow { unit, row })
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct RowChange {
    #[serde(flatten)]
    pub row: RowQuery,
    #[serde(flatten)]
    pub correction: Correction,
}

pub(super) async fn correct_stock_row(
    call: Call,
    Plain(change): Plain<RowChange>,
) -> Result<OneRow> {
    let RowQuery { id, unit } = change.row;
    let unit = unit.unwrap_or(call.caller.workspace.unit);
    let correct = |store: &mut Stockroom| {
        let corrected = store.correct(&id, &change.correction, unit);
        corrected.map(|_| Added::default())
    };

    let (store, _) = call
        .service
        .stock
        .edit(call.author(), Cause::Correct, correct)
        .await?;
    let row = store.get(&id)?.listed(unit);
    Ok(OneRow { unit, row })
}

pub(super) async fn delete_stock_row(
    call: Call,
    Plain(Target { id }): Plain<Target>,
) -> Result<Deleted> {
    let remove = |store: &mut Stockroom| store.remove(&id).map(|_| Added::default());
    call.service
        .stock
        .edit(call.author(), Cause::Delete, remove)
        .await?;
    Ok(Deleted { deleted: id })
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct StockExport {
    /// Default csv.
    pub format: Option<FileFormat>,
    /// Default: the workspace's.
    pub unit: Option<Unit>,
    #[serde(flatten)]
    pub filter: Filter,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct StockFile(pub Written);

impl Reply for StockFile {
    fn summary(&self) -> String {
        format!("Wrote {}", self.0.output_file)
    }
}

pub(super) async fn export_stock(
    call: Call,
    Plain(export): Plain<StockExport>,
) -> Result<StockFile> {
    let format = export.format.unwrap_or_default();
    let unit = export.unit.unwrap_or(call.caller.workspace.unit);
    let store = call.service.stock.read(call.workspace()).await?;
    let content = call.metered(move |_| {
        let rows = store.search(&export.filter);
        format.write(&rows, unit).map_err(Failure::internal)
    });

    let content = content.await?;
    let written = call
        .write_output(format.file_name(), content.into())
        .await?;
    Ok(StockFile(written))
}
