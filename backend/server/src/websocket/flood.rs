//! Noticing a socket that sends far more than any rate allows, so that it can be closed.

use std::time::{Duration, Instant};

use crate::limits::{FLOOD_BYTES_COUNTED, FLOOD_FRAMES_PER_SECOND};

/// Counts WebSocket frames of every kind, before anything has been made of them.
pub(super) struct FloodCheck {
    counted: u32,
    since: Instant,
}

impl FloodCheck {
    pub fn new(now: Instant) -> Self {
        Self { counted: 0, since: now }
    }

    /// Counts a frame, and says whether the socket floods. The clock is read once in many frames.
    pub fn is_flood(&mut self, bytes: usize, now: impl FnOnce() -> Instant) -> bool {
        self.counted += 1 + (bytes / FLOOD_BYTES_COUNTED) as u32;
        if self.counted <= FLOOD_FRAMES_PER_SECOND {
            return false;
        }
        let earlier = std::mem::replace(self, Self::new(now()));
        self.since - earlier.since < Duration::from_secs(1)
    }
}

#[test]
fn a_socket_floods_by_many_frames_or_by_large_ones_and_not_by_a_steady_rate() {
    let start = Instant::now();
    let first_flood = |gap_us: u64, bytes| {
        let mut check = FloodCheck::new(start);
        (1..10_000).find(|&n| check.is_flood(bytes, || start + Duration::from_micros(n * gap_us)))
    };
    assert_eq!(first_flood(1_100, 20), None);
    assert_eq!(first_flood(900, 20), Some(u64::from(FLOOD_FRAMES_PER_SECOND) + 1));
    assert_eq!(first_flood(10_000, 19 * FLOOD_BYTES_COUNTED), Some(51));
}
