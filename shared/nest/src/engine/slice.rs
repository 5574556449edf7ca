//! Takes room away from a valid arrangement, which leaves its parts to be separated.

use kerfline_geometry::Vec2;
use kerfline_search::Budget;

use super::placer::Placer;
use super::separation::{Separation, Staying};
use super::shape::clamped;
use super::tuning::*;
use super::valid::{Score, ValidArrangement};

impl<'a> ValidArrangement<'a> {
    /// Cuts a slice out of the last sheet at a random x, and closes it up. `step` is its share of the length.
    pub fn shortened(
        &self,
        step: f64,
        least: Score,
        placer: &mut Placer,
    ) -> Option<Separation<'a>> {
        let count = self.score.sheets;
        let reach = self.score.reach;
        let mut arrangement = self.arrangement.clone();
        let last = count - 1;
        let start = arrangement.sheets[last].frame.x0;
        let parts: Vec<usize> = arrangement.parts_on(last).collect();
        let usual_size = (arrangement.area_on(last) / parts.len() as f64).sqrt();
        let slice = (step * (reach - start).min(LONGEST_IN_PARTS * usual_size)).max(2.0 * TOUCH_MM);
        let end = if count == least.sheets {
            least.reach.max(reach - slice)
        } else {
            reach - slice
        };
        let cut = start + (reach - start) * placer.random.share();
        arrangement.sheets[last].frame.x1 = end;

        let mut moves = vec![Vec2::ZERO; arrangement.bodies.len()];
        let mut too_long = Vec::new();
        for &index in &parts {
            let body = &mut arrangement.bodies[index];
            let Some(range) = body.shape.range_in(arrangement.sheets[last].frame) else {
                too_long.push(index);
                continue;
            };

            let wanted = Vec2::new(if body.at.x > cut { end - reach } else { 0.0 }, 0.0);
            let at = clamped(body.at + wanted, range);
            moves[index] = if at == body.at + wanted {
                wanted
            } else {
                at - body.at
            };
            body.at = at;
        }

        arrangement.reindex();
        let mut attempt = Separation::new(arrangement);
        for &index in parts.iter().filter(|&&index| moves[index] != Vec2::ZERO) {
            attempt.measure(index, placer, |other| moves[other] != moves[index]);
        }

        too_long
            .into_iter()
            .all(|index| attempt.relocate(index, Staying::Barred, placer))
            .then_some(attempt)
    }

    /// Moves the last sheet's parts to where they overlap least on the others.
    pub fn without_last_sheet(
        &self,
        placer: &mut Placer,
        budget: &mut Budget,
    ) -> Option<Separation<'a>> {
        let last = self.score.sheets - 1;
        let mut arrangement = self.arrangement.clone();
        let mut displaced: Vec<_> = arrangement
            .bodies
            .extract_if(.., |body| body.sheet == last)
            .collect();
        displaced.sort_by(|a, b| b.shape.size.total_cmp(&a.shape.size));
        arrangement.sheets.pop();
        arrangement.reindex();

        let mut attempt = Separation::new(arrangement);
        let mut items = displaced.iter().filter_map(|body| body.item);
        items
            .all(|item| attempt.add(item, placer, budget))
            .then_some(attempt)
    }
}
