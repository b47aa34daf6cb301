//! Moving the ledger on by a command or a step, and writing its entry.
//!
//! The rules' part of that is tried at once. If it proves long it goes out as a job, and until the
//! job is back, the ledger stays as it was and later inputs wait in the backlog.

use std::sync::Arc;

use carom_protocol::EndReason;
use carom_rules::{
    Meter, PerSeat, Ruleset, Seat, SeatSet,
    turn_flow::{StepCause, StepRequest, Submission, TurnFlow},
};

use super::Referee;
use crate::{
    Computed, Job, JobKind,
    backlog::{Input, Running, StampedCommand},
    committed::SeatSummary,
    job::Product,
    ledger::{step_entry, to_bot},
    limits::STALL_MS,
    results::StepResults,
    rules_work::{self, Judged, ListOptions, ResultBasis, Sender, Stepped},
    uncommitted::Announcement,
};

impl Referee {
    /// The next job to run on another thread. Drain these whenever the outputs are drained.
    pub fn poll_job(&mut self) -> Option<Job> {
        self.outbox.pop_job()
    }

    /// A job is back. `delayed_ms` is how long other matches' work kept it from starting.
    pub fn handle_computed(&mut self, computed: Computed, delayed_ms: i64, now: i64) {
        self.handle(now, |referee| {
            if let Product::Preview { seat, frame } = computed.0 {
                return referee.finish_preview(seat, frame);
            }
            // A shorter wait may have been behind the match's own previews.
            if delayed_ms >= STALL_MS {
                referee.live_clock.extend(delayed_ms);
            }
            let running = referee.backlog.finish().expect("a job comes back once");
            referee.record(running, computed);
            if delayed_ms >= STALL_MS {
                referee.give_back_since(referee.time.now() - delayed_ms);
            }
            referee.take_backlog();
        });
    }

    /// Gives the ledger an input now, or as soon as it has had all that came before.
    pub(super) fn submit(&mut self, input: Input) {
        if self.backlog.is_clear() { self.take_input(input) } else { self.backlog.push(input) }
    }

    /// Runs a step as of the time `at`, writes its entry, and holds its results for that entry's commit.
    pub(super) fn run_step(&mut self, request: StepRequest, at: i64) {
        let request = self.excuse(&request).unwrap_or(request);
        let basis = self.result_basis();
        let deadline = self.clock().logged_deadline();
        self.work_on_ledger(Running::Step { at, deadline }, move |rules, flow, meter| {
            rules_work::step(rules, flow, &request, &basis, meter).map(Product::Stepped)
        });
    }

    /// Does `work` here if the match's credit covers it, and otherwise makes a job of it.
    pub(super) fn attempt(
        &mut self,
        kind: JobKind,
        work: impl Fn(&Ruleset, &TurnFlow, &Meter) -> Option<Product> + Send + Sync + 'static,
    ) -> Option<Computed> {
        let (rules, flow) = (self.ledger.ruleset(), self.ledger.flow());
        let product = self.credit.attempt(self.time.now(), |meter| work(rules, flow, meter));
        if product.is_none() {
            let (rules, flow) = (Arc::clone(rules), flow.clone());
            let job = Job::new(kind, move |meter| work(&rules, &flow, meter).map(Computed));
            self.outbox.push_job(job);
        }
        product.map(Computed)
    }

    fn result_basis(&self) -> ResultBasis {
        let latest = self.uncommitted.results().last();
        let views = latest.map_or_else(|| self.committed.views(), StepResults::views);
        ResultBasis { views, replaced: self.ledger.replaced() }
    }

    /// Takes the waiting inputs in order, each after whatever was due when it came.
    fn take_backlog(&mut self) {
        while let Some(at) = self.backlog.next_at() {
            self.run_due_step(at);
            if !self.backlog.is_outage_next() {
                self.enforce_deadlines(at);
            }
            if self.backlog.is_running() {
                return;
            }
            // A departure may have dropped the input that was next.
            if self.backlog.next_at() == Some(at)
                && let Some(input) = self.backlog.pop()
            {
                self.take_input(input);
            }
        }
    }

    fn take_input(&mut self, input: Input) {
        match input {
            // No entry may follow the end entry. A command is dropped with no refusal, which would
            // reveal an end that is not stored; the SDK fails it when it sees the end.
            _ if self.ledger.has_ended() => {}
            Input::Command(command) => self.judge(command),
            Input::Arrival { seat, at } => self.record_arrival(seat, at),
            Input::Outage { outage, at } => self.record_extension(outage, at),
            Input::Abort { at } => {
                self.run_step(StepRequest::new(StepCause::Abort, SeatSet::EMPTY), at)
            }
        }
    }

    fn judge(&mut self, mut command: StampedCommand) {
        let StampedCommand { seat, arrival, ref mut columns, ref mut entry } = command;
        // A step that ran while the command waited may have moved its predicted time.
        let allowances_ms =
            PerSeat::from_fn(self.ledger.flow().seats(), |seat| entry.allowances_ms[seat.index()]);
        let stamp = self.ledger.stamp(seat, columns.client_timestamp, arrival, &allowances_ms);
        columns.predicted_execution_time = stamp.predicted;
        entry.deadline = self.clock().logged_deadline();

        let (turn, window, action) = (entry.turn, entry.window, entry.action.clone());
        let order_key = stamp.predicted;
        let too_late = self.ledger.lateness(seat, entry);
        let sender = Sender {
            is_at_limit: self.ledger.is_at_command_limit(seat),
            leaves_to_bot: self.ledger.leaves_to_bot(seat),
        };
        let basis = self.result_basis();
        // Options can be costly. If each of a burst of commands listed them, one seat could keep the
        // others' commands waiting through its whole turn.
        let is_followed = self.backlog.commands_of(seat).next().is_some();
        let list = match (is_followed, self.unannounced.contains(seat)) {
            (true, _) => ListOptions::No,
            (false, true) => ListOptions::Always,
            (false, false) => ListOptions::IfAdmitted,
        };
        if is_followed {
            self.unannounced.insert(seat)
        } else {
            self.unannounced.remove(seat)
        }
        self.work_on_ledger(Running::Command(command), move |rules, flow, meter| {
            let too_late = too_late.clone();
            let submission =
                Submission { seat, turn, window, action: &action, order_key, too_late };
            rules_work::judge(rules, flow, submission, sender, list, &basis, meter)
                .map(Product::Judged)
        });
    }

    fn work_on_ledger(
        &mut self,
        running: Running,
        work: impl Fn(&Ruleset, &TurnFlow, &Meter) -> Option<Product> + Send + Sync + 'static,
    ) {
        match self.attempt(JobKind::Step, work) {
            Some(computed) => self.record(running, computed),
            None => self.backlog.start(running),
        }
    }

    fn record(&mut self, running: Running, computed: Computed) {
        match (running, computed.0) {
            (Running::Command(command), Product::Judged(judged)) => {
                self.record_command(command, judged);
            }
            (Running::Step { at, deadline }, Product::Stepped(stepped)) => {
                self.record_step(stepped, at, deadline)
            }
            _ => unreachable!("the ledger has one job at a time"),
        }
    }

    fn record_arrival(&mut self, seat: Seat, at: i64) {
        if self.ledger.takes_arrivals() && self.ledger.players().contains(seat) {
            let head = self.journal.arrival(at, seat.number());
            self.uncommitted.push(head, Announcement::Nothing, self.time.now());
        }
    }

    fn record_command(&mut self, command: StampedCommand, judged: Judged) {
        let StampedCommand { seat, arrival, columns, mut entry } = command;
        let Judged { flow, verdict, options, step, forfeits_to_bot } = judged;
        let (sequence_id, predicted) = (columns.sequence_id, columns.predicted_execution_time);
        let code = self.ledger.follow_command(flow, seat, &entry, arrival, predicted, verdict);
        entry.rejection = code.into();
        let head = self.journal.command(arrival, columns, &entry);

        if forfeits_to_bot || self.ledger.owed_departure().is_some() {
            // No later command of the player's will come to announce this one.
            self.unannounced.remove(seat);
        }
        let summary = options.map(|it| Box::new(SeatSummary::new(&self.ledger, seat, it)));
        let announcement = if self.unannounced.contains(seat) || step.is_some() {
            Announcement::Nothing
        } else {
            Announcement::Commands { seat, through: sequence_id, summary }
        };
        self.uncommitted.push(head, announcement, self.time.now());
        if let Some(stepped) = step {
            self.record_step(*stepped, arrival, entry.deadline);
        } else if forfeits_to_bot {
            self.record_departure(to_bot(seat, EndReason::Forfeited, 0), arrival);
        } else {
            self.record_owed_departures(arrival);
        }
        self.steps_deferred = true;
    }

    fn record_step(&mut self, stepped: Stepped, at: i64, deadline: i64) {
        let Stepped { flow, request, resolved, state_hash, results, options } = stepped;
        self.ledger.follow_step(flow, &request, &resolved, at, results.playback_ms);
        let deadline = if request.at_fault.is_empty() { 0 } else { deadline };
        let mut head = self.journal.step(at, &step_entry(&request, deadline, state_hash));
        if let Some(end) = self.ledger.end_entry() {
            head = self.journal.end(at, &end, &self.signer);
        }
        self.live_clock.handle_step(self.ledger.ruleset(), self.ledger.state(), self.time.now());
        let summaries = options.map(|seat, it| SeatSummary::new(&self.ledger, seat, it.clone()));
        let (summaries, command_counts) =
            (Box::new(summaries), self.ledger.flow().command_counts().clone());
        self.unannounced = SeatSet::EMPTY;
        let announcement = Announcement::Step { results, summaries, command_counts };
        self.uncommitted.push(head, announcement, self.time.now());
        self.record_owed_departures(at);
    }
}
