//! Offsets with round corners. Each segment is moved sideways, and the loops that this makes are
//! dropped by their winding number, as in Chen and McMains, "Polygon offsetting by computing
//! winding numbers" (2005).

use std::f64::consts::{PI, TAU};

use kurbo::Point;

use crate::boolean::{Boolean, boundary, combine, regions_within};
use crate::carrier::Carrier;
use crate::limits::TooComplex;
use crate::motion::angle_between;
use crate::network::{Adjacency, Network, Winding};
use crate::path::Path;
use crate::region::Region;
use crate::segment::Segment;

/// In radians. Segments that meet at less than this are tangent, and their offsets simply join.
const SMOOTH_TURN: f64 = 1e-7;
/// As a share of the distance. Taking segments as tangent can leave a sliver this wide between
/// their offsets.
const HAIRLINE: f64 = 2.0 * SMOOTH_TURN;
/// In radians. A sharper inside corner is left to the winding numbers.
const MOST_MITRED_TURN: f64 = 1.0;
/// In radians. A corner this near to doubling back is a cusp.
const CUSP_ANGLE: f64 = 0.05;

/// How an offset passes a cusp.
#[derive(Clone, Copy, PartialEq)]
enum Cusps {
    /// As it does any corner.
    AsTheyTurn,
    /// Always round the tip. Rounding can make a spike turn like a crack, and round the tip of a
    /// crack the arc only covers what is covered anyway.
    Rounded,
}

/// Grows the regions by `distance`, or shrinks them if it is negative.
pub fn offset_regions(regions: &[Region], distance: f64) -> Result<Vec<Region>, TooComplex> {
    let regions = combine(Boolean::Union, regions, &[])?;
    let contours = regions.iter().flat_map(Region::contours);
    let loops: Vec<Path> = contours
        .map(|contour| moved_right(contour, distance, Cusps::Rounded))
        .collect();
    let mut offset = regions_within(outer_boundary(&loops)?)?;

    let is_hairline = |contour: &Path| {
        contour.signed_area().abs() <= HAIRLINE * distance.abs() * contour.length()
    };
    offset.retain(|region| !is_hairline(&region.outline));
    for region in &mut offset {
        region.holes.retain(|hole| !is_hairline(hole));
    }
    Ok(offset)
}

/// The boundary of all that the paths wind round counter-clockwise.
fn outer_boundary(paths: &[Path]) -> Result<Network, TooComplex> {
    let loops = paths.iter().map(|path| (path, Winding::SUBJECT));
    boundary(loops, |winding| winding.subject > 0)
}

/// Moves the path `distance` to its left, or to its right if that is negative.
/// Stretches that come nearer than `distance` to the path are dropped, so there may be
/// several pieces, or none.
pub fn offset_path(path: &Path, distance: f64) -> Result<Vec<Path>, TooComplex> {
    let path = path.simplified(0.0);
    if distance == 0.0 {
        return Ok(vec![path]);
    }

    // The band round the path is outlined by its offsets to both sides. The wanted one is source 0.
    let sides = if distance < 0.0 {
        [path.clone(), path.reversed()]
    } else {
        [path.reversed(), path]
    };
    let [wanted, opposite] =
        sides.map(|side| moved_right(&side, distance.abs(), Cusps::AsTheyTurn));
    let caps = [end_cap(&wanted, &opposite), end_cap(&opposite, &wanted)];
    let mut outline = vec![wanted, opposite];
    outline.extend(caps.into_iter().flatten());

    let band = outer_boundary(&outline)?;
    let strands = Adjacency::of(&band, |edge| band.edges[edge].source == 0).strands(&band);
    let offsets = strands.into_iter().map(|strand| {
        let offset = band.path(strand.halves, strand.closed);
        if distance < 0.0 {
            offset
        } else {
            offset.reversed()
        }
    });
    Ok(offsets.collect())
}

/// The half circle from the end of one side of a band to the start of the other. A closed side has
/// none.
fn end_cap(side: &Path, other: &Path) -> Option<Path> {
    if side.closed {
        return None;
    }

    let cap = Segment {
        from: side.points().last()?,
        to: other.points().next()?,
        bulge: 1.0,
    };
    Some(Path::of_segments([cap], false))
}

/// The segment moved to its right, unless it is an arc that would pass its own centre.
pub(crate) fn parallel(segment: &Segment, distance: f64) -> Option<Segment> {
    let moved = Segment {
        from: beside(segment, 0.0, distance),
        to: beside(segment, 1.0, distance),
        ..*segment
    };
    (1.0 + Carrier::of(segment).curvature * distance > SMOOTH_TURN).then_some(moved)
}

/// The point `distance` to the right of the segment, at a share of its length.
fn beside(segment: &Segment, share: f64, distance: f64) -> Point {
    segment.at(share) - segment.tangent(share).turn_90() * distance
}

/// The offset before its loops are dropped.
fn moved_right(path: &Path, distance: f64, cusps: Cusps) -> Path {
    let segments: Vec<Segment> = path
        .segments()
        .filter(|segment| segment.from != segment.to)
        .collect();
    let count = segments.len();
    let after = |index: usize| {
        segments.get(if path.closed {
            (index + 1) % count
        } else {
            index + 1
        })
    };
    let mitres: Vec<_> = (0..count)
        .map(|index| mitre(&segments[index], after(index)?, distance))
        .collect();

    let mut result = Vec::new();
    for (index, segment) in segments.iter().enumerate() {
        let start = mitres[(index + count - 1) % count].map_or(0.0, |mitre| mitre.on_after);
        let end = mitres[index];
        let tip = beside(segment, 1.0, distance);
        match (parallel(segment, distance), segment.arc()) {
            (Some(moved), _) => {
                result.push(moved.between(start, end.map_or(1.0, |mitre| mitre.on_before)))
            }
            (None, arc) => {
                let centre = arc.map_or(tip, |arc| arc.centre);
                result.extend([
                    Segment::line(beside(segment, 0.0, distance), centre),
                    Segment::line(centre, tip),
                ]);
            }
        }

        // A corner with no mitre is rounded on the outside, and goes by way of its vertex on the
        // inside.
        if end.is_none()
            && let Some(next) = after(index)
        {
            let mut turn = turn_between(segment, next, distance);
            if cusps == Cusps::Rounded && turn * distance < 0.0 && is_cusp(segment, next) {
                turn += TAU.copysign(distance);
            }

            let to = beside(next, 0.0, distance);
            if turn.abs() > SMOOTH_TURN && turn * distance > 0.0 {
                result.push(Segment {
                    from: tip,
                    to,
                    bulge: libm::tan(turn / 4.0),
                });
            } else if turn.abs() > SMOOTH_TURN {
                result.extend([
                    Segment::line(tip, segment.to),
                    Segment::line(segment.to, to),
                ]);
            }
        }
    }

    Path::of_segments(result, path.closed)
}

pub(crate) fn is_cusp(before: &Segment, after: &Segment) -> bool {
    let arriving = before.tangent(1.0);
    let leaving = after.tangent(0.0);
    arriving.dot(leaving) < 0.0 && arriving.cross(leaving).abs() < CUSP_ANGLE
}

/// The angle turned to the left at the vertex. Where the path doubles back, the curvatures say
/// which way it went, and failing that it goes round on the side of `distance`.
pub(crate) fn turn_between(before: &Segment, after: &Segment, distance: f64) -> f64 {
    let turn = angle_between(before.tangent(1.0), after.tangent(0.0));
    if turn.abs() < PI - SMOOTH_TURN {
        return turn;
    }

    let opening = -(Carrier::of(before).curvature + Carrier::of(after).curvature);
    turn.copysign(if opening.abs() * before.length() > SMOOTH_TURN {
        opening
    } else {
        distance
    })
}

/// Where the offsets of the segments before and after a corner cross, as a share of the length of
/// each.
#[derive(Clone, Copy)]
struct Mitre {
    on_before: f64,
    on_after: f64,
}

/// At an inside corner, where the two offsets cross, if that is in the nearer half of each.
/// Cutting there at once spares a fine curve a loop at every vertex.
fn mitre(before: &Segment, after: &Segment, distance: f64) -> Option<Mitre> {
    let turn = turn_between(before, after, distance);
    if turn * distance >= 0.0 || !(SMOOTH_TURN..MOST_MITRED_TURN).contains(&turn.abs()) {
        return None;
    }

    let carriers = [
        Carrier::of(&parallel(before, distance)?),
        Carrier::of(&parallel(after, distance)?),
    ];
    let crossings = carriers[0]
        .meet(&carriers[1], 0.0)
        .crossings
        .into_iter()
        .flatten();
    crossings
        .map(|point| Mitre {
            on_before: carriers[0].share_at(point),
            on_after: carriers[1].share_at(point),
        })
        .find(|mitre| {
            0.5 < mitre.on_before && mitre.on_before <= 1.0 && (0.0..0.5).contains(&mitre.on_after)
        })
}
