//! Deleting plans and jobs.

use kerfline_service::limits::Tier;

use crate::support::{Backend, TestApp, cut_list, small_load};

on_both_backends!(a_plan_goes_with_its_exports, an_ended_job_goes_with_its_plan);

async fn a_plan_goes_with_its_exports(backend: Backend) {
    let app = TestApp::new(backend);
    let (user, other) = (app.user(Tier::Free).await, app.user(Tier::Free).await);
    let solve = || user.post("/v1/linear/solve", cut_list(4)).idempotency_key("order 7");
    let plan = solve().await.json();
    let route = format!("/v1/plans/{}", plan["id"].as_str().unwrap());
    assert_eq!(other.delete(&route).await.status, 404);
    assert_eq!(user.get(&format!("{route}/exports/csv")).await.status, 200);
    assert_eq!(app.storage.blobs_in("plans").await, 2);

    assert_eq!(user.delete(&route).await.json()["deleted"], plan["id"]);
    assert_eq!((user.get(&route).await.status, user.delete(&route).await.status), (404, 404));
    assert_eq!(user.get(plan["exports"]["csv"]["signed_url"].as_str().unwrap()).await.status, 404);
    assert_eq!(solve().await.refusal(), (410, "deleted".into()));
    assert_eq!(app.storage.blobs_in("plans").await, 0);
}

async fn an_ended_job_goes_with_its_plan(backend: Backend) {
    let app = TestApp::new(backend);
    let (user, other) = (app.user(Tier::Free).await, app.user(Tier::Free).await);
    let start = || user.post("/v1/loads", small_load()).idempotency_key("order 7");
    let route = format!("/v1/jobs/{}", start().await.json()["id"].as_str().unwrap());
    assert_eq!(user.delete(&route).await.refusal(), (409, "job_not_done".into()));
    app.work_off_queue().await;
    let plan = format!("/v1/plans/{}", user.get(&route).await.json()["plan_id"].as_str().unwrap());

    assert_eq!((other.delete(&route).await.status, user.delete(&route).await.status), (404, 200));
    assert_eq!((user.get(&route).await.status, user.get(&plan).await.status), (404, 404));
    assert_eq!(start().await.status, 410);
    assert_eq!(app.storage.blobs_in("plans").await, 0);
    assert_eq!(user.get("/v1/usage").await.json()["loads_left"], 4);
}
