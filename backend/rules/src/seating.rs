//! How many seats a match may have, and in which teams.

use carom_protocol as wire;

use crate::{Ruleset, SeatSet};

/// The seats or teams that were asked for are not among those that are allowed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the match cannot have {asked}; it can have {allowed}")]
pub struct SeatingError {
    asked: String,
    allowed: String,
}

impl Ruleset {
    /// Whether the ruleset states its seats. Its matches then have teams, go on without a seat that
    /// leaves, and end with placings.
    pub fn has_seatings(&self) -> bool {
        !self.catalogue().seatings.is_empty()
    }

    /// The sizes of the teams of each way to fill a match, largest team first.
    pub fn seatings(&self) -> Vec<Vec<u32>> {
        let stated = self.catalogue().seatings.iter().map(|seating| seating.team_sizes.clone());
        if self.has_seatings() { stated.collect() } else { vec![vec![1, 1]] }
    }

    /// The team of each seat, from 1, for a match with this many seats. `teams` is checked if it is
    /// given. Otherwise the first seating that fits is dealt round the table, so partners sit apart.
    pub fn teams_for(&self, seats: usize, teams: &[u32]) -> Result<Vec<u32>, SeatingError> {
        let seatings = self.seatings();
        let fitting = seatings.iter().filter(|sizes| sizes.iter().sum::<u32>() as usize == seats);
        if teams.is_empty() {
            if let Some(sizes) = fitting.clone().next() {
                return Ok(dealt_round(sizes));
            }
        } else if team_sizes(teams)
            .is_some_and(|asked| teams.len() == seats && fitting.clone().any(|it| *it == asked))
        {
            if self.reads_team_numbers && !sizes_by_number(teams).is_sorted_by(|a, b| a >= b) {
                return Err(SeatingError {
                    asked: format!("the teams {teams:?}"),
                    allowed:
                        "only teams that are numbered largest first, because the game's rules \
                              read a team's number"
                            .to_owned(),
                });
            }
            return Ok(teams.to_vec());
        }
        Err(SeatingError::new(seats, teams, &seatings))
    }
}

impl SeatingError {
    pub(crate) fn new(seats: usize, teams: &[u32], allowed: &[Vec<u32>]) -> Self {
        let asked = match team_sizes(teams) {
            _ if teams.is_empty() || seats > wire::Placings::MAX => counted(seats as u32),
            Some(sizes) if teams.len() == seats => described(&sizes),
            _ => format!(
                "{} with teams that are not one for each seat, from 1 with no gap",
                counted(seats as u32)
            ),
        };
        Self {
            asked,
            allowed: allowed.iter().map(|sizes| described(sizes)).collect::<Vec<_>>().join(", or "),
        }
    }

    /// For a scenario that gives each of its seats a team.
    pub(crate) fn of_scenario(seats: usize, teams: &[u32], fixed: &[u32]) -> Self {
        let allowed =
            format!("only the scenario's {}, in the teams {fixed:?}", counted(fixed.len() as u32));
        Self { allowed, ..Self::new(seats, teams, &[]) }
    }
}

/// The sizes of the teams, largest first. `None` unless they are numbered from 1 with no gap.
pub fn team_sizes(teams: &[u32]) -> Option<Vec<u32>> {
    SeatSet::of_match(teams.len())?;
    let mut sizes = sizes_by_number(teams);
    sizes.sort_unstable_by(|a, b| b.cmp(a));
    (sizes.iter().sum::<u32>() as usize == teams.len()).then_some(sizes)
}

/// The size of team 1, of team 2 and so on, up to the first number that no seat has.
fn sizes_by_number(teams: &[u32]) -> Vec<u32> {
    let size = |team| teams.iter().filter(|&&other| other == team).count() as u32;
    (1..).map(size).take_while(|&size| size > 0).collect()
}

/// The team of each seat, when teams of these sizes take their seats in turn.
pub fn dealt_round(sizes: &[u32]) -> Vec<u32> {
    let rounds = 0..sizes.iter().copied().max().unwrap_or(0);
    rounds
        .flat_map(|round| {
            (1..).zip(sizes).filter(move |(_, size)| **size > round).map(|(team, _)| team)
        })
        .collect()
}

fn counted(seats: u32) -> String {
    if seats == 1 { "1 seat".to_owned() } else { format!("{seats} seats") }
}

fn described(sizes: &[u32]) -> String {
    match sizes {
        [1] => counted(1),
        [size] => format!("{} in one team", counted(*size)),
        [1, ..] => format!("{} each alone", counted(sizes.len() as u32)),
        _ => sizes.iter().map(u32::to_string).collect::<Vec<_>>().join(" against "),
    }
}

#[test]
fn partners_sit_apart_and_a_wrong_seating_is_told_the_right_ones() {
    assert_eq!(dealt_round(&[3, 2, 1]), [1, 2, 3, 1, 2, 1]);
    assert_eq!([team_sizes(&[2, 1, 2]), team_sizes(&[1, 3])], [Some(vec![2, 1]), None]);
    assert_eq!(
        SeatingError::new(4, &[1, 1, 1, 2], &[vec![1, 1, 1], vec![2, 2], vec![2]]).to_string(),
        "the match cannot have 3 against 1; it can have 3 seats each alone, or 2 against 2, or 2 seats in one team"
    );
}
