//! Sockets joining and leaving: who may, and what each is sent first.

use carom_log::payload;
use carom_protocol::{self as wire, Bye, ByeReason, Level};
use carom_rules::{Seat, Viewer};
use uuid::Uuid;

use super::{Referee, leaving::taken_by_bot, parking::gone_from_node};
use crate::{
    Incident, Output, SocketId,
    backlog::Input,
    check_level,
    committed::SnapshotAsked,
    config_of,
    limits::{MAX_SPECTATORS, MAX_SPECTATORS_PER_PLAYER, SNAPSHOT_BYTES_COUNTED},
    viewers::seat_of,
};

impl Referee {
    /// What a player is to a match: a seat, a spectator, or nothing. With `watch`, even a player who
    /// has a seat is a spectator.
    pub fn viewer_for(start: &payload::Start, player: Uuid, watch: bool) -> Option<Viewer> {
        let theirs = start.seats.iter().position(|seat| seat.player() == Some(player));
        match theirs.and_then(|index| Seat::new(index as u32)) {
            Some(seat) if !watch => Some(Viewer::Seat(seat)),
            _ => start.allow_spectators.then_some(Viewer::Spectator),
        }
    }

    /// A socket has proved that it is `player`'s. It gets a snapshot, or is closed with the reason.
    pub fn handle_join(
        &mut self,
        socket: SocketId,
        player: Uuid,
        level: Level,
        hello: &wire::Hello,
        now: i64,
    ) {
        self.run_deferred_steps();
        if self.closed || self.is_parking() {
            return self.outbox.push(Output::Close { socket, bye: gone_from_node() });
        }
        self.handle(now, |referee| match referee.check_join(player, level, hello) {
            Ok(viewer) => {
                if let Some(seat) = seat_of(viewer) {
                    referee.note_level(seat, level);
                }
                referee.add_socket(socket, viewer, player, hello);
            }
            Err(bye) => referee.outbox.push(Output::Close { socket, bye }),
        });
    }

    /// A viewer was given [`Self::state_for`], so its seat can no longer be a no-show.
    pub fn handle_state_read(&mut self, viewer: Viewer, now: i64) {
        if seat_of(viewer).is_some() || self.is_slow() {
            self.handle(now, |referee| {
                referee.put_off_parking();
                if let Some(seat) = seat_of(viewer) {
                    referee.note_arrival(seat);
                }
            });
        }
    }

    /// A socket is gone. One that was already replaced changes nothing.
    pub fn handle_leave(&mut self, socket: SocketId, now: i64) {
        self.handle(now, |referee| referee.remove_socket(socket, None));
    }

    fn check_join(&self, player: Uuid, level: Level, hello: &wire::Hello) -> Result<Viewer, Bye> {
        // A client that comes back for its seat would take a spectator's results for its own.
        if !hello.watch && self.replaced_players.contains(&player) {
            return Err(taken_by_bot());
        }
        let viewer = Self::viewer_for(&self.start, player, hello.watch).ok_or_else(|| {
            let why = if hello.watch { "" } else { "This player has no seat here. " };
            Bye::new(ByeReason::Forbidden, format!("{why}The match allows no spectators."))
        })?;
        check_level(self.ruleset(), self.start.pace(), level)
            .map_err(|low| Bye::new(ByeReason::UpdateRequired, low.to_string()))?;
        let seat = seat_of(viewer);
        let lowest = self.ruleset().catalogue().lowest_build;
        if hello.build < lowest && !seat.is_some_and(|seat| self.presence.has_joined(seat)) {
            let message = format!("This game needs build {lowest} or later, not {}.", hello.build);
            return Err(Bye { figure: lowest, ..Bye::new(ByeReason::UpdateRequired, message) });
        }
        let spectators = self.sockets.viewers().filter(|(_, it)| *it == Viewer::Spectator);
        let is_full = spectators.count() >= MAX_SPECTATORS;
        match seat {
            Some(seat) if self.presence.is_superseded(seat, hello) => {
                Err(Bye::new(ByeReason::Replaced, "A later attempt of this client has the seat."))
            }
            None if is_full && self.spectator_to_replace(player).is_none() => Err(Bye::new(
                ByeReason::Forbidden,
                format!("The match already has {MAX_SPECTATORS} spectators."),
            )),
            _ => Ok(viewer),
        }
    }

    /// The socket that makes way for a player's new one, if they have their whole share of places.
    fn spectator_to_replace(&self, player: Uuid) -> Option<SocketId> {
        let mut theirs = self.sockets.watching_for(player);
        let oldest = theirs.next()?;
        (1 + theirs.count() >= MAX_SPECTATORS_PER_PLAYER).then_some(oldest)
    }

    fn add_socket(&mut self, socket: SocketId, viewer: Viewer, player: Uuid, hello: &wire::Hello) {
        if let Some(seat) = seat_of(viewer) {
            if let Some(older) = self.presence.join(seat, socket, hello) {
                let bye = Bye::new(ByeReason::Replaced, "A newer socket has taken this seat.");
                self.close_socket(older, bye);
            }
            if let Some(missed) = self.committed.missed_mut(seat) {
                missed.start_from_seen();
            }
            self.note_arrival(seat);
            self.report(seat, Incident::Joined);
        } else if let Some(oldest) = self.spectator_to_replace(player) {
            let message = format!(
                "A player may watch a match through {MAX_SPECTATORS_PER_PLAYER} sockets, and a newer one has replaced this."
            );
            self.close_socket(oldest, Bye::new(ByeReason::Replaced, message));
        }
        // The other sockets are sent the new status first. The newcomer finds it in its snapshot.
        self.update_clock();
        self.broadcast_status();
        self.sockets.insert(socket, viewer, player, self.time.now());
        self.links.open(socket, self.time.now());
        self.send_opening(socket, viewer, hello.since);
    }

    /// The seat is being shown its hand. The first time is logged, so that a node which takes the
    /// match over knows it too.
    fn note_arrival(&mut self, seat: Seat) {
        if self.presence.mark_arrived(seat) {
            self.submit(Input::Arrival { seat, at: self.time.now() });
        }
    }

    pub(super) fn send_opening(&mut self, socket: SocketId, viewer: Viewer, since: Option<u32>) {
        self.outbox.send(socket, config_of(&self.start));
        self.send_snapshot(socket, viewer, SnapshotAsked { since, is_opening: true });
    }

    pub(super) fn send_snapshot(&mut self, id: SocketId, viewer: Viewer, asked: SnapshotAsked) {
        let (snapshot, leaves_results) = self.snapshot(viewer, asked, self.time.now());
        if let Some(missed) = seat_of(viewer).and_then(|seat| self.committed.missed_mut(seat)) {
            missed.is_catching_up = leaves_results;
            self.links.ping_at_once(id, self.time.now());
        }
        if let Some(socket) = self.sockets.get_mut(id) {
            socket.snapshot_rate.add(snapshot.bytes().len() / SNAPSHOT_BYTES_COUNTED);
        }
        self.outbox.send(id, snapshot);
    }

    pub(super) fn close_socket(&mut self, socket: SocketId, bye: Bye) {
        self.remove_socket(socket, Some(bye.reason()));
        self.outbox.push(Output::Close { socket, bye });
    }

    fn remove_socket(&mut self, socket: SocketId, reason: Option<ByeReason>) {
        let now = self.time.now();
        self.links.close(socket);
        self.put_off_parking();
        if let Some(seat) = self.sockets.remove(socket, now).and_then(seat_of) {
            self.presence.leave(seat, socket, now);
            self.report(seat, Incident::Dropped(reason));
        }
    }
}
