//! A match's end of one socket.
//!
//! A small frame is written at once, under the match's lock. Turning a large one into JSON, or any
//! one for a hundred spectators, would hold up the worker, so a frame counts as large by its size times
//! the match's sockets. The first large frame starts a task for its socket, and from then on that task
//! writes the socket's frames, in order.

use std::sync::{
    Arc,
    atomic::{AtomicUsize, Ordering::Relaxed},
};

use bytes::Bytes;
use carom_protocol::{Bye, ByeReason, Encoding};
use carom_referee::Frame;
use carom_system::{ComputeKind, ComputePool, JobFailed};
use tokio::sync::{Mutex, mpsc};

use crate::{
    limits::{LARGE_FRAME_BYTES, MAX_UNWRITTEN_BYTES},
    long_requests::ENCODING_WORK,
    websocket::{SocketWriter, TooSlow},
};

pub(super) struct Outgoing {
    writer: Arc<SocketWriter>,
    task: Option<Box<WriterTask>>,
}

struct WriterTask {
    items: mpsc::UnboundedSender<Item>,
    /// The size of the frames that the task has been given and has not written.
    unwritten_bytes: Arc<AtomicUsize>,
}

enum Item {
    Frame { frame: Frame, is_large: bool },
    Close(Bye),
}

/// Turns one match's large frames into JSON. It does one at a time, so that a match with many sockets
/// has one place in the compute pool's line, and keeps the last, which every spectator gets.
pub(super) struct LargeFrames {
    pool: Arc<ComputePool>,
    ruleset: String,
    last: Mutex<Option<(Frame, Bytes)>>,
}

impl Outgoing {
    pub fn new(writer: Arc<SocketWriter>) -> Self {
        Self { writer, task: None }
    }

    /// Queues a frame until [`Self::flush`]. `start_task` is called for the socket's first large frame.
    pub fn put(
        &mut self,
        frame: Frame,
        sockets: usize,
        start_task: impl FnOnce() -> (Arc<LargeFrames>, tokio::runtime::Handle),
    ) -> Result<(), TooSlow> {
        let length = frame.bytes().len();
        let is_large = length * sockets >= LARGE_FRAME_BYTES;
        // An Ack waits for nothing. It may overtake, since all that concerns its command follows it.
        if frame.is_ack() || (self.task.is_none() && !is_large) {
            return self.writer.put(&frame);
        }
        let task = self.task.get_or_insert_with(|| {
            let ((items, receiver), unwritten_bytes) = (mpsc::unbounded_channel(), Arc::default());
            let (large_frames, worker) = start_task();
            let writer = Arc::clone(&self.writer);
            worker.spawn(write_in_order(
                receiver,
                Arc::clone(&unwritten_bytes),
                writer,
                large_frames,
            ));
            Box::new(WriterTask { items, unwritten_bytes })
        });
        let is_full = task.unwritten_bytes.fetch_add(length, Relaxed) > MAX_UNWRITTEN_BYTES;
        // The task ends early only if the socket has fallen behind.
        if is_full || task.items.send(Item::Frame { frame, is_large }).is_err() {
            self.writer.close(TooSlow.into());
            return Err(TooSlow);
        }
        Ok(())
    }

    pub fn flush(&self) {
        self.writer.flush();
    }

    /// Closes the socket, after the frames that it has been given.
    pub fn close(self, bye: Bye) {
        match self.task {
            Some(task) => drop(task.items.send(Item::Close(bye))),
            None => self.writer.close(bye),
        }
    }
}

async fn write_in_order(
    mut items: mpsc::UnboundedReceiver<Item>,
    unwritten_bytes: Arc<AtomicUsize>,
    writer: Arc<SocketWriter>,
    large_frames: Arc<LargeFrames>,
) {
    while let Some(item) = items.recv().await {
        let (frame, is_large) = match item {
            Item::Frame { frame, is_large } if !writer.is_closing() => (frame, is_large),
            Item::Frame { .. } => return,
            Item::Close(bye) => return writer.close(bye),
        };
        let length = frame.bytes().len();
        let written = if writer.encoding == Encoding::Json && is_large {
            let Ok(json) = large_frames.to_json(frame).await else {
                return writer
                    .close(Bye::new(ByeReason::Reconnect, "A frame could not be encoded."));
            };
            writer.put_bytes(&json)
        } else {
            writer.put(&frame)
        };
        if written.is_err() {
            return;
        }
        writer.flush();
        unwritten_bytes.fetch_sub(length, Relaxed);
        if is_large {
            tokio::task::yield_now().await;
        }
    }
}

impl LargeFrames {
    pub fn new(pool: Arc<ComputePool>, ruleset: &str) -> Self {
        Self { pool, ruleset: ruleset.to_owned(), last: Mutex::default() }
    }

    async fn to_json(&self, frame: Frame) -> Result<Bytes, JobFailed> {
        let mut last = self.last.lock().await;
        if let Some((earlier, json)) = &*last
            && *earlier == frame
        {
            return Ok(json.clone());
        }
        let work = frame.bytes().len() as u64 * ENCODING_WORK;
        let encode = move || {
            let json = Encoding::Json.encode(&frame.decode());
            (frame, Bytes::from(json))
        };
        let encoded = self.pool.run_sized(ComputeKind::Encode, &self.ruleset, work, encode).await?;
        Ok(last.insert(encoded).1.clone())
    }
}
