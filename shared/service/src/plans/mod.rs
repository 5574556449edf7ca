//! Plans once they are made: kept whole in a blob, and found through a small record.

mod checking;
mod exports;
mod given;
mod pages;
mod planner;
mod views;

pub(crate) use checking::{Verdict, verdict};
pub(crate) use given::Given;
pub(crate) use pages::Page;
pub use planner::{Planner, Planning};
pub use views::{Original, steps_of};

use kerfline_exchange::PlanDocument;
use kerfline_model::report::PlanKind;
use serde::{Deserialize, Serialize};

use crate::accounts::WorkspaceId;
use crate::clock::DAY;
use crate::loose_ends::LooseEnd;
use crate::storage::{Change, Condition, Seconds};
use crate::store::{decode, encode, is_id, put};
use crate::work::unmetered;
use crate::{Failure, Outcome, Service};

pub(crate) const PLANS: &str = "plans";
const HOSTED_LIFE: Seconds = 30 * DAY;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct PlanRecord {
    pub id: String,
    pub kind: PlanKind,
    pub name: Option<String>,
    pub summary: String,
    pub created: Seconds,
}

/// Holds the blobs of a plan or a job. The bucket expires everything under `plans/` a day after the records.
pub(crate) fn folder(workspace: &WorkspaceId, plan: &str) -> String {
    format!("{PLANS}/{workspace}/{plan}")
}

fn document_blob(workspace: &WorkspaceId, plan: &str) -> String {
    format!("{}/document.json", folder(workspace, plan))
}

impl Service {
    /// When a plan or job made now expires.
    pub(crate) fn retention_ends(&self) -> Option<Seconds> {
        self.settings.hosted.then(|| self.store.now() + HOSTED_LIFE)
    }

    /// Stores the plan, and returns its record and the change that makes it visible.
    pub(crate) async fn stage_plan(
        &self,
        workspace: &WorkspaceId,
        document: &PlanDocument,
    ) -> Outcome<(PlanRecord, Change)> {
        #[derive(Deserialize)]
        struct Heading {
            id: String,
            kind: PlanKind,
            name: Option<String>,
            summary: String,
        }
        let Heading { id, kind, name, summary } = Heading::deserialize(&document.report)?;
        self.blobs.put(&document_blob(workspace, &id), encode(document)?.into()).await?;
        let record = PlanRecord { id, kind, name, summary, created: self.store.now() };
        let publish = put(workspace.key(PLANS, &record.id), &record, self.retention_ends(), Condition::Always)?;
        Ok((record, publish))
    }

    /// The change that deletes a plan, and the blobs that go with it: its document and its exports.
    pub(crate) fn plan_removal(&self, workspace: &WorkspaceId, id: &str) -> (Change, LooseEnd) {
        let removal = Change::Delete { key: workspace.key(PLANS, id), condition: Condition::Always };
        (removal, self.blobs_of(workspace, id))
    }

    /// Those of a plan or job that is being deleted.
    pub(crate) fn blobs_of(&self, workspace: &WorkspaceId, id: &str) -> LooseEnd {
        LooseEnd { due: self.store.now(), folder: folder(workspace, id), file: None }
    }

    pub(crate) async fn find_plan(&self, workspace: &WorkspaceId, id: &str) -> Outcome<Option<PlanRecord>> {
        let found = if is_id(id) { self.store.get(&workspace.key(PLANS, id)).await? } else { None };
        Ok(found.map(|found| found.value))
    }

    pub(crate) async fn plan(&self, workspace: &WorkspaceId, id: &str) -> Outcome<PlanRecord> {
        self.find_plan(workspace, id).await?.ok_or_else(|| Failure::unknown_id("plan"))
    }

    pub(crate) async fn plan_document(&self, workspace: &WorkspaceId, plan: &PlanRecord) -> Outcome<PlanDocument> {
        let stored = self.blob(&document_blob(workspace, &plan.id)).await?;
        unmetered(move || decode(&stored)).await
    }
}
