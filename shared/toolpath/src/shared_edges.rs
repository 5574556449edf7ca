//! Leaves out of a contour whatever an earlier one has already cut.

use kerfline_geometry::{BoxIndex, Path, Rect, Segment};
use kerfline_model::nest::TOLERANCE_MM;

/// Each of two neighbours may be out of place by the nest's tolerance.
const SAME_PLACE: f64 = 3.0 * TOLERANCE_MM;
/// Contours that run together for less than this only touch.
const LEAST_SHARED: f64 = 20.0 * TOLERANCE_MM;

/// What is left to cut of each contour, in order. One that shares nothing stays closed.
pub fn cut_once(contours: &[&Path]) -> Vec<Vec<Path>> {
    let segments: Vec<(usize, Segment)> = contours
        .iter()
        .enumerate()
        .flat_map(|(order, path)| std::iter::repeat(order).zip(path.segments()))
        .collect();
    let boxes = segments.iter().map(|(_, segment)| surroundings(segment));
    let index = BoxIndex::of(boxes.enumerate());

    let left_of = |(order, contour): (usize, &&Path)| {
        let shared = |segment: Segment| {
            let near = index
                .meeting(surroundings(&segment))
                .map(|number| segments[number]);
            near.filter(|(other, _)| *other < order)
                .flat_map(|(_, other)| shared_stretches(segment, other))
                .collect()
        };
        without(contour, contour.segments().map(shared).collect())
    };
    contours.iter().enumerate().map(left_of).collect()
}

fn surroundings(segment: &Segment) -> Rect {
    segment.bounds().inflate(SAME_PLACE, SAME_PLACE)
}

/// Where `other` runs along the segment, as shares of its length. Two arcs of one circle may share two stretches.
fn shared_stretches(segment: Segment, other: Segment) -> impl Iterator<Item = [f64; 2]> {
    let mut breaks = [
        0.0,
        segment.nearest(other.from),
        segment.nearest(other.to),
        1.0,
    ];
    breaks.sort_by(f64::total_cmp);

    (0..3)
        .map(move |index| [breaks[index], breaks[index + 1]])
        .filter(move |&[start, end]| {
            let is_on_other = |share: f64| other.distance_to(segment.at(share)) <= SAME_PLACE;
            (end - start) * segment.length() >= LEAST_SHARED
                && [start, start.midpoint(end), end]
                    .into_iter()
                    .all(is_on_other)
        })
}

/// `shared` has the stretches to drop of each segment.
fn without(contour: &Path, shared: Vec<Vec<[f64; 2]>>) -> Vec<Path> {
    if shared.iter().all(Vec::is_empty) {
        return vec![contour.clone()];
    }

    let mut runs: Vec<Vec<Segment>> = vec![Vec::new()];
    for (segment, mut dropped) in contour.segments().zip(shared) {
        dropped.sort_by(|a, b| a[0].total_cmp(&b[0]));
        let mut reached = 0.0;
        for [start, end] in dropped.into_iter().chain([[1.0, 1.0]]) {
            if let Some(run) = runs
                .last_mut()
                .filter(|_| (start - reached) * segment.length() > SAME_PLACE)
            {
                run.push(segment.between(reached, start));
            }
            if start < end {
                runs.push(Vec::new());
            }
            reached = end.max(reached);
        }
    }

    if contour.closed {
        // Its last run goes on into its first.
        let last = runs.pop().unwrap_or_default();
        runs[0].splice(0..0, last);
    }
    runs.into_iter()
        .filter(|run| !run.is_empty())
        .map(|run| Path::of_segments(run, false))
        .collect()
}
