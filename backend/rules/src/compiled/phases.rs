//! Phases, the order in which they come, and the stack. A ruleset of plain turns has none of this.

use carom_protocol as wire;
use prost::Message;

/// A match runs `opening` once, before the deal. Then each round runs `before_round`, the phases of
/// `turn` in each of its turns, and `after_round`. Each list holds indexes into `phases`, and a
/// phase is listed once at most.
#[derive(Clone, PartialEq, Message)]
pub struct Schedule {
    /// One for each of `catalogue.phases`.
    #[prost(message, repeated, tag = "1")]
    pub phases: Vec<Phase>,
    #[prost(uint32, repeated, tag = "2")]
    pub opening: Vec<u32>,
    #[prost(uint32, repeated, tag = "3")]
    pub before_round: Vec<u32>,
    #[prost(uint32, repeated, tag = "4")]
    pub turn: Vec<u32>,
    #[prost(uint32, repeated, tag = "5")]
    pub after_round: Vec<u32>,
    #[prost(message, optional, tag = "6")]
    pub stack: Option<Stack>,
}

/// A phase's nodes are read with the seat whose turn it is as `me`. `who`, `condition` and `until`
/// see only what a spectator sees.
#[derive(Clone, PartialEq, Message)]
pub struct Phase {
    /// The seats that act. They go round the table from the first of them.
    #[prost(uint32, tag = "1")]
    pub who: u32,
    #[prost(enumeration = "wire::Policy", tag = "2")]
    pub policy: i32,
    /// Whether plays are planned in secret, and run when the window closes. Never in a rotation.
    #[prost(bool, tag = "3")]
    pub secret: bool,
    /// Whether a pass in a rotation stands until the phase ends. Otherwise any play undoes it.
    #[prost(bool, tag = "4")]
    pub passes_last: bool,
    /// How many plays end a seat's part in the phase; 0 is no limit.
    #[prost(uint32, tag = "5")]
    pub plays: u32,
    /// The phase is left out unless this holds.
    #[prost(uint32, tag = "6")]
    pub condition: u32,
    /// The phase ends early once this holds.
    #[prost(uint32, tag = "7")]
    pub until: u32,
    /// The phase that follows, in place of the next one that is listed.
    #[prost(uint32, optional, tag = "8")]
    pub next: Option<u32>,
    #[prost(uint32, tag = "9")]
    pub on_start: u32,
    #[prost(uint32, tag = "10")]
    pub on_end: u32,
    #[prost(message, required, tag = "11")]
    pub window: WindowRules,
    /// Whether a seat may not pass until it has made its plays, or has none open.
    #[prost(bool, tag = "12")]
    pub must_play: bool,
    /// The effect that stands for a play which a seat owed when its time ran out, with that seat as
    /// `me`. Node 0 makes its first open play.
    #[prost(uint32, tag = "13")]
    pub default: u32,
}

/// What the windows of a phase, or those for responses, allow.
#[derive(Clone, PartialEq, Message)]
pub struct WindowRules {
    /// Which cards may be played, with the card as `it` and the seat that plays as `me`. Node 0
    /// allows all.
    #[prost(uint32, tag = "1")]
    pub cards: u32,
    /// Whether only `abilities` may be used. Otherwise all may.
    #[prost(bool, tag = "2")]
    pub lists_abilities: bool,
    /// In ascending order.
    #[prost(uint32, repeated, tag = "3")]
    pub abilities: Vec<u32>,
    /// Whether a seat with no open play passes at once, which tells the others that it has none.
    #[prost(bool, tag = "4")]
    pub skip_idle: bool,
    /// The window's clock, in thousandths of the match's `turn_ms`.
    #[prost(uint32, tag = "5")]
    pub clock: u32,
}

#[derive(Clone, PartialEq, Message)]
pub struct Stack {
    /// Whether all of the stack resolves once all have passed. Otherwise only its top does.
    #[prost(bool, tag = "1")]
    pub resolves_whole: bool,
    /// Whether the seat that played has the first go, and the seat whose turn it is the first after
    /// each resolution. Otherwise the top play's seat counts as having passed.
    #[prost(bool, tag = "2")]
    pub hold_priority: bool,
    #[prost(message, required, tag = "3")]
    pub window: WindowRules,
}
