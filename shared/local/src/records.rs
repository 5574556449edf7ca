//! Records as rows of one SQLite table.

use std::sync::{Arc, Mutex, PoisonError};

use async_trait::async_trait;
use kerfline_store::{
    Change, Condition, Key, Listing, Record, Records, Seconds, StorageError, Stored,
};
use rusqlite::{
    Connection, OptionalExtension, Result, Row, Transaction, TransactionBehavior, params,
};
use tokio::sync::oneshot;

use crate::database::Database;
use crate::reserve::{Need, Reserve};

/// A purge gives up the write lock after this many rows, so that calls get in between.
const PURGE_BATCH: u16 = 1000;
const WRITE: &str = "write records";

pub struct SqliteRecords {
    database: Database,
    /// Commits that wait together share a transaction, so that their pages are written once.
    waiting: Arc<Mutex<Vec<Commit>>>,
}

struct Commit {
    changes: Vec<Change>,
    now: Seconds,
    /// Whether it was allowed, or why the transaction failed.
    verdict: oneshot::Sender<Stored<bool>>,
}

impl Commit {
    fn need(&self) -> Need {
        let deletes = |change: &Change| matches!(change, Change::Delete { .. });
        if self.changes.iter().any(deletes) {
            Need::Urgent
        } else {
            Need::Ordinary
        }
    }
}

impl SqliteRecords {
    pub fn new(database: Database) -> Self {
        Self {
            database,
            waiting: Arc::default(),
        }
    }
}

#[async_trait]
impl Records for SqliteRecords {
    async fn get(&self, key: &Key, now: Seconds) -> Stored<Option<Record>> {
        let key = key.clone();
        self.database
            .run_briefly("read a record", move |connection| {
                get(connection, &key, now)
            })
            .await
    }

    async fn list(&self, listing: &Listing, now: Seconds) -> Stored<Vec<Record>> {
        let listing = listing.clone();
        self.database
            .run("list records", move |connection| {
                list(connection, &listing, now)
            })
            .await
    }

    async fn commit(&self, changes: Vec<Change>, now: Seconds) -> Stored<bool> {
        let reserve = Arc::clone(&self.database.reserve);
        let waiting = Arc::clone(&self.waiting);
        let (verdict, decided) = oneshot::channel();
        waiting
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .push(Commit {
                changes,
                now,
                verdict,
            });

        let write_waiting = move |connection: &mut Connection| {
            let commits =
                std::mem::take(&mut *waiting.lock().unwrap_or_else(PoisonError::into_inner));
            commit_and_answer(connection, &reserve, commits);
            Ok(())
        };
        self.database.run(WRITE, write_waiting).await?;

        decided
            .await
            .map_err(|cause| StorageError::new(WRITE, cause))?
    }

    async fn purge(&self, now: Seconds) -> Stored<()> {
        let reserve = Arc::clone(&self.database.reserve);
        let refill = move |_: &mut Connection| {
            reserve.refill();
            Ok(())
        };
        self.database.run("refill the reserve", refill).await?;

        let purge = move |connection: &mut Connection| purge_batch(connection, now);
        loop {
            let purged = self.database.run("purge records", purge).await?;
            if purged == 0 {
                return Ok(());
            }
        }
    }
}

fn record(row: &Row) -> Result<Record> {
    let key = Key {
        partition: row.get(0)?,
        name: row.get(1)?,
    };
    Ok(Record {
        key,
        body: row.get(2)?,
        revision: row.get(3)?,
        count: row.get(4)?,
    })
}

fn get(connection: &Connection, key: &Key, now: Seconds) -> Result<Option<Record>> {
    let query = "SELECT part, name, body, revision, count FROM records
                 WHERE part = ? AND name = ? AND (expires IS NULL OR expires > ?)";
    connection
        .prepare_cached(query)?
        .query_row(params![key.partition, key.name, now], record)
        .optional()
}

fn list(connection: &Connection, listing: &Listing, now: Seconds) -> Result<Vec<Record>> {
    // No UTF-8 text holds the byte 0xFF, so that comes after every name.
    let (beyond, order, start) = if listing.descending {
        ("<", "DESC", &b"\xFF"[..])
    } else {
        (">", "ASC", &b""[..])
    };

    let query = format!(
        "SELECT part, name, body, revision, count FROM records
         WHERE part = ? AND name {beyond} CAST(? AS TEXT) AND (expires IS NULL OR expires > ?)
         ORDER BY name {order}"
    );
    let after = listing.after.as_ref().map_or(start, String::as_bytes);
    let mut statement = connection.prepare_cached(&query)?;
    statement
        .query_map(params![listing.partition, after, now], record)?
        .take(listing.limit)
        .collect()
}

fn commit_and_answer(connection: &mut Connection, reserve: &Reserve, commits: Vec<Commit>) {
    if commits.is_empty() {
        return;
    }

    let verdicts = commit_together(connection, &commits);
    for (index, commit) in commits.into_iter().enumerate() {
        let verdict = match &verdicts {
            Ok(allowed) => Ok(allowed[index]),
            Err(cause) if reserve.is_lack_of_room(cause) => {
                commit_making_room(connection, reserve, &commit)
            }
            Err(cause) => Err(StorageError::new(WRITE, cause)),
        };
        // The caller may have gone.
        commit.verdict.send(verdict).ok();
    }
}

/// It goes alone, so that only a deletion gets the last of the reserve.
fn commit_making_room(
    connection: &mut Connection,
    reserve: &Reserve,
    commit: &Commit,
) -> Stored<bool> {
    let alone = std::slice::from_ref(commit);
    let write = |connection: &mut Connection| commit_together(connection, alone);
    match reserve.retry(connection, commit.need(), write) {
        Some(Ok(allowed)) => Ok(allowed[0]),
        Some(Err(cause)) => Err(StorageError::new(WRITE, cause)),
        None => Err(StorageError::disk_full(WRITE)),
    }
}

fn commit_together(connection: &mut Connection, commits: &[Commit]) -> Result<Vec<bool>> {
    let mut transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
    let verdicts = commits
        .iter()
        .map(|commit| apply_all_or_none(&mut transaction, commit))
        .collect::<Result<_>>()?;
    transaction.commit().map(|()| verdicts)
}

fn apply_all_or_none(transaction: &mut Transaction, commit: &Commit) -> Result<bool> {
    let savepoint = transaction.savepoint()?;
    for change in &commit.changes {
        if !apply(&savepoint, change, commit.now)? {
            return savepoint.finish().map(|()| false);
        }
    }
    savepoint.commit().map(|()| true)
}

/// Makes one change and says whether it was allowed. One that wasn't is undone with its savepoint.
fn apply(connection: &Connection, change: &Change, now: Seconds) -> Result<bool> {
    match change {
        Change::Put {
            key,
            body,
            revision,
            expires,
            condition,
        } => {
            let allowed = holds(connection, key, condition, now)?;
            let put = "REPLACE INTO records (part, name, expires, count, revision, body) VALUES (?, ?, ?, 0, ?, ?)";
            connection.prepare_cached(put)?.execute(params![
                key.partition,
                key.name,
                expires,
                revision,
                body
            ])?;
            Ok(allowed)
        }
        Change::Delete { key, condition } => {
            let allowed = holds(connection, key, condition, now)?;
            let delete = "DELETE FROM records WHERE part = ? AND name = ?";
            connection
                .prepare_cached(delete)?
                .execute(params![key.partition, key.name])?;
            Ok(allowed)
        }
        Change::Add {
            key,
            amount,
            ceiling,
            expires,
        } => {
            let add = "INSERT INTO records (part, name, expires, count, revision, body) VALUES (?, ?, ?, ?, '', '')
                       ON CONFLICT DO UPDATE SET count = count + excluded.count, expires = excluded.expires
                       RETURNING count";
            let values = params![key.partition, key.name, expires, amount];
            let sum: i64 = connection
                .prepare_cached(add)?
                .query_row(values, |row| row.get(0))?;
            Ok(ceiling.is_none_or(|ceiling| sum <= ceiling))
        }
    }
}

fn holds(connection: &Connection, key: &Key, condition: &Condition, now: Seconds) -> Result<bool> {
    Ok(match condition {
        Condition::Always => true,
        Condition::Absent => get(connection, key, now)?.is_none(),
        Condition::Revision(wanted) => {
            get(connection, key, now)?.is_some_and(|found| found.revision == *wanted)
        }
    })
}

fn purge_batch(connection: &Connection, now: Seconds) -> Result<usize> {
    let purge = "DELETE FROM records WHERE (part, name) IN (SELECT part, name FROM records WHERE expires <= ? LIMIT ?)";
    connection.execute(purge, params![now, PURGE_BATCH])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn a_refused_commit_is_undone_alone_in_a_shared_transaction() {
        let key = |name| Key::new("counters", name);
        let add = |name, amount| Change::Add {
            key: key(name),
            amount,
            ceiling: Some(10),
            expires: None,
        };
        let commits = [
            vec![add("a", 6)],
            vec![add("b", 1), add("a", 6)],
            vec![add("a", 4)],
        ]
        .map(|changes| Commit {
            changes,
            now: 0,
            verdict: oneshot::channel().0,
        });
        let folder = tempfile::tempdir().unwrap();
        let database = Database::open(folder.path()).unwrap();

        let verdicts = database
            .run("write", move |connection| {
                commit_together(connection, &commits)
            })
            .await
            .unwrap();

        assert_eq!(verdicts, [true, false, true]);
        let records = SqliteRecords::new(database);
        assert_eq!(
            records
                .get(&key("a"), 0)
                .await
                .unwrap()
                .map(|record| record.count),
            Some(10)
        );
        assert_eq!(records.get(&key("b"), 0).await.unwrap(), None);
    }
}
