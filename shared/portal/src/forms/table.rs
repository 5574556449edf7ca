//! One table of a form, and its rows among the form's values.

use std::collections::BTreeSet;

use serde_json::Value;

use super::entries::{Entries, read_other_rules};
use super::field::{Field, Group};
use super::json::{empty_object, entry, take};
use super::rows::RowKind;
use super::units::{Place, places_of};
use crate::posted::FormData;

pub(crate) struct Table {
    /// Where its rows are in the request.
    pub path: String,
    pub kind: RowKind,
    pub holds: Holds,
    pub title: &'static str,
    /// What one row is called.
    pub noun: &'static str,
    pub columns: Vec<Field>,
    /// A row's other inputs, which go beneath it.
    pub more: Vec<Group>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Holds {
    Parts,
    Stock,
}

pub(super) struct Row {
    /// The end of its JSON pointer: an index, or a saved part's id. A part with several rows has both, as in `id/1`.
    pub key: String,
    pub value: Value,
}

/// For the key of a row of saved parts.
pub(super) fn part_id(key: &str) -> &str {
    key.split_once('/').map_or(key, |(id, _)| id)
}

/// The name of the hidden input that holds the number of a keyed table's row.
pub(super) fn place_name(pointer: &str) -> String {
    format!("place{pointer}")
}

impl Table {
    pub(super) fn is_keyed(&self) -> bool {
        self.kind == RowKind::SavedPart
    }

    pub(super) fn pointer(&self) -> String {
        format!("/{}", self.path)
    }

    pub(super) fn row_pointer(&self, key: &str) -> String {
        format!("/{}/{key}", self.path)
    }

    pub(super) fn html_id(&self) -> String {
        self.path.replace('/', "-")
    }

    /// A table too long to send as inputs ends in one input of JSON. Its name is this, and its first row's index.
    pub(super) fn later_rows_prefix(&self) -> String {
        format!("later{}", self.row_pointer(""))
    }

    pub(super) fn fields(&self) -> impl Iterator<Item = &Field> {
        let more = self.more.iter().flat_map(|group| &group.fields);
        self.columns.iter().chain(more)
    }

    pub(super) fn keys(&self, values: &Value) -> Vec<String> {
        let keys_of = |(id, entry): (&String, &Value)| match entry {
            Value::Array(rows) => (0..rows.len()).map(|row| format!("{id}/{row}")).collect(),
            _ => vec![id.clone()],
        };

        match values.pointer(&self.pointer()) {
            Some(Value::Array(rows)) => (0..rows.len()).map(|row| row.to_string()).collect(),
            Some(Value::Object(entries)) => entries.iter().flat_map(keys_of).collect(),
            _ => Vec::new(),
        }
    }

    pub(super) fn row_count(&self, values: &Value) -> usize {
        self.keys(values).len()
    }

    pub(super) fn places(&self, key: &str) -> Vec<Place<'_>> {
        places_of(&self.row_pointer(key), self.fields())
    }

    /// Adds a request's row at the end of a table that isn't keyed, and gives its key.
    pub(super) fn push(&self, values: &mut Value, row: Value) -> String {
        self.append(values, self.kind.for_inputs(row)).to_string()
    }

    fn append(&self, values: &mut Value, row: Value) -> usize {
        match entry(values, &self.path) {
            Value::Array(rows) => {
                rows.push(row);
                rows.len() - 1
            }
            other => {
                *other = Value::Array(vec![row]);
                0
            }
        }
    }

    /// Sets the row under its key in a keyed table, and adds it at the end of any other.
    pub(super) fn insert(&self, values: &mut Value, row: Row) {
        if !self.is_keyed() {
            self.append(values, row.value);
            return;
        }

        let is_one_of_several = part_id(&row.key) != row.key;
        match self.entry_of(values, part_id(&row.key)) {
            Value::Array(rows) if is_one_of_several => rows.push(row.value),
            other if is_one_of_several => *other = Value::Array(vec![row.value]),
            other => *other = row.value,
        }
    }

    /// A saved part's row or rows, which is null if it is new.
    fn entry_of<'a>(&self, values: &'a mut Value, id: &str) -> &'a mut Value {
        let rows = entry(values, &self.path);
        if !rows.is_object() {
            *rows = empty_object();
        }
        &mut rows[id]
    }

    pub(super) fn first_row_of<'a>(&self, values: &'a mut Value, id: &str) -> &'a mut Value {
        let entry = self.entry_of(values, id);
        if entry.get(0).is_some() {
            &mut entry[0]
        } else {
            entry
        }
    }

    /// Copies the last row of a saved part, if it has any.
    pub(super) fn repeat(&self, values: &mut Value, id: &str) {
        match values.get_mut(&self.path).and_then(|rows| rows.get_mut(id)) {
            Some(Value::Array(rows)) => rows.extend(rows.last().cloned()),
            Some(row) => *row = Value::Array(vec![row.clone(); 2]),
            None => {}
        }
    }

    pub(super) fn take_rows(&self, values: &mut Value) -> Vec<Row> {
        let keys = self.keys(values);
        let mut rows = take(values, &self.path);
        let row = |key: String| Row {
            value: rows
                .pointer_mut(&format!("/{key}"))
                .map(Value::take)
                .unwrap_or_default(),
            key,
        };
        keys.into_iter().map(row).collect()
    }

    pub(super) fn change_rows(&self, values: &mut Value, change: fn(RowKind, Value) -> Value) {
        for Row { key, value } in self.take_rows(values) {
            let value = change(self.kind, value);
            self.insert(values, Row { key, value });
        }
    }

    /// Adds the rows that were posted and are not blank, and gives the keys that they had on their page.
    pub(super) fn read(&self, entries: &mut Entries, posted: &FormData) -> Vec<String> {
        let mut keys = self.posted_keys(posted);
        let mut kept = Vec::new();

        for (first, json) in posted.with_prefix(&self.later_rows_prefix()) {
            let first: usize = first.parse::<u32>().unwrap_or_default() as usize;
            let is_earlier = |key: &String| key.parse().is_ok_and(|index: usize| index < first);
            for key in keys.extract_if(.., |key| is_earlier(key)) {
                self.read_row(key, entries, posted, &mut kept);
            }
            for (index, row) in (first..).zip(later_rows(json)) {
                kept.push(index.to_string());
                self.push(&mut entries.values, row);
            }
        }

        for key in keys {
            self.read_row(key, entries, posted, &mut kept);
        }
        kept
    }

    fn read_row(
        &self,
        key: String,
        entries: &mut Entries,
        posted: &FormData,
        kept: &mut Vec<String>,
    ) {
        let posted_at = self.row_pointer(&key);
        let kept_at = if self.is_keyed() {
            posted_at.clone()
        } else {
            self.row_pointer(&kept.len().to_string())
        };

        let value = entries.read_object(posted, &posted_at, &kept_at, self.fields());
        if value != empty_object() {
            kept.push(key.clone());
            self.insert(&mut entries.values, Row { key, value });
        }
    }

    /// In the order of the page.
    fn posted_keys(&self, posted: &FormData) -> Vec<String> {
        if self.is_keyed() {
            let mut places = posted.with_prefix(&place_name(&self.row_pointer("")));
            places.sort_by_key(|(_, number)| number.parse::<usize>().ok());
            return places.iter().map(|(key, _)| (*key).to_owned()).collect();
        }

        let inputs = posted.with_prefix(&self.row_pointer(""));
        let index = |(name, _): &(&str, &str)| name.split('/').next()?.parse().ok();
        let indexes: BTreeSet<u32> = inputs.iter().filter_map(index).collect();
        indexes.iter().map(u32::to_string).collect()
    }
}

/// What is no list becomes one row, which is shown again to be mended.
fn later_rows(typed: &str) -> Vec<Value> {
    if typed.trim().is_empty() {
        return Vec::new();
    }
    serde_json::from_str(typed).unwrap_or_else(|_| vec![read_other_rules(typed)])
}
