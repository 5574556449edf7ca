//! The fix for a part that no easing of the rules lets in: a larger sheet.

use kerfline_model::sheet::{Board, Edges, Sheets, Side};
use kerfline_model::{Job, Length, Stock};
use kerfline_search::fixes::{self, Amendment};
use serde_json::{Map, Value, json};

use super::longer_side;
use super::rules::{drop_grain, drop_match};
use super::trims::{trims_field, trims_text};
use crate::bundle::Bundle;
use crate::shapes::{Saw, area, grain_index};

/// Adds a row of sheets that are large enough, modelled on the largest. When the list is full, changes that one.
pub fn offer_larger_stock(amendment: &mut Amendment<Sheets>, part_row: usize) -> usize {
    let bundle = Bundle::of_row(&amendment.job, part_row);
    let job = &amendment.job;
    let rank = |&row: &usize| {
        let stock = &job.stock[row];
        (
            bundle.is_served_by(job, row),
            !stock.use_first,
            board_area(&stock.shape).to_bits(),
        )
    };

    let row = (0..job.stock.len()).max_by_key(rank).unwrap_or(0);
    let mut model = job.stock[row].clone();
    let part = &job.parts[part_row];
    if amendment.has_room_for_stock() {
        // A stated grain would bind a part that has none, and a part that has one needs it on a new material too.
        let of_new_material =
            (!bundle.is_served_by(job, row)).then(|| longer_side(model.shape.size));
        model.shape.grain = part
            .shape
            .grain_along
            .and(model.shape.grain.or(of_new_material));
    }

    let Some(board) = enlarged(job, &bundle, &model.shape) else {
        if bundle.set.is_some() {
            drop_match(amendment, part_row);
        } else if job.parts[part_row].shape.grain_along.is_some() {
            drop_grain(amendment, part_row);
        } else {
            return row;
        }
        return offer_larger_stock(amendment, part_row);
    };

    let has_room = amendment.has_room_for_stock();
    let is_untrimmed = board.trims == Edges::default();
    let states_trims = !(has_room && is_untrimmed && fixes::is_assumed(job, "trim"));
    let mut fields = size_fields(job, &board);
    if states_trims {
        fields.insert("trims".into(), trims_field(job, board.trims));
    }

    let trims = trims_text(job, board.trims);
    let offered_row = if has_room { job.stock.len() } else { row };
    if has_room {
        let stock = Stock {
            shape: board,
            material: part.material.clone(),
            ..model
        };
        add_sheets(amendment, stock, fields, part_row);
    } else {
        fields.extend(board.grain.map(|grain| ("grain".into(), json!(grain))));
        if !model.shape.defects.is_empty() {
            fields.insert("defects".into(), json!([]));
        }
        amendment.replace_stock(row, "sheets", board, fields);
    }

    if states_trims {
        amendment.record(format!("Its trims are {trims}."), []);
    }
    offered_row
}

/// Adds a row, and states its grain where the part has one. Otherwise the row gets the default for its other parts.
fn add_sheets(
    amendment: &mut Amendment<Sheets>,
    mut stock: Stock<Board>,
    mut fields: Map<String, Value>,
    part_row: usize,
) {
    let job = &amendment.job;
    let mut served = job
        .parts
        .iter()
        .filter(|part| stock.material.serves(&part.material));
    let stated_grain = job.parts[part_row]
        .shape
        .grain_along
        .map(|_| stock.shape.grain.map_or("none", Side::name));
    if let Some(grain) = stated_grain {
        fields.insert("grain".into(), grain.into());
    } else if served.any(|part| part.shape.grain_along.is_some()) {
        stock.shape.grain = Some(longer_side(stock.shape.size));
    }

    let grain = stock
        .shape
        .grain
        .map(|side| job.rules.side_names[side.axis()].clone());
    amendment.add_stock(stock, fields);
    if let Some(side) = grain {
        amendment.record(format!("Its grain runs along the {side}."), []);
    }
}

fn size_fields(job: &Job<Sheets>, board: &Board) -> Map<String, Value> {
    let [width, height] = board
        .size
        .map(|side| Value::from(side.decimal(job.unit()).0));
    Map::from_iter([("width".into(), width), ("height".into(), height)])
}

/// The smallest board like `model`, and no smaller, that holds a bundle.
fn enlarged(job: &Job<Sheets>, bundle: &Bundle, model: &Board) -> Option<Board> {
    let board = |turned, trims: Edges| {
        let size = bundle.size(job, turned);
        let size = [
            size[0] + trims.left + trims.right,
            size[1] + trims.bottom + trims.top,
        ];
        let size = [0, 1].map(|axis| size[axis].max(model.size[axis]));
        size.iter()
            .all(|&side| side <= Length::LIMIT)
            .then_some(Board {
                size,
                trims,
                grain: model.grain,
                defects: Vec::new(),
            })
    };

    let turns = bundle
        .shape
        .allowed_turns(grain_index(model), Saw::of(job.rules.cutting));
    let boards = turns.filter_map(|turned| {
        board(turned, model.trims).or_else(|| board(turned, Edges::default()))
    });
    boards.min_by_key(|board| board_area(board).to_bits())
}

fn board_area(board: &Board) -> f64 {
    area(board.size.map(|side| side.0))
}
