//! What lies round a place on the sheet: parts, the sheet's edge, defects and offcuts.

use kerfline_geometry::{Affine, BoxIndex, Path, Point, Rect, Segment};
use kerfline_model::nest::TOLERANCE_MM;

use crate::part_tracks::PartTracks;
use crate::walls::Walls;
use crate::{Part, Sheet};

/// Each of two neighbours may be out of place by the plan's tolerance.
pub(crate) const SLACK: f64 = 2.0 * TOLERANCE_MM;

/// One copy of a part on the sheet.
pub(crate) struct Placed<'a> {
    pub part: &'a Part<'a>,
    pub tracks: &'a PartTracks,
    pub motion: Affine,
    /// Of its outline's track.
    pub bounds: Rect,
}

/// Where something comes too near to a part.
pub(crate) struct Pinch {
    pub placement: usize,
    pub at: Point,
    pub gap: f64,
}

pub(crate) struct Surroundings<'a> {
    placed: &'a [Placed<'a>],
    boxes: BoxIndex,
    borders: Walls,
}

impl<'a> Surroundings<'a> {
    pub fn new(sheet: &Sheet, placed: &'a [Placed<'a>]) -> Surroundings<'a> {
        Surroundings {
            placed,
            boxes: BoxIndex::of(placed.iter().map(|one| one.bounds).enumerate()),
            borders: Walls::of(sheet.keep_clear.iter().chain([&sheet.outline])),
        }
    }

    /// Whether no edge of anything is within `radius` of the point.
    pub fn is_clear(&self, point: Point, radius: f64) -> bool {
        let radius = radius - SLACK;
        let clears = |index: usize| {
            let Placed { tracks, motion, .. } = &self.placed[index];
            tracks.walls.distance_to(motion.inverse() * point) >= radius
        };
        let mut near = self.near(Rect::from_points(point, point), radius);
        self.borders.distance_to(point) >= radius && near.all(clears)
    }

    /// A place where a path on the sheet is within `gap` of a part, among those that `counts`.
    pub fn pinch(&self, path: &Path, gap: f64, counts: impl Fn(usize) -> bool) -> Option<Pinch> {
        let pinch_with = |segment: Segment, placement: usize| {
            let Placed { tracks, motion, .. } = &self.placed[placement];
            let local = Path::of_segments([segment], false).transformed(motion.inverse());
            let (at, gap) = tracks
                .walls
                .approach_within(local.segments().next()?, gap - SLACK)?;
            let at = *motion * at;
            Some(Pinch { placement, at, gap })
        };

        path.segments().find_map(|segment| {
            let mut near = self.near(segment.bounds(), gap).filter(|&it| counts(it));
            near.find_map(|placement| pinch_with(segment, placement))
        })
    }

    fn near(&self, bounds: Rect, reach: f64) -> impl Iterator<Item = usize> {
        self.boxes.meeting(bounds.inflate(reach, reach))
    }
}
