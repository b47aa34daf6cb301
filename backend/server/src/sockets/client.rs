//! A client's WebSocket, as typed frames in its subprotocol.

use std::{
    future::poll_fn,
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering},
    },
    task::{Poll, ready},
};

use actix_http::ws::OpCode;
use bytes::{Bytes, BytesMut};
use carom_auth::{Auth, Bearer};
use carom_protocol::{self as wire, Bye, ByeReason, Encoding, Level, client_frame, server_frame};
use carom_referee::SocketId;
use tokio::{net::TcpStream, time::timeout};

use crate::{
    admission::SocketPass,
    limits::{HELLO_TIMEOUT, LINGER, SEND_TIMEOUT},
    problem::Problem,
    websocket::{Hangup, Incoming, SocketReader, SocketWriter},
};

pub(super) struct Client {
    pub id: SocketId,
    pub level: Level,
    pub writer: Arc<SocketWriter>,
    reader: SocketReader,
    pub pass: SocketPass,
}

impl Client {
    pub fn new(
        stream: TcpStream,
        unread: BytesMut,
        encoding: Encoding,
        level: Level,
        pass: SocketPass,
    ) -> Self {
        static NEXT_ID: AtomicU64 = AtomicU64::new(1);

        let (reader, writer) = stream.into_split();
        Self {
            id: SocketId(NEXT_ID.fetch_add(1, Ordering::Relaxed)),
            level,
            writer: Arc::new(SocketWriter::new(writer, encoding)),
            reader: SocketReader::new(reader, unread),
            pass,
        }
    }

    /// Waits for the Hello, and checks its token. Frames that come before it are dropped, and the
    /// client repeats them.
    pub async fn hello(&mut self, auth: &Auth) -> Result<(wire::Hello, Bearer), Hangup> {
        let first = async {
            loop {
                if let Some(client_frame::Kind::Hello(hello)) = self.receive().await?.kind {
                    return Ok::<_, Hangup>(hello);
                }
            }
        };
        let late = |_| {
            Bye::new(
                ByeReason::TooSlow,
                format!("No Hello came within {} s.", HELLO_TIMEOUT.as_secs()),
            )
        };
        let hello = timeout(HELLO_TIMEOUT, first).await.map_err(late)??;
        let bearer = auth.check_token(&hello.token).map_err(Problem::from)?;
        self.pass.signed_in();
        self.reader.signed_in();
        Ok((hello, bearer))
    }

    /// The future can be dropped at any point, and no frame is lost.
    pub async fn receive(&mut self) -> Result<wire::ClientFrame, Hangup> {
        let bytes = self.receive_bytes().await?;
        self.writer.encoding.decode(&bytes).map_err(|error| {
            let protocol = self.writer.encoding.subprotocol();
            Bye::new(
                ByeReason::BadFrame,
                format!("That is not a ClientFrame of {protocol}: {error}"),
            )
            .into()
        })
    }

    /// While it waits, this also sends the bytes that the kernel had no room for earlier.
    pub async fn receive_bytes(&mut self) -> Result<Bytes, Hangup> {
        poll_fn(|task| {
            loop {
                if let Poll::Ready(hangup) = self.writer.poll_hangup(task) {
                    return Poll::Ready(Err(hangup));
                }
                match ready!(self.reader.poll_incoming(task))? {
                    Incoming::Message(bytes) => return Poll::Ready(Ok(bytes)),
                    Incoming::Ping(bytes) => self.writer.put_as(OpCode::Pong, &bytes)?,
                }
            }
        })
        .await
    }

    pub fn send(&self, frame: impl Into<wire::ServerFrame>) -> Result<(), Hangup> {
        let frame = frame.into();
        // A match from a queue counts against its player's address, as one that was asked for does.
        if let Some(server_frame::Kind::Paired(paired)) = &frame.kind
            && let Ok(match_id) = paired.match_id.parse()
        {
            self.pass.share.count_made(match_id);
        }
        self.send_bytes(&self.writer.encoding.encode(&frame))
    }

    pub fn send_bytes(&self, frame: &[u8]) -> Result<(), Hangup> {
        self.writer.put_bytes(frame)?;
        self.writer.flush();
        Ok(())
    }

    pub async fn close(self, hangup: Hangup) {
        let Self { writer, reader, pass, .. } = self;
        if matches!(hangup, Hangup::Flood) {
            pass.count_flood();
        }
        // The socket is over whether or not the last frames arrive.
        let _ = timeout(SEND_TIMEOUT, writer.finish(hangup)).await;
        drop(writer);
        let _ = timeout(LINGER, reader.drain()).await;
        drop(pass);
    }
}
