//! Finds a good place for one part: samples widely, then refines the best samples by pushes and coordinate descent.

use std::f64::consts::FRAC_1_SQRT_2;
use std::sync::Arc;

use kerfline_geometry::{Point, Rect, Vec2};
use kerfline_search::{Budget, Random};

use super::catalogue::Variants;
use super::layout::{Layout, Place};
use super::probe::{Crowd, Probe, Reading};
use super::shape::{Shape, Turn, clamped};
use super::tuning::*;

#[derive(Clone)]
pub struct Spot {
    pub place: Place,
    pub reading: Reading,
}

impl Spot {
    pub fn is_clear(&self) -> bool {
        self.reading.loss == 0.0
    }
}

/// The best few spots, the best first, and no two alike.
pub struct Shortlist {
    pub spots: Vec<Spot>,
    length: usize,
}

impl Shortlist {
    pub fn new(length: usize) -> Shortlist {
        Shortlist { spots: Vec::with_capacity(length + 1), length }
    }

    pub fn has_clear(&self) -> bool {
        self.spots.first().is_some_and(Spot::is_clear)
    }

    fn limit(&self) -> f32 {
        self.spots.get(self.length - 1).map_or(f32::INFINITY, |last| last.reading.loss)
    }

    pub fn offer(&mut self, spot: Spot) {
        let (place, near) = (&spot.place, ALIKE_SHARE * spot.place.shape.template.size);
        let is_alike = |Spot { place: other, .. }: &Spot| {
            (other.board, other.shape.turn) == (place.board, place.shape.turn)
                && other.at.distance_squared(place.at) < near * near
        };
        let rank = self.spots.partition_point(|other| other.reading.loss <= spot.reading.loss);
        if !self.spots[..rank].iter().any(is_alike) {
            self.spots.retain(|other| !is_alike(other));
            self.spots.insert(rank, spot);
            self.spots.truncate(self.length);
        }
    }
}

pub struct Placer {
    pub probe: Probe,
    pub random: Random,
    near: Crowd,
    /// The board, centre and radius for which `near` was gathered.
    vicinity: Option<(usize, Point, f64)>,
}

impl Placer {
    pub fn new(seed: u64) -> Placer {
        Placer { probe: Probe::new(), random: Random::new(seed), near: Crowd::default(), vicinity: None }
    }

    pub fn charge(&mut self, budget: &mut Budget) {
        budget.spend(std::mem::take(&mut self.probe.work));
    }

    /// Starts on another part, or on a layout that has changed.
    pub fn start(&mut self, ignored: Option<usize>) {
        (self.probe.ignored, self.vicinity) = (ignored.unwrap_or(usize::MAX), None);
    }

    pub fn read(&mut self, layout: &Layout, board: usize, shape: &Shape, at: Point, limit: f32) -> Reading {
        self.probe.read(&layout.bodies, &layout.boards[board].crowd, shape, at, limit)
    }

    /// As `read`, but quicker when many readings are taken near each other.
    pub fn read_near(&mut self, layout: &Layout, board: usize, shape: &Shape, at: Point, limit: f32) -> Reading {
        let (crowd, radius) = (&layout.boards[board].crowd, shape.template.radius);
        if crowd.members.len() <= SMALL_CROWD {
            return self.read(layout, board, shape, at, limit);
        }
        let covers = |(known, centre, leeway): (usize, Point, f64)| {
            known == board && centre.distance_squared(at) <= leeway * leeway
        };
        if !self.vicinity.is_some_and(covers) {
            self.probe.gather(crowd, at, (1.01 + VICINITY_LEEWAY) * radius, &mut self.near);
            self.vicinity = Some((board, at, VICINITY_LEEWAY * radius));
        }
        self.probe.read(&layout.bodies, &self.near, shape, at, limit)
    }

    /// From −1 to 1.
    pub fn swing(&mut self) -> f64 {
        2.0 * self.random.share() - 1.0
    }

    /// Tries a random turn at a random place in the frame. Some samples lie on its sides, and some aim at holes.
    pub fn sample(&mut self, layout: &Layout, variants: &Variants, board: usize, frame: Rect, list: &mut Shortlist) {
        self.probe.work += WORK_PER_SAMPLE;
        let shape = variants.shape(self.random.below(variants.turns.len()), &mut self.probe.work);
        let Some(range) = shape.range_in(frame) else { return };
        let at = self.place_in_a_hole(layout, board, &shape).unwrap_or_else(|| {
            let beyond = SAMPLE_OVERHANG * shape.template.size;
            let (x, y) = (range.width() / 2.0 + beyond, range.height() / 2.0 + beyond);
            range.center() + Vec2::new(x * self.swing(), y * self.swing())
        });
        let at = clamped(at, range);
        let reading = self.read(layout, board, &shape, at, list.limit());
        if reading.loss < list.limit() {
            list.offer(Spot { place: Place { board, shape: shape.into_owned(), at }, reading });
        }
    }

    /// For a part that fits the board at so few turns that samples miss them.
    pub fn sample_snug(&mut self, layout: &Layout, variants: &Variants, board: usize, list: &mut Shortlist) {
        let frame = layout.boards[board].frame;
        for shape in variants.fitting_shapes(frame, &mut self.probe.work) {
            let Some(at) = shape.range_in(frame).map(|range| range.origin()) else { continue };
            let reading = self.read(layout, board, &shape, at, f32::INFINITY);
            list.offer(Spot { place: Place { board, shape, at }, reading });
        }
    }

    fn place_in_a_hole(&mut self, layout: &Layout, board: usize, shape: &Shape) -> Option<Point> {
        if !self.random.chance(HOLE_SAMPLE_SHARE) {
            return None;
        }
        let members = &layout.boards[board].crowd.members;
        let host = &layout.bodies[*members.get(self.random.below(members.len()))?];
        let pockets = &host.shape.template.pockets;
        let pocket = pockets.get(self.random.below(pockets.len()))?;
        let spare = pocket.area.sqrt() - shape.template.area.sqrt();
        let stray = Vec2::new(self.swing(), self.swing()) * (spare * self.random.share());
        (spare >= 0.0).then(|| host.at + host.shape.turned(pocket.centre) + stray)
    }

    /// Tries a random place close to this one.
    pub fn sample_near(&mut self, layout: &Layout, variants: &Variants, place: &Place, list: &mut Shortlist) {
        self.probe.work += WORK_PER_SAMPLE;
        let other = variants.shape(self.random.below(variants.turns.len()), &mut self.probe.work);
        let shape = if self.random.chance(SAME_TURN_SHARE) { &place.shape } else { &other };
        let Some(range) = shape.range_in(layout.boards[place.board].frame) else { return };
        let size = place.shape.bounds.size() * NEAR_SAMPLE_REACH;
        let at = clamped(place.at + Vec2::new(size.width * self.swing(), size.height * self.swing()), range);
        let reading = self.read_near(layout, place.board, shape, at, list.limit());
        if reading.loss < list.limit() {
            list.offer(Spot { place: Place { board: place.board, shape: shape.clone(), at }, reading });
        }
    }

    /// Pushes the part out of one collision after another, along the last thing it touched, and keeps the best.
    pub fn push(&mut self, layout: &Layout, spot: &mut Spot, pushes: usize) {
        let Place { board, ref shape, mut at } = spot.place;
        let Some(range) = shape.range_in(layout.boards[board].frame) else { return };
        let (mut reading, mut touched) = (spot.reading, Vec2::ZERO);
        for _ in 0..pushes {
            if reading.loss == 0.0 || reading.loss.is_infinite() {
                return;
            }
            let (way, depth) = self.probe.way_out(&layout.bodies, shape, at, reading.worst);
            let wanted = at + sliding(way, depth, touched);
            at = clamped(wanted, range);
            if at != wanted {
                let (wall, lost) = ((at - wanted).normalize(), (wanted - at).dot(way));
                at = clamped(at + sliding(way, lost, wall), range);
            }
            touched = way;
            reading = self.read_near(layout, board, shape, at, spot.reading.loss * PUSH_TOLERANCE as f32);
            if reading.loss < spot.reading.loss {
                (spot.place.at, spot.reading) = (at, reading);
            }
        }
    }

    /// Coordinate descent, with steps from the first share of the part's size down to the second.
    pub fn descend(&mut self, layout: &Layout, spot: &mut Spot, turns_freely: bool, [first, last]: [f64; 2]) {
        const SLANT: f64 = FRAC_1_SQRT_2;
        const AXES: [(f64, f64); 4] = [(1.0, 0.0), (0.0, 1.0), (SLANT, SLANT), (SLANT, -SLANT)];
        let size = spot.place.shape.template.size;
        let (mut step, mut axis, axes) = (first, self.random.below(4), if turns_freely { 6 } else { 4 });
        for _ in 0..MOST_DESCENT_STEPS {
            if step < last || spot.is_clear() {
                return;
            }
            let mut attempt = |step: f64| match AXES.get(axis) {
                Some(&way) => self.try_move(layout, spot, Vec2::from(way) * (step * size)),
                None => self.try_turn(layout, spot, step * DEGREES_PER_STEP),
            };
            if attempt(step) || attempt(-step) {
                step *= STEP_GROWTH;
            } else {
                step *= if turns_freely { STEP_DECAY_TURNING } else { STEP_DECAY };
                axis = (axis + 1 + self.random.below(axes - 1)) % axes;
            }
        }
    }

    fn try_move(&mut self, layout: &Layout, spot: &mut Spot, by: Vec2) -> bool {
        let Place { board, ref shape, at: from } = spot.place;
        let Some(range) = shape.range_in(layout.boards[board].frame) else { return false };
        let at = clamped(from + by, range);
        if at == from {
            return false;
        }
        let reading = self.read_near(layout, board, shape, at, spot.reading.loss);
        let is_better = reading.loss < spot.reading.loss;
        if is_better {
            (spot.place.at, spot.reading) = (at, reading);
        }
        is_better
    }

    fn try_turn(&mut self, layout: &Layout, spot: &mut Spot, degrees: f64) -> bool {
        let Place { board, shape: ref before, at } = spot.place;
        let shape = Shape::quick(&before.template, Turn { degrees: before.turn.degrees + degrees, ..before.turn });
        self.probe.work += shape.work();
        let Some(at) = shape.range_in(layout.boards[board].frame).map(|range| clamped(at, range)) else { return false };
        let reading = self.read_near(layout, board, &shape, at, spot.reading.loss);
        let is_better = reading.loss < spot.reading.loss;
        if is_better {
            *spot = Spot { place: Place { board, shape: Arc::new(shape), at }, reading };
        }
        is_better
    }

    /// Refines each spot roughly, and the best of them finely.
    pub fn refine(&mut self, layout: &Layout, list: Shortlist, turns_freely: bool) -> Option<Spot> {
        let mut best: Option<Spot> = None;
        for mut spot in list.spots {
            self.push(layout, &mut spot, FIRST_PUSHES);
            self.descend(layout, &mut spot, turns_freely, [ROUGH_FIRST_STEP, ROUGH_LAST_STEP]);
            self.push(layout, &mut spot, LATER_PUSHES);
            if spot.is_clear() {
                return Some(spot);
            }
            best = best.filter(|best| best.reading.loss <= spot.reading.loss).or(Some(spot));
        }
        let mut best = best?;
        self.descend(layout, &mut best, turns_freely, [FINE_FIRST_STEP, FINE_LAST_STEP]);
        self.push(layout, &mut best, LATER_PUSHES);
        Some(best)
    }
}

/// A move that gains `depth` along `way`. If that would press into what was last touched, it slides along it.
fn sliding(way: Vec2, depth: f64, touched: Vec2) -> Vec2 {
    let tangent = touched.turn_90();
    let gain = tangent.dot(way);
    if way.dot(touched) < 0.0 && gain.abs() > LEAST_SLIDING_GAIN { tangent * (depth / gain) } else { way * depth }
}
