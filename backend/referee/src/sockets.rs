//! A match's open sockets, and how long they stay open after its end.

use std::collections::BTreeMap;

use carom_rules::Viewer;
use uuid::Uuid;

use crate::{
    SocketId,
    limits::{
        EMPTY_LINGER_MS, FRAMES_PER_SECOND, LINGER_MS, PREVIEWS_PER_SECOND, SNAPSHOTS_PER_SECOND,
    },
    rate_limit::RateLimiter,
    sequence::EarlyCommands,
};

pub(crate) struct Socket {
    pub viewer: Viewer,
    player: Uuid,
    pub frame_rate: RateLimiter<FRAMES_PER_SECOND>,
    pub snapshot_rate: RateLimiter<SNAPSHOTS_PER_SECOND>,
    pub preview_rate: RateLimiter<PREVIEWS_PER_SECOND>,
    pub early: EarlyCommands,
}

#[derive(Default)]
pub(crate) struct Sockets {
    /// Boxed, because a map's node has room for eleven values and most matches have two.
    open: BTreeMap<SocketId, Box<Socket>>,
    closes_at: Option<i64>,
}

impl Sockets {
    pub fn get_mut(&mut self, id: SocketId) -> Option<&mut Socket> {
        self.open.get_mut(&id).map(Box::as_mut)
    }

    pub fn is_empty(&self) -> bool {
        self.open.is_empty()
    }

    /// Each open socket with its viewer, in order of id.
    pub fn viewers(&self) -> impl Iterator<Item = (SocketId, Viewer)> {
        self.open.iter().map(|(&id, socket)| (id, socket.viewer))
    }

    /// The sockets through which a player watches, oldest first.
    pub fn watching_for(&self, player: Uuid) -> impl Iterator<Item = SocketId> {
        let is_theirs = move |it: &Socket| it.player == player && it.viewer == Viewer::Spectator;
        self.open.iter().filter(move |(_, socket)| is_theirs(socket)).map(|(&id, _)| id)
    }

    /// The first socket to join an ended match that had none gets the full time to linger.
    pub fn insert(&mut self, id: SocketId, viewer: Viewer, player: Uuid, now: i64) {
        if self.open.is_empty() && self.closes_at.is_some() {
            self.closes_at = Some(now + LINGER_MS);
        }
        let socket = Socket {
            viewer,
            player,
            frame_rate: RateLimiter::default(),
            snapshot_rate: RateLimiter::default(),
            preview_rate: RateLimiter::default(),
            early: EarlyCommands::default(),
        };
        self.open.insert(id, Box::new(socket));
    }

    /// Returns the socket's viewer, if it was open. An ended match closes soon after its last socket.
    pub fn remove(&mut self, id: SocketId, now: i64) -> Option<Viewer> {
        let socket = self.open.remove(&id)?;
        if self.open.is_empty() {
            self.closes_at = self.closes_at.map(|at| at.min(now + EMPTY_LINGER_MS));
        }
        Some(socket.viewer)
    }

    pub fn remove_all(&mut self) -> impl Iterator<Item = SocketId> + use<> {
        std::mem::take(&mut self.open).into_keys()
    }

    /// The match's end is stored. Its sockets stay open for a while, for emotes and a rematch.
    pub fn start_lingering(&mut self, now: i64) {
        let linger_ms = if self.open.is_empty() { EMPTY_LINGER_MS } else { LINGER_MS };
        self.closes_at = Some(now + linger_ms);
    }

    /// When the match is to close, once it has ended.
    pub fn closes_at(&self) -> Option<i64> {
        self.closes_at
    }
}
