//! Who may call, and how much: workspaces, their keys and members, sessions, OAuth, limits, budgets and metering.
//!
//! Each module adds its own methods to [`Accounts`].

pub mod billing;
mod budgets;
mod calendar;
mod callers;
pub mod ceilings;
mod error;
mod keys;
pub mod limits;
mod members;
pub mod metering;
pub mod oauth;
mod policy;
pub mod quota;
pub mod request_log;
mod secrets;
pub mod sessions;
pub mod tab;
mod workspaces;

use std::sync::Arc;

use kerfline_store::Store;

pub use budgets::{Class, Traffic};
pub use callers::Caller;
pub use error::{AccountError, Result};
pub use kerfline_identity::{Issuer, Person};
pub use keys::{KEY_SHOWN_FOR, KeyInfo, KeyUse};
pub use members::Member;
pub use policy::Policy;
pub use secrets::PlainKey;
pub use workspaces::{State, Workspace};

#[derive(Clone)]
pub struct Accounts {
    store: Store,
    policy: Arc<Policy>,
}

impl Accounts {
    pub fn new(store: Store, policy: Policy) -> Accounts {
        Accounts {
            store,
            policy: Arc::new(policy),
        }
    }

    /// The sentence that ends a refusal for a plan's limit.
    pub fn upgrade_advice(&self) -> String {
        match &self.policy.upgrade_url {
            Some(url) => format!("For more, see {url}"),
            None if self.takes_payment() => {
                let url = &self.policy.public_url;
                format!("For more, see {url}{}", billing::ACCOUNT_PATH)
            }
            None => "For more, ask this service's operator.".to_owned(),
        }
    }
}
