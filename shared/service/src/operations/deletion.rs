//! Deleting plans and jobs.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::row::{Plain, Reply};

use crate::plans::Batch;
use crate::{Call, Result};

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Target {
    pub id: String,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Deleted {
    /// The id that is gone.
    pub deleted: String,
}

impl Reply for Deleted {
    fn summary(&self) -> String {
        format!("Deleted {}", self.deleted)
    }
}

pub(super) async fn delete_plan(
    call: Call,
    Plain(Target { id }): Plain<Target>,
) -> Result<Deleted> {
    let service = &call.service;
    loop {
        let batch = service.stock.prepare_deletion(call.author(), &id).await?;
        if service
            .jobs
            .delete_plan(call.workspace(), &id, batch)
            .await?
        {
            return Ok(Deleted { deleted: id });
        }
    }
}

pub(super) async fn delete_job(call: Call, Plain(Target { id }): Plain<Target>) -> Result<Deleted> {
    let service = &call.service;
    let ticket = call.ticket(id.clone());
    loop {
        let job = service.jobs.records.find(&ticket).await?;
        let batch = match job.and_then(|job| job.value.state.plan_id) {
            Some(plan) => service.stock.prepare_deletion(call.author(), &plan).await?,
            None => Batch::default(),
        };
        if service.jobs.delete(&ticket, batch).await? {
            return Ok(Deleted { deleted: id });
        }
    }
}
