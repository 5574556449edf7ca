//! Charges for cutting, banding, labour and extras.

use std::collections::{BTreeMap, BTreeSet};

use kerfline_exports::Refusal;
use kerfline_model::machine::Rates;
use kerfline_model::words::{counted, quoted};
use kerfline_model::{Amount, Fix, PatchStep, Pointer, Problem, name_key};

use crate::answer::LineKind::{Banding, Cutting, Extra, Labour};
use crate::charge::{Costing, Per, Rate, Takings, sum_of};
use crate::workload::{Quoted, Work};

const SECONDS_PER_HOUR: f64 = 3600.0;

pub(crate) fn charge<K: Quoted>(costing: &mut Costing<K>) {
    let work: Vec<Work> = (0..costing.job.parts.len())
        .map(|row| K::part_work(costing.job, row))
        .collect();
    let charges_before = costing.charges.len();

    cutting(costing, &work);
    machine_time(costing, &work);
    if costing.charges.len() == charges_before {
        let warning = "Cutting is not charged: no rate for it applies.";
        costing.warnings.push(warning.to_owned());
    }

    banding(costing);
    labour(costing);
    for extra in &costing.terms.extras {
        let rate = Per::Piece.of(extra.cost);
        costing.add(Extra, &extra.item, extra.quantity.into(), rate, &[]);
    }
    warn_of_what_is_not_priced(costing);
}

fn cutting<K: Quoted>(costing: &mut Costing<K>, parts: &[Work]) {
    let mut metres = 0.0;
    let mut pierces = 0.0;
    let mut cuts = 0.0;
    for layout in costing.layouts {
        let work = K::layout_work(costing.job, layout);
        let copies = f64::from(layout.count);
        metres += copies * work.cut_mm / 1000.0;
        pierces += copies * work.pierces as f64;
        cuts += copies * work.cuts as f64;
    }

    let each = |price: Amount| Per::Piece.of(price);
    let takings = costing.by_piece(|row| parts[row].cut_mm);
    cut_by(costing, "Cut length", metres, &takings, |rates| {
        rates.cut_length.map(Rate::from)
    });

    let takings = costing.by_piece(|row| parts[row].pierces as f64);
    cut_by(costing, "Pierces", pierces, &takings, |rates| {
        rates.per_pierce.map(each)
    });

    let takings = costing.by_piece(|_| 1.0);
    cut_by(costing, "Saw cuts", cuts, &takings, |rates| {
        rates.per_cut.map(each)
    });
}

/// Charges for one measure of cutting, if it has a rate and the plan has any.
fn cut_by<K: Quoted>(
    costing: &mut Costing<K>,
    item: &str,
    amount: f64,
    takings: &Takings,
    rate_in: impl Fn(&Rates) -> Option<Rate>,
) {
    if let Some(rate) = rate_in(&costing.rates).filter(|_| amount > 0.0) {
        costing.add(Cutting, item, amount, rate, takings);
    } else if rate_in(&costing.terms.rates).is_some() {
        // A machine's rates are for all its jobs, so only the call's own are missed.
        let name = item.to_lowercase();
        let warning = format!("This plan has no {name}, so that rate is not used.");
        costing.warnings.push(warning);
    }
}

fn machine_time<K: Quoted>(costing: &mut Costing<K>, parts: &[Work]) {
    let given_hours = costing.terms.machine_hours;
    let Some(price) = costing.rates.machine_per_hour else {
        if given_hours.is_some() {
            costing.problems.push(no_rate("machine"));
        }
        return;
    };
    if price == Amount::ZERO {
        return;
    }

    let known_hours = given_hours.map(|hours| Ok(hours.value()));
    let hours = match known_hours.or_else(|| estimated_hours(costing)) {
        Some(Ok(hours)) => hours,
        unknown => {
            let cause = unknown.and_then(Result::err);
            return costing.problems.push(no_cutting_time::<K>(cause));
        }
    };
    let takings = costing.by_piece(|row| if K::IS_FLAT { parts[row].cut_mm } else { 1.0 });
    costing.add(
        Cutting,
        "Machine time",
        hours,
        Per::Hour.of(price),
        &takings,
    );
}

fn estimated_hours<K: Quoted>(costing: &Costing<K>) -> Option<Result<f64, Refusal>> {
    let times = K::machine_seconds(costing.job, costing.layouts, costing.machine?)?;
    Some(times.map(|times| {
        let copies = costing.layouts.iter().map(|layout| f64::from(layout.count));
        let seconds: f64 = copies.zip(times).map(|(copies, one)| copies * one).sum();
        seconds / SECONDS_PER_HOUR
    }))
}

fn no_cutting_time<K: Quoted>(cause: Option<Refusal>) -> Problem {
    let advice = if let Some(cause) = cause {
        &format!("{cause} Or give \"machine_hours\"")
    } else if K::IS_FLAT {
        "Give a \"machine\" with a feed, or \"machine_hours\""
    } else {
        "Give \"machine_hours\", or charge \"per_cut\""
    };
    let message =
        format!("There is a rate for the machine's time, but that time is not known. {advice}.");

    let at = Pointer::to("machine_per_hour");
    let fix = Fix::new(
        "Charge nothing for the machine's time.",
        vec![PatchStep::set(at.clone(), 0)],
    );
    Problem::invalid("missing_field", at, message).with_fix(fix)
}

/// `whose` is "machine" or "labour".
fn no_rate(whose: &str) -> Problem {
    let field = format!("{whose}_per_hour");
    let message = format!("\"{whose}_hours\" needs \"{field}\".");
    Problem::invalid("missing_field", Pointer::to(field), message)
}

fn banding<K: Quoted>(costing: &mut Costing<K>) {
    let Costing { job, terms, .. } = *costing;
    let mut by_name: BTreeMap<String, (Option<&str>, Takings)> = BTreeMap::new();
    for row in costing.quoted_rows() {
        let (name, length) = K::banding(&job.parts[row].shape);
        let metres = costing.placed[row] as f64 * length.in_mm() / 1000.0;
        if metres > 0.0 {
            let entry = by_name.entry(name_key(name.unwrap_or_default()));
            entry.or_insert((name, Vec::new())).1.push((row, metres));
        }
    }

    let has_idle_row = terms
        .banding
        .iter()
        .any(|(key, _)| !by_name.contains_key(key));
    if has_idle_row || (terms.rates.banding.is_some() && by_name.is_empty()) {
        let warning = "A price for banding is not used: no part has that banding.";
        costing.warnings.push(warning.to_owned());
    }

    let mut unpriced = BTreeSet::new();
    for (key, (name, takings)) in by_name {
        let named = terms.banding.iter().find(|(other, _)| *other == key);
        let Some(rate) = named.and_then(|row| row.1).or(costing.rates.banding) else {
            unpriced.insert(name);
            continue;
        };
        let item = name.map_or("Banding".to_owned(), |name| format!("Banding: {name}"));
        costing.add(Banding, item, sum_of(&takings), rate.into(), &takings);
    }

    if let Some(first) = unpriced.first() {
        let which = match (first, unpriced.len()) {
            (Some(name), 1) => format!("The banding {}", quoted(name)),
            _ => "Some banding".to_owned(),
        };
        let warning =
            format!("{which} has no price, and is not charged. Give \"banding_per_metre\".");
        costing.warnings.push(warning);
    }
}

fn labour<K: Quoted>(costing: &mut Costing<K>) {
    if let Some(price) = costing.rates.per_part {
        let takings = costing.by_piece(|_| 1.0);
        let rate = Per::Piece.of(price);
        costing.add(Labour, "Handling", sum_of(&takings), rate, &takings);
    }

    match (costing.terms.labour_hours, costing.rates.labour_per_hour) {
        (Some(hours), Some(price)) => {
            costing.add(Labour, "Labour", hours.value(), Per::Hour.of(price), &[]);
        }
        (Some(_), None) => costing.problems.push(no_rate("labour")),
        (None, Some(_)) => {
            let warning = "No labour is charged by the hour. Give \"labour_hours\".";
            costing.warnings.push(warning.to_owned());
        }
        (None, None) => {}
    }

    if let Some(price) = costing.rates.setup {
        costing.add(Labour, "Setup", 1.0, Per::Piece.of(price), &[]);
    }
}

fn warn_of_what_is_not_priced<K: Quoted>(costing: &mut Costing<K>) {
    let job = costing.job;
    let left_out: u64 = costing.left_out().map(|(_, count)| count).sum();
    let already_cut: u64 = job
        .parts
        .iter()
        .map(|part| u64::from(part.already_cut()))
        .sum();

    let mut spares = 0;
    for layout in costing.layouts {
        let in_one: u32 = K::spares(layout).iter().map(|held| held.quantity).sum();
        spares += u64::from(in_one) * u64::from(layout.count);
    }

    let omissions = [
        (left_out, "part", "that the plan could not place"),
        (already_cut, "part", "that an earlier plan has cut"),
        (spares, "spare", "that \"fill\" added"),
    ];
    for (count, noun, which) in omissions.into_iter().filter(|it| it.0 > 0) {
        let warning = format!("The quote leaves out {} {which}.", counted(count, noun));
        costing.warnings.push(warning);
    }

    let has_operations = |row: usize| K::has_operations(&job.parts[row].shape);
    if costing.quoted_rows().any(has_operations) {
        let warning = "Pockets, drilling, engraving and bends are not in the cut length or the pierces. \
                       Add what they cost as \"extras\".";
        costing.warnings.push(warning.to_owned());
    }
}
