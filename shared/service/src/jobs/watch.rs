//! What a caller does with a job: wait for it, or stop it.

use std::time::Duration;

use kerfline_accounts::Caller;
use kerfline_store::{Condition, Key, Seconds, Ticket, Versioned, WorkspaceId, delete, put};
use serde::{Deserialize, Serialize};
use tokio::time::{Instant, timeout_at};

use super::{JobState, Jobs, Status};
use crate::Result;

/// A job that ends in another process is noticed within this.
const POLL: Duration = Duration::from_millis(500);
const WAITING: &str = "waiting";
/// A slot outlasts its wait by this much, since both the clock and the wait are rounded down to whole seconds.
const SLOT_MARGIN: Seconds = 2;
/// Long enough for a worker's next heartbeat, and to check and store a large plan.
const STOP_WAIT: Duration = Duration::from_secs(5);

/// Stands for one call that is waiting. It expires by itself should that call die.
#[derive(Serialize, Deserialize)]
struct WaitingCall;

impl Versioned for WaitingCall {}

impl Jobs {
    /// The job once it has ended, or as it is after `wait`. A workspace's waiting calls are limited; others don't wait.
    pub async fn watch(
        &self,
        caller: &Caller,
        ticket: &Ticket,
        wait: Duration,
    ) -> Result<JobState> {
        let state = self.look_at(ticket).await?;
        if state.has_ended() || wait.is_zero() {
            return Ok(state);
        }
        let Some(most) = caller.limits.waiting_calls else {
            return self.wait_for(ticket, wait).await;
        };
        let Some(slot) = self.take_slot(&ticket.workspace, most, wait).await? else {
            return Ok(state);
        };

        let state = self.wait_for(ticket, wait).await;
        self.store.commit([delete(slot)]).await?;
        state
    }

    /// A job that no worker has yet is run here, for just long enough to have a plan, unless the server is busy.
    pub async fn stop(
        &self,
        caller: &Caller,
        ticket: &Ticket,
        deadline: Option<std::time::Instant>,
    ) -> Result<JobState> {
        loop {
            let mut job = self.records.get(ticket).await?;
            if job.value.state.has_ended() {
                return Ok(job.value.state);
            }

            job.value.is_stopped = true;
            if self.records.write(&job).await? {
                if job.value.state.status == Status::Queued && self.workers.slots.is_any_free() {
                    self.work_on(ticket, deadline).await?;
                }
                return self.watch(caller, ticket, STOP_WAIT).await;
            }
        }
    }

    async fn look_at(&self, ticket: &Ticket) -> Result<JobState> {
        let job = self.records.get(ticket).await?;
        if !job.value.is_overdue(self.store.now()) {
            return Ok(job.value.state);
        }
        self.revive(ticket, job).await?;
        Ok(self.records.get(ticket).await?.value.state)
    }

    async fn wait_for(&self, ticket: &Ticket, wait: Duration) -> Result<JobState> {
        let end = Instant::now() + wait;
        loop {
            let ended_here = self.job_ended.notified();
            let state = self.look_at(ticket).await?;
            if state.has_ended() || Instant::now() >= end {
                return Ok(state);
            }
            timeout_at(end.min(Instant::now() + POLL), ended_here)
                .await
                .ok();
        }
    }

    /// Takes one of the workspace's `most` slots for waiting calls, if any is free.
    async fn take_slot(
        &self,
        workspace: &WorkspaceId,
        most: u32,
        wait: Duration,
    ) -> Result<Option<Key>> {
        let partition = workspace.partition(WAITING);
        let taken = self.store.all::<WaitingCall>(partition).await?;
        for number in 0..most {
            let slot = workspace.key(WAITING, number.to_string());
            if taken.iter().any(|found| found.key == slot) {
                continue;
            }

            let expires = self.store.now() + wait.as_secs() as Seconds + SLOT_MARGIN;
            let take = put(slot.clone(), &WaitingCall, Some(expires), Condition::Absent)?;
            match self.store.commit([take]).await {
                Err(cause) if cause.is_disk_full() => break,
                Err(cause) => return Err(cause.into()),
                Ok(true) => return Ok(Some(slot)),
                Ok(false) => {}
            }
        }
        Ok(None)
    }
}
