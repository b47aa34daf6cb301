//! Piping a socket's frames, unread, to the node that owns its match.

use std::{convert::Infallible, time::Duration};

use bytes::Bytes;
use carom_hosting::{
    Owner, Relay,
    limits::{RELAY_CONNECT_TIMEOUT_MS, RELAY_SILENCE_MS},
    stopping_bye,
};
use carom_protocol as wire;
use futures_util::{SinkExt, StreamExt};
use tokio::{
    net::TcpStream,
    time::{sleep_until, timeout},
};
use tokio_tungstenite::{
    MaybeTlsStream, WebSocketStream,
    tungstenite::{ClientRequestBuilder, Message, protocol::WebSocketConfig},
};
use uuid::Uuid;

use super::{client::Client, play::PlayParts};
use crate::{
    peers::{Peers, RELAY_HEADER},
    websocket::Hangup,
};

const CONNECT_TIMEOUT: Duration = Duration::from_millis(RELAY_CONNECT_TIMEOUT_MS.unsigned_abs());
/// An owner that takes no bytes for this long counts as silent too.
const SEND_TIMEOUT: Duration = Duration::from_millis(RELAY_SILENCE_MS.unsigned_abs());

/// The connection to the match's owner.
type Upstream = WebSocketStream<MaybeTlsStream<TcpStream>>;

pub(super) async fn relay(
    parts: &PlayParts,
    client: &mut Client,
    match_id: Uuid,
    owner: &Owner,
    hello: wire::Hello,
) -> Result<Infallible, Hangup> {
    let subprotocols = client.level.offer(client.writer.encoding);
    let connecting = timeout(CONNECT_TIMEOUT, connect(&parts.peers, subprotocols, match_id, owner));
    let mut upstream =
        connecting.await.unwrap_or_else(|_| Err("it did not answer".into())).map_err(|cause| {
            // Every client of a dead node comes here four times a second, until its lease expires.
            tracing::debug!(%match_id, owner = owner.url, cause, "cannot reach the match's owner");
            parts.metrics.relay_failures.inc();
            Relay::no_answer_bye()
        })?;
    let _counted = client.pass.count_relay();
    pipe(parts, client, &mut upstream, hello).await
}

async fn pipe(
    parts: &PlayParts,
    client: &mut Client,
    upstream: &mut Upstream,
    hello: wire::Hello,
) -> Result<Infallible, Hangup> {
    pass_on(upstream, client.writer.encoding.encode(&wire::ClientFrame::from(hello)).into())
        .await?;

    let clock = parts.hosting.clock;
    let mut stopped = std::pin::pin!(parts.hosting.stopped());
    let mut relay = Relay::new(clock.now());
    // The timer is moved only when it fires, since setting one for each frame would take a lock.
    let mut timer = std::pin::pin!(sleep_until(clock.instant(relay.wake_at())));
    loop {
        tokio::select! {
            biased;
            message = upstream.next() => match message {
                Some(Ok(Message::Close(_)) | Err(_)) | None => return Err(Hangup::Gone),
                Some(Ok(message)) => {
                    if message.is_binary() || message.is_text() {
                        client.send_bytes(&message.into_data())?;
                    }
                    relay.handle_owner_frame(clock.now());
                }
            },
            bytes = client.receive_bytes() => pass_on(upstream, bytes?).await?,
            () = &mut timer => {
                if let Err(bye) = relay.handle_wake(clock.now()) {
                    parts.metrics.relay_failures.inc();
                    return Err(bye.into());
                }
                timer.as_mut().reset(clock.instant(relay.wake_at()));
            }
            () = &mut stopped => return Err(stopping_bye().into()),
        }
    }
}

async fn connect(
    peers: &Peers,
    subprotocols: String,
    match_id: Uuid,
    owner: &Owner,
) -> Result<Upstream, String> {
    let url = format!("{}/v1/matches/{match_id}/socket", owner.url.replacen("http", "ws", 1));
    let request = ClientRequestBuilder::new(url.parse().map_err(|error| format!("{error}"))?)
        .with_sub_protocol(subprotocols)
        .with_header(RELAY_HEADER, peers.proof_for(owner.node_id));
    dial(request).await
}

async fn dial(request: ClientRequestBuilder) -> Result<Upstream, String> {
    // The default buffer of 128 KiB is thirty times the memory that the rest of a socket takes.
    let config = WebSocketConfig::default().read_buffer_size(4 * 1024).write_buffer_size(0);
    let connected = tokio_tungstenite::connect_async_with_config(request, Some(config), true).await;
    connected.map(|(upstream, _)| upstream).map_err(|error| error.to_string())
}

/// The owner reads a frame by the subprotocol, whether it came as text or as binary.
async fn pass_on(upstream: &mut Upstream, bytes: Bytes) -> Result<(), Hangup> {
    timeout(SEND_TIMEOUT, upstream.send(Message::Binary(bytes)))
        .await
        .ok()
        .and_then(Result::ok)
        .ok_or_else(|| Relay::no_answer_bye().into())
}

#[tokio::test]
async fn a_relay_sends_small_frames_at_once() {
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let url = format!("ws://{}/", listener.local_addr().unwrap());
    let owner = async { tokio_tungstenite::accept_async(listener.accept().await?.0).await };
    let (upstream, _) = tokio::join!(dial(ClientRequestBuilder::new(url.parse().unwrap())), owner);
    assert!(upstream.unwrap().get_ref().get_ref().nodelay().unwrap());
}
