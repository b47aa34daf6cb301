//! Opening and renewing many sessions in one statement.
//!
//! A batch waits for no row that is locked, since one player would then hold up all. It leaves that
//! player out, and likewise one who is banned or gone. The caller asks again for them alone, by the
//! statements of `sessions` and `players`, which wait and can say what is wrong.

use std::{collections::HashMap, time::Duration};

use uuid::Uuid;

use crate::{Account, Store, StoreError, connect::timed, interval::interval, rows::column};

/// How a player who signs in is found. If there is no such player, one is made.
#[derive(Clone, Debug)]
pub enum Identity {
    /// The hash of a guest's device secret.
    Device([u8; 32]),
    Account(Account),
    /// A new player with no way to sign in.
    None,
}

#[derive(Clone, Debug)]
pub struct SignIn {
    pub identity: Identity,
    /// The player's id, if the player is new.
    pub fresh_id: Uuid,
    pub session_id: Uuid,
    pub token_expires_at: i64,
    /// If it is empty, the player's name stays.
    pub name: String,
}

#[derive(Clone, Debug)]
pub struct Renewal {
    pub player_id: Uuid,
    pub session_id: Uuid,
    pub token_expires_at: i64,
    /// If it is empty, the player's name stays.
    pub name: String,
}

/// The lock on a player's row makes a concurrent ban either come first, or see the new session.
/// Players are inserted in order, so that two batches with the same new players cannot deadlock.
const OPEN: &str = "
    WITH asked AS MATERIALIZED (
        SELECT *, coalesce(
            (SELECT id FROM players WHERE device_hash = a.device_hash),
            (SELECT id FROM players WHERE account = a.account AND issuer = a.issuer)) AS known_id
        FROM unnest($1::uuid[], $2::uuid[], $3::bytea[], $4::text[], $5::text[], $6::text[], $7::bigint[])
            AS a (session_id, fresh_id, device_hash, account, issuer, name, tokens_until)
    ), allowed AS (
        SELECT id FROM players
        WHERE id = ANY (ARRAY (SELECT known_id FROM asked)) AND banned_until <= carom_now_ms()
        FOR NO KEY UPDATE SKIP LOCKED
    ), made AS (
        INSERT INTO players (id, device_hash, account, issuer, name)
        SELECT fresh_id, device_hash, account, issuer, name FROM asked WHERE known_id IS NULL
        ORDER BY device_hash, account, issuer
        ON CONFLICT DO NOTHING RETURNING id
    ), renamed AS (
        UPDATE players p SET name = a.name FROM asked a
        WHERE p.id = ANY (ARRAY (SELECT id FROM allowed)) AND p.id = a.known_id AND a.name NOT IN ('', p.name)
    )
    INSERT INTO sessions (id, player_id, expires_at, tokens_until)
    SELECT session_id, coalesce(known_id, fresh_id), now() + $8, tokens_until FROM asked
    WHERE known_id IN (SELECT id FROM allowed) OR fresh_id IN (SELECT id FROM made)
    RETURNING id, player_id";

/// Every session gets the batch's latest expiry of a token, which is only an upper bound.
const RENEW: &str = "
    WITH held AS (
        SELECT id FROM players WHERE id = ANY ($2) FOR NO KEY UPDATE SKIP LOCKED
    ), renewed AS (
        UPDATE sessions SET expires_at = now() + $5, tokens_until = greatest(tokens_until, $4)
        WHERE id = ANY (ARRAY (
            SELECT id FROM sessions
            WHERE id = ANY ($1) AND expires_at > now() AND (player_id IN (SELECT id FROM held)) IS TRUE
            FOR UPDATE SKIP LOCKED))
        RETURNING id, player_id
    ), renamed AS (
        UPDATE players p SET name = a.name
        FROM unnest($1::uuid[], $2::uuid[], $3::text[]) AS a (session_id, player_id, name)
        WHERE p.id = ANY (ARRAY (SELECT player_id FROM renewed)) AND p.id = a.player_id
            AND (a.session_id IN (SELECT id FROM renewed)) IS TRUE AND a.name NOT IN ('', p.name)
    )
    SELECT id, player_id FROM renewed";

impl Identity {
    fn device_hash(&self) -> Option<[u8; 32]> {
        if let Self::Device(hash) = self { Some(*hash) } else { None }
    }

    fn account(&self) -> Option<&Account> {
        if let Self::Account(account) = self { Some(account) } else { None }
    }
}

impl Store {
    /// Finds or makes each player, names them and opens a session. It gives each player's id, or
    /// `None` for one who was left out.
    pub async fn open_sessions(
        &self,
        all: &[SignIn],
        lifetime: Duration,
    ) -> Result<Vec<Option<Uuid>>, StoreError> {
        let query = sqlx::query_as(OPEN)
            .bind(column(all, |one| one.session_id))
            .bind(column(all, |one| one.fresh_id))
            .bind(column(all, |one| one.identity.device_hash()))
            .bind(column(all, |one| Some(one.identity.account()?.subject.as_str())))
            .bind(column(all, |one| Some(one.identity.account()?.issuer.as_str())))
            .bind(column(all, |one| one.name.as_str()))
            .bind(column(all, |one| one.token_expires_at))
            .bind(interval(lifetime));
        let opened: HashMap<Uuid, Uuid> =
            timed(query.fetch_all(&self.pool)).await?.into_iter().collect();
        Ok(column(all, |one| opened.get(&one.session_id).copied()))
    }

    /// Gives each session its whole lifetime again and names its player. It says `false` of one that
    /// was left out.
    pub async fn renew_sessions(
        &self,
        all: &[Renewal],
        lifetime: Duration,
    ) -> Result<Vec<bool>, StoreError> {
        let query = sqlx::query_as(RENEW)
            .bind(column(all, |one| one.session_id))
            .bind(column(all, |one| one.player_id))
            .bind(column(all, |one| one.name.as_str()))
            .bind(all.iter().map(|one| one.token_expires_at).max())
            .bind(interval(lifetime));
        let renewed: HashMap<Uuid, Uuid> =
            timed(query.fetch_all(&self.pool)).await?.into_iter().collect();
        Ok(column(all, |one| renewed.contains_key(&one.session_id)))
    }
}
