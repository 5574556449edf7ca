//! One row of the store, in exact lengths, and the same as a row of a request.

use std::collections::BTreeMap;

use kerfline_model::sheet::Side;
use kerfline_model::{Amount, Length, Material, Unit, name_key};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

pub type Fields = Map<String, Value>;

/// The details that hold nothing but lengths, at any depth.
pub(crate) const LENGTH_DETAILS: [&str; 5] =
    ["trims", "zones", "minimum_drop", "outline", "defects"];

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Row {
    pub id: String,
    pub form: Form,
    /// The other fields of its shape, as a request names them, with lengths in ticks.
    #[serde(default, skip_serializing_if = "Map::is_empty")]
    pub details: Fields,
    pub material: Material,
    /// Reserved pieces included. `None` can be bought without limit.
    pub on_hand: Option<u32>,
    /// How many pieces each plan has reserved.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub holds: BTreeMap<String, u32>,
    /// It is used before whole stock, and its row goes when it is used up.
    pub is_offcut: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cost: Option<Amount>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub label: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub location: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub parent: Option<Parent>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Form {
    Bar(Length),
    Rectangle([Length; 2]),
    /// The size of its box. Its outline is among the details.
    Remnant([Length; 2]),
}

/// Where an offcut came from.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Parent {
    pub plan: String,
    /// From 1.
    pub layout: usize,
    /// Which of the layout's bars or sheets, from 1.
    pub piece: u32,
    /// That piece's id, if it came from the store.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub row: Option<String>,
    /// The offcut's side that lay along the whole sheet's length, as an unstated grain does.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub lengthwise: Option<Side>,
}

impl Form {
    /// A bar's second side is 0.
    pub(crate) fn sides(self) -> [Length; 2] {
        match self {
            Form::Bar(length) => [length, Length::ZERO],
            Form::Rectangle(sides) | Form::Remnant(sides) => sides,
        }
    }

    pub fn is_bar(self) -> bool {
        matches!(self, Form::Bar(_))
    }

    /// The fields that give its size in a request's row. A remnant has only its outline.
    pub(crate) fn fields(self, write: &impl Fn(Length) -> Value) -> Fields {
        let sizes = match self {
            Form::Bar(length) => vec![("length", length)],
            Form::Rectangle([width, height]) => vec![("width", width), ("height", height)],
            Form::Remnant(_) => Vec::new(),
        };
        let field = |(name, size): (&str, Length)| (name.to_owned(), write(size));
        sizes.into_iter().map(field).collect()
    }
}

impl Row {
    pub fn reserved(&self) -> u32 {
        self.holds.values().sum()
    }

    /// What no plan has reserved, other than these.
    pub(crate) fn free_for(&self, plans: &[String]) -> Option<u32> {
        let of_others = self.holds.iter().filter(|(plan, _)| !plans.contains(plan));
        let reserved: u32 = of_others.map(|(_, count)| count).sum();
        self.on_hand.map(|count| count.saturating_sub(reserved))
    }

    /// A bar's length in mm, or a sheet's area in mm².
    pub fn size(&self) -> f64 {
        match self.form {
            Form::Bar(length) => length.in_mm(),
            Form::Rectangle([width, height]) => width.in_mm() * height.in_mm(),
            Form::Remnant(_) => self.details.get("outline").map_or(0.0, area_of),
        }
    }

    pub(crate) fn grain(&self) -> Option<Side> {
        Side::deserialize(self.details.get("grain")?).ok()
    }

    /// "2440 × 1220 mm, Oak, 18 thick".
    pub fn text(&self, unit: Unit) -> String {
        let size = match self.form {
            Form::Bar(length) => length.shop_text(unit),
            Form::Rectangle(sides) => Length::sides_text(&sides, unit),
            Form::Remnant(sides) => format!("remnant {}", Length::sides_text(&sides, unit)),
        };
        let size = unit.after(size);
        match self.material.text(unit) {
            material if material.is_empty() => size,
            material => format!("{size}, {material}"),
        }
    }

    /// As a row of a request, but for its count and `use_first`.
    pub(crate) fn fields(&self) -> Fields {
        let mut fields = self.form.fields(&with_unit);
        fields.extend(self.written_details(&with_unit));

        let others = [
            ("material", self.material.name.clone().map(Value::from)),
            ("thickness", self.material.thickness.map(with_unit)),
            ("cost", self.cost.map(|cost| cost.to_string().into())),
            ("label", self.label.clone().map(Value::from)),
            ("location", self.location.clone().map(Value::from)),
        ];
        for (name, value) in others {
            fields.extend(value.map(|value| (name.to_owned(), value)));
        }
        fields
    }

    pub(crate) fn written_details(&self, write: &impl Fn(Length) -> Value) -> Fields {
        let mut details = self.details.clone();
        for name in LENGTH_DETAILS {
            if let Some(detail) = details.get_mut(name) {
                change_leaves(detail, &mut |leaf| *leaf = write(ticks(leaf)));
            }
        }
        details
    }
}

/// A material as it is compared: whatever the case and spacing of its name.
pub(crate) fn plain_material(material: &Material) -> Material {
    Material {
        name: material.name.as_deref().map(name_key),
        thickness: material.thickness,
    }
}

/// A length that keeps its exact size in a request of any unit.
pub(crate) fn with_unit(length: Length) -> Value {
    format!("{} mm", length.decimal(Unit::Mm)).into()
}

/// A length among the details.
pub(crate) fn ticks(value: &Value) -> Length {
    Length(value.as_i64().unwrap_or_default())
}

pub(crate) fn items(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

pub(crate) fn change_leaves(value: &mut Value, change: &mut impl FnMut(&mut Value)) {
    match value {
        Value::Array(list) => list.iter_mut().for_each(|it| change_leaves(it, change)),
        Value::Object(fields) => fields.values_mut().for_each(|it| change_leaves(it, change)),
        leaf => change(leaf),
    }
}

/// The lower left and upper right corners of the box round a ring of corners.
pub(crate) fn box_of(ring: &Value) -> [[Length; 2]; 2] {
    let along = |axis: usize| items(ring).iter().map(move |corner| ticks(&corner[axis]));
    [
        [0, 1].map(|axis| along(axis).min().unwrap_or_default()),
        [0, 1].map(|axis| along(axis).max().unwrap_or_default()),
    ]
}

fn area_of(ring: &Value) -> f64 {
    let corners = items(ring);
    let mm = |corner: &Value, axis: usize| ticks(&corner[axis]).in_mm();
    let edges = corners.iter().zip(corners.iter().cycle().skip(1));
    let doubled: f64 = edges
        .map(|(from, to)| mm(from, 0) * mm(to, 1) - mm(to, 0) * mm(from, 1))
        .sum();
    doubled.abs() / 2.0
}
