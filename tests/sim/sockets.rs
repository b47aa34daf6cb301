//! A node's end of a socket: the Hello, the search for its match, and then its frames.

use carom_hosting::{LocateError, Location};
use carom_protocol::{Bye, ByeReason, ClientFrame, Hello, Level, client_frame::Kind};
use carom_referee::SocketId;
use carom_rules::Viewer;

use crate::{
    network::Role,
    promises::{ANSWERED_AT_ONCE, ONE_HOP},
    trouble::Planted,
    world::World,
};

impl World {
    /// `None` is the socket's close.
    pub fn node_hears(&mut self, node: usize, socket: usize, frame: Option<ClientFrame>) {
        let match_id = self.clients[self.sockets[socket].client].place().0;
        let this = &mut self.sockets[socket];
        match (&mut this.role, frame) {
            (Role::New, Some(ClientFrame { kind: Some(Kind::Hello(hello)) })) => {
                this.role = Role::Locating { hello: Box::new(hello), unread: Vec::new() };
                let now = self.nodes[node].clock(self.now);
                self.nodes[node].hosting.locate(match_id, socket, this.relayed_for.is_some(), now);
            }
            (Role::New, None) => this.role = Role::Over,
            (Role::New | Role::Over, _) => {}
            (Role::Locating { unread, .. }, frame) => unread.push(frame),
            (&mut Role::Relaying { upstream, .. }, frame) => self.pass_up(upstream, frame),
            (Role::Joined, Some(frame)) => self.give_frame_to_match(node, socket, frame),
            (Role::Joined, None) => {
                this.role = Role::Over;
                if self.planted == Some(Planted::MissesCloses) {
                    return;
                }
                let id = SocketId(socket as u64);
                self.update(node, match_id, |referee, now| referee.handle_leave(id, now));
            }
        }
    }

    pub fn handle_location(
        &mut self,
        node: usize,
        socket: usize,
        location: Result<Location, LocateError>,
    ) {
        let Role::Locating { hello, unread } =
            std::mem::replace(&mut self.sockets[socket].role, Role::Over)
        else {
            return;
        };
        match location {
            Ok(Location::Here(_)) => self.join(node, socket, &hello),
            Ok(Location::There(_)) if self.sockets[socket].relayed_for.is_some() => {
                self.fail(format!("{ONE_HOP}: node {node} would relay a relay"));
            }
            Ok(Location::There(owner)) => self.open_relay(node, socket, &owner, *hello),
            Err(error) => {
                let is_final =
                    matches!(error, LocateError::ForceAborted(_) | LocateError::NoSuchMatch(_));
                let reason = if is_final { ByeReason::NotFound } else { ByeReason::Reconnect };
                self.hang_up(socket, Bye::new(reason, error.to_string()));
            }
        }
        unread.into_iter().for_each(|frame| self.node_hears(node, socket, frame));
    }

    fn join(&mut self, node: usize, socket: usize, hello: &Hello) {
        let client = &self.clients[self.sockets[socket].client];
        let (match_id, player) = (client.place().0, client.player);
        if !self.nodes[node].matches.contains_key(&match_id) {
            return self.hang_up(socket, Bye::new(ByeReason::Reconnect, "The match has closed."));
        }
        self.check_up_to_date(node, match_id);
        self.sockets[socket].role = Role::Joined;
        self.note_join(socket);
        self.update(node, match_id, |referee, now| {
            referee.handle_join(SocketId(socket as u64), player, Level::NEWEST, hello, now);
        });
    }

    fn give_frame_to_match(&mut self, node: usize, socket: usize, mut frame: ClientFrame) {
        let (match_id, seat) = self.clients[self.sockets[socket].client].place();
        let is_command = matches!(frame.kind, Some(Kind::Command(_)));
        let is_serving = self.nodes[node].hosting.is_serving();
        if is_command && is_serving && self.command_panics(match_id) {
            let now = self.nodes[node].clock(self.now);
            let bye = self.nodes[node].hosting.handle_panic(match_id, "planted", now);
            return self.update(node, match_id, |referee, _| referee.close(&bye));
        }
        let runs_repeats = self.planted == Some(Planted::RunsRepeats);
        let hosted = self.nodes[node].matches.get(&match_id);
        if is_command && hosted.is_some_and(|hosted| !hosted.referee.is_caught_up()) {
            self.count("commands behind a job");
        }
        self.answered = false;
        self.drive(node, match_id, |referee, now| {
            if runs_repeats && let Some(Kind::Command(command)) = &mut frame.kind {
                let snapshot = referee.state_for(Viewer::Seat(seat), None, now).snapshot.unwrap();
                command.sequence_id = command.sequence_id.max(snapshot.next_sequence_id);
            }
            referee.handle_frame(SocketId(socket as u64), frame, now);
        });
        if is_command && is_serving && !self.answered && !self.sockets[socket].dead {
            self.fail(format!("{ANSWERED_AT_ONCE}: a command on socket {socket} got no answer"));
        }
    }
}
