// OLD NAME: all of this file, which goes when the server uses the new names.

use std::time::Duration;

use carom_matchmaker::Ticket;
use uuid::Uuid;

use crate::*;
pub use crate::{
    CreationOutcome as Creation, LeaseConnection as LeaseLine, LinkOutcome as Linking,
    LogConnection as LogLine, MatchListing as MatchCard, MatchSearch as Search,
    PlayerStanding as Rated, SearchPage as Found, TicketHandle as Stub, TicketStatus as TicketFate,
};

type Result<T> = std::result::Result<T, StoreError>;

impl Store {
    pub fn log_line(&self, node_id: Uuid) -> LogConnection {
        self.log_connection(node_id)
    }

    pub fn lease_line(&self, node_id: Uuid, url: String) -> LeaseConnection {
        self.lease_connection(node_id, url)
    }

    pub async fn match_cards(&self, match_ids: &[Uuid]) -> Result<Vec<MatchListing>> {
        self.match_listings(match_ids).await
    }

    pub async fn write_off(&self, match_id: Uuid, node_id: Uuid, now: i64) -> Result<bool> {
        self.force_abort(match_id, node_id, now).await
    }

    pub async fn ticket_fate(&self, ticket: TicketHandle) -> Result<TicketStatus> {
        self.ticket_status(ticket).await
    }

    pub async fn void_match(&self, id: Uuid, queue: &str, ms: i64) -> Result<Option<NoShowMatch>> {
        self.recent_no_show(id, queue, ms).await
    }

    pub async fn unsettled_matches(&self, limit: u32) -> Result<Vec<(Uuid, String)>> {
        let rows = self.matches_to_settle(limit).await?;
        Ok(rows.into_iter().map(|row| (row.match_id, row.queue)).collect())
    }

    pub async fn claim_webhooks(&self, limit: usize, hold: Duration) -> Result<Vec<(Uuid, i32)>> {
        let rows = self.claim_due_webhooks(limit, hold).await?;
        Ok(rows.into_iter().map(|row| (row.match_id, row.attempt)).collect())
    }

    pub async fn rating_changes(&self, match_id: Uuid) -> Result<Vec<(i16, f64, f64)>> {
        let rows = self.rating_changes_of(match_id).await?;
        Ok(rows.into_iter().map(|row| (row.seat, row.before, row.after)).collect())
    }

    pub async fn current_rulesets(&self) -> Result<Vec<(String, Vec<u8>, bool)>> {
        let rows = self.list_current_rulesets().await?;
        Ok(rows.into_iter().map(|row| (row.name, row.hash, row.shipped)).collect())
    }

    pub async fn revocations(&self, since: i64, limit: usize) -> Result<(i64, Vec<Revocation>)> {
        let recent = self.revocations_since(since, limit).await?;
        Ok((recent.read_at, recent.revocations))
    }

    pub async fn held_tickets(&self, node_id: Uuid) -> Result<Vec<(Uuid, Uuid, bool)>> {
        let rows = self.tickets_held_by(node_id).await?;
        Ok(rows.into_iter().map(|row| (row.ticket_id, row.player_id, row.in_live_match)).collect())
    }

    pub async fn waiting_tickets(&self, queue: &str, limit: u32) -> Result<Vec<(Uuid, Ticket)>> {
        let rows = self.pairable_tickets(queue, limit).await?;
        Ok(rows.into_iter().map(|row| (row.ticket_id, row.ticket)).collect())
    }
}
