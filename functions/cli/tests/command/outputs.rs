//! The files that `--out` writes.

use serde_json::{Value, json};

use crate::{DOORS, EXAMPLES, Shell, words};

#[test]
fn cut_prints_a_plan_and_writes_exports() {
    let shell = Shell::new();
    let run = shell.run(
        &[
            "cut",
            &format!("{EXAMPLES}/garden-gate.json"),
            "--out",
            "plan.SVG",
        ],
        "",
    );

    assert!(
        run.code == 0
            && run.stdout.contains("63 parts from 14 bars")
            && run.stdout.contains("× 1720       Picket"),
        "{}",
        run.stdout
    );
    assert!(
        std::fs::read_to_string(shell.0.path().join("plan.SVG"))
            .unwrap()
            .contains(">Picket<")
    );
}

#[test]
fn an_archive_never_takes_the_name_of_a_drawing() {
    let shell = Shell::new();
    let request = |quantity: u32| {
        let parts = [json!({"width": 500, "height": 900, "quantity": quantity})];
        json!({"unit": "mm", "kerf": 3, "sheets": [{"width": 1100, "height": 1000}], "parts": parts}).to_string()
    };
    let read = |name: &str| {
        std::fs::read(shell.0.path().join(name))
            .map(|file| String::from_utf8_lossy(&file).into_owned())
    };
    let run = shell.run(&["cut", "-", "--out", "several.dxf"], &request(3));
    assert!(
        run.code == 0 && run.stderr.contains("several.dxf.zip") && read("several.dxf").is_err(),
        "{}",
        run.stderr
    );
    assert!(read("several.dxf.zip").unwrap().starts_with("PK"));

    let flags =
        "cut - --out one.dxf --out one.zip --out one.svg --format cut_svg --outer-layer EDGE";
    assert_eq!(shell.run(&words(flags), &request(2)).code, 0);
    assert!(
        read("one.dxf").unwrap().contains("EDGE")
            && read("one.svg").unwrap().contains(r#"width="1100mm""#)
    );
    assert!(read("one.zip").unwrap().contains("layout-1-x1.cut.svg"));
}

#[test]
fn an_export_that_cannot_be_written_is_refused_before_planning() {
    for (flags, message) in [
        (
            &["--out", "plan.docx"][..],
            "End the name in .pdf, .labels.pdf, .csv",
        ),
        (&["--out", "plan.dxf"], "no dxf export"),
        (
            &["--out", "plan.csv", "--format", "labels"],
            "--format labels needs an --out that ends in .pdf",
        ),
        (
            &["--out", "plan.pdf", "--inner-layer", "HOLES"],
            "need an --out that ends in .dxf",
        ),
    ] {
        let run = Shell::new().run(
            &[&["cut", &format!("{EXAMPLES}/garden-gate.json")], flags].concat(),
            "",
        );
        assert!(
            run.code == 1 && run.stdout.is_empty() && run.stderr.contains(message),
            "{}",
            run.stderr
        );
    }
}

#[test]
fn the_json_export_holds_the_request_as_it_was_sent_with_the_flags() {
    let parts = json!([
        {"width": 500, "height": "300", "quantity": "2", "thickness": 18},
        {"width": 400, "height": 300.5, "quantity": 1, "material": "Oak"}
    ]);
    let sent = json!({"unit": "cm", "kerf": 9, "name": null, "parts": parts});
    let shell = Shell::new();
    let flags = "cut - --sheet 1000x800:2 --kerf 0.3 --seconds 0.1 --out plan.json";
    let run = shell.run(&words(flags), &sent.to_string());
    assert_eq!(run.code, 0, "{}", run.stderr);

    let export = std::fs::read(shell.0.path().join("plan.json")).unwrap();
    let export: Value = serde_json::from_slice(&export).unwrap();
    let sheets = json!([
        {"width": "1000", "height": "800", "qty": 2, "thickness": 18},
        {"width": "1000", "height": "800", "qty": 2, "material": "Oak"}
    ]);
    assert_eq!(
        export["request"],
        json!({"unit": "cm", "kerf": "0.3", "name": null, "parts": parts, "sheets": sheets, "search_seconds": 0.1})
    );
}

#[cfg(unix)]
#[test]
fn an_export_never_replaces_an_input_or_another_export() {
    let shell = Shell::new();
    let path = |name: &str| shell.0.path().join(name);
    for name in ["list.csv", "stock.csv", "part.dxf", "old.dxf.zip"] {
        shell.write(name, DOORS);
    }
    std::fs::hard_link(path("list.csv"), path("hard.csv")).unwrap();
    std::os::unix::fs::symlink("list.csv", path("soft.csv")).unwrap();
    std::os::unix::fs::symlink("new.pdf", path("ahead.pdf")).unwrap();

    for command_line in [
        "cut list.csv --out ./list.csv",
        "cut list.csv --out hard.csv",
        "cut soft.csv --out list.csv",
        "cut list.csv --stock stock.csv --out stock.csv",
        "cut list.csv --offcuts old.dxf.zip --out old.dxf",
        "cut list.csv --out new.pdf --out ./new.pdf",
        "cut list.csv --out new.pdf --out ahead.pdf",
        "cut list.csv --out new.dxf --out new.dxf.zip",
        "nest part.dxf:3 --out part.dxf",
        "load list.csv --out soft.csv",
    ] {
        shell.assert_refused(command_line, "overwrite");
    }
    assert_eq!(shell.read("list.csv"), DOORS);
}
