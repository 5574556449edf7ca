//! How many copies of each of a plan's layouts are reserved or cut, and the actions that set those counts.

use std::collections::BTreeSet;

use kerfline_model::words::counted;
use kerfline_model::{Errors, Fix, PatchStep, Pointer, Problem};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::demand::Demand;

const MOST_LAYOUT_PROBLEMS: usize = 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Action {
    Reserve,
    Release,
    Cut,
    Undo,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize, JsonSchema)]
pub struct LayoutCount {
    /// From 1.
    pub layout: usize,
    /// The total that is then cut, or reserved. Default: all of them, but 0 for undo and release.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub count: Option<u32>,
}

/// How far a plan has got, by layout. A layout past the end of a list has 0.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Progress {
    /// Copies that are cut count too, so that undoing them brings their reservation back.
    pub reserved: Vec<u32>,
    pub cut: Vec<u32>,
}

impl Progress {
    pub fn cut_of(&self, layout: usize) -> u32 {
        self.cut.get(layout).copied().unwrap_or(0)
    }

    /// The copies that are reserved and not yet cut.
    pub fn held_of(&self, layout: usize) -> u32 {
        let reserved = self.reserved.get(layout).copied().unwrap_or(0);
        reserved.saturating_sub(self.cut_of(layout))
    }

    pub fn holds_stock(&self) -> bool {
        (0..self.reserved.len()).any(|layout| self.held_of(layout) > 0)
    }

    /// `chosen` are the layouts that the action is for, or `None` for all.
    pub fn after(
        &self,
        action: Action,
        chosen: Option<&[LayoutCount]>,
        demand: &Demand,
    ) -> Result<Progress, Errors> {
        let counts: Vec<u32> = demand.counts().collect();
        let every = (1..=counts.len()).map(|layout| LayoutCount {
            layout,
            count: None,
        });
        let chosen = chosen.map_or_else(|| every.collect(), <[_]>::to_vec);
        require_in_plan(&chosen, &counts)?;

        let mut next = self.clone();
        let totals = match action {
            Action::Reserve | Action::Release => &mut next.reserved,
            Action::Cut | Action::Undo => &mut next.cut,
        };
        totals.resize(counts.len(), 0);
        for LayoutCount { layout, count } in chosen {
            let total = &mut totals[layout - 1];
            *total = match action {
                Action::Reserve | Action::Cut => count.unwrap_or(counts[layout - 1]).max(*total),
                Action::Release | Action::Undo => count.unwrap_or(0).min(*total),
            };
        }
        while totals.last() == Some(&0) {
            totals.pop();
        }
        Ok(next)
    }
}

fn require_in_plan(chosen: &[LayoutCount], counts: &[u32]) -> Result<(), Errors> {
    let mut errors = Vec::new();
    let mut seen = BTreeSet::new();
    for (index, &LayoutCount { layout, count }) in chosen.iter().enumerate() {
        let at = Pointer::to("layouts").join(index);
        let Some(&most) = layout.checked_sub(1).and_then(|index| counts.get(index)) else {
            let message = format!(
                "There is no layout {layout}: the plan has {}, numbered from 1.",
                counted(counts.len(), "layout")
            );
            errors.push(Problem::invalid("out_of_range", at.join("layout"), message));
            continue;
        };

        if !seen.insert(layout) {
            let message = format!("Layout {layout} is here twice. Give it once, with its total.");
            errors.push(Problem::invalid("conflicting_fields", at, message));
        } else if count > Some(most) {
            let message = format!("The plan has only {most} of layout {layout}.");
            let step = PatchStep::set(at.join("count"), most);
            let fix = Fix::new(format!("Record all {most}."), vec![step]);
            errors.push(Problem::invalid("out_of_range", at.join("count"), message).with_fix(fix));
        }
    }
    Errors::unless_empty(errors, MOST_LAYOUT_PROBLEMS)
}
