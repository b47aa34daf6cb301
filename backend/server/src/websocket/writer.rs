//! The sending half of a client's socket.
//!
//! Whoever has a frame writes it to the connection, so no task wakes for it, and nobody ever waits:
//! what the kernel has no room for stays in a bounded queue, which the socket's own task empties.

use std::{
    io,
    task::{Context, Poll, Waker, ready},
};

use actix_http::ws::{CloseCode, OpCode, Parser};
use bytes::{Buf, BytesMut};
use carom_protocol::{self as wire, Bye, ByeReason, Encoding};
use carom_referee::Frame;
use parking_lot::Mutex;
use tokio::net::tcp::OwnedWriteHalf;

use super::Hangup;
use crate::limits::{SEND_QUEUE_BYTES, SEND_QUEUE_SPARE_FRAMES};

pub(crate) struct SocketWriter {
    pub encoding: Encoding,
    stream: OwnedWriteHalf,
    queue: Mutex<Queue>,
}

#[derive(Default)]
struct Queue {
    unsent: BytesMut,
    /// How many frames in a row have found the queue full.
    overflow: u8,
    /// Why the socket has to close, once it has to. The socket's task acts on it.
    hangup: Option<Box<Hangup>>,
    /// Wakes the socket's task.
    task: Option<Waker>,
}

/// The client has fallen too far behind, and its socket is closing.
pub(crate) struct TooSlow;

impl From<TooSlow> for Bye {
    fn from(_: TooSlow) -> Self {
        Self::new(ByeReason::TooSlow, format!("The client fell {SEND_QUEUE_BYTES} bytes behind."))
    }
}

impl From<TooSlow> for Hangup {
    fn from(too_slow: TooSlow) -> Self {
        Self::Bye(too_slow.into())
    }
}

impl SocketWriter {
    pub fn new(stream: OwnedWriteHalf, encoding: Encoding) -> Self {
        Self { encoding, stream, queue: Mutex::default() }
    }

    /// Queues a frame until [`Self::flush`], so that several leave in one packet.
    pub fn put(&self, frame: &Frame) -> Result<(), TooSlow> {
        match self.encoding {
            Encoding::Protobuf => self.put_bytes(frame.bytes()),
            Encoding::Json => self.put_bytes(&self.encoding.encode(&frame.decode())),
        }
    }

    /// As [`Self::put`], for a frame that is in this socket's encoding.
    pub fn put_bytes(&self, frame: &[u8]) -> Result<(), TooSlow> {
        self.put_as(self.opcode(), frame)
    }

    pub fn put_as(&self, opcode: OpCode, bytes: &[u8]) -> Result<(), TooSlow> {
        let mut queue = self.queue.lock();
        if queue.unsent.len() >= SEND_QUEUE_BYTES {
            self.write(&mut queue);
        }
        let is_full = queue.unsent.len() >= SEND_QUEUE_BYTES;
        queue.overflow = if is_full { queue.overflow.saturating_add(1) } else { 0 };
        if queue.overflow > SEND_QUEUE_SPARE_FRAMES {
            queue.hang_up(TooSlow.into());
            return Err(TooSlow);
        }
        // Once the socket is closing, a frame may have been left out, and no later one may be sent.
        if queue.hangup.is_none() {
            Parser::write_message(&mut queue.unsent, bytes, opcode, true, false);
        }
        Ok(())
    }

    pub fn flush(&self) {
        let mut queue = self.queue.lock();
        if !self.write(&mut queue) {
            queue.wake_task();
        }
    }

    /// Has the socket's task close the socket, after the frames that are queued.
    pub fn close(&self, bye: Bye) {
        self.queue.lock().hang_up(bye.into());
    }

    pub fn is_closing(&self) -> bool {
        self.queue.lock().hangup.is_some()
    }

    /// Writes queued bytes whenever the kernel has room. It is ready only when the socket has to close.
    pub fn poll_hangup(&self, task: &mut Context) -> Poll<Hangup> {
        let mut queue = self.queue.lock();
        let _ = self.poll_written(&mut queue, task);
        if let Some(hangup) = &mut queue.hangup {
            return Poll::Ready(std::mem::replace(hangup, Hangup::Gone));
        }
        queue.task.get_or_insert_with(|| task.waker().clone()).clone_from(task.waker());
        Poll::Pending
    }

    /// Writes the last frames, however full the queue is.
    pub async fn finish(&self, hangup: Hangup) {
        {
            let mut queue = self.queue.lock();
            // No frame may follow these.
            queue.hang_up(Hangup::Gone);
            let unsent = &mut queue.unsent;
            if let Some(bye) = hangup.into_bye() {
                let frame = self.encoding.encode(&wire::ServerFrame::from(bye));
                Parser::write_message(unsent, frame, self.opcode(), true, false);
            }
            Parser::write_close(unsent, Some(CloseCode::Normal.into()), false);
        }
        std::future::poll_fn(|task| self.poll_written(&mut self.queue.lock(), task)).await;
    }

    fn opcode(&self) -> OpCode {
        match self.encoding {
            Encoding::Protobuf => OpCode::Binary,
            Encoding::Json => OpCode::Text,
        }
    }

    fn poll_written(&self, queue: &mut Queue, task: &mut Context) -> Poll<()> {
        while !self.write(queue) {
            if ready!(self.stream.as_ref().poll_write_ready(task)).is_err() {
                queue.give_up();
            }
        }
        Poll::Ready(())
    }

    /// Writes what the kernel has room for, and says whether that was all.
    fn write(&self, queue: &mut Queue) -> bool {
        while !queue.unsent.is_empty() {
            match self.stream.try_write(&queue.unsent) {
                Ok(count) if count == queue.unsent.len() => queue.unsent = BytesMut::new(),
                Ok(count @ 1..) => queue.unsent.advance(count),
                Err(error) if error.kind() == io::ErrorKind::WouldBlock => return false,
                _ => queue.give_up(),
            }
        }
        true
    }
}

impl Queue {
    fn hang_up(&mut self, hangup: Hangup) {
        self.hangup.get_or_insert_with(|| Box::new(hangup));
        self.wake_task();
    }

    fn give_up(&mut self) {
        self.unsent = BytesMut::new();
        self.hang_up(Hangup::Gone);
    }

    fn wake_task(&mut self) {
        if let Some(task) = self.task.take() {
            task.wake();
        }
    }
}

#[cfg(test)]
mod tests {
    use futures_util::StreamExt;
    use tokio::net::{TcpListener, TcpStream};
    use tokio_tungstenite::{WebSocketStream, tungstenite::protocol::Role};

    use super::*;

    async fn pair() -> (SocketWriter, WebSocketStream<TcpStream>) {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let client = TcpStream::connect(listener.local_addr().unwrap()).await.unwrap();
        let (_, half) = listener.accept().await.unwrap().0.into_split();
        half.writable().await.unwrap();
        let client = WebSocketStream::from_raw_socket(client, Role::Client, None).await;
        (SocketWriter::new(half, Encoding::Protobuf), client)
    }

    fn numbered(number: u32) -> Vec<u8> {
        number.to_le_bytes().repeat(250)
    }

    async fn read_in_order(client: &mut WebSocketStream<TcpStream>, count: u32) {
        for number in 0..count {
            assert_eq!(client.next().await.unwrap().unwrap().into_data(), numbered(number));
        }
    }

    #[tokio::test]
    async fn a_client_that_reads_late_gets_every_frame_in_order() {
        let (writer, mut client) = pair().await;
        let mut count = 0;
        while writer.queue.lock().unsent.len() < SEND_QUEUE_BYTES / 2 {
            assert!(writer.put_bytes(&numbered(count)).is_ok());
            writer.flush();
            count += 1;
        }
        tokio::select! {
            _ = std::future::poll_fn(|task| writer.poll_hangup(task)) => panic!("it hung up"),
            () = read_in_order(&mut client, count) => {}
        }
    }

    #[tokio::test]
    async fn a_frame_that_alone_fills_the_queue_does_not_close_the_socket() {
        let (writer, mut client) = pair().await;
        let large = vec![7; 40 * SEND_QUEUE_BYTES];
        for frame in [&large, &numbered(0), &numbered(1)] {
            assert!(writer.put_bytes(frame).is_ok());
        }
        assert!(writer.queue.lock().unsent.len() > SEND_QUEUE_BYTES);
        let reading = async {
            assert!(client.next().await.unwrap().unwrap().into_data() == large);
            read_in_order(&mut client, 2).await;
        };
        tokio::select! {
            _ = std::future::poll_fn(|task| writer.poll_hangup(task)) => panic!("it hung up"),
            () = reading => {}
        }
    }

    #[tokio::test]
    async fn a_client_that_is_too_far_behind_gets_what_was_queued_and_then_the_reason() {
        let (writer, mut client) = pair().await;
        let count = (0..).find(|&number| writer.put_bytes(&numbered(number)).is_err()).unwrap();
        let hangup = std::future::poll_fn(|task| writer.poll_hangup(task)).await;
        tokio::join!(writer.finish(hangup), read_in_order(&mut client, count));

        let bye = Encoding::Protobuf.encode(&wire::ServerFrame::from(Bye::from(TooSlow)));
        assert_eq!(client.next().await.unwrap().unwrap().into_data(), bye);
    }
}
