//! Pockets and drilling in a model's panels.

use kerfline_model::nest::{Mark, Role};

use super::cut_lists::{assert_warns, cut_list};
use super::*;

/// A panel of 400 × 300 × 18, less these shapes.
fn panel(name: &str, cutters: &[Value]) -> InputFile {
    let blank = solid(json!({"shape": "box", "size": [400, 300, 18]}));
    let cut = cutters.iter().fold(blank, |panel, cutter| {
        let tool = InputFile {
            path: "cutter.step".to_owned(),
            ..solid(cutter.clone())
        };
        combined("cut", &panel, &tool)
    });
    InputFile {
        path: format!("{name}.step"),
        ..cut
    }
}

/// A hole from this height up.
fn hole(diameter: f64, x: f64, y: f64, z: f64) -> Value {
    json!({"shape": "cylinder", "radius": diameter / 2.0, "height": 30, "position": [x, y, z]})
}

fn slab(size: [i32; 3], position: [i32; 3]) -> Value {
    json!({"shape": "box", "size": size, "position": position})
}

/// Each panel lies askew in its own way.
fn listed(panels: &[&InputFile]) -> Done {
    let component = |(index, file): (usize, &&InputFile)| json!({"name": file.stem(), "file_path": file.path, "rotation": [10 + 70 * index, 20, 30], "position": [900 * index, 0, 0]});
    cut_list(panels.iter().enumerate().map(component).collect(), panels)
}

/// Each mark's layer and size, and whether it is an island.
fn marks(done: &Done, part: usize) -> Vec<String> {
    let shown = |mark: &Mark| {
        let size = mark.path.bounds().size();
        let island = if mark.path.signed_area() < 0.0 {
            " island"
        } else {
            ""
        };
        format!(
            "{} {:.1} × {:.1}{island}",
            mark.layer, size.width, size.height
        )
    };
    let mut marks: Vec<String> = done.parts[part].part.marks.iter().map(shown).collect();
    marks.sort();
    marks
}

#[test]
fn a_blind_hole_is_drilled_and_not_cut_whatever_its_depth() {
    let pointed = json!({"shape": "revolve", "profile": [[0, 0], [4, 2], [4, 30], [0, 30]], "position": [250, 50, 6]});
    let cutters = [
        hole(5.0, 50.0, 50.0, 1.0),
        hole(35.0, 150.0, 50.0, 5.5),
        pointed,
        hole(10.0, 350.0, 50.0, -1.0),
    ];
    let done = listed(&[&panel("Side", &cutters)]);

    assert_eq!(done.body["parts"][0]["hole_count"], 1);
    assert_eq!(
        marks(&done, 0),
        [
            "DRILL_10MM 8.0 × 8.0",
            "DRILL_12.5MM 35.0 × 35.0",
            "DRILL_17MM 5.0 × 5.0"
        ]
    );
    let shallowest = &done.parts[0].part.marks[0];
    assert_eq!(
        (shallowest.role, shallowest.depth),
        (Role::Drill, Some(10.0))
    );
    assert_eq!(done.body["warnings"], json!([]));
}

#[test]
fn grooves_counterbores_and_islands_become_pockets() {
    let moat = json!([{"type": "rectangle", "width": 100, "height": 60}, {"type": "circle", "center": [50, 30], "radius": 10}]);
    let cutters = [
        slab([500, 6, 20], [-10, 280, 10]),
        hole(6.0, 50.0, 50.0, -1.0),
        hole(14.0, 50.0, 50.0, 13.0),
        json!({"shape": "extrude", "profile": moat, "height": 20, "position": [200, 100, 15]}),
    ];
    let done = listed(&[&panel("Side", &cutters)]);

    let holes = &done.parts[0].part.region.holes;
    assert!(matches!(&holes[..], [hole] if (hole.bounds().width() - 6.0).abs() < 1e-6));
    assert_eq!(
        marks(&done, 0),
        [
            "POCKET_3MM 100.0 × 60.0",
            "POCKET_3MM 20.0 × 20.0 island",
            "POCKET_5MM 14.0 × 14.0",
            "POCKET_8MM 400.0 × 6.0",
        ]
    );
}

#[test]
fn a_part_is_seen_from_its_worked_face_and_is_never_mirrored() {
    let from_above = panel("Left", &[hole(5.0, 50.0, 40.0, 6.0)]);
    let from_below = panel("Right", &[hole(5.0, 50.0, 40.0, -18.0)]);
    let turned_over = panel("Left again", &[hole(5.0, 50.0, 260.0, -18.0)]);
    let done = listed(&[&from_above, &from_below, &turned_over]);

    // A half turn keeps the sign of this product, and a mirror changes it.
    let hand = |part: usize| {
        let centre = done.parts[part].part.marks[0].path.bounds().center();
        ((centre.x - 200.0) * (centre.y - 150.0)).round()
    };
    let quantities: Vec<usize> = done.parts.iter().map(|new| new.quantity).collect();
    assert_eq!(quantities, [2, 1]);
    assert_eq!([hand(0), hand(1)], [150.0 * 110.0, -150.0 * 110.0]);
}

#[test]
fn equal_drilling_to_other_depths_is_another_part() {
    let deep = panel("Deep", &[hole(5.0, 50.0, 40.0, 6.0)]);
    let shallow = panel("Shallow", &[hole(5.0, 50.0, 40.0, 12.0)]);
    assert_eq!(listed(&[&deep, &shallow]).parts.len(), 2);
}

#[test]
fn work_that_the_face_does_not_reach_is_named_and_left_out() {
    let dowel = json!({"shape": "cylinder", "radius": 4, "height": 35, "axis": "x", "position": [-1, 50, 9]});
    let cutters = [
        hole(15.0, 34.0, 50.0, 5.5),
        dowel,
        hole(5.0, 200.0, 50.0, 8.0),
        hole(8.0, 300.0, 50.0, -26.0),
    ];
    let done = listed(&[&panel("Deck", &cutters)]);

    assert_eq!(
        marks(&done, 0),
        ["DRILL_10MM 5.0 × 5.0", "DRILL_12.5MM 15.0 × 15.0"]
    );
    assert_eq!(done.body["cut_list"]["sheet"]["parts"][0]["width"], "400");
    assert_warns(
        &done.body,
        "in edges can't be made from the face, and are left out of \"Deck\"",
    );
    assert_warns(&done.body, "make these from the model: 1 × DRILL_4MM.");
}

#[test]
fn a_countersunk_hole_is_cut_at_its_narrowest() {
    let screw = [[0, -1], [2, -1], [2, 15], [6, 19], [0, 19]];
    let cutter = json!({"shape": "revolve", "profile": screw, "position": [50, 50, 0]});
    let done = listed(&[&panel("Lid", &[cutter])]);

    let part = &done.parts[0].part;
    assert!(matches!(&part.region.holes[..], [hole] if (hole.bounds().width() - 4.0).abs() < 1e-6));
    assert_eq!(part.marks, []);
    assert_warns(&done.body, "Bevels, countersinks");
}

#[test]
fn a_rounded_edge_counts_in_the_blank() {
    let nosed = json!([
        {"type": "polyline", "points": [[291, 18], [0, 18], [0, 0], [291, 0]]},
        {"type": "arc", "center": [291, 9], "radius": 9, "start_angle": -90, "end_angle": 90},
    ]);
    let tread = json!([{"name": "Tread", "shape": "extrude", "profile": nosed, "height": 800}]);

    let body = cut_list(tread, &[]).body;
    let row = &body["cut_list"]["sheet"]["parts"][0];
    assert_eq!(
        [&row["width"], &row["height"], &row["thickness"]],
        ["800", "300", "18"]
    );
}

#[test]
fn a_mesh_has_pockets_too_and_layers_are_in_mm_whatever_the_unit() {
    let step = panel("Tray", &[slab([100, 50, 20], [40, 40, 12])]);
    let stl = written("convert_format", &[&step], json!({"format": "stl"}));

    for file in [&step, &stl] {
        let parameters = json!({"save": true, "file_unit": "mm", "unit": "in"});
        let done = attempt("extract_cut_parts", &[file], parameters).unwrap();
        assert_eq!(
            marks(&done, 0),
            ["POCKET_6MM 100.0 × 50.0"],
            "{}",
            file.path
        );
    }
}

#[test]
fn roles_overrule_a_models_layers_and_a_scale_is_refused() {
    let side = panel(
        "Side",
        &[
            hole(5.0, 50.0, 40.0, 6.0),
            slab([500, 6, 20], [-10, 280, 10]),
        ],
    );
    let parameters = json!({"save": true, "roles": {"pocket_8mm": "ignore"}});
    let done = attempt("extract_cut_parts", &[&side], parameters).unwrap();
    assert_eq!(marks(&done, 0), ["DRILL_12MM 5.0 × 5.0"]);
    assert_eq!(
        done.body["roles"],
        json!({"DRILL_12MM": "drill", "POCKET_8MM": "ignore"})
    );
    assert_eq!(done.body["parts"][0]["operations"][0]["depth"], 12.0);
    assert_warns(&done.body, "A saw plan leaves out");

    let all_ignored = json!({"roles": {"POCKET_8MM": "ignore", "DRILL_12MM": "ignore"}});
    let body = answer("extract_cut_parts", &[&side], all_ignored);
    assert!(
        !body["warnings"].to_string().contains("A saw plan"),
        "{body}"
    );

    let cut_through = json!({"roles": {"DRILL_12MM": "cut"}});
    assert_fails(
        "extract_cut_parts",
        &[&side],
        cut_through,
        "can't be cut through",
    );
    assert_fails(
        "extract_cut_parts",
        &[&side],
        json!({"scale": 2}),
        "takes no",
    );
}
