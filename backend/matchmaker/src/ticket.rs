//! What is known of a waiting player.

use crate::Rating;

/// A player's place in a queue.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ticket {
    /// The player's id, such as a UUID's bits.
    pub player: u128,
    /// When the wait began, in Unix milliseconds.
    pub queued_at: i64,
    /// The round trip that the server measured, never one that the client claims.
    pub rtt_ms: u32,
    /// Where the player connects from.
    pub place: Place,
    /// The player's past in this queue.
    pub history: History,
    /// Whether the last opponent did not show up. Such a ticket chooses before all others. Keep its
    /// first `queued_at` too, so that its filters stay as wide as they had become.
    pub returned: bool,
    /// The party that the player waits with, if any.
    pub party: Option<Party>,
}

/// What the members of a party have agreed on. Tickets that differ in either are of different parties.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Party {
    /// A number that stands for the party's code among the tickets of one pass.
    pub code: u32,
    /// How many members it has.
    pub size: usize,
}

impl Ticket {
    /// The ticket of a newcomer from nowhere in particular.
    pub fn new(player: u128, queued_at: i64, rtt_ms: u32) -> Self {
        let (place, history) = (Place::default(), History::default());
        Self { player, queued_at, rtt_ms, place, history, returned: false, party: None }
    }

    /// How long it has waited. One stamped by a node whose clock is ahead has not waited at all.
    pub fn waited_ms(&self, now: i64) -> u32 {
        now.saturating_sub(self.queued_at).clamp(0, u32::MAX.into()) as u32
    }

    /// Tickets with a lower key are nearer the front of the queue.
    pub(crate) fn queue_order(&self) -> (bool, i64, u128) {
        (!self.returned, self.queued_at, self.player)
    }

    /// The round trip to expect in a match: one measurement may be lucky, so the past counts too.
    pub(crate) fn usual_rtt_ms(&self) -> f64 {
        f64::from(self.rtt_ms).midpoint(self.history.past_rtt_ms.unwrap_or(self.rtt_ms).into())
    }
}

/// Where an address is. Whatever is unknown filters nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Place {
    /// The autonomous system's number.
    pub network: Option<u32>,
    /// The ISO 3166 code, such as `*b"NZ"`.
    pub country: Option<[u8; 2]>,
    /// The continent's code, such as `*b"OC"`.
    pub continent: Option<[u8; 2]>,
}

impl Place {
    /// Network, country, continent and world.
    pub(crate) const SCOPES: usize = 4;

    /// What those who share each scope with it have in common, narrowest first.
    pub(crate) fn keys(&self) -> [Option<u64>; Self::SCOPES] {
        let code = |code: Option<[u8; 2]>| code.map(|code| u64::from(u16::from_be_bytes(code)));
        let country = code(self.country);
        // A carrier may span oceans, so a network is shared only within a country.
        let network = self.network.map(|asn| u64::from(asn) << 16 | country.unwrap_or(0));
        [network, country, code(self.continent), Some(0)]
    }
}

/// A player's past. The default is a newcomer's.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct History {
    /// [`Rating::rating`] in this queue.
    pub rating: f64,
    /// Matches that the player stayed in to the end.
    pub completed: u32,
    /// Matches that the player left, or never showed up for.
    pub abandoned: u32,
    /// The usual round trip in earlier matches.
    pub past_rtt_ms: Option<u32>,
}

impl Default for History {
    fn default() -> Self {
        Self { rating: Rating::default().rating, completed: 0, abandoned: 0, past_rtt_ms: None }
    }
}

impl History {
    /// The share of matches completed. Everyone begins with nine of ten, so that a newcomer is
    /// neither saint nor quitter, and one dropped match brands nobody.
    pub(crate) fn completion(&self) -> f64 {
        let completed = f64::from(self.completed);
        (completed + 9.0) / (completed + f64::from(self.abandoned) + 10.0)
    }

    pub(crate) fn is_newcomer(&self) -> bool {
        self.completed == 0 && self.abandoned == 0
    }
}
