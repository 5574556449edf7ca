//! STEP files, with their parts' names.

mod costly;
mod size;
mod unit;

use std::collections::HashMap;

pub(crate) use costly::lightened;
use glam::DAffine3;
use kerfline_cad::{CadError, CadResult};
use kerfline_drawing::DrawingUnit;
use kerfline_model::words::quoted;
use occt_wasm::{DocumentHandle, EvolutionData, OcctKernel, OcctResult, ShapeHandle};
pub(crate) use unit::stated_unit;

use crate::kernel::{Kernel, moved};
use crate::model::{MOST_SOLIDS, check_solid_count};

/// What OpenCASCADE calls a part that has no name.
const NO_NAMES: [&str; 5] = ["SOLID", "COMPOUND", "ASSEMBLY", "=>", "Open CASCADE"];

pub(crate) struct NamedShape {
    pub name: String,
    pub shape: ShapeHandle,
}

/// Where the solids that are read lie.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Placing {
    /// Each is a copy, where the assembly puts it.
    Assembled,
    /// Each lies as its part was drawn, and all uses of a part are the same shape.
    Loose,
}

/// Walks a document's assemblies, and gathers their solids.
struct Tree<'a> {
    occt: &'a mut OcctKernel,
    document: DocumentHandle,
    /// The crate gives a label's shape as a number, and only this type turns a number into a handle.
    handles: EvolutionData,
    placing: Placing,
    /// The loose solids so far, by the kernel's hash of each.
    loose: HashMap<i32, ShapeHandle>,
    found: Vec<NamedShape>,
}

/// Each solid, in mm. A part that is only surfaces comes as one shape.
pub(crate) fn read(
    kernel: &mut Kernel,
    path: &str,
    stem: &str,
    text: &str,
    placing: Placing,
) -> CadResult<Vec<NamedShape>> {
    let broken = format!(
        "Can't read {}. The STEP file is truncated or damaged: export it again.",
        quoted(path)
    );
    if !text.contains("END-ISO-10303-21") {
        return Err(CadError::new(broken));
    }

    size::check(text)?;
    let found = kernel.run_with_advice(&broken, |occt| {
        let document = occt.xcaf_import_step(text.trim_start_matches('\u{feff}'))?;
        let seed = occt.make_vertex(0.0, 0.0, 0.0)?;
        let handles = occt.translate_with_history(seed, 0.0, 0.0, 0.0, &[], 1)?;
        let roots = occt.xcaf_get_root_labels(document)?;
        let mut tree = Tree {
            occt,
            document,
            handles,
            placing,
            loose: HashMap::new(),
            found: Vec::new(),
        };

        for root in roots {
            tree.walk(root, stem, DAffine3::IDENTITY)?;
        }
        Ok(tree.found)
    })?;

    check_solid_count(found.len())?;
    if found.is_empty() {
        let name = quoted(path);
        return Err(CadError::new(format_args!(
            "{name} holds no solids or surfaces. It may be damaged: export it again."
        )));
    }
    Ok(found)
}

impl Tree<'_> {
    fn walk(&mut self, label: i32, outer_name: &str, outer: DAffine3) -> OcctResult<()> {
        if self.found.len() > MOST_SOLIDS {
            return Ok(());
        }

        let about = self.occt.xcaf_get_label_info(self.document, label)?;
        let has_name = !about.name.trim().is_empty()
            && !NO_NAMES.iter().any(|none| about.name.starts_with(none));
        let name = if has_name {
            about.name.trim()
        } else {
            outer_name
        };

        if about.is_component {
            let rows = self.occt.xcaf_get_label_location(self.document, label)?;
            // The kernel gives the 3 × 4 matrix row by row.
            let column = |index: usize| [rows[index], rows[4 + index], rows[8 + index]];
            let place = DAffine3::from_cols_array_2d(&[0, 1, 2, 3].map(column));

            let part = self.occt.xcaf_get_referred_label(self.document, label)?;
            return self.walk(part, name, outer * place);
        }

        if about.is_assembly {
            for child in self.occt.xcaf_get_child_labels(self.document, label)? {
                self.walk(child, name, outer)?;
            }
            return Ok(());
        }

        self.handles.result_id = about.shape_id;
        if about.shape_id > 0 && self.occt.sub_shape_count(self.handles.result(), "face")? > 0 {
            let shape = match self.placing {
                Placing::Assembled => moved(self.occt, self.handles.result(), outer)?,
                Placing::Loose => self.handles.result(),
            };
            let mut solids = self.occt.get_sub_shapes(shape, "solid")?;
            if solids.is_empty() {
                solids.push(shape);
            }

            for shape in solids {
                let shape = self.first_handle(shape)?;
                self.found.push(NamedShape {
                    name: name.to_owned(),
                    shape,
                });
            }
        }
        Ok(())
    }

    /// The kernel gives a part a new handle at each use. Loose parts keep their first.
    fn first_handle(&mut self, shape: ShapeHandle) -> OcctResult<ShapeHandle> {
        if self.placing == Placing::Assembled {
            return Ok(shape);
        }

        let hash = self.occt.hash_code(shape, i32::MAX)?;
        let first = *self.loose.entry(hash).or_insert(shape);
        Ok(if self.occt.is_same(first, shape)? {
            first
        } else {
            shape
        })
    }
}

/// Several solids make an assembly called `name`.
pub(crate) fn write(
    kernel: &mut Kernel,
    name: &str,
    solids: &[NamedShape],
    unit: DrawingUnit,
) -> CadResult<Vec<u8>> {
    let unit = match unit {
        DrawingUnit::Mm => "mm",
        DrawingUnit::Cm => "cm",
        DrawingUnit::M => "m",
        DrawingUnit::In => "inch",
        DrawingUnit::Ft => "foot",
        other => {
            return Err(CadError::new(format_args!(
                "STEP is written in mm, cm, m, in or ft, not {other}."
            )));
        }
    };

    let text = kernel.run(|occt| {
        let document = occt.xcaf_new_document()?;
        if let [only] = solids {
            let label = occt.xcaf_add_shape(document, only.shape)?;
            occt.xcaf_set_name(document, label, &only.name)?;
        } else {
            add_assembly(occt, document, name, solids)?;
        }
        occt.xcaf_export_step_with_unit(document, unit)
    })?;
    Ok(without_time(&text).into_bytes())
}

fn add_assembly(
    occt: &mut OcctKernel,
    document: DocumentHandle,
    name: &str,
    solids: &[NamedShape],
) -> OcctResult<()> {
    // Copies, since the kernel would make one part, with one name, of two that are the same shape.
    let copies = solids
        .iter()
        .map(|solid| occt.copy(solid.shape))
        .collect::<OcctResult<Vec<_>>>()?;
    let whole = occt.make_compound(&copies)?;
    let assembly = occt.xcaf_add_assembly(document, whole)?;
    occt.xcaf_set_name(document, assembly, name)?;

    let components = occt.xcaf_get_child_labels(document, assembly)?;
    for (component, solid) in components.into_iter().zip(solids) {
        let part = occt.xcaf_get_referred_label(document, component)?;
        occt.xcaf_set_name(document, component, &solid.name)?;
        occt.xcaf_set_name(document, part, &solid.name)?;
    }

    Ok(())
}

/// The header's second text is the time of writing, which would make each file differ from the last.
fn without_time(text: &str) -> String {
    let Some((before, header)) = text.split_once("FILE_NAME(") else {
        return text.to_owned();
    };

    // Split at its quotes, `'name','time',…` has the time as its fourth piece.
    let mut pieces: Vec<&str> = header.splitn(5, '\'').collect();
    if let Some(time) = pieces.get_mut(3) {
        *time = "1970-01-01T00:00:00";
    }
    format!("{before}FILE_NAME({}", pieces.join("'"))
}
