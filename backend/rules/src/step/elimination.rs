//! A seat that is out of a match which may go on without it.

use carom_protocol::{self as wire, EndReason, EventKind};

use super::{FullEvent, Resolver, outcome::Ending, zones::Placement};
use crate::{
    SeatSet,
    compiled::{Destination, Event, LeftCards},
    state::{EntityId, EventFacts, PhaseList, TurnAction, Zone},
    work,
};

impl Resolver<'_> {
    /// Carries out `eliminate`. In a game of two opponents, the end conditions then find the seat lost.
    pub(super) fn eliminate_by_effect(&mut self, seats: SeatSet) {
        if self.rules.has_seatings() {
            self.eliminate(seats, EndReason::Rules);
        } else {
            seats.iter().for_each(|seat| self.state.seat_mut(seat).eliminated = 1);
        }
    }

    /// Puts seats out, all at once, and ends the match if that leaves nobody to play against.
    pub(super) fn eliminate(&mut self, seats: SeatSet, reason: EndReason) {
        let seats = seats.intersection(self.state.remaining_seats());
        if seats.is_empty() || self.state.outcome.is_some() {
            return;
        }
        let causes = self.mark_eliminated(seats, reason);
        let remaining = self.state.remaining_seats();
        let teams_left = self.state.teams().filter(|&team| self.state.is_team_in(team)).count();
        if teams_left == 0 || (teams_left == 1 && self.state.teams().count() > 1) {
            if reason == EndReason::NoShow {
                self.state.outcome =
                    Some(wire::Outcome { reason: reason.into(), ..Default::default() });
            } else {
                self.end_with_placings(Ending::Won(remaining), reason);
            }
            return;
        }
        self.leave_the_window(seats);
        for (seat, cause) in seats.iter().zip(causes) {
            self.answer(seat, None);
            self.queue_triggers(cause, Event::Elimination, EventFacts::about(seat.into()));
        }
        self.state.pending.turn_actions.push_front(TurnAction::ClearSeats);
    }

    /// Returns the number of each seat's event.
    pub(super) fn mark_eliminated(&mut self, seats: SeatSet, reason: EndReason) -> Vec<u32> {
        let number = 1 + self.state.seats.values().map(|seat| seat.eliminated).max().unwrap_or(0);
        let mark = |seat| {
            let held = self.state.seat_mut(seat);
            (held.eliminated, held.has_left, held.acts) =
                (number, reason != EndReason::Rules, false);
            self.emit(
                0,
                FullEvent { name: reason as u32, ..FullEvent::new(EventKind::Eliminated, seat) },
            )
        };
        seats.iter().map(mark).collect()
    }

    fn leave_the_window(&mut self, seats: SeatSet) {
        let has_no_turn = self.acting_seats().is_empty();
        let phases = self.phases();
        phases.exits.turn |= has_no_turn && phases.list == PhaseList::Turn;
        let Some(window) = &mut phases.window else { return };
        // The go passes on from a seat that had it.
        if let Some(seat) = window.seats.single().filter(|&seat| seats.contains(seat)) {
            *if window.is_response { &mut phases.stack.go } else { &mut phases.go } = seat;
        }
        window.seats = window.seats.minus(seats);
    }

    /// Runs once the triggers of an elimination have.
    pub(super) fn clear_seats(&mut self) {
        let (fate, gone) = (self.rules.game().left_cards(), self.state.eliminated_seats());
        if fate != LeftCards::Kept {
            self.meter.charge(self.state.entities_work());
            let is_in_play = |zone| matches!(zone, Zone::Board | Zone::Secret | Zone::Stack);
            let left = self.state.oldest_first(|it| {
                is_in_play(it.zone) && it.owner.is_some_and(|it| gone.contains(it))
            });
            left.into_iter().for_each(|id| self.clear_card(id, fate));
        }
        let Some(window) = self.phases().window else { return };
        let has_no_reason = if window.is_response {
            self.state.stacked_plays().is_empty()
        } else {
            self.phases().exits.ends_the_phase() && !self.state.plans_in_secret(self.rules)
        };
        if window.seats.is_empty() || has_no_reason {
            self.close_window(false);
        }
    }

    fn clear_card(&mut self, id: EntityId, fate: LeftCards) {
        let entity = &self.state[id];
        let may_stay = entity.zone == Zone::Board && !entity.face_down && !self.state.is_hero(id);
        if self.state.is_stacked_ability(id) {
            return self.take_off_stack(0, EventKind::Fizzled, None, id, Destination::Discards);
        }
        if fate == LeftCards::Neutral
            && may_stay
            && self
                .put_and_emit(0, EventKind::Moved, id, Placement::new(None, Destination::Board))
                .is_some()
        {
            return;
        }
        self.meter.charge(work::EFFECT + self.state.modifiers_work());
        if self.state.is_hero(id) {
            self.state.seat_mut(self.state.seat_of(id)).hero = None;
        }
        self.remove_body(id);
        self.leave_zone(id);
        self.state.restore(id);
        let entity = &mut self.state[id];
        (entity.zone, entity.lane, entity.cell, entity.position) = (Zone::Nowhere, 0, 0, None);
        self.state.update_ids(self.rules, id);
        self.auras_stale = true;
    }
}
