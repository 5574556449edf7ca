//! The refusals for a list that has no headers, or lacks one that it needs.

use kerfline_model::Problem;
use kerfline_model::words::either;

use crate::list::{ListKind, Options};
use crate::setup::Setup;
use crate::table::{Place, Table, refusal};

pub fn no_headers(table: &Table, kind: Option<ListKind>, options: &Options) -> Problem {
    let Some(row) = table.filled_rows().next() else {
        return refusal("empty_list", "The list is empty.");
    };

    let example = example_headers(kind);
    let is_plain_text = table.filled(row).all(|(_, cell)| cell.text.is_ascii());
    let encoding_advice = if is_plain_text {
        ""
    } else {
        "If its letters come out wrong, save it as XLSX or as CSV UTF-8. "
    };
    let message = format!(
        "no header names a size. Add a first row that names each column, in any order: {example}. {encoding_advice}{}",
        other_way(options, "length")
    );
    table.problem("missing_headers", first_cell(table, row), message)
}

pub fn no_column(table: &Table, row: usize, name: &str, setup: &Setup) -> Problem {
    let message = format!(
        "the headers in this row have no {name}. Use headers like {}. {}",
        example_headers(Some(setup.kind)),
        other_way(setup.options, &name.to_lowercase())
    );
    table.problem("missing_column", first_cell(table, row), message)
}

fn other_way(options: &Options, meaning: &str) -> String {
    let example = (options.option_names.column)("B", meaning);
    format!("Say what each column holds if you would rather, as in {example}.")
}

fn first_cell(table: &Table, row: usize) -> Place {
    let column = table.filled(row).next().map_or(0, |(column, _)| column);
    Place { row, column }
}

fn example_headers(kind: Option<ListKind>) -> String {
    let examples = [
        (
            ListKind::Sheet,
            "\"Label, Length, Width, Quantity\" for panels",
        ),
        (ListKind::Linear, "\"Label, Length, Quantity\" for bars"),
        (
            ListKind::Load,
            "\"Label, Length, Width, Height, Quantity, Weight\" for cargo",
        ),
    ];
    either(
        examples
            .iter()
            .filter(|(of, _)| kind.is_none_or(|kind| kind == *of))
            .map(|(_, example)| example),
    )
}
