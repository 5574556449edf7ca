//! The form for a machine. Each type has the inputs that it would follow.

use kerfline_model::machine::{CuttingFields, Dialect, MachineFields, MachineType, PlanningFields};
use kerfline_model::nest::Role;
use kerfline_model::{Length, Unit};
use serde::Deserialize;
use serde_json::Value;

use super::common::{clamp, edge_trim, kerf, minimum_leftover, unit, widest_rip};
use super::rates::{Work, rate_fields};
use super::sheets::{first_cut, stages};
use crate::forms::editor::{Card, Editor};
use crate::forms::field::{Field, Group, field_name, fields, group, inside};
use crate::forms::input::{choice, length, names, number, usually_no, words};
use crate::forms::json::as_typed;

use MachineType::{Laser, Plasma, Router, Saw};

pub(crate) const TYPES: [MachineType; 4] = [Saw, Router, Laser, Plasma];

const FEED: &str = field_name!(CuttingFields, feed);
const PLUNGE_FEED: &str = field_name!(CuttingFields, plunge_feed);
const RAPID_FEED: &str = field_name!(CuttingFields, rapid_feed);
const MARK_FEED: &str = field_name!(CuttingFields, mark_feed);

pub(crate) fn editor(machine_type: MachineType) -> Editor {
    let mut cards = vec![planning(machine_type)];
    if machine_type != Saw {
        cards.push(cutting(machine_type));
    }

    let work = Work {
        has_saw_cuts: machine_type == Saw,
        has_cut_length: true,
        has_pierces: machine_type != Saw,
        has_banding: matches!(machine_type, Saw | Router),
    };
    let rates = inside(field_name!(MachineFields, rates), rate_fields(work));
    let hint = "For quotes. What has no rate is not charged.";
    cards.push(Card::of(group("Rates", rates), hint));
    Editor(cards)
}

/// The form's values as a profile has them. What is no feed stays text, for the operation to refuse.
pub(crate) fn profile_of(mut values: Value) -> Value {
    let unit = Unit::deserialize(&values[field_name!(MachineFields, unit)]).unwrap_or_default();
    for name in [FEED, PLUNGE_FEED, RAPID_FEED, MARK_FEED] {
        if let Ok(feed) = Length::parse(&as_typed(&values[name]), unit)
            && let Ok(number) = serde_json::from_str(&feed.decimal(unit).0)
        {
            values[name] = number;
        }
    }
    values
}

/// A feed is a length a minute, and is typed as a length so that it converts with the unit.
fn feed(name: &str, label: &'static str, blank: &'static str) -> Field {
    Field::named(name, length(label).placeholder(blank))
}

fn planning(machine_type: MachineType) -> Card {
    let kerf = match machine_type {
        Saw => kerf(),
        Router => length("Bit's diameter"),
        Laser | Plasma => length("Kerf (width of a cut)"),
    };
    let mut shown = fields!(MachineFields {
        name: words("Name"),
        unit: unit(),
        kerf: kerf,
        planning.trim: edge_trim(),
    });

    let bars = fields!(PlanningFields {
        clamp: clamp(),
        minimum_drop: length("Keep bar offcuts from").placeholder("300 mm or 12 in"),
    });
    let hint = "A plan for this machine takes these wherever its own form is left blank.";

    if machine_type == Saw {
        shown.extend(fields!(PlanningFields {
            stages: stages(),
            first_cut: first_cut(),
            widest_rip: widest_rip(),
            minimum_leftover: minimum_leftover(),
        }));
        shown.extend(bars);
        shown.push(feed(FEED, "Feed, a minute", "to quote by time"));
        return Card::of(group("Planning", shown), hint);
    }

    shown.extend(fields!(PlanningFields {
        part_spacing: length("Between parts").placeholder("room for the cut"),
        edge_spacing: length("From the edge").placeholder("room for the cut"),
        minimum_leftover: minimum_leftover(),
    }));
    let folded = vec![group("If it also cuts bars or tube", bars)];
    Card::folding(group("Planning", shown), hint, folded)
}

fn cutting(machine_type: MachineType) -> Card {
    const NEEDED: &str = "needed for G-code";
    let dialects: &[(Dialect, &str)] = match machine_type {
        Plasma => &[(Dialect::Qtplasmac, "QtPlasmaC")],
        _ => &[(Dialect::Grbl, "GRBL"), (Dialect::Linuxcnc, "LinuxCNC")],
    };
    let mut shown = fields!(CuttingFields {
        dialect: choice("Controller", "None: no G-code", dialects),
    });
    shown.push(feed(FEED, "Feed, a minute", NEEDED));

    match machine_type {
        Router => {
            shown.push(feed(PLUNGE_FEED, "Plunge feed, a minute", NEEDED));
            shown.extend(fields!(CuttingFields {
                power: number::<f64>("Spindle speed").placeholder(NEEDED),
                pass_depth: length("Depth of a pass").placeholder(NEEDED),
                safe_height: length("Safe height").placeholder(NEEDED),
                breakthrough: length("Cut below the sheet").placeholder("0"),
                conventional: choice("Milling", "Climb", &[(true, "Conventional")]),
                spin_up_seconds: number::<f64>("Seconds to spin up").placeholder("0"),
            }));
        }
        Laser => shown.extend(fields!(CuttingFields {
            power: number::<f64>("Power (the S word)").placeholder(NEEDED),
            passes: number::<u32>("Passes").placeholder("1"),
            lead: length("Lead-in").placeholder("0"),
            pierce_seconds: number::<f64>("Seconds to pierce").placeholder("0"),
        })),
        Plasma | Saw => shown.extend(fields!(CuttingFields {
            lead: length("Lead-in").placeholder("two kerfs"),
            pierce_seconds: number::<f64>("Seconds to pierce").placeholder("only for the time"),
        })),
    }
    shown.extend(fields!(CuttingFields {
        thickness: length("Sheet's thickness").placeholder("any"),
    }));
    shown.push(feed(RAPID_FEED, "Travel, a minute", "only for the time"));

    let hint = "Feeds are in the machine's unit. Nothing here is guessed, so save a machine for each material. \
        No real machine has run this G-code: preview each program, and run the first in the air.";
    let folded = vec![tabs(machine_type), operations(machine_type)];
    Card::folding(group("G-code and cutting time", shown), hint, folded)
}

fn tabs(machine_type: MachineType) -> Group {
    let mut fields = vec![
        Field::named(
            "count",
            number::<u32>("Tabs on each outline").placeholder("none"),
        ),
        Field::named("width", length("Width of a tab")),
    ];
    if machine_type == Router {
        fields.push(Field::named("height", length("Height of a tab")));
    }
    fields.push(Field::named("in_holes", usually_no("Tabs in holes too")));
    group("Tabs", inside(field_name!(CuttingFields, tabs), fields))
}

fn operations(machine_type: MachineType) -> Group {
    let mut fields = vec![feed(MARK_FEED, "Marking feed, a minute", "")];
    match machine_type {
        Laser => fields.extend(fields!(CuttingFields {
            mark_power: number::<f64>("Marking power"),
        })),
        Router => fields.extend(fields!(CuttingFields {
            mark_depth: length("Marking depth").placeholder("as drawn"),
            pocket_depth: length("Pocket depth").placeholder("as drawn"),
            drill_depth: length("Drilling depth").placeholder("as drawn"),
        })),
        Plasma | Saw => {}
    }

    let skip = names::<Role>("Operations to skip").wide();
    fields.extend(fields!(CuttingFields {
        skip: skip.placeholder("any of engrave, bend, pocket, drill, slit"),
    }));
    group("Engraving and other operations", fields)
}
