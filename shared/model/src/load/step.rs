//! Reads one step of a load, and those that follow it.

use super::conflicts::{refuse_in_free_mode, refuse_inseparable};
use super::request::{LaterStep, StepFields, Then};
use super::{
    Balance, Build, Cargo, CargoRow, LoadMode, LoadRules, NextStep, Space, SpaceKind, SpaceRow,
};
use crate::input::{Label, Reader};
use crate::job::{Part, Stock};
use crate::material::name_key;
use crate::measure::Amount;
use crate::problem::Pointer;

const DEFAULT_SUPPORT: f64 = 0.8;
/// Enough for goods into cartons, onto pallets, into vehicles, and one to spare.
const MOST_STEPS: usize = 4;

/// Where a step is in its chain.
pub(super) struct ChainPosition {
    at: Pointer,
    /// From 1.
    number: usize,
    /// Whether the spaces that earlier steps fill weigh anything.
    receives_weight: bool,
}

impl ChainPosition {
    pub const FIRST: ChainPosition = ChainPosition {
        at: Pointer::ROOT,
        number: 1,
        receives_weight: false,
    };
}

impl StepFields {
    pub(super) fn read(
        mut self,
        cargo: Vec<CargoRow>,
        position: ChainPosition,
        reader: &mut Reader,
    ) -> NextStep {
        let at = position.at;
        let mode = self.mode.unwrap_or_default();
        let is_free = mode == LoadMode::Free;

        let clearance = reader
            .allowance(&self.clearance, at.join("clearance"))
            .unwrap_or_default();
        let space_rows = std::mem::take(&mut self.spaces);
        let read_space = |row: SpaceRow, at, reader: &mut Reader| row.read(mode, at, reader);
        let spaces = reader.rows(space_rows, &at.join("spaces"), read_space);
        let target = reader.target(self.target, &spaces, &at.join("spaces"));

        let sides = spaces.iter().flat_map(|row| row.shape.size);
        let longest_space = sides.max().unwrap_or_default();
        let read_cargo =
            |row: CargoRow, at, reader: &mut Reader| row.read(longest_space, at, reader);
        let cargo = reader.rows(cargo, &at.join("cargo"), read_cargo);

        let weighs = |row: &Part<Cargo>| row.shape.weight > Amount::ZERO;
        let has_weight = position.receives_weight || cargo.iter().any(weighs);
        if !is_free {
            self.note_defaults(&spaces, has_weight, reader);
        }
        let assumed = reader.take_assumed();

        let next = ChainPosition {
            at: at.join("then"),
            number: position.number + 1,
            receives_weight: has_weight || spaces.iter().any(|row| row.shape.tare > Amount::ZERO),
        };
        let then = self.then.take().and_then(|then| then.read(next, reader));

        let mut keep_apart = self.tag_pairs(&at, reader);
        keep_apart.extend(then.iter().flat_map(|next| next.rules.keep_apart.clone()));

        let balance = match self.balance {
            Some(true) => Balance::Binding,
            None if !is_free => Balance::WhenFree,
            _ => Balance::Off,
        };
        let usual_build = if is_free { Build::Dense } else { Build::Layers };
        let step = NextStep {
            path: at,
            assumed,
            rules: LoadRules {
                mode,
                support: self.support.unwrap_or(DEFAULT_SUPPORT),
                clearance,
                balance,
                heavy_on_light: self.heavy_on_light.unwrap_or(is_free),
                build: self.build.unwrap_or(usual_build),
                keep_apart,
                target,
                then,
            },
            spaces,
            cargo,
            mixes_orders: false,
        };

        if is_free {
            refuse_in_free_mode(&self, &step, reader);
        }
        refuse_inseparable(&step, reader);
        step
    }

    /// Notes each default that bears on this stacked load.
    fn note_defaults(&self, spaces: &[Stock<Space>], has_weight: bool, reader: &mut Reader) {
        let has = |kind| spaces.iter().any(|row| row.shape.kind == kind);

        if self.support.is_none() {
            reader.assume_text("support", DEFAULT_SUPPORT);
        }
        if self.heavy_on_light.is_none() && has_weight {
            reader.assume_text("heavy_on_light", false);
        }
        if self.build.is_none() && has(SpaceKind::Pallet) {
            reader.assume_text("build", "layers");
        }
        if self.balance.is_none()
            && has_weight
            && (has(SpaceKind::Pallet) || has(SpaceKind::Vehicle))
        {
            reader.assume_text("balance", "where it takes no more spaces");
        }
    }

    fn tag_pairs(&self, step_at: &Pointer, reader: &mut Reader) -> Vec<[String; 2]> {
        let read_pair = |pair: [Label; 2], at, reader: &mut Reader| {
            let [first, second] = pair.map(|tag| name_key(&tag.0));
            let is_pair = !first.is_empty() && !second.is_empty() && first != second;
            if !is_pair && reader.is_sound(&at) {
                let message = "Give two different tags, such as [\"oil\", \"food\"].";
                reader.refuse("invalid_request", at, message);
            }
            is_pair.then_some([first, second])
        };

        let pairs = self.keep_apart.clone().unwrap_or_default();
        let pairs = reader.rows(pairs, &step_at.join("keep_apart"), read_pair);
        pairs.into_iter().flatten().collect()
    }
}

impl Then {
    fn read(self, position: ChainPosition, reader: &mut Reader) -> Option<Box<NextStep>> {
        if position.number > MOST_STEPS {
            let message = format!("A load has at most {MOST_STEPS} steps.");
            reader.refuse("over_limit", position.at, message);
            return None;
        }

        let later: LaterStep = match self {
            Then::Step(step) => *step,
            Then::Unread(fields) => reader.shaped(fields.into(), &position.at).ok()?,
        };
        let mixes_orders = later.mix_orders.unwrap_or(false);
        let mut cargo = later.cargo.unwrap_or_default();
        if mixes_orders {
            for row in &mut cargo {
                row.order = None;
            }
        }

        Some(Box::new(NextStep {
            mixes_orders,
            ..later.step.read(cargo, position, reader)
        }))
    }
}
