//! Finds things by where they are.

use std::collections::HashMap;

use kurbo::{Point, Rect};
use rstar::primitives::{GeomWithData, Rectangle};
use rstar::{AABB, RTree};

/// Cells are this many times the reach, so that most searches look in one.
const CELL_WIDTH: f64 = 32.0;

/// An R-tree of numbered boxes.
pub struct BoxIndex(RTree<GeomWithData<Rectangle<[f64; 2]>, usize>>);

impl BoxIndex {
    /// The boxes must be finite.
    pub fn of(boxes: impl IntoIterator<Item = (usize, Rect)>) -> BoxIndex {
        let entry = |(id, bounds)| GeomWithData::new(Rectangle::from_aabb(envelope(bounds)), id);
        BoxIndex(RTree::bulk_load(boxes.into_iter().map(entry).collect()))
    }

    /// The numbers of the boxes that touch or overlap `bounds`.
    pub fn meeting(&self, bounds: Rect) -> impl Iterator<Item = usize> {
        self.0
            .locate_in_envelope_intersecting(&envelope(bounds))
            .map(|entry| entry.data)
    }
}

fn envelope(Rect { x0, y0, x1, y1 }: Rect) -> AABB<[f64; 2]> {
    AABB::from_corners([x0, y0], [x1, y1])
}

/// The square that reaches as far as `reach` from the point.
pub(crate) fn around(point: Point, reach: f64) -> Rect {
    Rect::from_points(point, point).inflate(reach, reach)
}

/// Numbers points, giving one number to those within `reach` of each other.
#[derive(Clone, Debug)]
pub(crate) struct PointWelder {
    pub points: Vec<Point>,
    reach: f64,
    latest_in_cell: HashMap<(i64, i64), usize>,
    /// For each point, the one added to its cell before it, so that each cell is a linked list.
    earlier_in_cell: Vec<Option<usize>>,
}

impl PointWelder {
    pub fn new(reach: f64, expected: usize) -> PointWelder {
        let latest_in_cell = HashMap::with_capacity(expected);
        PointWelder {
            points: Vec::new(),
            reach,
            latest_in_cell,
            earlier_in_cell: Vec::new(),
        }
    }

    /// The number of a known point within reach of this one. Failing that, the point is added.
    pub fn weld(&mut self, point: Point) -> usize {
        if let Some(known) = self.find_near(point) {
            return known;
        }

        let id = self.points.len();
        let key = (self.cell(point.x), self.cell(point.y));
        let earlier = self.latest_in_cell.insert(key, id);
        self.earlier_in_cell.push(earlier);
        self.points.push(point);
        id
    }

    fn find_near(&self, point: Point) -> Option<usize> {
        let cells = |coordinate: f64| {
            self.cell(coordinate - self.reach)..=self.cell(coordinate + self.reach)
        };
        for column in cells(point.x) {
            for row in cells(point.y) {
                let mut next = self.latest_in_cell.get(&(column, row)).copied();
                while let Some(id) = next {
                    if self.points[id].distance(point) <= self.reach {
                        return Some(id);
                    }
                    next = self.earlier_in_cell[id];
                }
            }
        }
        None
    }

    fn cell(&self, coordinate: f64) -> i64 {
        (coordinate / (self.reach * CELL_WIDTH)).round() as i64
    }
}
