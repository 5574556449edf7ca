//! Reads a workspace with its payer's record, brought up to date with the usage counters, and writes the two as one.

use kerfline_model::Pointer;
use kerfline_store::{Condition, Found, Key, StorageError, WorkspaceId, delete, digest, put};

use super::payer::{Payer, Tab};
use crate::calendar::Period;
use crate::limits::{Limits, Tier};
use crate::workspaces::workspace_key;
use crate::{AccountError, Accounts, Result, Workspace};

/// Lists the workspaces whose payer isn't dormant.
const WATCHED: &str = "payers";

fn payer_key(workspace: &WorkspaceId) -> Key {
    workspace.key("account", "payer")
}

fn customer_key(customer: &str) -> Key {
    Key::new(format!("customer#{}", digest(customer)), "workspace")
}

pub(super) struct Books {
    pub workspace: Found<Workspace>,
    pub payer: Found<Payer>,
    /// The plan's seconds a month, where time beyond them is charged for.
    pub share: Option<u64>,
    payer_as_read: Payer,
}

impl Workspace {
    /// Whether it pays for search time beyond its plan's share. An operator who sets another plan by hand ends that.
    pub fn is_metered(&self) -> bool {
        self.subscribed && self.plan == Tier::Bench
    }

    /// Leaves alone a plan that the operator gave.
    fn set_subscribed(&mut self, subscribed: bool) {
        self.subscribed = subscribed;
        self.plan = match (self.plan, subscribed) {
            (Tier::Free, true) => Tier::Bench,
            (Tier::Bench, false) => Tier::Free,
            (plan, _) => plan,
        };
    }
}

pub(super) fn no_subscription() -> AccountError {
    let message = "This workspace has no subscription. Upgrade it on the Account page first.";
    AccountError::refused(409, "no_subscription", Pointer::ROOT, message)
}

impl Accounts {
    /// `None` for a workspace that has never begun to pay.
    pub(super) async fn books(&self, id: &WorkspaceId) -> Result<Option<Books>> {
        // The payer is read first. A change of plan rewrites it, so a save that rests on an older plan fails.
        let Some(mut payer) = self.store.get::<Payer>(&payer_key(id)).await? else {
            return Ok(None);
        };
        let workspace = self.store.get::<Workspace>(&workspace_key(id)).await?;
        let workspace = workspace.ok_or_else(|| AccountError::unknown_id("workspace"))?;

        let payer_as_read = payer.value.clone();
        let share = self.share_of(&workspace.value)?;
        self.catch_up(id, &mut payer.value, share).await?;
        Ok(Some(Books {
            workspace,
            payer,
            share,
            payer_as_read,
        }))
    }

    fn share_of(&self, workspace: &Workspace) -> Result<Option<u64>> {
        let limits = Limits::in_force(workspace.plan, &workspace.limits, &self.policy)
            .map_err(StorageError::from)?;
        let share = limits.fast_seconds_per_month;
        Ok(share
            .filter(|_| workspace.is_metered())
            .map(|seconds| seconds.ceil() as u64))
    }

    /// Closes each month that has ended, and counts this one.
    async fn catch_up(
        &self,
        id: &WorkspaceId,
        payer: &mut Payer,
        share: Option<u64>,
    ) -> Result<()> {
        let now = self.store.now();
        loop {
            let period = payer.tab.period;
            let used = self.search_seconds(id, &period.month()).await?;
            payer.count(used as u64, share);
            if now < period.end {
                return Ok(());
            }

            payer.queue(id, now);
            payer.tab = Tab::empty(Period::holding(period.end));
        }
    }

    /// Also sets whether the workspace has a subscription's plan. False means that someone else wrote first.
    pub(super) async fn save_books(&self, books: Books, subscribed: bool) -> Result<bool> {
        let mut workspace = books.workspace;
        let id = &workspace.value.id;
        let entry = Key::new(WATCHED, id.to_string());
        let watch = if books.payer.value.is_dormant() {
            delete(entry)
        } else {
            put(entry, id, None, Condition::Always)?
        };

        let mut changes = vec![books.payer.rewrite(None)?, watch];
        if workspace.value.subscribed != subscribed {
            workspace.value.set_subscribed(subscribed);
            changes.push(workspace.rewrite(None)?);
        }
        Ok(self.store.commit(changes).await?)
    }

    /// Gives the workspace and its payer as they then are. Writes nothing if nothing has changed.
    pub(super) async fn change_payer(
        &self,
        id: &WorkspaceId,
        change: impl Fn(&mut Payer, &Workspace) -> Result<()>,
    ) -> Result<(Workspace, Payer)> {
        loop {
            let mut books = self.books(id).await?.ok_or_else(no_subscription)?;
            change(&mut books.payer.value, &books.workspace.value)?;

            let workspace = books.workspace.value.clone();
            let payer = books.payer.value.clone();
            if payer == books.payer_as_read || self.save_books(books, workspace.subscribed).await? {
                return Ok((workspace, payer));
            }
        }
    }

    /// The provider's id for the workspace, if it has one.
    pub async fn customer(&self, id: &WorkspaceId) -> Result<Option<String>> {
        let payer = self.store.get::<Payer>(&payer_key(id)).await?;
        Ok(payer.map(|found| found.value.customer))
    }

    /// Does nothing if the workspace has a customer already.
    pub(super) async fn add_payer(&self, id: &WorkspaceId, customer: String) -> Result<()> {
        let way_back = put(customer_key(&customer), id, None, Condition::Always)?;
        let payer = Payer::new(customer, self.store.now());
        let record = put(payer_key(id), &payer, None, Condition::Absent)?;
        self.store.commit([record, way_back]).await?;
        Ok(())
    }

    pub(super) async fn workspace_of_customer(
        &self,
        customer: &str,
    ) -> Result<Option<WorkspaceId>> {
        let found = self.store.get(&customer_key(customer)).await?;
        Ok(found.map(|found| found.value))
    }

    pub(super) async fn watched_workspaces(&self) -> Result<Vec<WorkspaceId>> {
        let entries = self.store.all(WATCHED.to_owned()).await?;
        Ok(entries.into_iter().map(|entry| entry.value).collect())
    }
}
