//! Piping a socket's frames, unread, to the node that owns its match.

use std::convert::Infallible;

use bytes::Bytes;
use carom_protocol::{self as wire, Bye, ByeReason, Encoding};
use futures_util::{SinkExt, StreamExt};
use tokio::{
    net::TcpStream,
    time::{Instant, sleep_until, timeout},
};
use tokio_tungstenite::{
    MaybeTlsStream, WebSocketStream,
    tungstenite::{ClientRequestBuilder, Message, protocol::WebSocketConfig},
};
use uuid::Uuid;

use super::{Hangup, client::Client};
use crate::{
    context::Context,
    http::{RELAY_HEADER, relay_proof},
    limits::{RELAY_CONNECT_TIMEOUT, RELAY_SILENCE},
    running::Owner,
};

type Upstream = WebSocketStream<MaybeTlsStream<TcpStream>>;

pub(super) async fn relay(
    context: &Context,
    client: &mut Client,
    match_id: Uuid,
    owner: &Owner,
    hello: wire::Hello,
) -> Result<Infallible, Hangup> {
    let connecting =
        timeout(RELAY_CONNECT_TIMEOUT, connect(context, client.mouth.encoding, match_id, owner));
    let mut upstream =
        connecting.await.unwrap_or_else(|_| Err("it did not answer".into())).map_err(|cause| {
            // Every client of a dead node comes here four times a second, until its lease expires.
            tracing::debug!(%match_id, owner = owner.url, cause, "cannot reach the match's owner");
            context.metrics.relay_failures.inc();
            lost()
        })?;
    context.metrics.relays.inc();
    let hangup = pipe(context, client, &mut upstream, hello).await;
    context.metrics.relays.dec();
    hangup
}

async fn pipe(
    context: &Context,
    client: &mut Client,
    upstream: &mut Upstream,
    hello: wire::Hello,
) -> Result<Infallible, Hangup> {
    pass_on(upstream, client.mouth.encoding.encode(&wire::ClientFrame::from(hello)).into()).await?;

    let mut released = std::pin::pin!(context.released());
    let mut heard_at = Instant::now();
    // It is moved only when it fires, since setting a timer for each frame takes a lock.
    let mut silence = std::pin::pin!(sleep_until(heard_at + RELAY_SILENCE));
    loop {
        tokio::select! {
            biased;
            message = upstream.next() => match message {
                Some(Ok(Message::Close(_)) | Err(_)) | None => return Err(Hangup::Gone),
                Some(Ok(message)) => {
                    if message.is_binary() || message.is_text() {
                        client.send_bytes(&message.into_data())?;
                    }
                    heard_at = Instant::now();
                }
            },
            bytes = client.receive_bytes() => pass_on(upstream, bytes?).await?,
            () = &mut silence => {
                if heard_at.elapsed() >= RELAY_SILENCE {
                    context.metrics.relay_failures.inc();
                    return Err(lost());
                }
                silence.as_mut().reset(heard_at + RELAY_SILENCE);
            }
            () = &mut released => return Err(Bye::new(ByeReason::Reconnect, "The node is stopping.").into()),
        }
    }
}

async fn connect(
    context: &Context,
    encoding: Encoding,
    match_id: Uuid,
    owner: &Owner,
) -> Result<Upstream, String> {
    let url = format!("{}/v1/matches/{match_id}/socket", owner.url.replacen("http", "ws", 1));
    let request = ClientRequestBuilder::new(url.parse().map_err(|error| format!("{error}"))?)
        .with_sub_protocol(encoding.subprotocol())
        .with_header(RELAY_HEADER, relay_proof(context, owner.node_id).to_string());
    dial(request).await
}

async fn dial(request: ClientRequestBuilder) -> Result<Upstream, String> {
    // The default of 128 KiB is thirty times what all else for a socket takes.
    let config = WebSocketConfig::default().read_buffer_size(4 * 1024).write_buffer_size(0);
    let connected = tokio_tungstenite::connect_async_with_config(request, Some(config), true).await;
    connected.map(|(upstream, _)| upstream).map_err(|error| error.to_string())
}

/// The owner reads a frame by the subprotocol, whether it came as text or as binary.
async fn pass_on(upstream: &mut Upstream, bytes: Bytes) -> Result<(), Hangup> {
    timeout(RELAY_SILENCE, upstream.send(Message::Binary(bytes)))
        .await
        .ok()
        .and_then(Result::ok)
        .ok_or_else(lost)
}

fn lost() -> Hangup {
    Bye::new(ByeReason::Reconnect, "The match's node does not answer.").into()
}

#[tokio::test]
async fn a_relay_sends_small_frames_at_once() {
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let url = format!("ws://{}/", listener.local_addr().unwrap());
    let owner = async { tokio_tungstenite::accept_async(listener.accept().await?.0).await };
    let (upstream, _) = tokio::join!(dial(ClientRequestBuilder::new(url.parse().unwrap())), owner);
    assert!(upstream.unwrap().get_ref().get_ref().nodelay().unwrap());
}
