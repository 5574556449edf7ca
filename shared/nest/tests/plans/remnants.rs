//! What a nest leaves can be used in the next.

use kerfline_model::plan::{Plan, Step};
use serde_json::{Value, json};

use crate::requests::{disc, ell, mixed, plate, polygon, request, sheet, square, with};
use crate::{complete, plan};

/// The rows of the report's `groups[].offcuts`.
fn offcut_rows(request: &Value) -> Vec<Value> {
    let (job, outcome) = plan(request);
    let report = Plan::new("plan".into(), request.clone(), Step::new(job, outcome, 0.0)).report();
    let rows = report.groups.iter().flat_map(|group| &group.offcuts);
    rows.map(|row| json!(row)).collect()
}

#[test]
fn a_remnant_pasted_back_takes_a_part() {
    let stock =
        json!({"outline": ell(1250, 900, 400), "quantity": 1, "defects": [square(300, 320)]});
    let rows = offcut_rows(&with(
        request(&[stock], &[disc(100, 1)]),
        json!({"part_spacing": 5}),
    ));
    let [row] = &rows[..] else { panic!("{rows:?}") };
    assert_eq!(row["defects"].as_array().map(Vec::len), Some(1));

    let outcome = complete(&request(
        &[sheet(2000, 1000), row.clone()],
        &[plate(800, 380, 1)],
    ));
    assert_eq!(outcome.layouts[0].stock, 1);
}

#[test]
fn a_perforated_plate_is_no_remnant() {
    let hole = |x: u32, y: u32| square(0, 30).map(|corner| [corner[0] + x, corner[1] + y]);
    let places = || (35..360).step_by(40);
    let holes: Vec<_> = places()
        .flat_map(|x| places().map(move |y| hole(x, y)))
        .collect();
    let grille = with(polygon(&square(0, 420), 1), json!({"holes": holes}));

    let rows = offcut_rows(&request(&[sheet(1000, 420)], &[grille]));

    let [row] = &rows[..] else { panic!("{rows:?}") };
    assert_eq!([&row["width"], &row["height"]], ["580", "420"]);
}

#[test]
fn every_remnant_is_a_stock_row_that_holds_the_least_square() {
    let mut shaped = 0;
    for seed in 0..40 {
        let job = with(mixed(seed, 4, false), json!({"minimum_leftover": 40}));
        for row in offcut_rows(&job) {
            shaped += usize::from(row["outline"].is_array());
            let part = with(plate(30, 30, 1), json!({"material": row["material"]}));
            complete(&request(&[row], &[part]));
        }
    }

    assert!(shaped >= 40, "{shaped}");
}
