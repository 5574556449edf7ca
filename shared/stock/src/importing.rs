//! Rows from a file: one that `table` wrote, or a shop's own list of stock.

use kerfline_lists::{ListKind, MOST_BYTES, Options, StockList};
use kerfline_model::input::MOST_PROBLEMS;
use kerfline_model::words::{cell_as_typed, quoted};
use kerfline_model::{Errors, Pointer, Problem, Unit};
use serde_json::{Value, json};

use crate::intake::read_row;
use crate::row::{Fields, Row};
use crate::stockroom::MOST_ROWS;
use crate::table::{BYTE_ORDER_MARK, COLUMNS};

/// A file with all these headers is one of ours.
const OWN_HEADERS: [&str; 4] = ["id", "type", "unit", "details"];
/// Each of our columns that is a field of a request's row.
const FIELDS_OF_COLUMNS: [(&str, &str); 10] = [
    ("material", "material"),
    ("thickness", "thickness"),
    ("length", "length"),
    ("width", "width"),
    ("height", "height"),
    ("quantity", "qty"),
    ("price", "cost"),
    ("location", "location"),
    ("label", "label"),
    ("grain", "grain"),
];
const MOST_ID_LETTERS: usize = 16;
const MOST_SKIPPED_ROWS: usize = 20;

pub struct Imported {
    pub rows: Vec<Row>,
    pub warnings: Vec<String>,
}

/// `unit` is that of sizes which name none. The problems' paths are empty, and their messages name the row.
pub fn read_file(
    name: &str,
    content: &[u8],
    unit: Unit,
    options: &Options,
) -> Result<Imported, Errors> {
    if let Some(lines) = own_table(name, content) {
        return Ok(Imported {
            rows: own_rows(&lines)?,
            warnings: Vec::new(),
        });
    }

    let (list, kind) = shops_list(name, content, unit, options)?;
    let read = |item| {
        let fields = serde_json::from_value(json!(item)).unwrap_or_default();
        read_row(fields, kind == ListKind::Linear, unit, &Pointer::ROOT)
    };
    let rows = numbered(list.rows.iter().copied().zip(list.items.iter().map(read)))?;

    let mut warnings = list.warnings;
    for skipped in list.skipped.iter().take(MOST_SKIPPED_ROWS) {
        let text = quoted(&skipped.text);
        warnings.push(format!(
            "Skipped row {}, {text}. {}",
            skipped.row, skipped.reason
        ));
    }
    if let Some(more @ 1..) = list.skipped.len().checked_sub(MOST_SKIPPED_ROWS) {
        warnings.push(format!("Skipped {more} more."));
    }
    Ok(Imported { rows, warnings })
}

/// Whether it is a file that the store wrote, which has nothing in it to be guessed.
pub fn is_export(name: &str, content: &[u8]) -> bool {
    own_table(name, content).is_some()
}

/// A list is of sheets unless it lacks a column that sheets need.
fn shops_list(
    name: &str,
    content: &[u8],
    unit: Unit,
    options: &Options,
) -> Result<(StockList, ListKind), Errors> {
    let options = Options {
        unit: Some(unit),
        ..options.clone()
    };
    let read =
        |kind| kerfline_lists::read_stock(name, content, kind, &options).map(|it| (it, kind));
    let lacks_column =
        |problem: &Problem| ["missing_column", "missing_headers"].contains(&problem.code.as_str());

    match options.kind {
        Some(ListKind::Load) => Err(problem("The store keeps bars and sheets, and no spaces.")),
        Some(kind) => read(kind),
        None => match read(ListKind::Sheet) {
            Err(refusal) if refusal.errors.iter().any(lacks_column) => read(ListKind::Linear),
            as_sheets => as_sheets,
        },
    }
}

fn problem(message: impl Into<String>) -> Errors {
    Problem::invalid("invalid_value", Pointer::ROOT, message).into()
}

fn numbered(read: impl Iterator<Item = (usize, Result<Row, Errors>)>) -> Result<Vec<Row>, Errors> {
    let mut rows = Vec::new();
    let mut errors = Vec::new();
    for (number, row) in read {
        match row {
            Ok(row) => rows.push(row),
            Err(refusal) => errors.extend(refusal.errors.into_iter().map(|problem| {
                let field = problem.path.0.replace('/', " ");
                let message = format!("Row {number}{field}: {}", problem.message);
                Problem::invalid(&problem.code, Pointer::ROOT, message)
            })),
        }
    }
    Errors::unless_empty(errors, MOST_PROBLEMS)?;
    Ok(rows)
}

/// The cells, with the headers first. Our CSV is read here, since it may have more rows than a list does.
fn own_table(name: &str, content: &[u8]) -> Option<Vec<Vec<String>>> {
    let text = content
        .strip_prefix(BYTE_ORDER_MARK.as_bytes())
        .unwrap_or(content);
    let is_as_written =
        text.starts_with(COLUMNS.join(",").as_bytes()) && str::from_utf8(text).is_ok();

    let lines: Vec<Vec<String>> = if is_as_written && text.len() <= MOST_BYTES {
        let mut reader = csv::ReaderBuilder::new();
        let reader = reader.has_headers(false).flexible(true).from_reader(text);
        // The headers, and one row more than the store would take.
        let records = reader.into_records().take(MOST_ROWS + 2);
        let cells = |record: csv::StringRecord| record.iter().map(str::to_owned).collect();
        records
            .map(|record| record.ok().map(cells))
            .collect::<Option<_>>()?
    } else {
        let cells = kerfline_lists::cells(name, content, &Options::default());
        cells.ok()?.rows
    };

    let has_header = |header: &&str| lines[0].iter().any(|cell| cell == header);
    (!lines.is_empty() && OWN_HEADERS.iter().all(has_header)).then_some(lines)
}

fn own_rows(lines: &[Vec<String>]) -> Result<Vec<Row>, Errors> {
    if lines.len() > MOST_ROWS + 1 {
        let message = format!("The store holds at most {MOST_ROWS} rows, and this file has more.");
        return Err(Problem::invalid("over_limit", Pointer::ROOT, message).into());
    }
    let lines_below = (1..).zip(lines).skip(1);
    let filled = lines_below.filter(|(_, line)| line.iter().any(|cell| !cell.is_empty()));
    numbered(filled.map(|(number, line)| (number, own_row(&lines[0], line))))
}

fn own_row(headers: &[String], line: &[String]) -> Result<Row, Errors> {
    let cells = || {
        headers
            .iter()
            .zip(line)
            .map(|(header, cell)| (header, cell_as_typed(cell)))
    };
    let cell = |name: &str| {
        cells()
            .find(|(header, _)| *header == name)
            .map_or("", |it| it.1)
    };

    let details = cells().filter(|(header, _)| header.starts_with("details"));
    let details: String = details.map(|(_, cell)| cell).collect();
    let damaged = |_| problem("Its details are not as they were exported.");
    let mut fields = match details.as_str() {
        "" => Fields::new(),
        text => serde_json::from_str(text).map_err(damaged)?,
    };
    let parent = fields.shift_remove("parent").unwrap_or_default();
    let parent = serde_json::from_value(parent).map_err(damaged)?;

    for (column, field) in FIELDS_OF_COLUMNS {
        if !cell(column).is_empty() {
            fields.insert(field.to_owned(), cell(column).into());
        }
    }
    let is_offcut = match cell("on rack").to_lowercase().as_str() {
        "yes" => true,
        "no" | "" => false,
        _ => return Err(problem("Write yes or no under \"on rack\".")),
    };
    fields.insert("use_first".to_owned(), Value::from(is_offcut));

    let id = cell("id").to_uppercase();
    if id.len() > MOST_ID_LETTERS || !id.bytes().all(|byte| byte.is_ascii_alphanumeric()) {
        return Err(problem(
            "That is not one of the store's ids. Leave it blank for a new row.",
        ));
    }
    let unit: Unit = cell("unit")
        .parse()
        .map_err(|message: String| problem(message))?;
    let row = read_row(fields, !cell("length").is_empty(), unit, &Pointer::ROOT)?;
    Ok(Row { id, parent, ..row })
}
