//! Players: making, finding, linking and naming them.

use carom_protocol::{Ban, Ticket};
use sqlx::{FromRow, Row};
use uuid::Uuid;

use crate::{CurrentRuleset, Store, StoreError, connect::timed};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Player {
    pub id: Uuid,
    pub name: String,
    /// The [`Account::subject`] of the linked account; `None` for a guest.
    pub account: Option<String>,
    pub created_at: i64,
    pub live_match: Option<Uuid>,
    /// The player's ban, while it is in force.
    pub ban: Option<Ban>,
}

/// A player, and the places in which they wait for a match with no socket.
#[derive(Clone, Debug)]
pub struct WaitingPlayer {
    pub player: Player,
    /// The lobby's code.
    pub lobby: Option<String>,
    /// In order of their queues' names.
    pub tickets: Vec<Ticket>,
}

/// Who a player is to the studio's identity provider.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Account {
    pub issuer: String,
    pub subject: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LinkOutcome {
    Linked,
    /// Another player has the account.
    AccountTaken,
    /// The player has another account, or is gone.
    NotAGuest,
}

/// All that has to be read before a match can be made.
#[derive(Clone, Debug)]
pub struct MatchFacts {
    pub engine_version: u32,
    /// The current version of each game, in order of name.
    pub games: Vec<CurrentRuleset>,
    /// Those of the players asked for who exist.
    pub players: Vec<Player>,
}

/// What `select_players!` selects.
#[derive(FromRow)]
struct PlayerRow {
    id: Uuid,
    name: String,
    account: Option<String>,
    created_ms: i64,
    live_match: Option<Uuid>,
    banned: bool,
    banned_until: i64,
    ban_reason: String,
}

impl From<PlayerRow> for Player {
    fn from(row: PlayerRow) -> Self {
        // A ban with no end is `i64::MAX` in the table and 0 on the wire.
        let until = if row.banned_until == i64::MAX { 0 } else { row.banned_until };
        Self {
            id: row.id,
            name: row.name,
            account: row.account,
            created_at: row.created_ms,
            live_match: row.live_match,
            ban: row.banned.then_some(Ban { reason: row.ban_reason, until }),
        }
    }
}

macro_rules! select_players {
    ($rest:literal) => {
        concat!(
            "SELECT p.*, (extract(epoch FROM created_at) * 1000)::bigint AS created_ms,
                 banned_until > carom_now_ms() AS banned,
                 (SELECT match_id FROM match_seats WHERE player_id = p.id AND live) AS live_match
             FROM players p ",
            $rest
        )
    };
}

impl Store {
    /// Makes a player with the id `fresh_id`, or finds the one with this device. The name is only
    /// for a new player.
    pub async fn upsert_player(
        &self,
        fresh_id: Uuid,
        device_hash: Option<[u8; 32]>,
        name: &str,
    ) -> Result<Uuid, StoreError> {
        let query = sqlx::query_scalar(
            "INSERT INTO players (id, device_hash, name) VALUES ($1, $2, $3)
             ON CONFLICT (device_hash) DO UPDATE SET name = players.name
             RETURNING id",
        );
        timed(query.bind(fresh_id).bind(device_hash).bind(name).fetch_one(&self.pool)).await
    }

    /// Makes a player with the id `fresh_id`, or finds the one with this account.
    pub async fn upsert_account(
        &self,
        fresh_id: Uuid,
        account: &Account,
    ) -> Result<Uuid, StoreError> {
        let query = sqlx::query_scalar(
            "INSERT INTO players (id, account, issuer, name) VALUES ($1, $2, $3, '')
             ON CONFLICT (account, issuer) WHERE account IS NOT NULL DO UPDATE SET name = players.name
             RETURNING id",
        );
        let query = query.bind(fresh_id).bind(&account.subject).bind(&account.issuer);
        timed(query.fetch_one(&self.pool)).await
    }

    pub async fn rename_player(&self, player_id: Uuid, name: &str) -> Result<(), StoreError> {
        let query = sqlx::query("UPDATE players SET name = $2 WHERE id = $1 AND name <> $2");
        timed(query.bind(player_id).bind(name).execute(&self.pool)).await.map(drop)
    }

    /// Linking a player to the account that they already have counts as done.
    pub async fn link_account(
        &self,
        player_id: Uuid,
        account: &Account,
    ) -> Result<LinkOutcome, StoreError> {
        let query = sqlx::query(
            "UPDATE players SET account = $2, issuer = $3
             WHERE id = $1 AND (account IS NULL OR (account, issuer) = ($2, $3))",
        );
        let query = query.bind(player_id).bind(&account.subject).bind(&account.issuer);
        match timed(query.execute(&self.pool)).await {
            Ok(done) if done.rows_affected() == 1 => Ok(LinkOutcome::Linked),
            Ok(_) => Ok(LinkOutcome::NotAGuest),
            Err(error) if error.constraint() == Some("one_player_for_each_account") => {
                Ok(LinkOutcome::AccountTaken)
            }
            Err(error) => Err(error),
        }
    }

    pub async fn player(&self, player_id: Uuid) -> Result<Option<Player>, StoreError> {
        let query =
            sqlx::query_as::<_, PlayerRow>(select_players!("WHERE id = $1")).bind(player_id);
        Ok(timed(query.fetch_optional(&self.pool)).await?.map(Player::from))
    }

    pub async fn waiting_player(
        &self,
        player_id: Uuid,
    ) -> Result<Option<WaitingPlayer>, StoreError> {
        let query = sqlx::query(concat!(
            "SELECT p.*,
                 (SELECT code FROM lobby_members JOIN lobbies USING (code)
                  WHERE player_id = $1 AND waiting AND expires_at > carom_now_ms()) AS lobby,
                 ARRAY (SELECT (queue, queued_at, expires_at) FROM slow_tickets
                        WHERE player_id = $1 AND match_id IS NULL AND expires_at > carom_now_ms()
                        ORDER BY queue) AS tickets
             FROM (",
            select_players!("WHERE id = $1"),
            ") p"
        ));
        let Some(row) = timed(query.bind(player_id).fetch_optional(&self.pool)).await? else {
            return Ok(None);
        };
        let tickets: Vec<(String, i64, i64)> = row.try_get("tickets")?;
        let ticket = |(queue, queued_at, expires_at)| Ticket { queue, queued_at, expires_at };
        Ok(Some(WaitingPlayer {
            player: PlayerRow::from_row(&row)?.into(),
            lobby: row.try_get("lobby")?,
            tickets: tickets.into_iter().map(ticket).collect(),
        }))
    }

    pub async fn match_facts(&self, player_ids: &[Uuid]) -> Result<MatchFacts, StoreError> {
        // With no players there is one row, whose player is null.
        let query = sqlx::query(concat!(
            "SELECT v.engine_version, p.*,
                 ARRAY (SELECT (name, hash, shipped) FROM current_rulesets ORDER BY name) AS games
             FROM database_version v LEFT JOIN (",
            select_players!("WHERE id = ANY ($1)"),
            ") p ON true"
        ));
        let rows = timed(query.bind(player_ids).fetch_all(&self.pool)).await?;
        let first = rows.first().ok_or(sqlx::Error::RowNotFound)?;
        let games: Vec<(String, Vec<u8>, bool)> = first.try_get("games")?;
        let mut players = Vec::new();
        for row in &rows {
            if row.try_get::<Option<Uuid>, _>("id")?.is_some() {
                players.push(PlayerRow::from_row(row)?.into());
            }
        }
        let game = |(name, hash, shipped)| CurrentRuleset { name, hash, shipped };
        Ok(MatchFacts {
            engine_version: first.try_get::<i32, _>("engine_version")?.cast_unsigned(),
            games: games.into_iter().map(game).collect(),
            players,
        })
    }

    /// The players whose id or account is `search`, or whose name starts with it, newest first.
    pub async fn search_players(
        &self,
        search: &str,
        before: Option<Uuid>,
        limit: u32,
    ) -> Result<Vec<Player>, StoreError> {
        let query = sqlx::query_as::<_, PlayerRow>(select_players!(
            "WHERE (id = $1 OR account = $2 OR starts_with(lower(name), lower($2))) AND id < $3
             ORDER BY id DESC LIMIT $4"
        ))
        // Only a plan made for this very text can use the index of names.
        .persistent(false)
        .bind(search.parse::<Uuid>().ok())
        .bind(search)
        .bind(before.unwrap_or(Uuid::max()))
        .bind(i64::from(limit));
        Ok(timed(query.fetch_all(&self.pool)).await?.into_iter().map(Player::from).collect())
    }

    /// The ids of a player's matches, newest first.
    pub async fn matches_of(
        &self,
        player_id: Uuid,
        before: Option<Uuid>,
        limit: u32,
    ) -> Result<Vec<Uuid>, StoreError> {
        let query = sqlx::query_scalar(
            "SELECT match_id FROM match_seats WHERE player_id = $1 AND match_id < $2
             ORDER BY match_id DESC LIMIT $3",
        );
        let query = query.bind(player_id).bind(before.unwrap_or(Uuid::max()));
        timed(query.bind(i64::from(limit)).fetch_all(&self.pool)).await
    }
}
