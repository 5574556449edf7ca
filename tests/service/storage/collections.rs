//! A workspace's collections, through resources that the service has never heard of.

use bytes::Bytes;
use futures::future::join_all;
use kerfline_accounts::limits::Tier;
use kerfline_store::{Blobs, CollectionFull, Order, PageNumber, Resource, Versioned, WorkspaceId};
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::support::{Backend, TestApp};

on_both_backends!(
    a_resource_is_put_changed_and_deleted,
    the_cap_holds_in_a_race_and_a_deletion_makes_room,
    pages_hold_each_resource_once,
    a_collection_that_nobody_listed_goes_with_its_workspace,
    the_first_releases_records_go_with_their_workspace,
);

#[derive(Debug, PartialEq, Serialize, Deserialize)]
struct Blade {
    teeth: u32,
}

impl Versioned for Blade {}

impl Resource for Blade {
    const COLLECTION: &str = "blades";
    const CAP: Option<u32> = Some(3);
    const HAS_BLOBS: bool = true;
}

#[derive(Serialize, Deserialize)]
struct Quote(u32);

impl Versioned for Quote {}

impl Resource for Quote {
    const COLLECTION: &str = "quotes";
    const ORDER: Order = Order::NewestFirst;
}

async fn new_workspace(app: &TestApp) -> WorkspaceId {
    app.workspace_of(&app.user(Tier::Free).await).await
}

async fn a_resource_is_put_changed_and_deleted(backend: Backend) {
    let app = TestApp::new(backend);
    let workspace = new_workspace(&app).await;
    let blades = app.service.store.collection::<Blade>(&workspace);
    let add_tooth = |blade: &mut Blade| blade.teeth += 1;
    assert_eq!(
        blades.put("rip", &Blade { teeth: 24 }).await.unwrap(),
        Ok(())
    );

    for updated in join_all((0..4).map(|_| blades.update("rip", add_tooth))).await {
        assert!(updated.unwrap().is_some());
    }
    assert_eq!(blades.get("rip").await.unwrap().unwrap().value.teeth, 28);

    let other = new_workspace(&app).await;
    let others_blades = app.service.store.collection::<Blade>(&other);
    assert!(others_blades.get("rip").await.unwrap().is_none());
    assert!(blades.get("").await.unwrap().is_none());

    assert!(blades.delete("rip").await.unwrap());
    assert!(!blades.delete("rip").await.unwrap());
    assert_eq!(blades.update("rip", add_tooth).await.unwrap(), None);
}

async fn the_cap_holds_in_a_race_and_a_deletion_makes_room(backend: Backend) {
    let app = TestApp::new(backend);
    let workspace = new_workspace(&app).await;
    let blades = app.service.store.collection::<Blade>(&workspace);
    let put = async |id: &str| blades.put(id, &Blade { teeth: 40 }).await.unwrap();

    let outcomes = join_all(["a", "b", "c", "d", "e"].map(&put)).await;
    assert_eq!(outcomes.iter().filter(|put| put.is_ok()).count(), 3);
    let kept = blades.all().await.unwrap();
    assert_eq!(kept.len(), 3);

    let id = &kept[0].key.name;
    assert_eq!(put(id).await, Ok(()), "replacing one takes no room");
    assert_eq!(put("new").await, Err(CollectionFull { cap: 3 }));
    assert!(blades.delete(id).await.unwrap());
    assert_eq!(put("new").await, Ok(()));
}

async fn pages_hold_each_resource_once(backend: Backend) {
    let app = TestApp::new(backend);
    let workspace = new_workspace(&app).await;
    let quotes = app.service.store.collection::<Quote>(&workspace);
    for number in 0..52 {
        let id = format!("quote_{number:02}");
        quotes.put(&id, &Quote(number)).await.unwrap().unwrap();
    }

    let mut seen = Vec::new();
    for (number, next_page) in [(1, Some(2)), (2, None)] {
        let page = PageNumber { page: Some(number) };
        let page = quotes.page(page, |quote| quote.0 != 0).await.unwrap();
        assert_eq!(page.next_page, next_page);
        seen.extend(page.rows.iter().map(|quote| quote.value.0));
    }
    assert_eq!(seen, Vec::from_iter((1..52).rev()));
}

async fn a_collection_that_nobody_listed_goes_with_its_workspace(backend: Backend) {
    let app = TestApp::new(backend.clone());
    let deleted = new_workspace(&app).await;
    let kept = new_workspace(&app).await;
    for workspace in [&deleted, &kept] {
        let blades = app.service.store.collection(workspace);
        blades
            .put("rip", &Blade { teeth: 24 })
            .await
            .unwrap()
            .unwrap();
        let photo = format!("blades/{workspace}/rip/photo");
        app.storage.put(&photo, Bytes::from("x")).await.unwrap();
    }

    // Like an operator's command, this instance has never touched a blade.
    let operator = app.another_instance().service;
    operator.accounts.delete_workspace(&deleted).await.unwrap();
    operator.sweep().await.unwrap();

    for (workspace, count) in [(deleted, 0), (kept, 1)] {
        assert_eq!(
            backend.records_in(&format!("{workspace}#blades")).await,
            count
        );
        assert_eq!(
            app.storage.blobs_in(&format!("blades/{workspace}")).await,
            count
        );
    }
}

async fn the_first_releases_records_go_with_their_workspace(backend: Backend) {
    let app = TestApp::new(backend.clone());
    let workspace = new_workspace(&app).await;
    let kinds = [
        "jobs",
        "plans",
        "parts",
        "part_shapes",
        "files",
        "spaces",
        "grants",
        "members",
        "log",
        "idempotency",
    ];
    for kind in kinds {
        let record = json!({"format": 1, "content": {}});
        backend.write_json(workspace.key(kind, "old"), record).await;
    }
    for folder in ["plans", "files"] {
        let blob = format!("{folder}/{workspace}/old/content");
        app.storage.put(&blob, Bytes::from("x")).await.unwrap();
    }

    app.service
        .accounts
        .delete_workspace(&workspace)
        .await
        .unwrap();
    app.service.sweep().await.unwrap();

    for kind in kinds.into_iter().chain(["keys"]) {
        let left = backend.records_in(&format!("{workspace}#{kind}")).await;
        assert_eq!(left, 0, "{kind}");
    }
    assert_eq!(app.storage.blobs_in("").await, 0);
}
