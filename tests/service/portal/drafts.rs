//! What the portal keeps between pages, and posts that come twice.

use std::future::IntoFuture;

use kerfline_accounts::KEY_SHOWN_FOR;
use kerfline_accounts::limits::Tier;
use kerfline_service::DRAFT_LIFE;
use serde_json::json;

use super::{PlanForm, signed_in};
use crate::support::{Backend, Fault, Step, TestApp};

on_both_backends!(
    posts_that_race_are_acted_on_once,
    a_draft_is_its_workspaces_own_and_is_dropped_when_old,
    an_old_draft_goes_though_no_other_is_kept
);

async fn posts_that_race_are_acted_on_once(backend: Backend) {
    let (app, user, browser) = signed_in(backend).await;
    let nonce = browser.get("/portal/keys").await.input("nonce");
    let fields = [("label", "Saw"), ("nonce", &nonce)];
    let post = || browser.post("/portal/keys", &fields).into_future();

    let (first, second, third) = tokio::join!(post(), post(), post());

    assert_eq!(first.header("location"), second.header("location"));
    assert_eq!(first.header("location"), third.header("location"));
    let workspace = app.workspace_of(&user).await;
    let keys = app.service.accounts.keys(&workspace).await.unwrap();
    assert_eq!(keys.iter().filter(|key| key.label == "Saw").count(), 1);
}

async fn a_draft_is_its_workspaces_own_and_is_dropped_when_old(backend: Backend) {
    let (app, user, browser) = signed_in(backend).await;
    let form = PlanForm::new(&browser, "bars");
    let page = form.send(&form.blank().await, &[("/name", "Gate")]).await;
    let address = format!("/portal/new/bars?draft={}", page.input("draft"));
    assert_eq!(browser.get(&address).await.input("/name"), "Gate");

    let other = app.browser(&app.user(Tier::Bench).await).await;
    assert_eq!(other.get(&address).await.input("/name"), "");

    app.clock.advance(DRAFT_LIFE);
    let browser = app.browser(&user).await;
    browser.get("/portal/new/bars?example").await;
    assert!(
        browser
            .get(&address)
            .await
            .text()
            .contains("no longer kept")
    );
}

async fn an_old_draft_goes_though_no_other_is_kept(backend: Backend) {
    let app = TestApp::new(backend);
    let service = &app.service;
    let workspace = app.workspace_of(&app.user(Tier::Bench).await).await;
    let id = service.keep_draft(&workspace, "Gate".into()).await.unwrap();

    app.clock.advance(DRAFT_LIFE - 1);
    service.sweep().await.unwrap();
    assert!(service.draft(&workspace, &id).await.unwrap().is_some());

    app.clock.advance(1);
    assert_eq!(service.draft(&workspace, &id).await.unwrap(), None);

    // A bucket's lifecycle rule does this when hosted.
    if !service.settings.hosted {
        service.sweep().await.unwrap();
        assert_eq!(app.storage.blobs_in("drafts").await, 0);
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_new_key_is_shown_only_to_its_session_and_only_for_a_while() {
    let (app, user, browser) = signed_in(Backend::local()).await;
    let made = browser.post("/portal/keys", &[("label", "Saw")]).await;
    let address = made.header("location");

    assert_eq!(browser.get(address).await.status, 200);
    assert_eq!(app.browser(&user).await.get(address).await.status, 410);
    app.clock.advance(KEY_SHOWN_FOR);
    assert_eq!(browser.get(address).await.status, 410);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_form_comes_back_though_its_draft_cant_be_stored() {
    let (app, _, browser) = signed_in(Backend::local()).await;
    app.storage.fail(Step::WriteBlob, 0, Fault::Refused);

    let page = browser.post("/portal/new/bars", &[("/name", "Gate")]).await;

    assert_eq!(page.input("/name"), "Gate");
}

#[tokio::test(flavor = "multi_thread")]
async fn lists_inside_a_row_are_typed_in_one_box_and_change_with_the_unit() {
    let (_, _, browser) = signed_in(Backend::local()).await;
    let form = PlanForm::new(&browser, "bars");
    let zones = json!([{"from": "1 1/2", "to": 3}, {"from": 10, "to": "2 ft"}]);
    let request = json!({"unit": "in", "stocks": [{"length": 96, "zones": zones}]});

    let page = form.paste(&form.blank().await, &request.to_string()).await;
    assert_eq!(page.input("/stocks/0/zones"), "1 1/2, 3; 10, 2 ft");

    let metric = form.send(&page, &[("/unit", "\"mm\"")]).await;
    assert_eq!(metric.input("/stocks/0/zones"), "38.1, 76.2; 254, 2 ft");

    let slip = form.plan(&metric, &[("/stocks/0/zones", "40")]).await;
    assert_eq!(slip.input("/stocks/0/zones"), "40");
    assert!(slip.text().contains("like this: from, to"), "{slip:?}");
}

#[tokio::test(flavor = "multi_thread")]
async fn what_has_no_input_is_shown_and_a_slip_in_it_is_not_lost() {
    let (_, _, browser) = signed_in(Backend::local()).await;
    let form = PlanForm::new(&browser, "bars");
    let request = json!({"unit": "mm", "parts": [{"length": 5, "colour": "red"}]});

    let page = form.paste(&form.blank().await, &request.to_string()).await;
    assert_eq!(page.input("other/parts/0"), r#"{"colour":"red"}"#);

    let slip = form.plan(&page, &[("other/parts/0", "{oops")]).await;
    assert_eq!(slip.input("other/parts/0"), "{oops");
    assert!(slip.text().contains("not valid JSON"));
}

#[tokio::test(flavor = "multi_thread")]
async fn the_longest_list_with_every_rule_set_fits_a_page_and_comes_back_whole() {
    let (_, _, browser) = signed_in(Backend::local()).await;
    let form = PlanForm::new(&browser, "sheets");
    let banding = json!({"top": 1, "bottom": 1, "left": 1, "right": 1});
    let part = json!({"width": 600, "height": 400, "quantity": 1, "banding": banding, "match": "A", "group": "B"});
    let request = json!({"unit": "mm", "parts": vec![part; 1000]});

    let page = form.paste(&form.blank().await, &request.to_string()).await;
    let again = form.send(&page, &[]).await;

    assert_eq!(again.input("/parts/1000/width"), "");
}
