//! Says what a pinned job leaves out in the terms of its request, which has no rooms and counts the pins too.

use kerfline_model::plan::{Outcome, Reason, Unplaced};
use kerfline_model::{Fix, Job, Kind, Pointer};

use crate::shortage::{LEFT_OUT, left_out_message};

/// `outcome` is that of a search with rooms. A fix that only raises the counts of real rows stays, as it was tested with the
/// rooms. Any other comes from a `glance` at the job without them.
pub fn forget_rooms<K: Kind>(
    job: &Job<K>,
    outcome: &mut Outcome<K::Detail>,
    glance: impl FnOnce(&Job<K>) -> Outcome<K::Detail>,
) {
    let is_count = |path: &Pointer| job.stock.iter().any(|row| row.count_path == *path);
    let only_counts =
        |fix: &Fix| !fix.patch.is_empty() && fix.patch.iter().all(|step| is_count(&step.path));
    let will_do = |left: &Unplaced| is_shortage(left) && only_counts(&left.fix);
    if outcome.unplaced.iter().all(will_do) {
        return;
    }

    let roomless = glance(&job.without(&job.pinned));
    if roomless.unplaced.is_empty() {
        outcome.layouts = roomless.layouts;
        outcome.unplaced.clear();
    }
    for left in outcome.unplaced.iter_mut().filter(|left| !will_do(left)) {
        take_fix(job, left, &roomless.unplaced);
    }
}

/// Takes the fix from another plan. If that one places the row, it has left out a rival for the same stock.
fn take_fix<K: Kind>(job: &Job<K>, left: &mut Unplaced, others: &[Unplaced]) {
    let material = |entry: &Unplaced| &job.parts[entry.item].material;
    let likeness = |other: &&Unplaced| {
        let is_same_row = other.item == left.item;
        let is_same_material = material(other) == material(left);
        (is_same_row, is_shortage(other), is_same_material)
    };
    let Some(other) = others.iter().max_by_key(likeness) else {
        return;
    };

    left.fix = other.fix.clone();
    if other.item == left.item && !is_shortage(other) && !is_shortage(left) {
        left.reason = other.reason;
        left.message = other.message.clone();
    }
}

/// A search that is given 5 of a row's 8 pieces says "2 of 5 left out". This makes that "2 of 8".
pub fn count_whole_row<K: Kind>(job: &Job<K>, left: &mut Unplaced) {
    if let Some(cause) = cause_of_shortage(left) {
        left.message = left_out_message(job, left.item, left.quantity, cause);
    }
}

/// Whether the row fits some stock.
fn is_shortage(left: &Unplaced) -> bool {
    cause_of_shortage(left).is_some()
}

fn cause_of_shortage(left: &Unplaced) -> Option<&str> {
    let (_, cause) = left.message.rsplit_once(LEFT_OUT)?;
    cause
        .strip_suffix('.')
        .filter(|_| left.reason != Reason::CannotFit)
}
