//! Who is at the table: which socket holds each seat, who is ready, who never came, and how long
//! an absent player's grace lasts.

use carom_log::payload::Clocks;
use carom_protocol as wire;
use carom_rules::{PerSeat, Seat, SeatSet};

use crate::SocketId;

/// What is known of a seat's player. It outlives the seat's sockets.
#[derive(Debug)]
struct SeatPresence {
    is_bot: bool,
    /// The player is out of the match. The bot, if the seat has one, has taken their place.
    has_departed: bool,
    socket: Option<SocketId>,
    /// The instance id and attempt from the Hello of the last socket to hold the seat.
    last_hello: Option<(u64, u32)>,
    has_joined: bool,
    /// The player has been shown the seat's view, through a socket or over HTTP.
    has_arrived: bool,
    is_ready: bool,
    /// When the seat's grace began. It counts only while the seat is away.
    grace_from: i64,
    wants_rematch: bool,
}

impl SeatPresence {
    fn is_present(&self) -> bool {
        self.is_bot || self.socket.is_some()
    }
}

#[derive(Debug)]
pub(crate) struct Presence {
    seats: PerSeat<SeatPresence>,
    /// Until when the first turn's clock waits for every seat to be ready. `None` after that wait.
    ready_by: Option<i64>,
    ready_ms: u32,
    grace_ms: u32,
    /// When a player last left the match, or else when the clocks last started.
    last_departure_at: i64,
}

/// What a match's log shows of its seats when a node takes it on.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct LoggedPresence {
    pub bots: SeatSet,
    /// The seats that have an arrival entry.
    pub have_arrived: SeatSet,
    /// The seats that have sent a command.
    pub have_played: SeatSet,
    /// A step has run, so the wait for Ready is over and every seat counts as having come.
    pub has_begun: bool,
}

impl Presence {
    /// Every player starts away, with a full grace. A bot is always present and ready.
    pub fn new(seats: SeatSet, logged: LoggedPresence, clocks: &Clocks, now: i64) -> Self {
        let seats = PerSeat::from_fn(seats, |seat| {
            let is_bot = logged.bots.contains(seat);
            let has_come = is_bot || logged.has_begun || logged.have_played.contains(seat);
            SeatPresence {
                is_bot,
                has_departed: false,
                socket: None,
                last_hello: None,
                has_joined: has_come,
                has_arrived: has_come || logged.have_arrived.contains(seat),
                is_ready: has_come,
                grace_from: now,
                wants_rematch: is_bot,
            }
        });
        let ready_by = (!logged.has_begun).then_some(now + i64::from(clocks.ready_ms));
        Self {
            seats,
            ready_by,
            ready_ms: clocks.ready_ms,
            grace_ms: clocks.grace_ms,
            last_departure_at: now,
        }
    }

    pub fn is_bot(&self, seat: Seat) -> bool {
        self.seats[seat].is_bot
    }

    /// Whether the seat is eliminated, so that its player can only watch.
    pub fn is_watching(&self, seat: Seat) -> bool {
        self.seats[seat].has_departed && !self.is_bot(seat)
    }

    pub fn is_taken_by_bot(&self, seat: Seat) -> bool {
        self.seats[seat].has_departed && self.is_bot(seat)
    }

    /// From here on the match does not wait for the seat's player, and their presence keeps no clock running.
    pub fn eliminate(&mut self, seat: Seat) {
        self.seats[seat].has_departed = true;
    }

    pub fn give_to_bot(&mut self, seat: Seat) {
        let seat = &mut self.seats[seat];
        (seat.has_departed, seat.is_bot, seat.is_ready) = (true, true, true);
    }

    pub fn note_departure_at(&mut self, now: i64) {
        self.last_departure_at = now;
    }

    pub fn last_departure_at(&self) -> i64 {
        self.last_departure_at
    }

    pub fn is_present(&self, seat: Seat) -> bool {
        self.seats[seat].is_present()
    }

    pub fn is_ready(&self, seat: Seat) -> bool {
        self.seats[seat].is_ready
    }

    pub fn has_joined(&self, seat: Seat) -> bool {
        self.seats[seat].has_joined
    }

    pub fn socket(&self, seat: Seat) -> Option<SocketId> {
        self.seats[seat].socket
    }

    /// Whether a later attempt of the same client has held the seat. A Hello that was slow on its
    /// way must not displace that one.
    pub fn is_superseded(&self, seat: Seat, hello: &wire::Hello) -> bool {
        self.seats[seat].last_hello.is_some_and(|(instance_id, attempt)| {
            instance_id == hello.instance_id && attempt > hello.attempt
        })
    }

    /// Gives the seat to a socket, and returns the one that held it until now.
    pub fn join(&mut self, seat: Seat, socket: SocketId, hello: &wire::Hello) -> Option<SocketId> {
        let seat = &mut self.seats[seat];
        seat.last_hello = Some((hello.instance_id, hello.attempt));
        seat.has_joined = true;
        seat.socket.replace(socket)
    }

    /// A socket is gone. If it still held the seat, the grace begins and any offer of a rematch lapses.
    pub fn leave(&mut self, seat: Seat, socket: SocketId, now: i64) {
        let seat = &mut self.seats[seat];
        if seat.socket == Some(socket) {
            (seat.socket, seat.grace_from, seat.wants_rematch) = (None, now, false);
        }
    }

    pub fn mark_ready(&mut self, seat: Seat) {
        self.seats[seat].is_ready = true;
    }

    /// Notes that a player has seen their hand, and says whether that is news. They are no longer a
    /// no-show; otherwise they could void each match whose first hand they did not like.
    pub fn mark_arrived(&mut self, seat: Seat) -> bool {
        !std::mem::replace(&mut self.seats[seat].has_arrived, true)
    }

    /// Notes the seat's offer, and says whether every seat now wants a rematch.
    pub fn offer_rematch(&mut self, seat: Seat) -> bool {
        self.seats[seat].wants_rematch = true;
        self.seats.values().all(|seat| seat.wants_rematch)
    }

    /// When the wait for Ready runs out, while that wait lasts.
    pub fn ready_by(&self) -> Option<i64> {
        self.ready_by
    }

    pub fn end_ready_wait_if_all_ready(&mut self) {
        if self.seats.values().all(|seat| seat.is_ready || seat.has_departed) {
            self.ready_by = None;
        }
    }

    /// Ends the wait for Ready, and returns the no-shows: seats that neither joined nor read their state.
    pub fn end_ready_wait(&mut self) -> SeatSet {
        self.ready_by = None;
        self.seats.seats_where(|seat| !seat.has_joined && !seat.has_arrived)
    }

    /// Whether the seat is away, and has not been for long enough to forfeit.
    pub fn is_in_grace(&self, seat: Seat, now: i64) -> bool {
        let seat = &self.seats[seat];
        !seat.is_present() && now < seat.grace_from + i64::from(self.grace_ms)
    }

    /// Whether players are still in the match, and none of them is connected.
    pub fn is_deserted(&self) -> bool {
        self.deserted_since().is_some()
    }

    /// When a deserted match is to be abandoned, which is when the last player's grace runs out.
    pub fn abandon_at(&self) -> Option<i64> {
        if self.ready_by.is_some() {
            // Until the first clock starts, a player who is away is dealt with as a no-show.
            return None;
        }
        Some(self.deserted_since()? + i64::from(self.grace_ms))
    }

    /// Starts every grace again, and the wait for Ready if it is not over.
    pub fn restart_clocks(&mut self, now: i64) {
        if self.ready_by.is_some() {
            self.ready_by = Some(now + i64::from(self.ready_ms));
        }
        self.last_departure_at = now;
        for seat in self.seats.values_mut() {
            seat.grace_from = now;
        }
    }

    fn deserted_since(&self) -> Option<i64> {
        let players = self.seats.values().filter(|seat| !seat.is_bot && !seat.has_departed);
        if players.clone().any(SeatPresence::is_present) {
            return None;
        }
        players.map(|seat| seat.grace_from.max(self.last_departure_at)).max()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const NORTH: Seat = Seat::PAIR[0];
    const SOUTH: Seat = Seat::PAIR[1];

    fn opened(logged: LoggedPresence) -> Presence {
        Presence::new(
            SeatSet::PAIR,
            logged,
            &Clocks { ready_ms: 300, grace_ms: 900, ..Clocks::STANDARD },
            0,
        )
    }

    fn hello(instance_id: u64, attempt: u32) -> wire::Hello {
        wire::Hello { instance_id, attempt, ..Default::default() }
    }

    /// A match in mid-play, with each seat held by the socket of its own number.
    fn seated() -> Presence {
        let mut presence = opened(LoggedPresence { has_begun: true, ..Default::default() });
        presence.join(NORTH, SocketId(0), &hello(1, 1));
        presence.join(SOUTH, SocketId(1), &hello(2, 5));
        presence
    }

    #[test]
    fn a_no_show_has_neither_joined_nor_read_its_state_nor_played() {
        let no_shows = |have_played, act: fn(&mut Presence)| {
            let mut presence = opened(LoggedPresence { have_played, ..Default::default() });
            act(&mut presence);
            presence.end_ready_wait()
        };
        let south = SeatSet::only(SOUTH);
        assert_eq!(no_shows(SeatSet::EMPTY, |_| {}), south.with(NORTH));
        assert_eq!(no_shows(SeatSet::only(NORTH), |_| {}), south);
        assert_eq!(no_shows(SeatSet::EMPTY, |it| _ = it.mark_arrived(NORTH)), south);
        assert_eq!(
            no_shows(SeatSet::EMPTY, |it| _ = it.join(NORTH, SocketId(0), &hello(1, 1))),
            south
        );
    }

    #[test]
    fn the_wait_for_ready_ends_with_the_last_player_and_needs_no_bot() {
        let mut presence =
            opened(LoggedPresence { bots: SeatSet::only(SOUTH), ..Default::default() });
        presence.end_ready_wait_if_all_ready();
        assert_eq!((presence.ready_by(), presence.abandon_at()), (Some(300), None));

        presence.mark_ready(NORTH);
        presence.end_ready_wait_if_all_ready();
        assert_eq!((presence.ready_by(), presence.abandon_at()), (None, Some(900)));
    }

    #[test]
    fn a_match_is_abandoned_when_the_last_leavers_grace_runs_out() {
        let mut presence = seated();
        presence.leave(NORTH, SocketId(0), 100);
        assert!(presence.is_in_grace(NORTH, 999) && !presence.is_in_grace(NORTH, 1_000));
        assert!(!presence.is_in_grace(SOUTH, 0) && !presence.is_deserted());

        presence.leave(SOUTH, SocketId(1), 500);
        assert_eq!(presence.abandon_at(), Some(1_400));
    }

    #[test]
    fn a_match_between_bots_is_never_deserted() {
        let bots = SeatSet::only(NORTH).with(SOUTH);
        assert!(!opened(LoggedPresence { bots, ..Default::default() }).is_deserted());
    }

    #[test]
    fn a_replaced_socket_leaves_without_vacating_the_seat() {
        let mut presence = seated();
        assert_eq!(presence.join(NORTH, SocketId(7), &hello(1, 2)), Some(SocketId(0)));
        presence.leave(NORTH, SocketId(0), 100);
        assert_eq!(presence.socket(NORTH), Some(SocketId(7)));
    }

    #[test]
    fn only_an_earlier_attempt_of_the_same_client_is_superseded() {
        let hellos = [hello(2, 4), hello(2, 5), hello(3, 0)];
        assert_eq!(hellos.map(|it| seated().is_superseded(SOUTH, &it)), [true, false, false]);
    }

    #[test]
    fn a_restart_renews_each_grace_and_only_a_wait_that_is_not_over() {
        let (mut waiting, mut playing) = (opened(LoggedPresence::default()), seated());
        playing.leave(NORTH, SocketId(0), 0);
        waiting.restart_clocks(5_000);
        playing.restart_clocks(5_000);

        assert_eq!((waiting.ready_by(), playing.ready_by()), (Some(5_300), None));
        assert!(playing.is_in_grace(NORTH, 5_899));
    }

    #[test]
    fn an_offer_of_a_rematch_lapses_when_its_player_leaves() {
        let mut presence = seated();
        assert!(!presence.offer_rematch(NORTH));
        presence.leave(NORTH, SocketId(0), 0);
        assert!(!presence.offer_rematch(SOUTH));
        assert!(presence.offer_rematch(NORTH));
    }
}
