//! Lobbies and their members. A lobby is read whole, and is written back whole unless somebody else
//! has changed it in between.

use sqlx::{FromRow, PgConnection};
use uuid::Uuid;

use crate::{CreationOutcome, NewMatch, Store, StoreError, connect::timed, rows::column};

#[derive(Clone, Debug, Default, PartialEq, Eq, FromRow)]
pub struct StoredLobby {
    pub code: String,
    /// 0 for a lobby that has not been stored yet.
    pub revision: i32,
    pub ruleset: String,
    pub scenario: String,
    pub on_leave: String,
    /// The name of the match's format, or an empty text.
    pub format: String,
    /// Always one of the members.
    pub host: Uuid,
    /// For each seat.
    pub teams: Vec<i32>,
    /// For each seat: its bot's name, or an empty text.
    pub bots: Vec<String>,
    /// The match's clocks. Both are `None` at the live pace.
    pub slow_turn_ms: Option<i64>,
    pub slow_reserve_ms: Option<i64>,
    pub match_id: Option<Uuid>,
    pub expires_at: i64,
    #[sqlx(skip)]
    pub members: Vec<LobbyMember>,
}

#[derive(Clone, Debug, PartialEq, Eq, FromRow)]
pub struct LobbyMember {
    pub seat: i16,
    pub player_id: Uuid,
    /// It is read from the player's own row, and never written.
    pub name: String,
    pub ready: bool,
    #[sqlx(try_from = "i64")]
    pub build: u32,
    /// The player's `NewSeat`, encoded.
    pub new_seat: Vec<u8>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SaveOutcome {
    Saved,
    /// The lobby has changed since it was read, or a new one's code is in use.
    Stale,
    /// One of the members waits in another lobby.
    InOtherLobby,
    /// One of the new match's players is in a live match, or can hold no more slow ones.
    PlayerBusy,
}

#[derive(FromRow)]
struct MemberRow {
    #[sqlx(flatten)]
    lobby: StoredLobby,
    #[sqlx(flatten)]
    member: LobbyMember,
}

const OPEN: &str = "
    INSERT INTO lobbies (code, revision, host, bots, match_id, expires_at, ruleset, scenario, on_leave, teams,
                         slow_turn_ms, slow_reserve_ms, format)
    VALUES ($1, $2 + 1, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13) ON CONFLICT DO NOTHING";

const CHANGE: &str = "
    UPDATE lobbies
    SET (revision, host, bots, match_id, expires_at, ruleset, scenario, on_leave, teams,
         slow_turn_ms, slow_reserve_ms, format)
      = ($2 + 1, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13)
    WHERE code = $1 AND revision = $2";

impl Store {
    /// `None` if the lobby has expired, or its last member has left.
    pub async fn lobby(&self, code: &str) -> Result<Option<StoredLobby>, StoreError> {
        let query = sqlx::query_as(
            "SELECT code, revision, ruleset, scenario, on_leave, host, teams, bots, match_id, expires_at,
                    slow_turn_ms, slow_reserve_ms, format, seat, player_id, p.name, ready, build, new_seat
             FROM lobbies JOIN lobby_members USING (code) JOIN players p ON p.id = player_id
             WHERE code = $1 AND expires_at > carom_now_ms() ORDER BY seat",
        );
        let rows: Vec<MemberRow> = timed(query.bind(code).fetch_all(&self.confirmed)).await?;
        let Some(first) = rows.first() else { return Ok(None) };
        let mut lobby = first.lobby.clone();
        if rows.iter().all(|row| row.member.player_id != lobby.host) {
            lobby.host = first.member.player_id;
        }
        lobby.members = rows.into_iter().map(|row| row.member).collect();
        Ok(Some(lobby))
    }

    /// The code and revision of each of these lobbies that has not expired.
    pub async fn lobby_revisions(
        &self,
        codes: &[String],
    ) -> Result<Vec<(String, i32)>, StoreError> {
        let query = sqlx::query_as(
            "SELECT code, revision FROM lobbies WHERE code = ANY ($1) AND expires_at > carom_now_ms()",
        );
        timed(query.bind(codes).fetch_all(&self.pool)).await
    }

    /// Stores the lobby with the next revision, together with the match that it starts, if any.
    /// Either both are stored, or neither is.
    pub async fn save_lobby(
        &self,
        lobby: &StoredLobby,
        starts: Option<NewMatch>,
    ) -> Result<SaveOutcome, StoreError> {
        let saving = timed(async {
            let mut transaction = self.pool.begin().await?;
            let written = sqlx::query(if lobby.revision == 0 { OPEN } else { CHANGE })
                .bind(&lobby.code)
                .bind(lobby.revision)
                .bind(lobby.host)
                .bind(&lobby.bots)
                .bind(lobby.match_id)
                .bind(lobby.expires_at)
                .bind(&lobby.ruleset)
                .bind(&lobby.scenario)
                .bind(&lobby.on_leave)
                .bind(&lobby.teams)
                .bind(lobby.slow_turn_ms)
                .bind(lobby.slow_reserve_ms)
                .bind(&lobby.format)
                .execute(&mut *transaction)
                .await?;
            if written.rows_affected() == 0 {
                return transaction.commit().await.map(|()| SaveOutcome::Stale);
            }
            replace_members(&mut transaction, lobby).await?;
            if let Some(new) = starts
                && let CreationOutcome::TooManyMatches { .. } =
                    self.insert_match(&mut transaction, &new).await?
            {
                return Ok(SaveOutcome::PlayerBusy);
            }
            transaction.commit().await.map(|()| SaveOutcome::Saved)
        });
        match saving.await {
            Err(error) if error.constraint() == Some("one_lobby_each") => {
                Ok(SaveOutcome::InOtherLobby)
            }
            Err(error) if error.constraint() == Some("one_live_match_each") => {
                Ok(SaveOutcome::PlayerBusy)
            }
            outcome => outcome,
        }
    }

    /// Takes the player out of the lobby in which they wait. With a `code`, only out of that one.
    /// A lobby that is left empty is deleted.
    pub async fn leave_lobby(&self, player_id: Uuid, code: Option<&str>) -> Result<(), StoreError> {
        timed(async {
            let mut transaction = self.pool.begin().await?;
            leave_lobby(&mut transaction, player_id, code).await?;
            transaction.commit().await
        })
        .await
    }
}

async fn replace_members(transaction: &mut PgConnection, lobby: &StoredLobby) -> sqlx::Result<()> {
    let delete = sqlx::query("DELETE FROM lobby_members WHERE code = $1").bind(&lobby.code);
    delete.execute(&mut *transaction).await?;
    sqlx::query(
        "INSERT INTO lobby_members (code, waiting, seat, player_id, ready, build, new_seat)
         SELECT $1, $2, * FROM unnest($3::smallint[], $4::uuid[], $5::boolean[], $6::bigint[], $7::bytea[])",
    )
    .bind(&lobby.code)
    .bind(lobby.match_id.is_none())
    .bind(column(&lobby.members, |member| member.seat))
    .bind(column(&lobby.members, |member| member.player_id))
    .bind(column(&lobby.members, |member| member.ready))
    .bind(column(&lobby.members, |member| i64::from(member.build)))
    .bind(column(&lobby.members, |member| &member.new_seat[..]))
    .execute(transaction)
    .await
    .map(drop)
}

pub(crate) async fn leave_lobby(
    transaction: &mut PgConnection,
    player_id: Uuid,
    code: Option<&str>,
) -> sqlx::Result<()> {
    // The lock is a statement of its own, so that the next sees the members as its last holder left them.
    let lock = sqlx::query_scalar(
        "UPDATE lobbies SET revision = revision + 1
         WHERE code = (SELECT code FROM lobby_members WHERE player_id = $1 AND waiting)
             AND code = coalesce($2, code) AND match_id IS NULL
         RETURNING code",
    );
    let locked: Option<String> =
        lock.bind(player_id).bind(code).fetch_optional(&mut *transaction).await?;
    let Some(code) = locked else { return Ok(()) };
    let delete = sqlx::query(
        "WITH gone AS (DELETE FROM lobby_members WHERE code = $1 AND player_id = $2)
         DELETE FROM lobbies
         WHERE code = $1 AND NOT EXISTS (SELECT FROM lobby_members WHERE code = $1 AND player_id <> $2)",
    );
    delete.bind(code).bind(player_id).execute(transaction).await.map(drop)
}
