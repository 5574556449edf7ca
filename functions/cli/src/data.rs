//! The data folder, and the service that runs on it.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result};
use kerfline_local::Local;
use kerfline_service::operations::OPERATIONS;
use kerfline_service::{Failure, RunMode, Service, Settings, Setup};
use kerfline_store::clock::SystemClock;
use kerfline_store::{Inbox, WorkspaceId};
use serde_json::Value;

#[derive(clap::Args)]
pub struct DataFolder {
    /// Where keys and plans are kept [default: "kerfline" in the user's data folder]
    #[arg(long, global = true, env = "KERFLINE_DATA", value_name = "DIR")]
    data: Option<PathBuf>,
}

impl DataFolder {
    fn path(&self) -> Option<PathBuf> {
        let default = || dirs::data_local_dir().map(|folder| folder.join("kerfline"));
        self.data.clone().or_else(default)
    }

    /// Whether anything can have been saved. Opening the folder would make it.
    pub fn exists(&self) -> bool {
        let entries = self.path().and_then(|folder| folder.read_dir().ok());
        entries.is_some_and(|mut entries| entries.next().is_some())
    }

    pub fn open(&self) -> Result<Local> {
        let folder = self
            .path()
            .context("There is no home folder. Give --data DIR")?;
        kerfline_local::open(&folder)
            .with_context(|| format!("Can't open the data folder {}", folder.display()))
    }

    /// The service, and the end of its queue that workers read.
    pub fn service(&self, run_mode: RunMode) -> Result<(Arc<Service>, Arc<dyn Inbox>)> {
        let Local {
            records,
            blobs,
            queue,
            inbox,
        } = self.open()?;

        let clock = Arc::new(SystemClock);
        let mut settings = Settings::from_env(run_mode)?;
        settings.cad.solids = crate::solids::kernel();
        settings.data_folder = self.path().map(std::path::absolute).transpose()?;
        if settings.public_url().is_some() {
            settings.billing = crate::payment::billing()?;
        }

        let service = Service::new(Setup {
            records,
            blobs,
            queue,
            clock,
            settings,
        });
        Ok((service, inbox))
    }

    /// The service for a command that starts no workers.
    pub fn command_service(&self) -> Result<Arc<Service>> {
        let (service, _) = self.service(RunMode::command_from_env())?;
        Ok(service)
    }

    /// That service, and the workspace of whoever runs the command.
    pub async fn local_workspace(&self) -> Result<(Arc<Service>, WorkspaceId)> {
        let service = self.command_service()?;
        let caller = service.accounts.local_caller().await?;
        Ok((service, caller.workspace.id))
    }
}

/// Runs an operation as whoever runs the command, and gives the body of its answer.
pub async fn call_operation(
    service: &Arc<Service>,
    name: &str,
    arguments: Value,
) -> Result<Value, Failure> {
    let operation = OPERATIONS.iter().find(|operation| operation.name == name);
    let operation =
        operation.ok_or_else(|| Failure::internal(format!("There is no operation {name}")))?;

    let caller = service.accounts.local_caller().await?;
    Ok(service.call(caller, operation, arguments, None).await?.body)
}
