//! The least change to a request that lets in a row that fits no stock.

mod easing;
mod extra_stock;
mod larger_stock;

use kerfline_model::nest::{Blank, Nests, Turning, Written};
use kerfline_model::sheet::Side;
use kerfline_model::{Fix, Job, Length, PatchStep, Stock, Unit};
use kerfline_search::fixes::{self, Amendment};
use serde_json::json;

use self::easing::ease_rules;
use self::extra_stock::extra_stock;
use self::larger_stock::offer_larger_stock;
use crate::engine::QUARTER_TURNS;
use crate::fit_finder::FitFinder;

pub fn fix(job: &Job<Nests>, part_row: usize, finder: &FitFinder) -> Fix {
    let mut amendment = Amendment::new(job);
    if fixes::material_mismatch(job, part_row).is_some() {
        amendment.adopt_material(part_row);
        settle_grain(&mut amendment, part_row);
    }

    let stock_row = ease_rules(&mut amendment, part_row, finder)
        .unwrap_or_else(|| offer_larger_stock(&mut amendment, part_row));
    if fixes::ample_extra_stock(&amendment.job, [stock_row])[stock_row] > 0 {
        let extra = extra_stock(
            &amendment.job,
            part_row,
            stock_row,
            &mut finder.budget.borrow_mut(),
        );
        amendment.raise_counts(&extra);
    }

    // A library entry that is a bare quantity must become an object before it can take a field.
    let mut fix = amendment.into_fix();
    let part = &job.parts[part_row];
    let sets = |field: &str| {
        fix.patch
            .iter()
            .any(|step| step.path == part.path.join(field))
    };
    if let Written::Quantity(quantity) = part.shape.written
        && ["turning", "grain_along", "material", "thickness"]
            .into_iter()
            .any(sets)
    {
        fix.patch.insert(
            0,
            PatchStep::set(part.path.clone(), json!({"quantity": quantity})),
        );
    }
    fix
}

/// A part that changes its material meets other sheets, and either may then get a grain by default.
fn settle_grain(amendment: &mut Amendment<Nests>, part_row: usize) {
    let job = &mut amendment.job;
    let part = &mut job.parts[part_row];
    let serves = |stock: &&mut Stock<Blank>| stock.material.serves(&part.material);
    let sheets: Vec<_> = job.stock.iter_mut().filter(serves).collect();

    // The job can't tell a default from a stated "none", so this expects the stricter case.
    let may_be_silent = part.shape.turning == Turning::Only(QUARTER_TURNS.into());
    if may_be_silent && sheets.iter().any(|stock| stock.shape.grain.is_some()) {
        part.shape.grain_along.get_or_insert(Side::Width);
    }
    if part.shape.grain_along.is_some() {
        for stock in sheets {
            let usual = stock.shape.usual_grain();
            stock.shape.grain.get_or_insert(usual);
        }
    }
}

/// A tenth of a millimetre, or a sixty-fourth of an inch.
fn fine_step(unit: Unit) -> Length {
    if unit.is_imperial() {
        Length::of(1, Unit::In) / 64
    } else {
        Length::mm(1) / 10
    }
}

fn drop_grain(amendment: &mut Amendment<Nests>, part_row: usize) {
    let name = fixes::part_name(&amendment.job, part_row);
    let part = &mut amendment.job.parts[part_row];
    part.shape.grain_along = None;

    let step = PatchStep::set(part.path.join("grain_along"), "none");
    amendment.record(format!("{name} may lie across the grain."), [step]);
}
