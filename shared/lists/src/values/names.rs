//! Labels, and the names that put rows together.

use kerfline_model::input::MOST_LABEL_CHARACTERS;
use kerfline_model::words::{cell_as_typed, quoted, shortened};
use kerfline_model::{Material, name_key};
use unicode_normalization::UnicodeNormalization;

use super::Values;
use crate::row::Row;

/// Each new material is compared with those before it, so only so many are.
const MOST_COMPARED_MATERIALS: usize = 150;

impl Values {
    /// Warns of a material that is nearly an earlier one, and of a row that has none where the others do.
    pub fn note_material(&mut self, row: &Row, material: Material) {
        if self.materials.contains_key(&material) || self.materials.len() >= MOST_COMPARED_MATERIALS
        {
            return;
        }

        let unit = self.notation.unit;
        let number = row.index + 1;
        let near = self
            .materials
            .iter()
            .find(|(earlier, _)| earlier.is_near(&material));
        let unlike = self
            .materials
            .iter()
            .find(|(earlier, _)| earlier.name.is_some() != material.name.is_some());
        if let Some((earlier, earlier_number)) = near {
            let [one, other] = [&material, earlier].map(|material| quoted(&material.text(unit)));
            let warning = format!(
                "Row {number}'s {one} is nearly row {earlier_number}'s {other}. They won't share stock unless they are written alike."
            );
            self.warnings.push(("near material", warning));
        } else if let Some((_, earlier_number)) = unlike.filter(|_| !self.has_warned("no material"))
        {
            let blank = if material.name.is_none() {
                number
            } else {
                *earlier_number
            };
            let warning = format!(
                "Row {blank} names no material, though others do. Such rows don't share stock with those."
            );
            self.warnings.push(("no material", warning));
        }
        self.materials.insert(material, number);
    }

    /// A name that puts rows together, so "Oak", "oak " and "Oak." are one.
    pub fn shared_name(&mut self, name: &str) -> Option<String> {
        let name = label(&name.split_whitespace().collect::<Vec<_>>().join(" "))?;
        let key = name_key(&name.trim_end_matches('.').nfkc().collect::<String>());
        Some(self.spellings.entry(key).or_insert(name).clone())
    }
}

/// A cell's text as a label, without the apostrophe that keeps a spreadsheet from running it.
pub fn label(text: &str) -> Option<String> {
    (!text.is_empty()).then(|| shortened(cell_as_typed(text), MOST_LABEL_CHARACTERS))
}
