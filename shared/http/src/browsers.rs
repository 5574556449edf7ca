//! Gives a page to a person whose browser has come to an address that is not the portal's, such as an expired link.

use axum::extract::Request;
use axum::http::header::CONTENT_TYPE;
use axum::http::{Method, StatusCode};
use axum::response::{IntoResponse, Redirect, Response};
use kerfline_model::Pointer;
use kerfline_service::Failure;
use kerfline_service::links::SIGNED_PATH;

use crate::gate::Gate;
use crate::layers::Inner;

pub(crate) async fn show_pages(gate: &Gate, request: Request, next: impl Inner) -> Response {
    // Unlike `Accept: text/html`, only a browser that is about to show the answer sends this.
    let destination = request.headers().get("sec-fetch-dest");
    let is_for_a_person = destination.is_some_and(|destination| destination == "document");
    let path = request.uri().path();
    let is_for_programs = path.starts_with("/v1/") && !path.starts_with(SIGNED_PATH);
    if !is_for_a_person || is_for_programs || request.method() != Method::GET {
        return next.run(request).await;
    }
    if path == "/" {
        return Redirect::to("/portal").into_response();
    }

    let mut response = next.run(request).await;
    let kind = response.headers().get(CONTENT_TYPE);
    let is_page = kind.is_some_and(|kind| kind.as_bytes().starts_with(b"text/html"));
    if is_page || response.status() < StatusCode::BAD_REQUEST {
        return response;
    }

    let failure = response.extensions_mut().remove::<Failure>();
    (gate.failure_page)(failure.unwrap_or_else(|| failure_of(response.status())))
}

fn failure_of(status: StatusCode) -> Failure {
    let (code, message) = match status.as_u16() {
        429 => (
            "over_budget",
            "The server has had too many requests from here. Try again in a minute.",
        ),
        500.. => (
            "internal",
            "Something failed on our side. It is safe to try again.",
        ),
        _ => (
            "no_such_path",
            "This address leads to no page. It may have been mistyped or cut short.",
        ),
    };
    Failure::refused(status.as_u16(), code, Pointer::ROOT, message)
}
