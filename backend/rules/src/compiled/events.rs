//! The events that triggers listen for, and the zones that effects name.

use prost::Enumeration;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Enumeration)]
#[repr(i32)]
pub enum Event {
    MatchStart = 0,
    TurnStart = 1,
    TurnEnd = 2,
    Fatigue = 3,
    Play = 4,
    Ability = 5,
    Attack = 6,
    Reveal = 7,
    Summon = 8,
    Damage = 9,
    Heal = 10,
    Death = 11,
    Draw = 12,
    Discard = 13,
    Move = 14,
    Collision = 15,
}

impl Event {
    /// Whether the event is about a seat and not a card.
    pub fn is_of_seat(self) -> bool {
        matches!(self, Self::MatchStart | Self::TurnStart | Self::TurnEnd | Self::Fatigue)
    }

    /// Whether the event is about its source. All others are about their target.
    pub fn is_of_source(self) -> bool {
        matches!(self, Self::Play | Self::Ability | Self::Attack)
    }

    /// Whether the event has `before` triggers, which may cancel it.
    pub fn can_be_cancelled(self) -> bool {
        self.can_be_redirected() || matches!(self, Self::Death | Self::Draw | Self::Discard)
    }

    pub fn can_be_redirected(self) -> bool {
        self.is_of_source() || self.can_be_adjusted()
    }

    pub fn can_be_adjusted(self) -> bool {
        matches!(self, Self::Damage | Self::Heal)
    }

    /// The event's bit in a listen mask. Its `before` and `on` triggers have a bit each.
    pub(crate) fn bit(self, before: bool) -> u64 {
        1 << (self as u32 * 2 + u32::from(before))
    }
}

/// An event as a designer writes it.
pub struct EventWord {
    pub event: Event,
    pub name: &'static str,
    pub doc: &'static str,
}

/// Every event, in the order of their numbers.
pub const EVENTS: &[EventWord] = &[
    word(Event::MatchStart, "match_start", "The hands are dealt and the mulligan is over."),
    word(Event::TurnStart, "turn_start", "A seat's turn has begun, and it has drawn."),
    word(Event::TurnEnd, "turn_end", "A seat's turn ends."),
    word(Event::Fatigue, "fatigue", "A seat draws from an empty deck."),
    word(Event::Play, "play", "A card is played from hand."),
    word(Event::Ability, "ability", "An ability is used."),
    word(Event::Attack, "attack", "An entity attacks."),
    word(Event::Reveal, "reveal", "A card is played face up, or is turned face up."),
    word(Event::Summon, "summon", "An entity comes onto the board, by any way."),
    word(Event::Damage, "damage", "An entity takes damage."),
    word(Event::Heal, "heal", "An entity is healed."),
    word(Event::Death, "death", "An entity dies."),
    word(Event::Draw, "draw", "A card is drawn."),
    word(Event::Discard, "discard", "A card is discarded."),
    word(Event::Move, "move", "An entity changes its lane, place or side on the board."),
    word(Event::Collision, "collision", "A body meets another, or a wall."),
];

const fn word(event: Event, name: &'static str, doc: &'static str) -> EventWord {
    EventWord { event, name, doc }
}

/// Where a card may be put.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Enumeration)]
#[repr(i32)]
pub enum Destination {
    Discards = 0,
    Board = 1,
    Secrets = 2,
    Hand = 3,
    /// Into the deck, at a random depth.
    Deck = 4,
    DeckTop = 5,
    DeckBottom = 6,
}

/// The names of the destinations, in the order of their numbers.
pub const DESTINATIONS: [&str; 7] =
    ["discards", "board", "secrets", "hand", "deck", "deck_top", "deck_bottom"];
