//! Finding the matches that need a node: those that have lost theirs, and parked ones that are due.

use carom_log::PARKED_OWNER;
use uuid::Uuid;

use crate::{Store, StoreError, limits::NEW_MATCH_GRACE};

impl Store {
    /// First the matches that no node runs and that are not parked, leaving out new ones that a player
    /// may be about to reach. Then the parked matches that have been due for longest.
    pub async fn vacant_matches(
        &self,
        engine_version: u32,
        limit: u32,
    ) -> Result<Vec<Uuid>, StoreError> {
        let grace_ms = NEW_MATCH_GRACE.as_millis();
        // `owners` skips from one owner to the next, so it reads a few index entries and not every
        // unfinished match. Every node asks at once, so each picks at random, and from the more due
        // matches the more nodes there are.
        let query = format!(
            "WITH RECURSIVE owners (id) AS (
                 SELECT '{PARKED_OWNER}'::uuid
                 UNION ALL
                 SELECT (SELECT owner FROM matches WHERE ended_at IS NULL AND owner > o.id ORDER BY owner LIMIT 1)
                 FROM owners o WHERE o.id IS NOT NULL
             ), living AS (
                 SELECT id FROM nodes WHERE lease_until > clock_timestamp()
             ), vacant (id, engine_version, wake_at) AS (
                 SELECT id, engine_version, NULL::bigint FROM matches WHERE ended_at IS NULL AND owner = ANY (ARRAY (
                     SELECT id FROM owners WHERE id <> '{PARKED_OWNER}' AND id NOT IN (SELECT id FROM living)))
                 UNION ALL
                 SELECT id, engine_version, NULL FROM matches WHERE ended_at IS NULL AND owner IS NULL
                     AND (head > 1 OR started_at < carom_now_ms() - {grace_ms})
                 UNION ALL
                 (SELECT match_id, (SELECT engine_version FROM matches WHERE id = match_id), wake_at
                  FROM slow_matches WHERE wake_at <= carom_now_ms()
                  ORDER BY wake_at LIMIT {limit} * (SELECT greatest(2 * count(*) - 1, 1) FROM living))
             ), picked AS (
                 SELECT id, wake_at FROM vacant WHERE engine_version <= {engine_version}
                 ORDER BY wake_at IS NOT NULL, random() LIMIT {limit}
             )
             SELECT id FROM picked ORDER BY wake_at NULLS FIRST"
        );
        let rows: Vec<(Uuid,)> = self.fetch_by_index(&query).await?;
        Ok(rows.into_iter().map(|(match_id,)| match_id).collect())
    }
}
