//! The turns at which an item is tried, and its shape at each.

use std::borrow::Cow;
use std::sync::{Arc, OnceLock};

use kerfline_geometry::{Point, Rect, Vec2, heading, rotation};
use kerfline_model::nest::Turning;

use super::convex::edges;
use super::shape::{LANES, Turn, TurnedShape};
use super::tally::Tally;
use super::template::{Detail, Template};
use super::tuning::*;
use super::{ItemGeometry, QUARTER_TURNS};

/// A hole that is smaller than the smallest item by no more than this share may still hold it exactly.
const HOLE_SLACK: f64 = 1e-6;

/// The turns in which an item is tried.
pub struct Variants {
    pub template: Arc<Template>,
    pub turns: Vec<Turn>,
    /// The turned shapes, for as many of the turns as memory allows.
    shapes: Vec<OnceLock<Arc<TurnedShape>>>,
    /// Only for an item that turns freely: the shape from which those at other angles are made.
    pub unturned: Option<TurnedShape>,
}

impl Variants {
    /// Holes under `least_area` are filled. The shapes that it keeps take about `most_edge_blocks` at most.
    pub fn new(
        item: &ItemGeometry,
        detail: Detail,
        least_area: f64,
        most_edge_blocks: usize,
    ) -> Variants {
        let template = Template::new(
            &item.regions,
            detail,
            least_area * (1.0 - HOLE_SLACK),
            f64::MAX,
        );

        let angles = match &item.turning {
            Turning::Any => likely_angles(&template),
            Turning::Only(angles) => angles.clone(),
        };
        let mut turns: Vec<Turn> = angles
            .iter()
            .map(|&degrees| Turn {
                degrees,
                mirrored: false,
            })
            .collect();

        if item.mirror {
            let sign = if item.turning == Turning::Any {
                -1.0
            } else {
                1.0
            };
            turns.extend(angles.iter().map(|angle| Turn {
                // Adding 0 turns −0 into 0.
                degrees: sign * angle + 0.0,
                mirrored: true,
            }));
        }

        let blocks: usize = template
            .convex_parts
            .iter()
            .map(|convex_part| convex_part.corners.len().div_ceil(LANES))
            .sum();
        let kept = most_edge_blocks / (blocks + 2);
        let shapes = turns.iter().take(kept).map(|_| OnceLock::new()).collect();
        let template = Arc::new(template);
        let turns_freely = item.turning == Turning::Any;
        Variants {
            unturned: turns_freely.then(|| TurnedShape::covered(&template, Turn::default())),
            template,
            turns,
            shapes,
        }
    }

    /// The shape at one of `turns`. Whether it is kept depends only on the job, so
    /// the work is the same whichever thread made it.
    pub fn shape(&self, turn: usize, tally: &mut Tally) -> Cow<'_, Arc<TurnedShape>> {
        let make = || Arc::new(TurnedShape::exact(&self.template, self.turns[turn]));
        match self.shapes.get(turn) {
            Some(kept) => Cow::Borrowed(kept.get_or_init(make)),
            None => Cow::Owned(self.make_shape(self.turns[turn], tally)),
        }
    }

    pub fn shape_at(&self, turn: Turn, tally: &mut Tally) -> Arc<TurnedShape> {
        match self.turns.iter().position(|listed| *listed == turn) {
            Some(index) => self.shape(index, tally).into_owned(),
            None => self.make_shape(turn, tally),
        }
    }

    fn make_shape(&self, turn: Turn, tally: &mut Tally) -> Arc<TurnedShape> {
        let shape = TurnedShape::exact(&self.template, turn);
        tally.shapes += 1;
        tally.turned_edges += shape.edges.len();
        tally.corners += LANES * self.template.reach_corners();
        Arc::new(shape)
    }

    /// A few shapes that fit the frame, and at least one if there is any.
    pub fn fitting_shapes(&self, frame: Rect, tally: &mut Tally) -> Vec<Arc<TurnedShape>> {
        let count = self.turns.len();
        tally.octagons += count;
        let is_square = |turn: &usize| self.turns[*turn].degrees % 90.0 == 0.0;
        let turns = (0..count)
            .filter(is_square)
            .chain((0..count).filter(|turn| !is_square(turn)));
        let fits = |shape: &Arc<TurnedShape>| shape.range_in(frame).is_some();
        let listed: Vec<_> = turns
            .map(|turn| self.shape(turn, tally).into_owned())
            .filter(fits)
            .take(CORNER_TURNS)
            .collect();
        if !listed.is_empty() || self.unturned.is_none() {
            return listed;
        }

        Some(self.shape_at(self.roomiest_turn(frame, tally), tally))
            .into_iter()
            .filter(fits)
            .collect()
    }

    /// For an item that turns freely, the turn at which it has most to spare in the frame, or sticks out least.
    fn roomiest_turn(&self, frame: Rect, tally: &mut Tally) -> Turn {
        let mut excess = |degrees: f64| {
            tally.shapes += 1;
            tally.corners += 4 * self.template.reach_corners();
            let along = (rotation(-degrees) * Point::new(1.0, 0.0)).to_vec2();
            let span =
                |direction: Vec2| self.template.reach(direction) + self.template.reach(-direction);
            (span(along) - frame.width()).max(span(along.turn_90()) - frame.height())
        };
        let scanned: Vec<f64> = (0..180).map(|degrees| excess(degrees.into())).collect();
        let is_a_dip =
            |at: &usize| scanned[*at] <= scanned[(at + 179) % 180].min(scanned[(at + 1) % 180]);

        let mut dips: Vec<usize> = (0..180).filter(is_a_dip).collect();
        dips.sort_by(|a, b| scanned[*a].total_cmp(&scanned[*b]));
        let mut best_degrees = 0.0;
        let mut best_excess = f64::MAX;
        for dip in dips.into_iter().take(DIPS_REFINED) {
            let mut degrees = dip as f64;
            let mut least = scanned[dip];
            let mut step = 0.5;
            while step > FINEST_TURN {
                for nearby in [degrees - step, degrees + step] {
                    let there = excess(nearby);
                    if there < least {
                        least = there;
                        degrees = nearby;
                    }
                }
                step /= 2.0;
            }

            if least < best_excess {
                best_excess = least;
                best_degrees = degrees;
            }
        }

        Turn {
            degrees: best_degrees,
            mirrored: false,
        }
    }
}

/// The quarter turns, those that lay a long edge of the hull along an axis, and even steps between.
fn likely_angles(template: &Template) -> Vec<f64> {
    let mut sides: Vec<Vec2> = edges(&template.hull).map(|(from, to)| to - from).collect();
    sides.sort_by(|a, b| b.hypot2().total_cmp(&a.hypot2()));
    let aligned = sides
        .iter()
        .take(ALIGNED_EDGES)
        .map(|&side| -heading(side).to_degrees());
    let steps =
        (1..STEPS_PER_QUARTER_TURN).map(|step| 90.0 * step as f64 / STEPS_PER_QUARTER_TURN as f64);

    let mut angles = vec![0.0];
    for angle in aligned.chain(steps).map(|angle| angle.rem_euclid(90.0)) {
        if angles
            .iter()
            .chain(&[90.0])
            .all(|known| (known - angle).abs() > SAME_ANGLE)
        {
            angles.push(angle);
        }
    }

    angles
        .iter()
        .flat_map(|angle| QUARTER_TURNS.map(|quarter| angle + quarter))
        .collect()
}
