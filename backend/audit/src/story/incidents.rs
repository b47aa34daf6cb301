//! Joins, drops, refusals and mismatches, in words.

use carom_log::IncidentRow;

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
