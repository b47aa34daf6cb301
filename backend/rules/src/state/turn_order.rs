//! Whose turn comes next in a game with phases, given extra and missed turns.

use crate::{
    Seat, SeatSet,
    limits::{MAX_OWED_TURNS, MAX_SEATS},
};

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
    pub to_miss: [u32; MAX_SEATS],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct NextTurn {
    pub active: Seat,
    /// The seats whose turn it is.
    pub seats: SeatSet,
}

/// Who is at the table, and how they take turns.
#[derive(Clone, Copy)]
pub(crate) struct Table {
    pub seats: SeatSet,
    /// The seats that are not eliminated. There is at least one.
    pub remaining: SeatSet,
    /// Whether seats take turns. Otherwise all share a round's one turn.
    pub alternate: bool,
}

impl TurnOrder {
    pub fn give_extra_turn(&mut self, seat: Seat) {
        if self.extra.len() < MAX_OWED_TURNS {
            self.extra.push(seat);
        }
    }

    pub fn take_a_turn_from(&mut self, seat: Seat) {
        self.to_miss[seat.index()] = (self.to_miss[seat.index()] + 1).min(MAX_OWED_TURNS as u32);
    }

    /// The round's next turn, if it has one left.
    pub fn next_in_round(&mut self, table: Table) -> Option<NextTurn> {
        let Table { seats: all, remaining, alternate } = table;
        while !self.extra.is_empty() {
            let seat = self.extra.remove(0);
            if remaining.contains(seat) && !self.misses(seat) {
                return Some(NextTurn { active: seat, seats: SeatSet::only(seat) });
            }
        }
        while self.taken < if alternate { all.len() as u32 } else { 1 } {
            self.taken += 1;
            self.last =
                self.named.take().or(if alternate { all } else { remaining }.after(self.last))?;
            let due = if alternate { SeatSet::only(self.last) } else { all };
            let seats: SeatSet =
                due.intersection(remaining).iter().filter(|&seat| !self.misses(seat)).collect();
            if let Some(active) = seats.round_from(self.last).next() {
                return Some(NextTurn { active, seats });
            }
        }
        None
    }

    /// The first turn of a new round. A round whose turns are all missed is left out.
    pub fn first_of_round(&mut self, table: Table) -> NextTurn {
        loop {
            self.taken = 0;
            if let Some(turn) = self.next_in_round(table) {
                return turn;
            }
        }
    }

    /// Uses up one of the turns that the seat is to miss, if there is one.
    fn misses(&mut self, seat: Seat) -> bool {
        let misses = self.to_miss[seat.index()] > 0;
        self.to_miss[seat.index()] -= u32::from(misses);
        misses
    }
}

#[test]
fn an_extra_turn_leaves_the_order_as_it_was_and_a_missed_one_counts_towards_the_round() {
    let [north, south] = Seat::PAIR;
    let table = Table { seats: SeatSet::PAIR, remaining: SeatSet::PAIR, alternate: true };
    let mut order = TurnOrder { taken: 1, ..TurnOrder::default() };
    order.give_extra_turn(north);
    let mut next = || order.next_in_round(table).map(|turn| turn.active);
    assert_eq!([next(), next(), next()], [Some(north), Some(south), None]);

    [north, north, south].into_iter().for_each(|seat| order.take_a_turn_from(seat));
    assert_eq!(order.first_of_round(table).active, south);
    assert_eq!(order.next_in_round(table), None);
}
