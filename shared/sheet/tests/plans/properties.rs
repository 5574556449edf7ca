//! What holds for random mixes of every option.

use kerfline_model::plan::Reason;
use kerfline_sheet::SheetSolver;
use serde_json::json;

use crate::harness::{
    assert_a_start_is_never_worsened, assert_all_fixes_work, assert_seeds_give_sound_plans,
    assert_threads_and_row_order_change_nothing,
};
use crate::plan;
use crate::requests::{mixed, sheet, shop_job, with};
use crate::saws::{
    assert_a_proven_shortage_stays, assert_an_interrupted_search_says_why_it_stopped,
};

#[test]
fn every_plan_checks_and_every_fix_places_its_whole_row() {
    let reasons = [Reason::CannotFit, Reason::OutOfStock, Reason::NotFound];
    assert_all_fixes_work((0..300).map(|seed| mixed(seed, 8, 6, true)), &reasons);
}

#[test]
fn large_orders_check_too() {
    for seed in 0..40 {
        plan(&with(
            mixed(seed, 12, 120, true),
            json!({"search_seconds": 0.02}),
        ));
    }
}

#[test]
fn no_plan_beats_the_bound_of_a_shorter_search() {
    for seed in 0..150 {
        let request = mixed(seed, 8, 4, true);
        let long = plan(&request).1;
        let short = plan(&with(request.clone(), json!({"search_seconds": 0}))).1;
        if long
            .unplaced
            .iter()
            .all(|left| left.reason == Reason::CannotFit)
        {
            assert!(short.objective.bound <= long.objective.value, "{request}");
        }
        assert_a_proven_shortage_stays(&short, &long, &request);
    }
}

#[test]
fn threads_and_row_order_change_nothing() {
    (0..100)
        .map(|seed| mixed(seed, 15, 8, false))
        .for_each(assert_threads_and_row_order_change_nothing);
}

#[test]
fn an_interrupted_search_still_gives_a_plan() {
    for seed in 0..30 {
        assert_an_interrupted_search_says_why_it_stopped(&mixed(seed, 40, 8, true));
    }
}

#[test]
fn other_seeds_give_sound_plans() {
    assert_seeds_give_sound_plans(&with(shop_job(0, 30, 2), json!({"search_seconds": 0.02})));
}

#[test]
fn a_start_is_never_worsened() {
    let sheets = [sheet(2440, 1220), sheet(1830, 1220), sheet(2800, 2070)];
    let options = json!({"target": "waste", "search_seconds": 0.02, "sheets": sheets});
    for (seed, (rows, most_each)) in [(20, 2), (40, 2), (10, 60), (150, 4)]
        .into_iter()
        .enumerate()
    {
        let request = with(shop_job(seed as u64, rows, most_each), options.clone());
        assert_a_start_is_never_worsened::<SheetSolver>(&request);
    }
}
