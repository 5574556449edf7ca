//! Finds slots that a tool is too wide to enter.
//!
//! A round tool leaves its radius in every inside corner, and that is accepted. In a corner, the walls that it misses
//! close in on each other. In a slot, they run parallel or spread.

use kerfline_geometry::{Path, Point, Segment, Vec2, angle_between};

use crate::walls::Walls;

/// A wall counts as cut where the tool passes this near.
const REACHED: f64 = 0.02;
/// Where each segment is measured. No arc turns more than a quarter between two of them.
const SHARES: [f64; 5] = [0.0, 0.25, 0.5, 0.75, 1.0];
/// The walls are compared from this share of the depth inward, so that a rounded mouth doesn't count.
const INNER_SHARE: f64 = 0.4;
/// A wall that turns this far has doubled back.
const SLOT_DEGREES: f64 = 179.0;
/// A corner that turns this far at one point is the tip of a taper.
const TIP_DEGREES: f64 = 170.0;

struct Sample {
    at: Point,
    along: Vec2,
    /// How far it lies beyond the tool's edge.
    missed_by: f64,
}

/// The deepest point of such a slot in a contour that has the waste on its left.
pub(crate) fn missed_slot(contour: &Path, tracks: &Walls, radius: f64) -> Option<Point> {
    let sample = |segment: Segment, share: f64| {
        let at = segment.at(share);
        Sample {
            at,
            along: segment.tangent(share),
            missed_by: tracks.distance_to(at) - radius,
        }
    };
    let segments = contour.segments().filter(|it| it.from != it.to);
    let mut samples: Vec<Sample> = segments
        .flat_map(|segment| SHARES.map(|share| sample(segment, share)))
        .collect();

    let is_reached = |sample: &Sample| sample.missed_by <= REACHED;
    let first_reached = samples.iter().position(is_reached).unwrap_or(0);
    samples.rotate_left(first_reached);
    samples.split(is_reached).find_map(floor_of_slot)
}

fn floor_of_slot(missed: &[Sample]) -> Option<Point> {
    let deepest = missed
        .iter()
        .max_by(|a, b| a.missed_by.total_cmp(&b.missed_by))?;
    let is_inner = |sample: &Sample| sample.missed_by >= INNER_SHARE * deepest.missed_by;
    let inner = &missed[missed.iter().position(is_inner)?..=missed.iter().rposition(is_inner)?];

    let turns = inner
        .windows(2)
        .map(|pair| angle_between(pair[0].along, pair[1].along).to_degrees());
    let has_tip = turns.clone().any(|turn| turn.abs() > TIP_DEGREES);
    (!has_tip && turns.sum::<f64>() >= SLOT_DEGREES).then_some(deepest.at)
}
