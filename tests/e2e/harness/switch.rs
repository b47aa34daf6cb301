//! A TCP forwarder on loopback. It stands for the database's host name, or for the link to a replica.

use std::{future::pending, net::SocketAddr, time::Duration};

use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    net::{
        TcpListener, TcpStream,
        tcp::{OwnedReadHalf, OwnedWriteHalf},
    },
    runtime::{Builder, Runtime},
    sync::{mpsc, watch},
    time::{Instant, sleep_until},
};

/// Reads that one direction of a connection holds back. At this many it stops reading.
const DELAYED_READS: usize = 1 << 16;

/// It has a thread of its own, so it works while the test blocks. Dropping it closes every connection.
pub struct Switch {
    /// The URL that it was made with, but with the switch's own address.
    pub url: String,
    state: watch::Sender<State>,
    runtime: Option<Runtime>,
}

#[derive(Clone, Copy)]
struct State {
    /// Where new connections go. With `None` they get no answer.
    target: Option<SocketAddr>,
    delay: Duration,
    /// A connection passes bytes only while this is what it was when the connection opened.
    silences: u32,
}

/// The `HOST:PORT` of a `DATABASE_URL`.
pub fn address_in(database_url: &str) -> SocketAddr {
    let (_, rest) = database_url.rsplit_once('@').unwrap();
    rest.split('/').next().unwrap().parse().unwrap()
}

impl Switch {
    pub fn to(database_url: &str) -> Self {
        let target = address_in(database_url);
        let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
        listener.set_nonblocking(true).unwrap();
        let address = listener.local_addr().unwrap();
        let state =
            watch::Sender::new(State { target: Some(target), delay: Duration::ZERO, silences: 0 });
        let runtime = Builder::new_multi_thread().worker_threads(1).enable_all().build().unwrap();
        let changes = state.subscribe();
        runtime.spawn(async move {
            let listener = TcpListener::from_std(listener).unwrap();
            while let Ok((near, _)) = listener.accept().await {
                tokio::spawn(forward(near, changes.clone()));
            }
        });
        let url = database_url.replace(&target.to_string(), &address.to_string());
        Self { url, state, runtime: Some(runtime) }
    }

    /// New connections go to this database. Open ones stay where they are, as when a name moves.
    pub fn point_at(&self, database_url: &str) {
        self.state.send_modify(|state| state.target = Some(address_in(database_url)));
    }

    /// As when a machine vanishes: open connections pass nothing more, what is delayed included, and
    /// are never closed. New ones get no answer until [`Self::point_at`].
    pub fn silence(&self) {
        self.state.send_modify(|state| (state.target, state.silences) = (None, state.silences + 1));
    }

    /// From now on, bytes take this long in each direction.
    pub fn delay(&self, delay: Duration) {
        self.state.send_modify(|state| state.delay = delay);
    }
}

impl Drop for Switch {
    fn drop(&mut self) {
        self.runtime.take().unwrap().shutdown_background();
    }
}

async fn forward(near: TcpStream, state: watch::Receiver<State>) {
    let State { target, silences, .. } = *state.borrow();
    let Some(target) = target else { return pending().await };
    let Ok(far) = TcpStream::connect(target).await else { return };
    let [(mut near_in, mut near_out), (mut far_in, mut far_out)] = [near, far].map(|socket| {
        let _ = socket.set_nodelay(true);
        socket.into_split()
    });
    let mut changes = state.clone();
    let silenced = async {
        let _ = changes.wait_for(|state| state.silences != silences).await;
    };
    tokio::select! {
        biased;
        () = silenced => {}
        () = pipe(&mut near_in, &mut far_out, &state) => return,
        () = pipe(&mut far_in, &mut near_out, &state) => return,
    }
    pending().await
}

/// Ends once `from` has closed and all that it sent is delivered.
async fn pipe(from: &mut OwnedReadHalf, to: &mut OwnedWriteHalf, state: &watch::Receiver<State>) {
    let (sender, mut delayed) = mpsc::channel(DELAYED_READS);
    let reading = async move {
        let mut buffer = vec![0; 1 << 16];
        while let Ok(length @ 1..) = from.read(&mut buffer).await {
            let due = Instant::now() + state.borrow().delay;
            let _ = sender.send((due, buffer[..length].to_vec())).await;
        }
    };
    let writing = async {
        while let Some((due, bytes)) = delayed.recv().await {
            if due > Instant::now() {
                sleep_until(due).await;
            }
            let _ = to.write_all(&bytes).await;
        }
    };
    tokio::join!(reading, writing);
}
