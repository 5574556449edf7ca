//! Reads a 3D model's flat parts for `import_parts`.

use crate::importing::{ImportSettings, Imported, drawing_unit};
use crate::model_settings::{overrule_roles, refuse_scale, unused_tolerance_warning};
use crate::opened::Units;
use crate::saving::new_parts;
use crate::{Answer, CadResult, Done, Format, Inputs, SolidTools};

pub(crate) fn import(
    solids: &mut dyn SolidTools,
    mut inputs: Inputs,
    settings: &ImportSettings,
) -> CadResult<Done> {
    refuse_scale(settings.scale)?;

    let file = inputs.take_file()?;
    let stem = file.stem().to_owned();

    // Parts are saved in mm, so `unit` converts nothing here. It only names the unit of a mesh, which states none.
    let is_mesh = file.format()? == Format::Stl;
    let assumed = settings.unit.filter(|_| is_mesh).map(drawing_unit);
    let units = Units {
        unit: None,
        file_unit: settings.file_unit.or(assumed),
    };
    let mut found = solids.flat_parts(file, settings.layer_pattern.as_ref(), units)?;

    let mut warnings = found.warnings;
    warnings.extend(unused_tolerance_warning(settings.tolerance));
    let roles = overrule_roles(&mut found.body, &settings.roles, &mut warnings)?;

    let answer = Answer {
        parts: new_parts(&found.body, &stem, found.unit)?,
        warnings,
        ..Answer::new("", found.unit, Imported::with_roles(roles))
    };
    answer.done()
}
