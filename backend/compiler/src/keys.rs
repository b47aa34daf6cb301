//! Every key of a ruleset's tables. A key that is not listed here is an error. The words of
//! expressions and effects are in `carom_rules::compiled`.

mod cases;
mod frame;
#[cfg(test)]
mod tests;

pub use cases::*;
pub use frame::*;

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
    key("lowest_build", Whole, "Clients with a lower build are told to update."),
    key("stats", NAMES, "The numbers that cards have, in the order that views give them."),
    key("life", Name, "The stat that damage lowers. A card that is printed with some dies at 0."),
    key("tags", NAMES, "Labels, which silence leaves alone."),
    key("counters", Either(&[NAMES, Map(&Table(&COUNTER))]), "Numbers that are kept out of sight, and reported at the end."),
    key("memories", Map(&Table(&MEMORY)), "Numbers and sets that cards and seats remember."),
    key("events", NAMES, "The ruleset's own events, which `raise` makes happen."),
    key("answers", NAMES, "Named answers that a `choose` may offer."),
    key("lanes", NAMES, "The lanes, numbered from 1."),
    key("resources", Map(&Table(&RESOURCE)), "What seats pay with."),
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
    key("arena", Table(&ARENA), "The place where bodies move."),
    key("cues", Map(&Whole), "Things for the client to show, and their lengths in milliseconds."),
    key("define", Map(&Either(&[Expression, Table(&DEFINITION), Effect])), "Expressions and effects, by name."),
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
    key("draw", Expression, "The match is drawn when this holds for either seat."),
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
    key("owner", OneOf(OWNERS), "Whether each seat has its own, or all share one.");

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
    key("hero", Pair, "Where seat 0's hero stands; seat 1's stands opposite."),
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
    key("target_count", Either(&[Whole, Pair]), "How many different targets, or the least and the most."),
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
    key("art", Text, "A key into the client's own art."),
    key("attributes", Map(&Text), "Free-form text for the client."),
    key("zone", NameOr(CARD_ZONES), "Where it goes when played, or that it is a hero or a location."),
    key("face_down", Flag, "Whether it is played onto the board face down."),
    key("collectible", Flag, "Whether a deck may hold it."),
    key("bots_only", Flag, "Whether it is a hero that no player may have."),
    key("copies", Whole, "How many a deck may hold."),
    key("tags", NAMES, "Its tags, besides its kind's."),
    key("keywords", NAMES, "Its keywords, besides its kind's."),
    key("body", Table(&BODY), "Its body in the arena."),
], ACTION_KEYS, WHOLE_PLAY_KEYS, TRAIT_KEYS]) };

/// The keys of [`CARD`] and [`PLACED`] that came after release 0.1.0. A ruleset may already use such a name in its
/// own way, so a stat of that name hides the key, and a sheet has no column for it.
pub const LATER_CARD_KEYS: [&str; 9] =
    ["bots_only", "target_count", "slot", "cell", "place", "pay", "modes", "stack", "free"];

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

#[rustfmt::skip]
pub const SCENARIO: Section = section("scenario", &[&[
    key("clock", Flag, "Whether turns are timed."),
    key("bot", Whole, "The seat that follows the script."),
    key("turns", List(&Table(&SCRIPTED_TURN)), "The script, from the first turn on."),
], START_KEYS]);

/// The keys that a scenario and a case share.
#[rustfmt::skip]
const START_KEYS: &[Key] = &[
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
const WRITTEN_PLAY_KEYS: &[Key] = &[
    key("ability", Name, "One of that card's abilities."),
    key("mode", Name, "One of its modes; by default the first that is open."),
    key("lane", Either(&[Whole, Name]), "The lane."),
    key("aim", Pair, "A place, or a direction whose length of 1 is full power."),
    key("cell", Pair, "The cell's column and row."),
    key("place", Pair, "The place that it names besides its aim."),
];
