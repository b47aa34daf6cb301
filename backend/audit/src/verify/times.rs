//! Whether stamps, order and timeouts follow from the logged times.
//!
//! A signature shows who wrote a log; these checks show that the writer kept the rules of time. A
//! live match's log does not say when a clock was paused for a player's sake, so its deadline may be
//! later than expected, but never earlier. A slow match's deadline must be exactly the one expected.

use carom_log::{
    CommandColumns, Entry, Kind,
    payload::{self, Cause, Clocks, CommandRef, Limits, Pace},
};
use carom_protocol::EndReason;
use carom_referee::{Applied, Ledger, Replay};
use carom_rules::{PerSeat, SeatSet};
use prost::Message;

use super::{forfeits::Forfeits, slow_clock::SlowClock, timed::Timed};
use crate::Flaw;

pub(super) struct Times {
    clocks: Clocks,
    limits: Limits,
    started_at: i64,
    arrived: SeatSet,
    /// The predicted time of each command of each seat.
    predicted: PerSeat<Vec<i64>>,
    /// When a player, and not a bot, was last known to be there.
    last_player_seen: i64,
    last_departure_at: i64,
    forfeits: Forfeits,
    timed: Timed,
    /// The earliest time at which clients can have shown every result that this node sent.
    shown_at: i64,
    earliest_deadline: i64,
    /// `None` in a live match.
    slow: Option<SlowClock>,
}

impl Times {
    pub fn new(replay: &Replay, started_at: i64) -> Self {
        let (terms, ledger) = (replay.start_entry(), replay.ledger());
        let (timed, seats) = (Timed::of(ledger), ledger.state().seats());
        Self {
            clocks: terms.clocks,
            limits: *ledger.limits(),
            started_at,
            arrived: SeatSet::EMPTY,
            predicted: PerSeat::defaults(seats),
            last_departure_at: started_at,
            last_player_seen: started_at,
            forfeits: Forfeits::new(seats, *ledger.limits(), ledger.state().has_phases()),
            shown_at: started_at,
            earliest_deadline: after(started_at, timed.clock_ms(terms.clocks.turn_ms)),
            slow: (terms.pace() == Pace::Slow)
                .then(|| SlowClock::new(terms.clocks, *ledger.limits(), &timed, started_at)),
            timed,
        }
    }

    /// Checks the times of the next entry. An entry that cannot be decoded passes here, and fails
    /// in the replay.
    pub fn judge(&self, ledger: &Ledger, entry: &Entry) -> Result<(), Flaw> {
        let (at, bytes) = (entry.server_timestamp, &entry.payload[..]);
        match (entry.kind, entry.command_columns()) {
            (Kind::Command, Some(columns)) => payload::Command::decode(bytes)
                .map_or(Ok(()), |command| self.judge_command(ledger, at, columns, &command)),
            (Kind::Step, _) => payload::Step::decode(bytes)
                .map_or(Ok(()), |step| self.judge_step(ledger, at, &step)),
            (Kind::Departure, _) => payload::Departure::decode(bytes)
                .map_or(Ok(()), |departure| self.judge_departure(ledger, at, &departure)),
            (Kind::Extension, _) => payload::Extension::decode(bytes)
                .map_or(Ok(()), |extension| self.judge_extension(ledger, at, &extension)),
            _ => Ok(()),
        }
    }

    /// Takes in an entry that the replay has just applied.
    pub fn follow(&mut self, ledger: &Ledger, at: i64, applied: &Applied) {
        match applied {
            Applied::Command { seat, columns, command } => {
                self.predicted[*seat].push(columns.predicted_execution_time);
                self.earliest_deadline = self.earliest_deadline.max(command.deadline);
                self.forfeits.follow_command(*seat, command);
                if ledger.players().contains(*seat) {
                    self.last_player_seen = at;
                }
                if let Some(slow) = &mut self.slow {
                    slow.follow_command(&self.timed, at);
                }
            }
            Applied::Extension(extension) => {
                if let Some(slow) = &mut self.slow {
                    slow.follow_extension(extension);
                }
            }
            Applied::Arrival(seat) => self.arrived.insert(*seat),
            Applied::Departure { seat, .. } => {
                self.forfeits.start_again(*seat);
                self.last_departure_at = at;
            }
            Applied::Step { entry, output } => {
                // Version 1 promised no more than that a clock starts after its step.
                self.shown_at = if ledger.state().engine().adds_up_playback() {
                    after(self.shown_at.max(at), output.step.playback_ms())
                } else {
                    at
                };
                self.follow_step(ledger, at, entry);
            }
            Applied::Takeover(_) => {
                self.shown_at = at;
                self.earliest_deadline = after(at, self.timed.clock_ms(self.clocks.turn_ms));
            }
            Applied::End(_) => {}
        }
    }

    fn follow_step(&mut self, ledger: &Ledger, at: i64, step: &payload::Step) {
        let last = std::mem::replace(&mut self.timed, Timed::of(ledger));
        self.forfeits.follow_step(&last, step);
        if let Some(slow) = &mut self.slow {
            return slow.follow_step(&last, &self.timed, at, self.shown_at);
        }
        let whole_ms = self.timed.clock_ms(self.clocks.turn_ms);
        if self.timed.is_new_after(&last) {
            self.earliest_deadline = after(self.shown_at, whole_ms);
        } else if last.is_choice() && !self.timed.is_choice() {
            let least_ms = whole_ms.min(self.limits.min_resumed_turn_ms);
            self.earliest_deadline = after(self.shown_at, least_ms);
        }
    }

    fn judge_command(
        &self,
        ledger: &Ledger,
        arrival: i64,
        columns: CommandColumns,
        command: &payload::Command,
    ) -> Result<(), Flaw> {
        let seats = ledger.state().seats();
        let Some(seat) = seats.get(columns.seat) else { return Ok(()) };
        let allowances_ms = PerSeat::from_values(seats, command.allowances_ms.iter().copied())
            .ok_or(Flaw::Allowances("not one for each seat"))?;
        if allowances_ms.values().any(|&ms| ms > self.clocks.max_command_delay_ms) {
            return Err(Flaw::Allowances("over max_command_delay"));
        }
        if ledger.allowances_ms().is_some_and(|fixed| *fixed != allowances_ms) {
            return Err(Flaw::Allowances(
                "not those that the first command fixed for the turn or the window",
            ));
        }
        let stamp = ledger.stamp(seat, columns.client_timestamp, arrival, &allowances_ms);
        for (what, logged, follows) in [
            ("sent", command.sent, stamp.sent),
            ("predicted_execution_time", columns.predicted_execution_time, stamp.predicted),
        ] {
            if logged != follows {
                return Err(Flaw::Stamp { what, logged, follows });
            }
        }
        // Only a live match's clock is ever stopped.
        if command.deadline == 0 && self.slow.is_none() {
            return Ok(());
        }
        self.judge_deadline(command.deadline)
    }

    fn judge_step(&self, ledger: &Ledger, at: i64, step: &payload::Step) -> Result<(), Flaw> {
        let at_fault = seats_of(ledger, &step.at_fault);
        if self.slow.is_some() && step.deadline != 0 {
            self.judge_deadline(step.deadline)?;
        }
        match step.cause() {
            Cause::Due if ledger.state().plans_in_secret(ledger.ruleset()) => {
                Err(Flaw::Unfounded("plays that are planned in secret ran before all had ended"))
            }
            Cause::Due => {
                let queue = ledger.queue();
                in_order(&step.commands, queue.get(..step.commands.len()).unwrap_or(&queue))?;
                step.commands.iter().try_for_each(|&play| self.judge_due(ledger, at, play))
            }
            Cause::TurnEnd => {
                in_order(&step.commands, &ledger.queue())?;
                if step.at_fault.is_empty() {
                    Ok(())
                } else {
                    self.judge_timeout(ledger, at, at_fault, step.deadline)
                }
            }
            Cause::ChoiceTimeout => self.judge_timeout(ledger, at, at_fault, step.deadline),
            Cause::Forfeit | Cause::NoShow if !ledger.seats_for_bots(at_fault).is_empty() => {
                Err(Flaw::Unfounded("a seat is eliminated that a bot should have taken"))
            }
            Cause::Forfeit
                if ledger.has_only_bots_left()
                    && at_fault == ledger.state().remaining_seats()
                    && at >= after(self.last_departure_at, self.limits.bots_alone_ms) =>
            {
                Ok(())
            }
            Cause::Forfeit => self.judge_forfeit(ledger, at, at_fault, step.deadline),
            Cause::NoShow => self.judge_no_show(at, at_fault),
            Cause::Abandon => self.judge_abandonment(at),
            Cause::Answer | Cause::Concede | Cause::Abort | Cause::Unknown => Ok(()),
        }
    }

    fn judge_abandonment(&self, at: i64) -> Result<(), Flaw> {
        let earliest = match &self.slow {
            Some(slow) => (slow.abandon_at())
                .ok_or(Flaw::Unfounded("a slow match that has a clock is abandoned"))?,
            None => {
                let too_old = self.started_at.saturating_add(self.limits.max_match_ms);
                after(self.last_player_seen, self.clocks.grace_ms).min(too_old)
            }
        };
        not_before("the abandonment", at, earliest)
    }

    /// An extension in a live match fails in the replay.
    fn judge_extension(
        &self,
        ledger: &Ledger,
        at: i64,
        entry: &payload::Extension,
    ) -> Result<(), Flaw> {
        let Some(slow) = &self.slow else { return Ok(()) };
        let awaited = ledger.state().seats().iter().filter(|&seat| ledger.awaits(seat));
        slow.judge_extension(at, entry, self.spare_ms(ledger, awaited.collect()))
    }

    /// The replay checks every departure but that of a forfeit or a no-show for which no step runs.
    fn judge_departure(
        &self,
        ledger: &Ledger,
        at: i64,
        entry: &payload::Departure,
    ) -> Result<(), Flaw> {
        let seats = seats_of(ledger, &[entry.seat]);
        match entry.reason() {
            _ if entry.bot.is_empty() => Ok(()),
            EndReason::Forfeited => self.judge_forfeit(ledger, at, seats, entry.deadline),
            EndReason::NoShow => self.judge_no_show(at, seats),
            _ => Ok(()),
        }
    }

    fn judge_forfeit(
        &self,
        ledger: &Ledger,
        at: i64,
        seats: SeatSet,
        deadline: i64,
    ) -> Result<(), Flaw> {
        if seats.iter().all(|seat| self.forfeits.has_sent_too_many(seat)) {
            return Ok(());
        }
        let is_earned =
            |seat| ledger.awaits(seat) && self.forfeits.has_timed_out_too_often(seat, &self.timed);
        if !seats.iter().all(is_earned) {
            return Err(Flaw::Unfounded("a seat forfeits that has not timed out often enough"));
        }
        self.judge_timeout(ledger, at, seats, deadline)
    }

    fn judge_no_show(&self, at: i64, seats: SeatSet) -> Result<(), Flaw> {
        if self.slow.is_some() {
            Err(Flaw::Unfounded("a seat of a slow match is said never to have come"))
        } else if seats.iter().any(|seat| !self.predicted[seat].is_empty()) {
            Err(Flaw::Unfounded("a seat that has sent a command is said never to have come"))
        } else if !seats.intersection(self.arrived).is_empty() {
            Err(Flaw::Unfounded("a seat that was shown its hand is said never to have come"))
        } else {
            not_before("the no-show", at, after(self.started_at, self.clocks.ready_ms))
        }
    }

    /// A play may run before its time only if no other seat can get ahead of it any more.
    fn judge_due(&self, ledger: &Ledger, at: i64, play: CommandRef) -> Result<(), Flaw> {
        let seats = ledger.state().seats();
        let seat = seats.get(play.seat).expect("the play is in the ledger's queue");
        let predicted = self.predicted[seat][play.sequence_id as usize - 1];
        let can_overtake = |other| {
            ledger.awaits(other)
                && self.predicted[other].last().is_none_or(|&last| last <= predicted)
        };
        if !seats.without(seat).iter().any(can_overtake) {
            return Ok(());
        }
        not_before("the play", at, after(predicted, 1))
    }

    fn judge_timeout(
        &self,
        ledger: &Ledger,
        at: i64,
        late: SeatSet,
        deadline: i64,
    ) -> Result<(), Flaw> {
        if deadline == 0 {
            return Err(Flaw::Unfounded("a seat timed out while no clock was running"));
        }
        self.judge_deadline(deadline)?;
        not_before("the timeout", at, deadline.saturating_add(self.spare_ms(ledger, late)))
    }

    /// From a deadline to the first moment at which no command of these seats could still be in time.
    fn spare_ms(&self, ledger: &Ledger, seats: SeatSet) -> i64 {
        let reserve_ms = seats.iter().map(|seat| ledger.reserve_ms(seat)).max().unwrap_or(0);
        i64::from(reserve_ms) + i64::from(self.clocks.max_command_delay_ms) + 1
    }

    fn judge_deadline(&self, deadline: i64) -> Result<(), Flaw> {
        if let Some(slow) = &self.slow {
            return slow.judge_deadline(deadline);
        }
        match self.earliest_deadline.saturating_sub(deadline) {
            _ if self.clocks.turn_ms == 0 => {
                Err(Flaw::Unfounded("there is a deadline in a match with no clock"))
            }
            short_ms @ 1.. => Err(Flaw::ShortClock(short_ms)),
            _ => Ok(()),
        }
    }
}

/// A number that is no seat of the match is left out here, and fails in the replay.
fn seats_of(ledger: &Ledger, numbers: &[u32]) -> SeatSet {
    numbers.iter().filter_map(|&number| ledger.state().seats().get(number)).collect()
}

/// `at` plus `ms`. It saturates, because a forged log can hold any number.
fn after(at: i64, ms: u32) -> i64 {
    at.saturating_add(ms.into())
}

fn not_before(what: &'static str, at: i64, earliest: i64) -> Result<(), Flaw> {
    match earliest.saturating_sub(at) {
        early_ms @ 1.. => Err(Flaw::TooEarly { what, early_ms }),
        _ => Ok(()),
    }
}

fn in_order(logged: &[CommandRef], follows: &[CommandRef]) -> Result<(), Flaw> {
    let Some(place) =
        (0..logged.len().max(follows.len())).find(|&at| logged.get(at) != follows.get(at))
    else {
        return Ok(());
    };
    let name = |commands: &[CommandRef]| match commands.get(place) {
        Some(CommandRef { seat, sequence_id }) => format!("command {sequence_id} of seat {seat}"),
        None => "nothing".into(),
    };
    Err(Flaw::Order {
        logged: format!("{} in place {}", name(logged), place + 1),
        follows: name(follows),
    })
}
