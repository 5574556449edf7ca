//! `--machine`, which names the machine that a plan or a quote is for.

use std::path::Path;

use anyhow::{Result, ensure};
use kerfline_model::Pointer;
use kerfline_model::machine::{MACHINE, Machine, MachineChoice, NO_MACHINE};
use kerfline_model::plan::PlanKind;
use kerfline_service::Failure;
use serde_json::{Value, json};

use crate::data::DataFolder;
use crate::machines::read_profile;
use crate::request::{Request, has_json_name};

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
