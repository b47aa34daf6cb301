//! Everything about a match that follows from its log: the turn flow, and the times that the log
//! adds to it. A replay runs the flow in place, and a live match runs a copy of it, which may be on
//! another thread. Both note the outcome by the same code, so they cannot disagree.

mod commands;
mod departures;
mod slow_clock;
mod step_entry;
mod timeouts;

use std::sync::Arc;

use carom_log::payload::{self, CommandRef, Limits, Pace};
use carom_protocol::{RejectionCode, Resolved};
use carom_rules::{
    GivenNumber, Meter, PerSeat, Rejection, Ruleset, Seat, SeatSet, Setup, State,
    turn_flow::{Admission, StepCause, StepError, StepOutput, StepRequest, Submission, TurnFlow},
};
pub(crate) use commands::{CommandDigest, CommandStatus, LoggedCommand, SeatCommands};
use departures::Departures;
pub(crate) use departures::to_bot;
use slow_clock::SlowClock;
pub(crate) use step_entry::{step_entry, step_request};
use timeouts::{Timeout, TimeoutStreak};

use crate::{
    Fault, Stamp,
    match_limits::{counts_towards_limit, limits_of},
    rules_work,
    window::{WHOLE_CLOCK, WindowKey},
};

/// What noting a step needs to know of the flow as it was before that step.
struct BeforeStep {
    window: WindowKey,
    acting: SeatSet,
    timeout: Timeout,
}

pub struct Ledger {
    ruleset: Arc<Ruleset>,
    limits: Limits,
    flow: TurnFlow,
    commands: PerSeat<SeatCommands>,
    reserves_ms: PerSeat<u32>,
    /// How far into its reserve each seat sent its last play, which has not been charged yet.
    overdue_plays_ms: PerSeat<u32>,
    timeouts: PerSeat<TimeoutStreak>,
    /// Fixed for each window by its first command.
    allowances_ms: Option<PerSeat<u32>>,
    /// The latest predicted time of a command that has run.
    executed_until: i64,
    /// The seats at fault in the last step.
    at_fault: SeatSet,
    departures: Departures,
    slow_clock: Option<Box<SlowClock>>,
}

impl Ledger {
    pub(crate) fn open(
        ruleset: Arc<Ruleset>,
        start: &payload::Start,
        started_at: i64,
        meter: &Meter,
    ) -> Result<Self, Fault> {
        if start.ruleset_hash != ruleset.hash() {
            return Err(Fault::OtherRuleset);
        }
        let setup = Setup {
            engine_version: start.engine_version,
            seed: start.seed[..]
                .try_into()
                .map_err(|_| Fault::Setup("the seed is not 32 bytes".into()))?,
            decks: start.seats.iter().map(|seat| seat.deck.clone().unwrap_or_default()).collect(),
            scenario: Some(start.scenario.clone()).filter(|name| !name.is_empty()),
            teams: start.teams.clone(),
            numbers: given_numbers(start),
            format: Some(start.card_format.clone()).filter(|name| !name.is_empty()),
        };
        let flow = TurnFlow::start_metered(&ruleset, &setup, meter)
            .map_err(|error| Fault::Setup(error.to_string()))?;
        if meter.is_exhausted() {
            return Err(Fault::OutOfWork);
        }
        let seats = flow.seats();
        if seats.len() != start.seats.len() {
            return Err(Fault::Setup(format!("its scenario has {} seats", seats.len())));
        }
        let limits = limits_of(start, flow.state().engine())?;
        let is_slow = start.pace() == Pace::Slow;
        if Pace::try_from(start.pace).is_err() || (is_slow && !flow.state().engine().logs_limits())
        {
            return Err(Fault::Setup("its engine version has no such pace".into()));
        }
        Ok(Self {
            slow_clock: is_slow.then(|| {
                Box::new(SlowClock::new(start, &limits, &ruleset, flow.state(), started_at))
            }),
            departures: Departures::new(start, flow.state(), ruleset.has_seatings())?,
            ruleset,
            limits,
            flow,
            commands: PerSeat::defaults(seats),
            reserves_ms: PerSeat::from_fn(seats, |_| start.clocks.reserve_ms),
            overdue_plays_ms: PerSeat::defaults(seats),
            timeouts: PerSeat::defaults(seats),
            allowances_ms: None,
            executed_until: i64::MIN,
            at_fault: SeatSet::EMPTY,
        })
    }

    pub fn ruleset(&self) -> &Arc<Ruleset> {
        &self.ruleset
    }

    /// The limits that this match has pinned.
    pub fn limits(&self) -> &Limits {
        &self.limits
    }

    /// The whole state, hidden cards included.
    pub fn state(&self) -> &State {
        self.flow.state()
    }

    pub fn revision(&self) -> u32 {
        self.flow.revision()
    }

    /// Whether the match waits for this seat to answer a choice or, with none open, to play or pass.
    pub fn awaits(&self, seat: Seat) -> bool {
        self.flow.awaits(seat)
    }

    /// The commands that wait for a step, in the order in which they are to run.
    pub fn queue(&self) -> Vec<CommandRef> {
        self.flow.ordered_queue(&self.ruleset).into_iter().map(step_entry::command_ref).collect()
    }

    pub fn reserve_ms(&self, seat: Seat) -> u32 {
        self.reserves_ms[seat]
    }

    /// The first moment at which no awaited seat's command could still have been sent by `deadline`.
    pub(crate) fn timeout_at(&self, deadline: i64, max_command_delay_ms: u32) -> Option<i64> {
        let awaited = self.flow.awaiting().seats();
        let reserve_ms = awaited.iter().map(|seat| self.reserve_ms(seat)).max()?;
        Some(deadline.saturating_add(i64::from(reserve_ms) + i64::from(max_command_delay_ms) + 1))
    }

    /// The allowances of this window, once a command has fixed them.
    pub fn allowances_ms(&self) -> Option<&PerSeat<u32>> {
        self.allowances_ms.as_ref()
    }

    /// The times that the seat's next command gets.
    pub fn stamp(
        &self,
        seat: Seat,
        client_timestamp: i64,
        arrival: i64,
        allowances_ms: &PerSeat<u32>,
    ) -> Stamp {
        let not_before = self.commands[seat].last_predicted().max(self.executed_until);
        let waits_for =
            if self.state().has_phases() { self.flow.acting_seats() } else { self.flow.seats() };
        Stamp::new(seat, waits_for, client_timestamp, arrival, allowances_ms, not_before)
    }

    pub(crate) fn flow(&self) -> &TurnFlow {
        &self.flow
    }

    pub(crate) fn commands(&self, seat: Seat) -> &SeatCommands {
        &self.commands[seat]
    }

    pub(crate) fn next_sequence_id(&self, seat: Seat) -> u32 {
        self.flow.command_counts()[seat] + 1
    }

    /// Whether the seat has timed out too often, if it now does so again.
    pub(crate) fn forfeits_on_timeout(&self, seat: Seat) -> bool {
        self.counts_timeouts() && self.timeouts[seat].with(self.timeout()).forfeits(&self.limits)
    }

    /// A game with no phases does not count the timeouts of choices.
    fn counts_timeouts(&self) -> bool {
        self.state().has_phases() || !self.flow.is_choice_open()
    }

    /// What it counts as if the running clock runs out.
    fn timeout(&self) -> Timeout {
        let share = match (self.state().has_phases(), self.flow.is_choice_open()) {
            (false, _) => 0,
            (true, true) => WHOLE_CLOCK,
            (true, false) => self.state().clock_share(&self.ruleset),
        };
        Timeout { turn: self.state().turn(), share }
    }

    /// Whether the seat forfeits by sending one more command that counts.
    pub(crate) fn is_at_command_limit(&self, seat: Seat) -> bool {
        self.commands[seat].counted + 1 >= self.limits.max_commands_per_match
            && !self.state().is_eliminated(seat)
    }

    /// Whether the log may have an arrival entry next. After the first step nobody can be a no-show,
    /// nor ever in a slow match.
    pub(crate) fn takes_arrivals(&self) -> bool {
        self.state().engine().logs_arrivals()
            && self.slow_clock.is_none()
            && self.revision() == 0
            && !self.has_ended()
    }

    pub(crate) fn has_ended(&self) -> bool {
        self.state().outcome().is_some()
    }

    /// Why a command is too late, if it is.
    pub(crate) fn lateness(&self, seat: Seat, command: &payload::Command) -> Option<Rejection> {
        let late_ms = overdue_ms(command).saturating_sub(self.reserves_ms[seat]);
        (late_ms > 0).then(|| Rejection {
            code: RejectionCode::WrongTurn,
            message: format!("The command was sent {late_ms} ms after time ran out."),
        })
    }

    /// Judges the seat's next command, and follows it.
    pub(crate) fn admit(
        &mut self,
        seat: Seat,
        command: &payload::Command,
        arrival: i64,
        predicted: i64,
        meter: &Meter,
    ) -> RejectionCode {
        let payload::Command { turn, window, ref action, .. } = *command;
        let too_late = self.lateness(seat, command);
        let submission = Submission { seat, turn, window, action, order_key: predicted, too_late };
        let to_bot = self.leaves_to_bot(seat);
        let verdict = rules_work::admit(&self.ruleset, &mut self.flow, submission, to_bot, meter);
        self.note_command(seat, command, arrival, predicted, verdict)
    }

    /// Takes over a copy of the flow that has judged the seat's next command.
    pub(crate) fn follow_command(
        &mut self,
        flow: TurnFlow,
        seat: Seat,
        command: &payload::Command,
        arrival: i64,
        predicted: i64,
        verdict: Result<Admission, Rejection>,
    ) -> RejectionCode {
        self.flow = flow;
        self.note_command(seat, command, arrival, predicted, verdict)
    }

    /// Returns why the command was rejected, or `Unspecified` if it was admitted.
    fn note_command(
        &mut self,
        seat: Seat,
        command: &payload::Command,
        arrival: i64,
        predicted: i64,
        verdict: Result<Admission, Rejection>,
    ) -> RejectionCode {
        if self.allowances_ms.is_none() {
            self.allowances_ms =
                PerSeat::from_values(self.flow.seats(), command.allowances_ms.iter().copied());
        }
        if matches!(verdict, Ok(Admission::Concede)) && self.leaves_to_bot(seat) {
            self.departures.note_concession_to_bot(seat);
        }
        let code = verdict.as_ref().err().map_or(RejectionCode::Unspecified, |it| it.code);
        if counts_towards_limit(self.state(), &command.action, verdict.is_ok()) {
            self.commands[seat].counted += 1;
        }
        if self.state().has_phases()
            && let Ok(admission) = verdict
        {
            self.timeouts[seat] = TimeoutStreak::default();
            match admission {
                Admission::Play => self.overdue_plays_ms[seat] = overdue_ms(command),
                Admission::StandingPass { has_passed: false } => {}
                _ => self.overdue_plays_ms[seat] = 0,
            }
        }
        if let Some(slow) = &mut self.slow_clock {
            slow.note_activity(arrival);
        }
        let status = match verdict {
            Err(rejection) => CommandStatus::Rejected(Box::new(rejection)),
            Ok(Admission::Cancel(sequence_id)) => {
                self.commands[seat].get_mut(sequence_id).status = CommandStatus::NeedsNoStep;
                CommandStatus::NeedsNoStep
            }
            Ok(Admission::StandingPass { has_passed }) => {
                if has_passed {
                    self.reserves_ms[seat] =
                        self.reserves_ms[seat].saturating_sub(overdue_ms(command));
                }
                CommandStatus::NeedsNoStep
            }
            // The reserve is charged once for each clock, by the command that stops it.
            Ok(Admission::EndTurn | Admission::Answer) => {
                self.reserves_ms[seat] = self.reserves_ms[seat].saturating_sub(overdue_ms(command));
                CommandStatus::Pending
            }
            Ok(Admission::Play | Admission::Concede) => CommandStatus::Pending,
        };
        let digest = CommandDigest::of(command);
        self.commands[seat].push(LoggedCommand { digest, arrival, predicted, status });
        code
    }

    /// Runs a step. After an error, or if the meter runs out, the ledger is of no further use.
    pub(crate) fn run(
        &mut self,
        request: &StepRequest,
        at: i64,
        meter: &Meter,
    ) -> Result<StepOutput, StepError> {
        let before = self.before_step();
        let output = self.flow.run_metered(&self.ruleset, request, meter)?;
        if !meter.is_exhausted() {
            self.note_step(request, &output.resolved, before);
            self.move_slow_clock(at, output.step.playback_ms());
        }
        Ok(output)
    }

    /// Takes over a copy of the flow that has run a step.
    pub(crate) fn follow_step(
        &mut self,
        flow: TurnFlow,
        request: &StepRequest,
        resolved: &PerSeat<Vec<Resolved>>,
        at: i64,
        playback_ms: u32,
    ) {
        let before = self.before_step();
        self.flow = flow;
        self.note_step(request, resolved, before);
        self.move_slow_clock(at, playback_ms);
    }

    fn before_step(&self) -> BeforeStep {
        BeforeStep {
            window: WindowKey::of(self.state()),
            acting: self.flow.acting_seats(),
            timeout: self.timeout(),
        }
    }

    fn note_step(
        &mut self,
        request: &StepRequest,
        resolved: &PerSeat<Vec<Resolved>>,
        before: BeforeStep,
    ) {
        for key in &request.commands {
            let predicted = self.commands[key.seat].get_mut(key.sequence_id).predicted;
            self.executed_until = self.executed_until.max(predicted);
        }
        self.charge_timeouts(request, &before);
        self.at_fault = request.at_fault;
        self.departures.note_step(request, self.flow.state());

        let revision = self.revision();
        let window_is_over = self.has_ended() || WindowKey::of(self.state()) != before.window;
        for (seat, commands) in self.commands.iter_mut() {
            for resolved in &resolved[seat] {
                commands.get_mut(resolved.sequence_id).status =
                    CommandStatus::Resolved { revision, fizzled: resolved.fizzled };
            }
            if window_is_over {
                commands.sent_this_window = 0;
            }
        }
        if window_is_over {
            self.allowances_ms = None;
        }
        // A play has stopped the clock, so no pass will come to pay for the time that was taken.
        if window_is_over || self.flow.is_choice_open() {
            for (seat, overdue_ms) in self.overdue_plays_ms.iter_mut() {
                self.reserves_ms[seat] = self.reserves_ms[seat].saturating_sub(*overdue_ms);
                *overdue_ms = 0;
            }
        }
    }

    /// A seat that times out has used up its reserve, and comes closer to a forfeit.
    fn charge_timeouts(&mut self, request: &StepRequest, before: &BeforeStep) {
        if !matches!(request.cause, StepCause::TurnEnd | StepCause::ChoiceTimeout) {
            return;
        }
        let ends_turn = request.cause == StepCause::TurnEnd;
        for seat in request.at_fault {
            self.reserves_ms[seat] = 0;
            if ends_turn || self.state().has_phases() {
                self.timeouts[seat] = self.timeouts[seat].with(before.timeout);
            }
        }
        // With phases, any accepted command ends a streak. Without, only a turn that ends in time does.
        if ends_turn && !self.state().has_phases() {
            for seat in before.acting.iter().filter(|&seat| !request.at_fault.contains(seat)) {
                self.timeouts[seat] = TimeoutStreak::default();
            }
        }
    }

    /// What the end entry says, once there is an outcome.
    pub(crate) fn end_entry(&self) -> Option<payload::End> {
        let outcome = self.outcome()?;
        // What a bot does in a player's seat is no fault of that player.
        let at_fault = self.at_fault.minus(self.replaced_seats()).union(self.departures.at_fault());
        let counters = self.flow.seats().iter().flat_map(|seat| {
            let counters = self.state().counters(&self.ruleset, seat).into_iter();
            counters.map(move |(name, value)| payload::Counter { seat: seat.number(), name, value })
        });
        Some(payload::End {
            outcome,
            turns: self.state().turn(),
            at_fault: at_fault.iter().map(Seat::number).collect(),
            counters: counters.collect(),
            departures: self.departures().to_vec(),
        })
    }
}

fn given_numbers(start: &payload::Start) -> Vec<GivenNumber> {
    let mut given = Vec::new();
    for (seat, occupant) in (0..).map_while(Seat::new).zip(&start.seats) {
        let numbers = occupant.numbers.iter();
        given.extend(numbers.map(|it| GivenNumber {
            seat,
            name: it.name.clone(),
            value: it.value,
        }));
    }
    given
}

/// How long after the clock's deadline the command was sent.
fn overdue_ms(command: &payload::Command) -> u32 {
    if command.deadline == 0 {
        return 0;
    }
    command.sent.saturating_sub(command.deadline).clamp(0, u32::MAX.into()) as u32
}
