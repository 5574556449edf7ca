//! The form for sheets. A shop, like a cut list, calls a panel's `width` its length, and its `height` its width.

use kerfline_model::input::CountText;
use kerfline_model::plan::PlanKind;
use kerfline_model::sheet::{
    DefectFields, EdgeFields, FirstCut, Mode, PartRow, SheetRequest, SheetRow, SheetTarget,
    SideNames,
};

use super::common::{
    USUAL_AIM, available, continues, copies, edge_trim, grain, kerf, minimum_leftover,
    name_unit_and_shop, quote_group, search_seconds, stock_group, strict, widest_rip,
};
use super::{Form, Step};
use crate::forms::field::{Field, Group, field_name, fields, group, inside};
use crate::forms::input::{Input, choice, code, count, length, money, records, usually_no, words};
use crate::forms::rows::RowKind;
use crate::forms::table::{Holds, Table};

const ICON: &str = r#"<path d="M2 4h92v52H2z"/><path class="part" d="M2 4h36v30H2zM2 34h20v22H2zM22 34h16v22H22zM38 4h34v18H38zM38 22h34v18H38zM38 40h34v16H38zM72 4h22v32H72z"/>"#;

pub(super) fn form() -> Form {
    let aims = [
        (SheetTarget::Sheets, "Fewest sheets"),
        (SheetTarget::Waste, "Least area"),
        (SheetTarget::Leftover, "Best offcuts"),
        (SheetTarget::Fence, "Fewest fence settings"),
        (SheetTarget::Cost, "Lowest cost"),
    ];

    Form {
        kind: PlanKind::Sheet,
        slug: "sheets",
        title: "Sheets",
        lead: "Cut rectangles from sheets, on a saw or a router.",
        tool: "solve_sheet",
        example: include_str!("../../../assets/examples/sheets.json"),
        icon: ICON,
        list_headers: "Label\tLength\tWidth\tQuantity\tMaterial",
        heading_fields: name_unit_and_shop(),
        steps: vec![Step {
            pointer: String::new(),
            tables: vec![parts(), stock()],
            settings: fields!(SheetRequest {
                kerf: kerf(),
                trim: edge_trim(),
                mode: choice("Cut on a", "Saw (edge to edge)", &[(Mode::Free, "Router")]),
                target: choice("Aim", USUAL_AIM, &aims),
            }),
            more_settings: fields!(SheetRequest {
                stages: stages(),
                first_cut: first_cut(),
                widest_rip: widest_rip(),
                minimum_leftover: minimum_leftover(),
                shop.continues: continues(),
                common.copies: copies(),
                common.strict: strict(),
                common.search_seconds: search_seconds("2"),
            })
            .into_iter()
            .chain(side_names())
            .collect(),
        }],
    }
}

pub(super) fn stages() -> Input<CountText> {
    let stages = [
        (CountText::Number(2), "2"),
        (CountText::Number(3), "3"),
        (CountText::Number(4), "4"),
        (CountText::from(""), "Any"),
    ];
    choice("Cutting stages", "As usual (3)", &stages)
}

pub(super) fn first_cut() -> Input<FirstCut> {
    let sides = [
        (FirstCut::Width, "The length"),
        (FirstCut::Height, "The width"),
    ];
    choice("First cuts run along", "Either side", &sides)
}

fn parts() -> Table {
    let banding = edges(field_name!(PartRow, banding)).chain(fields!(PartRow {
        banding_name: code("Name of tape"),
    }));
    let matched = fields!(PartRow {
        matched_as: code("Matched set").sent_as("match"),
    });
    let quote = fields!(PartRow {
        group: quote_group()
    });

    Table {
        path: field_name!(SheetRequest, parts).to_owned(),
        kind: RowKind::Plain,
        holds: Holds::Parts,
        title: "Parts",
        noun: "Part",
        columns: fields!(PartRow {
            label: words("Label"),
            width: length("Length"),
            height: length("Width"),
            quantity: count("Quantity"),
            material: words("Material"),
            thickness: length("Thickness"),
            grain_along: grain(),
            rotate: choice("May turn", "Auto", &[(true, "Yes"), (false, "No")]),
        }),
        more: vec![
            group("Banding thickness", banding),
            group("Grain", matched),
            group("Quote", quote),
        ],
    }
}

/// What a sheet may have beside its size.
pub(super) fn shape_groups() -> Vec<Group> {
    let defect = fields!(DefectFields {
        x: length("Along"),
        y: length("Across"),
        width: length("Length"),
        height: length("Width"),
    });
    let defects = records::<DefectFields>("From the lower left corner", defect);
    let defects = fields!(SheetRow {
        defects: defects.placeholder("along, across, length, width; the next"),
    });

    vec![
        group("Own trims", edges(field_name!(SheetRow, trims))),
        group("Defects", defects),
    ]
}

fn stock() -> Table {
    let mut more = shape_groups();
    more.push(stock_group());

    Table {
        path: field_name!(SheetRequest, sheets).to_owned(),
        kind: RowKind::Plain,
        holds: Holds::Stock,
        title: "Sheets to cut from",
        noun: "Sheet",
        columns: fields!(SheetRow {
            stock.label: words("Label"),
            width: length("Length"),
            height: length("Width"),
            stock.quantity: available(),
            stock.material: words("Material"),
            thickness: length("Thickness"),
            grain: grain(),
            stock.cost: money("Cost"),
            stock.use_first: usually_no("Use first"),
        }),
        more,
    }
}

fn side_names() -> impl Iterator<Item = Field> {
    let names = fields!(SideNames {
        width: code("Paperwork calls the length").placeholder("width"),
        height: code("And the width").placeholder("height"),
    });
    inside(field_name!(SheetRequest, side_names), names)
}

/// The top and the bottom run along the length.
fn edges(parent: &'static str) -> impl Iterator<Item = Field> {
    let edges = fields!(EdgeFields {
        top: length("Top"),
        bottom: length("Bottom"),
        left: length("Left end"),
        right: length("Right end"),
    });
    inside(parent, edges)
}
