//! What each kind of plan adds to the table, the text and the drawing.

pub(crate) mod bar_cuts;
mod bars;
pub(crate) mod loads;
mod nests;
mod sheets;

use kerfline_geometry::Rect;
use kerfline_model::assumed::{AssumedValue, Assumption};
use kerfline_model::machine::Machine;
use kerfline_model::plan::{Layout, LayoutDetail, Step};
use kerfline_model::sheet::Edges;
use kerfline_model::{Job, Kind, Length, Unit};
use kerfline_toolpath::Refusal;
use loads::OrderLine;

use crate::cutting::programs::Route;
use crate::drawing::{Role, View};
use crate::paper::{Block, Table};
use crate::screen::Legend;
use crate::table::Entry;

pub(crate) trait Presented: Kind {
    /// For a plan that has no name.
    const TITLE: &str;
    /// The table's columns for sizes and places. Sizes come first.
    const COLUMNS: &[&str];
    const PARTS_TITLE: &str = "Parts";
    /// Whether the drawing gives a part's size beside its name.
    const SIZES_ON_PARTS: bool = true;
    /// Whether layouts are small enough to follow each other on a page. Their work then lists their parts.
    const SHARES_PAGES: bool = false;
    /// Whether a layout's work refers to its drawing line by line, so that the two should be on one page.
    const KEEPS_WORK_WITH_DRAWING: bool = false;

    /// How many of those columns this job has.
    fn column_count(_job: &Job<Self>) -> usize {
        Self::COLUMNS.len()
    }

    /// [`Presented::COLUMNS`] in the user's own words.
    fn column_titles(job: &Job<Self>) -> Vec<String> {
        Self::COLUMNS[..Self::column_count(job)]
            .iter()
            .map(|&title| title.to_owned())
            .collect()
    }

    fn assumption_text(job: &Job<Self>, assumption: &Assumption) -> String {
        in_shop_words(job, assumption)
    }

    fn stock_noun(_stock: &Self::StockShape) -> &'static str {
        Self::STOCK_NOUN
    }

    /// What the stock of each layout is called once it is filled, such as "Pallets 3 to 5". Only loads have names.
    fn layout_names(_step: &Step<Self>) -> Vec<String> {
        Vec::new()
    }

    /// The customer's order that a part is for.
    fn order_of(_part: &Self::PartShape) -> Option<&str> {
        None
    }

    fn order_lines(_step: &Step<Self>) -> Vec<OrderLine> {
        Vec::new()
    }

    /// Whether the PDF draws a layout. Any that it doesn't are in the table of orders.
    fn has_page(_step: &Step<Self>, _layout: &Layout<Self::Detail>) -> bool {
        true
    }

    /// The settings that the person doing the work must match.
    fn rules_text(job: &Job<Self>) -> String;

    /// What the plan takes beside its stock.
    fn supplies(_step: &Step<Self>) -> Vec<String> {
        Vec::new()
    }

    /// A part's size, under the first of [`Presented::COLUMNS`].
    fn part_cells(part: &Self::PartShape, unit: Unit) -> Vec<String>;

    fn entries(job: &Job<Self>, layout: &Layout<Self::Detail>) -> Vec<Entry>;

    /// What to do with one piece of stock, a line for each step.
    fn steps(job: &Job<Self>, layout: &Layout<Self::Detail>) -> Vec<String>;

    /// The checks that a layout doesn't pass, and that only warn.
    fn warnings(_job: &Job<Self>, _layout: &Layout<Self::Detail>) -> Vec<String> {
        Vec::new()
    }

    fn loaded_after_step(_layout: &Layout<Self::Detail>) -> &[usize] {
        &[]
    }

    fn legend(_job: &Job<Self>, _layout: &Layout<Self::Detail>) -> Option<Legend> {
        None
    }

    /// The same for print, below the drawing and its list of parts.
    fn work(job: &Job<Self>, layout: &Layout<Self::Detail>) -> Vec<Block>;

    fn views<'a>(job: &'a Job<Self>, layout: &Layout<Self::Detail>) -> Vec<View<'a>>;

    /// The same for a layout whose drawing depends on those before it.
    fn views_in_step(step: &Step<Self>, index: usize) -> Vec<View<'_>> {
        Self::views(&step.job, &step.layouts[index])
    }

    /// The table that ends a layout's pages.
    fn checks(_job: &Job<Self>, _layout: &Layout<Self::Detail>) -> Option<Table> {
        None
    }

    /// Those that only the PDF has.
    fn further_views(_step: &Step<Self>, _index: usize) -> Vec<View<'_>> {
        Vec::new()
    }

    /// How a laser, plasma or router goes over each layout. Kinds that no such machine cuts have none.
    fn planned_routes(_step: &Step<Self>, _machine: &Machine) -> Vec<Result<Route, Refusal>> {
        Vec::new()
    }

    /// What a list of parts says of one beside its name and size.
    fn part_notes(_part: &Self::PartShape, _unit: Unit) -> Vec<String> {
        Vec::new()
    }

    /// What a part's label says beside its name, size and material.
    fn label_notes(_part: &Self::PartShape, _unit: Unit) -> Vec<String> {
        Vec::new()
    }

    fn banding(_part: &Self::PartShape) -> Edges {
        Edges::default()
    }

    fn is_taller_than_wide(_part: &Self::PartShape) -> bool {
        false
    }

    /// A layout's parts and spares, as they come off the machine.
    fn cutting_order(_job: &Job<Self>, layout: &Layout<Self::Detail>) -> Vec<Role> {
        layout
            .detail
            .placed_items()
            .into_iter()
            .map(Role::Part)
            .collect()
    }
}

/// In mm, from its lower left corner.
fn area([x, y]: [Length; 2], [width, height]: [Length; 2]) -> Rect {
    Rect::new(
        x.in_mm(),
        y.in_mm(),
        (x + width).in_mm(),
        (y + height).in_mm(),
    )
}

/// A length as a table's cell has it.
fn cell(length: Length, unit: Unit) -> String {
    length.decimal(unit).0
}

/// What a shop calls a field of a request, where that is not its name.
const FIELD_WORDS: [(&str, &str); 3] = [
    ("minimum_drop", "offcuts kept from"),
    ("minimum_leftover", "offcuts kept from"),
    ("target", "aim: least"),
];

/// "offcuts kept from 100".
fn in_shop_words<K: Kind>(job: &Job<K>, assumption: &Assumption) -> String {
    let field = assumption.field.as_str();
    let known = FIELD_WORDS.iter().find(|(name, _)| *name == field);
    let words = known.map_or_else(|| field.replace('_', " "), |(_, words)| (*words).to_owned());

    let machine = job.settings.machine.as_ref().filter(|_| field == "machine");
    let value = match (&assumption.value, machine.and_then(|it| it.name.as_ref())) {
        (_, Some(name)) => name.clone(),
        (AssumedValue::Text(text), None) => text.clone(),
        (AssumedValue::Length(length), None) => length.thickness_text(job.unit()),
    };
    format!("{words} {value}")
}
