//! The least change to a request that lets in a row that fits no stock.

mod fence;
mod larger_stock;
mod rules;
mod trims;

use kerfline_model::sheet::{Board, Sheets, Side};
use kerfline_model::{Fix, Job, Length, Stock};
use kerfline_search::fixes::Amendment;
use kerfline_search::{Budget, Misfit};

use crate::bundle::Bundle;
use crate::{shortage, work};

pub fn fix(
    job: &Job<Sheets>,
    bundle: &Bundle,
    part_row: usize,
    misfits: &[Misfit],
    budget: &mut Budget,
) -> Fix {
    let mut amendment = Amendment::new(job);
    budget.count(work::ROW_PAIR, job.parts.len());
    budget.count(work::ROW, job.stock.len());
    if !(0..job.stock.len()).any(|row| bundle.is_served_by(job, row)) {
        for &(row, _) in &bundle.rows {
            amendment.adopt_material(row);
            expect_grain(&mut amendment.job, row);
        }
    }

    let row = rules::ease_rules(&mut amendment, part_row)
        .unwrap_or_else(|| larger_stock::offer_larger_stock(&mut amendment, part_row));
    fence::widen_rip(&mut amendment, part_row, row);

    amendment.ensure_enough(
        row,
        misfits,
        |board, part| is_large_enough(board, part.size),
        budget,
        |job, budget| shortage::lacking_at_first(job, part_row, budget),
    );
    amendment.into_fix()
}

/// A part that changes its material meets other sheets, and a request that gives only one of the two a grain gives
/// the other one by default. The job can't tell a default from a stated "none", so this expects the stricter case.
fn expect_grain(job: &mut Job<Sheets>, part_row: usize) {
    let part = &mut job.parts[part_row];
    let serves = |stock: &&mut Stock<Board>| stock.material.serves(&part.material);
    let sheets: Vec<_> = job.stock.iter_mut().filter(serves).collect();
    if part.shape.rotate && sheets.iter().any(|stock| stock.shape.grain.is_some()) {
        part.shape.grain_along.get_or_insert(Side::Width);
    }

    if part.shape.grain_along.is_some() {
        for stock in sheets {
            stock
                .shape
                .grain
                .get_or_insert(longer_side(stock.shape.size));
        }
    }
}

fn longer_side([width, height]: [Length; 2]) -> Side {
    if width >= height {
        Side::Width
    } else {
        Side::Height
    }
}

/// Whether a board holds this size when no rule and no trim is in the way.
fn is_large_enough(board: &Board, size: [Length; 2]) -> bool {
    let sorted = |[a, b]: [Length; 2]| [a.min(b), a.max(b)];
    sorted(size)
        .iter()
        .zip(sorted(board.size))
        .all(|(side, room)| *side <= room)
}
