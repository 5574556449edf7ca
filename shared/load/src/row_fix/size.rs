//! Changes for a unit that is too large: its turning, the clearance, the space and the door.

use kerfline_model::load::{Cargo, Space};
use kerfline_model::{Amount, Length, PatchStep};
use serde_json::json;

use super::{RowFix, SIDES};
use crate::fill::{X, Y, Z, orientations};
use crate::misfits::{has_room, turned_freely, with_clearance};
use crate::sort_keys::ascending_key;
use crate::stock::room;
use crate::subproblem::volume;
use crate::words::length_text;

impl RowFix {
    pub(super) fn make_room(&mut self) {
        for ease in [
            RowFix::allow_turning,
            RowFix::lessen_clearance,
            RowFix::enlarge_space,
            RowFix::enlarge_door,
        ] {
            let (space, cargo, rules) = self.current();
            if !has_room(&space, &cargo, &rules) {
                ease(self);
            }
        }
    }

    fn allow_turning(&mut self) {
        let (space, cargo, rules) = self.current();
        let upright = Cargo {
            turns: true,
            ..cargo.clone()
        };
        let path = self.amendment.job.parts[self.row].path.clone();
        let (sentence, steps, turned) = if has_room(&space, &upright, &rules) {
            (
                "Let it turn on the floor.",
                vec![PatchStep::set(path.join("turning"), "upright")],
                upright,
            )
        } else {
            let steps = [("turning", json!("any")), ("vertical", json!(SIDES))];
            let steps = steps.map(|(field, value)| PatchStep::set(path.join(field), value));
            (
                "Let it lie on any side.",
                steps.into(),
                turned_freely(&cargo),
            )
        };

        if cargo.packed.is_none() && has_room(&space, &turned, &rules) {
            self.amendment.record(sentence.into(), steps);
            self.amendment.job.parts[self.row].shape = turned;
        }
    }

    fn lessen_clearance(&mut self) {
        let (space, cargo, rules) = self.current();
        let space = Space {
            door: None,
            weight_limit: None,
            ..space
        };

        let cargo = Cargo {
            weight: Amount::ZERO,
            ..cargo
        };
        let spare =
            |way: &[Length; 3]| (room(&space)[X] - way[X]).min(room(&space)[Y] - way[Y]) / 2;
        let most = orientations(&cargo, &space, &with_clearance(&rules, Length::ZERO))
            .iter()
            .map(spare)
            .max();
        let is_vast = cargo
            .size
            .iter()
            .any(|&side| side + rules.clearance * 2 > Length::LIMIT);
        if let Some(most) = most
            .or(is_vast.then_some(Length::ZERO))
            .filter(|&most| most < rules.clearance)
        {
            let step = PatchStep::set(
                self.amendment.job.settings.path.join("clearance"),
                self.text(most),
            );
            self.amendment.record(
                format!(
                    "Lessen the clearance to {}.",
                    length_text(most, self.amendment.job.unit())
                ),
                [step],
            );
            self.amendment.job.rules.clearance = most;
        }
    }

    /// The ways that the unit may lie in a space of this size, whatever its door.
    fn ways(&self, size: [Length; 3], clearance: Length) -> Vec<[Length; 3]> {
        let (space, cargo, rules) = self.current();
        let space = Space {
            size,
            door: None,
            weight_limit: None,
            ..space
        };
        orientations(&cargo, &space, &with_clearance(&rules, clearance))
    }

    fn enlarge_space(&mut self) {
        let (space, _, rules) = self.current();
        let margin = (rules.clearance - space.overhang).max(Length::ZERO) * 2;
        let needed = |way: [Length; 3]| {
            [X, Y, Z].map(|axis| {
                space.size[axis].max(way[axis] + if axis == Z { Length::ZERO } else { margin })
            })
        };

        let sizes = self
            .ways([Length::LIMIT; 3], Length::ZERO)
            .into_iter()
            .map(needed);
        let smallest = sizes.min_by_key(|&size| ascending_key(volume(size)));
        let Some(size) = smallest.filter(|_| self.ways(space.size, rules.clearance).is_empty())
        else {
            return;
        };

        if self.amendment.has_room_for_stock() {
            self.add_space(Space {
                size,
                door: None,
                ..space
            });
        } else {
            let fields = self.side_fields(size);
            self.amendment
                .replace_stock(self.stock_row, "spaces", Space { size, ..space }, fields);
        }
    }

    fn enlarge_door(&mut self) {
        let (space, _, rules) = self.current();
        let Some([width, height]) = space.door else {
            return;
        };

        let doors = self
            .ways(space.size, rules.clearance)
            .into_iter()
            .map(|way| [width.max(way[Y]), height.max(way[Z])]);
        let Some(door) = doors.min_by_key(|door| door[0] + door[1]) else {
            return;
        };

        let value = json!({"width": self.text(door[0]), "height": self.text(door[1])});
        let sides = Length::sides_text(&door, self.amendment.job.unit());
        self.change_space(
            &format!("Give {{}} a door of {sides}."),
            vec![("door", value)],
        );
        self.space().door = Some(door);
    }
}
