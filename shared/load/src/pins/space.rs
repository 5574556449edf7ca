//! Searches for the best fill of one pinned space, by tries in ever more varied styles.

use std::collections::{BTreeMap, BTreeSet};

use kerfline_model::Job;
use kerfline_model::load::{LoadLayout, Loads, SpaceKind};
use kerfline_model::plan::Layout;
use kerfline_search::{Budget, Random, Search};

use super::attempt::{Attempt, FirstRoom, Position, Style};
use super::hold::Hold;
use super::offer::{LAST_RANK, OfferedRow, Unloaded};
use super::tuning::*;
use super::weights::{Weights, within_limits};
use crate::fill::{Effort, Placement, X, Z};
use crate::plan::tally;
use crate::resting::extent;
use crate::subproblem::true_volume;
use crate::work;

const PLAIN: Style = Style {
    first_room: FirstRoom::Largest,
    position: Position::FrontLeft,
    juts: false,
    goes_by_rank: false,
    height_share: 1.0,
    value_noise: 0.0,
};

/// The tries that every space gets, whatever the budget.
const FIRST_STYLES: [Style; 3] = [
    PLAIN,
    Style {
        first_room: FirstRoom::Foremost,
        goes_by_rank: true,
        ..PLAIN
    },
    Style {
        position: Position::Balancing,
        juts: true,
        ..PLAIN
    },
];

/// What all the pinned spaces of a job may take.
pub struct Allowance<'a> {
    pub search: Search<'a>,
    /// For the tries that don't wait on the budget.
    pub quick: Effort<'a>,
    /// The budget's count at which even those stop.
    pub until: u64,
}

pub struct PinnedSpace<'a> {
    hold: Hold<'a>,
    /// The rows of its pins.
    rows: Vec<usize>,
    /// Whether the pins break a rule until more units join them.
    pub needs_mending: bool,
}

/// Less is better, in the order of the fields.
#[derive(PartialEq, PartialOrd)]
struct Score {
    missing_from_groups: u32,
    fault: f64,
    /// Of each rank, and negative.
    volumes: [f64; LAST_RANK + 1],
    imbalance: f64,
    /// A vehicle's loading length, or the height of any other load.
    reach: i64,
}

impl Score {
    fn is_legal(&self) -> bool {
        self.missing_from_groups == 0 && self.fault == 0.0
    }
}

impl<'a> PinnedSpace<'a> {
    pub fn new(
        job: &'a Job<Loads>,
        pinned: &Layout<LoadLayout>,
        unloaded: &Unloaded,
        budget: &mut Budget,
    ) -> PinnedSpace<'a> {
        let pins = pinned
            .detail
            .placements
            .iter()
            .map(Placement::from)
            .collect();
        let hold = Hold::new(job, &job.stock[pinned.stock].shape, pins, budget);

        let rows: Vec<usize> = pinned.items.iter().map(|held| held.item).collect();
        let needs_mending = Weights::of(&hold, &hold.units, budget).fault() > 0.0
            || !unloaded.rest_of_groups(&rows).is_empty();
        PinnedSpace {
            hold,
            rows,
            needs_mending,
        }
    }

    pub fn pins(&self) -> &[Placement] {
        &self.hold.units
    }

    /// The units to add. The space takes only its part of the loose cargo, where so many `sharers` need mending.
    pub fn best_fill(
        &self,
        unloaded: &Unloaded<'a>,
        sharers: u32,
        allowance: &Allowance,
        budget: &mut Budget,
    ) -> Vec<Placement> {
        let random = &mut allowance.search.random(0);
        let offer = self.offer(unloaded, sharers, 0, budget);
        let mut best = self.pins().to_vec();
        let mut best_score = self.score(&best, &offer, budget);
        let offered_units: usize = offer.iter().map(|it| it.count as usize).sum();

        let mut last_gain = 0;
        for tries in (0..).take_while(|_| offered_units > 0) {
            let is_owed =
                tries < FIRST_STYLES.len() || !best_score.is_legal() && tries < TRIES_TO_MEND;
            let is_perfect = best.len() - self.hold.pins >= offered_units
                && best_score.is_legal()
                && best_score.imbalance == 0.0;
            let is_over = budget.is_spent() || is_perfect || tries - last_gain > PATIENCE;
            let is_late = tries > 0 && allowance.quick.is_hurried(budget) && best_score.is_legal();
            if is_over && (is_late || !is_owed) || budget.spent() >= allowance.until {
                break;
            }

            let (style, first_asked) = match FIRST_STYLES.get(tries) {
                Some(&style) => (style, 0),
                None => (
                    random_style(random),
                    random.below(self.hold.job.parts.len()),
                ),
            };
            let effort = if is_owed {
                allowance.quick
            } else {
                Effort::of(room_work(tries), &allowance.search)
            };
            let mut attempt = Attempt {
                hold: self.hold.clone(),
                offer: self.offer(unloaded, sharers, first_asked, budget),
                style,
                effort,
                until: allowance.until,
                random: &mut *random,
            };

            let offer = attempt.offer.clone();
            let units = self.with_whole_groups(&mut attempt, budget);
            let score = self.score(&units, &offer, budget);
            if score < best_score {
                best = units;
                best_score = score;
                last_gain = tries;
            }
        }
        best.split_off(self.hold.pins)
    }

    fn offer(
        &self,
        unloaded: &Unloaded<'a>,
        sharers: u32,
        first_asked: usize,
        budget: &mut Budget,
    ) -> Vec<OfferedRow<'a>> {
        let mut offer = unloaded.offer(self.hold.space, &self.rows, first_asked);
        budget.count(work::SCANNED_BATCH, self.hold.job.parts.len());
        budget.count(work::INSTANCE_ITEM, offer.len());
        for offered in offer.iter_mut().filter(|it| it.cargo.group.is_none()) {
            offered.count = offered.count.div_ceil(sharers);
        }
        offer
    }

    /// Runs a try, and again without the groups that went in only in part. Gives the pins and then the other units.
    fn with_whole_groups(
        &self,
        attempt: &mut Attempt<'a, '_>,
        budget: &mut Budget,
    ) -> Vec<Placement> {
        let mut offer = attempt.offer.clone();
        for tries in 1.. {
            budget.count(work::SORTED_UNIT, self.hold.pins + offer.len());
            attempt.run(budget);

            let broken = broken_groups(&offer, &attempt.offer);
            let Some(&withdrawn) = broken.last() else {
                break;
            };
            let stays = |group: &str| tries < GROUP_TRIES && group != withdrawn;
            offer.retain(|it| it.is_required() || it.cargo.group.as_deref().is_none_or(stays));
            attempt.hold = self.hold.clone();
            attempt.offer.clone_from(&offer);
        }
        within_limits(&attempt.hold, attempt.random, budget)
    }

    fn score(&self, units: &[Placement], offer: &[OfferedRow], budget: &mut Budget) -> Score {
        let added: BTreeMap<usize, u32> = tally(&units[self.hold.pins..]).into_iter().collect();
        let mut volumes = [0.0; LAST_RANK + 1];
        let mut missing_from_groups = 0;
        for offered in offer {
            let count = added.get(&offered.row).copied().unwrap_or(0);
            volumes[offered.rank] -= f64::from(count) * true_volume(offered.cargo);
            if offered.is_required() {
                missing_from_groups += offered.count - count;
            }
        }

        let weights = Weights::of(&self.hold, units, budget);
        let is_vehicle = self.hold.space.kind == SpaceKind::Vehicle;
        Score {
            missing_from_groups,
            fault: weights.fault(),
            volumes,
            imbalance: weights.imbalance(),
            reach: extent(units, if is_vehicle { X } else { Z })[1].0,
        }
    }
}

/// The groups, other than pinned ones, of which some units went in and some are left.
fn broken_groups<'a>(before: &[OfferedRow<'a>], after: &[OfferedRow]) -> Vec<&'a str> {
    let mut begun = BTreeSet::new();
    let mut unfinished = BTreeSet::new();
    for (offered, left) in before.iter().zip(after).filter(|(it, _)| !it.is_required()) {
        let group = offered.cargo.group.as_deref();
        begun.extend(group.filter(|_| left.count < offered.count));
        unfinished.extend(group.filter(|_| left.count > 0));
    }
    begun.intersection(&unfinished).copied().collect()
}

fn random_style(random: &mut Random) -> Style {
    let first_rooms = [FirstRoom::Largest, FirstRoom::Foremost, FirstRoom::Random];
    let positions = [Position::FrontLeft, Position::Balancing, Position::Random];
    Style {
        first_room: first_rooms[random.below(first_rooms.len())],
        position: positions[random.below(positions.len())],
        juts: random.chance(0.5),
        goes_by_rank: random.chance(0.5),
        height_share: HEIGHT_SHARES[random.below(HEIGHT_SHARES.len())],
        value_noise: VALUE_NOISE * random.share(),
    }
}

fn room_work(tries: usize) -> u64 {
    let growth = 2_u64.saturating_pow((tries / TRIES_BETWEEN_DOUBLINGS) as u32);
    FIRST_ROOM_WORK.saturating_mul(growth).min(MOST_ROOM_WORK)
}
