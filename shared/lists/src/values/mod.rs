//! Reads one cell as a size, a count, a weight, a choice or a name, noting each problem and carrying on.

mod names;

use std::collections::BTreeMap;

use kerfline_model::measure::NotationError;
use kerfline_model::words::quoted;
use kerfline_model::{Amount, Length, Material, Problem};

pub use self::names::label;
use crate::list::OptionNames;
use crate::meaning::Meaning;
use crate::notation::Notation;
use crate::numbers::{
    NumberKind, is_rounding_sign, normalised, split_sides, split_word, with_plain_numbers,
    without_zero_fraction,
};
use crate::row::Row;
use crate::sides::SideSource;
use crate::table::Place;
use crate::vocabulary::{
    COUNT_WORDS, NO, NOT_APPLICABLE, OTHER_UNITS, Phrases, YES, folded, is_one_of,
};
use crate::weight_unit::WeightUnit;

pub const MOST_COUNT: i64 = 1_000_000;

const CURRENCY_SIGNS: &str = "$€£¥₹₽";
const CURRENCIES: &str = "USD|EUR|GBP|CHF|CAD|AUD|NZD|PLN|kr|zł|R$|руб.|руб";

type Parsed<T> = Result<T, NotationError>;

/// Reads cells, and gathers their problems and warnings. A method gives `None` for a cell that it refuses.
pub struct Values {
    pub notation: Notation,
    /// At most one problem for each cell.
    pub problems: BTreeMap<Place, Problem>,
    /// The first warning on each topic, with its topic.
    pub warnings: Vec<(&'static str, String)>,
    /// The first spelling of each material or group.
    spellings: BTreeMap<String, String>,
    /// Each material, with the first row that has it.
    materials: BTreeMap<Material, usize>,
    has_asked_for_unit: bool,
    pub option_names: OptionNames,
}

impl Values {
    pub fn new(notation: Notation, option_names: OptionNames) -> Values {
        Values {
            notation,
            problems: BTreeMap::new(),
            warnings: Vec::new(),
            spellings: BTreeMap::new(),
            materials: BTreeMap::new(),
            has_asked_for_unit: false,
            option_names,
        }
    }

    /// The message follows the cell's content, as in `Cell C7: "12x" is not a length.`
    pub fn refuse<T>(&mut self, code: &str, row: &Row, column: usize, message: &str) -> Option<T> {
        let place = row.place(column);
        let problem = || {
            row.table
                .problem(code, place, format!("{} {message}", subject(row, column)))
        };
        self.problems.entry(place).or_insert_with(problem);
        None
    }

    fn has_warned(&self, topic: &str) -> bool {
        self.warnings.iter().any(|(known, _)| *known == topic)
    }

    pub fn warn(&mut self, topic: &'static str, row: &Row, column: usize, message: &str) {
        if !self.has_warned(topic) {
            let name = row.table.cell_name(row.place(column));
            let text = subject(row, column);
            self.warnings
                .push((topic, format!("{name}: {text} {message}")));
        }
    }

    /// The text with a decimal point and no thousands marks.
    fn plain_number(
        &self,
        row: &Row,
        column: usize,
        text: &str,
        number_kind: NumberKind,
    ) -> Parsed<String> {
        if row.cell(column).is_number {
            return Ok(text.to_owned());
        }
        with_plain_numbers(text, number_kind, self.notation.decimal_mark)
    }

    /// The number, or else refuses its cell. `advice` says how to write such a number.
    fn or_refuse<T>(
        &mut self,
        row: &Row,
        column: usize,
        parsed: Parsed<T>,
        code: &str,
        advice: &str,
    ) -> Option<T> {
        match parsed {
            Ok(number) => Some(number),
            Err(error @ NotationError::AmbiguousComma { .. }) => self.refuse(
                "ambiguous_number",
                row,
                column,
                &format!("{error}. Write the one you mean."),
            ),
            Err(NotationError::TooLarge) => self.refuse(code, row, column, "is too large."),
            Err(NotationError::Malformed) => self.refuse(code, row, column, advice),
        }
    }

    /// A length of zero or more.
    fn length(&mut self, row: &Row, side: &SideSource) -> Option<Length> {
        let column = side.column;
        let text = row.side_text(side);
        let side_count = side.within_cell.map(|within| within.count);
        let advice = match side_count {
            _ if text.is_empty() && side_count.is_none() => {
                "is not a length. Fill it in, or delete the row."
            }
            Some(3) => "is not a size. Write it like 600 x 400 x 300.",
            Some(2) => "is not a size. Write it like 600 x 400.",
            _ => "is not a length. Write it like 1200, 47.25 or 47 1/4.",
        };
        if side_count.is_some_and(|count| split_sides(&row.cell(column).text).len() > count) {
            return self.refuse("invalid_length", row, column, advice);
        }

        let unit_column = row
            .stated(Meaning::Unit)
            .filter(|_| row.stated_unit(side).is_none());
        if let Some(column) =
            unit_column.filter(|column| is_one_of(&row.cell(*column).text, OTHER_UNITS))
        {
            return self.refuse(
                "invalid_length",
                row,
                column,
                "is not a unit that can be read. Use mm, cm, m, in or ft.",
            );
        }

        let unit = row.stated_unit(side).or(self.notation.bare_unit);
        let plain = self.plain_number(row, column, &text, self.notation.number_kind(row, side));
        let parsed = plain.and_then(|plain| Length::parse(&plain, unit.unwrap_or_default()));
        let length = self.or_refuse(row, column, parsed, "invalid_length", advice)?;
        if length < Length::ZERO {
            return self.refuse("invalid_length", row, column, "is negative.");
        }
        if unit.is_none() && !self.has_asked_for_unit {
            self.has_asked_for_unit = true;
            let message = missing_unit(row, side, self.option_names);
            return self.refuse("missing_unit", row, column, &message);
        }

        self.warn_of_doubts(row, side, length);
        Some(length)
    }

    fn warn_of_doubts(&mut self, row: &Row, side: &SideSource, length: Length) {
        let is_inferred =
            self.notation.is_inferred && row.stated_unit(side).is_none() && length > Length::ZERO;
        if let Some(unit) = self.notation.bare_unit.filter(|_| is_inferred) {
            let message =
                format!("names no unit. Such sizes are read in {unit}, as the others are.");
            self.warn("unit", row, side.column, &message);
        }
        if row.cell(side.column).text.contains(is_rounding_sign) {
            let message =
                "was rounded by the program that wrote it. Such sizes are read as written.";
            self.warn("rounded", row, side.column, message);
        }
    }

    pub fn size(&mut self, row: &Row, side: &SideSource) -> Option<Length> {
        let length = self.length(row, side)?;
        if length == Length::ZERO {
            return self.refuse("invalid_length", row, side.column, "is no size.");
        }
        Some(length)
    }

    /// Blank and 0 both mean none.
    pub fn optional_size(&mut self, row: &Row, side: &SideSource) -> Option<Length> {
        let text = row.side_text(side);
        if text.is_empty() || is_one_of(&text, NOT_APPLICABLE) {
            return None;
        }
        self.length(row, side)
            .filter(|length| *length > Length::ZERO)
    }

    /// A whole number, written like "4", "4.0", "4 pcs" or "x4".
    pub fn count(&mut self, row: &Row, column: usize, least: i64) -> Option<i64> {
        let text = normalised(&row.cell(column).text).replace('×', "x");
        let (number, word) = split_word(text.trim_start_matches(['x', 'X']));
        let advice = format!("is no count. Give a whole number from {least} to {MOST_COUNT}.");
        let parsed = self
            .plain_number(row, column, number, NumberKind::Count)
            .and_then(|plain| Amount::parse(&plain));
        let amount = self.or_refuse(row, column, parsed, "invalid_count", &advice)?;

        let count = amount.0 / Amount::ONE.0;
        let is_whole = amount.0 % Amount::ONE.0 == 0 && !number.contains('/');
        if is_whole
            && (least..=MOST_COUNT).contains(&count)
            && (word.is_empty() || is_one_of(word, COUNT_WORDS))
        {
            return Some(count);
        }
        self.refuse("invalid_count", row, column, &advice)
    }

    /// The price of one, with or without a currency: "74", "$1,074.50", "38,90 €".
    pub fn price(&mut self, row: &Row) -> Option<Amount> {
        const ADVICE: &str = "is not the price of one. Write it like 74 or 38.90.";

        let column = row.stated(Meaning::Price)?;
        let text = normalised(&row.cell(column).text);
        let number = text
            .trim_matches(|letter: char| letter.is_whitespace() || CURRENCY_SIGNS.contains(letter));
        let number = CURRENCIES.split('|').fold(number, |number, code| {
            number
                .trim_start_matches(code)
                .trim_end_matches(code)
                .trim()
        });

        let parsed = self
            .plain_number(row, column, number, NumberKind::Side(None))
            .and_then(|plain| Amount::parse(&plain));
        let price = self.or_refuse(row, column, parsed, "invalid_number", ADVICE)?;
        if price < Amount::ZERO {
            return self.refuse("invalid_number", row, column, ADVICE);
        }
        Some(price)
    }

    /// A weight in kg or lb, whichever goes with the request's unit.
    pub fn weight(&mut self, row: &Row, meaning: Meaning) -> Option<Amount> {
        const ADVICE: &str =
            "is not a weight. Write it like 12.5 or 12.5 kg; lb, oz, g and t work too.";

        let column = row.stated(meaning)?;
        let text = normalised(&row.cell(column).text);
        let usual = WeightUnit::for_lengths_in(self.notation.unit);
        let (number, word) = split_word(&text);
        let stated = row.weight_unit(column);
        let unit = stated.unwrap_or(usual);
        let parsed = self
            .plain_number(row, column, number, NumberKind::Weight(unit))
            .and_then(|plain| Amount::parse(&plain));
        let amount = self.or_refuse(row, column, parsed, "invalid_number", ADVICE)?;
        let amount = unit.convert(amount.value(), self.notation.unit);

        let has_unknown_unit = !word.is_empty() && WeightUnit::named(word).is_none();
        if has_unknown_unit || !(Amount::ZERO..=Amount::LIMIT).contains(&amount) {
            return self.refuse("invalid_number", row, column, ADVICE);
        }

        if stated.is_none() {
            self.warn(
                "weight",
                row,
                column,
                &format!("names no unit. Such weights are read in {}.", usual.symbol),
            );
        }
        Some(amount)
    }

    /// The first of the choices whose phrases hold the cell's text. `advice` says what may be written.
    pub fn choice<T: Copy>(
        &mut self,
        row: &Row,
        meaning: Meaning,
        choices: &[(Phrases, T)],
        advice: &str,
    ) -> Option<T> {
        let column = row.stated(meaning)?;
        let text = without_zero_fraction(&row.cell(column).text);
        // "Fragile" under the header Fragile is a yes.
        let header = row.columns.header(column);
        let is_yes = is_one_of(text, YES) || folded(text) == folded(&header.text);
        let text = match (is_yes, header.is_denial()) {
            (true, true) => "no",
            (true, false) => "yes",
            (false, true) if is_one_of(text, NO) => "yes",
            (false, _) => text,
        };

        let chosen = choices
            .iter()
            .find(|(phrases, _)| is_one_of(text, phrases))
            .map(|(_, value)| *value);

        chosen.or_else(|| {
            let header = quoted(&header.text);
            self.refuse(
                "invalid_choice",
                row,
                column,
                &format!("is not a choice for {header}. Write {advice}."),
            )
        })
    }

    pub fn yes_or_no(&mut self, row: &Row, meaning: Meaning) -> Option<bool> {
        self.choice(row, meaning, &[(YES, true), (NO, false)], "yes or no")
    }
}

/// What a message calls the cell's content.
fn subject(row: &Row, column: usize) -> String {
    let text = &row.cell(column).text;
    if text.is_empty() {
        "an empty cell".to_owned()
    } else {
        quoted(text)
    }
}

fn missing_unit(row: &Row, side: &SideSource, names: OptionNames) -> String {
    let header = match row.columns.header(side.column).text.as_str() {
        "" => "Length",
        text => text,
    };
    let example = quoted(&format!("{header} (mm)"));
    format!(
        "could be in mm, cm, m, in or ft. Give the list's {}, or put it in the headers, like {example}.",
        names.unit
    )
}
