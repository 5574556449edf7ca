//! Tabs: the short stretches of an outline that are left uncut, to hold the part in the sheet.

use kerfline_geometry::{Point, bounds_of};
use rstar::RTree;
use rstar::primitives::GeomWithData;

use crate::Work;
use crate::clearance::SLACK;
use crate::cuts::Cut;
use crate::refusal::Fault;
use crate::tool::Tool;
use crate::track::Track;
use crate::walls::envelope;

/// Tabs take no more than this share of an outline, so a small part gets fewer.
const MOST_SHARE: f64 = 0.5;
/// A tab moves up to this share of the way to the next, to get off a corner.
const MOST_SHIFT: f64 = 0.25;

/// The middle of every tab on a sheet.
pub(crate) struct TabPlaces {
    middles: RTree<[f64; 2]>,
    /// How much of a track a tab takes: its width, and the tool's radius at each end.
    span: f64,
    kerf: f64,
}

impl TabPlaces {
    /// Fails with the placement of a part that has no room for one.
    pub fn choose(cuts: &[Cut], tool: &Tool) -> Result<TabPlaces, (usize, Fault)> {
        let mut middles = Vec::new();
        let mut span = 0.0;
        if let Some(tabs) = tool.profile.tabs {
            span = tabs.width.in_mm() + tool.kerf;
            let outlines = points_on_outlines(cuts);
            let is_held = |cut: &&Cut| match cut.work {
                Work::Outline => true,
                // A part in the hole is tabbed to the waste there, so that must stay too.
                Work::Hole => tabs.in_holes || surrounds_a_part(cut, &outlines),
                _ => false,
            };
            for cut in cuts.iter().filter(is_held) {
                let places = spread(&cut.tracks, tabs.count, span);
                if let (Work::Outline, [], [track, ..]) = (cut.work, &places[..], &cut.tracks[..]) {
                    let advice = "Make the machine's tabs narrower";
                    let fault = Fault::new(track.start, "is too small for a tab", advice);
                    return Err((cut.placement, fault));
                }
                middles.extend(places.iter().map(|place| [place.x, place.y]));
            }
        }

        Ok(TabPlaces {
            middles: RTree::bulk_load(middles),
            span,
            kerf: tool.kerf,
        })
    }

    /// The stretches of a track to leave, in order and apart. A neighbour's tab counts too, where this cut would take
    /// what it stands on.
    pub fn on(&self, track: &Track) -> Vec<[f64; 2]> {
        if self.middles.size() == 0 {
            return Vec::new();
        }

        let reach = self.kerf + SLACK;
        let area = envelope(track.bounds().inflate(reach, reach));
        let length = track.length();
        let laps: &[f64] = if track.is_closed {
            &[-1.0, 0.0, 1.0]
        } else {
            &[0.0]
        };

        let mut stretches = Vec::new();
        for &[x, y] in self.middles.locate_in_envelope(&area) {
            let (distance, gap) = track.nearest(Point::new(x, y));
            for lap in laps.iter().filter(|_| gap <= reach) {
                let ends = [-0.5, 0.5].map(|side| distance + lap * length + side * self.span);
                stretches.push(ends.map(|end| end.clamp(0.0, length)));
            }
        }

        stretches.retain(|[start, end]| start < end);
        stretches.sort_by(|a, b| a[0].total_cmp(&b[0]));
        stretches.dedup_by(|next, kept| {
            let overlaps = next[0] <= kept[1];
            if overlaps {
                kept[1] = kept[1].max(next[1]);
            }
            overlaps
        });
        stretches
    }
}

/// A point on a part's outline, with its placement.
type OutlinePoint = GeomWithData<[f64; 2], usize>;

fn points_on_outlines(cuts: &[Cut]) -> RTree<OutlinePoint> {
    let point = |cut: &Cut| {
        let start = cut.tracks.first()?.start;
        Some(OutlinePoint::new([start.x, start.y], cut.placement))
    };
    let outlines = cuts.iter().filter(|cut| cut.work == Work::Outline);
    RTree::bulk_load(outlines.filter_map(point).collect())
}

/// Judged by the box round the hole, so a bent one may get tabs that it doesn't need.
fn surrounds_a_part(hole: &Cut, outlines: &RTree<OutlinePoint>) -> bool {
    let segments = hole.tracks.iter().flat_map(Track::spans);
    let Some(bounds) = bounds_of(segments.map(|(segment, _)| segment.bounds())) else {
        return false;
    };
    let area = envelope(bounds.inflate(SLACK, SLACK));
    let mut within = outlines.locate_in_envelope(&area);
    within.any(|point| point.data != hole.placement)
}

/// Evenly along all the tracks of one contour.
fn spread(tracks: &[Track], wanted: u32, span: f64) -> Vec<Point> {
    let total: f64 = tracks.iter().map(Track::length).sum();
    let count = wanted.min((total * MOST_SHARE / span) as u32);
    let pitch = total / f64::from(count);

    let place = |index: u32| {
        let mut distance = (f64::from(index) + 0.5) * pitch;
        for track in tracks {
            if distance <= track.length() {
                let distance = off_corners(track, distance, span, MOST_SHIFT * pitch);
                return Some(track.at(distance).0);
            }
            distance -= track.length();
        }
        None
    };
    (0..count).filter_map(place).collect()
}

/// The nearest distance at which a tab lies well within one segment, if there is one within `most_shift`.
fn off_corners(track: &Track, distance: f64, span: f64, most_shift: f64) -> f64 {
    let roomy = track
        .spans()
        .filter(|(_, [start, end])| end - start >= span);
    let clamped = roomy.map(|(_, [start, end])| {
        let middle = start.midpoint(end);
        distance.clamp(middle.min(start + span), middle.max(end - span))
    });

    let shift = |place: &f64| (place - distance).abs();
    clamped
        .filter(|place| shift(place) <= most_shift)
        .min_by(|a, b| shift(a).total_cmp(&shift(b)))
        .unwrap_or(distance)
}
