//! Pallets that are built in layers.

use std::collections::{BTreeMap, BTreeSet};

use kerfline_model::Length;
use kerfline_model::load::{LoadLayout, LoadPlacement};
use kerfline_model::plan::Layout;
use kerfline_search::Random;

use super::*;

const EURO: [usize; 3] = [1200, 800, 1600];

fn pallet(size: [usize; 3], more: Value) -> Value {
    space(size, with(json!({"kind": "pallet"}), more))
}

fn on_pallets(rows: &[Value], more: Value) -> Value {
    request(&[pallet(EURO, json!({}))], rows, more)
}

fn plan_for(request: &Value, seconds: f64) -> Plan {
    checked(&job(request), &Search::unattended(seconds), request)
}

fn dense(request: &Value) -> Value {
    with(request.clone(), json!({"build": "dense"}))
}

fn pallets(plan: &Plan) -> u32 {
    plan.layouts.iter().map(|layout| layout.count).sum()
}

fn placed(plan: &Plan) -> usize {
    let units =
        |layout: &Layout<LoadLayout>| layout.count as usize * layout.detail.placements.len();
    plan.layouts.iter().map(units).sum()
}

/// The units at each height, from the deck up.
fn levels(layout: &Layout<LoadLayout>) -> Vec<Vec<&LoadPlacement>> {
    let mut levels: BTreeMap<Length, Vec<_>> = BTreeMap::new();
    for unit in &layout.detail.placements {
        levels.entry(unit.z).or_default().push(unit);
    }
    levels.into_values().collect()
}

fn is_over(upper: &LoadPlacement, lower: &LoadPlacement) -> bool {
    upper.x < lower.x + lower.length
        && lower.x < upper.x + upper.length
        && upper.y < lower.y + lower.width
        && lower.y < upper.y + upper.width
}

/// Whether at least half of each layer bridges units of the one beneath.
fn is_interlocked(layout: &Layout<LoadLayout>) -> bool {
    levels(layout).windows(2).all(|pair| {
        let bridges = |upper: &&&LoadPlacement| {
            pair[0].iter().filter(|lower| is_over(upper, lower)).count() > 1
        };
        2 * pair[1].iter().filter(bridges).count() >= pair[1].len()
    })
}

/// A wholesaler's order: cartons in steps of 50 mm, by the dozen.
fn order(seed: u64, products: usize) -> Vec<Value> {
    let mut random = Random::new(seed);
    let row = |_| {
        let size = [
            6 + random.below(7),
            4 + random.below(5),
            3 + random.below(6),
        ]
        .map(|side| 50 * side);
        let litres = size.iter().product::<usize>() / 1_000_000;
        let weight = 1 + litres * (1 + random.below(7)) / 16;
        cargo(size, 12 * (1 + random.below(5)), json!({"weight": weight}))
    };
    (0..products).map(row).collect()
}

#[test]
fn whole_pallets_come_first_and_then_whole_layers_with_the_heavy_below() {
    let rows = [
        cargo([400, 400, 400], 24 + 12, json!({"weight": 6})),
        cargo([600, 400, 400], 32 + 8, json!({"weight": 17})),
    ];
    let plan = plan(&on_pallets(&rows, json!({})));

    let products = |level: Vec<&LoadPlacement>| {
        Vec::from_iter(BTreeSet::from_iter(level.iter().map(|unit| unit.item)))
    };
    let built = |layout: &Layout<LoadLayout>| {
        (
            layout.count,
            levels(layout).into_iter().flat_map(products).collect(),
        )
    };
    let built: BTreeSet<(u32, Vec<usize>)> = plan.layouts.iter().map(built).collect();
    assert_eq!(
        built,
        [(1, vec![0; 4]), (2, vec![1; 4]), (1, vec![1, 1, 0, 0])].into()
    );
    assert!(plan.objective.optimal);
    assert_eq!(plan.warnings, [""; 0]);
}

#[test]
fn an_order_of_only_whole_pallets_is_planned_where_mixing_them_would_save_one() {
    // One of each would share a pallet. By themselves they make three whole pallets and one.
    let upright = json!({"turning": "upright"});
    let rows = [
        cargo([800, 800, 1600], 3, upright.clone()),
        cargo([800, 400, 1280], 3, upright),
    ];
    let plan = plan(&on_pallets(&rows, json!({})));
    assert_eq!(placed(&plan), 6);
    assert!(pallets(&plan) <= 4);
}

#[test]
fn layers_interlock_where_that_costs_no_carton() {
    // Rows that lie both ways, and last a pinwheel.
    let cases = [
        (EURO, [400, 200, 400], 12),
        (EURO, [300, 200, 400], 16),
        ([900, 800, 1600], [450, 350, 400], 4),
    ];
    for (room, size, in_layer) in cases {
        let rows = [cargo(size, 4 * in_layer, json!({}))];
        let plan = plan(&request(&[pallet(room, json!({}))], &rows, json!({})));
        assert_eq!(pallets(&plan), 1, "{size:?}");
        assert!(is_interlocked(&plan.layouts[0]), "{size:?}");
    }
}

#[test]
fn a_pallet_of_one_product_holds_as_many_as_a_dense_one() {
    let mut random = Random::new(1);
    for case in 0..40 {
        let size = [0; 3].map(|_| 180 + random.below(300));
        let rules = [
            json!({}),
            json!({"turning": "any"}),
            json!({"weight": 7, "most_above": 21}),
        ];
        let spaces = [pallet(
            EURO,
            json!({"quantity": 1, "overhang": 20 * (case % 2)}),
        )];
        let request = request(
            &spaces,
            &[cargo(size, 400, rules[case % 3].clone())],
            json!({}),
        );
        assert_eq!(
            placed(&plan(&request)),
            placed(&plan(&dense(&request))),
            "{request}"
        );
    }
}

#[test]
fn products_stay_together_on_pallets_of_few_levels() {
    let mut used = 0;
    let mut needed = 0.0;
    for seed in 0..3 {
        let rows = order(seed, 14);
        let plan = plan_for(&on_pallets(&rows, json!({})), 0.4);
        used += pallets(&plan);
        assert!(plan.layouts.iter().all(|layout| levels(layout).len() <= 12));

        for (item, row) in rows.iter().enumerate() {
            let volume: f64 = ["length", "width", "height", "quantity"]
                .iter()
                .map(|field| row[field].as_f64().unwrap())
                .product();
            let share = volume / EURO.iter().product::<usize>() as f64;
            needed += share;

            let holds = |layout: &&Layout<LoadLayout>| {
                layout
                    .detail
                    .placements
                    .iter()
                    .any(|unit| unit.item == item)
            };
            let on: u32 = plan
                .layouts
                .iter()
                .filter(holds)
                .map(|layout| layout.count)
                .sum();
            assert!(f64::from(on) <= share.ceil() + 2.0, "{row} is on {on}");
        }
    }
    assert!(needed / f64::from(used) >= 0.76, "{needed} on {used}");
}

#[test]
fn a_few_narrow_cartons_lie_flat_on_top() {
    let rows = [
        cargo([600, 400, 300], 8, json!({"weight": 12})),
        cargo([200, 200, 250], 7, json!({"weight": 2})),
        cargo([300, 200, 200], 5, json!({"weight": 2})),
    ];
    let plan = plan(&on_pallets(&rows, json!({})));
    assert_eq!(pallets(&plan), 1);

    let counts: Vec<usize> = levels(&plan.layouts[0]).iter().map(Vec::len).collect();
    assert_eq!(counts, [4, 4, 12]);
}

/// Whole pallets of the first leave a strip of each deck bare, which the second would fill.
fn wasteful_in_layers() -> [Value; 2] {
    [
        cargo([500, 400, 400], 80, json!({})),
        cargo([400, 200, 400], 40, json!({})),
    ]
}

#[test]
fn the_plan_says_what_dense_packing_would_save() {
    let request = on_pallets(&wasteful_in_layers(), json!({}));
    let layered = plan(&request);
    assert_eq!(
        (pallets(&layered), pallets(&plan(&dense(&request)))),
        (6, 5)
    );
    assert!(
        layered.warnings[0].contains("would save 1 pallet,"),
        "{:?}",
        layered.warnings
    );
    assert!(!layered.objective.optimal);
}

#[test]
fn no_cargo_is_left_out_for_the_sake_of_layers() {
    let spaces = [pallet(EURO, json!({"quantity": 5}))];
    let plan = plan(&request(&spaces, &wasteful_in_layers(), json!({})));
    assert_eq!(placed(&plan), 120);
    assert!(
        plan.warnings[0].contains("5 densely packed pallets"),
        "{:?}",
        plan.warnings
    );
}

#[test]
fn as_many_as_fit_are_interlocked_too() {
    let spaces = [pallet(EURO, json!({"quantity": 1}))];
    let rows = [cargo([400, 200, 400], 1, json!({"quantity": "max"}))];
    let plan = plan(&request(&spaces, &rows, json!({})));
    assert_eq!(placed(&plan), 48);
    assert!(is_interlocked(&plan.layouts[0]));
}

#[test]
fn what_whole_pallets_leave_goes_on_a_cheaper_one() {
    let spaces = [
        pallet(EURO, json!({"cost": 10})),
        pallet([800, 600, 1600], json!({"cost": 6})),
    ];
    let rows = [
        cargo([400, 300, 400], 64 + 8, json!({})),
        cargo([400, 300, 200], 8, json!({})),
    ];
    assert_eq!(used(&plan(&request(&spaces, &rows, json!({})))), [2, 1]);
}

/// An order with some of every rule, on up to three kinds of pallet.
fn order_with_rules(seed: u64) -> Value {
    let random = &mut Random::new(seed);
    let some_of = |random: &mut Random, chance: f64, fields: Value| -> Value {
        let all = fields.as_object().cloned().unwrap_or_default();
        all.into_iter().filter(|_| random.chance(chance)).collect()
    };

    let mut rows = order(seed, 2 + random.below(6));
    for (index, row) in rows.iter_mut().enumerate() {
        let rules = json!({
            "quantity": 1 + random.below(9), "weight": random.below(60), "carries": false, "floor_only": true,
            "most_above": random.below(90), "most_in_stack": 1 + random.below(5), "stop": 1 + random.below(3),
            "turning": (["any", "fixed"][random.below(2)]), "priority": 1, "material": "cold", "order": "second",
            "tags": [(["oil", "food"][index % 2])],
        });
        *row = with(row.clone(), some_of(random, 0.15, rules));
        if row["tags"].is_null() && row["order"].is_null() && random.chance(0.15) {
            *row = with(
                row.clone(),
                json!({"group": (["a", "b"][index % 2]), "quantity": 5}),
            );
        }
    }

    let spaces: Vec<Value> = (0..=random.below(3))
        .map(|kind| {
            let limits = json!({"quantity": 1 + random.below(8), "weight_limit": 150 + random.below(500), "overhang": 25});
            let size = [EURO, [1200, 1000, 1400], [800, 600, 1100]][kind];
            pallet(size, with(some_of(random, 0.35, limits), json!({"cost": 5 + random.below(9)})))
        })
        .collect();
    let settings = json!({
        "clearance": 1 + random.below(12), "balance": true, "support": ([0.3, 0.7, 1.0][random.below(3)]),
        "heavy_on_light": true, "keep_apart": [["oil", "food"]], "target": "spaces",
    });
    request(&spaces, &rows, some_of(random, 0.25, settings))
}

#[test]
fn layered_pallets_keep_every_rule_and_leave_out_no_more_than_dense_ones() {
    for seed in 0..150 {
        let request = order_with_rules(seed);
        plan_for(&request, 0.01);

        let layered = plan_for(&request, 0.0);
        let dense = plan_for(&dense(&request), 0.0);
        assert!(placed(&layered) >= placed(&dense), "{request}");
    }
}
