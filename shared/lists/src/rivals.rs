//! Two columns that mean the same, of which one is read. Tells whether that choice is safe.

use std::ops::RangeInclusive;

use kerfline_model::words::quoted;
use kerfline_model::{Amount, Length};

use crate::banding::gives_thickness;
use crate::columns::Columns;
use crate::headers::{Header, Trust};
use crate::meaning::Meaning::{self, *};
use crate::numbers::{normalised, split_word};
use crate::table::{Cell, Table};
use crate::unread::Doubt;
use crate::vocabulary::headers::Word;

/// One size in two units agrees this well, however it was rounded.
const SAME: RangeInclusive<f64> = 0.97..=1.03;
/// A size to cut and its finished size are this near.
const NEAR: RangeInclusive<f64> = 0.8..=1.25;
/// Two sizes that are further apart than this aren't of one side: a laser's "cut length" goes all round the part.
const RELATED: RangeInclusive<f64> = 0.5..=2.0;

pub struct Rivals<'a> {
    meaning: Meaning,
    read: &'a Header,
    unread: &'a Header,
    /// The read cell and the unread one, of each row that has both.
    pairs: Vec<(&'a Cell, &'a Cell)>,
}

impl<'a> Rivals<'a> {
    /// `None` unless another column is read with the meaning of this one.
    pub fn of(table: &'a Table, columns: &'a Columns, column: usize) -> Option<Rivals<'a>> {
        let unread = columns.header(column);
        let meaning = unread.meaning.filter(|_| unread.is_known())?;
        let rival = columns
            .read_columns()
            .find(|other| columns.header(*other).is(meaning))?;

        let cells = |column| columns.heading.cells_under(table, column);
        let pairs = cells(rival)
            .zip(cells(column))
            .filter(|(_, unread)| unread.says_something());
        Some(Rivals {
            meaning,
            read: columns.header(rival),
            unread,
            pairs: pairs.collect(),
        })
    }

    pub fn doubt(&self) -> Option<Doubt> {
        let is_copy = self
            .pairs
            .iter()
            .all(|(read, unread)| read.text == unread.text);
        if self.read.trust == Trust::Stated || is_copy || !self.is_unsettled() {
            return None;
        }

        let reason = format!(
            "could be the {}, as could {}",
            self.meaning.in_words(),
            quoted(&self.read.text)
        );
        let is_of_assembly =
            self.read.words.has(Word::Assembly) || self.unread.words.has(Word::Assembly);
        let likeliest = if self.meaning == Quantity && is_of_assembly {
            Multiplier
        } else {
            self.meaning
        };
        Some(Doubt {
            code: "duplicate_column",
            ..Doubt::new(reason, Some(likeliest))
        })
    }

    fn is_unsettled(&self) -> bool {
        let read = self.read;
        let unread = self.unread;
        let is_as_good = read.stage == unread.stage && read.is_of_package == unread.is_of_package;
        let is_doubtful = unread.trust == Trust::Doubtful && read.trust != Trust::Doubtful;

        match self.meaning {
            Label | Description | Code | Material | Grade | Profile | MaterialType | Location => {
                false
            }
            Edge(_) | AnyEdge => {
                !read.words.has(Word::Thickness)
                    && self
                        .pairs
                        .iter()
                        .any(|(_, cell)| gives_thickness(&cell.text))
            }
            Quantity | Cartons => {
                let is_count =
                    unread
                        .words
                        .has_any(&[Word::Quantity, Word::Pieces, Word::Packages]);
                !read.words.has(Word::Total) && (is_count || read.trust == Trust::Doubtful)
            }
            Size => is_as_good && !is_doubtful && read.unit == unread.unit,
            Weight | TotalWeight if is_doubtful => !self.all_ratios(&(0.0..=*SAME.end())),
            _ if !self.meaning.is_side() && !Meaning::WEIGHTS.contains(&self.meaning) => true,
            // Under "Inches" alone there may be a part of the length.
            _ if is_doubtful && unread.words.has_only(&[]) => !self.all_ratios(&SAME),
            _ if is_doubtful => self.all_ratios(&NEAR),
            _ if is_as_good
                && read.unit == unread.unit
                && read.weight_unit == unread.weight_unit =>
            {
                true
            }
            _ if is_as_good => !self.all_ratios(&SAME),
            Meaning::Length | Width | Height | Depth
                if read.is_of_package == unread.is_of_package =>
            {
                let ratios = self.ratios();
                !ratios.is_empty() && !ratios.iter().any(|ratio| RELATED.contains(ratio))
            }
            _ => false,
        }
    }

    fn all_ratios(&self, range: &RangeInclusive<f64>) -> bool {
        let ratios = self.ratios();
        !ratios.is_empty() && ratios.iter().all(|ratio| range.contains(ratio))
    }

    /// Each unread number, as a share of the one that is read.
    fn ratios(&self) -> Vec<f64> {
        let number = |cell: &Cell, header: &Header, other: &Header| {
            let text = normalised(&cell.text);
            if self.meaning.is_side() {
                let unit = header.unit.or(other.unit).unwrap_or_default();
                return Some(Length::parse(&text, unit).ok()?.in_mm());
            }

            let amount = Amount::parse(split_word(&text).0).ok()?.value();
            let unit = header.weight_unit.or(other.weight_unit);
            Some(unit.map_or(amount, |unit| {
                unit.convert(amount, kerfline_model::Unit::Mm).value()
            }))
        };

        let ratio = |(read, unread): &(&Cell, &Cell)| {
            Some(number(unread, self.unread, self.read)? / number(read, self.read, self.unread)?)
        };
        self.pairs
            .iter()
            .filter_map(ratio)
            .filter(|ratio| ratio.is_finite())
            .collect()
    }
}
