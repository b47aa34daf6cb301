//! Searching for matches. The log is read only for the page that is returned, so its size does not
//! slow a search.

use std::str::FromStr;

use carom_log::payload::{reason_from_name, reason_name};
use carom_protocol::EndReason;
use sqlx::{Postgres, QueryBuilder};
use uuid::Uuid;

use crate::{MatchListing, Store, StoreError, connect::timed, limits::MAX_NAMESAKES};

/// The conditions of a search. A match is found if it meets every one that is set.
#[derive(Clone, Debug, Default)]
pub struct MatchSearch {
    /// A player's id, or a name in upper or lower case.
    pub player: Option<String>,
    pub ruleset: Option<String>,
    pub ending: Option<OutcomeFilter>,
    pub only_ended: bool,
    /// Includes matches that started at exactly this time.
    pub started_after: Option<i64>,
    pub started_before: Option<i64>,
    /// [`SearchPage::next_cursor`] of the page before.
    pub cursor: Option<Uuid>,
    pub limit: u32,
}

/// The outcome that a search asks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OutcomeFilter {
    Live,
    Ended,
    /// Drawn by the player who is searched for, or else by any seat.
    Draw,
    /// Won by the player who is searched for.
    Won,
    Lost,
    For(EndReason),
}

/// One page of a search's matches, newest first.
#[derive(Clone, Debug, Default)]
pub struct SearchPage {
    pub listings: Vec<MatchListing>,
    pub next_cursor: Option<Uuid>,
}

#[derive(Debug, thiserror::Error)]
pub enum SearchError {
    #[error(
        "an outcome is live, ended, draw, won, lost, rules, conceded, forfeited, abandoned, no_show or aborted"
    )]
    UnknownEnding,
    #[error("the outcomes won and lost need a player")]
    NeedsPlayer,
    #[error("over {MAX_NAMESAKES} players have that name; search by the player's id")]
    CommonName,
    #[error(transparent)]
    Store(#[from] StoreError),
}

impl FromStr for OutcomeFilter {
    type Err = SearchError;

    fn from_str(name: &str) -> Result<Self, SearchError> {
        Ok(match (name, reason_from_name(name)) {
            ("live", _) => Self::Live,
            ("ended", _) => Self::Ended,
            ("draw", _) => Self::Draw,
            ("won", _) => Self::Won,
            ("lost", _) => Self::Lost,
            (_, EndReason::Unspecified) => return Err(SearchError::UnknownEnding),
            (_, reason) => Self::For(reason),
        })
    }
}

impl Store {
    pub async fn search(&self, search: &MatchSearch) -> Result<SearchPage, SearchError> {
        if matches!(search.ending, Some(OutcomeFilter::Won | OutcomeFilter::Lost))
            && search.player.is_none()
        {
            return Err(SearchError::NeedsPlayer);
        }
        // Postgres refuses text with a NUL, so no row can hold it.
        if [&search.player, &search.ruleset].into_iter().flatten().any(|text| text.contains('\0')) {
            return Ok(SearchPage::default());
        }
        let players = match &search.player {
            Some(player) => Some(self.players_meant_by(player).await?),
            None => None,
        };
        let by_result = matches!(
            search.ending,
            Some(OutcomeFilter::Won | OutcomeFilter::Lost | OutcomeFilter::Draw)
        );
        // The database of release 0.1.0 has no table of placings.
        let has_placings = by_result && self.known_version().await? > Some(1);
        let mut sql = select_ids(search, players, has_placings);
        // The statement is planned at each call, because the best index depends on how rare the
        // values are.
        let query = sql.build_query_scalar().persistent(false);
        let mut ids: Vec<Uuid> = timed(query.fetch_all(&self.pool)).await?;
        let more = ids.len() > search.limit as usize;
        ids.truncate(search.limit as usize);

        let mut listings = self.match_listings(&ids).await?;
        listings.sort_by_key(|listing| {
            std::cmp::Reverse((listing.summary.started_at, listing.summary.match_id))
        });
        Ok(SearchPage { listings, next_cursor: if more { ids.last().copied() } else { None } })
    }

    async fn players_meant_by(&self, player: &str) -> Result<Vec<Uuid>, SearchError> {
        if let Ok(id) = player.parse() {
            return Ok(vec![id]);
        }
        let query =
            sqlx::query_scalar("SELECT id FROM players WHERE lower(name) = lower($1) LIMIT $2")
                .persistent(false)
                .bind(player)
                .bind(MAX_NAMESAKES as i64 + 1);
        let ids = timed(query.fetch_all(&self.pool)).await?;
        if ids.len() > MAX_NAMESAKES { Err(SearchError::CommonName) } else { Ok(ids) }
    }
}

/// Selects one more than the limit, which shows whether there is a next page.
fn select_ids(
    search: &MatchSearch,
    players: Option<Vec<Uuid>>,
    has_placings: bool,
) -> QueryBuilder<Postgres> {
    let mut sql = QueryBuilder::new("SELECT id FROM matches m WHERE true");
    if let Some(players) = players {
        sql.push(" AND EXISTS (SELECT FROM match_seats s WHERE s.match_id = m.id AND s.player_id = ANY (");
        sql.push_bind(players).push(")");
        // What the seat's placing must say, and what must hold in a match that has no placings.
        let result = match search.ending {
            Some(OutcomeFilter::Won) => Some(("won", "s.seat = m.winner")),
            Some(OutcomeFilter::Lost) => Some(("lost", "s.seat <> m.winner")),
            Some(OutcomeFilter::Draw) => Some(("drew", "true")),
            _ => None,
        };
        match result {
            Some((result, unplaced)) if has_placings => sql.push(format_args!(
                " AND coalesce((SELECT result = '{result}' FROM match_placings p
                                WHERE p.match_id = m.id AND p.seat = s.seat), {unplaced}))"
            )),
            Some((_, unplaced)) => sql.push(format_args!(" AND {unplaced})")),
            None => sql.push(")"),
        };
    }
    if let Some(ruleset) = &search.ruleset {
        sql.push(" AND ruleset = ").push_bind(ruleset.as_str());
    }
    match search.ending {
        Some(OutcomeFilter::Live) => sql.push(" AND ended_at IS NULL"),
        Some(OutcomeFilter::Draw) => sql.push(" AND end_reason = 'rules' AND winner IS NULL"),
        Some(OutcomeFilter::For(reason)) => {
            sql.push(" AND end_reason = ").push_bind(reason_name(reason))
        }
        Some(OutcomeFilter::Ended | OutcomeFilter::Won | OutcomeFilter::Lost) | None => &mut sql,
    };
    if has_placings && search.ending == Some(OutcomeFilter::Draw) {
        // A team's win has no `winner` either.
        sql.push(
            " AND (SELECT bool_or(result = 'drew') FROM match_placings WHERE match_id = m.id) IS NOT FALSE",
        );
    }
    if search.only_ended || search.ending == Some(OutcomeFilter::Ended) {
        sql.push(" AND ended_at IS NOT NULL");
    }
    if let Some(time) = search.started_after {
        sql.push(" AND started_at >= ").push_bind(time);
    }
    if let Some(time) = search.started_before {
        sql.push(" AND started_at < ").push_bind(time);
    }
    if let Some(cursor) = search.cursor {
        sql.push(" AND (started_at, id) < ((SELECT started_at FROM matches WHERE id = ");
        sql.push_bind(cursor).push("), ").push_bind(cursor).push(")");
    }
    sql.push(" ORDER BY started_at DESC, id DESC LIMIT ").push_bind(i64::from(search.limit) + 1);
    sql
}
