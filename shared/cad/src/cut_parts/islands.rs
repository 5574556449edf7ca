//! Finds the outlines that lie in holes.

use std::collections::BTreeSet;

use kerfline_geometry::{Path, Region};

use super::artwork::middle;
use crate::box_tree::BoxTree;

/// A hole with regions in it.
pub(super) struct OccupiedHole {
    pub part: usize,
    /// Which of the part's holes it is.
    pub hole: usize,
    /// The regions that lie directly in it.
    pub islands: Vec<usize>,
}

/// In order of part and hole. The `inlaid` regions are known to lie in a hole, and may touch its edge.
pub(super) fn find(regions: &[Region], inlaid: &BTreeSet<usize>) -> Vec<OccupiedHole> {
    // Most holes are too small for any region.
    let areas = regions.iter().map(|region| region.bounds().area());
    let smallest = areas.fold(f64::MAX, f64::min);
    let holes: Vec<(usize, usize, &Path)> = regions
        .iter()
        .enumerate()
        .flat_map(|(part, region)| {
            region
                .holes
                .iter()
                .enumerate()
                .map(move |(hole, path)| (part, hole, path))
        })
        .filter(|(.., path)| path.bounds().area() > smallest)
        .collect();
    if holes.is_empty() {
        return Vec::new();
    }

    let boxes: Vec<_> = holes.iter().map(|(.., path)| path.bounds()).collect();
    let tree = BoxTree::new(boxes.iter().copied());

    let mut pairs = Vec::new();
    for (island, region) in regions.iter().enumerate() {
        let bounds = region.bounds();
        let is_inlaid = inlaid.contains(&island);
        let point = if is_inlaid {
            region.deepest_point().0
        } else {
            middle(&region.outline)
        };
        let holds = |hole: &usize| {
            (is_inlaid || boxes[*hole].contains_rect(bounds)) && holes[*hole].2.contains(point)
        };
        let round = tree.at(point).filter(holds);
        let nearest = round.min_by(|a, b| boxes[*a].area().total_cmp(&boxes[*b].area()));
        pairs.extend(nearest.map(|hole| (hole, island)));
    }
    pairs.sort_unstable();

    let occupied = |pairs: &[(usize, usize)]| {
        let (part, hole, _) = holes[pairs[0].0];
        OccupiedHole {
            part,
            hole,
            islands: pairs.iter().map(|(_, island)| *island).collect(),
        }
    };
    pairs.chunk_by(|a, b| a.0 == b.0).map(occupied).collect()
}
