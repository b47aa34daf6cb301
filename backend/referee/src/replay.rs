//! Rebuilding a match from its log, checking each entry on the way.

use std::sync::Arc;

use carom_log::{CommandColumns, Entry, Head, Kind, SlowRecord, command_id, payload};
use carom_protocol as wire;
use carom_rules::{Meter, Ruleset, Seat, SeatSet, limits::MAX_SEATS, turn_flow::StepOutput};
use prost::Message;
use uuid::Uuid;

use crate::{
    Fault, Ledger,
    committed::Committed,
    ledger::step_request,
    limits::{KEPT_RESULTS, TICK_MS},
    results::StepResults,
};

/// The work of checking one entry's chain and decoding it.
const ENTRY_WORK: u64 = 100;

/// The first entry at which a log goes wrong.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("entry {seq}: {fault}")]
pub struct BadEntry {
    pub seq: i64,
    pub fault: Fault,
}

/// An entry that a replay has applied, decoded.
pub enum Applied {
    Arrival(Seat),
    Command { seat: Seat, columns: CommandColumns, command: payload::Command },
    Step { entry: payload::Step, output: StepOutput },
    Departure { seat: Seat, entry: payload::Departure },
    Extension(payload::Extension),
    Takeover(payload::Takeover),
    End(payload::End),
}

/// A match at some entry of its log. It runs commands in the logged order. Checking that order
/// against the times, and checking the signature, are left to an audit.
pub struct Replay {
    pub(crate) match_id: Uuid,
    pub(crate) start: payload::Start,
    pub(crate) ledger: Ledger,
    pub(crate) head: Head,
    pub(crate) last_at: i64,
    /// The seats that have an arrival entry.
    pub(crate) arrived: SeatSet,
    ended: bool,
    checks_state_hashes: bool,
}

/// Checks and reads a log's first entry, which names the ruleset that a [`Replay`] needs.
pub fn read_start(entries: &[Entry]) -> Result<payload::Start, BadEntry> {
    let read = || {
        let entry = entries.first().ok_or(Fault::Missing)?;
        check_chain(entry, Head::default())?;
        if entry.kind != Kind::Start {
            return Err(Fault::Misplaced(entry.kind.name()));
        }
        let start: payload::Start = decode(entry)?;
        if start.format > payload::FORMAT {
            Err(Fault::Newer { what: "log", version: start.format })
        } else if !carom_rules::knows_engine(start.engine_version) {
            Err(Fault::Newer { what: "engine", version: start.engine_version })
        } else if SeatSet::of_match(start.seats.len()).is_none() {
            Err(Fault::Setup(format!("it does not have 1 to {MAX_SEATS} seats")))
        } else {
            Ok(start)
        }
    };
    read().map_err(|fault| BadEntry { seq: 1, fault })
}

impl Replay {
    /// Applies only the first of `entries`, which is the start entry.
    pub fn start(ruleset: Arc<Ruleset>, entries: &[Entry]) -> Result<Self, BadEntry> {
        Self::start_metered(ruleset, entries, &Meter::unlimited())
    }

    pub(crate) fn start_metered(
        ruleset: Arc<Ruleset>,
        entries: &[Entry],
        meter: &Meter,
    ) -> Result<Self, BadEntry> {
        let start = read_start(entries)?;
        let Entry { match_id, server_timestamp: at, .. } = entries[0];
        let ledger =
            Ledger::open(ruleset, &start, at, meter).map_err(|fault| BadEntry { seq: 1, fault })?;
        Ok(Self {
            match_id,
            start,
            ledger,
            head: entries[0].head(),
            last_at: at,
            arrived: SeatSet::EMPTY,
            ended: false,
            checks_state_hashes: true,
        })
    }

    /// Lets a tool ask what would have followed from a changed log or ruleset. The replay then
    /// proves nothing.
    pub fn ignore_state_hashes(&mut self) {
        self.checks_state_hashes = false;
    }

    pub fn start_entry(&self) -> &payload::Start {
        &self.start
    }

    pub fn ledger(&self) -> &Ledger {
        &self.ledger
    }

    pub fn head(&self) -> Head {
        self.head
    }

    /// Moves on by one entry. After an error, the replay is of no further use.
    pub fn apply(&mut self, entry: &Entry) -> Result<Applied, BadEntry> {
        self.apply_metered(entry, &Meter::unlimited())
    }

    /// As [`Self::apply`]. It fails with [`Fault::OutOfWork`] once the meter has run out.
    pub(crate) fn apply_metered(
        &mut self,
        entry: &Entry,
        meter: &Meter,
    ) -> Result<Applied, BadEntry> {
        meter.charge(ENTRY_WORK);
        let applied = self.check_and_apply(entry, meter);
        let applied = if meter.is_exhausted() { Err(Fault::OutOfWork) } else { applied };
        let applied = applied.map_err(|fault| BadEntry { seq: self.head.seq + 1, fault })?;
        (self.head, self.last_at) = (entry.head(), entry.server_timestamp);
        Ok(applied)
    }

    /// Checks that the log may stop here: an outcome is always stored with its end entry, and an
    /// elimination with its departure.
    pub fn finish(&self) -> Result<(), BadEntry> {
        if let Some(owed) = self.ledger.owed_departure() {
            return Err(BadEntry {
                seq: self.head.seq + 1,
                fault: Fault::DepartureMissing(owed.seat),
            });
        }
        if self.ledger.has_ended() && !self.ended {
            return Err(BadEntry { seq: self.head.seq + 1, fault: Fault::Missing });
        }
        Ok(())
    }

    /// Applies the rest of a stored log, and returns what viewers may be told. Results are made only
    /// for the last steps, which a client may have missed, and in a slow match for all that a player has not seen.
    pub(crate) fn apply_all(
        &mut self,
        entries: &[Entry],
        record: &SlowRecord,
        meter: &Meter,
    ) -> Result<Committed, BadEntry> {
        let is_slow = self.ledger.slow_clock().is_some();
        let players = if is_slow { self.ledger.players() } else { SeatSet::EMPTY };
        let steps = entries.iter().filter(|entry| entry.kind == Kind::Step).count() as u32;
        let seen = |seat: Seat| {
            let mark = record.seen.iter().find(|(number, _)| *number == seat.number());
            mark.map(|&(_, revision)| revision.min(steps))
        };
        let oldest = players.iter().map(|seat| seen(seat).unwrap_or(0)).fold(steps, u32::min);
        let mut entries = entries.iter();
        while self.ledger.revision() + KEPT_RESULTS < oldest
            && let Some(entry) = entries.next()
        {
            self.apply_metered(entry, meter)?;
        }

        let mut committed = Committed::new(&self.ledger, self.start.allow_spectators);
        if is_slow {
            committed.keep_missed_results(players);
        }
        let mark_seen = |committed: &mut Committed| {
            for seat in players {
                let view = committed.view_at(seat);
                if let Some(missed) = committed.missed_mut(seat)
                    && seen(seat) == Some(view.revision)
                {
                    missed.mark_seen(view);
                    missed.start_from_seen();
                }
            }
        };
        mark_seen(&mut committed);
        for entry in entries {
            if let Applied::Step { output, .. } = self.apply_metered(entry, meter)? {
                let (rules, flow) = (self.ledger.ruleset(), self.ledger.flow());
                let (views, replaced) = (committed.views(), self.ledger.replaced());
                meter.charge(flow.state().view_work(rules) * players.len() as u64);
                committed.apply(StepResults::new(rules, flow, &output, &views, replaced, meter));
                mark_seen(&mut committed);
            }
        }
        self.finish()?;
        committed.refresh_seats(&self.ledger, meter);
        if meter.is_exhausted() {
            return Err(BadEntry { seq: self.head.seq, fault: Fault::OutOfWork });
        }
        Ok(committed)
    }

    fn check_and_apply(&mut self, entry: &Entry, meter: &Meter) -> Result<Applied, Fault> {
        check_chain(entry, self.head)?;
        if entry.match_id != self.match_id {
            return Err(Fault::OtherMatch);
        }
        if entry.server_timestamp < self.last_at {
            return Err(Fault::TimeRunsBackwards);
        }
        if let Some(owed) = self.ledger.owed_departure()
            && entry.kind != Kind::Departure
        {
            return Err(Fault::DepartureMissing(owed.seat));
        }
        let (over, is_slow) = (self.ledger.has_ended(), self.ledger.slow_clock().is_some());
        match entry.kind {
            Kind::Departure if !over => self.apply_departure(entry),
            Kind::Arrival if self.ledger.takes_arrivals() => self.apply_arrival(entry),
            Kind::Command if !over => self.apply_command(entry, meter),
            Kind::Step if !over => {
                let step: payload::Step = decode(entry)?;
                let output =
                    self.ledger.run(&step_request(&step)?, entry.server_timestamp, meter)?;
                if !meter.charge(self.ledger.state().view_work(self.ledger.ruleset())) {
                    return Err(Fault::OutOfWork);
                }
                let (logged, replayed) = (step.state_hash, self.ledger.state().hash());
                if logged != replayed && self.checks_state_hashes {
                    return Err(Fault::StateHash { logged, replayed });
                }
                Ok(Applied::Step { entry: step, output })
            }
            Kind::Extension if !over && is_slow => {
                let extension = decode(entry)?;
                self.ledger.follow_extension(&extension, entry.server_timestamp)?;
                Ok(Applied::Extension(extension))
            }
            Kind::Takeover if !over && !is_slow => Ok(Applied::Takeover(decode(entry)?)),
            Kind::End if over && !self.ended => {
                self.ended = true;
                let end = entry.end().filter(|end| Some(end) == self.ledger.end_entry().as_ref());
                end.map(Applied::End).ok_or(Fault::Ending)
            }
            kind => Err(Fault::Misplaced(kind.name())),
        }
    }

    fn apply_departure(&mut self, entry: &Entry) -> Result<Applied, Fault> {
        let departure: payload::Departure = decode(entry)?;
        // The store frees the player by the column.
        if entry.seat.map(i64::from) != Some(departure.seat.into()) {
            return Err(Fault::Departure(departure.seat));
        }
        let seat = self.ledger.follow_departure(&departure)?;
        Ok(Applied::Departure { seat, entry: departure })
    }

    fn apply_arrival(&mut self, entry: &Entry) -> Result<Applied, Fault> {
        let payload::Arrival { seat: number } = decode(entry)?;
        let is_new =
            |seat: &Seat| !self.arrived.contains(*seat) && self.ledger.next_sequence_id(*seat) == 1;
        let seat =
            self.ledger.players().get(number).filter(is_new).ok_or(Fault::Arrival(number))?;
        self.arrived = self.arrived.with(seat);
        Ok(Applied::Arrival(seat))
    }

    fn apply_command(&mut self, entry: &Entry, meter: &Meter) -> Result<Applied, Fault> {
        let columns =
            entry.command_columns().ok_or(Fault::CommandField("seat, sequence_id or times"))?;
        let seat =
            self.ledger.flow().seats().get(columns.seat).ok_or(Fault::CommandField("seat"))?;
        if columns.sequence_id != self.ledger.next_sequence_id(seat) {
            return Err(Fault::CommandField("sequence_id"));
        }
        if entry.command_id != Some(command_id(self.match_id, columns.seat, columns.sequence_id)) {
            return Err(Fault::CommandField("command_id"));
        }
        let command: payload::Command = decode(entry)?;
        let (arrival, predicted) = (entry.server_timestamp, columns.predicted_execution_time);
        let replayed = self.ledger.admit(seat, &command, arrival, predicted, meter);
        if i32::from(replayed) != command.rejection {
            return Err(Fault::Verdict {
                logged: verdict(command.rejection()),
                replayed: verdict(replayed),
            });
        }
        Ok(Applied::Command { seat, columns, command })
    }
}

/// What a client is told of a match before play.
pub fn config_of(start: &payload::Start) -> wire::PreSyncConfig {
    wire::PreSyncConfig {
        physics_seed: start.physics_seed,
        fixed_timestep: TICK_MS,
        max_command_delay: start.clocks.max_command_delay_ms,
        rollback_window: KEPT_RESULTS,
        ruleset_hash: hex::encode(&start.ruleset_hash),
        format: start.card_format.clone(),
    }
}

fn check_chain(entry: &Entry, previous: Head) -> Result<(), Fault> {
    if entry.seq != previous.seq + 1 {
        Err(Fault::Missing)
    } else if entry.chain != entry.chain_after(&previous.chain) {
        Err(Fault::Chain)
    } else {
        Ok(())
    }
}

fn decode<M: Message + Default>(entry: &Entry) -> Result<M, Fault> {
    M::decode(&entry.payload[..]).map_err(|error| Fault::Payload(error.to_string()))
}

fn verdict(code: wire::RejectionCode) -> String {
    match code {
        wire::RejectionCode::Unspecified => "accepted".into(),
        code => format!("rejected with {}", code.as_str_name()),
    }
}
