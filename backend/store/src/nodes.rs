//! The nodes, and how many matches each one runs.

use carom_protocol::{NodeInfo, NodeList};
use sqlx::{Row, postgres::PgRow};
use uuid::Uuid;

use crate::{Store, StoreError, connect::timed};

impl Store {
    pub async fn nodes(&self) -> Result<NodeList, StoreError> {
        let query = sqlx::query(
            "SELECT n.id, n.url, (1000 * extract(epoch FROM n.started_at))::bigint AS started_at,
                    coalesce(n.lease_until > clock_timestamp(), false) AS alive, coalesce(m.matches, 0) AS matches
             FROM nodes n
             FULL JOIN (SELECT owner, count(*) AS matches FROM matches WHERE ended_at IS NULL GROUP BY owner) m
                 ON m.owner = n.id
             ORDER BY n.started_at",
        );
        let rows: Vec<PgRow> = timed(query.fetch_all(&self.pool)).await?;
        let mut list = NodeList::default();
        for row in rows {
            let alive: bool = row.try_get("alive")?;
            let matches = row.try_get::<i64, _>("matches")? as u32;
            list.unowned_matches += if alive { 0 } else { matches };
            if let Some(id) = row.try_get::<Option<Uuid>, _>("id")? {
                let (url, started_at) = (row.try_get("url")?, row.try_get("started_at")?);
                let node_id = id.to_string();
                list.nodes.push(NodeInfo { node_id, url, started_at, alive, matches });
            }
        }
        Ok(list)
    }
}
