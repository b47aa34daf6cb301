//! Compiled rulesets, and which version of each game is current.

use sqlx::FromRow;

use crate::{Store, StoreError, connect::timed};

/// The version of a game that new matches get.
#[derive(Clone, Debug, PartialEq, Eq, FromRow)]
pub struct CurrentRuleset {
    pub name: String,
    pub hash: Vec<u8>,
    /// Whether the ruleset came with the binary, and was not published by the studio.
    pub shipped: bool,
}

impl Store {
    /// Stores a ruleset and makes it current. A `shipped` one never replaces one that a studio published.
    pub async fn publish_ruleset(
        &self,
        name: &str,
        hash: [u8; 32],
        compiled: &[u8],
        shipped: bool,
    ) -> Result<(), StoreError> {
        let query = sqlx::query(
            "WITH stored AS (INSERT INTO rulesets (hash, compiled) VALUES ($2, $3) ON CONFLICT DO NOTHING)
             INSERT INTO current_rulesets (name, hash, shipped) VALUES ($1, $2, $4)
             ON CONFLICT (name) DO UPDATE SET hash = $2, shipped = $4 WHERE current_rulesets.shipped OR NOT $4",
        );
        timed(query.bind(name).bind(hash).bind(compiled).bind(shipped).execute(&self.pool))
            .await
            .map(drop)
    }

    pub async fn compiled_ruleset(&self, hash: &[u8]) -> Result<Option<Vec<u8>>, StoreError> {
        let query = sqlx::query_scalar("SELECT compiled FROM rulesets WHERE hash = $1");
        timed(query.bind(hash).fetch_optional(&self.pool)).await
    }

    /// The current version of each game, in order of name.
    pub async fn list_current_rulesets(&self) -> Result<Vec<CurrentRuleset>, StoreError> {
        let query =
            sqlx::query_as("SELECT name, hash, shipped FROM current_rulesets ORDER BY name");
        timed(query.fetch_all(&self.pool)).await
    }
}
