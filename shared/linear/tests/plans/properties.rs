//! What holds for random mixes of every option.

use kerfline_linear::LinearSolver;
use kerfline_model::linear::LinearTarget;
use kerfline_model::plan::Reason;
use serde_json::{Value, json};

use crate::harness::{
    assert_a_start_is_never_worsened, assert_all_fixes_work, assert_seeds_give_sound_plans,
    assert_threads_and_row_order_change_nothing,
};
use crate::requests::{mixed, random_parts};
use crate::saws::{
    assert_a_proven_shortage_stays, assert_an_interrupted_search_says_why_it_stopped,
};
use crate::{brute_force, plan};

#[test]
fn small_jobs_equal_brute_force() {
    for seed in 0..1000 {
        let request = mixed(seed, 3, 2, false);
        let (job, outcome) = plan(&request);
        let verdict = brute_force::solve(&job);
        assert_eq!(
            brute_force::rank_of_layouts(&job, &outcome.layouts),
            verdict.best,
            "{request}"
        );
        if job.rules.target == LinearTarget::Drop {
            assert!(
                outcome.objective.bound.0 <= verdict.least_length.1 as f64,
                "{request}"
            );
        } else {
            assert_eq!(
                outcome.objective.optimal,
                !outcome.layouts.is_empty(),
                "{request}"
            );
        }
    }
}

#[test]
fn no_plan_beats_the_bound_of_a_shorter_search() {
    for seed in 0..300 {
        let mut request = mixed(seed, 8, 6, true);
        let (job, long) = plan(&request);
        for seconds in [0.0, 0.0003] {
            request["search_seconds"] = seconds.into();
            let short = plan(&request).1;
            let left_out = |layouts| brute_force::rank_of_layouts(&job, layouts).length_left_out;
            if left_out(&long.layouts) <= left_out(&short.layouts) {
                assert!(short.objective.bound <= long.objective.value, "{request}");
            }
            assert_a_proven_shortage_stays(&short, &long, &request);
        }
    }
}

#[test]
fn every_fix_places_its_whole_row() {
    let reasons = [Reason::CannotFit, Reason::OutOfStock];
    assert_all_fixes_work((0..300).map(|seed| mixed(seed, 8, 6, true)), &reasons);
}

#[test]
fn threads_and_row_order_change_nothing() {
    (0..150)
        .map(|seed| mixed(seed, 15, 8, true))
        .for_each(assert_threads_and_row_order_change_nothing);
}

#[test]
fn an_interrupted_search_still_gives_a_plan() {
    for seed in 0..40 {
        assert_an_interrupted_search_says_why_it_stopped(&mixed(seed, 40, 8, true));
    }
}

/// A job whose first plan is not its best.
fn hard_job(seed: u64) -> Value {
    let stocks = json!([{"length": 6000}, {"length": 4800}, {"length": 3600}]);
    let parts = random_parts(seed, 25, 3, 300..2800);
    json!({"unit": "mm", "kerf": 3, "target": "waste", "search_seconds": 0.02, "stocks": stocks, "parts": parts})
}

#[test]
fn other_seeds_give_sound_plans() {
    let mut request = hard_job(0);
    request["search_seconds"] = 0.5.into();
    assert_seeds_give_sound_plans(&request);
}

#[test]
fn a_start_is_never_worsened() {
    for seed in 0..10 {
        assert_a_start_is_never_worsened::<LinearSolver>(&hard_job(seed));
    }
}
