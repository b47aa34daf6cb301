//! A node: what the server crate does around its referees and its writer, with no I/O.

use std::collections::BTreeMap;

use carom_log::writer::{CommitOutcome, Reply, Request, Writer};
use carom_protocol::{Bye, ByeReason, ClientFrame, Hello, client_frame::Kind, server_frame};
use carom_referee::{Host, Output, Referee, SocketId};
use carom_rules::{Seat, Viewer};
use uuid::Uuid;

use crate::{
    database::LEASE_MS,
    dice::Dice,
    promises::ANSWERED_AT_ONCE,
    trouble::Planted,
    world::{Happening, World},
};

pub struct Node {
    pub id: Uuid,
    pub frozen_until: i64,
    skew_ms: i64,
    pub referees: BTreeMap<Uuid, Referee>,
    writer: Writer,
    renewed_at: i64,
    unbroken_since: i64,
    wake_at: i64,
}

impl Node {
    pub fn new(dice: &mut Dice, now: i64) -> Self {
        Self {
            id: Uuid::from_u128(dice.word().into()),
            frozen_until: 0,
            skew_ms: dice.between(-3_000, 3_000),
            referees: BTreeMap::new(),
            writer: Writer::new(10),
            renewed_at: now,
            unbroken_since: now,
            wake_at: i64::MAX,
        }
    }
}

impl World {
    pub fn crash(&mut self, node: usize) {
        self.count("crashes");
        self.nodes[node] = Node::new(&mut self.dice, self.now);
        self.database.leases.insert(self.nodes[node].id, self.now + LEASE_MS);
        for socket in 0..self.sockets.len() {
            if self.sockets[socket].node == node {
                self.close(socket);
            }
        }
    }

    /// Once a second: renews the lease, lets go of what is lost, and adopts what nobody runs.
    pub fn renew(&mut self, node: usize) {
        let (now, away) = (self.now, self.now < self.database.down_until);
        let this = &mut self.nodes[node];
        if away || now - this.renewed_at >= LEASE_MS {
            this.unbroken_since = now;
        }
        if !away {
            this.renewed_at = now;
            self.database.leases.insert(this.id, now + LEASE_MS);
        }
        let (id, outage) = (this.id, now - this.renewed_at >= 2_500);
        for match_id in self.database.matches.keys().copied().collect::<Vec<_>>() {
            self.drive(node, match_id, |referee, now| referee.handle_outage(outage, now));
            let row = &self.database.matches[&match_id];
            let seems_live = self.nodes[node]
                .referees
                .get(&match_id)
                .is_some_and(|referee| referee.outcome().is_none());
            // A stale owner is slow to ask, so that the fence has work to do.
            if !away && seems_live && row.owner != Some(id) && self.dice.percent(30) {
                self.lose(node, match_id);
            } else if !seems_live && !row.has_ended() && row.owner.is_some() {
                self.locate(node, match_id);
            }
        }
    }

    /// A frame, or the socket's close.
    pub fn node_hears(&mut self, socket: usize, frame: Option<ClientFrame>) {
        let (node, id) = (self.sockets[socket].node, SocketId(socket as u64));
        let (match_id, seat) = self.clients[self.sockets[socket].client].place();
        match frame {
            None => self.drive(node, match_id, |referee, now| referee.handle_leave(id, now)),
            Some(frame) if self.sockets[socket].joined => {
                self.take_frame(node, match_id, seat, socket, frame)
            }
            Some(ClientFrame { kind: Some(Kind::Hello(hello)) }) if !self.sockets[socket].dead => {
                self.greet(socket, hello)
            }
            Some(_) => {}
        }
    }

    fn greet(&mut self, socket: usize, hello: Hello) {
        let (node, client) = (self.sockets[socket].node, self.sockets[socket].client);
        let (match_id, player) = (self.clients[client].place().0, self.clients[client].player);
        match self.locate(node, match_id) {
            Some(owner)
                if self.now >= self.nodes[owner].frozen_until
                    && self.locate(owner, match_id) == Some(owner) =>
            {
                (self.sockets[socket].node, self.sockets[socket].joined) = (owner, true);
                self.drive(owner, match_id, |referee, now| {
                    referee.handle_join(SocketId(socket as u64), player, &hello, now)
                });
            }
            _ => {
                self.send_down(socket, Bye::new(ByeReason::Reconnect, "").into());
                self.close(socket);
            }
        }
    }

    fn take_frame(
        &mut self,
        node: usize,
        match_id: Uuid,
        seat: Seat,
        socket: usize,
        mut frame: ClientFrame,
    ) {
        let is_command = matches!(frame.kind, Some(Kind::Command(_)));
        let runs_repeats = self.planted == Some(Planted::RunsRepeats);
        self.answered = false;
        self.drive(node, match_id, |referee, now| {
            if let (Some(Kind::Command(command)), true) = (&mut frame.kind, runs_repeats) {
                let next = referee
                    .state_for(Viewer::Seat(seat), None, now)
                    .snapshot
                    .unwrap()
                    .next_sequence_id;
                command.sequence_id = command.sequence_id.max(next);
            }
            referee.handle_frame(SocketId(socket as u64), frame, now);
        });
        if is_command && !self.answered && !self.sockets[socket].dead {
            self.fail(format!("{ANSWERED_AT_ONCE}: a command on socket {socket} got no answer"));
        }
    }

    /// The node that runs the match, which is this one if it has the right to take it.
    fn locate(&mut self, node: usize, match_id: Uuid) -> Option<usize> {
        let this = &self.nodes[node];
        let (runs_it, lease_holds) =
            (this.referees.contains_key(&match_id), self.now - this.renewed_at < LEASE_MS);
        if !lease_holds || (!runs_it && self.now < self.database.down_until) {
            return None;
        }
        if runs_it {
            let row = &self.database.matches[&match_id];
            if row.owner == Some(this.id) || this.referees[&match_id].outcome().is_some() {
                return Some(node);
            }
            self.lose(node, match_id);
        }
        let this = &self.nodes[node];
        let holder =
            self.database.leaseholder(match_id, self.now).filter(|holder| *holder != this.id);
        let row = self.database.matches.get_mut(&match_id).unwrap();
        if !row.has_ended() {
            if let Some(holder) = holder {
                return self.nodes.iter().position(|node| node.id == holder);
            }
            if row.owner.is_some_and(|owner| owner != this.id)
                && self.now - this.unbroken_since < LEASE_MS
            {
                return None;
            }
            row.owner = Some(this.id);
        }
        let host =
            Host { node_id: this.id, signer: self.signer.clone(), entropy: self.dice.bytes() };
        match Referee::open(self.ruleset.clone(), &row.entries, host, self.now + this.skew_ms) {
            Ok(referee) => drop(self.nodes[node].referees.insert(match_id, referee)),
            Err(bad) => self.fail(format!("a takeover cannot replay the log: {bad}")),
        }
        self.tell(format_args!("node {node} opens match {}", match_id.as_u128()));
        self.drive(node, match_id, Referee::handle_wake);
        Some(node)
    }

    fn lose(&mut self, node: usize, match_id: Uuid) {
        self.drive(node, match_id, |referee, _| referee.close(&Bye::new(ByeReason::Reconnect, "")));
    }

    pub fn wake_node(&mut self, node: usize) {
        let this = &mut self.nodes[node];
        if self.now < this.wake_at {
            return;
        }
        this.wake_at = i64::MAX;
        for match_id in this.referees.keys().copied().collect::<Vec<_>>() {
            self.drive(node, match_id, Referee::handle_wake);
        }
        self.write(node);
    }

    fn drive(&mut self, node: usize, match_id: Uuid, input: impl FnOnce(&mut Referee, i64)) {
        let this = &mut self.nodes[node];
        let now = self.now + this.skew_ms;
        let Some(referee) = this.referees.get_mut(&match_id) else { return };
        input(referee, now);
        // A node fetches entries when it suits it, so other inputs may come first.
        while referee.has_entries()
            && self.dice.percent(50)
            && let Some(append) = referee.take_append()
        {
            if self.planted == Some(Planted::ShowsBeforeCommit) {
                referee.handle_committed(append.head(), now);
            }
            this.writer.push(append);
        }
        let outputs: Vec<Output> = std::iter::from_fn(|| referee.poll_output()).collect();
        if referee.is_closed() {
            this.referees.remove(&match_id);
        }
        for output in outputs {
            match output {
                Output::Send { socket, frame } => {
                    use server_frame::Kind::{Ack, Awaited, Refused};
                    let frame = frame.decode();
                    self.answered |= matches!(frame.kind, Some(Ack(_) | Awaited(_) | Refused(_)));
                    self.check_stored(socket.0 as usize, &frame);
                    self.send_down(socket.0 as usize, frame);
                }
                Output::Close { socket, bye } => {
                    self.send_down(socket.0 as usize, bye.into());
                    self.close(socket.0 as usize);
                }
                _ => {}
            }
        }
        self.write(node);
    }

    /// Sends the writer's next request, and sets the node's timer.
    fn write(&mut self, node: usize) {
        let Node { id, skew_ms, .. } = self.nodes[node];
        if let Some(request) = self.nodes[node].writer.next_request(self.now + skew_ms) {
            let takes_ms = self.dice.between(1, 12);
            if self.dice.percent(self.trouble.weather.hide_commit) {
                self.count("hidden commits");
                let runs_after_ms = self.dice.pick(&[None, Some(1), Some(150), Some(6_000)]);
                runs_after_ms.inspect(|&ms| {
                    self.after(ms, Happening::Execute { node_id: id, request, replies: false })
                });
                self.after(takes_ms, Happening::Reply { node_id: id, reply: Reply::Unknown });
            } else {
                self.after(takes_ms, Happening::Execute { node_id: id, request, replies: true });
            }
        }
        let this = &mut self.nodes[node];
        let fetch_at =
            this.referees.values().any(Referee::has_entries).then_some(self.now + skew_ms + 3);
        let wakes = this
            .referees
            .values()
            .map(Referee::wake_at)
            .chain(this.writer.wake_at())
            .chain(fetch_at);
        if let Some(at) = wakes
            .min()
            .map(|at| at.saturating_sub(skew_ms).max(self.now))
            .filter(|at| *at < this.wake_at)
        {
            this.wake_at = at;
            self.after(at - self.now, Happening::WakeNode(node));
        }
    }

    pub fn execute(&mut self, node_id: Uuid, request: &Request, replies: bool) {
        let away = self.now < self.database.down_until;
        let reply = if away { Reply::Unknown } else { self.database.execute(node_id, request) };
        if replies {
            self.after(1, Happening::Reply { node_id, reply });
        }
    }

    pub fn take_reply(&mut self, node: usize, reply: Reply) {
        let this = &mut self.nodes[node];
        for (match_id, verdict) in this.writer.handle_reply(reply, self.now + this.skew_ms) {
            match verdict {
                CommitOutcome::Committed(head) => {
                    self.drive(node, match_id, |referee, now| referee.handle_committed(head, now))
                }
                CommitOutcome::Lost | CommitOutcome::Unwritable => {
                    self.count("fenced appends");
                    self.lose(node, match_id);
                }
            }
        }
        self.write(node);
    }
}
