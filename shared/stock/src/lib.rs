//! A workspace's stock, and what plans take from it and leave in it. There is no storage here.
//!
//! | To | See |
//! |---|---|
//! | Bring rows in and out | `intake` for JSON, `importing` and `table` for files, `listing` for answers |
//! | Change the store | `stockroom`, and `ledger` for what a plan's `demand` and `progress` do to it |
//! | Plan from it | `shop`, which uses `offers`, `picking` and `continuing`; then `fixes` |

mod continuing;
mod demand;
mod fixes;
mod importing;
mod intake;
mod kinds;
mod ledger;
mod listing;
mod offers;
mod picking;
mod progress;
mod row;
mod shop;
mod stockroom;
mod table;

pub use continuing::{EarlierPlan, MOST_EARLIER_PLANS};
pub use demand::Demand;
pub use fixes::keep_fixes_to_request;
pub use importing::{Imported, is_export, read_file};
pub use intake::{Correction, read_rows};
pub use kinds::Stocked;
pub use ledger::Taken;
pub use listing::{Filter, ListedRow, Movement};
pub use progress::{Action, LayoutCount, Progress};
pub use row::{Fields, Form, Parent, Row};
pub use shop::{Shop, Wishes};
pub use stockroom::{Added, MOST_ROWS, Stockroom};
pub use table::{FileFormat, WriteError};
