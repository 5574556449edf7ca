//! `kerfline admin`: manages workspaces, their keys, members and jobs, and reports usage.

use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use kerfline_accounts::limits::{Limits, Overrides, Tier};
use kerfline_accounts::metering::Month;
use kerfline_accounts::{Accounts, Policy, State, Workspace};
use kerfline_model::Unit;
use kerfline_service::jobs::JobRecords;
use kerfline_store::clock::{SystemClock, timestamp};
use kerfline_store::{Records, Store, Ticket, WorkspaceId};
use serde_json::{Value, json};

use crate::billing::usage;
use crate::data::DataFolder;
use crate::serve::DEFAULT_PORT;
use crate::terminal::{print, print_json};

#[derive(clap::Args)]
pub struct Options {
    /// A deployed stack's DynamoDB table, in place of the data folder. Needs a build with the "aws" feature
    #[arg(long, global = true)]
    table: Option<String>,
    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Make a workspace, and print its id and first key
    CreateWorkspace {
        name: String,
        /// free, bench or unlimited
        #[arg(long, default_value = "free")]
        plan: Tier,
    },
    /// List every workspace
    ListWorkspaces,
    /// Make another key, and print it
    CreateKey {
        workspace: String,
        /// What the key is for
        #[arg(long, default_value = "")]
        label: String,
    },
    /// List a workspace's keys by id
    ListKeys { workspace: String },
    /// Revoke a key at once
    RevokeKey { workspace: String, key_id: String },
    /// Let the person with this verified email address sign in to a workspace
    AddMember { workspace: String, email: String },
    /// List the people who may sign in to a workspace
    ListMembers { workspace: String },
    /// End a person's sessions and the assistants that they connected, at once
    RemoveMember {
        workspace: String,
        member_id: String,
    },
    /// Print a link that signs one browser in to a workspace, within the hour
    SignInLink {
        workspace: String,
        /// Where the service is reached
        #[arg(long, env = "KERFLINE_PUBLIC_URL", default_value_t = format!("http://127.0.0.1:{DEFAULT_PORT}"))]
        url: String,
    },
    /// Shut a workspace's keys, assistants, sessions and links out, and keep its data
    Suspend { workspace: String },
    /// End a suspension
    Resume { workspace: String },
    /// Delete a workspace with its plans, jobs, files, parts, spaces, keys and members. Its usage stays, for billing
    DeleteWorkspace {
        workspace: String,
        /// Confirms that this can't be undone
        #[arg(long, required = true)]
        yes: bool,
    },
    /// Print a job, with its tries and its lease
    ShowJob { workspace: String, job: String },
    /// Run a failed or stuck job again, from the next sweep
    RequeueJob { workspace: String, job: String },
    /// Move a workspace to free, bench or unlimited
    SetPlan { workspace: String, plan: Tier },
    /// Set the unit in which a workspace's saved things are listed
    SetUnit { workspace: String, unit: Unit },
    /// Replace a workspace's own limits, given like '{"solves_per_minute": 5}'; '{}' returns it to its plan's
    SetLimits { workspace: String, limits: String },
    /// Print a month's usage for every workspace as CSV
    Usage {
        /// Like 2026-03, in UTC [default: this month]
        #[arg(long)]
        month: Option<Month>,
    },
    /// Check the Stripe prices that the variables name, and print them. Needs a build with the "stripe" feature
    ShowPrices,
    /// Print a workspace's latest requests
    Requests {
        workspace: String,
        #[arg(long, default_value_t = 100)]
        limit: u16,
    },
}

pub async fn run(data: &DataFolder, Options { table, action }: Options) -> Result<()> {
    let records = match &table {
        Some(table) => hosted_records(table).await?,
        None => data.open()?.records,
    };
    let store = Store::new(records, Arc::new(SystemClock));
    let jobs = JobRecords::new(store.clone());
    let accounts = &Accounts::new(store, Policy::default());

    let answer = match action {
        Action::CreateWorkspace { name, plan } => {
            let workspace = accounts.create_workspace(&name, plan).await?;
            create_key(accounts, &workspace.id, "first key").await?
        }
        Action::ListWorkspaces => {
            let mut workspaces = accounts.workspaces().await?;
            workspaces.retain(is_kept);
            json!(workspaces)
        }
        Action::CreateKey { workspace, label } => {
            let workspace = find_workspace(accounts, &workspace).await?;
            create_key(accounts, &workspace, &label).await?
        }
        Action::ListKeys { workspace } => {
            let workspace = find_workspace(accounts, &workspace).await?;
            list_keys(accounts, &workspace).await?
        }
        Action::RevokeKey { workspace, key_id } => {
            let workspace = find_workspace(accounts, &workspace).await?;
            let key = accounts.revoke_key(&workspace, &key_id).await?;
            json!({"revoked": key.id})
        }
        Action::AddMember { workspace, email } => {
            ensure!(email.contains('@'), "{email} is not an email address.");
            let workspace = find_workspace(accounts, &workspace).await?;
            json!(accounts.add_member(&workspace, &email).await?)
        }
        Action::ListMembers { workspace } => {
            let workspace = find_workspace(accounts, &workspace).await?;
            json!(accounts.members(&workspace).await?)
        }
        Action::RemoveMember {
            workspace,
            member_id,
        } => {
            let workspace = find_workspace(accounts, &workspace).await?;
            accounts.remove_member(&workspace, &member_id).await?;
            json!({"removed": member_id})
        }
        Action::SignInLink { workspace, url } => {
            let workspace = find_workspace(accounts, &workspace).await?;
            let link = accounts.sign_in_link(&workspace).await?;
            json!({"link": format!("{}{link}", url.trim_end_matches('/'))})
        }
        Action::Suspend { workspace } => set_state(accounts, &workspace, State::Suspended).await?,
        Action::Resume { workspace } => set_state(accounts, &workspace, State::Open).await?,
        Action::DeleteWorkspace { workspace, .. } => {
            accounts.delete_workspace(&parse_id(&workspace)?).await?;
            if table.is_none() {
                data.command_service()?.tidy().await?;
            }
            json!({"deleted": workspace})
        }
        Action::ShowJob { workspace, job } => {
            let workspace = find_workspace(accounts, &workspace).await?;
            json!(jobs.job_details(&Ticket { workspace, job }).await?)
        }
        Action::RequeueJob { workspace, job } => {
            let workspace = find_workspace(accounts, &workspace).await?;
            json!(jobs.requeue_job(&Ticket { workspace, job }).await?)
        }
        Action::SetPlan { workspace, plan } => {
            change(accounts, &workspace, |workspace| workspace.plan = plan).await?
        }
        Action::SetUnit { workspace, unit } => {
            change(accounts, &workspace, |workspace| workspace.unit = unit).await?
        }
        Action::SetLimits { workspace, limits } => {
            set_limits(accounts, &workspace, &limits).await?
        }
        Action::Usage { month } => {
            let month = month.unwrap_or_else(|| accounts.month());
            return print(usage(accounts, month).await?);
        }
        Action::ShowPrices => crate::payment::prices().await?,
        Action::Requests { workspace, limit } => {
            let workspace = find_workspace(accounts, &workspace).await?;
            let requests = accounts
                .logged_requests(&workspace, limit.into(), |_| true)
                .await?;
            json!(requests)
        }
    };

    print_json(&answer)
}

#[cfg(feature = "aws")]
async fn hosted_records(table: &str) -> Result<Arc<dyn Records>> {
    Ok(kerfline_aws::records(table).await)
}

#[cfg(not(feature = "aws"))]
async fn hosted_records(_: &str) -> Result<Arc<dyn Records>> {
    anyhow::bail!("This build can't reach AWS. Build kerfline with --features aws to use --table.")
}

fn is_kept(workspace: &Workspace) -> bool {
    workspace.state != State::Deleted
}

fn no_such_workspace(id: &str) -> String {
    format!("There is no workspace {id}. \"kerfline admin list-workspaces\" shows their ids.")
}

fn parse_id(id: &str) -> Result<WorkspaceId> {
    WorkspaceId::parse(id).with_context(|| no_such_workspace(id))
}

/// The id of a workspace that exists and isn't deleted.
async fn find_workspace(accounts: &Accounts, id: &str) -> Result<WorkspaceId> {
    let found = accounts.workspace(&parse_id(id)?).await?;
    let workspace = found
        .filter(is_kept)
        .with_context(|| no_such_workspace(id))?;
    Ok(workspace.id)
}

async fn change(accounts: &Accounts, id: &str, edit: impl Fn(&mut Workspace)) -> Result<Value> {
    let id = find_workspace(accounts, id).await?;
    Ok(json!(accounts.change_workspace(&id, edit).await?))
}

async fn set_state(accounts: &Accounts, id: &str, state: State) -> Result<Value> {
    change(accounts, id, |workspace| workspace.state = state).await
}

async fn set_limits(accounts: &Accounts, id: &str, json: &str) -> Result<Value> {
    let limits: Overrides =
        serde_json::from_str(json).context("The limits must be a JSON object")?;
    Limits::default()
        .with(&limits)
        .context("These limits can't be used")?;

    change(accounts, id, |workspace| workspace.limits = limits.clone()).await
}

async fn create_key(accounts: &Accounts, workspace: &WorkspaceId, label: &str) -> Result<Value> {
    let (info, key) = accounts.create_key(workspace, label).await?;
    Ok(json!({"workspace": workspace, "key": key.reveal(), "key_id": info.id}))
}

async fn list_keys(accounts: &Accounts, workspace: &WorkspaceId) -> Result<Value> {
    let keys = accounts.keys(workspace).await?.into_iter().map(|key| {
        json!({
            "id": key.id,
            "label": key.label,
            "prefix": key.usage.prefix,
            "last_used": key.usage.last_used.map(timestamp),
            "created": timestamp(key.created),
            "revoked": key.revoked.map(timestamp),
        })
    });
    Ok(keys.collect())
}
