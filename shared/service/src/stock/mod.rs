//! A workspace's stock in storage.
//!
//! The rows lie in a few blobs, the shelves, which never change, and one small record names the current ones. A
//! change writes new shelves and then swaps that record in one commit, so it is atomic however many rows it touches.
//! A material is always on the same shelf, so a plan reads only the shelves of its own materials.

mod ledger;
mod plan_use;
mod shelves;
mod shop;

use std::sync::Arc;

use kerfline_accounts::{Accounts, Caller};
use kerfline_model::Errors;
use kerfline_stock::{Added, Stockroom};
use kerfline_store::clock::DAY;
use kerfline_store::{Blobs, Change, Condition, Resource, Seconds, Store, Versioned, WorkspaceId};
pub use ledger::{Cause, LedgerEntry};
pub(crate) use plan_use::Recorded;
use serde::{Deserialize, Serialize};
use shelves::Opened;

use crate::Result;
use crate::cleanup::Cleanup;
use crate::plans::{Batch, Plans};

/// Longer than an idempotency key lasts.
const RECEIPT_LIFE: Seconds = 2 * DAY;
const MOST_IDS_IN_RECEIPT: usize = 50;

pub(crate) struct Stockrooms {
    pub store: Store,
    pub blobs: Arc<dyn Blobs>,
    pub accounts: Accounts,
    pub cleanup: Cleanup,
    pub plans: Plans,
}

/// The call that makes a change.
#[derive(Clone, Copy)]
pub(crate) struct Author<'a> {
    pub caller: &'a Caller,
    pub serial: &'a str,
}

/// Committed with a change and named after its call, so that a retry doesn't make it again.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Receipt {
    /// Of the first rows that it was for.
    pub ids: Vec<String>,
    pub count: usize,
    /// The rows that were left out, because the store already had their ids.
    pub known: usize,
}

impl Versioned for Receipt {}

impl Resource for Receipt {
    const COLLECTION: &str = "stock_receipts";
}

impl Author<'_> {
    fn workspace(&self) -> &WorkspaceId {
        &self.caller.workspace.id
    }
}

impl Stockrooms {
    pub async fn read(&self, workspace: &WorkspaceId) -> Result<Stockroom> {
        Ok(self.open(workspace).await?.rows)
    }

    /// Makes a change by hand, once. `change` runs again if another call got in between. Gives the store as it then is.
    pub async fn edit(
        &self,
        author: Author<'_>,
        cause: Cause,
        change: impl Fn(&mut Stockroom) -> Result<Added, Errors>,
    ) -> Result<(Stockroom, Receipt)> {
        loop {
            let receipt = self.receipt(author).await?;
            let opened = self.open(author.workspace()).await?;
            if let Some(receipt) = receipt {
                return Ok((opened.rows, receipt));
            }

            let mut rows = opened.rows.clone();
            let Added { mut ids, known } = change(&mut rows)?;
            let count = ids.len();
            ids.truncate(MOST_IDS_IN_RECEIPT);
            let receipt = Receipt { ids, count, known };
            if rows == opened.rows {
                return Ok((rows, receipt));
            }

            let mut batch = Batch::default();
            let receipt_change = self.receipt_change(author, &receipt).await?;
            batch.changes.push(receipt_change);
            let entry = self.entry(author, cause, None, &opened.rows, &rows);
            if self.save(author, opened, &rows, entry, batch).await? {
                return Ok((rows, receipt));
            }
        }
    }

    /// Commits the rows with their entry in the ledger and the rest of `batch`. False if another call got in between.
    async fn save(
        &self,
        author: Author<'_>,
        opened: Opened,
        rows: &Stockroom,
        entry: LedgerEntry,
        mut batch: Batch,
    ) -> Result<bool> {
        let workspace = author.workspace();
        let number = opened.next_entry();
        let entry_change = self.entry_change(workspace, number, &entry).await?;
        batch.changes.push(entry_change);
        self.reshelve(workspace, opened, rows, &mut batch).await?;
        self.cleanup
            .commit_and_delete(batch.changes, batch.orphans)
            .await
    }

    async fn receipt(&self, author: Author<'_>) -> Result<Option<Receipt>> {
        let receipts = self.store.collection::<Receipt>(author.workspace());
        Ok(receipts.get(author.serial).await?.map(|found| found.value))
    }

    async fn receipt_change(&self, author: Author<'_>, receipt: &Receipt) -> Result<Change> {
        let receipts = self.store.collection::<Receipt>(author.workspace());
        let expires = Some(self.store.now() + RECEIPT_LIFE);
        let change = receipts.put_change(author.serial, receipt, expires, Condition::Absent);
        Ok(change.await?)
    }
}
