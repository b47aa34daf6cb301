//! Stopping a node so that no acknowledged command is lost, and its matches move at once.

use carom_protocol::{Bye, ByeReason};

use super::Hosting;
use crate::{
    action::{Action, Event},
    limits::FLUSH_TIMEOUT_MS,
    request::{DatabaseError, Request},
};

/// How far a node is on its way out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stage {
    Serving,
    /// The node takes no more matches, and is storing its last entries. From here on the driver drops
    /// every frame and alarm of its matches; a client repeats its commands to the next owner.
    Draining,
    /// The node's matches are being freed for other nodes, or have been.
    Releasing,
    /// The node's port is closed, and its clients are told to reconnect.
    Stopped,
}

#[derive(Clone, Copy)]
pub(super) enum Drain {
    Serving,
    /// A claim that landed after the release would leave its match with a node that is gone.
    AwaitingSearches {
        give_up_at: i64,
    },
    AwaitingFlush {
        give_up_at: i64,
    },
    Releasing,
    Stopped,
}

impl Drain {
    pub fn wake_at(self) -> Option<i64> {
        match self {
            Self::AwaitingSearches { give_up_at } | Self::AwaitingFlush { give_up_at } => {
                Some(give_up_at)
            }
            Self::Serving | Self::Releasing | Self::Stopped => None,
        }
    }
}

/// What every socket is told once its node has reached [`Stage::Stopped`].
pub fn stopping_bye() -> Bye {
    Bye::new(ByeReason::Reconnect, "The node is stopping.")
}

impl<C> Hosting<C> {
    pub fn stage(&self) -> Stage {
        match self.drain {
            Drain::Serving => Stage::Serving,
            Drain::AwaitingSearches { .. } | Drain::AwaitingFlush { .. } => Stage::Draining,
            Drain::Releasing => Stage::Releasing,
            Drain::Stopped => Stage::Stopped,
        }
    }

    /// Begins to drain the node, which leads to [`Action::ClosePort`].
    pub fn handle_stop(&mut self, now: i64) {
        if self.is_serving() {
            self.drain = Drain::AwaitingSearches { give_up_at: now + FLUSH_TIMEOUT_MS };
            self.start_due_work(now);
        }
    }

    /// The driver has carried out [`Action::ClosePort`].
    pub fn handle_port_closed(&mut self) {
        self.drain = Drain::Stopped;
        self.close_all(&stopping_bye());
    }

    pub(super) fn advance_drain(&mut self, now: i64) {
        if self.drain.wake_at().is_some_and(|give_up_at| now >= give_up_at) {
            self.report(Event::FlushTimedOut);
            self.release();
        } else if let Drain::AwaitingSearches { give_up_at } = self.drain
            && self.searches.is_empty()
        {
            self.drain = Drain::AwaitingFlush { give_up_at };
            self.request(Request::Flush);
        }
    }

    pub(super) fn handle_flushed(&mut self) {
        if matches!(self.drain, Drain::AwaitingFlush { .. }) {
            self.release();
        }
    }

    /// If the release failed, the matches move when the lease expires.
    pub(super) fn handle_release(&mut self, done: Result<(), DatabaseError>) {
        if let Err(error) = done {
            self.report(Event::CannotRelease(error));
        }
        self.actions.push_back(Action::ClosePort);
    }

    fn release(&mut self) {
        self.drain = Drain::Releasing;
        self.request(Request::Release);
    }
}
