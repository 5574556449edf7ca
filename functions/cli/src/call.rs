//! `kerfline call`: runs any tool on JSON arguments, and prints its answer.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Result, anyhow, ensure};
use kerfline_service::jobs::{JobState, Status};
use kerfline_service::operations::{Class, Operation, StatusQuery, tool_named};
use kerfline_service::{Answer, Failure, Service};
use kerfline_store::Ticket;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::data::DataFolder;
use crate::terminal::{print_json, read_json};

/// How long each question to a job that a server has taken waits for its end.
const WAIT_SECONDS: f64 = 5.0;

#[derive(clap::Args)]
pub struct Options {
    /// Such as solve_linear
    tool: String,
    /// The arguments as JSON, or - for standard input [default: none]
    file: Option<PathBuf>,
}

pub async fn run(data: &DataFolder, options: Options) -> Result<()> {
    let operation = tool_named(&options.tool).map_err(|message| anyhow!(message))?;
    let arguments = options.file.as_deref().map_or(Ok(json!({})), read_json)?;
    let service = data.command_service()?;

    // Nothing else may ever run on this data folder.
    service.tidy().await.unwrap_or_else(|failure| failure.log());

    let answer = match call_to_end(&service, operation, arguments).await {
        Ok(answer) => answer,
        Err(failure) => {
            print_json(&failure.body())?;
            return Err(failure.into());
        }
    };
    print_json(&answer.body)?;

    if operation.class == Class::JobStart {
        ensure!(job_in(&answer)?.status == Status::Done, answer.summary);
    }
    Ok(())
}

/// A job is run to its end here, unless a server on the same data folder takes it first.
async fn call_to_end(
    service: &Arc<Service>,
    operation: &'static Operation,
    arguments: Value,
) -> Result<Answer, Failure> {
    let caller = service.accounts.local_caller().await?;
    let mut answer = service
        .call(caller.clone(), operation, arguments, None)
        .await?;
    if operation.class != Class::JobStart {
        return Ok(answer);
    }

    let job_status = tool_named("job_status").map_err(Failure::internal)?;
    loop {
        let job = job_in(&answer)?;
        if !matches!(job.status, Status::Queued | Status::Running) {
            return Ok(answer);
        }

        let ticket = Ticket {
            workspace: caller.workspace.id.clone(),
            job: job.id.clone(),
        };
        service.work_on(&ticket, None).await?;

        let query = StatusQuery {
            id: job.id,
            wait_seconds: Some(WAIT_SECONDS),
        };
        answer = service
            .call(caller.clone(), job_status, json!(query), None)
            .await?;
    }
}

fn job_in(answer: &Answer) -> Result<JobState, Failure> {
    JobState::deserialize(&answer.body).map_err(Failure::internal)
}
