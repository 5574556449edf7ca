//! Tells a frame round parts from a plate with holes, by what lies in it.

use std::collections::BTreeSet;

use kerfline_geometry::{Face, Rect, Tracing, bounds_of};
use kerfline_model::nest::Role;

use super::Scene;
use super::artwork::{Pen, RED, middle};
use super::borders::is_square;
use super::roles::{BORDER, Basis, Verdict};
use super::standard_sizes::{is_paper_sized, is_sheet_sized};
use crate::box_tree::{BoxTree, point_box};

/// An outline is a rectangle if it fills this share of its box.
const RECTANGULAR: f64 = 0.998;
/// Nobody frames parts on less than half a page.
const SMALLEST_FRAME_MM: f64 = 200.0;
/// The inner line of a double frame takes this share of the outer one's area.
const INNER_FRAME: f64 = 0.8;
/// A title block lies this near the lower right corner of its page.
const WIDEST_MARGIN_MM: f64 = 25.0;
/// A title block takes no more of its frame than this.
const LARGEST_TITLE_BLOCK: f64 = 0.35;
/// Bare outlines on what may be a sheet are parts if they cover this much of it. Holes seldom do.
const LEAST_COVER: f64 = 0.15;
/// The same for outlines with holes of their own, on a rectangle of any size.
const LEAST_COVER_WITH_HOLES: f64 = 0.03;
/// An outline with one opening larger than this share of it is more likely a letter or a ring-shaped slot.
const LARGEST_LONE_HOLE: f64 = 0.15;
#[rustfmt::skip]
const TITLE_WORDS: [&str; 22] = [
    "scale", "drawn", "checked", "approved", "date", "rev", "revision", "sheet", "material", "title", "dwg", "drawing",
    "weight", "tolerances", "maßstab", "massstab", "datum", "blatt", "werkstoff", "échelle", "escala", "fecha",
];

pub(super) fn has_title_words(scene: &Scene) -> bool {
    let mut texts = scene.artwork.texts.iter();
    texts.any(|(text, _)| title_words_in(&text.value).next().is_some())
}

fn title_words_in(text: &str) -> impl Iterator<Item = String> {
    text.split(|letter: char| !letter.is_alphabetic())
        .map(str::to_lowercase)
        .filter(|word| TITLE_WORDS.contains(&word.as_str()))
}

/// Faces that share sides.
#[derive(Clone, Default)]
pub(super) struct Group<'a> {
    /// The largest is first.
    faces: Vec<&'a Face>,
    pub bounds: Rect,
    area: f64,
    pub depth: usize,
    /// The groups directly inside its largest face.
    children: Vec<usize>,
}

impl Group<'_> {
    fn is_rectangle(&self) -> bool {
        self.area >= RECTANGULAR * self.bounds.area()
    }
}

/// How the drawing's closed outlines lie in each other.
pub(super) struct Layout<'a> {
    scene: &'a Scene<'a>,
    verdicts: &'a [Verdict],
    /// The line of each traced path.
    lines: &'a [usize],
    pub groups: Vec<Group<'a>>,
    texts: BoxTree,
}

impl<'a> Layout<'a> {
    pub fn of(
        scene: &'a Scene,
        verdicts: &'a [Verdict],
        tracing: &'a Tracing,
        lines: &'a [usize],
    ) -> Layout<'a> {
        let area = |face: &Face| face.region.outline.signed_area();
        let count = tracing
            .faces
            .iter()
            .map(|face| face.cluster + 1)
            .max()
            .unwrap_or(0);
        let mut groups = vec![Group::default(); count];
        for face in &tracing.faces {
            groups[face.cluster].faces.push(face);
        }
        groups.retain(|group| !group.faces.is_empty());
        for group in &mut groups {
            group.faces.sort_by(|a, b| area(b).total_cmp(&area(a)));
            group.bounds =
                bounds_of(group.faces.iter().map(|face| face.region.bounds())).unwrap_or_default();
            group.area = group.faces.iter().map(|face| area(face)).sum();
            group.depth = group.faces[0].depth;
        }

        let boxes = BoxTree::new(groups.iter().map(|group| group.bounds));
        for parent in 0..groups.len() {
            let room = &groups[parent].faces[0].region;
            let is_child = |child: &usize| {
                groups[*child].depth == groups[parent].depth + 1
                    && room
                        .outline
                        .contains(middle(&groups[*child].faces[0].region.outline))
            };
            if !room.holes.is_empty() {
                groups[parent].children = boxes.within(room.bounds()).filter(is_child).collect();
            }
        }

        let anchors = scene
            .artwork
            .texts
            .iter()
            .map(|(text, _)| point_box(text.position));
        Layout {
            scene,
            verdicts,
            lines,
            groups,
            texts: BoxTree::new(anchors),
        }
    }

    /// The group if it is a frame, and the inner line of a double frame. Empty if it is none.
    pub fn frames(&self, number: usize) -> Vec<usize> {
        let group = &self.groups[number];
        if !group.is_rectangle() || group.children.is_empty() {
            return Vec::new();
        }

        let is_inner_line = |child: &&usize| self.groups[**child].area >= INNER_FRAME * group.area;
        match group.children.iter().find(is_inner_line) {
            Some(&inner) if self.is_frame(inner) => vec![number, inner],
            _ if self.is_frame(number) => vec![number],
            _ => Vec::new(),
        }
    }

    fn is_frame(&self, number: usize) -> bool {
        let group = &self.groups[number];
        if !group.is_rectangle() || group.children.is_empty() {
            return false;
        }
        if self.scene.given.get(BORDER) == Some(Role::Ignore) {
            return true;
        }
        if group.bounds.size().max_side() < SMALLEST_FRAME_MM * self.scene.millimetre {
            return false;
        }
        if !self.title_areas(number).is_empty() {
            return true;
        }

        let children = group.children.iter().map(|child| &self.groups[*child]);
        let covered: f64 = children.clone().map(|child| child.area).sum();
        let holed = children
            .clone()
            .filter(|child| self.has_holes_as_a_part_has(child));
        let holed_area: f64 = holed.clone().map(|child| child.area).sum();
        let fewest = if is_paper_sized(group.bounds, self.scene.millimetre) {
            1
        } else {
            2
        };
        let is_full_of_parts = holed.count() >= fewest && holed_area >= covered / 2.0;

        // Red, and a layer named for cutting, draw parts. What another pen draws on such a part is artwork.
        let pen = self.pen_of(group);
        let has_own_pen = children.clone().all(|child| self.pen_of(child) != pen);
        let is_meant_to_cut = |pen: usize| {
            let Verdict { role, basis } = self.verdicts[pen];
            let Pen { layer, colour, .. } = self.scene.artwork.pens[pen];
            (role == Role::Cut && basis != Basis::Place)
                || colour == RED
                || self.scene.names[layer].is_for_parts()
        };
        if has_own_pen && is_meant_to_cut(pen) {
            return false;
        }

        let is_a_sheet = is_sheet_sized(group.bounds, self.scene.millimetre);
        let is_for_outlines = |pen: usize| {
            is_meant_to_cut(pen)
                && !self.scene.names[self.scene.artwork.pens[pen].layer].is_for_holes()
        };
        let holds_cut_lines = has_own_pen
            && children
                .clone()
                .all(|child| is_for_outlines(self.pen_of(child)));

        let holds_holed_parts = is_full_of_parts || (holds_cut_lines && holed_area > 0.0);
        let holds_bare_parts = group.children.len() >= 2 && (is_a_sheet || holds_cut_lines);
        let cover = covered / group.area;
        (holds_holed_parts && cover >= LEAST_COVER_WITH_HOLES)
            || (holds_bare_parts && cover >= LEAST_COVER)
    }

    fn pen_of(&self, group: &Group) -> usize {
        let source = group.faces[0].sources.first().copied().unwrap_or_default();
        self.scene.artwork.lines[self.lines[source]].pen
    }

    /// A counterbore and the letter O have an outline inside them too.
    fn has_holes_as_a_part_has(&self, group: &Group) -> bool {
        match group.children[..] {
            [] => false,
            [only] => {
                let is_round = group.faces[0].region.outline.as_circle().is_some();
                !is_round && self.groups[only].area <= LARGEST_LONE_HOLE * group.area
            }
            _ => true,
        }
    }

    /// The boxes of a frame's title block: cells that hang on the frame, or a table that lies in it.
    pub fn title_areas(&self, frame: usize) -> Vec<Rect> {
        let group = &self.groups[frame];
        let cells = &group.faces[1..];
        let boxes: Vec<Rect> = cells.iter().map(|cell| cell.region.bounds()).collect();
        let is_ruled = cells
            .iter()
            .all(|cell| cell.region.outline.segments().all(|side| is_square(&side)));
        let block = bounds_of(boxes.iter().copied())
            .filter(|all| all.area() <= LARGEST_TITLE_BLOCK * group.area);
        let is_written_in = boxes
            .iter()
            .any(|cell| self.texts.within(*cell).next().is_some());

        let hangs_on_it = self.title_words(&boxes) >= 2
            || (is_ruled && block.is_some() && (is_written_in || cells.len() >= 3));
        let tables = group
            .children
            .iter()
            .filter(|child| self.is_title_block(**child) || self.is_caption(**child, frame));
        let tables = tables.map(|table| self.groups[*table].bounds);
        tables
            .chain(boxes.into_iter().chain(block).filter(|_| hangs_on_it))
            .collect()
    }

    /// Whether the group is a table with a title block's words, and with nothing that could be a part.
    pub fn is_title_block(&self, number: usize) -> bool {
        let group = &self.groups[number];
        let is_table = group.faces.len() >= 2
            && group.faces[0].region.outline.signed_area()
                < (1.0 - LARGEST_TITLE_BLOCK) * group.area;
        let is_one_box = group.faces.len() == 1
            && group.children.is_empty()
            && group.is_rectangle()
            && group.depth > 0;
        (is_table || is_one_box) && self.title_words(&[group.bounds]) >= 2
    }

    /// Whether the group is a box of text in a corner of a page, beside something else.
    fn is_caption(&self, number: usize, frame: usize) -> bool {
        let Group {
            bounds, children, ..
        } = &self.groups[number];
        let page = &self.groups[frame];
        let margin = WIDEST_MARGIN_MM * self.scene.millimetre;
        let is_in_a_corner =
            page.bounds.x1 - bounds.x1 <= margin && bounds.y0 - page.bounds.y0 <= margin;

        is_in_a_corner
            && children.is_empty()
            && page.children.len() >= 2
            && self.groups[number].is_rectangle()
            && is_paper_sized(page.bounds, self.scene.millimetre)
            && self.texts.within(*bounds).next().is_some()
    }

    /// How many different words of a title block are written in the boxes.
    fn title_words(&self, boxes: &[Rect]) -> usize {
        let texts = boxes.iter().flat_map(|bounds| self.texts.within(*bounds));
        let words = texts.flat_map(|text| title_words_in(&self.scene.artwork.texts[text].0.value));
        words.collect::<BTreeSet<_>>().len()
    }
}
