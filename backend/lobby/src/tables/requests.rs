//! Opening, joining, changing and leaving a lobby.

use carom_auth::Auth;
use carom_log::payload::Pace;
use carom_protocol::{self as wire, Level, change_lobby::Change};
use carom_store::{LobbyMember, MatchFacts, Player, SaveOutcome, StoredLobby};
use uuid::Uuid;

use super::changes;
use crate::{
    clocks::Timing,
    decks::{self, Brought},
    engine_version,
    error::LobbyError,
    friend_code,
    game::Game,
    limits::{LOBBY_LIFETIME_MS, LOBBY_SAVE_TRIES, SLOW_CODE_LIFETIME_MS, STARTED_LOBBY_KEPT_MS},
    lobby::Lobby,
    new_match::check_on_leave,
    seating::{Table, scenario_bots},
    waiting_seat::WaitingSeat,
};

/// The first engine version that has lobbies.
const LOBBIES_SINCE: u32 = 2;

impl Lobby {
    /// The host leaves any other lobby. `level` is that of their client.
    pub async fn open_lobby(
        &self,
        host: Uuid,
        level: Level,
        asked: wire::NewLobby,
    ) -> Result<wire::LobbyInfo, LobbyError> {
        let wire::NewLobby {
            ruleset,
            seating,
            scenario,
            on_leave,
            deck,
            build,
            loadout,
            pace,
            clocks,
            format,
        } = asked;
        let timing = Timing::check(pace.as_deref(), clocks)?;
        let (pace, clocks) = (timing.pace(), timing.slow_clocks().unwrap_or_default());
        let facts = self.store.match_facts(&[host]).await?;
        engine_version::check(facts.engine_version, LOBBIES_SINCE, "A lobby")?;
        let game = self.rulesets.game_in(&facts, &ruleset, &format).await?;
        let table = Table::new(&game.ruleset, &scenario, seating)?;
        check_on_leave(&game.ruleset, &on_leave)?;
        let brought = Brought { level, build, deck, loadout };
        let member = self.newcomer(&facts, &game, pace, host, brought).await?;
        let lifetime_ms =
            if pace == Pace::Slow { SLOW_CODE_LIFETIME_MS } else { LOBBY_LIFETIME_MS };
        let mut lobby = StoredLobby {
            ruleset: game.ruleset.name().to_owned(),
            format: game.format_name(),
            scenario,
            on_leave: if on_leave.is_empty() { "eliminate".into() } else { on_leave },
            host,
            teams: table.teams.into_iter().map(u32::cast_signed).collect(),
            bots: table.bots,
            slow_turn_ms: clocks.turn_ms.map(i64::from),
            slow_reserve_ms: clocks.reserve_ms.map(i64::from),
            expires_at: self.node.now() + lifetime_ms,
            members: vec![LobbyMember { seat: table.own_seat as i16, ..member }],
            ..StoredLobby::default()
        };
        for _ in 0..LOBBY_SAVE_TRIES {
            lobby.code = friend_code::draw(pace);
            if self.save(&mut lobby, host, None).await? {
                return Ok(changes::info(&lobby));
            }
        }
        Err(LobbyError::NoFreeCode)
    }

    /// The player leaves any other lobby, unless this one has no seat for them.
    pub async fn join_lobby(
        &self,
        player_id: Uuid,
        level: Level,
        typed_code: &str,
        wire::JoinLobby { deck, build, loadout }: wire::JoinLobby,
    ) -> Result<wire::LobbyInfo, LobbyError> {
        let lobby = self.stored_lobby(typed_code).await?;
        let facts = self.store.match_facts(&[player_id]).await?;
        let game = self.rulesets.game_in(&facts, &lobby.ruleset, &lobby.format).await?;
        let (pace, brought) =
            (changes::timing(&lobby).pace(), Brought { level, build, deck, loadout });
        let member = self.newcomer(&facts, &game, pace, player_id, brought).await?;
        self.edit(lobby, player_id, |lobby| changes::join(lobby, member.clone())).await
    }

    /// Starts the match too, if this change leaves every seat taken and every player ready.
    pub async fn change_lobby(
        &self,
        player_id: Uuid,
        typed_code: &str,
        asked: wire::ChangeLobby,
    ) -> Result<wire::LobbyInfo, LobbyError> {
        let missing = || LobbyError::BadField("Give ready, move_to, add_bot or clear_seat.".into());
        let change = asked.change.ok_or_else(missing)?;
        let lobby = self.stored_lobby(typed_code).await?;
        let mut kept = Vec::new();
        match change {
            // The answer to the request that started the match may have been lost.
            Change::Ready(true)
                if lobby.match_id.is_some()
                    && lobby.members.iter().any(|member| member.player_id == player_id) =>
            {
                return Ok(changes::info(&lobby));
            }
            Change::Ready(true) => {
                let facts = self.store.match_facts(&[player_id]).await?;
                self.free_player(&facts, changes::timing(&lobby).pace(), player_id).await?;
            }
            Change::ClearSeat(_) => {
                let ruleset = self.rulesets.named(&lobby.ruleset).await?;
                kept.extend(scenario_bots(&ruleset, &lobby.scenario).iter().map(|(seat, _)| seat));
            }
            _ => {}
        }
        self.edit(lobby, player_id, |lobby| changes::apply(lobby, player_id, &change, &kept)).await
    }

    /// It is no error if the player does not wait in that lobby.
    pub async fn leave_lobby(&self, player_id: Uuid, typed_code: &str) -> Result<(), LobbyError> {
        let code = friend_code::read(typed_code).ok_or(LobbyError::NoSuchLobby)?;
        Ok(self.store.leave_lobby(player_id, Some(&code)).await?)
    }

    /// With `after`, this waits a bounded time for the lobby to have a later revision than that.
    pub async fn lobby_info(
        &self,
        player_id: Uuid,
        typed_code: &str,
        after: Option<u32>,
    ) -> Result<wire::LobbyInfo, LobbyError> {
        let mut lobby = self.stored_lobby(typed_code).await?;
        if lobby.match_id.is_none() && after >= Some(lobby.revision.cast_unsigned()) {
            self.holds.wait(player_id, &lobby.code, lobby.revision).await?;
            lobby = self.stored_lobby(typed_code).await?;
        }
        Ok(changes::info(&lobby))
    }

    async fn stored_lobby(&self, typed_code: &str) -> Result<StoredLobby, LobbyError> {
        let code = friend_code::read(typed_code).ok_or(LobbyError::NoSuchLobby)?;
        self.store.lobby(&code).await?.ok_or(LobbyError::NoSuchLobby)
    }

    /// The player as a member who is not ready, and whose seat is still to be chosen.
    async fn newcomer(
        &self,
        facts: &MatchFacts,
        game: &Game,
        pace: Pace,
        player_id: Uuid,
        Brought { level, build, deck, loadout }: Brought,
    ) -> Result<LobbyMember, LobbyError> {
        decks::check_client(&game.ruleset, pace, level, build)?;
        let name = self.free_player(facts, pace, player_id).await?.name.clone();
        let seat = decks::player_seat(self, game, player_id, deck, &loadout).await?;
        let new_seat = WaitingSeat { seat, level }.encode();
        Ok(LobbyMember { seat: 0, player_id, name, ready: false, build, new_seat })
    }

    /// The player, unless they are banned or can hold no more matches of this pace.
    pub(super) async fn free_player<'a>(
        &self,
        facts: &'a MatchFacts,
        pace: Pace,
        player_id: Uuid,
    ) -> Result<&'a Player, LobbyError> {
        let player = Auth::unbanned(&facts.players, player_id)?;
        if pace == Pace::Slow {
            self.check_room_for_slow_match(player_id).await?;
        } else if let Some(match_id) = player.live_match {
            return Err(LobbyError::PlayerBusy { player_id, match_id });
        }
        Ok(player)
    }

    /// Makes a player's change to the lobby, and makes it afresh if somebody else's came first.
    async fn edit(
        &self,
        mut lobby: StoredLobby,
        player_id: Uuid,
        change: impl Fn(&mut StoredLobby) -> Result<(), LobbyError>,
    ) -> Result<wire::LobbyInfo, LobbyError> {
        for _ in 0..LOBBY_SAVE_TRIES {
            if lobby.match_id.is_some() {
                return Err(LobbyError::NoSeat("The lobby's match has started.".into()));
            }
            let before = lobby.clone();
            change(&mut lobby)?;
            let mut starts = None;
            if changes::can_start(&lobby) {
                starts = self.match_of_lobby(&mut lobby, player_id).await?;
            }
            if let Some(new) = &starts {
                lobby.match_id = Some(new.match_id);
                lobby.expires_at = self.node.now() + STARTED_LOBBY_KEPT_MS;
            }
            if lobby == before || self.save(&mut lobby, player_id, starts).await? {
                return Ok(changes::info(&lobby));
            }
            lobby = self.stored_lobby(&lobby.code).await?;
        }
        Err(LobbyError::LobbyContended)
    }

    /// Says whether the lobby was stored. If not, another try may succeed.
    async fn save(
        &self,
        lobby: &mut StoredLobby,
        player_id: Uuid,
        starts: Option<carom_store::NewMatch>,
    ) -> Result<bool, LobbyError> {
        match self.store.save_lobby(lobby, starts).await? {
            SaveOutcome::Saved => {}
            SaveOutcome::Stale | SaveOutcome::PlayerBusy => return Ok(false),
            SaveOutcome::InOtherLobby => {
                self.store.leave_lobby(player_id, None).await?;
                return Ok(false);
            }
        }
        lobby.revision += 1;
        if let Some(match_id) = lobby.match_id {
            tracing::info!(%match_id, "match made");
        }
        Ok(true)
    }
}
