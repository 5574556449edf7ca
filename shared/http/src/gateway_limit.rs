//! The last guard on the size of a hosted response. Past Lambda's limit, the caller would get a bare 500.
//!
//! Answers and downloads keep to the limit themselves. A long page of the portal may not, so it is compressed.

use std::io::Write;

use axum::body::{Body, Bytes, HttpBody, to_bytes};
use axum::extract::Request;
use axum::http::HeaderValue;
use axum::http::header::{ACCEPT_ENCODING, CONTENT_ENCODING, CONTENT_LENGTH, VARY};
use axum::response::Response;
use flate2::Compression;
use flate2::write::GzEncoder;
use kerfline_model::Pointer;
use kerfline_service::{Failure, Result};

use crate::gate::Gate;
use crate::layers::Inner;

/// In base64 this is 6,000,000 bytes, which leaves room for headers within Lambda's 6 MiB.
const MOST_RESPONSE_BYTES: u64 = 4_500_000;

pub(crate) async fn enforce(gate: &Gate, request: Request, next: impl Inner) -> Response {
    if !gate.service.settings.hosted {
        return next.run(request).await;
    }

    let uri = request.uri().clone();
    let encodings = request.headers().get(ACCEPT_ENCODING);
    let encodings = encodings.and_then(|names| names.to_str().ok());
    let takes_gzip = encodings.is_some_and(|names| names.contains("gzip"));

    let response = next.run(request).await;
    if response.body().size_hint().lower() <= MOST_RESPONSE_BYTES {
        return response;
    }
    if !takes_gzip {
        return gate.refuse(&uri, too_long());
    }
    let response = compressed(response).await;
    response.unwrap_or_else(|failure| gate.refuse(&uri, failure))
}

async fn compressed(response: Response) -> Result<Response> {
    let (mut head, body) = response.into_parts();
    let content = to_bytes(body, usize::MAX).await;
    let content = content.map_err(Failure::internal)?;

    let packed = tokio::task::spawn_blocking(move || gzip(&content)).await?;
    let packed = packed.map_err(Failure::internal)?;
    if packed.len() as u64 > MOST_RESPONSE_BYTES {
        return Err(too_long());
    }

    let headers = &mut head.headers;
    headers.remove(CONTENT_LENGTH);
    headers.insert(CONTENT_ENCODING, HeaderValue::from_static("gzip"));
    headers.append(VARY, HeaderValue::from_static("accept-encoding"));
    Ok(Response::from_parts(head, Body::from(packed)))
}

fn gzip(content: &Bytes) -> std::io::Result<Vec<u8>> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(content)?;
    encoder.finish()
}

fn too_long() -> Failure {
    let message = "The request was served, but its answer is over the 4.5 MB that can be sent. Ask for less at a time.";
    Failure::refused(413, "answer_too_large", Pointer::ROOT, message)
}
