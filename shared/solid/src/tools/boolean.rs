//! `perform_boolean_operations`.

use kerfline_cad::tools::boolean::{Combined, Parameters};
use kerfline_cad::wire::shown;
use kerfline_cad::{Answer, CadResult, Inputs};
use kerfline_geometry::Boolean;
use kerfline_model::words::counted;
use manifold_rust::manifold::Manifold;
use manifold_rust::types::OpType;
use occt_wasm::{OcctKernel, OcctResult, ShapeHandle};

use crate::body::{Body, Form};
use crate::kernel::Kernel;
use crate::mesh::Mesh;
use crate::model::{Model, check_solid_count};

const FAILURE: &str = "The kernel can't combine these solids. Check each with validate_geometry, or move faces that \
    nearly coincide apart.";

pub(crate) fn run(
    kernel: &mut Kernel,
    mut inputs: Inputs,
    parameters: Parameters,
) -> CadResult<Answer<Combined>> {
    let mut model = Model::read(kernel, &inputs.take_file()?)?;
    let operation = parameters.operation;
    let mut tools = Vec::new();
    for path in &parameters.tool_files {
        let file = inputs.other(path)?;
        tools.push(Model::read_other(kernel, &file, &mut model.warnings)?);
    }

    let pieces = combine(kernel, operation.boolean(), &mut model, &tools)?;
    if pieces == 0 {
        return Err(operation.empty_result());
    }

    let sizes = model.sizes(kernel)?;
    let mut valid = true;
    for body in &model.bodies {
        valid &= match &body.form {
            Form::Solid(solid) => kernel.run(|occt| occt.is_valid(*solid))?,
            Form::Mesh(mesh) => mesh.faults().is_empty(),
        };
    }

    let area = sizes.iter().map(|size| size.area).sum();
    let volume = sizes.iter().map(|size| size.volume).sum();
    let combined = Combined {
        area,
        volume: Some(volume),
        bodies: pieces,
        valid,
    };

    let name = operation.name();
    let output = model.write(kernel, parameters.output_name.as_ref(), &format!("-{name}"))?;
    let summary = format!(
        "The {name} has {}, of {} {}³",
        counted(pieces, "piece"),
        shown(volume),
        model.unit
    );
    Ok(model.answer(summary, combined).with_file(output))
}

/// Puts the result in the place of the model's bodies, and counts its separate pieces.
fn combine(
    kernel: &mut Kernel,
    operation: Boolean,
    model: &mut Model,
    tools: &[Model],
) -> CadResult<usize> {
    let files = || tools.iter().chain([&*model]);
    if !files().any(Model::has_mesh) {
        model.bodies = of_solids(kernel, operation, model, tools)?;
        check_solid_count(model.bodies.len())?;
        return Ok(model.bodies.len());
    }

    if !files().all(Model::has_mesh) {
        model.warn("One file is a mesh, so the solids became meshes too.");
    }
    let result = of_meshes(kernel, operation, model, tools)?;
    model.bodies = vec![Body {
        name: model.stem.clone(),
        form: Form::Mesh(Mesh::of_manifold(&result)),
    }];

    let pieces = result.decompose();
    Ok(pieces.iter().filter(|piece| piece.volume() > 0.0).count())
}

fn of_meshes(
    kernel: &mut Kernel,
    operation: Boolean,
    model: &Model,
    tools: &[Model],
) -> CadResult<Manifold> {
    let mut whole = |model: &Model| {
        let pieces = model
            .meshes(kernel, None)?
            .iter()
            .map(Mesh::manifold)
            .collect::<CadResult<Vec<_>>>()?;
        CadResult::Ok(Manifold::batch_boolean(&pieces, OpType::Add))
    };

    let operation = match operation {
        Boolean::Union => OpType::Add,
        Boolean::Difference => OpType::Subtract,
        Boolean::Intersection => OpType::Intersect,
    };

    let mut result = whole(model)?;
    for tool in tools {
        result = result.boolean(&whole(tool)?, operation);
    }
    Ok(result)
}

/// A union makes one part of all. Otherwise each of the model's solids is worked on by itself, and keeps its name.
fn of_solids(
    kernel: &mut Kernel,
    operation: Boolean,
    model: &Model,
    tools: &[Model],
) -> CadResult<Vec<Body>> {
    let own = model.shapes(kernel)?;
    let tools = tools
        .iter()
        .map(|tool| tool.shapes(kernel))
        .collect::<CadResult<Vec<_>>>()?;

    kernel.run_with_advice(FAILURE, |occt| {
        let results = match operation {
            Boolean::Union => vec![fused(occt, &[own, tools.concat()].concat())?],
            Boolean::Difference => own
                .iter()
                .map(|solid| occt.cut_all(*solid, &tools.concat()))
                .collect::<OcctResult<_>>()?,
            Boolean::Intersection => intersected(occt, own, &tools)?,
        };

        let mut bodies = Vec::new();
        for (result, body) in results.into_iter().zip(&model.bodies) {
            for solid in occt.get_sub_shapes(result, "solid")? {
                let tidy = occt.unify_same_domain(solid)?;
                bodies.push(Body::solid(body.name.clone(), tidy));
            }
        }

        Ok(bodies)
    })
}

/// What each solid shares with every tool. A tool is all the solids of one file.
fn intersected(
    occt: &mut OcctKernel,
    mut solids: Vec<ShapeHandle>,
    tools: &[Vec<ShapeHandle>],
) -> OcctResult<Vec<ShapeHandle>> {
    let tools = tools
        .iter()
        .map(|tool| fused(occt, tool))
        .collect::<OcctResult<Vec<_>>>()?;

    for solid in &mut solids {
        for tool in &tools {
            *solid = occt.common(*solid, *tool)?;
        }
    }
    Ok(solids)
}

fn fused(occt: &mut OcctKernel, solids: &[ShapeHandle]) -> OcctResult<ShapeHandle> {
    if let [only] = solids {
        Ok(*only)
    } else {
        occt.fuse_all(solids)
    }
}
