//! What sets each kind of plan apart, where it takes stock from the store.

use kerfline_model::linear::Linear;
use kerfline_model::load::Loads;
use kerfline_model::nest::{Nests, Turning};
use kerfline_model::plan::{AnyPlan, Plan};
use kerfline_model::sheet::{MatchedSet, Sheets, Side};
use kerfline_model::{Job, Kind, Length, Unit};
use serde_json::{Value, json};

use crate::row::{Fields, Form, Row, box_of, items, ticks};

const SHEET_EDGES: [&str; 4] = ["left", "right", "bottom", "top"];

/// The room that one part needs.
#[derive(Clone, Copy, Debug, Default)]
pub struct Footprint {
    /// A bar's second side is 0.
    pub sides: [Length; 2],
    pub may_turn: bool,
    pub grain_along: Option<Side>,
}

/// The defaults are those of a kind that takes nothing from the store.
pub trait Stocked: Kind {
    /// The edges that a row's `trims` name.
    const EDGES: &[&str] = &[];

    fn plan_in(plan: &AnyPlan) -> Option<&Plan<Self>>;

    fn takes(_form: Form) -> bool {
        false
    }

    /// Writes a row's details as this kind's requests do.
    fn adapt(_row: &mut Row) {}

    /// For a remnant, the box round it.
    fn form(_stock: &Self::StockShape) -> Form {
        Form::Bar(Length::ZERO)
    }

    fn grain(_stock: &Self::StockShape) -> Option<Side> {
        None
    }

    /// Mends the grain that was assumed for an offcut, which doesn't follow from its own shape.
    fn turn_assumed_grain(_stock: &mut Self::StockShape, _lengthwise: Side) {}

    /// Beside a roll, other stock can only be `use_first`.
    fn is_roll(_stock: &Self::StockShape) -> bool {
        false
    }

    fn footprint(_job: &Job<Self>, _part: &Self::PartShape) -> Footprint {
        Footprint::default()
    }

    /// Two parts with the same one come off the machine alike.
    fn signature(part: &Self::PartShape) -> String {
        json!(part).to_string()
    }

    fn matched_sets(_job: &Job<Self>) -> &[MatchedSet] {
        &[]
    }
}

macro_rules! plan_in {
    ($variant:ident) => {
        fn plan_in(plan: &AnyPlan) -> Option<&Plan<Self>> {
            match plan {
                AnyPlan::$variant(plan) => Some(plan),
                _ => None,
            }
        }
    };
}

impl Stocked for Loads {
    plan_in!(Load);
}

impl Stocked for Linear {
    const EDGES: &[&str] = &["start", "end"];

    plan_in!(Linear);

    fn takes(form: Form) -> bool {
        form.is_bar()
    }

    fn form(bar: &Self::StockShape) -> Form {
        Form::Bar(bar.length)
    }

    fn footprint(_: &Job<Linear>, part: &Self::PartShape) -> Footprint {
        let length = Length::nearest(Linear::part_size(part, Unit::Mm), Unit::Mm);
        Footprint {
            sides: [length, Length::ZERO],
            ..Footprint::default()
        }
    }

    fn signature(part: &Self::PartShape) -> String {
        let ends = part.mitre.map(|mitre| (mitre.angles, mitre.depth));
        json!([part.length, ends]).to_string()
    }
}

impl Stocked for Sheets {
    const EDGES: &[&str] = &SHEET_EDGES;

    plan_in!(Sheet);

    fn takes(form: Form) -> bool {
        matches!(form, Form::Rectangle(_))
    }

    /// A saw keeps clear of the box round a nest's defect.
    fn adapt(row: &mut Row) {
        let sides = row.form.sides();
        let Some(Value::Array(defects)) = row.details.get_mut("defects") else {
            return;
        };
        defects.retain_mut(|defect| {
            if !defect.is_array() {
                return true;
            }
            let within = |corner: [Length; 2]| {
                [0, 1].map(|axis| corner[axis].clamp(Length::ZERO, sides[axis]))
            };
            let [[x, y], [right, top]] = box_of(defect).map(within);
            *defect = json!({"x": x, "y": y, "width": right - x, "height": top - y});
            right > x && top > y
        });
    }

    fn form(board: &Self::StockShape) -> Form {
        Form::Rectangle(board.size)
    }

    fn grain(board: &Self::StockShape) -> Option<Side> {
        board.grain
    }

    fn turn_assumed_grain(board: &mut Self::StockShape, lengthwise: Side) {
        board.grain = board.grain.and(Some(lengthwise));
    }

    fn footprint(_: &Job<Sheets>, panel: &Self::PartShape) -> Footprint {
        Footprint {
            sides: panel.size,
            may_turn: panel.rotate,
            grain_along: panel.grain_along,
        }
    }

    fn signature(panel: &Self::PartShape) -> String {
        let mut sides = panel.size;
        if panel.grain_along == Some(Side::Height) {
            sides.reverse();
        }
        json!(sides).to_string()
    }

    fn matched_sets(job: &Job<Sheets>) -> &[MatchedSet] {
        &job.rules.sets
    }
}

impl Stocked for Nests {
    plan_in!(Nest);

    fn takes(form: Form) -> bool {
        !form.is_bar()
    }

    /// A nest has no trims, so each becomes a defect along its edge.
    fn adapt(row: &mut Row) {
        let ring = |[x, y]: [Length; 2], [right, top]: [Length; 2]| {
            json!([[x, y], [right, y], [right, top], [x, top]])
        };
        let as_ring = |defect: &Value| {
            if defect.is_array() {
                return defect.clone();
            }
            let [x, y, width, height] = ["x", "y", "width", "height"].map(|it| ticks(&defect[it]));
            ring([x, y], [x + width, y + height])
        };
        let defects = row.details.shift_remove("defects").unwrap_or_default();
        let mut defects: Vec<Value> = items(&defects).iter().map(as_ring).collect();

        let trims = row.details.shift_remove("trims").unwrap_or_default();
        let [left, right, bottom, top] = SHEET_EDGES.map(|edge| ticks(&trims[edge]));
        let [width, height] = row.form.sides();
        let zero = Length::ZERO;
        let strips = [
            (left, [zero, zero], [left, height]),
            (right, [width - right, zero], [width, height]),
            (bottom, [zero, zero], [width, bottom]),
            (top, [zero, height - top], [width, height]),
        ];
        for (trim, low, high) in strips {
            defects.extend((trim > zero).then(|| ring(low, high)));
        }
        row.details.insert("defects".to_owned(), defects.into());
    }

    fn form(blank: &Self::StockShape) -> Form {
        let bounds = blank.outline(0.0).bounds();
        Form::Rectangle([bounds.width(), bounds.height()].map(|mm| Length::nearest(mm, Unit::Mm)))
    }

    fn grain(blank: &Self::StockShape) -> Option<Side> {
        blank.grain
    }

    fn turn_assumed_grain(blank: &mut Self::StockShape, lengthwise: Side) {
        blank.grain = blank.grain.and(Some(lengthwise));
    }

    fn is_roll(blank: &Self::StockShape) -> bool {
        blank.is_roll()
    }

    fn footprint(job: &Job<Nests>, part: &Self::PartShape) -> Footprint {
        let bounds = part.region.bounds();
        let side = |mm: f64| Length::nearest(mm, Unit::Mm) + job.rules.edge_spacing * 2;
        Footprint {
            sides: [side(bounds.width()), side(bounds.height())],
            may_turn: match &part.turning {
                Turning::Any => true,
                Turning::Only(angles) => angles.iter().any(|angle| angle % 180.0 != 0.0),
            },
            grain_along: part.grain_along,
        }
    }

    fn signature(part: &Self::PartShape) -> String {
        json!([part.region, part.marks]).to_string()
    }
}

/// The trims of stock whose edges are all cut already.
pub(crate) fn no_trims(edges: &[&str]) -> Value {
    let trims: Fields = edges.iter().map(|&edge| (edge.into(), 0.into())).collect();
    trims.into()
}
