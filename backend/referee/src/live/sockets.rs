//! Who is connected: joining, losing a seat to a newer socket, pings and silence.

use std::collections::BTreeMap;

use carom_log::payload;
use carom_protocol::{self as wire, Bye, ByeReason};
use carom_rules::{Seat, Viewer};
use uuid::Uuid;

use super::{Incident, Note, Output, Referee, SocketId};
use crate::{
    Frame, Link,
    bucket::Bucket,
    config_of,
    limits::{EMPTY_LINGER_MS, LINGER_MS, MAX_SPECTATORS, SILENCE_MS},
    shown::seat_of,
};

pub(super) struct Socket {
    pub viewer: Viewer,
    pub link: Link,
    pub frames: Bucket,
    pub snapshots: Bucket,
    pub previews: Bucket,
    /// Commands that came before their place. They go with the socket, since the next client in
    /// this seat may number other actions the same.
    pub early: BTreeMap<u32, wire::Command>,
    /// A command was refused for good, and its client has failed those behind it, so none is held.
    pub holds_early: bool,
}

/// What outlives a seat's sockets.
pub(super) struct Chair {
    pub is_bot: bool,
    pub socket: Option<SocketId>,
    /// The instance and attempt of the last socket to hold the seat.
    holder: Option<(u64, u32)>,
    pub came: bool,
    /// It has read its view with no socket.
    pub looked: bool,
    pub ready: bool,
    /// When its grace began, if it is away.
    pub left_at: i64,
    /// From its last measured link.
    pub allowance_ms: Option<u32>,
    /// Sequence ids that were refused for their stamp, and pass next time.
    pub forgiven: Vec<u32>,
    pub signals: Bucket,
    pub wants_rematch: bool,
}

impl Chair {
    pub fn new(is_bot: bool, has_played: bool, now: i64) -> Self {
        Self {
            is_bot,
            socket: None,
            holder: None,
            came: is_bot || has_played,
            looked: false,
            ready: is_bot || has_played,
            left_at: now,
            allowance_ms: is_bot.then_some(0),
            forgiven: Vec::new(),
            signals: Bucket::default(),
            wants_rematch: is_bot,
        }
    }

    pub fn present(&self) -> bool {
        self.is_bot || self.socket.is_some()
    }
}

impl Referee {
    /// What a player is to a match: a seat, a spectator, or nothing.
    pub fn viewer_for(terms: &payload::Start, player: Uuid, watch: bool) -> Option<Viewer> {
        let seat =
            Seat::ALL.into_iter().find(|seat| terms.seats[seat.index()].player() == Some(player));
        let spectator = terms.allow_spectators.then_some(Viewer::Spectator);
        seat.filter(|_| !watch).map(Viewer::Seat).or(spectator)
    }

    /// A socket has proved that it is `player`'s. It gets a snapshot, or is closed with the reason.
    pub fn handle_join(&mut self, socket: SocketId, player: Uuid, hello: &wire::Hello, now: i64) {
        if self.closed {
            let bye = Bye::new(ByeReason::Reconnect, "The match has just left this node.");
            self.outputs.push_back(Output::Close { socket, bye });
        }
        self.handle(now, |referee| match referee.admit_socket(player, hello) {
            Ok(viewer) => referee.seat_socket(socket, viewer, hello),
            Err(bye) => referee.outputs.push_back(Output::Close { socket, bye }),
        });
    }

    /// A viewer is given [`Self::state_for`]. A seat that has seen its hand is no longer a no-show,
    /// or it could void each match that it did not like the look of.
    pub fn handle_look(&mut self, viewer: Viewer) {
        if let Some(seat) = seat_of(viewer) {
            self.chairs[seat.index()].looked = true;
        }
    }

    /// A socket is gone. One that was already replaced changes nothing.
    pub fn handle_leave(&mut self, socket: SocketId, now: i64) {
        self.handle(now, |referee| referee.remove_socket(socket, None));
    }

    /// Sends a frame of the node's own, if the seat is connected.
    pub fn send_to_seat(&mut self, seat: Seat, frame: impl Into<Frame>) {
        if let Some(socket) = self.chairs[seat.index()].socket {
            self.send(socket, frame);
        }
    }

    fn admit_socket(&self, player: Uuid, hello: &wire::Hello) -> Result<Viewer, Bye> {
        let viewer = Self::viewer_for(&self.terms, player, hello.watch).ok_or_else(|| {
            let why = if hello.watch { "" } else { "This player has no seat here. " };
            Bye::new(ByeReason::Forbidden, format!("{why}The match allows no spectators."))
        })?;
        let chair = seat_of(viewer).map(|seat| &self.chairs[seat.index()]);
        let lowest = self.ruleset().catalogue().lowest_build;
        if hello.build < lowest && !chair.is_some_and(|chair| chair.came) {
            let message = format!("This game needs build {lowest} or later, not {}.", hello.build);
            return Err(Bye { figure: lowest, ..Bye::new(ByeReason::UpdateRequired, message) });
        }
        let spectators =
            || self.sockets.values().filter(|socket| seat_of(socket.viewer).is_none()).count();
        match chair.map(|chair| chair.holder) {
            Some(Some((instance, attempt)))
                if instance == hello.instance_id && attempt > hello.attempt =>
            {
                Err(Bye::new(ByeReason::Replaced, "A later attempt of this client has the seat."))
            }
            None if spectators() >= MAX_SPECTATORS => Err(Bye::new(
                ByeReason::Forbidden,
                format!("The match already has {MAX_SPECTATORS} spectators."),
            )),
            _ => Ok(viewer),
        }
    }

    fn seat_socket(&mut self, id: SocketId, viewer: Viewer, hello: &wire::Hello) {
        if let Some(seat) = seat_of(viewer) {
            let chair = &mut self.chairs[seat.index()];
            (chair.holder, chair.came) = (Some((hello.instance_id, hello.attempt)), true);
            if let Some(older) = chair.socket.replace(id) {
                self.dismiss(
                    older,
                    Bye::new(ByeReason::Replaced, "A newer socket has taken this seat."),
                );
            }
            self.note(seat, Incident::Joined);
        }
        if self.sockets.is_empty() {
            self.closes_at = self.closes_at.map(|_| self.now + LINGER_MS);
        }
        // The newcomer's snapshot carries the status that the others are sent here.
        self.run_clock();
        self.announce_status();
        let socket = Socket {
            viewer,
            link: Link::new(self.host.entropy, id.0, self.now),
            frames: Bucket::default(),
            snapshots: Bucket::default(),
            previews: Bucket::default(),
            early: BTreeMap::new(),
            holds_early: true,
        };
        self.sockets.insert(id, Box::new(socket));
        self.send_opening(id, viewer, hello.since);
    }

    pub(super) fn send_opening(&mut self, socket: SocketId, viewer: Viewer, since: Option<u32>) {
        self.send(socket, config_of(&self.terms));
        self.send(socket, self.snapshot(viewer, since, self.now));
    }

    pub(super) fn send(&mut self, socket: SocketId, frame: impl Into<Frame>) {
        self.outputs.push_back(Output::Send { socket, frame: frame.into() });
    }

    pub(super) fn note(&mut self, seat: Seat, incident: Incident) {
        self.outputs.push_back(Output::Note(Note { at: self.now, seat, incident }));
    }

    pub(super) fn dismiss(&mut self, socket: SocketId, bye: Bye) {
        self.remove_socket(socket, Some(bye.reason()));
        self.outputs.push_back(Output::Close { socket, bye });
    }

    fn remove_socket(&mut self, id: SocketId, reason: Option<ByeReason>) {
        let Some(socket) = self.sockets.remove(&id) else { return };
        if let Some(seat) = seat_of(socket.viewer) {
            let chair = &mut self.chairs[seat.index()];
            if chair.socket == Some(id) {
                (chair.socket, chair.left_at, chair.wants_rematch) = (None, self.now, false);
            }
            self.note(seat, Incident::Dropped(reason));
        }
        if self.sockets.is_empty() {
            self.closes_at = self.closes_at.map(|at| at.min(self.now + EMPTY_LINGER_MS));
        }
    }

    /// Pings the sockets that are due, and closes the silent ones.
    pub(super) fn tend_sockets(&mut self) {
        let (revision, status_serial) = (self.shown.revision, self.status.serial);
        let mut silent = Vec::new();
        for (&id, socket) in &mut self.sockets {
            if socket.link.is_silent(self.now) {
                silent.push(id);
            } else if let Some(ping) = socket.link.poll_ping(self.now) {
                let frame = wire::Ping { revision, status_serial, ..ping }.into();
                self.outputs.push_back(Output::Send { socket: id, frame });
            }
        }
        for id in silent {
            self.dismiss(
                id,
                Bye::new(ByeReason::TooSlow, format!("Nothing was heard for {SILENCE_MS} ms.")),
            );
        }
    }
}
