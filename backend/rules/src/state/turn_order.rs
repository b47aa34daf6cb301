//! Whose turn comes next in a game with phases, given extra and missed turns.

use crate::{PerSeat, Seat, SeatSet, limits::MAX_OWED_TURNS};

#[derive(Clone, Debug, Default)]
pub(crate) struct TurnOrder {
    /// The seat of the latest turn that was no extra one.
    pub last: Seat,
    /// How many such turns this round has had, missed ones included.
    pub taken: u32,
    /// The seat that `next_turn` has named.
    pub named: Option<Seat>,
    /// The seats that are owed an extra turn, in order.
    pub extra: Vec<Seat>,
    /// How many turns each seat is to miss.
    pub to_miss: PerSeat<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct NextTurn {
    pub active: Seat,
    /// The seats whose turn it is.
    pub seats: SeatSet,
}

impl TurnOrder {
    pub fn give_extra_turn(&mut self, seat: Seat) {
        if self.extra.len() < MAX_OWED_TURNS {
            self.extra.push(seat);
        }
    }

    pub fn take_a_turn_from(&mut self, seat: Seat) {
        self.to_miss[seat] = (self.to_miss[seat] + 1).min(MAX_OWED_TURNS as u32);
    }

    /// The round's next turn, if it has one left. Unless seats `alternate`, all share its one turn.
    pub fn next_in_round(&mut self, alternate: bool) -> Option<NextTurn> {
        while !self.extra.is_empty() {
            let seat = self.extra.remove(0);
            if !self.misses(seat) {
                return Some(NextTurn { active: seat, seats: SeatSet::only(seat) });
            }
        }
        let all = self.to_miss.seats();
        while self.taken < if alternate { all.len() as u32 } else { 1 } {
            self.taken += 1;
            self.last = self.named.take().unwrap_or(self.last.next());
            let due = if alternate { SeatSet::only(self.last) } else { all };
            let seats: SeatSet = due.iter().filter(|&seat| !self.misses(seat)).collect();
            if let Some(active) = self.last.and_following().find(|&seat| seats.contains(seat)) {
                return Some(NextTurn { active, seats });
            }
        }
        None
    }

    /// The first turn of a new round. A round whose turns are all missed is left out.
    pub fn first_of_round(&mut self, alternate: bool) -> NextTurn {
        loop {
            self.taken = 0;
            if let Some(turn) = self.next_in_round(alternate) {
                return turn;
            }
        }
    }

    /// Uses up one of the turns that the seat is to miss, if there is one.
    fn misses(&mut self, seat: Seat) -> bool {
        let misses = self.to_miss[seat] > 0;
        self.to_miss[seat] -= u32::from(misses);
        misses
    }
}

#[test]
fn an_extra_turn_leaves_the_order_as_it_was_and_a_missed_one_counts_towards_the_round() {
    let [north, south] = Seat::ALL;
    let mut order = TurnOrder { taken: 1, ..TurnOrder::default() };
    order.give_extra_turn(north);
    let mut next = || order.next_in_round(true).map(|turn| turn.active);
    assert_eq!([next(), next(), next()], [Some(north), Some(south), None]);

    [north, north, south].into_iter().for_each(|seat| order.take_a_turn_from(seat));
    assert_eq!(order.first_of_round(true).active, south);
    assert_eq!(order.next_in_round(true), None);
}
