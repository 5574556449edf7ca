//! The ledger: an entry for every change to a store, which is never altered or removed.

use kerfline_stock::{Action, Movement, Stockroom};
use kerfline_store::clock::timestamp;
use kerfline_store::{Change, Condition, Order, Resource, Versioned, WorkspaceId};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Author, Stockrooms};
use crate::Result;

/// Keeps an entry small, and a page of them.
const MOST_MOVEMENTS: usize = 100;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Cause {
    Add,
    Correct,
    Delete,
    Reserve,
    Release,
    Cut,
    Undo,
}

impl From<Action> for Cause {
    fn from(action: Action) -> Cause {
        match action {
            Action::Reserve => Cause::Reserve,
            Action::Release => Cause::Release,
            Action::Cut => Cause::Cut,
            Action::Undo => Cause::Undo,
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct LedgerEntry {
    pub created_at: String,
    pub action: Cause,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub plan: Option<String>,
    pub rows_changed: usize,
    /// The first 100 of those rows.
    pub movements: Vec<Movement>,
}

impl Versioned for LedgerEntry {}

impl Resource for LedgerEntry {
    const COLLECTION: &str = "stock_ledger";
    const ORDER: Order = Order::NewestFirst;
}

impl Stockrooms {
    pub(super) fn entry(
        &self,
        author: Author<'_>,
        action: Cause,
        plan: Option<&str>,
        before: &Stockroom,
        after: &Stockroom,
    ) -> LedgerEntry {
        let mut movements = after.movements_since(before, author.caller.workspace.unit);
        let rows_changed = movements.len();
        movements.truncate(MOST_MOVEMENTS);
        LedgerEntry {
            created_at: timestamp(self.store.now()),
            action,
            plan: plan.map(str::to_owned),
            rows_changed,
            movements,
        }
    }

    pub(super) async fn entry_change(
        &self,
        workspace: &WorkspaceId,
        number: u64,
        entry: &LedgerEntry,
    ) -> Result<Change> {
        let ledger = self.store.collection::<LedgerEntry>(workspace);
        let id = format!("{number:012}");
        Ok(ledger
            .put_change(&id, entry, None, Condition::Absent)
            .await?)
    }
}
