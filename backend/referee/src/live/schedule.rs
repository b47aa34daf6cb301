//! What happens because time has passed or a turn is complete, and when to wake for it.

use carom_log::payload::{self, Cause, CommandRef};
use carom_protocol::{Bye, ByeReason};
use carom_rules::Seat;

use super::{Referee, release::News};
use crate::{
    clock::Phase,
    ledger::reference,
    limits::{MAX_MATCH_MS, MAX_PUT_OFF_MS, PING_EVERY_MS, SLOW_COMMIT_MS, TIMEOUTS_TO_FORFEIT},
    order::Place,
    shown::Standing,
};

impl Referee {
    /// Does all that is due, and works out when more will be.
    pub(super) fn settle(&mut self) {
        if !self.steps_put_off {
            self.do_what_is_due();
        }
        let links = self.sockets.values().map(|socket| socket.link.wake_at());
        let slow_commit =
            self.held.front().filter(|_| !self.paused).map(|held| held.since + SLOW_COMMIT_MS);
        let next_play = self.waiting_plays().first().map(|place| place.predicted + 1);
        let deadlines = [
            self.steps_put_off.then_some(self.now + MAX_PUT_OFF_MS),
            self.closes_at,
            slow_commit,
            next_play,
            self.ready_by,
            self.abandon_at(),
            self.timeout_at(),
        ];
        // What is past due and still undone waits for a commit or for the database, not for time.
        let future = links.chain(deadlines.into_iter().flatten()).filter(|&at| at > self.now);
        // Only a late wake shows that the node stood still, so even a match with no sockets has them.
        self.wake_at = future.fold(self.now + PING_EVERY_MS, i64::min);
    }

    fn do_what_is_due(&mut self) {
        if self.closes_at.is_some_and(|at| self.now >= at) {
            return self.close(&Bye::new(ByeReason::MatchOver, "The match has ended."));
        }
        self.run_clock();
        self.run_due_steps();
        self.run_deadlines();
        self.tend_sockets();
        self.run_clock();
        self.announce_status();
    }

    /// The node stood still, or its database did. No clock of a player's ran meanwhile.
    pub(super) fn forgive(&mut self) {
        self.clock.reset();
        self.ready_by = self.ready_by.map(|_| self.now + i64::from(self.terms.clocks.ready_ms));
        self.chairs.iter_mut().for_each(|chair| chair.left_at = self.now);
        self.sockets.values_mut().for_each(|socket| socket.link.handle_heard(self.now));
    }

    /// Pauses, stops or starts the clock.
    pub(super) fn run_clock(&mut self) {
        let slow_commit =
            self.held.front().is_some_and(|held| self.now >= held.since + SLOW_COMMIT_MS);
        let paused = (self.outage || slow_commit) && self.shown.outcome.is_none();
        if std::mem::replace(&mut self.paused, paused) != paused {
            self.forgive();
        }
        if self.chairs.iter().all(|chair| chair.ready) {
            self.ready_by = None;
        }
        if paused || self.deserted_since().is_some() {
            // With nobody here, timeouts would only play out a match that is to be abandoned.
            self.clock.reset();
        } else if self.ready_by.is_none() && self.shown.revision == self.ledger.revision() {
            self.clock.start(self.now);
        }
    }

    /// Does what was due when the last command arrived, as of then. Every input begins with this,
    /// so the log does not show the delay.
    pub(super) fn catch_up(&mut self) {
        if std::mem::take(&mut self.steps_put_off) && !self.closed {
            self.settle();
        }
    }

    /// Runs the turn once it is complete, or else the plays that nothing can get ahead of any more.
    pub(super) fn run_due_steps(&mut self) {
        if self.ledger.state().outcome().is_some() || self.ledger.choice_open() {
            return;
        }
        if !Seat::ALL.into_iter().any(|seat| self.ledger.awaits(seat)) {
            return self.step(Cause::TurnEnd, self.ledger.queue(), &[]);
        }
        let due = self.waiting_plays().into_iter().take_while(|place| self.is_due(place));
        let due: Vec<CommandRef> = due.map(reference).collect();
        if !due.is_empty() {
            self.step(Cause::Due, due, &[]);
        }
    }

    /// The plays that wait for their predicted time, in order.
    fn waiting_plays(&self) -> Vec<Place> {
        if self.ruleset().catalogue().secret_planning || self.ledger.choice_open() {
            return Vec::new();
        }
        let mut places = self.ledger.places();
        places.retain(|place| place.rank < i64::MAX);
        places
    }

    fn is_due(&self, place: &Place) -> bool {
        // A command that arrives now is predicted for now at the earliest.
        let other = place.seat.other();
        self.now > place.predicted
            || !self.ledger.awaits(other)
            || self.ledger.book(other).last_predicted() > place.predicted
    }

    fn run_deadlines(&mut self) {
        if self.paused || self.ledger.state().outcome().is_some() {
            return;
        }
        let passed = |at: Option<i64>| at.is_some_and(|at| self.now >= at);
        let seats = |keep: &dyn Fn(Seat) -> bool| -> Vec<Seat> {
            Seat::ALL.into_iter().filter(|&seat| keep(seat)).collect()
        };
        if passed(self.ready_by) {
            let absent = seats(&|seat| {
                let chair = &self.chairs[seat.index()];
                !chair.came && !chair.looked
            });
            self.ready_by = None;
            if !absent.is_empty() {
                self.step(Cause::NoShow, Vec::new(), &absent);
            }
        } else if passed(self.abandon_at()) {
            self.step(Cause::Abandon, Vec::new(), &[]);
        } else if let Some(at) = self.timeout_at().filter(|&at| self.now >= at) {
            // A seat may be waiting for an answer that we owe it.
            if self.held.front().is_some_and(|held| held.since < at) {
                return;
            }
            let late = seats(&|seat| self.ledger.awaits(seat));
            let forfeiting = seats(&|seat| late.contains(&seat) && self.would_forfeit(seat));
            if self.ledger.choice_open() {
                self.step(Cause::ChoiceTimeout, Vec::new(), &late);
                self.run_due_steps();
            } else if forfeiting.is_empty() {
                self.step(Cause::TurnEnd, self.ledger.queue(), &late);
            } else {
                self.step(Cause::Forfeit, Vec::new(), &forfeiting);
            }
        }
    }

    fn would_forfeit(&self, seat: Seat) -> bool {
        let chair = &self.chairs[seat.index()];
        let in_grace =
            !chair.present() && self.now < chair.left_at + i64::from(self.terms.clocks.grace_ms);
        self.ledger.book(seat).timeouts_in_a_row + 1 >= TIMEOUTS_TO_FORFEIT && !in_grace
    }

    /// The first moment at which no awaited seat's command could still have been sent in time.
    fn timeout_at(&self) -> Option<i64> {
        let awaited = Seat::ALL.into_iter().filter(|&seat| self.ledger.awaits(seat));
        let reserve_ms = awaited.map(|seat| self.ledger.reserve_ms(seat)).max()?;
        let delay_ms = self.terms.clocks.max_command_delay_ms;
        Some(self.clock.span()?.deadline + i64::from(reserve_ms) + i64::from(delay_ms) + 1)
    }

    fn abandon_at(&self) -> Option<i64> {
        // Until the first clock, a seat that is away is a no-show rather than a deserter.
        let deserted = self.deserted_since().filter(|_| self.ready_by.is_none());
        let grace_ends = deserted.map(|since| since + i64::from(self.terms.clocks.grace_ms));
        grace_ends.into_iter().chain([self.opened_at + MAX_MATCH_MS]).min()
    }

    /// When the last player left, if none is here.
    fn deserted_since(&self) -> Option<i64> {
        let players = || self.chairs.iter().filter(|chair| !chair.is_bot);
        players()
            .map(|chair| chair.left_at)
            .max()
            .filter(|_| !players().any(|chair| chair.present()))
    }

    /// Runs a step, logs it, and holds its results.
    ///
    /// # Panics
    /// If the step does not fit the ledger, which stops this match and no other.
    pub(super) fn step(&mut self, cause: Cause, commands: Vec<CommandRef>, at_fault: &[Seat]) {
        let mut entry = payload::Step {
            cause: cause.into(),
            commands,
            at_fault: at_fault.iter().map(|seat| seat.number()).collect(),
            deadline: self
                .clock
                .span()
                .filter(|_| !at_fault.is_empty())
                .map_or(0, |span| span.deadline),
            state_hash: 0,
        };
        let stepped = self.ledger.run(&entry).expect("a referee runs only steps that fit");
        entry.state_hash = self.ledger.state().hash();
        let mut head = self.journal.step(self.now, &entry);
        if let Some(end) = self.ledger.ending() {
            head = self.journal.end(self.now, &end, &self.host.signer);
        }
        self.clock.handle_step(Phase::of(&self.ledger), self.now);
        let unshown = self.held.iter().filter_map(|held| match &held.news {
            News::Step { results, .. } => Some(&results[..]),
            _ => None,
        });
        let results = self.shown.results(&self.ledger, &stepped, unshown);
        let standings = Box::new(Seat::ALL.map(|seat| Standing::new(&self.ledger, seat)));
        self.hold(head, News::Step { results, standings });
    }
}
