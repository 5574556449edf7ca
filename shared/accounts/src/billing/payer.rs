//! The record of a workspace that has begun to pay, and the rules by which its search time becomes a charge.

use kerfline_store::clock::MINUTE;
use kerfline_store::{Seconds, Versioned, WorkspaceId};
use serde::{Deserialize, Serialize};

use super::{Currency, MeterEvent, Standing, Subscription};
use crate::calendar::Period;

/// It outlasts its workspace, so it holds nothing about a person.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Payer {
    pub customer: String,
    pub subscription: Option<Subscription>,
    /// When the provider was last asked for the subscription.
    pub checked: Seconds,
    /// Set while the subscription is overdue.
    pub grace_ends: Option<Seconds>,
    /// A subscription ended while it was overdue. Later ones get no grace, or each would buy more time for nothing.
    #[serde(default)]
    has_defaulted: bool,
    pub checkout: Option<Checkout>,
    pub cap: Option<Cap>,
    pub tab: Tab,
    /// The events that the meter may not have yet, oldest first.
    pub outbox: Vec<Queued>,
    /// The last event to enter the outbox.
    latest: Option<Queued>,
}

impl Versioned for Payer {}

/// A page on which the owner may yet subscribe.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Checkout {
    pub url: String,
    pub expires: Seconds,
}

/// The most that a month may cost, its fee included.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Cap {
    pub currency: Currency,
    pub amount: u64,
}

/// One month's search time, in whole seconds. Each figure only grows, so no later change makes time dearer or cheaper.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Tab {
    pub period: Period,
    /// How much of the usage counter has been looked at.
    counted: u64,
    /// The part of that which is charged for.
    pub owed: u64,
    /// The part of that which has entered the outbox.
    queued: u64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Queued {
    pub event: MeterEvent,
    /// What the meter holds for the event's minute once it has this event.
    pub minute_total: u64,
}

impl Queued {
    pub fn minute(&self) -> Seconds {
        self.event.time / MINUTE * MINUTE
    }
}

impl Tab {
    pub fn empty(period: Period) -> Tab {
        Tab {
            period,
            counted: 0,
            owed: 0,
            queued: 0,
        }
    }
}

impl Payer {
    pub fn new(customer: String, now: Seconds) -> Payer {
        Payer {
            customer,
            subscription: None,
            checked: now,
            grace_ends: None,
            has_defaulted: false,
            checkout: None,
            cap: None,
            tab: Tab::empty(Period::holding(now)),
            outbox: Vec::new(),
            latest: None,
        }
    }

    /// Whether the subscription buys the plan.
    pub fn is_entitled(&self, now: Seconds) -> bool {
        let is_paid = |subscription: &Subscription| subscription.standing == Standing::Paid;
        self.subscription.as_ref().is_some_and(is_paid)
            || self.grace_ends.is_some_and(|end| now < end)
    }

    /// Whether the sweep has nothing to watch or to send.
    pub fn is_dormant(&self) -> bool {
        self.subscription.is_none() && self.checkout.is_none() && self.outbox.is_empty()
    }

    /// This month's fee, which is in proportion for the month in which the subscription began.
    pub fn fee(&self) -> u64 {
        let Some(subscription) = &self.subscription else {
            return 0;
        };

        let Period { start, end } = self.tab.period;
        let whole = u128::from(end.abs_diff(start));
        let held = u128::from(end.abs_diff(subscription.started.clamp(start, end)));
        let fee = u128::from(subscription.prices.monthly_fee);
        ((fee * held + whole / 2) / whole) as u64
    }

    /// The most seconds that the cap lets this month be charged for.
    fn most_owed(&self) -> Option<u64> {
        let cap = self.cap.as_ref()?;
        let prices = &self.subscription.as_ref()?.prices;

        // A cap in another currency can't be converted, so it allows nothing until it is set again.
        if cap.currency != prices.currency {
            return Some(0);
        }
        let beyond_fee = cap.amount.saturating_sub(self.fee());
        prices.rate.seconds_for(beyond_fee)
    }

    /// The reading of the usage counter at which the cap is reached.
    pub fn seconds_at_cap(&self, share: u64) -> Option<u64> {
        let left = self.most_owed()?.saturating_sub(self.tab.owed);
        Some(self.tab.counted.max(share).saturating_add(left))
    }

    /// Catches up with the usage counter. `share` is the time that the plan includes, or `None` if no time is charged
    /// for. Work that was running as the cap was reached is never charged for, even if the cap is raised later.
    pub fn count(&mut self, used: u64, share: Option<u64>) {
        if let Some(share) = share {
            let chargeable = used.min(self.seconds_at_cap(share).unwrap_or(u64::MAX));
            self.tab.owed += chargeable.saturating_sub(self.tab.counted.max(share));
        }
        self.tab.counted = self.tab.counted.max(used);
    }

    /// Puts whatever is owed and not yet queued in the outbox, as one event.
    pub fn queue(&mut self, workspace: &WorkspaceId, now: Seconds) {
        let tab = &mut self.tab;
        let seconds = tab.owed - tab.queued;
        let Some(subscription) = self.subscription.as_ref().filter(|_| seconds > 0) else {
            return;
        };

        let event = MeterEvent {
            identifier: format!("{workspace}_{}_{}", tab.period.month(), tab.queued),
            meter: subscription.prices.meter.clone(),
            seconds,
            time: now.clamp(tab.period.start, tab.period.end - 1),
        };
        let mut queued = Queued {
            event,
            minute_total: seconds,
        };
        if let Some(latest) = &self.latest
            && latest.minute() == queued.minute()
        {
            queued.minute_total += latest.minute_total;
        }

        tab.queued = tab.owed;
        self.latest = Some(queued.clone());
        self.outbox.push(queued);
    }

    /// Takes the provider's word for the subscription.
    pub fn follow(&mut self, subscription: Option<Subscription>, grace: Seconds, now: Seconds) {
        let standing = subscription.as_ref().map(|live| live.standing);
        let is_same = self.subscription.as_ref().map(|old| &old.id)
            == subscription.as_ref().map(|new| &new.id);
        self.has_defaulted |= self.grace_ends.is_some() && !is_same;

        self.grace_ends = match standing {
            Some(Standing::Overdue) if self.has_defaulted => self.grace_ends.or(Some(now)),
            Some(Standing::Overdue) => self.grace_ends.or(Some(now + grace)),
            _ => None,
        };

        let is_checkout_used = matches!(standing, Some(Standing::Paid | Standing::Overdue));
        self.checkout
            .take_if(|checkout| is_checkout_used || checkout.expires <= now);
        self.subscription = subscription;
        self.checked = now;
    }
}
