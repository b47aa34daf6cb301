//! Making slow matches, within each player's limit.

use std::{collections::HashMap, sync::LazyLock};

use carom_log::PARKED_OWNER;
use sqlx::PgConnection;
use uuid::Uuid;

use super::state_rows::{StateRow, bind_states, state_queries};
use crate::{
    CreationOutcome, NewMatch, NoticeType, Store,
    limits::MAX_OPEN_SLOW_MATCHES,
    matches::{LOG_STARTS, NEW_MATCHES, NEW_MATCHES_PARAMETERS, bind_new_matches, insert_rows_sql},
    rows::column,
};

/// The first key of the advisory locks on players' places: "slow" in ASCII.
const PLACES_LOCK: i32 = 0x73_6c_6f_77;

static INSERT: LazyLock<String> = LazyLock::new(|| {
    let insert_rows = insert_rows_sql(&format!("'{PARKED_OWNER}'"));
    let states = state_queries(NEW_MATCHES_PARAMETERS + 4, "made");
    format!(
        "WITH new AS ({NEW_MATCHES}), {insert_rows}, seats AS (
             SELECT * FROM unnest($14::uuid[], $15::smallint[], $16::uuid[]) AS s (match_id, seat, player_id)
         ), {states}, seated AS (
             INSERT INTO match_seats (match_id, seat, player_id, live)
             SELECT match_id, seat, player_id, false FROM seats
         ), parked AS (
             INSERT INTO slow_matches (match_id, has_clock, deadline, runs_out_at, owed_from, near_at, awaited, wake_at)
             SELECT match_id, has_clock, deadline, runs_out_at, owed_from, near_at, awaited::integer[], wake_at
             FROM states
         ), placed AS (
             INSERT INTO slow_seats (match_id, seat, player_id, seen, wait, noticed_wait, warn_at)
             SELECT match_id, seat, player_id, seen, wait, CASE WHEN needs_notice THEN wait END, warn_at
             FROM seats LEFT JOIN seat_states USING (match_id, seat)
         ), noticed AS (
             INSERT INTO notices (subject_id, type, seat, wait)
             SELECT match_id, 'seat.awaited', seat, wait FROM seat_states WHERE needs_notice
         )
         {LOG_STARTS}"
    )
});

impl Store {
    /// Stores each of these slow matches, parked, unless it would take one of its players past
    /// [`MAX_OPEN_SLOW_MATCHES`]. Their players are locked until the transaction ends, so a caller
    /// locks its own rows first, and calls this once.
    pub(crate) async fn insert_slow_matches(
        &self,
        transaction: &mut PgConnection,
        matches: &[NewMatch],
    ) -> sqlx::Result<Vec<CreationOutcome>> {
        let players: Vec<Uuid> =
            matches.iter().flat_map(NewMatch::players).map(|(_, player_id)| player_id).collect();
        let mut open = lock_and_count_places(transaction, &players).await?;
        let outcomes: Vec<_> = matches.iter().map(|new| take_places(new, &mut open)).collect();
        let made: Vec<&NewMatch> = (matches.iter().zip(&outcomes))
            .filter(|(_, outcome)| matches!(outcome, CreationOutcome::Made(_)))
            .map(|(new, _)| new)
            .collect();
        if made.is_empty() {
            return Ok(outcomes);
        }

        let seats: Vec<(Uuid, (i16, Uuid))> =
            made.iter().flat_map(|new| new.players().map(|seat| (new.match_id, seat))).collect();
        let query = sqlx::query_scalar(INSERT.as_str());
        let query = bind_new_matches(query, &made, self.wants_notice(NoticeType::MatchStarted))
            .bind(column(&seats, |(match_id, _)| *match_id))
            .bind(column(&seats, |(_, (seat, _))| *seat))
            .bind(column(&seats, |(_, (_, player_id))| *player_id));
        let states = column(&made, |new| StateRow {
            match_id: new.match_id,
            state: new.slow.as_ref().expect("a slow match is made with its first state"),
            parks: true,
            has_ended: false,
            departed_seats: Vec::new(),
        });
        bind_states(query, &states, self.wanted_notices).fetch_all(transaction).await?;
        Ok(outcomes)
    }
}

/// How many open slow matches each player has. The count is a statement of its own, so that it sees
/// what the last holder of each lock has stored. Freeing a place takes no lock, so no append waits here.
async fn lock_and_count_places(
    transaction: &mut PgConnection,
    players: &[Uuid],
) -> sqlx::Result<HashMap<Uuid, i64>> {
    // An id's last bits are random. The keys are taken in order, so that two callers cannot deadlock.
    let mut keys = column(players, |player_id| player_id.as_u128() as i32);
    keys.sort_unstable();
    sqlx::query("SELECT pg_advisory_xact_lock($1, key) FROM unnest($2::integer[]) AS key")
        .bind(PLACES_LOCK)
        .bind(keys)
        .execute(&mut *transaction)
        .await?;
    let counts = sqlx::query_as(
        "SELECT id, (SELECT count(*) FROM slow_seats WHERE player_id = id AND is_open)
         FROM unnest($1::uuid[]) AS id",
    );
    Ok(counts.bind(players).fetch_all(transaction).await?.into_iter().collect())
}

fn take_places(new: &NewMatch, open: &mut HashMap<Uuid, i64>) -> CreationOutcome {
    let is_full = |player_id: &Uuid| open[player_id] >= MAX_OPEN_SLOW_MATCHES as i64;
    if let Some((_, player_id)) = new.players().find(|(_, player_id)| is_full(player_id)) {
        return CreationOutcome::TooManyMatches { player_id };
    }
    for (_, player_id) in new.players() {
        *open.entry(player_id).or_default() += 1;
    }
    CreationOutcome::Made(new.match_id)
}
