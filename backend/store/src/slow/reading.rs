//! Reading how slow matches stand, without their logs.

use std::collections::HashMap;

use carom_log::{Outage, SlowDeadline, SlowRecord, SlowWait};
use sqlx::{AssertSqlSafe, FromRow};
use uuid::Uuid;

use crate::{Store, StoreError, connect::timed, outages::open_outage};

/// Outages in the order of their start, each as its start and its end.
type Spans = Vec<(i64, i64)>;

#[derive(FromRow)]
struct WaitRow {
    match_id: Uuid,
    has_clock: bool,
    deadline: i64,
    runs_out_at: i64,
    owed_from: i64,
    awaited: Vec<i32>,
    outages: Spans,
}

impl WaitRow {
    fn into_wait(self) -> SlowWait {
        let Self { has_clock, deadline, runs_out_at, owed_from, awaited, outages, .. } = self;
        let deadline = SlowDeadline { at: deadline, runs_out_at, owed_from };
        SlowWait {
            awaited: awaited.into_iter().map(i32::cast_unsigned).collect(),
            deadline: if has_clock { deadline.after(&to_outages(outages)).at } else { 0 },
        }
    }
}

fn to_outages(spans: Spans) -> Vec<Outage> {
    spans.into_iter().map(|(from, until)| Outage { from, until }).collect()
}

impl Store {
    /// What a load reads of each of these slow matches, besides its log.
    pub async fn slow_records(&self, match_ids: &[Uuid]) -> Result<Vec<SlowRecord>, StoreError> {
        let query = sqlx::query_as(AssertSqlSafe(format!(
            "WITH known AS MATERIALIZED (SELECT began_at, ended_at FROM outages UNION ALL {})
             SELECT ARRAY (SELECT (seat, seen) FROM slow_seats WHERE match_id = asked.id AND seen IS NOT NULL
                           ORDER BY seat),
                    ARRAY (SELECT (began_at, ended_at) FROM known WHERE ended_at > w.owed_from
                           UNION ALL
                           SELECT (w.unserved_since, carom_now_ms()) WHERE w.unserved_since IS NOT NULL)
             FROM unnest($1::uuid[]) WITH ORDINALITY AS asked (id, place)
             LEFT JOIN LATERAL (SELECT * FROM slow_matches WHERE match_id = asked.id OFFSET 0) w ON true
             ORDER BY place",
            open_outage()
        )));
        let record = |(seen, spans): (Vec<(i16, i64)>, Spans)| SlowRecord {
            seen: seen.into_iter().map(|(seat, seen)| (seat as u32, seen as u32)).collect(),
            outages: to_outages(spans),
        };
        let rows = timed(query.bind(match_ids).fetch_all(&self.pool)).await?;
        Ok(rows.into_iter().map(record).collect())
    }

    /// Whose move it is in each of these matches that is slow and goes on. With no ids it asks nothing,
    /// so an audit can read a database of release 0.1.0, which lacks the table.
    pub(crate) async fn slow_waits(
        &self,
        match_ids: &[Uuid],
    ) -> Result<HashMap<Uuid, SlowWait>, StoreError> {
        if match_ids.is_empty() {
            return Ok(HashMap::new());
        }
        let query = sqlx::query_as(
            "SELECT match_id, has_clock, deadline, runs_out_at, owed_from, awaited,
                    ARRAY (SELECT (began_at, ended_at) FROM outages WHERE ended_at > w.owed_from
                           ORDER BY began_at) AS outages
             FROM slow_matches w WHERE match_id = ANY ($1)",
        );
        let rows: Vec<WaitRow> = timed(query.bind(match_ids).fetch_all(&self.confirmed)).await?;
        Ok(rows.into_iter().map(|row| (row.match_id, row.into_wait())).collect())
    }

    /// The slow matches that the player is still in.
    pub async fn count_open_slow_matches(&self, player_id: Uuid) -> Result<usize, StoreError> {
        let query =
            sqlx::query_scalar("SELECT count(*) FROM slow_seats WHERE player_id = $1 AND is_open");
        let count: i64 = timed(query.bind(player_id).fetch_one(&self.pool)).await?;
        Ok(count as usize)
    }

    /// The ids of the matches that the player is still in, the live one included, newest first.
    pub async fn open_matches_of(
        &self,
        player_id: Uuid,
        before: Option<Uuid>,
        limit: u32,
    ) -> Result<Vec<Uuid>, StoreError> {
        let query = sqlx::query_scalar(
            "SELECT match_id FROM slow_seats WHERE player_id = $1 AND is_open AND match_id < $2
             UNION ALL
             SELECT match_id FROM match_seats WHERE player_id = $1 AND live AND match_id < $2
             ORDER BY match_id DESC LIMIT $3",
        );
        let query = query.bind(player_id).bind(before.unwrap_or(Uuid::max()));
        timed(query.bind(i64::from(limit)).fetch_all(&self.pool)).await
    }
}
