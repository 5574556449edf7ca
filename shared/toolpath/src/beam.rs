//! How a laser or a plasma torch follows a track: a pierce in the waste, a lead, and gaps for tabs.

use std::f64::consts::SQRT_2;

use kerfline_geometry::{Point, Segment};

use crate::Work;
use crate::clearance::Surroundings;
use crate::cuts::Cut;
use crate::refusal::Fault;
use crate::tool::Tool;
use crate::track::Track;

/// The bulge of a quarter circle that turns left.
const QUARTER_TURN: f64 = SQRT_2 - 1.0;
/// The shares of its length at which a lead is tried, where it may be shortened.
const SHORTENINGS: [f64; 5] = [1.0, 0.75, 0.5, 0.25, 0.125];
/// About how many starts are tried for each length, where a lead may be shortened.
const MOST_STARTS: usize = 24;

pub(crate) struct Beam<'a> {
    pub tool: &'a Tool,
    pub surroundings: &'a Surroundings<'a>,
}

impl Beam<'_> {
    /// Each course is burnt from one pierce. `from` is where the head is, and `tabs` are stretches of the track.
    pub fn courses(
        &self,
        cut: &Cut,
        track: &Track,
        tabs: &[[f64; 2]],
        from: Point,
    ) -> Result<Vec<Vec<Segment>>, Fault> {
        let has_waste = matches!(cut.work, Work::Hole | Work::Outline);
        if !tabs.is_empty() {
            let course = |[start, end]: [f64; 2]| {
                let lead = self.shortened_lead(track, &[start], self.tool.lead);
                let lead = lead.filter(|_| start > 0.0);
                let lead = lead.map(|(_, lead)| straightened(lead));
                lead.into_iter().chain(track.between(start, end)).collect()
            };
            return Ok(between_tabs(track, tabs).map(course).collect());
        }

        let (start, lead) = if !track.is_closed {
            (0.0, None)
        } else if has_waste && self.tool.lead > 0.0 {
            self.start_with_lead(cut, track, from)?
        } else {
            (plain_start(cut, track, from), None)
        };
        let lap = track.between(start, start + track.length());
        Ok(vec![lead.into_iter().chain(lap).collect()])
    }

    fn start_with_lead(
        &self,
        cut: &Cut,
        track: &Track,
        from: Point,
    ) -> Result<(f64, Option<Segment>), Fault> {
        let target = cut.hold.unwrap_or(from);
        let middles = track
            .spans()
            .map(|(segment, [start, end])| (segment.at(0.5).distance(target), start.midpoint(end)));
        let mut middles: Vec<(f64, f64)> = middles.collect();
        middles.sort_by(|a, b| a.0.total_cmp(&b.0));
        let at_hold = cut.hold.map(|hold| track.nearest(hold).0);
        let starts = at_hold.into_iter().chain(middles.iter().map(|it| it.1));
        let starts: Vec<f64> = starts.collect();

        let length = self.tool.lead;
        let found = if cut.work == Work::Hole {
            // A small hole is pierced at its middle.
            let room = track.bounds().size().min_side() / 2.0;
            self.shortened_lead(track, &starts, length.min(room))
        } else if self.tool.profile.lead.is_none() {
            self.shortened_lead(track, &starts, length)
        } else {
            self.first_lead(track, starts.iter(), length)
        };

        match found {
            Some((start, lead)) => Ok((start, Some(lead))),
            None if cut.work == Work::Hole => Ok((plain_start(cut, track, from), None)),
            None => Err(Fault::new(
                track.start,
                "has no room beside it to pierce",
                "Plan again with this machine, or give it a shorter \"lead\"",
            )),
        }
    }

    fn shortened_lead(&self, track: &Track, starts: &[f64], length: f64) -> Option<(f64, Segment)> {
        let some_starts = starts.iter().step_by(starts.len() / MOST_STARTS + 1);
        let mut lengths = SHORTENINGS.iter().filter(|_| length > 0.0);
        lengths.find_map(|share| self.first_lead(track, some_starts.clone(), length * share))
    }

    /// The lead curves in where there is room, and is otherwise square to the track.
    fn first_lead<'s>(
        &self,
        track: &Track,
        mut starts: impl Iterator<Item = &'s f64>,
        length: f64,
    ) -> Option<(f64, Segment)> {
        let is_clear = |point| {
            self.surroundings
                .is_clear(point, self.tool.radius() + length)
        };
        starts.find_map(|&start| {
            // With this point clear, the tool can go anywhere within `length` of it, and both leads do no more.
            let (to, along) = track.at(start);
            let centre = to + along.turn_90() * length;
            if !is_clear(centre) {
                return None;
            }

            let curved = Segment {
                from: centre - along * length,
                to,
                bulge: QUARTER_TURN,
            };
            let lead = if is_clear(curved.from) {
                curved
            } else {
                Segment::line(centre, to)
            };
            Some((start, lead))
        })
    }
}

/// From the middle of a curved lead's circle. The curve itself would pass behind a tab, and cut it from the sheet.
fn straightened(lead: Segment) -> Segment {
    lead.arc()
        .map_or(lead, |arc| Segment::line(arc.centre, lead.to))
}

/// A closed track begins at its hold, or else at its nearest corner.
pub(crate) fn plain_start(cut: &Cut, track: &Track, from: Point) -> f64 {
    if let Some(hold) = cut.hold {
        return track.nearest(hold).0;
    }

    let corners = track
        .spans()
        .map(|(segment, [start, _])| (segment.from.distance_squared(from), start));
    let nearest = corners.min_by(|a, b| a.0.total_cmp(&b.0));
    nearest.map_or(0.0, |(_, start)| start)
}

fn between_tabs<'a>(
    track: &Track,
    tabs: &'a [[f64; 2]],
) -> impl Iterator<Item = [f64; 2]> + use<'a> {
    let first = tabs.first().map_or(0.0, |tab| tab[0]);
    let last = tabs.last().map_or(0.0, |tab| tab[1]);
    let (opening, closing) = if track.is_closed {
        (None, [last, track.length() + first])
    } else {
        (Some([0.0, first]), [last, track.length()])
    };

    let inner = tabs.windows(2).map(|pair| [pair[0][1], pair[1][0]]);
    let all = opening.into_iter().chain(inner).chain([closing]);
    all.filter(|[start, end]| start < end)
}
