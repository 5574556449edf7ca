//! `kerfline cut`: its lists, its stock and its refusals.

use serde_json::{Value, json};

use crate::{DOORS, EXAMPLES, Shell, words};

const RAILS: &str = "Length (mm),Qty\n2900,2";

#[test]
fn a_refusal_is_exit_1_with_every_problem() {
    let request =
        r#"{"unit": "mm", "kerf": "x", "stocks": [{"length": 9}], "parts": [{"length": 1}]}"#;
    let run = Shell::new().run(&["cut", "-"], request);
    assert!(
        run.code == 1
            && run.stderr.contains("/kerf: ")
            && run.stderr.contains("/parts/0/quantity: "),
        "{}",
        run.stderr
    );

    let run = Shell::new().run(&["call", "solve_linear", "-"], request);
    let refusal: Value = serde_json::from_str(&run.stdout).unwrap();
    assert_eq!(run.code, 1);
    assert_eq!(refusal["errors"].as_array().unwrap().len(), 2);
}

#[test]
fn cut_plans_a_list_with_stock_for_each_material() {
    let kitchen = format!("{EXAMPLES}/kitchen.csv");
    let cut = |sheet| {
        Shell::new().run(
            &[
                "cut",
                &kitchen,
                "--sheet",
                sheet,
                "--kerf",
                "3.2",
                "--seconds",
                "0.1",
            ],
            "",
        )
    };

    let run = cut("1220x2440:6");
    assert!(
        run.code == 0
            && run.stdout.contains("65 parts from")
            && run.stderr.contains("from 13 rows"),
        "{}{}",
        run.stdout,
        run.stderr
    );
    assert!(
        run.stdout.contains("of 2440 × 1220, Hardboard, 3 thick")
            && !run.stderr.contains("warning"),
        "{}{}",
        run.stdout,
        run.stderr
    );
    let run = cut("2000x1220");
    assert!(
        run.code == 1 && run.stderr.contains("error: Row 9: "),
        "{}",
        run.stderr
    );
}

#[test]
fn a_question_about_a_column_is_answered_with_a_flag() {
    let list = "Length (mm),Antal\n900,4\n";
    let cut =
        |flags: &[&str]| Shell::new().run(&[&["cut", "-", "--bar", "6000"], flags].concat(), list);

    let asked = cut(&[]);
    assert!(
        asked.code == 1 && asked.stderr.contains("--column B=quantity"),
        "{}",
        asked.stderr
    );

    let answered = cut(&["--column", "B=quantity"]);
    assert!(
        answered.code == 0 && answered.stderr.contains("Read 4 parts"),
        "{}",
        answered.stderr
    );
}

#[test]
fn cut_shows_what_it_skipped_and_warns_of_turned_parts() {
    let list = "Shelves\nName\tLength\tWidth\tQty\tPrice\nShelf\t40\t90\t1\t3\n";
    let cut = |flags: &[&str]| {
        Shell::new().run(&[&["cut", "-", "--sheet", "96x48"], flags].concat(), list)
    };
    assert!(cut(&[]).stderr.starts_with(
        "error: Cell B3: \"40\" could be in mm, cm, m, in or ft. Give the list's --unit"
    ));

    let run = cut(&["--unit", "in"]);
    assert!(
        run.code == 0
            && run.stderr.contains("Skipped row 1 (Shelves)")
            && run.stderr.contains("not read: \"Price\""),
        "{}",
        run.stderr
    );
    assert!(run.stderr.contains("Parts were turned"), "{}", run.stderr);
    assert!(
        cut(&["--unit", "in", "--grain"])
            .stderr
            .contains("error: Row 3: ")
    );

    let run = Shell::new().run(&["cut", "-", "--sheet", "2440x1220"], list);
    assert!(
        run.code == 0
            && run.stdout.contains("Sizes in mm")
            && run.stderr.contains("it is read in mm"),
        "{}{}",
        run.stdout,
        run.stderr
    );
}

#[test]
fn cut_takes_bars_and_its_flags_replace_a_requests_fields() {
    let list = "Length (cm),Qty\n240,5";
    let run = Shell::new().run(
        &["cut", "-", "--bar", "6m:1", "--bar", "250", "--trim", "1"],
        list,
    );
    assert!(
        run.code == 0 && run.stdout.contains("5 parts from 4 bars"),
        "{}",
        run.stdout
    );
    let doubted = Shell::new().run(&["cut", "-", "--bar", "6000"], list);
    assert_ne!(doubted.code, 0);
    assert!(doubted.stderr.contains("The list is in cm"));

    assert!(
        Shell::new()
            .run(&["cut", "-"], list)
            .stderr
            .contains("--bar 6000")
    );

    let request =
        r#"{"unit": "mm", "stocks": [{"length": 10}], "parts": [{"length": 5, "quantity": 2}]}"#;
    assert!(
        Shell::new()
            .run(&["cut", "-", "--kerf", "1"], request)
            .stdout
            .contains("2 parts from 2 bars")
    );
}

#[test]
fn small_remainders_are_no_offcuts_when_told() {
    let shell = Shell::new();
    std::fs::write(
        shell.0.path().join("list.csv"),
        "Length (mm),Width (mm),Qty\n950,500,1",
    )
    .unwrap();

    for stock in ["--bar 1000", "--sheet 1000x500"] {
        for (least, offcuts) in [("50", 1), ("51", 0)] {
            let flags =
                format!("cut list.csv --kerf 0 --min-offcut {least} --out plan.json {stock}");
            shell.run(&words(&flags), "");

            let plan: Value =
                serde_json::from_slice(&std::fs::read(shell.0.path().join("plan.json")).unwrap())
                    .unwrap();
            assert_eq!(
                plan["report"]["layouts"][0]["offcuts"]
                    .as_array()
                    .map_or(0, Vec::len),
                offcuts,
                "{stock:?} {plan}"
            );
        }
    }
}

#[test]
fn prices_give_the_cheapest_unless_the_target_is_the_fewest() {
    let shell = Shell::new();
    shell.write("rails.csv", RAILS);
    let cut = "cut rails.csv --bar 6000,price=50 --bar 3000,price=20,label=Short";
    let cost = |flags: &str| shell.plan(flags)["report"]["figures"]["cost"].as_f64();

    assert_eq!(cost(cut), Some(40.0));
    assert_eq!(cost(&format!("{cut} --target fewest")), Some(50.0));
}

#[test]
fn stock_comes_from_a_list_and_offcuts_from_the_last_plan() {
    let shell = Shell::new();
    shell.write("doors.csv", DOORS);
    shell.write(
        "stock.csv",
        "Material,Length (mm),Width (mm),Price\noak,2440,1220,90\nMDF,2440,1220,30",
    );

    let first = shell.plan("cut doors.csv --stock stock.csv --trim 10");
    assert_eq!(first["report"]["figures"]["cost"].as_f64(), Some(120.0));
    assert_eq!(
        first["request"]["side_names"],
        json!({"width": "Length", "height": "Width"})
    );

    shell.write("last.json", &first.to_string());
    let second = shell.plan("cut doors.csv --unit cm --stock stock.csv --offcuts last.json");
    assert_eq!(second["report"]["figures"]["cost"].as_f64(), Some(0.0));
}

#[test]
fn an_offcut_is_used_whole_and_must_say_its_material() {
    let shell = Shell::new();
    shell.write("doors.csv", DOORS);
    let cut = "cut doors.csv --sheet 2440x1220,price=30 --trim 10 --offcut 700x400";

    shell.assert_refused(cut, "--offcut 700x400: The parts are of several materials");
    let plan = shell.plan(&format!("{cut},material=oak"));
    assert_eq!(plan["report"]["figures"]["cost"].as_f64(), Some(30.0));
}

#[test]
fn parts_take_the_only_material_and_follow_its_grain() {
    let shell = Shell::new();
    shell.write(
        "list.csv",
        "Length (mm),Width (mm),Qty,Grain\n400,900,1,\n400,900,1,none",
    );

    let plan = shell
        .plan("cut list.csv --sheet 500x1000,material=Oak,thickness=18,grain=long --what-fits");
    assert_eq!(plan["request"]["parts"][0]["material"], "Oak");
    assert_eq!(plan["report"]["figures"]["placed"], 1);
    assert_eq!(plan["report"]["unplaced"][0]["item"], 0);
}

#[test]
fn a_refusal_speaks_of_flags() {
    let shell = Shell::new();
    shell.write("rails.csv", RAILS);

    for (flags, message) in [
        (
            "--bar 6000 --target cost",
            "error: --bar 6000: --target cost needs the price of this row. Give its price",
        ),
        ("--bar 6000 --target fence", "error: --target: "),
        ("--bar 6000 --kerf 32", "error: --kerf: "),
        ("--bar 6000 --clamp long", "error: --clamp: "),
        ("--bar 6000,cost=3", "Use price, material"),
        ("--bar 6000,price=dear", "error: --bar 6000,price=dear: "),
        ("--bar 2000", "Use --bar 2900"),
    ] {
        shell.assert_refused(&format!("cut rails.csv {flags}"), message);
    }
}
