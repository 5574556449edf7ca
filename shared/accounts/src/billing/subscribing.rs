//! Sends an owner to the provider's pages, and keeps the workspace's plan in step with its subscription.

use kerfline_model::Pointer;
use kerfline_store::clock::{HOUR, MINUTE};
use kerfline_store::{Seconds, WorkspaceId};

use super::books::no_subscription;
use super::payer::{Checkout, Payer};
use super::{Ending, NewCheckout, Notice, Prices, RETURN_PATH, Standing, Subscription};
use crate::calendar::Period;
use crate::limits::Tier;
use crate::{AccountError, Accounts, Result, Workspace};

const CHECKOUT_LIFE: Seconds = HOUR;
/// A checkout with at least this long to live is offered again, so that two tabs can't make two subscriptions.
const TIME_TO_PAY: Seconds = 10 * MINUTE;
/// Each try calls the provider. After these, the webhook fails and is sent again.
const MOST_REFRESH_TRIES: usize = 5;

impl Accounts {
    /// The prices of a new subscription.
    pub async fn offer(&self) -> Result<Prices> {
        Ok(self.payments()?.offer().await?)
    }

    /// The address of the provider's page on which to subscribe.
    pub async fn checkout_url(&self, workspace: &Workspace) -> Result<String> {
        let id = &workspace.id;
        let payments = self.payments()?;
        require_free(workspace)?;
        if self.customer(id).await?.is_some() {
            self.refresh_subscription(id).await?;
        } else {
            let customer = payments.create_customer(id).await?;
            self.add_payer(id, customer).await?;
        }

        let books = self.books(id).await?.ok_or_else(no_subscription)?;
        let payer = books.payer.value;
        require_unsubscribed(&payer)?;
        let now = self.store.now();
        let is_fresh = |checkout: &Checkout| now + TIME_TO_PAY <= checkout.expires;
        if let Some(checkout) = payer.checkout.filter(is_fresh) {
            return Ok(checkout.url);
        }

        let expires = now + CHECKOUT_LIFE;
        let new = NewCheckout {
            workspace: id,
            customer: &payer.customer,
            renews: Period::holding(now).end,
            expires,
            return_url: &self.return_url(),
        };
        let url = payments.open_checkout(new).await?;

        // Of two that race, only the first to be stored is ever shown.
        let keep = |payer: &mut Payer, _: &Workspace| {
            require_unsubscribed(payer)?;
            if !payer.checkout.as_ref().is_some_and(is_fresh) {
                let url = url.clone();
                payer.checkout = Some(Checkout { url, expires });
            }
            Ok(())
        };
        let (_, payer) = self.change_payer(id, keep).await?;
        Ok(payer.checkout.map_or(url, |checkout| checkout.url))
    }

    /// The address of the provider's page for cards, invoices and cancelling. It is a secret.
    pub async fn billing_portal_url(&self, id: &WorkspaceId) -> Result<String> {
        let payments = self.payments()?;
        let customer = self.customer(id).await?.ok_or_else(no_subscription)?;
        Ok(payments.open_portal(&customer, &self.return_url()).await?)
    }

    /// Believes nothing in an event but whom it is about, so a repeated or late one does no harm.
    pub async fn receive_webhook(&self, signature: &str, body: &[u8]) -> Result<()> {
        let now = self.store.now();
        let customer = match self.payments()?.read_webhook(signature, body, now).await? {
            Notice::About(customer) => customer,
            Notice::Unrelated => return Ok(()),
            Notice::Unsigned => {
                let message = "The Stripe-Signature header is missing, wrong or over five minutes old. \
                    Check that the service has this endpoint's signing secret.";
                let code = "invalid_signature";
                return Err(AccountError::refused(400, code, Pointer::ROOT, message));
            }
        };

        match self.workspace_of_customer(&customer).await? {
            Some(id) => self.refresh_subscription(&id).await,
            None => Ok(()),
        }
    }

    /// Asks the provider for the workspace's subscription, and sets the plan by it.
    ///
    /// The record is read before the provider is asked, and always written, so an older answer never replaces a newer.
    pub async fn refresh_subscription(&self, id: &WorkspaceId) -> Result<()> {
        let grace = self.billing()?.grace;
        for _ in 0..MOST_REFRESH_TRIES {
            let Some(mut books) = self.books(id).await? else {
                return Ok(());
            };
            let payer = &mut books.payer.value;
            let now = self.store.now();
            let subscription = self.only_subscription(id, &payer.customer).await?;

            if subscription != payer.subscription {
                payer.queue(id, now);
            }
            payer.follow(subscription, grace, now);
            let subscribed = payer.is_entitled(now);
            if self.save_books(books, subscribed).await? {
                return Ok(());
            }
        }

        let cause = format!("the subscription of {id} kept changing as it was read");
        Err(AccountError::Internal(cause))
    }

    /// Cancels all but the oldest that has been paid for, since each would charge for the same metered time.
    async fn only_subscription(
        &self,
        workspace: &WorkspaceId,
        customer: &str,
    ) -> Result<Option<Subscription>> {
        let payments = self.payments()?;
        let mut live = payments.subscriptions(customer).await?;
        live.sort_by_key(|one| {
            (
                one.standing == Standing::Inactive,
                one.started,
                one.id.clone(),
            )
        });

        for extra in live.iter().skip(1) {
            if extra.standing != Standing::Inactive {
                let subscription = &extra.id;
                tracing::error!(%workspace, subscription, "cancelling a second subscription: refund its fee");
            }
            payments.cancel(&extra.id, Ending::WithoutInvoice).await?;
        }
        Ok(live.into_iter().next())
    }

    fn return_url(&self) -> String {
        format!("{}{RETURN_PATH}", self.policy.public_url)
    }
}

fn require_free(workspace: &Workspace) -> Result<()> {
    if workspace.plan == Tier::Free {
        return Ok(());
    }
    Err(already_subscribed(
        "This workspace has all that a subscription buys already.",
    ))
}

fn require_unsubscribed(payer: &Payer) -> Result<()> {
    match &payer.subscription {
        Some(subscription) if subscription.standing != Standing::Inactive => {
            Err(already_subscribed(
                "This workspace has a subscription already. Use Manage billing, on the Account page.",
            ))
        }
        _ => Ok(()),
    }
}

fn already_subscribed(message: &str) -> AccountError {
    AccountError::refused(409, "already_subscribed", Pointer::ROOT, message)
}
