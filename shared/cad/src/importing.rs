//! Reads a drawing's parts for `import_parts`.

use kerfline_drawing::DrawingUnit;
use kerfline_model::Unit;
use kerfline_model::input::parse_arguments;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::cut_parts::{self, Choices, FileUnit, Roles};
use crate::diagnostics::Diagnostics;
use crate::opened::OpenedDrawing;
use crate::saving::new_parts;
use crate::selection::Pattern;
use crate::wire::Number;
use crate::{Answer, CadResult, Done, Inputs, plate_import};

/// How the refusal of a DSTV file without plates ends.
pub const ONLY_PROFILES: &str =
    "has no plate to nest. Profiles are cut from bars: give it to read_cut_list or kerfline cut.";

#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct ImportSettings {
    /// The unit of a file that states none, and of the answer.
    pub unit: Option<Unit>,
    /// What the file's numbers are in, when it states the wrong unit.
    pub file_unit: Option<DrawingUnit>,
    pub layer_pattern: Option<Pattern>,
    /// The widest gap to close, in the file's unit. Default: about 0.5 mm.
    pub tolerance: Option<Number>,
    /// Multiplies every length, for a file that is not at full size.
    pub scale: Option<Number>,
    /// Overrules the role of a layer, colour or line type, such as {"POCKET": "ignore", "#0000ff": "cut"}.
    #[serde(default)]
    pub roles: Roles,
}

#[derive(Serialize)]
pub(crate) struct Imported {
    roles: Roles,
    diagnostics: Diagnostics,
}

impl Imported {
    /// For a file that has no lines to mend.
    pub fn with_roles(roles: Roles) -> Imported {
        Imported {
            roles,
            diagnostics: Diagnostics::default(),
        }
    }
}

pub(crate) fn import(mut inputs: Inputs, settings: &ImportSettings) -> CadResult<Done> {
    // Settings from the command line have not yet been held to the schema's limits.
    let settings: ImportSettings = parse_arguments(serde_json::to_value(settings)?)?;

    let file = inputs.take_file()?;
    if kerfline_dstv::is_dstv(&file.path, &file.content) {
        return plate_import::import(&file, &settings);
    }

    let mut opened = OpenedDrawing::read(file)?;
    let choices = Choices {
        layer_pattern: settings.layer_pattern.as_ref(),
        tolerance: settings.tolerance,
        scale: settings.scale,
        roles: &settings.roles,
        file_unit: settings.file_unit,
        unit: settings.unit.map(drawing_unit),
    };
    let file_unit = FileUnit::of(&opened.drawing, &choices);
    match choices.file_unit {
        Some(unit) => opened.drawing.restate_unit(unit),
        None => opened.drawing.unit = opened.drawing.unit.or(choices.unit),
    }

    let found = cut_parts::find(&mut opened, &choices, file_unit)?;
    if let Some(fault) = found.fault {
        return Err(fault);
    }

    let parts = new_parts(&found.parts, &opened.stem, opened.unit())?;
    let imported = Imported {
        roles: found.roles,
        diagnostics: found.diagnostics,
    };
    let answer = Answer {
        parts,
        ..opened.answer("", imported)
    };
    answer.done()
}

pub(crate) fn drawing_unit(unit: Unit) -> DrawingUnit {
    match unit {
        Unit::Mm => DrawingUnit::Mm,
        Unit::Cm => DrawingUnit::Cm,
        Unit::M => DrawingUnit::M,
        Unit::In => DrawingUnit::In,
        Unit::Ft => DrawingUnit::Ft,
    }
}
