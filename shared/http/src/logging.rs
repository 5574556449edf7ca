//! Gives each request an id, and the log one line for it. The line names the route, never the path or its query.

use std::time::Instant;

use axum::extract::{MatchedPath, Request};
use axum::http::HeaderName;
use axum::response::Response;
use tracing::Instrument;

use crate::layers::Inner;

const REQUEST_ID_HEADER: HeaderName = HeaderName::from_static("x-request-id");

pub(crate) async fn log_request(request: Request, next: impl Inner) -> Response {
    let started = Instant::now();
    let id = format!("{:016x}", fastrand::u64(..));
    let span = tracing::error_span!("request", request_id = id);
    let method = request.method().clone();
    let route = request.extensions().get::<MatchedPath>().cloned();

    let mut response = next.run(request).instrument(span.clone()).await;

    let route = route.as_ref().map(MatchedPath::as_str);
    let status = response.status().as_u16();
    let milliseconds = started.elapsed().as_millis() as u64;
    span.in_scope(|| tracing::info!(%method, route, status, milliseconds, "answered"));

    if let Ok(id) = id.parse() {
        response.headers_mut().insert(REQUEST_ID_HEADER, id);
    }
    response
}
