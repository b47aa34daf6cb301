//! Every key of a ruleset's tables. A key that is not listed here is an error. The words of
//! expressions and effects are in `carom_rules::compiled`.

mod cards;
mod cases;
mod formats;
mod frame;
mod scenarios;
#[cfg(test)]
mod tests;

pub use cards::*;
pub use cases::*;
pub use formats::*;
pub use frame::*;
pub use scenarios::*;

use Shape::{
    Decimal, Effect, Either, Expression, Flag, List, Map, Name, NameOr, OneOf, Pair, Table, Text,
    Whole,
};

/// What a key's value looks like.
#[derive(Clone, Copy, Debug)]
pub enum Shape {
    Text,
    /// One of the ruleset's own names.
    Name,
    OneOf(&'static [&'static str]),
    /// One of these, or one of the ruleset's own names.
    NameOr(&'static [&'static str]),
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
    /// A table whose keys are single characters, each with one of the ruleset's own names.
    Legend,
    /// A table whose keys are events. Each value is an effect, or a list of triggers, and a table
    /// in it may also have the keys of [`TRIGGER`] and [`ABOUT`].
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
    pub own_keys: OwnKeys,
}

/// Which of the ruleset's own names a table also takes as keys.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OwnKeys {
    None,
    /// Each stat, with a whole number.
    Stats,
    /// Each declared zone, with its cards.
    Zones,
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
    Section { name, groups, own_keys: OwnKeys::None }
}

const NAMES: Shape = List(&Name);
pub const CARDS_IN_ZONE: Shape = List(&Either(&[Name, Table(&PLACED)]));

/// What a card's `zone` may be, besides a declared zone.
pub const CARD_ZONES: &[&str] = &["discards", "board", "secrets", "hero", "lane"];
/// The zones that a card may be in, besides the declared ones.
pub const LISTENING_ZONES: &[&str] = &["discards", "board", "secrets", "hand", "deck", "stack"];
pub const WHO: &[&str] = &["both", "alternate"];
pub const RESOLVE: &[&str] = &["when_due", "at_end"];

#[rustfmt::skip]
pub const RULESET: Section = section("ruleset", &[&[
    key("name", Name, "The name that queues and commands use."),
    key("title", Text, "The name that players see."),
    key("sheets", List(&Text), "The CSV files that hold cards. Without it, `cards.csv` is read."),
    key("language", Text, "The tag of the language that the ruleset's own texts are in, such as `en`."),
    key("languages", Map(&Table(&LANGUAGE)), "The other languages, by tag."),
    key("prompt_titles", Map(&Text), "What players see for each prompt."),
    key("answer_titles", Map(&Text), "What players see for each named answer."),
    key("lowest_build", Whole, "Clients with a lower build are told to update."),
    key("stats", NAMES, "The numbers that cards have, in the order that views give them."),
    key("values", NAMES, "The numbers that a card may give for its own effects and texts to read."),
    key("live_text", Flag, "Whether the text of a card, an ability or a mode may name numbers, as in `{power}`."),
    key("life", Name, "The stat that damage lowers. A card that is printed with some dies at 0."),
    key("tags", NAMES, "Labels, which silence leaves alone."),
    key("counters", Either(&[NAMES, Map(&Table(&COUNTER))]), "Numbers that are kept out of sight, and reported at the end."),
    key("memories", Map(&Table(&MEMORY)), "Numbers and sets that cards and seats remember."),
    key("events", NAMES, "The ruleset's own events, which `raise` makes happen."),
    key("answers", NAMES, "Named answers that a `choose` may offer."),
    key("lanes", NAMES, "The lanes, numbered from 1."),
    key("resources", Map(&Table(&RESOURCE)), "What seats pay with."),
    key("seats", Table(&SEATS), "How many seats a match may have, and in which teams. Without it, there are two opponents."),
    key("turns", Table(&TURNS), "Who acts, and when plays run."),
    key("phases", Map(&Table(&PHASE)), "The parts of a turn, a round or the opening."),
    key("stack", Table(&STACK), "Where plays wait for responses."),
    key("zones", Map(&Table(&ZONE)), "The ruleset's own zones, and changes to the deck, the hand and the discards."),
    key("grid", Table(&GRID), "A board of squares or hexagons."),
    key("hand", Table(&HAND), "Dealing and drawing."),
    key("board", Table(&BOARD), "How much a seat may have in play."),
    key("end", Table(&END), "How a match is won."),
    key("deck", Table(&DECK), "What a deck may hold."),
    key("decks", Map(&Table(&STARTER)), "The starter decks."),
    key("sets", NAMES, "The sets that cards are released in."),
    key("formats", Map(&Table(&FORMAT)), "The choices of sets and bans that a match may be played in."),
    key("default_format", Name, "The format of a match that names none. Without it, such a match allows every card."),
    key("arena", Table(&ARENA), "The place where bodies move."),
    key("cues", Map(&Whole), "Things for the client to show, and their lengths in milliseconds."),
    key("define", Map(&Either(&[Expression, Table(&DEFINITION), Effect])), "Expressions and effects, by name."),
    key("rules", Table(&TRAITS), "Triggers and auras that each seat has."),
    key("keywords", Map(&Table(&TRAITS)), "Tags that may bring triggers, auras and abilities."),
    key("kinds", Map(&Table(&CARD)), "What the cards of each kind share."),
    key("cards", Map(&Table(&CARD)), "The cards."),
    key("scenarios", Map(&Table(&SCENARIO)), "Set boards and encounters to start a match from."),
]]);

#[rustfmt::skip]
pub const LANGUAGE: Section = section("language", &[&[
    key("sheet", Text, "Its CSV file, which `carom ruleset translate` writes."),
    key("fallback", Text, "The tag of the language whose texts stand for those that this one lacks."),
]]);

pub const LEFT_CARDS: &[&str] = &["removed", "kept", "neutral"];
pub const TEAM_SCORES: &[&str] = &["sum", "best"];

#[rustfmt::skip]
pub const SEATS: Section = section("seats", &[&[
    key("count", List(&Whole), "Each number of seats that a match may have, with every seat alone."),
    key("teams", List(&List(&Whole)), "Further seatings, each as the sizes of its teams."),
    key("left_cards", OneOf(LEFT_CARDS), "What becomes of an eliminated seat's cards in play."),
    key("team_score", OneOf(TEAM_SCORES), "Whether a team's score is the sum of its seats' scores, or the best of them."),
    key("team_sees_secrets", Flag, "Whether teammates see each other's secrets and face-down cards."),
]]);

#[rustfmt::skip]
pub const TURNS: Section = section("turns", &[&[
    key("who", OneOf(WHO), "Whether all seats act in each turn, or take turns."),
    key("resolve", OneOf(RESOLVE), "Whether a play runs at once, or is planned in secret."),
    key("rank", Expression, "Planned plays with a lower rank run first; `self` is what is played."),
    key("max_plays", Whole, "How many plays a seat may make in one turn."),
    key("opening", NAMES, "The phases that run once, before the deal."),
    key("before_round", NAMES, "The phases at the start of each round."),
    key("phases", NAMES, "The phases of each turn."),
    key("after_round", NAMES, "The phases at the end of each round."),
]]);

#[rustfmt::skip]
pub const HAND: Section = section("hand", &[&[
    key("start", Expression, "How many cards are dealt."),
    key("draw", Expression, "How many cards a seat draws at the start of its turn."),
    key("limit", Whole, "A card that is drawn into a full hand is discarded."),
    key("mulligan", Flag, "Whether seats may exchange cards of their first hand."),
    key("reshuffle", NameOr(&["discards"]), "The zone that is shuffled into an empty deck before a draw."),
]]);

#[rustfmt::skip]
pub const BOARD: Section = section("board", &[&[
    key("limit", Whole, "Entities of one seat, besides its hero."),
    key("lane_limit", Whole, "Entities of one seat in one lane."),
    key("secret_limit", Whole, "Secrets of one seat."),
    key("cards", CARDS_IN_ZONE, "The neutral cards that are on the board from the start."),
    key("locations", NAMES, "The cards that the lanes are, in order."),
    key("shuffle_locations", Flag, "Whether the lanes are dealt their locations at random."),
]]);

#[rustfmt::skip]
pub const END: Section = section("end", &[&[
    key("win", Expression, "A seat wins when this holds for it."),
    key("lose", Expression, "A seat loses when this holds for it."),
    key("draw", Expression, "The match is drawn when this holds for any seat."),
    key("turn_limit", Whole, "The last turn."),
    key("score", List(&Expression), "After the last turn, the higher score wins; further ones break ties."),
]]);

#[rustfmt::skip]
pub const RESOURCE: Section = section("resource", &[&[
    key("start", Whole, "What a seat starts with."),
    key("refill", Expression, "What it is set to at the start of each of the seat's turns."),
    key("max", Whole, "The most that a seat can hold."),
    POOL_OWNER,
]]);

const POOL_OWNER: Key =
    key("owner", OneOf(OWNERS), "Whether each seat or each team has its own, or all share one.");

pub const COUNTER: Section = section("counter", &[&[POOL_OWNER]]);

pub const HOLDS: &[&str] = &["number", "set"];

#[rustfmt::skip]
pub const MEMORY: Section = section("memory", &[&[
    key("holds", OneOf(HOLDS), "Whether it holds a whole number or a set."),
    key("kept", Flag, "Whether it outlasts its card's being restored."),
]]);

#[rustfmt::skip]
pub const DEFINITION: Section = section("definition", &[&[
    key("takes", NAMES, "The names of its arguments."),
    key("is", Expression, "The expression that it stands for."),
    key("do", Effect, "The effect that it stands for."),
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
    key("sides", Whole, "2, or 4 to seat a match of four round a square arena."),
    key("hero", Pair, "Where seat 0's hero stands; each other seat's stands likewise on its own side."),
    key("walls", List(&Either(&[Table(&BOX), Table(&OUTLINE)])), "Boxes, segments and convex shapes that bodies bounce off."),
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
pub const OUTLINE: Section = section("outline", &[&[
    key("points", List(&Pair), "The two ends of a segment, or the corners of a convex shape."),
]]);
