//! Builds a fix by changing a job and its request in step.

use kerfline_model::input::MOST_STOCK_ROWS;
use kerfline_model::words::{counted, quoted};
use kerfline_model::{Fix, Job, Kind, PatchStep, Stock};
use serde_json::{Map, Value};

use super::materials::{in_material, meant_material};
use super::{ample_extra_stock, least_extra_stock_within, stock_name};
use crate::{Budget, Misfit};

/// Once they have begun, the trials for a new row's count go on for so many: a guess, a correction and its proof.
const FEWEST_NEW_ROW_TRIALS: usize = 3;

/// A job with the changes made so far, and the patch that makes the same changes to its request.
#[derive(Clone)]
pub struct Amendment<K: Kind> {
    pub job: Job<K>,
    patch: Vec<PatchStep>,
    sentences: Vec<String>,
    added_rows: Vec<AddedRow>,
}

/// A stock row that the fix adds, with the places of its step and its sentence. Both state its count.
#[derive(Clone, Copy)]
struct AddedRow {
    row: usize,
    step: usize,
    sentence: usize,
}

impl<K: Kind> Amendment<K> {
    pub fn new(job: &Job<K>) -> Amendment<K> {
        Amendment {
            job: job.clone(),
            patch: Vec::new(),
            sentences: Vec::new(),
            added_rows: Vec::new(),
        }
    }

    /// Records a change that the caller has made to `job`.
    pub fn record(&mut self, sentence: String, steps: impl IntoIterator<Item = PatchStep>) {
        self.sentences.push(sentence);
        self.patch.extend(steps);
    }

    pub fn into_fix(self) -> Fix {
        Fix::new(self.sentences.join(" "), self.patch)
    }

    pub fn has_room_for_stock(&self) -> bool {
        self.job.stock.len() < MOST_STOCK_ROWS
    }

    /// Adds a row of one piece of new stock, with no price. [`Amendment::ensure_enough`] raises its count. Only the
    /// shape and the material of `stock` are used, and `fields` are those of its shape.
    pub fn add_stock(&mut self, stock: Stock<K::StockShape>, mut fields: Map<String, Value>) {
        let is_price_unknown = self.may_go_by_price();
        fields.extend(stock.material.fields(self.job.unit()));
        fields.insert("qty".into(), 1.into());
        if is_price_unknown {
            fields.insert("price_unknown".into(), true.into());
        }

        let row = self.job.stock.len();
        self.job.stock.push(Stock {
            available: Some(1),
            count_path: self.job.stock_path(row).join("qty"),
            set_aside: 0,
            label: None,
            cost: None,
            is_price_unknown,
            use_first: false,
            location: None,
            store_row: None,
            ..stock
        });

        self.added_rows.push(AddedRow {
            row,
            step: self.patch.len(),
            sentence: self.sentences.len(),
        });
        let step = PatchStep::set(self.job.stock_path("-"), fields);
        self.record(self.adding_sentence(row), [step]);
    }

    /// Whether the target may be the cost. A job with only `use_first` rows can ask for that with no price at all.
    fn may_go_by_price(&self) -> bool {
        let stock = &self.job.stock;
        let speaks_of_price = stock
            .iter()
            .any(|row| row.cost.is_some() || row.is_price_unknown);
        speaks_of_price || stock.iter().all(|row| row.use_first)
    }

    fn adding_sentence(&self, row: usize) -> String {
        let stock = &self.job.stock[row];
        let count = stock.available.unwrap_or(1);
        let pieces = K::stock_count_text(&stock.shape, count, self.job.unit());
        let material = in_material(&self.job, &stock.material);
        let price = if stock.is_price_unknown {
            ", with no price: the total leaves that out until you give its \"cost\""
        } else {
            ""
        };
        format!("Add {pieces}{material} to the stock{price}.")
    }

    /// Gives a stock row another shape, whose `fields` these are. `what` is the new stock in words, such as "sheets".
    pub fn replace_stock(
        &mut self,
        row: usize,
        what: &str,
        shape: K::StockShape,
        fields: Map<String, Value>,
    ) {
        let size = K::stock_text(&shape, self.job.unit());
        let sentence = format!(
            "Replace {} with {what} of {size}.",
            stock_name(&self.job, row)
        );
        let at = self.job.stock_path(row);
        self.record(
            sentence,
            fields
                .into_iter()
                .map(|(name, value)| PatchStep::set(at.join(name), value)),
        );
        self.job.stock[row].shape = shape;
        self.forget_price(row);
    }

    /// Stock with no price needs a count, so an unlimited row is left with one piece.
    fn forget_price(&mut self, row: usize) {
        let at = self.job.stock_path(row);
        let stock = &mut self.job.stock[row];
        if stock.cost.take().is_none() {
            return;
        }

        let count = *stock.available.get_or_insert(1) + stock.set_aside;
        stock.is_price_unknown = true;
        let steps = [
            PatchStep::remove(at.join("cost")),
            PatchStep::set(at.join("price_unknown"), true),
            PatchStep::set(stock.count_path.clone(), count),
        ];
        let count = counted(count, K::STOCK_NOUN);
        self.record(format!("That row then has {count}, with no price."), steps);
    }

    /// For a part that no stock serves: gives it the stock's material where that was plainly meant, or where no row
    /// can be added. Otherwise it changes nothing, and the caller should add stock.
    pub fn adopt_material(&mut self, row: usize) {
        let part = &self.job.parts[row];
        let unit = self.job.unit();
        let last_resort = || {
            let first = self
                .job
                .stock
                .first()
                .filter(|_| !self.has_room_for_stock())?;
            Some(first.material.filled_from(&part.material))
        };
        let Some(adopted) = meant_material(&self.job, &part.material).or_else(last_resort) else {
            return;
        };

        let steps: Vec<_> = adopted
            .fields(unit)
            .map(|(name, value)| PatchStep::set(part.path.join(name), value))
            .collect();
        let sentence = format!(
            "Set the {}'s material to {}.",
            K::PART_NOUN,
            quoted(&adopted.text(unit))
        );
        self.record(sentence, steps);
        self.job.parts[row].material = adopted;
    }

    /// For one of the `misfits` that now fits stock `row`, which may run out: raises counts until `lacking` finds no
    /// lack. When the budget is spent, gives that row so many that it can't run out. `may_hold` says whether stock is
    /// large enough for a part.
    pub fn ensure_enough(
        &mut self,
        row: usize,
        misfits: &[Misfit],
        may_hold: impl Fn(&K::StockShape, &K::PartShape) -> bool,
        budget: &mut Budget,
        lacking: impl FnMut(&Job<K>, &mut Budget) -> Option<Vec<u32>>,
    ) {
        let mut ample = ample_extra_stock(&self.job, [row]);
        if ample[row] == 0 {
            return;
        }

        // A new row needs at most one piece of stock for each piece that has no other.
        if self.added_row(row).is_some() {
            let stock = &self.job.stock[row];
            let pieces: u32 = misfits
                .iter()
                .map(|misfit| &self.job.parts[misfit.row])
                .filter(|part| stock.material.serves(&part.material))
                .filter(|part| may_hold(&stock.shape, &part.shape))
                .map(|part| part.quantity)
                .sum();
            ample[row] = ample[row].min(pieces.saturating_sub(stock.available.unwrap_or(0)));
        }

        let fewest_trials = if self.added_row(row).is_some() && !budget.is_spent() {
            FEWEST_NEW_ROW_TRIALS
        } else {
            0
        };
        let nothing = vec![0; ample.len()];
        let least = least_extra_stock_within(&self.job, nothing, fewest_trials, budget, lacking);
        self.raise_counts(&least.unwrap_or(ample));
    }

    fn added_row(&self, row: usize) -> Option<AddedRow> {
        self.added_rows
            .iter()
            .copied()
            .find(|added| added.row == row)
    }

    /// Raises the count of each stock row by its `extra`.
    pub fn raise_counts(&mut self, extra: &[u32]) {
        for (row, &more) in extra.iter().enumerate().filter(|&(_, &more)| more > 0) {
            let stock = &mut self.job.stock[row];
            let Some(count) = stock.available.map(|count| count + more) else {
                continue;
            };
            stock.available = Some(count);
            let count = count + stock.set_aside;
            let step = PatchStep::set(stock.count_path.clone(), count);

            if let Some(added) = self.added_row(row) {
                self.sentences[added.sentence] = self.adding_sentence(row);
                if let Some(fields) = &mut self.patch[added.step].value {
                    fields["qty"] = count.into();
                }
                continue;
            }

            let more = counted(more, K::STOCK_NOUN);
            let name = stock_name(&self.job, row);
            self.record(format!("Add {more} to {name}, making {count}."), [step]);
        }
    }
}
