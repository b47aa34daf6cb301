//! One match in a node's memory: giving its referee inputs, and carrying out its outputs.

use carom_protocol::server_frame::Kind::{Ack, Awaited, Refused};
use carom_referee::{Computed, Output, Referee};
use carom_rules::{Meter, limits::MAX_SEATS};
use uuid::Uuid;

use crate::{
    trouble::Planted,
    world::{Happening, World},
};

pub struct HostedMatch {
    pub referee: Referee,
    is_listed: bool,
    /// The length of the log that this copy was loaded from.
    pub loaded_entries: usize,
    /// For each seat, the last sequence id that this copy has acknowledged.
    pub acked: [u32; MAX_SEATS],
    pub bots_are_thinking: bool,
    /// Whether the database has failed over since this copy's entries were read.
    pub predates_failover: bool,
    /// What the jobs that are out will bring back, and when.
    jobs: Vec<(i64, Computed)>,
}

impl HostedMatch {
    pub fn new(referee: Referee, loaded_entries: usize, predates_failover: bool) -> Self {
        Self {
            referee,
            is_listed: false,
            loaded_entries,
            acked: [0; MAX_SEATS],
            bots_are_thinking: false,
            predates_failover,
            jobs: Vec::new(),
        }
    }
}

impl World {
    /// Gives the referee an input, which a stopping node drops.
    pub fn drive(&mut self, node: usize, match_id: Uuid, input: impl FnOnce(&mut Referee, i64)) {
        let is_serving = self.nodes[node].hosting.is_serving();
        self.update(node, match_id, |referee, now| {
            if is_serving {
                input(referee, now);
            }
        });
    }

    pub fn update(&mut self, node: usize, match_id: Uuid, change: impl FnOnce(&mut Referee, i64)) {
        let this = &mut self.nodes[node];
        let now = this.clock(self.now);
        let Some(hosted) = this.matches.get_mut(&match_id) else { return };
        change(&mut hosted.referee, now);
        let mut must_push = false;
        if hosted.referee.has_entries() && !hosted.is_listed {
            // With so few matches a worker's list is never full, so chance stands in for that.
            hosted.is_listed = self.dice.percent(80) && this.writer.list(0, match_id);
            must_push = !hosted.is_listed;
        }
        if hosted.referee.outcome().is_some() {
            this.hosting.handle_match_ended(match_id);
        }
        let outputs: Vec<Output> = std::iter::from_fn(|| hosted.referee.poll_output()).collect();
        let (node_id, mut jobs_ms) = (this.id, Vec::new());
        while let Some(job) = hosted.referee.poll_job() {
            let longest_ms = self.dice.pick(&[5, 50, 400]);
            let takes_ms = self.dice.between(0, longest_ms);
            hosted.jobs.push((self.now + takes_ms, job.run(&Meter::unlimited()).unwrap()));
            jobs_ms.push(takes_ms);
        }
        let bots_start = !hosted.referee.bots_to_move().is_empty()
            && !std::mem::replace(&mut hosted.bots_are_thinking, true);
        if hosted.referee.is_closed() {
            this.hosting.handle_match_closed(match_id);
            this.matches.remove(&match_id);
        }
        if bots_start {
            let thinks_ms = self.dice.between(1, 300);
            self.after(thinks_ms, Happening::BotsMove(node_id, match_id));
        }
        for takes_ms in jobs_ms {
            self.count("jobs");
            self.after(takes_ms, Happening::JobReturns(node_id, match_id));
        }
        outputs.into_iter().for_each(|output| self.send_output(node, match_id, output));
        if must_push {
            self.push_entries(node, match_id);
        }
    }

    /// A copy of the match that was loaded since the job went out has nothing due.
    pub fn return_job(&mut self, node: usize, match_id: Uuid) {
        let Some(hosted) = self.nodes[node].matches.get_mut(&match_id) else { return };
        if let Some(index) = hosted.jobs.iter().position(|(due_at, _)| *due_at <= self.now) {
            let (_, computed) = hosted.jobs.remove(index);
            self.drive(node, match_id, |referee, now| referee.handle_computed(computed, 0, now));
        }
    }

    pub fn push_entries(&mut self, node: usize, match_id: Uuid) {
        let this = &mut self.nodes[node];
        let Some(hosted) = this.matches.get_mut(&match_id) else { return };
        hosted.is_listed = false;
        let append = if hosted.referee.has_entries() {
            hosted.referee.run_steps_and_take_append()
        } else {
            None
        };
        let head = append.as_ref().map(|append| append.head());
        if let Some(append) = append {
            this.writer.push(append);
        }
        let shows_early = self.planted == Some(Planted::ShowsBeforeCommit);
        self.update(node, match_id, |referee, now| {
            if shows_early && let Some(head) = head {
                referee.handle_committed(head, now);
            }
        });
    }

    fn send_output(&mut self, node: usize, match_id: Uuid, output: Output) {
        match output {
            Output::Send { socket, frame } => {
                let (socket, frame) = (socket.0 as usize, frame.decode());
                self.answered |= matches!(frame.kind, Some(Ack(_) | Awaited(_) | Refused(_)));
                if let (Some(Ack(ack)), Some(hosted)) =
                    (&frame.kind, self.nodes[node].matches.get_mut(&match_id))
                {
                    let seat = self.clients[self.sockets[socket].client].place().1;
                    hosted.acked[seat.index()] = hosted.acked[seat.index()].max(ack.sequence_id);
                }
                self.check_stored(socket, &frame);
                self.send_down(socket, frame);
            }
            Output::Close { socket, bye } => self.hang_up(socket.0 as usize, bye),
            _ => {}
        }
    }
}
