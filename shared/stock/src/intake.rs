//! Reads rows for the store. Each is held to the rules of a request's stock row, so any plan can later take it.

use std::collections::BTreeMap;

use kerfline_model::input::{AmountText, CountText, Label, LengthText, MOST_PROBLEMS};
use kerfline_model::linear::Linear;
use kerfline_model::nest::Nests;
use kerfline_model::sheet::{Grain, Sheets};
use kerfline_model::{Errors, Job, Kind, Length, Pointer, Problem, Stock, Unit};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::row::{Fields, Form, LENGTH_DETAILS, Row, box_of, change_leaves};

/// The fields of a request's row that a [`Row`] has a place for. Any other is a detail.
const PLACED_FIELDS: [&str; 12] = [
    "length",
    "width",
    "height",
    "thickness",
    "material",
    "qty",
    "quantity",
    "cost",
    "price_unknown",
    "use_first",
    "label",
    "location",
];

/// The rows of `add_stock`, still without ids, or every problem with them.
pub fn read_rows(bars: Vec<Fields>, sheets: Vec<Fields>, unit: Unit) -> Result<Vec<Row>, Errors> {
    let mut rows = Vec::new();
    let mut errors = Vec::new();
    for (list, given, is_bar) in [("bars", bars, true), ("sheets", sheets, false)] {
        for (index, fields) in given.into_iter().enumerate() {
            match read_row(fields, is_bar, unit, &Pointer::to(list).join(index)) {
                Ok(row) => rows.push(row),
                Err(refusal) => errors.extend(refusal.errors),
            }
        }
    }
    Errors::unless_empty(errors, MOST_PROBLEMS)?;
    Ok(rows)
}

pub(crate) fn read_row(
    mut fields: Fields,
    is_bar: bool,
    unit: Unit,
    at: &Pointer,
) -> Result<Row, Errors> {
    fields.retain(|_, value| !value.is_null());
    if fields.contains_key("roll_width") {
        let message = "A roll has no set length, so the store can't count it. Give it in the nest's own \"sheets\".";
        return Err(Problem::invalid("invalid_value", at.join("roll_width"), message).into());
    }

    let has_rings = fields.get("defects").is_some_and(|all| all[0].is_array());
    let side = "1000 mm";
    let stock = if is_bar {
        let part = json!({"length": side, "quantity": 1});
        checked::<Linear>(fields.clone(), part, unit, at)?
    } else if has_rings || fields.contains_key("outline") {
        let mut untrimmed = fields.clone();
        if !fields.contains_key("outline") {
            untrimmed.shift_remove("trims");
        }
        let part = json!({"kind": "circle", "diameter": side, "quantity": 1});
        checked::<Nests>(untrimmed, part, unit, at)?
    } else {
        let part = json!({"width": side, "height": side, "quantity": 1});
        checked::<Sheets>(fields.clone(), part, unit, at)?
    };

    if stock.use_first && stock.available.is_none() {
        let message = "An offcut can't be bought. Give how many there are.";
        return Err(Problem::invalid("invalid_count", stock.count_path, message).into());
    }

    let shape = Row::shaped(fields, unit).ok_or_else(|| {
        Problem::invalid(
            "invalid_length",
            at.clone(),
            "One of its lengths can't be read.",
        )
    })?;
    Ok(Row {
        material: stock.material,
        on_hand: stock.available,
        is_offcut: stock.use_first,
        cost: stock.cost,
        label: stock.label,
        location: stock.location,
        ..shape
    })
}

/// Reads a row as the only stock of a request for one part, and points any problem with it at `at`.
fn checked<K: Kind>(
    fields: Fields,
    part: Value,
    unit: Unit,
    at: &Pointer,
) -> Result<Stock<()>, Errors> {
    let in_request = Pointer::to(K::STOCK_ROWS).join(0);
    let moved = |path: &Pointer| {
        let within = path.0.strip_prefix(&in_request.0).unwrap_or_default();
        Pointer(format!("{}{within}", at.0))
    };

    let request = json!({"unit": unit, K::STOCK_ROWS: [fields], K::PART_ROWS: [part]});
    let mut job = Job::<K>::parse(request).map_err(|mut refusal| {
        for problem in &mut refusal.errors {
            problem.path = moved(&problem.path);
            for step in problem.fix.iter_mut().flat_map(|fix| &mut fix.patch) {
                step.path = moved(&step.path);
            }
        }
        refusal
    })?;

    let stock = job.stock.swap_remove(0);
    Ok(Stock {
        shape: (),
        available: stock.available,
        count_path: moved(&stock.count_path),
        set_aside: 0,
        label: stock.label,
        cost: stock.cost,
        is_price_unknown: stock.is_price_unknown,
        use_first: stock.use_first,
        material: stock.material,
        location: stock.location,
        store_row: None,
    })
}

impl Row {
    /// A row with only the shape that these fields of a request's row give. `None` if a length can't be read.
    pub(crate) fn shaped(mut fields: Fields, unit: Unit) -> Option<Row> {
        let read = |value: &Value| {
            let text = LengthText::deserialize(value).ok()?;
            Length::parse(&text.0, unit).ok()
        };
        let size = |name: &str| fields.get(name).and_then(read);
        let length = size("length");
        let sides = size("width").zip(size("height"));

        fields.retain(|name, _| !PLACED_FIELDS.contains(&name.as_str()));
        drop_blanks(&mut fields);
        fields.sort_keys();
        let mut is_readable = true;
        for name in LENGTH_DETAILS {
            if let Some(detail) = fields.get_mut(name) {
                change_leaves(detail, &mut |leaf| match read(leaf) {
                    Some(length) => *leaf = length.0.into(),
                    None => is_readable = false,
                });
            }
        }

        let form = match (length, sides) {
            (Some(length), _) => Form::Bar(length),
            (None, Some(sides)) => Form::Rectangle(sides.into()),
            (None, None) => {
                let [low, high] = box_of(fields.get("outline")?);
                Form::Remnant([high[0] - low[0], high[1] - low[1]])
            }
        };
        is_readable.then(|| Row {
            id: String::new(),
            form,
            details: fields,
            material: Default::default(),
            on_hand: None,
            holds: BTreeMap::new(),
            is_offcut: false,
            cost: None,
            label: None,
            location: None,
            parent: None,
        })
    }
}

/// A null or a blank is the same as a field left out.
fn drop_blanks(fields: &mut Fields) {
    fields.retain(|_, value| match value {
        Value::Null => false,
        Value::String(text) => !text.trim().is_empty(),
        Value::Array(list) => !list.is_empty(),
        Value::Object(inner) => {
            drop_blanks(inner);
            true
        }
        _ => true,
    });
}

/// New values for some of a row's fields. "" unsets one.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct Correction {
    /// How many there are, reserved ones included. "" can be bought without limit.
    pub on_hand: Option<CountText>,
    pub cost: Option<AmountText>,
    pub location: Option<Label>,
    pub label: Option<Label>,
    pub material: Option<Label>,
    pub thickness: Option<LengthText>,
    pub length: Option<LengthText>,
    pub width: Option<LengthText>,
    pub height: Option<LengthText>,
    pub grain: Option<Grain>,
}

impl Correction {
    /// The row as corrected. It keeps its id, its parent and its reservations.
    pub(crate) fn applied_to(&self, row: &Row, unit: Unit) -> Result<Row, Errors> {
        let mut fields = row.fields();
        fields.insert("use_first".to_owned(), row.is_offcut.into());
        fields.insert("qty".to_owned(), row.on_hand.into());
        if let Value::Object(given) = json!(self) {
            for (name, value) in given.into_iter().filter(|(_, value)| !value.is_null()) {
                let name = if name == "on_hand" { "qty" } else { &name };
                fields.insert(name.to_owned(), value);
            }
        }

        let read = read_row(fields, row.form.is_bar(), unit, &Pointer::ROOT);
        let corrected = read.map_err(|mut refusal| {
            for problem in &mut refusal.errors {
                if problem.path == Pointer::to("qty") {
                    problem.path = Pointer::to("on_hand");
                }
            }
            refusal
        })?;
        Ok(Row {
            id: row.id.clone(),
            holds: row.holds.clone(),
            parent: row.parent.clone(),
            ..corrected
        })
    }
}
