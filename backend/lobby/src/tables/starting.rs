//! From a lobby whose players are all ready to its match.

use carom_log::payload::Pace;
use carom_protocol as wire;
use carom_store::{LobbyMember, MatchFacts, NewMatch, StoredLobby};
use uuid::Uuid;

use super::changes;
use crate::{
    decks, error::LobbyError, game::Game, lobby::Lobby, new_match, seating::check_scenario_is_open,
    waiting_seat::WaitingSeat,
};

impl Lobby {
    /// The match to store, or `None` if another member than the `caller` cannot play after all. That
    /// member loses their ready mark. During the wait they may have begun another match, or a new
    /// version of the game may have outgrown their deck or their client.
    pub(super) async fn match_of_lobby(
        &self,
        lobby: &mut StoredLobby,
        caller: Uuid,
    ) -> Result<Option<NewMatch>, LobbyError> {
        let players: Vec<Uuid> = lobby.members.iter().map(|member| member.player_id).collect();
        let timing = changes::timing(lobby);
        let facts = self.facts_for_match(&players, timing.pace()).await?;
        let game = self.rulesets.game_in(&facts, &lobby.ruleset, &lobby.format).await?;
        check_scenario_is_open(&game.ruleset, &lobby.scenario)?;
        let mut seats: Vec<_> = lobby.bots.iter().map(|bot| decks::bot_seat(bot)).collect();
        for member in &mut lobby.members {
            match self.seat_if_still_allowed(&facts, &game, timing.pace(), member).await {
                Ok(seat) => seats[member.seat as usize] = seat,
                Err(error @ LobbyError::Store(_)) => return Err(error),
                Err(error) if member.player_id == caller => return Err(error),
                Err(_) => member.ready = false,
            }
        }
        if lobby.members.iter().any(|member| !member.ready) {
            return Ok(None);
        }
        for (seat, team) in seats.iter_mut().zip(&lobby.teams) {
            seat.team = Some(team.cast_unsigned());
        }
        let asked = wire::NewMatch {
            seats,
            scenario: lobby.scenario.clone(),
            on_leave: Some(lobby.on_leave.clone()),
            format: game.format_name(),
            ..timing.new_match()
        };
        let mut new = new_match::prepare(self, &game.ruleset, asked, facts.engine_version).await?;
        new_match::spare_notice(&mut new, caller);
        Ok(Some(new))
    }

    async fn seat_if_still_allowed(
        &self,
        facts: &MatchFacts,
        game: &Game,
        pace: Pace,
        member: &LobbyMember,
    ) -> Result<wire::NewSeat, LobbyError> {
        self.free_player(facts, pace, member.player_id).await?;
        let WaitingSeat { seat, level } =
            WaitingSeat::decode(&member.new_seat).ok_or(LobbyError::NotAMember)?;
        decks::check_client(&game.ruleset, pace, level, member.build)?;
        let deck = seat.deck.clone().unwrap_or_default();
        self.rulesets.check_player_deck(game, &deck).await.map_err(decks::not_allowed)?;
        Ok(seat)
    }
}
