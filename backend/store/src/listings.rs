//! Describing matches without reading their logs.

use carom_log::{
    MatchListing,
    payload::{Pace, Start},
};
use prost::Message;
use sqlx::FromRow;
use uuid::Uuid;

use crate::{Store, StoreError, connect::timed, placings::add_placings, rows::MatchRow};

#[derive(FromRow)]
struct ListingRow {
    #[sqlx(flatten)]
    summary: MatchRow,
    payload: Vec<u8>,
    /// Up to the last seat that a player holds.
    names: Vec<String>,
}

impl ListingRow {
    /// The listing has no placings and no wait yet.
    fn into_listing(self) -> (MatchListing, Pace) {
        let Self { summary, payload, mut names } = self;
        // Only the start entry knows of bots' seats. If it is damaged, the match is taken for a duel.
        let start = Start::decode(&payload[..]).unwrap_or_default();
        let seats = if start.seats.is_empty() { names.len().max(2) } else { start.seats.len() };
        names.resize(seats, String::new());
        (MatchListing { summary: summary.into(), start: payload, names, wait: None }, start.pace())
    }
}

impl Store {
    /// The listing of each of these matches that exists, newest first.
    pub async fn match_listings(
        &self,
        match_ids: &[Uuid],
    ) -> Result<Vec<MatchListing>, StoreError> {
        let query = sqlx::query_as(
            "SELECT m.*, coalesce(l.payload, '') AS payload, ARRAY (
                 SELECT coalesce(p.name, '')
                 FROM generate_series(0, (SELECT max(seat) FROM match_seats WHERE match_id = m.id)) AS n (seat)
                 LEFT JOIN match_seats s ON s.match_id = m.id AND s.seat = n.seat
                 LEFT JOIN players p ON p.id = s.player_id
                 ORDER BY n.seat
             ) AS names
             FROM matches m LEFT JOIN match_log l ON l.match_id = m.id AND l.seq = 1
             WHERE m.id = ANY ($1) ORDER BY m.id DESC",
        );
        let rows = timed(query.bind(match_ids).fetch_all(&self.confirmed)).await?;
        let (mut listings, mut waiting) = (Vec::new(), Vec::new());
        for (listing, pace) in rows.into_iter().map(ListingRow::into_listing) {
            if pace == Pace::Slow && listing.summary.ended_at.is_none() {
                waiting.push(listing.summary.match_id);
            }
            listings.push(listing);
        }
        let mut waits = self.slow_waits(&waiting).await?;
        for listing in &mut listings {
            listing.wait = waits.remove(&listing.summary.match_id);
        }
        let summaries = listings.iter_mut().map(|listing| &mut listing.summary).collect();
        timed(add_placings(&self.confirmed, summaries)).await?;
        Ok(listings)
    }
}
