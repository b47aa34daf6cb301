//! A ruleset as it is stored: protobuf that the compiler writes and `Ruleset::load` checks.
//!
//! Expressions and effects lie in one table of [`Node`]s, and refer to earlier nodes by index.
//! Node 0 is [`Op::Nothing`], which stands for whatever was left out. Lengths are thousandths of a
//! unit. Tags and op numbers are stored with every match, so they never change.

mod actions;
mod effects;
mod events;
mod expressions;
mod languages;
mod ops;
mod phases;
mod scenarios;
mod stored;
mod version;
mod vocabulary;
mod zones;

pub use actions::{Action, FurtherTarget, Pay, ShownValue};
use carom_protocol as wire;
pub use effects::EFFECTS;
pub use events::{EVENTS, Event, EventName, EventWord};
pub use expressions::EXPRESSIONS;
pub use languages::{Language, TextKind, Translation};
pub use ops::Op;
pub use phases::{Phase, Schedule, Stack, WindowRules};
use prost::{Enumeration, Message};
pub use scenarios::{Amount, Placed, Scenario, ScriptedPlay, ScriptedTurn, Side};
pub use vocabulary::{Fallback, Names, Need, Param, Type, Word};
pub use zones::{DESTINATIONS, Destination, End, Order, SeenBy, ZoneRules};

/// The collision layers that every arena has, from bit 0. A ruleset's own follow them.
pub const LAYERS: [&str; 4] = ["walls", "shots", "bodies", "sensors"];

#[derive(Clone, PartialEq, Message)]
pub struct Compiled {
    /// The version of [`Self::lowest_engine`].
    #[prost(uint32, tag = "1")]
    pub format: u32,
    #[prost(message, required, tag = "2")]
    pub catalogue: wire::Catalogue,
    #[prost(message, repeated, tag = "3")]
    pub nodes: Vec<Node>,
    /// One for each of `catalogue.cards`, in the same order.
    #[prost(message, repeated, tag = "4")]
    pub cards: Vec<Card>,
    /// For each kind, an index into `traits`.
    #[prost(uint32, repeated, tag = "5")]
    pub kinds: Vec<u32>,
    /// One for each of `catalogue.tags`.
    #[prost(message, repeated, tag = "6")]
    pub tags: Vec<Tag>,
    /// Every set of traits. The first is empty, so index 0 stands for none.
    #[prost(message, repeated, tag = "7")]
    pub traits: Vec<Traits>,
    #[prost(message, repeated, tag = "8")]
    pub triggers: Vec<Trigger>,
    /// One for each of `catalogue.abilities`.
    #[prost(message, repeated, tag = "9")]
    pub abilities: Vec<Action>,
    /// One for each of `catalogue.resources`.
    #[prost(message, repeated, tag = "10")]
    pub resources: Vec<Resource>,
    /// The counters' names. A seat's pools are its resources and then these.
    #[prost(string, repeated, tag = "11")]
    pub counters: Vec<String>,
    #[prost(message, required, tag = "12")]
    pub game: GameSettings,
    #[prost(message, required, tag = "13")]
    pub physics: Physics,
    /// One for each of `catalogue.scenarios`.
    #[prost(message, repeated, tag = "14")]
    pub scenarios: Vec<Scenario>,
    /// Absent in a game of plain turns.
    #[prost(message, optional, tag = "15")]
    pub schedule: Option<Schedule>,
    /// Empty, or the rules of the deck, the hand and the discards and then of each of
    /// `catalogue.zones`.
    #[prost(message, repeated, tag = "16")]
    pub zones: Vec<ZoneRules>,
    /// One for each of `catalogue.modes`. A mode stands in for its action's condition and for all
    /// that the player chooses. Its cost is paid as well, and its effect runs first.
    #[prost(message, repeated, tag = "17")]
    pub modes: Vec<Action>,
    /// One for each of `catalogue.memories`.
    #[prost(message, repeated, tag = "18")]
    pub memories: Vec<Memory>,
    /// One for each of `catalogue.languages` but the first, which is the ruleset's own.
    #[prost(message, repeated, tag = "22")]
    pub languages: Vec<Language>,
}

#[derive(Clone, Copy, PartialEq, Message)]
pub struct Memory {
    /// Whether it holds a set. Otherwise it holds a number.
    #[prost(bool, tag = "1")]
    pub holds_set: bool,
    /// Whether it outlasts its card's being restored.
    #[prost(bool, tag = "2")]
    pub kept: bool,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Message)]
pub struct Node {
    #[prost(enumeration = "Op", tag = "1")]
    pub op: i32,
    /// Indexes of earlier nodes, in the order of the word's parameters.
    #[prost(uint32, repeated, tag = "2")]
    pub args: Vec<u32>,
    /// The number of an [`Op::Number`], or the index of an [`Op::Name`].
    #[prost(sint32, tag = "3")]
    pub value: i32,
}

#[derive(Clone, PartialEq, Message)]
pub struct Card {
    #[prost(uint32, tag = "1")]
    pub kind: u32,
    /// Where the card goes when it is played.
    #[prost(enumeration = "stored::Destination", tag = "2")]
    pub zone: i32,
    #[prost(bool, tag = "3")]
    pub hero: bool,
    #[prost(uint32, tag = "4")]
    pub traits: u32,
    /// What playing the card requires. The action's cost and effect are unused: the cost is in the
    /// catalogue, and the card's `play` triggers are its effect.
    #[prost(message, required, tag = "5")]
    pub play: Action,
    #[prost(message, optional, tag = "6")]
    pub body: Option<Body>,
    #[prost(bool, tag = "7")]
    pub face_down: bool,
    /// How many copies of the card a deck may hold.
    #[prost(uint32, tag = "8")]
    pub copies: u32,
    /// Whether the card is a hero that no player may have.
    #[prost(bool, tag = "9")]
    pub bots_only: bool,
    /// With a declared zone, its [`Destination::index`].
    #[prost(uint32, tag = "10")]
    pub declared_zone: u32,
    /// The traits of its kind as they are with this card's values, or 0 if they are the kind's usual ones.
    #[prost(uint32, tag = "11")]
    pub kind_traits: u32,
}

impl Compiled {
    /// The traits that the card has from its kind.
    #[inline]
    pub fn kind_traits(&self, card: &Card) -> u32 {
        if card.kind_traits == 0 { self.kinds[card.kind as usize] } else { card.kind_traits }
    }
}

impl Card {
    pub fn destination(&self) -> Destination {
        Destination::from_stored(self.zone, self.declared_zone).unwrap_or_default()
    }
}

#[derive(Clone, PartialEq, Message)]
pub struct Tag {
    /// Silence takes keywords away, and leaves other tags.
    #[prost(bool, tag = "1")]
    pub keyword: bool,
    #[prost(uint32, tag = "2")]
    pub traits: u32,
}

/// What a card, a kind, a keyword, a grant or a seat does.
#[derive(Clone, PartialEq, Message)]
pub struct Traits {
    #[prost(uint32, repeated, tag = "1")]
    pub triggers: Vec<u32>,
    #[prost(message, repeated, tag = "2")]
    pub auras: Vec<Aura>,
    #[prost(uint32, repeated, tag = "3")]
    pub abilities: Vec<u32>,
}

#[derive(Clone, PartialEq, Message)]
pub struct Trigger {
    #[prost(enumeration = "Event", tag = "1")]
    pub event: i32,
    #[prost(bool, tag = "2")]
    pub before: bool,
    /// Whether the trigger fires only for events about its holder. If so, it fires in any zone.
    #[prost(bool, tag = "3")]
    pub own: bool,
    #[prost(uint32, tag = "4")]
    pub condition: u32,
    #[prost(uint32, tag = "5")]
    pub effect: u32,
    #[prost(message, required, tag = "6")]
    pub allowance: Allowance,
    /// The [`Destination::bit`] of each zone in which the trigger listens.
    #[prost(uint32, tag = "7")]
    pub zones: u32,
    /// The one phase, stat, zone or own event that the trigger listens for, as an index. A zone's
    /// is the [`Destination::index`] of its plain name.
    #[prost(uint32, optional, tag = "8")]
    pub about: Option<u32>,
}

impl Trigger {
    pub fn event_name(&self) -> EventName {
        match self.event() {
            Event::Own => EventName::of_own(self.about.unwrap_or(0)),
            event => EventName::from_index(event as u32),
        }
    }
}

/// How often something may be used; 0 is no limit.
#[derive(Clone, Copy, PartialEq, Message)]
pub struct Allowance {
    #[prost(uint32, tag = "1")]
    pub per_turn: u32,
    #[prost(uint32, tag = "2")]
    pub per_match: u32,
}

#[derive(Clone, PartialEq, Message)]
pub struct Aura {
    /// The aura's effect. Only its conditions, sequences and modifiers are run.
    #[prost(uint32, tag = "1")]
    pub effect: u32,
    /// The [`Destination::bit`] of each zone in which the aura works.
    #[prost(uint32, tag = "2")]
    pub zones: u32,
}

#[derive(Clone, PartialEq, Message)]
pub struct Resource {
    #[prost(sint32, tag = "1")]
    pub start: i32,
    /// The node that the resource is set to at the start of each of its seat's turns. Node 0 leaves
    /// it as it is.
    #[prost(uint32, tag = "2")]
    pub refill: u32,
    #[prost(sint32, tag = "3")]
    pub max: i32,
}

/// The rules that belong to no card: hands, limits, decks and the end of the match.
#[derive(Clone, PartialEq, Message)]
pub struct GameSettings {
    /// The stat that damage lowers.
    #[prost(uint32, optional, tag = "1")]
    pub life: Option<u32>,
    /// The traits that each seat has.
    #[prost(uint32, tag = "2")]
    pub rules: u32,
    #[prost(uint32, tag = "3")]
    pub rank: u32,
    #[prost(uint32, tag = "4")]
    pub max_plays: u32,
    #[prost(uint32, tag = "5")]
    pub first_hand: u32,
    #[prost(uint32, tag = "6")]
    pub draw: u32,
    #[prost(uint32, tag = "7")]
    pub hand_limit: u32,
    /// The prompt of the mulligan, if there is one.
    #[prost(uint32, optional, tag = "8")]
    pub mulligan: Option<u32>,
    #[prost(uint32, tag = "9")]
    pub board_limit: u32,
    #[prost(uint32, tag = "10")]
    pub lane_limit: u32,
    #[prost(uint32, tag = "11")]
    pub secret_limit: u32,
    #[prost(uint32, tag = "12")]
    pub win: u32,
    #[prost(uint32, tag = "13")]
    pub lose: u32,
    #[prost(uint32, tag = "14")]
    pub drawn: u32,
    #[prost(uint32, tag = "15")]
    pub turn_limit: u32,
    /// At the turn limit, the first of these scores that differs between the seats decides the
    /// match.
    #[prost(uint32, repeated, tag = "16")]
    pub scores: Vec<u32>,
    #[prost(uint32, optional, tag = "17")]
    pub default_hero: Option<u32>,
    /// Which cards a deck may hold, read with `hero` as the deck's hero.
    #[prost(uint32, tag = "18")]
    pub deck_condition: u32,
    #[prost(message, repeated, tag = "19")]
    pub deck_stats: Vec<StatRange>,
    /// The resources and counters that belong to no seat, ascending.
    #[prost(uint32, repeated, tag = "20")]
    pub shared_pools: Vec<u32>,
    /// The cards that each seat starts with besides its deck, none of them on the board.
    #[prost(message, repeated, tag = "21")]
    pub seat_cards: Vec<Placed>,
    /// The neutral cards that a match starts with.
    #[prost(message, repeated, tag = "22")]
    pub neutral_cards: Vec<Placed>,
    /// The zone that is shuffled into an empty deck before a draw, as a [`Destination::index`].
    #[prost(uint32, optional, tag = "23")]
    pub reshuffle: Option<u32>,
    /// The cards that the lanes are, in order. A lane past the list's end is no card.
    #[prost(uint32, repeated, tag = "24")]
    pub locations: Vec<u32>,
    #[prost(bool, tag = "25")]
    pub shuffles_locations: bool,
    /// How many entities one cell of the grid holds.
    #[prost(uint32, tag = "26")]
    pub cell_limit: u32,
    /// For each seat, the cell on which its hero starts. Empty if heroes stand on none.
    #[prost(uint32, repeated, tag = "27")]
    pub hero_cells: Vec<u32>,
    /// The resources and counters that each team shares, ascending.
    #[prost(uint32, repeated, tag = "28")]
    pub team_pools: Vec<u32>,
    #[prost(enumeration = "LeftCards", tag = "29")]
    pub left_cards: i32,
    /// Whether teammates see each other's secrets and face-down cards.
    #[prost(bool, tag = "30")]
    pub team_sees_secrets: bool,
    /// Whether a team's score is the best of its seats' scores, and not their sum.
    #[prost(bool, tag = "31")]
    pub team_scores_best: bool,
}

/// What becomes of the cards of a seat that is eliminated.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Enumeration)]
#[repr(i32)]
pub enum LeftCards {
    /// Those that are in play or on the stack leave the match, unseen and with no triggers.
    Removed = 0,
    /// They stay as they are, and go on working.
    Kept = 1,
    /// As `Removed`, but those that are face up on the board become neutral, except for the hero.
    Neutral = 2,
}

/// A stat that a deck may set for each of its cards.
#[derive(Clone, PartialEq, Message)]
pub struct StatRange {
    #[prost(uint32, tag = "1")]
    pub stat: u32,
    #[prost(sint32, tag = "2")]
    pub min: i32,
    #[prost(sint32, tag = "3")]
    pub max: i32,
}

/// The arena's settings that clients are not sent.
#[derive(Clone, PartialEq, Message)]
pub struct Physics {
    #[prost(sint32, tag = "1")]
    pub gravity: i32,
    #[prost(sint32, tag = "2")]
    pub bounce: i32,
    #[prost(uint32, tag = "3")]
    pub max_ticks: u32,
    /// Where seat 0's hero stands.
    #[prost(message, required, tag = "4")]
    pub hero: wire::Point,
}

#[derive(Clone, PartialEq, Message)]
pub struct Body {
    #[prost(sint32, tag = "1")]
    pub radius: i32,
    /// A mass of 0 makes a body that never moves.
    #[prost(sint32, tag = "2")]
    pub mass: i32,
    #[prost(sint32, tag = "3")]
    pub bounce: i32,
    #[prost(sint32, tag = "4")]
    pub friction: i32,
    #[prost(bool, tag = "5")]
    pub sensor: bool,
    /// The body's collision layer, as a single bit.
    #[prost(uint32, tag = "6")]
    pub layer: u32,
    /// The layers that the body passes through.
    #[prost(uint32, tag = "7")]
    pub passes: u32,
}
