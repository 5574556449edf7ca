//! The stored list of collections, by which a workspace's data is found without scanning the table.
//!
//! A collection enters itself before its first write, so no code has to list it.

use std::collections::BTreeMap;
use std::sync::PoisonError;

use serde::{Deserialize, Serialize};

use crate::{Key, PendingCleanup, Resource, SECOND_LOOK, Store, Stored, Versioned, WorkspaceId};

const CATALOGUE: &str = "collections";

/// Release 0.1.0 wrote these collections and kept no catalogue, so they count as entered. Never add a later one.
const FIRST_COLLECTIONS: [(&str, Entry); 11] = [
    ("files", Entry { has_blobs: true }),
    ("grants", Entry { has_blobs: false }),
    ("idempotency", Entry { has_blobs: false }),
    ("jobs", Entry { has_blobs: false }),
    ("keys", Entry { has_blobs: false }),
    ("log", Entry { has_blobs: false }),
    ("members", Entry { has_blobs: false }),
    ("part_shapes", Entry { has_blobs: false }),
    ("parts", Entry { has_blobs: false }),
    ("plans", Entry { has_blobs: true }),
    ("spaces", Entry { has_blobs: false }),
];

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
struct Entry {
    has_blobs: bool,
}

impl Versioned for Entry {}

impl Store {
    /// Writes at most once in a process for each collection, unless calls race.
    pub(crate) async fn enter_in_catalogue<T: Resource>(&self) -> Stored<()> {
        let entry = Entry {
            has_blobs: T::HAS_BLOBS,
        };
        let catalogued = || {
            self.catalogued
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
        };
        if FIRST_COLLECTIONS.contains(&(T::COLLECTION, entry))
            || catalogued().contains(T::COLLECTION)
        {
            return Ok(());
        }

        self.save(Key::new(CATALOGUE, T::COLLECTION), &entry, None)
            .await?;
        catalogued().insert(T::COLLECTION);
        Ok(())
    }

    /// Deletes every collection of the workspace, and leaves their blobs to the next sweep.
    pub async fn delete_collections(&self, workspace: &WorkspaceId) -> Stored<()> {
        let first = FIRST_COLLECTIONS.map(|(name, entry)| (name.to_owned(), entry));
        let mut collections = BTreeMap::from(first);
        for found in self.all::<Entry>(CATALOGUE.to_owned()).await? {
            collections.insert(found.key.name, found.value);
        }

        let mut cleanups = Vec::new();
        for (name, entry) in collections {
            self.clear(workspace.partition(&name)).await?;
            if entry.has_blobs {
                for due in [self.now(), self.now() + SECOND_LOOK] {
                    let folder = format!("{name}/{workspace}");
                    cleanups.push(PendingCleanup::new(due, folder).schedule()?);
                }
            }
        }

        self.commit(cleanups).await?;
        Ok(())
    }
}
