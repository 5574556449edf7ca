//! Plans as the files and text that people take away.

mod cutting;
mod drawing;
mod format;
mod json;
mod kinds;
mod labels;
mod load_model;
mod paper;
mod qr_code;
mod saw_csv;
mod screen;
mod shipping;
mod stationery;
mod table;
mod text;
mod workbook;

use kerfline_model::machine::Machine;
use kerfline_model::plan::AnyPlan;
use serde::{Deserialize, Serialize};

pub use cutting::times::{NO_PROGRAM_WARNING, Timed, add_cutting_times};
pub use cutting::{BadLayerName, Layers};
pub use drawing::ink::part_colour;
pub use format::{EXPORTER_VERSION, FORMATS, Format, Needs};
pub use kerfline_toolpath::Refusal;
pub use kinds::bar_cuts::saw_passes;
pub use kinds::loads::OrderLine;
pub use paper::quotation::{Quotation, QuotedRow, QuotedSection};
pub use screen::{Legend, Shown, ShownLayout, boxes, shown, shown_alone, thumbnail};
pub use text::plain_text;

/// These matter only to the formats that [take options](Format::takes_options). They are stored for a link to name.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Options {
    pub layers: Layers,
    /// Even when there is one layout.
    pub always_zipped: bool,
    /// Also draws the edge of the stock, on a layer of its own.
    pub sheet_outline: bool,
    /// The server's address, to which the codes on offcuts' labels lead.
    pub public_url: Option<String>,
    /// In place of the machine that the plan was made for.
    pub machine: Option<Machine>,
    pub quote: Option<Quotation>,
}

impl Options {
    /// The machine to write for: the one given here, or else the plan's own.
    pub fn machine_for<'a>(&'a self, plan: &'a AnyPlan) -> Option<&'a Machine> {
        self.machine.as_ref().or(plan.machine())
    }
}

pub struct Export {
    pub content: Vec<u8>,
    /// Whether it is an archive with a file for each layout.
    pub is_zipped: bool,
}

#[derive(Debug, thiserror::Error)]
pub enum ExportError {
    #[error("this kind of plan has no {0} export")]
    NotForThisKind(&'static str),
    #[error("the plan has not been quoted")]
    NoQuote,
    #[error(
        "The cutting files would hold {0} vertices, and the limit is {most}. Nest fewer parts at a time.",
        most = cutting::MOST_VERTICES
    )]
    TooManyVertices(usize),
    #[error(
        "The outline of {0} is too intricate to move out by half the kerf. Nest it without common_lines."
    )]
    TooIntricate(String),
    #[error("G-code needs a machine: a laser, a plasma table or a router.")]
    NoMachine,
    #[error(transparent)]
    Toolpath(#[from] kerfline_toolpath::Refusal),
    #[error(transparent)]
    Render(#[from] kerfline_render::RenderError),
    #[error(transparent)]
    Drawing(#[from] kerfline_drawing::FileError),
    #[error(transparent)]
    Workbook(#[from] rust_xlsxwriter::XlsxError),
    #[error(transparent)]
    Zip(#[from] zip::result::ZipError),
    #[error(transparent)]
    Csv(#[from] csv::Error),
    #[error(transparent)]
    Json(#[from] serde_json::Error),
    #[error(transparent)]
    Write(#[from] std::io::Error),
}

impl Export {
    fn plain(content: Vec<u8>) -> Export {
        Export {
            content,
            is_zipped: false,
        }
    }
}
