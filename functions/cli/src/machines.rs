//! `kerfline machine`, which saves profiles, and the `--machine` flag that names one.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::Subcommand;
use kerfline_model::Pointer;
use kerfline_model::machine::{MACHINE, Machine, MachineChoice, NO_MACHINE};
use kerfline_model::plan::PlanKind;
use kerfline_service::Failure;
use serde_json::{Value, json};

use crate::data::{DataFolder, call_operation};
use crate::request::{Fields, Request, has_json_name};
use crate::terminal::{print_json, read_json};

#[derive(clap::Args)]
pub struct Options {
    #[command(subcommand)]
    action: Action,
}

#[derive(Subcommand)]
enum Action {
    /// Print the saved machines as JSON
    List,
    /// Save a profile, in place of any with this id
    Save {
        /// Letters, digits and underscores
        id: String,
        /// The profile as JSON, or - for standard input
        file: PathBuf,
    },
    /// Use a machine wherever none is named
    Default {
        id: String,
        /// The kinds of plan, or none to stop using it [default: each kind that its type usually cuts]
        #[arg(value_parser = ["linear", "sheet", "nest", NO_MACHINE])]
        kinds: Vec<String>,
    },
    /// Delete a saved machine
    Delete { id: String },
}

pub async fn run(data: &DataFolder, options: Options) -> Result<()> {
    let answer = match options.action {
        Action::List => all_machines(data).await?,
        Action::Save { id, file } => {
            let mut profile = read_profile(&file)?;
            profile.insert("id".to_owned(), id.into());
            call(data, "replace_machine", profile.into()).await?
        }
        Action::Default { id, kinds } => {
            let named: Vec<&String> = kinds.iter().filter(|kind| *kind != NO_MACHINE).collect();
            let default_for = (!kinds.is_empty()).then_some(named);
            let choice = json!({"id": id, "default_for": default_for});
            call(data, "choose_default_machine", choice).await?
        }
        Action::Delete { id } => call(data, "delete_machine", json!({"id": id})).await?,
    };
    print_json(&answer)
}

async fn all_machines(data: &DataFolder) -> Result<Value> {
    let mut machines = Vec::new();
    let mut page = json!(1);
    while !page.is_null() {
        let mut answer = call(data, "list_machines", json!({"page": page})).await?;
        machines.extend(answer["machines"].as_array().into_iter().flatten().cloned());
        page = answer["next_page"].take();
    }
    Ok(machines.into())
}

async fn call(data: &DataFolder, name: &str, arguments: Value) -> Result<Value> {
    let service = data.command_service()?;
    Ok(call_operation(&service, name, arguments).await?)
}

fn read_profile(file: &Path) -> Result<Fields> {
    let profile = serde_json::from_value(read_json(file)?).ok();
    profile.with_context(|| format!("{} must hold a machine as a JSON object", file.display()))
}

#[derive(clap::Args)]
pub struct MachineFlag {
    /// A saved machine's id, a profile in a .json file, or none. It gives the kerf, trim, limits and rates that are
    /// left out, and G-code is written for it [default: the one chosen with `kerfline machine default`, or for a
    /// quote the plan's own]
    #[arg(long, value_name = "ID|FILE")]
    machine: Option<String>,
}

impl MachineFlag {
    pub fn file(&self) -> Option<&Path> {
        let name = self.machine.as_deref()?;
        has_json_name(name).then(|| Path::new(name))
    }

    fn choice(&self) -> Result<Option<MachineChoice>> {
        Ok(match self.file() {
            Some(file) => Some(MachineChoice::Given(read_profile(file)?)),
            None => self
                .machine
                .clone()
                .map(|id| MachineChoice::Saved(id.into())),
        })
    }

    /// Gives the request the flag's machine, or else its own or the default.
    pub async fn set_on(
        &self,
        data: &DataFolder,
        kind: PlanKind,
        request: &mut Request,
    ) -> Result<()> {
        if let Some(choice) = self.choice()? {
            if let MachineChoice::Given(profile) = &choice {
                // Read here, so that a refusal names the profile's own field.
                Machine::parse(profile.clone().into(), &Pointer::to(MACHINE))
                    .map_err(Failure::from)?;
            }
            request.set(MACHINE, json!(choice));
        }

        let mut fields = Value::from(std::mem::take(&mut request.fields));
        attach_machine(data, kind, &mut fields).await?;
        request.fields = serde_json::from_value(fields)?;
        Ok(())
    }

    /// The flag's machine alone.
    pub async fn read(&self, data: &DataFolder) -> Result<Option<Machine>> {
        let at = Pointer::to(MACHINE);
        match self.choice()? {
            None => Ok(None),
            Some(MachineChoice::Given(profile)) => {
                let machine = Machine::parse(profile.into(), &at).map_err(Failure::from)?;
                Ok(Some(machine))
            }
            saved => {
                ensure!(
                    data.exists(),
                    "No machine has been saved. Give --machine a .json file"
                );
                let (service, workspace) = data.local_workspace().await?;
                Ok(service.chosen_machine(&workspace, saved).await?)
            }
        }
    }
}

/// Planning makes no data folder, so where there is none, nothing has been saved.
pub async fn attach_machine(data: &DataFolder, kind: PlanKind, request: &mut Value) -> Result<()> {
    let named = &request[MACHINE];
    if data.exists() && !named.is_object() && named != NO_MACHINE {
        let (service, workspace) = data.local_workspace().await?;
        service.attach_machine(&workspace, kind, request).await?;
    }
    Ok(())
}
