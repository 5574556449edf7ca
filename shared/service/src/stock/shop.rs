//! Looks up what a request's `from_stock` and `continues` ask for.

use std::collections::BTreeSet;

use kerfline_model::plan::{AnyPlan, PlanKind};
use kerfline_model::{Pointer, name_key, with_plan};
use kerfline_stock::{MOST_EARLIER_PLANS, Row, Shop, Wishes};
use kerfline_store::WorkspaceId;
use serde_json::Value;

use super::Stockrooms;
use super::shelves::shelf_of;
use crate::jobs::Jobs;
use crate::{Failure, Result};

impl Stockrooms {
    /// Reads nothing for a request that asks for neither. `at` is where the request is in the call.
    pub async fn shop_for(
        &self,
        jobs: &Jobs,
        workspace: &WorkspaceId,
        kind: PlanKind,
        request: &Value,
        at: &Pointer,
    ) -> Result<Shop> {
        let Some(wishes) = Wishes::of(kind, request) else {
            return Ok(Shop::default());
        };

        let mut earlier = Vec::new();
        if let Some(id) = &wishes.continues {
            let found = jobs.plan_of(workspace, id).await;
            let latest = found.map_err(|failure| pointing_at(failure, at.join("continues")))?;
            let mut next = Some(latest);
            while let Some(record) = next.take().filter(|_| earlier.len() < MOST_EARLIER_PLANS) {
                let plan = self.plans.document(workspace, &record).await?;
                if let Some(before) = plan_before(&plan) {
                    next = self.plans.find(workspace, &before).await?;
                }
                earlier.push(self.earlier_plan(workspace, plan).await?);
            }
        }

        let rows = self.rows_for(workspace, &wishes).await?;
        Ok(Shop { rows, earlier })
    }

    /// Where the store lacks a material, all of it is read, so that a refusal can say which was meant.
    async fn rows_for(&self, workspace: &WorkspaceId, wishes: &Wishes) -> Result<Vec<Row>> {
        let keys = wishes.materials.iter().map(String::as_str).chain([""]);
        let shelves: BTreeSet<u8> = keys.map(shelf_of).collect();
        let (_, rows) = self.read_shelves(workspace, Some(&shelves)).await?;

        let names: BTreeSet<&str> = rows
            .iter()
            .map(|row| row.material.name.as_deref().unwrap_or(""))
            .collect();
        let found: BTreeSet<String> = names.into_iter().map(name_key).collect();
        let has_all = found.contains("")
            || (!wishes.materials.is_empty() && wishes.materials.is_subset(&found));
        if has_all || !wishes.from_stock {
            return Ok(rows);
        }
        Ok(self.read_shelves(workspace, None).await?.1)
    }
}

fn plan_before(plan: &AnyPlan) -> Option<String> {
    with_plan!(plan, plan => plan.first_step().job.settings.continues.first().cloned())
}

fn pointing_at(mut failure: Failure, at: Pointer) -> Failure {
    if let Failure::Refused(refusal) = &mut failure {
        for problem in &mut refusal.errors {
            problem.path = at.clone();
            problem.fix = None;
        }
    }
    failure
}
