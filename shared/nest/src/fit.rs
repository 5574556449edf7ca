//! The orientations that a part may take, and whether it fits a stock type's box in any of them.

use std::collections::VecDeque;

use kerfline_geometry::{Point, Rect, Region, smallest_box};
use kerfline_model::nest::{ShapedPart, Turning};

use crate::engine::{ItemGeometry, Placement, QUARTER_TURNS};
use crate::grain::OrderGrain;
use crate::stock_type::StockType;
use crate::tuning::*;

/// In degrees. Angles that differ by less are one orientation.
const ANGLE_ROUNDING: f64 = 1e-9;

/// A part's angle and hand, with the box that it then takes about its origin.
#[derive(Clone, Copy, Debug)]
pub struct Orientation {
    pub degrees: f64,
    pub mirrored: bool,
    pub bounds: Rect,
}

impl Orientation {
    pub fn new(region: &Region, degrees: f64, mirrored: bool) -> Orientation {
        let degrees = degrees.rem_euclid(360.0);
        let motion = Placement {
            item: 0,
            at: Point::ZERO,
            degrees,
            mirrored,
        }
        .motion();
        Orientation {
            degrees,
            mirrored,
            bounds: region.outline.transformed(motion).bounds(),
        }
    }

    fn is_at(&self, degrees: f64) -> bool {
        ((degrees - self.degrees + 180.0).rem_euclid(360.0) - 180.0).abs() < ANGLE_ROUNDING
    }

    /// The placement that puts the lower left corner of the part's box at `corner`.
    pub fn placement(&self, item: usize, corner: Point) -> Placement {
        Placement {
            item,
            at: corner - self.bounds.origin().to_vec2(),
            degrees: self.degrees,
            mirrored: self.mirrored,
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub enum Fit<T> {
    Found(T),
    /// It is proven that the part can't fit.
    Never,
    /// The search gave up without a proof.
    NotFound,
}

impl<T> Fit<T> {
    pub fn found(self) -> Option<T> {
        if let Fit::Found(found) = self {
            Some(found)
        } else {
            None
        }
    }
}

/// A part and its orientations. For a part that turns to any angle, they are those that square it with the sheet.
#[derive(Clone)]
pub struct Outline<'a> {
    pub part: &'a ShapedPart,
    /// The part's own, less the angles that the grain rules out.
    pub turning: Turning,
    /// Whether some of its stock allows more than `turning`, so that nothing can be proved from that.
    pub is_overstrict: bool,
    pub orientations: Vec<Orientation>,
}

impl<'a> Outline<'a> {
    pub fn new(part: &'a ShapedPart, grain: OrderGrain) -> Outline<'a> {
        let turning = part.turning_on(grain.side);
        let angles = match &turning {
            Turning::Only(angles) => angles.clone(),
            Turning::Any => {
                let tilt = smallest_box(&part.region.outline).0;
                let mut angles = Vec::new();
                if tilt != 0.0 {
                    angles.extend(QUARTER_TURNS.map(|turn| tilt + turn));
                }
                angles.extend(QUARTER_TURNS);
                angles
            }
        };

        let hands = [false, true]
            .into_iter()
            .filter(|mirrored| part.mirror || !mirrored);
        let orientations = hands.flat_map(|hand| {
            angles
                .iter()
                .map(move |&degrees| Orientation::new(&part.region, degrees, hand))
        });
        Outline {
            part,
            turning,
            is_overstrict: part.grain_along.is_some() && grain.has_plain_stock,
            orientations: orientations.collect(),
        }
    }

    /// The part's region, without the holes that may not be filled.
    pub fn region(&self) -> Region {
        let holes = if self.part.fill_holes {
            self.part.region.holes.clone()
        } else {
            Vec::new()
        };
        Region {
            outline: self.part.region.outline.clone(),
            holes,
        }
    }

    pub fn geometry(&self) -> ItemGeometry {
        ItemGeometry {
            regions: vec![self.region()],
            turning: self.turning.clone(),
            mirror: self.part.mirror,
        }
    }

    /// Whether `orientations` are all that the part's rules allow.
    pub fn lists_every_orientation(&self) -> bool {
        self.turning != Turning::Any && !self.is_overstrict
    }

    pub fn allows_angle(&self, degrees: f64) -> bool {
        self.turning == Turning::Any
            || self
                .orientations
                .iter()
                .any(|orientation| orientation.is_at(degrees))
    }

    /// The orientation at this angle, if it is allowed. An angle within rounding of a listed one gives the listed one.
    pub fn orientation_at(&self, degrees: f64, mirrored: bool) -> Option<Orientation> {
        let listed = self
            .orientations
            .iter()
            .find(|orientation| orientation.mirrored == mirrored && orientation.is_at(degrees))
            .copied();
        listed.or_else(|| {
            self.allows_angle(degrees)
                .then(|| Orientation::new(&self.part.region, degrees, mirrored))
        })
    }

    /// The orientation that is shortest along x, of those that the stock type's box has room for.
    pub fn shortest_orientation(&self, stock_type: &StockType) -> Option<Orientation> {
        let fitting = self
            .orientations
            .iter()
            .filter(|orientation| stock_type.has_room_for(orientation.bounds));
        fitting
            .min_by(|a, b| a.bounds.width().total_cmp(&b.bounds.width()))
            .copied()
    }

    /// Whether the part fits the stock type's box. It ignores defects, and a remnant's shape beyond its box and area.
    pub fn in_box(&self, stock_type: &StockType) -> Fit<Orientation> {
        match self.shortest_orientation(stock_type) {
            _ if self.part.region.outline.signed_area() > stock_type.area * (1.0 + SLACK) => {
                Fit::Never
            }
            Some(orientation) => Fit::Found(orientation),
            None if self.turning == Turning::Any => self.sweep(stock_type),
            None if self.is_overstrict && stock_type.geometry.blank.grain.is_none() => {
                Fit::NotFound
            }
            None => Fit::Never,
        }
    }

    /// Halves spans of angles. A box's side changes by at most the part's diameter for each radian, which rules
    /// out a span whose middle misses by enough.
    fn sweep(&self, stock_type: &StockType) -> Fit<Orientation> {
        let region = &self.part.region;
        let size = region.bounds().size().to_vec2();
        let is_too_long =
            size.x.max(size.y) > stock_type.inner.size().to_vec2().hypot2().sqrt() + SLACK;
        if is_too_long || region.outline.as_circle().is_some() {
            return Fit::Never;
        }

        let mut spans = VecDeque::from([(90.0_f64, 90.0_f64)]);
        let affordable =
            MOST_SWEEP_VERTICES / (region.outline.vertices.len() + VERTICES_PER_SWEEP_ANGLE);
        for _ in 0..affordable.max(LEAST_SWEEP_ANGLES) {
            let Some((middle, half)) = spans.pop_front() else {
                return Fit::Never;
            };

            let orientation = Orientation::new(region, middle, false);
            let miss = (orientation.bounds.width() - stock_type.inner.width())
                .max(orientation.bounds.height() - stock_type.inner.height());
            if miss <= SLACK {
                return Fit::Found(orientation);
            } else if miss <= size.hypot2().sqrt() * half.to_radians() {
                spans.extend([
                    (middle - half / 2.0, half / 2.0),
                    (middle + half / 2.0, half / 2.0),
                ]);
            }
        }

        Fit::NotFound
    }
}
