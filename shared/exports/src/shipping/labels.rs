//! A label for each filled pallet and carton, four to a page.

use kerfline_model::load::{Loads, SpaceKind};
use kerfline_model::plan::Plan;
use kerfline_model::words::one_line;
use kerfline_render::Font;
use kerfline_render::picture::{Anchor, Mark};
use kurbo::{Point, Rect, Size};

use super::{Package, packages};
use crate::drawing::ink::{self, OUTLINE};
use crate::stationery::{MM, Stationery};
use crate::{Export, ExportError, Options, paper, qr_code};

const PADDING: f64 = 12.0;
const CODE_SIDE: f64 = 22.0 * MM;
/// Large enough to read from a forklift.
const NUMBER_FONT: Font = Font::bold(38.0);
const HEADING_FONT: Font = Font::bold(15.0);
/// These two are multiples of the font size.
const LINE_PITCH: f64 = 1.3;
const BASELINE: f64 = 0.95;

const AVERY_L7169: Stationery = Stationery {
    label: Size::new(99.1 * MM, 139.0 * MM),
    columns: 2,
    rows: 2,
    column_gap: 2.5 * MM,
    note_font: Font::regular(11.0),
};
const AVERY_5168: Stationery = Stationery {
    label: Size::new(252.0, 360.0),
    columns: 2,
    rows: 2,
    column_gap: 36.0,
    note_font: Font::regular(10.0),
};

/// Sets lines one below another.
struct Lines {
    /// What is still free.
    room: Rect,
    marks: Vec<Mark>,
}

pub(crate) fn pdf(plan: &Plan<Loads>, _: &Options) -> Result<Export, ExportError> {
    let first_step = plan.first_step();
    let unit = first_step.job.unit();
    let paper = paper::paper_for(unit);
    let stationery = if unit.is_imperial() {
        AVERY_5168
    } else {
        AVERY_L7169
    };

    // Each with how many its step has. Vehicles get labels only in a plan that fills nothing else.
    let steps = packages(plan.steps());
    let mut labelled: Vec<(&Package, usize)> = steps
        .iter()
        .flat_map(|step| step.iter().map(|package| (package, step.len())))
        .collect();
    let is_package = |(package, _): &(&Package, usize)| package.kind() != SpaceKind::Vehicle;
    if labelled.iter().any(is_package) {
        labelled.retain(is_package);
    }

    let title = paper::title(first_step);
    stationery.pdf(&title, paper, &labelled, |&(package, total), area| {
        label(package, total, area.inset(-PADDING), stationery.note_font)
    })
}

fn label(package: &Package, total: usize, inside: Rect, font: Font) -> Vec<Mark> {
    let job = package.job;
    let order = job.order_of(package.layout);
    let plan_name = job.settings.name.as_deref();
    let mut lines = Lines {
        room: inside,
        marks: Vec::new(),
    };

    lines.add_whole(&package.name(), NUMBER_FONT);
    let of_total = format!("{} of {total}", package.number);
    let space = job.stock[package.layout.stock].label.as_deref();
    let about = [Some(of_total.as_str()), space, plan_name];
    lines.add(
        &Vec::from_iter(about.into_iter().flatten()).join(" · "),
        font,
    );
    for heading in headings(package) {
        lines.add(&heading, HEADING_FONT);
    }
    lines.rule();

    let foot_top = inside.y1 - CODE_SIDE;
    lines.room.y1 = foot_top - PADDING;
    add_contents(&mut lines, package, font);

    lines.room.y0 = foot_top - PADDING;
    lines.rule();
    lines.room = Rect::new(
        inside.x0,
        foot_top,
        inside.x1 - CODE_SIDE - PADDING,
        inside.y1,
    );
    if let Some([net, gross]) = package.weights() {
        lines.add_whole(&format!("Gross {gross}"), HEADING_FONT);
        lines.add_whole(&format!("Net {net}"), font);
    }
    lines.add_whole(&package.size(), font);

    let name = package.name();
    let code = [Some(name.as_str()), order, plan_name].map(Option::unwrap_or_default);
    let code = one_line(&code.join(";"));
    let code = qr_code::shortened(&code);
    let corner = Point::new(inside.x1 - CODE_SIDE, foot_top);
    lines.marks.extend(qr_code::draw(code, corner, CODE_SIDE));
    lines.marks
}

/// Whom the package is for, and where it goes.
fn headings(package: &Package) -> Vec<String> {
    let job = package.job;
    let held = package.layout.items.iter();
    let first_stop = held
        .filter_map(|held| job.parts[held.item].shape.stop)
        .min();

    let headings = [
        job.order_of(package.layout)
            .map(|order| format!("Order {order}")),
        first_stop.map(|stop| format!("Stop {stop}")),
        package
            .goes_in
            .as_ref()
            .map(|outer| format!("Goes in {}", outer.to_lowercase())),
    ];
    headings.into_iter().flatten().collect()
}

fn add_contents(lines: &mut Lines, package: &Package, font: Font) {
    let mut contents = package.contents();
    let most = ((lines.room.height() / (LINE_PITCH * font.size)) as usize).max(1);
    let mut more = 0;
    if contents.len() > most {
        more = contents.split_off(most - 1).len();
    }

    for content in contents {
        lines.add(&format!("{} × {}", content.quantity, content.name), font);
    }
    if more > 0 {
        lines.add(&format!("… and {more} more in the packing list"), font);
    }
}

impl Lines {
    /// Cut short if it is too long.
    fn add(&mut self, words: &str, font: Font) {
        self.add_whole(&font.shortened(&one_line(words), self.room.width()), font);
    }

    /// Made smaller if it is too long.
    fn add_whole(&mut self, words: &str, font: Font) {
        let at = (self.room.x0, self.room.y0 + BASELINE * font.size);
        let fitting = ink::shrunk_to_fit(font, words, self.room.width());
        self.marks
            .push(Mark::Text(ink::text(words, at, Anchor::Start, fitting)));
        self.room.y0 += LINE_PITCH * font.size;
    }

    fn rule(&mut self) {
        let y = self.room.y0 + PADDING / 2.0;
        self.marks
            .push(ink::line((self.room.x0, y), (self.room.x1, y), OUTLINE));
        self.room.y0 += PADDING;
    }
}
