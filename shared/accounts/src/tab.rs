//! What one request or job has used so far, to be counted towards its workspace's [ceilings](crate::ceilings).
//!
//! The tab belongs to the task, so the code that serves a request can't forget it. Only a task that is spawned needs
//! [`carried`].

use std::pin::pin;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use futures::future::join_all;
use tokio::runtime::Handle;

use crate::ceilings::Ceiling;
use crate::{Accounts, Caller};

/// A request that is killed part way has been counted up to this long before.
const SETTLE_EVERY: Duration = Duration::from_secs(1);

tokio::task_local! {
    static TAB: Option<Arc<Tab>>;
}

type Amounts = [u64; Ceiling::ALL.len()];

struct Tab {
    accounts: Accounts,
    /// Unset until a caller with ceilings is admitted. Until then nothing is counted, and nothing is lost.
    owner: OnceLock<Caller>,
    /// What hasn't been counted yet, by ceiling.
    amounts: [AtomicU64; Ceiling::ALL.len()],
}

impl Tab {
    fn add(&self, ceiling: Ceiling, amount: u64) {
        self.amounts[ceiling as usize].fetch_add(amount, Ordering::Relaxed);
    }

    fn take_all(&self) -> Amounts {
        Ceiling::ALL.map(|ceiling| self.amounts[ceiling as usize].swap(0, Ordering::Relaxed))
    }
}

/// A caller who hangs up leaves the tab unsettled. It is then settled when the last task that works on it ends.
impl Drop for Tab {
    fn drop(&mut self) {
        let amounts = self.take_all();
        if amounts != Amounts::default()
            && let Some(owner) = self.owner.take()
            && let Ok(runtime) = Handle::try_current()
        {
            let accounts = self.accounts.clone();
            runtime.spawn(async move { accounts.settle(&owner, amounts).await });
        }
    }
}

/// Puts the time that passes on a tab, up to the moment when it is dropped.
struct ServerTime<'a> {
    tab: &'a Tab,
    started: Instant,
}

impl Drop for ServerTime<'_> {
    fn drop(&mut self) {
        let microseconds = self.started.elapsed().as_micros() as u64;
        self.tab.add(Ceiling::ServerSeconds, microseconds);
    }
}

/// `None` where there is no tab, as in a command.
fn with_tab<T>(action: impl FnOnce(&Arc<Tab>) -> T) -> Option<T> {
    TAB.try_with(|tab| tab.as_ref().map(action)).ok()?
}

/// Adds to the present task's tab, if it has one.
pub fn add(ceiling: Ceiling, amount: u64) {
    with_tab(|tab| tab.add(ceiling, amount));
}

/// Keeps work on the present tab, though it is run by another task.
pub fn carried<F: Future>(work: F) -> impl Future<Output = F::Output> {
    TAB.scope(with_tab(Arc::clone), work)
}

/// Says whose the present tab is, without asking whether they have anything left.
pub fn set_owner(caller: &Caller) {
    with_tab(|tab| tab.owner.set(caller.clone()).is_ok());
}

/// False too where there is no tab.
pub(crate) fn lacks_owner() -> bool {
    with_tab(|tab| tab.owner.get().is_none()) == Some(true)
}

impl Accounts {
    /// Runs one request or job on a tab of its own.
    pub async fn on_a_tab<T>(&self, work: impl Future<Output = T>) -> T {
        let tab = Arc::new(Tab {
            accounts: self.clone(),
            owner: OnceLock::new(),
            amounts: Default::default(),
        });
        tab.add(Ceiling::Requests, 1);

        let mut work = pin!(TAB.scope(Some(tab.clone()), work));
        loop {
            let time = ServerTime {
                tab: &tab,
                started: Instant::now(),
            };
            let outcome = tokio::time::timeout(SETTLE_EVERY, &mut work).await;
            drop(time);

            if let Some(owner) = tab.owner.get() {
                self.settle(owner, tab.take_all()).await;
            }
            if let Ok(done) = outcome {
                return done;
            }
        }
    }

    /// The work is done, so a count that can't be written doesn't fail it.
    async fn settle(&self, owner: &Caller, amounts: Amounts) {
        let counts =
            Ceiling::ALL.map(|ceiling| self.count_use(owner, ceiling, amounts[ceiling as usize]));
        for cause in join_all(counts).await.into_iter().filter_map(Result::err) {
            tracing::warn!(%cause, "a request's use was not counted");
        }
    }
}
