//! What a node reads to check that it agrees with the others: the time, the key of their secret,
//! and their addresses.

use carom_hosting::Owner;
use carom_log::Entry;
use uuid::Uuid;

use crate::{Store, StoreError, connect::timed, rows::read_entry};

impl Store {
    /// Postgres's clock, in Unix milliseconds.
    pub async fn now_ms(&self) -> Result<i64, StoreError> {
        timed(sqlx::query_scalar("SELECT carom_now_ms()").fetch_one(&self.pool)).await
    }

    /// The public key of the nodes' secret, in hex, if a node has recorded one.
    pub async fn current_key(&self) -> Result<Option<String>, StoreError> {
        let query = sqlx::query_scalar("SELECT (SELECT public_key FROM current_key)");
        timed(query.fetch_one(&self.pool)).await
    }

    /// Records `new` only if the current key is still `old`, and says whether it did.
    pub async fn replace_key(&self, old: Option<&str>, new: &str) -> Result<bool, StoreError> {
        let query = sqlx::query(
            "INSERT INTO current_key AS c (public_key) VALUES ($2)
             ON CONFLICT (is_only_row) DO UPDATE SET public_key = $2
             WHERE c.public_key IS NOT DISTINCT FROM $1",
        );
        Ok(timed(query.bind(old).bind(new).execute(&self.pool)).await?.rows_affected() == 1)
    }

    /// The end entry of the newest match that has one.
    pub async fn newest_end_entry(&self) -> Result<Option<Entry>, StoreError> {
        // The LIMIT inside keeps this a walk back along `matches_by_time`, and never a join of both tables.
        let query = sqlx::query(
            "SELECT e.* FROM matches m,
                 LATERAL (SELECT * FROM match_log WHERE match_id = m.id AND seq = m.head LIMIT 1) e
             WHERE m.ended_at IS NOT NULL AND e.kind = 'end'
             ORDER BY m.started_at DESC, m.id DESC LIMIT 1",
        );
        timed(query.try_map(read_entry).fetch_optional(&self.pool)).await
    }

    /// The nodes that hold a lease, newest first.
    pub async fn live_nodes(&self, limit: u32) -> Result<Vec<Owner>, StoreError> {
        let query = sqlx::query_as::<_, (Uuid, String)>(
            "SELECT id, url FROM nodes WHERE lease_until > now() ORDER BY started_at DESC LIMIT $1",
        );
        let rows = timed(query.bind(i64::from(limit)).fetch_all(&self.pool)).await?;
        Ok(rows.into_iter().map(|(node_id, url)| Owner { node_id, url }).collect())
    }
}
