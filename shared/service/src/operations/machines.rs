//! `list_machines`, and saving, deleting and choosing machines over REST.

use std::sync::LazyLock;

use kerfline_model::input::schema_of;
use kerfline_model::machine::{LISTING_FIELDS, Machine, MachineFields, MachineType, NO_MACHINE};
use kerfline_model::plan::PlanKind;
use kerfline_model::words::counted;
use kerfline_model::{Pointer, Problem};
use kerfline_store::{Condition, PageNumber, Resource, delete};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use super::deletion::{Deleted, Target};
use super::row::{Arguments, Plain, Reply};
use super::saving::save;
use crate::machines::{DefaultMachine, StoredMachine};
use crate::{Call, Failure, Result};

const MOST_PROFILE_BYTES: usize = 16_000;

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct ListedMachine {
    pub id: String,
    /// The kinds of plan that use it when a request names no machine.
    pub default_for: Vec<PlanKind>,
    #[serde(flatten)]
    pub profile: Map<String, Value>,
}

impl Reply for ListedMachine {
    fn summary(&self) -> String {
        format!("Saved {}", self.id)
    }
}

impl ListedMachine {
    fn new(id: String, profile: Map<String, Value>, defaults: &[DefaultMachine]) -> ListedMachine {
        let own = defaults.iter().filter(|default| default.machine == id);
        let kinds = own.map(|default| default.kind);
        ListedMachine {
            default_for: kinds.filter(|kind| is_usual(&profile, *kind)).collect(),
            id,
            profile,
        }
    }
}

/// A default that has been replaced by a machine of another type no longer applies.
fn is_usual(profile: &Map<String, Value>, kind: PlanKind) -> bool {
    let machine_type = profile.get("type").map(MachineType::deserialize);
    matches!(machine_type, Some(Ok(machine_type)) if machine_type.is_usual_for(kind))
}

async fn defaults(call: &Call) -> Result<Vec<DefaultMachine>> {
    let found = call.collection::<DefaultMachine>().all().await?;
    Ok(found.into_iter().map(|found| found.value).collect())
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct MachineList {
    pub machines: Vec<ListedMachine>,
    #[schemars(extend("nullable" = true))]
    pub next_page: Option<u32>,
}

impl Reply for MachineList {
    fn summary(&self) -> String {
        counted(self.machines.len(), "machine")
    }
}

pub(super) async fn list_machines(
    call: Call,
    Plain(page): Plain<PageNumber>,
) -> Result<MachineList> {
    let page = call
        .collection::<StoredMachine>()
        .page(page, |_| true)
        .await?;
    let defaults = defaults(&call).await?;

    let rows = page.rows.into_iter();
    let machines = rows.map(|found| ListedMachine::new(found.key.name, found.value.0, &defaults));
    Ok(MachineList {
        machines: machines.collect(),
        next_page: page.next_page,
    })
}

pub(super) struct MachineToSave {
    id: Option<String>,
    profile: Map<String, Value>,
}

impl Arguments for MachineToSave {
    fn schema() -> &'static Value {
        static SCHEMA: LazyLock<Value> = LazyLock::new(|| {
            let mut schema = schema_of::<MachineFields>().clone();
            schema["properties"]["id"] =
                json!({"type": "string", "description": "Letters, digits and underscores."});
            schema
        });
        &SCHEMA
    }

    fn parse(arguments: Value) -> Result<Self> {
        Machine::parse(arguments.clone(), &Pointer::ROOT)?;
        if arguments.to_string().len() > MOST_PROFILE_BYTES {
            let message = format!("A profile takes at most {MOST_PROFILE_BYTES} bytes.");
            return Err(Problem::invalid("over_limit", Pointer::ROOT, message).into());
        }

        let id = match &arguments["id"] {
            Value::Null => None,
            Value::String(id) if StoredMachine::is_id(id) && id != NO_MACHINE => Some(id.clone()),
            _ => {
                let message = format!(
                    "An id has 1 to 64 letters, digits and underscores, and is not \"{NO_MACHINE}\"."
                );
                return Err(Problem::invalid("invalid_id", Pointer::to("id"), message).into());
            }
        };

        let mut profile: Map<String, Value> = serde_json::from_value(arguments)?;
        profile.retain(|name, value| !value.is_null() && !LISTING_FIELDS.contains(&name.as_str()));
        Ok(MachineToSave { id, profile })
    }
}

pub(super) async fn save_machine(
    call: Call,
    MachineToSave { id, profile }: MachineToSave,
) -> Result<ListedMachine> {
    let defaults = defaults(&call).await?;
    let id = save(&call, "machine", id, StoredMachine(profile.clone())).await?;
    Ok(ListedMachine::new(id, profile, &defaults))
}

pub(super) async fn delete_machine(
    call: Call,
    Plain(Target { id }): Plain<Target>,
) -> Result<Deleted> {
    // Its defaults go first, so that a later machine with this id doesn't inherit them.
    for default in call.collection::<DefaultMachine>().all().await? {
        if default.value.machine == id {
            call.service.store.commit([default.deletion()]).await?;
        }
    }

    if !call.collection::<StoredMachine>().delete(&id).await? {
        return Err(Failure::unknown_id("saved machine"));
    }
    Ok(Deleted { deleted: id })
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct DefaultChoice {
    pub id: String,
    /// Any of linear, sheet and nest; [] for none. Default: every kind that its type usually cuts.
    #[schemars(length(max = 3))]
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub default_for: Option<Vec<PlanKind>>,
}

pub(super) async fn choose_default_machine(
    call: Call,
    Plain(DefaultChoice { id, default_for }): Plain<DefaultChoice>,
) -> Result<ListedMachine> {
    let saved = call.service.saved_machine(call.workspace(), &id).await?;
    let saved = saved.ok_or_else(|| Failure::unknown_id("saved machine"))?;
    let machine_type = saved.parse(&Pointer::ROOT)?.machine_type;

    let kinds = default_for.unwrap_or_else(|| match machine_type {
        MachineType::Saw => vec![PlanKind::Linear, PlanKind::Sheet],
        MachineType::Router => vec![PlanKind::Sheet, PlanKind::Nest],
        MachineType::Laser | MachineType::Plasma => vec![PlanKind::Nest],
    });
    if let Some(odd) = kinds.iter().position(|it| !machine_type.is_usual_for(*it)) {
        let message = format!(
            "A {} can't be the default for \"{}\". Bars take a saw, nests any other type, and sheets either.",
            machine_type.name(),
            DefaultMachine::id(kinds[odd])
        );
        let at = Pointer::to("default_for").join(odd);
        return Err(Problem::invalid("conflicting_fields", at, message).into());
    }

    let collection = call.collection::<DefaultMachine>();
    let before = defaults(&call).await?;
    let mut changes = Vec::new();
    for kind in [PlanKind::Linear, PlanKind::Sheet, PlanKind::Nest] {
        let name = DefaultMachine::id(kind);
        if kinds.contains(&kind) {
            let machine = id.clone();
            let default = DefaultMachine { kind, machine };
            let change = collection.put_change(name, &default, None, Condition::Always);
            changes.push(change.await?);
        } else if before.iter().any(|it| it.kind == kind && it.machine == id) {
            changes.push(delete(collection.key(name)));
        }
    }
    if !changes.is_empty() {
        call.service.store.commit(changes).await?;
    }

    let after = defaults(&call).await?;
    Ok(ListedMachine::new(id, saved.profile, &after))
}
