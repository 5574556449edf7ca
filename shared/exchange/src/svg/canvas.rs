//! The few SVG shapes that plans are drawn with. All text is escaped here.

use std::collections::BTreeSet;

use kerfline_model::words::{one_line, shortened};
use quick_xml::escape::escape;

use super::{Area, CONTENT_WIDTH};

/// Light enough for black text, on paper too.
const PART_COLOURS: [&str; 10] =
    ["#cfe3f5", "#fbe0b8", "#d3ecc9", "#f6d2d2", "#e2d8f2", "#fbf3b5", "#c9ece8", "#f3d6ea", "#e4dccb", "#d6dcfa"];
/// A generous mean width of a sans-serif letter, as a share of the font's size.
const LETTER_WIDTH: f64 = 0.58;
const LINE_HEIGHT: f64 = 1.45;
const LABEL_SIZES: [f64; 4] = [13.0, 11.0, 9.0, 7.0];
const INK: &str = "#1f2933";

#[derive(Clone, Copy)]
pub(crate) enum Fill {
    Part(usize),
    Waste,
    Offcut,
    Unusable,
}

#[derive(Clone, Copy)]
pub(crate) struct Pen {
    pub colour: &'static str,
    pub width: f64,
}

#[derive(Clone, Copy)]
pub(crate) struct TextStyle {
    size: f64,
    attributes: &'static str,
}

impl TextStyle {
    pub const TITLE: TextStyle = TextStyle { size: 22.0, attributes: r#" font-weight="bold""# };
    pub const HEADING: TextStyle = TextStyle { size: 15.0, attributes: r#" font-weight="bold""# };
    pub const BODY: TextStyle = TextStyle { size: 13.0, attributes: "" };
    pub const ALERT: TextStyle = TextStyle { size: 13.0, attributes: r##" fill="#b42318""## };
}

impl Fill {
    pub(super) fn colour(self) -> &'static str {
        match self {
            Fill::Part(row) => PART_COLOURS[row % PART_COLOURS.len()],
            Fill::Waste => "#b8bec6",
            Fill::Offcut => "#fff",
            Fill::Unusable => "#59616b",
        }
    }
}

impl Pen {
    pub const MARK: Pen = Pen { colour: "#1d4ed8", width: 0.6 };
    pub const BANDING: Pen = Pen { colour: INK, width: 2.5 };
    pub(super) const OUTLINE: Pen = Pen { colour: INK, width: 0.7 };

    pub(super) fn attributes(self) -> String {
        format!(r#"stroke="{}" stroke-width="{}""#, self.colour, self.width)
    }
}

#[derive(Default)]
pub(crate) struct Canvas {
    pub(super) elements: Vec<String>,
    /// The parts whose shapes have been written, for copies to point to.
    pub(super) defined: BTreeSet<usize>,
}

impl Canvas {
    pub fn rectangle(&mut self, Area { x, y, width, height }: Area, fill: Fill) {
        let colour = fill.colour();
        let outline = Pen::OUTLINE.attributes();
        self.elements.push(format!(
            r#"<rect x="{x:.2}" y="{y:.2}" width="{width:.2}" height="{height:.2}" fill="{colour}" {outline}/>"#
        ));
    }

    pub fn line(&mut self, [x1, y1]: [f64; 2], [x2, y2]: [f64; 2], pen: Pen) {
        let pen = pen.attributes();
        self.elements.push(format!(r#"<line x1="{x1:.2}" y1="{y1:.2}" x2="{x2:.2}" y2="{y2:.2}" {pen}/>"#));
    }

    /// A cut's number, or a letter, in a ring.
    pub fn badge(&mut self, [x, y]: [f64; 2], mark: impl ToString) {
        let outline = Pen::OUTLINE.attributes();
        self.elements.push(format!(r##"<circle cx="{x:.2}" cy="{y:.2}" r="7" fill="#fff" {outline}/>"##));
        self.centred(Area { x, y, width: 0.0, height: 0.0 }, &[mark.to_string()], 8.5, false);
    }

    /// Writes text across the page from `top`, wrapped at spaces. Returns where it ends.
    pub fn paragraph(&mut self, mut top: f64, text: &str, style: TextStyle) -> f64 {
        let most_letters = (CONTENT_WIDTH / (style.size * LETTER_WIDTH)) as usize;
        for line in textwrap::wrap(&one_line(text), most_letters) {
            let (size, attributes, baseline) = (style.size, style.attributes, top + style.size);
            let line = escape(line);
            self.elements.push(format!(r#"<text y="{baseline:.2}" font-size="{size}"{attributes}>{line}</text>"#));
            top += size * LINE_HEIGHT;
        }
        top
    }

    /// Centres a name over a size, as large as fits, turned if the area is tall. The size is the last to be dropped.
    pub fn label(&mut self, area: Area, name: &str, size_text: &str) {
        let name = one_line(name);
        let ways = [(false, area.width, area.height), (true, area.height, area.width)];
        let letters = |length: f64, size: f64| ((length - 3.0) / (size * LETTER_WIDTH)).max(0.0) as usize;
        let fits = |lines: &[String], length: f64, depth: f64, size: f64| {
            let is_short = |line: &String| line.chars().count() <= letters(length, size);
            lines.iter().all(is_short) && lines.len() as f64 * size * 1.15 <= depth
        };
        let cut_name = shortened(&name, letters(area.width.max(area.height), LABEL_SIZES[2]).max(4));
        let both = |name: &str| [name, size_text].into_iter().filter(|line| !line.is_empty()).map(Into::into).collect();
        let choices: [Vec<String>; 4] =
            [both(&name), vec![format!("{name}  {size_text}")], both(&cut_name), vec![size_text.to_owned()]];
        for lines in &choices {
            for (size, (turned, length, depth)) in LABEL_SIZES.into_iter().flat_map(|size| ways.map(|way| (size, way)))
            {
                if fits(lines, length, depth, size) {
                    return self.centred(area, lines, size, turned);
                }
            }
        }
    }

    /// Centres a name in a part's small room, or else a short mark, if either fits.
    pub fn name(&mut self, room: Area, name: &str, short: &str) {
        let name = one_line(name);
        let ways = [name.as_str(), short].into_iter().flat_map(|text| LABEL_SIZES.map(|size| (text, size)));
        let fits = |(text, size): &(&str, f64)| {
            text.chars().count() as f64 * size * LETTER_WIDTH <= room.width && *size <= 2.0 * room.height
        };
        if let Some((text, size)) = ways.into_iter().find(fits) {
            self.centred(room, &[text.to_owned()], size, false);
        }
    }

    fn centred(&mut self, area: Area, lines: &[String], size: f64, turned: bool) {
        let (x, y) = (area.x + area.width / 2.0, area.y + area.height / 2.0);
        let turn = if turned { format!(r#" transform="rotate(-90 {x:.2} {y:.2})""#) } else { String::new() };
        for (index, line) in lines.iter().enumerate() {
            let baseline = y + size * (0.35 + 1.15 * (index as f64 - (lines.len() - 1) as f64 / 2.0));
            self.elements.push(format!(
                r#"<text x="{x:.2}" y="{baseline:.2}" font-size="{size}" text-anchor="middle"{turn}>{}</text>"#,
                escape(line)
            ));
        }
    }

    pub fn finish(self, Area { x, y, width, height }: Area) -> String {
        let size = format!(r#"width="{width:.0}" height="{height:.0}""#);
        let font = format!(r#"font-family="Helvetica, Arial, sans-serif" fill="{INK}""#);
        let view = format!(r#"viewBox="{x} {y} {width:.0} {height:.0}""#);
        let paper = format!(r##"<rect x="{x}" y="{y}" {size} fill="#fff"/>"##);
        let body = self.elements.join("\n");
        format!("<svg xmlns=\"http://www.w3.org/2000/svg\" {size} {view} {font}>\n{paper}\n{body}\n</svg>\n")
    }
}
