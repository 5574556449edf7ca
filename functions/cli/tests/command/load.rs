//! `kerfline load`.

use serde_json::json;

use crate::{EXAMPLES, Shell};

#[test]
fn load_prints_steps_and_call_runs_a_job_to_its_end() {
    let request = json!({"unit": "cm", "spaces": [{"kind": "pallet", "length": 120, "width": 80, "height": 100}],
                         "cargo": [{"label": "Tiles", "length": 60, "width": 40, "height": 30, "quantity": 4}]});
    let shell = Shell::new();
    let run = shell.run(&["load", "-"], &request.to_string());
    assert!(
        run.code == 0 && run.stdout.contains("4 units in 1 space") && run.stdout.contains("Tiles"),
        "{}",
        run.stdout
    );

    let job = shell.json(&["call", "start_load", "-"], &request.to_string());
    let report = shell.json(
        &["call", "plan_report", "-"],
        &json!({"id": job["plan_id"]}).to_string(),
    );
    assert_eq!(report["figures"]["placed"], 4);
}

#[test]
fn load_takes_a_cargo_list_and_a_space_by_name() {
    let cargo = format!("{EXAMPLES}/cargo.csv");
    let load =
        |space| Shell::new().run(&["load", &cargo, "--space", space, "--seconds", "0.2"], "");
    let run = load("40 ft High Cube");
    assert!(
        run.code == 0
            && run.stdout.contains("170 units in 1 space")
            && run.stdout.contains("1203.2 × 235"),
        "{}{}",
        run.stdout,
        run.stderr
    );
    assert!(
        load("20ft:1").stdout.contains("Left out") && load("van").stderr.contains("us_53ft_van")
    );
}

#[test]
fn load_keeps_the_tags_of_a_list_apart() {
    let shell = Shell::new();
    shell.write(
        "goods.csv",
        "Label,Diameter (mm),Height (mm),Quantity,Tags\nOil,300,400,2,oil\nHoney,200,300,2,food\n",
    );
    let load = |flags: &[&str]| {
        let usual = [
            "load",
            "goods.csv",
            "--space",
            "eur_pallet",
            "--seconds",
            "0.1",
        ];
        shell.run(&[&usual[..], flags].concat(), "")
    };

    assert!(load(&["--dense"]).stdout.contains("4 units in 1 space"));
    assert!(
        load(&["--keep-apart", "oil,food"])
            .stdout
            .contains("4 units in 2 spaces")
    );
    assert_eq!(load(&["--keep-apart", "oil"]).code, 2);
}

#[test]
fn load_takes_prices_and_can_be_strict() {
    let shell = Shell::new();
    shell.write(
        "cargo.csv",
        "Length (cm),Width (cm),Height (cm),Qty\n400,200,200,2",
    );

    let plan = shell.plan("load cargo.csv --space 20ft,price=1900 --space 40ft,price=3100");
    assert_eq!(plan["report"]["figures"]["cost"].as_f64(), Some(3100.0));
    shell.assert_refused(
        "load cargo.csv --space 20ft:1 --strict --seconds 0.1",
        "error: ",
    );
}
