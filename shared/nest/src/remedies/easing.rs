//! Lets a part onto the stock that there is, by easing its turning, its grain or the edge spacing.

use kerfline_model::nest::{Nests, Turning, Written};
use kerfline_model::{Job, Length, PatchStep, Pointer};
use kerfline_search::fixes::{self, Amendment};

use super::{drop_grain, fine_step};
use crate::engine::QUARTER_TURNS;
use crate::fit::Outline;
use crate::fit_finder::FitFinder;
use crate::grain::OrderGrain;
use crate::misfits::{holder, stock_types_for};
use crate::stock_type::with_edge_gap;

/// Whether an easing of the rules may lower the edge spacing.
#[derive(Clone, Copy)]
enum EdgeSpacing {
    Kept,
    Lowered,
}

/// Makes the first easing that lets the row onto a sheet, and gives that sheet's row. The mildest come first.
pub fn ease_rules(
    amendment: &mut Amendment<Nests>,
    part_row: usize,
    finder: &FitFinder,
) -> Option<usize> {
    let job = &amendment.job;
    let given = &job.parts[part_row].shape;
    let stock_types = stock_types_for(job, part_row, finder);
    let quarter = Some(Turning::Only(QUARTER_TURNS.into()));
    let easings = [
        (None, EdgeSpacing::Kept),
        (quarter.clone(), EdgeSpacing::Kept),
        (None, EdgeSpacing::Lowered),
        (Some(Turning::Any), EdgeSpacing::Kept),
        (quarter, EdgeSpacing::Lowered),
        (Some(Turning::Any), EdgeSpacing::Lowered),
    ];

    let grain = OrderGrain::of(job, &job.parts[part_row].material);
    let attempt = |grain: OrderGrain, (turning, edge): &(Option<Turning>, EdgeSpacing)| {
        let mut part = given.clone();
        part.turning = turning.clone().unwrap_or(part.turning);
        let outline = Outline::new(&part, grain);
        let holder_at = |edge_spacing: Length| {
            let stock_types = with_edge_gap(&stock_types, edge_spacing.in_mm());
            holder(finder, &outline, &stock_types).map(|stock_row| (edge_spacing, stock_row))
        };

        let (edge_spacing, stock_row) = match edge {
            EdgeSpacing::Kept => holder_at(job.rules.edge_spacing)?,
            EdgeSpacing::Lowered => widest_edge(job, holder_at)?,
        };
        Some((turning.clone(), edge_spacing, stock_row))
    };
    let mildest = |grain| easings.iter().find_map(|easing| attempt(grain, easing));

    let with_grain = mildest(grain);
    let drops_grain = with_grain.is_none() && given.grain_along.is_some();
    let (turning, edge_spacing, stock_row) = if drops_grain {
        mildest(OrderGrain::default())?
    } else {
        with_grain?
    };

    if drops_grain {
        drop_grain(amendment, part_row);
    }
    if let Some(turning) = turning {
        allow_turning(amendment, part_row, turning);
    }
    if edge_spacing < amendment.job.rules.edge_spacing {
        amendment.job.rules.edge_spacing = edge_spacing;
        let unit = amendment.job.unit();
        let at = Pointer::to("edge_spacing");
        let sentence = format!(
            "Lower the edge spacing to {}.",
            edge_spacing.shop_text(unit)
        );
        amendment.record(sentence, [PatchStep::set(at, edge_spacing.decimal(unit).0)]);
    }
    Some(stock_row)
}

/// The widest edge spacing below the job's at which some stock row holds the part, and that row.
fn widest_edge(
    job: &Job<Nests>,
    holder_at: impl Fn(Length) -> Option<(Length, usize)>,
) -> Option<(Length, usize)> {
    let step = fine_step(job.unit());
    let mut fits = 0;
    let mut too_wide = (job.rules.edge_spacing.0 + step.0 - 1) / step.0;
    if too_wide <= 0 {
        return None;
    }

    let mut best = holder_at(Length::ZERO)?;
    while too_wide - fits > 1 {
        let middle = (fits + too_wide) / 2;
        match holder_at(step * middle) {
            Some(found) => {
                best = found;
                fits = middle;
            }
            None => too_wide = middle,
        }
    }

    Some(best)
}

fn allow_turning(amendment: &mut Amendment<Nests>, part_row: usize, turning: Turning) {
    let (name, words) = if turning == Turning::Any {
        ("any", "to any angle")
    } else {
        ("quarter", "by quarter turns")
    };

    let sentence = format!(
        "{} may be turned {words}.",
        fixes::part_name(&amendment.job, part_row)
    );
    let part = &mut amendment.job.parts[part_row];
    let mut steps = Vec::new();
    if part.shape.written == Written::WithRotations {
        steps.push(PatchStep::remove(part.path.join("rotations")));
    }
    steps.push(PatchStep::set(part.path.join("turning"), name));
    part.shape.turning = turning;
    amendment.record(sentence, steps);
}
