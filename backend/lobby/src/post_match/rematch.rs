//! A new match for the same seats, once all of their players offer one.

use carom_log::payload::{Occupant, OnLeave, Pace, Start};
use carom_protocol::{self as wire, Level, new_seat};
use carom_referee::check_level;
use carom_rules::Ruleset;
use carom_store::MatchKey;
use uuid::Uuid;

use crate::{
    clocks::Timing, creation, error::LobbyError, lobby::Lobby, new_match,
    seating::check_scenario_is_open,
};

impl Lobby {
    /// Makes the rematch of a match, and gives what to tell each seat. Asking again gives the same
    /// rematch. `level` is the lowest among the seats' clients.
    ///
    /// A rematch has no queue, or two friends could trade rated wins. Nor has it the first match's
    /// metadata, by which the studio's backend might take it for a second round of its tournament.
    pub async fn make_rematch(
        &self,
        match_id: Uuid,
        level: Level,
    ) -> Result<Vec<wire::Paired>, LobbyError> {
        // Only the stored start entry has the decks: a referee drops them from its copy.
        let start = self.stored_start(match_id).await?;
        let ruleset = self.rulesets.named(&start.ruleset).await?;
        check_level(&ruleset, start.pace(), level)?;
        check_nothing_was_given(&ruleset, &start)?;
        let players: Vec<Uuid> = start.seats.iter().filter_map(Occupant::player).collect();
        let facts = self.facts_for_match(&players, start.pace()).await?;
        let asked = same_match(start);
        let mut new = new_match::prepare(self, &ruleset, asked, facts.engine_version).await?;
        for player_id in players {
            new_match::spare_notice(&mut new, player_id);
        }
        // No header can hold a line break, so this key cannot be one of the studio's.
        new.key = Some(MatchKey { key: format!("rematch\n{match_id}"), request_hash: [0; 32] });
        let next_id = match self.create(&facts, new).await {
            Err(LobbyError::TooManyMatches(_)) => return Err(LobbyError::SomePlayerHasTooMany),
            made => made?,
        };
        let next = self.stored_start(next_id).await?;
        Ok((0..next.seats.len() as u32)
            .map(|seat| creation::paired(next_id, &next, seat))
            .collect())
    }
}

/// Refuses a match that had a scenario, numbers or a player's hero that only the studio's backend can
/// give. It gave them for one match. A ruleset of engine version 1 has none of these.
fn check_nothing_was_given(ruleset: &Ruleset, start: &Start) -> Result<(), LobbyError> {
    check_scenario_is_open(ruleset, &start.scenario)?;
    for (seat, held) in new_match::numbered(&start.seats) {
        let given =
            |what: String| LobbyError::GivenByBackend(format!("seat {} {what}", seat.number()));
        if !held.numbers.is_empty() {
            return Err(given("its numbers".into()));
        }
        let plays_its_deck =
            start.scenario.is_empty() || ruleset.scenario_takes_deck(&start.scenario, seat);
        if let Some(deck) = &held.deck
            && held.player().is_some()
            && plays_its_deck
            && ruleset.check_hero_is_open(deck).is_err()
        {
            return Err(given(format!("the hero {:?}", deck.hero)));
        }
    }
    Ok(())
}

fn same_match(start: Start) -> wire::NewMatch {
    let clocks = start.clocks;
    let timed = match start.pace() {
        Pace::Live => wire::NewMatch { clocks: Some(clocks.into()), ..wire::NewMatch::default() },
        Pace::Slow => {
            Timing::Slow { turn_ms: clocks.turn_ms, reserve_ms: clocks.reserve_ms }.new_match()
        }
    };
    let on_leave = (start.on_leave() == OnLeave::Bot).then(|| "bot".to_owned());
    let seats = start.seats.into_iter().enumerate();
    wire::NewMatch {
        seats: seats.map(|(at, seat)| same_seat(seat, start.teams.get(at).copied())).collect(),
        on_leave,
        allow_spectators: start.allow_spectators,
        scenario: start.scenario,
        format: start.card_format,
        ..timed
    }
}

fn same_seat(seat: Occupant, team: Option<u32>) -> wire::NewSeat {
    let occupant = match seat.player() {
        Some(player_id) => new_seat::Occupant::PlayerId(player_id.to_string()),
        None => new_seat::Occupant::Bot(seat.bot),
    };
    wire::NewSeat {
        occupant: Some(occupant),
        deck: seat.deck,
        metadata: seat.metadata,
        team,
        numbers: Vec::new(),
    }
}
