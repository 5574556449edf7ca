//! The sticky labels of a plan for cutting: one for each part, and then one for each offcut.

mod offcuts;
mod parts;

use kerfline_model::plan::Plan;
use kerfline_render::Font;
use kerfline_render::picture::{Anchor, Mark};
use kurbo::{Rect, Size};
use offcuts::OffcutLabel;
use parts::PartLabel;

use crate::drawing::ink;
use crate::kinds::Presented;
use crate::stationery::{MM, Stationery};
use crate::{Export, ExportError, Options, paper};

/// Printers miss by a millimetre or two.
const PADDING: f64 = 6.5;
const CODE_SIDE: f64 = 17.0 * MM;
const NAME_FONT: Font = Font::bold(8.5);
const SIZE_FONT: Font = Font::bold(11.0);
/// These two are multiples of the font size.
const LINE_PITCH: f64 = 1.17;
const BASELINE: f64 = 0.9;

const AVERY_L7160: Stationery = Stationery {
    label: Size::new(63.5 * MM, 38.1 * MM),
    columns: 3,
    rows: 7,
    column_gap: 2.54 * MM,
    note_font: Font::regular(8.0),
};
const AVERY_5160: Stationery = Stationery {
    label: Size::new(189.0, 72.0),
    columns: 3,
    rows: 10,
    column_gap: 9.0,
    note_font: Font::regular(6.5),
};

enum Label {
    Part(PartLabel),
    Offcut(OffcutLabel),
}

pub(crate) fn pdf<K: Presented>(plan: &Plan<K>, options: &Options) -> Result<Export, ExportError> {
    let step = plan.first_step();
    let unit = step.job.unit();
    let paper = paper::paper_for(unit);
    let stationery = if unit.is_imperial() {
        AVERY_5160
    } else {
        AVERY_L7160
    };

    let parts = parts::in_cutting_order(step).into_iter().map(Label::Part);
    let offcuts = offcuts::of_plan(plan, options)
        .into_iter()
        .map(Label::Offcut);
    let labels: Vec<Label> = parts.chain(offcuts).collect();
    stationery.pdf(&paper::title(step), paper, &labels, |label, area| {
        let inside = area.inset(-PADDING);
        match label {
            Label::Part(label) => label.marks(step, inside, stationery.note_font),
            Label::Offcut(label) => label.marks(inside, stationery.note_font),
        }
    })
}

/// "sheet 4, layout 2": the piece of stock that a part or an offcut comes from.
fn source_text(stock_noun: &str, stock_number: u32, layout_index: usize) -> String {
    format!("{stock_noun} {stock_number}, layout {}", layout_index + 1)
}

/// Sets lines one below another, from the top left of `inside`. Also gives the y at which they end.
fn set_lines(lines: impl IntoIterator<Item = (String, Font)>, inside: Rect) -> (Vec<Mark>, f64) {
    let mut marks = Vec::new();
    let mut top = inside.y0;
    for (words, font) in lines {
        let at = (inside.x0, top + BASELINE * font.size);
        marks.push(Mark::Text(ink::text(&words, at, Anchor::Start, font)));
        top += LINE_PITCH * font.size;
    }
    (marks, top)
}
