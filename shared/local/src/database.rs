//! The SQLite file: opening it, bringing its schema up to date, and lending its connection.

use std::error::Error;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError, mpsc};
use std::time::Duration;

use kerfline_store::{StorageError, Stored};
use rusqlite::{Connection, TransactionBehavior};
use tokio::sync::oneshot;
use tokio::task::coop::consume_budget;

use crate::disk::{create_private_folder, open_private_file};
use crate::reserve::{Need, Reserve};

/// Writes take well under a millisecond, so only a stuck process makes another wait this long.
const LONGEST_WAIT_FOR_WRITER: Duration = Duration::from_secs(10);

/// `user_version` counts the steps that a database has had. Add steps; never edit one.
const SCHEMA_STEPS: &[&str] = &[
    "
    CREATE TABLE records (
        part TEXT NOT NULL,
        name TEXT NOT NULL,
        expires INTEGER,
        count INTEGER NOT NULL,
        revision TEXT NOT NULL,
        body TEXT NOT NULL,
        PRIMARY KEY (part, name)
    ) STRICT, WITHOUT ROWID;
    CREATE INDEX records_by_expiry ON records (expires) WHERE expires IS NOT NULL;
",
    "
    CREATE TABLE queue (
        job TEXT NOT NULL UNIQUE,
        workspace TEXT NOT NULL,
        lane TEXT NOT NULL,
        turn INTEGER NOT NULL,
        hidden_until INTEGER NOT NULL
    ) STRICT;
    CREATE INDEX queue_by_turn ON queue (lane, turn);
",
];

type Task = Box<dyn FnOnce() + Send>;

#[derive(Clone)]
pub struct Database {
    /// Held here rather than by the thread, so that the file is closed as soon as the last user goes.
    connection: Arc<Mutex<Connection>>,
    /// One thread runs these in turn. A pool's threads would only wake each other to wait for the connection.
    tasks: mpsc::Sender<Task>,
    pub reserve: Arc<Reserve>,
}

impl Database {
    pub fn open(folder: &Path) -> Result<Self, Box<dyn Error>> {
        create_private_folder(folder)?;
        // SQLite doesn't wait for its turn when it switches a new file to WAL, so starts take turns here.
        let turn = open_private_file(&folder.join("start.lock"))?;
        turn.lock()?;

        // SQLite gives its side files the permissions of this one. A file that exists is left alone, as closing
        // it would drop the locks of every other connection in this process.
        let path = folder.join("kerfline.sqlite");
        if !path.try_exists()? {
            open_private_file(&path)?;
        }
        let reserve = Reserve::new(folder);
        let connection = connect_making_room(&path, &reserve)?;
        reserve.refill();

        let (tasks, waiting) = mpsc::channel::<Task>();
        let run_each = || {
            for task in waiting {
                // A task that panics drops its answer, which tells its caller.
                catch_unwind(AssertUnwindSafe(task)).ok();
            }
        };
        std::thread::Builder::new()
            .name("sqlite".into())
            .spawn(run_each)?;
        Ok(Self {
            connection: Arc::new(Mutex::new(connection)),
            tasks,
            reserve: Arc::new(reserve),
        })
    }

    /// For reading one row, which takes less time than waking the database's thread. In WAL mode it waits for no writer.
    pub async fn run_briefly<T: Send + 'static>(
        &self,
        action: &'static str,
        work: impl FnOnce(&mut Connection) -> rusqlite::Result<T> + Send + 'static,
    ) -> Stored<T> {
        // A task that only reads must still let others run.
        consume_budget().await;

        if let Ok(mut connection) = self.connection.try_lock() {
            return work(&mut connection).map_err(|cause| failure(&self.reserve, action, cause));
        }
        self.run(action, work).await
    }

    pub async fn run<T: Send + 'static>(
        &self,
        action: &'static str,
        work: impl FnOnce(&mut Connection) -> rusqlite::Result<T> + Send + 'static,
    ) -> Stored<T> {
        let connection = Arc::clone(&self.connection);
        let reserve = Arc::clone(&self.reserve);
        let (answer, answered) = oneshot::channel();
        let task = move || {
            // A panic rolls its transaction back, so a poisoned lock still guards a sound connection.
            let outcome = work(&mut connection.lock().unwrap_or_else(PoisonError::into_inner));
            drop(connection);

            let outcome = outcome.map_err(|cause| failure(&reserve, action, cause));
            // The caller may have gone.
            answer.send(outcome).ok();
        };

        self.tasks
            .send(Box::new(task))
            .map_err(|cause| StorageError::new(action, cause))?;
        answered
            .await
            .map_err(|cause| StorageError::new(action, cause))?
    }
}

fn failure(reserve: &Reserve, action: &'static str, cause: rusqlite::Error) -> StorageError {
    if reserve.is_lack_of_room(&cause) {
        StorageError::disk_full(action)
    } else {
        StorageError::new(action, cause)
    }
}

fn connect_making_room(path: &Path, reserve: &Reserve) -> Result<Connection, Box<dyn Error>> {
    let is_lack_of_room = |cause: &rusqlite::Error| reserve.is_lack_of_room(cause);
    loop {
        match connect(path) {
            Err(cause) if cause.downcast_ref().is_some_and(is_lack_of_room) => {}
            outcome => return outcome,
        }
        if !reserve.release(Need::Urgent) {
            return Err("its disk is full. Free a megabyte there, and try again.".into());
        }
    }
}

fn connect(path: &Path) -> Result<Connection, Box<dyn Error>> {
    let mut connection = Connection::open(path)?;
    connection.busy_timeout(LONGEST_WAIT_FOR_WRITER)?;
    // With NORMAL, a killed process loses nothing. A power cut may lose the last commits, but breaks nothing.
    connection.execute_batch("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;")?;
    upgrade_schema(&mut connection)?;
    Ok(connection)
}

fn upgrade_schema(connection: &mut Connection) -> Result<(), Box<dyn Error>> {
    let found: u32 = connection.pragma_query_value(None, "user_version", |row| row.get(0))?;
    let known = u32::try_from(SCHEMA_STEPS.len())?;
    if found > known {
        return Err(format!(
            "a newer Kerfline wrote this data (schema {found}; this one reads up to {known}). \
             Upgrade Kerfline, or choose another folder."
        )
        .into());
    }

    for (version, step) in (1..=known)
        .zip(SCHEMA_STEPS)
        .filter(|(version, _)| *version > found)
    {
        let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
        transaction.execute_batch(step)?;
        transaction.pragma_update(None, "user_version", version)?;
        transaction.commit()?;
    }

    Ok(())
}

#[cfg(test)]
mod tests {
    use super::Database;

    #[tokio::test]
    async fn work_that_panics_fails_alone() {
        let folder = tempfile::tempdir().unwrap();
        let database = Database::open(folder.path()).unwrap();
        assert!(database.run::<()>("panic", |_| panic!()).await.is_err());
        let sum = database.run("add", |connection| {
            connection.query_row("SELECT 1 + 1", [], |row| row.get::<_, u8>(0))
        });
        assert_eq!(sum.await.ok(), Some(2));
    }
}
