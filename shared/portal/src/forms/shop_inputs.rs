//! Fits a form's inputs to the workspace: its machines, the defaults that the chosen one gives, and its earlier plans.

use kerfline_model::assumed::{AssumedValue, Assumption};
use kerfline_model::input::ShopFields;
use kerfline_model::linear::Linear;
use kerfline_model::machine::{MACHINE, NO_MACHINE, SAVED_MACHINE, SavedMachine};
use kerfline_model::nest::Nests;
use kerfline_model::plan::PlanKind;
use kerfline_model::sheet::{SheetRequest, SheetTarget, Sheets};
use kerfline_model::{Job, Settings, Unit};
use kerfline_service::operations::ListedPlan;
use maud::{Markup, html};
use serde_json::{Value, json};

use super::draft::Draft;
use super::field::{Field, field_name};
use super::json::to_json;
use super::machine_menu::add_machines;
use super::units::size_with_unit;
use crate::pages::history::display_name;
use crate::shop_operations::OwnMachine;
use crate::visitor::Visitor;

const CONTINUES: &str = field_name!(ShopFields, continues);
const TARGET: &str = field_name!(SheetRequest, target);
/// By these, a request for sheets can ask for another type of machine than its default.
const SAW_OR_ROUTER: [&str; 4] = [
    field_name!(SheetRequest, mode),
    field_name!(SheetRequest, stages),
    field_name!(SheetRequest, first_cut),
    field_name!(SheetRequest, widest_rip),
];
/// What a job assumes for these says nothing of its machine.
const NOT_FROM_MACHINE: [&str; 2] = [TARGET, MACHINE];

#[derive(Default)]
pub(super) struct ShopInputs {
    unit: Unit,
    /// Those that could cut this kind of plan.
    machines: Vec<OwnMachine>,
    /// The name of the one that a blank stands for.
    default: Option<String>,
    chosen: Value,
    /// What the blanks take, where a machine applies.
    supplied: Vec<Assumption>,
    hint: Option<String>,
    plans: Vec<ListedPlan>,
    continues: Value,
}

impl Draft {
    /// Whatever goes wrong with these, the person gets their form back.
    pub(super) async fn shop_inputs(&self, visitor: &Visitor) -> ShopInputs {
        if self.kind == PlanKind::Load || self.is_for_store {
            return ShopInputs::default();
        }

        let mut machines = visitor.all_machines().await.unwrap_or_default();
        machines.retain(|it| self.kind != PlanKind::Nest || !it.machine.is_saw());
        let list = visitor.list_plans(None).await;
        let mut plans = list.map(|list| list.plans).unwrap_or_default();
        plans.retain(|plan| plan.kind == self.kind);

        let values = &self.entries.values;
        let default = machines.iter().find(|it| it.is_default_for(self.kind));
        let (supplied, hint) = self.supplied(&machines, default).unwrap_or_default();
        ShopInputs {
            unit: self.entries.unit(),
            default: default.map(|it| it.name().to_owned()),
            chosen: values[MACHINE].clone(),
            supplied,
            hint,
            machines,
            plans,
            continues: values[CONTINUES].clone(),
        }
    }

    /// What the form's machine gives its blanks, and a sentence that says so. The model works it out, for a tiny job.
    fn supplied(
        &self,
        machines: &[OwnMachine],
        default: Option<&OwnMachine>,
    ) -> Option<(Vec<Assumption>, Option<String>)> {
        let values = &self.entries.values;
        let chosen = &values[MACHINE];
        let named = machines.iter().find(|it| *chosen == it.id());
        let default = default.filter(|_| chosen.is_null());

        let mut request = json!({"unit": self.entries.unit(), MACHINE: chosen});
        if let Some(own) = named.or(default) {
            request[SAVED_MACHINE] = to_json(SavedMachine {
                id: own.id().to_owned(),
                profile: own.listed.profile.clone(),
                is_default: named.is_none(),
            });
        }
        let settings = settings_of(self.kind, request.clone())?;
        let machine = settings.machine?;
        let name = machine.name.as_deref().unwrap_or("the machine");

        let mut hint = format!("The values in grey are those of {name}.");
        if default.is_some() && self.kind == PlanKind::Sheet {
            let other_type = if machine.is_saw() {
                "a router"
            } else {
                "a saw's stages, first cuts, widest rip or fence"
            };

            for name in SAW_OR_ROUTER {
                request[name] = values[name].clone();
            }
            if values[TARGET] == to_json(SheetTarget::Fence) {
                request[TARGET] = values[TARGET].clone();
            }
            if settings_of(self.kind, request).is_some_and(|it| it.machine.is_none()) {
                let hint =
                    format!("{name} is not used, since these settings are for {other_type}.");
                return Some((Vec::new(), Some(hint)));
            }
            hint += &format!(" It is not used if you ask for {other_type}.");
        }
        Some((settings.assumed, Some(hint)))
    }

    /// Sets a plan's own request to plan what that plan has not cut.
    pub(super) fn go_on_from(&mut self, plan: &str) {
        self.entries.values[CONTINUES] = plan.into();
        let mut note =
            "This is the whole job. What is marked as cut will be left out, and its offcuts used. \
            To replace spoiled parts, raise their quantity."
                .to_owned();

        if self.sources.pins.take().is_some() {
            note += " No part is pinned any longer, since it may have been cut.";
        }
        self.news.notes.push(note);
    }
}

/// Those of a job of one part on one piece of stock, with the fields of `request`.
fn settings_of(kind: PlanKind, mut request: Value) -> Option<Settings> {
    request.as_object_mut()?.retain(|_, value| !value.is_null());
    let sheets = json!([{"width": "3 m", "height": "2 m"}]);

    match kind {
        PlanKind::Linear => {
            request["stocks"] = json!([{"length": "6 m"}]);
            request["parts"] = json!([{"length": "1 m", "quantity": 1}]);
            Some(Job::<Linear>::parse(request).ok()?.settings)
        }
        PlanKind::Sheet => {
            request["sheets"] = sheets;
            request["parts"] = json!([{"width": "1 m", "height": "1 m", "quantity": 1}]);
            Some(Job::<Sheets>::parse(request).ok()?.settings)
        }
        PlanKind::Nest => {
            request["sheets"] = sheets;
            request["typed"] = json!([{"kind": "circle", "diameter": "1 m", "quantity": 1}]);
            Some(Job::<Nests>::parse(request).ok()?.settings)
        }
        PlanKind::Load => None,
    }
}

impl ShopInputs {
    pub fn hint(&self) -> Markup {
        html! { @if let Some(hint) = &self.hint { p.hint { (hint) } } }
    }

    pub fn fitted(&self, fields: &[Field]) -> Vec<Field> {
        let mut fields = fields.to_vec();
        for field in &mut fields {
            match field.path.as_str() {
                MACHINE => self.fit_machines(field),
                CONTINUES => self.fit_plans(field),
                _ => self.fit_blank(field),
            }
        }
        fields
    }

    fn fit_machines(&self, menu: &mut Field) {
        add_machines(menu, &self.machines, &self.chosen);
        if let Some(name) = &self.default {
            menu.set_blank(format!("{name} (default)"));
        }
        if self.default.is_some() || self.chosen == NO_MACHINE {
            menu.add_choice(&NO_MACHINE.into(), "No machine".to_owned());
        }
    }

    fn fit_plans(&self, menu: &mut Field) {
        for plan in &self.plans {
            let name = display_name(plan.name.as_deref(), plan.kind);
            let day = plan.created_at.split('T').next().unwrap_or_default();
            let label = format!("{name}, {day}: {}", plan.summary);
            menu.add_choice(&plan.id.as_str().into(), label);
        }
        if !self.continues.is_null() && menu.label_of(&self.continues).is_none() {
            menu.add_choice(&self.continues, "An older plan".to_owned());
        }
    }

    fn fit_blank(&self, field: &mut Field) {
        let found = self.supplied.iter().find(|it| it.field == field.path);
        let Some(found) = found.filter(|it| !NOT_FROM_MACHINE.contains(&it.field.as_str())) else {
            return;
        };

        let meaning = match &found.value {
            AssumedValue::Length(length) => Some(size_with_unit(*length, self.unit)),
            AssumedValue::Text(text) => {
                let value = match text.as_str() {
                    "any" => Some("".into()),
                    text => field.parse(text),
                };
                let label = value.and_then(|value| field.label_of(&value));
                label.map(|label| format!("As usual ({label})"))
            }
        };
        if let Some(meaning) = meaning {
            field.set_blank(meaning);
        }
    }
}
