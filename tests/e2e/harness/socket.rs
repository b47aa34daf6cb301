//! A client with no SDK in the way: it answers pings, and otherwise sends only what it is told to.

use std::time::{Duration, SystemTime};

use carom_protocol::{server_frame::Kind, *};
use futures_util::{SinkExt, StreamExt};
use tokio::{sync::mpsc, task::JoinHandle};
use tokio_tungstenite::tungstenite::{ClientRequestBuilder, Message};

use super::{PATIENCE, eventually, hello};

/// Waits for the socket's next frame of this kind, skipping others.
macro_rules! receive {
    ($socket:expr, $kind:ident) => {
        loop {
            match $socket.next().await {
                Some(carom_protocol::server_frame::Kind::$kind(message)) => break message,
                Some(_) => {}
                None => panic!(
                    "closed before a {} came, after {:?}",
                    stringify!($kind),
                    $socket.seen.last()
                ),
            }
        }
    };
}
pub(crate) use receive;

pub struct Socket {
    /// Every frame that `next` has given.
    pub seen: Vec<Kind>,
    encoding: Encoding,
    outgoing: mpsc::UnboundedSender<Message>,
    incoming: mpsc::UnboundedReceiver<Kind>,
    task: JoinHandle<()>,
    commands: u32,
    /// The window that its commands name.
    pub window: u32,
}

impl Socket {
    /// Opens `path` and says nothing. Each ping is answered after `pong_delay`.
    pub async fn open(url: &str, path: &str, encoding: Encoding, pong_delay: Duration) -> Self {
        Self::connect(Self::request(url, path), encoding, pong_delay).await
    }

    /// The handshake for `path`, to which a test may add headers.
    pub fn request(url: &str, path: &str) -> ClientRequestBuilder {
        ClientRequestBuilder::new(
            format!("{}{path}", url.replacen("http", "ws", 1)).parse().unwrap(),
        )
    }

    pub async fn connect(
        request: ClientRequestBuilder,
        encoding: Encoding,
        pong_delay: Duration,
    ) -> Self {
        Self::connect_at(Level::FIRST, request, encoding, pong_delay).await
    }

    /// Opens `path` as a client of this level, and sends this Hello.
    pub async fn greet(level: Level, url: &str, path: &str, hello: Hello) -> Self {
        let request = Self::request(url, path);
        let socket = Self::connect_at(level, request, Encoding::Protobuf, Duration::ZERO).await;
        socket.send(hello);
        socket
    }

    async fn connect_at(
        level: Level,
        request: ClientRequestBuilder,
        encoding: Encoding,
        pong_delay: Duration,
    ) -> Self {
        let request = request.with_sub_protocol(level.offer(encoding));
        let (mut stream, _) =
            tokio_tungstenite::connect_async_with_config(request, None, true).await.unwrap();
        let (outgoing, mut to_send) = mpsc::unbounded_channel();
        let (received, incoming) = mpsc::unbounded_channel();
        let pongs = outgoing.clone();
        let task = tokio::spawn(async move {
            loop {
                let message = tokio::select! {
                    Some(message) = to_send.recv() => {
                        let _ = stream.send(message).await;
                        continue;
                    }
                    message = stream.next() => message,
                };
                let Some(Ok(message @ (Message::Binary(_) | Message::Text(_)))) = message else {
                    return;
                };
                assert_eq!(message.is_text(), encoding == Encoding::Json);
                let kind =
                    encoding.decode::<ServerFrame>(&message.into_data()).unwrap().kind.unwrap();
                if let Kind::Ping(Ping { nonce, .. }) = kind {
                    let pongs = pongs.clone();
                    tokio::spawn(async move {
                        tokio::time::sleep(pong_delay).await;
                        pongs.send(wrap(encoding, &Pong { nonce }.into()))
                    });
                }
                let _ = received.send(kind);
            }
        });
        Self { seen: Vec::new(), encoding, outgoing, incoming, task, commands: 0, window: 0 }
    }

    /// Opens a match's socket and sends this token.
    pub async fn hello(url: &str, match_id: &str, token: &str) -> Self {
        let socket = Self::open(
            url,
            &format!("/v1/matches/{match_id}/socket"),
            Encoding::Protobuf,
            Duration::ZERO,
        )
        .await;
        socket.send(Hello { token: token.into(), ..Hello::default() });
        socket
    }

    /// Takes the player's seat, and goes on from its next sequence id. It tries again for as long
    /// as it is told to reconnect.
    pub async fn join(url: &str, match_id: &str, player: &Session) -> (Self, Snapshot) {
        Self::join_at(Level::FIRST, url, match_id, player).await
    }

    /// The same, as a client of this level.
    pub async fn join_at(
        level: Level,
        url: &str,
        match_id: &str,
        player: &Session,
    ) -> (Self, Snapshot) {
        let path = format!("/v1/matches/{match_id}/socket");
        eventually("the player has joined", async || {
            let mut socket = Self::greet(level, url, &path, hello(player)).await;
            loop {
                match socket.next().await? {
                    Kind::Snapshot(snapshot) => {
                        socket.commands = snapshot.next_sequence_id.saturating_sub(1);
                        return Some((socket, snapshot));
                    }
                    Kind::Bye(bye) => assert_eq!(bye.reason(), ByeReason::Reconnect, "{bye:?}"),
                    _ => {}
                }
            }
        })
        .await
    }

    pub fn send(&self, frame: impl Into<ClientFrame>) {
        self.send_raw(wrap(self.encoding, &frame.into()));
    }

    pub fn send_raw(&self, message: Message) {
        let _ = self.outgoing.send(message);
    }

    /// Sends the next command, stamped now.
    pub fn act(&mut self, turn: u32, action: impl Into<CommandAction>) -> Command {
        self.act_backdated(turn, action, 0)
    }

    pub fn act_backdated(
        &mut self,
        turn: u32,
        action: impl Into<CommandAction>,
        by_ms: i64,
    ) -> Command {
        self.commands += 1;
        let client_timestamp = SystemTime::UNIX_EPOCH.elapsed().unwrap().as_millis() as i64 - by_ms;
        let command = Command {
            sequence_id: self.commands,
            client_timestamp,
            turn,
            window: self.window,
            action: Some(action.into()),
        };
        // A busy machine can make any stamp stale, and then only the second send counts.
        self.send(command.clone());
        self.send(command.clone());
        command
    }

    /// The next frame, or `None` once the socket has closed.
    pub async fn next(&mut self) -> Option<Kind> {
        let kind = tokio::time::timeout(PATIENCE, self.incoming.recv())
            .await
            .expect("the server went silent");
        self.seen.extend(kind.clone());
        kind
    }

    /// Waits for the Ack of the last command.
    pub async fn acked(&mut self) -> Ack {
        loop {
            let ack = receive!(self, Ack);
            if ack.sequence_id == self.commands {
                return ack;
            }
        }
    }
}

impl Drop for Socket {
    fn drop(&mut self) {
        self.task.abort();
    }
}

fn wrap(encoding: Encoding, frame: &ClientFrame) -> Message {
    let bytes = encoding.encode(frame);
    match encoding {
        Encoding::Protobuf => Message::binary(bytes),
        Encoding::Json => Message::text(String::from_utf8(bytes).unwrap()),
    }
}
