//! A match of two by a friend code, at either pace.

use carom_auth::Auth;
use carom_log::payload::Pace;
use carom_protocol as wire;
use carom_referee::check_level;
use carom_store::{AcceptOutcome, Invitation, SlowInvitation};
use uuid::Uuid;

use crate::{
    clocks::Timing,
    creation::started,
    decks::Brought,
    error::LobbyError,
    friend_code,
    game::Game,
    limits::{CODE_DRAWS, CODE_LIFETIME_MS, SLOW_CODE_LIFETIME_MS},
    lobby::Lobby,
    new_match,
    proposals::too_many_matches,
    waiting_seat::WaitingSeat,
};

impl Lobby {
    /// Gives a new code.
    pub(crate) async fn invite(
        &self,
        host: Uuid,
        game: &str,
        format: &str,
        timing: Timing,
        brought: Brought,
    ) -> Result<wire::MatchStarted, LobbyError> {
        let codes = (0..CODE_DRAWS).map(|_| friend_code::draw(timing.pace()));
        if timing == Timing::Live {
            let invitation = self.live_invitation(host, game, format, brought).await?;
            for code in codes {
                if let Some(until) = self.store.invite(&code, &invitation, CODE_LIFETIME_MS).await?
                {
                    return Ok(waiting(code, until));
                }
            }
        } else {
            let proposal = self.propose(host, game, format, timing.slow_clocks(), brought).await?;
            for code in codes {
                let adding =
                    self.store.add_slow_invitation(&code, host, &proposal, SLOW_CODE_LIFETIME_MS);
                if let Some(until) = adding.await? {
                    return Ok(waiting(code, until));
                }
            }
        }
        Err(LobbyError::NoFreeCode)
    }

    /// An empty `game` or `format` means whichever the code is for.
    pub(crate) async fn accept_invitation(
        &self,
        player_id: Uuid,
        game: &str,
        format: &str,
        typed_code: &str,
        brought: Brought,
    ) -> Result<wire::MatchStarted, LobbyError> {
        let code = friend_code::read(typed_code).ok_or(LobbyError::NoSuchCode)?;
        let expected = Expected { game, format };
        match friend_code::pace_of(&code) {
            Pace::Live => {
                self.accept_live_code(player_id, expected, &code, brought).await.map(started)
            }
            Pace::Slow => self.accept_slow_code(player_id, expected, &code, brought).await,
        }
    }

    async fn live_invitation(
        &self,
        host: Uuid,
        game: &str,
        format: &str,
        brought: Brought,
    ) -> Result<Invitation, LobbyError> {
        let facts = self.store.match_facts(&[host]).await?;
        let game = self.rulesets.game_in(&facts, game, format).await?;
        let level = brought.level;
        let seat = brought.seat(self, &game, Pace::Live, host).await?;
        game.ruleset.teams_for(2, &[])?;
        if let Some(match_id) = Auth::unbanned(&facts.players, host)?.live_match {
            return Err(LobbyError::PlayerBusy { player_id: host, match_id });
        }
        let seat = WaitingSeat { seat, level }.encode();
        Ok(Invitation {
            host,
            ruleset: game.ruleset.name().into(),
            seat,
            format: game.format_name(),
        })
    }

    async fn accept_live_code(
        &self,
        player_id: Uuid,
        expected: Expected<'_>,
        code: &str,
        brought: Brought,
    ) -> Result<Uuid, LobbyError> {
        let invitation = self.store.invitation(code).await?.ok_or(LobbyError::NoSuchCode)?;
        if invitation.host == player_id {
            let detail = "That is the player's own code; it is for their friend.";
            return Err(LobbyError::BadField(detail.into()));
        }
        expected.check(&invitation.ruleset, &invitation.format)?;
        let facts = self.facts_for_match(&[invitation.host, player_id], Pace::Live).await?;
        let ruleset = self.rulesets.named_in(&facts, &invitation.ruleset).await?;
        // A code is as good as expired once the game has dropped its format, or outgrown its host's client.
        let game = Game::new(ruleset, &invitation.format, facts.engine_version)
            .map_err(|_| LobbyError::NoSuchCode)?;
        let own = brought.seat(self, &game, Pace::Live, player_id).await?;
        let hosts = WaitingSeat::decode(&invitation.seat).ok_or(LobbyError::NoSuchCode)?;
        check_level(&game.ruleset, Pace::Live, hosts.level).map_err(|_| LobbyError::NoSuchCode)?;
        let mut seats = vec![hosts.seat, own];
        new_match::draw_for_seats(&mut seats);
        let asked = wire::NewMatch { seats, format: game.format_name(), ..Default::default() };
        let new = new_match::prepare(self, &game.ruleset, asked, facts.engine_version).await?;
        self.create(&facts, new).await
    }

    /// The code's host is told what has become of it, and a friend who sends it again gets the same match.
    async fn accept_slow_code(
        &self,
        player_id: Uuid,
        expected: Expected<'_>,
        code: &str,
        brought: Brought,
    ) -> Result<wire::MatchStarted, LobbyError> {
        let invitation = self.store.slow_invitation(code).await?.ok_or(LobbyError::NoSuchCode)?;
        expected.check(&invitation.proposal.ruleset, &invitation.proposal.format)?;
        if invitation.match_id.is_some() {
            return match_of_used(&invitation, player_id);
        }
        if invitation.host == player_id {
            return Ok(waiting(code.to_owned(), invitation.expires_at));
        }
        let new = self.match_of_proposal(&invitation.proposal, player_id, brought).await?;
        let new = new.ok_or(LobbyError::NoSuchCode)?;
        match self.store.accept_slow_invitation(code, player_id, &new).await? {
            AcceptOutcome::Made => {
                tracing::info!(match_id = %new.match_id, "match made");
                Ok(started(new.match_id))
            }
            AcceptOutcome::Gone => {
                let used = self.store.slow_invitation(code).await?.ok_or(LobbyError::NoSuchCode)?;
                match_of_used(&used, player_id)
            }
            AcceptOutcome::TooManyMatches { player_id: full } => {
                Err(too_many_matches(player_id, full))
            }
        }
    }
}

fn waiting(code: String, code_expires_at: i64) -> wire::MatchStarted {
    wire::MatchStarted { code, code_expires_at, ..Default::default() }
}

/// To anybody but its two players, a used code does not exist.
fn match_of_used(used: &SlowInvitation, player_id: Uuid) -> Result<wire::MatchStarted, LobbyError> {
    match used.match_id {
        Some(match_id) if used.host == player_id || used.friend == Some(player_id) => {
            Ok(started(match_id))
        }
        _ => Err(LobbyError::NoSuchCode),
    }
}

/// What a friend says that a code is for. Either text may be empty.
#[derive(Clone, Copy)]
struct Expected<'a> {
    game: &'a str,
    format: &'a str,
}

impl Expected<'_> {
    /// `game` and `format` are the code's own.
    fn check(self, game: &str, format: &str) -> Result<(), LobbyError> {
        let detail = if !self.game.is_empty() && self.game != game {
            format!("That code is for the game {game:?}.")
        } else if self.format.is_empty() || self.format == format {
            return Ok(());
        } else if format.is_empty() {
            "That code is for a match with no format.".to_owned()
        } else {
            format!("That code is for the format {format:?}.")
        };
        Err(LobbyError::BadField(detail))
    }
}
