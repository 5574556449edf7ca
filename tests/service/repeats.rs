//! A repeat under one `Idempotency-Key` gives the first answer and writes nothing.

use axum::http::Method;
use kerfline_accounts::limits::Tier;
use kerfline_service::operations::{Class, OPERATIONS, Operation};
use kerfline_store::clock::{DAY, HOUR};
use kerfline_store::{Change, digest};
use serde_json::{Value, json};

use crate::support::{Backend, SQUARE, TestApp, User, cut_list, small_load};

on_both_backends!(
    no_operation_writes_twice,
    a_repeat_undoes_no_later_change_to_a_file,
    a_long_answer_is_kept_for_a_day_and_its_link_is_fresh,
    kept_answers_and_refusals_go_with_their_workspace,
);

/// The partitions of users' data that were written since this was last asked.
fn data_written(app: &TestApp) -> Vec<String> {
    let mut partitions = Vec::new();
    for change in app.storage.take_committed() {
        if let Change::Put { key, .. } | Change::Delete { key, .. } = change {
            partitions.push(key.partition);
        }
    }

    let collections = [
        "files", "jobs", "machines", "part", "plans", "spaces", "stock",
    ];
    partitions.retain(|partition| collections.iter().any(|name| partition.contains(name)));
    partitions
}

fn cad(file_path: &str, parameters: Value) -> Value {
    json!({"file_path": file_path, "operation": "test", "parameters": parameters})
}

async fn stock_row(user: &User) -> String {
    let bars = json!({"bars": [{"length": 6000, "qty": 1}]});
    let added = user.post("/v1/stock", bars).await.json();
    added["bars"][0]["id"].as_str().unwrap().to_owned()
}

fn saw() -> Value {
    json!({"type": "saw", "unit": "mm", "kerf": 3})
}

async fn saved_saw(user: &User) -> String {
    user.post("/v1/machines", saw()).await.id()
}

/// The id for the operation's route, and a body with which it succeeds.
async fn example(app: &TestApp, user: &User, operation: &Operation) -> (String, Value) {
    let made = user.make_one_of_everything().await;
    app.work_off_queue().await;
    user.put("/v1/files/a.svg", SQUARE).await;

    let space = json!({"unit": "mm", "kind": "carton", "length": 9, "width": 9, "height": 9});
    let sheets = json!([{"width": 500, "height": 500}]);
    let square = json!({"type": "rectangle", "position": [0, 0], "width": 9, "height": 9});
    let body = match operation.name {
        "change_part" => return (made.part, json!({"label": "Lid"})),
        "delete_part" => return (made.part, json!({})),
        "stop_job" | "delete_job" => return (made.job, json!({})),
        "replace_space" => return (made.space, space),
        "delete_space" => return (made.space, json!({})),
        "delete_plan" => return (made.plan, json!({})),
        "record_plan" => return (made.plan, json!({"action": "cut"})),
        "correct_stock_row" => return (stock_row(user).await, json!({"on_hand": 5})),
        "delete_stock_row" => return (stock_row(user).await, json!({})),
        "replace_machine" => return (saved_saw(user).await, saw()),
        "choose_default_machine" | "delete_machine" => return (saved_saw(user).await, json!({})),
        "save_machine" => saw(),
        "add_stock" => json!({"sheets": sheets}),
        "export_stock" => json!({}),
        "solve_linear" => cut_list(4),
        "solve_sheet" => {
            json!({"unit": "mm", "sheets": sheets, "parts": [{"width": 90, "height": 90, "quantity": 1}]})
        }
        "start_nest" => {
            json!({"unit": "mm", "sheets": sheets, "typed": [{"kind": "circle", "diameter": 90, "quantity": 1}]})
        }
        "start_load" => small_load(),
        "save_space" => space,
        "import_parts" => json!({"filename": "b.svg", "content": SQUARE.replace("40", "45")}),
        "upload_file" => json!({"file_path": "b.txt", "content": "b"}),
        "create_2d_geometry" => {
            json!({"operation": "test", "parameters": {"unit": "mm", "entities": [square]}})
        }
        "convert_format" => cad("a.svg", json!({"format": "dxf"})),
        _ if operation.route.starts_with("/v1/cad/") => cad("a.svg", json!({})),
        name => panic!("{name} writes, so it needs an example here"),
    };
    (String::new(), body)
}

async fn no_operation_writes_twice(backend: Backend) {
    let app = TestApp::new(backend);
    for operation in OPERATIONS.iter().filter(|operation| !operation.read_only) {
        let name = operation.name;
        let user = app.user(Tier::Unlimited).await;
        let (id, body) = example(&app, &user, operation).await;
        let route = operation.route.replace("{id}", &id);
        let method: Method = format!("{:?}", operation.method)
            .to_uppercase()
            .parse()
            .unwrap();
        let call = || {
            user.request(method.clone(), &route, body.to_string())
                .idempotency_key("once")
        };

        // All CAD tools share one path, and some refuse a flat drawing with no parameters.
        let first = call().await;
        let may_refuse = route.starts_with("/v1/cad/") && body["parameters"] == json!({});
        assert!(first.status == 200 || may_refuse, "{name}: {first:?}");

        if let Some(path) = first.json()["output_file"].as_str() {
            assert_eq!(user.delete(&format!("/v1/files/{path}")).await.status, 200);
        }
        app.storage.take_committed();

        let repeat = call().await;
        assert_eq!(data_written(&app), [""; 0], "{name}");
        assert_eq!(repeat.status, first.status, "{name}");
        if operation.class == Class::JobStart || name.starts_with("solve_") {
            assert_eq!(repeat.id(), first.id(), "{name}");
        } else {
            assert_eq!(repeat.json(), first.json(), "{name}");
        }
        app.storage.take_messages();
    }
}

async fn a_repeat_undoes_no_later_change_to_a_file(backend: Backend) {
    let app = TestApp::new(backend);
    let user = app.user(Tier::Unlimited).await;
    let route = "/v1/files/a.txt";
    let upload = || {
        user.post("/v1/files", json!({"file_path": "a.txt", "content": "one"}))
            .idempotency_key("upload")
    };
    let reserve = || {
        user.post("/v1/files", json!({"file_path": "a.txt", "size": 3}))
            .idempotency_key("reserve")
    };
    let put = |content: &'static str| user.put(route, content).idempotency_key("put");
    let delete = || user.delete(route).idempotency_key("delete");

    assert_eq!(reserve().await.status, 200);
    assert!(reserve().await.json()["url"].is_string());
    user.delete(route).await;
    assert_eq!(reserve().await.refusal(), (410, "deleted".into()));

    let uploaded = upload().await.json();
    let replaced = put("two").await.json();
    let deleted = delete().await.json();
    assert_eq!(upload().await.json(), uploaded);
    assert_eq!(put("two").await.json(), replaced);
    assert_eq!(put("other").await.status, 422);
    assert_eq!(user.get(route).await.status, 404);

    user.put(route, "three").await;
    assert_eq!(delete().await.json(), deleted);
    assert_eq!(user.get("/v1/files").await.json()["files"][0]["size"], 5);
}

/// Arguments for `render_preview` whose answer is too long to keep in a record.
async fn long_preview(user: &User) -> Value {
    let circle = |index: u32| json!({"type": "circle", "center": [index * 37 % 701, index * 53 % 499], "radius": 9 + index % 83});
    let entities: Vec<Value> = (0..600).map(circle).collect();
    let drawing = json!({"operation": "test", "parameters": {"unit": "mm", "entities": entities}});
    let drawn = user
        .post("/v1/cad/create_2d_geometry", drawing)
        .await
        .json();

    json!({"operation": cad(drawn["output_file"].as_str().unwrap(), json!({}))})
}

async fn a_long_answer_is_kept_for_a_day_and_its_link_is_fresh(backend: Backend) {
    let app = TestApp::new(backend);
    let user = app.user(Tier::Unlimited).await;
    let arguments = long_preview(&user).await;
    let preview = || {
        user.tool("render_preview", arguments.clone())
            .idempotency_key("once")
    };
    let first = preview().await.answer();
    assert_eq!(app.storage.blobs_in("plans").await, 1);

    app.clock.advance(2 * HOUR);
    let repeat = preview().await.answer();
    assert_eq!(repeat["output_file"], first["output_file"]);
    assert_eq!(
        user.get(first["download_url"].as_str().unwrap())
            .await
            .status,
        403
    );
    assert!(
        user.get(repeat["download_url"].as_str().unwrap())
            .await
            .status
            < 400
    );

    app.clock.advance(DAY);
    app.service.sweep().await.unwrap();
    assert_eq!(app.storage.blobs_in("plans").await, 0);
}

async fn kept_answers_and_refusals_go_with_their_workspace(backend: Backend) {
    let app = TestApp::new(backend);
    let user = app.user(Tier::Unlimited).await;
    let workspace = app.workspace_of(&user).await;
    let preview = user.tool("render_preview", long_preview(&user).await);
    preview.idempotency_key("long").await.answer();
    let save = user.post("/v1/machines", saw());
    assert_eq!(save.idempotency_key("short").await.status, 200);
    let solve = user.post("/v1/linear/solve", json!({}));
    assert_eq!(solve.idempotency_key("refused").await.status, 422);

    // Release 0.1.0 wrote under the same keys.
    let keys = ["long", "short", "refused"].map(|name| workspace.key("idempotency", digest(name)));
    let service = &app.service;
    for key in &keys {
        assert!(service.store.exists(key).await.unwrap(), "{key:?}");
    }
    assert_eq!(app.storage.blobs_in("plans").await, 1);

    service.accounts.delete_workspace(&workspace).await.unwrap();
    service.sweep().await.unwrap();

    for key in &keys {
        assert!(!service.store.exists(key).await.unwrap(), "{key:?}");
    }
    assert_eq!(app.storage.blobs_in("plans").await, 0);
}
