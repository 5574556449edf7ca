//! Taking payment: a subscription buys the Bench plan, and search time beyond the plan's share is metered.
//!
//! The monthly usage counters are the truth about time, and the [`Payments`] provider is the truth about subscriptions.
//! Each paying workspace has one record, the `Payer`, that follows both. Each module imports only from those before it:
//!
//! 1. `money`, then `payments`, the trait that the provider implements;
//! 2. `payer`, the record and its rules, then `books`, which reads and writes it;
//! 3. `statement`, `subscribing` and `outbox`, then `sweep`.

mod books;
mod money;
mod outbox;
mod payer;
mod payments;
mod statement;
mod subscribing;
mod sweep;

use std::sync::Arc;

use kerfline_model::Pointer;
use kerfline_store::Seconds;
pub use money::{Currency, Prices, Rate};
pub use payments::{
    Ending, MeterEvent, NewCheckout, Notice, PaymentError, PaymentResult, Payments, SecretStore,
    Standing, Subscription,
};
pub use statement::{Statement, Status};

use crate::{AccountError, Accounts, Result};

/// The page from which an owner pays.
pub const ACCOUNT_PATH: &str = "/portal/account";
/// Where the provider's pages send a browser back to.
pub const RETURN_PATH: &str = "/portal/billing/return";
pub const WEBHOOK_PATH: &str = "/billing/webhook";

/// How this service takes payment.
#[derive(Clone)]
pub struct Billing {
    pub payments: Arc<dyn Payments>,
    /// How long a workspace keeps its plan after a payment fails.
    pub grace: Seconds,
}

/// Sets billing up from the process's variables, if they turn it on.
pub type ConnectBilling = fn(Arc<dyn SecretStore>) -> PaymentResult<Option<Billing>>;

impl std::fmt::Debug for Billing {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let mut fields = formatter.debug_struct("Billing");
        fields.field("grace", &self.grace).finish_non_exhaustive()
    }
}

impl Accounts {
    pub fn takes_payment(&self) -> bool {
        self.policy.billing.is_some()
    }

    fn billing(&self) -> Result<&Billing> {
        self.policy.billing.as_ref().ok_or_else(|| {
            let message = "This service takes no payment. For another plan, ask its operator.";
            AccountError::refused(404, "no_billing", Pointer::ROOT, message)
        })
    }

    fn payments(&self) -> Result<&dyn Payments> {
        Ok(&*self.billing()?.payments)
    }
}
