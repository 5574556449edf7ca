//! Plans a job round its pinned layouts.
//!
//! The room that a pinned layout leaves is offered to an ordinary search as free stock. Whatever the search puts there
//! is then joined to the pins.

mod left_out;
mod listeners;
mod objective;

use std::collections::BTreeSet;

use kerfline_model::plan::{Layout, Outcome, PINNED};
use kerfline_model::{Figure, Job, Kind, Length, Material, Pointer, Stock};
pub use left_out::count_whole_row;
pub use listeners::Beside;
use listeners::Silent;

use crate::Search;

/// Enough for the linear program that tightens a bound on bars. Other bounds take no search at all.
const GLANCE_SECONDS: f64 = 0.05;

/// A search of a job that has no pins.
pub type Solve<K> = fn(&Job<K>, &Search) -> Outcome<<K as Kind>::Detail>;

/// The least that any plan for all of a job takes. The job has no pins.
pub type Bound<K> = fn(&Job<K>) -> Figure;

/// One pinned layout, as its kind fills it.
pub trait PinnedStock<K: Kind> {
    /// For a kind whose first plan is too slow to make for its bound alone.
    const BOUND: Option<Bound<K>> = None;

    fn new(job: &Job<K>, pinned: &Layout<K::Detail>) -> Self;

    /// The room beside the pins, as pieces of stock.
    fn rooms(&self) -> Vec<K::StockShape>;

    /// The whole layout: the pins, and what a search has put in each of the rooms.
    fn filled(&self, job: &Job<K>, in_rooms: &[Option<&K::Detail>]) -> K::Detail;
}

/// The best plan that `solve` finds. The pinned layouts come first in it, in their order.
pub fn solve_round<K: Kind, P: PinnedStock<K>>(
    job: &Job<K>,
    search: &Search,
    solve: Solve<K>,
) -> Outcome<K::Detail> {
    if job.pinned.is_empty() {
        return solve(job, search);
    }

    let pinned: Vec<P> = job.pinned.iter().map(|it| P::new(job, it)).collect();
    let mut rest = job.without(&job.pinned);
    // Stock that all counts as new must go on doing so beside the rooms.
    for (row, stock) in rest.stock.iter_mut().enumerate() {
        stock.use_first = job.is_on_rack(row);
    }
    let materials: BTreeSet<_> = job.pinned.iter().map(|it| job.material_of(it)).collect();
    for part in &mut rest.parts {
        if materials.contains(&part.material) {
            part.material = spelled_out(&part.material);
        }
    }
    let mut room_rows = Vec::new();
    for (layout, stock) in job.pinned.iter().zip(&pinned) {
        let first = rest.stock.len();
        let rooms = stock.rooms().into_iter();
        rest.stock
            .extend(rooms.map(|room| room_row(job, layout, room)));
        room_rows.push(first..rest.stock.len());
    }

    let listener = Beside::new(job, &job.pinned, search).with_rooms(&rest.stock[job.stock.len()..]);
    let mut outcome = solve(&rest, &listener.search());
    if !outcome.unplaced.is_empty() {
        left_out::forget_rooms(job, &mut outcome, |roomless| {
            glance(roomless, search, solve)
        });
    }

    let found = std::mem::take(&mut outcome.layouts);
    let mut by_row = vec![Vec::new(); rest.stock.len()];
    for layout in &found {
        by_row[layout.stock].push(layout);
    }
    for ((layout, stock), rows) in job.pinned.iter().zip(&pinned).zip(room_rows) {
        let copies = fill_copies(job, layout, stock, &by_row[rows]);
        outcome.layouts.extend(copies);
    }

    let beside = found.into_iter().filter(|it| it.stock < job.stock.len());
    outcome.layouts.extend(beside);
    conclude_with(job, outcome, search, solve, P::BOUND)
}

fn room_row<K: Kind>(
    job: &Job<K>,
    pinned: &Layout<K::Detail>,
    shape: K::StockShape,
) -> Stock<K::StockShape> {
    Stock {
        shape,
        available: Some(pinned.count),
        count_path: Pointer::to(PINNED),
        cost: None,
        is_price_unknown: false,
        use_first: true,
        material: spelled_out(job.material_of(pinned)),
        ..job.stock[pinned.stock].clone()
    }
}

/// Stock that leaves out a name or a thickness serves parts of any, but a room must serve only the material of its
/// pins. So rooms and their parts get a name and a thickness that no request can have.
fn spelled_out(material: &Material) -> Material {
    Material {
        name: Some(material.name.clone().unwrap_or_default()),
        thickness: Some(material.thickness.unwrap_or(Length::ZERO)),
    }
}

/// Deals the layouts found for each room to the copies of a pinned layout.
fn fill_copies<K: Kind, P: PinnedStock<K>>(
    job: &Job<K>,
    pinned: &Layout<K::Detail>,
    stock: &P,
    rooms: &[Vec<&Layout<K::Detail>>],
) -> Vec<Layout<K::Detail>> {
    let mut filled = Vec::new();
    let mut copy = 0;
    while copy < pinned.count {
        let mut end = pinned.count;
        let mut in_rooms = Vec::new();
        for layouts in rooms {
            let found = layout_of_copy(layouts, copy);
            in_rooms.push(found.map(|(layout, _)| &layout.detail));
            end = found.map_or(end, |(_, its_end)| end.min(its_end));
        }

        let detail = stock.filled(job, &in_rooms);
        filled.push(Layout::new(job, pinned.stock, end - copy, detail));
        copy = end;
    }
    filled
}

/// With the copies of these layouts in a row: the layout of this copy, and the first copy after that layout's.
fn layout_of_copy<'a, D>(layouts: &[&'a Layout<D>], copy: u32) -> Option<(&'a Layout<D>, u32)> {
    let mut end = 0;
    layouts.iter().find_map(|&layout| {
        end += layout.count;
        (copy < end).then_some((layout, end))
    })
}

/// Gives a plan the objective and the messages of the whole job. Its fixes must already suit the request.
pub fn conclude<K: Kind>(
    job: &Job<K>,
    outcome: Outcome<K::Detail>,
    search: &Search,
    solve: Solve<K>,
) -> Outcome<K::Detail> {
    conclude_with(job, outcome, search, solve, None)
}

fn conclude_with<K: Kind>(
    job: &Job<K>,
    mut outcome: Outcome<K::Detail>,
    search: &Search,
    solve: Solve<K>,
    bound: Option<Bound<K>>,
) -> Outcome<K::Detail> {
    for left in &mut outcome.unplaced {
        count_whole_row(job, left);
    }

    objective::judge(job, &mut outcome, bound, |unpinned| {
        glance(unpinned, search, solve)
    });
    listeners::report_whole(job, &outcome.layouts, search);
    outcome
}

/// A short search of another job, whose progress is of no interest to the listener.
fn glance<K: Kind>(job: &Job<K>, search: &Search, solve: Solve<K>) -> Outcome<K::Detail> {
    let short = Search {
        seconds: search.seconds.min(GLANCE_SECONDS),
        listener: &Silent(search.listener),
        ..*search
    };
    solve(job, &short)
}
