//! `list_supported_formats`.

use kerfline_cad::Format;
use kerfline_cad::output::OutputFormat;
use schemars::JsonSchema;
use serde::Serialize;

use super::row::{Plain, Reply};
use super::usage::NoArguments;
use crate::{Call, Outcome};

#[derive(Serialize, JsonSchema)]
pub(super) struct Formats {
    success: bool,
    import_formats: Vec<Format>,
    export_formats: Vec<OutputFormat>,
    max_file_size_mb: u32,
    /// Whether STEP and STL files can be worked on.
    solid_kernel: bool,
}

impl Reply for Formats {
    fn summary(&self) -> String {
        let names: Vec<String> = self.import_formats.iter().map(Format::to_string).collect();
        format!("Reads {}, up to {} MB", names.join(", "), self.max_file_size_mb)
    }
}

pub(super) async fn list_supported_formats(call: Call, _: Plain<NoArguments>) -> Outcome<Formats> {
    Ok(Formats {
        success: true,
        import_formats: vec![Format::Dxf, Format::Dwg, Format::Svg],
        export_formats: OutputFormat::FOR_DRAWINGS.into(),
        max_file_size_mb: call.service.settings.max_file_size_mb,
        solid_kernel: false,
    })
}
