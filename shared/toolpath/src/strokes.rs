//! Turns a sheet's cuts into the strokes of its machine.

use kerfline_geometry::{Point, Segment};
use kerfline_model::Length;

use crate::beam::{Beam, plain_start};
use crate::clearance::SLACK;
use crate::cuts::{Cut, cuts_in_order};
use crate::planner::Run;
use crate::refusal::Fault;
use crate::router::Milling;
use crate::tabs::TabPlaces;
use crate::tool::{Head, Spindle};
use crate::track::Track;
use crate::{MOST_MOVES, Move, Refusal, Stroke, Work};

/// A plasma slows down in a hole that is less than this across.
const SMALL_HOLE: f64 = 32.0;

impl Run<'_> {
    pub fn strokes(&self) -> Result<Vec<Stroke>, Refusal> {
        let thickness = self.thickness()?;
        let mut cuts = cuts_in_order(self.placed, self.tool, self.sheet.least_gap);
        if self.tool.profile.tabs.is_none() {
            cuts.iter_mut().for_each(Cut::end_at_hold);
        }
        let tabs = TabPlaces::choose(&cuts, self.tool)
            .map_err(|(placement, fault)| self.refusal(placement, fault))?;

        let mut strokes: Vec<Stroke> = Vec::new();
        let mut moves = 0_usize;
        for (cut, track) in cuts
            .iter()
            .flat_map(|cut| cut.tracks.iter().map(move |it| (cut, it)))
        {
            let passes = match self.tool.head {
                Head::Router(spindle) => spindle.passes_to(self.depth_of(cut, thickness)),
                _ if cut.work == Work::Mark => 1,
                _ => self.tool.profile.passes.unwrap_or(1) as usize,
            };
            if passes.saturating_mul(track.segment_count() + 1) > MOST_MOVES.saturating_sub(moves) {
                return Err(Refusal::too_many_moves());
            }

            let from = strokes.last().map_or(Point::ZERO, Stroke::end);
            let made = match self.tool.head {
                Head::Router(spindle) => self.milled(spindle, cut, track, &tabs, thickness, from),
                _ => self.burnt(cut, track, &tabs, passes, from),
            };
            let made = made.map_err(|fault| self.refusal(cut.placement, fault))?;
            moves += made.iter().map(|stroke| stroke.moves.len()).sum::<usize>();
            strokes.extend(made);
        }
        Ok(strokes)
    }

    fn burnt(
        &self,
        cut: &Cut,
        track: &Track,
        tabs: &TabPlaces,
        passes: usize,
        from: Point,
    ) -> Result<Vec<Stroke>, Fault> {
        let beam = Beam {
            tool: self.tool,
            surroundings: &self.surroundings,
        };
        let courses = beam.courses(cut, track, &tabs_on(cut, track, tabs), from)?;

        let is_small = || track.bounds().size().max_side() + self.tool.kerf < SMALL_HOLE;
        let is_slowed =
            matches!(self.tool.head, Head::Plasma) && cut.work == Work::Hole && is_small();

        let feed = self.feed_of(cut);
        let stroke = |course: &Vec<Segment>| {
            let moves = course.iter().map(|it| Move::along(*it, 0.0, feed));
            Some(Stroke {
                is_slowed,
                ..self.stroke(cut, course.first()?.from, moves.collect())
            })
        };
        let every_pass = (0..passes).flat_map(|_| &courses);
        Ok(every_pass.filter_map(stroke).collect())
    }

    fn milled(
        &self,
        spindle: Spindle,
        cut: &Cut,
        track: &Track,
        tabs: &TabPlaces,
        thickness: f64,
        from: Point,
    ) -> Result<Vec<Stroke>, Fault> {
        let depth = self.depth_of(cut, thickness);
        if cut.depth.is_some() && depth > thickness + SLACK {
            let [depth, thickness] = [depth, thickness].map(|mm| self.text(mm));
            let what = format!("has an operation {depth} deep in a sheet {thickness} thick");
            return Err(Fault::new(track.start, what, "Correct its depth"));
        }

        // The last pass ends where its ramp does, and that must be at the hold.
        let begun = (track.is_closed && track.segment_count() > 0).then(|| {
            let ramp = cut.hold.map_or(0.0, |_| spindle.ramp_length(depth, track));
            let start = plain_start(cut, track, from) - ramp;
            track.begun_at(start.rem_euclid(track.length()))
        });
        let track = begun.as_ref().unwrap_or(track);

        let tab_height = self.tool.profile.tabs.and_then(|tabs| tabs.height);
        let milling = Milling {
            spindle,
            feed: self.feed_of(cut),
            depth,
            track,
            tabs: &tabs_on(cut, track, tabs),
            tab_top: tab_height.map_or(0.0, Length::in_mm) - thickness,
        };
        let (start, moves) = milling.moves();
        Ok(vec![self.stroke(cut, start, moves)])
    }

    fn depth_of(&self, cut: &Cut, thickness: f64) -> f64 {
        let breakthrough = self.tool.profile.breakthrough.unwrap_or_default();
        cut.depth.unwrap_or(thickness + breakthrough.in_mm())
    }

    fn feed_of(&self, cut: &Cut) -> f64 {
        let mark_feed = self
            .tool
            .profile
            .mark_feed
            .filter(|_| cut.work == Work::Mark);
        mark_feed.unwrap_or(self.tool.feed)
    }

    fn stroke(&self, cut: &Cut, start: Point, moves: Vec<Move>) -> Stroke {
        Stroke {
            placement: cut.placement,
            part_number: self.placed[cut.placement].part.number,
            work: cut.work,
            start,
            moves,
            is_slowed: false,
        }
    }
}

fn tabs_on(cut: &Cut, track: &Track, tabs: &TabPlaces) -> Vec<[f64; 2]> {
    match cut.work {
        Work::Hole | Work::Outline => tabs.on(track),
        _ => Vec::new(),
    }
}
