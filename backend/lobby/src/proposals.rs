//! A slow match of two that one player proposes, by a friend code or a challenge, and another takes up later.

use carom_auth::Auth;
use carom_log::payload::Pace;
use carom_protocol as wire;
use carom_store::{NewMatch, Proposal};
use uuid::Uuid;

use crate::{
    clocks::{Timing, check_slow_clocks},
    decks::{self, Brought},
    error::LobbyError,
    game::Game,
    lobby::Lobby,
    new_match,
    waiting_seat::WaitingSeat,
};

impl Lobby {
    /// Checks all that can be checked of a match before its second player is known.
    pub(crate) async fn propose(
        &self,
        player_id: Uuid,
        game: &str,
        format: &str,
        clocks: Option<wire::SlowClocks>,
        brought: Brought,
    ) -> Result<Proposal, LobbyError> {
        let clocks = check_slow_clocks(clocks)?;
        let facts = self.facts_for_match(&[player_id], Pace::Slow).await?;
        Auth::unbanned(&facts.players, player_id)?;
        let game = self.rulesets.game_in(&facts, game, format).await?;
        game.ruleset.teams_for(2, &[])?;
        let Brought { level, build, .. } = brought;
        let is_signed = !brought.loadout.is_empty();
        let seat = brought.seat(self, &game, Pace::Slow, player_id).await?;
        self.check_room_for_slow_match(player_id).await?;
        Ok(Proposal {
            ruleset: game.ruleset.name().to_owned(),
            turn_ms: clocks.turn_ms,
            reserve_ms: clocks.reserve_ms,
            build,
            is_signed,
            seat: WaitingSeat { seat, level }.encode(),
            format: game.format_name(),
        })
    }

    /// The match to store, in the game's current version. It is `None` if that version no longer allows
    /// the proposer's deck or client, the format, or two seats; why not is none of the other player's business.
    pub(crate) async fn match_of_proposal(
        &self,
        proposal: &Proposal,
        player_id: Uuid,
        brought: Brought,
    ) -> Result<Option<NewMatch>, LobbyError> {
        let facts = self.facts_for_match(&[player_id], Pace::Slow).await?;
        Auth::unbanned(&facts.players, player_id)?;
        let ruleset = self.rulesets.named_in(&facts, &proposal.ruleset).await?;
        let Ok(game) = Game::new(ruleset, &proposal.format, facts.engine_version) else {
            return Ok(None);
        };
        let Some(proposers) = self.proposers_seat(&game, proposal).await else {
            return Ok(None);
        };
        let mut seats = vec![proposers, brought.seat(self, &game, Pace::Slow, player_id).await?];
        new_match::draw_for_seats(&mut seats);
        let timing = Timing::Slow { turn_ms: proposal.turn_ms, reserve_ms: proposal.reserve_ms };
        let asked = wire::NewMatch { seats, format: game.format_name(), ..timing.new_match() };
        let mut new = new_match::prepare(self, &game.ruleset, asked, facts.engine_version).await?;
        new_match::spare_notice(&mut new, player_id);
        Ok(Some(new))
    }

    /// A loadout is not read again, so it need not outlast the proposal.
    async fn proposers_seat(&self, game: &Game, proposal: &Proposal) -> Option<wire::NewSeat> {
        let ruleset = &game.ruleset;
        ruleset.teams_for(2, &[]).ok()?;
        let WaitingSeat { seat, level } = WaitingSeat::decode(&proposal.seat)?;
        decks::check_client(ruleset, Pace::Slow, level, proposal.build).ok()?;
        let listed = self.rulesets.check_player_deck(game, seat.deck.as_ref()?).await.ok()?;
        (proposal.is_signed || ruleset.check_hero_is_open(&listed).is_ok()).then_some(seat)
    }
}

/// The refusal that the player who asked gets when the player `full` can hold no more slow matches.
pub(crate) fn too_many_matches(asker: Uuid, full: Uuid) -> LobbyError {
    if full == asker { LobbyError::TooManyMatches(full) } else { LobbyError::SomePlayerHasTooMany }
}
