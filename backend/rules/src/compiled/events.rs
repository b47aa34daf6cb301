//! The events that triggers listen for.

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
    RoundStart = 16,
    RoundEnd = 17,
    PhaseStart = 18,
    PhaseEnd = 19,
    StatChange = 20,
    Create = 21,
    Enter = 22,
    Leave = 23,
    Elimination = 24,
    /// Any of the ruleset's own events. It has no word in [`EVENTS`].
    Own = 30,
}

/// An event as an [`Op::Name`](super::Op::Name) holds it: one of the language's, or one of the
/// ruleset's own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct EventName(u32);

impl EventName {
    /// The index of the ruleset's first own event. The numbers below it are kept for the language.
    const FIRST_OWN: u32 = 64;

    pub fn from_index(index: u32) -> Self {
        Self(index)
    }

    /// The name of an event of `Catalogue::events`.
    pub fn of_own(own: u32) -> Self {
        Self(Self::FIRST_OWN + own)
    }

    pub fn index(self) -> u32 {
        self.0
    }

    pub fn event(self) -> Event {
        Event::try_from(self.0.cast_signed()).unwrap_or(Event::Own)
    }

    /// The index into `Catalogue::events`, if it is one of the ruleset's own.
    pub fn own(self) -> Option<u32> {
        self.0.checked_sub(Self::FIRST_OWN)
    }
}

impl Event {
    /// Whether the event is about a seat and not a card.
    pub fn is_of_seat(self) -> bool {
        matches!(
            self,
            Self::MatchStart | Self::TurnStart | Self::TurnEnd | Self::Fatigue | Self::Elimination
        ) || self.is_of_phases()
    }

    /// Whether only a game with phases has the event.
    pub fn is_of_phases(self) -> bool {
        matches!(self, Self::RoundStart | Self::RoundEnd | Self::PhaseStart | Self::PhaseEnd)
    }

    /// Whether release 0.1.0 lacks the event.
    pub fn is_later(self) -> bool {
        self as i32 > Self::Collision as i32
    }

    /// Whether the event is about its source. All others are about their target.
    pub fn is_of_source(self) -> bool {
        matches!(self, Self::Play | Self::Ability | Self::Attack)
    }

    /// Whether the event can have a source.
    pub fn has_source(self) -> bool {
        use Event::*;
        self.is_of_source() || matches!(self, Damage | Heal | Collision | StatChange | Create | Own)
    }

    pub fn has_amount(self) -> bool {
        use Event::*;
        matches!(self, Damage | Heal | Move | Collision | StatChange | Own)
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

/// Every event of the language, in the order of their numbers.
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
    word(Event::RoundStart, "round_start", "A round begins."),
    word(Event::RoundEnd, "round_end", "A round ends."),
    word(Event::PhaseStart, "phase_start", "A phase begins."),
    word(Event::PhaseEnd, "phase_end", "A phase ends."),
    word(Event::StatChange, "stat_change", "A `change` or a `set` alters a stat."),
    word(Event::Create, "create", "An effect makes a card, in any zone."),
    word(Event::Enter, "enter", "A card comes to a zone."),
    word(Event::Leave, "leave", "A card has left a zone."),
    word(
        Event::Elimination,
        "elimination",
        "A seat is out, and the match goes on. Its cards are still in play.",
    ),
];

const fn word(event: Event, name: &'static str, doc: &'static str) -> EventWord {
    EventWord { event, name, doc }
}
