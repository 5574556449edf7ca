//! The bounding rectangle of least area, by rotating calipers (Toussaint, 1983).

use kurbo::{Affine, Point, Vec2};

use crate::motion::{heading, rotation};
use crate::path::Path;

/// Arcs are searched as chords within this share of the path's length. The box returned is measured
/// on the arcs.
const CHORD_ERROR: f64 = 1e-6;
/// A turn must save this share of the area, which is more than the chords can account for.
const WORTHWHILE_SAVING: f64 = 1e-4;

/// The degrees to turn the path by, from −45 to 45, and its width and height once turned.
pub fn smallest_box(path: &Path) -> (f64, f64, f64) {
    let start = path.start();
    let path = path.transformed(Affine::translate(-start.to_vec2()));
    let size_turned = |degrees: f64| path.transformed(rotation(degrees)).bounds().size();

    let hull = convex_hull(path.flattened(path.length() * CHORD_ERROR));
    let base = tightest_base(&hull);
    let degrees = (45.0 - heading(base).to_degrees()).rem_euclid(90.0) - 45.0;

    let level = size_turned(0.0);
    let turned = size_turned(degrees);
    if turned.area() < level.area() * (1.0 - WORTHWHILE_SAVING) {
        (degrees, turned.width, turned.height)
    } else {
        (0.0, level.width, level.height)
    }
}

/// The direction of the hull's side on which the least box stands.
fn tightest_base(hull: &[Point]) -> Vec2 {
    let corner = |index: usize| hull[index % hull.len()];
    let mut least_area = f64::INFINITY;
    let mut best_base = Vec2::new(1.0, 0.0);

    // The corners that reach furthest ahead of the side, above it and behind it.
    let mut calipers = [0; 3];
    for side in 0..hull.len() {
        let along = (corner(side + 1) - corner(side)).normalize();
        let mut behind = side;
        let mut reaches = [0.0; 3];
        for (jaw, outward) in [along, along.turn_90(), -along].into_iter().enumerate() {
            let mut index = calipers[jaw].max(behind);
            while (corner(index + 1) - corner(index)).dot(outward) > 0.0 {
                index += 1;
            }
            calipers[jaw] = index;
            behind = index;
            reaches[jaw] = (corner(index) - corner(side)).dot(outward);
        }

        let [ahead, above, back] = reaches;
        let area = (ahead + back) * above;
        if area < least_area {
            least_area = area;
            best_base = along;
        }
    }

    best_base
}

/// The corners of the points' convex hull, counter-clockwise, by Andrew's monotone chain.
pub fn convex_hull(mut points: Vec<Point>) -> Vec<Point> {
    // Adding zero turns -0.0 into 0.0, which `total_cmp` would tell apart.
    points.sort_by(|a, b| {
        (a.x + 0.0)
            .total_cmp(&(b.x + 0.0))
            .then(a.y.total_cmp(&b.y))
    });

    let chain = |points: &mut dyn Iterator<Item = &Point>| {
        let mut chain: Vec<Point> = Vec::new();
        for &point in points {
            while matches!(chain[..], [.., a, b] if (b - a).cross(point - b) <= 0.0) {
                chain.pop();
            }
            chain.push(point);
        }
        chain.pop();
        chain
    };
    [chain(&mut points.iter()), chain(&mut points.iter().rev())].concat()
}
