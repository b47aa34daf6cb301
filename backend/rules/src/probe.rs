//! Evaluates one of a ruleset's expressions against the real state, for the ruleset's test cases. A
//! probe sees hidden cards, so its results must never be sent to a player.

use carom_protocol as wire;

use crate::{
    Meter, Ruleset, Seat, State,
    evaluator::Evaluator,
    state::{Item, Scope},
};

/// A member of a set.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Member {
    /// The member's card, as an index into the catalogue. A seat has none.
    pub card: Option<u32>,
    /// The id by which the probing seat knows the member. It is 0 for a printed card, and for an
    /// entity that the seat's view does not list.
    pub id: u32,
    /// The member as a choice would list it for the probing seat.
    pub candidate: wire::Candidate,
}

/// Each method takes the index of a node of `rules`, and evaluates it with `seat` as `me`.
impl State {
    pub fn probe_number(&self, rules: &Ruleset, seat: Seat, node: u32) -> i32 {
        Evaluator::new(rules, self, &Scope::of_seat(seat), &Meter::unlimited()).number(node)
    }

    pub fn probe_set(&self, rules: &Ruleset, seat: Seat, node: u32) -> Vec<Member> {
        let (scope, meter) = (Scope::of_seat(seat), Meter::unlimited());
        let mut evaluator = Evaluator::new(rules, self, &scope, &meter);
        let items = evaluator.set(node);
        let member = |item: Item| {
            let candidate = self.candidate(seat, item);
            Member {
                card: evaluator.card(item).map(|card| card.0.into()),
                id: candidate.entity,
                candidate,
            }
        };
        items.into_iter().map(member).collect()
    }
}
