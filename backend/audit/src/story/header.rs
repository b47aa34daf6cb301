//! Who played what, and how it came out: a match as a list shows it.

use carom_log::{
    Summary,
    payload::{Pace, Start, reason_name},
};
use carom_protocol::Placing;
use carom_rules::limits::MAX_SEATS;
use prost::Message;
use uuid::Uuid;

#[derive(Clone, Debug)]
pub struct Header {
    pub match_id: Uuid,
    pub ruleset: String,
    pub ruleset_hash: String,
    /// The format that limited its decks and pools, if one did.
    pub format: Option<String>,
    pub queue: Option<String>,
    pub pace: Pace,
    pub seats: Vec<Occupant>,
    pub started_at: i64,
    pub ended_at: Option<i64>,
    pub winner: Option<u32>,
    pub end_reason: Option<String>,
}

#[derive(Clone, Debug)]
pub struct Occupant {
    pub player_id: Option<Uuid>,
    /// Empty for a bot, for an erased player, and in a replay file.
    pub name: String,
    pub bot: Option<String>,
    /// From 1. `None` in a game with no seatings.
    pub team: Option<u32>,
    /// `None` until the match has ended, and after an end with no result.
    pub placing: Option<Placing>,
}

impl Header {
    /// `start` is the start entry's payload. A damaged one leaves the seats empty.
    pub fn new(summary: &Summary, start: &[u8], names: &[String]) -> Self {
        let start = Start::decode(start).unwrap_or_default();
        // A damaged entry is taken to have had the usual two.
        let count = match start.seats.len().max(names.len()) {
            0 => 2,
            count => count.min(MAX_SEATS),
        };
        let occupant = |index: usize| {
            let seat = start.seats.get(index);
            Occupant {
                player_id: seat.and_then(|seat| seat.player()),
                name: names.get(index).cloned().unwrap_or_default(),
                bot: seat.map(|seat| seat.bot.clone()).filter(|name| !name.is_empty()),
                team: start.teams.get(index).copied(),
                placing: summary.outcome.and_then(|outcome| outcome.placing(index as u32)),
            }
        };
        Self {
            match_id: summary.match_id,
            ruleset: summary.ruleset.clone(),
            ruleset_hash: hex::encode(&summary.ruleset_hash),
            format: (!start.card_format.is_empty()).then(|| start.card_format.clone()),
            queue: summary.queue.clone(),
            pace: start.pace(),
            seats: (0..count).map(occupant).collect(),
            started_at: summary.started_at,
            ended_at: summary.ended_at,
            winner: summary.outcome.and_then(|outcome| outcome.winner),
            end_reason: summary.outcome.map(|outcome| reason_name(outcome.reason())),
        }
    }
}
