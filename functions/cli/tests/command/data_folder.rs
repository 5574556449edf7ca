//! The subcommands that work on the data folder: `call`, `mcp`, `admin` and `machine`.

use serde_json::{Value, json};

use crate::{EXAMPLES, Shell, words};

#[test]
fn call_writes_an_export_without_overwriting() {
    let shell = Shell::new();
    let report = shell.json(
        &[
            "call",
            "solve_linear",
            &format!("{EXAMPLES}/garden-gate.json"),
        ],
        "",
    );
    assert_eq!(report["exports"]["csv"], json!({}));

    let query = json!({"id": report["id"], "export": "csv"}).to_string();
    let written = || {
        shell.json(&["call", "plan_report", "-"], &query)["exports"]["csv"]["path"]
            .as_str()
            .unwrap()
            .to_owned()
    };
    let first = written();
    assert_eq!(written(), first);
    std::fs::write(&first, "my notes").unwrap();
    assert_eq!(written(), first.replace(".csv", "-2.csv"));
}

#[test]
fn mcp_answers_requests_and_not_notifications() {
    let lines = concat!(
        r#"{"jsonrpc": "2.0", "method": "notifications/initialized"}"#,
        "\r\n\n",
        r#"{"jsonrpc": "2.0", "id": "a", "method": "tools/call", "params": {"name": "usage"}}"#
    );
    let reply = Shell::new().json(&["mcp"], lines);
    assert_eq!(
        (&reply["id"], &reply["result"]["structuredContent"]["plan"]),
        (&json!("a"), &json!("unlimited"))
    );
}

#[test]
fn admin_manages_workspaces_and_exports_usage() {
    let shell = Shell::new();
    let made = shell.json(
        &["admin", "create-workspace", "=Shop", "--plan", "free"],
        "",
    );
    let workspace = made["workspace"].as_str().unwrap();
    assert_eq!(
        shell.json(&["admin", "set-plan", workspace, "bench"], "")["plan"],
        "bench"
    );
    assert_eq!(
        shell
            .run(&["admin", "set-limits", workspace, r#"{"solves": 1}"#], "")
            .code,
        1
    );

    shell.json(
        &[
            "admin",
            "revoke-key",
            workspace,
            made["key_id"].as_str().unwrap(),
        ],
        "",
    );
    assert!(shell.json(&["admin", "list-keys", workspace], "")[0]["revoked"].is_string());

    let run = shell.run(&["admin", "usage", "--month", "2026-03"], "");
    assert_eq!(
        run.stdout.lines().nth(1).unwrap(),
        format!("2026-03,{workspace},'=Shop,bench,0.0,0")
    );
}

#[test]
fn a_cad_tools_failure_is_exit_1_with_its_error() {
    let arguments =
        json!({"operation": {"file_path": "gone.dxf", "operation": "look"}}).to_string();
    let run = Shell::new().run(&["call", "list_layers", "-"], &arguments);
    assert_eq!(
        (
            run.code,
            serde_json::from_str::<Value>(&run.stdout).unwrap()
        ),
        (1, json!({"error": "File not found: gone.dxf"}))
    );
}

#[test]
fn a_saved_machine_gives_a_plan_its_kerf_and_a_quote_its_rates() {
    let shell = Shell::new();
    let saw =
        json!({"type": "saw", "unit": "mm", "kerf": 5, "rates": {"currency": "EUR", "per_cut": 2}});
    shell.write("saw.json", &saw.to_string());
    shell.write("list.csv", "Length (mm),Quantity\n1000,3\n");
    let cut = "cut list.csv --bar 6000,price=40";
    let kerf = json!({"field": "kerf", "value": "5"});
    let has_kerf = |plan: Value| {
        plan["report"]["assumed"]
            .as_array()
            .unwrap()
            .contains(&kerf)
    };

    assert!(has_kerf(shell.plan(&format!("{cut} --machine saw.json"))));
    assert!(!shell.0.path().join("data").exists());
    shell.assert_refused(&format!("{cut} --machine saw"), "No machine is saved as");
    shell.assert_refused(
        &format!("{cut} --machine saw.json --out saw.json"),
        "overwrite",
    );

    shell.json(&["machine", "save", "saw", "saw.json"], "");
    shell.json(&["machine", "default", "saw"], "");
    assert!(!has_kerf(shell.plan(&format!("{cut} --machine none"))));
    shell.assert_refused("quote plan.json", "\"currency\" is required");
    assert!(has_kerf(shell.plan(cut)));

    let run = shell.run(
        &words("quote plan.json --markup 50 --extra Box=2:2 --out q.pdf --out q.json"),
        "",
    );
    assert!(
        run.stdout.starts_with("EUR 75.00 for 3 parts"),
        "{}{}",
        run.stdout,
        run.stderr
    );
    assert!(shell.read("q.json").contains("\"cutting\": \"6.00\""));
    assert!(
        std::fs::read(shell.0.path().join("q.pdf"))
            .unwrap()
            .starts_with(b"%PDF")
    );
    shell.assert_refused("quote plan.json --out plan.json", "overwrite");
}
