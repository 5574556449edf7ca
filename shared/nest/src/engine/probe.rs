//! Measures how badly a shape would collide at a position, and which way it should move.

use std::sync::Arc;

use fearless_simd::{Level, dispatch, prelude::*};
use kerfline_geometry::{Point, Rect, Vec2};

use super::overlap::{GROUP, Pair, along_directions, load, meeting_octagons};
use super::shape::{DIRECTIONS, LANES, Lanes, Octagons, Turn, TurnedShape};
use super::tally::Tally;
use super::tuning::*;

/// As a share of a coordinate: more than single precision can lose of it.
const POSITION_ROUNDING: f64 = 1e-6;

/// A piece or an obstacle in its position.
#[derive(Clone)]
pub struct Body {
    /// `None` for an obstacle.
    pub item: Option<usize>,
    pub sheet: usize,
    pub shape: Arc<TurnedShape>,
    pub at: Point,
    /// The gap that parts must keep from it.
    pub gap: f64,
}

impl Body {
    pub fn bounds(&self) -> Rect {
        self.shape.bounds + self.at.to_vec2()
    }

    /// The octagon round it, grown by its gap and by more than single precision can lose.
    fn reaches(&self) -> Lanes {
        let margin = self.gap
            + POSITION_ROUNDING * (self.at.x.abs() + self.at.y.abs() + self.shape.template.radius);
        std::array::from_fn(|direction| {
            self.shape.reaches[direction]
                + (DIRECTIONS[direction].dot(self.at.to_vec2()) + margin) as f32
        })
    }
}

/// The octagons round some bodies, to be scanned eight at a time.
#[derive(Clone, Default)]
pub struct SpatialIndex {
    pub members: Vec<usize>,
    octagons: Vec<Octagons>,
}

impl SpatialIndex {
    pub fn add(&mut self, index: usize, body: &Body) {
        self.push(index, &body.reaches());
    }

    #[inline(always)]
    fn push(&mut self, index: usize, reaches: &Lanes) {
        let slot = self.members.len();
        if slot.is_multiple_of(LANES) {
            self.octagons.push(Octagons::EMPTY);
        }
        self.members.push(index);
        self.octagons[slot / LANES].set(slot % LANES, reaches);
    }

    pub fn remove(&mut self, index: usize) {
        let Some(slot) = self.members.iter().position(|&member| member == index) else {
            return;
        };
        self.members.swap_remove(slot);
        let last = self.members.len();
        let reaches = self.octagons[last / LANES].get(last % LANES);
        self.octagons[slot / LANES].set(slot % LANES, &reaches);
        self.octagons[last / LANES].set(last % LANES, &Octagons::EMPTY.get(0));
        self.octagons.truncate(last.div_ceil(LANES));
    }

    /// Each member and its octagon, in the order of the bodies.
    pub fn entries(&self) -> Vec<(usize, Lanes)> {
        let octagon = |slot: usize| self.octagons[slot / LANES].get(slot % LANES);
        let mut entries: Vec<(usize, Lanes)> = self
            .members
            .iter()
            .enumerate()
            .map(|(slot, &member)| (member, octagon(slot)))
            .collect();
        entries.sort_by_key(|&(member, _)| member);
        entries
    }

    pub fn clear(&mut self) {
        self.members.clear();
        self.octagons.clear();
    }
}

/// A collision with one other body.
#[derive(Clone, Copy, Default)]
pub struct Hit {
    pub other: usize,
    /// Before weighting.
    pub loss: f32,
    convex_parts: [usize; 2],
}

/// How badly a shape collides at one position.
#[derive(Clone, Copy, Default)]
pub struct Reading {
    /// Weighted, and 0 where the shape is clear. Infinite where it passes the limit.
    pub loss: f32,
    pub worst: Hit,
}

impl Reading {
    pub const TOO_HIGH: Reading = Reading {
        loss: f32::INFINITY,
        worst: Hit {
            other: 0,
            loss: 0.0,
            convex_parts: [0; 2],
        },
    };
}

pub struct Probe {
    pub level: Level,
    /// The weight of a collision with each body.
    pub weights: Vec<f32>,
    /// The body that is being moved.
    pub ignored: usize,
    /// The collisions that the last reading found.
    pub hits: Vec<Hit>,
    /// The bodies whose boxes the shape meets in the reading at hand, each with how likely it is to rule the position out.
    neighbours: Vec<(f32, usize)>,
    /// The body that last ruled a position out.
    pub culprit: usize,
    /// Work that is done, and not yet charged to a budget.
    pub tally: Tally,
}

impl Probe {
    pub fn new() -> Probe {
        Probe {
            level: Level::new(),
            weights: Vec::new(),
            ignored: usize::MAX,
            hits: Vec::new(),
            neighbours: Vec::new(),
            culprit: usize::MAX,
            tally: Tally::default(),
        }
    }

    pub fn read(
        &mut self,
        bodies: &[Body],
        spatial_index: &SpatialIndex,
        shape: &TurnedShape,
        at: Point,
        limit: f32,
    ) -> Reading {
        dispatch!(self.level, simd => self.read_with(simd, bodies, spatial_index, shape, at, limit))
    }

    #[inline(always)]
    fn read_with<S: Simd>(
        &mut self,
        simd: S,
        bodies: &[Body],
        spatial_index: &SpatialIndex,
        shape: &TurnedShape,
        at: Point,
        limit: f32,
    ) -> Reading {
        self.hits.clear();
        self.tally.readings += 1;
        self.find_neighbours(simd, bodies, spatial_index, shape, at);

        let mut reading = Reading::default();
        let mut worst_loss = 0.0;
        while let Some(other) = self.likeliest_neighbour() {
            self.tally.neighbours += 1;
            let body = &bodies[other];
            let other_size = if body.item.is_some() {
                body.shape.size
            } else {
                shape.size
            };

            let scale = shape.size * other_size;
            let weight = self.weight(other);
            let base = LEAST_OVERLAP_SHARE * scale;
            let left = (limit - reading.loss) / weight;
            let enough = left * left / scale - base;
            let overlap = pair(shape, at, body).overlap(simd, enough, &mut self.tally);
            if overlap.amount == 0.0 {
                continue;
            } else if overlap.amount > enough {
                self.culprit = other;
                return Reading::TOO_HIGH;
            }

            let hit = Hit {
                other,
                loss: ((overlap.amount + base) * scale).sqrt(),
                convex_parts: overlap.deepest,
            };
            self.hits.push(hit);
            reading.loss += weight * hit.loss;
            if weight * hit.loss > worst_loss {
                worst_loss = weight * hit.loss;
                reading.worst = hit;
            }
        }

        reading
    }

    #[inline(always)]
    fn weight(&self, body: usize) -> f32 {
        self.weights.get(body).copied().unwrap_or(1.0)
    }

    #[inline(always)]
    fn find_neighbours<S: Simd>(
        &mut self,
        simd: S,
        bodies: &[Body],
        spatial_index: &SpatialIndex,
        shape: &TurnedShape,
        at: Point,
    ) {
        let shift = along_directions(simd, [at.x as f32, at.y as f32]);
        let reaches = (load(simd, &shape.reaches) + shift).to_array();

        self.neighbours.clear();
        for (group, blocks) in spatial_index.octagons.chunks(GROUP / LANES).enumerate() {
            for slot in meeting_octagons(simd, blocks, &reaches, &mut self.tally) {
                let other = spatial_index.members[group * GROUP + slot];
                let [left, down, right, up] = box_depths(shape, at, &bodies[other]);
                let depth = left.min(right).min(down.min(up));
                if other != self.ignored && depth > TOUCH_MM {
                    let boost = if other == self.culprit {
                        CULPRIT_BOOST
                    } else {
                        1.0
                    };
                    let likelihood = boost * self.weight(other) * depth as f32;
                    self.neighbours.push((likelihood, other));
                }
            }
        }
    }

    /// Most readings pass their limit, so the neighbour that may end one soonest goes first.
    #[inline(always)]
    fn likeliest_neighbour(&mut self) -> Option<usize> {
        let mut most = self.neighbours.first()?.0;
        let mut chosen = 0;
        for (index, &(likelihood, _)) in self.neighbours.iter().enumerate() {
            if likelihood > most {
                most = likelihood;
                chosen = index;
            }
        }
        Some(self.neighbours.swap_remove(chosen).1)
    }

    /// An unturned shape at any turn.
    pub fn tilt(&mut self, unturned: &TurnedShape, turn: Turn) -> TurnedShape {
        self.tally.shapes += 1;
        self.tally.tilted_edges += unturned.edges.len();
        dispatch!(self.level, simd => unturned.tilted(simd, turn))
    }

    /// The direction and length of the shortest move that ends the deepest part of a collision.
    pub fn shortest_escape(
        &mut self,
        bodies: &[Body],
        shape: &TurnedShape,
        at: Point,
        hit: Hit,
    ) -> (Vec2, f64) {
        let body = &bodies[hit.other];
        let pair = pair(shape, at, body);
        let (direction, depth) = dispatch!(self.level, simd => {
            pair.shortest_escape(simd, hit.convex_parts, &mut self.tally)
        });
        self.tally.pushes += 1;

        let rounding = f64::from(shape.rounding + body.shape.rounding);
        let margin = if 2.0 * rounding > TOUCH_MM {
            2.0 * rounding
        } else {
            0.0
        };
        let mut best_direction = direction;
        let mut best_distance = depth + body.gap + margin;

        // A move that parts the true boxes is exact, so it wins a near tie.
        let left_down_right_up = [DIRECTIONS[4], DIRECTIONS[5], DIRECTIONS[0], DIRECTIONS[1]];
        for (direction, distance) in left_down_right_up
            .into_iter()
            .zip(box_depths(shape, at, body))
        {
            if distance <= best_distance + TOUCH_MM {
                best_direction = direction;
                best_distance = distance;
            }
        }

        (best_direction, best_distance)
    }

    /// Fills `near` with those of the index's bodies that come within `radius` of a point.
    pub fn gather(
        &mut self,
        spatial_index: &SpatialIndex,
        centre: Point,
        radius: f64,
        near: &mut SpatialIndex,
    ) {
        near.clear();
        let reaches = DIRECTIONS.map(|direction| (direction.dot(centre.to_vec2()) + radius) as f32);
        dispatch!(self.level, simd => {
            for (group, blocks) in spatial_index.octagons.chunks(GROUP / LANES).enumerate() {
                for slot in meeting_octagons(simd, blocks, &reaches, &mut self.tally) {
                    near.push(spatial_index.members[group * GROUP + slot], &blocks[slot / LANES].get(slot % LANES));
                }
            }
        });
        self.tally.bodies += near.members.len();
    }
}

#[inline(always)]
fn pair<'a>(shape: &'a TurnedShape, at: Point, body: &'a Body) -> Pair<'a> {
    let offset = [(body.at.x - at.x) as f32, (body.at.y - at.y) as f32];
    let clearance = (body.gap - TOUCH_MM) as f32 + shape.rounding + body.shape.rounding;
    Pair {
        own: shape,
        other: &body.shape,
        offset,
        clearance,
        precise_offset: body.at - at,
        precise_gap: body.gap,
    }
}

/// How far the shape must move left, down, right or up for the true boxes to keep the gap. These are in double
/// precision, so that square fits are exact at any size.
#[inline(always)]
fn box_depths(shape: &TurnedShape, at: Point, body: &Body) -> [f64; 4] {
    let own = shape.bounds + (at - body.at);
    let other = body.shape.bounds;
    [
        own.x1 - other.x0,
        own.y1 - other.y0,
        other.x1 - own.x0,
        other.y1 - own.y0,
    ]
    .map(|depth| depth + body.gap)
}
