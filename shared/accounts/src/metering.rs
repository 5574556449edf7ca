//! What a workspace has used this month, and which lane that leaves it.

use std::time::Duration;

use kerfline_model::words;
use kerfline_store::clock::DAY;
use kerfline_store::{Change, Condition, Key, Lane, Seconds, Versioned, WorkspaceId, add, put};
use serde::{Deserialize, Serialize};

pub use crate::calendar::Month;
use crate::calendar::{Period, day_of};
use crate::{AccountError, Accounts, Caller, Result};

/// A receipt outlives the idempotency key that could bring its call round again.
const RECEIPT_LIFE: Seconds = 2 * DAY;
/// A repeat under one idempotency key does the work again. So many are free, which covers any client's retries.
const FREE_REPEATS: i64 = 5;

/// Marks a piece of work as paid for.
#[derive(Serialize, Deserialize)]
struct Receipt;

impl Versioned for Receipt {}

/// The monthly counters. They never expire, since bills rest on them.
#[derive(Clone, Copy, Debug)]
enum Meter {
    SearchMicroseconds,
    Loads,
    DownloadedBytes,
}

impl Meter {
    fn key(self, workspace: &WorkspaceId, month: &Month) -> Key {
        let name = match self {
            Meter::SearchMicroseconds => "search_microseconds",
            Meter::Loads => "loads",
            Meter::DownloadedBytes => "downloaded_bytes",
        };
        workspace.key("usage", format!("{month}#{name}"))
    }
}

impl Caller {
    /// The lane of a search that starts after this much of the month's search time.
    pub fn lane_after(&self, seconds_used: f64) -> Lane {
        match self.limits.fast_seconds_per_month {
            Some(fast) if seconds_used >= fast && !self.workspace.is_metered() => Lane::Slow,
            _ => Lane::Fast,
        }
    }
}

impl Accounts {
    pub fn month(&self) -> Month {
        Month::of(self.store.clock.now())
    }

    pub async fn search_seconds(&self, workspace: &WorkspaceId, month: &Month) -> Result<f64> {
        let key = Meter::SearchMicroseconds.key(workspace, month);
        Ok(self.store.count(&key).await? as f64 / 1e6)
    }

    pub async fn loads(&self, workspace: &WorkspaceId, month: &Month) -> Result<i64> {
        let key = Meter::Loads.key(workspace, month);
        Ok(self.store.count(&key).await?)
    }

    pub async fn downloaded_bytes(&self, workspace: &WorkspaceId, month: &Month) -> Result<i64> {
        let key = Meter::DownloadedBytes.key(workspace, month);
        Ok(self.store.count(&key).await?)
    }

    /// The lane of the caller's next search, or a refusal once the month's hard stop is reached.
    pub async fn lane(&self, caller: &Caller) -> Result<Lane> {
        let limits = &caller.limits;
        if limits.fast_seconds_per_month.is_none() && limits.most_seconds_per_month.is_none() {
            return Ok(Lane::Fast);
        }

        let used = self
            .search_seconds(&caller.workspace.id, &self.month())
            .await?;
        self.require_below_cap(caller, used).await?;
        match limits.most_seconds_per_month {
            Some(most) if used >= most => {
                Err(self.month_spent(&format!("{most} s of search time")))
            }
            _ => Ok(caller.lane_after(used)),
        }
    }

    /// Refuses once the month's hard stop is reached. This is for work that is charged but has no lane.
    pub async fn require_search_time(&self, caller: &Caller) -> Result<()> {
        self.lane(caller).await.map(drop)
    }

    /// The change that adds search time. Commit it with something that can happen only once.
    pub fn add_search_time(&self, workspace: &WorkspaceId, time: Duration) -> Change {
        let key = Meter::SearchMicroseconds.key(workspace, &self.month());
        add(key, time.as_micros() as i64, None)
    }

    /// The change that counts one more load, which holds only within the month's allowance.
    pub fn add_load(&self, caller: &Caller) -> Change {
        let key = Meter::Loads.key(&caller.workspace.id, &self.month());
        add(key, 1, caller.limits.loads_per_month.map(i64::from))
    }

    /// The change that counts more loads in a month, or fewer. Commit it with something that can happen only once.
    pub fn correct_loads(&self, workspace: &WorkspaceId, month: &Month, loads: i64) -> Change {
        add(Meter::Loads.key(workspace, month), loads, None)
    }

    /// Refuses once the month's loads are used.
    pub async fn require_load_left(&self, caller: &Caller) -> Result<()> {
        let loads = self.loads(&caller.workspace.id, &self.month()).await?;
        match caller.limits.loads_per_month {
            Some(most) if loads >= most.into() => Err(self.month_spent(&format!("{most} loads"))),
            _ => Ok(()),
        }
    }

    /// Adds search time, unless that has been done under this receipt.
    pub async fn charge(
        &self,
        workspace: &WorkspaceId,
        receipt: &str,
        time: Duration,
    ) -> Result<()> {
        let key = workspace.key("receipts", receipt);
        let expires = self.store.now() + RECEIPT_LIFE;
        let changes = [
            put(key, &Receipt, Some(expires), Condition::Absent)?,
            self.add_search_time(workspace, time),
        ];
        self.store.commit(changes).await?;
        Ok(())
    }

    /// Charges for work that an earlier try may have paid for. Repeats beyond the free ones always pay.
    pub async fn charge_repeat(
        &self,
        workspace: &WorkspaceId,
        receipt: &str,
        time: Duration,
    ) -> Result<()> {
        let take_free_repeat = Change::Add {
            key: workspace.key("repeats", receipt),
            amount: 1,
            ceiling: Some(FREE_REPEATS),
            expires: Some(self.store.now() + DAY),
        };
        if self.store.commit([take_free_repeat]).await? {
            return self.charge(workspace, receipt, time).await;
        }

        let charge = self.add_search_time(workspace, time);
        self.store.commit([charge]).await?;
        Ok(())
    }

    /// Refuses, and counts nothing, where the month's allowance hasn't room for so many bytes.
    pub async fn count_download(&self, caller: &Caller, bytes: u64) -> Result<()> {
        let key = Meter::DownloadedBytes.key(&caller.workspace.id, &self.month());
        let most = caller.limits.download_bytes_per_month;
        let ceiling = most.and_then(|most| most.try_into().ok());
        if self.store.commit([add(key, bytes as i64, ceiling)]).await? {
            return Ok(());
        }

        let message = format!(
            "These {} would take this workspace past its {} of downloads for this month. {}",
            words::bytes(bytes),
            words::bytes(most.unwrap_or_default()),
            self.upgrade_advice()
        );
        Err(AccountError::OverBudget {
            message,
            retry_after: self.seconds_to_next_month(),
        })
    }

    pub(crate) fn month_spent(&self, allowance: &str) -> AccountError {
        let advice = self.upgrade_advice();
        let day = self.reset_day();
        AccountError::OverBudget {
            message: format!(
                "This workspace has used its {allowance} for this month. The count starts again on {day}. {advice}"
            ),
            retry_after: self.seconds_to_next_month(),
        }
    }

    fn seconds_to_next_month(&self) -> Seconds {
        self.month_ends() - self.store.now()
    }

    /// When the month's counts start again.
    pub fn month_ends(&self) -> Seconds {
        Period::holding(self.store.now()).end
    }

    /// The same day in words, as "1 April 2026".
    pub fn reset_day(&self) -> String {
        day_of(self.month_ends()).format("%-d %B %Y").to_string()
    }
}
