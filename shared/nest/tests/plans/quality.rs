//! Densities that the planner's patterns must keep.

use serde_json::json;

use crate::requests::{disc, ell, plate, polygon, request, sheet, with};
use crate::{plan, sheets_used};

#[test]
fn discs_stagger() {
    assert_eq!(sheets_used(&request(&[sheet(1005, 450)], &[disc(100, 48)])), 1);
    assert_eq!(sheets_used(&request(&[sheet(1025, 138)], &[disc(100, 11)])), 1);
}

#[test]
fn repeated_parts_interlock_on_a_roll() {
    let trapezium = [[0, 0], [120, 0], [90, 50], [30, 50]];
    for (outline, least) in [(&ell(120, 90, 30)[..], 0.8), (&[[0, 0], [130, 0], [40, 70]], 0.85), (&trapezium, 0.88)] {
        let roll = request(&[json!({"roll_width": 1250})], &[polygon(outline, 1200)]);
        let (job, outcome) = plan(&with(roll, json!({"part_spacing": 1})));
        let reached = job.report(outcome, 0.0).figures.yield_share;
        assert!(reached >= least, "{reached}: {outline:?}");
    }
}

#[test]
fn a_big_order_is_a_few_patterns() {
    let parts = [plate(310, 170, 300), disc(140, 300), polygon(&ell(260, 200, 70), 300)];
    let (job, outcome) =
        plan(&with(request(&[sheet(1250, 800)], &parts), json!({"part_spacing": 3, "search_seconds": 1})));
    let report = job.report(outcome, 0.0);
    assert!(
        report.figures.yield_share >= 0.76 && report.layouts.len() <= 14,
        "{}, {}",
        report.summary,
        report.layouts.len()
    );
}
