//! A node: the driver of the real `Hosting` and `WriterQueue`, as `backend/server/src/hosting` is in
//! production. It carries out their actions, and decides nothing.

use std::collections::BTreeMap;

use carom_hosting::{
    Action, Event, Hosting, Load, LoadError, LoadFacts, LoadPurpose, NodeConfig, Reply, Request,
    WriterQueue,
};
use carom_log::{Entry, writer};
use carom_referee::{Host, Referee};
use carom_rules::Meter;
use uuid::Uuid;

use crate::{
    calls::{Call, CallResult},
    hosted_match::HostedMatch,
    promises::{ONE_REFEREE, REPLAYS},
    world::{Happening, World},
};

pub struct Node {
    pub id: Uuid,
    pub engine_version: u32,
    skew_ms: i64,
    /// The process has ended, and none has taken its place yet.
    pub is_down: bool,
    pub frozen_until: i64,
    /// Until when this node alone cannot reach the database.
    pub cut_off_until: i64,
    /// Its callers are sockets.
    pub hosting: Hosting<usize>,
    pub writer: WriterQueue,
    pub matches: BTreeMap<Uuid, HostedMatch>,
    /// For each match: the length of the log that its latest load read, the last failover then, and when.
    latest_loads: BTreeMap<Uuid, (usize, Option<i64>, i64)>,
    awaits_flush: bool,
    has_given_up_flush: bool,
    wake_at: i64,
}

impl Node {
    /// The world's time, by this node's clock.
    pub fn clock(&self, now: i64) -> i64 {
        now + self.skew_ms
    }
}

impl World {
    /// Starts a node in the place `node`. One that was there is gone, with its memory and its sockets.
    pub fn start_node(&mut self, node: usize) {
        let most_ms = self.slow.as_ref().map_or(3_000, |slow| slow.skew_ms);
        let (id, skew_ms) =
            (Uuid::from_u128(self.dice.word().into()), self.dice.between(-most_ms, most_ms));
        let (now, engine_version) = (self.now + skew_ms, self.draw_engine_version());
        let config = NodeConfig {
            node_id: id,
            engine_version,
            max_matches: self.trouble.max_matches,
            file_limit: 1_000,
        };
        let primary = self.database.renew(id, node.to_string(), self.now).primary;
        let new = Node {
            id,
            engine_version,
            skew_ms,
            is_down: false,
            frozen_until: 0,
            cut_off_until: 0,
            hosting: Hosting::new(config, primary, now, now),
            writer: WriterQueue::new(self.dice.pick(&[0, 10, 20]), 1, now),
            matches: BTreeMap::new(),
            latest_loads: BTreeMap::new(),
            awaits_flush: false,
            has_given_up_flush: false,
            wake_at: self.now,
        };
        self.after(0, Happening::WakeNode(id));
        if node == self.nodes.len() {
            return self.nodes.push(new);
        }
        let old_id = std::mem::replace(&mut self.nodes[node], new).id;
        self.close_sockets_of(old_id);
    }

    pub fn wake_node(&mut self, node: usize) {
        let this = &mut self.nodes[node];
        if self.now < this.wake_at {
            return;
        }
        let now = this.clock(self.now);
        this.wake_at = i64::MAX;
        this.hosting.handle_wake(now);
        let due = this.matches.iter().filter(|(_, hosted)| hosted.referee.wake_at() <= now);
        for match_id in due.map(|(id, _)| *id).collect::<Vec<_>>() {
            self.drive(node, match_id, Referee::handle_wake);
        }
        self.commit_if_due(node);
    }

    pub fn handle_call_result(&mut self, node: usize, result: CallResult) {
        let reply = match result {
            CallResult::Log(reply) => return self.handle_commit_reply(node, reply),
            CallResult::Hosting(reply) => reply,
            CallResult::Entries { load, entries, facts, read_at } => {
                self.replay(node, load, &entries, &facts, read_at)
            }
        };
        let now = self.nodes[node].clock(self.now);
        self.nodes[node].hosting.handle_reply(reply, now);
    }

    /// Follows every input of a node: carries out what hosting asks for, and sets the node's timer.
    pub fn run_node(&mut self, node: usize) {
        loop {
            let this = &mut self.nodes[node];
            if this.is_down {
                return;
            } else if let Some(action) = this.hosting.poll_action() {
                self.carry_out(node, action);
            } else if this.awaits_flush && this.writer.is_flushed() {
                this.awaits_flush = false;
                this.hosting.handle_reply(Reply::Flushed, this.clock(self.now));
            } else {
                break;
            }
        }
        let this = &mut self.nodes[node];
        // A stopping node drops its matches' alarms.
        let alarms = this.matches.values().map(|hosted| hosted.referee.wake_at());
        let first_alarm = if this.hosting.is_serving() { alarms.min() } else { None };
        let wakes = [first_alarm, this.hosting.wake_at(), this.writer.due_at()];
        let Some(at) = wakes.into_iter().flatten().min() else { return };
        // The timer is a little late, so that other inputs can come between a command and its step.
        let at = at.saturating_sub(this.skew_ms).max(self.now + 1);
        if at < this.wake_at {
            this.wake_at = at;
            let node_id = this.id;
            self.after(at - self.now, Happening::WakeNode(node_id));
        }
    }

    fn carry_out(&mut self, node: usize, action: Action<usize>) {
        match action {
            Action::Request(Request::Flush) => self.nodes[node].awaits_flush = true,
            Action::Request(Request::ProbePeers(urls)) => self.probe_peers(node, &urls),
            Action::Request(request) => {
                if request == Request::Release && !self.nodes[node].has_given_up_flush {
                    self.check_drained(node);
                }
                self.call_database(node, Call::Hosting(request));
            }
            Action::Start { match_id, referee } => {
                self.tell(format_args!("node {node} starts match {}", match_id.as_u128()));
                self.check_version(node, match_id);
                let (length, timeline_changed_at, read_at) =
                    self.nodes[node].latest_loads[&match_id];
                self.note_match_moved(match_id, read_at);
                let this = &mut self.nodes[node];
                let predates_failover = timeline_changed_at != self.database.timeline_changed_at;
                let mut hosted = HostedMatch::new(*referee, length, predates_failover);
                if let Some(most) = self.trouble.direct_work {
                    hosted.referee.limit_direct_work(most);
                }
                if this.matches.insert(match_id, hosted).is_some() {
                    self.fail(format!("{ONE_REFEREE}: node {node} started a second"));
                }
                self.drive(node, match_id, Referee::handle_wake);
            }
            Action::SetOutage { match_id, outage } => {
                self.drive(node, match_id, |referee, now| referee.handle_outage(outage, now));
            }
            Action::Close { match_id, bye } => {
                self.update(node, match_id, |referee, _| referee.close(&bye));
            }
            Action::Answer { caller, location } => self.handle_location(node, caller, location),
            Action::ClosePort => self.finish_stop(node),
            Action::Report(event) => self.note_event(node, &event),
        }
    }

    /// The node sends its clients away, exits, and is replaced, as in a rolling deploy.
    fn finish_stop(&mut self, node: usize) {
        self.count("drains");
        self.nodes[node].hosting.handle_port_closed();
        while let Some(action) = self.nodes[node].hosting.poll_action() {
            self.carry_out(node, action);
        }
        self.stop_relays_of(self.nodes[node].id);
        self.replace_node(node);
    }

    fn note_event(&mut self, node: usize, event: &Event) {
        self.tell(format_args!("node {node} reports {event:?}"));
        self.nodes[node].has_given_up_flush |= *event == Event::FlushTimedOut;
        self.count(match event {
            Event::Broke { .. } | Event::DoesNotReplay { .. } => "strikes",
            Event::Aborted(_) => "aborts",
            Event::ForceAborted(_) => "forced aborts",
            Event::TooNew { .. } => "matches that were too new",
            Event::Lost(_) => "lost matches",
            Event::CutOff => "nodes that were cut off",
            Event::TurnedAway => "full nodes",
            Event::FlushTimedOut => "drains that timed out",
            _ => return,
        });
    }

    fn replay(
        &mut self,
        node: usize,
        load: Load,
        entries: &[Entry],
        facts: &LoadFacts,
        read_at: i64,
    ) -> Reply {
        let match_id = load.match_id;
        if let Err(too_new) = self.check_ruleset(node, match_id) {
            return Reply::Loaded(match_id, Err(too_new));
        }
        if load.purpose != LoadPurpose::ShowEnded && self.replay_breaks(node, match_id) {
            return Reply::Loaded(match_id, Err(LoadError::DoesNotReplay("planted".into())));
        }
        let this = &mut self.nodes[node];
        this.latest_loads.insert(match_id, (entries.len(), facts.timeline_changed_at, read_at));
        let host =
            Host { node_id: this.id, signer: self.signer.clone(), entropy: self.dice.bytes() };
        let now = this.clock(self.now);
        let loaded = load.ruleset_hash(entries).and_then(|_| {
            load.open(self.ruleset.clone(), entries, facts, host, now, &Meter::unlimited())
        });
        if let Err(LoadError::DoesNotReplay(why)) = &loaded {
            self.fail(format!("{REPLAYS}: a takeover cannot replay the log: {why}"));
        }
        Reply::Loaded(match_id, loaded)
    }

    fn commit_if_due(&mut self, node: usize) {
        let now = self.nodes[node].clock(self.now);
        if self.nodes[node].writer.due_at().is_none_or(|at| at > now) {
            return;
        }
        for match_id in self.nodes[node].writer.take_listed().concat() {
            self.push_entries(node, match_id);
        }
        if let Some(request) = self.nodes[node].writer.next_request(now) {
            self.call_database(node, Call::Log(request));
        }
    }

    fn handle_commit_reply(&mut self, node: usize, reply: writer::Reply) {
        let now = self.nodes[node].clock(self.now);
        let outcomes = self.nodes[node].writer.handle_reply(reply, now);
        for failed in outcomes.failed {
            self.note_failed_append(failed);
            self.nodes[node].hosting.handle_failed_append(failed, now);
        }
        for (match_id, head) in outcomes.committed {
            self.update(node, match_id, |referee, now| referee.handle_committed(head, now));
        }
    }
}
