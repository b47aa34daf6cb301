//! All that is stored of one match, apart from its ruleset.

use uuid::Uuid;

use crate::{Entry, Summary};

/// A match's rows and its log, as of one moment. None of it is trusted until an audit has passed it.
#[derive(Clone, Debug, PartialEq)]
pub struct MatchRecord {
    pub summary: Summary,
    pub seats: Vec<SeatedPlayer>,
    pub entries: Vec<Entry>,
}

/// A row of `match_seats`. A bot's seat has none.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SeatedPlayer {
    pub seat: i16,
    pub player_id: Uuid,
}
