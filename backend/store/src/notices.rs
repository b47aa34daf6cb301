//! The outbox of notices: claiming and retrying them, and making those that a time causes. The others
//! are stored by the statements that cause them.

use std::time::Duration;

use carom_log::SlowDeadline;
use sqlx::{FromRow, Row, postgres::PgRow};
use uuid::Uuid;

use crate::{
    NoticeType, Store, StoreError,
    connect::timed,
    interval::interval,
    limits::{EXPIRED_ROWS_PER_CALL, NOTICE_KEPT_MS},
};

/// A notice that this node has claimed and is to send.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DueNotice {
    /// A match's id, or a challenge's.
    pub subject_id: Uuid,
    pub notice_type: NoticeType,
    seat: i16,
    /// The revision at which the match began to wait for the seat.
    pub wait: i64,
    pub happened_at: i64,
    /// The player of the seat or, with no seat, all of the match's. Erased players are left out.
    pub player_ids: Vec<Uuid>,
    /// The number of this attempt, from 1.
    pub attempt: i32,
}

impl DueNotice {
    pub fn seat(&self) -> Option<u32> {
        self.seat.try_into().ok()
    }

    fn read(row: PgRow) -> sqlx::Result<Self> {
        let unknown = || sqlx::Error::Decode("an unknown type of notice was claimed".into());
        Ok(Self {
            subject_id: row.try_get("subject_id")?,
            notice_type: NoticeType::from_name(row.try_get("type")?).ok_or_else(unknown)?,
            seat: row.try_get("seat")?,
            wait: row.try_get("wait")?,
            happened_at: row.try_get("happened_at")?,
            player_ids: row.try_get("player_ids")?,
            attempt: row.try_get("attempts")?,
        })
    }
}

/// An awaited seat whose deadline is near, unless an outage has moved that deadline.
#[derive(Clone, Copy, Debug, PartialEq, Eq, FromRow)]
pub struct DueWarning {
    pub match_id: Uuid,
    seat: i16,
    wait: i64,
    warn_at: i64,
    near_at: i64,
    deadline: i64,
    runs_out_at: i64,
    owed_from: i64,
}

impl DueWarning {
    /// As the match last stored it.
    pub fn deadline(&self) -> SlowDeadline {
        SlowDeadline { at: self.deadline, runs_out_at: self.runs_out_at, owed_from: self.owed_from }
    }
}

/// It waits for no row, so it cannot deadlock with an append. A seat's row is taken only if no append
/// and no other node has changed it since it was read.
const SETTLE_WARNINGS: &str = "
    WITH taken AS (
        SELECT w.*, carom_now_ms() AS now
        FROM unnest($1::uuid[], $2::smallint[], $3::bigint[], $4::bigint[], $5::bigint[], $6::bigint[])
                 AS w (match_id, seat, wait, warn_at, near_at, runs_out_at),
             LATERAL (
                 SELECT FROM slow_seats
                 WHERE match_id = w.match_id AND seat = w.seat AND wait = w.wait AND warn_at = w.warn_at
                 FOR NO KEY UPDATE SKIP LOCKED) s
    ), moved AS (
        UPDATE slow_seats s SET warn_at = CASE WHEN t.near_at > t.now THEN t.near_at END
        FROM taken t WHERE s.match_id = ANY ($1) AND s.match_id = t.match_id AND s.seat = t.seat
    ), made AS (
        INSERT INTO notices (subject_id, type, seat, wait, happened_at)
        SELECT match_id, $7, seat, wait, near_at FROM taken WHERE near_at <= now AND now < runs_out_at
        ON CONFLICT DO NOTHING
    )
    SELECT count(*) FROM taken";

impl Store {
    /// Claims notices that are due. Each is due again after `hold`, unless the node finishes or
    /// postpones it first. A type that a later release has added is left to that release's nodes.
    pub async fn claim_due_notices(
        &self,
        limit: usize,
        hold: Duration,
    ) -> Result<Vec<DueNotice>, StoreError> {
        let query = sqlx::query(
            "UPDATE notices n SET attempts = attempts + 1, run_at = now() + $2
             WHERE ctid = ANY (ARRAY (
                 SELECT ctid FROM notices WHERE run_at <= now() AND type = ANY ($3)
                 ORDER BY run_at LIMIT $1 FOR UPDATE SKIP LOCKED))
             RETURNING n.*, ARRAY (
                 SELECT p.id FROM match_seats s JOIN players p ON p.id = s.player_id
                 WHERE s.match_id = n.subject_id AND n.seat IN (-1, s.seat) ORDER BY s.seat
             ) AS player_ids",
        )
        .bind(limit as i64)
        .bind(interval(hold))
        .bind(NoticeType::ALL.map(NoticeType::name));
        timed(query.try_map(DueNotice::read).fetch_all(&self.pool)).await
    }

    pub async fn postpone_notice(
        &self,
        notice: &DueNotice,
        wait: Duration,
    ) -> Result<(), StoreError> {
        let query = about(
            notice,
            "UPDATE notices SET run_at = now() + $5
             WHERE (subject_id, type, seat, wait) = ($1, $2, $3, $4)",
        );
        timed(query.bind(interval(wait)).execute(&self.pool)).await.map(drop)
    }

    pub async fn finish_notice(&self, notice: &DueNotice) -> Result<(), StoreError> {
        let sql = "DELETE FROM notices WHERE (subject_id, type, seat, wait) = ($1, $2, $3, $4)";
        timed(about(notice, sql).execute(&self.pool)).await.map(drop)
    }

    /// Gives up the notices that are too old to be of use, and says how many.
    pub async fn remove_old_notices(&self) -> Result<u64, StoreError> {
        let query = sqlx::query(
            "DELETE FROM notices WHERE ctid = ANY (ARRAY (
                 SELECT ctid FROM notices WHERE happened_at < (SELECT carom_now_ms() - $1)
                 ORDER BY happened_at LIMIT $2 FOR UPDATE SKIP LOCKED))",
        );
        let query = query.bind(NOTICE_KEPT_MS).bind(EXPIRED_ROWS_PER_CALL);
        Ok(timed(query.execute(&self.pool)).await?.rows_affected())
    }

    /// The warnings that have been due for longest. It reads no row of a seat whose warning is not due.
    pub async fn due_warnings(&self, limit: usize) -> Result<Vec<DueWarning>, StoreError> {
        let query = sqlx::query_as(
            "SELECT s.*, m.*
             FROM (
                 SELECT match_id, seat, wait, warn_at FROM slow_seats
                 WHERE warn_at <= (SELECT carom_now_ms()) ORDER BY warn_at LIMIT $1
             ) s, LATERAL (
                 SELECT near_at, deadline, runs_out_at, owed_from FROM slow_matches
                 WHERE match_id = s.match_id LIMIT 1
             ) m",
        );
        timed(query.bind(limit as i64).fetch_all(&self.pool)).await
    }

    /// Each warning comes with the time by which outages have moved its deadline. It becomes a notice if
    /// that deadline is near, is put off if it is not, and is dropped if the seat's time has run out.
    /// Returns how many were dealt with.
    pub async fn settle_warnings(&self, moved: &[(&DueWarning, i64)]) -> Result<usize, StoreError> {
        let numbers = |of: fn(&DueWarning, i64) -> i64| -> Vec<i64> {
            moved.iter().map(|&(warning, moved_ms)| of(warning, moved_ms)).collect()
        };
        let query = sqlx::query_scalar(SETTLE_WARNINGS)
            .persistent(false)
            .bind(moved.iter().map(|(warning, _)| warning.match_id).collect::<Vec<_>>())
            .bind(moved.iter().map(|(warning, _)| warning.seat).collect::<Vec<_>>())
            .bind(numbers(|warning, _| warning.wait))
            .bind(numbers(|warning, _| warning.warn_at))
            .bind(numbers(|warning, moved_ms| warning.near_at + moved_ms))
            .bind(numbers(|warning, moved_ms| warning.runs_out_at + moved_ms))
            .bind(NoticeType::DeadlineNear.name());
        let taken: i64 = timed(query.fetch_one(&self.pool)).await?;
        Ok(taken as usize)
    }
}

/// Binds the notice's primary key to the statement's first four parameters.
fn about(
    notice: &DueNotice,
    sql: &'static str,
) -> sqlx::query::Query<'static, sqlx::Postgres, sqlx::postgres::PgArguments> {
    let query = sqlx::query(sql).bind(notice.subject_id).bind(notice.notice_type.name());
    query.bind(notice.seat).bind(notice.wait)
}
