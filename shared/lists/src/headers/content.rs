//! What a column's cells look like, and whether they fit a meaning.

use std::collections::BTreeSet;

use super::header::Header;
use super::words::length_unit;
use crate::banding::gives_thickness;
use crate::meaning::Meaning;
use crate::numbers::{
    is_size, normalised, own_unit, split_sides, split_word, without_zero_fraction,
};
use crate::table::Cell;
use crate::vocabulary::headers::Word;
use crate::vocabulary::materials::MaterialWords;
use crate::vocabulary::{
    BAR_STOCK, COUNT_WORDS, NO, NOT_CUT, OTHER_UNITS, SHEET_GOODS, SOLID_WOOD, STOCK_TYPES, YES,
    folded, is_one_of,
};
use crate::weight_unit::WeightUnit;
use crate::{cargo, grain};

/// So many cells show what a column holds.
const MOST_SAMPLED: usize = 200;
/// A larger limit on a stack may well be a weight or a height.
const MOST_LIKELY_IN_STACK: u64 = 20;
/// Fewer numbers may run 1, 2 by chance.
const LEAST_IN_SERIES: usize = 3;

/// The cells of one column that say something.
pub struct Content<'a> {
    pub texts: Vec<&'a str>,
}

impl<'a> Content<'a> {
    pub fn of(cells: impl Iterator<Item = &'a Cell>) -> Content<'a> {
        let stated = cells.filter(|cell| cell.says_something());
        Content {
            texts: stated.map(|cell| cell.text.as_str()).collect(),
        }
    }

    /// False for an empty column.
    pub fn is_mostly(&self, holds: impl Fn(&str) -> bool) -> bool {
        let sample = &self.texts[..self.texts.len().min(MOST_SAMPLED)];
        2 * sample.iter().filter(|text| holds(text)).count() > sample.len()
    }

    pub fn has_any(&self, holds: impl Fn(&str) -> bool) -> bool {
        self.distinct().into_iter().any(holds)
    }

    pub fn distinct(&self) -> BTreeSet<&'a str> {
        self.texts.iter().copied().collect()
    }

    pub fn is_yes_or_no(&self) -> bool {
        let is_other_number = |text: &str| is_number(text) && !is_yes_or_no(text);
        self.is_mostly(is_yes_or_no) && !self.has_any(is_other_number)
    }

    pub fn is_numbers(&self) -> bool {
        self.is_mostly(is_number)
    }

    pub fn is_counts(&self) -> bool {
        self.is_mostly(|text| count(text).is_some())
    }

    pub fn is_words(&self) -> bool {
        self.is_mostly(|text| {
            text.contains(char::is_alphabetic) && count(text).is_none() && !is_yes_or_no(text)
        })
    }

    pub fn is_weights(&self) -> bool {
        self.is_mostly(|text| {
            is_number(text) && WeightUnit::named(split_word(&normalised(text)).1).is_some()
        })
    }

    pub fn is_sizes_with_units(&self) -> bool {
        self.is_mostly(|text| is_size(text) && own_unit(&normalised(text)).is_some())
    }

    /// Whether it numbers the rows: 1, 2, 3 or 10, 20, 30.
    pub fn is_series(&self) -> bool {
        let counts = self.counts();
        let first = counts.first().copied().unwrap_or_default();
        let rises_by = |step: u64| counts.windows(2).all(|pair| pair[1] == pair[0] + step);
        counts.len() >= LEAST_IN_SERIES && (rises_by(1) || (first == 10 && rises_by(10)))
    }

    fn counts(&self) -> Vec<u64> {
        self.texts.iter().filter_map(|text| count(text)).collect()
    }

    pub fn fits(&self, meaning: Meaning, header: &Header) -> bool {
        let is_of_any =
            |text: &str, lists: &[&'static str]| lists.iter().any(|list| is_one_of(text, list));
        // A yes under "Orientation" could mean that a part has one, or that it may change it.
        let is_vague =
            || self.is_yes_or_no() && !header.words.has_any(&[Word::Rotate, Word::Grain]);

        match meaning {
            Meaning::Size if header.words.has(Word::Mass) => {
                self.is_sizes_with_units()
                    || self.is_mostly(|text| is_size(text) && split_sides(text).len() > 1)
            }
            Meaning::Thickness => self.is_mostly(is_size),
            _ if meaning.is_extent() => self.is_mostly(is_size) && !self.is_yes_or_no(),
            // Under "No.", numbers that only rise are those of the rows.
            Meaning::Quantity | Meaning::Cartons
                if header.words.has_only(&[Word::No]) && !header.text.contains(' ') =>
            {
                self.is_counts() && !self.counts().is_sorted_by(|one, next| one < next)
            }
            Meaning::Quantity | Meaning::Cartons => {
                self.is_counts()
                    && !(header.words.has_any(&[Word::Count, Word::No]) && self.is_series())
            }
            Meaning::PerCarton | Meaning::Stop | Meaning::Priority => self.is_counts(),
            Meaning::MostInStack => {
                self.is_counts()
                    && self
                        .counts()
                        .iter()
                        .all(|count| *count <= MOST_LIKELY_IN_STACK)
            }
            Meaning::MostAbove
                if !header.words.has_any(&[Word::Weight, Word::Load, Word::Top])
                    && header.weight_unit.is_none() =>
            {
                self.is_weights()
            }
            Meaning::Weight | Meaning::TotalWeight | Meaning::MostAbove => self.is_numbers(),
            Meaning::LengthAllowance | Meaning::WidthAllowance => self.is_mostly(is_size),
            Meaning::Unit => self.has_any(|text| is_unit(text) || is_one_of(text, OTHER_UNITS)),
            Meaning::WeightUnit => self.is_mostly(|text| !is_number(text)),
            Meaning::Label | Meaning::Description => self.is_words(),
            // "Board 1" under "Board" is where a part was placed.
            Meaning::Material => {
                self.is_words() && !self.is_mostly(|text| is_numbered(text, &header.text))
            }
            // A colour such as #ff8800 is for a drawing.
            Meaning::Grade => self.is_mostly(|text| !text.starts_with('#')) && !self.is_yes_or_no(),
            Meaning::MaterialType => self.has_any(|text| {
                is_of_any(
                    text,
                    &[SHEET_GOODS, BAR_STOCK, SOLID_WOOD, NOT_CUT, STOCK_TYPES],
                )
            }),
            Meaning::Grain => !is_vague() && self.is_mostly(grain::is_grain),
            Meaning::Rotate => !is_vague() && self.is_mostly(cargo::is_turning),
            Meaning::Edge(_) | Meaning::AnyEdge => self.is_mostly(|text| {
                !is_size(text)
                    || gives_thickness(text)
                    || count(text).is_some_and(|count| count <= 2)
            }),
            Meaning::Enabled
            | Meaning::SizeIncludesEdges
            | Meaning::Stackable
            | Meaning::Fragile
            | Meaning::FloorOnly
            | Meaning::Upright
            | Meaning::Tiltable => self.is_yes_or_no(),
            Meaning::Group => false,
            _ => true,
        }
    }

    pub fn is_material_names(&self) -> bool {
        self.is_mostly(|text| MaterialWords::of(text).is_a_name())
    }

    /// Whether it has the words of several materials, among others: "Oak door", "MDF back".
    pub fn mentions_several_materials(&self) -> bool {
        let mentioned = |text: &str| MaterialWords::of(text).telling;
        let sample = self.distinct().into_iter().take(MOST_SAMPLED);
        let materials: BTreeSet<Vec<String>> = sample
            .map(mentioned)
            .filter(|words| !words.is_empty())
            .collect();
        materials.len() > 1 && self.is_mostly(|text| !mentioned(text).is_empty())
    }
}

fn is_yes_or_no(text: &str) -> bool {
    let text = without_zero_fraction(text);
    is_one_of(text, YES) || is_one_of(text, NO)
}

/// With or without a unit after it.
fn is_number(text: &str) -> bool {
    let text = normalised(text);
    let (number, word) = split_word(&text);
    is_size(number) && (word.is_empty() || is_unit(word) || is_one_of(word, COUNT_WORDS))
}

fn is_unit(text: &str) -> bool {
    length_unit(&folded(text)).is_some() || WeightUnit::named(text).is_some()
}

/// Of "4", "4.0", "1,200", "x4" or "4 pcs". It is exact enough to tell what a column holds.
fn count(text: &str) -> Option<u64> {
    let text = normalised(text);
    let (number, word) = split_word(text.trim_start_matches(['x', 'X', '×']));
    let mut groups = number.split(['.', ',', ' ']);

    let mut digits = groups.next()?.to_owned();
    for group in groups {
        match group {
            "0" | "00" => {}
            _ if group.len() == 3 && !digits.starts_with('0') => digits += group,
            _ => return None,
        }
    }
    let count: u32 = digits.parse().ok()?;
    (word.is_empty() || is_one_of(word, COUNT_WORDS)).then_some(count.into())
}

fn is_numbered(text: &str, name: &str) -> bool {
    folded(text)
        .strip_prefix(&folded(name))
        .is_some_and(|rest| count(rest).is_some())
}
