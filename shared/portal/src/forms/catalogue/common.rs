//! The inputs that several forms share.

use kerfline_model::Unit;
use kerfline_model::input::{CommonFields, CountText, Label, LengthText, ShopFields, StockFields};
use kerfline_model::machine::MachineChoice;
use kerfline_model::nest::{NamedTurning, PartSettings};
use kerfline_model::sheet::Grain;

use crate::forms::field::{Field, Group, fields, group};
use crate::forms::input::{
    Input, choice, code, count, length, limit, number, numbers, required_choice, usually_no, words,
};

/// Both are named, since the unit can be changed without the page being drawn again.
pub(super) const USUAL_KERF: &str = "3.2 mm or 1/8 in";
/// What a request with no target aims for.
pub(super) const USUAL_AIM: &str = "Cheapest, or fewest";
const GRAINS: [(Grain, &str); 3] = [
    (Grain::Width, "Length"),
    (Grain::Height, "Width"),
    (Grain::None, "No grain"),
];

pub(super) fn name_and_unit() -> Vec<Field> {
    fields!(CommonFields {
        name: words("Name").placeholder("For the paperwork"),
        unit: unit(),
    })
}

/// The heading of a form for cutting.
pub(super) fn name_unit_and_shop() -> Vec<Field> {
    let mut fields = name_and_unit();
    fields.extend(fields!(ShopFields {
        machine: machine(),
        from_stock: usually_no("Take from stock"),
    }));
    fields
}

/// The workspace's machines are added as the page is drawn.
pub(super) fn machine() -> Input<MachineChoice> {
    choice("Machine", "None", &[]).sending()
}

/// Its plans are added in the same way.
pub(super) fn continues() -> Input<Label> {
    choice("Leave out what was cut of", "No earlier plan", &[]).wide()
}

pub(crate) fn unit() -> Input<Unit> {
    let units = [
        (Unit::Mm, "mm"),
        (Unit::Cm, "cm"),
        (Unit::M, "m"),
        (Unit::In, "inches"),
        (Unit::Ft, "feet"),
    ];
    required_choice("Unit", &units)
}

pub(crate) fn part_turning(unset: &'static str) -> Input<NamedTurning> {
    let turnings = [
        (NamedTurning::Quarter, "By quarters"),
        (NamedTurning::Half, "By halves"),
        (NamedTurning::Any, "Any angle"),
        (NamedTurning::Fixed, "Never"),
    ];
    choice("Turning", unset, &turnings)
}

/// A blank is a part's length, and a sheet's longer side, once either has a grain.
pub(crate) fn grain() -> Input<Grain> {
    choice("Grain along", "Auto", &GRAINS)
}

/// The same without the blank.
pub(super) fn required_grain() -> Input<Grain> {
    required_choice("Grain along", &GRAINS)
}

pub(super) fn available() -> Input<CountText> {
    limit("Available").placeholder("any or 1")
}

pub(super) fn kerf() -> Input<LengthText> {
    length("Kerf (width of a cut)").placeholder(USUAL_KERF)
}

pub(super) fn edge_trim() -> Input<LengthText> {
    length("Trim at each edge").placeholder("0")
}

pub(super) fn clamp() -> Input<LengthText> {
    length("Held in the clamp").placeholder("0")
}

pub(super) fn widest_rip() -> Input<LengthText> {
    length("Widest rip").placeholder("any")
}

/// For one row of bars, in place of the job's.
pub(super) fn own_minimum_drop() -> Input<LengthText> {
    length("Keep drops from").placeholder("as the job")
}

pub(super) fn minimum_leftover() -> Input<LengthText> {
    length("Keep offcuts from").placeholder("100 mm or 4 in")
}

pub(super) fn copies() -> Input<CountText> {
    count("Copies of the whole job").placeholder("1")
}

pub(super) fn strict() -> Input<bool> {
    choice(
        "If something doesn't fit",
        "Stop and say why",
        &[(false, "Plan the rest")],
    )
}

pub(super) fn search_seconds(default: &'static str) -> Input<f64> {
    number("Seconds to search").placeholder(default)
}

pub(super) fn quote_group() -> Input<Label> {
    code("Group").placeholder("for subtotals")
}

/// What every row of stock may have beside its columns.
pub(super) fn stock_group() -> Group {
    let fields = fields!(StockFields {
        location: code("Location"),
        price_unknown: usually_no("Price unknown"),
    });
    group("Stock", fields)
}

/// How a shaped part may be placed, beside its turning and grain. `unset` says what a blank choice means.
pub(crate) fn nesting_fields(unset: &'static str) -> Vec<Field> {
    let answers = [(true, "Yes"), (false, "No")];
    fields!(PartSettings {
        rotations: numbers("Only at angles").placeholder("0, 45, 90"),
        mirror: choice("May flip", unset, &answers),
        fill_holes: choice("Parts in its holes", unset, &answers),
        priority: number::<i32>("Priority").placeholder("0"),
    })
}

/// A listed part's settings without the defaults that a list spells out. Stated, a turning would free it from the grain.
pub(crate) fn stated(mut settings: PartSettings) -> PartSettings {
    let usual = PartSettings::default().spelled_out();
    settings
        .turning
        .take_if(|turning| Some(*turning) == usual.turning);
    settings
        .mirror
        .take_if(|mirror| Some(*mirror) == usual.mirror);
    settings
        .priority
        .take_if(|priority| Some(*priority) == usual.priority);
    settings
        .fill_holes
        .take_if(|fills| Some(*fills) == usual.fill_holes);
    settings
}
