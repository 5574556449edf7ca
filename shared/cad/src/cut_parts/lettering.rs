//! Finds words whose letters are drawn with the same pen as the holes.
//!
//! Cut through, an O or an A would lose its middle. Letters that are meant to be cut are stencils, which have none.

use std::collections::BTreeSet;

use kerfline_geometry::{Path, Rect, Region, convex_hull};

use super::islands::OccupiedHole;
use crate::box_tree::BoxTree;

/// Larger letters are more likely cut out, to be inlaid or mounted.
const LARGEST_MM: f64 = 50.0;
/// A letter's stroke is at most this share of its size.
const BOLDEST: f64 = 0.25;
/// The letters of a text differ in size by no more than this factor.
const SIZE_RANGE: f64 = 1.6;
/// An outline that fills less of its hull than this is a letter such as E or S, and no slot.
const MOST_CONVEX: f64 = 0.8;
const FEWEST_WITH_MIDDLES: usize = 2;
const FEWEST_WITHOUT: usize = 3;

/// Which of a part's holes are letters. `occupied_holes` are that part's.
pub(super) fn among(
    occupied_holes: &[OccupiedHole],
    regions: &[Region],
    millimetre: f64,
) -> BTreeSet<usize> {
    let holes = &regions[occupied_holes[0].part].holes;
    let size = |hole: usize| holes[hole].bounds().size().max_side();

    let has_a_middle = |occupied: &&OccupiedHole| {
        let middles: Vec<&Region> = occupied
            .islands
            .iter()
            .map(|island| &regions[*island])
            .collect();
        size(occupied.hole) <= LARGEST_MM * millimetre
            && middles.len() <= 2
            && middles.iter().all(|middle| middle.holes.is_empty())
            && is_thin(&holes[occupied.hole], &middles)
    };
    let mut letters: BTreeSet<usize> = occupied_holes
        .iter()
        .filter(has_a_middle)
        .map(|occupied| occupied.hole)
        .collect();
    if letters.len() < FEWEST_WITH_MIDDLES {
        return BTreeSet::new();
    }

    let smallest = letters
        .iter()
        .map(|hole| size(*hole))
        .fold(f64::MAX, f64::min)
        / SIZE_RANGE;
    let largest = letters.iter().map(|hole| size(*hole)).fold(0.0, f64::max) * SIZE_RANGE;
    let is_empty = |hole: usize| {
        occupied_holes
            .binary_search_by_key(&hole, |occupied| occupied.hole)
            .is_err()
    };
    let (bent, straight): (Vec<usize>, Vec<usize>) = (0..holes.len())
        .filter(|hole| {
            is_empty(*hole)
                && (smallest..=largest).contains(&size(*hole))
                && is_thin(&holes[*hole], &[])
        })
        .partition(|hole| is_bent(&holes[*hole]));
    if bent.len() < FEWEST_WITHOUT {
        return BTreeSet::new();
    }
    letters.extend(bent);

    // An I looks like a slot, and counts only beside another letter.
    let boxes = BoxTree::new(letters.iter().map(|hole| holes[*hole].bounds()));
    let is_in_a_word = |hole: &usize| {
        let reach = size(*hole) / 2.0;
        let near: Rect = holes[*hole].bounds().inflate(reach, reach);
        boxes.meeting(near).next().is_some()
    };
    letters.extend(straight.into_iter().filter(is_in_a_word));
    letters
}

fn is_thin(outline: &Path, middles: &[&Region]) -> bool {
    let area =
        outline.signed_area().abs() - middles.iter().map(|middle| middle.area()).sum::<f64>();
    let length = outline.length() + middles.iter().map(|middle| middle.perimeter()).sum::<f64>();
    2.0 * area / length <= BOLDEST * outline.bounds().size().max_side()
}

fn is_bent(outline: &Path) -> bool {
    let points = outline.flattened(outline.length() / 1000.0);
    let hull = Path::through(convex_hull(points), true);
    outline.signed_area().abs() < MOST_CONVEX * hull.signed_area().abs()
}
