//! Who sits where: a match's teams, and the seats that its scenario keeps for bots.

use carom_protocol::{self as wire, Placings, new_seat::Occupant};
use carom_rules::{Ruleset, SeatingError, dealt_round, team_sizes};

use crate::error::LobbyError;

/// The bot that follows a scenario's script.
pub(crate) const SCRIPTED: &str = "scripted";

/// The seats of a match that players ask for by themselves, before any of them has sat down.
pub(crate) struct Table {
    pub teams: Vec<u32>,
    /// For each seat: the bot that the scenario puts there, or an empty text.
    pub bots: Vec<String>,
    /// The seat of the player who asked for the table.
    pub own_seat: usize,
}

impl Table {
    /// At least one seat is left for a player. An empty `scenario` means that there is none.
    ///
    /// Teams are numbered largest first, as in the catalogue, since a game may give each number its own
    /// role. A `seating` that begins with a smaller team puts the player who asked for it in that team.
    pub fn new(
        ruleset: &Ruleset,
        scenario: &str,
        seating: Option<wire::Seating>,
    ) -> Result<Self, LobbyError> {
        check_scenario_is_open(ruleset, scenario)?;
        let named = scenario_bots(ruleset, scenario);
        let has_room =
            |seats: usize| seats > named.len() && named.iter().all(|(seat, _)| *seat < seats);
        let fixed = fixed_teams(ruleset, scenario);
        let mut sizes = seating.map(|seating| seating.team_sizes);
        let mut smaller_team = None;
        if let Some(sizes) = &mut sizes
            && let Some(&own_size) = sizes.first()
        {
            sizes.sort_unstable_by(|a, b| b.cmp(a));
            if own_size < sizes[0] && fixed.is_empty() {
                smaller_team = (1..).zip(&*sizes).find(|it| *it.1 == own_size).map(|it| it.0);
            }
        }
        let teams = match sizes {
            Some(sizes) if fixed.is_empty() || team_sizes(fixed).as_ref() != Some(&sizes) => {
                let seats = sizes.iter().fold(0, |sum: u32, &size| sum.saturating_add(size));
                let teams =
                    if seats as usize <= Placings::MAX { dealt_round(&sizes) } else { vec![] };
                ruleset.teams_for_scenario(scenario, seats as usize, &teams)?
            }
            _ if !fixed.is_empty() => fixed.to_vec(),
            _ => {
                let mut all = ruleset.seatings().into_iter().map(|sizes| dealt_round(&sizes));
                all.find(|teams| has_room(teams.len())).unwrap_or_default()
            }
        };
        if !has_room(teams.len()) {
            return Err(no_room(&named));
        }
        let mut bots = vec![String::new(); teams.len()];
        for (seat, name) in named {
            bots[seat] = name;
        }
        let free_seats = (0..teams.len()).filter(|&seat| bots[seat].is_empty());
        let own_seat =
            free_seats.min_by_key(|&seat| Some(teams[seat]) != smaller_team).unwrap_or(0);
        Ok(Self { teams, bots, own_seat })
    }
}

/// Refuses a scenario that does not exist, or that only the studio's backend may start.
pub(crate) fn check_scenario_is_open(ruleset: &Ruleset, scenario: &str) -> Result<(), LobbyError> {
    if !scenario.is_empty() && ruleset.scenario(scenario).is_none() {
        return Err(LobbyError::no_such_scenario(ruleset, scenario));
    }
    if ruleset.scenario_listing(scenario).is_some_and(|listed| listed.backend_only) {
        return Err(LobbyError::BackendOnly(scenario.to_owned()));
    }
    Ok(())
}

/// Puts a bot in each seat for which the scenario names one, and gives the team of each seat. Those
/// bots are the request's last ones or, if it leaves them out, the scenario's own.
pub(crate) fn arrange(
    ruleset: &Ruleset,
    scenario: &str,
    seats: &mut Vec<wire::NewSeat>,
) -> Result<Vec<u32>, LobbyError> {
    let named = scenario_bots(ruleset, scenario);
    let fixed = fixed_teams(ruleset, scenario);
    // A scenario that has no listing dates from when two players could take both of its seats.
    let is_listed = ruleset.scenario_listing(scenario).is_some();
    let are_left_out = match fixed.len() {
        0 => !seats.iter().any(is_bot) && (is_listed || seats.len() == 1),
        all => seats.len() + named.len() == all,
    };
    let are_placed = |seats: &[wire::NewSeat]| {
        named.iter().all(|(seat, _)| seats.get(*seat).is_some_and(is_bot))
    };
    let mut bots = Vec::new();
    if are_left_out {
        let has_teams = seats.iter().any(|seat| seat.team.is_some());
        bots.extend(named.iter().map(|(seat, name)| wire::NewSeat {
            team: fixed.get(*seat).copied().filter(|_| has_teams),
            occupant: Some(Occupant::Bot(name.clone())),
            ..wire::NewSeat::default()
        }));
    } else if !are_placed(seats) {
        while bots.len() < named.len()
            && let Some(last) = seats.iter().rposition(is_bot)
        {
            bots.insert(0, seats.remove(last));
        }
    }
    for ((seat, _), bot) in named.iter().zip(bots) {
        seats.insert(seats.len().min(*seat), bot);
    }
    let asked: Vec<u32> = seats.iter().filter_map(|seat| seat.team).collect();
    let teams = ruleset.teams_for_scenario(scenario, seats.len(), &asked)?;
    if is_listed && !are_placed(seats) {
        return Err(no_room(&named));
    }
    Ok(teams)
}

/// The seats for which the scenario names a bot, in order, each with that bot's name.
pub(crate) fn scenario_bots(ruleset: &Ruleset, scenario: &str) -> Vec<(usize, String)> {
    let listed = ruleset.scenario_listing(scenario).into_iter().flat_map(|listed| &listed.bots);
    let unscripted = listed.filter(|bot| bot.name != "script");
    let scripted = ruleset.scenario(scenario).and_then(|staged| staged.bot_seat);
    let mut bots: Vec<_> = (unscripted.map(|bot| (bot.seat as usize, bot.name.clone())))
        .chain(scripted.map(|seat| (seat.index(), SCRIPTED.to_owned())))
        .collect();
    bots.sort();
    bots
}

/// Empty unless the scenario gives each of its seats a team.
fn fixed_teams<'a>(ruleset: &'a Ruleset, scenario: &str) -> &'a [u32] {
    ruleset.scenario_listing(scenario).map_or(&[], |listed| &listed.teams)
}

fn is_bot(seat: &wire::NewSeat) -> bool {
    matches!(seat.occupant, Some(Occupant::Bot(_)))
}

fn no_room(named: &[(usize, String)]) -> LobbyError {
    let seats: Vec<usize> = named.iter().map(|(seat, _)| *seat).collect();
    LobbyError::BadField(format!(
        "The scenario keeps the seats {seats:?} for bots, and its players need seats besides those."
    ))
}

impl From<SeatingError> for LobbyError {
    fn from(error: SeatingError) -> Self {
        Self::BadField(format!("The seats are not allowed: {error}."))
    }
}
