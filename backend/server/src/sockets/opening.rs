//! Accepting a WebSocket.

use std::net;

use actix_web::{HttpMessage, HttpRequest, HttpResponse, http::header::SEC_WEBSOCKET_PROTOCOL};
use bytes::BytesMut;
use carom_protocol::Encoding;

use super::client::Client;
use crate::{admission::SocketPass, http::Problem, workers::Worker};

/// Marks a request whose connection can be taken from the HTTP server.
pub(crate) struct Detachable;

/// What to do with a connection once its handshake has been answered. It travels in that answer.
pub(crate) struct Opening(Box<dyn FnOnce(net::TcpStream, BytesMut)>);

impl Opening {
    /// `unread` is what came behind the handshake.
    pub fn open(self, stream: net::TcpStream, unread: BytesMut) {
        self.0(stream, unread);
    }
}

/// The answer that opens the socket, which `serve` then has on `worker`.
pub(super) fn accept<F: Future<Output = ()> + Send + 'static>(
    request: &HttpRequest,
    worker: &Worker,
    serve: impl FnOnce(Client) -> F + 'static,
) -> Result<HttpResponse, Problem> {
    let offers =
        request.headers().get_all(SEC_WEBSOCKET_PROTOCOL).filter_map(|value| value.to_str().ok());
    let encoding = offers.filter_map(Encoding::negotiate).next().ok_or_else(|| {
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
    response.insert_header((SEC_WEBSOCKET_PROTOCOL, encoding.subprotocol()));

    let (pass, runtime) = (SocketPass::issue(request)?, worker.runtime.clone());
    let open = move |stream, unread| {
        // The runtime in which a stream is made is the one that wakes for it.
        let _within = runtime.enter();
        match tokio::net::TcpStream::from_std(stream) {
            Ok(stream) => drop(runtime.spawn(serve(Client::new(stream, unread, encoding, pass)))),
            Err(error) => tracing::warn!(%error, "cannot serve a socket"),
        }
    };
    let mut response = HttpResponse::from(response.finish()).map_into_boxed_body();
    response.extensions_mut().insert(Opening(Box::new(open)));
    Ok(response)
}
