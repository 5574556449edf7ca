//! Whether one part fits an empty sheet, and where.

use std::collections::VecDeque;

use kerfline_geometry::{Point, Rect, Region, smallest_box};
use kerfline_model::nest::{Piece, Pose, Turning};
use kerfline_search::{Budget, Unattended};

use crate::engine::{Engine, Form};
use crate::place::Place;
use crate::tuning::{FIT_SECONDS, LEAST_SWEEP_ANGLES, MOST_FIT_SEARCHES, MOST_SWEEP_VERTICES, SLACK};

/// One way for a part to lie, with its box about its origin.
#[derive(Clone, Copy, Debug)]
pub struct Lie {
    pub degrees: f64,
    pub mirrored: bool,
    pub bounds: Rect,
}

impl Lie {
    pub fn new(region: &Region, degrees: f64, mirrored: bool) -> Lie {
        let degrees = degrees.rem_euclid(360.0);
        let motion = Pose { item: 0, at: Point::ZERO, degrees, mirrored }.motion();
        Lie { degrees, mirrored, bounds: region.outline.transformed(motion).bounds() }
    }

    /// With the lower left corner of its box at `corner`.
    pub fn pose(&self, item: usize, corner: Point) -> Pose {
        Pose { item, at: corner - self.bounds.origin().to_vec2(), degrees: self.degrees, mirrored: self.mirrored }
    }
}

#[derive(Clone, Copy, Debug)]
pub enum Fit<T> {
    Found(T),
    Never,
    NotFound,
}

/// A part, with the ways it may lie. Of any angle, those are the ones that square it with the sheet.
#[derive(Clone)]
pub struct Outline<'a> {
    pub piece: &'a Piece,
    pub lies: Vec<Lie>,
}

impl<'a> Outline<'a> {
    pub fn new(piece: &'a Piece) -> Outline<'a> {
        let angles = match &piece.turning {
            Turning::Only(angles) => angles.clone(),
            Turning::Any => {
                let tilts = Some(smallest_box(&piece.region.outline).0).filter(|tilt| *tilt != 0.0).into_iter();
                tilts.chain([0.0]).flat_map(|tilt| [0.0, 90.0, 180.0, 270.0].map(|turn| tilt + turn)).collect()
            }
        };
        let hands = [false, true].into_iter().filter(|mirrored| piece.mirror || !mirrored);
        let lies = hands.flat_map(|hand| angles.iter().map(move |&degrees| Lie::new(&piece.region, degrees, hand)));
        Outline { piece, lies: lies.collect() }
    }

    /// Without the holes that may not be filled.
    pub fn region(&self) -> Region {
        let holes = if self.piece.fill_holes { self.piece.region.holes.clone() } else { Vec::new() };
        Region { outline: self.piece.region.outline.clone(), holes }
    }

    pub fn form(&self) -> Form {
        Form { regions: vec![self.region()], turning: self.piece.turning.clone(), mirror: self.piece.mirror }
    }

    pub fn may_lie_at(&self, degrees: f64) -> bool {
        let is_at = |angle: &f64| ((degrees - angle + 180.0).rem_euclid(360.0) - 180.0).abs() < 1e-9;
        !matches!(&self.piece.turning, Turning::Only(angles) if !angles.iter().any(is_at))
    }

    /// The shortest of its lies that the place's box has room for.
    pub fn shortest_lie(&self, place: &Place) -> Option<Lie> {
        let fitting = self.lies.iter().filter(|lie| place.has_room_for(lie.bounds));
        fitting.min_by(|a, b| a.bounds.width().total_cmp(&b.bounds.width())).copied()
    }

    /// Takes no account of defects, nor of a remnant's shape beyond its box and area.
    pub fn in_box(&self, place: &Place) -> Fit<Lie> {
        match self.shortest_lie(place) {
            _ if self.piece.region.outline.signed_area() > place.area * (1.0 + SLACK) => Fit::Never,
            Some(lie) => Fit::Found(lie),
            None if self.piece.turning == Turning::Any => self.sweep(place),
            None => Fit::Never,
        }
    }

    /// Halves spans of angles. A box's side changes by at most the part's diameter for each radian, which rules
    /// out a span whose middle misses by enough.
    fn sweep(&self, place: &Place) -> Fit<Lie> {
        let region = &self.piece.region;
        let size = region.bounds().size().to_vec2();
        let circle_fails = region.outline.as_circle().is_some();
        let mut spans: VecDeque<(f64, f64)> = (!circle_fails).then_some((90.0, 90.0)).into_iter().collect();
        for _ in 0..LEAST_SWEEP_ANGLES.max(MOST_SWEEP_VERTICES / (region.outline.vertices.len() + 50)) {
            let Some((middle, half)) = spans.pop_front() else { return Fit::Never };
            let lie = Lie::new(region, middle, false);
            let miss = (lie.bounds.width() - place.inner.width()).max(lie.bounds.height() - place.inner.height());
            if miss <= SLACK {
                return Fit::Found(lie);
            } else if miss <= size.hypot2().sqrt() * half.to_radians() {
                spans.extend([(middle - half / 2.0, half / 2.0), (middle + half / 2.0, half / 2.0)]);
            }
        }
        Fit::NotFound
    }

    /// A stock row that holds it, and its pose there. New stock is preferred, as offcuts can't be bought.
    pub fn home<'p>(&self, places: impl IntoIterator<Item = &'p Place>, gap: f64) -> Fit<(usize, Pose)> {
        let mut places: Vec<&Place> = places.into_iter().collect();
        places.sort_by_key(|place| (place.use_first, !place.is_plain()));
        let (mut verdict, mut searches) = (Fit::Never, 0);
        for place in places {
            let lie = match self.in_box(place) {
                Fit::Found(lie) => Some(lie),
                Fit::NotFound => None,
                Fit::Never => continue,
            };
            let corner =
                Point::new(if place.is_roll() { place.past_defects() } else { place.inner.x0 }, place.inner.y0);
            let cornered = lie.filter(|lie| place.is_clear(lie.bounds.with_origin(corner)));
            let searched = || {
                searches += 1;
                (searches <= MOST_FIT_SEARCHES).then(|| self.search(place, gap))?
            };
            match cornered.map(|lie| lie.pose(0, corner)).or_else(searched) {
                Some(pose) => return Fit::Found((place.row, pose)),
                None => verdict = Fit::NotFound,
            }
        }
        verdict
    }

    fn search(&self, place: &Place, gap: f64) -> Option<Pose> {
        let engine = Engine::new(&[self.form()], std::slice::from_ref(&place.room), gap);
        engine.fit_alone(0, 0, &mut Budget::new(FIT_SECONDS, &Unattended))
    }
}
