//! What surrounds every route. It is one middleware, because axum copies all the inner ones for each that it runs.

use axum::body::HttpBody;
use axum::extract::{Request, State};
use axum::middleware::Next;
use axum::response::Response;
use kerfline_accounts::ceilings::Ceiling;
use kerfline_accounts::tab;

use crate::gate::{self, Gate};
use crate::{browsers, gateway_limit, logging};

/// The next layer in, which answers a request.
pub(crate) trait Inner: Send {
    fn run(self, request: Request) -> impl Future<Output = Response> + Send;
}

impl<F, Answering> Inner for F
where
    F: FnOnce(Request) -> Answering + Send,
    Answering: Future<Output = Response> + Send,
{
    fn run(self, request: Request) -> impl Future<Output = Response> + Send {
        self(request)
    }
}

/// The layers are listed from the innermost out.
pub(crate) async fn around_route(
    State(gate): State<Gate>,
    request: Request,
    route: Next,
) -> Response {
    let gate = &gate;
    let routed = |request| route.run(request);
    let limited = |request| gateway_limit::enforce(gate, request, routed);
    let admitted = |request| Box::pin(gate::admit(gate, request, limited));
    let shown = |request| browsers::show_pages(gate, request, admitted);
    let counted = |request| Box::pin(on_a_tab(gate, request, shown));
    logging::log_request(request, counted).await
}

/// Counts all that the request uses towards its workspace's monthly ceilings.
async fn on_a_tab(gate: &Gate, request: Request, next: impl Inner) -> Response {
    let answering = async move {
        let response = next.run(request).await;
        tab::add(Ceiling::SentBytes, response.body().size_hint().lower());
        response
    };
    gate.service.accounts.on_a_tab(answering).await
}
