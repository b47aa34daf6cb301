//! The keys of scenarios, some of which cases share.

use carom_rules::limits::MAX_SEATS;

use super::{
    CARDS_IN_ZONE, Key, NAMES, OwnKeys, Section,
    Shape::{Effect, Either, Expression, Flag, List, Map, Name, OneOf, Pair, Table, Text, Whole},
    key, section,
};

pub const SEAT_KEYS: [&str; MAX_SEATS] =
    ["seat_0", "seat_1", "seat_2", "seat_3", "seat_4", "seat_5", "seat_6", "seat_7"];

/// The bot that follows a scenario's `turns`.
pub const SCRIPT: &str = "script";
pub const BOTS: &[&str] = &[SCRIPT, "random", "lookahead", "search-easy", "search", "search-hard"];

/// Each of [`SEAT_KEYS`], as a key for a table of this kind.
pub(super) const fn seat_keys(side: &'static Section) -> [Key; MAX_SEATS] {
    let mut keys = [key("", Table(side), "What this seat starts with."); MAX_SEATS];
    let mut seat = 0;
    while seat < MAX_SEATS {
        keys[seat].name = SEAT_KEYS[seat];
        seat += 1;
    }
    keys
}

#[rustfmt::skip]
pub const SCENARIO: Section = section("scenario", &[&[
    key("clock", Flag, "Whether turns are timed."),
    key("bot", Whole, "The seat that follows the script."),
    key("turns", List(&Table(&SCRIPTED_TURN)), "The script, from the first turn on."),
    key("deal", Flag, "Whether it starts like a normal match, with the decks that the seats bring."),
    key("takes", Map(&Pair), "Resources and counters that the backend may set for each seat, with their least and most."),
    key("on", Table(&SCENARIO_ON), "What happens at its start."),
    key("backend_only", Flag, "Whether only the studio's backend may start it."),
], START_KEYS, &seat_keys(&SCENARIO_SIDE)]);

#[rustfmt::skip]
pub const SCENARIO_ON: Section = section("scenario event", &[&[
    key("start", Effect, "Runs for each seat after the deal, ahead of `match_start`."),
]]);

/// The keys that a scenario and a case share.
#[rustfmt::skip]
pub(super) const START_KEYS: &[Key] = &[
    key("turn", Whole, "The turn that it starts in."),
    key("phase", Name, "The phase that it starts in."),
    key("teams", List(&Whole), "The team of each seat, from 1."),
    key("nobody", Table(&NEUTRAL_SIDE), "The neutral cards, in place of the ruleset's own."),
];

pub const NEUTRAL_SIDE: Section = Section {
    own_keys: OwnKeys::Zones,
    ..section("neutral side", &[&[key("board", CARDS_IN_ZONE, "Oldest first.")]])
};

#[rustfmt::skip]
const SIDE_KEYS: &[Key] = &[
    key("hero", Either(&[Name, Table(&PLACED)]), "Its hero."),
    key("board", CARDS_IN_ZONE, "Oldest first."),
    key("hand", CARDS_IN_ZONE, "Oldest first."),
    key("deck", CARDS_IN_ZONE, "Top first. It is shuffled only in a scenario that deals."),
    key("secrets", CARDS_IN_ZONE, "Oldest first."),
    key("discards", CARDS_IN_ZONE, "Oldest first."),
    key("has", Map(&Whole), "Its resources and counters."),
];

/// A seat of a case.
pub const SIDE: Section = Section { own_keys: OwnKeys::Zones, ..section("seat", &[SIDE_KEYS]) };

#[rustfmt::skip]
pub const SCENARIO_SIDE: Section = Section { own_keys: OwnKeys::Zones, ..section("scenario seat", &[SIDE_KEYS, &[
    key("bot", OneOf(BOTS), "The bot that plays it."),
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
    key("instruction", Text, "What the client shows the players in this turn."),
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
