//! STL and GLB.

use super::cut_lists::assert_warns;
use super::*;

#[test]
fn a_mesh_is_measured_cut_sectioned_and_made_solid() {
    let mesh = block("a.stl");
    let corner = solid(json!({"shape": "box", "size": [10, 10, 10], "position": [10, 10, 0]}));
    assert_eq!(
        answer("analyze_cad_file", &[&mesh], json!({}))["entity_counts"],
        json!({"TRIANGLE": 12})
    );

    let notched = combined("cut", &mesh, &corner);
    assert_eq!(notched.path, "a-difference.stl");
    assert_measures(&notched, "volume", 3000.0);
    assert_measures(
        &written("create_section", &[&notched], json!({})),
        "area",
        300.0,
    );
    assert_measures(
        &written("convert_format", &[&notched], json!({"format": "step"})),
        "volume",
        3000.0,
    );
    assert_measures(
        &written(
            "modify_geometry",
            &[&mesh],
            json!({"operation": "mirror", "axis": "z"}),
        ),
        "volume",
        4000.0,
    );

    assert_fails(
        "modify_geometry",
        &[&mesh],
        json!({"operation": "fillet", "radius": 1}),
        "no true faces",
    );
}

#[test]
fn a_holed_mesh_with_a_flipped_triangle_is_mended() {
    let mut mesh = block("a.stl");
    // A binary STL has an 80-byte header, a count, and 50 bytes a triangle. Drop the last of the 12.
    mesh.content.truncate(84 + 11 * 50);
    mesh.content[80] = 11;
    // Swap two corners of the first triangle.
    mesh.content[96..120].rotate_left(12);

    let found = answer("validate_geometry", &[&mesh], json!({}));
    assert!(
        ["open_edge", "flipped_triangle"]
            .iter()
            .all(|kind| found["issues"].to_string().contains(kind)),
        "{found}"
    );

    let mended = written("validate_geometry", &[&mesh], json!({"repair": true}));
    assert_eq!(
        answer("validate_geometry", &[&mended], json!({}))["valid"],
        true
    );
    assert_measures(&mended, "volume", 4000.0);
}

#[test]
fn a_glb_is_in_metres_with_y_up() {
    let glb = block("a.glb").content;
    let number = |at: usize| u32::from_le_bytes(*glb[at..].first_chunk().unwrap()) as usize;
    let stated_length = number(8);
    let json_length = number(12);
    let description: Value = serde_json::from_slice(&glb[20..20 + json_length]).unwrap();

    assert_eq!(stated_length, glb.len());
    assert_eq!(description["nodes"][0]["name"], "a");
    assert!((description["accessors"][0]["max"][1].as_f64().unwrap() - 0.01).abs() < 1e-8);
}

#[test]
fn a_preview_hides_the_edges_behind() {
    let parameters = json!({"format": "svg", "width": 300});
    let preview = written("render_preview", &[&block("a.step")], parameters);
    let svg = String::from_utf8(preview.content).unwrap();

    // From a corner, a box shows nine edges and three faces.
    assert_eq!(svg.matches('L').count(), 9);
    assert_eq!(svg.matches("<path fill").count(), 3);
}

#[test]
fn the_warnings_of_a_tools_other_files_are_kept() {
    let first = block("a.step");
    let misnamed = InputFile {
        path: "b.step".to_owned(),
        ..block("b.stl")
    };

    let assembly = json!({"components": [{"name": "B", "file_path": "b.step"}]});
    let boolean = json!({"operation": "union", "tool_files": ["b.step"]});
    let comparison = json!({"other_file_path": "b.step"});
    for (tool, parameters) in [
        ("create_assembly", assembly),
        ("perform_boolean_operations", boolean),
        ("compare_files", comparison),
    ] {
        let body = answer(tool, &[&first, &misnamed], parameters);
        assert_warns(&body, "\"b.step\": The file is named as");
        assert_warns(&body, "STL states no unit");
    }
}
