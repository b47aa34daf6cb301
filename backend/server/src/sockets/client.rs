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
use carom_protocol::{self as wire, Bye, ByeReason, Encoding, client_frame};
use carom_referee::SocketId;
use tokio::{net::TcpStream, time::timeout};

use super::{
    Hangup, Mouth,
    ear::{Ear, Heard},
};
use crate::{
    admission::SocketPass,
    context::Context,
    http::Problem,
    limits::{HELLO_TIMEOUT, LINGER, SEND_TIMEOUT},
    tokens::Bearer,
};

pub(super) struct Client {
    pub id: SocketId,
    pub mouth: Arc<Mouth>,
    ear: Ear,
    pass: SocketPass,
}

impl Client {
    pub fn new(stream: TcpStream, unread: BytesMut, encoding: Encoding, pass: SocketPass) -> Self {
        static NEXT_ID: AtomicU64 = AtomicU64::new(1);

        let (reader, writer) = stream.into_split();
        Self {
            id: SocketId(NEXT_ID.fetch_add(1, Ordering::Relaxed)),
            mouth: Arc::new(Mouth::new(writer, encoding)),
            ear: Ear::new(reader, unread),
            pass,
        }
    }

    /// Waits for the Hello, and checks its token. Frames that overtook it are dropped; the client repeats them.
    pub async fn hello(&mut self, context: &Context) -> Result<(wire::Hello, Bearer), Hangup> {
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
        let bearer = context.tokens.check(&hello.token).map_err(Problem::from)?;
        self.pass.signed_in();
        self.ear.signed_in();
        Ok((hello, bearer))
    }

    /// It can be dropped at any point with no frame lost.
    pub async fn receive(&mut self) -> Result<wire::ClientFrame, Hangup> {
        let bytes = self.receive_bytes().await?;
        self.mouth.encoding.decode(&bytes).map_err(|error| {
            let protocol = self.mouth.encoding.subprotocol();
            Bye::new(
                ByeReason::BadFrame,
                format!("That is not a ClientFrame of {protocol}: {error}"),
            )
            .into()
        })
    }

    /// Meanwhile it sends what the kernel had no room for.
    pub async fn receive_bytes(&mut self) -> Result<Bytes, Hangup> {
        poll_fn(|task| {
            loop {
                if let Poll::Ready(hangup) = self.mouth.poll_hangup(task) {
                    return Poll::Ready(Err(hangup));
                }
                match ready!(self.ear.poll_heard(task))? {
                    Heard::Message(bytes) => return Poll::Ready(Ok(bytes)),
                    Heard::Ping(bytes) => self.mouth.put_as(OpCode::Pong, &bytes)?,
                }
            }
        })
        .await
    }

    pub fn send(&self, frame: impl Into<wire::ServerFrame>) -> Result<(), Hangup> {
        self.send_bytes(&self.mouth.encoding.encode(&frame.into()))
    }

    pub fn send_bytes(&self, frame: &[u8]) -> Result<(), Hangup> {
        self.mouth.put_bytes(frame)?;
        self.mouth.flush();
        Ok(())
    }

    pub async fn close(self, hangup: Hangup) {
        let Self { mouth, ear, pass, .. } = self;
        // The socket is over whether or not these arrive.
        let _ = timeout(SEND_TIMEOUT, mouth.finish(hangup)).await;
        drop(mouth);
        let _ = timeout(LINGER, ear.drain()).await;
        drop(pass);
    }
}
