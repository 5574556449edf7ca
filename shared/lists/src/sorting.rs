//! Sorts a table's rows into parts, and the titles, notes and totals round them.

use std::collections::BTreeMap;
use std::rc::Rc;

use kerfline_model::words::{one_line, shortened};
use kerfline_model::{Errors, Problem};

use crate::columns::Columns;
use crate::headers::heading::{self, LEAST_SURE_HEADERS};
use crate::headers::{Heading, Stated};
use crate::list::{Column, HiddenRows, Skipped};
use crate::meaning::Meaning;
use crate::missing_headers::no_column;
use crate::row::Row;
use crate::screening::{Conventions, NO_SIZE, Verdict};
use crate::setup::Setup;
use crate::sides::MissingHeader;
use crate::table::Table;
use crate::unread::Unread;
use crate::{materials, tables};

const MOST_SHOWN_CHARACTERS: usize = 60;
/// Reading a heading may take a pass over the whole table, so their number is limited.
const MOST_HEADINGS: usize = 200;

#[derive(Default)]
pub struct SortedRows<'a> {
    pub parts: Vec<Row<'a>>,
    pub skipped: Vec<Skipped>,
    /// The columns of each different heading that has parts under it.
    pub headings: Vec<Rc<Columns>>,
    pub problems: Vec<Problem>,
    pub warnings: Vec<String>,
    /// By reason: the skipped rows that someone may have meant to be planned.
    left_out: BTreeMap<String, Vec<usize>>,
}

/// What the rows under one heading have in common.
struct Section {
    columns: Rc<Columns>,
    /// Why none of its rows is read.
    skip_reason: Option<String>,
}

pub fn sort<'a>(
    table: &'a Table,
    heading: Heading,
    setup: &Setup,
) -> Result<SortedRows<'a>, Errors> {
    let row = heading.row;
    let first = Columns::new(table, heading, setup)
        .map_err(|MissingHeader(name)| no_column(table, row, name, setup))?;
    let first = Rc::new(first);

    let mut sorted = SortedRows::default();
    sorted.sort_rows(table, first.clone(), setup);
    sorted.drop_unnamed_total(table);
    sorted.drop_summary(table);
    tables::keep_those_to_read(&mut sorted, table, setup);
    materials::assign(&mut sorted, table, setup);
    sorted.take_hidden_rows(table, setup);

    let headings = sorted.headings.iter().chain([&first]);
    let headers = headings.flat_map(|columns| &columns.heading.headers);
    let unknown_keys = Stated::unknown_keys(setup.options, table, headers);
    sorted.problems.extend(unknown_keys);
    sorted.account_for_columns(table, setup);
    sorted.warn_of_rows_left_out();
    Ok(sorted)
}

impl<'a> SortedRows<'a> {
    fn sort_rows(&mut self, table: &'a Table, first: Rc<Columns>, setup: &Setup) {
        let mut heading_rows = first.heading.rows.clone();
        let mut conventions = Conventions::of(table, &first);
        let mut section = Section {
            columns: first,
            skip_reason: None,
        };
        let mut repeats = 0;

        for index in table.filled_rows() {
            let row = Row::new(table, index, section.columns.clone());
            let may_be_heading =
                index >= heading_rows.end && (section.skip_reason.is_some() || !row.has_a_size());

            if may_be_heading && let Some((rows, next)) = section.next(table, index, setup) {
                repeats += 1;
                if repeats > MOST_HEADINGS {
                    let message = format!(
                        "a list repeats its headers at most {MOST_HEADINGS} times. Delete the repeats."
                    );
                    self.problems
                        .push(table.problem("over_limit", row.place(0), message));
                    return;
                }

                let is_repeat = next.columns.heading.headers == section.columns.heading.headers;
                if !is_repeat {
                    conventions = Conventions::of(table, &next.columns);
                }
                let is_read_on = is_repeat && next.skip_reason.is_none();
                self.skip(
                    table,
                    index,
                    if is_read_on {
                        "It repeats the headers."
                    } else {
                        "It heads another table."
                    },
                );
                heading_rows = rows;
                section = next;
            } else if index < heading_rows.start {
                self.skip(table, index, "It is above the headers.");
            } else if heading_rows.contains(&index) {
                continue;
            } else if let Some(problem) = row.unclosed_quote_problem() {
                self.problems.push(problem);
            } else if let Some(reason) = section
                .skip_reason
                .as_ref()
                .filter(|_| table.lone_cell(index).is_none())
            {
                self.leave_out(table, index, reason);
            } else {
                match row.verdict(setup, &conventions) {
                    Verdict::Skip(reason) => self.skip(table, index, &reason),
                    Verdict::LeaveOut(reason) => self.leave_out(table, index, &reason),
                    Verdict::Broken(problem) => self.problems.push(problem),
                    Verdict::Part => self.parts.push(row),
                }
            }
        }
    }

    pub fn skip(&mut self, table: &Table, row: usize, reason: &str) {
        let text = table
            .filled(row)
            .map(|(_, cell)| cell.text.as_str())
            .collect::<Vec<_>>()
            .join(", ");
        let text = one_line(&shortened(&text, MOST_SHOWN_CHARACTERS));
        self.skipped.push(Skipped {
            row: row + 1,
            reason: reason.to_owned(),
            text,
        });
    }

    /// Skips a row that looks like a part, and has a warning say so.
    pub fn leave_out(&mut self, table: &Table, row: usize, reason: &str) {
        self.skip(table, row, reason);
        self.left_out
            .entry(reason.to_owned())
            .or_default()
            .push(row + 1);
    }

    pub fn described_columns(&self) -> Vec<Column> {
        self.headings
            .iter()
            .flat_map(|columns| columns.described())
            .collect()
    }

    /// Skips a last row that alone has no label, and whose quantity is the sum of the others'.
    fn drop_unnamed_total(&mut self, table: &Table) {
        let Some((last, others)) = self
            .parts
            .split_last()
            .filter(|(_, others)| others.len() > 1)
        else {
            return;
        };

        let is_named = |row: &Row| {
            row.columns
                .names
                .label
                .is_some_and(|column| !row.cell(column).is_blank())
        };
        let quantity = |row: &Row| {
            row.cell_of(Meaning::Quantity)?
                .text
                .parse::<u32>()
                .ok()
                .map(u64::from)
        };

        let sum: Option<u64> = others.iter().map(quantity).sum();
        let is_under_same_heading = others
            .last()
            .is_some_and(|row| Rc::ptr_eq(&row.columns, &last.columns));
        let is_unlike_others = others.iter().all(is_named) || !last.has_a_size();
        if sum.is_some()
            && sum == quantity(last)
            && !is_named(last)
            && is_unlike_others
            && is_under_same_heading
        {
            let row = last.index;
            self.parts.pop();
            self.skip(table, row, "It is a total.");
        }
    }

    /// Rows with no size that stand apart below the last part, such as "Sheets used, 3", are no parts that lack one.
    fn drop_summary(&mut self, table: &Table) {
        let Some(last) = self.parts.iter().rposition(|row| !row.is_sizeless()) else {
            return;
        };

        let is_apart = |pair: &[Row]| pair[1].index > pair[0].index + 1;
        if let Some(gap) = self.parts[last..].windows(2).position(is_apart) {
            for row in self.parts.split_off(last + gap + 1) {
                self.leave_out(table, row.index, NO_SIZE);
            }
        }
    }

    /// A filter may hide parts that are done, or only those that were in the way.
    fn take_hidden_rows(&mut self, table: &Table, setup: &Setup) {
        let choice = setup.options.hidden_rows;
        if choice == Some(HiddenRows::Read) {
            return;
        }

        let is_hidden = |row: &mut Row| {
            let is_none = row
                .cell_of(Meaning::Quantity)
                .is_some_and(|cell| cell.text == "0");
            table.hidden_rows.contains(&row.index) && !is_none
        };
        let hidden: Vec<Row> = self.parts.extract_if(.., is_hidden).collect();
        for row in &hidden {
            self.skip(table, row.index, "It is hidden.");
        }

        if let (None, [first, others @ ..]) = (choice, hidden.as_slice()) {
            let rows = match others.len() {
                0 => "this row is".to_owned(),
                count => format!("this row and {count} more are"),
            };
            let option = setup.options.option_names.hidden_rows;
            let message = format!(
                "{rows} hidden or filtered out. Say whether to read or skip hidden rows, with {option}."
            );
            self.problems.push(table.problem(
                "hidden_rows",
                first.place(first.columns.sides[0].column),
                message,
            ));
        }
    }

    fn account_for_columns(&mut self, table: &Table, setup: &Setup) {
        let mut names: Vec<String> = Vec::new();
        for columns in &self.headings {
            let unread = Unread {
                table,
                columns,
                setup,
            };
            self.problems.extend(unread.questions());
            self.warnings.extend(unread.guesses());
            names.extend(unread.names());
        }

        if !names.is_empty() {
            self.warnings
                .push(format!("Columns not read: {}.", names.join(", ")));
        }
    }

    fn warn_of_rows_left_out(&mut self) {
        for (reason, rows) in &self.left_out {
            let first = rows.iter().min().copied().unwrap_or_default();
            let others = match rows.len() - 1 {
                0 => String::new(),
                count => format!(", and {count} more like it"),
            };
            self.warnings
                .push(format!("Row {first} was skipped{others}: {reason}"));
        }
    }
}

impl Section {
    /// The section that starts in this row, if one does, and the rows of its heading.
    fn next(
        &self,
        table: &Table,
        row: usize,
        setup: &Setup,
    ) -> Option<(std::ops::Range<usize>, Section)> {
        let skipping = |reason: String| Section {
            columns: self.columns.clone(),
            skip_reason: Some(reason),
        };
        let reading = |columns: Columns| Section {
            columns: Rc::new(columns),
            skip_reason: None,
        };

        if let Some(heading) = self.columns.heading.repeated_at(table, row) {
            let mut columns = Columns::clone(&self.columns);
            columns.heading = heading;
            return Some((columns.heading.rows.clone(), reading(columns)));
        }
        if !heading::starts_table(table, row, &setup.stated) {
            return None;
        }

        let Some(heading) = heading::at(table, row, &setup.stated, LEAST_SURE_HEADERS) else {
            // In the midst of the rows, it is a stray row of headers and no new table.
            let follows_gap = table.filled(row.saturating_sub(1)).count() <= 1;
            let skip_reason = follows_gap
                .then(|| "Its headers name no size.".to_owned())
                .or(self.skip_reason.clone());
            return Some((
                row..row + 1,
                Section {
                    columns: self.columns.clone(),
                    skip_reason,
                },
            ));
        };

        let rows = heading.rows.clone();
        Some(match Columns::new(table, heading, setup) {
            Ok(columns) => (rows, reading(columns)),
            Err(MissingHeader(name)) => (rows, skipping(format!("Its headers have no {name}."))),
        })
    }
}
