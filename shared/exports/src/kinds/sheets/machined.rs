//! A sheet plan as a laser, router or plasma table cuts it.

use kerfline_geometry::{Affine, Path, Rect, Region, rotation};
use kerfline_model::nest::Mark;
use kerfline_model::plan::Layout;
use kerfline_model::sheet::{Panel, SheetLayout, SheetPlacement, Sheets};
use kerfline_model::{Job, Length};

use super::sawing::{SheetArea, area_of_part};
use crate::cutting::{Machined, PlacedPart};
use crate::kinds::area;

impl Machined for Sheets {
    const SPACING_FIELDS: [&str; 2] = ["kerf", "trims"];

    fn contours(panel: &Panel) -> (Region, &[Mark]) {
        (
            Region::new(Path::rectangle(area([Length::ZERO; 2], panel.size)), []),
            &[],
        )
    }

    fn places(job: &Job<Sheets>, layout: &Layout<SheetLayout>) -> Vec<PlacedPart> {
        let place = |placed: &SheetPlacement| {
            let SheetArea { low, size } = area_of_part(job, placed);
            let Rect { x0, y0, x1, .. } = area(low, size);
            let motion = if placed.rotated {
                rotation(90.0).then_translate((x1, y0).into())
            } else {
                Affine::translate((x0, y0))
            };
            PlacedPart {
                item: placed.item,
                is_spare: false,
                motion,
                depth: 0,
            }
        };
        layout.detail.placements.iter().map(place).collect()
    }

    fn stock_outline(job: &Job<Sheets>, layout: &Layout<SheetLayout>) -> Path {
        Path::rectangle(area([Length::ZERO; 2], job.stock[layout.stock].shape.size))
    }

    fn keep_clear(job: &Job<Sheets>, layout: &Layout<SheetLayout>) -> Vec<Path> {
        let defects = job.stock[layout.stock].shape.defects.iter();
        let defects = defects.map(|it| area(it.corner(), it.size()));
        let offcuts = layout.detail.offcuts.iter();
        let offcuts = offcuts.map(|it| area([it.x, it.y], [it.width, it.height]));
        defects.chain(offcuts).map(Path::rectangle).collect()
    }

    fn least_gap(job: &Job<Sheets>) -> f64 {
        job.rules.kerf.in_mm()
    }

    fn shared_cut_width(job: &Job<Sheets>) -> Option<f64> {
        (job.rules.kerf == Length::ZERO).then_some(0.0)
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_pierce_keeps_clear_of_a_sheets_defects() {
        let defect = json!({"x": 100, "y": 200, "width": 30, "height": 40});
        let request = json!({
            "unit": "mm",
            "sheets": [{"width": 1000, "height": 800, "defects": [defect]}],
            "parts": [{"width": 300, "height": 200, "quantity": 1}],
        });
        let job = Job::<Sheets>::parse(request).unwrap();
        let layout: Layout<SheetLayout> = Layout::new(&job, 0, 1, SheetLayout::default());

        let kept_clear = Sheets::keep_clear(&job, &layout);
        let bounds: Vec<Rect> = kept_clear.iter().map(|path| path.bounds()).collect();
        assert_eq!(bounds, [Rect::new(100.0, 200.0, 130.0, 240.0)]);
    }
}
