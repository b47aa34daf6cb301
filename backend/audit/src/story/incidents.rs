//! Joins, drops, refusals, mismatches and departures, in words.

use carom_log::{IncidentRow, payload::Departure};
use carom_protocol::EndReason;

#[derive(Clone, Debug)]
pub struct Incident {
    pub at: i64,
    pub seat: i16,
    pub kind: String,
    /// What follows the seat's name, such as "joins".
    pub text: String,
}

impl Incident {
    pub(super) fn describe(row: &IncidentRow) -> Self {
        let (number, reason) = (row.number, cause(&row.reason));
        let text = match row.kind.as_str() {
            "joined" => "joins".into(),
            "dropped" if reason.is_empty() => "leaves, or loses its link".into(),
            "dropped" => format!("is disconnected by the server: {reason}"),
            "refused" if number == 0 => format!("has a frame refused: {reason}"),
            "refused" => format!("has command {number} refused, and not logged: {reason}"),
            "mismatch" => format!("reports that its view of revision {number} had the wrong hash"),
            newer => newer.into(),
        };
        Self { at: row.at, seat: row.seat, kind: row.kind.clone(), text }
    }

    pub(super) fn of_departure(at: i64, departure: &Departure) -> Self {
        let why = match departure.reason() {
            EndReason::Conceded => "has conceded",
            EndReason::Forfeited => "has forfeited",
            EndReason::NoShow => "never came",
            _ => "has lost",
        };
        let text = match departure.bot.as_str() {
            "" => format!("{why}, and is out of the match"),
            bot => format!("{why}, and the {bot} bot takes the seat"),
        };
        Self { at, seat: departure.seat as i16, kind: "departed".into(), text }
    }
}

fn cause(code: &str) -> String {
    match code {
        "too_slow" => "it was silent, or had stopped reading".into(),
        "replaced" => "a newer connection took the seat".into(),
        "clock_skew" => "its stamp was too far from server time".into(),
        "sequence_conflict" => "it used one sequence_id for two actions".into(),
        "match_over" => "the match had ended".into(),
        other => other.replace('_', " "),
    }
}
