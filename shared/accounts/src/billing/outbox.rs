//! Gets each event in a payer's outbox to the meter exactly once.
//!
//! An event is stored before it is sent, and removed after, so a crash can only make it be sent again. The provider
//! refuses a repeat for 24 hours. Before an old event is sent, the meter is therefore asked whether it has it. The
//! meter's sums lag, but an event that it took too lately to show is one whose identifier it still knows.

use kerfline_store::clock::{DAY, HOUR};
use kerfline_store::{Seconds, WorkspaceId};

use super::payer::{Payer, Queued};
use crate::calendar::Period;
use crate::{Accounts, Result, Workspace};

/// Half of the time for which the provider knows an identifier.
const SURELY_KNOWN_FOR: Seconds = 12 * HOUR;
/// The provider refuses an event that is 35 days old.
const OLDEST_EVENT: Seconds = 34 * DAY;
/// By default, a month's invoice takes events for this long after the month's end.
const INVOICE_STAYS_OPEN: Seconds = HOUR;

impl Accounts {
    /// One at a time and in order, stopping at the first that fails.
    pub(super) async fn send_outbox(&self, id: &WorkspaceId, payer: &Payer) -> Result<()> {
        for queued in &payer.outbox {
            self.send_once(id, &payer.customer, queued).await?;

            let remove = |payer: &mut Payer, _: &Workspace| {
                payer.outbox.retain(|other| other != queued);
                Ok(())
            };
            self.change_payer(id, remove).await?;
        }
        Ok(())
    }

    async fn send_once(
        &self,
        workspace: &WorkspaceId,
        customer: &str,
        queued: &Queued,
    ) -> Result<()> {
        let payments = self.payments()?;
        let event = &queued.event;
        let now = self.store.now();
        let age = now - event.time;

        if age >= SURELY_KNOWN_FOR {
            let metered = payments.metered_in(customer, &event.meter, queued.minute());
            if metered.await? >= queued.minute_total {
                return Ok(());
            }
        }
        if age < OLDEST_EVENT {
            payments.report(customer, event).await?;
        }

        let period = Period::holding(event.time);
        if age >= OLDEST_EVENT || now >= period.end + INVOICE_STAYS_OPEN {
            let month = period.month();
            let seconds = event.seconds;
            tracing::error!(%workspace, %month, seconds, "search time may have missed its invoice");
        }
        Ok(())
    }
}
