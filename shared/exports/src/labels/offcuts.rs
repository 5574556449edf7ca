//! A sticky label for each offcut, with the id that it has in the store once its plan is recorded as cut.

use kerfline_model::plan::{LayoutDetail, Offcut, Plan, offcut_id};
use kerfline_model::words::counted;
use kerfline_model::{Kind, Length, Unit};
use kerfline_render::Font;
use kerfline_render::picture::Mark;
use kurbo::{Point, Rect};

use super::{CODE_SIDE, NAME_FONT, PADDING, SIZE_FONT, set_lines, source_text};
use crate::drawing::ink;
use crate::{Options, qr_code};

pub(super) struct OffcutLabel {
    id: String,
    size: String,
    notes: Vec<String>,
    /// What its QR code holds.
    code: String,
}

/// In cutting order. A plan that isn't stored can't be recorded as cut, so its offcuts have no ids.
pub(super) fn of_plan<K: Kind>(plan: &Plan<K>, options: &Options) -> Vec<OffcutLabel> {
    let mut labels = Vec::new();
    if plan.id.is_empty() {
        return labels;
    }

    let step = plan.first_step();
    let unit = step.job.unit();
    let mut stock_number = 0;
    for (index, layout) in step.layouts.iter().enumerate() {
        let offcuts = layout.detail.offcuts();
        for copy in 0..layout.count {
            stock_number += 1;
            let source = source_text(K::STOCK_NOUN, stock_number, index);

            for (number, offcut) in offcuts.iter().enumerate() {
                let material = step.job.material_of(layout).text(unit);
                let mut notes = vec![material, condition_text(offcut, unit), source.clone()];
                notes.extend(step.job.stock[layout.stock].location.clone());
                notes.retain(|note| !note.is_empty());

                let id = offcut_id(&plan.id, index, copy, number);
                let code = match &options.public_url {
                    Some(public_url) => format!("{public_url}/stock/{id}"),
                    None => id.clone(),
                };
                labels.push(OffcutLabel {
                    id,
                    size: size_text(offcut, unit),
                    notes,
                    code,
                });
            }
        }
    }
    labels
}

fn size_text(offcut: &Offcut, unit: Unit) -> String {
    match offcut {
        Offcut::Bar { length, .. } => unit.after(length.shop_text(unit)),
        Offcut::Blank { size, outline, .. } if !outline.is_empty() => {
            format!("within {}", unit.after(Length::sides_text(size, unit)))
        }
        Offcut::Sheet { size, .. } | Offcut::Blank { size, .. } => {
            unit.after(Length::sides_text(size, unit))
        }
    }
}

/// "grain along 1220, 2 defects".
fn condition_text(offcut: &Offcut, unit: Unit) -> String {
    let (size, grain, defects) = match offcut {
        Offcut::Bar { .. } => return String::new(),
        Offcut::Sheet {
            size,
            grain,
            defects,
        } => (size, grain, defects.len()),
        Offcut::Blank {
            size,
            grain,
            defects,
            ..
        } => (size, grain, defects.len()),
    };

    let grain = grain.map(|side| format!("grain along {}", size[side.axis()].shop_text(unit)));
    let defects = (defects > 0).then(|| counted(defects as u64, "defect"));
    Vec::from_iter(grain.into_iter().chain(defects)).join(", ")
}

impl OffcutLabel {
    /// The words on the left, and the code on the right.
    pub(super) fn marks(&self, inside: Rect, note_font: Font) -> Vec<Mark> {
        let width = inside.width() - CODE_SIDE - PADDING;
        let mut lines = vec![
            (format!("Offcut {}", self.id), NAME_FONT),
            (
                self.size.clone(),
                ink::shrunk_to_fit(SIZE_FONT, &self.size, width),
            ),
        ];
        for note in &self.notes {
            lines.push((note_font.shortened(note, width), note_font));
        }

        let (mut marks, _) = set_lines(lines, inside);
        let corner = Point::new(inside.x1 - CODE_SIDE, inside.y0);
        marks.extend(qr_code::draw(&self.code, corner, CODE_SIDE));
        marks
    }
}
