//! Finds the columns that only a list of stock has, such as its prices and places.

use super::{OFFCUT_TYPES, SPACE_KINDS, WHOLE_TYPES};
use crate::belonging::is_location;
use crate::headers::{Content, Header, Heading, Trust};
use crate::meaning::Meaning;
use crate::table::Table;
use crate::vocabulary::headers::Word;
use crate::vocabulary::{AVAILABLE, ON_RACK, PAYLOADS, Phrases, is_one_of, mentions};

/// With one of these in its header, a price is a total or a rate, and not that of one bar or sheet.
const NOT_OF_ONE: Phrases = "total|m|ft|sq|sqft|sqm|qm|mq|lfm|lm|ml|mb|lf|bf|foot|metre|meter|metro|kg|lb|t|ton|tonne|km|mile|м|кг";

/// Gives the headers the meanings that they have in a list of stock.
pub fn give_stock_meanings(heading: &mut Heading, table: &Table) {
    let is_space_kind = |text: &str| {
        SPACE_KINDS
            .iter()
            .any(|(phrases, _)| is_one_of(text, phrases))
    };

    for column in 0..heading.headers.len() {
        let header = &heading.headers[column];
        let words = &header.words;
        let name = header.text.split(['(', '[']).next().unwrap_or_default();
        let content = heading.content(table, column);
        let is_of_stock = words.has(Word::Stock) && !words.has_unknown;
        // "Sheet no." numbers them, and "Sheets" counts them.
        let counts_stock = words.has_pair(&[Word::No, Word::Count], &[Word::Stock])
            || words.has(Word::Quantity)
            || (is_one_of(name, "stock|sheets|boards|bars") && content.is_counts());

        let meaning = if header.trust == Trust::Stated {
            continue;
        } else if words.has(Word::Price) {
            let is_of_one = !words.has(Word::Total) && !mentions(&header.text, NOT_OF_ONE);
            if is_of_one {
                Meaning::Price
            } else {
                Meaning::Ignore
            }
        } else if is_one_of(name, AVAILABLE) || (is_of_stock && counts_stock) {
            Meaning::Quantity
        } else if is_location(header) || (is_one_of(name, "rack") && names_places(&content)) {
            Meaning::Location
        } else if is_one_of(name, ON_RACK) || tells_offcuts_apart(&content) {
            Meaning::OnRack
        } else if is_one_of(name, PAYLOADS) || is_weight_limit(header) {
            Meaning::Payload
        } else if is_one_of(name, "kind")
            || (words.has(Word::Type) && content.is_mostly(is_space_kind))
        {
            Meaning::SpaceKind
        } else if let Some(side) = header
            .meaning
            .filter(|meaning| is_of_stock && meaning.holds_lengths())
        {
            side
        } else {
            continue;
        };
        heading.headers[column].read_as(meaning, Trust::Plain);
    }
}

/// A column such as Type, which says Offcut or Sheet in each row.
fn tells_offcuts_apart(content: &Content) -> bool {
    let is_offcut = |text: &str| is_one_of(text, OFFCUT_TYPES);
    let is_other = |text: &str| !is_offcut(text) && !is_one_of(text, WHOLE_TYPES);
    content.has_any(is_offcut) && !content.has_any(is_other)
}

/// Under "Rack", a yes says that it is on the rack, and "A3" which rack that is.
fn names_places(content: &Content) -> bool {
    content.is_mostly(|text| text.contains(char::is_numeric) || text.len() == 1)
        && !content.is_yes_or_no()
}

/// A gross weight includes the vehicle's own.
fn is_weight_limit(header: &Header) -> bool {
    let words = &header.words;
    let is_of_weight = words.has_any(&[Word::Load, Word::Weight]) || header.weight_unit.is_some();
    words.has(Word::Most)
        && is_of_weight
        && !words.has_any(&[Word::Remark, Word::Raw])
        && !words.has_unknown
}
