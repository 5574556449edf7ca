//! Plans round a fence's limit, defects and pins.

use kerfline_check::{Checked, Maker};
use kerfline_model::plan::{Layout, LayoutDetail, Offcut, Reason};
use kerfline_model::sheet::{Defect, SheetLayout, Sheets};
use kerfline_model::{Job, Length, Unit};
use kerfline_search::{Random, Search, Unattended};
use serde_json::{Value, json};

use crate::harness::{
    Plan, assert_all_fixes_work, assert_more_time_is_never_worse, checked, interrupted, job,
};
use crate::requests::{knot, obstructed, part, request, sheet, shop_job, with};
use crate::saws::assert_a_proven_shortage_stays;
use crate::{assert_fix_works, plan, sheets_used};

fn on_boards(parts: &[Value], options: Value) -> Value {
    let plain = with(request(&[sheet(2440, 1220)], parts), json!({"kerf": 3}));
    with(plain, options)
}

fn flawed_board(defects: &[Value]) -> Value {
    with(sheet(2440, 1220), json!({"defects": defects}))
}

/// A layout as a caller gives it, with only its placements.
fn as_given(layout: &Layout<SheetLayout>) -> Value {
    let placements = layout.detail.written(Unit::Mm).placements;
    json!({"stock": layout.stock, "count": layout.count, "placements": placements})
}

/// The request with some of a plan's parts pinned, a few of them moved a little. The pins break no rule.
fn with_pins_from(request: &Value, earlier: &Plan, random: &mut Random) -> Value {
    let mut pinned = Vec::new();
    let mut kept = request.clone();
    for layout in &earlier.layouts {
        let mut layout = layout.clone();
        let share = [0.3, 0.8, 1.0][random.below(3)];
        layout.count = 1 + random.below(layout.count as usize) as u32;
        layout.detail.placements.retain(|_| random.chance(share));
        for placed in &mut layout.detail.placements {
            if random.chance(0.15) {
                placed.x += Length::mm(random.below(5) as i64);
                placed.y += Length::mm(random.below(20) as i64);
            }
        }

        pinned.push(as_given(&layout));
        let trial = with(request.clone(), json!({"pinned": pinned}));
        let parsed = Job::<Sheets>::parse(trial.clone());
        if parsed.is_ok_and(|job| kerfline_check::pins(&job).violations.is_empty()) {
            kept = trial;
        } else {
            pinned.pop();
        }
    }
    kept
}

/// Obstructed requests, each followed by itself with pins.
fn with_and_without_pins(
    seeds: u64,
    most_rows: usize,
    most_each: usize,
) -> impl Iterator<Item = Value> {
    (0..seeds).flat_map(move |seed| {
        let request = obstructed(seed, most_rows, most_each);
        let pinned = with_pins_from(&request, &plan(&request).1, &mut Random::new(seed));
        [request, pinned]
    })
}

#[test]
fn every_plan_checks_and_every_fix_works() {
    let requests: Vec<Value> = with_and_without_pins(250, 8, 6).collect();
    let pinned = requests.iter().filter(|it| it["pinned"].is_array()).count();
    assert!(pinned >= 100, "{pinned}");

    let reasons = [Reason::CannotFit, Reason::OutOfStock, Reason::NotFound];
    assert_all_fixes_work(requests.into_iter(), &reasons);
}

#[test]
fn plans_check_without_their_cuts_too() {
    for request in with_and_without_pins(150, 8, 6).chain(with_and_without_pins(15, 12, 120)) {
        let (job, mut outcome) = plan(&request);
        for layout in &mut outcome.layouts {
            layout.detail.cuts.clear();
        }
        let findings = Sheets::findings(&job, &outcome.layouts, Maker::Caller);
        assert_eq!(findings.violations, [], "{request}");
    }
}

#[test]
fn threads_change_nothing_and_no_plan_beats_a_bound() {
    for request in with_and_without_pins(60, 10, 5) {
        let job = job(&request);
        let long = checked(&job, &Search::unattended(0.008), &request);
        let threaded = checked(&job, &Search::new(0.008, 4, &Unattended), &request);
        assert_eq!(long, threaded, "{request}");

        let short = checked(&job, &Search::unattended(0.0), &request);
        if long
            .unplaced
            .iter()
            .all(|it| it.reason == Reason::CannotFit)
        {
            assert!(short.objective.bound <= long.objective.value, "{request}");
        }
        assert_a_proven_shortage_stays(&short, &long, &request);
        if job.pinned.is_empty() {
            interrupted(&request);
        }
    }
}

#[test]
fn more_time_is_never_worse() {
    let budgets = [0.0, 0.002, 0.004, 0.007, 0.012, 0.02, 0.03, 0.045, 0.07];
    let sheets = [
        flawed_board(&[knot(700, 500, 40, 40), knot(1900, 200, 90, 20)]),
        sheet(1830, 1220),
    ];
    let options =
        json!({"target": "waste", "sheets": sheets, "widest_rip": 1300, "search_seconds": 0});

    let mut gains = 0;
    for (seed, (rows, most_each)) in (0..).zip([(12, 2), (25, 2), (12, 30)]) {
        let request = with(shop_job(seed, rows, most_each), options.clone());
        let pinned = with_pins_from(&request, &plan(&request).1, &mut Random::new(seed));
        for request in [request, pinned] {
            gains += usize::from(assert_more_time_is_never_worse(&request, &budgets));
        }
    }
    assert!(gains >= 3, "{gains}");
}

#[test]
fn a_fence_that_passes_the_middle_of_the_sheet_costs_no_stock() {
    for seed in 0..4 {
        let free = with(shop_job(seed, 20, 3), json!({"search_seconds": 0.05}));
        let limited = with(free.clone(), json!({"widest_rip": 1250}));
        assert!(sheets_used(&limited) <= sheets_used(&free), "{limited}");
    }
}

#[test]
fn a_long_part_is_cut_with_its_waste_against_the_fence() {
    let request = on_boards(&[part(2000, 1220, 1)], json!({"widest_rip": 600}));
    let outcome = plan(&request).1;
    let [cut] = &outcome.layouts[0].detail.cuts[..] else {
        panic!("{outcome:?}");
    };
    assert_eq!((cut.fence, cut.turned), (Length::mm(437), true));
    assert_eq!(outcome.layouts[0].detail.offcuts[0].width, Length::mm(437));
}

#[test]
fn two_long_parts_never_lie_end_to_end() {
    let halves = [part(1218, 1220, 2)];
    assert_eq!(
        sheets_used(&on_boards(&halves, json!({"widest_rip": 1218}))),
        1
    );

    let options = json!({"widest_rip": 1000, "sheets": [sheet(2440, 1220), sheet(1500, 1220)]});
    assert_eq!(sheets_used(&on_boards(&halves, options)), 2);
}

#[test]
fn a_part_that_neither_setting_cuts_is_refused_with_the_least_setting() {
    let request = on_boards(&[part(1500, 500, 1)], json!({"widest_rip": 600}));
    let left = &plan(&request).1.unplaced[0];
    assert_eq!(left.reason, Reason::CannotFit);
    assert!(left.message.contains("the widest rip is 600"), "{left:?}");
    assert_eq!(json!(left.fix.patch)[0]["value"], "937");
    assert_fix_works(&request, left);
}

#[test]
fn a_sheet_with_a_few_knots_is_still_filled() {
    // Twelve fit a clear sheet, with 31 to spare along it and 44 across.
    let knots = [
        knot(600, 100, 25, 25),
        knot(1500, 785, 60, 30),
        knot(2000, 100, 30, 30),
    ];
    for mode in ["guillotine", "free"] {
        let options = json!({"mode": mode, "sheets": [flawed_board(&knots)]});
        assert_eq!(sheets_used(&on_boards(&[part(600, 390, 11)], options)), 1);
    }
}

#[test]
fn an_offcut_carries_its_defects_unless_they_spoil_it() {
    let offcuts = |defect: Value| {
        let options = json!({"sheets": [flawed_board(&[defect])]});
        let outcome = plan(&on_boards(&[part(2000, 1220, 1)], options)).1;
        outcome.layouts[0].detail.offcuts()
    };

    let [x, y, width, height] = [97, 50, 20, 30].map(Length::mm);
    let carried = Offcut::Sheet {
        size: [437, 1220].map(Length::mm),
        grain: None,
        defects: vec![Defect {
            x,
            y,
            width,
            height,
        }],
    };
    assert_eq!(offcuts(knot(2100, 50, 20, 30)), [carried]);
    assert_eq!(offcuts(knot(2050, 0, 350, 1220)), []);
}

#[test]
fn a_part_that_defects_keep_out_gets_a_clear_sheet() {
    let options = json!({"sheets": [flawed_board(&[knot(1200, 600, 10, 10)])]});
    let request = on_boards(&[part(2000, 800, 2)], options);
    let left = &plan(&request).1.unplaced[0];
    assert!(left.message.contains("clear of the defects"), "{left:?}");
    assert_fix_works(&request, left);
}

#[test]
fn the_rest_is_planned_round_a_pin_in_the_middle() {
    let pinned = json!([{"stock": 0, "placements": [{"item": 0, "x": 900, "y": 300}]}]);
    for mode in ["guillotine", "free"] {
        let options = json!({"mode": mode, "pinned": pinned});
        let outcome = plan(&on_boards(&[part(600, 400, 9)], options)).1;
        assert_eq!(outcome.objective.value.0, 1.0, "{mode}");
        assert!(outcome.objective.optimal);
    }
}

#[test]
fn a_shortage_counts_the_pinned_pieces_of_its_row() {
    let two_sheets = with(sheet(2440, 1220), json!({"qty": 2}));
    let pinned = json!([{"stock": 0, "placements": [{"item": 0, "x": 0, "y": 0}]}]);
    let options = json!({"sheets": [two_sheets], "pinned": pinned});
    let request = on_boards(&[part(2000, 1220, 4)], options);

    let left = &plan(&request).1.unplaced[0];
    assert!(left.message.contains("2 of 4 left out"), "{left:?}");
    assert_fix_works(&request, left);
}

#[test]
fn a_pin_within_a_kerf_of_the_edge_is_cut_turned_round() {
    let pinned = json!([{"stock": 0, "placements": [{"item": 0, "x": 2, "y": 0}]}]);
    let outcome = plan(&on_boards(&[part(600, 400, 1)], json!({"pinned": pinned}))).1;
    assert!(outcome.layouts[0].detail.cuts.iter().any(|cut| cut.turned));
    assert!(outcome.objective.optimal);
}

#[test]
fn a_plan_that_is_pinned_in_part_takes_no_more_stock() {
    for seed in 0..3 {
        let request = with(shop_job(seed, 14, 3), json!({"search_seconds": 0.1}));
        let mut earlier = plan(&request).1;
        for layout in &mut earlier.layouts {
            let kept = layout.detail.placements.len().div_ceil(2);
            layout.detail.placements.truncate(kept);
        }

        let pinned: Vec<Value> = earlier.layouts.iter().map(as_given).collect();
        let again = plan(&with(request, json!({"pinned": pinned}))).1;
        assert!(again.objective.value <= earlier.objective.value, "{seed}");
    }
}

#[test]
fn what_is_left_of_a_matched_run_is_cut_in_one_run() {
    let front = |width| with(part(width, 300, 2), json!({"match": "fronts"}));
    let request = on_boards(&[front(400), front(300), part(100, 100, 1)], json!({}));
    for (quantities, placed) in [([0, 1, 0], 1), ([1, 2, 1], 4), ([0, 0, 0], 0)] {
        let mut job = job(&request);
        for (part, quantity) in job.parts.iter_mut().zip(quantities) {
            part.quantity = quantity;
        }

        let outcome = checked(&job, &Search::unattended(0.01), &request);
        let placements = outcome.layouts.iter().map(|it| it.detail.placements.len());
        assert_eq!(placements.sum::<usize>(), placed);
    }
}
