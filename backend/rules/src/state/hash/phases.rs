//! The part of the state hash that covers phases, windows and the stack.

use super::StateHasher;
use crate::{
    Seat,
    state::{PhaseState, PlayStack, TurnOrder},
};

impl StateHasher {
    pub(super) fn phases(&mut self, phases: &PhaseState, seats: usize) {
        self.open(180);
        self.put(181, phases.window_id);
        if let Some(window) = phases.window {
            self.open(182);
            self.seat_list(183, window.seats);
            self.put(184, window.is_response);
            self.put(185, window.has_play);
            self.put(186, window.has_stacked);
        }
        self.put(187, phases.next_up as u8);
        self.put(188, phases.round);
        self.put(189, phases.active.number());
        self.put(190, phases.list as u8);
        self.put(191, phases.position);
        self.index(192, phases.phase);
        self.put(193, phases.phases_begun);
        self.put(194, phases.exits.phase);
        self.put(195, phases.exits.turn);
        self.put(196, phases.exits.round);
        self.index(197, phases.exits.go_to);
        self.seat_list(198, phases.who);
        self.put(199, phases.go.number());
        self.seat_list(200, phases.named_go);
        self.seat_list(201, phases.passed);
        phases.plays[..seats].iter().for_each(|&plays| self.index(202, Some(plays)));
        self.turn_order(&phases.order, seats);
        self.play_stack(&phases.stack);
    }

    fn seat_list(&mut self, tag: u8, seats: impl IntoIterator<Item = Seat>) {
        seats.into_iter().for_each(|seat| self.index(tag, Some(seat.number())));
    }

    fn turn_order(&mut self, order: &TurnOrder, seats: usize) {
        self.put(210, order.last.number());
        self.put(211, order.taken);
        self.seat_list(212, order.named);
        self.seat_list(213, order.extra.iter().copied());
        order.to_miss[..seats].iter().for_each(|&turns| self.index(214, Some(turns)));
    }

    fn play_stack(&mut self, stack: &PlayStack) {
        for play in &stack.plays {
            self.scope(220, &play.scope);
            self.refer(221, Some(play.entity));
            self.index(222, play.ability);
            self.index(223, play.card.map(|card| card.0));
            self.put(224, play.had_targets);
        }
        self.seat_list(225, stack.passed);
        self.put(226, stack.go.number());
    }
}
