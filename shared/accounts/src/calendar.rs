//! Months in UTC, which are the periods of both the usage counters and the invoices.

use chrono::{DateTime, Datelike, Months, NaiveDate, NaiveTime};
use kerfline_store::Seconds;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A calendar month in UTC, as "2026-03".
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Month(String);

impl std::str::FromStr for Month {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Month, &'static str> {
        let first_day: NaiveDate = format!("{text}-01")
            .parse()
            .map_err(|_| "write a month like 2026-03")?;
        Ok(Month::of(first_day))
    }
}

impl std::fmt::Display for Month {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.0.fmt(formatter)
    }
}

impl Month {
    pub(crate) fn of(date: impl Datelike) -> Month {
        Month(format!("{:04}-{:02}", date.year(), date.month()))
    }
}

/// The bounds of a month.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Period {
    pub start: Seconds,
    /// The start of the next month.
    pub end: Seconds,
}

impl Period {
    pub fn holding(time: Seconds) -> Period {
        let midnight = |day: NaiveDate| day.and_time(NaiveTime::MIN).and_utc().timestamp();
        let first_day = day_of(time).with_day(1).unwrap_or_default();
        Period {
            start: midnight(first_day),
            end: midnight(first_day + Months::new(1)),
        }
    }

    pub fn month(self) -> Month {
        Month::of(day_of(self.start))
    }
}

pub(crate) fn day_of(time: Seconds) -> NaiveDate {
    let moment = DateTime::from_timestamp(time, 0).unwrap_or_default();
    moment.date_naive()
}
