//! What reserving, cutting, releasing and undoing do to the store's rows.
//!
//! An action only sets how many copies of each layout are reserved or cut. The store then follows the difference from
//! what was recorded before, so a repeat changes nothing.

use std::collections::BTreeMap;

use kerfline_model::plan::offcut_id;
use kerfline_model::{Errors, Fix, Pointer, Problem, Unit};

use crate::demand::Demand;
use crate::progress::Progress;
use crate::row::{Form, Parent, Row};
use crate::stockroom::{CONFLICT, Stockroom};

const MOST_CONFLICTS: usize = 20;

/// A copy of each row that a plan has cut from, whose `on_hand` is how many it took. Undoing restores from these.
pub type Taken = Stockroom;

/// What a step in a plan's progress asks of one row.
struct Draw {
    form: Form,
    /// Below 0 for an undo.
    newly_cut: i64,
    held_before: u32,
    held: u32,
}

impl Stockroom {
    /// Frees all that a plan has reserved.
    pub fn release(&mut self, plan: &str) {
        for row in self.rows.values_mut() {
            row.holds.remove(plan);
        }
    }

    /// Follows a plan from one progress to the next. After a refusal, the store and `taken` must be thrown away.
    pub fn settle(
        &mut self,
        demand: &Demand,
        [from, to]: [&Progress; 2],
        taken: &mut Taken,
        unit: Unit,
    ) -> Result<(), Errors> {
        self.take_back_offcuts(demand, from, to, unit)?;

        let mut conflicts = Vec::new();
        for (id, draw) in draws(demand, from, to) {
            let is_more = draw.newly_cut > 0
                || i64::from(draw.held) + draw.newly_cut > draw.held_before.into();
            match self.shortage(id, &draw, demand, unit).filter(|_| is_more) {
                Some(message) => conflicts.push(gone(message, to)),
                None => self.draw(id, &draw, &demand.plan, taken),
            }
        }
        Errors::unless_empty(conflicts, MOST_CONFLICTS)?;

        let count_before = self.rows.len();
        self.add_offcuts(demand, from, to, taken);
        if self.rows.len() > count_before {
            self.require_room()?;
        }
        Ok(())
    }

    /// Why a row can't give what is asked of it.
    fn shortage(&self, id: &str, draw: &Draw, demand: &Demand, unit: Unit) -> Option<String> {
        let Some(row) = self.rows.get(id) else {
            return Some(format!("Stock {id} has since been used up or deleted."));
        };
        let name = format!("Stock {id} ({})", row.text(unit));
        if !matches!(row.form, Form::Remnant(_)) && row.form != draw.form {
            return Some(format!("{name} had another size when this plan was made."));
        }

        let free = row.free_for(std::slice::from_ref(&demand.plan))?;
        let needed = draw.newly_cut + i64::from(draw.held);
        let holders = row.holds.iter().filter(|(plan, _)| **plan != demand.plan);
        let holders = holders.map(|(plan, count)| format!(" {plan} holds {count}."));
        (needed > free.into()).then(|| {
            let holders: String = holders.take(MOST_CONFLICTS).collect();
            format!("{name} has {free} free, and this plan needs {needed}.{holders}")
        })
    }

    fn draw(&mut self, id: &str, draw: &Draw, plan: &str, taken: &mut Taken) {
        let change = draw.newly_cut.unsigned_abs() as u32;
        if draw.newly_cut < 0 {
            move_pieces(id, change, taken, self);
            taken.rows.retain(|_, row| row.on_hand != Some(0));
        } else if draw.newly_cut > 0 {
            move_pieces(id, change, self, taken);
        }

        let Some(row) = self.rows.get_mut(id) else {
            return;
        };
        row.holds.remove(plan);
        let held = draw.held.min(row.free_for(&[]).unwrap_or(0));
        if held > 0 {
            row.holds.insert(plan.to_owned(), held);
        }
        if row.is_offcut && row.on_hand == Some(0) {
            self.rows.remove(id);
        }
    }

    fn add_offcuts(&mut self, demand: &Demand, from: &Progress, to: &Progress, taken: &Taken) {
        for (index, layout) in demand.layouts.iter().enumerate() {
            let source = layout.row.as_ref();
            let source = source.and_then(|id| self.rows.get(id).or(taken.rows.get(id)));
            let grandparent = source.and_then(|row| row.parent.as_ref());
            let lengthwise = grandparent.map_or(layout.lengthwise, |parent| parent.lengthwise);
            let grain = source.and_then(|row| row.details.get("grain")).cloned();
            let location = source.map(|row| row.location.clone());

            for copy in from.cut_of(index)..to.cut_of(index) {
                for (number, offcut) in layout.offcuts.iter().enumerate() {
                    let mut row = offcut.clone();
                    row.id = self.unused_id(offcut_id(&demand.plan, index, copy, number));
                    row.location = location.clone().unwrap_or(row.location);
                    row.parent = Some(Parent {
                        plan: demand.plan.clone(),
                        layout: index + 1,
                        piece: copy + 1,
                        row: layout.row.clone(),
                        lengthwise,
                    });
                    if let Some(grain) = &grain {
                        row.details.insert("grain".to_owned(), grain.clone());
                    }
                    self.rows.insert(row.id.clone(), row);
                }
            }
        }
    }

    /// Removes the offcuts of the copies that are undone. All must still be there, and free.
    fn take_back_offcuts(
        &mut self,
        demand: &Demand,
        from: &Progress,
        to: &Progress,
        unit: Unit,
    ) -> Result<(), Errors> {
        let mut conflicts = Vec::new();
        for (index, layout) in demand.layouts.iter().enumerate() {
            for copy in to.cut_of(index)..from.cut_of(index) {
                for (number, offcut) in layout.offcuts.iter().enumerate() {
                    let id = self.own_id(offcut_id(&demand.plan, index, copy, number), demand);
                    let row = self.rows.remove(&id).filter(|row| row.on_hand != Some(0));
                    let fault = match row.as_ref().map(|row| row.holds.keys().next()) {
                        Some(None) => continue,
                        Some(Some(plan)) => format!("is reserved. First release {plan}"),
                        None => {
                            "has since been cut or deleted. First undo any plan that cut it".into()
                        }
                    };
                    let text = offcut.text(unit);
                    let message = format!("Offcut {id} ({text}) of layout {} {fault}.", index + 1);
                    let at = Pointer::to("action");
                    conflicts.push(Problem::new(CONFLICT, "offcut_in_use", at, message));
                }
            }
        }
        Errors::unless_empty(conflicts, MOST_CONFLICTS)
    }

    /// The id that [`Stockroom::unused_id`] gave to one of this plan's offcuts.
    fn own_id(&self, mut id: String, demand: &Demand) -> String {
        let is_own = |row: &Row| row.parent.as_ref().is_some_and(|it| it.plan == demand.plan);
        while self.rows.get(&id).is_some_and(|row| !is_own(row)) {
            id.push('X');
        }
        id
    }
}

/// For each of the store's rows whose share of the plan changes.
fn draws<'a>(demand: &'a Demand, from: &Progress, to: &Progress) -> BTreeMap<&'a str, Draw> {
    let mut draws = BTreeMap::new();
    for (index, layout) in demand.layouts.iter().enumerate() {
        let Some(id) = &layout.row else { continue };
        let draw = draws.entry(id.as_str()).or_insert(Draw {
            form: layout.form,
            newly_cut: 0,
            held_before: 0,
            held: 0,
        });
        draw.newly_cut += i64::from(to.cut_of(index)) - i64::from(from.cut_of(index));
        draw.held_before += from.held_of(index);
        draw.held += to.held_of(index);
    }
    draws.retain(|_, draw| draw.newly_cut != 0 || draw.held != draw.held_before);
    draws
}

/// Moves up to `most` pieces of a row, which is made where it is missing. What can be bought isn't counted.
fn move_pieces(id: &str, most: u32, source: &mut Stockroom, target: &mut Stockroom) {
    let Some(row) = source.rows.get_mut(id) else {
        return;
    };
    let Some(on_hand) = &mut row.on_hand else {
        return;
    };
    let moved = most.min(*on_hand);
    *on_hand -= moved;

    let arrived = target.rows.entry(id.to_owned()).or_insert_with(|| Row {
        on_hand: Some(0),
        holds: BTreeMap::new(),
        ..row.clone()
    });
    arrived.on_hand = arrived.on_hand.map(|count| count + moved);
}

/// No change to the call could mend this, so its fix has only words.
fn gone(message: String, progress: &Progress) -> Problem {
    let how = if progress.cut.is_empty() {
        ""
    } else {
        " If some of it is recorded as cut, set \"continues\" to its id."
    };
    let advice = format!(
        "Send this plan's request again, to plan on the stock that is free now.{how} If the store is wrong, correct its row."
    );
    Problem::new(CONFLICT, "stock_taken", Pointer::to("id"), message)
        .with_fix(Fix::new(advice, Vec::new()))
}
