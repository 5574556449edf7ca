//! A chain of lines and arcs, open or closed.

use std::f64::consts::{PI, TAU};

use kurbo::{Affine, Point, Rect, Vec2};
use serde::{Deserialize, Serialize};

use crate::segment::{Arc, Segment};

/// Arcs whose centres and radii agree to this share of the radius lie on one circle.
const SAME_CIRCLE: f64 = 1e-7;
/// Arcs on one circle that sweep this far go right round it.
const WHOLE_TURN: f64 = TAU - 1e-3;
/// Below this, the exact formula for an arc's moment loses its digits.
const FLAT_BULGE: f64 = 1e-2;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(from = "[f64; 3]", into = "[f64; 3]")]
pub struct Vertex {
    pub at: Point,
    /// The [bulge](Segment::bulge) of the segment that starts here.
    pub bulge: f64,
}

impl From<[f64; 3]> for Vertex {
    fn from([x, y, bulge]: [f64; 3]) -> Vertex {
        Vertex {
            at: Point::new(x, y),
            bulge,
        }
    }
}

impl From<Vertex> for [f64; 3] {
    fn from(vertex: Vertex) -> [f64; 3] {
        [vertex.at.x, vertex.at.y, vertex.bulge]
    }
}

/// A closed path doesn't repeat its first vertex.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Path {
    pub vertices: Vec<Vertex>,
    pub closed: bool,
}

/// The box round all the boxes.
pub fn bounds_of(boxes: impl IntoIterator<Item = Rect>) -> Option<Rect> {
    boxes.into_iter().reduce(|all, next| all.union(next))
}

/// The most that any side of one box is from the other's.
pub fn box_distance(a: Rect, b: Rect) -> f64 {
    [a.x0 - b.x0, a.y0 - b.y0, a.x1 - b.x1, a.y1 - b.y1]
        .into_iter()
        .fold(0.0, |most, apart| apart.abs().max(most))
}

impl Path {
    /// The straight lines through the points.
    pub fn through(points: impl IntoIterator<Item = Point>, closed: bool) -> Path {
        Path {
            vertices: points
                .into_iter()
                .map(|at| Vertex { at, bulge: 0.0 })
                .collect(),
            closed,
        }
    }

    /// Each segment must start where the one before it ends.
    pub fn of_segments(segments: impl IntoIterator<Item = Segment>, closed: bool) -> Path {
        let mut vertices = Vec::new();
        let mut end = None;
        for Segment { from, to, bulge } in segments {
            vertices.push(Vertex { at: from, bulge });
            end = Some(Vertex { at: to, bulge: 0.0 });
        }
        if !closed {
            vertices.extend(end);
        }
        Path { vertices, closed }
    }

    pub fn rectangle(Rect { x0, y0, x1, y1 }: Rect) -> Path {
        Path::through(
            [(x0, y0), (x1, y0), (x1, y1), (x0, y1)].map(Point::from),
            true,
        )
    }

    pub fn circle(centre: Point, radius: f64) -> Path {
        let vertices = [radius, -radius].map(|x| Vertex {
            at: centre + Vec2::new(x, 0.0),
            bulge: 1.0,
        });
        Path {
            vertices: vertices.into(),
            closed: true,
        }
    }

    /// The arc as a path. One that is over a half circle is split in two, since a bulge grows
    /// without bound.
    pub fn of_arc(arc: Arc) -> Path {
        let segment_count = if arc.sweep.abs() > PI { 2 } else { 1 };
        let step = arc.sweep / f64::from(segment_count);
        let vertex = |index: u8| Vertex {
            at: arc.at_angle(arc.start + step * f64::from(index)),
            bulge: if index < segment_count {
                libm::tan(step / 4.0)
            } else {
                0.0
            },
        };

        Path {
            vertices: (0..=segment_count).map(vertex).collect(),
            closed: false,
        }
    }

    pub fn points(&self) -> impl Iterator<Item = Point> + Clone {
        self.vertices.iter().map(|vertex| vertex.at)
    }

    /// Its first vertex, or the origin if it has none.
    pub fn start(&self) -> Point {
        self.points().next().unwrap_or_default()
    }

    /// Its first and last vertices.
    pub fn ends(&self) -> Option<[Point; 2]> {
        Some([self.vertices.first()?.at, self.vertices.last()?.at])
    }

    pub fn segments(&self) -> impl DoubleEndedIterator<Item = Segment> + ExactSizeIterator + Clone {
        let count = self.vertices.len();
        let segment_count = if self.closed {
            count
        } else {
            count.saturating_sub(1)
        };
        (0..segment_count).map(move |index| {
            let Vertex { at: from, bulge } = self.vertices[index];
            Segment {
                from,
                to: self.vertices[(index + 1) % count].at,
                bulge,
            }
        })
    }

    pub fn reversed(&self) -> Path {
        Path::of_segments(
            self.segments().rev().map(|segment| segment.reversed()),
            self.closed,
        )
    }

    /// The transform must [keep circles](crate::keeps_circles).
    pub fn transformed(&self, transform: Affine) -> Path {
        let handedness = transform.determinant().signum();
        let moved = |vertex: &Vertex| Vertex {
            at: transform * vertex.at,
            bulge: vertex.bulge * handedness + 0.0,
        };
        Path {
            vertices: self.vertices.iter().map(moved).collect(),
            closed: self.closed,
        }
    }

    pub fn length(&self) -> f64 {
        self.segments().map(|segment| segment.length()).sum()
    }

    pub fn bounds(&self) -> Rect {
        let first = self.start();
        self.segments()
            .fold(Rect::from_points(first, first), |bounds, segment| {
                bounds.union(segment.bounds())
            })
    }

    /// Positive when the path runs counter-clockwise.
    pub fn signed_area(&self) -> f64 {
        let (area, _) = self.area_and_moment(self.start());
        area
    }

    /// The signed area, and that times the way from `origin` to its centroid. A near origin keeps
    /// the digits of a site plan whose coordinates are in the millions.
    pub(crate) fn area_and_moment(&self, origin: Point) -> (f64, Vec2) {
        let mut area = 0.0;
        let mut moment = Vec2::ZERO;
        for segment in self.segments() {
            let from = segment.from - origin;
            let to = segment.to - origin;
            let chord = segment.chord();
            let triangle = from.cross(to) / 2.0;
            let bulge_area = segment.bulge_area();

            area += triangle;
            area += bulge_area;
            moment += (from + to) * (triangle / 3.0 + bulge_area / 2.0);
            moment -= chord.turn_90() * moment_about_chord(&segment, bulge_area);
        }

        (area, moment)
    }

    /// Whether a closed path holds the point. On the path itself, either answer may come.
    pub fn contains(&self, point: Point) -> bool {
        self.segments().fold(false, |inside, segment| {
            // The side of the chord decides both tests, so that they agree for a point on it.
            let chord = segment.chord();
            let rises = segment.to.y > segment.from.y;
            let side = chord.cross(point - segment.from);
            let is_left = if side != 0.0 {
                side > 0.0
            } else if chord.y != 0.0 {
                !rises
            } else {
                chord.x > 0.0
            };

            let crosses_chord =
                (segment.from.y > point.y) != (segment.to.y > point.y) && is_left == rises;
            let in_bulge = is_left == (segment.bulge < 0.0)
                && segment
                    .arc()
                    .is_some_and(|arc| point.distance(arc.centre) < arc.radius);

            // The even-odd rule: each chord crossed, and each bulge entered, changes the answer.
            inside ^ crosses_chord ^ in_bulge
        })
    }

    /// The corners of a polyline within `tolerance` of the path.
    pub fn flattened(&self, tolerance: f64) -> Vec<Point> {
        let end = self.points().last().filter(|_| !self.closed);
        self.segments()
            .flat_map(|segment| segment.flattened(tolerance))
            .chain(end)
            .collect()
    }

    /// The centre and radius, if the path is one whole circle.
    pub fn as_circle(&self) -> Option<(Point, f64)> {
        let Arc { centre, radius, .. } = self.segments().next().filter(|_| self.closed)?.arc()?;
        let on_circle = |arc: &Arc| {
            arc.centre.distance(centre) + (arc.radius - radius).abs() <= SAME_CIRCLE * radius
        };

        let mut sweep = 0.0;
        for segment in self.segments() {
            sweep += segment.arc().filter(on_circle)?.sweep;
        }
        (sweep.abs() > WHOLE_TURN).then_some((centre, radius))
    }
}

/// The first moment of an arc's bulge about its chord, over the chord's length.
fn moment_about_chord(segment: &Segment, bulge_area: f64) -> f64 {
    match segment.bulge {
        // A flat arc is a parabola, whose centroid lies at two fifths of its rise.
        bulge if bulge.abs() < FLAT_BULGE => bulge_area * bulge / 5.0,
        bulge => {
            segment.chord().hypot2() / 12.0 - bulge_area * (1.0 - bulge * bulge) / (4.0 * bulge)
        }
    }
}
