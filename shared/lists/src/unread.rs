//! Accounts for the columns that aren't read. One that could change the plan is a question, and the rest are named.

use kerfline_model::words::quoted;
use kerfline_model::{Length, Problem};

use crate::banding::gives_thickness;
use crate::columns::{Columns, other_fields};
use crate::handling::Handling as HandlingWords;
use crate::headers::{Content, Header, Trust};
use crate::list::ListKind;
use crate::meaning::Meaning::{self, *};
use crate::rivals::Rivals;
use crate::setup::Setup;
use crate::table::{Table, column_letters};
use crate::vocabulary::headers::Word;
use crate::vocabulary::{NO, is_one_of, mentions};

/// The thicknesses that sheets usually have, in mm.
const USUAL_THICKNESSES: std::ops::RangeInclusive<Length> = Length::mm(3)..=Length::mm(50);

/// Why a column can't be passed over.
pub struct Doubt {
    pub code: &'static str,
    /// It follows the column's name.
    pub reason: String,
    /// What the column most likely holds, if that is something that a list can say.
    pub likeliest: Option<Meaning>,
}

impl Doubt {
    pub fn new(reason: impl Into<String>, likeliest: Option<Meaning>) -> Doubt {
        Doubt {
            code: "unread_column",
            reason: reason.into(),
            likeliest,
        }
    }
}

pub struct Unread<'a> {
    pub table: &'a Table,
    pub columns: &'a Columns,
    pub setup: &'a Setup<'a>,
}

impl Unread<'_> {
    /// The columns that have a header or any content, and aren't read.
    fn list(&self) -> impl Iterator<Item = usize> {
        let has_content = |column: &usize| {
            let mut cells = self.columns.heading.cells_under(self.table, *column);
            !self.columns.header(*column).text.is_empty() || cells.any(|cell| !cell.is_blank())
        };
        (0..self.table.width())
            .filter(|column| !self.columns.is_read(*column))
            .filter(has_content)
    }

    pub fn names(&self) -> impl Iterator<Item = String> {
        self.list().map(|column| self.name(column))
    }

    fn name(&self, column: usize) -> String {
        match self.columns.header(column).text.as_str() {
            "" => format!("column {}", column_letters(column)),
            text => quoted(text),
        }
    }

    /// How the caller says what the column holds.
    fn statement(&self, column: usize, meaning: Meaning) -> String {
        let mut key = column_letters(column);
        if self
            .columns
            .heading
            .headers
            .iter()
            .any(|header| header.text.eq_ignore_ascii_case(&key))
        {
            key = format!("{key}:{key}");
        }
        (self.setup.options.option_names.column)(&key, meaning.into())
    }

    pub fn questions(&self) -> Vec<Problem> {
        let mut questions = Vec::new();
        for column in self.list() {
            let Some(doubt) = self.doubt(column) else {
                continue;
            };

            let ignoring = self.statement(column, Ignore);
            let advice = match doubt.likeliest.filter(|meaning| meaning.name().is_some()) {
                Some(meaning) => format!(
                    "as in {}, or pass it over with {ignoring}",
                    self.statement(column, meaning)
                ),
                None => format!("or plan without it with {ignoring}"),
            };
            let message = format!(
                "{} {}. Say what it holds, {advice}.",
                self.name(column),
                doubt.reason
            );
            questions.push(self.table.problem(
                doubt.code,
                self.columns.header_place(column),
                message,
            ));
        }
        questions
    }

    /// For each column that was read on doubtful evidence.
    pub fn guesses(&self) -> Vec<String> {
        let names = &self.columns.names;
        let mut warnings = Vec::new();
        for column in self.columns.read_columns() {
            let header = self.columns.header(column);
            let meaning = header.meaning.unwrap_or(Ignore);
            let (reading, undoing) = if names.material_within == Some(column) {
                let undoing = if names.label == Some(column) {
                    Label
                } else {
                    Ignore
                };
                (
                    "names several materials, so each row's is taken from it".to_owned(),
                    undoing,
                )
            } else if names.added_materials.contains(&column) {
                (
                    "is read as part of the material, so parts that differ in it never share stock"
                        .to_owned(),
                    Ignore,
                )
            } else if header.trust == Trust::Doubtful && names.label != Some(column) {
                (format!("is read as {}", meaning.in_words()), Ignore)
            } else {
                continue;
            };

            let cell = self.table.cell_name(self.columns.header_place(column));
            let mut warning = format!("{cell}: {} {reading}.", self.name(column));
            if !meaning.is_extent() {
                warning += &format!(
                    " Say what it holds if that is wrong, as in {}.",
                    self.statement(column, undoing)
                );
            }
            warnings.push(warning);
        }
        warnings
    }

    fn doubt(&self, column: usize) -> Option<Doubt> {
        let header = self.columns.header(column);
        let content = self.columns.heading.content(self.table, column);
        if header.trust == Trust::Stated || content.texts.is_empty() {
            return None;
        }

        if let Some(rivals) = Rivals::of(self.table, self.columns, column) {
            return rivals.doubt();
        }
        match header.meaning {
            Some(meaning) => self.doubt_of_known(meaning, &content),
            None => self
                .doubt_of_misfit(header, &content)
                .or_else(|| self.doubt_of_unknown(header, &content)),
        }
    }

    fn reads(&self, meaning: Meaning) -> bool {
        let fields = other_fields(self.setup.kind, self.setup.purpose);
        fields.iter().any(|(field, _)| *field == meaning)
    }

    fn lacks(&self, meaning: Meaning) -> bool {
        let is_implied = meaning == Weight && self.columns.of(TotalWeight).is_some();
        self.reads(meaning) && self.columns.of(meaning).is_none() && !is_implied
    }

    fn doubt_of_known(&self, meaning: Meaning, content: &Content) -> Option<Doubt> {
        const RULE: &str = "looks like a rule that can't be read from a list";

        let is_cut = self.setup.is_cut_list();
        let says_more_than_no = content.has_any(|text| !is_one_of(text, NO));
        match meaning {
            // Over cargo, a word such as "Top" is not of an edge.
            Edge(_) if self.setup.is_cargo() => Some(Doubt::new(RULE, None)),
            OtherCargoRule if self.setup.is_cargo() && says_more_than_no => {
                Some(Doubt::new(RULE, None))
            }
            OtherCuttingRule if is_cut && says_more_than_no => Some(Doubt::new(RULE, None)),
            Ignore if self.setup.is_cargo() && content.has_any(HandlingWords::is_in) => Some(
                Doubt::new("has words on how to handle the cargo", Some(Handling)),
            ),
            AnyEdge
                if self.lacks(AnyEdge)
                    && !self.columns.is_raw
                    && content.has_any(gives_thickness) =>
            {
                let reason = "has edging to take off the sizes, and doesn't say from which edge. \
                              A list needs a column for each: Edge L1, L2, W1 and W2";
                Some(Doubt::new(
                    reason,
                    Some(Edge(crate::meaning::Edge::Length1)),
                ))
            }
            Cartons if is_cut && content.has_any(|text| text != "1") => {
                Some(Doubt::new("could be a quantity", Some(Quantity)))
            }
            _ => None,
        }
    }

    /// Of a header that names a rule, over cells that don't fit it.
    fn doubt_of_misfit(&self, header: &Header, content: &Content) -> Option<Doubt> {
        let matters = |meaning: &Meaning| match meaning {
            Unit | WeightUnit | MaterialType | Group | Edge(_) | AnyEdge => false,
            Quantity => self.lacks(Quantity) && header.words.has(Word::Quantity),
            Weight | TotalWeight => self.lacks(Weight),
            Stop => self.lacks(Stop) && content.distinct().len() > 1,
            _ => self.reads(*meaning),
        };

        let meaning = header
            .candidates
            .iter()
            .map(|candidate| candidate.meaning)
            .find(matters)?;
        let reason = format!(
            "looks like a column for {}, but its cells don't fit that",
            meaning.in_words()
        );
        Some(Doubt::new(reason, Some(meaning)))
    }

    /// Of a header that says nothing known, by what the list lacks.
    fn doubt_of_unknown(&self, header: &Header, content: &Content) -> Option<Doubt> {
        if self.setup.is_cargo() && content.is_yes_or_no() {
            return Some(Doubt::new(
                "has a yes or no for the cargo, so it could be a rule",
                Some(Stackable),
            ));
        }

        let is_cut = self.setup.kind != ListKind::Load;
        let names = &self.columns.names;
        let is_of_sorts = (header.words.has(Word::Type) && header.words.has_unknown)
            || content.is_mostly(|text| mentions(text, "mm"));
        let has_material = !names.materials.is_empty() || names.material_within.is_some();
        if is_cut
            && !has_material
            && is_of_sorts
            && content.is_words()
            && !content.is_sizes_with_units()
            && content.distinct().len() > 1
        {
            return Some(Doubt::new(
                "isn't known, and could be the material, which the list lacks",
                Some(Material),
            ));
        }

        // Such columns say where a part was placed.
        let is_place = header
            .words
            .has_any(&[Word::Stock, Word::X, Word::Y, Word::Z])
            && !header.words.has_unknown;
        if is_place
            || !(content.is_numbers() || content.is_sizes_with_units())
            || content.is_series()
        {
            return None;
        }

        let has_unit = header.unit.is_some() || content.is_sizes_with_units();
        let is_thickness = |text: &str| {
            Length::parse(text, kerfline_model::Unit::Mm)
                .is_ok_and(|size| USUAL_THICKNESSES.contains(&size))
        };
        let section = &self.columns.cross_section;
        let lacks_width = self.setup.kind == ListKind::Linear
            && !section.iter().any(|side| side.meaning.is_extent());
        let is_initial =
            header.text.chars().count() == 1 && header.text.contains(char::is_alphabetic);

        let likeliest = if self.lacks(Quantity)
            && !has_unit
            && content.is_counts()
            && content.has_any(|text| text != "1")
        {
            Quantity
        } else if self.lacks(Weight) && !has_unit {
            Weight
        } else if lacks_width && (has_unit || is_initial) {
            Width
        } else if is_cut
            && section.is_empty()
            && content.distinct().len() > 1
            && (has_unit || content.is_mostly(is_thickness))
        {
            Thickness
        } else {
            return None;
        };
        if header.words.has_other_unit {
            return Some(Doubt::new(
                "is in a unit that can't be read. Convert it to mm, cm, m, in or ft, or to kg, t or lb",
                None,
            ));
        }

        let name = likeliest.in_words();
        Some(Doubt::new(
            format!("isn't known, and could be the {name}, which the list lacks"),
            Some(likeliest),
        ))
    }
}
