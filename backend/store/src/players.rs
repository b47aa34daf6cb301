//! Players: making, finding, linking and naming them.

use carom_protocol::Ban;
use sqlx::{Row, postgres::PgRow};
use uuid::Uuid;

use crate::{Store, StoreError, connect::timed};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Player {
    pub id: Uuid,
    pub name: String,
    /// [`Account::subject`].
    pub account: Option<String>,
    pub created_at: i64,
    pub live_match: Option<Uuid>,
    /// Present while it is in force.
    pub ban: Option<Ban>,
}

/// Who a player is to the studio's identity provider.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Account {
    pub issuer: String,
    pub subject: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Linking {
    Linked,
    /// Another player has the account.
    AccountTaken,
    /// The player has another account, or is gone.
    NotAGuest,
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
    ) -> Result<Linking, StoreError> {
        let query = sqlx::query(
            "UPDATE players SET account = $2, issuer = $3
             WHERE id = $1 AND (account IS NULL OR (account, issuer) = ($2, $3))",
        );
        let query = query.bind(player_id).bind(&account.subject).bind(&account.issuer);
        match timed(query.execute(&self.pool)).await {
            Ok(done) if done.rows_affected() == 1 => Ok(Linking::Linked),
            Ok(_) => Ok(Linking::NotAGuest),
            Err(error) if error.constraint() == Some("one_player_for_each_account") => {
                Ok(Linking::AccountTaken)
            }
            Err(error) => Err(error),
        }
    }

    pub async fn player(&self, player_id: Uuid) -> Result<Option<Player>, StoreError> {
        let query = sqlx::query(select_players!("WHERE id = $1")).bind(player_id);
        timed(query.try_map(player).fetch_optional(&self.pool)).await
    }

    /// Those with this id or account, or whose name starts so, newest first.
    pub async fn search_players(
        &self,
        search: &str,
        before: Option<Uuid>,
        limit: u32,
    ) -> Result<Vec<Player>, StoreError> {
        let query = sqlx::query(select_players!(
            "WHERE (id = $1 OR account = $2 OR starts_with(lower(name), lower($2))) AND id < $3
             ORDER BY id DESC LIMIT $4"
        ))
        // Only a plan made for this very text can use the index of names.
        .persistent(false)
        .bind(search.parse::<Uuid>().ok())
        .bind(search)
        .bind(before.unwrap_or(Uuid::max()))
        .bind(i64::from(limit));
        timed(query.try_map(player).fetch_all(&self.pool)).await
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

fn player(row: PgRow) -> sqlx::Result<Player> {
    let until = Some(row.try_get("banned_until")?).filter(|&until| until != i64::MAX).unwrap_or(0);
    let ban = Ban { reason: row.try_get("ban_reason")?, until };
    Ok(Player {
        id: row.try_get("id")?,
        name: row.try_get("name")?,
        account: row.try_get("account")?,
        created_at: row.try_get("created_ms")?,
        live_match: row.try_get("live_match")?,
        ban: row.try_get::<bool, _>("banned")?.then_some(ban),
    })
}
