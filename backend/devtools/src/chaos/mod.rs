//! A bad network between any client and a server.
//!
//! It drops, repeats, reorders, delays and alters whole WebSocket frames of either subprotocol, and
//! passes plain HTTP unharmed.

mod fault_injector;
mod handshake;
mod tamper;
#[cfg(test)]
mod tests;

use std::{
    future::pending,
    io,
    net::SocketAddr,
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
    time::Duration,
};

use futures_util::{Sink, SinkExt, Stream, StreamExt};
use serde::Serialize;
use tokio::{
    net::{TcpListener, TcpStream},
    task::{JoinHandle, JoinSet},
    time::{Instant, sleep, sleep_until},
};
use tokio_tungstenite::tungstenite::{self, Message};
use url::Url;

use self::fault_injector::FaultInjector;
use crate::{dice::Dice, limits::ACCEPT_PAUSE};

/// What the network does, to each direction of each socket. Chances run from 0 to 1.
#[derive(Clone, Copy, Debug, Default)]
pub struct Faults {
    /// The chance that a frame is lost.
    pub drop: f64,
    /// The chance that it comes twice.
    pub duplicate: f64,
    /// The chance that the next one overtakes it.
    pub reorder: f64,
    /// The chance that a command's stamp is shifted, or its sequence_id moved far ahead.
    pub tamper: f64,
    /// Added each way, so a round trip grows by twice this.
    pub delay_ms: u32,
    /// Up to this much more, for each frame. By itself it keeps their order.
    pub jitter_ms: u32,
    /// Each socket is cut, with no goodbye, after half to one and a half times this; 0 for never.
    pub cut_every_ms: u32,
    /// With the same seed, the same faults always strike the nth frame of the nth socket.
    pub seed: u64,
}

/// What the proxy has done so far.
#[derive(Debug, Default, Serialize)]
pub struct Counts {
    pub sockets: AtomicU64,
    pub frames: AtomicU64,
    pub dropped: AtomicU64,
    pub duplicated: AtomicU64,
    pub reordered: AtomicU64,
    pub tampered: AtomicU64,
    pub cuts: AtomicU64,
}

/// Why the proxy did not start.
#[derive(Debug, thiserror::Error)]
pub enum ChaosError {
    #[error("the upstream must be http://HOST:PORT with no path, and {0:?} is not")]
    BadUpstream(String),
    #[error("could not listen on {address}: {cause}")]
    Listen { address: SocketAddr, cause: io::Error },
}

/// A running proxy. Dropping it cuts every connection.
pub struct Proxy {
    address: SocketAddr,
    route: Arc<Route>,
    task: JoinHandle<()>,
}

struct Route {
    upstream: String,
    faults: Faults,
    counts: Counts,
}

impl Proxy {
    /// Listens on `address`, whose port may be 0. The upstream need not be up yet.
    pub async fn start(
        address: SocketAddr,
        upstream_url: &str,
        faults: Faults,
    ) -> Result<Self, ChaosError> {
        let upstream = Url::parse(upstream_url)
            .ok()
            .filter(|url| url.scheme() == "http" && url.path() == "/")
            .and_then(|url| Some(format!("{}:{}", url.host()?, url.port_or_known_default()?)))
            .ok_or_else(|| ChaosError::BadUpstream(upstream_url.to_owned()))?;
        let refused = |cause| ChaosError::Listen { address, cause };
        let listener = TcpListener::bind(address).await.map_err(refused)?;
        let address = listener.local_addr().map_err(refused)?;
        let route = Arc::new(Route { upstream, faults, counts: Counts::default() });
        Ok(Self { address, task: tokio::spawn(accept(listener, route.clone())), route })
    }

    /// What to give a client in place of the server's address.
    pub fn url(&self) -> String {
        format!("http://{}", self.address)
    }

    pub fn counts(&self) -> &Counts {
        &self.route.counts
    }
}

impl Drop for Proxy {
    fn drop(&mut self) {
        self.task.abort();
    }
}

async fn accept(listener: TcpListener, route: Arc<Route>) {
    let mut connections = JoinSet::new();
    loop {
        match listener.accept().await {
            Ok((client, _)) => _ = connections.spawn(serve(client, route.clone())),
            // Most likely out of open files, which a closing connection will mend.
            Err(_) => sleep(ACCEPT_PAUSE).await,
        }
        while connections.try_join_next().is_some() {}
    }
}

async fn serve(client: TcpStream, route: Arc<Route>) {
    let Route { upstream, faults, counts } = &*route;
    let Ok(Some((client, server))) = handshake::pass(client, upstream).await else { return };
    let socket = counts.sockets.fetch_add(1, Relaxed);
    let dice = |purpose| Dice::new(faults.seed, 3 * socket + purpose);
    let ((to_client, from_client), (to_server, from_server)) = (client.split(), server.split());
    let every_ms = u64::from(faults.cut_every_ms);
    let life = Duration::from_millis(every_ms / 2 + dice(2).up_to(every_ms));
    tokio::select! {
        () = carry(from_client, to_server, FaultInjector::new(faults, counts, dice(0), true)) => {}
        () = carry(from_server, to_client, FaultInjector::new(faults, counts, dice(1), false)) => {}
        () = sleep(life), if every_ms > 0 => {
            counts.cuts.fetch_add(1, Relaxed);
        }
    }
}

/// Forwards one direction of a socket, until its source has closed and every frame from it has been
/// delivered or dropped.
async fn carry(
    mut source: impl Stream<Item = Result<Message, tungstenite::Error>> + Unpin,
    mut sink: impl Sink<Message> + Unpin,
    mut fault_injector: FaultInjector<'_>,
) {
    let epoch = Instant::now();
    let now_ms = || epoch.elapsed().as_millis() as u64;
    let mut reading = true;
    while reading || fault_injector.next_due_ms().is_some() {
        let due_ms = fault_injector.next_due_ms();
        let due = async {
            match due_ms {
                Some(due_ms) => sleep_until(epoch + Duration::from_millis(due_ms)).await,
                None => pending().await,
            }
        };
        tokio::select! {
            read = source.next(), if reading && fault_injector.has_room() => match read {
                Some(Ok(frame @ (Message::Binary(_) | Message::Text(_)))) => {
                    fault_injector.admit(now_ms(), frame);
                }
                Some(Ok(Message::Close(_)) | Err(_)) | None => reading = false,
                Some(Ok(_)) => {}
            },
            () = due => {}
        }
        while let Some(frame) = fault_injector.release(now_ms()) {
            // A failed send is ignored: the other direction notices the dead peer, after it has
            // delivered that peer's last frames.
            let _ = sink.send(frame).await;
        }
    }
    let _ = sink.close().await;
}
