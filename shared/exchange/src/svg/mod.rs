//! A plan as one drawing: what to buy, then each layout to scale.

mod canvas;
mod frame;
mod shapes;

pub(crate) use canvas::{Canvas, Fill, Pen, TextStyle};
pub(crate) use frame::{Area, Frame};

use crate::kinds::Presented;
use crate::{Plan, text};

/// The width that layouts are scaled to, in pixels.
pub(crate) const CONTENT_WIDTH: f64 = 1000.0;
const MARGIN: f64 = 24.0;
const SECTION_GAP: f64 = 18.0;

pub(crate) fn drawing<K: Presented>(steps: &[Plan<K>]) -> String {
    let (mut canvas, mut y) = (Canvas::default(), 0.0);
    for (index, plan) in steps.iter().enumerate() {
        y = match index {
            0 => draw_step(plan, plan.report.name.as_deref().unwrap_or(K::TITLE), &mut canvas, y),
            _ => draw_step(plan, &format!("Step {}", index + 1), &mut canvas, y + 2.0 * SECTION_GAP),
        };
    }
    canvas.finish(Area { x: -MARGIN, y: -MARGIN, width: CONTENT_WIDTH + 2.0 * MARGIN, height: y + 2.0 * MARGIN })
}

/// Returns where it ends.
fn draw_step<K: Presented>(plan: &Plan<K>, title: &str, canvas: &mut Canvas, top: f64) -> f64 {
    let report = &plan.report;
    let mut y = canvas.paragraph(top, title, TextStyle::TITLE);
    for line in [report.summary.clone(), text::rules(plan)].into_iter().chain(text::shopping_list(plan)) {
        y = canvas.paragraph(y, &line, TextStyle::BODY);
    }
    for line in text::left_out(plan) {
        y = canvas.paragraph(y, &format!("Left out: {line}"), TextStyle::ALERT);
    }
    for (index, layout) in report.layouts.iter().enumerate() {
        y = canvas.paragraph(y + SECTION_GAP, &text::layout_heading(plan, index, layout), TextStyle::HEADING);
        y = K::draw(plan, layout, canvas, y);
    }
    y
}
