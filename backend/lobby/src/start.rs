//! A player starts a match with no queue: against bots, from a scenario, or with a friend.

use carom_log::payload::Pace;
use carom_protocol::{self as wire, Level, start_match::Opponent};
use uuid::Uuid;

use crate::{
    bots,
    clocks::Timing,
    creation::started,
    decks::{self, Brought},
    error::LobbyError,
    lobby::Lobby,
    new_match,
    seating::{SCRIPTED, Table},
};

impl Lobby {
    /// `level` is that of the player's client.
    pub async fn start_match(
        &self,
        player_id: Uuid,
        level: Level,
        asked: wire::StartMatch,
    ) -> Result<wire::MatchStarted, LobbyError> {
        let wire::StartMatch {
            ruleset: game,
            opponent,
            deck,
            build,
            loadout,
            seating,
            pace,
            clocks,
            format,
        } = asked;
        let timing = Timing::check(pace.as_deref(), clocks)?;
        let brought = Brought { level, build, deck, loadout };
        let (bot, scenario) = match opponent {
            Some(Opponent::Invite(_) | Opponent::Code(_)) if seating.is_some() => {
                let detail = "A friend code is for two seats; POST /v1/lobbies takes a seating.";
                return Err(LobbyError::BadField(detail.into()));
            }
            Some(Opponent::Code(_)) if pace.is_some() => {
                let detail = "A code's pace and clocks are its host's to choose; leave them out.";
                return Err(LobbyError::BadField(detail.into()));
            }
            Some(Opponent::Bot(bot)) => (Some(bot), String::new()),
            Some(Opponent::Scenario(name)) if !name.is_empty() => (None, name),
            Some(Opponent::Invite(true)) => {
                return self.invite(player_id, &game, &format, timing, brought).await;
            }
            Some(Opponent::Invite(false)) => {
                match timing.pace() {
                    Pace::Live => self.store.withdraw_invitation(player_id).await?,
                    Pace::Slow => self.store.withdraw_slow_invitations(player_id).await?,
                }
                return Ok(wire::MatchStarted::default());
            }
            Some(Opponent::Code(code)) => {
                return self.accept_invitation(player_id, &game, &format, &code, brought).await;
            }
            _ => {
                let detail = "Give a bot, a scenario, a code, or invite: true.";
                return Err(LobbyError::BadField(detail.into()));
            }
        };
        let facts = self.facts_for_match(&[player_id], timing.pace()).await?;
        let game = self.rulesets.game_in(&facts, &game, &format).await?;
        let own = brought.seat(self, &game, timing.pace(), player_id).await?;
        let ruleset = game.ruleset;
        let table = Table::new(&ruleset, &scenario, seating)?;
        // A seat that is dealt cards needs a bot that plays them, with or without a script.
        let deals = ruleset.scenario_listing(&scenario).is_some_and(|listed| listed.deals);
        let bot = bot.as_deref().unwrap_or(if deals { "lookahead" } else { SCRIPTED });
        bots::check_name(bot, Some(&scenario[..]).filter(|name| !name.is_empty()))?;
        let bots = table.bots.iter().map(|named| if named.is_empty() { bot } else { named });
        let mut seats: Vec<_> = bots.map(decks::bot_seat).collect();
        seats[table.own_seat] = own;
        for (seat, team) in seats.iter_mut().zip(table.teams) {
            seat.team = Some(team);
        }
        let asked = wire::NewMatch { seats, scenario, format, ..timing.new_match() };
        let mut new = new_match::prepare(self, &ruleset, asked, facts.engine_version).await?;
        new_match::spare_notice(&mut new, player_id);
        self.create(&facts, new).await.map(started)
    }
}
