//! Whether stamps, order and timeouts follow from the logged times.
//!
//! A signature shows who wrote a log; these checks show that the writer kept the rules of time. The
//! log does not say when a clock was paused for a player's sake, so a deadline may be later than
//! expected, but never earlier.

use carom_log::{
    CommandColumns, Entry, Kind,
    payload::{self, Cause, Clocks, CommandRef, Limits},
};
use carom_referee::{Applied, Ledger, Replay};
use carom_rules::{PerSeat, Seat};
use prost::Message;

use super::{forfeits::Forfeits, timed::Timed};
use crate::Flaw;

pub(super) struct Times {
    clocks: Clocks,
    limits: Limits,
    started_at: i64,
    is_player: [bool; 2],
    has_arrived: [bool; 2],
    /// The predicted time of each command of each seat.
    predicted: [Vec<i64>; 2],
    /// When a player, and not a bot, was last known to be there.
    last_player_seen: i64,
    forfeits: Forfeits,
    timed: Timed,
    /// The earliest time at which clients can have shown every result that this node sent.
    shown_at: i64,
    earliest_deadline: i64,
}

impl Times {
    pub fn new(replay: &Replay, started_at: i64) -> Self {
        let (terms, ledger) = (replay.start_entry(), replay.ledger());
        let timed = Timed::of(ledger);
        Self {
            clocks: terms.clocks,
            limits: *ledger.limits(),
            started_at,
            is_player: Seat::ALL.map(|seat| terms.seats[seat.index()].player().is_some()),
            has_arrived: [false; 2],
            predicted: Default::default(),
            last_player_seen: started_at,
            forfeits: Forfeits::new(*ledger.limits(), ledger.state().has_phases()),
            shown_at: started_at,
            earliest_deadline: after(started_at, timed.clock_ms(terms.clocks.turn_ms)),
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
            _ => Ok(()),
        }
    }

    /// Takes in an entry that the replay has just applied.
    pub fn follow(&mut self, ledger: &Ledger, at: i64, applied: &Applied) {
        match applied {
            Applied::Command { seat, columns, command } => {
                self.predicted[seat.index()].push(columns.predicted_execution_time);
                self.earliest_deadline = self.earliest_deadline.max(command.deadline);
                self.forfeits.follow_command(*seat, command);
                if self.is_player[seat.index()] {
                    self.last_player_seen = at;
                }
            }
            Applied::Arrival(seat) => self.has_arrived[seat.index()] = true,
            Applied::Step { entry, output } => {
                // Version 1 promised no more than that a clock starts after its step.
                self.shown_at = if ledger.state().engine().adds_up_playback() {
                    after(self.shown_at.max(at), output.step.playback_ms())
                } else {
                    at
                };
                self.follow_step(ledger, entry);
            }
            Applied::Takeover(_) => {
                self.shown_at = at;
                self.earliest_deadline = after(at, self.timed.clock_ms(self.clocks.turn_ms));
            }
            Applied::End(_) => {}
        }
    }

    fn follow_step(&mut self, ledger: &Ledger, step: &payload::Step) {
        let last = std::mem::replace(&mut self.timed, Timed::of(ledger));
        self.forfeits.follow_step(&last, step);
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
        let Some(seat) = Seat::new(columns.seat) else { return Ok(()) };
        let allowances_ms = PerSeat::from_values(command.allowances_ms.iter().copied())
            .ok_or(Flaw::Allowances("not one for each seat"))?;
        if allowances_ms.values().any(|&ms| ms > self.clocks.max_command_delay_ms) {
            return Err(Flaw::Allowances("over max_command_delay"));
        }
        if ledger.allowances_ms().is_some_and(|fixed| fixed != allowances_ms) {
            return Err(Flaw::Allowances(
                "not those that the first command fixed for the turn or the window",
            ));
        }
        let stamp = ledger.stamp(seat, columns.client_timestamp, arrival, allowances_ms);
        for (what, logged, follows) in [
            ("sent", command.sent, stamp.sent),
            ("predicted_execution_time", columns.predicted_execution_time, stamp.predicted),
        ] {
            if logged != follows {
                return Err(Flaw::Stamp { what, logged, follows });
            }
        }
        if command.deadline == 0 { Ok(()) } else { self.judge_deadline(command.deadline) }
    }

    fn judge_step(&self, ledger: &Ledger, at: i64, step: &payload::Step) -> Result<(), Flaw> {
        let at_fault = || step.at_fault.iter().filter_map(|&seat| Seat::new(seat));
        let sent = |seat: Seat| self.predicted[seat.index()].len();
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
                if step.at_fault.is_empty() { Ok(()) } else { self.judge_timeout(ledger, at, step) }
            }
            Cause::ChoiceTimeout => self.judge_timeout(ledger, at, step),
            Cause::Forfeit if at_fault().all(|seat| self.forfeits.has_sent_too_many(seat)) => {
                Ok(())
            }
            Cause::Forfeit => {
                if at_fault().any(|seat| {
                    !ledger.awaits(seat)
                        || !self.forfeits.has_timed_out_too_often(seat, &self.timed)
                }) {
                    return Err(Flaw::Unfounded(
                        "a seat forfeits that has not timed out often enough",
                    ));
                }
                self.judge_timeout(ledger, at, step)
            }
            Cause::NoShow if at_fault().any(|seat| sent(seat) > 0) => {
                Err(Flaw::Unfounded("a seat that has sent a command is said never to have come"))
            }
            Cause::NoShow if at_fault().any(|seat| self.has_arrived[seat.index()]) => {
                Err(Flaw::Unfounded("a seat that was shown its hand is said never to have come"))
            }
            Cause::NoShow => {
                not_before("the no-show", at, after(self.started_at, self.clocks.ready_ms))
            }
            Cause::Abandon => {
                let too_old = self.started_at.saturating_add(self.limits.max_match_ms);
                not_before(
                    "the abandonment",
                    at,
                    after(self.last_player_seen, self.clocks.grace_ms).min(too_old),
                )
            }
            Cause::Answer | Cause::Concede | Cause::Abort | Cause::Unknown => Ok(()),
        }
    }

    /// A play may run before its time only if the other seat can no longer get ahead of it.
    fn judge_due(&self, ledger: &Ledger, at: i64, play: CommandRef) -> Result<(), Flaw> {
        // The play is in the ledger's queue, so its seat and its number are real.
        let seat = Seat::ALL[play.seat as usize];
        let predicted = self.predicted[seat.index()][play.sequence_id as usize - 1];
        let other_is_past =
            self.predicted[seat.other().index()].last().is_some_and(|&last| last > predicted);
        if other_is_past || !ledger.awaits(seat.other()) {
            return Ok(());
        }
        not_before("the play", at, after(predicted, 1))
    }

    fn judge_timeout(&self, ledger: &Ledger, at: i64, step: &payload::Step) -> Result<(), Flaw> {
        if step.deadline == 0 {
            return Err(Flaw::Unfounded("a seat timed out while no clock was running"));
        }
        self.judge_deadline(step.deadline)?;
        let late = step.at_fault.iter().filter_map(|&seat| Seat::new(seat));
        let reserve_ms = late.map(|seat| ledger.reserve_ms(seat)).max().unwrap_or(0);
        let last_arrival =
            after(after(step.deadline, reserve_ms), self.clocks.max_command_delay_ms);
        not_before("the timeout", at, after(last_arrival, 1))
    }

    fn judge_deadline(&self, deadline: i64) -> Result<(), Flaw> {
        match self.earliest_deadline.saturating_sub(deadline) {
            _ if self.clocks.turn_ms == 0 => {
                Err(Flaw::Unfounded("there is a deadline in a match with no clock"))
            }
            short_ms @ 1.. => Err(Flaw::ShortClock(short_ms)),
            _ => Ok(()),
        }
    }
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
