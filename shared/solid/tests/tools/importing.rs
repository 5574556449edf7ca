//! The settings of `import_parts`, on a 3D model.

use super::cut_lists::assert_warns;
use super::*;

/// 200 × 100 × 5.
fn plate(name: &str) -> InputFile {
    solid(json!({"shape": "box", "size": [200, 100, 5], "output_name": name}))
}

#[track_caller]
fn imported(file: &InputFile, settings: Value) -> Done {
    let action = Action::ImportParts(serde_json::from_value(settings).unwrap());
    let inputs = Inputs {
        file: Some(file.clone()),
        others: Vec::new(),
    };
    run(Task::new(action, inputs)).unwrap()
}

#[track_caller]
fn assert_saved_length(file: &InputFile, settings: Value, wanted_mm: f64) {
    let done = imported(file, settings);
    let length = done.parts[0].part.region.bounds().size().max_side();
    assert!(
        (length - wanted_mm).abs() < 1e-3,
        "{length} is not {wanted_mm}"
    );
}

#[test]
fn a_unit_is_that_of_a_mesh_but_not_of_a_step_file() {
    let mesh = plate("plate.stl");
    assert_saved_length(&mesh, json!({}), 200.0);
    assert_saved_length(&mesh, json!({"unit": "cm"}), 2000.0);
    assert_saved_length(&mesh, json!({"unit": "cm", "file_unit": "mm"}), 200.0);
    assert_saved_length(&plate("plate.step"), json!({"unit": "cm"}), 200.0);
}

#[test]
fn a_file_unit_applies_to_a_step_files_own_numbers() {
    let in_mm = plate("plate.step");
    assert_saved_length(&in_mm, json!({"file_unit": "cm"}), 2000.0);

    let conversion = json!({"unit": "in", "output_name": "inches.step"});
    let in_inches = written("convert_format", &[&in_mm], conversion);
    assert_saved_length(&in_inches, json!({}), 200.0);
    assert_saved_length(&in_inches, json!({"file_unit": "in"}), 200.0);
    assert_saved_length(&in_inches, json!({"file_unit": "ft"}), 2400.0);
}

#[test]
fn a_tolerance_is_said_to_be_unused_on_a_model_and_on_dstv() {
    let gusset = InputFile {
        path: "gusset.nc1".to_owned(),
        content: include_bytes!("../../../../examples/gusset.nc1").to_vec(),
    };

    for file in [plate("plate.step"), gusset] {
        let done = imported(&file, json!({"tolerance": 0.5}));
        assert_warns(&done.body, "\"tolerance\" is not used");
    }
}
