//! The request that the command plans, and where each piece of it came from.
//!
//! It stays JSON until the planner reads it, so that a refusal can name every problem by its path, and the `json`
//! export holds what was written.

use anyhow::{Context, Result};
use kerfline_model::linear::Linear;
use kerfline_model::load::Loads;
use kerfline_model::plan::PlanKind;
use kerfline_model::sheet::Sheets;
use kerfline_model::{Kind, Pointer, Unit};
use serde::Serialize;
use serde_json::{Map, Value};

use crate::stock_row::StockRow;

pub type Fields = Map<String, Value>;

/// The fields of a request that a flag sets.
const FLAGS: [(&str, &str); 14] = [
    ("from_stock", "--from-stock"),
    ("continues", "--continues"),
    ("machine", "--machine"),
    ("kerf", "--kerf"),
    ("trim", "--trim"),
    ("clamp", "--clamp"),
    ("widest_rip", "--widest-rip"),
    ("minimum_drop", "--min-offcut"),
    ("minimum_leftover", "--min-offcut"),
    ("part_spacing", "--spacing"),
    ("edge_spacing", "--edge"),
    ("keep_apart", "--keep-apart"),
    ("target", "--target"),
    ("search_seconds", "--seconds"),
];
/// Where a request for cutting has its parts.
const PART_LISTS: [&str; 3] = ["parts", "typed", "library"];

pub struct Request {
    pub fields: Fields,
    /// The user wrote it as JSON, and so knows its paths and its fields' names.
    pub is_written: bool,
    /// What the user calls each piece that came from a flag or a file: "--kerf", "Row 9".
    pub origins: Vec<(Pointer, String)>,
}

pub fn has_json_name(file: &str) -> bool {
    file.to_lowercase().ends_with(".json")
}

pub fn flag_for(field: &str) -> Option<&'static str> {
    let (_, flag) = FLAGS.iter().find(|(name, _)| *name == field)?;
    Some(flag)
}

/// The request's name for its rows of stock.
pub fn stock_rows(kind: PlanKind) -> &'static str {
    match kind {
        PlanKind::Linear => Linear::STOCK_ROWS,
        PlanKind::Sheet | PlanKind::Nest => Sheets::STOCK_ROWS,
        PlanKind::Load => Loads::STOCK_ROWS,
    }
}

impl Request {
    pub fn written(json: Value) -> Result<Request> {
        let fields = serde_json::from_value(json)
            .ok()
            .context("A request is a JSON object")?;
        Ok(Request {
            fields,
            is_written: true,
            origins: Vec::new(),
        })
    }

    /// A request that was made from a list or from drawings.
    pub fn built(request: &impl Serialize) -> Result<Request> {
        Ok(Request {
            fields: fields_of(request)?,
            is_written: false,
            origins: Vec::new(),
        })
    }

    /// Each field that `flags` sets replaces the request's own. `flags` is a request, or a flattened part of one.
    pub fn set_flags<T: Default + Serialize>(&mut self, flags: &T) -> Result<()> {
        let defaults = fields_of(&T::default())?;
        for (field, value) in fields_of(flags)? {
            if defaults.get(&field) != Some(&value) {
                self.set(&field, value);
            }
        }
        Ok(())
    }

    pub fn set(&mut self, field: &str, value: Value) {
        self.fields.insert(field.to_owned(), value);
        if let Some(flag) = flag_for(field) {
            self.origins.push((Pointer::to(field), flag.to_owned()));
        }
    }

    /// Takes a field off each row of stock, so that the request's own holds for them all.
    pub fn remove_from_stock(&mut self, kind: PlanKind, field: &str) {
        if let Some(Value::Array(rows)) = self.fields.get_mut(stock_rows(kind)) {
            for row in rows.iter_mut().filter_map(Value::as_object_mut) {
                row.shift_remove(field);
            }
        }
    }

    /// New stock replaces the request's own. Rows that are all on the rack are added to it.
    pub fn set_stock(&mut self, kind: PlanKind, rows: Vec<StockRow>) {
        if rows.is_empty() {
            return;
        }

        let list = stock_rows(kind);
        let mut stock = match self.fields.get(list) {
            Some(Value::Array(own)) if rows.iter().all(StockRow::is_on_rack) => own.clone(),
            _ => Vec::new(),
        };
        for row in rows {
            self.origins
                .push((Pointer::to(list).join(stock.len()), row.origin));
            stock.push(row.fields.into());
        }
        self.fields.insert(list.to_owned(), stock.into());
    }

    /// Millimetres, where the request names no unit that is known.
    pub fn unit(&self) -> Unit {
        let name = self.fields.get("unit").and_then(Value::as_str);
        name.and_then(Unit::named).unwrap_or_default()
    }

    pub fn has_stock(&self, kind: PlanKind) -> bool {
        self.fields.contains_key(stock_rows(kind))
    }

    /// Whether a request for `cut` is for sheets, by its stock or else by its parts.
    pub fn is_for_sheets(&self) -> bool {
        let has_panels = self
            .fields
            .get(Sheets::PART_ROWS)
            .is_some_and(|parts| parts[0].get("width").is_some());
        self.has_stock(PlanKind::Sheet) || (has_panels && !self.has_stock(PlanKind::Linear))
    }

    /// The parts of a request for cutting, but for any that is only a count.
    pub fn parts_mut(&mut self) -> Vec<&mut Fields> {
        let mut parts = Vec::new();
        for (name, list) in &mut self.fields {
            match list {
                _ if !PART_LISTS.contains(&name.as_str()) => {}
                Value::Array(rows) => {
                    parts.extend(rows.iter_mut().filter_map(Value::as_object_mut))
                }
                Value::Object(rows) => {
                    let rows = rows.values_mut().flat_map(|entry| match entry {
                        Value::Array(orders) => orders.as_mut_slice(),
                        one => std::slice::from_mut(one),
                    });
                    parts.extend(rows.filter_map(Value::as_object_mut))
                }
                _ => {}
            }
        }
        parts
    }
}

/// The fields that are set.
pub fn fields_of(object: &impl Serialize) -> Result<Fields> {
    let mut fields: Fields = serde_json::from_value(serde_json::to_value(object)?)?;
    fields.retain(|_, value| !value.is_null());
    Ok(fields)
}
