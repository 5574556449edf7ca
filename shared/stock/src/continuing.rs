//! Takes what earlier plans have cut out of a job, and gives its parts the numbers that are on their labels.

use std::collections::{BTreeMap, BTreeSet};

use kerfline_model::plan::{AnyPlan, Step};
use kerfline_model::words::{counted, quoted};
use kerfline_model::{Carried, Errors, Job, Material, Part, Pointer, Problem, Stock};

use crate::kinds::Stocked;
use crate::progress::Progress;
use crate::row::{Form, plain_material};

/// A job remembers so many of the plans before it. What older ones cut is carried in the oldest of these.
pub const MOST_EARLIER_PLANS: usize = 20;
const MOST_PART_WARNINGS: usize = 20;

#[derive(Debug)]
pub struct EarlierPlan {
    pub plan: AnyPlan,
    pub progress: Progress,
    /// The last plan to be cut that continues this one.
    pub continued_by: Option<String>,
}

/// A row of parts, as the latest plan that had its number described it.
#[derive(Default)]
struct KnownPart {
    signature: String,
    material: Material,
    label: Option<String>,
    /// The pieces cut, by how many of them a run of their matched set then had: 0 outside a set.
    cut: BTreeMap<u32, u32>,
    /// The numbers on the labels of those pieces.
    cut_pieces: BTreeSet<u32>,
    /// It is in the plan that is continued, and not only in one before that.
    is_current: bool,
}

/// Whether a row of the job is this earlier one.
type Likeness<'a> = &'a dyn Fn(usize, &KnownPart) -> bool;

/// What makes a row of one request's own stock the same as a row of another's.
type StockKey = (Form, Material, bool);

#[derive(Default)]
struct History {
    /// By number.
    parts: BTreeMap<u32, KnownPart>,
    cut_stock: BTreeMap<StockKey, u32>,
}

/// The ids of the plans that a new job goes on from, the latest first.
pub(crate) fn chain_of<K: Stocked>(earlier: &[EarlierPlan]) -> Vec<String> {
    let Some(latest) = earlier.first().and_then(|latest| K::plan_in(&latest.plan)) else {
        return Vec::new();
    };
    let before = &latest.first_step().job.settings.continues;
    let ids = std::iter::once(&latest.id).chain(before);
    ids.take(MOST_EARLIER_PLANS).cloned().collect()
}

pub(crate) fn continue_job<K: Stocked>(
    job: &mut Job<K>,
    earlier: &[EarlierPlan],
) -> Result<(), Errors> {
    if earlier.is_empty() {
        return Ok(());
    }

    let mut history = History::default();
    for (age, EarlierPlan { plan, progress, .. }) in earlier.iter().enumerate().rev() {
        let plan = K::plan_in(plan).ok_or_else(|| {
            refusal(
                "invalid_value",
                "That plan is of another kind, so this one can't continue it.",
            )
        })?;
        history.add_plan(plan.first_step(), progress, age + 1 == earlier.len());
    }

    let mut warnings = history.number_parts(job);
    warnings.truncate(MOST_PART_WARNINGS);
    warnings.extend(plan_warnings(earlier));
    if earlier[0].plan.machine().is_some() && job.settings.machine.is_none() {
        let warning = "The earlier plan was made for a machine, and this one is not. To keep its kerf, trims and \
                       limits, give \"machine\" again.";
        warnings.push(warning.to_owned());
    }
    job.settings.warnings.extend(warnings);
    job.settings.continues = chain_of::<K>(earlier);
    history.set_cut_stock_aside(job);

    if job.pieces() == 0 {
        let message = "Every part is already cut. To replace spoiled ones, raise their quantity.";
        return Err(refusal("nothing_left", message));
    }
    Ok(())
}

fn refusal(code: &str, message: &str) -> Errors {
    Problem::invalid(code, Pointer::to("continues"), message).into()
}

fn plan_warnings(earlier: &[EarlierPlan]) -> Vec<String> {
    let mut warnings = Vec::new();
    if earlier[0].progress.cut.is_empty() {
        let id = earlier[0].plan.id();
        warnings.push(format!(
            "Nothing of {id} is recorded as cut, so all its parts are planned again."
        ));
    }
    if let Some(later) = &earlier[0].continued_by {
        warnings.push(format!(
            "{later} continues that plan too, and has been cut from. To leave its parts out as well, continue it instead."
        ));
    }
    for holder in earlier.iter().filter(|plan| plan.progress.holds_stock()) {
        warnings.push(format!(
            "{} held stock when this plan was made. Reserving or cutting this plan releases it.",
            holder.plan.id()
        ));
    }
    warnings
}

fn stock_key<K: Stocked>(stock: &Stock<K::StockShape>) -> StockKey {
    let material = plain_material(&stock.material);
    (K::form(&stock.shape), material, stock.use_first)
}

/// For each part row, its pieces in one run of its matched set, or 0.
fn run_lengths<K: Stocked>(job: &Job<K>) -> Vec<u32> {
    let mut lengths = vec![0; job.parts.len()];
    for &(row, pieces) in K::matched_sets(job).iter().flat_map(|set| &set.rows) {
        lengths[row] = pieces;
    }
    lengths
}

/// For each part row, the numbers on the labels of its cut pieces. A layout's copies are taken to be cut in order.
fn cut_piece_numbers<K: Stocked>(step: &Step<K>, progress: &Progress) -> Vec<Vec<u32>> {
    let parts = &step.job.parts;
    let mut numbers: Vec<_> = parts.iter().map(Part::piece_numbers).collect();
    let mut cut = vec![Vec::new(); parts.len()];
    for (index, layout) in step.layouts.iter().enumerate() {
        let placed = step.job.placed_of_each(std::slice::from_ref(layout));
        for (row, pieces) in placed.into_iter().enumerate() {
            let cut_pieces = pieces * u64::from(progress.cut_of(index)) / u64::from(layout.count);
            let printed: Vec<u32> = numbers[row].by_ref().take(pieces as usize).collect();
            cut[row].extend(printed.into_iter().take(cut_pieces as usize));
        }
    }
    cut
}

impl KnownPart {
    /// Two plans that were both cut from may have printed one number twice. Unused numbers then make up the count.
    fn numbers_of_cut(&self, count: u32) -> BTreeSet<u32> {
        let unused = (1..).filter(|number| !self.cut_pieces.contains(number));
        let numbers = self.cut_pieces.iter().copied().chain(unused);
        numbers.take(count as usize).collect()
    }

    fn all_cut(&self) -> u32 {
        self.cut.values().sum()
    }
}

impl History {
    /// Plans come from the oldest, which also brings what was cut before it.
    fn add_plan<K: Stocked>(&mut self, step: &Step<K>, progress: &Progress, is_oldest: bool) {
        let job = &step.job;
        for (index, layout) in step.layouts.iter().enumerate() {
            let stock = &job.stock[layout.stock];
            if stock.store_row.is_none() {
                *self.cut_stock.entry(stock_key::<K>(stock)).or_default() += progress.cut_of(index);
            }
        }
        for stock in job.stock.iter().filter(|_| is_oldest) {
            *self.cut_stock.entry(stock_key::<K>(stock)).or_default() += stock.set_aside;
        }

        for known in self.parts.values_mut() {
            known.is_current = false;
        }
        let cut = cut_piece_numbers(step, progress);
        let runs = run_lengths(job);
        for (row, part) in job.parts.iter().enumerate() {
            let known = self.parts.entry(job.part_number(row) as u32).or_default();
            let signature = K::signature(&part.shape);
            let material = plain_material(&part.material);
            if known.signature != signature || known.material != material {
                // An earlier plan went on being cut, to a size that this one had already changed.
                known.cut.clear();
                known.cut_pieces.clear();
            }

            let carried = part.carried.iter().filter(|_| is_oldest);
            for piece in carried.flat_map(|it| &it.cut_pieces).chain(&cut[row]) {
                *known.cut.entry(runs[row]).or_default() += 1;
                known.cut_pieces.insert(*piece);
            }
            known.signature = signature;
            known.material = material;
            known.label.clone_from(&part.label);
            known.is_current = true;
        }
    }

    /// For each row of the job, the number of the earlier row that it is. The surest matches are made first.
    fn matches<K: Stocked>(&self, job: &Job<K>) -> Vec<Option<u32>> {
        let parts = job.parts.iter();
        let wanted: Vec<(String, Material)> = parts
            .map(|part| (K::signature(&part.shape), plain_material(&part.material)))
            .collect();
        let is_alike = |row: usize, known: &KnownPart| {
            known.signature == wanted[row].0 && known.material == wanted[row].1
        };
        let is_unchanged = |row: usize, known: &KnownPart| {
            known.label == job.parts[row].label && is_alike(row, known)
        };
        // Pieces that were cut to the old size keep the old number.
        let is_resized = |row: usize, known: &KnownPart| {
            known.label.is_some() && known.label == job.parts[row].label && known.all_cut() == 0
        };
        let tests: [Likeness; 3] = [&is_unchanged, &is_alike, &is_resized];

        let mut unmatched: Vec<(&u32, &KnownPart)> = self.parts.iter().collect();
        unmatched.sort_by_key(|(_, known)| !known.is_current);
        let mut numbers = vec![None; job.parts.len()];
        for test in tests {
            for (row, number) in numbers.iter_mut().enumerate() {
                if number.is_none()
                    && let Some(found) = unmatched.iter().position(|(_, known)| test(row, known))
                {
                    *number = Some(*unmatched.remove(found).0);
                }
            }
        }
        numbers
    }

    /// Also takes the cut pieces off each row's quantity. Gives warnings about cut pieces that are of no use now.
    fn number_parts<K: Stocked>(&self, job: &mut Job<K>) -> Vec<String> {
        let numbers = self.matches(job);
        let known = |row: usize| numbers[row].map(|number| &self.parts[&number]);
        let mut usable: Vec<u32> = (0..numbers.len())
            .map(|row| known(row).map_or(0, KnownPart::all_cut))
            .collect();

        let mut warnings = Vec::new();
        for set in K::matched_sets(job) {
            let whole_runs = |&(row, pieces): &(usize, u32)| {
                known(row)
                    .and_then(|known| known.cut.get(&pieces))
                    .map_or(0, |cut| cut / pieces)
            };
            let runs = set.rows.iter().map(whole_runs).min().unwrap_or(0);
            let has_odd_pieces = set
                .rows
                .iter()
                .any(|&(row, pieces)| usable[row] > runs * pieces);
            if has_odd_pieces && runs < job.settings.copies {
                warnings.push(format!(
                    "The matched set {} has changed since it was cut, so all of it is cut again, to keep its grain.",
                    quoted(&set.name)
                ));
            }
            for &(row, pieces) in &set.rows {
                usable[row] = runs.min(job.settings.copies) * pieces;
            }
        }

        let mut last_number = self.parts.keys().last().copied().unwrap_or(0);
        for (row, part) in job.parts.iter_mut().enumerate() {
            let number = numbers[row].unwrap_or_else(|| {
                last_number += 1;
                last_number
            });
            let already_cut = usable[row].min(part.quantity);
            if usable[row] > already_cut {
                warnings.push(spare_warning(
                    number,
                    &part.label,
                    usable[row] - already_cut,
                ));
            }
            part.quantity -= already_cut;
            let cut_pieces = known(row).map(|known| known.numbers_of_cut(already_cut));
            part.carried = Some(Carried {
                number,
                cut_pieces: cut_pieces.unwrap_or_default(),
            });
        }

        let matched: BTreeSet<u32> = numbers.iter().flatten().copied().collect();
        for (number, known) in &self.parts {
            if known.is_current && known.all_cut() > 0 && !matched.contains(number) {
                warnings.push(spare_warning(*number, &known.label, known.all_cut()));
            }
        }
        warnings
    }

    /// The request still counts the stock that it counted at first.
    fn set_cut_stock_aside<K: Stocked>(&mut self, job: &mut Job<K>) {
        for stock in job.stock.iter_mut().filter(|row| row.store_row.is_none()) {
            let cut = self.cut_stock.get_mut(&stock_key::<K>(stock));
            if let (Some(cut), Some(available)) = (cut, &mut stock.available) {
                let gone = (*cut).min(*available);
                *cut -= gone;
                *available -= gone;
                stock.set_aside += gone;
            }
        }
    }
}

fn spare_warning(number: u32, label: &Option<String>, pieces: u32) -> String {
    let label = label.as_deref().map(|label| format!(" {}", quoted(label)));
    format!(
        "Part #{number}{} has {} already cut that the job no longer needs in that size and material.",
        label.unwrap_or_default(),
        counted(pieces, "piece")
    )
}
