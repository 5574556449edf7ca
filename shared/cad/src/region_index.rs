//! Which of many regions a point or a text lies in.

use kerfline_drawing::{Figure, Shape, Text, TextKind};
use kerfline_geometry::{Point, Rect, Region};

use crate::box_tree::BoxTree;

/// Regions, with a tree of their boxes.
pub(crate) struct RegionIndex<'a> {
    regions: &'a [Region],
    widths: Vec<f64>,
    boxes: BoxTree,
}

impl<'a> RegionIndex<'a> {
    pub fn new(regions: &'a [Region]) -> RegionIndex<'a> {
        let boxes: Vec<Rect> = regions.iter().map(Region::bounds).collect();
        RegionIndex {
            regions,
            widths: boxes.iter().map(Rect::width).collect(),
            boxes: BoxTree::new(boxes.into_iter()),
        }
    }

    /// The regions whose boxes touch or overlap `bounds`.
    pub fn meeting(&self, bounds: Rect) -> impl Iterator<Item = usize> {
        self.boxes.meeting(bounds)
    }

    /// Tries small regions first, so that one which surrounds all others, with a hole for each, is seldom tried.
    fn find(&self, point: Point, holds: impl Fn(&Region) -> bool) -> Option<usize> {
        let mut near: Vec<usize> = self.boxes.at(point).collect();
        near.sort_by(|a, b| self.widths[*a].total_cmp(&self.widths[*b]).then(a.cmp(b)));
        near.into_iter().find(|index| holds(&self.regions[*index]))
    }

    /// The index of the region whose material holds the point.
    pub fn containing(&self, point: Point) -> Option<usize> {
        self.find(point, |region| region.contains(point))
    }

    /// As [`RegionIndex::containing`], but a point in one of its holes counts too.
    pub fn enclosing(&self, point: Point) -> Option<usize> {
        self.find(point, |region| region.outline.contains(point))
    }

    /// For each region, the texts whose anchor it holds, or else whose middle.
    pub fn texts<'b>(&self, figures: impl Iterator<Item = &'b Figure>) -> Vec<Vec<&'b Text>> {
        let mut texts = vec![Vec::new(); self.regions.len()];
        for figure in figures {
            if let Shape::Text(text) = &figure.shape
                && text.kind != TextKind::Dimension
                && !text.value.trim().is_empty()
                && let Some(index) = self
                    .containing(text.position)
                    .or_else(|| self.containing(text.bounds().center()))
            {
                texts[index].push(&**text);
            }
        }

        texts
    }
}
