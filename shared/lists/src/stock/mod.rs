//! A list of stock: the bars, sheets or spaces that there are, with their counts and prices.

mod headers;

use kerfline_model::input::{
    AmountText, CountText, Label, LengthText, MOST_PROBLEMS, MOST_STOCK_ROWS, StockFields,
};
use kerfline_model::load::SpaceKind;
use kerfline_model::sheet::Grain;
use kerfline_model::words::quoted;
use kerfline_model::{Amount, Errors};
use serde::Serialize;

pub use self::headers::give_stock_meanings;
use crate::belonging::name_of;
use crate::columns::Columns;
use crate::grain::sheet_grain;
use crate::headers::{Stated, heading};
use crate::list::{Column, ListKind, Options, Skipped};
use crate::meaning::Meaning;
use crate::missing_headers::no_headers;
use crate::notation::Notation;
use crate::panels::{bar_row, thickness};
use crate::part::PartBasics;
use crate::row::Row;
use crate::setup::{Purpose, Setup};
use crate::sorting;
use crate::table::{Table, refusal};
use crate::values::Values;
use crate::vocabulary::headers::Word;
use crate::vocabulary::{NO, OFFCUT_TITLES, Phrases, UNLIMITED, YES, is_one_of, mentions};

const OFFCUT_TYPES: Phrases =
    "offcut|off cut|remnant|leftover|drop|chute|rest|reststuck|retal|sfrido";
const WHOLE_TYPES: Phrases = "sheet|full sheet|whole sheet|board|panel|plate|bar|full bar|length|full length|full|whole|new|stock|platte|stange";
const SPACE_KINDS: [(Phrases, SpaceKind); 3] = [
    ("carton|box|case|crate", SpaceKind::Carton),
    ("pallet|skid", SpaceKind::Pallet),
    ("vehicle|container|truck|trailer|van", SpaceKind::Vehicle),
];

#[derive(Clone, Debug)]
pub struct StockList {
    pub items: Vec<StockItem>,
    /// For each item, its row in the file, from 1.
    pub rows: Vec<usize>,
    pub columns: Vec<Column>,
    pub skipped: Vec<Skipped>,
    pub warnings: Vec<String>,
}

/// The fields of a request's row of stock, of any kind. Those that its kind lacks are `None`.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct StockItem {
    pub kind: Option<SpaceKind>,
    pub length: Option<LengthText>,
    pub width: Option<LengthText>,
    pub height: Option<LengthText>,
    #[serde(flatten)]
    pub stock: StockFields,
    pub thickness: Option<LengthText>,
    pub grain: Option<Grain>,
    pub weight_limit: Option<AmountText>,
}

/// `title` is the name of the table's worksheet or file.
pub fn from_table(
    table: &Table,
    title: &str,
    kind: ListKind,
    options: &Options,
    mut warnings: Vec<String>,
) -> Result<StockList, Errors> {
    let stated = Stated::of(options);
    let heading = heading::first(table, &stated, Some(kind))
        .ok_or_else(|| no_headers(table, Some(kind), options))?;
    let noted_unit = heading::noted_unit(table, &heading);

    let setup = Setup {
        kind,
        purpose: Purpose::Stock,
        options,
        stated,
    };
    let mut sorted = sorting::sort(table, heading, &setup)?;
    if let Some(row) = sorted.parts.get(MOST_STOCK_ROWS) {
        let message =
            format!("a list holds at most {MOST_STOCK_ROWS} rows of stock. Split it here.");
        return Err(table.problem("over_limit", row.place(0), message).into());
    }

    let notation = Notation::of(&sorted.parts, noted_unit, options.unit);
    let mut values = Values::new(notation, options.option_names);
    let is_of_offcuts = names_only_offcuts(title);
    let mut items = Vec::new();
    let mut rows = Vec::new();
    for row in std::mem::take(&mut sorted.parts) {
        match available(&row, &mut values) {
            Some(0) => sorted.skip(table, row.index, "Its quantity is 0."),
            count => {
                items.push(item(&row, kind, count, is_of_offcuts, &mut values));
                rows.push(row.index + 1);
            }
        }
    }
    sorted.skipped.sort_by_key(|skipped| skipped.row);

    let mut errors = std::mem::take(&mut sorted.problems);
    errors.extend(values.problems.into_values());
    if errors.is_empty() && items.is_empty() {
        errors.push(refusal("empty_list", "The list has headers but no stock."));
    }
    Errors::unless_empty(errors, MOST_PROBLEMS)?;

    let columns = sorted.described_columns();
    for heading_columns in &sorted.headings {
        warnings.extend(unread_price_warning(heading_columns));
    }
    warnings.append(&mut sorted.warnings);
    warnings.extend(values.warnings.into_iter().map(|(_, warning)| warning));

    Ok(StockList {
        items,
        rows,
        columns,
        skipped: sorted.skipped,
        warnings,
    })
}

/// True of "Oak offcuts 2026", and not of "Stock and offcuts".
fn names_only_offcuts(title: &str) -> bool {
    let words = title.replace(['_', '-', '.', '&', '+'], " ");
    mentions(&words, OFFCUT_TITLES) && !mentions(&words, "and|stock|sheets|bars|und|et")
}

fn unread_price_warning(columns: &Columns) -> Option<String> {
    let headers = &columns.heading.headers;
    let header = headers
        .iter()
        .find(|header| header.words.has(Word::Price))?;
    let warning = format!(
        "{} is not the price of one, so the stock has no prices. Add a column headed Price.",
        quoted(&header.text)
    );
    columns.of(Meaning::Price).is_none().then_some(warning)
}

/// `None` where the row gives no count.
fn available(row: &Row, values: &mut Values) -> Option<i64> {
    let column = row.stated(Meaning::Quantity)?;
    if is_one_of(&row.cell(column).text, UNLIMITED) {
        return None;
    }
    values.count(row, column, 0)
}

fn item(
    row: &Row,
    kind: ListKind,
    count: Option<i64>,
    is_of_offcuts: bool,
    values: &mut Values,
) -> StockItem {
    // A mark that is neither yes nor no must be refused.
    values.yes_or_no(row, Meaning::Enabled);

    let basics = PartBasics::with_quantity(row, count.unwrap_or(1), values);
    let written = |amount: Amount| AmountText(amount.to_string());
    let choices = [
        (YES, true),
        (NO, false),
        (OFFCUT_TYPES, true),
        (WHOLE_TYPES, false),
    ];
    let is_on_rack = values
        .choice(row, Meaning::OnRack, &choices, "yes or no")
        .unwrap_or_else(|| is_of_offcuts || is_under_offcuts(row));
    let mut item = StockItem {
        stock: StockFields {
            qty: count.map(CountText::Number),
            label: basics.label.clone(),
            cost: values.price(row).map(written),
            use_first: is_on_rack.then_some(true),
            location: name_of(row, Meaning::Location, values),
            ..StockFields::default()
        },
        ..StockItem::default()
    };
    let is_unlimited = !is_on_rack && row.columns.of(Meaning::Quantity).is_none();
    if let Some(column) = row.stated(Meaning::Location).filter(|_| is_unlimited) {
        let message = "is a place, but the list has no quantities, so such stock can be bought without limit. \
                       For stock on hand, add a column headed Quantity, or Offcut.";
        values.warn("location", row, column, message);
    }

    match kind {
        ListKind::Linear => {
            let bar = bar_row(row, basics, values);
            item.length = Some(bar.length);
            item.stock.material = bar.material;
        }
        ListKind::Sheet => {
            let [width, height] = basics.written_sides();
            let unit = values.notation.unit;
            item.width = Some(width);
            item.height = Some(height);
            item.stock.material = values.shared_name(&row.material).map(Label);
            item.thickness =
                thickness(row, &basics.sides, values).map(|size| size.decimal(unit).into());
            item.grain = sheet_grain(row, values);
        }
        ListKind::Load => {
            let [length, width, height] = basics.written_sides();
            item.length = Some(length);
            item.width = Some(width);
            item.height = Some(height);
            item.kind = Some(space_kind(row, values));
            item.weight_limit = values.weight(row, Meaning::Payload).map(written);
        }
    }
    item
}

/// Whether the title just above the row's headers says that they are offcuts.
fn is_under_offcuts(row: &Row) -> bool {
    let title = row.columns.heading.title.as_deref();
    title.is_some_and(|title| is_one_of(title, OFFCUT_TITLES))
}

fn space_kind(row: &Row, values: &mut Values) -> SpaceKind {
    let advice = "carton, pallet or vehicle";
    let stated = values.choice(row, Meaning::SpaceKind, &SPACE_KINDS, advice);
    if stated.is_none() {
        let message = "is in a row that gives no Kind. Such spaces are read as vehicles.";
        values.warn("kind", row, row.columns.sides[0].column, message);
    }
    stated.unwrap_or_default()
}
