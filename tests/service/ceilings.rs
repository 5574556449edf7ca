//! The monthly ceilings, and what goes on working when a key has run away.

use std::time::Duration;

use kerfline_accounts::limits::Tier;
use kerfline_store::Change;
use kerfline_store::clock::{DAY, MINUTE};
use serde_json::{Value, json};
use tokio::time::{sleep, timeout};

use crate::support::{Backend, Step, TestApp, User, cut_list, small_load};

on_both_backends!(
    a_ceiling_shuts_every_door_but_the_accounts_until_the_month_turns,
    each_kind_of_cost_meets_its_ceiling,
    a_caller_who_hangs_up_is_counted,
    a_runaway_key_can_be_revoked_from_its_own_address,
    a_load_that_places_nothing_is_given_back,
);

async fn used(app: &TestApp, user: &User, name: &str) -> u64 {
    let accounts = &app.service.accounts;
    let workspace = app.workspace_of(user).await;
    let caller = accounts.link_holder(&workspace).await.unwrap().unwrap();

    let ceilings = accounts.ceilings(&caller).await.unwrap();
    let mut named = ceilings
        .iter()
        .filter(|ceiling| json!(ceiling.name) == name);
    named.next().unwrap().used
}

async fn a_ceiling_shuts_every_door_but_the_accounts_until_the_month_turns(backend: Backend) {
    let limits = json!({"requests_per_month": 12, "free_calls_per_minute": 3});
    let app = TestApp::with_limits(backend, limits);
    let user = app.user(Tier::Free).await;
    let browser = app.browser(&user).await;
    let link =
        user.tool("solve_linear", cut_list(4)).await.answer()["exports"]["csv"]["signed_url"]
            .take();

    // Those that the minute's budget refuses count too.
    for _ in 0..10 {
        user.get("/v1/usage").await;
    }
    assert_eq!(used(&app, &user, "requests").await, 12);
    app.clock.advance(MINUTE);

    let refusal = user.tool("usage", json!({})).await.json();
    let message = refusal["result"]["content"][0]["text"].as_str().unwrap();
    assert!(
        message.contains("its 12 requests") && message.contains("1 February 2100"),
        "{message}"
    );

    app.storage.take_committed();
    let replies = [
        user.post("/v1/linear/solve", cut_list(4))
            .idempotency_key("a")
            .await,
        user.put("/v1/files/a", "text").await,
        app.stranger().get(link.as_str().unwrap()).await,
        browser.get("/portal/new/bars?example").await,
        browser.post("/portal/new/bars", &[("nonce", "a")]).await,
    ];
    assert_eq!(replies.map(|reply| reply.status), [429; 5]);
    let is_address = |change: &Change| matches!(change, Change::Add { key, .. } if key.partition.starts_with("address#"));
    assert!(app.storage.take_committed().iter().all(is_address));

    // No refusal has touched the reserve of six.
    for status in [200, 200, 200, 200, 200, 200, 429] {
        assert_eq!(browser.get("/portal/keys").await.status, status);
    }
    assert_eq!(browser.post("/portal/sign-out", &[]).await.status, 303);

    app.clock.advance(17 * DAY);
    let usage = user.get("/v1/usage").await.json();
    assert_eq!(
        usage["ceilings"][0],
        json!({"name": "requests", "used": 0, "limit": 12})
    );
    assert_eq!(usage["resets_at"], "2100-03-01T00:00:00Z");
}

async fn each_kind_of_cost_meets_its_ceiling(backend: Backend) {
    let text = "x".repeat(5000);
    let bars: Value = (1..200)
        .map(|row| json!({"length": 1000 + row, "qty": 1}))
        .collect();

    for (limit, most, cost) in [
        ("sent_bytes_per_month", 5000, "answer"),
        ("written_bytes_per_month", 5000, "upload"),
        ("written_bytes_per_month", 5000, "stock"),
        ("written_bytes_per_month", 5000, "draft"),
        ("storage_units_per_month", 200, "stock"),
        ("server_seconds_per_month", 1, "waiting"),
    ] {
        let app = TestApp::with_limits(backend.clone(), json!({limit: most}));
        let user = app.user(Tier::Free).await;
        assert_eq!(user.get("/v1/jobs").await.status, 200, "{cost}");

        let reply = match cost {
            "answer" => user.rpc("tools/list", json!({})).await,
            "upload" => user.put("/v1/files/a", text.clone()).await,
            "stock" => user.post("/v1/stock", json!({"bars": bars})).await,
            "draft" => {
                let fields = [("nonce", "a"), ("/name", text.as_str())];
                app.browser(&user)
                    .await
                    .post("/portal/new/bars", &fields)
                    .await
            }
            _ => {
                let job = user.post("/v1/loads", small_load()).await.id();
                user.get(&format!("/v1/jobs/{job}?wait_seconds=1.1")).await
            }
        };
        assert!(reply.status < 400, "{cost}: {reply:?}");
        assert_eq!(user.get("/v1/jobs").await.status, 429, "{limit}: {cost}");

        let lift = |workspace: &mut kerfline_accounts::Workspace| {
            workspace.limits.insert(limit.to_owned(), Value::Null);
        };
        let workspace = app.workspace_of(&user).await;
        app.service
            .accounts
            .change_workspace(&workspace, lift)
            .await
            .unwrap();
        assert_eq!(user.get("/v1/jobs").await.status, 200, "{cost}");
    }
}

async fn a_caller_who_hangs_up_is_counted(backend: Backend) {
    let limits = json!({"requests_per_month": 100, "written_bytes_per_month": 9000});
    let app = TestApp::with_limits(backend, limits);
    let user = app.user(Tier::Free).await;

    let mut stall = app.storage.stall(Step::WriteBlob);
    let upload = user.put("/v1/files/a", "x".repeat(5000)).spawn();
    stall.reached().await;
    upload.abort();
    assert!(upload.await.unwrap_err().is_cancelled());
    stall.release();

    let counted = async {
        while used(&app, &user, "requests").await != 1
            || used(&app, &user, "written_bytes").await != 5000
        {
            sleep(Duration::from_millis(10)).await;
        }
    };
    assert!(timeout(Duration::from_secs(30), counted).await.is_ok());
}

#[tokio::test(flavor = "multi_thread")]
async fn only_a_hosted_free_workspace_has_ceilings_and_a_plan_uses_little_of_them() {
    for (hosted, tier, count) in [
        (true, Tier::Free, 5),
        (true, Tier::Bench, 0),
        (false, Tier::Free, 0),
    ] {
        let app = TestApp::with_settings(Backend::local(), |settings| settings.hosted = hosted);
        let usage = app.user(tier).await.get("/v1/usage").await.json();
        assert_eq!(usage["ceilings"].as_array().map_or(0, Vec::len), count);
    }

    // A limit this low is counted exactly.
    let app = TestApp::with_settings(Backend::local(), |settings| {
        let limits = json!({"free": {"storage_units_per_month": 10_000}});
        settings.hosted = true;
        settings.tier_overrides = serde_json::from_value(limits).unwrap();
    });
    let user = app.user(Tier::Free).await;
    user.post("/v1/loads", small_load()).await.id();
    let started = used(&app, &user, "storage_units").await;
    app.work_off_queue().await;
    let ended = used(&app, &user, "storage_units").await;
    assert!(
        0 < started && started < ended && ended < 1000,
        "{started}, {ended}"
    );
}

async fn a_runaway_key_can_be_revoked_from_its_own_address(backend: Backend) {
    let app = TestApp::with_settings(backend, |settings| {
        let limits = json!({"free": {"free_calls_per_minute": 2}});
        settings.tier_overrides = serde_json::from_value(limits).unwrap();
        settings.address_budget = 9;
    });
    let user = app.user(Tier::Free).await;
    let browser = app.browser(&user).await;
    for _ in 0..10 {
        user.get("/v1/usage").await;
    }

    let workspace = app.workspace_of(&user).await;
    let key = app
        .service
        .accounts
        .keys(&workspace)
        .await
        .unwrap()
        .remove(0);
    for page in ["/portal/keys", "/portal/account", "/portal/log"] {
        assert_eq!(browser.get(page).await.status, 200, "{page}");
    }
    let revoke = format!("/portal/keys/{}/revoke", key.id);
    assert_eq!(browser.post(&revoke, &[]).await.status, 303);

    app.clock.advance(MINUTE);
    assert_eq!(user.get("/v1/usage").await.status, 401);
}

async fn a_load_that_places_nothing_is_given_back(backend: Backend) {
    let app = TestApp::new(backend);
    let user = app.user(Tier::Free).await;
    let loads_left = async || user.get("/v1/usage").await.json()["loads_left"].take();
    let mut too_tall = small_load();
    too_tall["strict"] = false.into();
    too_tall["cargo"][0]["height"] = 500.into();

    for (request, left) in [(&too_tall, 5), (&small_load(), 4), (&too_tall, 4)] {
        let job = user.post("/v1/loads", request.clone()).await.id();
        app.work_off_queue().await;
        assert_eq!(
            user.get(&format!("/v1/jobs/{job}")).await.json()["status"],
            "done"
        );
        assert_eq!(loads_left().await, left);
    }

    // It goes back to the month that it came from.
    user.post("/v1/loads", too_tall).await.id();
    app.clock.advance(17 * DAY);
    app.work_off_queue().await;
    assert_eq!(loads_left().await, 5);
}

#[tokio::test(flavor = "multi_thread")]
async fn an_assistant_can_connect_a_little_past_a_ceiling() {
    let app = TestApp::with_limits(Backend::local(), json!({"requests_per_month": 8}));
    let user = app.user(Tier::Free).await;
    for _ in 0..8 {
        user.get("/v1/usage").await;
    }

    let mut statuses = Vec::new();
    for _ in 0..3 {
        statuses.push(user.rpc("tools/list", json!({})).await.status);
    }
    assert_eq!(statuses, [200, 200, 429]);
}
