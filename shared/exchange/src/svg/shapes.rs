//! Outlines with arcs and holes, on the canvas.

use kerfline_geometry::{Affine, Path, Point, scale_of};
use kerfline_model::nest::Piece;

use super::{Canvas, Fill, Pen};

/// SVG's path data, to a hundredth of a pixel at this scale. An arc goes in halves, which its radius can't unsettle.
fn data<'a>(paths: impl IntoIterator<Item = &'a Path>, pixels_per_unit: f64) -> String {
    let places = (pixels_per_unit.log10() + 2.0).ceil().clamp(0.0, 9.0) as usize;
    let pair = |Point { x, y }: Point| format!("{x:.places$} {y:.places$}");
    let mut data = String::new();
    for path in paths {
        data.extend(path.points().take(1).map(|start| format!("M{}", pair(start))));
        for segment in path.segments() {
            data += &match segment.arc() {
                None => format!("L{}", pair(segment.to)),
                Some(arc) => {
                    let bend = format!("A{0:.places$} {0:.places$} 0 0 {1}", arc.radius, u8::from(arc.sweep > 0.0));
                    format!("{bend} {}{bend} {}", pair(segment.at(0.5)), pair(segment.to))
                }
            };
        }
        data.extend(path.closed.then_some('Z'));
    }
    data
}

impl Canvas {
    pub fn shape(&mut self, outline: &Path, to_page: Affine, fill: Fill) {
        let (data, colour) = (data([&outline.transformed(to_page)], 1.0), fill.colour());
        self.elements.push(format!(r#"<path d="{data}" fill="{colour}" {}/>"#, Pen::OUTLINE.attributes()));
    }

    /// Places a part, whose shape is written the first time. Every copy must have one scale.
    pub fn copy(&mut self, item: usize, piece: &Piece, to_page: Affine, fill: Fill) {
        let scale = scale_of(to_page);
        if self.defined.insert(item) {
            let pen = |pen: Pen| Pen { width: pen.width / scale, ..pen }.attributes();
            let body = format!(
                r#"<path d="{}" fill-rule="evenodd" {}/>"#,
                data(piece.region.contours(), scale),
                pen(Pen::OUTLINE)
            );
            let marks = Some(data(piece.marks.iter().map(|mark| &mark.path), scale)).filter(|data| !data.is_empty());
            let marks =
                marks.map(|data| format!(r#"<path d="{data}" fill="none" {}/>"#, pen(Pen::MARK))).unwrap_or_default();
            self.elements.push(format!(r#"<defs><g id="part{item}">{body}{marks}</g></defs>"#));
        }
        let matrix = to_page.as_coeffs().map(|part| (part as f32).to_string()).join(" ");
        self.elements
            .push(format!(r##"<use href="#part{item}" transform="matrix({matrix})" fill="{}"/>"##, fill.colour()));
    }
}
