//! The task that carries out a core's requests on real sockets, whatever the game's code is doing.

use std::{future::pending, pin::Pin, sync::Arc, time::Duration};

use carom_protocol::{ClientFrame, Encoding, Level, ServerFrame};
use futures_util::{SinkExt, StreamExt};
use parking_lot::Mutex;
use prost::Message as _;
use tokio::{
    net::TcpStream,
    sync::Notify,
    task::JoinHandle,
    time::{Instant, sleep_until, timeout},
};
use tokio_tungstenite::{
    Connector, MaybeTlsStream, WebSocketStream, connect_async_tls_with_config,
    tungstenite::{
        self, Message, client::IntoClientRequest, http::HeaderValue, protocol::WebSocketConfig,
    },
};
use url::Url;

use crate::{
    limits::{MESSAGE_BYTES, READ_BUFFER_BYTES, SILENCE_MS},
    sans_io::{Core, Input, Request},
    session::SharedSession,
};

type Socket = WebSocketStream<MaybeTlsStream<TcpStream>>;
type Pending<T> = Pin<Box<dyn Future<Output = T> + Send>>;

struct Shared<C> {
    core: Mutex<C>,
    epoch: Instant,
    wake_task: Notify,
    wake_game: Notify,
}

impl<C> Shared<C> {
    fn with<T>(&self, act: impl FnOnce(&mut C, u64) -> T) -> T {
        let mut core = self.core.lock();
        act(&mut core, self.epoch.elapsed().as_millis() as u64)
    }
}

/// A core and its task. Dropping it drops the socket.
pub(crate) struct Driver<C> {
    shared: Arc<Shared<C>>,
    task: JoinHandle<()>,
}

impl<C: Core + Send + 'static> Driver<C> {
    pub(crate) fn start(core: C, session: &SharedSession, token: String, route: &[&str]) -> Self {
        let shared = Arc::new(Shared {
            core: Mutex::new(core),
            epoch: Instant::now(),
            wake_task: Notify::new(),
            wake_game: Notify::new(),
        });
        let url = session.http.socket_url(route);
        let transport = Transport {
            session: session.clone(),
            token,
            url,
            attempt: 0,
            state: SocketState::Idle,
        };
        Self { task: tokio::spawn(run(shared.clone(), transport)), shared }
    }

    /// Calls the core with the time, and wakes the task to execute whatever the core then requests.
    pub(crate) fn update<T>(&self, act: impl FnOnce(&mut C, u64) -> T) -> T {
        let answer = self.shared.with(act);
        self.shared.wake_task.notify_one();
        answer
    }

    pub(crate) fn read<T>(&self, look: impl FnOnce(&C, u64) -> T) -> T {
        self.shared.with(|core, now_ms| look(core, now_ms))
    }

    pub(crate) async fn next(&self) -> Option<C::Event> {
        loop {
            match self.shared.with(|core, _| (core.poll_event(), core.wake_at_ms())) {
                (None, Some(_)) => self.shared.wake_game.notified().await,
                (event, _) => return event,
            }
        }
    }
}

impl<C> Drop for Driver<C> {
    fn drop(&mut self) {
        self.task.abort();
    }
}

async fn run<C: Core>(shared: Arc<Shared<C>>, mut transport: Transport) {
    let mut input = Input::Tick;
    loop {
        shared.with(|core, now_ms| core.handle(now_ms, input));
        while let Some(request) = shared.with(|core, _| core.poll_request()) {
            transport.execute(request).await;
        }
        shared.wake_game.notify_one();
        let Some(wake_at_ms) = shared.with(|core, _| core.wake_at_ms()) else { return };
        input = tokio::select! {
            // The socket is polled first, so that an answer which has already come is not mistaken
            // for silence.
            biased;
            input = transport.next() => input,
            () = shared.wake_task.notified() => Input::Tick,
            () = sleep_until(shared.epoch + Duration::from_millis(wake_at_ms)) => Input::Tick,
        };
    }
}

enum SocketState {
    Idle,
    Renewing(Pending<Input>),
    Opening(Pending<Result<Socket, tungstenite::Error>>),
    Open(Box<Socket>),
    Broken,
}

struct Transport {
    session: SharedSession,
    token: String,
    url: Url,
    attempt: u32,
    state: SocketState,
}

impl Transport {
    async fn execute(&mut self, request: Request) {
        match request {
            Request::Connect { attempt } => {
                let opening = open(self.url.clone(), self.session.http.tls.clone());
                (self.attempt, self.state) = (attempt, SocketState::Opening(Box::pin(opening)));
            }
            Request::Send(frame) => self.send(&frame).await,
            Request::Close { .. } => self.state = SocketState::Idle,
            Request::RenewToken => {
                self.state = SocketState::Renewing(Box::pin(renew(
                    self.session.clone(),
                    self.token.clone(),
                )));
            }
        }
    }

    async fn send(&mut self, frame: &ClientFrame) {
        let SocketState::Open(socket) = &mut self.state else { return };
        let sending = socket.send(Message::binary(frame.encode_to_vec()));
        // A failed write is left for the reader to find, after any Bye that came before it.
        if timeout(Duration::from_millis(SILENCE_MS), sending).await.is_err() {
            self.state = SocketState::Broken;
        }
    }

    /// Waits for the next input for the core. Cancelling the wait loses nothing.
    async fn next(&mut self) -> Input {
        let attempt = self.attempt;
        let (input, state) = match &mut self.state {
            SocketState::Idle => pending().await,
            SocketState::Broken => (Input::Closed { attempt }, SocketState::Idle),
            SocketState::Renewing(renewing) => (renewing.await, SocketState::Idle),
            SocketState::Opening(opening) => match opening.await {
                Ok(socket) => (Input::Opened { attempt }, SocketState::Open(Box::new(socket))),
                Err(error) => {
                    tracing::debug!(url = %self.url, attempt, %error, "could not open a socket");
                    (Input::Closed { attempt }, SocketState::Idle)
                }
            },
            SocketState::Open(socket) => match socket.next().await {
                Some(Ok(Message::Binary(bytes))) => match ServerFrame::decode(bytes) {
                    Ok(frame) => return Input::Frame { attempt, frame: Box::new(frame) },
                    // The core treats a frame that cannot be decoded like a lost one, and recovers.
                    Err(_) => return Input::Tick,
                },
                Some(Ok(Message::Close(_)) | Err(_)) | None => {
                    (Input::Closed { attempt }, SocketState::Idle)
                }
                Some(Ok(_)) => return Input::Tick,
            },
        };
        if let Input::Renewed { token } = &input {
            self.token.clone_from(token);
        }
        self.state = state;
        input
    }
}

async fn open(url: Url, tls: Arc<rustls::ClientConfig>) -> Result<Socket, tungstenite::Error> {
    let mut request = url.as_str().into_client_request()?;
    let offer = HeaderValue::try_from(Level::NEWEST.offer(Encoding::Protobuf))?;
    request.headers_mut().insert("Sec-WebSocket-Protocol", offer);
    let config = WebSocketConfig::default()
        .read_buffer_size(READ_BUFFER_BYTES)
        .write_buffer_size(0)
        .max_frame_size(Some(MESSAGE_BYTES))
        .max_message_size(Some(MESSAGE_BYTES));
    let no_delay = true;
    let tls = Some(Connector::Rustls(tls));
    Ok(connect_async_tls_with_config(request, Some(config), no_delay, tls).await?.0)
}

async fn renew(session: SharedSession, expired: String) -> Input {
    match session.renew(&expired).await {
        Ok(token) => Input::Renewed { token },
        Err(error) if error.is_transient() => Input::Tick,
        Err(error) => Input::RenewalRefused {
            message: format!("the token expired and could not be renewed: {error}"),
        },
    }
}

#[tokio::test]
#[allow(clippy::result_large_err, reason = "tungstenite chooses the callback's type")]
async fn a_socket_sends_small_frames_at_once() {
    use tungstenite::handshake::server::{Request, Response};

    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let url = format!("ws://{}/", listener.local_addr().unwrap()).parse().unwrap();
    let agree = |request: &Request, mut response: Response| {
        let name = "Sec-WebSocket-Protocol";
        assert_eq!(request.headers()[name], "carom.v1.level2, carom.v1");
        response.headers_mut().insert(name, HeaderValue::from_static("carom.v1"));
        Ok(response)
    };
    let server =
        async { tokio_tungstenite::accept_hdr_async(listener.accept().await?.0, agree).await };
    let (socket, _) =
        tokio::join!(open(url, crate::tls::config(false, None).unwrap().into()), server);
    assert!(socket.unwrap().get_ref().get_ref().nodelay().unwrap());
}
