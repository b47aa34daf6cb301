//! A match that is being played.
//!
//! The ledger runs ahead of the database. Whatever a command or a step has to say is `held` under
//! the entry that it depends on, and is released to sockets when that entry is committed.

mod frames;
mod intake;
mod output;
mod release;
mod schedule;
mod sockets;

use std::{
    collections::{BTreeMap, VecDeque},
    sync::Arc,
};

use carom_log::{Append, Entry, Journal, Kind, Signer, payload};
use carom_protocol as wire;
use carom_rules::{Ruleset, Seat, Viewer};
use uuid::Uuid;

pub use output::{Incident, Note, Output, SocketId};
use release::Held;
use sockets::{Chair, Socket};

use crate::{
    Applied, BadEntry, Ledger, Replay,
    clock::{Clock, Phase},
    config_of,
    limits::{EMPTY_LINGER_MS, ROLLBACK_WINDOW, STALL_MS},
    shown::{Shown, seat_of},
};

/// What a match needs from the node that runs it.
pub struct Host {
    pub node_id: Uuid,
    pub signer: Arc<Signer>,
    /// Fresh secret randomness, for ping nonces.
    pub entropy: [u8; 32],
}

pub struct Referee {
    match_id: Uuid,
    /// The start entry, without the seed and the decks.
    terms: payload::Start,
    /// When this node took the match on.
    opened_at: i64,
    host: Host,
    ledger: Ledger,
    journal: Journal,
    /// A command has been taken, and the steps that it made due have not run. Its Ack does not wait
    /// for them, and a node runs those of many matches together, with their code in the cache.
    steps_put_off: bool,
    held: VecDeque<Held>,
    shown: Shown,
    /// As it was last announced.
    status: wire::Status,
    clock: Clock,
    chairs: [Chair; 2],
    sockets: BTreeMap<SocketId, Box<Socket>>,
    /// Until when the first clock waits for Ready.
    ready_by: Option<i64>,
    /// The node cannot reach its database.
    outage: bool,
    paused: bool,
    /// When an ended match closes its sockets.
    closes_at: Option<i64>,
    closed: bool,
    /// Match time. It never runs backwards, so it is ahead of the node's clock by `lead_ms` if an
    /// earlier owner's clock was.
    now: i64,
    lead_ms: i64,
    wake_at: i64,
    outputs: VecDeque<Output>,
}

impl Referee {
    /// Takes a match on from its stored log: a new one, one in mid-play, or one that has ended.
    pub fn open(
        ruleset: Arc<Ruleset>,
        entries: &[Entry],
        host: Host,
        now: i64,
    ) -> Result<Self, BadEntry> {
        let mut replay = Replay::start(ruleset, entries)?;
        let shown = replay_shown(&mut replay, &entries[1..])?;
        let Replay { match_id, start: mut terms, ledger, head, last_at, .. } = replay;
        terms.seed = Vec::new();
        terms.seats.iter_mut().for_each(|seat| seat.deck = None);

        let lead_ms = (last_at - now).max(0);
        let now = now + lead_ms;
        let ended = shown.outcome.is_some();
        let chair = |seat: Seat| {
            let is_bot = terms.seats[seat.index()].player().is_none();
            Chair::new(is_bot, ledger.revision() > 0 || ledger.book(seat).count() > 0, now)
        };
        let mut referee = Self {
            match_id,
            opened_at: now,
            journal: Journal::after(match_id, head),
            steps_put_off: false,
            held: VecDeque::new(),
            status: wire::Status::default(),
            clock: Clock::new(terms.clocks.turn_ms, Phase::of(&ledger)),
            chairs: Seat::ALL.map(chair),
            sockets: BTreeMap::new(),
            ready_by: (ledger.revision() == 0).then_some(now + i64::from(terms.clocks.ready_ms)),
            outage: false,
            paused: false,
            closes_at: ended.then_some(now + EMPTY_LINGER_MS),
            closed: false,
            now,
            lead_ms,
            wake_at: now,
            outputs: VecDeque::new(),
            terms,
            host,
            ledger,
            shown,
        };
        if head.seq > 1 && !ended {
            let head = referee.journal.takeover(now, referee.host.node_id);
            referee.hold(head, release::News::Nothing);
        }
        referee.settle();
        Ok(referee)
    }

    /// The start entry, without the seed and the decks.
    pub fn terms(&self) -> &payload::Start {
        &self.terms
    }

    pub fn ruleset(&self) -> &Arc<Ruleset> {
        self.ledger.ruleset()
    }

    /// The outcome, once it is stored.
    pub fn outcome(&self) -> Option<wire::Outcome> {
        self.shown.outcome
    }

    /// Whether there is nothing left to do, and the match can be dropped from memory.
    pub fn is_closed(&self) -> bool {
        self.closed
    }

    /// What a socket opens with.
    ///
    /// # Panics
    /// For a spectator, if the match allows none. [`Self::viewer_for`] never gives one then.
    pub fn state_for(&self, viewer: Viewer, since: Option<u32>, now: i64) -> wire::MatchState {
        let snapshot = self.snapshot(viewer, since, self.now.max(now + self.lead_ms));
        wire::MatchState { config: Some(config_of(&self.terms)), snapshot: Some(snapshot) }
    }

    /// The next thing to do. Drain these after each `handle_*` call, and after [`Self::take_append`].
    pub fn poll_output(&mut self) -> Option<Output> {
        if self.outputs.is_empty() {
            // A fresh queue is in the cache when it is next needed, and takes no room till then.
            self.outputs = VecDeque::new();
        }
        self.outputs.pop_front()
    }

    /// Whether [`Self::take_append`] has to be called before the next commit.
    pub fn has_entries(&self) -> bool {
        !self.closed && (self.steps_put_off || !self.journal.is_empty())
    }

    /// Entries to store. Report their head to [`Self::handle_committed`].
    pub fn take_append(&mut self) -> Option<Append> {
        self.catch_up();
        self.journal.take()
    }

    /// When to call [`Self::handle_wake`], by the node's clock.
    pub fn wake_at(&self) -> i64 {
        self.wake_at - self.lead_ms
    }

    pub fn handle_wake(&mut self, now: i64) {
        self.handle(now, |_| {});
    }

    /// The node lost its database, or has it back.
    pub fn handle_outage(&mut self, outage: bool, now: i64) {
        self.handle(now, |referee| referee.outage = outage);
    }

    /// The studio stops the match.
    pub fn handle_abort(&mut self, now: i64) {
        self.handle(now, |referee| {
            if referee.ledger.state().outcome().is_none() {
                referee.step(payload::Cause::Abort, Vec::new(), &[]);
            }
        });
    }

    /// Closes every socket, because this node will serve the match no longer.
    pub fn close(&mut self, bye: &wire::Bye) {
        for socket in std::mem::take(&mut self.sockets).into_keys() {
            self.outputs.push_back(Output::Close { socket, bye: bye.clone() });
        }
        self.closed = true;
    }

    /// Wraps every input: time moves first, and whatever is then due follows.
    fn handle(&mut self, now: i64, input: impl FnOnce(&mut Self)) {
        self.catch_up();
        if self.closed {
            return;
        }
        self.now = self.now.max(now + self.lead_ms);
        if self.now - self.wake_at >= STALL_MS {
            self.forgive();
        }
        input(self);
        self.settle();
    }

    fn snapshot(&self, viewer: Viewer, since: Option<u32>, now: i64) -> wire::Snapshot {
        wire::Snapshot {
            next_sequence_id: seat_of(viewer).map_or(0, |seat| self.ledger.book(seat).count() + 1),
            status: Some(self.status.clone()),
            server_timestamp: now,
            ..self.shown.snapshot(viewer, since)
        }
    }
}

/// Replays a stored log, making results only for the last steps, which a client may have missed.
fn replay_shown(replay: &mut Replay, entries: &[Entry]) -> Result<Shown, BadEntry> {
    let steps = entries.iter().enumerate().rev().filter(|(_, entry)| entry.kind == Kind::Step);
    let tail_starts = steps.map(|(index, _)| index + 1).nth(ROLLBACK_WINDOW as usize).unwrap_or(0);
    for entry in &entries[..tail_starts] {
        replay.apply(entry)?;
    }
    let mut shown = Shown::new(replay.ledger(), replay.terms().allow_spectators);
    for entry in &entries[tail_starts..] {
        if let Applied::Step { stepped, .. } = replay.apply(entry)? {
            shown.show(shown.results(replay.ledger(), &stepped, std::iter::empty()));
        }
    }
    replay.finish()?;
    shown.catch_up(replay.ledger());
    Ok(shown)
}
