//! What the portal keeps between one page and the next: the state of a form, or a file that was dropped on it.
//!
//! A draft never changes. Drafts are outside a workspace's quota, so only its latest are kept.

use bytes::Bytes;
use kerfline_accounts::limits::MB;
use kerfline_store::clock::DAY;
use kerfline_store::{
    Condition, MOST_CHANGES, PendingCleanup, Resource, Seconds, Versioned, WorkspaceId, is_id,
};
use serde::{Deserialize, Serialize};

use crate::{Result, Service};

pub const DRAFT_LIFE: Seconds = 30 * DAY;
const MOST_DRAFTS: usize = 500;
const MOST_BYTES: u64 = 100 * MB;
/// Each takes one change, beside those of the index and of the new draft's expiry.
const MOST_DROPPED_AT_ONCE: usize = MOST_CHANGES - 2;
const INDEX_ID: &str = "index";

/// A workspace's drafts, oldest first.
#[derive(Default, Serialize, Deserialize)]
struct Index(Vec<Entry>);

#[derive(Serialize, Deserialize)]
struct Entry {
    id: String,
    bytes: u64,
    made: Seconds,
}

impl Versioned for Index {}

impl Resource for Index {
    const COLLECTION: &str = "drafts";
    const HAS_BLOBS: bool = true;
}

impl Index {
    /// Takes out the drafts that are past a limit.
    fn drop_oldest(&mut self, now: Seconds) -> Vec<Entry> {
        let mut bytes = 0;
        let is_kept = |entry: &&Entry| {
            bytes += entry.bytes;
            bytes <= MOST_BYTES && entry.made + DRAFT_LIFE > now
        };
        let newest = self.0.iter().rev().take(MOST_DRAFTS);
        let kept = newest.take_while(is_kept).count();

        let dropped = (self.0.len() - kept).min(MOST_DROPPED_AT_ONCE);
        self.0.drain(..dropped).collect()
    }
}

fn folder(workspace: &WorkspaceId, id: &str) -> String {
    format!("{}/{workspace}/{id}", Index::COLLECTION)
}

fn blob_name(workspace: &WorkspaceId, id: &str) -> String {
    format!("{}/content", folder(workspace, id))
}

impl Service {
    /// Gives the new draft's id.
    pub async fn keep_draft(&self, workspace: &WorkspaceId, content: Bytes) -> Result<String> {
        let id = self.store.new_serial()?;

        // The index comes first, so that no blob is ever without an owner.
        while !self.list_draft(workspace, &id, content.len()).await? {}
        self.blobs.put(&blob_name(workspace, &id), content).await?;
        Ok(id)
    }

    /// Takes an id as a browser sent it.
    pub async fn draft(&self, workspace: &WorkspaceId, id: &str) -> Result<Option<Bytes>> {
        let is_fresh = self.store.age_of(id).is_some_and(|age| age < DRAFT_LIFE);
        if !is_id(id) || !is_fresh {
            return Ok(None);
        }
        Ok(self.blobs.get(&blob_name(workspace, id)).await?)
    }

    /// False if another call changed the index in between.
    async fn list_draft(&self, workspace: &WorkspaceId, id: &str, bytes: usize) -> Result<bool> {
        let now = self.store.now();
        let indexes = self.store.collection::<Index>(workspace);
        let found = indexes.get(INDEX_ID).await?;
        let condition = Condition::as_read(found.as_ref());
        let mut index = found.map(|found| found.value).unwrap_or_default();

        index.0.push(Entry {
            id: id.to_owned(),
            bytes: bytes as u64,
            made: now,
        });
        let cleanup = |entry: Entry| PendingCleanup::new(now, folder(workspace, &entry.id));
        let orphans = index.drop_oldest(now).into_iter().map(cleanup).collect();

        let change = indexes.put_change(INDEX_ID, &index, None, condition);
        let mut changes = vec![change.await?];

        // A bucket expires old drafts by itself.
        if !self.settings.hosted {
            let expiry = PendingCleanup::new(now + DRAFT_LIFE, folder(workspace, id));
            changes.push(expiry.schedule()?);
        }
        self.cleanup.commit_and_delete(changes, orphans).await
    }
}
