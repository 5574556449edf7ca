//! How a value is typed in one box, and how it changes with the unit.
//!
//! A list has commas between its entries, a list of lists has semicolons between those, and a list of those has bars:
//! "0, 0; 90, 0; 0, 50" is three corners.

use kerfline_model::{Amount, Length, Unit};
use serde_json::{Value, json};

use super::json::as_typed;
use super::rounding::{ROUNDED_MARK, rounded};

/// From the innermost list out: the mark that is read, and how it is written.
const SEPARATORS: [(char, &str); 3] = [(',', ", "), (';', "; "), ('|', " | ")];
/// A count with no limit, which a request writes as "".
const UNLIMITED: &str = "any";
/// A list of no records, which may mean something other than a blank.
const NO_RECORDS: &str = "none";

#[derive(Clone)]
pub(super) enum Notation {
    /// Sent as typed: a name, a count or a cost.
    Text,
    /// A JSON number.
    Number,
    /// A count, or "any".
    Limit,
    Measure(Measure),
    List(Box<Notation>),
    /// An object, typed as its fields' values in this order.
    Record(Vec<(String, Notation)>),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Measure {
    Length,
    Weight,
}

impl Measure {
    /// `None` if the text needs no change: it names its own unit, is zero, or is no number.
    pub fn converted(self, text: &str, from: Unit, to: Unit) -> Option<String> {
        match self {
            Measure::Length => {
                let length = Length::parse(text, from).ok()?;
                (Length::parse(text, to) != Ok(length)).then(|| length.exact_text(to))
            }
            Measure::Weight => {
                let weight = Amount::parse(text).ok()?;
                let converted = weight.weight_in(from, to);
                (converted != weight).then(|| converted.to_string())
            }
        }
    }
}

impl Notation {
    pub fn list(self) -> Notation {
        Notation::List(Box::new(self))
    }

    /// What can't be read stays text, for the operation to refuse.
    pub fn read(&self, typed: &str) -> Value {
        let as_json = || serde_json::from_str::<Value>(typed).ok();
        match self {
            Notation::Limit if typed.eq_ignore_ascii_case(UNLIMITED) => "".into(),
            Notation::Text | Notation::Limit => typed.into(),
            Notation::Measure(_) => typed.trim_start_matches(ROUNDED_MARK).into(),
            Notation::Number => as_json()
                .filter(Value::is_number)
                .unwrap_or_else(|| typed.into()),
            Notation::List(_) if self.holds_records() && typed == NO_RECORDS => json!([]),
            Notation::List(entry) => as_json().filter(Value::is_array).unwrap_or_else(|| {
                let pieces = self.pieces(typed);
                pieces.iter().map(|piece| entry.read(piece)).collect()
            }),
            Notation::Record(fields) => match self.pieces(typed) {
                pieces if pieces.len() == fields.len() => fields
                    .iter()
                    .zip(pieces)
                    .map(|((name, notation), piece)| (name, notation.read(piece)))
                    .collect(),
                _ => typed.into(),
            },
        }
    }

    /// A list that would not be read back the same, as when a name holds a comma, is written as JSON.
    pub fn write(&self, value: &Value) -> String {
        let text = self.joined(value);
        let is_faithful = !text.is_empty() && is_same(&self.read(&text), value);
        if !value.is_array() || is_faithful {
            text
        } else {
            as_typed(value)
        }
    }

    /// With each length and weight cut short, if it has many places.
    pub fn write_rounded(&self, value: &Value) -> String {
        let short = self.with_measures(value, &|_, text| rounded(text));
        if short == *value {
            self.write(value)
        } else {
            self.joined(&short)
        }
    }

    /// The value with each length and weight in it replaced, where `change` gives a replacement.
    pub fn with_measures(
        &self,
        value: &Value,
        change: &dyn Fn(Measure, &str) -> Option<String>,
    ) -> Value {
        match (self, value) {
            (Notation::Measure(measure), _) => {
                change(*measure, &as_typed(value)).map_or_else(|| value.clone(), Value::from)
            }
            (Notation::List(entry), Value::Array(entries)) => entries
                .iter()
                .map(|value| entry.with_measures(value, change))
                .collect(),
            (Notation::Record(fields), Value::Object(_)) => {
                let mut record = value.clone();
                for (name, notation) in fields {
                    if let Some(value) = record.get_mut(name) {
                        *value = notation.with_measures(value, change);
                    }
                }
                record
            }
            _ => value.clone(),
        }
    }

    pub fn has_measures(&self) -> bool {
        match self {
            Notation::Measure(_) => true,
            Notation::List(entry) => entry.has_measures(),
            Notation::Record(fields) => fields.iter().any(|(_, field)| field.has_measures()),
            Notation::Text | Notation::Number | Notation::Limit => false,
        }
    }

    fn holds_records(&self) -> bool {
        matches!(self, Notation::List(entry) if matches!(**entry, Notation::Record(_)))
    }

    fn joined(&self, value: &Value) -> String {
        let pieces: Vec<String> = match (self, value) {
            (Notation::Limit, _) if value == "" => return UNLIMITED.to_owned(),
            (_, Value::Array(entries)) if entries.is_empty() && self.holds_records() => {
                return NO_RECORDS.to_owned();
            }
            (Notation::List(entry), Value::Array(entries)) => {
                entries.iter().map(|value| entry.joined(value)).collect()
            }
            (Notation::Record(fields), Value::Object(_)) => fields
                .iter()
                .map(|(name, notation)| notation.joined(&value[name]))
                .collect(),
            _ => return as_typed(value),
        };
        pieces.join(self.separator().1)
    }

    fn pieces<'a>(&self, typed: &'a str) -> Vec<&'a str> {
        let pieces = typed.split(self.separator().0).map(str::trim);
        pieces.filter(|piece| !piece.is_empty()).collect()
    }

    /// For a list or a record.
    fn separator(&self) -> (char, &'static str) {
        SEPARATORS[self.depth() - 1]
    }

    fn depth(&self) -> usize {
        match self {
            Notation::List(entry) => entry.depth() + 1,
            Notation::Record(_) => 1,
            _ => 0,
        }
    }
}

/// Equal, but for whether a number is written as text.
pub(super) fn is_same(one: &Value, other: &Value) -> bool {
    match (one, other) {
        (Value::Array(ones), Value::Array(others)) => {
            ones.len() == others.len() && ones.iter().zip(others).all(|(a, b)| is_same(a, b))
        }
        (Value::Object(ones), Value::Object(others)) => {
            ones.len() == others.len() && ones.iter().all(|(name, a)| is_same(a, &other[name]))
        }
        _ => as_typed(one) == as_typed(other),
    }
}
