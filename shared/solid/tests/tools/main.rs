//! The tools, run in this process on solids that the tests make. The first run compiles the kernel.

// Clippy allows `unwrap` only in what is marked as test code.
#![cfg(test)]

mod cut_lists;
mod importing;
mod meshes;
mod mitres;
mod modelling;
mod operations;

use std::sync::Once;

use kerfline_cad::{Action, CadResult, Done, ErrorKind, InputFile, Inputs, Task, Tool};
use serde_json::{Value, json};

const KERNEL_FOLDER: &str = concat!(env!("CARGO_TARGET_TMPDIR"), "/kernel");

fn run(mut task: Task) -> CadResult<Done> {
    if task.is_for_solids() {
        task = task.with_kernel(KERNEL_FOLDER);
    }
    kerfline_solid::run(task)
}

fn task(tool: &str, parameters: Value, inputs: Inputs) -> Task {
    let tool = Tool::named(tool).unwrap();
    Task::new(Action::Tool { tool, parameters }, inputs)
}

/// The first file is `file_path`, but for a tool that creates.
fn attempt(tool: &str, files: &[&InputFile], parameters: Value) -> CadResult<Done> {
    static COMPILED: Once = Once::new();
    COMPILED.call_once(|| {
        run(Task::new(Action::PrepareKernel, Inputs::default())).unwrap();
    });

    let mut others: Vec<InputFile> = files.iter().map(|file| (*file).clone()).collect();
    let file = (!tool.starts_with("create") || tool == "create_section").then(|| others.remove(0));
    run(task(tool, parameters, Inputs { file, others }))
}

#[track_caller]
fn answer(tool: &str, files: &[&InputFile], parameters: Value) -> Value {
    attempt(tool, files, parameters).unwrap().body
}

#[track_caller]
fn written(tool: &str, files: &[&InputFile], parameters: Value) -> InputFile {
    let output = attempt(tool, files, parameters).unwrap().output.unwrap();
    InputFile {
        path: output.name,
        content: output.content,
    }
}

#[track_caller]
fn solid(parameters: Value) -> InputFile {
    written("create_3d_geometry", &[], parameters)
}

#[track_caller]
fn combined(operation: &str, subject: &InputFile, tool: &InputFile) -> InputFile {
    written(
        "perform_boolean_operations",
        &[subject, tool],
        json!({"operation": operation, "tool_files": [tool.path]}),
    )
}

/// 20 × 20 × 10.
fn block(name: &str) -> InputFile {
    solid(json!({"shape": "box", "size": [20, 20, 10], "output_name": name}))
}

#[track_caller]
fn assert_measures(file: &InputFile, name: &str, wanted: f64) {
    let value = answer("measure_geometry", &[file], json!({}))[name]
        .as_f64()
        .unwrap();
    assert!(
        (value - wanted).abs() <= 1e-5 * wanted,
        "{}: {name} is {value}, not {wanted}",
        file.path
    );
}

#[track_caller]
fn assert_fails(tool: &str, files: &[&InputFile], parameters: Value, cause: &str) {
    let error = attempt(tool, files, parameters.clone())
        .map(|done| done.body)
        .unwrap_err()
        .error;
    assert!(error.contains(cause), "{parameters}: {error}");
}

#[test]
fn a_missing_kernel_is_known_from_inside_a_component() {
    let no_kernel = concat!(env!("CARGO_TARGET_TMPDIR"), "/no-kernel");
    let parameters = json!({"components": [{"name": "Knob", "shape": "sphere", "radius": 1}]});
    let task = task("create_assembly", parameters, Inputs::default()).with_kernel(no_kernel);

    let error = kerfline_solid::run(task).unwrap_err();
    assert_eq!(error.kind, ErrorKind::KernelNotReady, "{error}");
}
