//! A node's calls to the database and to other nodes: how long each takes, and how it can fail.

use carom_hosting::{Claimant, DatabaseError, Load, LoadError, LoadFacts, Reply, Request};
use carom_log::{Entry, PARKED_OWNER, writer};
use uuid::Uuid;

use crate::world::{Happening, World};

pub const SLOWEST_CALL_MS: i64 = 600;

pub enum Call {
    Log(writer::Request),
    Hosting(Request),
}

pub enum CallResult {
    Log(writer::Reply),
    Hosting(Reply),
    /// The first half of a load. The node replays the entries when they arrive.
    Entries {
        load: Load,
        entries: Vec<Entry>,
        facts: LoadFacts,
        read_at: i64,
    },
}

impl Call {
    fn only_reads(&self) -> bool {
        use Request::{ListOwned, ListVacant, Load, Whereabouts};
        matches!(
            self,
            Self::Log(writer::Request::Heads(_))
                | Self::Hosting(Whereabouts(_) | Load(_) | ListOwned | ListVacant { .. })
        )
    }

    /// What the node is told when the database does not answer.
    fn failure(&self) -> CallResult {
        let Self::Hosting(request) = self else { return CallResult::Log(writer::Reply::Unknown) };
        let error = DatabaseError("no answer".into());
        CallResult::Hosting(match *request {
            Request::RenewLease => Reply::Renewed(Err(error)),
            Request::Claim { match_id, .. } => Reply::Claimed(match_id, Err(error)),
            Request::Whereabouts(match_id) => Reply::Whereabouts(match_id, Err(error)),
            Request::Load(load) => Reply::Loaded(load.match_id, Err(LoadError::Database(error.0))),
            Request::Disown(match_id) => Reply::Disowned(match_id, Err(error)),
            Request::ForceAbort(match_id) => Reply::ForceAborted(match_id, Err(error)),
            Request::ListOwned => Reply::Owned(Err(error)),
            Request::ListVacant { .. } => Reply::Vacant(Err(error)),
            Request::Release => Reply::Released(Err(error)),
            Request::ProbePeers(_) | Request::Flush => unreachable!("these need no database"),
        })
    }
}

impl World {
    pub fn call_database(&mut self, node: usize, call: Call) {
        let (node_id, weather) = (self.nodes[node].id, self.trouble.weather);
        let timeline = self.database.timeline;
        let slowest_ms = if self.dice.percent(weather.slow_call) { SLOWEST_CALL_MS } else { 12 };
        let takes_ms = self.dice.between(1, slowest_ms);
        if self.now < self.nodes[node].cut_off_until {
            return self.after(takes_ms, Happening::CallReturns(node_id, call.failure()));
        }
        let (chance, counted_as, delays_ms): (_, _, &[_]) = match call {
            Call::Log(_) => {
                (weather.hide_commit, "hidden commits", &[None, Some(1), Some(150), Some(6_000)])
            }
            Call::Hosting(_) => (weather.hide_call, "hidden calls", &[None, Some(1)]),
        };
        if !self.dice.percent(chance) {
            return self.after(
                takes_ms,
                Happening::CallRuns { node, node_id, timeline, call, replies: true },
            );
        }
        self.count(counted_as);
        let failure = call.failure();
        if let Some(ms) = self.dice.pick(delays_ms) {
            self.after(ms, Happening::CallRuns { node, node_id, timeline, call, replies: false });
        }
        self.after(takes_ms, Happening::CallReturns(node_id, failure));
    }

    /// A call reaches the database. The node that made it, in the place `node`, may be gone by now.
    pub fn run_call(
        &mut self,
        node: usize,
        node_id: Uuid,
        timeline: u32,
        call: Call,
        replies: bool,
    ) {
        let result = match call {
            _ if self.database.down.contains(&self.now) => call.failure(),
            _ if timeline != self.database.timeline => call.failure(),
            _ if self.now < self.database.read_only_until && !call.only_reads() => {
                self.count("writes to a read-only primary");
                call.failure()
            }
            Call::Log(request) => CallResult::Log(self.write_log(node_id, &request)),
            Call::Hosting(request) => self.run_statement(node, node_id, request),
        };
        self.note_database_change();
        if replies {
            self.after(1, Happening::CallReturns(node_id, result));
        }
    }

    fn write_log(&mut self, node_id: Uuid, request: &writer::Request) -> writer::Reply {
        let reply = self.database.write_log(node_id, request, self.now);
        if let (writer::Request::Append(batch), writer::Reply::Appended(ids)) = (request, &reply) {
            for append in batch.iter().filter(|append| ids.contains(&append.match_id)) {
                self.check_append(append);
            }
        }
        reply
    }

    fn claim(&mut self, node_id: Uuid, match_id: Uuid, claimant: Claimant) -> bool {
        let row = &self.database.matches[&match_id];
        let old_owner = row.owner.filter(|&owner| owner != PARKED_OWNER);
        let wake_at = row.slow.as_ref().and_then(|slow| slow.wake_at);
        if !self.database.claim(match_id, claimant, self.now) {
            return false;
        }
        self.check_claim(node_id, old_owner);
        if let Some(wake_at) = wake_at {
            self.note_wake(match_id, wake_at);
        } else if self.is_slow(match_id) && old_owner.is_some_and(|owner| owner != node_id) {
            self.count("claims from a dead owner");
        }
        true
    }

    fn run_statement(&mut self, node: usize, node_id: Uuid, request: Request) -> CallResult {
        let (database, now) = (&mut self.database, self.now);
        CallResult::Hosting(match request {
            Request::RenewLease => {
                Reply::Renewed(Ok(database.renew(node_id, node.to_string(), now)))
            }
            Request::Claim { match_id, claimant } => {
                Reply::Claimed(match_id, Ok(self.claim(node_id, match_id, claimant)))
            }
            Request::Whereabouts(id) => Reply::Whereabouts(id, Ok(database.whereabouts(id, now))),
            Request::Load(load) => {
                let entries = database.matches[&load.match_id].entries.clone();
                let slow = database.slow_record(load.match_id, now);
                let facts = LoadFacts { timeline_changed_at: database.timeline_changed_at, slow };
                return CallResult::Entries { load, entries, facts, read_at: now };
            }
            Request::Disown(id) => {
                database.disown(id, node_id);
                Reply::Disowned(id, Ok(()))
            }
            Request::ForceAbort(id) => {
                Reply::ForceAborted(id, Ok(database.force_abort(id, node_id)))
            }
            Request::ListOwned => Reply::Owned(Ok(database.owned_by(node_id))),
            Request::ListVacant { engine_version, .. } => {
                Reply::Vacant(Ok(database.vacant(engine_version, now)))
            }
            Request::Release => {
                database.release(node_id, now);
                Reply::Released(Ok(()))
            }
            Request::ProbePeers(_) | Request::Flush => unreachable!("these need no database"),
        })
    }

    /// A node's URL is its place in `nodes`.
    pub fn probe_peers(&mut self, node: usize, urls: &[String]) {
        let is_ready = |url: &String| {
            let peer = &self.nodes[url.parse::<usize>().unwrap()];
            let now = peer.clock(self.now);
            !peer.is_down
                && self.now >= peer.frozen_until
                && peer.hosting.readiness(peer.writer.is_stuck(now), now).is_ok()
        };
        let reply = Reply::AnyPeerReady(urls.iter().any(is_ready));
        self.after(2, Happening::CallReturns(self.nodes[node].id, CallResult::Hosting(reply)));
    }
}
