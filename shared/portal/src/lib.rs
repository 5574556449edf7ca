//! The portal: pages rendered here, from the same operations that MCP and REST call.

mod assets;
mod consent;
mod cookies;
mod drafts;
mod forms;
mod guards;
mod layout;
mod messages;
mod operations;
mod pages;
mod posted;
mod shop_operations;
mod sign_in;
mod visitor;
mod widgets;

use std::sync::Arc;

use axum::Router;
use axum::extract::DefaultBodyLimit;
use axum::http::StatusCode;
use axum::middleware::from_fn_with_state;
use axum::response::Redirect;
use axum::routing::{any, get, post};
use kerfline_accounts::sessions::{CALLBACK_PATH, LINK_PATH};
use kerfline_http::Pages;
use kerfline_http::oauth::AUTHORIZE_PATH;
use kerfline_service::Service;
use pages::{
    account, connect, files, history, job, keys, parts, plan, reference, request_log, spaces,
};

const HOME: &str = "/portal";

/// The whole web service: the portal, joined to MCP, REST and OAuth.
pub fn router(service: Arc<Service>) -> Router {
    let pages = Pages {
        routes: portal_routes(&service)
            .route(AUTHORIZE_PATH, get(consent::ask).post(consent::decide)),
        failure_page: layout::failure_page,
    };
    kerfline_http::router(service, pages)
}

fn portal_routes(service: &Arc<Service>) -> Router<Arc<Service>> {
    Router::new()
        .route(HOME, get(history::home))
        .route("/portal/", get(Redirect::permanent(HOME)))
        .route("/portal/assets/{name}", get(assets::send))
        .route(sign_in::PATH, get(sign_in::page).post(sign_in::by_key))
        // A program that only checks the link doesn't spend it.
        .route(LINK_PATH, get(sign_in::by_link).head(()))
        .route(sign_in::ISSUER_PATH, get(sign_in::leave_for_issuer))
        .route(CALLBACK_PATH, get(sign_in::return_from_issuer))
        .route(sign_in::SESSION_PATH, get(sign_in::session))
        .route(sign_in::SIGN_OUT_PATH, post(sign_in::sign_out))
        .route(
            "/portal/new/{form}",
            get(forms::handlers::open).post(forms::handlers::submit),
        )
        .route(forms::picker::PATH, get(forms::picker::find))
        .route(history::PATH, get(history::page))
        .route("/portal/plans/{id}", get(plan::page))
        .route("/portal/plans/{id}/delete", post(plan::delete))
        .route("/portal/plans/{id}/exports/{format}", get(plan::export))
        .route("/portal/plans/{id}/boxes/{layout}", get(plan::boxes))
        .route(
            "/portal/plans/{id}/move",
            get(pages::editor::page).post(pages::editor::plan_rest),
        )
        .route("/portal/plans/{id}/move/check", post(pages::editor::check))
        .merge(pages::shop_routes())
        .route("/portal/jobs/{id}", get(job::page))
        .route("/portal/jobs/{id}/progress", get(job::progress))
        .route("/portal/jobs/{id}/stop", post(job::stop))
        .route("/portal/jobs/{id}/delete", post(job::delete))
        .route(parts::PATH, get(parts::page))
        .route("/portal/parts/{id}", post(parts::change))
        .route("/portal/parts/{id}/delete", post(parts::delete))
        .route(spaces::PATH, get(spaces::page).post(spaces::save))
        .route("/portal/spaces/{id}/delete", post(spaces::delete))
        .route(files::PATH, get(files::page).post(files::upload))
        .route(files::DOWNLOAD_PATH, get(files::download))
        .route(files::DELETE_PATH, post(files::delete))
        .route(keys::PATH, get(keys::page).post(keys::create))
        .route("/portal/keys/{id}", get(keys::show))
        .route("/portal/keys/{id}/revoke", post(keys::revoke))
        .route("/portal/grants/{id}/revoke", post(keys::revoke_grant))
        .route(connect::PATH, get(connect::page))
        .route(account::PATH, get(account::page).post(account::set_unit))
        .route(request_log::PATH, get(request_log::page))
        .merge(pages::billing::routes())
        .route(reference::PATH, get(reference::page))
        .route("/portal/{*unknown}", any(StatusCode::NOT_FOUND))
        .layer(from_fn_with_state(service.clone(), guards::post_once))
        .layer(from_fn_with_state(service.clone(), guards::frame_refusals))
        // `FormData` has a limit of its own, and a message for it.
        .layer(DefaultBodyLimit::disable())
}
