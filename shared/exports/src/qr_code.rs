//! Draws a QR code.

use kerfline_render::picture::{Mark, Pen};
use kurbo::{Affine, BezPath, Point, Vec2};
use qrcodegen::{Mask, QrCode, QrCodeEcc, QrSegment, Version};

/// What a code of 33 squares holds beside its character set. A larger one is too fine for a phone.
const MOST_BYTES: usize = 61;
/// The number by which a code says that its text is UTF-8.
const UTF8_ECI: u32 = 26;
/// Draws one row of squares, in a picture whose squares have a side of 1.
const ROW_PEN: Pen = Pen {
    colour: [0; 3],
    width: 1.0,
};

/// As much of the text as a label's code has room for.
pub(crate) fn shortened(content: &str) -> &str {
    &content[..content.floor_char_boundary(MOST_BYTES)]
}

/// A code with this side and its top left at `corner`. `None` if the text is too long for any code.
pub(crate) fn draw(content: &str, corner: Point, side: f64) -> Option<Mark> {
    let character_set = (!content.is_ascii()).then(|| QrSegment::make_eci(UTF8_ECI));
    let segments: Vec<_> = character_set
        .into_iter()
        .chain([QrSegment::make_bytes(content.as_bytes())])
        .collect();

    // Any mask is valid, and choosing the best would take most of the export's time.
    let mask = Some(Mask::new(0));
    let code = QrCode::encode_segments_advanced(
        &segments,
        QrCodeEcc::Medium,
        Version::MIN,
        Version::MAX,
        mask,
        true,
    )
    .ok()?;

    // Each run of dark squares is one stroke.
    let mut strokes = BezPath::new();
    for y in 0..code.size() {
        for x in 0..=code.size() {
            match (code.get_module(x - 1, y), code.get_module(x, y)) {
                (false, true) => strokes.move_to((f64::from(x), f64::from(y))),
                (true, false) => strokes.line_to((f64::from(x), f64::from(y))),
                _ => {}
            }
        }
    }

    let square = side / f64::from(code.size());
    let to_page =
        Affine::scale(square).then_translate(corner.to_vec2() + Vec2::new(0.0, square / 2.0));
    let code = Mark::Shape(strokes, ROW_PEN.into());
    Some(Mark::Moved(vec![code], to_page))
}
