//! An area with one outline and any number of holes.

use kurbo::{Affine, Point, Rect, Vec2};
use serde::{Deserialize, Serialize};

use crate::path::Path;

/// The deepest point is sought at so many places across the box, and as many up it.
const GRID: u8 = 9;
/// A place must be so much deeper to win over an earlier one, so that the centroid wins a near tie.
const WORTHWHILE_GAIN: f64 = 1.01;

/// The inside is always on the left: the outline runs counter-clockwise, and holes clockwise.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Region {
    pub outline: Path,
    pub holes: Vec<Path>,
}

impl Region {
    /// Makes a region of closed paths, which may run either way round.
    pub fn new(outline: Path, holes: impl IntoIterator<Item = Path>) -> Region {
        let running = |path: Path, sign: f64| {
            if path.signed_area() * sign < 0.0 {
                path.reversed()
            } else {
                path
            }
        };
        Region {
            outline: running(outline, 1.0),
            holes: holes.into_iter().map(|hole| running(hole, -1.0)).collect(),
        }
    }

    /// The outline, then the holes.
    pub fn contours(&self) -> impl Iterator<Item = &Path> + Clone {
        std::iter::once(&self.outline).chain(&self.holes)
    }

    /// The area inside the outline, less that of the holes.
    pub fn area(&self) -> f64 {
        self.contours().map(Path::signed_area).sum()
    }

    /// The length of the outline and of every hole.
    pub fn perimeter(&self) -> f64 {
        self.contours().map(Path::length).sum()
    }

    pub fn centroid(&self) -> Point {
        let origin = self.outline.start();
        let mut area = 0.0;
        let mut moment = Vec2::ZERO;
        for contour in self.contours() {
            let (own_area, own_moment) = contour.area_and_moment(origin);
            area += own_area;
            moment += own_moment;
        }

        if area > 0.0 {
            origin + moment / area
        } else {
            origin
        }
    }

    pub fn bounds(&self) -> Rect {
        self.outline.bounds()
    }

    pub fn contains(&self, point: Point) -> bool {
        self.outline.contains(point) && !self.holes.iter().any(|hole| hole.contains(point))
    }

    /// The centre and radius of a large circle inside it. A sliver, which the grid misses, has one
    /// beside an edge.
    pub fn deepest_point(&self) -> (Point, f64) {
        let bounds = self.bounds();
        let edges = self.contours().flat_map(Path::segments);
        let shares = || (0..GRID).map(|step| (f64::from(step) + 0.5) / f64::from(GRID));
        let grid = shares().flat_map(|x| {
            shares()
                .map(move |y| bounds.origin() + Vec2::new(x * bounds.width(), y * bounds.height()))
        });
        let longest = edges
            .clone()
            .max_by(|a, b| a.length().total_cmp(&b.length()));
        let beside = longest.map(|edge| {
            edge.at(0.5) + edge.tangent(0.5).turn_90() * (self.area() / self.perimeter() / 2.0)
        });
        let candidates = std::iter::once(self.centroid()).chain(grid).chain(beside);

        let mut deepest = bounds.center();
        let mut greatest_depth = 0.0;
        for point in candidates.filter(|point| self.contains(*point)) {
            let distances = edges.clone().map(|edge| edge.distance_to(point));
            let depth = distances.fold(f64::MAX, f64::min);
            if depth > greatest_depth * WORTHWHILE_GAIN {
                deepest = point;
                greatest_depth = depth;
            }
        }

        (deepest, greatest_depth)
    }

    /// The transform must [keep circles](crate::keeps_circles).
    pub fn transformed(&self, transform: Affine) -> Region {
        Region::new(
            self.outline.transformed(transform),
            self.holes.iter().map(|hole| hole.transformed(transform)),
        )
    }
}
