//! Finds things by where their boxes lie.

use kerfline_geometry::{Point, Rect};
use rstar::primitives::{GeomWithData, Rectangle};
use rstar::{AABB, RTree};

/// Items, each with a box. Unless another type is named, an item is its box's index.
pub struct BoxTree<T = usize>(RTree<GeomWithData<Rectangle<[f64; 2]>, T>>);

impl BoxTree<usize> {
    /// Numbers the boxes in the order given.
    pub fn new(boxes: impl Iterator<Item = Rect>) -> BoxTree<usize> {
        BoxTree::of(boxes.enumerate().map(|(index, bounds)| (bounds, index)))
    }
}

impl<T: Copy> BoxTree<T> {
    /// Leaves out the items whose boxes are not finite.
    pub fn of(items: impl IntoIterator<Item = (Rect, T)>) -> BoxTree<T> {
        let entries = items
            .into_iter()
            .filter(|(bounds, _)| bounds.is_finite())
            .map(|(bounds, item)| GeomWithData::new(Rectangle::from_aabb(envelope(bounds)), item));
        BoxTree(RTree::bulk_load(entries.collect()))
    }

    /// The items whose boxes touch or overlap `bounds`.
    pub fn meeting(&self, bounds: Rect) -> impl Iterator<Item = T> {
        self.0
            .locate_in_envelope_intersecting(&envelope(bounds))
            .map(|entry| entry.data)
    }

    /// The items whose boxes hold the point.
    pub fn at(&self, point: Point) -> impl Iterator<Item = T> {
        self.meeting(point_box(point))
    }

    /// The items whose boxes lie wholly in `bounds`.
    pub fn within(&self, bounds: Rect) -> impl Iterator<Item = T> {
        self.0
            .locate_in_envelope(&envelope(bounds))
            .map(|entry| entry.data)
    }
}

/// The box that holds one point.
pub fn point_box(point: Point) -> Rect {
    Rect::from_points(point, point)
}

fn envelope(Rect { x0, y0, x1, y1 }: Rect) -> AABB<[f64; 2]> {
    AABB::from_corners([x0, y0], [x1, y1])
}
