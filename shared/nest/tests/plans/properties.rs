//! What holds for random mixes of every option.

use std::sync::Mutex;

use kerfline_model::report::{Reason, Stopped};
use kerfline_search::{Best, Listener, Search, Unattended};
use serde_json::json;

use crate::requests::{mixed, with};
use crate::{assert_fix_works, plan};

#[test]
fn every_plan_checks_and_every_fix_places_its_whole_row() {
    let mut reasons = Vec::new();
    for seed in 0..100 {
        let request = mixed(seed, 6, true);
        let (job, outcome) = plan(&request);
        outcome.unplaced.iter().for_each(|left| assert_fix_works(&request, left));
        reasons.extend(outcome.unplaced.iter().map(|left| left.reason));
        let misfits = kerfline_nest::misfits(&job);
        assert!(misfits.iter().all(|misfit| outcome.unplaced.contains(misfit)), "{request}");
        assert!(outcome.unplaced.iter().all(|left| left.reason != Reason::CannotFit || misfits.contains(left)));
    }
    assert!([Reason::CannotFit, Reason::OutOfStock, Reason::NotFound].iter().all(|reason| reasons.contains(reason)));
}

#[test]
fn large_orders_check_too() {
    for seed in 0..16 {
        plan(&with(mixed(seed, 250, seed % 4 == 0), json!({"search_seconds": 0.1})));
    }
}

#[test]
fn no_plan_beats_the_bound_of_a_shorter_search() {
    for seed in 100..130 {
        let request = mixed(seed, 4, true);
        let (job, long) = plan(&with(request.clone(), json!({"search_seconds": 0.1})));
        let short = plan(&with(request.clone(), json!({"search_seconds": 0}))).1;
        if long.unplaced.len() == kerfline_nest::misfits(&job).len() {
            assert!(short.objective.bound.0 <= long.objective.value.0 + 1e-3, "{request}");
            assert!(short.unplaced.iter().all(|left| left.reason != Reason::OutOfStock), "{request}");
        }
    }
}

#[test]
fn threads_and_row_order_change_nothing() {
    for seed in 200..225 {
        let mut request = mixed(seed, 8, false);
        let (job, outcome) = plan(&request);
        let search = Search { seconds: job.settings.search_seconds, threads: 3, listener: &Unattended };
        assert_eq!(kerfline_nest::solve(&job, &search), outcome, "{request}");
        for rows in ["sheets", "typed"] {
            request[rows].as_array_mut().unwrap().reverse();
        }
        let (reversed_job, reversed) = plan(&request);
        assert_eq!(reversed_job.report(reversed, 0.0).figures, job.report(outcome, 0.0).figures, "{request}");
    }
}

#[test]
fn an_interrupted_search_still_gives_a_plan_and_reports_it() {
    struct Impatient(Mutex<Option<Best>>);
    impl Listener for Impatient {
        fn interruption(&self) -> Option<Stopped> {
            Some(Stopped::User)
        }

        fn progress(&self, _share: f64, best: Option<Best>) {
            *self.0.lock().unwrap() = best;
        }
    }
    for seed in 0..30 {
        let (job, listener) =
            (kerfline_model::Job::parse(mixed(seed, 60, false)).unwrap(), Impatient(Mutex::new(None)));
        let outcome = kerfline_nest::solve(&job, &Search { seconds: 1000.0, threads: 2, listener: &listener });
        assert_eq!(kerfline_check::nest(&job, &outcome.layouts, &outcome.unplaced), []);
        if job.stock.iter().all(|row| row.available.is_none()) {
            assert_eq!(outcome.unplaced, kerfline_nest::misfits(&job));
        }
        if !outcome.layouts.is_empty() {
            assert_eq!((outcome.stopped, listener.0.lock().unwrap().is_some()), (Stopped::User, true));
        }
    }
}
