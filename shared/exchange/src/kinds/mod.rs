//! What each kind of plan adds to the table, the text and the drawing.

mod bars;
mod loads;
mod nests;
mod sheets;

use kerfline_model::report::{Layout, Report};
use kerfline_model::{Decimal, Job, Kind, Length, Unit};

use crate::Plan;
use crate::svg::Canvas;
use crate::table::Entry;

pub(crate) trait Presented: Kind {
    /// For a plan that has no name.
    const TITLE: &str;
    /// The table's columns for sizes and places. Sizes come first.
    const COLUMNS: &[&str];

    /// The settings that the person doing the work must match.
    fn rules_text(job: &Job<Self>) -> String;

    /// What the plan takes beside its stock.
    fn supplies(_report: &Report<Self::Detail>) -> Vec<String> {
        Vec::new()
    }

    /// A part's size, under the first of [`Presented::COLUMNS`].
    fn part_cells(part: &Self::PartShape, unit: Unit) -> Vec<String>;

    fn entries(job: &Job<Self>, layout: &Layout<Self::Detail>) -> Vec<Entry>;

    /// What to do with one piece of stock, a line for each step.
    fn steps(job: &Job<Self>, layout: &Layout<Self::Detail>) -> Vec<String>;

    /// Draws a layout downward from `top`, and returns where it ends.
    fn draw(plan: &Plan<Self>, layout: &Layout<Self::Detail>, canvas: &mut Canvas, top: f64) -> f64;
}

/// A length from a report that has passed the checker.
fn length(decimal: &Decimal, unit: Unit) -> Length {
    decimal.length(unit).unwrap_or_default()
}

/// The most ticks that any stock used has along one side. All of a plan's layouts are drawn to one scale.
fn longest_stock<K: Presented>(plan: &Plan<K>, side: impl Fn(&K::StockShape) -> Length) -> f64 {
    let sides = plan.report.layouts.iter().map(|layout| side(&plan.job.stock[layout.stock].shape).0);
    sides.max().unwrap_or(1) as f64
}

/// What a layout holds, in words, for the parts too small to label.
fn contents<K: Kind>(job: &Job<K>, layout: &Layout<K::Detail>) -> impl Iterator<Item = String> {
    layout.items.iter().map(|held| {
        let size = K::part_text(&job.parts[held.item].shape, job.unit());
        format!("{} of {} ({size})", held.quantity, job.part_name(held.item))
    })
}
