//! The receiving half of a client's socket. Between messages it holds no buffer.

use std::{
    fmt::Display,
    mem::MaybeUninit,
    pin::Pin,
    task::{Context, Poll, ready},
    time::Instant,
};

use actix_codec::Decoder;
use actix_http::ws::{Codec, Frame, Item};
use bytes::{Bytes, BytesMut};
use carom_protocol::{Bye, ByeReason};
use tokio::{
    io::{AsyncRead, ReadBuf},
    net::tcp::OwnedReadHalf,
    task::coop,
};

use super::{Hangup, flood::FloodCheck};
use crate::limits::{MAX_BYTES_BEFORE_HELLO, MAX_FRAME_BYTES};

pub(crate) enum Incoming {
    Message(Bytes),
    /// A ping of the WebSocket protocol, which a proxy may send. Carom's own pings are messages.
    Ping(Bytes),
}

pub(crate) struct SocketReader {
    stream: OwnedReadHalf,
    codec: Codec,
    unread: BytesMut,
    /// What has come so far of a message that is sent in pieces.
    pieces: Option<Vec<u8>>,
    /// The bytes that may still be read, until the client has shown a token.
    bytes_left_before_hello: Option<u32>,
    flood: FloodCheck,
}

impl SocketReader {
    pub fn new(stream: OwnedReadHalf, unread: BytesMut) -> Self {
        let codec = Codec::new().max_size(MAX_FRAME_BYTES);
        Self {
            stream,
            codec,
            unread,
            pieces: None,
            bytes_left_before_hello: Some(MAX_BYTES_BEFORE_HELLO),
            flood: FloodCheck::new(Instant::now()),
        }
    }

    pub fn signed_in(&mut self) {
        self.bytes_left_before_hello = None;
    }

    pub fn poll_incoming(&mut self, task: &mut Context) -> Poll<Result<Incoming, Hangup>> {
        loop {
            if self.unread.is_empty() {
                self.unread = BytesMut::new();
                ready!(self.poll_read(task))?;
            }
            // One read can bring hundreds of frames, and other sockets must get their turn.
            ready!(coop::poll_proceed(task)).made_progress();
            let unread_bytes = self.unread.len();
            match self.codec.decode(&mut self.unread).map_err(unreadable)? {
                Some(frame) => {
                    if self.flood.is_flood(unread_bytes - self.unread.len(), Instant::now) {
                        return Poll::Ready(Err(Hangup::Flood));
                    }
                    if let Some(incoming) = self.assemble(frame)? {
                        return Poll::Ready(Ok(incoming));
                    }
                }
                None => ready!(self.poll_read(task))?,
            }
        }
    }

    /// Ends when the client has closed its side. Closing ours with bytes unread would reset the
    /// connection, and the client might lose our last frames.
    pub async fn drain(mut self) {
        let _ = tokio::io::copy(&mut self.stream, &mut tokio::io::sink()).await;
    }

    fn poll_read(&mut self, task: &mut Context) -> Poll<Result<(), Hangup>> {
        let mut room = [MaybeUninit::uninit(); 4_096];
        let mut read = ReadBuf::uninit(&mut room);
        let outcome = ready!(Pin::new(&mut self.stream).poll_read(task, &mut read));
        if let Some(left) = &mut self.bytes_left_before_hello {
            *left = left.checked_sub(read.filled().len() as u32).ok_or_else(no_hello)?;
        }
        self.unread.extend_from_slice(read.filled());
        let is_open = outcome.is_ok() && !read.filled().is_empty();
        Poll::Ready(if is_open { Ok(()) } else { Err(Hangup::Gone) })
    }

    fn assemble(&mut self, frame: Frame) -> Result<Option<Incoming>, Hangup> {
        let (piece, is_last) = match frame {
            Frame::Binary(bytes) | Frame::Text(bytes) => return Ok(Some(Incoming::Message(bytes))),
            Frame::Ping(bytes) => return Ok(Some(Incoming::Ping(bytes))),
            Frame::Pong(_) => return Ok(None),
            Frame::Close(_) => return Err(Hangup::Gone),
            Frame::Continuation(Item::Last(piece)) => (piece, true),
            Frame::Continuation(
                Item::FirstBinary(piece) | Item::FirstText(piece) | Item::Continue(piece),
            ) => (piece, false),
        };
        let pieces = self.pieces.get_or_insert_default();
        if pieces.len() + piece.len() > MAX_FRAME_BYTES {
            return Err(unreadable("its pieces add up to more"));
        }
        pieces.extend_from_slice(&piece);
        Ok(self.pieces.take_if(|_| is_last).map(|whole| Incoming::Message(whole.into())))
    }
}

fn unreadable(cause: impl Display) -> Hangup {
    let message = format!("The frame is broken, or over {MAX_FRAME_BYTES} bytes: {cause}");
    Bye { figure: MAX_FRAME_BYTES as u32, ..Bye::new(ByeReason::BadFrame, message) }.into()
}

fn no_hello() -> Hangup {
    let message = format!("No Hello came within {MAX_BYTES_BEFORE_HELLO} bytes.");
    Bye { figure: MAX_BYTES_BEFORE_HELLO, ..Bye::new(ByeReason::BadFrame, message) }.into()
}
