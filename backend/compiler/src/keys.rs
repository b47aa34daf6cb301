//! Every key of a ruleset's tables. A key that is not listed here is an error. The words of
//! expressions and effects are in `carom_rules::compiled`.

mod cases;
#[cfg(test)]
mod tests;

pub use cases::*;

use Shape::{
    Decimal, Effect, Either, Expression, Flag, List, Map, Name, OneOf, Pair, Table, Text, Whole,
};

/// What a key's value looks like.
#[derive(Clone, Copy, Debug)]
pub enum Shape {
    Text,
    /// One of the ruleset's own names.
    Name,
    OneOf(&'static [&'static str]),
    Flag,
    Whole,
    Decimal,
    /// Two numbers in a list.
    Pair,
    /// A literal, or an expression in quotes.
    Expression,
    /// A table of [`carom_rules::compiled::EFFECTS`], a definition's name, or a list of those.
    Effect,
    /// A list; a single item may stand alone.
    List(&'static Shape),
    /// A table whose keys are the ruleset's own names.
    Map(&'static Shape),
    /// A table whose keys are events. Each value is an effect, or a list of triggers, and a table
    /// in it may also have the keys of [`TRIGGER`].
    Triggers,
    /// An effect whose tables may also have the keys of [`AURA`].
    Auras,
    Table(&'static Section),
    Either(&'static [Shape]),
}

#[derive(Clone, Copy, Debug)]
pub struct Key {
    pub name: &'static str,
    pub shape: Shape,
    pub doc: &'static str,
}

/// One kind of table.
#[derive(Debug)]
pub struct Section {
    pub name: &'static str,
    groups: &'static [&'static [Key]],
    /// Whether the table also takes each of the ruleset's stats as a key, with a whole number.
    pub takes_stats: bool,
}

impl Section {
    pub fn keys(&self) -> impl Iterator<Item = &'static Key> + Clone + use<> {
        self.groups.iter().copied().flatten()
    }
}

const fn key(name: &'static str, shape: Shape, doc: &'static str) -> Key {
    Key { name, shape, doc }
}

const fn section(name: &'static str, groups: &'static [&'static [Key]]) -> Section {
    Section { name, groups, takes_stats: false }
}

const NAMES: Shape = List(&Name);
const CARDS_IN_ZONE: Shape = List(&Either(&[Name, Table(&PLACED)]));

/// The zones that a played card may go to.
pub const CARD_ZONES: &[&str] = &["discards", "board", "secrets", "hero"];
/// The zones in which a trigger or an aura may work.
pub const LISTENING_ZONES: &[&str] = &["discards", "board", "secrets", "hand", "deck"];
pub const WHO: &[&str] = &["both", "alternate"];
pub const RESOLVE: &[&str] = &["when_due", "at_end"];

#[rustfmt::skip]
pub const RULESET: Section = section("ruleset", &[&[
    key("name", Name, "The name that queues and commands use."),
    key("title", Text, "The name that players see."),
    key("lowest_build", Whole, "Clients with a lower build are told to update."),
    key("stats", NAMES, "The numbers that cards have, in the order that views give them."),
    key("life", Name, "The stat that damage lowers. A card that is printed with some dies at 0."),
    key("tags", NAMES, "Labels, which silence leaves alone."),
    key("counters", NAMES, "Numbers that each seat keeps out of sight, and reports at the end."),
    key("lanes", NAMES, "The lanes, numbered from 1."),
    key("resources", Map(&Table(&RESOURCE)), "What seats pay with."),
    key("turns", Table(&TURNS), "Who acts, and when plays run."),
    key("hand", Table(&HAND), "Dealing and drawing."),
    key("board", Table(&BOARD), "How much a seat may have in play."),
    key("end", Table(&END), "How a match is won."),
    key("deck", Table(&DECK), "What a deck may hold."),
    key("decks", Map(&Table(&STARTER)), "The starter decks."),
    key("arena", Table(&ARENA), "The place where bodies move."),
    key("cues", Map(&Whole), "Things for the client to show, and their lengths in milliseconds."),
    key("define", Map(&Either(&[Expression, Effect])), "Expressions and effects, by name."),
    key("rules", Table(&TRAITS), "Triggers and auras that each seat has."),
    key("keywords", Map(&Table(&TRAITS)), "Tags that may bring triggers, auras and abilities."),
    key("kinds", Map(&Table(&CARD)), "What the cards of each kind share."),
    key("cards", Map(&Table(&CARD)), "The cards."),
    key("scenarios", Map(&Table(&SCENARIO)), "Set boards to start a match from."),
]]);

#[rustfmt::skip]
pub const TURNS: Section = section("turns", &[&[
    key("who", OneOf(WHO), "Whether both seats act in each turn, or take turns."),
    key("resolve", OneOf(RESOLVE), "Whether a play runs at once, or is planned in secret."),
    key("rank", Expression, "Planned plays with a lower rank run first; `self` is what is played."),
    key("max_plays", Whole, "How many plays a seat may make in one turn."),
]]);

#[rustfmt::skip]
pub const HAND: Section = section("hand", &[&[
    key("start", Expression, "How many cards are dealt."),
    key("draw", Expression, "How many cards a seat draws at the start of its turn."),
    key("limit", Whole, "A card that is drawn into a full hand is discarded."),
    key("mulligan", Flag, "Whether seats may exchange cards of their first hand."),
]]);

#[rustfmt::skip]
pub const BOARD: Section = section("board", &[&[
    key("limit", Whole, "Entities of one seat, besides its hero."),
    key("lane_limit", Whole, "Entities of one seat in one lane."),
    key("secret_limit", Whole, "Secrets of one seat."),
]]);

#[rustfmt::skip]
pub const END: Section = section("end", &[&[
    key("win", Expression, "A seat wins when this holds for it."),
    key("lose", Expression, "A seat loses when this holds for it."),
    key("draw", Expression, "The match is drawn when this holds for either seat."),
    key("turn_limit", Whole, "The last turn."),
    key("score", List(&Expression), "After the last turn, the higher score wins; further ones break ties."),
]]);

#[rustfmt::skip]
pub const RESOURCE: Section = section("resource", &[&[
    key("start", Whole, "What a seat starts with."),
    key("refill", Expression, "What it is set to at the start of each of the seat's turns."),
    key("max", Whole, "The most that a seat can hold."),
]]);

#[rustfmt::skip]
pub const DECK: Section = section("deck", &[&[
    key("size", Either(&[Whole, Pair]), "How many cards, or the least and the most."),
    key("copies", Whole, "How many of one card."),
    key("hero", Name, "The hero of a deck that names none."),
    key("default", Name, "The starter deck of a player who names none."),
    key("allow", Expression, "Which cards a deck may hold, as a filter; `me.hero` is its hero."),
    key("stats", Map(&Pair), "Stats that a deck may set for each card, with their least and most."),
]]);

#[rustfmt::skip]
pub const STARTER: Section = section("starter deck", &[&[
    key("hero", Name, "Its hero."),
    key("cards", Map(&Whole), "How many of each card."),
]]);

#[rustfmt::skip]
pub const ARENA: Section = section("arena", &[&[
    key("size", Pair, "Its width and height. Its centre is at 0, 0."),
    key("hero", Pair, "Where seat 0's hero stands; seat 1's stands opposite."),
    key("walls", List(&Table(&BOX)), "Boxes that bodies bounce off."),
    key("areas", Map(&Table(&BOX)), "Boxes that plays may be aimed into, as seat 0 sees them."),
    key("bounce", Decimal, "The share of its speed that a body keeps off a wall, at most."),
    key("gravity", Decimal, "Units a second squared, downwards."),
    key("max_ticks", Whole, "How long one play may keep bodies moving."),
    key("layers", NAMES, "Collision layers, besides walls, shots, bodies and sensors."),
]]);

#[rustfmt::skip]
pub const BOX: Section = section("box", &[&[
    key("at", Pair, "Its centre."),
    key("size", Pair, "Its width and height."),
]]);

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
    key("target", Expression, "What it may be played on."),
    key("needs_target", Flag, "With false, it is played without a target when there is none."),
    key("lane", Flag, "Whether the player names a lane, as for every card that goes to the board."),
    key("aim", Name, "`direction`, `point`, or an area to pick a point in."),
    key("aim_from", Expression, "Where a direction starts."),
];

#[rustfmt::skip]
const ALLOWANCE_KEYS: &[Key] = &[
    key("per_turn", Whole, "How often in one turn; 0 is no limit."),
    key("per_match", Whole, "How often in all, until its card is restored; 0 is no limit."),
];

const WHILE_IN: Key =
    key("while_in", List(&OneOf(LISTENING_ZONES)), "The zones in which it works.");

#[rustfmt::skip]
pub const CARD: Section = Section { takes_stats: true, ..section("card", &[&[
    key("kind", Name, "Its kind, whose keys stand for those that it leaves out."),
    key("title", Text, "The name that players see."),
    key("art", Text, "A key into the client's own art."),
    key("attributes", Map(&Text), "Free-form text for the client."),
    key("zone", OneOf(CARD_ZONES), "Where it goes when played, or that it is a hero."),
    key("face_down", Flag, "Whether it is played onto the board face down."),
    key("collectible", Flag, "Whether a deck may hold it."),
    key("bots_only", Flag, "Whether it is a hero that no player may have."),
    key("copies", Whole, "How many a deck may hold."),
    key("tags", NAMES, "Its tags, besides its kind's."),
    key("keywords", NAMES, "Its keywords, besides its kind's."),
    key("body", Table(&BODY), "Its body in the arena."),
], ACTION_KEYS, TRAIT_KEYS]) };

/// The keys of [`CARD`] that came after release 0.1.0. A ruleset may already use such a name in its
/// own way, so a stat of that name hides the key, and a sheet has no column for it.
pub const LATER_CARD_KEYS: [&str; 1] = ["bots_only"];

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

pub const ABILITY: Section =
    section("ability", &[&[key("do", Effect, "What it does.")], ACTION_KEYS, ALLOWANCE_KEYS]);

#[rustfmt::skip]
pub const TRIGGER: Section = section("trigger", &[&[
    key("of", Expression, "Whom the event must be about: a set, or a filter's condition."),
    key("by", Expression, "What must have caused the event, likewise."),
    WHILE_IN,
], ALLOWANCE_KEYS]);

pub const AURA: Section = section("aura", &[&[WHILE_IN]]);

#[rustfmt::skip]
pub const SCENARIO: Section = section("scenario", &[&[
    key("clock", Flag, "Whether turns are timed."),
    key("bot", Whole, "The seat that follows the script."),
    key("turn", Whole, "The turn that it starts in."),
    key("seat_0", Table(&SIDE), "What seat 0 starts with."),
    key("seat_1", Table(&SIDE), "What seat 1 starts with."),
    key("turns", List(&Table(&SCRIPTED_TURN)), "The script, from the first turn on."),
]]);

#[rustfmt::skip]
pub const SIDE: Section = section("scenario seat", &[&[
    key("hero", Either(&[Name, Table(&PLACED)]), "Its hero."),
    key("board", CARDS_IN_ZONE, "Oldest first."),
    key("hand", CARDS_IN_ZONE, "Oldest first."),
    key("deck", CARDS_IN_ZONE, "Top first. It is not shuffled."),
    key("secrets", CARDS_IN_ZONE, "Oldest first."),
    key("discards", CARDS_IN_ZONE, "Oldest first."),
    key("has", Map(&Whole), "Its resources and counters."),
]]);

#[rustfmt::skip]
pub const PLACED: Section = Section { takes_stats: true, ..section("placed card", &[&[
    key("card", Name, "The card."),
    key("at", Pair, "Its place in the arena."),
    key("lane", Either(&[Whole, Name]), "Its lane."),
]]) };

#[rustfmt::skip]
pub const SCRIPTED_TURN: Section = section("scripted turn", &[&[
    key("allow", NAMES, "The only cards and abilities that the player may use."),
    key("bot", List(&Table(&SCRIPTED_PLAY)), "What the bot plays, for as long as it can."),
]]);

#[rustfmt::skip]
pub const SCRIPTED_PLAY: Section = section("scripted play", &[&[
    key("play", Name, "A card in hand, or with `ability` one on the board."),
    key("ability", Name, "One of that card's abilities."),
    key("target", Expression, "The first of these that the play allows."),
    key("lane", Either(&[Whole, Name]), "The lane."),
    key("aim", Pair, "A place, or a direction whose length of 1 is full power."),
]]);
