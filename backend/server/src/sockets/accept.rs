//! Accepting a WebSocket.

use std::net;

use actix_web::{HttpMessage, HttpRequest, HttpResponse, http::header::SEC_WEBSOCKET_PROTOCOL};
use bytes::BytesMut;
use carom_protocol::{Encoding, Level};
use tokio::runtime::Handle;

use super::client::Client;
use crate::{admission::SocketPass, hosting::HostingDriver, http::part, problem::Problem};

/// Marks a request whose connection can be taken from the HTTP server.
pub(crate) struct Detachable;

/// What to do with a connection once its handshake has been answered. A route puts this in the
/// extensions of its response, where `port` finds it.
pub(crate) struct AcceptedSocket(Box<dyn FnOnce(net::TcpStream, BytesMut)>);

impl AcceptedSocket {
    /// `unread` is any bytes that the client sent after its handshake.
    pub fn open(self, stream: net::TcpStream, unread: BytesMut) {
        self.0(stream, unread);
    }
}

/// Makes the response that accepts the WebSocket. Once that is sent, `serve` runs on `worker`.
pub(super) fn accept<F: Future<Output = ()> + Send + 'static>(
    request: &HttpRequest,
    worker: Handle,
    serve: impl FnOnce(Client) -> F + 'static,
) -> Result<HttpResponse, Problem> {
    let offers =
        request.headers().get_all(SEC_WEBSOCKET_PROTOCOL).filter_map(|value| value.to_str().ok());
    let offers = offers.collect::<Vec<_>>().join(",");
    let encoding = Encoding::negotiate(&offers).ok_or_else(|| {
        Problem::bad_request(
            "Open this route as a WebSocket, with the subprotocol carom.v1 or carom.v1.json.",
        )
    })?;
    let mut response = actix_http::ws::handshake(request.head()).map_err(|error| {
        Problem::bad_request(format!("That is not a WebSocket handshake: {error}"))
    })?;
    if !request.extensions().contains::<Detachable>() {
        return Err(Problem::bad_request(
            "A WebSocket handshake has no body, and its Upgrade header is just `websocket`.",
        ));
    }
    let level = Level::answer_subprotocols(&offers, encoding);
    response.insert_header((SEC_WEBSOCKET_PROTOCOL, level.subprotocol(encoding)));

    let pass = SocketPass::issue(request, is_for_match_here(request))?;
    let open = move |stream, unread| {
        // The runtime in which a stream is made is the one that wakes for it.
        let _within = worker.enter();
        match tokio::net::TcpStream::from_std(stream) {
            Ok(stream) => {
                drop(worker.spawn(serve(Client::new(stream, unread, encoding, level, pass))))
            }
            Err(error) => tracing::warn!(%error, "cannot serve a socket"),
        }
    };
    let mut response = HttpResponse::from(response.finish()).map_into_boxed_body();
    response.extensions_mut().insert(AcceptedSocket(Box::new(open)));
    Ok(response)
}

fn is_for_match_here(request: &HttpRequest) -> bool {
    let match_id = request.match_info().get("id").and_then(|id| id.parse().ok());
    match_id.is_some_and(|id| part::<HostingDriver>(request).in_memory(id).is_some())
}
