//! Set boards to start a match from, and their scripts.

use carom_protocol as wire;
use prost::Message;

use super::{Destination, stored};

#[derive(Clone, PartialEq, Message)]
pub struct Scenario {
    #[prost(bool, tag = "1")]
    pub has_clock: bool,
    #[prost(uint32, optional, tag = "2")]
    pub bot_seat: Option<u32>,
    #[prost(uint32, tag = "3")]
    pub first_turn: u32,
    /// One for each seat. A scenario that deals may have fewer, and its last seats then have none.
    #[prost(message, repeated, tag = "4")]
    pub sides: Vec<Side>,
    /// The script of each turn, starting with `first_turn`.
    #[prost(message, repeated, tag = "5")]
    pub turns: Vec<ScriptedTurn>,
    /// The neutral cards, in place of the ruleset's own.
    #[prost(message, optional, tag = "6")]
    pub nobody: Option<Side>,
    /// The phase that it starts in, in place of a turn's first.
    #[prost(uint32, optional, tag = "7")]
    pub phase: Option<u32>,
    /// In a scenario that deals: the effect that runs for each seat, ahead of `match_start`.
    #[prost(uint32, tag = "8")]
    pub on_start: u32,
}

/// What one seat of a scenario starts with.
#[derive(Clone, PartialEq, Message)]
pub struct Side {
    #[prost(message, optional, tag = "1")]
    pub hero: Option<Placed>,
    #[prost(message, repeated, tag = "2")]
    pub cards: Vec<Placed>,
    /// The starting values of resources and counters.
    #[prost(message, repeated, tag = "3")]
    pub pools: Vec<Amount>,
    /// In a scenario that deals: whether `hero` and `cards` stand in for the deck that the seat brings.
    #[prost(bool, tag = "4")]
    pub has_own_deck: bool,
}

#[derive(Clone, PartialEq, Message)]
pub struct Placed {
    #[prost(uint32, tag = "1")]
    pub card: u32,
    /// The cards of one zone are listed in that zone's order.
    #[prost(enumeration = "stored::Destination", tag = "2")]
    pub zone: i32,
    #[prost(uint32, tag = "3")]
    pub lane: u32,
    #[prost(message, optional, tag = "4")]
    pub at: Option<wire::Point>,
    #[prost(message, repeated, tag = "5")]
    pub stats: Vec<Amount>,
    #[prost(uint32, tag = "6")]
    pub cell: u32,
    /// As a card's `declared_zone`.
    #[prost(uint32, tag = "7")]
    pub declared_zone: u32,
}

impl Placed {
    pub fn destination(&self) -> Destination {
        Destination::from_stored(self.zone, self.declared_zone).unwrap_or_default()
    }
}

#[derive(Clone, PartialEq, Message)]
pub struct Amount {
    #[prost(uint32, tag = "1")]
    pub index: u32,
    #[prost(sint32, tag = "2")]
    pub value: i32,
}

#[derive(Clone, PartialEq, Message)]
pub struct ScriptedTurn {
    /// Whether the player may use only the cards and abilities below.
    #[prost(bool, tag = "1")]
    pub narrowed: bool,
    #[prost(uint32, repeated, tag = "2")]
    pub cards: Vec<u32>,
    #[prost(uint32, repeated, tag = "3")]
    pub abilities: Vec<u32>,
    #[prost(message, repeated, tag = "4")]
    pub bot: Vec<ScriptedPlay>,
    #[prost(string, tag = "5")]
    pub instruction: String,
}

#[derive(Clone, PartialEq, Message)]
pub struct ScriptedPlay {
    #[prost(uint32, tag = "1")]
    pub card: u32,
    /// The name of the card's ability, or empty to play it from hand.
    #[prost(string, tag = "2")]
    pub ability: String,
    #[prost(uint32, tag = "3")]
    pub target: u32,
    #[prost(uint32, tag = "4")]
    pub lane: u32,
    #[prost(message, optional, tag = "5")]
    pub aim: Option<wire::Point>,
    /// The name of the mode, or empty for the first that is open.
    #[prost(string, tag = "6")]
    pub mode: String,
    #[prost(uint32, tag = "7")]
    pub cell: u32,
    #[prost(message, optional, tag = "8")]
    pub place: Option<wire::Point>,
}
