//! A load, as callers send it.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use serde_with::skip_serializing_none;

use super::step::ChainPosition;
use super::{
    Build, Cargo, CargoRow, LoadMode, LoadTarget, Loads, MOST_TOTAL_WEIGHT, NextStep, SpaceRow,
    filling, warnings,
};
use crate::input::{CommonFields, Label, LengthText, MOST_PART_ROWS, MOST_STOCK_ROWS, Reader};
use crate::job::{Job, Kind};
use crate::problem::Pointer;

const MOST_TAG_PAIRS: usize = 100;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct LoadRequest {
    #[serde(flatten)]
    pub common: CommonFields,
    #[serde(flatten)]
    pub step: StepFields,
    #[schemars(length(min = 1, max = MOST_PART_ROWS))]
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub cargo: Vec<CargoRow>,
}

#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct LaterStep {
    #[serde(flatten)]
    pub step: StepFields,
    #[schemars(length(max = MOST_PART_ROWS))]
    pub cargo: Option<Vec<CargoRow>>,
    /// True: from this step on, orders may share a space.
    pub mix_orders: Option<bool>,
}

#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct StepFields {
    /// free ignores gravity, for cartons with void fill.
    pub mode: Option<LoadMode>,
    /// The least share of a unit's base that rests on something. Default 0.8.
    #[schemars(range(min = 0, max = 1))]
    pub support: Option<f64>,
    /// Sideways, to walls and between units.
    pub clearance: Option<LengthText>,
    /// True: always. False: never. Default: where it takes no more spaces.
    pub balance: Option<bool>,
    /// True lets heavy units stand on light ones.
    pub heavy_on_light: Option<bool>,
    /// Of pallets. dense packs for the count alone.
    pub build: Option<Build>,
    /// Pairs of tags that never share a space.
    #[schemars(length(max = MOST_TAG_PAIRS))]
    pub keep_apart: Option<Vec<[Label; 2]>>,
    /// Default cost if all new spaces have one, else spaces: the fewest.
    pub target: Option<LoadTarget>,
    #[schemars(length(min = 1, max = MOST_STOCK_ROWS))]
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub spaces: Vec<SpaceRow>,
    /// The next step, which loads the spaces filled here: its spaces, settings and any more cargo, as above. Its mix_orders lets orders share.
    #[schemars(with = "Option<Map<String, Value>>")]
    pub then: Option<Then>,
}

/// The step that follows another. A schema without references can't hold itself, so it calls this any object.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Then {
    /// A step that code has built.
    #[serde(skip_deserializing)]
    Step(Box<LaterStep>),
    /// A step as a caller sent it. It is held to the schema of [`LaterStep`] when the request is read.
    Unread(Map<String, Value>),
}

impl From<LaterStep> for Then {
    fn from(step: LaterStep) -> Then {
        Then::Step(Box::new(step))
    }
}

impl LoadRequest {
    pub(super) fn read(self, reader: &mut Reader) -> Job<Loads> {
        let mut settings = self.common.read::<Loads>(reader);
        let mut first = self.step.read(self.cargo, ChainPosition::FIRST, reader);

        let steps: Vec<&NextStep> = first.and_later().collect();
        for (index, step) in steps.iter().enumerate() {
            filling::refuse_endless(step, index == 0, reader);
        }
        refuse_totals_over_limits(&steps, settings.copies, reader);
        settings.warnings.extend(warnings::of_request(&first));
        settings.search_seconds /= steps.len() as f64;
        settings.assumed = first.assumed;
        filling::bound_quantities(&mut first.cargo, &first.spaces, settings.copies);

        Job {
            settings,
            rules: first.rules,
            stock: first.spaces,
            parts: first.cargo,
            pinned: Vec::new(),
        }
    }
}

fn refuse_totals_over_limits(steps: &[&NextStep], copies: u32, reader: &mut Reader) {
    let total = |per_unit: fn(&Cargo) -> f64| -> f64 {
        let rows = steps.iter().flat_map(|step| &step.cargo);
        rows.filter(|row| !row.shape.fills_up)
            .map(|row| f64::from(row.quantity) * f64::from(copies) * per_unit(&row.shape))
            .sum()
    };

    let pieces = total(|_| 1.0);
    if pieces > Loads::MOST_PIECES as f64 {
        // A single step's count is refused as any request's is.
        if steps.len() > 1 {
            let message = format!(
                "The steps hold {pieces} units in all; the limit is {}.",
                Loads::MOST_PIECES
            );
            reader.refuse("over_limit", Pointer::to("then"), message);
        }
        return;
    }

    // At worst, each unit has a space to itself in every step.
    let heaviest_tare = |step: &&NextStep| {
        step.spaces
            .iter()
            .map(|space| space.shape.tare)
            .max()
            .unwrap_or_default()
    };

    let tares: f64 = steps.iter().map(|step| heaviest_tare(step).value()).sum();
    let mut rows = steps.iter().flat_map(|step| &step.cargo);
    let most_spaces = if rows.any(|row| row.shape.fills_up) {
        Loads::MOST_PIECES as f64
    } else {
        pieces
    };
    if total(|cargo| cargo.weight.value()) + most_spaces * tares > MOST_TOTAL_WEIGHT {
        let message = format!(
            "The cargo and its spaces may weigh at most {MOST_TOTAL_WEIGHT} in all. Check the weights."
        );
        reader.refuse("over_limit", Pointer::to("cargo"), message);
    }
}
