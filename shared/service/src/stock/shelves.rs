//! Reading and replacing the blobs that hold a store's rows.

use std::collections::{BTreeMap, BTreeSet};

use futures::future::try_join_all;
use kerfline_accounts::limits::MB;
use kerfline_model::plan::short_id;
use kerfline_model::{Pointer, Problem, name_key, words};
use kerfline_stock::{Row, Stockroom};
use kerfline_store::{
    Condition, Found, PendingCleanup, Resource, SECOND_LOOK, Versioned, WorkspaceId, decode, encode,
};
use serde::{Deserialize, Serialize};

use super::Stockrooms;
use crate::plans::Batch;
use crate::work::as_side_work;
use crate::{Failure, Result};

/// Replacing one takes two changes of a commit. Stored rows depend on this number.
const SHELVES: u8 = 16;
const HEAD: &str = "head";
/// Only remnants with very many corners come near this.
const MOST_BYTES: u64 = 32 * MB;
/// A shelf is missing only if it was replaced while it was being read.
pub(super) const MOST_READS: usize = 20;

#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Head {
    /// How many the ledger has.
    entries: u64,
    /// By number. An empty shelf has no blob.
    shelves: BTreeMap<u8, Shelf>,
}

impl Versioned for Head {}

impl Resource for Head {
    const COLLECTION: &str = "stock";
    const HAS_BLOBS: bool = true;
}

/// A blob of rows, alone in its folder.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Shelf {
    folder: String,
    bytes: u64,
}

#[derive(Serialize, Deserialize)]
struct StoredRows(Vec<Row>);

impl Versioned for StoredRows {}

/// The whole store as it was at one moment.
pub(super) struct Opened {
    head: Option<Found<Head>>,
    pub rows: Stockroom,
}

impl Opened {
    pub fn next_entry(&self) -> u64 {
        self.head.as_ref().map_or(0, |head| head.value.entries) + 1
    }
}

impl Shelf {
    fn blob(&self) -> String {
        format!("{}/rows.json", self.folder)
    }
}

/// The shelf of the material with this key. Rows that name no material have the key "".
pub(super) fn shelf_of(key: &str) -> u8 {
    short_id(key).bytes().fold(0, u8::wrapping_add) % SHELVES
}

fn by_shelf(rows: &Stockroom) -> BTreeMap<u8, Vec<&Row>> {
    let mut numbers: BTreeMap<&str, u8> = BTreeMap::new();
    let mut shelves: BTreeMap<u8, Vec<&Row>> = BTreeMap::new();
    for row in rows.rows() {
        let name = row.material.name.as_deref().unwrap_or_default();
        let number = numbers
            .entry(name)
            .or_insert_with(|| shelf_of(&name_key(name)));
        shelves.entry(*number).or_default().push(row);
    }
    shelves
}

pub(super) fn unreadable() -> Failure {
    Failure::internal("a blob of stock is missing")
}

impl Stockrooms {
    pub(super) async fn open(&self, workspace: &WorkspaceId) -> Result<Opened> {
        let (head, rows) = self.read_shelves(workspace, None).await?;
        Ok(Opened {
            head,
            rows: rows.into_iter().collect(),
        })
    }

    /// The rows of the `wanted` shelves, or of all.
    pub(super) async fn read_shelves(
        &self,
        workspace: &WorkspaceId,
        wanted: Option<&BTreeSet<u8>>,
    ) -> Result<(Option<Found<Head>>, Vec<Row>)> {
        for _ in 0..MOST_READS {
            let head = self.store.collection::<Head>(workspace).get(HEAD).await?;
            let mut reads = Vec::new();
            for (number, shelf) in head.iter().flat_map(|head| &head.value.shelves) {
                if wanted.is_none_or(|wanted| wanted.contains(number)) {
                    reads.push(self.read_shelf(shelf));
                }
            }

            let shelves: Option<Vec<Vec<Row>>> = try_join_all(reads).await?.into_iter().collect();
            if let Some(shelves) = shelves {
                return Ok((head, shelves.into_iter().flatten().collect()));
            }
        }
        Err(unreadable())
    }

    /// `None` if it has been replaced.
    pub(super) async fn read_shelf(&self, shelf: &Shelf) -> Result<Option<Vec<Row>>> {
        let Some(blob) = self.blobs.get(&shelf.blob()).await? else {
            return Ok(None);
        };
        as_side_work(move || Ok(Some(decode::<StoredRows>(&blob)?.0))).await
    }

    /// Writes the shelves that differ, and adds the swap to `batch`.
    pub(super) async fn reshelve(
        &self,
        workspace: &WorkspaceId,
        opened: Opened,
        rows: &Stockroom,
        batch: &mut Batch,
    ) -> Result<()> {
        let condition = Condition::as_read(opened.head.as_ref());
        let entries = opened.next_entry();
        let mut head = opened.head.map(|head| head.value).unwrap_or_default();
        head.entries = entries;
        let bytes_of = |head: &Head| head.shelves.values().map(|it| it.bytes).sum::<u64>();
        let bytes_before = bytes_of(&head);

        let before = by_shelf(&opened.rows);
        let after = by_shelf(rows);
        for number in 0..SHELVES {
            if before.get(&number) != after.get(&number) {
                let old = head.shelves.remove(&number);
                let rows = after.get(&number).map_or(&[][..], Vec::as_slice);
                let new = self.replace_shelf(workspace, old, rows, batch).await?;
                head.shelves.extend(new.map(|shelf| (number, shelf)));
            }
        }

        if bytes_of(&head) > MOST_BYTES.max(bytes_before) {
            let message = format!(
                "The store's rows would pass {}. Delete remnants that you no longer keep.",
                words::bytes(MOST_BYTES)
            );
            return Err(Problem::invalid("over_limit", Pointer::ROOT, message).into());
        }

        let heads = self.store.collection::<Head>(workspace);
        batch
            .changes
            .push(heads.put_change(HEAD, &head, None, condition).await?);
        Ok(())
    }

    /// Stores the rows, if there are any. Committing `batch` deletes the old blob; otherwise the sweep deletes the new.
    pub(super) async fn replace_shelf(
        &self,
        workspace: &WorkspaceId,
        old: Option<Shelf>,
        rows: &[&Row],
        batch: &mut Batch,
    ) -> Result<Option<Shelf>> {
        let now = self.store.now();
        batch
            .orphans
            .extend(old.map(|old| PendingCleanup::new(now, old.folder)));
        if rows.is_empty() {
            return Ok(None);
        }

        let rows = StoredRows(rows.iter().copied().cloned().collect());
        let content = as_side_work(move || Ok(encode(&rows)?)).await?;
        let shelf = Shelf {
            folder: format!(
                "{}/{workspace}/{}",
                Head::COLLECTION,
                self.store.new_serial()?
            ),
            bytes: content.len() as u64,
        };

        let pending = PendingCleanup::new(now + SECOND_LOOK, shelf.folder.clone());
        self.store.commit([pending.schedule()?]).await?;
        self.blobs.put(&shelf.blob(), content.into()).await?;
        batch.changes.push(pending.cancel());
        Ok(Some(shelf))
    }
}
