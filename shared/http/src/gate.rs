//! What every request passes first: the address budget and the origin check.

use std::net::Ipv4Addr;
use std::sync::Arc;

use axum::extract::{Request, State};
use axum::http::header::{AUTHORIZATION, ORIGIN, WWW_AUTHENTICATE};
use axum::http::{Method, StatusCode, Uri};
use axum::response::{IntoResponse, Response};
use kerfline_accounts::Traffic;
use kerfline_model::Pointer;
use kerfline_service::{Failure, Service};

use crate::layers::Inner;
use crate::mcp::Reply;
use crate::origins::{self, is_own_origin};
use crate::rest::Refusal;
use crate::{CallerAddress, oauth};

#[derive(Clone)]
pub(crate) struct Gate {
    pub service: Arc<Service>,
    pub failure_page: fn(Failure) -> Response,
}

pub(crate) async fn admit(gate: &Gate, request: Request, next: impl Inner) -> Response {
    let settings = &gate.service.settings;
    match origins::listed_origin(settings, request.uri().path(), request.headers()) {
        Some(origin) => origins::shared_with(origin, check(gate, request, next, true).await),
        None => check(gate, request, next, false).await,
    }
}

async fn check(gate: &Gate, request: Request, next: impl Inner, is_listed: bool) -> Response {
    let service = &gate.service;
    let address = request
        .extensions()
        .get::<CallerAddress>()
        .map_or(Ipv4Addr::UNSPECIFIED.into(), |known| known.0);
    let traffic = traffic_to(request.uri());
    if let Err(failure) = service.accounts.admit_address(address, traffic).await {
        return gate.refuse(request.uri(), failure.into());
    }

    let own_url = service.settings.public_url().unwrap_or_default();
    let is_foreign = request
        .headers()
        .get_all(ORIGIN)
        .iter()
        .any(|origin| !is_own_origin(origin, own_url));
    if is_foreign && !is_listed && !oauth::is_open_to_other_sites(request.uri().path()) {
        let message = "Requests from other sites' pages are not accepted.";
        let failure = Failure::refused(403, "foreign_origin", Pointer::ROOT, message);
        return gate.refuse(request.uri(), failure);
    }

    if is_listed && request.method() == Method::OPTIONS {
        return origins::preflight();
    }

    let uri = request.uri().clone();
    let had_credentials = request.headers().contains_key(AUTHORIZATION);
    let mut response = next.run(request).await;
    if response.status() == StatusCode::UNAUTHORIZED
        && let Some(challenge) = oauth::challenge(service, &uri, had_credentials)
    {
        response
            .headers_mut()
            .entry(WWW_AUTHENTICATE)
            .or_insert(challenge);
    }
    response
}

pub(crate) async fn no_such_path(State(gate): State<Gate>, uri: Uri) -> Response {
    let message = "There is nothing at this path. MCP is at POST /, REST below /v1 and the portal at /portal.";
    let failure = Failure::refused(404, "no_such_path", Pointer::ROOT, message);
    gate.refuse(&uri, failure)
}

impl Gate {
    /// Answers in the form of the interface that the path belongs to.
    pub fn refuse(&self, uri: &Uri, failure: Failure) -> Response {
        match uri.path().split('/').nth(1) {
            Some("v1") => Refusal(failure).into_response(),
            _ if traffic_to(uri) == Traffic::Pages => (self.failure_page)(failure),
            _ => Reply::from(failure).into_response(),
        }
    }
}

fn traffic_to(uri: &Uri) -> Traffic {
    let path = uri.path();
    if path.split('/').nth(1) == Some("portal") || path == oauth::AUTHORIZE_PATH {
        Traffic::Pages
    } else {
        Traffic::Calls
    }
}
