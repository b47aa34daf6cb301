//! The nodes, with the engine version that each one knows and how many matches it runs.

use carom_log::PARKED_OWNER;
use carom_protocol::{NodeInfo, NodeList};
use sqlx::FromRow;
use uuid::Uuid;

use crate::{Store, StoreError};

/// A node with its count of unfinished matches. The node's columns are null for matches that have no
/// owner, or whose owner has no row any more.
#[derive(FromRow)]
struct NodeRow {
    id: Option<Uuid>,
    url: Option<String>,
    started_at: Option<i64>,
    alive: bool,
    engine_version: i32,
    matches: i64,
}

impl Store {
    pub async fn nodes(&self) -> Result<NodeList, StoreError> {
        let query = format!(
            "SELECT n.id, n.url, (1000 * extract(epoch FROM n.started_at))::bigint AS started_at,
                    coalesce(n.lease_until > clock_timestamp(), false) AS alive, coalesce(m.matches, 0) AS matches,
                    coalesce(n.engine_version, 0) AS engine_version
             FROM nodes n
             FULL JOIN (
                 SELECT owner, count(*) AS matches FROM matches
                 WHERE ended_at IS NULL AND owner > '{PARKED_OWNER}' GROUP BY owner
                 UNION ALL
                 SELECT NULL, count(*) FROM matches WHERE ended_at IS NULL AND owner IS NULL
             ) m ON m.owner = n.id
             ORDER BY n.started_at"
        );
        let rows: Vec<NodeRow> = self.fetch_by_index(&query).await?;
        let mut list =
            NodeList { engine_version: self.engine_version().await?, ..NodeList::default() };
        for NodeRow { id, url, started_at, alive, engine_version, matches } in rows {
            let matches = matches as u32;
            list.unowned_matches += if alive { 0 } else { matches };
            if let (Some(id), Some(url), Some(started_at)) = (id, url, started_at) {
                let (node_id, engine_version) = (id.to_string(), engine_version.cast_unsigned());
                list.nodes.push(NodeInfo {
                    node_id,
                    url,
                    started_at,
                    alive,
                    matches,
                    engine_version,
                });
            }
        }
        Ok(list)
    }
}
