//! Sheets of sticky labels, whatever is printed on them.

use kerfline_render::Font;
use kerfline_render::picture::{Mark, Picture};
use kurbo::{Point, Rect, Size, Vec2};

use crate::{Export, ExportError};

/// A millimetre, in points.
pub(crate) const MM: f64 = 72.0 / 25.4;

/// A sheet of labels, centred on the paper.
pub(crate) struct Stationery {
    pub label: Size,
    pub columns: usize,
    pub rows: usize,
    pub column_gap: f64,
    pub note_font: Font,
}

impl Stationery {
    /// Pages of these labels, or one blank page if there are none. `draw` fills a label's area.
    pub(crate) fn pdf<L>(
        &self,
        title: &str,
        paper: Size,
        labels: &[L],
        draw: impl Fn(&L, Rect) -> Vec<Mark>,
    ) -> Result<Export, ExportError> {
        let marks = |(index, label): (usize, &L)| draw(label, self.area(index, paper));
        let page = |labels: &[L]| Picture {
            size: paper,
            marks: labels.iter().enumerate().flat_map(marks).collect(),
        };

        let blank = labels.is_empty().then(|| page(&[]));
        let pages = labels.chunks(self.columns * self.rows).map(page);
        let pdf = kerfline_render::pdf_of_pictures(title, pages.chain(blank))?;
        Ok(Export::plain(pdf))
    }

    fn area(&self, index: usize, paper: Size) -> Rect {
        let pitch = self.label.to_vec2() + Vec2::new(self.column_gap, 0.0);
        let all = Size::new(
            pitch.x * self.columns as f64 - self.column_gap,
            pitch.y * self.rows as f64,
        );
        let place = Point::new(
            pitch.x * (index % self.columns) as f64,
            pitch.y * (index / self.columns) as f64,
        );
        Rect::from_origin_size(place + (paper - all).to_vec2() / 2.0, self.label)
    }
}
