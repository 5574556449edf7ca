//! Finds the rows of one job among those of a later one.

use kerfline_model::{Job, Kind, Material, Part, Stock, Unit};
use kerfline_stock::Stocked;
use kerfline_store::digest;
use serde::{Deserialize, Serialize};
use serde_json::json;

const DIGEST_DIGITS: usize = 16;

/// What a row of parts or stock is known by, in any unit.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct RowKey {
    /// For people.
    pub name: String,
    /// Its id, if it came from the store.
    pub store_row: Option<String>,
    label: Option<String>,
    material: Material,
    size: String,
    /// A digest of all that is known of its shape.
    shape: String,
}

pub(super) fn part_keys<K: Stocked>(job: &Job<K>) -> Vec<RowKey> {
    let key = |part: &Part<K::PartShape>| RowKey {
        name: (part.label.clone()).unwrap_or_else(|| K::part_text(&part.shape, job.unit())),
        store_row: None,
        label: part.label.clone(),
        material: part.material.clone(),
        size: K::part_text(&part.shape, Unit::Mm),
        shape: short_digest(&K::signature(&part.shape)),
    };
    job.parts.iter().map(key).collect()
}

pub(super) fn stock_keys<K: Kind>(job: &Job<K>) -> Vec<RowKey> {
    let key = |stock: &Stock<K::StockShape>| RowKey {
        name: stock_name::<K>(stock, job.unit()),
        store_row: stock.store_row.clone(),
        label: stock.label.clone(),
        material: stock.material.clone(),
        size: K::stock_text(&stock.shape, Unit::Mm),
        shape: short_digest(&json!(stock.shape).to_string()),
    };
    job.stock.iter().map(key).collect()
}

/// "Birch ply, 2440 × 1220, 18 thick".
pub(super) fn stock_name<K: Kind>(stock: &Stock<K::StockShape>, unit: Unit) -> String {
    let mut words = vec![
        stock.label.clone().unwrap_or_default(),
        K::stock_text(&stock.shape, unit),
        stock.material.text(unit),
    ];
    words.retain(|word| !word.is_empty());
    words.join(", ")
}

fn short_digest(text: &str) -> String {
    digest(text)[..DIGEST_DIGITS].to_owned()
}

/// For each row of `before`, its place in `now`. The surest matches are made first.
pub(super) fn matches(before: &[RowKey], now: &[RowKey]) -> Vec<Option<usize>> {
    let is_alike = |old: usize, new: usize| {
        before[old].size == now[new].size && before[old].material == now[new].material
    };
    let has_same_label = |old: usize, new: usize| before[old].label == now[new].label;

    let is_unchanged = |old: usize, new: usize| {
        before[old].shape == now[new].shape && is_alike(old, new) && has_same_label(old, new)
    };
    let has_new_rules = |old: usize, new: usize| is_alike(old, new) && has_same_label(old, new);
    let is_resized =
        |old: usize, new: usize| has_same_label(old, new) && before[old].label.is_some();
    let is_corrected = |old: usize, new: usize| {
        let is_in_place = old == new && before.len() == now.len() && has_same_label(old, new);
        is_in_place || before[old].store_row.is_some()
    };
    let tests: [&dyn Fn(usize, usize) -> bool; 5] = [
        &is_unchanged,
        &has_new_rules,
        &is_resized,
        &is_alike,
        &is_corrected,
    ];

    let mut unmatched: Vec<usize> = (0..now.len()).collect();
    let mut places = vec![None; before.len()];
    for test in tests {
        for (old, place) in places.iter_mut().enumerate() {
            let is_it =
                |&new: &usize| before[old].store_row == now[new].store_row && test(old, new);
            if place.is_none()
                && let Some(found) = unmatched.iter().position(is_it)
            {
                *place = Some(unmatched.remove(found));
            }
        }
    }
    places
}

/// Why pins can't stay on a row of stock that has no match.
pub(super) fn lost_stock_message(key: &RowKey) -> String {
    let name = &key.name;
    match key.store_row {
        Some(_) => format!(
            "The store no longer offers “{name}”: it may be cut, or reserved for a plan. Release it, or take the pins off it."
        ),
        None => {
            format!("“{name}” is no longer among the stock. Put it back, or take the pins off it.")
        }
    }
}
