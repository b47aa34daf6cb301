//! The teams of a queue's matches, and who sits where.

use carom_protocol as wire;
use carom_rules::Ruleset;
use carom_system::random;

use crate::settings::QueueSettings;

/// The sizes of the teams, largest first.
pub(super) struct Seating(Vec<usize>);

impl Seating {
    /// The error says why the game does not allow the queue's seating.
    pub fn of(queue: &QueueSettings, ruleset: &Ruleset) -> Result<Self, String> {
        if queue.leaves_seats_to_bots() && !ruleset.has_seatings() {
            return Err("on_leave = \"bot\" needs a ruleset that has [seats]".into());
        }
        let sizes = queue.teams.clone().unwrap_or_else(|| ruleset.seatings().swap_remove(0));
        let stated: Vec<u32> =
            (1..).zip(sizes).flat_map(|(team, size)| vec![team; size as usize]).collect();
        let teams = match queue.seats {
            Some(seats) => ruleset.teams_for(seats as usize, &[]),
            None => ruleset.teams_for(stated.len(), &stated),
        };
        let teams = teams.map_err(|error| error.to_string())?;
        let size = |team| teams.iter().filter(|&&other| other == team).count();
        let mut sizes: Vec<usize> = (1..).map(size).take_while(|&size| size > 0).collect();
        sizes.sort_unstable_by(|a, b| b.cmp(a));
        Ok(Self(sizes))
    }

    pub fn team_sizes(&self) -> &[usize] {
        &self.0
    }

    pub fn largest_team(&self) -> usize {
        self.0[0]
    }

    /// The seats of a match, from each team's players. `bot` takes those that are left. Partners
    /// sit apart, and the rest is drawn, since a game may favour a seat.
    pub fn draw(
        &self,
        mut teams: Vec<Vec<wire::NewSeat>>,
        bot: &wire::NewSeat,
    ) -> Vec<wire::NewSeat> {
        for (team, &size) in teams.iter_mut().zip(&self.0) {
            team.resize(size, bot.clone());
            team.sort_by_cached_key(|_| random::bytes::<8>());
        }
        teams.sort_by_cached_key(|team| (usize::MAX - team.len(), random::bytes::<8>()));
        let mut seats = Vec::new();
        for _ in 0..self.largest_team() {
            for (number, team) in (1..).zip(&mut teams) {
                seats.extend(team.pop().map(|seat| wire::NewSeat { team: Some(number), ..seat }));
            }
        }
        seats
    }
}

#[test]
fn partners_sit_apart_and_anyone_may_get_the_first_seat() {
    use crate::decks::bot_seat;

    let [a, b, c, bot] = ["a", "b", "c", "bot"].map(bot_seat);
    let mut firsts = Vec::new();
    for _ in 0..200 {
        let teams = vec![vec![a.clone(), b.clone()], vec![c.clone()]];
        let seats = Seating(vec![2, 2]).draw(teams, &bot);
        let seat_of = |who: &wire::NewSeat| seats.iter().position(|it| it.occupant == who.occupant);
        assert!(seats.iter().map(|seat| seat.team).eq([1, 2, 1, 2].map(Some)));
        assert_eq!(seat_of(&a).unwrap().abs_diff(seat_of(&b).unwrap()), 2);
        firsts.push(seats[0].occupant.clone());
    }
    assert!([a, b, c, bot].iter().all(|seat| firsts.contains(&seat.occupant)));
}
