//! The keys of scenarios, some of which cases share.

use super::{
    CARDS_IN_ZONE, Key, NAMES, OwnKeys, Section,
    Shape::{Either, Expression, Flag, List, Map, Name, Pair, Table, Whole},
    key, section,
};

#[rustfmt::skip]
pub const SCENARIO: Section = section("scenario", &[&[
    key("clock", Flag, "Whether turns are timed."),
    key("bot", Whole, "The seat that follows the script."),
    key("turns", List(&Table(&SCRIPTED_TURN)), "The script, from the first turn on."),
], START_KEYS]);

/// The keys that a scenario and a case share.
#[rustfmt::skip]
pub(super) const START_KEYS: &[Key] = &[
    key("turn", Whole, "The turn that it starts in."),
    key("phase", Name, "The phase that it starts in."),
    key("seat_0", Table(&SIDE), "What seat 0 starts with."),
    key("seat_1", Table(&SIDE), "What seat 1 starts with."),
    key("nobody", Table(&NEUTRAL_SIDE), "The neutral cards, in place of the ruleset's own."),
];

pub const NEUTRAL_SIDE: Section = Section {
    own_keys: OwnKeys::Zones,
    ..section("neutral side", &[&[key("board", CARDS_IN_ZONE, "Oldest first.")]])
};

#[rustfmt::skip]
pub const SIDE: Section = Section { own_keys: OwnKeys::Zones, ..section("scenario seat", &[&[
    key("hero", Either(&[Name, Table(&PLACED)]), "Its hero."),
    key("board", CARDS_IN_ZONE, "Oldest first."),
    key("hand", CARDS_IN_ZONE, "Oldest first."),
    key("deck", CARDS_IN_ZONE, "Top first. It is not shuffled."),
    key("secrets", CARDS_IN_ZONE, "Oldest first."),
    key("discards", CARDS_IN_ZONE, "Oldest first."),
    key("has", Map(&Whole), "Its resources and counters."),
]]) };

#[rustfmt::skip]
pub const PLACED: Section = Section { own_keys: OwnKeys::Stats, ..section("placed card", &[&[
    key("card", Name, "The card."),
    key("at", Pair, "Its place in the arena."),
    key("lane", Either(&[Whole, Name]), "Its lane."),
    key("cell", Pair, "Its cell's column and row."),
]]) };

#[rustfmt::skip]
pub const SCRIPTED_TURN: Section = section("scripted turn", &[&[
    key("allow", NAMES, "The only cards and abilities that the player may use."),
    key("bot", List(&Table(&SCRIPTED_PLAY)), "What the bot plays, for as long as it can."),
]]);

#[rustfmt::skip]
pub const SCRIPTED_PLAY: Section = section("scripted play", &[&[
    key("play", Name, "The card to play, or with `ability` the card that has it."),
    key("target", Expression, "The first of these that the play allows."),
], WRITTEN_PLAY_KEYS]);

/// The keys that a scripted play and a case's play share.
#[rustfmt::skip]
pub(super) const WRITTEN_PLAY_KEYS: &[Key] = &[
    key("ability", Name, "One of that card's abilities."),
    key("mode", Name, "One of its modes; by default the first that is open."),
    key("lane", Either(&[Whole, Name]), "The lane."),
    key("aim", Pair, "A place, or a direction whose length of 1 is full power."),
    key("cell", Pair, "The cell's column and row."),
    key("place", Pair, "The place that it names besides its aim."),
];
