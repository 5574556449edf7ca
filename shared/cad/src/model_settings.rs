//! What `scale`, `tolerance` and `roles` mean for the flat parts of a 3D model.

use kerfline_model::nest::{Mark, Role};
use kerfline_model::words::quoted;

use crate::cut_parts::{CutPart, Roles};
use crate::wire::Number;
use crate::{CadError, CadResult};

pub fn refuse_scale(scale: Option<Number>) -> CadResult<()> {
    if scale.is_some_and(|scale| scale.0 != 1.0) {
        return Err(CadError::new(
            "A 3D model is at full size, so it takes no \"scale\". If its unit is wrong, give file_unit.",
        ));
    }
    Ok(())
}

/// An import's `tolerance` is the widest gap to close. It is not taken as how far equal parts may differ, since a gap
/// that suits a drawing in the same nest would make one part of plates 1.5 and 2 mm thick.
pub(crate) fn unused_tolerance_warning(tolerance: Option<Number>) -> Option<String> {
    let warning = "Only a drawing has gaps to close, so \"tolerance\" is not used.";
    tolerance.map(|_| warning.to_owned())
}

/// Gives the parts' pockets and drilling the roles that the caller names for their layers, and answers with each
/// layer's role. A name that is no layer's adds a warning.
pub fn overrule_roles(
    parts: &mut [CutPart],
    given: &Roles,
    warnings: &mut Vec<String>,
) -> CadResult<Roles> {
    let mut roles = Roles::new();
    for part in parts {
        for mark in &mut part.marks {
            let named = given
                .iter()
                .find(|(name, _)| name.eq_ignore_ascii_case(&mark.layer));
            if let Some((_, role)) = named {
                overrule(mark, *role)?;
            }
            roles.insert(mark.layer.clone(), mark.role);
        }
        part.marks.retain(|mark| mark.role != Role::Ignore);
    }

    for name in given.keys() {
        if !roles.keys().any(|layer| layer.eq_ignore_ascii_case(name)) {
            let name = quoted(name);
            warnings.push(format!(
                "The model has no operation called {name}, so its role was not used."
            ));
        }
    }
    Ok(roles)
}

fn overrule(mark: &mut Mark, role: Role) -> CadResult<()> {
    match role {
        Role::Cut | Role::Slit => {
            let layer = quoted(&mark.layer);
            return Err(CadError::new(format_args!(
                "{layer} doesn't go through in the model, so it can't be cut through. Change the model, or give it another role."
            )));
        }
        Role::Engrave | Role::Bend => mark.depth = None,
        Role::Pocket | Role::Drill | Role::Ignore => {}
    }

    mark.role = role;
    Ok(())
}
