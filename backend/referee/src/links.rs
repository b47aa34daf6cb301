//! Measuring every link of a match, and the allowance that each seat gets from its own.

use carom_protocol as wire;
use carom_rules::{PerSeat, Seat, SeatSet};

use crate::{Link, SocketId};

#[derive(Debug)]
pub(crate) struct Links {
    /// Secret randomness, for ping nonces.
    key: [u8; 32],
    max_command_delay_ms: u32,
    /// Sorted by socket. A map's first node would take several times the memory of two links.
    links: Vec<(SocketId, Link)>,
    /// A seat keeps its allowance from one socket to the next, until the new link is measured.
    allowances_ms: PerSeat<u32>,
    /// The seats whose players have left, and whom nobody waits for.
    departed: SeatSet,
}

impl Links {
    /// A bot has no link and so no allowance. A player gets the largest until their link is measured.
    pub fn new(key: [u8; 32], max_command_delay_ms: u32, seats: SeatSet, bots: SeatSet) -> Self {
        let allowances_ms =
            PerSeat::from_fn(
                seats,
                |seat| if bots.contains(seat) { 0 } else { max_command_delay_ms },
            );
        Self {
            key,
            max_command_delay_ms,
            links: Vec::new(),
            allowances_ms,
            departed: SeatSet::EMPTY,
        }
    }

    /// How long before its arrival each seat's command may have been sent.
    pub fn allowances_ms(&self) -> &PerSeat<u32> {
        &self.allowances_ms
    }

    /// The seat's player has left the match, so the link no longer counts even if it stays open.
    pub fn drop_allowance(&mut self, seat: Seat) {
        self.departed.insert(seat);
        self.allowances_ms[seat] = 0;
    }

    pub fn open(&mut self, socket: SocketId, now: i64) {
        let index = self.links.partition_point(|(other, _)| *other < socket);
        self.links.reserve_exact(1);
        self.links.insert(index, (socket, Link::new(self.key, socket.0, now)));
    }

    pub fn close(&mut self, socket: SocketId) {
        self.links.retain(|(other, _)| *other != socket);
    }

    pub fn ping_at_once(&mut self, socket: SocketId, now: i64) {
        if let Some(link) = self.link_mut(socket) {
            link.ping_at_once(now);
        }
    }

    /// Any frame arrived on the socket.
    pub fn handle_heard(&mut self, socket: SocketId, now: i64) {
        if let Some(link) = self.link_mut(socket) {
            link.handle_heard(now);
        }
    }

    /// `seat` is the socket's own, or `None` for a spectator's.
    pub fn handle_pong(&mut self, socket: SocketId, seat: Option<Seat>, nonce: u64, now: i64) {
        let most_ms = self.max_command_delay_ms;
        let Some(link) = self.link_mut(socket) else { return };
        link.handle_pong(nonce, now);
        if let (Some(seat), Some(allowance_ms)) = (seat, link.allowance_ms(most_ms))
            && !self.departed.contains(seat)
        {
            self.allowances_ms[seat] = allowance_ms;
        }
    }

    /// Hands each ping that is due to `send`, and returns the sockets that have been silent too long.
    pub fn poll(&mut self, now: i64, mut send: impl FnMut(SocketId, wire::Ping)) -> Vec<SocketId> {
        let mut silent = Vec::new();
        for (socket, link) in &mut self.links {
            if link.is_silent(now) {
                silent.push(*socket);
            } else if let Some(ping) = link.poll_ping(now) {
                send(*socket, ping);
            }
        }
        silent
    }

    /// For each link, when [`Self::poll`] next has something to do.
    pub fn wake_times(&self) -> impl Iterator<Item = i64> {
        self.links.iter().map(|(_, link)| link.wake_at())
    }

    /// Counts every link's silence from now, since a node that stood still could hear nothing.
    pub fn restart_clocks(&mut self, now: i64) {
        for (_, link) in &mut self.links {
            link.handle_heard(now);
        }
    }

    fn link_mut(&mut self, socket: SocketId) -> Option<&mut Link> {
        let index = self.links.binary_search_by_key(&socket, |(socket, _)| *socket).ok()?;
        Some(&mut self.links[index].1)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::limits::SILENCE_MS;

    const NORTH: Seat = Seat::PAIR[0];
    const SOUTH: Seat = Seat::PAIR[1];

    fn against_a_bot() -> Links {
        Links::new([7; 32], 120, SeatSet::PAIR, SeatSet::only(SOUTH))
    }

    /// Opens a socket, and answers its first ping after `trip_ms`.
    fn measure(links: &mut Links, socket: SocketId, seat: Option<Seat>, trip_ms: i64) {
        links.open(socket, 0);
        let mut pings = Vec::new();
        links.poll(0, |to, ping| pings.push((to, ping.nonce)));
        let [(to, nonce)] = pings[..] else { panic!("only the new link is due: {pings:?}") };
        links.handle_pong(to, seat, nonce, trip_ms);
    }

    #[test]
    fn a_player_has_the_largest_allowance_until_measured_and_a_bot_has_none() {
        let mut links = against_a_bot();
        measure(&mut links, SocketId(9), None, 10);
        assert_eq!([NORTH, SOUTH].map(|seat| links.allowances_ms()[seat]), [120, 0]);

        measure(&mut links, SocketId(1), Some(NORTH), 80);
        assert_eq!([NORTH, SOUTH].map(|seat| links.allowances_ms()[seat]), [40, 0]);
    }

    #[test]
    fn a_seat_keeps_its_allowance_until_its_next_socket_is_measured() {
        let mut links = against_a_bot();
        measure(&mut links, SocketId(1), Some(NORTH), 80);
        links.close(SocketId(1));
        links.open(SocketId(2), 0);
        links.handle_pong(SocketId(2), Some(NORTH), 12_345, 1);
        assert_eq!(links.allowances_ms()[NORTH], 40);

        links.close(SocketId(2));
        measure(&mut links, SocketId(3), Some(NORTH), 20);
        assert_eq!(links.allowances_ms()[NORTH], 10);
    }

    #[test]
    fn a_silent_link_is_reported_in_place_of_a_ping_unless_the_node_stood_still() {
        let mut links = against_a_bot();
        for socket in [3, 1, 2] {
            links.open(SocketId(socket), 0);
        }
        links.handle_heard(SocketId(2), 1);
        let mut pinged = Vec::new();
        assert_eq!(links.poll(SILENCE_MS, |to, _| pinged.push(to)), [SocketId(1), SocketId(3)]);
        assert_eq!(pinged, [SocketId(2)]);

        links.restart_clocks(SILENCE_MS);
        assert_eq!(links.poll(SILENCE_MS + 1, |_, _| {}), []);
    }
}
