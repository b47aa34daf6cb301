//! The deal, the start and end of each turn, and the end of the match.

use carom_protocol::{self as wire, EventKind};

use super::{Note, Run, zones::Spot};
use crate::{
    Seat, SeatSet,
    compiled::{Destination, Event},
    evaluator::Reader,
    nodes::{ABSENT, NodeId},
    state::{Chore, Happening, Scope},
};

impl Run<'_> {
    /// Shuffles, deals with no triggers, and goes on until a seat has something to decide.
    pub fn deal(&mut self) {
        for seat in self.state.seats() {
            self.shuffle(seat);
        }
        for seat in self.state.seats() {
            let count = self.read_for(seat, self.rules.frame().first_hand);
            for _ in 0..count {
                let top = self.top_card(seat);
                if !top.is_some_and(|top| self.put(top, Spot::new(seat, Destination::Hand))) {
                    break;
                }
            }
            self.offer_mulligan(seat);
        }
        self.state.agenda.chores.extend([Chore::StartMatch, Chore::StartTurn]);
        self.settle();
    }

    fn read_for(&mut self, seat: Seat, number: NodeId) -> i32 {
        self.read(&Scope::of_seat(seat), |reader| reader.number(number))
    }

    /// When both act, they take turns to be first.
    fn acting_seats(&self) -> Vec<Seat> {
        let mut seats: Vec<_> = self.state.seats().into_iter().collect();
        seats.rotate_left(self.state.leader_index());
        seats.retain(|&seat| self.state.acts(seat));
        seats
    }

    pub(super) fn start_match(&mut self) {
        for seat in self.state.seats() {
            self.raise(0, Event::MatchStart, Happening::about(seat.into()));
        }
    }

    fn tell_turn(&mut self, kind: EventKind, seats: &[Seat]) -> u32 {
        let seat = if let [only] = seats { *only } else { Seat::default() };
        self.tell(0, Note { amount: self.state.turn as i32, ..Note::new(kind, seat) })
    }

    pub(super) fn start_turn(&mut self) {
        let seats = self.acting_seats();
        let told = self.tell_turn(EventKind::TurnStarted, &seats);
        for &seat in &seats {
            self.refill(seat);
            let count = self.read_for(seat, self.rules.frame().draw);
            self.draw(told, seat, count);
        }
        for seat in seats {
            self.raise(told, Event::TurnStart, Happening::about(seat.into()));
        }
    }

    pub fn refill(&mut self, seat: Seat) {
        for (pool, resource) in self.rules.compiled.resources.iter().enumerate() {
            if resource.refill != ABSENT {
                let value = self.read_for(seat, resource.refill);
                self.set_pool(seat, pool, value);
            }
        }
    }

    pub(super) fn end_turn(&mut self) {
        let seats = self.acting_seats();
        let told = self.tell_turn(EventKind::TurnEnded, &seats);
        for seat in seats {
            self.raise(told, Event::TurnEnd, Happening::about(seat.into()));
        }
        self.state.agenda.chores.push_front(Chore::NextTurn);
    }

    pub(super) fn next_turn(&mut self) {
        let turn = self.state.turn;
        if turn >= self.rules.frame().turn_limit {
            let scores = self.state.seats.map(|seat, _| -> Vec<_> {
                self.rules.frame().scores.iter().map(|&score| self.verdict(seat, score)).collect()
            });
            let best = scores.values().max();
            return self.end(scores.seats_where(|score| Some(score) == best));
        }
        self.state
            .modifiers
            .0
            .retain(|held| held.last_turn == 0 || u32::from(held.last_turn) > turn);
        self.state.uses.retain_mut(|used| {
            used.this_turn = 0;
            used.in_all > 0
        });
        self.state.set_turn(self.rules, turn + 1);
        self.state.agenda.chores.push_front(Chore::StartTurn);
        self.stale = true;
    }

    /// Read outside the limits of the running play, which must not be able to put off a loss.
    fn verdict(&self, seat: Seat, number: NodeId) -> i32 {
        Reader::new(self.rules, self.state, &Scope::of_seat(seat)).number(number)
    }

    /// Ends the match if a condition says so, and says whether it did.
    pub(super) fn judge(&mut self) -> bool {
        let frame = self.rules.frame();
        let holds = |seat, condition| condition != ABSENT && self.verdict(seat, condition) != 0;
        let seats = self.state.seats();
        let has_won = |&seat: &Seat| {
            self.state.seat(seat).won
                || holds(seat, frame.win)
                || seats.without(seat).iter().all(|other| holds(other, frame.lose))
        };
        let winners: SeatSet = seats.iter().filter(has_won).collect();
        let is_over = !winners.is_empty() || seats.iter().any(|seat| holds(seat, frame.drawn));
        if is_over {
            self.end(winners);
        }
        is_over
    }

    /// Ends the match. It is a draw unless exactly one seat has won.
    fn end(&mut self, winners: SeatSet) {
        let winner = winners.single().map(Seat::number);
        self.state.outcome = Some(wire::Outcome { winner, reason: wire::EndReason::Rules.into() });
    }
}
