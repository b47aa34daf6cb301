//! The keys of a game's frame: phases, the stack, zones and the grid.

use super::{
    Key, NAMES, RESOLVE, Section,
    Shape::{
        Decimal, Effect, Either, Expression, Flag, Legend, List, Map, Name, OneOf, Pair, Table,
        Text, Whole,
    },
    key, section,
};

pub const POLICIES: &[&str] = &["one", "together", "rotation"];
pub const STACK_RESOLVE: &[&str] = &["top", "all"];
pub const OWNERS: &[&str] = &["seat", "team", "nobody"];
pub const SEEN_BY: &[&str] = &["all", "team", "owner", "nobody"];
pub const ORDERS: &[&str] = &["oldest_first", "newest_first", "shuffled"];
pub const GRID_SHAPES: &[&str] = &["square", "hex"];

#[rustfmt::skip]
const WINDOW_KEYS: &[Key] = &[
    key("cards", Expression, "Which cards may be played: a filter, true or false."),
    key("abilities", Either(&[Flag, NAMES]), "Which abilities may be used: their names, true or false."),
    key("skip_idle", Flag, "Whether a seat with no open play passes at once, which shows that it had none."),
    key("clock", Decimal, "The time to act, as a share of the match's time for a turn."),
];

#[rustfmt::skip]
pub const PHASE: Section = section("phase", &[&[
    key("title", Text, "The name that players see."),
    key("who", Expression, "The seats that act, read with the active seat as `me`."),
    key("policy", OneOf(POLICIES), "Whether they act one after another, all at once, or one play each round the table."),
    key("resolve", OneOf(RESOLVE), "Whether a play runs at once, or is planned in secret."),
    key("passes_last", Flag, "Whether a pass in a rotation stands until the phase ends."),
    key("plays", Whole, "How many plays end a seat's part."),
    key("must_play", Flag, "Whether a seat may not pass while it owes a play and has one open."),
    key("default", Effect, "What stands for a play that a late seat owed: \"first_play\", or an effect."),
    key("if", Expression, "The phase is left out unless this holds."),
    key("until", Expression, "The phase ends early once this holds."),
    key("next", Name, "The phase that follows, in place of the next listed one."),
    key("on", Table(&PHASE_ON), "What happens at its start and its end."),
], WINDOW_KEYS]);

#[rustfmt::skip]
pub const PHASE_ON: Section = section("phase event", &[&[
    key("start", Effect, "Runs as the phase begins, with the active seat as `me`."),
    key("end", Effect, "Runs as the phase ends, with the active seat as `me`."),
]]);

#[rustfmt::skip]
pub const STACK: Section = section("stack", &[&[
    key("resolve", OneOf(STACK_RESOLVE), "Whether the top play or the whole stack resolves once all have passed."),
    key("hold_priority", Flag, "Whether the seat that played has the first go to respond."),
], WINDOW_KEYS]);

#[rustfmt::skip]
pub const ZONE: Section = section("zone", &[&[
    key("title", Text, "The name that players see."),
    key("owner", OneOf(OWNERS), "Whether each seat or each team has its own, or there is one whose cards are neutral."),
    key("seen_by", OneOf(SEEN_BY), "Who sees its cards."),
    key("top_seen_by", OneOf(SEEN_BY), "Who sees its first card."),
    key("order", OneOf(ORDERS), "Where a card goes that is put in it."),
    key("limit", Whole, "The most cards of one owner."),
    key("works", Flag, "Whether triggers and auras work from there."),
    key("play_from", Flag, "Whether cards can be played from there."),
    key("restores", Flag, "Whether a card that leaves is as printed again."),
    key("cards", Either(&[NAMES, Map(&Whole)]), "What it starts with: cards in order, or how many of each."),
]]);

#[rustfmt::skip]
pub const GRID: Section = section("grid", &[&[
    key("shape", OneOf(GRID_SHAPES), "The shape of its cells."),
    key("size", Pair, "Its columns and rows."),
    key("diagonals", Flag, "Whether squares that meet at a corner are neighbours."),
    key("cell_limit", Whole, "Entities on one cell."),
    key("heroes", List(&Pair), "The column and row on which each seat's hero starts."),
    key("map", List(&Text), "Its rows, the top one first: `.` is a plain cell, `-` is none, and spaces are ignored."),
    key("terrain", Legend, "The card that each other character of the map stands for."),
]]);
