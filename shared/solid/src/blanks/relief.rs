//! Divides a solid's shadow into cells, and tells what is seen in each from above and from below.

use std::collections::{BTreeSet, HashSet};

use kerfline_cad::CadResult;
use kerfline_cad::box_tree::BoxTree;
use kerfline_geometry::{Boolean, Path, Point, Region, Tracing, combine, trace};

use super::folds::{self, Walls};
use super::patches::{Form, Patch, patches};
use super::projection::Projection;
use super::view::{Facing, Side, View};

pub(super) struct Relief {
    /// The blank: the outline, and the holes that go right through.
    pub blank: Region,
    /// They cover all within the outline, but for slivers.
    pub cells: Vec<Cell>,
    /// Whether a round hole runs across the view.
    pub has_cross_hole: bool,
}

pub(super) struct Cell {
    pub region: Region,
    pub inside: Point,
    from_top: Seen,
    from_bottom: Seen,
    /// Whether there is a hollow with material both above and below it.
    pub is_undercut: bool,
}

/// Each depth is from the side that it is seen from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Seen {
    /// A hole goes right through.
    Daylight,
    /// The face of the blank itself is a floor at depth 0.
    Floor(f64),
    /// A sloping or curved face, which is nowhere less deep than this.
    Slope(f64),
}

impl Cell {
    pub fn seen_from(&self, side: Side) -> Seen {
        match side {
            Side::Top => self.from_top,
            Side::Bottom => self.from_bottom,
        }
    }
}

impl Relief {
    /// `None` if the shadow is not in one piece, or if the faces don't tell its outline.
    pub fn of(projection: &mut Projection) -> CadResult<Option<Relief>> {
        let view = projection.view;
        let gap = view.skin.gap;
        let mut all = patches(projection, Side::Top)?;
        all.extend(patches(projection, Side::Bottom)?);

        let walls = Walls::round_folds(projection)?;
        let borders = all.iter().flat_map(Patch::contours);
        let lines = borders.chain(&walls.footprints).cloned().collect();

        let tracing = trace(&without_repeats(lines, gap), gap)?;
        let Some(outline) = only_outline(&tracing, gap) else {
            return Ok(None);
        };
        if !folds::lie_within(view, &outline) {
            return Ok(None);
        }

        let cells = cells(view, tracing, &all, &walls);
        let holes = through_holes(&cells, &outline, gap)?;
        Ok(Some(Relief {
            blank: Region::new(outline.simplified(gap), holes),
            cells,
            has_cross_hole: view.facing(Facing::Folded).any(folds::is_hole),
        }))
    }
}

/// A row of equal features along a bar casts the same lines many times.
fn without_repeats(mut lines: Vec<Path>, gap: f64) -> Vec<Path> {
    let cell = |point: Point| [point.x, point.y].map(|part| (part / gap).round() as i64);
    let mut drawn = HashSet::new();
    lines.retain(|line| {
        let mut middles: Vec<_> = line
            .segments()
            .map(|segment| cell(segment.at(0.5)))
            .collect();
        middles.sort_unstable();
        drawn.insert((middles, (line.length() / gap).round() as i64))
    });
    lines
}

fn is_sliver(region: &Region, gap: f64) -> bool {
    region.area() < region.perimeter() * gap / 2.0
}

fn only_outline(tracing: &Tracing, gap: f64) -> Option<Path> {
    let outermost = tracing.faces.iter().filter(|face| face.depth == 0);
    let pieces: BTreeSet<usize> = outermost
        .filter(|face| !is_sliver(&face.region, gap))
        .map(|face| face.cluster)
        .collect();

    let outlines = tracing.material().into_iter().map(|region| region.outline);
    let largest = outlines.max_by(|a, b| a.signed_area().total_cmp(&b.signed_area()));
    largest.filter(|_| pieces.len() == 1)
}

fn cells(view: &View, tracing: Tracing, patches: &[Patch], walls: &Walls) -> Vec<Cell> {
    let contours = BoxTree::of(patches.iter().enumerate().flat_map(|(index, patch)| {
        patch
            .contours()
            .map(move |contour| (contour.bounds(), (index, contour)))
    }));

    let cell = |region: Region| {
        let (inside, _) = region.deepest_point();

        // A patch covers the points that an odd number of its contours hold.
        let mut covering = BTreeSet::new();
        for (patch, contour) in contours.at(inside) {
            if contour.contains(inside) && !covering.insert(patch) {
                covering.remove(&patch);
            }
        }
        let stack: Vec<&Patch> = covering.iter().map(|index| &patches[*index]).collect();

        let is_open = stack.is_empty() && !walls.have_behind(&region);
        let seen_from = |side: Side| {
            if is_open {
                Seen::Daylight
            } else {
                seen(view, &stack, side)
            }
        };
        Cell {
            inside,
            from_top: seen_from(Side::Top),
            from_bottom: seen_from(Side::Bottom),
            is_undercut: stack.len() > 2,
            region,
        }
    };

    let regions = tracing.faces.into_iter().map(|face| face.region);
    regions
        .filter(|region| !is_sliver(region, view.skin.gap))
        .map(cell)
        .collect()
}

/// What is seen from one side, where these patches lie over each other.
fn seen(view: &View, stack: &[&Patch], side: Side) -> Seen {
    const FOLDED: Seen = Seen::Slope(0.0);

    let depth = |patch: &Patch| view.depth(side, patch.outermost());
    let facing = stack.iter().filter(|patch| patch.side == side);
    let Some(nearest) = facing.min_by(|a, b| depth(a).total_cmp(&depth(b))) else {
        return FOLDED;
    };

    // The back of a nearer patch means that a folded face hides this one.
    let hides = |patch: &&Patch| patch.side != side && depth(patch) < depth(nearest);
    match nearest.form {
        _ if stack.iter().any(hides) => FOLDED,
        Form::Level | Form::DrillPoint => Seen::Floor(depth(nearest)),
        Form::Slope => Seen::Slope(depth(nearest)),
    }
}

fn through_holes(cells: &[Cell], outline: &Path, gap: f64) -> CadResult<Vec<Path>> {
    let open: Vec<Region> = cells
        .iter()
        .filter(|cell| cell.from_top == Seen::Daylight)
        .map(|cell| cell.region.clone())
        .collect();

    // The outline has material all along it, so what seems open there lies under a folded face.
    let rim = BoxTree::of(
        outline
            .segments()
            .map(|side| (side.bounds().inflate(gap, gap), side)),
    );
    let is_on_rim = |point: Point| rim.at(point).any(|side| side.distance_to(point) <= gap);
    let runs_along_rim = |hole: &Path| {
        hole.segments()
            .any(|side| is_on_rim(side.at(0.25)) && is_on_rim(side.at(0.75)))
    };

    let holes = combine(Boolean::Union, &open, &[])?
        .into_iter()
        .map(|hole| hole.outline);
    Ok(holes
        .filter(|hole| !runs_along_rim(hole))
        .map(|hole| hole.simplified(gap))
        .collect())
}
