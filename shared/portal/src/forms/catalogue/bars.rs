//! The form for bars.

use kerfline_model::linear::{
    EndAngles, EndTrims, Flip, LinearRequest, LinearTarget, PartRow, StockRow, ZoneRow,
};
use kerfline_model::plan::PlanKind;

use super::common::{
    USUAL_AIM, available, clamp, continues, copies, kerf, name_unit_and_shop, own_minimum_drop,
    quote_group, search_seconds, stock_group, strict,
};
use super::{Form, Step};
use crate::forms::field::{Group, field_name, fields, group, inside};
use crate::forms::input::{choice, count, length, money, number, records, usually_no, words};
use crate::forms::rows::RowKind;
use crate::forms::table::{Holds, Table};

const ICON: &str = r#"<path d="M2 8h92v10H2zM2 25h92v10H2zM2 42h92v10H2z"/><path class="part" d="M2 8h40v10H2zM42 8h28v10H42zM70 8h20v10H70zM2 25h56v10H2zM58 25h33v10H58zM2 42h28v10H2zM30 42h28v10H30z"/>"#;

pub(super) fn form() -> Form {
    let aims = [
        (LinearTarget::Bars, "Fewest bars"),
        (LinearTarget::Waste, "Least length"),
        (LinearTarget::Drop, "Least scrap"),
        (LinearTarget::Cost, "Lowest cost"),
    ];

    Form {
        kind: PlanKind::Linear,
        slug: "bars",
        title: "Bars",
        lead: "Cut lengths from bars, boards, pipe or extrusion.",
        tool: "solve_linear",
        example: include_str!("../../../assets/examples/bars.json"),
        icon: ICON,
        list_headers: "Label\tLength\tQuantity\tMaterial",
        heading_fields: name_unit_and_shop(),
        steps: vec![Step {
            pointer: String::new(),
            tables: vec![parts(), stock()],
            settings: fields!(LinearRequest {
                kerf: kerf(),
                trim: length("Trim at each end").placeholder("0"),
                target: choice("Aim", USUAL_AIM, &aims),
            }),
            more_settings: fields!(LinearRequest {
                clamp: clamp(),
                minimum_drop: length("Keep offcuts from").placeholder("300 mm or 12 in"),
                shop.continues: continues(),
                common.copies: copies(),
                common.strict: strict(),
                common.search_seconds: search_seconds("2"),
            }),
        }],
    }
}

fn parts() -> Table {
    let flips = [
        (Flip::Roll, "Rolled over"),
        (Flip::EndForEnd, "End for end"),
        (Flip::Any, "Any way"),
    ];
    let angles = fields!(EndAngles {
        start: number::<f64>("Angle at start").placeholder("° from square"),
        end: number::<f64>("Angle at end").placeholder("° from square"),
    });
    let mitres = inside(field_name!(PartRow, angles), angles).chain(fields!(PartRow {
        depth: length("Depth of section"),
        flip: choice("May also lie", "Only as given", &flips),
    }));
    let quote = fields!(PartRow {
        group: quote_group()
    });

    Table {
        path: field_name!(LinearRequest, parts).to_owned(),
        kind: RowKind::Plain,
        holds: Holds::Parts,
        title: "Parts",
        noun: "Part",
        columns: fields!(PartRow {
            label: words("Label"),
            length: length("Length"),
            quantity: count("Quantity"),
            material: words("Material"),
        }),
        more: vec![group("Mitres", mitres), group("Quote", quote)],
    }
}

/// What a bar may have beside its length.
pub(super) fn shape_groups() -> Vec<Group> {
    let trims = fields!(EndTrims {
        start: length("At the start"),
        end: length("At the end"),
    });
    let zone = fields!(ZoneRow {
        from: length("From"),
        to: length("To"),
    });
    let zones = fields!(StockRow {
        zones: records::<ZoneRow>("Stretches to avoid", zone).placeholder("from, to; from, to"),
    });

    vec![
        group("Own trims", inside(field_name!(StockRow, trims), trims)),
        group("Defects", zones),
    ]
}

fn stock() -> Table {
    let mut more = shape_groups();
    more.push(stock_group());

    Table {
        path: field_name!(LinearRequest, stocks).to_owned(),
        kind: RowKind::Plain,
        holds: Holds::Stock,
        title: "Bars to cut from",
        noun: "Bar",
        columns: fields!(StockRow {
            stock.label: words("Label"),
            length: length("Length"),
            stock.quantity: available(),
            stock.material: words("Material"),
            stock.cost: money("Cost"),
            minimum_drop: own_minimum_drop(),
            stock.use_first: usually_no("Use first"),
        }),
        more,
    }
}
