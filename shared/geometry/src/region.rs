//! An area with one outline and any number of holes.

use kurbo::{Affine, Point, Rect, Vec2};
use serde::{Deserialize, Serialize};

use crate::path::Path;

/// The inside is always on the left: the outline runs counter-clockwise, and holes clockwise.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Region {
    pub outline: Path,
    pub holes: Vec<Path>,
}

impl Region {
    /// From closed paths that run either way round.
    pub fn new(outline: Path, holes: impl IntoIterator<Item = Path>) -> Region {
        let running = |path: Path, sign: f64| if path.signed_area() * sign < 0.0 { path.reversed() } else { path };
        Region { outline: running(outline, 1.0), holes: holes.into_iter().map(|hole| running(hole, -1.0)).collect() }
    }

    /// The outline, then the holes.
    pub fn contours(&self) -> impl Iterator<Item = &Path> + Clone {
        std::iter::once(&self.outline).chain(&self.holes)
    }

    /// Less the holes.
    pub fn area(&self) -> f64 {
        self.contours().map(Path::signed_area).sum()
    }

    /// With the holes.
    pub fn perimeter(&self) -> f64 {
        self.contours().map(Path::length).sum()
    }

    pub fn centroid(&self) -> Point {
        let origin = self.outline.points().next().unwrap_or_default();
        let parts = self.contours().map(|contour| contour.area_and_moment(origin));
        let (area, moment) = parts.fold((0.0, Vec2::ZERO), |sum, part| (sum.0 + part.0, sum.1 + part.1));
        if area > 0.0 { origin + moment / area } else { origin }
    }

    pub fn bounds(&self) -> Rect {
        self.outline.bounds()
    }

    pub fn contains(&self, point: Point) -> bool {
        self.outline.contains(point) && !self.holes.iter().any(|hole| hole.contains(point))
    }

    /// For a transform that [keeps circles](crate::keeps_circles).
    pub fn transformed(&self, transform: Affine) -> Region {
        Region::new(self.outline.transformed(transform), self.holes.iter().map(|hole| hole.transformed(transform)))
    }
}
