//! Reads one of the ruleset's expressions against the real state, for a ruleset's test cases.
//! Nothing is hidden from it, so nothing that it gives may be sent to a player.

use crate::{
    Ruleset, Seat, State,
    evaluator::Reader,
    state::{Item, Scope},
};

/// A member of a set.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Member {
    /// An index into the catalogue. A seat has none.
    pub card: Option<u32>,
    /// What the reading seat calls it; 0 for a printed card, and for what its view does not list.
    pub id: u32,
}

/// Each takes the index of a node of `rules`, which is read with `seat` as `me`.
impl State {
    pub fn probe_number(&self, rules: &Ruleset, seat: Seat, node: u32) -> i32 {
        Reader::new(rules, self, &Scope::of_seat(seat)).number(node)
    }

    pub fn probe_set(&self, rules: &Ruleset, seat: Seat, node: u32) -> Vec<Member> {
        let scope = Scope::of_seat(seat);
        let mut reader = Reader::new(rules, self, &scope);
        let items = reader.set(node);
        let member = |item: Item| {
            let listed = item.entity().filter(|&id| self[id].zone.is_listed());
            Member {
                card: reader.card(item).map(|card| card.0.into()),
                id: listed.map_or(0, |id| self[id].ids.seats[seat]),
            }
        };
        items.into_iter().map(member).collect()
    }
}
