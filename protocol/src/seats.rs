//! Who is on whose side in a view.

use crate::View;

impl View {
    /// The seat's team, from 1. In a game with no seatings, each of the two seats is its own team.
    pub fn team_of(&self, seat: u32) -> Option<u32> {
        let team = self.seats.get(seat as usize)?.team;
        Some(if team == 0 { seat + 1 } else { team })
    }

    /// The other seats of this seat's team that are still in the match.
    pub fn teammates(&self, seat: u32) -> Vec<u32> {
        self.others(seat).filter(|&other| self.team_of(other) == self.team_of(seat)).collect()
    }

    /// The seats of other teams that are still in the match.
    pub fn opponents(&self, seat: u32) -> Vec<u32> {
        self.others(seat).filter(|&other| self.team_of(other) != self.team_of(seat)).collect()
    }

    fn others(&self, seat: u32) -> impl Iterator<Item = u32> {
        let seats = (0..).zip(&self.seats);
        seats.filter(move |(other, it)| *other != seat && !it.eliminated).map(|(other, _)| other)
    }
}

#[test]
fn sides_follow_the_teams_and_leave_out_who_is_eliminated() {
    let view = |seats: &[(u32, bool)]| View {
        seats: (seats.iter())
            .map(|&(team, eliminated)| crate::SeatView { team, eliminated, ..Default::default() })
            .collect(),
        ..View::default()
    };
    let table = view(&[(1, false), (2, false), (1, false), (2, true), (3, false)]);
    assert_eq!((table.teammates(2), table.opponents(2)), (vec![0], vec![1, 4]));
    assert_eq!((table.teammates(1), table.teammates(3)), (vec![], vec![1]));

    let pair = view(&[(0, false); 2]);
    assert_eq!((pair.teammates(1), pair.opponents(1)), (vec![], vec![0]));
    assert_eq!([1, 2].map(|seat| pair.team_of(seat)), [Some(2), None]);
}
