//! The columns that each kind of list reads, and the fields of a request that they fill.

use crate::list::ListKind;
use crate::meaning::Meaning::{self, *};
use crate::setup::Purpose;

/// The other columns that a list reads, with what each decides. In a load, a material would keep cargo apart.
pub fn other_fields(kind: ListKind, purpose: Purpose) -> Vec<(Meaning, &'static str)> {
    const INCLUDING: &str = "whether to include the row";

    let mut fields = vec![(Quantity, "quantity"), (Enabled, INCLUDING), (Unit, "unit")];
    match (purpose, kind) {
        (Purpose::Parts, ListKind::Linear) => {
            fields.extend([
                (MaterialType, INCLUDING),
                (LengthAllowance, "length"),
                (StartAngle, "angles"),
                (EndAngle, "angles"),
                (Angles, "angles"),
                (Bevel, "whether to plan the angles"),
                (MitreDepth, "depth"),
                (Flip, "flip"),
                (Group, "group"),
            ]);
        }
        (Purpose::Parts, ListKind::Sheet) => {
            fields.extend([
                (MaterialType, INCLUDING),
                (Grain, "grain_along"),
                (Rotate, "rotate"),
                (LengthAllowance, "width"),
                (WidthAllowance, "height"),
                (SizeIncludesEdges, "banding"),
                (AnyEdge, "banding"),
                (Group, "group"),
            ]);
            fields.extend(crate::meaning::Edge::ALL.map(|edge| (Edge(edge), "banding")));
        }
        (Purpose::Parts, ListKind::Load) => fields.extend([
            (PerCarton, "pieces per carton"),
            (Weight, "weight"),
            (TotalWeight, "weight"),
            (WeightUnit, "unit of weight"),
            (Stackable, "carries"),
            (Fragile, "carries"),
            (MostAbove, "most_above"),
            (MostInStack, "most_in_stack"),
            (FloorOnly, "floor_only"),
            (Rotate, "turning"),
            (Upright, "turning"),
            (Tiltable, "turning"),
            (Handling, "carries, turning, floor_only"),
            (Stop, "stop"),
            (Priority, "priority"),
            (Group, "group"),
            (Diameter, "diameter"),
            (Shape, "shape"),
            (Order, "order"),
            (Tags, "tags"),
        ]),
        (Purpose::Stock, ListKind::Linear) => {
            fields.extend([(MaterialType, INCLUDING), (Location, "location")])
        }
        (Purpose::Stock, ListKind::Sheet) => fields.extend([
            (MaterialType, INCLUDING),
            (Grain, "grain"),
            (Location, "location"),
        ]),
        (Purpose::Stock, ListKind::Load) => {
            fields.extend([
                (WeightUnit, "unit of weight"),
                (Payload, "weight_limit"),
                (SpaceKind, "kind"),
            ]);
        }
    }

    match purpose {
        Purpose::Parts => fields.push((Multiplier, "quantity")),
        Purpose::Stock => fields.extend([(Price, "cost"), (OnRack, "use_first")]),
    }
    fields
}

impl ListKind {
    /// What a caller can say that a column holds in a list of parts of this kind, with each one's name.
    pub fn meanings(self) -> impl Iterator<Item = (&'static str, Meaning)> {
        let fields = other_fields(self, Purpose::Parts);
        Meaning::named().filter(move |(_, meaning)| match meaning {
            Ignore | Label => true,
            Material => self != ListKind::Load,
            Profile => self == ListKind::Linear,
            Cartons => self == ListKind::Load,
            _ => meaning.holds_lengths() || fields.iter().any(|(field, _)| field == meaning),
        })
    }
}

pub fn side_fields(kind: ListKind) -> &'static [&'static str] {
    match kind {
        ListKind::Linear => &["length"],
        ListKind::Sheet => &["width", "height"],
        ListKind::Load => &["length", "width", "height"],
    }
}
