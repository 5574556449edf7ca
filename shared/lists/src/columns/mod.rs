//! Decides what each column under a heading is read as, for one kind of list.

mod fields;
mod meanings;

use std::collections::BTreeMap;
use std::sync::LazyLock;

use kerfline_model::words::shortened;

pub use self::fields::other_fields;
use self::fields::side_fields;
use self::meanings::give_meanings;
use crate::headers::{Header, Heading, Stage, Trust};
use crate::list::{Column, ListKind};
use crate::meaning::Meaning::{self, *};
use crate::names::NameColumns;
use crate::setup::Setup;
use crate::sides::{MissingHeader, SideSource, Sides, side_sources};
use crate::table::{Place, Table};

const MOST_HEADER_CHARACTERS: usize = 100;

#[derive(Clone, Debug)]
pub struct Columns {
    pub heading: Heading,
    /// In the request's order: length; width and height; or length, width and height.
    pub sides: Vec<SideSource>,
    /// The same for a row of cargo that gives a diameter, where the list has a column for one.
    pub round_sides: Option<Vec<SideSource>>,
    /// A sheet part's thickness, or the sides of a bar's section.
    pub cross_section: Vec<SideSource>,
    pub names: NameColumns,
    /// The list's sizes are those to cut, not the finished ones.
    pub is_raw: bool,
    /// The columns that are read, apart from the sides and names above.
    by_meaning: BTreeMap<Meaning, usize>,
    /// For each column that is read, the request's fields that it fills.
    read_as: BTreeMap<usize, Vec<&'static str>>,
}

impl Columns {
    pub fn new(
        table: &Table,
        mut heading: Heading,
        setup: &Setup,
    ) -> Result<Columns, MissingHeader> {
        let kind = setup.kind;
        give_meanings(&mut heading, table, setup);

        let mut best = heading.best_columns();
        if kind == ListKind::Load
            && let Some(&cartons) = best.get(&Cartons)
            && best
                .get(&Quantity)
                .is_none_or(|other| heading.headers[*other].trust != Trust::Stated)
        {
            best.insert(Quantity, cartons);
        }

        let diameter = best.get(&Diameter).copied().filter(|_| setup.is_cargo());
        let mut sources = side_sources(table, &heading, &best);
        let across =
            diameter.map(|column| [Length, Width].map(|side| SideSource::of(column, side)));
        // A list of drums alone has no other length or width.
        if sources.len() == 1 && sources[0].meaning == Height {
            sources.extend(across.into_iter().flatten());
        }

        let Sides {
            sides,
            cross_section,
        } = Sides::for_kind(sources, kind)?;
        let round_sides = across.map(|[length, width]| vec![length, width, sides[2]]);
        let names = NameColumns::new(table, &heading, &best, &cross_section, kind);
        let is_raw = sides
            .iter()
            .any(|side| heading.headers[side.column].stage == Stage::Raw);

        let mut read_as: BTreeMap<usize, Vec<&str>> = BTreeMap::new();
        let mut read = |column, field| read_as.entry(column).or_default().push(field);
        for (side, field) in sides.iter().zip(side_fields(kind)) {
            for column in [side.column].into_iter().chain(side.inches_column) {
                if Some(column) != diameter {
                    read(column, *field);
                }
            }
        }
        let section_field = match kind {
            ListKind::Sheet => "thickness",
            _ => "material",
        };
        for side in &cross_section {
            read(side.column, section_field);
        }
        if let Some(column) = names.label {
            read(column, "label");
        }
        for &column in names.materials.iter().chain(&names.material_within) {
            read(column, "material");
        }

        let mut by_meaning = BTreeMap::new();
        for (meaning, field) in other_fields(kind, setup.purpose) {
            if meaning == Bevel {
                heading
                    .columns_of(Bevel)
                    .for_each(|column| read(column, field));
            } else if let Some(&column) = best.get(&meaning)
                && !is_superseded(meaning, &heading, &best, is_raw)
            {
                by_meaning.insert(meaning, column);
                read(column, field);
            }
        }

        Ok(Columns {
            heading,
            sides,
            round_sides,
            cross_section,
            names,
            is_raw,
            by_meaning,
            read_as,
        })
    }

    /// The column, if this kind of list reads it.
    pub fn of(&self, meaning: Meaning) -> Option<usize> {
        self.by_meaning.get(&meaning).copied()
    }

    /// Unlike other meanings, this one may have several columns that are read.
    pub fn bevels(&self) -> impl Iterator<Item = usize> {
        self.heading.columns_of(Bevel)
    }

    /// A column past the last header has a blank one.
    pub fn header(&self, column: usize) -> &Header {
        static BLANK: LazyLock<Header> = LazyLock::new(Header::default);
        self.heading.headers.get(column).unwrap_or(&BLANK)
    }

    pub fn read_columns(&self) -> impl Iterator<Item = usize> {
        self.read_as.keys().copied()
    }

    pub fn is_read(&self, column: usize) -> bool {
        self.read_as.contains_key(&column)
    }

    pub fn holds_numbers(&self, column: usize) -> bool {
        self.header(column).meaning.is_some_and(|meaning| {
            meaning.holds_lengths()
                || matches!(meaning, Quantity | Cartons | Price | Diameter)
                || Meaning::WEIGHTS.contains(&meaning)
        })
    }

    /// Tells the caller how each column with a header was read.
    pub fn described(&self) -> Vec<Column> {
        let mut described = Vec::new();
        for (column, header) in self.heading.headers.iter().enumerate() {
            if header.text.is_empty() && !self.is_read(column) {
                continue;
            }

            described.push(Column {
                cell: self.header_place(column).to_string(),
                header: shortened(&header.text, MOST_HEADER_CHARACTERS),
                read_as: self.read_as.get(&column).map(|fields| fields.join(", ")),
                unit: header.unit_symbol().map(str::to_owned),
            });
        }

        described
    }

    pub fn header_place(&self, column: usize) -> Place {
        Place {
            row: self.heading.row,
            column,
        }
    }
}

/// Whether another column makes this one needless.
fn is_superseded(
    meaning: Meaning,
    heading: &Heading,
    best: &BTreeMap<Meaning, usize>,
    is_raw: bool,
) -> bool {
    let rank = |meaning| {
        best.get(&meaning)
            .map(|column| heading.headers[*column].rank())
    };
    let prefers_total = rank(Weight)
        .zip(rank(TotalWeight))
        .is_some_and(|(each, total)| total < each);

    match meaning {
        Weight => prefers_total,
        TotalWeight => best.contains_key(&Weight) && !prefers_total,
        AnyEdge => is_raw || !best.keys().any(|other| matches!(other, Edge(_))),
        // A raw size has had its banding taken off already, and its allowance added.
        Edge(_) | SizeIncludesEdges | LengthAllowance | WidthAllowance => is_raw,
        _ => false,
    }
}
