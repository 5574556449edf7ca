//! Changing a form's unit. What came with a unit is converted, and the person is asked about what they typed.

use kerfline_model::{Length, Unit};
use maud::{Markup, html};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::action::{ACTION, Action};
use super::entries::{Entries, SHOWN_UNIT, UNIT};
use super::field::Field;
use super::json::to_json;
use super::notation::{Measure, Notation, is_same};
use crate::posted::FormData;
use crate::widgets::capitalised;

/// An input, and the pointer of its value.
pub(crate) type Place<'a> = (String, &'a Field);

/// A value as it came. Every conversion starts from this, so "23 5/8" comes back from any other unit as it was.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Origin {
    unit: Unit,
    text: String,
}

impl Origin {
    fn of(field: &Field, value: &Value, unit: Unit) -> Origin {
        let text = field.text(value);
        Origin { unit, text }
    }

    pub fn parse(written: &str) -> Option<Origin> {
        let (unit, text) = written.split_once(' ')?;
        Some(Origin {
            unit: unit.parse().ok()?,
            text: text.to_owned(),
        })
    }

    pub fn written(&self) -> String {
        format!("{} {}", self.unit, self.text)
    }

    pub fn value_in(&self, field: &Field, unit: Unit) -> Value {
        let value = field.parse(&self.text).unwrap_or_default();
        let convert = |measure: Measure, text: &str| measure.converted(text, self.unit, unit);
        match field.measured() {
            Some(notation) => notation.with_measures(&value, &convert),
            None => value,
        }
    }

    /// As the input shows it, which may be rounded.
    pub fn shown_in(&self, field: &Field, unit: Unit) -> String {
        let value = self.value_in(field, unit);
        let write = |notation: &Notation| notation.write_rounded(&value);
        field.measured().map(write).unwrap_or_default()
    }
}

pub(crate) fn places_of<'a>(
    object: &str,
    fields: impl IntoIterator<Item = &'a Field>,
) -> Vec<Place<'a>> {
    let place = |field: &'a Field| (field.pointer(object), field);
    fields.into_iter().map(place).collect()
}

pub(super) fn name(unit: Unit) -> &'static str {
    match unit {
        Unit::Mm => "millimetres",
        Unit::Cm => "centimetres",
        Unit::M => "metres",
        Unit::In => "inches",
        Unit::Ft => "feet",
    }
}

/// A kerf or another small size with its unit, such as "1/8 in". One that has a unit of its own gets no second.
pub(crate) fn size_with_unit(size: Length, unit: Unit) -> String {
    unit.after(size.thickness_text(unit))
}

impl Entries {
    /// Notes that the values in these places came in the form's present unit.
    pub fn mark_as_measured(&mut self, places: &[Place]) {
        let Some(unit) = self.stated_unit() else {
            return;
        };

        for (pointer, field) in places {
            if let Some(value) = self.measure_at(pointer, field) {
                let origin = Origin::of(field, value, unit);
                self.origins.insert(pointer.clone(), origin);
            }
        }
    }

    /// For values that have just been put in these places, and are in `unit`.
    pub(super) fn convert_from(&mut self, unit: Unit, places: &[Place]) {
        let own_unit = self.unit();
        for (pointer, field) in places
            .iter()
            .filter(|(_, field)| field.measured().is_some())
        {
            if let Some(value) = self.values.pointer_mut(pointer) {
                let origin = Origin::of(field, value, unit);
                *value = origin.value_in(field, own_unit);
                self.origins.insert(pointer.clone(), origin);
            }
        }
    }

    pub(super) fn forget_origins(&mut self, places: &[Place]) {
        for (pointer, _) in places {
            self.origins.remove(pointer);
        }
    }

    /// For a row that gets another number.
    pub(super) fn move_origins(&mut self, from: &[Place], to: &[Place]) {
        self.forget_origins(to);
        for ((from, _), (to, _)) in from.iter().zip(to) {
            if let Some(origin) = self.origins.remove(from) {
                self.origins.insert(to.clone(), origin);
            }
        }
    }

    /// `None` if the value was typed, or has been changed since it came.
    pub(super) fn origin_at(&self, pointer: &str, field: &Field) -> Option<&Origin> {
        let origin = self.origins.get(pointer)?;
        let value = self.values.pointer(pointer)?;
        is_same(&origin.value_in(field, self.unit()), value).then_some(origin)
    }

    pub fn is_changing_unit(&self) -> bool {
        self.wanted_unit.is_some()
    }

    /// Changes to the unit that was chosen, unless that takes an answer which the post doesn't have. True if it did.
    pub fn change_unit(&mut self, places: &[Place], posted: &FormData) -> bool {
        let Some(unit) = self.wanted_unit else {
            return false;
        };

        match Action::parse(posted.text(ACTION)) {
            Action::ConvertNumbers => {
                let mut typed = places.to_vec();
                typed.retain(|(pointer, field)| self.origin_at(pointer, field).is_none());
                self.mark_as_measured(&typed);
            }
            Action::KeepNumbers => {}
            _ if self.first_typed_number(places, unit).is_some() => return false,
            _ => {}
        }

        for (pointer, field) in places {
            let origin = self.origin_at(pointer, field);
            let converted = origin.map(|origin| origin.value_in(field, unit));
            if let Some((converted, value)) = converted.zip(self.values.pointer_mut(pointer)) {
                *value = converted;
            }
        }
        self.values[UNIT] = to_json(unit);
        self.wanted_unit = None;
        true
    }

    /// Every form whose unit can be changed needs this. It asks about typed numbers when there is a need.
    pub fn unit_inputs<'a>(&self, places: impl FnOnce() -> Vec<Place<'a>>) -> Markup {
        html! {
            @if let Some(unit) = self.stated_unit() { input type="hidden" name=(SHOWN_UNIT) value=(unit); }
            @if let Some(unit) = self.wanted_unit { (self.question(&places(), unit)) }
        }
    }

    fn question(&self, places: &[Place], to: Unit) -> Markup {
        let from = self.unit();
        let example = self.first_typed_number(places, to).map(|(field, typed)| {
            let symbol = |unit: Unit| match field.measured() {
                Some(Notation::Measure(Measure::Weight)) => unit.weight_symbol(),
                _ => unit.symbol(),
            };
            format!(
                "Converted, “{}” goes from {} {} to {} {}.",
                field.label,
                typed.text,
                symbol(from),
                typed.shown_in(field, to),
                symbol(to)
            )
        });

        html! {
            .notice.warn role="group" aria-label="Change of unit" tabindex="-1" autofocus {
                p { strong { "Are the numbers that you entered " (name(from)) " or " (name(to)) "?" } }
                p { (example.unwrap_or_default()) " Whatever came with a unit of its own is converted either way." }
                .actions {
                    button name=(ACTION) value=(Action::ConvertNumbers.value()) { (capitalised(name(from))) ": convert them" }
                    button name=(ACTION) value=(Action::KeepNumbers.value()) { (capitalised(name(to))) ": keep the numbers" }
                }
            }
        }
    }

    /// The first that would mean something else in the unit `to`.
    fn first_typed_number<'a>(
        &self,
        places: &[Place<'a>],
        to: Unit,
    ) -> Option<(&'a Field, Origin)> {
        places.iter().find_map(|(pointer, field)| {
            let value = self.measure_at(pointer, field)?;
            let typed = Origin::of(field, value, self.unit());
            let would_change = !is_same(&typed.value_in(field, to), value);
            (would_change && self.origin_at(pointer, field).is_none()).then_some((*field, typed))
        })
    }

    fn measure_at(&self, pointer: &str, field: &Field) -> Option<&Value> {
        field.measured()?;
        self.values
            .pointer(pointer)
            .filter(|value| !value.is_null())
    }
}

#[cfg(test)]
mod tests {
    use kerfline_model::{Length, Unit};

    use super::size_with_unit;

    #[test]
    fn a_size_has_one_unit() {
        let eighth = Length::of(1, Unit::In) / 8;
        assert_eq!(size_with_unit(Length::mm(3), Unit::Mm), "3 mm");
        assert_eq!(size_with_unit(Length::mm(3), Unit::In), "3 mm");
        assert_eq!(size_with_unit(eighth, Unit::In), "1/8 in");
        assert_eq!(size_with_unit(eighth, Unit::Ft), "1/8\"");
    }
}
