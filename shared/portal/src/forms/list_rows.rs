//! Puts a list's rows in a form's table, and takes them out again.

use std::ops::Range;

use kerfline_model::words::counted;
use kerfline_model::{Length, Unit};
use serde_json::Value;

use super::columns::without_arguments;
use super::draft::Draft;
use super::list::List;
use super::list_reading::Reading;
use super::notation::{Measure, is_same};
use super::table::{Holds, Table};

impl Draft {
    pub(super) fn remove_rows(&mut self, table: &Table, removed: Range<usize>) {
        for (index, row) in table
            .take_rows(&mut self.entries.values)
            .into_iter()
            .enumerate()
        {
            if removed.contains(&index) {
                continue;
            }

            if index >= removed.end && !removed.is_empty() {
                let new_key = (index - removed.len()).to_string();
                self.entries
                    .move_origins(&table.places(&row.key), &table.places(&new_key));
            }
            table.insert(&mut self.entries.values, row);
        }
    }

    pub(super) fn add_list_rows(
        &mut self,
        table: &Table,
        list: &mut List,
        reading: Reading,
        has_fractions: bool,
    ) {
        let first = table.row_count(&self.entries.values);
        if first == 0 && table.holds == Holds::Parts {
            self.set_side_names(reading.side_names);
        }

        list.rows = first..first + reading.rows.len();
        list.cells = None;
        list.columns = reading.columns;
        list.warnings = reading
            .warnings
            .iter()
            .filter(|warning| !list.file_warnings.contains(warning))
            .map(|warning| without_arguments(warning).unwrap_or(warning).to_owned())
            .collect();

        let count = counted(reading.rows.len(), "row");
        self.news
            .notes
            .push(format!("Added {count} to “{}”.", table.title));
        for mut row in reading.rows {
            if has_fractions && self.entries.unit() == Unit::In {
                write_as_fractions(table, &mut row);
            }
            table.push(&mut self.entries.values, row);
        }
    }

    /// Notes which of the list's sizes came with a unit, by how they differ from `other_rows`.
    pub(super) fn mark_list_rows(
        &mut self,
        table: &Table,
        list: &List,
        other_rows: Option<Vec<Value>>,
    ) {
        let other_rows = other_rows.filter(|rows| rows.len() == list.rows.len());
        let names_a_unit = list.columns.iter().any(|column| column.unit.is_some());

        for (offset, index) in list.rows.clone().enumerate() {
            let mut places = table.places(&index.to_string());
            self.entries.forget_origins(&places);
            places.retain(|(pointer, field)| {
                let Some(other_rows) = &other_rows else {
                    return names_a_unit;
                };
                let other = other_rows[offset].pointer(&field.pointer(""));
                let both = self.entries.values.pointer(pointer).zip(other);
                both.is_some_and(|(value, other)| !is_same_number(value, other))
            });
            self.entries.mark_as_measured(&places);
        }
    }
}

fn is_same_number(one: &Value, other: &Value) -> bool {
    let number = |value: &Value| Length::parse(value.as_str()?, Unit::In).ok();
    is_same(one, other) || (number(one).is_some() && number(one) == number(other))
}

pub(super) fn is_fraction(cell: &str) -> bool {
    cell.contains(['/', '¼', '½', '¾', '⅛', '⅜', '⅝', '⅞']) && Length::parse(cell, Unit::In).is_ok()
}

/// The reader writes every length as a decimal.
fn write_as_fractions(table: &Table, row: &mut Value) {
    let as_fraction = |measure: Measure, text: &str| {
        let length = Length::parse(text, Unit::In).ok()?;
        (measure == Measure::Length).then(|| length.exact_text(Unit::In))
    };

    for field in table.fields() {
        if let Some((notation, value)) = field.measured().zip(row.pointer_mut(&field.pointer(""))) {
            *value = notation.with_measures(value, &as_fraction);
        }
    }
}
