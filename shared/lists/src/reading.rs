//! From a table to a request, with an account of how it was read.

use kerfline_model::input::{MOST_PART_ROWS, MOST_PROBLEMS};
use kerfline_model::words::quoted;
use kerfline_model::{Errors, Problem, Unit};

use crate::cargo::cargo_row;
use crate::columns::Columns;
use crate::guess::{Guess, guess_kind};
use crate::headers::{Heading, Stated, heading};
use crate::list::{List, ListKind, Options};
use crate::meaning::Meaning;
use crate::missing_headers::no_headers;
use crate::mitres::Mitres;
use crate::notation::Notation;
use crate::panels::{bar_row, panel_row};
use crate::part::PartBasics;
use crate::request::ListRequest;
use crate::row::Row;
use crate::setup::{Purpose, Setup};
use crate::side_names::side_names;
use crate::sorting::{self, SortedRows};
use crate::table::{Table, refusal};
use crate::values::Values;

pub fn from_table(
    table: &Table,
    options: &Options,
    mut warnings: Vec<String>,
) -> Result<List, Errors> {
    let stated = Stated::of(options);
    let heading = heading::first(table, &stated, options.kind)
        .ok_or_else(|| no_headers(table, options.kind, options))?;
    let kind = options
        .kind
        .unwrap_or_else(|| guessed_kind(table, &heading, options, &mut warnings));
    let noted_unit = heading::noted_unit(table, &heading);

    let setup = Setup {
        kind,
        purpose: Purpose::Parts,
        options,
        stated,
    };
    let mut sorted = sorting::sort(table, heading, &setup)?;
    if let Some(row) = sorted.parts.get(MOST_PART_ROWS) {
        let message =
            format!("a list holds at most {MOST_PART_ROWS} rows of parts. Split it here.");
        return Err(table.problem("over_limit", row.place(0), message).into());
    }

    let notation = notation(&sorted.parts, noted_unit, options, &mut warnings);
    let mut values = Values::new(notation, options.option_names);
    let side_names = sorted
        .parts
        .first()
        .and_then(|row| side_names(&row.columns));
    let mut request = ListRequest::empty(kind, values.notation.unit, side_names);
    let mut mitres = Mitres::of(&sorted.parts, options)?;
    let mut rows = Vec::new();
    for row in std::mem::take(&mut sorted.parts) {
        match PartBasics::read(&row, &mut values) {
            Some(basics) => {
                add_part(
                    &mut request,
                    &row,
                    basics,
                    options,
                    &mut mitres,
                    &mut values,
                );
                rows.push(row.index + 1);
            }
            None => sorted.skip(table, row.index, "Its quantity is 0."),
        }
    }
    sorted.skipped.sort_by_key(|skipped| skipped.row);

    let mut errors = std::mem::take(&mut sorted.problems);
    errors.extend(values.problems.into_values());
    errors.append(&mut mitres.questions);
    if errors.is_empty() {
        errors.extend(total_problem(request.pieces(), &sorted, kind));
    }
    Errors::unless_empty(errors, MOST_PROBLEMS)?;

    let columns = sorted.described_columns();
    warnings.append(&mut sorted.warnings);
    for heading_columns in &sorted.headings {
        warnings.extend(column_warnings(heading_columns, kind));
    }
    warnings.extend(mitres.warning());
    warnings.extend(values.warnings.into_iter().map(|(_, warning)| warning));

    Ok(List {
        kind,
        request,
        rows,
        columns,
        skipped: sorted.skipped,
        warnings,
    })
}

fn add_part(
    request: &mut ListRequest,
    row: &Row,
    basics: PartBasics,
    options: &Options,
    mitres: &mut Mitres,
    values: &mut Values,
) {
    match request {
        ListRequest::Linear { parts, .. } => {
            let mut part = bar_row(row, basics, values);
            mitres.add_to(&mut part, row, values);
            parts.push(part);
        }
        ListRequest::Sheet { parts, .. } => parts.push(panel_row(row, basics, options, values)),
        ListRequest::Load { cargo, .. } => cargo.push(cargo_row(row, basics, values)),
    }
}

fn guessed_kind(
    table: &Table,
    heading: &Heading,
    options: &Options,
    warnings: &mut Vec<String>,
) -> ListKind {
    let kind = match guess_kind(table, heading) {
        // What is cut and has three sides is a panel with a thickness.
        Guess::Sure(ListKind::Load) | Guess::Doubtful(_) if options.is_for_cutting => {
            return ListKind::Sheet;
        }
        Guess::Sure(kind) => return kind,
        Guess::Doubtful(kind) => kind,
    };

    let (read_as, other) = match kind {
        ListKind::Load => ("cargo", "sheet"),
        _ => ("panels", "load"),
    };
    warnings.push(format!(
        "Rows of three sides were read as {read_as}. If they are not, set \"kind\" to \"{other}\"."
    ));
    kind
}

fn notation(
    rows: &[Row],
    noted_unit: Option<Unit>,
    options: &Options,
    warnings: &mut Vec<String>,
) -> Notation {
    let notation = Notation::of(rows, noted_unit, options.unit);
    let Some(unit) = options
        .unit_of_stock
        .filter(|_| notation.lacks_a_unit(rows))
    else {
        return notation;
    };

    let option = options.option_names.unit;
    warnings.push(format!(
        "The list names no unit, so it is read in {unit}, like the stock. If it isn't, give {option}."
    ));
    Notation::of(rows, noted_unit, Some(unit))
}

/// The problem with a list that has no pieces, or too many.
fn total_problem(pieces: u64, sorted: &SortedRows, kind: ListKind) -> Option<Problem> {
    let most = kind.facts().most_pieces;
    if pieces > most {
        return Some(refusal(
            "over_limit",
            format!("The list has {pieces} pieces; the limit is {most}. Split it."),
        ));
    }

    if pieces > 0 {
        return None;
    }

    let mut message = "The list has headers but no parts.".to_owned();
    if let Some(last) = sorted.skipped.last() {
        message += &format!(" Row {} was skipped: {}", last.row, last.reason);
    }
    Some(refusal("empty_list", message))
}

fn column_warnings(columns: &Columns, kind: ListKind) -> Vec<String> {
    let mut warnings = Vec::new();
    if columns.of(Meaning::Quantity).is_none() {
        warnings.push("No column is headed Quantity, so each row counts once.".to_owned());
    }

    let lacks_edges =
        kind == ListKind::Sheet && !columns.is_raw && columns.of(Meaning::AnyEdge).is_none();
    let mut headers = columns.heading.headers.iter();
    if lacks_edges && let Some(header) = headers.find(|header| header.is(Meaning::AnyEdge)) {
        let header = quoted(&header.text);
        warnings.push(format!(
            "{header} doesn't say which edge, so no banding is taken off. Use a column for each: Edge L1, L2, W1 and W2."
        ));
    }
    warnings
}
