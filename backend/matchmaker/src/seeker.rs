//! A ticket as the three filters see it.

use crate::{Place, Policy, Ticket};

/// What the filters need of a ticket. It is small, and kept beside its neighbours by rating,
/// because a pass over a long queue spends most of its time waiting for memory.
#[derive(Clone, Copy, Default)]
pub(crate) struct Seeker {
    /// Its distance from the front of the queue.
    pub rank: u32,
    pub waited_ms: u32,
    pub rtt_ms: u32,
    pub latency_limit_ms: u32,
    /// Rating, completion and usual round trip, each times its weight.
    history: [f32; 3],
    pub known_scopes: [bool; Place::SCOPES],
    pub newcomer: bool,
    pub paired: bool,
}

impl Seeker {
    pub fn new(policy: &Policy, ticket: &Ticket, rank: u32, now: i64) -> Self {
        let waited_ms = ticket.waited_ms(now);
        let history = [
            policy.rating_weight * ticket.history.rating,
            policy.completion_weight * ticket.history.completion() * 100.0,
            policy.latency_weight * ticket.usual_rtt_ms(),
        ];
        Self {
            rank,
            waited_ms,
            rtt_ms: ticket.rtt_ms,
            latency_limit_ms: policy.latency_limit_ms(waited_ms),
            history: history.map(|weighted| weighted as f32),
            known_scopes: ticket.place.keys().map(|key| key.is_some()),
            newcomer: ticket.history.is_newcomer(),
            paired: false,
        }
    }

    /// Both seats of a match wait for the slower link, so both must have come to accept it.
    pub fn shares_a_link_with(&self, other: &Self) -> bool {
        self.rtt_ms.max(other.rtt_ms) <= self.latency_limit_ms.min(other.latency_limit_ms)
    }

    pub fn gap_to(&self, other: &Self) -> f32 {
        self.history.iter().zip(other.history).map(|(own, other)| (own - other).abs()).sum()
    }
}
