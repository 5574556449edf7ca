//! `extract_cut_parts` and `measure_geometry`.

use std::f64::consts::PI;

use super::*;

#[test]
fn equal_parts_are_counted_together_however_they_are_turned() {
    let plates = drawing(
        "mm",
        [
            rectangle("CUT", [0., 0., 100., 50.]),
            circle("HOLES", [20., 25., 10.]),
            rectangle("CUT", [200., 0., 50., 100.]),
            circle("HOLES", [225., 20., 10.]),
            circle("CUT", [20., 25., 4.]),
            text("NOTES", "Lid", [50., 20., 5.]),
        ],
    );

    let parts = answer("extract_cut_parts", &plates, json!({}))["parts"].take();
    assert_eq!(column(&parts, "quantity"), json!([2, 1]));
    assert_eq!(column(&parts, "hole_count"), json!([1, 0]));
    assert_near(&parts[0]["area"], 5000.0 - 100.0 * PI);
    assert_near(&parts[1]["area"], 16.0 * PI);
}

#[test]
fn engraving_is_no_hole_and_sets_a_part_apart() {
    let plates = drawing(
        "mm",
        [
            rectangle("0", [0., 0., 100., 50.]),
            circle("Engraving", [20., 25., 10.]),
            line("BEND_UP", [50., 0., 50., 50.]),
            rectangle("0", [200., 0., 100., 50.]),
        ],
    );

    let parts = answer("extract_cut_parts", &plates, json!({}))["parts"].take();
    assert_eq!(column(&parts, "area"), json!([5000.0, 5000.0]));
    assert_eq!(column(&parts, "quantity"), json!([1, 1]));
    assert_eq!(
        parts
            .as_array()
            .unwrap()
            .iter()
            .map(|part| part["mark_count"].as_u64().unwrap())
            .max(),
        Some(2)
    );
}

#[test]
fn an_open_outline_names_its_ends() {
    let open = drawing(
        "mm",
        [json!({"type": "polyline", "points": [[0, 3], [0, 50], [80, 50], [80, 0], [0, 0]]})],
    );
    let message = error("extract_cut_parts", &[&open], json!({}));
    for part in ["(0, 3)", "(0, 0)", "3 apart"] {
        assert_mentions(&message, part);
    }

    assert_eq!(
        answer("extract_cut_parts", &open, json!({"tolerance": 4}))["diagnostics"]["gaps_closed"],
        1
    );
}

#[test]
fn a_unit_converts_and_a_file_unit_corrects() {
    let plate = drawing("m", [rectangle("0", [0., 0., 254., 127.])]);
    assert_mentions(
        &answer("extract_cut_parts", &plate, json!({}))["warnings"],
        "implausible",
    );

    let corrected = answer(
        "extract_cut_parts",
        &plate,
        json!({"file_unit": "mm", "unit": "in"}),
    );
    assert_eq!(corrected["unit"], "in");
    assert_eq!(corrected["parts"][0]["width"], json!(10.0));
    assert_eq!(corrected["warnings"], json!([]));
}

#[test]
fn a_file_unit_applies_to_an_svgs_own_numbers_when_importing_too() {
    // Without `file_unit`, Illustrator's pixels are read into mm, at 72 to the inch.
    let plate = file(
        "plate.svg",
        "<!-- Generator: Adobe Illustrator 24.0 -->\
         <svg xmlns='http://www.w3.org/2000/svg' width='500' height='400'>\
         <rect x='10' y='10' width='360' height='100' fill='none' stroke='black'/></svg>",
    );
    let settings = json!({"file_unit": "mm"});

    let listed = answer("extract_cut_parts", &plate, settings.clone());
    assert_near(&listed["parts"][0]["width"], 360.0);

    let action = Action::ImportParts(serde_json::from_value(settings).unwrap());
    let inputs = Inputs {
        file: Some(plate),
        others: Vec::new(),
    };
    let imported = kerfline_cad::run(Task::new(action, inputs)).unwrap();
    let width = imported.parts[0].part.region.bounds().width();
    assert_near(&json!(width), 360.0);
}

#[test]
fn inches_in_a_file_that_states_mm_are_asked_about() {
    let tag = |radius: f64| {
        drawing(
            "mm",
            [
                rectangle("0", [0., 0., 8., 4.]),
                circle("0", [2., 2., radius]),
            ],
        )
    };

    let message = error("extract_cut_parts", &[&tag(0.125)], json!({"save": true}));
    assert_mentions(message, "203.2 × 101.6 mm");
    assert_near(
        &answer("extract_cut_parts", &tag(1.0), json!({"save": true}))["parts"][0]["width"],
        8.0,
    );
}

#[test]
fn an_implausible_size_is_not_saved_until_the_unit_is_settled() {
    for (unit, width) in [("mm", 4.0), ("in", 360.0)] {
        let plate = drawing(unit, [rectangle("0", [0., 0., width, width / 2.0])]);
        let message = error("extract_cut_parts", &[&plate], json!({"save": true}));
        assert_mentions(message, "file_unit");

        let confirmed = json!({"save": true, "file_unit": unit});
        assert_near(
            &answer("extract_cut_parts", &plate, confirmed)["parts"][0]["width"],
            width,
        );
        let scaled = json!({"save": true, "scale": 2});
        assert_near(
            &answer("extract_cut_parts", &plate, scaled)["parts"][0]["width"],
            2.0 * width,
        );
    }
}

#[test]
fn parts_come_in_the_order_of_the_file() {
    let plates = drawing(
        "mm",
        [
            rectangle("0", [500., 0., 20., 20.]),
            rectangle("0", [0., 0., 90., 90.]),
            rectangle("0", [200., 0., 50., 50.]),
            rectangle("0", [300., 0., 20., 20.]),
        ],
    );

    let parts = answer("extract_cut_parts", &plates, json!({}))["parts"].take();
    assert_eq!(column(&parts, "width"), json!([20.0, 90.0, 50.0]));
}

#[test]
fn a_plate_is_measured_and_weighed() {
    let plate = drawing(
        "mm",
        [
            rectangle("A", [0., 0., 1000., 500.]),
            circle("B", [250., 250., 100.]),
        ],
    );

    let measures = answer(
        "measure_geometry",
        &plate,
        json!({"thickness": 10, "density": 7850}),
    );
    let area = 5e5 - 1e4 * PI;
    assert_near(&measures["length"], 3000.0 + 200.0 * PI);
    assert_near(&measures["mass"], area * 10.0 * 7850e-9);
    assert_near(
        &measures["centroid"][0],
        (5e5 * 500.0 - 1e4 * PI * 250.0) / area,
    );

    let id =
        answer("query_entities", &plate, json!({"types": ["circle"]}))["entities"][0]["id"].take();
    assert_near(
        &answer("measure_geometry", &plate, json!({"ids": [id]}))["area"],
        1e4 * PI,
    );
}

#[test]
fn an_ellipse_has_its_true_area() {
    let oval = drawing(
        "mm",
        [json!({"type": "ellipse", "center": [5, 5], "width": 40, "height": 100, "rotation": 30})],
    );
    assert_near(
        &answer("measure_geometry", &oval, json!({}))["area"],
        1000.0 * PI,
    );
}
