//! Says where an outline is open or crosses itself.

use kerfline_geometry::{Cuts, OpenLine, Path, Point, Tracing};

use crate::CadError;
use crate::box_tree::BoxTree;
use crate::wire::{shown, shown_point};

/// The widest gap between the ends of lines that were meant to close, as a share of their length. They differ
/// because a square with a side missing is an outline, but a C-shaped slit is no hole.
const BROKEN_OUTLINE_GAP: f64 = 0.5;
const BROKEN_HOLE_GAP: f64 = 0.05;
/// Beside the parts, a smaller open shape is a letter or an arrow, unless the parts are small too.
const SMALLEST_OUTLINE_MM: f64 = 10.0;
const SMALLEST_OUTLINE_SHARE: f64 = 0.1;
/// A line that is this much longer than two sides of its box goes round what is in the box.
const ENCLOSING_LENGTH: f64 = 1.2;
/// With this many times more open line than outline, the outlines that were found are not the drawing's parts.
const MOST_OPEN_LENGTH: f64 = 3.0;

pub(crate) fn nothing_closed(tracing: &Tracing, tolerance: f64) -> CadError {
    nothing_closed_among(
        tracing.open_chains.iter().map(|chain| &chain.path),
        tolerance,
    )
}

pub(crate) fn nothing_closed_among<'a>(
    open: impl Iterator<Item = &'a Path>,
    tolerance: f64,
) -> CadError {
    match longest(open).and_then(Path::ends) {
        None => CadError::new(
            "No lines here enclose an area. Call list_layers to see what the drawing holds.",
        ),
        Some(ends) => open_between("No outline is closed. The longest", ends, tolerance),
    }
}

fn longest<'a>(paths: impl Iterator<Item = &'a Path>) -> Option<&'a Path> {
    paths.max_by(|a, b| a.length().total_cmp(&b.length()))
}

fn open_between(subject: &str, [start, end]: [Point; 2], tolerance: f64) -> CadError {
    let apart = shown(start.distance(end));
    let tolerance = shown(tolerance);
    let start = shown_point(start);
    let end = shown_point(end);
    CadError::new(format_args!(
        "{subject} is open between {start} and {end}, which are {apart} apart. Join them, raise \"tolerance\" from \
         {tolerance}, or move the lines to a layer named ENGRAVE."
    ))
}

/// Why the parts that were traced may not be the ones that were meant.
pub(crate) fn fault_in(cuts: &Cuts, tolerance: f64, millimetre: f64) -> Option<CadError> {
    if let Some(ends) = broken_outline(cuts, millimetre).and_then(Path::ends) {
        return Some(open_between("An outline", ends, tolerance));
    }

    let place = shown_point(*cuts.crossings.first()?);
    Some(CadError::new(format_args!(
        "An outline crosses itself or another line at {place}. Join or part the shapes there. If one is not to be \
         cut through, give it a colour of its own, or a layer named ENGRAVE or BEND."
    )))
}

/// An open line that was meant as an outline or a hole: its ends are near, or it goes round a hole.
fn broken_outline(cuts: &Cuts, millimetre: f64) -> Option<&Path> {
    if cuts.open_lines.is_empty() {
        return None;
    }

    let boxes = || cuts.parts.iter().map(|part| part.region.bounds());
    let largest = boxes()
        .map(|bounds| bounds.size().max_side())
        .fold(0.0, f64::max);
    let smallest = (SMALLEST_OUTLINE_MM * millimetre).min(SMALLEST_OUTLINE_SHARE * largest);
    let parts = BoxTree::new(boxes());

    let is_broken = |line: &&OpenLine| {
        let length = line.path.length();
        let gap = line
            .path
            .ends()
            .map_or(0.0, |[start, end]| start.distance(end));
        if line.part.is_some() {
            return gap <= length * BROKEN_HOLE_GAP;
        }

        let bounds = line.path.bounds();
        let goes_round = length >= ENCLOSING_LENGTH * (bounds.width() + bounds.height())
            && parts.within(bounds).next().is_some();
        goes_round || (gap <= length * BROKEN_OUTLINE_GAP && bounds.size().max_side() >= smallest)
    };
    if let Some(line) = cuts.open_lines.iter().find(is_broken) {
        return Some(&line.path);
    }

    let strays = cuts
        .open_lines
        .iter()
        .filter(|line| line.part.is_none())
        .map(|line| &line.path);
    let open: f64 = strays.clone().map(Path::length).sum();
    let closed: f64 = cuts.parts.iter().map(|part| part.region.perimeter()).sum();
    longest(strays).filter(|_| open > MOST_OPEN_LENGTH * closed)
}
