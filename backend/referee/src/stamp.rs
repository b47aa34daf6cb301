//! The formula that turns a command's times into its place in the order.

use carom_rules::{PerSeat, Seat, SeatSet};

/// When a command counts as sent, and when it is to run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stamp {
    pub sent: i64,
    pub predicted: i64,
}

impl Stamp {
    /// `waits_for` are the seats whose commands could get ahead of this one.
    pub(crate) fn new(
        seat: Seat,
        waits_for: SeatSet,
        client_timestamp: i64,
        arrival: i64,
        allowances_ms: &PerSeat<u32>,
        not_before: i64,
    ) -> Self {
        let earliest = arrival.saturating_sub(allowances_ms[seat].into());
        let sent = client_timestamp.clamp(earliest, arrival);
        // Every seat waits for the slowest link; otherwise this would be plain arrival order.
        let wait_ms = waits_for.with(seat).iter().map(|seat| allowances_ms[seat]).fold(0, u32::max);
        Self { sent, predicted: sent.saturating_add(wait_ms.into()).max(not_before) }
    }
}
