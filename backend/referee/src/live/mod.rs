//! A match that is being played. [`Referee`] joins the crate's parts, each of which keeps its own state.
//!
//! A command comes in through `frames` and `intake`, which acknowledges it, and `recording` writes its
//! entry. `schedule` asks for the steps that are then due. The ledger thus runs ahead of the database, so what
//! there is to say of each entry waits in `Uncommitted`, until `commits` sends it.

mod bots;
mod commits;
mod failover;
mod frames;
mod intake;
mod joining;
mod leaving;
mod outages;
mod parking;
mod previews;
mod recording;
mod schedule;
mod status;

use std::sync::Arc;

use carom_log::{Append, Entry, Journal, Signer, SlowRecord, payload};
use carom_protocol as wire;
use carom_rules::{Meter, PerSeat, Ruleset, Seat, SeatSet, Viewer};
use uuid::Uuid;

pub use self::bots::BotPrompt;
use crate::{
    BadEntry, Frame, Incident, Ledger, Opening, Output, Replay, SeatIncident,
    backlog::{Backlog, Input},
    clock::TurnClock,
    committed::{Committed, SnapshotAsked},
    config_of,
    job::WorkCredit,
    limits::{SIGNALS_PER_SECOND, SLOW_COMMIT_MS},
    links::Links,
    match_time::MatchTime,
    output::Outbox,
    presence::{LoggedPresence, Presence},
    rate_limit::RateLimiter,
    sequence::SkewCheck,
    sockets::Sockets,
    uncommitted::{Announcement, Uncommitted},
    viewers::seat_of,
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
    /// As [`Self::start_entry`] gives it.
    start: payload::Start,
    /// The players whose seats bots have taken.
    replaced_players: Vec<Uuid>,
    signer: Arc<Signer>,

    ledger: Ledger,
    journal: Journal,
    uncommitted: Uncommitted,
    committed: Committed,
    /// A command has been taken, and the steps that it made due have not run. This way its Ack does
    /// not wait for them, and a node runs those of many matches in a row, with their code in the cache.
    steps_deferred: bool,
    credit: WorkCredit,
    backlog: Backlog,
    /// The seats whose last command is to be announced with a later one, which will have their options.
    unannounced: SeatSet,
    preview_lines: PerSeat<Option<Box<previews::PreviewLine>>>,

    time: MatchTime,
    /// When this node took the match on.
    opened_at: i64,
    /// When the last step or departure was stored, or else the match was taken on or went on after a stall.
    bots_asked_at: i64,
    /// It never starts in a slow match, whose clock is the ledger's. [`Self::clock`] gives the right one.
    live_clock: TurnClock,
    /// The last time at which the bots were due to be moved for, and were.
    hurried_for: Option<i64>,
    /// The node cannot reach its database.
    outage: bool,
    /// Since when the clocks have stood still, because of an outage or a slow commit.
    paused_since: Option<i64>,
    /// Present in a slow match.
    parking: Option<Box<parking::Parking>>,
    /// The status that was last sent.
    status: wire::Status,

    presence: Presence,
    failover: failover::Failover,
    links: Links,
    sockets: Sockets,
    skew_checks: PerSeat<SkewCheck>,
    signal_rates: PerSeat<RateLimiter<SIGNALS_PER_SECOND>>,
    outbox: Outbox,
    closed: bool,
}

impl Referee {
    /// Takes a match on from its stored log: a new one, one in mid-play, or one that has ended.
    pub fn open(
        ruleset: Arc<Ruleset>,
        entries: &[Entry],
        host: Host,
        now: i64,
    ) -> Result<Self, BadEntry> {
        Self::open_metered(ruleset, entries, &SlowRecord::default(), host, now, &Meter::unlimited())
    }

    /// As [`Self::open`], with what is stored beside a slow match's log. It fails with
    /// [`crate::Fault::OutOfWork`] once the meter has run out.
    pub fn open_metered(
        ruleset: Arc<Ruleset>,
        entries: &[Entry],
        record: &SlowRecord,
        host: Host,
        now: i64,
        meter: &Meter,
    ) -> Result<Self, BadEntry> {
        let mut replay = Replay::start_metered(ruleset, entries, meter)?;
        let committed = replay.apply_all(&entries[1..], record, meter)?;
        let Replay { match_id, mut start, ledger, head, last_at, arrived, .. } = replay;
        start.seed = Vec::new();
        for occupant in &mut start.seats {
            occupant.deck = None;
        }

        let time = MatchTime::new(now, last_at);
        let now = time.now();
        let seats = ledger.flow().seats();
        let logged = LoggedPresence {
            bots: seats
                .iter()
                .filter(|seat| start.seats[seat.index()].player().is_none())
                .collect(),
            have_arrived: arrived,
            have_played: ledger.flow().command_counts().seats_where(|&count| count > 0),
            has_begun: ledger.revision() > 0,
        };
        let is_slow = ledger.slow_clock().is_some();
        let live_turn_ms = if is_slow { 0 } else { start.clocks.turn_ms };
        let mut referee = Self {
            match_id,
            signer: host.signer,
            journal: Journal::after(match_id, head),
            uncommitted: Uncommitted::default(),
            committed,
            steps_deferred: false,
            credit: WorkCredit::new(now),
            backlog: Backlog::default(),
            unannounced: SeatSet::EMPTY,
            preview_lines: PerSeat::defaults(seats),
            hurried_for: None,
            time,
            opened_at: now,
            bots_asked_at: now,
            live_clock: TurnClock::new(
                live_turn_ms,
                ledger.limits(),
                ledger.ruleset(),
                ledger.state(),
            ),
            outage: false,
            paused_since: None,
            parking: is_slow.then(|| Box::new(parking::Parking::new(ledger.revision(), now))),
            status: wire::Status::default(),
            presence: Presence::new(seats, logged, &start.clocks, now),
            failover: failover::Failover::new(seats),
            links: Links::new(host.entropy, start.clocks.max_command_delay_ms, seats, logged.bots),
            sockets: Sockets::default(),
            skew_checks: PerSeat::defaults(seats),
            signal_rates: PerSeat::defaults(seats),
            outbox: Outbox::default(),
            closed: false,
            start,
            replaced_players: Vec::new(),
            ledger,
        };
        for departure in referee.ledger.departures().to_vec() {
            let seat = seats.get(departure.seat).expect("the replay has checked the seat");
            referee.apply_departure(seat, &departure);
        }
        if referee.ledger.has_ended() {
            referee.sockets.start_lingering(now);
        } else if is_slow {
            referee.presence.end_ready_wait();
            let mut outages = record.outages.clone();
            outages.sort_unstable();
            for outage in outages {
                referee.give_back(outage);
            }
        } else if head.seq > 1 {
            let head = referee.journal.takeover(now, host.node_id);
            referee.uncommitted.push(head, Announcement::Nothing, now);
        }
        referee.finish_input();
        Ok(referee)
    }

    /// The start entry, without the seed and the decks. A seat that a bot has taken is shown as that
    /// bot's, once the departure is stored.
    pub fn start_entry(&self) -> &payload::Start {
        &self.start
    }

    pub fn ruleset(&self) -> &Arc<Ruleset> {
        self.ledger.ruleset()
    }

    pub fn seats(&self) -> SeatSet {
        self.ledger.flow().seats()
    }

    /// The outcome, once it is stored.
    pub fn outcome(&self) -> Option<wire::Outcome> {
        self.committed.outcome
    }

    /// Whether there is nothing left to do, and the match can be dropped from memory.
    pub fn is_closed(&self) -> bool {
        self.closed
    }

    /// The configuration and snapshot that a socket would open with, for a viewer that has none.
    ///
    /// # Panics
    /// For a spectator, if the match allows none. [`Self::viewer_for`] never gives one then.
    pub fn state_for(&self, viewer: Viewer, since: Option<u32>, now: i64) -> wire::MatchState {
        self.opening_for(viewer, since, now).decode()
    }

    /// As [`Self::state_for`], but still encoded, which costs no more than a copy.
    pub fn opening_for(&self, viewer: Viewer, since: Option<u32>, now: i64) -> Opening {
        let asked = SnapshotAsked { since, is_opening: false };
        let (snapshot, _) = self.snapshot(viewer, asked, self.time.at(now));
        Opening { config: config_of(&self.start), snapshot }
    }

    /// Whether every command that was acknowledged has its entry.
    pub fn is_caught_up(&self) -> bool {
        self.backlog.is_clear()
    }

    /// Lowers the work that the match does without a job, so that a test can make any work long.
    pub fn limit_direct_work(&mut self, most: u32) {
        self.credit.limit_to(most);
    }

    /// The next thing to do. Drain these after each `handle_*` call, and after [`Self::run_steps_and_take_append`].
    pub fn poll_output(&mut self) -> Option<Output> {
        self.outbox.pop()
    }

    /// Whether [`Self::run_steps_and_take_append`] has to be called before the next commit.
    pub fn has_entries(&self) -> bool {
        let is_state_due = self.parking.as_ref().is_some_and(|parking| parking.is_state_due);
        !self.closed && (self.steps_deferred || is_state_due || !self.journal.is_empty())
    }

    /// Entries to store. Once they are stored, report their head to [`Self::handle_committed`].
    pub fn run_steps_and_take_append(&mut self) -> Option<Append> {
        self.run_deferred_steps();
        if self.is_slow() { self.take_slow_append() } else { self.journal.take() }
    }

    /// When to call [`Self::handle_wake`], by the node's clock.
    pub fn wake_at(&self) -> i64 {
        self.time.node_wake_at()
    }

    /// From here on, each input's `now` is by a clock that is this far behind the one that
    /// [`Self::open`] was given. Match time goes on as it was.
    pub fn switch_clock(&mut self, behind_ms: i64) {
        self.time.switch_clock(behind_ms);
    }

    pub fn handle_wake(&mut self, now: i64) {
        self.handle(now, |_| {});
    }

    /// The node lost its database, or has it back.
    pub fn handle_outage(&mut self, outage: bool, now: i64) {
        self.handle(now, |referee| referee.outage = outage);
    }

    /// The studio stops the match. One that [is parking](Self::is_parking) has to be loaded again first.
    pub fn handle_abort(&mut self, now: i64) {
        if !self.is_parking() {
            self.handle(now, |referee| referee.submit(Input::Abort { at: referee.time.now() }));
        }
    }

    /// Sends a frame, if the seat is connected.
    pub fn send_to_seat(&mut self, seat: Seat, frame: impl Into<Frame>) {
        if let Some(socket) = self.presence.socket(seat) {
            self.outbox.send(socket, frame);
        }
    }

    /// Closes every socket, because this node will serve the match no longer.
    pub fn close(&mut self, bye: &wire::Bye) {
        for socket in self.sockets.remove_all() {
            self.links.close(socket);
            self.outbox.push(Output::Close { socket, bye: bye.clone() });
        }
        self.closed = true;
    }

    /// Wraps every input: time moves first, then the input is taken, and whatever is then due follows.
    fn handle(&mut self, now: i64, input: impl FnOnce(&mut Self)) {
        self.run_deferred_steps();
        if self.closed {
            return;
        }
        let last_input_at = self.time.now();
        self.time.advance(now);
        if let Some(parking) = &mut self.parking {
            parking.note_input(self.time.now());
        }
        if self.time.has_stalled() {
            self.restart_clocks();
        }
        if self.time.overdue_ms() >= SLOW_COMMIT_MS {
            self.give_back_since(self.paused_since.unwrap_or(last_input_at));
        }
        input(self);
        self.finish_input();
    }

    /// Also says whether the snapshot leaves results over.
    fn snapshot(&self, viewer: Viewer, asked: SnapshotAsked, now: i64) -> (Frame, bool) {
        let rest = wire::Snapshot {
            next_sequence_id: seat_of(viewer).map_or(0, |seat| self.next_sequence_id(seat)),
            status: Some(self.status.clone()),
            server_timestamp: now,
            ..wire::Snapshot::default()
        };
        self.committed.snapshot(viewer, asked, rest)
    }

    fn clock(&self) -> &TurnClock {
        self.ledger.slow_clock().map_or(&self.live_clock, |slow| &slow.turn)
    }

    fn is_slow(&self) -> bool {
        self.parking.is_some()
    }

    fn is_paused(&self) -> bool {
        self.paused_since.is_some()
    }

    fn has_uncommitted_steps(&self) -> bool {
        self.committed.revision != self.ledger.revision()
    }

    fn report(&mut self, seat: Seat, incident: Incident) {
        self.outbox.push(Output::Incident(SeatIncident { at: self.time.now(), seat, incident }));
    }
}
