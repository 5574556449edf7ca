//! The service behind every interface: the table of operations, and the plans, jobs and files that they work on.
//!
//! Each module imports only from those that come before it here:
//!
//! 1. `audience`, `failure`, `solid_kernel`, `slots`, `side_work` and `presence`, then `settings`, `blobs`,
//!    `counted_storage` and `work`;
//! 2. `short_links`, `links` and `cleanup`, then `downloads`;
//! 3. `files`, `parts` and `plans`, then `jobs`, `editions` and `exports`, then `stock`;
//! 4. `service`, which wires those together, then `drafts`, `machines` and `call`;
//! 5. `kept_answers`, then `idempotency`, then `once`;
//! 6. `requests`, `long_answers` and `cad`, then `operations`, then `pinning`, `shop_screens` and `dispatch`.

mod audience;
mod blobs;
mod cad;
mod call;
mod cleanup;
mod counted_storage;
mod dispatch;
pub mod downloads;
mod drafts;
mod editions;
mod exports;
mod failure;
pub mod files;
mod idempotency;
pub mod jobs;
mod kept_answers;
pub mod links;
mod long_answers;
mod machines;
mod once;
pub mod operations;
mod parts;
pub mod pinning;
pub mod plans;
mod presence;
mod requests;
mod service;
mod settings;
mod shop_screens;
mod short_links;
mod side_work;
mod slots;
mod solid_kernel;
mod stock;
mod work;

pub use audience::Audience;
pub use cad::controls::{ImportControls, parse_roles, roles_text};
pub use cad::envelope::wrapped as wrapped_envelope;
pub use cad::on_disk::PartsOnDisk;
pub use call::{Answer, Call};
pub use drafts::DRAFT_LIFE;
pub use editions::{KeptQuote, QuoteHeading};
pub use failure::{Failure, Result};
pub use idempotency::IdempotencyKey;
pub use kerfline_cad::importing::ImportSettings;
pub use once::Once;
pub use requests::Original;
pub use service::{Service, Setup, date_text};
pub use settings::{CadWorker, RunMode, Settings, SettingsError};
pub use shop_screens::{QuoteBasis, UsedStock};
pub use solid_kernel::{SolidFunction, SolidKernel, SolidRequest};
pub use work::SEARCHES_PER_THREAD;
