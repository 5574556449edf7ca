//! Finds the shapes that lie in a hole and touch its edge. Tracing takes those for pieces of the hole, so they are
//! traced apart from it.

use std::collections::{BTreeMap, BTreeSet};

use kerfline_geometry::{Cuts, Path, Point, Region, Segment, trace_cuts};

use super::artwork::middle;
use super::clipping::is_at_edge;
use super::shapes::{self, Shape};
use crate::CadResult;
use crate::box_tree::{BoxTree, point_box};
use crate::region_index::RegionIndex;

/// Lines within this many gap tolerances of each other are one.
const SAME_LINE: f64 = 2.0;
/// A narrower shape is a slip of the pen.
const NARROWEST_MM: f64 = 1.0;
/// Each segment is tried at these shares of its length.
const PROBES: [f64; 3] = [0.2, 0.5, 0.8];

#[derive(Default)]
pub(super) struct Inlays {
    /// The parts that were traced apart from the holes that they lie in.
    pub parts: BTreeSet<usize>,
    /// A point of each line that divides a hole, and falls out with it.
    pub left_out: Vec<Point>,
}

/// As [`trace_cuts`]. `pens` has the pen of each path.
pub(super) fn trace_with_inlays(
    paths: &[Path],
    pens: &[usize],
    tolerance: f64,
    millimetre: f64,
) -> CadResult<(Cuts, Inlays)> {
    let cuts = trace_cuts(paths, tolerance, millimetre)?;
    let unused = unused_in_holes(paths, &cuts);
    if unused.is_empty() {
        return Ok((cuts, Inlays::default()));
    }

    let narrowest = NARROWEST_MM * millimetre;
    let shapes = shapes::joined(paths, tolerance, narrowest);
    let slack = SAME_LINE * tolerance;
    let regions: Vec<Region> = cuts.parts.iter().map(|part| part.region.clone()).collect();
    let holes = Holes {
        edges: Sides::of(regions.iter().flat_map(Region::contours), slack),
        index: RegionIndex::new(&regions),
    };
    let lost: BTreeMap<usize, Point> = shapes
        .iter()
        .enumerate()
        .filter(|(_, shape)| {
            shape
                .sources
                .clone()
                .all(|path| unused.binary_search(&path).is_ok())
        })
        .filter_map(|(number, shape)| Some((number, holes.point_in_one(&shape.path)?)))
        .collect();
    if lost.is_empty() {
        return Ok((cuts, Inlays::default()));
    }

    // Overlapping shapes make one hole together, and none of those can be taken out of it.
    let drawn = Sides::of(shapes.iter().map(|shape| &shape.path), slack);
    let mut is_only_edge = BTreeMap::new();
    let mut is_spare = |path: &Path| {
        let mut on_edges = probes(path).filter(|point| holes.is_on_an_edge(*point));
        on_edges.all(|point| {
            drawn.through(point).any(|other| {
                *is_only_edge
                    .entry(other)
                    .or_insert_with(|| holes.point_in_one(&shapes[other].path).is_none())
            })
        })
    };
    // What a pen for holes draws in one of its own holes is waste.
    let is_waste = |path: usize, point: Point| {
        holes.index.enclosing(point).is_some_and(|part| {
            let part = &cuts.parts[part];
            let has_its_pen = |source: &usize| pens[*source] == pens[path];
            let mut own = part.region.holes.iter().zip(&part.hole_sources);
            !part.sources.iter().any(has_its_pen)
                && own.any(|(hole, source)| has_its_pen(source) && hole.contains(point))
        })
    };

    let mut spare = Vec::new();
    let mut dividers = Vec::new();
    for (&number, &point) in &lost {
        let Shape { path, sources } = &shapes[number];
        if !path.closed {
            dividers.extend((path.length() > narrowest).then_some(point));
        } else if path.bounds().size().min_side() > narrowest
            && !is_waste(sources.start, point)
            && is_spare(path)
        {
            spare.push(number);
        }
    }

    let inner = with_contents(paths, spare.iter().map(|shape| &shapes[*shape]), slack);
    let (inner, outer): (Vec<usize>, Vec<usize>) =
        (0..paths.len()).partition(|path| inner.contains(path));
    let inlaid = trace_some(paths, &inner, tolerance, millimetre)?;
    if inlaid.parts.is_empty() || !inlaid.crossings.is_empty() {
        dividers.extend(spare.iter().map(|shape| lost[shape]));
        let inlays = Inlays {
            parts: BTreeSet::new(),
            left_out: dividers,
        };
        return Ok((cuts, inlays));
    }

    let (cuts, parts) = merged(trace_some(paths, &outer, tolerance, millimetre)?, inlaid);
    let inlays = Inlays {
        parts,
        left_out: dividers,
    };
    Ok((cuts, inlays))
}

/// The paths within the box of a hole that aren't known to draw anything.
fn unused_in_holes(paths: &[Path], cuts: &Cuts) -> Vec<usize> {
    let mut is_used = vec![false; paths.len()];
    let of_parts = cuts
        .parts
        .iter()
        .flat_map(|part| part.sources.iter().chain(&part.hole_sources));
    let of_lines = cuts.open_lines.iter().flat_map(|line| &line.sources);
    for source in of_parts.chain(of_lines) {
        if let Some(is_used) = is_used.get_mut(*source) {
            *is_used = true;
        }
    }
    if !is_used.contains(&false) {
        return Vec::new();
    }

    let holes = cuts.parts.iter().flat_map(|part| &part.region.holes);
    let boxes = BoxTree::new(holes.map(Path::bounds));
    let is_near_a_hole = |path: &usize| boxes.meeting(paths[*path].bounds()).next().is_some();
    (0..paths.len())
        .filter(|path| !is_used[*path])
        .filter(is_near_a_hole)
        .collect()
}

/// The paths of the shapes, and those inside them.
fn with_contents<'a>(
    paths: &[Path],
    shapes: impl Iterator<Item = &'a Shape>,
    slack: f64,
) -> BTreeSet<usize> {
    let boxes = BoxTree::new(paths.iter().map(Path::bounds));
    let mut found: BTreeSet<usize> = BTreeSet::new();
    for Shape {
        path: shape,
        sources,
    } in shapes
    {
        found.extend(sources.clone());
        found.extend(boxes.within(shape.bounds()).filter(|path| {
            let point = middle(&paths[*path]);
            shape.contains(point) && !is_at_edge(shape, point, slack)
        }));
    }
    found
}

/// Traces the chosen paths. The sources are still indices of `paths`.
fn trace_some(
    paths: &[Path],
    chosen: &[usize],
    tolerance: f64,
    millimetre: f64,
) -> CadResult<Cuts> {
    if chosen.is_empty() {
        return Ok(Cuts::default());
    }
    let some: Vec<Path> = chosen.iter().map(|path| paths[*path].clone()).collect();
    let mut cuts = trace_cuts(&some, tolerance, millimetre)?;

    let of_parts = cuts
        .parts
        .iter_mut()
        .flat_map(|part| part.sources.iter_mut().chain(&mut part.hole_sources));
    let of_lines = cuts
        .open_lines
        .iter_mut()
        .flat_map(|line| &mut line.sources);
    let of_repairs = cuts.repairs.iter_mut().map(|repair| &mut repair.source);
    for source in of_parts.chain(of_lines).chain(of_repairs) {
        *source = chosen.get(*source).copied().unwrap_or(*source);
    }
    Ok(cuts)
}

/// Both as one, with the parts in the order of their first paths, and the numbers that the inlaid parts then have.
fn merged(mut cuts: Cuts, mut inlaid: Cuts) -> (Cuts, BTreeSet<usize>) {
    let first_inlaid = cuts.parts.len();
    for line in &mut inlaid.open_lines {
        line.part = line.part.map(|part| part + first_inlaid);
    }
    cuts.parts.extend(inlaid.parts);
    cuts.open_lines.extend(inlaid.open_lines);
    cuts.repairs.extend(inlaid.repairs);
    cuts.bridges.extend(inlaid.bridges);
    cuts.corner_loops.extend(inlaid.corner_loops);
    cuts.notches.extend(inlaid.notches);
    cuts.dividers.extend(inlaid.dividers);

    let mut parts: Vec<_> = std::mem::take(&mut cuts.parts)
        .into_iter()
        .enumerate()
        .collect();
    parts.sort_by_key(|(_, part)| part.sources.iter().min().copied());
    let mut new_numbers = vec![0; parts.len()];
    for (new, (old, part)) in parts.into_iter().enumerate() {
        new_numbers[old] = new;
        cuts.parts.push(part);
    }
    for line in &mut cuts.open_lines {
        line.part = line.part.map(|part| new_numbers[part]);
    }
    (cuts, new_numbers[first_inlaid..].iter().copied().collect())
}

fn probes(path: &Path) -> impl Iterator<Item = Point> {
    path.segments()
        .flat_map(|segment| PROBES.map(|share| segment.at(share)))
}

struct Holes<'a> {
    /// Of the parts and of their holes.
    edges: Sides,
    index: RegionIndex<'a>,
}

impl Holes<'_> {
    fn is_on_an_edge(&self, point: Point) -> bool {
        self.edges.through(point).next().is_some()
    }

    /// Where the path first leaves the edges, if that is into a hole.
    fn point_in_one(&self, path: &Path) -> Option<Point> {
        let point = probes(path).find(|point| !self.is_on_an_edge(*point))?;
        let is_in_a_hole =
            self.index.enclosing(point).is_some() && self.index.containing(point).is_none();
        is_in_a_hole.then_some(point)
    }
}

/// The segments of some paths, each with its path's number.
struct Sides {
    segments: Vec<(usize, Segment)>,
    boxes: BoxTree,
    slack: f64,
}

impl Sides {
    fn of<'a>(paths: impl Iterator<Item = &'a Path>, slack: f64) -> Sides {
        let segments: Vec<(usize, Segment)> = paths
            .enumerate()
            .flat_map(|(number, path)| path.segments().map(move |segment| (number, segment)))
            .collect();
        Sides {
            boxes: BoxTree::new(segments.iter().map(|(_, segment)| segment.bounds())),
            segments,
            slack,
        }
    }

    /// The paths that pass within the slack of the point.
    fn through(&self, point: Point) -> impl Iterator<Item = usize> {
        let near = point_box(point).inflate(self.slack, self.slack);
        self.boxes
            .meeting(near)
            .map(|at| self.segments[at])
            .filter(move |(_, segment)| segment.distance_to(point) <= self.slack)
            .map(|(path, _)| path)
    }
}
