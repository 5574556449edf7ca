//! The lines that close gaps wider than the tolerance.
//!
//! A slit may stop just short of an edge, or of the next slit in its row, and a hinge depends on
//! that. So a gap is closed only where that completes an outline, or where it lies in scrap.

use kurbo::Rect;

use super::faces::Faces;
use super::loose_ends::{LooseEnd, LooseEnds, MOST_GAP_SHARE};
use super::material::Material;
use crate::carrier::Carrier;
use crate::index::BoxIndex;
use crate::motion::angle_between;
use crate::path::Path;
use crate::segment::Segment;

/// As a multiple of the widest gap. A shorter line in the scrap is the overhang of a slit.
const SHORTEST_SIDE: f64 = 10.0;
/// As a multiple of a gap's width: how far from its ends the corner that it lacks may lie.
const FURTHEST_CORNER: f64 = 1.5;

pub(super) struct Join {
    pub path: Path,
    pub width: f64,
    /// The path that it carries on from.
    pub source: usize,
}

/// The gaps and bridges that make open lines into closed outlines, with no help from other lines.
pub(super) fn round_outlines(faces: &Faces) -> Vec<Join> {
    let loose = LooseEnds::of(faces);
    let mut is_passed = vec![false; loose.ends.len()];
    let mut joins = Vec::new();
    for first in 0..loose.ends.len() {
        let Some(gaps) = gaps_round(&loose, first, &mut is_passed) else {
            continue;
        };

        let missing: f64 = gaps
            .iter()
            .map(|[from, to]| loose.distance(*from, *to))
            .sum();
        let drawn: f64 = gaps.iter().map(|[_, to]| loose.ends[*to].line_length).sum();
        if missing <= MOST_GAP_SHARE * drawn {
            let join = |[from, to]: [usize; 2]| between(faces, &loose.ends[from], &loose.ends[to]);
            joins.extend(gaps.into_iter().map(join));
        }
    }
    joins
}

/// The gaps on the way from a loose end back to itself, if there is such a way.
fn gaps_round(loose: &LooseEnds, first: usize, is_passed: &mut [bool]) -> Option<Vec<[usize; 2]>> {
    let mut gaps = Vec::new();
    let mut from = first;
    while !is_passed[from] {
        is_passed[from] = true;
        let to = loose.partner(from)?;
        is_passed[to] = true;
        gaps.push([from, to]);

        from = loose.ends[to].opposite?;
        if from == first {
            return Some(gaps);
        }
    }
    None
}

/// The small gaps that are left outside all parts, as in an outline that leans on its neighbour.
pub(super) fn in_scrap(faces: &Faces, material: &Material) -> Vec<Join> {
    let loose = LooseEnds::of(faces);
    let is_in_scrap = |end: &LooseEnd| material.beside(end.half).is_none();
    let is_side = |end: &LooseEnd| end.line_length >= SHORTEST_SIDE * faces.widest.gap;

    let mut joins = Vec::new();
    let mut unmatched = Vec::new();
    for (number, end) in loose.ends.iter().enumerate() {
        if !is_in_scrap(end) || !is_side(end) {
            continue;
        }

        let is_near = |other: &usize| loose.distance(number, *other) <= faces.widest.gap;
        if let Some(other) = loose.partner(number).filter(is_near) {
            // Where both lines are long, the pair comes up twice.
            let partner = &loose.ends[other];
            if is_in_scrap(partner) && (number < other || !is_side(partner)) {
                joins.push(between(faces, end, partner));
            }
        } else if !loose.choices(number).iter().any(is_near) {
            unmatched.push(end);
        }
    }

    if !unmatched.is_empty() {
        let network = &faces.network;
        let boxes = (0..network.edges.len()).map(|edge| (edge, network.segment(edge).bounds()));
        let edges = BoxIndex::of(boxes);
        let extend = |end| to_edge_ahead(faces, &edges, end);
        joins.extend(unmatched.into_iter().filter_map(extend));
    }
    joins
}

/// Carries a curve on round its bend, and two sides on to their corner.
fn between(faces: &Faces, from: &LooseEnd, to: &LooseEnd) -> Join {
    let width = from.at.distance(to.at);
    let mut segment = Segment::line(from.at, to.at);

    let path = if from.is_in_line_with(to) {
        if from.is_curved && to.is_curved {
            let turn = angle_between(from.heading, -to.heading);
            segment.bulge = libm::tan(turn / 4.0);
        }
        Path::of_segments([segment], false)
    } else {
        let ahead = segment.chord().cross(to.heading) / from.heading.cross(to.heading);
        let corner = from.at + from.heading * ahead;
        let is_near = |end: &LooseEnd| end.at.distance(corner) <= FURTHEST_CORNER * width;
        if is_near(from) && is_near(to) {
            Path::through([from.at, corner, to.at], false)
        } else {
            Path::of_segments([segment], false)
        }
    };

    Join {
        path,
        width,
        source: faces.network.edges[from.half.edge()].source,
    }
}

/// Carries a line straight on to the first edge within a small gap.
fn to_edge_ahead(faces: &Faces, edges: &BoxIndex, end: &LooseEnd) -> Option<Join> {
    let network = &faces.network;
    let ray = Carrier::line(end.at, end.heading);
    let reach = Rect::from_points(end.at, end.at + end.heading * faces.widest.gap);

    let hits = edges.meeting(reach).flat_map(|edge| {
        let carrier = Carrier::of(&network.segment(edge));
        let crossings = ray.meet(&carrier, 0.0).crossings.into_iter().flatten();
        crossings.filter(move |point| (0.0..=1.0).contains(&carrier.share_at(*point)))
    });
    let width = hits
        .map(|point| (point - end.at).dot(end.heading))
        .filter(|ahead| network.resolution < *ahead && *ahead <= faces.widest.gap)
        .min_by(f64::total_cmp)?;

    Some(Join {
        path: Path::through([end.at, end.at + end.heading * width], false),
        width,
        source: network.edges[end.half.edge()].source,
    })
}
