//! Reads the drawings and models of `kerfline nest` into a request's library.

use std::collections::BTreeMap;

use anyhow::{Context, Result, anyhow, ensure};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use kerfline_cad::importing::{ImportSettings, ONLY_PROFILES};
use kerfline_cad::saving::NewPart;
use kerfline_model::input::{CommonFields, CountText, parse_arguments};
use kerfline_model::nest::{
    LibraryEntry, NamedTurning, NestRequest, PartSettings, Role, SAVED_PARTS,
};
use kerfline_model::sheet::Grain;
use kerfline_model::words::quoted;
use kerfline_model::{Pointer, Unit};
use kerfline_service::{Failure, ImportControls, RunMode, Settings, parse_roles};
use serde::de::DeserializeOwned;
use serde_json::{Map, Value, json};

use crate::flags::with_count;
use crate::request::Request;
use crate::terminal::note;

const CONTROLS: ImportControls = ImportControls {
    unit: "--unit",
    file_unit: "--file-unit",
    scale: "--scale",
    tolerance: "--tolerance",
    layer_pattern: "--layers",
    roles: "--role",
};

#[derive(clap::Args, Default, PartialEq)]
pub struct DrawingFlags {
    /// Of these flags, the plan, and drawings that state none: mm, cm, m, in or ft [default: mm]
    #[arg(long)]
    unit: Option<Unit>,
    /// What the drawings' numbers are in, whatever they state: mm, cm, m, in, ft, pt or px
    #[arg(long, value_name = "UNIT")]
    file_unit: Option<String>,
    /// Multiplies every length, for drawings that are not at full size
    #[arg(long, value_name = "FACTOR")]
    scale: Option<f64>,
    /// The widest gap to close in an outline, in the drawing's unit [default: about 0.5 mm]
    #[arg(long, value_name = "NUMBER")]
    tolerance: Option<f64>,
    /// Read only these layers, or a model's solids, as a glob
    #[arg(long, value_name = "PATTERN")]
    layers: Option<String>,
    /// What a layer, colour or line type is for, as POCKET=ignore or '#0000ff=cut'. The roles are cut, slit, pocket,
    /// drill, engrave, bend and ignore. May be repeated
    #[arg(long, visible_alias = "roles", value_name = "NAME=ROLE")]
    role: Vec<String>,
    /// How parts may turn. It frees them from the grain, unless --grain-along is given [default: quarter]
    #[arg(long, value_parser = one_of::<NamedTurning>(&["fixed", "half", "quarter", "any"]))]
    turning: Option<NamedTurning>,
    /// The side of each part, as it is drawn, that follows the grain [default: width, on a sheet that has one]
    #[arg(long, value_name = "SIDE", value_parser = one_of::<Grain>(&["width", "height", "none"]))]
    grain_along: Option<Grain>,
    /// Let parts be flipped over
    #[arg(long)]
    mirror: bool,
}

fn one_of<T>(names: &'static [&'static str]) -> impl TypedValueParser<Value = T>
where
    T: DeserializeOwned + Clone + Send + Sync + 'static,
{
    PossibleValuesParser::new(names).try_map(|name| serde_json::from_value::<T>(name.into()))
}

impl DrawingFlags {
    /// A request with the parts of these files, in their order, and no stock yet. Each is `FILE` or `FILE:COPIES`.
    pub async fn request(&self, files: &[String]) -> Result<Request> {
        let mut settings = Settings::from_env(RunMode::command_from_env())?;
        settings.cad.solids = crate::solids::kernel();
        let import = self.import_settings()?;

        let mut library = Map::new();
        let mut saved_parts = Map::new();
        let mut origins = Vec::new();
        for file in files {
            let file = with_count(file);
            let copies = i64::from(file.count.unwrap_or(1));

            for new in parts_in(file.value, &import, &settings).await? {
                let so_far = library
                    .get(&new.id)
                    .and_then(|entry: &Value| entry["quantity"].as_i64());
                let quantity = so_far.unwrap_or(0) + new.quantity as i64 * copies;
                let entry = self.library_entry(quantity, &new.part.settings);

                origins.push((Pointer::to("library").join(&new.id), file.value.to_owned()));
                library.insert(new.id.clone(), serde_json::to_value(entry)?);
                saved_parts.insert(new.id, serde_json::to_value(new.part)?);
            }
        }

        ensure!(!library.is_empty(), "None of the files has a part to nest");

        let mut request = Request::built(&NestRequest {
            common: CommonFields {
                unit: self.unit.unwrap_or_default(),
                ..CommonFields::default()
            },
            library,
            ..NestRequest::default()
        })?;
        request.set(SAVED_PARTS, saved_parts.into());
        request.origins = origins;
        Ok(request)
    }

    fn import_settings(&self) -> Result<ImportSettings> {
        let roles =
            parse_roles(&self.role.join(",")).map_err(|cause| anyhow!("--role: {cause}"))?;
        let arguments = json!({
            "unit": self.unit,
            "file_unit": self.file_unit,
            "scale": self.scale,
            "tolerance": self.tolerance,
            "layer_pattern": self.layers,
            "roles": roles,
        });

        parse_arguments(arguments).map_err(|refusal| {
            let messages: Vec<String> = refusal
                .errors
                .iter()
                .map(|problem| CONTROLS.explain(problem))
                .collect();
            anyhow!(messages.join(" "))
        })
    }

    /// It states the file's thickness and material, since the flags and the stock give those to each part that has none.
    fn library_entry(&self, quantity: i64, saved: &PartSettings) -> LibraryEntry {
        LibraryEntry::Set {
            quantity: CountText::Number(quantity),
            settings: PartSettings {
                turning: self.turning,
                grain_along: self.grain_along,
                mirror: Some(self.mirror),
                material: saved.material.clone(),
                thickness: saved.thickness.clone(),
                ..PartSettings::default()
            },
        }
    }
}

/// Tells the user how the file was read.
async fn parts_in(
    path: &str,
    import: &ImportSettings,
    settings: &Settings,
) -> Result<Vec<NewPart>> {
    let found = settings.parts_on_disk(path, import).await;

    // A folder of DSTV files mixes profiles with plates.
    if let Err(Failure::Cad(cause)) = &found
        && cause.error.ends_with(ONLY_PROFILES)
    {
        note(&format!(
            "{path}: Left out, as cut from bars. kerfline cut plans it."
        ));
        return Ok(Vec::new());
    }

    let found = found
        .map_err(|failure| match failure {
            Failure::Cad(cause) => anyhow!(CONTROLS.reword(&cause.error)),
            other => other.into(),
        })
        .with_context(|| format!("Can't nest {path}"))?;

    if !found.roles.is_empty() {
        note(&format!("{path}: {}", roles_sentence(&found.roles)));
    }
    for warning in &found.warnings {
        note(&format!("{path}: {}", CONTROLS.reword(warning)));
    }
    Ok(found.parts)
}

/// `Roles by layer, colour or line type: cut for "OUTER", engrave for "#008000".`
fn roles_sentence(roles: &BTreeMap<String, Role>) -> String {
    let phrases: Vec<String> = roles
        .iter()
        .map(|(name, role)| format!("{} for {}", role.name(), quoted(name)))
        .collect();
    format!(
        "Roles by layer, colour or line type: {}.",
        phrases.join(", ")
    )
}
