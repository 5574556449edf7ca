//! Stands drums of one diameter on each other, as high as their rules allow.

use kerfline_model::Length;
use kerfline_model::load::Cargo;

use crate::fill::Z;
use crate::pack::Offered;
use crate::subproblem::Subproblem;

/// What the columns may add up to.
pub struct Limits {
    pub columns: usize,
    pub height: Length,
    /// In millionths, as weights are.
    pub payload: i64,
}

/// Columns of the drums on offer, which are taken in turn. Each lists its items from the floor up.
pub fn columns(subproblem: &Subproblem, drums: &[Offered], mut limits: Limits) -> Vec<Vec<usize>> {
    let mut columns = Vec::new();
    let mut column = Column::new(limits.height);
    for &Offered { item, count, .. } in drums {
        let cargo = &subproblem.items[item].cargo;
        for _ in 0..count {
            let needs_floor = columns.is_empty() || !column.bears(cargo);
            if cargo.weight.0 > limits.payload || (needs_floor && columns.len() == limits.columns) {
                break;
            }

            if needs_floor {
                columns.push(Vec::new());
                column = Column::new(limits.height);
            }
            column.add(subproblem, cargo);
            limits.payload -= cargo.weight.0;
            if let Some(items) = columns.last_mut() {
                items.push(item);
            }
        }
    }
    columns
}

/// What one column can still take.
struct Column {
    units: u32,
    most_units: u32,
    free_height: Length,
    /// In all, in millionths.
    free_weight: i64,
    heaviest_unit: f64,
}

impl Column {
    fn new(height: Length) -> Column {
        Column {
            units: 0,
            most_units: u32::MAX,
            free_height: height,
            free_weight: i64::MAX,
            heaviest_unit: f64::INFINITY,
        }
    }

    fn bears(&self, cargo: &Cargo) -> bool {
        !cargo.floor_only
            && self.units < self.most_units.min(cargo.most_in_stack.unwrap_or(u32::MAX))
            && cargo.size[Z] <= self.free_height
            && cargo.weight.0 <= self.free_weight
            && cargo.weight.value() <= self.heaviest_unit
    }

    fn add(&mut self, subproblem: &Subproblem, cargo: &Cargo) {
        self.units += 1;
        self.free_height -= cargo.size[Z];
        self.free_weight -= cargo.weight.0;

        if !cargo.carries {
            self.most_units = self.units;
        }
        if let Some(most) = cargo.most_in_stack {
            self.most_units = self.most_units.min(most);
        }
        if let Some(most) = cargo.most_above {
            self.free_weight = self.free_weight.min(most.0);
        }
        if let Some(most) = cargo.most_from_one_unit(subproblem.rules, subproblem.unit) {
            self.heaviest_unit = self.heaviest_unit.min(most);
        }
    }
}
