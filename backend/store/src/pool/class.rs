//! The classes of work that share a pool.

use std::time::Duration;

use crate::limits::{POOL_WAIT, REQUEST_POOL_WAIT};

/// Whom a call to Postgres serves. Each class has a line of its own, and connections that the others
/// cannot take.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WorkClass {
    /// What live matches need: claims, loads, the clock and revocations.
    Play,
    /// Signing in, making matches and queueing.
    Joining,
    /// All that can wait: history, replays, the studio's reads, ratings and incidents.
    Other,
}

/// How a call waits for a connection.
#[derive(Clone, Copy)]
pub(super) struct Terms {
    pub class: WorkClass,
    pub patience: Duration,
}

tokio::task_local! {
    static SCOPE: Terms;
}

impl WorkClass {
    /// In the order of their numbers, which index the arrays that have one item for each class.
    pub const ALL: [Self; 3] = [Self::Play, Self::Joining, Self::Other];

    pub fn name(self) -> &'static str {
        match self {
            Self::Play => "play",
            Self::Joining => "joining",
            Self::Other => "other",
        }
    }

    /// Puts every call that `work` awaits in this class, whichever handle it is made through. A task
    /// that `work` spawns goes by its handle's class again.
    pub fn scope<F: Future>(self, work: F) -> impl Future<Output = F::Output> {
        SCOPE.scope(self.terms(), work)
    }

    /// Like [`Self::scope`], for work whose caller waits for the answer and can ask again. Unless the
    /// class is play, a call is refused sooner.
    pub fn request_scope<F: Future>(self, work: F) -> impl Future<Output = F::Output> {
        let patience = if self == Self::Play { POOL_WAIT } else { REQUEST_POOL_WAIT };
        SCOPE.scope(Terms { class: self, patience }, work)
    }

    pub(super) fn terms(self) -> Terms {
        Terms { class: self, patience: POOL_WAIT }
    }

    /// The terms of the scope that the caller is in, or else this class's own.
    pub(super) fn terms_here(self) -> Terms {
        SCOPE.try_get().unwrap_or(self.terms())
    }
}
