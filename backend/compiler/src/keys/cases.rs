//! The keys of the files under `tests/`.

use super::{
    Key, SIDE, Section,
    Shape::{self, Either, Expression, Flag, List, Map, Name, OneOf, Pair, Table, Whole},
    key, section,
};

/// The steps that are one word.
pub const CASE_WORDS: &[&str] = &["end_turn", "timeout"];

/// The reasons for which the rules reject a play.
#[rustfmt::skip]
pub const REJECTIONS: &[&str] = &[
    "wrong_turn", "not_your_turn", "choice_open", "not_playable", "cannot_pay", "used_up",
    "bad_target", "bad_aim", "bad_lane", "no_room", "not_allowed", "too_many_plays", "over_budget",
];

const STEP: Shape =
    Either(&[OneOf(CASE_WORDS), Table(&CASE_PLAY), Table(&CASE_PICK), Table(&CASE_CHECK)]);
const EXPECT: Key = key("expect", List(&Expression), "Conditions that must hold, read as seat 0.");

#[rustfmt::skip]
pub const CASE_FILE: Section = section("case file", &[&[
    key("defaults", Table(&CASE_DEFAULTS), "What this file's cases start from, unless they say otherwise."),
    key("cases", Map(&Table(&CASE)), "The cases. Start each name with that of the card that it tests."),
]]);

#[rustfmt::skip]
const START_KEYS: &[Key] = &[
    key("turn", Whole, "The turn that it starts in."),
    key("seed", Whole, "Decides every roll and random pick."),
    key("seat_0", Table(&SIDE), "What seat 0 starts with."),
    key("seat_1", Table(&SIDE), "What seat 1 starts with."),
];

pub const CASE_DEFAULTS: Section = section("defaults", &[START_KEYS]);

#[rustfmt::skip]
pub const CASE: Section = section("case", &[START_KEYS, &[
    key("do", List(&STEP), "Its steps, in order."),
    EXPECT,
    key("winner", Either(&[Whole, OneOf(&["draw"])]), "The seat that must have won, or \"draw\"."),
]]);

#[rustfmt::skip]
pub const CASE_PLAY: Section = section("play", &[&[
    key("play", Expression, "A card in hand, or with `ability` one on the board: its name, or a set."),
    key("seat", Whole, "Who plays; by default the seat that acts, or 0 if both do."),
    key("ability", Name, "One of that card's abilities."),
    key("target", Expression, "The first of these that the play allows, read as the seat that plays."),
    key("lane", Either(&[Whole, Name]), "The lane."),
    key("aim", Pair, "A place, or a direction whose length of 1 is full power."),
    key("rejected", OneOf(REJECTIONS), "The play must be rejected, for this reason."),
    key("fizzles", Flag, "The play must be accepted, and be no longer legal when its time comes."),
]]);

#[rustfmt::skip]
pub const CASE_PICK: Section = section("pick", &[&[
    key("pick", List(&Either(&[Whole, Expression])), "The answer to the open choice: positions from 1, cards or sets."),
    key("seat", Whole, "Who answers, when both seats have a choice."),
]]);

pub const CASE_CHECK: Section = section("check", &[&[EXPECT]]);
