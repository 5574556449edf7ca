//! A pattern seen from the side: the order of its slices, and the slides that then keep its axles and balance legal.

mod moves;

use kerfline_model::Length;
use kerfline_model::load::{MOST_IN_ONE_HALF, Space, SpaceKind};
use kerfline_search::Budget;

use crate::axles::{Interval, legal_centres};
use crate::fill::{Placement, X};
use crate::rebalance::{Along, round_within};
use crate::resting::{order_from_front, put_in_loading_order};
use crate::slices::{Slice, Strip, overhangs, slide_range};
use crate::subproblem::Subproblem;
use crate::tuning::*;
use crate::work;

/// A slice's place in a row of them.
#[derive(Clone, Copy)]
pub struct SlicePosition {
    slice: usize,
    is_mirrored: bool,
    gap_before: Length,
}

/// The weight aboard on the way to a stop, and where its centre may lie.
struct Stage {
    stop: u32,
    weight: f64,
    allowed: Interval,
}

pub struct Profile<'a> {
    subproblem: &'a Subproblem<'a>,
    space: &'a Space,
    slices: Vec<Slice>,
    slide_range: [Length; 2],
    may_mirror: bool,
    /// One stage for each stop, the first stop first.
    stages: Vec<Stage>,
}

impl<'a> Profile<'a> {
    pub fn new(
        subproblem: &'a Subproblem,
        space: &'a Space,
        units: &[Placement],
        slices: Vec<Slice>,
    ) -> Profile<'a> {
        let mut strips: Vec<&Strip> = slices.iter().flat_map(|slice| &slice.strips).collect();
        strips.sort_by_key(|strip| strip.stop);
        let mut stages = Vec::new();
        let mut aboard = 0.0;
        for same in strips.chunk_by(|a, b| a.stop == b.stop).rev() {
            aboard += same.iter().map(|strip| strip.weight).sum::<f64>();
            let is_first = same[0].stop == strips[0].stop;
            let allowed = space.axles.as_ref().map_or(Interval::ALL, |axles| {
                legal_centres(axles, aboard, is_first)
            });
            stages.push(Stage {
                stop: same[0].stop,
                weight: aboard,
                allowed,
            });
        }

        stages.reverse();
        let slide_range = slide_range(subproblem, space, units, X);
        Profile {
            subproblem,
            space,
            slices,
            slide_range,
            may_mirror: !overhangs(space, units),
            stages,
        }
    }

    /// Each position with its slice and its start, before any slide.
    fn placed<'s>(
        &'s self,
        positions: &'s [SlicePosition],
    ) -> impl Iterator<Item = (&'s SlicePosition, &'s Slice, Length)> {
        positions
            .iter()
            .scan(self.slide_range[0], |next, position| {
                let slice = &self.slices[position.slice];
                let start = *next + position.gap_before;
                *next = start + slice.length + self.subproblem.rules.clearance;
                Some((position, slice, start))
            })
    }

    /// The free length behind the last slice.
    fn spare(&self, positions: &[SlicePosition]) -> Length {
        self.placed(positions)
            .last()
            .map_or(Length::ZERO, |(_, slice, start)| {
                self.slide_range[1] - start - slice.length
            })
    }

    /// The slides toward the door, in whole ticks, after which every limit holds.
    fn slides(&self, positions: &[SlicePosition], along: Along, budget: &mut Budget) -> Interval {
        let mut strips = Vec::new();
        for (position, slice, start) in self.placed(positions) {
            strips.extend(slice.strips.iter().map(|strip| {
                let from = if position.is_mirrored {
                    slice.length.0 as f64 - strip.from - strip.length
                } else {
                    strip.from
                };
                Strip {
                    from: start.0 as f64 + from,
                    ..*strip
                }
            }));
        }

        budget.count(work::MOVE, 1);
        budget.count(work::STRIP, strips.len());
        let mut moments = vec![0.0; self.stages.len()];
        for strip in &strips {
            let stage = self.stages.partition_point(|stage| stage.stop < strip.stop);
            moments[stage] += strip.weight * (strip.from + strip.length / 2.0);
        }

        let mut slides = Interval {
            low: 0.0,
            high: self.spare(positions).0 as f64,
        };
        let mut moment = 0.0;
        for (stage, more) in self.stages.iter().zip(moments).rev() {
            moment += more;
            let centre = if stage.weight > 0.0 {
                moment / stage.weight
            } else {
                0.0
            };
            slides = slides.intersect(stage.allowed.minus(centre));
        }

        if along >= Along::Centred && self.stages[0].weight > 0.0 {
            let centre = moment / self.stages[0].weight;
            slides = slides.intersect(Interval::balanced(self.space.size[X]).minus(centre));
        }
        if along == Along::Balanced && self.stages[0].weight > 0.0 {
            budget.count(work::HALVED_STRIP, strips.len());
            slides = slides.intersect(self.even_halves(&strips));
        }

        Interval {
            low: slides.low.ceil(),
            high: slides.high.floor(),
        }
    }

    /// The slides that leave neither half too heavy. The front half's share falls as the slide grows.
    fn even_halves(&self, strips: &[Strip]) -> Interval {
        let length = self.space.size[X].0 as f64;
        let in_front = |slide: f64| {
            let part = |strip: &Strip| {
                ((length / 2.0 - strip.from - slide) / strip.length).clamp(0.0, 1.0)
            };
            strips
                .iter()
                .map(|strip| strip.weight * part(strip))
                .sum::<f64>()
                / self.stages[0].weight
        };

        let crossing = |share: f64| {
            let reach = length + 2.0 * self.space.overhang.0 as f64;
            let mut more = -reach;
            let mut less = reach;
            while less - more > 1.0 {
                let middle = ((more + less) / 2.0).floor();
                if in_front(middle) > share {
                    more = middle
                } else {
                    less = middle
                }
            }

            [more, less]
        };

        let most = MOST_IN_ONE_HALF + ROUNDING;
        Interval {
            low: crossing(most)[1],
            high: crossing(1.0 - most)[0],
        }
    }

    /// Cargo stays against the front wall if it may. Once it has to be braced, or has no wall, it is balanced too if
    /// a slide can do that, and otherwise keeps a margin to the limits.
    pub fn best_slide(
        &self,
        positions: &[SlicePosition],
        slides: Interval,
        budget: &mut Budget,
    ) -> Length {
        let stands_free = slides.low > 0.0 || self.space.kind == SpaceKind::Pallet;
        let (slides, margin) =
            match stands_free.then(|| self.slides(positions, Along::Balanced, budget)) {
                Some(balanced) if balanced.shortfall() <= 0.0 => (balanced, f64::INFINITY),
                Some(_) => (slides, SLIDE_MARGIN.0 as f64),
                None => (slides, 0.0),
            };
        let wanted = slides.low + margin.min((slides.high - slides.low) / 2.0);
        round_within(
            wanted,
            [slides.low, slides.high].map(|end| Length(end as i64)),
            self.subproblem.unit,
        )
    }

    /// The units where these positions and this slide put them, in loading order.
    pub fn lay_out(
        &self,
        positions: &[SlicePosition],
        slide: Length,
        budget: &mut Budget,
    ) -> Vec<Placement> {
        let mut all = Vec::new();
        for (position, slice, start) in self.placed(positions) {
            let mut units = slice.units.clone();
            for unit in &mut units {
                let from = unit.low[X] - slice.start;
                let offset = if position.is_mirrored {
                    slice.length - from - unit.size[X]
                } else {
                    from
                };
                unit.low[X] = start + slide + offset;
            }

            if position.is_mirrored {
                order_from_front(&mut units, budget);
            }
            all.append(&mut units);
        }

        if positions.len() > 1 && self.space.kind != SpaceKind::Vehicle {
            put_in_loading_order(self.subproblem, self.space, &mut all, budget);
        }
        all
    }
}
