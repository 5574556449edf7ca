//! One move round obstacles: clear a few patches, then put the loose pieces back, roughly the dearest first.

use kerfline_search::{Budget, Random};

use super::Obstacles;
use super::fitter::{Fitter, OpenSheet, Style};
use crate::free_rects::Rect;
use crate::plan::{Placement, Plan, Totals};
use crate::shapes::area;
use crate::stock_limit::StockLimit;
use crate::subproblem::Subproblem;
use crate::tuning::*;
use crate::work;
use crate::worth::Worth;

/// A sheet with no pieces of the search's is closed: it has no free rectangles, and takes no stock.
pub struct Refitter<'a> {
    fitter: Fitter<'a>,
    pub limit: StockLimit,
    /// For each item, what it costs to leave a piece out.
    pub penalties: Vec<f64>,
    /// The item of each piece that is not placed.
    pub loose: Vec<usize>,
    sheets: Vec<OpenSheet>,
    /// These two are as they were last kept.
    kept_loose: Vec<usize>,
    kept_sheets: Vec<OpenSheet>,
    /// The sheets that this move changed.
    touched: Vec<usize>,
    /// The plan with every sheet taken out.
    bare: Plan,
    /// Scratch space: the loose items, each after the bits of its priority.
    queue: Vec<(u64, usize)>,
}

impl<'a> Refitter<'a> {
    pub fn new(whole: &'a Subproblem, obstacles: &'a Obstacles, start: &Plan) -> Refitter<'a> {
        let mut fitter = Fitter::new(whole, obstacles);
        let mut bare = start.clone();
        let mut sheets = Vec::new();
        while !bare.batches.is_empty() {
            let pattern = bare.take(0);
            let material = pattern.material(whole);
            sheets.push(fitter.open(pattern, material));
        }

        let loose = start.loose_pieces();
        Refitter {
            fitter,
            limit: StockLimit::ANY,
            penalties: whole.items.iter().map(|it| area(it.shape.size)).collect(),
            kept_loose: loose.clone(),
            loose,
            kept_sheets: sheets.clone(),
            sheets,
            touched: Vec::new(),
            bare,
            queue: Vec::new(),
        }
    }

    fn open_sheets(&self) -> impl Iterator<Item = &OpenSheet> {
        self.sheets.iter().filter(|sheet| is_open(sheet))
    }

    pub fn plan(&self, budget: &mut Budget) -> Plan {
        let mut plan = self.bare.clone();
        for sheet in self.open_sheets() {
            plan.repeat(self.fitter.subproblem, sheet.pattern.clone(), 1);
        }
        budget.count(work::PIECE_COPIED, plan.placements());
        budget.count(
            work::ITEM_SCAN,
            plan.items_left.len() + plan.stock_left.len(),
        );
        plan
    }

    /// The stock that it takes, and the weight that it leaves out.
    pub fn stock_totals(&self) -> Totals {
        let whole = self.fitter.subproblem;
        let mut totals = Totals {
            left_out: self.loose.iter().map(|&it| whole.items[it].weight).sum(),
            ..Totals::default()
        };
        for sheet in self.open_sheets() {
            totals.add_sheets(whole, sheet.pattern.stock, 1);
        }
        totals
    }

    pub fn weight_on_new(&self) -> i64 {
        let whole = self.fitter.subproblem;
        let patterns = self.open_sheets().map(|sheet| &sheet.pattern);
        let new = patterns.filter(|pattern| !whole.stock[pattern.stock].use_first);
        new.map(|pattern| pattern.weight(whole)).sum()
    }

    pub fn penalties_out(&self) -> f64 {
        self.loose.iter().map(|&item| self.penalties[item]).sum()
    }

    /// The worth of each sheet's best free rectangle, and of the best that doesn't overlap it.
    pub fn worth(&self, worth: Worth, budget: &mut Budget) -> f64 {
        let mut sum = 0.0;
        for sheet in self.open_sheets() {
            budget.count(work::FREE_RECT, 2 + 2 * sheet.free.len());
            let ranked = sheet.free.iter().map(|free| (worth.of(free.size), free));
            if let Some((most, best)) = ranked.max_by(|a, b| a.0.total_cmp(&b.0)) {
                let others = sheet.free.iter().filter(|free| !free.overlaps(best));
                sum += most + others.map(|it| worth.of(it.size)).fold(0.0, f64::max);
            }
        }
        sum
    }

    /// Closes the emptiest new sheets until the rest are within this limit.
    pub fn tighten(&mut self, limit: StockLimit) {
        let whole = self.fitter.subproblem;
        self.limit = limit;
        while !limit.allows(&self.stock_totals()) {
            let sheets = self.sheets.iter_mut().enumerate();
            let new =
                sheets.filter(|(_, it)| is_open(it) && !whole.stock[it.pattern.stock].use_first);
            let Some((index, sheet)) = new.min_by_key(|(_, it)| it.pattern.weight(whole)) else {
                break;
            };

            let pieces = sheet.pattern.placements.drain(..);
            self.loose.extend(pieces.map(|placement| placement.item));
            sheet.free.clear();
            self.touched.push(index);
        }
        self.keep();
    }

    /// Makes one move. It is given up, and must be undone, once the penalties left out pass `most_out`.
    pub fn try_move(&mut self, most_out: f64, random: &mut Random, budget: &mut Budget) -> bool {
        let is_whole = self.ruin(random) && self.recreate(most_out, random);
        budget.count(work::MOVE, 1);
        budget.count(work::ROUTED_SHEET, self.touched.len());
        self.fitter.pay(budget);
        is_whole
    }

    /// Clears patches or bands round a few pieces. Says whether what stays can still be cut.
    fn ruin(&mut self, random: &mut Random) -> bool {
        let whole = self.fitter.subproblem;
        for _ in 0..=random.below(MOST_FILL_RUINS) {
            let index = random.below(self.sheets.len());
            let Some(sheet) = self.sheets.get_mut(index).filter(|it| is_open(it)) else {
                continue;
            };

            let placements = &mut sheet.pattern.placements;
            let mut patch = Rect::of(whole, &placements[random.below(placements.len())]);
            for axis in 0..2 {
                let share = if random.chance(BAND_RUIN_CHANCE) {
                    1.0
                } else {
                    (random.share() - SINGLE_RUIN_CHANCE).max(0.0) * random.share()
                };
                let margin = (whole.stock[sheet.pattern.stock].size[axis] as f64 * share) as i64;
                patch.corner[axis] -= margin;
                patch.size[axis] += 2 * margin;
            }

            let is_hit = |placement: &mut Placement| patch.overlaps(&Rect::of(whole, placement));
            let hit = placements.extract_if(.., is_hit);
            self.loose.extend(hit.map(|placement| placement.item));
            self.touched.push(index);

            if !is_open(sheet) {
                sheet.free.clear();
            } else if self.fitter.can_cut(&mut sheet.pattern) {
                self.fitter.list_free(sheet);
            } else {
                return false;
            }
        }
        true
    }

    fn recreate(&mut self, most_out: f64, random: &mut Random) -> bool {
        let style = Style {
            by_area: random.chance(BY_AREA_CHANCE),
            whim: REFIT_WHIM,
            most_trials: MOST_REFIT_TRIALS,
        };

        // The bits of a positive float sort as it does.
        let penalties = &self.penalties;
        let with_priority = |item: usize| {
            let priority = penalties[item] * (ROUTER_ORDER + random.share());
            (priority.to_bits(), item)
        };
        self.queue.clear();
        self.queue.extend(self.loose.drain(..).map(with_priority));
        self.queue.sort_unstable();

        let mut penalties_out = 0.0;
        while let Some((_, item)) = self.queue.pop() {
            let has_failed = self.loose.contains(&item);
            if has_failed || !self.place(item, style, random) {
                penalties_out += self.penalties[item];
                self.loose.push(item);
            }
            if penalties_out > most_out {
                return false;
            }
        }
        true
    }

    /// Puts a piece on an open sheet, or else on another that the limit allows.
    fn place(&mut self, item: usize, style: Style, random: &mut Random) -> bool {
        if let Some(sheet) = self.fitter.insert(&mut self.sheets, item, 1, style, random) {
            self.touched.push(sheet);
            return true;
        }

        let Some(stock) = self.draw_stock(item, random) else {
            return false;
        };
        let material = self.fitter.subproblem.items[item].material;
        let mut opened = [self.fitter.open_empty(stock, material)];
        if self
            .fitter
            .insert(&mut opened, item, 1, style, random)
            .is_none()
        {
            return false;
        }

        let [sheet] = opened;
        let closed = self.sheets.iter().position(|sheet| !is_open(sheet));
        let index = closed.unwrap_or(self.sheets.len());
        if closed.is_none() {
            let mut empty = sheet.clone();
            empty.pattern.placements.clear();
            empty.free.clear();
            self.sheets.push(empty.clone());
            self.kept_sheets.push(empty);
        }
        self.sheets[index] = sheet;
        self.touched.push(index);
        true
    }

    /// One of an item's holders that is left and that the limit allows, from a random few.
    fn draw_stock(&self, item: usize, random: &mut Random) -> Option<usize> {
        let whole = self.fitter.subproblem;
        let holders = &whole.items[item].holders;
        let totals = self.stock_totals();
        let is_usable = |&stock: &usize| {
            let in_use = self.open_sheets().filter(|it| it.pattern.stock == stock);
            self.limit.allows_another(whole, totals, stock)
                && in_use.count() < self.bare.stock_left[stock] as usize
        };

        let (before, after) = holders.split_at(random.below(holders.len()));
        let drawn = after.iter().chain(before).take(HOLDER_DRAWS);
        let new = whole.new_stock.iter().take(HOLDER_DRAWS);
        let new = new.filter(|stock| holders.binary_search(stock).is_ok());
        drawn.chain(new).copied().find(is_usable)
    }

    pub fn keep(&mut self) {
        self.kept_loose.clone_from(&self.loose);
        for index in self.touched.drain(..) {
            self.kept_sheets[index].copy_from(&self.sheets[index]);
        }
    }

    pub fn undo(&mut self) {
        self.loose.clone_from(&self.kept_loose);
        for index in self.touched.drain(..) {
            self.sheets[index].copy_from(&self.kept_sheets[index]);
        }
    }
}

fn is_open(sheet: &OpenSheet) -> bool {
    !sheet.pattern.placements.is_empty()
}
