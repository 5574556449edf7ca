//! A label for each part, in the order in which the parts are cut.

use kerfline_model::plan::Step;
use kerfline_model::sheet::Edges;
use kerfline_model::words::one_line;
use kerfline_model::{Job, Part};
use kerfline_render::Font;
use kerfline_render::picture::{Anchor, Mark};
use kurbo::{Point, Rect, Size, Vec2};

use super::{CODE_SIDE, LINE_PITCH, NAME_FONT, PADDING, SIZE_FONT, set_lines, source_text};
use crate::drawing::{Role, ink};
use crate::kinds::Presented;
use crate::{qr_code, text};

const BAND_WIDTH: f64 = 2.0;
/// These three are multiples of the font size.
const COUNT_BASELINE: f64 = 1.25;
const SMALL_WIDE_PART: Size = Size::new(2.0, 1.1);
const SMALL_TALL_PART: Size = Size::new(0.8, 1.3);

pub(super) struct PartLabel {
    item: usize,
    /// "#3".
    number: String,
    name: String,
    /// The part's size, with its unit.
    size: String,
    /// "3 of 10", or "spare".
    count: String,
    /// "Sheet 4, layout 2".
    source: String,
}

impl PartLabel {
    fn new<K: Presented>(job: &Job<K>, item: usize, count: String, source: String) -> PartLabel {
        let part = &job.parts[item];
        let unit = job.unit();
        let name = one_line(part.label.as_deref().unwrap_or_default());
        PartLabel {
            item,
            number: text::part_number(job, item),
            name,
            size: unit.after(K::part_text(&part.shape, unit)),
            count,
            source,
        }
    }

    pub(super) fn marks<K: Presented>(
        &self,
        step: &Step<K>,
        inside: Rect,
        note_font: Font,
    ) -> Vec<Mark> {
        let mut marks = wording(step, self, inside, note_font);
        marks.extend(count_and_code(self, inside));
        marks
    }
}

pub(super) fn in_cutting_order<K: Presented>(step: &Step<K>) -> Vec<PartLabel> {
    let mut totals: Vec<u32> = step
        .job
        .parts
        .iter()
        .map(|part| part.quantity + part.already_cut())
        .collect();
    for left in &step.unplaced {
        totals[left.item] -= left.quantity;
    }

    let mut labels = Vec::new();
    let mut numbers: Vec<_> = step.job.parts.iter().map(Part::piece_numbers).collect();
    let mut stock_number = 0;
    for (index, layout) in step.layouts.iter().enumerate() {
        let order = K::cutting_order(&step.job, layout);
        for _ in 0..layout.count {
            stock_number += 1;
            for role in &order {
                let (item, count) = match *role {
                    Role::Part(item) => {
                        let number = numbers[item].next().unwrap_or_default();
                        (item, format!("{number} of {}", totals[item]))
                    }
                    Role::Spare(item) => (item, "spare".to_owned()),
                    _ => continue,
                };
                let source = source_text(K::STOCK_NOUN, stock_number, index);
                labels.push(PartLabel::new(&step.job, item, count, source));
            }
        }
    }

    labels
}

/// The words, on the left.
fn wording<K: Presented>(
    step: &Step<K>,
    label: &PartLabel,
    inside: Rect,
    note_font: Font,
) -> Vec<Mark> {
    let part = &step.job.parts[label.item];
    let unit = step.job.unit();
    let banding = K::banding(&part.shape);
    let width = inside.width() - CODE_SIDE - PADDING;
    let band = (banding != Edges::default()).then(|| format!("band {}", text::edge_names(banding)));
    let mut notes = vec![part.material.text(unit)];
    notes.extend(K::label_notes(&part.shape, unit));
    notes.push(label.source.clone());
    notes.retain(|note| !note.is_empty());

    // One line is always kept for the part's name. The plan's name comes last, so it is left off a crowded label.
    let notes_height = inside.height() - LINE_PITCH * (NAME_FONT.size + SIZE_FONT.size);
    let note_count = notes.len() + usize::from(band.is_some());
    let fitting_size = |count: usize| notes_height / (LINE_PITCH * count as f64);
    if fitting_size(note_count + 1) >= note_font.size {
        notes.extend(step.job.settings.name.clone());
    }
    notes.extend(band.clone());
    let note_font = Font::regular(note_font.size.min(fitting_size(notes.len())));

    let size_font = ink::shrunk_to_fit(SIZE_FONT, &label.size, width);
    let mut lines = vec![(label.size.clone(), size_font)];
    for note in &notes {
        // A size is never cut short, but a name may be.
        let is_name =
            *note == part.material.text(unit) || Some(note) == step.job.settings.name.as_ref();
        let line = if is_name {
            (note_font.shortened(note, width), note_font)
        } else {
            (note.clone(), ink::shrunk_to_fit(note_font, note, width))
        };
        lines.push(line);
    }

    let spare_height =
        inside.height() - LINE_PITCH * lines.iter().map(|(_, font)| font.size).sum::<f64>();
    let title = format!("{} {}", label.number, label.name);
    let title = title_lines(
        &title,
        width,
        (spare_height / (LINE_PITCH * NAME_FONT.size)) as usize,
    );

    let title = title.into_iter().map(|line| (line, NAME_FONT));
    let (mut marks, bottom) = set_lines(title.chain(lines), inside);
    if let Some(band) = band {
        let corner = (
            inside.x0 + note_font.width(&band) + PADDING / 2.0,
            bottom - LINE_PITCH * note_font.size,
        );
        let small_part = if K::is_taller_than_wide(&part.shape) {
            SMALL_TALL_PART
        } else {
            SMALL_WIDE_PART
        };
        marks.extend(banded_edges(
            Rect::from_origin_size(corner, small_part * note_font.size),
            banding,
        ));
    }
    marks
}

/// The code, on the right, with the count below it.
fn count_and_code(label: &PartLabel, inside: Rect) -> impl Iterator<Item = Mark> + use<> {
    let PartLabel {
        number,
        name,
        size,
        count,
        ..
    } = label;

    let corner = Point::new(inside.x1 - CODE_SIDE, inside.y0);
    let below = corner + Vec2::new(CODE_SIDE / 2.0, CODE_SIDE + COUNT_BASELINE * NAME_FONT.size);
    let written = ink::text(
        count,
        below,
        Anchor::Middle,
        ink::shrunk_to_fit(NAME_FONT, count, CODE_SIDE),
    );

    let content = format!("{number};{count};{};{name}", size.replace(" × ", "x"));
    let content = qr_code::shortened(&content);
    std::iter::once(Mark::Text(written)).chain(qr_code::draw(content, corner, CODE_SIDE))
}

/// The part in small, with its width across and its banded edges thick.
fn banded_edges(area: Rect, banding: Edges) -> impl Iterator<Item = Mark> {
    let part = area.inset(-BAND_WIDTH / 2.0);
    let bands = ink::banding(part.inset(2.0 * BAND_WIDTH), banding, BAND_WIDTH);
    std::iter::once(Mark::Rectangle(part, ink::SAW_LINE.into())).chain(bands)
}

/// At least one, and the last is cut short if there would be too many.
fn title_lines(title: &str, width: f64, most: usize) -> Vec<String> {
    let mut lines: Vec<String> = NAME_FONT
        .wrapped(title, width)
        .into_iter()
        .map(str::to_owned)
        .collect();
    let rest = lines.split_off(most.clamp(1, lines.len()) - 1).join(" ");
    lines.push(NAME_FONT.shortened(&rest, width));
    lines
}
