//! Running what is due, because of a command or because time has passed, and setting the next alarm.

use carom_protocol::{self as wire, Bye, ByeReason};
use carom_rules::{
    Seat, SeatSet,
    turn_flow::{Awaiting, StepCause, StepRequest},
};

use super::Referee;
use crate::{
    limits::{MAX_STEP_DEFERRAL_MS, SILENCE_MS, SLOW_COMMIT_MS},
    viewers::seat_of,
};

impl Referee {
    /// Ends every input: does all that is due, unless that is deferred, and sets the next alarm.
    pub(super) fn finish_input(&mut self) {
        if !self.steps_deferred {
            self.do_what_is_due();
        }
        let deadlines = [
            self.steps_deferred.then_some(self.time.now() + MAX_STEP_DEFERRAL_MS),
            self.sockets.closes_at(),
            if self.is_paused() { None } else { self.commit_is_slow_at() },
            self.ledger.flow().next_order_key(self.ruleset()).map(|predicted| predicted + 1),
            self.presence.ready_by(),
            Some(self.abandon_at()),
            self.bots_forfeit_at(),
            self.hurry_bots_at(),
            self.timeout_at(),
        ];
        let deadlines = deadlines.into_iter().chain(self.parking_times()).flatten();
        self.time.set_alarm(self.links.wake_times().chain(deadlines));
    }

    /// Does what was due when the last command arrived, at that match time. Every input begins with
    /// this, so the log is the same as if nothing had been deferred.
    pub(super) fn run_deferred_steps(&mut self) {
        if std::mem::take(&mut self.steps_deferred) && !self.closed {
            self.finish_input();
        }
    }

    fn do_what_is_due(&mut self) {
        if self.is_parking() {
            return;
        }
        if self.has_passed(self.sockets.closes_at()) {
            return self.close(&Bye::new(ByeReason::MatchOver, "The match has ended."));
        }
        self.update_clock();
        self.hurry_bots();
        // While inputs wait for the ledger, a job is out, and neither of these does anything.
        self.run_due_step(self.time.now());
        self.enforce_deadlines(self.time.now());
        self.poll_links();
        self.update_clock();
        self.broadcast_status();
        self.store_state_or_park();
    }

    /// Gives every player their full time again, because the node or its database stood still.
    pub(super) fn restart_clocks(&mut self) {
        self.live_clock.reset();
        self.bots_asked_at = self.time.now();
        self.presence.restart_clocks(self.time.now());
        self.links.restart_clocks(self.time.now());
    }

    /// Pauses, stops or starts the clock.
    pub(super) fn update_clock(&mut self) {
        let database_is_late = self.outage || self.has_passed(self.commit_is_slow_at());
        let paused = database_is_late && self.committed.outcome.is_none();
        if paused != self.is_paused() {
            self.give_back_pause_so_far();
            let since = self.uncommitted.oldest_at().unwrap_or(self.time.now());
            self.paused_since = paused.then_some(since);
            self.restart_clocks();
        }
        self.presence.end_ready_wait_if_all_ready();
        // With nobody here, timeouts would only play out a match that is to be abandoned.
        if paused || self.presence.is_deserted() {
            self.live_clock.reset();
        } else if self.presence.ready_by().is_none() && !self.has_uncommitted_steps() {
            self.live_clock.start(self.time.now());
        }
    }

    /// Runs the step that the turn flow says is due at the time `at`, if there is one.
    pub(super) fn run_due_step(&mut self, at: i64) {
        if self.backlog.is_running() {
            return;
        }
        let flow = self.ledger.flow();
        // A seat's next command is predicted no earlier than its arrival, nor than its last one.
        let can_overtake =
            |seat, predicted| at.max(self.ledger.commands(seat).last_predicted()) <= predicted;
        let request = if flow.awaiting() == Awaiting::Plays(SeatSet::EMPTY) {
            Some(StepRequest::new(StepCause::TurnEnd, SeatSet::EMPTY))
        } else {
            flow.due_step(self.ruleset(), can_overtake)
        };
        if let Some(request) = request {
            self.run_step(request, at);
        }
    }

    /// Runs the step for a deadline that had passed by the time `at`, if one had.
    pub(super) fn enforce_deadlines(&mut self, at: i64) {
        if self.is_paused() || self.ledger.has_ended() || self.backlog.is_running() {
            return;
        }
        if self.presence.ready_by().is_some_and(|ready_by| at >= ready_by) {
            let no_shows = self.presence.end_ready_wait().intersection(self.ledger.players());
            if !no_shows.is_empty() {
                self.put_out(StepCause::NoShow, no_shows, at);
            }
        } else if self.bots_forfeit_at().is_some_and(|forfeit_at| at >= forfeit_at) {
            let bots = self.ledger.state().remaining_seats();
            self.run_step(StepRequest::new(StepCause::Forfeit, bots), at);
        } else if at >= self.abandon_at() {
            self.run_step(StepRequest::new(StepCause::Abandon, SeatSet::EMPTY), at);
        } else if let Some(timeout_at) = self.timeout_at()
            && at >= timeout_at
        {
            // A seat may be waiting for the reply to an earlier command, and that delay is ours.
            if self.uncommitted.oldest_at().is_none_or(|created_at| created_at >= timeout_at) {
                self.time_out(at);
            }
        }
    }

    fn time_out(&mut self, at: i64) {
        let awaiting = self.ledger.flow().awaiting();
        let forfeiting: SeatSet =
            awaiting.seats().iter().filter(|&seat| self.forfeits_on_timeout(seat, at)).collect();
        match awaiting {
            Awaiting::Nothing => {}
            _ if !forfeiting.is_empty() => {
                if self.put_out(StepCause::Forfeit, forfeiting, at) {
                    // The time has run out all the same, so the bots begin with what comes next.
                    self.time_out(at);
                } else {
                    self.run_due_step(at);
                }
            }
            Awaiting::Answers(late) => {
                self.run_step(StepRequest::new(StepCause::ChoiceTimeout, late), at);
                self.run_due_step(at);
            }
            Awaiting::Plays(late) => self.run_step(StepRequest::new(StepCause::TurnEnd, late), at),
        }
    }

    fn forfeits_on_timeout(&self, seat: Seat, at: i64) -> bool {
        self.ledger.forfeits_on_timeout(seat) && !self.presence.is_in_grace(seat, at)
    }

    fn timeout_at(&self) -> Option<i64> {
        let deadline = self.clock().span()?.deadline;
        self.ledger.timeout_at(deadline, self.start.clocks.max_command_delay_ms)
    }

    fn abandon_at(&self) -> i64 {
        if let Some(deadline) = self.ledger.slow_deadline() {
            return if self.clock().span().is_some() { i64::MAX } else { deadline.at };
        }
        let too_old_at = self.opened_at.saturating_add(self.ledger.limits().max_match_ms);
        self.presence.abandon_at().map_or(too_old_at, |at| at.min(too_old_at))
    }

    fn commit_is_slow_at(&self) -> Option<i64> {
        self.uncommitted.oldest_at().map(|created_at| created_at + SLOW_COMMIT_MS)
    }

    pub(super) fn has_passed(&self, deadline: Option<i64>) -> bool {
        deadline.is_some_and(|at| self.time.now() >= at)
    }

    /// Sends the pings that are due, and closes the sockets that have gone silent.
    fn poll_links(&mut self) {
        let (revision, status_serial) = (self.committed.revision, self.status.serial);
        let silent = self.links.poll(self.time.now(), |socket, ping| {
            if let Some(seat) = self.sockets.get_mut(socket).and_then(|it| seat_of(it.viewer)) {
                self.committed.handle_ping(seat, ping.nonce);
            }
            self.outbox.send(socket, wire::Ping { revision, status_serial, ..ping });
        });
        for socket in silent {
            let message = format!("Nothing was heard for {SILENCE_MS} ms.");
            self.close_socket(socket, Bye::new(ByeReason::TooSlow, message));
        }
    }
}
