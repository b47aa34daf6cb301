//! Noticing that Postgres has changed timeline, and so may have lost its last commits.

use crate::{Store, StoreError, connect::timed, limits::TIMELINE_MARGIN};

/// A change may be noticed long after it happened, so it is dated by the last commit that the old
/// timeline passed on or, if a restart has erased that, by the restart. The answer does not come from the `UPDATE`, which changes nothing if another
/// node notices at the same moment.
const NOTICE: &str = "
    WITH change AS (
        SELECT carom_timeline() AS timeline,
               (1000 * extract(epoch FROM least(now(), coalesce(pg_last_xact_replay_timestamp(), pg_postmaster_start_time()) + $1)))::bigint AS at
        FROM database_timeline WHERE timeline <> carom_timeline()
    ), noted AS (
        UPDATE database_timeline t SET timeline = c.timeline, changed_at = c.at
        FROM change c WHERE t.timeline <> c.timeline
    )
    SELECT coalesce((SELECT at FROM change), (SELECT changed_at FROM database_timeline))";

impl Store {
    /// When Postgres last changed timeline, if it ever has, in Unix milliseconds. Everything that
    /// survives from the old timeline is earlier than this.
    pub async fn last_timeline_change(&self) -> Result<Option<i64>, StoreError> {
        timed(sqlx::query_scalar(NOTICE).bind(TIMELINE_MARGIN).fetch_one(&self.pool)).await
    }
}
