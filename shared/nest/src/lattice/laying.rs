//! Lays lattices, grids and staggered discs on a sheet, and keeps the pattern that holds most in the least length.

use kerfline_geometry::{Point, Rect, Vec2};
use kerfline_model::nest::Pose;
use kerfline_search::Budget;

use super::{Lattice, Steps};
use crate::fit::Lie;
use crate::group::Group;
use crate::place::Place;
use crate::tuning::{MOST_GRID_SPLITS, MOST_LATTICE_ANGLES, MOST_SPOTS, SLACK, WORK_PER_BAND, WORK_PER_BOX};

/// A lie and the box that it takes.
type Spot<'a> = (&'a Lie, Rect);

/// Up to `most` copies of a shape, from `start` along x.
pub fn lay(group: &Group, item: usize, place: &Place, start: f64, most: u32, budget: &mut Budget) -> Vec<Pose> {
    let (outline, gap) = (&group.shapes[item].outline, group.gap);
    let lies = distinct_boxes(&outline.lies, place);
    let window = window(&outline.lies[0], Rect { x0: start, ..place.inner }, most, gap);
    let mut best: (f64, Vec<Pose>) = (f64::MAX, Vec::new());
    let mut consider = |mut spots: Vec<Spot>| {
        budget.spend(spots.len() * WORK_PER_BOX);
        let is_affordable = place.is_plain() || !budget.is_spent();
        if spots.len() < best.1.len() || !is_affordable {
            return;
        }
        budget.spend(spots.len() * (WORK_PER_BOX + place.edge_count() * WORK_PER_BAND));
        spots.retain(|(_, bounds)| place.is_clear(*bounds));
        spots.sort_by(|a, b| a.1.x1.total_cmp(&b.1.x1));
        spots.truncate(most as usize);
        let reach = spots.last().map_or(f64::MAX, |(_, bounds)| bounds.x1);
        if spots.len() > best.1.len() || (spots.len() == best.1.len() && reach < best.0 - SLACK) {
            best = (reach, spots.iter().map(|(lie, bounds)| lie.pose(item, bounds.origin())).collect());
        }
    };
    let grids: Vec<Lattice> = lies.iter().map(|&lie| Lattice::grid(lie, gap)).collect();
    grids.iter().for_each(|grid| consider(grid.spots(window, Vec2::ZERO)));
    let pairs = grids.iter().enumerate().flat_map(|(index, a)| grids.iter().skip(index + 1).map(move |b| (a, b)));
    for (first, second) in pairs.take(2).flat_map(|(a, b)| [(a, b), (b, a)]) {
        for [own, rest] in splits(first, window, gap) {
            consider([first.spots(own, Vec2::ZERO), second.spots(rest, Vec2::ZERO)].concat());
        }
    }
    let discs = outline.piece.region.outline.as_circle().map(|_| staggered(outline.lies[0], window, gap));
    for lattice in group.items[item].lattices.iter().chain(discs.iter().flatten()) {
        lattice.phases().for_each(|phase| consider(lattice.spots(window, phase)));
    }
    best.1
}

fn distinct_boxes(lies: &[Lie], place: &Place) -> Vec<Lie> {
    let mut fitting: Vec<Lie> = lies.iter().filter(|lie| place.has_room_for(lie.bounds)).copied().collect();
    fitting.sort_by_key(|lie| (lie.bounds.area() as f32).to_bits());
    let mut distinct: Vec<Lie> = Vec::new();
    for lie in fitting {
        let is_alike = |known: &Lie| (known.bounds.size() - lie.bounds.size()).to_vec2().hypot2() < SLACK * SLACK;
        if distinct.len() < MOST_LATTICE_ANGLES && !distinct.iter().any(is_alike) {
            distinct.push(lie);
        }
    }
    distinct
}

/// No more of `free` than the copies could want, as a roll has no end.
fn window(lie: &Lie, free: Rect, copies: u32, gap: f64) -> Rect {
    let (cell, copies) = (lie.bounds.inflate(gap / 2.0, gap / 2.0), f64::from(copies));
    let span = cell.width() + cell.height();
    let height = free.height().min(span * (copies + 1.0));
    let length = 2.0 * (copies * cell.area() / height.max(SLACK) + span);
    Rect { x1: free.x1.min(free.x0 + length), y1: free.y0 + height, ..free }
}

/// Windows for some columns or rows of a grid, each with the rest.
fn splits(grid: &Lattice, window: Rect, gap: f64) -> impl Iterator<Item = [Rect; 2]> {
    let halves = move |count: usize| {
        let (x, y) = (window.x0 + count as f64 * grid.steps.rise, window.y0 + count as f64 * grid.steps.pitch);
        let columns = (x < window.x1).then_some([Rect { x1: x - gap, ..window }, Rect { x0: x, ..window }]);
        let rows = (y < window.y1).then_some([Rect { y1: y - gap, ..window }, Rect { y0: y, ..window }]);
        columns.into_iter().chain(rows)
    };
    (1..=MOST_GRID_SPLITS).flat_map(halves)
}

/// Rows of discs, each in the hollows of the last: as close as they go, and spread out to fill the window's side.
fn staggered(lie: Lie, window: Rect, gap: f64) -> Vec<Lattice> {
    let apart = lie.bounds.width() + gap;
    let mut lattices = Vec::new();
    for (side, is_upright) in [(window.width(), false), (window.height(), true)] {
        let span = side - lie.bounds.width();
        let halves = (2.0 * span / apart + SLACK).floor();
        let spread = [halves, halves - 1.0, halves - 2.0].into_iter().filter(|halves| *halves >= 1.0);
        for shift in [(apart / 2.0).min(span.max(0.0))].into_iter().chain(spread.map(|halves| span / halves)) {
            let rise = (apart * apart - shift * shift).max(0.0).sqrt().max(apart / 2.0);
            // In a window too narrow for two, the pitch puts each row's second disc outside it.
            let pitch = (2.0 * shift).max(if shift < apart / 2.0 - SLACK { apart + shift } else { apart });
            let steps = Steps { pitch, shift, rise };
            lattices.push(if shift < apart / 2.0 - SLACK {
                zigzag(lie, steps, is_upright)
            } else {
                Lattice::single(lie, steps, is_upright)
            });
        }
    }
    lattices
}

/// Discs that go from side to side of a narrow window.
fn zigzag(lie: Lie, steps: Steps, is_upright: bool) -> Lattice {
    let second = if is_upright { Vec2::new(steps.rise, steps.shift) } else { Vec2::new(steps.shift, steps.rise) };
    let steps = Steps { pitch: 2.0 * steps.pitch, shift: 0.0, rise: 2.0 * steps.rise };
    Lattice { members: vec![(lie, Vec2::ZERO), (lie, second)], steps, is_upright }
}

impl Lattice {
    /// From x and y to along and across its rows, or back.
    fn swapped(&self, vector: Vec2) -> Vec2 {
        if self.is_upright { Vec2::new(vector.y, vector.x) } else { vector }
    }

    /// Moves, along and across its rows, that put a member against each of the window's near sides.
    fn phases(&self) -> impl Iterator<Item = Vec2> {
        let corners = || self.members.iter().map(|(_, corner)| self.swapped(*corner));
        let rows = if self.steps.shift == 0.0 { 1 } else { 2 };
        let alongs = move || {
            corners().flat_map(move |corner| (0..rows).map(move |row| corner.x + f64::from(row) * self.steps.shift))
        };
        corners().flat_map(move |across| alongs().map(move |along| -Vec2::new(along, across.y)))
    }

    fn spots(&self, window: Rect, phase: Vec2) -> Vec<Spot<'_>> {
        let Steps { pitch, shift, rise } = self.steps;
        let mut spots = Vec::new();
        for (lie, corner) in &self.members {
            let (first, size) = (self.swapped(*corner) + phase, lie.bounds.size());
            let room = self.swapped((window.size() - size).to_vec2());
            // The whole steps that keep a coordinate between 0 and `most`.
            let within = |from: f64, step: f64, most: f64| {
                ((-from - SLACK) / step).ceil() as i64..=((most - from + SLACK) / step).floor() as i64
            };
            let row = |row: i64| {
                let start = first + Vec2::new(shift, rise) * row as f64;
                within(start.x, pitch, room.x).map(move |index| start + Vec2::new(pitch * index as f64, 0.0))
            };
            let corners = within(first.y, rise, room.y).take(MOST_SPOTS).flat_map(row).take(MOST_SPOTS);
            let spot = |at: Vec2| Rect::from_origin_size(Point::new(window.x0, window.y0) + self.swapped(at), size);
            spots.extend(corners.map(|at| (lie, spot(at))));
        }
        spots
    }
}
