//! The fix that takes less trim off a sheet, and how any fix states trims.

use kerfline_model::sheet::{Edges, Sheets};
use kerfline_model::{Job, Length, PatchStep};
use kerfline_search::fixes::{self, Amendment};
use serde_json::{Value, json};

use crate::bundle::Bundle;
use crate::in_place::{Fit, fit_on_row};
use crate::shapes::{Saw, grain_index};
use crate::tuning::MOST_FLAWED_ROWS_TRIED;

/// Smaller trims that would let a part onto a stock row. The best option sorts first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct TrimOption {
    is_out_of_stock: bool,
    /// How much less is trimmed.
    change: Length,
    row: usize,
    /// Left, right, bottom and top.
    trims: [Length; 4],
}

impl TrimOption {
    /// The most of a row's trims that leaves room for this size, unless the board itself is too small.
    fn new(job: &Job<Sheets>, row: usize, size: [Length; 2]) -> Option<TrimOption> {
        let board = &job.stock[row].shape;
        let given = board.trims;
        let [left, right] = shared_out([given.left, given.right], board.size[0] - size[0])?;
        let [bottom, top] = shared_out([given.bottom, given.top], board.size[1] - size[1])?;

        let before = given.left + given.right + given.bottom + given.top;
        Some(TrimOption {
            is_out_of_stock: job.stock[row].available == Some(0),
            change: before - (left + right + bottom + top),
            row,
            trims: [left, right, bottom, top],
        })
    }
}

/// Makes room on the row that needs the least taken off its trims, if trims are all that is in the way.
pub fn lessen_trims(amendment: &mut Amendment<Sheets>, part_row: usize) -> Option<usize> {
    let job = &amendment.job;
    let bundle = &Bundle::of_row(&amendment.job, part_row);
    let mut options = Vec::new();
    for row in (0..job.stock.len()).filter(|&row| bundle.is_served_by(job, row)) {
        let grain = grain_index(&job.stock[row].shape);
        for turned in bundle
            .shape
            .allowed_turns(grain, Saw::of(job.rules.cutting))
        {
            options.extend(TrimOption::new(job, row, bundle.size(job, turned)));
        }
    }

    // Other trims might not suit a sheet's pins, and seldom make room between its defects.
    let has_defects = |row: usize| !job.stock[row].shape.defects.is_empty();
    let has_pins = |row: usize| job.pinned.iter().any(|layout| layout.stock == row);
    options.retain(|it| it.change == Length::ZERO || !(has_defects(it.row) || has_pins(it.row)));
    options.sort_unstable();

    let mut trials = 0..MOST_FLAWED_ROWS_TRIED;
    let is_clear = |option: &TrimOption| {
        !has_defects(option.row)
            || (trials.next().is_some()
                && fit_on_row(job, bundle, option.row, None) == Fit::Plainly)
    };
    let TrimOption {
        change, row, trims, ..
    } = options.into_iter().find(is_clear)?;
    let [left, right, bottom, top] = trims;
    if change > Length::ZERO {
        let trims = Edges {
            left,
            right,
            bottom,
            top,
        };
        let sentence = format!(
            "Trim {} by {}.",
            fixes::stock_name(job, row),
            trims_text(job, trims)
        );

        // The whole object is set, as the row may have no "trims" to add to.
        let step = PatchStep::set(job.stock_path(row).join("trims"), trims_field(job, trims));
        amendment.record(sentence, [step]);
        amendment.job.stock[row].shape.trims = trims;
    }
    Some(row)
}

/// Two opposite trims, cut down as evenly as may be to the `spare` length.
fn shared_out([first, second]: [Length; 2], spare: Length) -> Option<[Length; 2]> {
    let first = first.min((spare / 2).max(spare - second));
    (spare >= Length::ZERO).then_some([first, second.min(spare - first)])
}

pub fn trims_text(job: &Job<Sheets>, trims: Edges) -> String {
    let texts =
        [trims.left, trims.right, trims.bottom, trims.top].map(|trim| trim.shop_text(job.unit()));
    format!("{} (left, right, bottom, top)", texts.join(", "))
}

pub fn trims_field(job: &Job<Sheets>, trims: Edges) -> Value {
    let [left, right, bottom, top] =
        [trims.left, trims.right, trims.bottom, trims.top].map(|trim| trim.decimal(job.unit()));
    json!({"left": left, "right": right, "bottom": bottom, "top": top})
}
