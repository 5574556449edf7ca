//! The least change to a request that lets in a row that fits no stock.

use kerfline_model::linear::{Bar, Linear};
use kerfline_model::{Fix, Job, Length, PatchStep, Stock};
use kerfline_search::fixes::{self, Amendment};
use kerfline_search::{Budget, Misfit};
use serde_json::{Map, Value, json};

use crate::stretches::usable_spans;
use crate::{greedy, shortage};

/// The stock rows that are of a part's material.
pub fn serving_rows(job: &Job<Linear>, part_row: usize) -> impl Iterator<Item = usize> {
    (0..job.stock.len()).filter(move |&row| {
        job.stock[row]
            .material
            .serves(&job.parts[part_row].material)
    })
}

pub fn fix(job: &Job<Linear>, part_row: usize, misfits: &[Misfit], budget: &mut Budget) -> Fix {
    let mut amendment = Amendment::new(job);
    if serving_rows(job, part_row).next().is_none() {
        amendment.adopt_material(part_row);
    }

    release_clamp(&mut amendment, part_row);
    let row = lessen_trims(&mut amendment, part_row)
        .unwrap_or_else(|| offer_longer_stock(&mut amendment, part_row));

    amendment.ensure_enough(
        row,
        misfits,
        |bar, part| part.length <= bar.length,
        budget,
        |job, budget| shortage::lacking_after(job, part_row, budget, greedy::first_fit_plan),
    );
    amendment.into_fix()
}

/// The clamp is the saw's, so a fix changes it only where no bar could be long enough.
fn release_clamp(amendment: &mut Amendment<Linear>, part_row: usize) {
    let job = &mut amendment.job;
    if job.parts[part_row].shape.length + job.rules.clamp > Length::LIMIT {
        job.rules.clamp = Length::ZERO;
        let step = PatchStep::set(job.settings.path.join("clamp"), "0");
        amendment.record("Set the clamp to 0.".to_owned(), [step]);
    }
}

/// Smaller trims that would let a part onto a stock row. The best option sorts first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct TrimOption {
    is_out_of_stock: bool,
    /// How much less is trimmed.
    change: Length,
    row: usize,
    trims: [Length; 2],
}

/// Makes room on the row that needs the least taken off its trims, if trims are all that is in the way.
fn lessen_trims(amendment: &mut Amendment<Linear>, part_row: usize) -> Option<usize> {
    let job = &amendment.job;
    let length = amendment.job.parts[part_row].shape.length;
    let mut options = Vec::new();
    for row in serving_rows(job, part_row) {
        let bar = &job.stock[row].shape;
        for (from, to) in usable_spans(bar, [Length::ZERO; 2], job.rules.clamp) {
            if to - from < length {
                continue;
            }

            let start = bar.trims[0].clamp(from, to - length);
            let trims = [
                bar.trims[0].min(start),
                bar.trims[1].min(bar.length - start - length),
            ];
            options.push(TrimOption {
                is_out_of_stock: job.stock[row].available == Some(0),
                change: bar.trims[0] + bar.trims[1] - trims[0] - trims[1],
                row,
                trims,
            });
        }
    }

    let TrimOption {
        change, row, trims, ..
    } = options.into_iter().min()?;
    if change > Length::ZERO {
        let [start, end] = trims.map(|trim| trim.shop_text(job.unit()));
        let sentence = format!(
            "Trim {} by {start} at its start and {end} at its end.",
            fixes::stock_name(job, row)
        );
        // The whole object is set, as the row may have no "trims" to add to.
        let step = PatchStep::set(job.stock_path(row).join("trims"), trims_field(job, trims));
        amendment.record(sentence, [step]);
        amendment.job.stock[row].shape.trims = trims;
    }
    Some(row)
}

/// Adds a row of clear bars that are long enough, modelled on the longest. When the list is full, changes that one.
fn offer_longer_stock(amendment: &mut Amendment<Linear>, part_row: usize) -> usize {
    let job = &amendment.job;
    let part = &amendment.job.parts[part_row];
    let rank = |&row: &usize| (!job.stock[row].use_first, job.stock[row].shape.length);
    let row = serving_rows(job, part_row)
        .max_by_key(rank)
        .or((0..job.stock.len()).max_by_key(rank))
        .unwrap_or(0);
    let model = &job.stock[row];

    let clamp = job.rules.clamp;
    let with_trims = |trims: [Length; 2]| part.shape.length + trims[0] + trims[1].max(clamp);
    let trims = Some(model.shape.trims)
        .filter(|&trims| with_trims(trims) <= Length::LIMIT)
        .unwrap_or_default();
    let bar = Bar {
        length: with_trims(trims).max(model.shape.length),
        trims,
        zones: Vec::new(),
        pins: Vec::new(),
        ..model.shape
    };

    let mut fields = Map::from_iter([("length".into(), bar.length.decimal(job.unit()).0.into())]);
    let has_room = amendment.has_room_for_stock();
    let is_untrimmed = trims == [Length::ZERO; 2];
    let states_trims = !(has_room && is_untrimmed && fixes::is_assumed(job, "trim"));
    if states_trims {
        fields.insert("trims".into(), trims_field(job, trims));
    }

    let [start, end] = trims.map(|trim| trim.shop_text(job.unit()));
    let offered_row = if has_room { job.stock.len() } else { row };
    if has_room {
        let stock = Stock {
            shape: bar,
            material: part.material.clone(),
            ..model.clone()
        };
        amendment.add_stock(stock, fields);
    } else {
        fields.insert("zones".into(), json!([]));
        amendment.replace_stock(row, "clear bars", bar, fields);
    }

    if states_trims {
        amendment.record(
            format!("Its trims are {start} at the start and {end} at the end."),
            [],
        );
    }
    offered_row
}

fn trims_field(job: &Job<Linear>, [start, end]: [Length; 2]) -> Value {
    json!({"start": start.decimal(job.unit()), "end": end.decimal(job.unit())})
}
