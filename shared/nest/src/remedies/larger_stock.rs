//! Adds a row of stock that is large enough for a part.

use kerfline_model::nest::{Blank, Extent, Nests};
use kerfline_model::sheet::Side;
use kerfline_model::{Job, Length, PatchStep, Stock, Unit};
use kerfline_search::fixes::{self, Amendment};
use serde_json::Map;

use super::{drop_grain, fine_step};
use crate::fit::{Orientation, Outline};
use crate::grain::OrderGrain;
use crate::stock_type::StockType;
use crate::tuning::SLACK;

/// Adds a row of clean sheets, or a roll, that is large enough and modelled on the largest. It gives the new row.
/// If the list of stock is full, its last row is removed first.
pub fn offer_larger_stock(amendment: &mut Amendment<Nests>, part_row: usize) -> usize {
    let job = &amendment.job;
    let rank = |stock_type: &StockType| {
        let serves = job.stock[stock_type.row]
            .material
            .serves(&job.parts[part_row].material);
        (stock_type.is_roll(), serves, !stock_type.use_first)
    };
    let Some(model) = StockType::all(job).into_iter().rev().max_by_key(rank) else {
        return 0;
    };

    let part = &job.parts[part_row];
    let order_grain = OrderGrain::of(job, &part.material);
    let part_grain = part.shape.grain_along;
    let outline = Outline::new(&part.shape, order_grain);
    if outline.orientations.is_empty() {
        drop_grain(amendment, part_row);
        return offer_larger_stock(amendment, part_row);
    }

    let [width, height] = enlarged(job, &outline, &order_grain.aligned(&model));
    let unit = job.unit();
    let (extent, sizes) = if model.is_roll() {
        (Extent::Roll(height), vec![("roll_width", height)])
    } else {
        (
            Extent::Rectangle([width, height]),
            vec![("width", width), ("height", height)],
        )
    };

    let mut fields = Map::from_iter(
        sizes
            .into_iter()
            .map(|(name, size)| (name.to_owned(), size.decimal(unit).0.into())),
    );

    // Left out, the grain would run along the new sheet's longer side.
    let grain = part_grain.and(order_grain.side);
    if part_grain.is_some() || order_grain.side.is_some() {
        fields.insert("grain".into(), grain.map_or("none", Side::name).into());
    }

    let given = job.stock[model.row].clone();
    let material = job.parts[part_row].material.clone();
    if !amendment.has_room_for_stock() {
        let last = job.stock.len() - 1;
        amendment.record(
            format!("Remove {}.", fixes::stock_name(job, last)),
            [PatchStep::remove(job.stock_path(last))],
        );
        amendment.job.stock.pop();
    }

    amendment.add_stock(
        Stock {
            shape: Blank {
                extent,
                defects: Vec::new(),
                pins: Vec::new(),
                grain,
            },
            material,
            ..given
        },
        fields,
    );
    amendment.job.stock.len() - 1
}

/// The smallest size, no smaller than the model's, that holds a part.
fn enlarged(job: &Job<Nests>, outline: &Outline, model: &StockType) -> [Length; 2] {
    let step = fine_step(job.unit());
    let edges = 2.0 * model.geometry.edge_gap;
    let side = |needed: f64, given: f64| {
        if given + SLACK >= needed {
            Length::nearest(given + edges, Unit::Mm)
        } else {
            step * ((needed + edges - SLACK / 2.0) / step.in_mm()).ceil() as i64
        }
    };
    let size = |orientation: &Orientation| {
        [
            side(orientation.bounds.width(), model.inner.width()),
            side(orientation.bounds.height(), model.inner.height()),
        ]
    };

    let sizes = outline.orientations.iter().map(size);
    let least = sizes.min_by_key(|[width, height]| i128::from(width.0) * i128::from(height.0));
    least
        .unwrap_or_default()
        .map(|side| side.min(Length::LIMIT))
}
