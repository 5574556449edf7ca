//! Decides which method has the next lap, and when a search has settled.

use kerfline_model::sheet::SheetTarget;
use kerfline_search::Budget;
use kerfline_search::patterns::Bound;

use super::Searcher;
use super::annealing::Annealing;
use super::correcting::Correcting;
use super::diving::Diving;
use crate::anneal::Annealer;
use crate::relaxation::{Phase, Relaxation};
use crate::stock_limit::Aim;
use crate::subproblem::Subproblem;
use crate::tuning::*;
use crate::work;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Method {
    /// Ruin and recreate for a lower objective, on all the pieces or on windows.
    SaveStock,
    /// The same, for less area of new stock.
    SaveArea,
    Relax,
    Dive,
    Correct,
    Route,
}

const METHODS: [Method; 6] = [
    Method::SaveStock,
    Method::SaveArea,
    Method::Relax,
    Method::Dive,
    Method::Correct,
    Method::Route,
];

pub struct Methods<'a> {
    for_stock: Annealing<'a>,
    for_area: Annealing<'a>,
    relaxation: Option<Relaxation<'a>>,
    diving: Diving,
    correcting: Option<Correcting>,
    routing_work: u64,
    /// For each method, the work that it has had, divided by its share at the time.
    had: [f64; METHODS.len()],
    relaxation_work: u64,
    fits_a_program: bool,
    has_repeats: bool,
    can_save_area: bool,
}

impl<'a> Methods<'a> {
    pub fn new(searcher: &Searcher<'a>) -> Methods<'a> {
        let subproblem = searcher.subproblem;
        let pieces = subproblem.pieces();
        let items = subproblem.items.len();
        let limited = subproblem
            .stock
            .iter()
            .filter(|stock| stock.limit().is_some());
        let fits_a_program = items <= MOST_PATTERN_ITEMS && limited.count() <= MOST_PATTERN_STOCK;
        let has_repeats = fits_a_program
            && pieces > FEWEST_PATTERN_PIECES
            && pieces >= REPEATS_FOR_PATTERNS * items;

        let relaxation = || {
            Relaxation::new(
                subproblem,
                &searcher.best,
                has_repeats,
                searcher.laps.search,
            )
        };
        Methods {
            for_stock: Annealing::new(subproblem, Aim::Measure),
            for_area: Annealing::new(subproblem, Aim::Area),
            relaxation: (fits_a_program && !searcher.is_proven())
                .then(relaxation)
                .flatten(),
            diving: Diving::new(subproblem),
            correcting: None,
            routing_work: pieces.min(WINDOW_PIECES) as u64 * LAP_WORK_PER_PIECE,
            had: [0.0; METHODS.len()],
            relaxation_work: 0,
            fits_a_program,
            has_repeats,
            can_save_area: subproblem.can_save_area(),
        }
    }

    /// The line of search that came nearest to saving more stock.
    pub fn nearest(&self) -> Option<&Annealer<'a>> {
        self.for_stock
            .annealers()
            .min_by_key(|annealer| annealer.least_out)
    }

    /// Runs laps until the plan is proven, the search has settled or the budget is spent.
    pub fn take_turns(
        &mut self,
        searcher: &mut Searcher<'a>,
        after_lap: &mut dyn FnMut(&mut Searcher, &mut Budget),
        budget: &mut Budget,
    ) {
        let subproblem = searcher.subproblem;
        let mut stock = searcher.best.totals(subproblem).of_stock();
        let mut last_gain_at = budget.spent();
        let mut now = 0.0;
        while !searcher.laps.are_over(budget) && budget.spent() - last_gain_at <= patience(searcher)
        {
            // The method whose next lap would end first goes next. One that had to wait is owed nothing for it.
            let mut next: Option<(f64, Method, f64)> = None;
            for method in METHODS {
                let share = self.share(method, searcher);
                if share == 0.0 {
                    self.had[method as usize] = self.had[method as usize].max(now);
                    continue;
                }

                let ends_at = self.had[method as usize]
                    + self.lap_work(method, searcher, budget) as f64 / share;
                if next.is_none_or(|(first, ..)| ends_at < first) {
                    next = Some((ends_at, method, share));
                }
            }
            let Some((_, method, share)) = next else {
                break;
            };

            let before = budget.spent();
            self.run_lap(method, searcher, budget);
            budget.count(
                work::BATCH,
                searcher.best.batches.len() + subproblem.items.len(),
            );
            now = self.had[method as usize];
            self.had[method as usize] += (budget.spent() - before) as f64 / share;

            let after = searcher.best.totals(subproblem).of_stock();
            if after < stock {
                stock = after;
                last_gain_at = budget.spent();
            }
            after_lap(searcher, budget);
        }
    }

    fn phase(&mut self) -> Phase {
        self.relaxation
            .as_mut()
            .map_or(Phase::Solved, Relaxation::phase)
    }

    /// How much of the work a method gets for now, against the others.
    fn share(&mut self, method: Method, searcher: &Searcher) -> f64 {
        let subproblem = searcher.subproblem;
        let has_many_sheets = self.fits_a_program && searcher.best.sheets() >= FEWEST_DIVE_SHEETS;
        let leans_on_program = self.has_repeats
            && subproblem.items.len() <= MOST_QUICK_PATTERN_ITEMS
            && (has_many_sheets || !searcher.is_small());
        let is_waiting = leans_on_program
            && self.phase() == Phase::Patterns
            && self.relaxation_work < LONGEST_WAIT_FOR_PATTERNS;
        match method {
            Method::SaveArea if !self.can_save_area || !searcher.best.is_complete() => 0.0,
            Method::SaveArea if self.for_area.is_proven(searcher) => 0.0,
            Method::SaveArea if subproblem.target == SheetTarget::Cost => PRICED_AREA_SHARE,
            Method::SaveArea => AREA_SHARE,
            _ if searcher.is_proven() => 0.0,
            Method::SaveStock => 1.0,
            Method::Relax if self.phase() == Phase::Solved => 0.0,
            Method::Relax if is_waiting => WAITING_RELAXATION_SHARE,
            Method::Relax if leans_on_program => 1.0,
            Method::Relax => RELAXATION_SHARE,
            Method::Dive if is_waiting => 0.0,
            Method::Dive if leans_on_program => REPEATS_DIVE_SHARE,
            Method::Dive
                if has_many_sheets && (self.has_repeats || subproblem.new_stock.len() > 1) =>
            {
                DIVE_SHARE
            }
            Method::Correct if searcher.is_small() => 0.0,
            Method::Correct if leans_on_program => REPEATS_CORRECTION_SHARE,
            Method::Correct => CORRECTION_SHARE,
            Method::Route if subproblem.is_routed => ROUTER_SHARE,
            Method::Dive | Method::Route => 0.0,
        }
    }

    /// About how much work a method's next lap takes. Value correction counts as free, so that it goes first.
    fn lap_work(&self, method: Method, searcher: &Searcher, budget: &Budget) -> u64 {
        let lanes = searcher.lanes(budget) as u64;
        match method {
            Method::SaveStock | Method::SaveArea => lanes * lane_work(searcher, budget),
            Method::Relax => lane_work(searcher, budget),
            Method::Dive => lanes * self.diving.work_each / 2,
            Method::Correct => 0,
            Method::Route => lanes * self.routing_work,
        }
    }

    fn run_lap(&mut self, method: Method, searcher: &mut Searcher<'a>, budget: &mut Budget) {
        let work = lane_work(searcher, budget);
        let is_small = searcher.is_small();
        match method {
            Method::SaveStock if is_small => self.for_stock.run_lap(searcher, work, budget),
            Method::SaveArea if is_small => self.for_area.run_lap(searcher, work, budget),
            Method::SaveStock => searcher.rework_windows(Aim::Measure, budget),
            Method::SaveArea => searcher.rework_windows(Aim::Area, budget),
            Method::Relax => self.relax(searcher, work, budget),
            Method::Dive => {
                self.diving.learn_plans(
                    self.for_stock.annealers().map(|annealer| &annealer.nearest),
                    budget,
                );
                self.diving.run_lap(searcher, budget);
            }
            Method::Correct => {
                let correcting = self
                    .correcting
                    .get_or_insert_with(|| Correcting::new(searcher));
                correcting.run_lap(searcher, budget);
            }
            Method::Route => {
                searcher.route(self.routing_work, budget);
                let longest = if is_small {
                    LONGEST_LAP
                } else {
                    LONGEST_ANNEALING_LAP
                };
                self.routing_work = longest.min((self.routing_work as f64 * LAP_GROWTH) as u64);
            }
        }
    }

    fn relax(&mut self, searcher: &mut Searcher, work: u64, budget: &mut Budget) {
        if let Some(relaxation) = &mut self.relaxation {
            let before = budget.spent();
            searcher.least_price = relaxation.advance(searcher.least_price, work, budget);
            searcher.proof = relaxation.proof();
            self.diving.learn(relaxation.take_patterns());
            self.relaxation_work += budget.spent() - before;
        }
    }
}

/// The work of one lane of ruin and recreate in the next lap.
fn lane_work(searcher: &Searcher, budget: &Budget) -> u64 {
    if !searcher.is_small() {
        return WINDOW_WORK;
    }

    let for_size = searcher.subproblem.pieces() as u64 * LAP_WORK_PER_PIECE;
    let shortest = if searcher.lanes(budget) > 1 {
        SHORTEST_LAP
    } else {
        0
    };
    for_size
        .max(shortest)
        .max(budget.spent() / LAPS_PER_SEARCH)
        .min(LONGEST_ANNEALING_LAP)
}

/// The work without a gain after which a search has settled. It grows with the ways to divide the pieces between
/// sheets, so only a very short list settles with a gap.
pub fn patience(searcher: &Searcher) -> u64 {
    let subproblem = searcher.subproblem;
    if !has_any_stock(subproblem) {
        return 0;
    }

    let mut subsets: f64 = subproblem
        .items
        .iter()
        .map(|item| f64::from(item.count) + 1.0)
        .product();
    if searcher.is_proven() || searcher.least_price == Bound::Impossible {
        subsets = subsets.min(FEW_SUBSETS);
    }
    if subproblem.is_routed {
        subsets *= ROUTER_PATIENCE;
    }

    let pairs = (subproblem.pieces() as u64).pow(2) as f64;
    LEAST_PATIENCE.max((subsets * pairs * PATIENCE_PER_PIECE_PAIR) as u64)
}

fn has_any_stock(subproblem: &Subproblem) -> bool {
    subproblem.stock.iter().any(|stock| stock.available > 0)
}
