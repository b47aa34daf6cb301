//! A player starts a match with no queue: against bots, from a scenario, or with a friend.

use std::sync::Arc;

use carom_auth::Auth;
use carom_protocol::{self as wire, Level, start_match::Opponent};
use carom_referee::check_level;
use carom_rules::Ruleset;
use carom_store::{Invitation, MatchFacts};
use uuid::Uuid;

use crate::{
    decks,
    error::LobbyError,
    friend_code,
    limits::{CODE_DRAWS, CODE_LIFETIME_MS},
    lobby::Lobby,
    new_match,
    seating::{SCRIPTED, Table},
    waiting_seat::WaitingSeat,
};

impl Lobby {
    /// `level` is that of the player's client.
    pub async fn start_match(
        &self,
        player_id: Uuid,
        level: Level,
        mut asked: wire::StartMatch,
    ) -> Result<wire::MatchStarted, LobbyError> {
        let seating = asked.seating.take();
        let (bot, scenario) = match asked.opponent.take() {
            Some(Opponent::Invite(_) | Opponent::Code(_)) if seating.is_some() => {
                let detail = "A friend code is for two seats; POST /v1/lobbies takes a seating.";
                return Err(LobbyError::BadField(detail.into()));
            }
            Some(Opponent::Bot(bot)) => (Some(bot), String::new()),
            Some(Opponent::Scenario(name)) if !name.is_empty() => (None, name),
            Some(Opponent::Invite(true)) => return self.invite(player_id, level, asked).await,
            Some(Opponent::Invite(false)) => {
                self.store.withdraw_invitation(player_id).await?;
                return Ok(wire::MatchStarted::default());
            }
            Some(Opponent::Code(code)) => {
                return self.accept_invitation(player_id, level, asked, &code).await;
            }
            _ => {
                let detail = "Give a bot, a scenario, a code, or invite: true.";
                return Err(LobbyError::BadField(detail.into()));
            }
        };
        let facts = self.facts_for_match(&[player_id]).await?;
        let (ruleset, own) = self.own_seat(&facts, player_id, level, asked).await?;
        let table = Table::new(&ruleset, &scenario, seating)?;
        // A seat that is dealt cards needs a bot that plays them, with or without a script.
        let deals = ruleset.scenario_listing(&scenario).is_some_and(|listed| listed.deals);
        let bot = bot.as_deref().unwrap_or(if deals { "lookahead" } else { SCRIPTED });
        new_match::check_bot(bot, Some(&scenario[..]).filter(|name| !name.is_empty()))?;
        let bots = table.bots.iter().map(|named| if named.is_empty() { bot } else { named });
        let mut seats: Vec<_> = bots.map(decks::bot_seat).collect();
        seats[table.first_free_seat()] = own;
        for (seat, team) in seats.iter_mut().zip(table.teams) {
            seat.team = Some(team);
        }
        let asked = wire::NewMatch { seats, scenario, ..Default::default() };
        self.create_from(&facts, &ruleset, asked, None).await.map(started)
    }

    async fn invite(
        &self,
        host: Uuid,
        level: Level,
        asked: wire::StartMatch,
    ) -> Result<wire::MatchStarted, LobbyError> {
        let facts = self.store.match_facts(&[host]).await?;
        let (ruleset, seat) = self.own_seat(&facts, host, level, asked).await?;
        ruleset.teams_for(2, &[])?;
        if let Some(match_id) = Auth::unbanned(&facts.players, host)?.live_match {
            return Err(LobbyError::PlayerBusy { player_id: host, match_id });
        }
        let seat = WaitingSeat { seat, level }.encode();
        let invitation = Invitation { host, ruleset: ruleset.name().into(), seat };
        for _ in 0..CODE_DRAWS {
            let code = friend_code::draw();
            if let Some(code_expires_at) =
                self.store.invite(&code, &invitation, CODE_LIFETIME_MS).await?
            {
                return Ok(wire::MatchStarted { code, code_expires_at, ..Default::default() });
            }
        }
        Err(LobbyError::NoFreeCode)
    }

    async fn accept_invitation(
        &self,
        player_id: Uuid,
        level: Level,
        asked: wire::StartMatch,
        typed_code: &str,
    ) -> Result<wire::MatchStarted, LobbyError> {
        let code = friend_code::read(typed_code).ok_or(LobbyError::NoSuchCode)?;
        let invitation = self.store.invitation(&code).await?.ok_or(LobbyError::NoSuchCode)?;
        if invitation.host == player_id {
            let detail = "That is the player's own code; it is for their friend.";
            return Err(LobbyError::BadField(detail.into()));
        }
        if !asked.ruleset.is_empty() && asked.ruleset != invitation.ruleset {
            let detail = format!("That code is for the game {:?}.", invitation.ruleset);
            return Err(LobbyError::BadField(detail));
        }
        let asked = wire::StartMatch { ruleset: invitation.ruleset, ..asked };
        let facts = self.facts_for_match(&[invitation.host, player_id]).await?;
        let (ruleset, own) = self.own_seat(&facts, player_id, level, asked).await?;
        let hosts = WaitingSeat::decode(&invitation.seat).ok_or(LobbyError::NoSuchCode)?;
        // A code is as good as expired once the game has outgrown its host's client.
        check_level(&ruleset, carom_log::payload::Pace::Live, hosts.level)
            .map_err(|_| LobbyError::NoSuchCode)?;
        let mut seats = vec![hosts.seat, own];
        new_match::draw_for_seats(&mut seats);
        self.create_from(&facts, &ruleset, wire::NewMatch { seats, ..Default::default() }, None)
            .await
            .map(started)
    }

    async fn own_seat(
        &self,
        facts: &MatchFacts,
        player_id: Uuid,
        level: Level,
        asked: wire::StartMatch,
    ) -> Result<(Arc<Ruleset>, wire::NewSeat), LobbyError> {
        let ruleset = self.rulesets.named_in(facts, &asked.ruleset).await?;
        decks::check_client(&ruleset, level, asked.build)?;
        let seat =
            decks::player_seat(self, &ruleset, player_id, asked.deck, &asked.loadout).await?;
        Ok((ruleset, seat))
    }
}

fn started(match_id: Uuid) -> wire::MatchStarted {
    wire::MatchStarted { match_id: match_id.to_string(), ..Default::default() }
}
