//! Finds counterbores that are drawn with the same pen as everything else.

use kerfline_geometry::{Path, Point, Region};

use super::islands::OccupiedHole;

/// The largest counterbore, across. A larger ring is more likely a washer that is cut from a hole's waste.
const LARGEST_MM: f64 = 40.0;
/// The bore is at most this many times as wide as its hole.
const WIDEST_RATIO: f64 = 3.0;
/// Circles are concentric if their centres are within this share of the radius.
const CONCENTRIC: f64 = 0.02;
/// An outline is round if its area is within this share of its box's circle.
const ROUNDNESS: f64 = 0.01;

/// Which of one part's holes are counterbores. A counterbore is a bare disc in the middle of
/// a small round hole: read as drawn, a loose plug in an oversize hole. Screws come in sets, so a lone one doesn't count.
pub(super) fn among<'a>(
    occupied_holes: &'a [OccupiedHole],
    regions: &[Region],
    millimetre: f64,
) -> Vec<&'a OccupiedHole> {
    let is_bore = |occupied: &&OccupiedHole| {
        let [disc] = occupied.islands[..] else {
            return false;
        };
        let rim = round(&regions[occupied.part].holes[occupied.hole]);
        let Some(((centre, radius), (disc_centre, disc_radius))) =
            rim.zip(round(&regions[disc].outline))
        else {
            return false;
        };

        regions[disc].holes.is_empty()
            && 2.0 * radius <= LARGEST_MM * millimetre
            && radius <= WIDEST_RATIO * disc_radius
            && disc_centre.distance(centre) <= CONCENTRIC * radius
    };

    let bores: Vec<&OccupiedHole> = occupied_holes.iter().filter(is_bore).collect();
    if bores.len() >= 2 { bores } else { Vec::new() }
}

/// The centre and radius of a circle, be it drawn as arcs, curves or many short lines.
fn round(path: &Path) -> Option<(Point, f64)> {
    let bounds = path.bounds();
    let radius = bounds.size().max_side() / 2.0;
    let share = path.signed_area().abs() / (std::f64::consts::PI * radius * radius);
    ((share - 1.0).abs() <= ROUNDNESS).then_some((bounds.center(), radius))
}
