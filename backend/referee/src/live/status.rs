//! The status that every viewer is sent: the clock's times, and how each seat stands.

use carom_protocol as wire;

use super::Referee;

impl Referee {
    /// Sends every socket the status, if it has changed.
    pub(super) fn broadcast_status(&mut self) {
        if self.refresh_status() {
            for (socket, _) in self.sockets.viewers() {
                self.outbox.send(socket, self.status.clone());
            }
        }
    }

    /// Brings the status up to date, and says whether it changed.
    pub(super) fn refresh_status(&mut self) -> bool {
        let seats = self.committed.summaries.map(|seat, summary| wire::SeatStatus {
            present: self.presence.is_present(seat),
            ready: self.presence.is_ready(seat),
            turn_ended: summary.turn_ended,
            reserve_ms: summary.reserve_ms,
            taken_by_bot: self.presence.is_taken_by_bot(seat),
        });
        let old = &self.status;
        let (clock_starts, deadline) = match self.clock().span() {
            // A slow match's next clock starts with its step, which must not show before it is stored.
            _ if self.is_slow() && self.has_uncommitted_steps() => (old.clock_starts, old.deadline),
            Some(span) if self.committed.outcome.is_none() => (span.starts, span.deadline),
            // If an uncommitted step has stopped the clock, it must seem to run on. Otherwise the
            // status would reveal that step.
            None if !self.is_paused() && self.has_uncommitted_steps() => {
                (old.clock_starts, old.deadline)
            }
            _ => (0, 0),
        };
        let changed = !old.seats.iter().eq(seats.values())
            || old.paused != self.is_paused()
            || (old.clock_starts, old.deadline) != (clock_starts, deadline);
        if changed {
            self.status = wire::Status {
                serial: old.serial + 1,
                clock_starts,
                deadline,
                seats: seats.into_values().collect(),
                paused: self.is_paused(),
            };
        }
        changed
    }
}
