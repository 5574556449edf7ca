//! The forms that add bars and sheets to the store, and the one that corrects a row of it.

use std::sync::LazyLock;

use kerfline_model::Unit;
use kerfline_model::input::{CommonFields, CountText, StockFields};
use kerfline_model::plan::PlanKind;
use kerfline_model::sheet::Grain;
use kerfline_model::{linear, nest, sheet};
use kerfline_service::operations::NewStock;
use kerfline_stock::{Correction, ListedRow};

use super::common::{grain, own_minimum_drop, required_grain, unit};
use super::{Form, Step, bars, sheets};
use crate::forms::editor::{Card, Editor};
use crate::forms::field::{field_name, fields, group};
use crate::forms::input::{Input, code, corners, length, limit, money, usually_no, words};
use crate::forms::rows::RowKind;
use crate::forms::table::{Holds, Table};
use crate::forms::units;

const ADD_STOCK: &str = "add_stock";
const LEAD: &str =
    "Leave “On hand” blank for a size that you buy as you need it. Check the rows, then add them.";

pub(crate) static STORE_FORMS: LazyLock<[Form; 2]> = LazyLock::new(|| {
    let bars = Form {
        kind: PlanKind::Linear,
        slug: "stock-bars",
        title: "Add bars to stock",
        list_headers: "Material\tLength\tQuantity\tPrice\tLocation",
        ..form(bar_table())
    };
    [bars, form(sheet_table())]
});

impl Form {
    /// The form that adds stock for this kind of plan.
    pub fn for_store(kind: PlanKind) -> &'static Form {
        let [bars, sheets] = &*STORE_FORMS;
        if kind == PlanKind::Linear {
            bars
        } else {
            sheets
        }
    }

    pub fn is_for_store(&self) -> bool {
        self.tool == ADD_STOCK
    }
}

fn form(table: Table) -> Form {
    Form {
        kind: PlanKind::Sheet,
        slug: "stock-sheets",
        title: "Add sheets to stock",
        lead: LEAD,
        tool: ADD_STOCK,
        example: r#"{"unit": "mm"}"#,
        icon: "",
        list_headers: "Material\tThickness\tLength\tWidth\tQuantity\tPrice\tLocation",
        heading_fields: fields!(CommonFields { unit: unit() }),
        steps: vec![Step {
            pointer: String::new(),
            tables: vec![table],
            settings: Vec::new(),
            more_settings: Vec::new(),
        }],
    }
}

fn on_hand() -> Input<CountText> {
    limit("On hand").placeholder("to buy")
}

fn bar_table() -> Table {
    let offcuts = fields!(linear::StockRow {
        minimum_drop: own_minimum_drop(),
    });
    let mut more = bars::shape_groups();
    more.push(group("Its offcuts", offcuts));

    Table {
        path: field_name!(NewStock, bars).to_owned(),
        kind: RowKind::Plain,
        holds: Holds::Stock,
        title: "Bars",
        noun: "Bar",
        columns: fields!(linear::StockRow {
            stock.material: words("Material"),
            length: length("Length"),
            stock.quantity: on_hand(),
            stock.cost: money("Price"),
            stock.location: code("Location"),
            stock.use_first: usually_no("Offcut"),
            stock.label: words("Label"),
        }),
        more,
    }
}

fn sheet_table() -> Table {
    let label = fields!(StockFields {
        label: words("Label")
    });
    let remnant = fields!(nest::SheetRow {
        outline: corners("Corners, in place of a size")
    });
    let mut more = sheets::shape_groups();
    more.extend([group("Shaped remnant", remnant), group("Name", label)]);

    Table {
        path: field_name!(NewStock, sheets).to_owned(),
        kind: RowKind::Plain,
        holds: Holds::Stock,
        title: "Sheets",
        noun: "Sheet",
        columns: fields!(sheet::SheetRow {
            stock.material: words("Material"),
            thickness: length("Thickness"),
            width: length("Length"),
            height: length("Width"),
            grain: grain(),
            stock.quantity: on_hand(),
            stock.cost: money("Price"),
            stock.location: code("Location"),
            stock.use_first: usually_no("Offcut"),
        }),
        more,
    }
}

/// `row` is in `unit`.
pub(crate) fn row_editor(row: &ListedRow, unit: Unit) -> Editor {
    let mut fields = fields!(Correction {
        on_hand: on_hand(),
        location: code("Location"),
        cost: money("Price"),
        material: code("Material"),
        label: code("Label"),
    });

    if row.length.is_some() {
        fields.extend(fields!(Correction {
            length: length("Length")
        }));
    } else {
        // A shaped remnant's size is that of its outline.
        if !row
            .details
            .contains_key(field_name!(nest::SheetRow, outline))
        {
            fields.extend(fields!(Correction {
                width: length("Length"),
                height: length("Width"),
            }));
        }
        fields.extend(fields!(Correction {
            thickness: length("Thickness"),
            grain: corrected_grain(row),
        }));
    }

    let hint = format!(
        "Sizes are in {}, unless you type another unit after one. “On hand” includes any that are reserved.",
        units::name(unit)
    );
    Editor(vec![Card::of(group("Correct it", fields), &hint)])
}

/// A grain that has been stated can be changed, but not unsaid.
fn corrected_grain(row: &ListedRow) -> Input<Grain> {
    if row.details.contains_key(field_name!(Correction, grain)) {
        required_grain()
    } else {
        grain()
    }
}
