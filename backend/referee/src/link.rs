//! Measuring one socket's round trip, and noticing its silence.

use std::collections::VecDeque;

use carom_protocol as wire;

use crate::limits::{
    MAX_JITTER_MS, PING_BURST, PING_BURST_GAP_MS, PING_EVERY_MS, PING_GRID_MS, RTT_SAMPLES,
    SILENCE_MS,
};

const MAX_UNANSWERED: usize = 8;

#[derive(Debug)]
pub struct Link {
    key: [u8; 32],
    socket: u64,
    pings_sent: u32,
    next_ping_at: i64,
    heard_at: i64,
    /// Each nonce with the time at which it left.
    unanswered: VecDeque<(u64, i64)>,
    samples_ms: VecDeque<u32>,
}

impl Link {
    /// `key` is secret, so that no client can answer a ping before it has arrived. Links that share
    /// a key differ by `socket`, and ping at the same moments.
    pub fn new(key: [u8; 32], socket: u64, now: i64) -> Self {
        Self {
            key,
            socket,
            pings_sent: 0,
            next_ping_at: now,
            heard_at: now,
            unanswered: VecDeque::new(),
            samples_ms: VecDeque::new(),
        }
    }

    /// When a ping is due, or the link would count as silent.
    pub fn wake_at(&self) -> i64 {
        self.next_ping_at.min(self.heard_at + SILENCE_MS)
    }

    /// The ping to send now, if one is due.
    pub fn poll_ping(&mut self, now: i64) -> Option<wire::Ping> {
        if now < self.next_ping_at {
            return None;
        }
        self.pings_sent += 1;
        self.next_ping_at = if self.pings_sent < PING_BURST {
            now + PING_BURST_GAP_MS
        } else {
            let phase = i64::from(u16::from_le_bytes([self.key[0], self.key[1]])) * PING_GRID_MS;
            now + PING_EVERY_MS - (now + phase).rem_euclid(PING_EVERY_MS)
        };
        let mut nonce = [0; 8];
        blake3::Hasher::new_keyed(&self.key)
            .update(&self.socket.to_le_bytes())
            .update(&self.pings_sent.to_le_bytes())
            .finalize_xof()
            .fill(&mut nonce);
        let nonce = u64::from_le_bytes(nonce);
        if self.unanswered.len() == MAX_UNANSWERED {
            self.unanswered.pop_front();
        }
        self.unanswered.push_back((nonce, now));
        let rtt_ms = self.rtt_ms().unwrap_or(0);
        Some(wire::Ping { nonce, server_timestamp: now, rtt_ms, ..wire::Ping::default() })
    }

    /// Makes the next ping due.
    pub(crate) fn ping_at_once(&mut self, now: i64) {
        self.next_ping_at = self.next_ping_at.min(now);
    }

    /// A frame of any kind has arrived.
    pub fn handle_heard(&mut self, now: i64) {
        self.heard_at = now;
    }

    /// Takes a sample, if the nonce is that of a ping that was sent and is not answered yet.
    pub fn handle_pong(&mut self, nonce: u64, now: i64) {
        let index = self.unanswered.iter().position(|(sent, _)| *sent == nonce);
        let Some((_, sent_at)) = index.and_then(|index| self.unanswered.remove(index)) else {
            return;
        };
        if self.samples_ms.len() == RTT_SAMPLES {
            self.samples_ms.pop_front();
        }
        self.samples_ms.push_back(u32::try_from(now - sent_at).unwrap_or(u32::MAX));
    }

    pub fn is_silent(&self, now: i64) -> bool {
        now >= self.heard_at + SILENCE_MS
    }

    /// How many round trips have been measured, of the last few.
    pub fn samples(&self) -> usize {
        self.samples_ms.len()
    }

    /// The round trip is the second lowest of the last samples, so that neither one lucky trip nor
    /// several slow ones move it.
    pub fn rtt_ms(&self) -> Option<u32> {
        self.rtt_and_jitter_ms().map(|(rtt, _)| rtt)
    }

    /// How long before its arrival a command on this link may have been sent.
    pub(crate) fn allowance_ms(&self, max_command_delay_ms: u32) -> Option<u32> {
        self.rtt_and_jitter_ms().map(|(rtt, jitter)| (rtt / 2 + jitter).min(max_command_delay_ms))
    }

    fn rtt_and_jitter_ms(&self) -> Option<(u32, u32)> {
        let mut sorted: Vec<u32> = self.samples_ms.iter().copied().collect();
        sorted.sort_unstable();
        let rtt = *sorted.get(1).or(sorted.first())?;
        Some((rtt, (sorted[sorted.len() / 2] - rtt).min(MAX_JITTER_MS)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn measured(trips_ms: &[i64]) -> Link {
        let mut link = Link::new([7; 32], 1, 0);
        for trip in trips_ms {
            let now = link.next_ping_at;
            let ping = link.poll_ping(now).unwrap();
            link.handle_pong(ping.nonce, now + trip);
        }
        link
    }

    #[test]
    fn the_round_trip_is_the_second_lowest_and_jitter_is_the_median_less_that() {
        let link = measured(&[50, 2, 40, 900, 52]);
        assert_eq!(link.rtt_ms(), Some(40));
        assert_eq!(link.allowance_ms(120), Some(40 / 2 + 10));
    }

    #[test]
    fn jitter_and_the_allowance_are_capped() {
        assert_eq!(measured(&[20, 20, 500, 500, 500]).allowance_ms(120), Some(10 + 30));
        assert_eq!(measured(&[900, 900]).allowance_ms(120), Some(120));
    }

    #[test]
    fn only_the_last_sixteen_samples_count() {
        assert_eq!(measured(&[[10; 16], [80; 16]].concat()).rtt_ms(), Some(80));
    }

    #[test]
    fn a_guessed_or_repeated_nonce_measures_nothing() {
        let mut link = Link::new([7; 32], 1, 0);
        let nonce = link.poll_ping(0).unwrap().nonce;
        link.handle_pong(nonce ^ 1, 1);
        link.handle_pong(nonce, 90);
        link.handle_pong(nonce, 91);

        assert_eq!((link.samples(), link.rtt_ms()), (1, Some(90)));
    }
}
