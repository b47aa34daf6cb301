//! What happens to the frames of one direction of one socket. Time comes in as an argument.

use std::{
    collections::VecDeque,
    sync::atomic::{AtomicU64, Ordering::Relaxed},
};

use tokio_tungstenite::tungstenite::Message;

use super::{Counts, Faults, tamper::tamper};
use crate::{
    dice::Dice,
    limits::{DELAYED_FRAMES, REORDER_WAIT_MS},
};

pub(super) struct FaultInjector<'a> {
    faults: &'a Faults,
    counts: &'a Counts,
    dice: Dice,
    from_client: bool,
    /// First in, first out, as on TCP: a slow frame holds up those behind it.
    queue: VecDeque<(u64, Message)>,
    /// A reordered frame, which waits for the next frame to pass it.
    held: Option<(u64, Message)>,
}

impl<'a> FaultInjector<'a> {
    pub(super) fn new(
        faults: &'a Faults,
        counts: &'a Counts,
        dice: Dice,
        from_client: bool,
    ) -> Self {
        Self { faults, counts, dice, from_client, queue: VecDeque::new(), held: None }
    }

    pub(super) fn has_room(&self) -> bool {
        self.queue.len() < DELAYED_FRAMES
    }

    pub(super) fn admit(&mut self, now_ms: u64, mut frame: Message) {
        let Faults { drop, duplicate, reorder, delay_ms, jitter_ms, .. } = *self.faults;
        // Every frame draws the same number of random values, so that its faults depend only on its
        // position in the stream.
        let [dropped, duplicated, reordered, tampered] =
            [drop, duplicate, reorder, self.faults.tamper].map(|chance| self.dice.happens(chance));
        let due_ms = now_ms + u64::from(delay_ms) + self.dice.up_to(jitter_ms.into());
        let how = self.dice.word();

        count(&self.counts.frames);
        if dropped {
            return count(&self.counts.dropped);
        }
        if let Some(changed) = (tampered && self.from_client).then(|| tamper(&frame, how)).flatten()
        {
            count(&self.counts.tampered);
            frame = changed;
        }
        if duplicated {
            count(&self.counts.duplicated);
            self.queue.push_back((due_ms, frame.clone()));
        }
        if reordered && self.held.is_none() {
            count(&self.counts.reordered);
            self.held = Some((due_ms + REORDER_WAIT_MS, frame));
        } else {
            self.queue.push_back((due_ms, frame));
            self.queue.extend(self.held.take().map(|(_, overtaken)| (due_ms, overtaken)));
        }
    }

    pub(super) fn next_due_ms(&self) -> Option<u64> {
        self.queue.front().or(self.held.as_ref()).map(|(due_ms, _)| *due_ms)
    }

    pub(super) fn release(&mut self, now_ms: u64) -> Option<Message> {
        self.next_due_ms().filter(|due_ms| *due_ms <= now_ms)?;
        self.queue.pop_front().or_else(|| self.held.take()).map(|(_, frame)| frame)
    }
}

fn count(counter: &AtomicU64) {
    counter.fetch_add(1, Relaxed);
}
