//! What the `payload` column holds for each kind of entry. The types are generated from
//! `protocol/carom/log/v1/payload.proto`.

use carom_protocol as wire;
pub use generated::*;
use uuid::Uuid;

#[allow(clippy::all, reason = "generated code")]
mod generated {
    include!(concat!(env!("OUT_DIR"), "/carom.log.v1.rs"));
}

/// The version of the log's format, as [`Start::format`] names it.
pub const FORMAT: u32 = 1;

impl Occupant {
    /// The id of the seat's player; `None` for a bot.
    pub fn player(&self) -> Option<Uuid> {
        Uuid::from_slice(&self.player_id).ok()
    }
}

impl Clocks {
    pub const STANDARD: Self = Self {
        turn_ms: 15_000,
        reserve_ms: 30_000,
        ready_ms: 30_000,
        grace_ms: 90_000,
        max_command_delay_ms: 120,
    };

    /// A slow match waits for nobody to be ready, and has no grace.
    pub const SLOW: Self =
        Self { turn_ms: 86_400_000, reserve_ms: 0, ready_ms: 0, grace_ms: 0, ..Self::STANDARD };
}

impl Pace {
    /// The word for it in requests, settings and answers.
    pub fn name(self) -> &'static str {
        match self {
            Self::Live => "live",
            Self::Slow => "slow",
        }
    }

    pub fn from_name(name: &str) -> Option<Self> {
        [Self::Live, Self::Slow].into_iter().find(|pace| pace.name() == name)
    }
}

/// The text in `matches.end_reason`, such as `conceded`.
pub fn reason_name(reason: wire::EndReason) -> String {
    reason.as_str_name().trim_start_matches("END_REASON_").to_ascii_lowercase()
}

/// The reverse of [`reason_name`].
pub fn reason_from_name(name: &str) -> wire::EndReason {
    wire::EndReason::from_str_name(&format!("END_REASON_{}", name.to_ascii_uppercase()))
        .unwrap_or_default()
}
