//! Typed, versioned documents and counters on top of [`Records`].

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex};

use crate::clock::Clock;
use crate::{
    Change, Condition, Key, Listing, MOST_CHANGES, MOST_COMMIT_BYTES, Record, Records, Seconds,
    Stored, Versioned, decode, encode, random_hex,
};

/// The most records that one read of a long listing asks for.
const LARGEST_BATCH: usize = 500;
/// A serial starts with its time in milliseconds, in so many hexadecimal digits.
const TIME_DIGITS: usize = 12;

#[derive(Clone)]
pub struct Store {
    records: Arc<dyn Records>,
    pub clock: Arc<dyn Clock>,
    /// The collections that this process has entered in the catalogue.
    pub(crate) catalogued: Arc<Mutex<BTreeSet<&'static str>>>,
}

/// A document as it was read.
#[derive(Clone, Debug)]
pub struct Found<T> {
    pub key: Key,
    pub value: T,
    revision: String,
}

impl<T: Versioned> Found<T> {
    fn decode(record: Record) -> Stored<Found<T>> {
        Ok(Found {
            value: decode(record.body.as_bytes())?,
            key: record.key,
            revision: record.revision,
        })
    }

    /// Holds while nobody has written the document since.
    pub fn unchanged(&self) -> Condition {
        Condition::Revision(self.revision.clone())
    }

    /// The change that stores `value` as it now is, unless someone else has written the document since.
    pub fn rewrite(&self, expires: Option<Seconds>) -> Stored<Change> {
        put(self.key.clone(), &self.value, expires, self.unchanged())
    }

    /// The change that deletes the document, unless someone else has written it since.
    pub fn deletion(&self) -> Change {
        Change::Delete {
            key: self.key.clone(),
            condition: self.unchanged(),
        }
    }
}

impl Condition {
    /// Holds while a key is as a read found it: with that very document, or with none.
    pub fn as_read<T: Versioned>(found: Option<&Found<T>>) -> Condition {
        found.map_or(Condition::Absent, Found::unchanged)
    }
}

/// The change that stores a document.
pub fn put<T: Versioned>(
    key: Key,
    value: &T,
    expires: Option<Seconds>,
    condition: Condition,
) -> Stored<Change> {
    Ok(Change::Put {
        key,
        body: encode(value)?,
        revision: random_hex::<8>()?,
        expires,
        condition,
    })
}

/// The change that deletes whatever is at the key.
pub fn delete(key: Key) -> Change {
    Change::Delete {
        key,
        condition: Condition::Always,
    }
}

/// The change that adds to a counter that never expires, on condition that the sum is at most `ceiling`.
pub fn add(key: Key, amount: i64, ceiling: Option<i64>) -> Change {
    Change::Add {
        key,
        amount,
        ceiling,
        expires: None,
    }
}

impl Store {
    pub fn new(records: Arc<dyn Records>, clock: Arc<dyn Clock>) -> Store {
        Store {
            records,
            clock,
            catalogued: Arc::default(),
        }
    }

    pub fn now(&self) -> Seconds {
        self.clock.now().timestamp()
    }

    /// Serials are unique, and sort in order of time.
    pub fn new_serial(&self) -> Stored<String> {
        let milliseconds = self.clock.now().timestamp_millis();
        Ok(format!(
            "{milliseconds:0TIME_DIGITS$x}{}",
            random_hex::<6>()?
        ))
    }

    /// How long ago a serial was made. `None` if the text doesn't start as a serial does.
    pub fn age_of(&self, serial: &str) -> Option<Seconds> {
        let milliseconds = i64::from_str_radix(serial.get(..TIME_DIGITS)?, 16).ok()?;
        Some(self.now() - milliseconds / 1000)
    }

    pub async fn get<T: Versioned>(&self, key: &Key) -> Stored<Option<Found<T>>> {
        let record = self.records.get(key, self.now()).await?;
        record.map(Found::decode).transpose()
    }

    /// Whether there is a record of any type and version at the key.
    pub async fn exists(&self, key: &Key) -> Stored<bool> {
        Ok(self.records.get(key, self.now()).await?.is_some())
    }

    pub async fn count(&self, key: &Key) -> Stored<i64> {
        let counter = self.records.get(key, self.now()).await?;
        Ok(counter.map_or(0, |counter| counter.count))
    }

    pub async fn list<T: Versioned>(&self, listing: &Listing) -> Stored<Vec<Found<T>>> {
        let records = self.records.list(listing, self.now()).await?;
        records.into_iter().map(Found::decode).collect()
    }

    pub async fn all<T: Versioned>(&self, partition: String) -> Stored<Vec<Found<T>>> {
        let listing = Listing {
            partition,
            limit: usize::MAX,
            ..Listing::default()
        };
        self.matching(listing, |_| true).await
    }

    /// The listing's first `limit` documents that are `wanted`.
    pub(crate) async fn matching<T: Versioned>(
        &self,
        mut listing: Listing,
        wanted: impl Fn(&T) -> bool,
    ) -> Stored<Vec<Found<T>>> {
        let most = listing.limit;
        listing.limit = most.min(LARGEST_BATCH);

        let mut kept = Vec::new();
        loop {
            let batch: Vec<Found<T>> = self.list(&listing).await?;
            let is_last = batch.len() < listing.limit;
            listing.after = batch.last().map(|found| found.key.name.clone());

            kept.extend(batch.into_iter().filter(|found| wanted(&found.value)));
            kept.truncate(most);
            if is_last || kept.len() == most {
                return Ok(kept);
            }
        }
    }

    /// Makes all the changes or none. False means that a condition failed.
    ///
    /// Changes to counters alone are passed over when the disk is full. Every call is counted before it is served, so
    /// nothing could otherwise be read or deleted.
    pub async fn commit(&self, changes: impl Into<Vec<Change>>) -> Stored<bool> {
        let changes = changes.into();
        let only_counts = changes.iter().all(|it| matches!(it, Change::Add { .. }));
        match self.records.commit(changes, self.now()).await {
            Err(cause) if only_counts && cause.is_disk_full() => Ok(true),
            outcome => outcome,
        }
    }

    /// Stores a document, in place of any that is at the key.
    pub async fn save<T: Versioned>(
        &self,
        key: Key,
        value: &T,
        expires: Option<Seconds>,
    ) -> Stored<()> {
        self.commit([put(key, value, expires, Condition::Always)?])
            .await?;
        Ok(())
    }

    /// Deletes every record of a partition.
    pub(crate) async fn clear(&self, partition: String) -> Stored<()> {
        let listing = Listing {
            partition,
            limit: MOST_CHANGES,
            ..Listing::default()
        };
        loop {
            let batch = self.records.list(&listing, self.now()).await?;
            if batch.is_empty() {
                return Ok(());
            }

            let mut deletions = Vec::new();
            let mut bytes = 0;
            for record in batch {
                bytes += record.body.len();
                if bytes > MOST_COMMIT_BYTES {
                    break;
                }
                deletions.push(delete(record.key));
            }
            self.commit(deletions).await?;
        }
    }

    /// Frees the room of expired records.
    pub async fn purge(&self) -> Stored<()> {
        self.records.purge(self.now()).await
    }
}
