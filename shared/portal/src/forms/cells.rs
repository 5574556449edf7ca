//! A list that couldn't be read, shown as its own spreadsheet so that its cells can be mended and its columns named.

use std::collections::BTreeSet;

use kerfline_lists::{column_letters, column_named};
use kerfline_model::Problem;
use kerfline_model::words::one_line;
use maud::{Markup, html};
use serde::{Deserialize, Serialize};

use super::columns::Menus;
use super::problems::FormProblems;
use crate::posted::FormData;

/// Past these limits, a list is better mended in its own program.
const MOST_COLUMNS: usize = 52;
const MOST_CELLS: usize = 12_000;
/// What the names of the marks on hidden rows start with. Each ends in its row's index.
const HIDDEN_PREFIX: &str = "hidden/";
/// The name of the menu that says what to do with those rows.
const HIDDEN_ROWS: &str = "hidden_rows";

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Cells {
    rows: Vec<Vec<String>>,
    hidden_rows: BTreeSet<usize>,
}

/// Both count from 0, so C7 is row 6 and column 2.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Position {
    row: usize,
    column: usize,
}

impl Position {
    /// The list reader starts a problem with the name of its cell, such as `Cell C7:`.
    fn of(problem: &Problem) -> Option<Position> {
        let (name, _) = problem
            .message
            .strip_prefix("Cell ")?
            .split_once([':', ' '])?;
        let (letters, digits) = name.split_at(name.find(|letter: char| letter.is_ascii_digit())?);
        let row_number: usize = digits.parse().ok()?;

        Some(Position {
            row: row_number.checked_sub(1)?,
            column: column_named(letters)?,
        })
    }
}

/// What the names of a row's inputs start with. Each ends in its column's letters.
fn row_prefix(row: usize) -> String {
    format!("cell/{row}/")
}

impl Cells {
    /// `None` if no problem names a cell, or if the list is too large to show.
    pub fn to_mend(cells: kerfline_lists::Cells, problems: &[Problem]) -> Option<Cells> {
        let has_cell = problems
            .iter()
            .any(|problem| Position::of(problem).is_some());
        let width = cells.rows.first()?.len();
        let fits = width <= MOST_COLUMNS && width * cells.rows.len() <= MOST_CELLS;

        (has_cell && fits).then_some(Cells {
            rows: cells.rows,
            hidden_rows: cells.hidden_rows,
        })
    }

    /// The cells that were sent back, with tabs between them as a spreadsheet would copy them.
    pub fn mended(posted: &FormData) -> Vec<u8> {
        let mut writer = csv::WriterBuilder::new()
            .delimiter(b'\t')
            .flexible(true)
            .from_writer(Vec::new());
        let skips_hidden = posted.text(HIDDEN_ROWS) == "skip";

        for row in 0.. {
            let prefix = row_prefix(row);
            let mut inputs = posted.with_prefix(&prefix);
            if inputs.is_empty() {
                break;
            }
            inputs.sort_by_key(|(letters, _)| column_named(letters));

            // A row that is left out stays as an empty one, so that the others keep their numbers.
            let is_left_out =
                skips_hidden && !posted.text(&format!("{HIDDEN_PREFIX}{row}")).is_empty();
            let cells = inputs
                .into_iter()
                .map(|(_, cell)| if is_left_out { "" } else { cell });
            // Writing to memory can't fail.
            let _ = writer.write_record(cells);
        }
        writer.into_inner().unwrap_or_default()
    }

    pub fn render(&self, menus: &Menus, problems: &FormProblems) -> Markup {
        let width = self.rows.first().map_or(0, Vec::len);
        let messages = |row: usize| {
            problems.show_where(|problem| Position::of(problem).is_some_and(|at| at.row == row))
        };

        html! {
            .scrolls { table.cells {
                thead { tr {
                    td {}
                    @for column in 0..width {
                        th scope="col" { (column_letters(column)) (menus.of(column, "As headed")) }
                    }
                } }
                tbody { @for (row, cells) in self.rows.iter().enumerate() {
                    tr {
                        th scope="row" {
                            (row + 1)
                            @if self.hidden_rows.contains(&row) {
                                " (hidden)" input type="hidden" name={ (HIDDEN_PREFIX) (row) } value="yes";
                            }
                        }
                        @for (column, text) in cells.iter().enumerate() {
                            td { (cell_input(Position { row, column }, text, problems)) }
                        }
                    }
                    @if let Some(messages) = messages(row) {
                        tr { td {} td colspan=(width) { (messages) } }
                    }
                } }
            } }
            @if self.hidden_rows.range(..self.rows.len()).next().is_some() {
                label.field {
                    "Rows that the workbook hides"
                    select name=(HIDDEN_ROWS) {
                        option value="skip" selected { "Leave them out" }
                        option value="read" { "Read them too" }
                    }
                }
            }
        }
    }
}

fn cell_input(at: Position, text: &str, problems: &FormProblems) -> Markup {
    let problem_id = problems.id_where(|problem| Position::of(problem) == Some(at));
    let letters = column_letters(at.column);
    html! {
        input name={ (row_prefix(at.row)) (letters) } value=(one_line(text))
            aria-label={ "Cell " (letters) (at.row + 1) }
            aria-invalid=[problem_id.as_ref().map(|_| "true")] aria-describedby=[problem_id];
    }
}
