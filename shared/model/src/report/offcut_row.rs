//! An offcut, written so that it can be pasted into the next request.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::measure::{Decimal, Length, Unit};
use crate::plan::Offcut;
use crate::sheet::{Defect, Side};

/// An offcut as a stock row of a request. A bar has a `length`, a sheet a `width` and a `height`, and any
/// other shape an `outline`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct OffcutRow {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub length: Option<Decimal>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub width: Option<Decimal>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub height: Option<Decimal>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub grain: Option<Side>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub outline: Vec<[Decimal; 2]>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub defects: Vec<OffcutDefect>,
    /// All 0: every edge of an offcut is already cut, so it is not trimmed again.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub trims: BTreeMap<String, Decimal>,
    pub qty: u64,
    pub use_first: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub material: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub thickness: Option<Decimal>,
}

/// A defect as a stock row states it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum OffcutDefect {
    /// For a nest.
    Outline(Vec<[Decimal; 2]>),
    /// For a sheet.
    Rectangle(Defect<Decimal>),
}

impl OffcutRow {
    /// A row with only the fields of its shape.
    pub fn shaped_like(offcut: &Offcut, unit: Unit) -> OffcutRow {
        let text = |length: Length| Some(length.decimal(unit));
        let ring = |ring: &Vec<[Length; 2]>| {
            let corner = |corner: &[Length; 2]| corner.map(|length| length.decimal(unit));
            ring.iter().map(corner).collect()
        };

        let rectangle = |defect: &Defect| {
            OffcutDefect::Rectangle(defect.map_lengths(|length| length.decimal(unit)))
        };

        match *offcut {
            Offcut::Bar { length } => OffcutRow {
                length: text(length),
                trims: no_trims(&["start", "end"]),
                ..OffcutRow::default()
            },
            Offcut::Sheet {
                size: [width, height],
                grain,
                ref defects,
            } => OffcutRow {
                defects: defects.iter().map(rectangle).collect(),
                width: text(width),
                height: text(height),
                grain,
                trims: no_trims(&["left", "right", "bottom", "top"]),
                ..OffcutRow::default()
            },
            Offcut::Blank {
                size: [width, height],
                ref outline,
                ref defects,
                grain,
            } => OffcutRow {
                width: text(width).filter(|_| outline.is_empty()),
                height: text(height).filter(|_| outline.is_empty()),
                outline: ring(outline),
                defects: defects
                    .iter()
                    .map(ring)
                    .map(OffcutDefect::Outline)
                    .collect(),
                grain,
                ..OffcutRow::default()
            },
        }
    }
}

fn no_trims(edges: &[&str]) -> BTreeMap<String, Decimal> {
    let zero = Length::ZERO.decimal(Unit::Mm);
    edges
        .iter()
        .map(|&edge| (edge.to_owned(), zero.clone()))
        .collect()
}
