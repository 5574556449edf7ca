//! A path whose points are found by their distance along it.

use kerfline_geometry::{Path, Point, Rect, Segment, Vec2, bounds_of};

/// Anything shorter is a rounding error.
const LEAST_LENGTH: f64 = 1e-7;

/// On a closed track, distances may run on past its length for one more lap.
#[derive(Clone, Debug)]
pub(crate) struct Track {
    /// A track with no segments is this point alone.
    pub start: Point,
    pub is_closed: bool,
    segments: Vec<Segment>,
    /// Where each segment starts, and then where the last ends.
    distances: Vec<f64>,
}

impl Track {
    pub fn of(path: &Path) -> Track {
        Track::of_segments(path.start(), path.segments(), path.closed)
    }

    fn of_segments(start: Point, all: impl IntoIterator<Item = Segment>, is_closed: bool) -> Track {
        let mut segments = Vec::new();
        let mut distances = vec![0.0];
        let mut reached = 0.0;
        for segment in all {
            let length = segment.length();
            if length > LEAST_LENGTH {
                reached += length;
                segments.push(segment);
                distances.push(reached);
            }
        }

        Track {
            start,
            is_closed,
            segments,
            distances,
        }
    }

    pub fn length(&self) -> f64 {
        self.distances[self.segments.len()]
    }

    /// The box round its segments. With none, it is an empty box at the origin.
    pub fn bounds(&self) -> Rect {
        bounds_of(self.segments.iter().map(Segment::bounds)).unwrap_or_default()
    }

    pub fn segment_count(&self) -> usize {
        self.segments.len()
    }

    /// Each segment, with the distances at which it starts and ends.
    pub fn spans(&self) -> impl Iterator<Item = (Segment, [f64; 2])> {
        let ends = self.distances.windows(2).map(|pair| [pair[0], pair[1]]);
        self.segments.iter().copied().zip(ends)
    }

    /// The point at a distance, and the direction of travel there.
    pub fn at(&self, distance: f64) -> (Point, Vec2) {
        let is_past_the_end = self.is_closed && distance > self.length();
        let distance = distance - if is_past_the_end { self.length() } else { 0.0 };

        let index = self.index_at(distance);
        let Some(segment) = self.segments.get(index) else {
            return (self.start, Vec2::ZERO);
        };
        let share = self.share_of(index, distance);
        (segment.at(share), segment.tangent(share))
    }

    /// The distance at which it comes nearest to the point, and how near that is.
    pub fn nearest(&self, point: Point) -> (f64, f64) {
        let approach = |(segment, [start, end]): (Segment, [f64; 2])| {
            let share = segment.nearest(point);
            let gap = segment.at(share).distance(point);
            (start + (end - start) * share, gap)
        };
        let nearest = self
            .spans()
            .map(approach)
            .min_by(|a, b| a.1.total_cmp(&b.1));
        nearest.unwrap_or((0.0, self.start.distance(point)))
    }

    /// The segments from one distance to another, which may be the lesser.
    pub fn between(&self, from: f64, to: f64) -> Vec<Segment> {
        if to < from {
            let forward = self.between(to, from);
            return forward.iter().rev().map(Segment::reversed).collect();
        }

        let length = self.length();
        let mut segments: Vec<Segment> = self.within_one_lap(from, to).collect();
        if self.is_closed && to > length {
            segments.extend(self.within_one_lap(from - length, to - length));
        }
        segments
    }

    /// The open track between two distances.
    pub fn stretch(&self, from: f64, to: f64) -> Track {
        Track::of_segments(self.at(from).0, self.between(from, to), false)
    }

    /// The same closed track, begun at another distance.
    pub fn begun_at(&self, distance: f64) -> Track {
        Track {
            is_closed: true,
            ..self.stretch(distance, distance + self.length())
        }
    }

    fn within_one_lap(&self, from: f64, to: f64) -> impl Iterator<Item = Segment> {
        let indexes = self.index_at(from)..self.segments.len();
        let reached = indexes.take_while(move |&index| self.distances[index] < to);
        reached.filter_map(move |index| {
            let start = self.share_of(index, from);
            let end = self.share_of(index, to);
            let length = (end - start) * (self.distances[index + 1] - self.distances[index]);
            if end - start == 1.0 {
                Some(self.segments[index])
            } else {
                (length > LEAST_LENGTH).then(|| self.segments[index].between(start, end))
            }
        })
    }

    fn index_at(&self, distance: f64) -> usize {
        let starts = &self.distances[..self.segments.len()];
        starts
            .partition_point(|start| *start <= distance)
            .saturating_sub(1)
    }

    fn share_of(&self, index: usize, distance: f64) -> f64 {
        let start = self.distances[index];
        ((distance - start) / (self.distances[index + 1] - start)).clamp(0.0, 1.0)
    }
}
