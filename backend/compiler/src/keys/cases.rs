//! The keys of the files under `tests/`.

use super::{
    Key, LISTENING_ZONES, SEAT_KEYS, SIDE, START_KEYS, Section,
    Shape::{self, Either, Expression, Flag, List, Map, Name, NameOr, OneOf, Pair, Table, Whole},
    WRITTEN_PLAY_KEYS, key, seat_keys, section,
};

/// The steps that are one word.
pub const CASE_WORDS: &[&str] = &["end_turn", "pass", "timeout"];

/// What a case's `winner` may be, besides a seat.
pub const NO_WINNER: &[&str] = &["draw", "nobody"];

/// The reasons for which the rules reject a play or a pass.
#[rustfmt::skip]
pub const REJECTIONS: &[&str] = &[
    "wrong_turn", "not_your_turn", "choice_open", "not_playable", "cannot_pay", "used_up",
    "bad_target", "bad_aim", "bad_lane", "no_room", "not_allowed", "too_many_plays", "over_budget",
    "turn_ended", "wrong_phase", "must_play", "bad_place",
];

const STEP: Shape = Either(&[
    OneOf(CASE_WORDS),
    Table(&CASE_PLAY),
    Table(&CASE_PASS),
    Table(&CASE_CONCEDE),
    Table(&CASE_PICK),
    Table(&CASE_CHECK),
]);
const EVENTS: Shape = List(&Either(&[Name, Table(&CASE_EVENT)]));
const ATTEMPTS: Shape = List(&Either(&[Expression, Table(&CASE_PLAY), Table(&CASE_PASS)]));

/// The keys that check something, in a step or at the end of a case.
#[rustfmt::skip]
const CHECK_KEYS: &[Key] = &[
    key("expect", List(&Expression), "Conditions that must hold, read as seat 0."),
    key("happens", EVENTS, "Events that must have happened, in this order."),
    key("never", EVENTS, "Events that must not have happened."),
    key("shown_to", Table(&CASE_VIEWERS), "For each viewer, cards whose faces its view must show."),
    key("hidden_from", Table(&CASE_VIEWERS), "For each viewer, cards whose faces its view must not show."),
    key("may", ATTEMPTS, "Plays and passes that would be accepted. None is made."),
    key("may_not", ATTEMPTS, "Plays and passes that would be rejected, each with its `rejected`."),
];

#[rustfmt::skip]
pub const CASE_FILE: Section = section("case file", &[&[
    key("defaults", Table(&CASE_DEFAULTS), "What this file's cases start from, unless they say otherwise."),
    key("cases", Map(&Table(&CASE)), "The cases. Start each name with that of the card that it tests."),
]]);

/// The keys of a case's start that a scenario's lacks.
#[rustfmt::skip]
const SETUP_KEYS: &[Key] = &[
    key("seed", Whole, "Decides every shuffle, roll and random pick."),
    key("deal", Flag, "Whether it starts like a real match. A seat's `deck` may then name a starter deck."),
    key("format", Name, "The format that it is played in."),
];

pub const CASE_DEFAULTS: Section =
    section("defaults", &[START_KEYS, &seat_keys(&SIDE), SETUP_KEYS]);

#[rustfmt::skip]
pub const CASE: Section = section("case", &[START_KEYS, &seat_keys(&SIDE), SETUP_KEYS, CHECK_KEYS, &[
    key("do", List(&STEP), "Its steps, in order."),
    key("winner", Either(&[Whole, OneOf(NO_WINNER)]), "A seat that must have won, \"draw\", or \"nobody\" if all must have lost."),
    key("ranks", List(&Whole), "The rank with which each seat must have finished."),
]]);

#[rustfmt::skip]
pub const CASE_PLAY: Section = section("play", &[&[
    key("play", Expression, "The card to play, or with `ability` the card that has it: its name, or a set."),
    key("seat", Whole, "Who plays; by default the lowest seat that acts."),
    key("target", List(&Expression), "For each target, the first of these that the play allows, read as the seat that plays."),
    key("pay", Whole, "How much of its `pay` is paid; by default the least."),
    key("slot", Whole, "Its slot in the row, from 1 at the left."),
    key("rejected", OneOf(REJECTIONS), "The play must be rejected, for this reason."),
    key("fizzles", Flag, "The play must be accepted, and be no longer legal when its time comes."),
], WRITTEN_PLAY_KEYS]);

#[rustfmt::skip]
pub const CASE_PICK: Section = section("pick", &[&[
    key("pick", List(&Either(&[Whole, Expression, Table(&CASE_CANDIDATE)])), "The answer to the open choice: positions from 1, cards, answers, sets, numbers or cells."),
    key("seat", Whole, "Who answers, when several seats have a choice."),
]]);

#[rustfmt::skip]
pub const CASE_CANDIDATE: Section = section("candidate", &[&[
    key("number", Whole, "The number that is picked."),
    key("cell", Pair, "The column and row of the cell that is picked."),
]]);

#[rustfmt::skip]
pub const CASE_PASS: Section = section("pass", &[&[
    key("pass", Whole, "The seat that passes."),
    key("rejected", OneOf(REJECTIONS), "The pass must be rejected, for this reason."),
]]);

pub const CASE_CONCEDE: Section =
    section("concession", &[&[key("concede", Whole, "The seat that concedes.")]]);

pub const CASE_CHECK: Section = section("check", &[CHECK_KEYS]);

#[rustfmt::skip]
pub const CASE_EVENT: Section = section("expected event", &[&[
    key("event", Name, "The event, as a trigger names it."),
    key("of", Expression, "A set or a filter for what it is about, read as seat 0."),
    key("by", Expression, "Likewise for its source."),
    key("amount", Whole, "Its `event.amount`."),
    key("if", Expression, "A condition that held when it happened."),
    key("phase", Name, "For `phase_start` and `phase_end`: the phase."),
    key("stat", Name, "For `stat_change`: the stat."),
    key("zone", NameOr(LISTENING_ZONES), "For `enter` and `leave`: the zone."),
]]);

const SEEN: Key = key("spectator", List(&Expression), "Sets of cards, read as seat 0.");

pub const CASE_VIEWERS: Section = section("viewer", &[VIEWER_KEYS]);

const VIEWER_KEYS: &[Key] = &{
    let mut keys = [SEEN; SEAT_KEYS.len() + 1];
    let mut seat = 0;
    while seat < SEAT_KEYS.len() {
        keys[seat].name = SEAT_KEYS[seat];
        seat += 1;
    }
    keys
};
