//! Finds the lines that are no part: a sheet's border, a drawing's frame and its title block.

use kerfline_geometry::{Path, Point, Rect, Segment, bounds_of, trace};
use kerfline_model::nest::Role;

use super::Scene;
use super::artwork::{Line, RED};
use super::frames::Layout;
use super::roles::Verdict;
use crate::box_tree::BoxTree;
use crate::linework::usual_tolerance;

/// A line is upright or level if it strays by no more than this share of its length.
const SQUARENESS: f64 = 1e-3;
/// So much of a border layer's length is upright or level. The rest is logos and arrows.
const MOSTLY_SQUARE: f64 = 0.9;
/// A circle is a part on a sheet, and no hole in a plate, from this share of the width up.
const SMALLEST_DISC: f64 = 0.2;
/// Outside a border, shapes smaller than this share of it are lettering.
const LARGEST_LETTER: f64 = 0.04;

pub(super) struct Border {
    pub bounds: Rect,
    /// The indices of the lines that draw it.
    pub lines: Vec<usize>,
}

/// The layers that are named like a border, are square lines, and surround something else to cut.
pub(super) fn named_borders(scene: &Scene, verdicts: &[Verdict]) -> Vec<Border> {
    let Scene { artwork, names, .. } = scene;
    let mut layers = vec![Vec::new(); names.len()];
    for (index, line) in artwork.lines.iter().enumerate() {
        if verdicts[line.pen] == Verdict::UNKNOWN {
            layers[artwork.pens[line.pen].layer].push(index);
        }
    }
    let is_named = |layer: usize| !layers[layer].is_empty() && names[layer].suggests_a_border();
    let named: Vec<usize> = (0..names.len()).filter(|layer| is_named(*layer)).collect();
    if named.is_empty() {
        return Vec::new();
    }

    let may_be_an_outline = |line: &&Line| {
        let layer = artwork.pens[line.pen].layer;
        let verdict = verdicts[line.pen];
        (verdict.role == Role::Cut || verdict == Verdict::UNKNOWN)
            && named.binary_search(&layer).is_err()
            && !names[layer].is_for_holes()
    };
    let outlines: Vec<&Line> = artwork.lines.iter().filter(may_be_an_outline).collect();
    let boxes = BoxTree::new(outlines.iter().map(|line| line.path.bounds()));

    let border = |layer: &usize| {
        let paths = layers[*layer].iter().map(|line| &artwork.lines[*line].path);
        let segments = paths.clone().flat_map(Path::segments);
        let length: f64 = segments.clone().map(|segment| segment.length()).sum();
        let square: f64 = segments
            .filter(is_square)
            .map(|segment| segment.length())
            .sum();

        let bounds = bounds_of(paths.map(Path::bounds))?;
        // On a part that is called a frame, small circles are holes. So is anything within red, the colour of cuts.
        let is_red = layers[*layer]
            .iter()
            .all(|line| artwork.pens[artwork.lines[*line].pen].colour == RED);
        let is_a_part = |line: &Line| {
            let is_small =
                |(_, radius): (Point, f64)| 2.0 * radius < SMALLEST_DISC * bounds.size().min_side();
            verdicts[line.pen].role == Role::Cut
                || !(is_red || line.path.as_circle().is_some_and(is_small))
        };
        let is_border = square >= MOSTLY_SQUARE * length
            && boxes.within(bounds).any(|line| is_a_part(outlines[line]));
        is_border.then(|| Border {
            bounds,
            lines: layers[*layer].clone(),
        })
    };
    named.iter().filter_map(border).collect()
}

/// The borders and title blocks that only their shape and contents give away.
pub(super) fn drawn_borders(scene: &Scene, verdicts: &[Verdict]) -> Vec<Border> {
    let is_drawn = |line: &usize| {
        let verdict = verdicts[scene.artwork.lines[*line].pen];
        verdict.role == Role::Cut || verdict == Verdict::UNKNOWN
    };
    let lines: Vec<usize> = (0..scene.artwork.lines.len()).filter(is_drawn).collect();
    let paths: Vec<Path> = lines
        .iter()
        .map(|line| scene.artwork.lines[*line].path.clone())
        .collect();
    let tolerance = usual_tolerance(&paths, scene.unit);
    let Ok(tracing) = trace(&paths, tolerance) else {
        return Vec::new();
    };

    let layout = Layout::of(scene, verdicts, &tracing, &lines);
    let boxes = BoxTree::new(paths.iter().map(Path::bounds));
    let within = |bounds: Rect| boxes.within(bounds.inflate(tolerance, tolerance));

    let mut borders = Vec::new();
    for group in (0..layout.groups.len()).filter(|group| layout.groups[*group].depth == 0) {
        let bounds = layout.groups[group].bounds;
        let mut dropped = Vec::new();
        if layout.is_title_block(group) {
            dropped.extend(within(bounds));
        }
        for frame in layout.frames(group) {
            let edge = layout.groups[frame].bounds;
            dropped.extend(within(edge).filter(|path| runs_along(&paths[*path], edge, tolerance)));
            dropped.extend(layout.title_areas(frame).into_iter().flat_map(within));
        }

        if !dropped.is_empty() {
            let lines = dropped.into_iter().map(|path| lines[path]).collect();
            borders.push(Border { bounds, lines });
        }
    }

    drop_lettering_outside(&mut borders, &layout, |bounds| {
        within(bounds).map(|path| lines[path]).collect()
    });
    borders
}

/// Notes beside a frame are often letters turned to outlines.
fn drop_lettering_outside(
    borders: &mut [Border],
    layout: &Layout,
    lines_within: impl Fn(Rect) -> Vec<usize>,
) {
    let [border] = borders else {
        return;
    };

    let outside = layout
        .groups
        .iter()
        .filter(|group| group.depth == 0 && group.bounds != border.bounds);
    let largest = LARGEST_LETTER * border.bounds.size().max_side();
    if outside
        .clone()
        .all(|group| group.bounds.size().max_side() < largest)
    {
        border
            .lines
            .extend(outside.flat_map(|group| lines_within(group.bounds)));
    }
}

pub(super) fn is_square(segment: &Segment) -> bool {
    let size = segment.bounds().size();
    size.min_side() <= SQUARENESS * size.max_side()
}

/// Whether all of the path is on the rectangle's edge.
fn runs_along(path: &Path, rectangle: Rect, tolerance: f64) -> bool {
    let inside = rectangle.inflate(-tolerance, -tolerance);
    path.segments()
        .all(|segment| !inside.contains(segment.at(0.5)))
}
