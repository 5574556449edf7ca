//! Ruin and recreate without edge-to-edge cuts: pieces go in the corners of each sheet's free areas.

use kerfline_search::{Budget, Random};

use crate::free_rects::{Rect, list_free, occupy};
use crate::late_acceptance::LateAcceptance;
use crate::plan::{Pattern, Placement, Plan};
use crate::shapes::{Size, holds, turn};
use crate::subproblem::Subproblem;
use crate::tuning::*;
use crate::work;

/// A sheet with its free rectangles.
#[derive(Clone)]
struct RoutedSheet {
    pattern: Pattern,
    material: u32,
    free: Vec<Rect>,
}

impl RoutedSheet {
    fn new(subproblem: &Subproblem, pattern: Pattern, rect_tests: &mut usize) -> RoutedSheet {
        let mut sheet = RoutedSheet {
            material: pattern.material(subproblem),
            pattern,
            free: Vec::new(),
        };
        *rect_tests += list_free(subproblem, &sheet.pattern, &mut sheet.free);
        sheet
    }

    fn copy_from(&mut self, other: &RoutedSheet) {
        self.pattern
            .placements
            .clone_from(&other.pattern.placements);
        self.free.clone_from(&other.free);
    }
}

/// Tries to place what `start` leaves out or, if that is nothing, to do without its emptiest new sheet.
pub fn save_sheet(
    subproblem: &Subproblem,
    start: Plan,
    random: &mut Random,
    budget: &mut Budget,
) -> Plan {
    let mut rest = start.clone();
    if rest.is_complete() {
        let new = (0..rest.batches.len())
            .filter(|&batch| subproblem.stock[rest.batches[batch].pattern.stock].price > 0);
        let Some(emptiest) = new.min_by_key(|&batch| rest.batches[batch].weight) else {
            return start;
        };
        rest.take(emptiest);
    }

    let mut rect_tests = 0;
    let sheet = |pattern: &Pattern| RoutedSheet::new(subproblem, pattern.clone(), &mut rect_tests);
    let kept: Vec<RoutedSheet> = rest.patterns().map(sheet).collect();
    let mut kept_loose = rest.loose_pieces();

    let mut router = Router {
        subproblem,
        sheets: kept.clone(),
        kept,
        loose: Vec::new(),
        queue: Vec::new(),
        touched: Vec::new(),
        steps: Steps {
            rect_tests,
            ..Steps::default()
        },
    };

    let mut least_out = rest.totals(subproblem).left_out;
    let mut best = start;
    let mut acceptance = LateAcceptance::new(least_out, ROUTER_HISTORY);
    while least_out > 0 && !router.sheets.is_empty() && !budget.is_spent() {
        router.loose.clone_from(&kept_loose);
        router.ruin(random);
        let left_out = router.recreate(acceptance.limit(), random);
        let is_kept = acceptance.accepts(left_out);
        if is_kept {
            router.keep();
            kept_loose.clone_from(&router.loose);
        } else {
            router.undo();
        }

        if let Some(less) = left_out.filter(|&left_out| is_kept && left_out < least_out) {
            least_out = less;
            best = std::cmp::min_by_key(best, router.plan(&rest), |plan| plan.totals(subproblem));
        }

        let steps = std::mem::take(&mut router.steps);
        budget.count(work::MOVE, 1);
        budget.count(work::ROUTED_SHEET, steps.sheets);
        budget.count(work::FREE_RECT, steps.rect_tests);
        budget.count(work::OPTION, steps.options);
    }

    best
}

/// How well a piece fits a free rectangle. Less is better, field by field.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
struct Fit {
    is_overlooked: bool,
    /// What is left beside the piece and above it, the smaller first.
    gaps: Size,
    tie_break: usize,
}

/// The sheets under search, and as they were last kept.
struct Router<'a> {
    subproblem: &'a Subproblem,
    sheets: Vec<RoutedSheet>,
    kept: Vec<RoutedSheet>,
    /// The item of each piece that is not placed.
    loose: Vec<usize>,
    /// Scratch space: the loose items, each after the bits of its priority.
    queue: Vec<(u64, usize)>,
    /// The sheets that this move changed.
    touched: Vec<usize>,
    steps: Steps,
}

/// The steps that the budget has not been charged for.
#[derive(Default)]
struct Steps {
    sheets: usize,
    rect_tests: usize,
    options: usize,
}

impl Router<'_> {
    /// Clears a random patch on a few sheets.
    fn ruin(&mut self, random: &mut Random) {
        for _ in 0..=random.below(MOST_FILL_RUINS) {
            let index = random.below(self.sheets.len());
            let subproblem = self.subproblem;
            let sheet = &mut self.sheets[index];
            let whole = subproblem.stock[sheet.pattern.stock].size;
            let mut any_size = || whole.map(|side| (side as f64 * random.share()) as i64);
            let corner = any_size();
            let size = any_size();
            let patch = Rect {
                corner: [0, 1].map(|axis| corner[axis] - size[axis] / 2),
                size,
            };
            let is_hit =
                |placement: &mut Placement| patch.overlaps(&Rect::of(subproblem, placement));
            let hit = sheet.pattern.placements.extract_if(.., is_hit);
            self.loose.extend(hit.map(|placement| placement.item));

            self.steps.rect_tests += list_free(subproblem, &sheet.pattern, &mut sheet.free);
            self.touched.push(index);
        }
    }

    /// Places the loose pieces, roughly the largest first. Gives what stays out, unless that is over `most`.
    fn recreate(&mut self, most: i64, random: &mut Random) -> Option<i64> {
        let subproblem = self.subproblem;
        let mut left_out = 0;
        // The bits of a positive float sort as it does.
        let with_priority = |item: usize| {
            let priority = subproblem.items[item].weight as f64 * (ROUTER_ORDER + random.share());
            (priority.to_bits(), item)
        };
        self.queue.clear();
        self.queue.extend(self.loose.drain(..).map(with_priority));
        self.queue.sort_unstable();

        while let Some((_, item)) = self.queue.pop() {
            if let Some((index, placement)) = self.tightest_place(item, random) {
                let sheet = &mut self.sheets[index];
                self.steps.rect_tests += occupy(&mut sheet.free, Rect::of(subproblem, &placement));
                sheet.pattern.placements.push(placement);
                self.touched.push(index);
            } else {
                left_out += subproblem.items[item].weight;
                self.loose.push(item);
            }
            if left_out > most {
                return None;
            }
        }

        Some(left_out)
    }

    /// The sheet and the free corner that a piece fits most tightly, now and then overlooking one.
    fn tightest_place(&mut self, index: usize, random: &mut Random) -> Option<(usize, Placement)> {
        let item = &self.subproblem.items[index];
        let mut best: Option<(Fit, usize, Placement)> = None;
        for (place, sheet) in self
            .sheets
            .iter()
            .enumerate()
            .filter(|(_, sheet)| sheet.material == item.material)
        {
            self.steps.sheets += 1;
            self.steps.rect_tests += sheet.free.len();
            for turned in item.shape.allowed_turns(
                self.subproblem.stock[sheet.pattern.stock].grain,
                self.subproblem.saw,
            ) {
                let size = turn(item.shape.size, turned);
                for free in sheet.free.iter().filter(|free| holds(free.size, size)) {
                    let gaps = [free.size[0] - size[0], free.size[1] - size[1]];
                    let fit = Fit {
                        is_overlooked: random.chance(ROUTER_BLINK_CHANCE),
                        gaps: turn(gaps, gaps[0] > gaps[1]),
                        tie_break: random.below(u16::MAX.into()),
                    };
                    self.steps.options += 1;
                    if best.is_none_or(|(best_fit, ..)| fit < best_fit) {
                        let placement = Placement {
                            item: index,
                            turned,
                            corner: free.corner,
                        };
                        best = Some((fit, place, placement));
                    }
                }
            }
        }

        best.map(|(_, place, placement)| (place, placement))
    }

    fn keep(&mut self) {
        self.steps.sheets += 2 * self.touched.len();
        for index in self.touched.drain(..) {
            self.kept[index].copy_from(&self.sheets[index]);
        }
    }

    fn undo(&mut self) {
        self.steps.sheets += 2 * self.touched.len();
        for index in self.touched.drain(..) {
            self.sheets[index].copy_from(&self.kept[index]);
        }
    }

    /// These sheets in place of those in `plan`.
    fn plan(&self, plan: &Plan) -> Plan {
        let mut plan = plan.clone();
        while !plan.batches.is_empty() {
            plan.take(0);
        }
        for sheet in &self.sheets {
            plan.repeat(self.subproblem, sheet.pattern.clone(), 1);
        }
        plan
    }
}
