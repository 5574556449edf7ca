//! Directions and transforms, computed alike on every machine.

use kurbo::{Affine, Vec2};

/// Below this, two axes' scales count as equal and their angle as square.
const SIMILARITY_TOLERANCE: f64 = 1e-9;

/// The unit vector at `angle`.
pub fn direction(angle: f64) -> Vec2 {
    Vec2::new(libm::cos(angle), libm::sin(angle))
}

/// The vector's angle, from −π to π.
pub fn heading(vector: Vec2) -> f64 {
    libm::atan2(vector.y, vector.x)
}

/// The angle that turns one direction to the other, from −π to π. Positive is to the left.
pub fn angle_between(from: Vec2, to: Vec2) -> f64 {
    libm::atan2(from.cross(to), from.dot(to))
}

/// A turn about the origin, exact at each quarter.
pub fn rotation(degrees: f64) -> Affine {
    let Vec2 { x: cos, y: sin } = match degrees.rem_euclid(360.0) {
        0.0 => Vec2::new(1.0, 0.0),
        90.0 => Vec2::new(0.0, 1.0),
        180.0 => Vec2::new(-1.0, 0.0),
        270.0 => Vec2::new(0.0, -1.0),
        other => direction(other.to_radians()),
    };
    Affine::new([cos, sin, -sin, cos, 0.0, 0.0])
}

/// Whether the transform only moves, turns, mirrors and scales evenly.
pub fn keeps_circles(transform: Affine) -> bool {
    let [a, b, c, d, ..] = transform.as_coeffs();
    let along_x = Vec2::new(a, b);
    let along_y = Vec2::new(c, d);
    let slack = SIMILARITY_TOLERANCE * along_x.hypot2();
    (along_x.hypot2() - along_y.hypot2()).abs() <= slack && along_x.dot(along_y).abs() <= slack
}

/// How much the transform multiplies lengths, on average.
pub fn scale_of(transform: Affine) -> f64 {
    transform.determinant().abs().sqrt()
}
