//! Parts with angled ends.

use kerfline_linear::LinearSolver;
use kerfline_model::Length;
use kerfline_model::plan::Reason;
use kerfline_search::Search;
use serde_json::{Value, json};

use crate::harness::{
    assert_a_start_is_never_worsened, assert_all_fixes_work, assert_more_time_is_never_worse,
    assert_threads_and_row_order_change_nothing, checked, interrupted, job,
};
use crate::mitre_oracle::{best_rank, rank_of};
use crate::plan;
use crate::requests::{frames, mitred, shop_list};
use crate::saws::assert_a_proven_shortage_stays;

pub fn angled(length: u32, [start, end]: [i32; 2], quantity: u32, flip: &str) -> Value {
    json!({"length": length, "depth": 100, "angles": {"start": start, "end": end}, "quantity": quantity, "flip": flip})
}

pub fn on_six_metres(parts: &[Value]) -> Value {
    json!({"unit": "mm", "kerf": 3, "stocks": [{"length": 6000}], "parts": parts})
}

#[test]
fn equal_angles_share_cuts_in_whole_chains() {
    let cases = [
        (angled(1520, [45, -45], 4, "roll"), 1.0),
        (angled(1520, [45, -45], 4, "end_for_end"), 2.0),
        (angled(600, [45, -45], 11, "any"), 1.0),
        (angled(600, [45, -45], 1100, "any"), 100.0),
        (angled(600, [45, -45], 10, "none"), 2.0),
        (angled(600, [45, 45], 22, "none"), 2.0),
    ];
    for (part, bars) in cases {
        let request = on_six_metres(&[part]);
        let objective = plan(&request).1.objective;
        assert_eq!(
            (objective.value.0, objective.optimal),
            (bars, true),
            "{request}"
        );
    }
}

#[test]
fn an_offcut_is_measured_from_its_short_point_and_yield_by_centre_lines() {
    let (job, outcome) = plan(&on_six_metres(&[angled(1000, [45, -45], 1, "none")]));
    let offcut = outcome.layouts[0].detail.offcuts[0].length;
    assert!((offcut.in_mm() - (5000.0 - 3.0 * 2_f64.sqrt())).abs() < 1e-4);
    assert_eq!(job.yield_of(&outcome.layouts), 0.15);
}

#[test]
fn a_part_keeps_its_square_end_for_the_end_of_the_bar() {
    let outcome = plan(&on_six_metres(&[angled(1000, [45, 0], 1, "any")])).1;
    let layout = &outcome.layouts[0].detail;
    assert_eq!(layout.offcuts[0].length, Length::mm(4997));
}

#[test]
fn angles_of_zero_and_mitres_in_another_material_change_no_layout() {
    for seed in 0..10 {
        let mut request = shop_list(seed, 4, 3);
        request["stocks"] = json!([{"length": 6000, "cost": 30}]);
        let square = plan(&request).1;
        request["parts"][0]["angles"] = json!({"start": 0, "end": 0});
        assert_eq!(plan(&request).1, square);

        let mut other = angled(600, [45, -45], 3, "any");
        other["material"] = "Tube".into();
        request["parts"].as_array_mut().unwrap().push(other);
        let layouts = plan(&request).1.layouts;
        assert!(
            square
                .layouts
                .iter()
                .zip(layouts)
                .all(|(a, b)| a.items == b.items)
        );
    }
}

#[test]
fn small_jobs_equal_brute_force() {
    for seed in 0..500 {
        let request = mitred(seed, 3, 2, false);
        let (job, outcome) = plan(&request);
        assert_eq!(
            rank_of(&job, &outcome.layouts),
            best_rank(&job),
            "{request}"
        );
    }
}

#[test]
fn no_plan_beats_the_bound_of_a_shorter_search() {
    for seed in 0..200 {
        let request = mitred(seed, 6, 5, true);
        let (job, long) = plan(&request);
        for seconds in [0.0, 0.002] {
            let short = checked(&job, &Search::unattended(seconds), &request);
            if rank_of(&job, &long.layouts)[0] <= rank_of(&job, &short.layouts)[0] {
                assert!(short.objective.bound <= long.objective.value, "{request}");
            }
            assert_a_proven_shortage_stays(&short, &long, &request);
        }
    }
}

#[test]
fn every_fix_places_its_whole_row() {
    let reasons = [Reason::CannotFit, Reason::OutOfStock];
    assert_all_fixes_work((0..80).map(|seed| mitred(seed, 6, 5, true)), &reasons);
}

#[test]
fn threads_and_row_order_change_nothing() {
    (0..40)
        .map(|seed| mitred(seed, 12, 6, true))
        .for_each(assert_threads_and_row_order_change_nothing);
}

#[test]
fn more_time_is_never_worse() {
    let budgets = [0.0, 0.002, 0.005, 0.011, 0.02, 0.035, 0.06, 0.1];
    for (rows, quantity) in [(12, 4), (25, 3), (400, 4)] {
        let request = frames(1, rows, quantity, "waste");
        assert!(
            assert_more_time_is_never_worse(&request, &budgets),
            "{rows} rows"
        );
    }
}

#[test]
fn a_start_is_never_worsened_and_an_interrupted_search_gives_a_plan() {
    let mut request = frames(2, 20, 3, "cost");
    request["search_seconds"] = 0.05.into();
    assert_a_start_is_never_worsened::<LinearSolver>(&request);
    assert!(interrupted(&request).unplaced.is_empty());
}

#[test]
fn long_lists_come_near_their_bound() {
    for (rows, quantity, seconds, most_gap) in [(50, 10, 0.6, 0.01), (1000, 20, 0.3, 0.04)] {
        let request = frames(3, rows, quantity, "waste");
        let outcome = checked(&job(&request), &Search::unattended(seconds), &request);
        assert!(
            outcome.objective.gap() <= most_gap,
            "{:?}",
            outcome.objective
        );
    }
}
