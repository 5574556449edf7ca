//! Reads the plates of DSTV files for `import_parts`.

use kerfline_drawing::DrawingUnit;
use kerfline_dstv::{Pieces, Plate};
use kerfline_model::nest::Mark;
use kerfline_model::words::quoted;

use crate::cut_parts::{CutPart, clipped};
use crate::importing::{ImportSettings, Imported, ONLY_PROFILES};
use crate::model_settings::{overrule_roles, unused_tolerance_warning};
use crate::saving::{new_plate, refuse_too_many};
use crate::{Answer, CadError, CadResult, Done, InputFile};

pub(crate) fn import(file: &InputFile, settings: &ImportSettings) -> CadResult<Done> {
    let pieces = Pieces::read([(file.path.as_str(), file.content.as_slice())]);
    let found = pieces.and_then(Pieces::plates).map_err(CadError::new)?;
    refuse_too_many(found.parts.len())?;

    let mut warnings = Vec::new();
    let name = quoted(&file.path);
    match (found.others, found.parts.is_empty()) {
        (Some(_), true) => return Err(CadError::new(format_args!("{name} {ONLY_PROFILES}"))),
        (None, true) => return Err(CadError::new(format_args!("{name} has no piece with a quantity."))),
        (Some(profiles), false) => warnings.push(format!(
            "The plates are read. The profiles are cut from bars, so give the same file to read_cut_list or \
             kerfline cut for: {profiles}."
        )),
        (None, false) => {}
    }
    warnings.extend(found.warnings);

    let is_rescaled = settings.scale.is_some_and(|scale| scale.0 != 1.0)
        || settings
            .file_unit
            .is_some_and(|unit| unit != DrawingUnit::Mm);
    if is_rescaled || settings.layer_pattern.is_some() {
        let warning = "A DSTV file is read whole, in mm and at full size, so \"scale\", file_unit and layer_pattern are not used.";
        warnings.push(warning.to_owned());
    }
    warnings.extend(unused_tolerance_warning(settings.tolerance));

    let mut cut_parts: Vec<CutPart> = found.parts.iter().map(cut_part).collect();
    let roles = overrule_roles(&mut cut_parts, &settings.roles, &mut warnings)?;
    let plates = found.parts.iter().zip(&cut_parts);
    let parts = plates.map(|(plate, part)| new_plate(part, &plate.mark, plate.grade.as_deref()));

    let answer = Answer {
        parts: parts.collect::<CadResult<_>>()?,
        warnings,
        ..Answer::new("", DrawingUnit::Mm, Imported::with_roles(roles))
    };
    answer.done()
}

fn cut_part(plate: &Plate) -> CutPart {
    let mut marks = Vec::new();
    for mark in &plate.marks {
        let outline = &plate.region.outline;
        let paths = clipped(&mark.path, mark.depth.is_some(), outline);
        marks.extend(paths.into_iter().map(|path| Mark {
            path,
            ..mark.clone()
        }));
    }

    CutPart {
        region: plate.region.clone(),
        marks,
        quantity: plate.quantity as usize,
        label: Some(plate.mark.clone()),
        thickness: Some(plate.thickness),
    }
}
