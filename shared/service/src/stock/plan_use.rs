//! Recording what a plan has reserved and cut, in the same commit as the rows that this changes.

use kerfline_accounts::quota::free_bytes;
use kerfline_model::plan::AnyPlan;
use kerfline_stock::{Action, Demand, EarlierPlan, LayoutCount, Progress, Row, Stockroom, Taken};
use kerfline_store::{
    Change, Collection, Condition, Found, PendingCleanup, Resource, Versioned, WorkspaceId,
};
use serde::{Deserialize, Serialize};

use super::shelves::{MOST_READS, Opened, Shelf, unreadable};
use super::{Author, Cause, Receipt, Stockrooms};
use crate::plans::{Batch, kept_folder};
use crate::{Failure, Result};

/// Named after its plan, from the first time that the plan is reserved or cut.
#[derive(Clone, Default, Serialize, Deserialize)]
struct PlanUse {
    progress: Progress,
    /// The rows that it has cut from.
    taken: Option<Shelf>,
    /// What the plan counts for in the quota, where it would otherwise have expired.
    kept_bytes: i64,
    /// The last plan to be reserved or cut that continues it. One that is cut is not displaced by a reservation.
    continued_by: Option<String>,
}

impl Versioned for PlanUse {}

impl Resource for PlanUse {
    const COLLECTION: &str = "stock_plans";
}

/// A plan's progress, and the store, as they now are.
pub(crate) struct Recorded {
    pub progress: Progress,
    pub rows: Stockroom,
    /// The earlier plans whose reservations this call ended.
    pub released: Vec<String>,
}

/// All that an action on a plan starts from.
struct PlanAndStore {
    opened: Opened,
    found: Option<Found<PlanUse>>,
    taken: Taken,
}

impl Stockrooms {
    fn uses<'a>(&'a self, workspace: &'a WorkspaceId) -> Collection<'a, PlanUse> {
        self.store.collection(workspace)
    }

    /// Empty for a plan that was never reserved or cut.
    async fn use_of(&self, workspace: &WorkspaceId, plan: &str) -> Result<PlanUse> {
        let found = self.uses(workspace).get(plan).await?;
        Ok(found.map(|found| found.value).unwrap_or_default())
    }

    pub async fn progress(&self, workspace: &WorkspaceId, plan: &str) -> Result<Progress> {
        Ok(self.use_of(workspace, plan).await?.progress)
    }

    /// The plan that continues this one, if that holds stock or has been cut from.
    pub async fn successor(&self, workspace: &WorkspaceId, plan: &str) -> Result<Option<String>> {
        let Some(later) = self.use_of(workspace, plan).await?.continued_by else {
            return Ok(None);
        };
        let progress = self.progress(workspace, &later).await?;
        Ok((progress.holds_stock() || !progress.cut.is_empty()).then_some(later))
    }

    pub(super) async fn earlier_plan(
        &self,
        workspace: &WorkspaceId,
        plan: AnyPlan,
    ) -> Result<EarlierPlan> {
        let plan_use = self.use_of(workspace, plan.id()).await?;
        let mut continued_by = plan_use.continued_by;
        if let Some(later) = &continued_by
            && self.progress(workspace, later).await?.cut.is_empty()
        {
            continued_by = None;
        }
        Ok(EarlierPlan {
            plan,
            progress: plan_use.progress,
            continued_by,
        })
    }

    pub async fn record(
        &self,
        author: Author<'_>,
        demand: &Demand,
        action: Action,
        layouts: Option<&[LayoutCount]>,
    ) -> Result<Recorded> {
        let workspace = author.workspace();
        loop {
            let is_done = self.receipt(author).await?.is_some();
            let PlanAndStore {
                opened,
                found,
                mut taken,
            } = self.read_plan_and_store(workspace, &demand.plan).await?;
            let condition = Condition::as_read(found.as_ref());
            let mut plan_use = found.map(|found| found.value).unwrap_or_default();

            let progress = plan_use.progress.after(action, layouts, demand)?;
            if is_done || progress == plan_use.progress {
                return Ok(Recorded {
                    progress: plan_use.progress,
                    rows: opened.rows,
                    released: Vec::new(),
                });
            }

            let mut batch = Batch::default();
            let mut rows = opened.rows.clone();
            let mut released = Vec::new();
            if matches!(action, Action::Reserve | Action::Cut) {
                released = self
                    .take_over(workspace, demand, action, &mut rows, &mut batch)
                    .await?;
            }

            let steps = [&plan_use.progress, &progress];
            let settled = rows.settle(demand, steps, &mut taken, author.caller.workspace.unit);
            // Another call may have recorded this plan between the reading of its progress and of the rows.
            if settled.is_err()
                && self.progress(workspace, &demand.plan).await? != plan_use.progress
            {
                continue;
            }
            settled?;

            if progress.cut != plan_use.progress.cut {
                let taken: Vec<&Row> = taken.rows().collect();
                let old = plan_use.taken.take();
                plan_use.taken = self
                    .replace_shelf(workspace, old, &taken, &mut batch)
                    .await?;
            }
            plan_use.progress = progress.clone();
            self.keep_plan(author, &demand.plan, &mut plan_use, &mut batch)
                .await?;

            let uses = self.uses(workspace);
            let use_change = uses
                .put_change(&demand.plan, &plan_use, None, condition)
                .await?;
            let receipt_change = self.receipt_change(author, &Receipt::default()).await?;
            batch.changes.extend([use_change, receipt_change]);

            let entry = self.entry(
                author,
                action.into(),
                Some(&demand.plan),
                &opened.rows,
                &rows,
            );
            if self.save(author, opened, &rows, entry, batch).await? {
                return Ok(Recorded {
                    progress,
                    rows,
                    released,
                });
            }
        }
    }

    /// Releases what a plan holds. Gives what must be committed with its deletion, which then fails if the plan has
    /// been recorded again meanwhile. Its offcuts and its entries in the ledger stay.
    pub async fn prepare_deletion(&self, author: Author<'_>, plan: &str) -> Result<Batch> {
        let workspace = author.workspace();
        let uses = self.uses(workspace);
        while let Some(mut found) = uses.get(plan).await? {
            if !found.value.progress.holds_stock() {
                return self.deletion_batch(workspace, found).await;
            }

            let opened = self.open(workspace).await?;
            let mut rows = opened.rows.clone();
            rows.release(plan);
            found.value.progress.reserved.clear();
            let mut batch = Batch::default();
            batch.changes.push(found.rewrite(None)?);
            let entry = self.entry(author, Cause::Release, Some(plan), &opened.rows, &rows);
            self.save(author, opened, &rows, entry, batch).await?;
        }

        let mut batch = Batch::default();
        batch.changes.push(Change::Delete {
            key: uses.key(plan),
            condition: Condition::Absent,
        });
        Ok(batch)
    }

    async fn deletion_batch(
        &self,
        workspace: &WorkspaceId,
        found: Found<PlanUse>,
    ) -> Result<Batch> {
        let mut batch = Batch::default();
        batch.changes.push(found.deletion());
        self.replace_shelf(workspace, found.value.taken, &[], &mut batch)
            .await?;
        if found.value.kept_bytes > 0 {
            let folder = kept_folder(workspace, &found.key.name);
            batch
                .changes
                .push(free_bytes(workspace, found.value.kept_bytes));
            batch
                .orphans
                .push(PendingCleanup::new(self.store.now(), folder));
        }
        Ok(batch)
    }

    /// The plan's record is read first, so the rows are never older than it.
    async fn read_plan_and_store(
        &self,
        workspace: &WorkspaceId,
        plan: &str,
    ) -> Result<PlanAndStore> {
        for _ in 0..MOST_READS {
            let found = self.uses(workspace).get(plan).await?;
            let taken = match found.as_ref().and_then(|found| found.value.taken.as_ref()) {
                Some(shelf) => self.read_shelf(shelf).await?,
                None => Some(Vec::new()),
            };
            if let Some(taken) = taken {
                return Ok(PlanAndStore {
                    opened: self.open(workspace).await?,
                    found,
                    taken: taken.into_iter().collect(),
                });
            }
        }
        Err(unreadable())
    }

    /// Ends the reservations of the plans that this one continues, and gives their ids.
    async fn take_over(
        &self,
        workspace: &WorkspaceId,
        demand: &Demand,
        action: Action,
        rows: &mut Stockroom,
        batch: &mut Batch,
    ) -> Result<Vec<String>> {
        let uses = self.uses(workspace);
        let mut released = Vec::new();
        for plan in &demand.continues {
            let Some(mut found) = uses.get(plan).await? else {
                continue;
            };
            if found.value.progress.holds_stock() {
                rows.release(plan);
                found.value.progress.reserved.clear();
                released.push(plan.clone());
            }
            let is_displaced = match &found.value.continued_by {
                Some(other) if action != Action::Cut => {
                    self.progress(workspace, other).await?.cut.is_empty()
                }
                _ => true,
            };
            if is_displaced {
                found.value.continued_by = Some(demand.plan.clone());
            }
            batch.changes.push(found.rewrite(None)?);
        }
        Ok(released)
    }

    /// Keeps the plan from expiring, and makes the commit fail if it has been deleted.
    async fn keep_plan(
        &self,
        author: Author<'_>,
        plan: &str,
        plan_use: &mut PlanUse,
        batch: &mut Batch,
    ) -> Result<()> {
        let workspace = author.workspace();
        let found = self.plans.records(workspace).get(plan).await?;
        let mut record = found.ok_or_else(|| Failure::unknown_id("plan"))?;

        if self.plans.hosted && !record.value.is_kept {
            let owner = self.uses(workspace).key(plan);
            plan_use.kept_bytes = self.plans.copy_to_keep(workspace, plan, owner).await?;
            let counted = self
                .accounts
                .reserve_bytes(author.caller, plan_use.kept_bytes);
            batch.changes.push(counted.await?);
            record.value.is_kept = true;
        }
        batch.changes.push(record.rewrite(None)?);
        Ok(())
    }
}
