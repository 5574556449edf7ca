//! `create_3d_geometry` and `create_assembly`.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use glam::{DAffine3, DQuat, EulerRot};
use kerfline_cad::output::OutputName;
use kerfline_cad::tools::solids::{
    Assembled, Assembly, Component, Interference, Made, NewSolid, Placed, Placing,
};
use kerfline_cad::wire::{Coordinates, refuse_other_fields, shown};
use kerfline_cad::{Answer, CadResult, Inputs};
use kerfline_model::words::counted;
use occt_wasm::ShapeHandle;

use crate::body::{Body, Size};
use crate::bounds::Bounds;
use crate::kernel::{Kernel, has_solid};
use crate::model::{Model, check_solid_count};
use crate::primitives::build;

/// In mm: parts that overlap by less than this only touch.
const TOUCHING: f64 = 1e-4;
const MOST_LISTED_INTERFERENCES: usize = 200;

/// One of an assembly's solids.
struct Part {
    /// The index of the component that it came from.
    component: usize,
    shape: ShapeHandle,
    bounds: Bounds,
}

fn motion(Placing { position, rotation }: &Placing) -> CadResult<DAffine3> {
    let vector =
        |given: &Option<Coordinates>| given.as_ref().map_or(Ok([0.0; 3]), Coordinates::in_space);
    let [x, y, z] = vector(rotation)?.map(f64::to_radians);
    Ok(DAffine3::from_rotation_translation(
        DQuat::from_euler(EulerRot::ZYX, z, y, x),
        vector(position)?.into(),
    ))
}

/// A model is named after its file, without the extension.
fn model_name(file_name: Option<&OutputName>, usual: &str) -> String {
    let Some(OutputName(name)) = file_name else {
        return usual.to_owned();
    };
    let stem = name.rsplit_once('.').map_or(&name[..], |(stem, _)| stem);
    stem.to_owned()
}

pub(crate) fn solid(
    kernel: &mut Kernel,
    inputs: Inputs,
    parameters: NewSolid,
) -> CadResult<Answer<Made>> {
    inputs.refuse_file()?;
    let usual = parameters
        .primitive
        .shape
        .map(|shape| shape.to_string())
        .unwrap_or_default();

    let name = model_name(parameters.output_name.as_ref(), &usual);
    let mut model = Model::new(&name, Vec::new());

    for shape in build(kernel, &parameters.primitive, &inputs, &mut model.warnings)? {
        let body = Body::solid(name.clone(), shape);
        model
            .bodies
            .push(body.moved(kernel, motion(&parameters.placing)?)?);
    }

    let volume = model.sizes(kernel)?.iter().map(|size| size.volume).sum();
    let made = Made {
        volume,
        bounding_box: model.bounds(kernel)?.into(),
    };
    let output = model.write(kernel, parameters.output_name.as_ref(), "")?;

    let summary = format!("Made a solid of {} mm³", shown(volume));
    Ok(model.answer(summary, made).with_file(output))
}

pub(crate) fn assembly(
    kernel: &mut Kernel,
    inputs: Inputs,
    parameters: Assembly,
) -> CadResult<Answer<Assembled>> {
    inputs.refuse_file()?;
    let name = model_name(parameters.output_name.as_ref(), "assembly");
    let mut model = Model::new(&name, Vec::new());
    let placed = bodies_of_each(kernel, &parameters.components, &inputs, &mut model.warnings)?;

    let mut parts = Vec::new();
    let mut components = Vec::new();
    for (index, (component, bodies)) in parameters.components.iter().zip(placed).enumerate() {
        let sizes = bodies
            .iter()
            .map(|body| body.size(kernel))
            .collect::<CadResult<Vec<Size>>>()?;
        let volume = sizes.iter().map(|size| size.volume).sum();
        let bounds = Bounds::around(sizes.iter().map(|size| size.bounds));
        components.push(Placed {
            name: component.name.clone(),
            volume,
            bounding_box: bounds.into(),
        });

        for (body, size) in bodies.iter().zip(sizes) {
            parts.push(Part {
                component: index,
                shape: body.shape(kernel)?,
                bounds: size.bounds,
            });
        }
        model.bodies.extend(bodies);
    }

    let mut interferences = interferences(kernel, &parts, &parameters.components)?;
    let summary = format!(
        "{}, {}",
        counted(components.len(), "component"),
        counted(interferences.len(), "interference")
    );
    let count = interferences.len();
    if count > MOST_LISTED_INTERFERENCES {
        model.warn(format!(
            "Of {count} interferences, the first {MOST_LISTED_INTERFERENCES} are listed."
        ));
        interferences.truncate(MOST_LISTED_INTERFERENCES);
    }

    let assembled = Assembled {
        components,
        bounding_box: Bounds::around(parts.iter().map(|part| part.bounds)).into(),
        interferences,
    };
    let output = model.write(kernel, parameters.output_name.as_ref(), "")?;
    Ok(model.answer(summary, assembled).with_file(output))
}

fn bodies_of_each(
    kernel: &mut Kernel,
    components: &[Component],
    inputs: &Inputs,
    warnings: &mut Vec<String>,
) -> CadResult<Vec<Vec<Body>>> {
    let mut all = Vec::new();
    let mut models = BTreeMap::new();
    for (index, component) in components.iter().enumerate() {
        let bodies = bodies_of(kernel, component, inputs, &mut models, warnings);
        all.push(bodies.map_err(|cause| cause.at(format_args!("parameters/components/{index}")))?);
        check_solid_count(all.iter().map(Vec::len).sum())?;
    }

    Ok(all)
}

/// A component's bodies, as solids and in place. Those from a file of several keep their names, after the component's.
/// `models` holds the files that have been read, so that each is read once.
fn bodies_of(
    kernel: &mut Kernel,
    component: &Component,
    inputs: &Inputs,
    models: &mut BTreeMap<String, Model>,
    warnings: &mut Vec<String>,
) -> CadResult<Vec<Body>> {
    let mut bodies = Vec::new();
    if let Some(path) = &component.file_path {
        refuse_other_fields(&component.primitive, &[], "a component with a file_path")?;
        let model = match models.entry(path.clone()) {
            Entry::Occupied(read) => read.into_mut(),
            Entry::Vacant(unread) => {
                unread.insert(Model::read_other(kernel, &inputs.other(path)?, warnings)?)
            }
        };
        if model.has_mesh() {
            warnings.push("Each of a mesh's triangles became a flat face, in mm.".to_owned());
        }

        for body in &model.bodies {
            let name = match model.bodies.len() {
                1 => component.name.clone(),
                _ => format!("{}: {}", component.name, body.name),
            };
            bodies.push(Body::solid(name, body.shape(kernel)?));
        }
    } else {
        for shape in build(kernel, &component.primitive, inputs, warnings)? {
            bodies.push(Body::solid(component.name.clone(), shape));
        }
    }

    let motion = motion(&component.placing)?;
    bodies
        .iter()
        .map(|body| body.moved(kernel, motion))
        .collect()
}

/// The pairs of parts that overlap. Overlaps within one component are not reported.
fn interferences(
    kernel: &mut Kernel,
    parts: &[Part],
    components: &[Component],
) -> CadResult<Vec<Interference>> {
    let mut found = Vec::new();
    for (index, second) in parts.iter().enumerate() {
        for first in &parts[..index] {
            if first.component != second.component
                && let Some(size) = overlap(kernel, first, second)?
            {
                found.push(Interference {
                    components: [first, second].map(|part| components[part.component].name.clone()),
                    volume: size.volume,
                    bounding_box: size.bounds.into(),
                });
            }
        }
    }

    Ok(found)
}

/// The size of what two parts share, unless they lie apart or only touch.
fn overlap(kernel: &mut Kernel, first: &Part, second: &Part) -> CadResult<Option<Size>> {
    if first.bounds.least_overlap(second.bounds) <= TOUCHING {
        return Ok(None);
    }

    let shared = kernel.run(|occt| occt.common(first.shape, second.shape))?;
    if !kernel.run(|occt| has_solid(occt, shared))? {
        return Ok(None);
    }

    // A sliver's thickness is its volume over half its surface.
    let size = Body::solid(String::new(), shared).size(kernel)?;
    Ok((size.volume > TOUCHING * size.area / 2.0).then_some(size))
}
