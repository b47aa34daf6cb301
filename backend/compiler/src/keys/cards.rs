//! The keys of cards, and of their abilities, modes, triggers and auras.

use super::{
    CARD_ZONES, Key, LISTENING_ZONES, NAMES, OwnKeys, Section,
    Shape::{
        self, Decimal, Effect, Either, Expression, Flag, List, Map, Name, NameOr, Table, Text,
        Whole,
    },
    key, section,
};

#[rustfmt::skip]
const TRAIT_KEYS: &[Key] = &[
    key("on", Shape::Triggers, "What it does after an event."),
    key("before", Shape::Triggers, "What it does before an event, which it may cancel or change."),
    key("aura", Shape::Auras, "Modifiers that hold for as long as it is in play."),
    key("abilities", Map(&Table(&ABILITY)), "What its owner may use while it is on the board."),
];

#[rustfmt::skip]
const ACTION_KEYS: &[Key] = &[
    key("text", Text, "For the client to show."),
    key("cost", Either(&[Expression, Map(&Expression)]), "A table of resources, or an amount of the only one. A card's is a plain number."),
    key("if", Expression, "When it may be played."),
    key("target", List(&Expression), "What it may be played on. With a list, the player names one from each."),
    key("target_count", List(&Either(&[Whole, Name])), "How many different targets, or the least and the most. Each may be a value's name."),
    key("needs_target", Flag, "With false, it is played without a target when there is none."),
    key("lane", Flag, "Whether the player names a lane, as for every card that goes to the board."),
    key("aim", Name, "`direction`, `point`, or an area to pick a point in."),
    key("aim_from", Expression, "Where a direction starts."),
    key("slot", Flag, "Whether the player may pick its slot in the row."),
    key("cell", Expression, "The cells of which the player names one, or false for none."),
    key("place", Name, "An area in which the player names a place, where a direction then starts."),
    key("pay", Either(&[Name, Table(&PAY)]), "A resource of which the player chooses how much to pay."),
];

/// The keys of cards and abilities that a mode does not take.
#[rustfmt::skip]
const WHOLE_PLAY_KEYS: &[Key] = &[
    key("modes", Map(&Table(&MODE)), "The ways to play it, of which the player picks one."),
    key("stack", Flag, "Whether the play waits on the stack."),
    key("free", Flag, "Whether the play leaves the seat its go, and is not counted in a phase's `plays`."),
];

pub const MODE: Section = section("mode", &[&[key("do", Effect, "What it does.")], ACTION_KEYS]);

#[rustfmt::skip]
pub const PAY: Section = section("pay", &[&[
    key("resource", Name, "What is paid."),
    key("min", Expression, "The least that may be paid."),
    key("max", Expression, "The most that may be paid."),
]]);

#[rustfmt::skip]
const ALLOWANCE_KEYS: &[Key] = &[
    key("per_turn", Whole, "How often in one turn; 0 is no limit."),
    key("per_match", Whole, "How often in all, until its card is restored; 0 is no limit."),
];

const WHILE_IN: Key =
    key("while_in", List(&NameOr(LISTENING_ZONES)), "The zones in which it works.");

#[rustfmt::skip]
pub const CARD: Section = Section { own_keys: OwnKeys::Stats, ..section("card", &[&[
    key("kind", Name, "Its kind, whose keys stand for those that it leaves out."),
    key("title", Text, "The name that players see."),
    key("values", Map(&Expression), "Its own numbers, which its effects, its kind's and its texts read by name."),
    key("art", Text, "A key into the client's own art."),
    key("attributes", Map(&Text), "Free-form text for the client."),
    key("zone", NameOr(CARD_ZONES), "Where it goes when played, or that it is a hero or a location."),
    key("face_down", Flag, "Whether it is played onto the board face down."),
    key("collectible", Flag, "Whether a deck may hold it."),
    key("set", Name, "The set that it was released in. A card with none is in every format."),
    key("bots_only", Flag, "Whether it is a hero that no player may have."),
    key("backend_only", Flag, "Whether it is a hero that a player has only if the studio's backend gives it."),
    key("copies", Whole, "How many a deck may hold."),
    key("tags", NAMES, "Its tags, besides its kind's."),
    key("keywords", NAMES, "Its keywords, besides its kind's."),
    key("body", Table(&BODY), "Its body in the arena."),
], ACTION_KEYS, WHOLE_PLAY_KEYS, TRAIT_KEYS]) };

/// The keys of [`CARD`] and [`PLACED`](super::PLACED) that came after release 0.1.0. A ruleset may already use such a name in its
/// own way, so a stat of that name hides the key, and a sheet has no column for it.
pub const LATER_CARD_KEYS: [&str; 12] = [
    "set",
    "bots_only",
    "backend_only",
    "target_count",
    "slot",
    "cell",
    "place",
    "pay",
    "modes",
    "stack",
    "free",
    "values",
];

#[rustfmt::skip]
pub const BODY: Section = section("body", &[&[
    key("radius", Decimal, "It is a circle."),
    key("mass", Decimal, "How hard it is to move."),
    key("fixed", Flag, "Whether nothing can move it."),
    key("bounce", Decimal, "The share of its speed that it keeps; two bodies use the lower."),
    key("friction", Decimal, "The speed that it loses in a second."),
    key("sensor", Flag, "Whether bodies pass through it, with a collision as they enter."),
    key("layer", Name, "Its collision layer."),
    key("passes", NAMES, "The layers that it does not meet."),
]]);

pub const TRAITS: Section = section("traits", &[TRAIT_KEYS]);

pub const ABILITY: Section = section(
    "ability",
    &[
        &[key("do", Effect, "What it does."), WHILE_IN],
        ACTION_KEYS,
        WHOLE_PLAY_KEYS,
        ALLOWANCE_KEYS,
    ],
);

#[rustfmt::skip]
pub const TRIGGER: Section = section("trigger", &[&[
    key("of", Expression, "Whom the event must be about: a set, or a filter's condition."),
    key("by", Expression, "What must have caused the event, likewise."),
    WHILE_IN,
], ALLOWANCE_KEYS]);

/// The keys that narrow a trigger or an `at_next`. Each belongs to its own events only.
#[rustfmt::skip]
pub const ABOUT: Section = section("event", &[&[
    key("phase", Name, "For `phase_start` and `phase_end`: the phase."),
    key("stat", Name, "For `stat_change`: the stat."),
    key("zone", NameOr(LISTENING_ZONES), "For `enter` and `leave`: the zone."),
]]);

pub const AURA: Section = section("aura", &[&[WHILE_IN]]);
