//! The rows of `match_placings`, which hold the placings of a match's outcome.

use std::collections::HashMap;

use carom_log::Summary;
use carom_protocol::{Outcome, Placing, Placings, SeatResult};
use sqlx::{FromRow, PgExecutor};
use uuid::Uuid;

/// The first engine version whose outcomes may have placings.
const PLACINGS_SINCE: u32 = 2;
const RESULTS: [(SeatResult, &str); 3] =
    [(SeatResult::Won, "won"), (SeatResult::Lost, "lost"), (SeatResult::Drew, "drew")];

#[derive(FromRow)]
pub(crate) struct PlacingRow {
    pub match_id: Uuid,
    pub seat: i16,
    pub rank: i16,
    pub result: String,
}

impl PlacingRow {
    /// None for an outcome with no placings.
    pub fn all_of(match_id: Uuid, outcome: Outcome) -> impl Iterator<Item = Self> {
        let placings = outcome.placings.map(|placings| placings.seats()).unwrap_or_default();
        (0..).zip(placings).map(move |(seat, placing)| {
            let named = RESULTS.iter().find(|(result, _)| *result == placing.result());
            let result = named.map_or("", |(_, name)| name).to_owned();
            Self { match_id, seat, rank: placing.rank as i16, result }
        })
    }

    fn placing(&self) -> Placing {
        let named = RESULTS.iter().find(|(_, name)| *name == self.result);
        let result = named.map_or(SeatResult::Unspecified, |(result, _)| *result);
        Placing { rank: self.rank as u32, result: result.into() }
    }
}

/// Adds the stored placings to these matches' outcomes. It asks nothing about matches that can have
/// none, so an audit can read a database of release 0.1.0, which lacks the table.
pub(crate) async fn add_placings(
    executor: impl PgExecutor<'_>,
    mut summaries: Vec<&mut Summary>,
) -> sqlx::Result<()> {
    summaries.retain(|it| it.outcome.is_some() && it.engine_version >= PLACINGS_SINCE);
    if summaries.is_empty() {
        return Ok(());
    }
    let rows: Vec<PlacingRow> = sqlx::query_as(
        "SELECT match_id, seat, rank, result FROM match_placings WHERE match_id = ANY ($1)
         ORDER BY match_id, seat",
    )
    .bind(summaries.iter().map(|summary| summary.match_id).collect::<Vec<_>>())
    .fetch_all(executor)
    .await?;
    let mut by_match: HashMap<Uuid, Vec<Placing>> = HashMap::new();
    for row in rows {
        let seats = by_match.entry(row.match_id).or_default();
        // A row out of its place reads as a blank placing, which an audit then names.
        let is_in_place = usize::try_from(row.seat) == Ok(seats.len());
        seats.push(if is_in_place { row.placing() } else { Placing::default() });
    }
    for summary in summaries {
        if let (Some(outcome), Some(seats)) =
            (&mut summary.outcome, by_match.remove(&summary.match_id))
        {
            outcome.placings = Some(Placings::new(seats).unwrap_or_default());
        }
    }
    Ok(())
}
