//! The deal, and the start and end of each turn.

use carom_protocol::EventKind;

use super::{FullEvent, Resolver, zones::Placement};
use crate::{
    Seat,
    compiled::{Destination, Event},
    nodes::{ABSENT, NodeId},
    state::{EventFacts, Scope, TurnAction},
};

impl Resolver<'_> {
    /// Begins a match from its decks, and resolves until a seat has something to decide.
    pub fn begin(&mut self) {
        self.shuffle_starting_zones();
        if self.state.has_phases() {
            // An opening phase may look at a deck.
            self.state.seats().into_iter().for_each(|seat| self.shuffle_deck(seat));
        } else {
            self.deal();
            self.state.pending.turn_actions.push_back(TurnAction::StartTurn);
        }
        self.resolve();
    }

    /// Shuffles, deals without running triggers, and offers the mulligan.
    pub(super) fn deal(&mut self) {
        for seat in self.state.seats() {
            self.shuffle_deck(seat);
        }
        for seat in self.state.remaining_seats() {
            let count = self.read_for(seat, self.rules.game().first_hand);
            for _ in 0..count {
                let top = self.top_card(seat);
                if !top.is_some_and(|top| self.put(top, Placement::new(seat, Destination::Hand))) {
                    break;
                }
            }
            self.offer_mulligan(seat);
        }
        self.zone_changes.clear();
        self.state.pending.turn_actions.push_back(TurnAction::StartMatch);
    }

    fn read_for(&mut self, seat: Seat, number: NodeId) -> i32 {
        self.read(&Scope::of_seat(seat), |evaluator| evaluator.number(number))
    }

    /// The seats that act in this turn, in order. When all act, they take turns to be first.
    pub(super) fn acting_seats(&self) -> Vec<Seat> {
        let seats = self.state.remaining_seats().round_from(self.state.active_seat());
        seats.filter(|&seat| self.state.seat(seat).acts).collect()
    }

    pub(super) fn start_match(&mut self) {
        if let Some(index) = self.state.scenario {
            for seat in self.state.remaining_seats() {
                self.queue_effect(
                    Scope::of_seat(seat),
                    self.rules.compiled.scenarios[index].on_start,
                );
            }
        }
        for seat in self.state.remaining_seats() {
            self.queue_triggers(0, Event::MatchStart, EventFacts::about(seat.into()));
        }
    }

    fn emit_turn_event(&mut self, kind: EventKind, seats: &[Seat]) -> u32 {
        let seat = if let [only] = seats { *only } else { Seat::default() };
        self.emit(0, FullEvent { amount: self.state.turn as i32, ..FullEvent::new(kind, seat) })
    }

    pub(super) fn start_turn(&mut self) {
        let seats = self.acting_seats();
        let event_number = self.emit_turn_event(EventKind::TurnStarted, &seats);
        for &seat in &seats {
            self.refill(seat);
            let count = self.read_for(seat, self.rules.game().draw);
            self.draw(event_number, seat, count);
        }
        for seat in seats {
            self.queue_triggers(event_number, Event::TurnStart, EventFacts::about(seat.into()));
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
        let event_number = self.emit_turn_event(EventKind::TurnEnded, &seats);
        for seat in seats {
            self.queue_triggers(event_number, Event::TurnEnd, EventFacts::about(seat.into()));
        }
        self.run_delayed_at_turn_end(event_number);
    }

    /// Counts the turn as over, and says whether the match has another.
    pub(super) fn next_turn(&mut self) -> bool {
        let turn = self.state.turn;
        if turn >= self.rules.game().turn_limit {
            self.end_by_score();
            return false;
        }
        self.meter.charge(self.state.modifiers_work());
        self.trace_expiry();
        self.state.modifiers.retain(|held| held.last_turn == 0 || u32::from(held.last_turn) > turn);
        self.state.uses.retain_mut(|used| {
            used.this_turn = 0;
            used.in_all > 0
        });
        self.state
            .delayed
            .retain(|it| it.event.is_none() || it.last_turn == 0 || it.last_turn > turn);
        self.state.set_turn(self.rules, turn + 1);
        self.auras_stale = true;
        true
    }
}
