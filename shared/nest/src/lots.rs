//! Plans a big order again in lots: a small share of every part is nested well, and its full sheets are repeated.

use kerfline_geometry::Vec2;
use kerfline_model::nest::Pose;

use crate::draft::Drafter;
use crate::effort::Effort;
use crate::engine::Sheet;
use crate::first;
use crate::group::Group;
use crate::plan::Plan;
use crate::tuning::{LEAST_LOT_SHEETS, LOT_PIECES, LOTS_SHARE, MOST_PIECES_TIGHTENED};

/// The share of these sheets that their parts cover.
pub fn density(group: &Group, sheets: &[Sheet]) -> f64 {
    let covered: f64 = sheets.iter().map(|sheet| group.total(&sheet.poses, |item| item.area)).sum();
    covered / sheets.iter().map(|sheet| group.stock_area(sheet)).sum::<f64>().max(f64::MIN_POSITIVE)
}

/// Gives up at once if the first lot is no denser than the plan that there is.
pub fn replan(drafter: &Drafter, plan: &mut Plan, stock: &[u32], effort: &mut Effort) {
    let (group, mut new) = (drafter.group, plan.clone());
    let offcuts = plan.sheets.iter().take_while(|sheet| group.place(sheet).use_first).count();
    new.undo_from(offcuts);
    let (old, pieces) = (&plan.sheets[offcuts..], |plan: &Plan| f64::from(plan.left.iter().sum::<u32>()));
    let is_roll = old.iter().any(|sheet| group.place(sheet).is_roll());
    let size = if is_roll { LOT_PIECES } else { LOT_PIECES.max(LEAST_LOT_SHEETS * pieces(&new) / old.len() as f64) };
    let is_awkward = is_roll && !matches!(old, [roll] if group.place(roll).is_plain());
    if is_awkward || size > MOST_PIECES_TIGHTENED as f64 / 2.0 || pieces(&new) < 2.0 * size {
        return;
    }
    let (to_beat, reserve) = match old {
        [roll] => (
            density(group, old),
            effort.seconds_left * if roll.poses.len() > MOST_PIECES_TIGHTENED { 0.0 } else { 0.4 },
        ),
        _ => (density(group, &old[..old.len() - 1]), effort.seconds_left * (1.0 - LOTS_SHARE)),
    };
    let mut offered = new.stock_left(group, stock);
    for place in
        group.places.iter().filter(|place| place.use_first || (is_roll && place.row != group.place(&old[0]).row))
    {
        offered[place.row] = 0;
    }
    while pieces(&new) > if is_roll { 0.0 } else { 1.5 * size } {
        let (wanted, repeats) = lot(group, &new.left, size);
        let cover = f64::from(wanted.iter().sum::<u32>() * repeats) / pieces(&new);
        let share = (1.0 - reserve / effort.seconds_left.max(f64::MIN_POSITIVE)).max(0.0) * cover.min(1.0);
        let each: Vec<u32> = offered.iter().map(|count| if is_roll { *count } else { count / repeats }).collect();
        let sheets = nest(group, wanted, &each, if is_roll { 0.8 * share } else { 0.6 * share }, effort);
        if sheets.is_empty()
            || effort.is_interrupted()
            || (new.sheets.len() == offcuts && density(group, &sheets) <= to_beat)
        {
            return;
        }
        for sheet in sheets.iter().flat_map(|sheet| std::iter::repeat_n(sheet, repeats as usize)) {
            offered[group.place(sheet).row] -= u32::from(!is_roll);
            append(group, &mut new, sheet);
        }
    }
    if !new.is_complete() {
        let rest = effort.spend(0.3, |budget| first::best_draft(group, new.left.clone(), &offered, &|_| (), budget));
        new.sheets.extend(rest.sheets);
        new.left = rest.left;
    }
    plan.keep_better(group, new);
    effort.report(group, plan);
}

/// About `size` pieces, in the proportions of those left, and how many times they can be had.
fn lot(group: &Group, left: &[u32], size: f64) -> (Vec<u32>, u32) {
    let pieces = |repeats: u32| f64::from(left.iter().map(|count| count / repeats).sum::<u32>());
    let most = (pieces(1) / size).round().max(1.0) as u32;
    let repeats = (1..=most).rev().find(|&repeats| pieces(repeats) >= 0.8 * size).unwrap_or(1);
    let share = if pieces(repeats) > 1.5 * size { size / pieces(repeats) } else { 1.0 };
    let (mut wanted, mut owed) = (vec![0; left.len()], 0.999);
    for &item in &group.by_size {
        owed += share * f64::from(left[item] / repeats);
        wanted[item] = (owed as u32).min(left[item] / repeats);
        owed -= f64::from(wanted[item]);
    }
    (wanted, repeats)
}

/// A lot's sheets, less the last unless it is as full as the others.
fn nest(group: &Group, wanted: Vec<u32>, stock: &[u32], share: f64, effort: &mut Effort) -> Vec<Sheet> {
    let mut plan = effort.spend(share, |budget| first::best_draft(group, wanted.clone(), stock, &|_| (), budget));
    let tightened = effort.tighten(group, &plan, 0, share, false);
    plan.keep_better(group, tightened);
    let (full, last) = plan.sheets.split_at(plan.sheets.len().saturating_sub(1));
    if !full.is_empty() && density(group, last) < density(group, full) {
        plan.sheets.pop();
    }
    // A block that was broken up would leave counts that can't be repeated.
    let held = |item: usize| plan.sheets.iter().flat_map(|sheet| &sheet.poses).filter(|pose| pose.item == item).count();
    if (0..group.shapes.len()).any(|item| held(item) > wanted[item] as usize) { Vec::new() } else { plan.sheets }
}

/// As a sheet of its own, or further along the roll.
fn append(group: &Group, plan: &mut Plan, sheet: &Sheet) {
    sheet.poses.iter().for_each(|pose| plan.left[pose.item] -= 1);
    match plan.sheets.last_mut().filter(|last| last.room == sheet.room && group.place(last).is_roll()) {
        Some(roll) => {
            let shift = Vec2::new(group.free_from(roll) - group.place(roll).inner.x0, 0.0);
            roll.poses.extend(sheet.poses.iter().map(|pose| Pose { at: pose.at + shift, ..*pose }));
        }
        None => plan.sheets.push(sheet.clone()),
    }
}
