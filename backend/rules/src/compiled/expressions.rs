//! The words of expressions. `a.f(b)` is another way to write `f(a, b)`.

use super::{
    Fallback, Names, Need, Op, Param,
    Type::{self, Any, Condition, Decimal, Number, Place, Seats, Set},
    Word,
    vocabulary::{required, with_default},
};

const NUMBERS: &[Param] = &[required("a", Number), required("b", Number)];
const SETS: &[Param] = &[required("a", Set), required("b", Set)];
const SET: Param = required("set", Set);
const ONE: Param = Param { fallback: Fallback::Subject, ..required("entity", Set) };
const SEAT: Param = with_default("seat", Seats, "me");
const VALUE: Param = required("value", Number).per_item();
const HOW_MANY: Param = with_default("count", Number, "1");
const MEMORY: Param = required("memory", Type::Name(Names::Memory));
const FROM: Param = required("from", Set);
const TO: Param = required("to", Set);
const THROUGH: Param = with_default("through", Condition, "it.empty").per_item();
pub(super) const LOCAL: Param = required("local", Type::Name(Names::Local));

#[rustfmt::skip]
pub const EXPRESSIONS: &[Word] = &[
    syntax(Op::Add, Number, NUMBERS),
    syntax(Op::Subtract, Number, NUMBERS),
    syntax(Op::Multiply, Number, NUMBERS),
    syntax(Op::Divide, Number, NUMBERS),
    syntax(Op::Remainder, Number, NUMBERS),
    syntax(Op::Equal, Condition, NUMBERS),
    syntax(Op::Less, Condition, NUMBERS),
    syntax(Op::Not, Condition, &[required("a", Condition)]),
    syntax(Op::And, Condition, NUMBERS),
    syntax(Op::Or, Condition, NUMBERS),
    syntax(Op::Same, Condition, SETS),
    syntax(Op::In, Condition, SETS),
    syntax(Op::Stat, Number, &[ONE, required("stat", Type::Name(Names::Stat))]),
    syntax(Op::Pool, Number, &[SEAT, required("pool", Type::Name(Names::Pool))]),
    syntax(Op::Tagged, Condition, &[ONE, required("tag", Type::Name(Names::Tag))]),
    syntax(Op::OfKind, Condition, &[ONE, required("kind", Type::Name(Names::Kind))]),
    syntax(Op::Card, Set, &[required("card", Type::Name(Names::Card))]),
    syntax(Op::Filter, Set, &[SET, required("condition", Condition).per_item()]),
    syntax(Op::Union, Set, SETS),
    syntax(Op::Without, Set, SETS),
    syntax(Op::PositionOf, Place, &[SET]),
    syntax(Op::Local, Any, &[LOCAL]),
    // Gives what `body` gives, while `local` names the value.
    syntax(Op::Bind, Any, &[LOCAL, required("value", Any), required("body", Any)]),
    syntax(Op::RememberedNumber, Number, &[ONE, MEMORY]),
    syntax(Op::Remembered, Set, &[ONE, MEMORY]),
    syntax(Op::Zone, Set, &[SEAT, required("zone", Type::Name(Names::Destination))]),
    syntax(Op::Answer, Set, &[required("answer", Type::Name(Names::Answer))]),

    word(Op::Min, "min", Number, NUMBERS, "The lower of two numbers."),
    word(Op::Max, "max", Number, NUMBERS, "The higher of two numbers."),
    word(Op::Abs, "abs", Number, &[required("a", Number)], "A number without its sign."),
    word(Op::Either, "if", Number, &[required("condition", Condition), required("a", Number), required("b", Number)], "`a` if the condition holds, and `b` if not."),
    word(Op::Count, "count", Number, &[SET], "How many are in the set."),
    word(Op::Any, "any", Condition, &[SET], "Whether the set has a member."),
    word(Op::Sum, "sum", Number, &[SET, VALUE], "The value, added up over the set."),
    word(Op::Is, "is", Condition, &[ONE, required("cards", Type::Cards)], "Whether it is one of these cards."),
    word(Op::Turn, "turn", Number, &[], "The turn, from 1."),
    word(Op::Round, "round", Number, &[], "The round, from 1. Each seat has one turn in it, besides extra ones."),
    word(Op::SeatNumber, "seat", Number, &[ONE], "Its owner's seat, 0 or 1; -1 if it is neutral."),
    word(Op::Acts, "acts", Condition, &[SEAT], "Whether the seat acts in this turn."),
    word(Op::Lane, "lane", Number, &[ONE], "Its lane, from 1, or 0."),
    word(Op::ChosenLane, "chosen_lane", Number, &[], "The lane that the play named, or 0."),
    word(Op::LanesLed, "lanes_led", Number, &[SEAT, VALUE], "In how many lanes the seat's sum of the value beats the other seat's."),
    word(Op::Wounds, "wounds", Number, &[ONE], "The damage that it has taken and not healed."),
    word(Op::Fresh, "fresh", Condition, &[ONE], "Whether it came to its zone or side in this turn."),
    word(Op::Mine, "mine", Condition, &[ONE], "Whether `me` owns it."),
    word(Op::FaceDown, "face_down", Condition, &[ONE], "Whether it lies face down."),
    word(Op::Roll, "roll", Number, &[required("sides", Number)], "A random number from 1 to `sides`.").needing(Need::Running),
    word(Op::EventAmount, "event.amount", Number, &[], "The event's damage, healing or change of a stat, a collision's speed, the lane that a move left, or what `raise` gave.").needing(Need::Event),
    word(Op::LastAmount, "last.amount", Number, &[], "The damage or healing that the previous effect did, or else how many it acted on.").needing(Need::Running),
    word(Op::Distance, "distance", Decimal, &[required("a", Place), required("b", Place)], "How far apart two places are.").needing(Need::Arena),
    word(Op::Advance, "advance", Decimal, &[ONE], "How far past the centre line it stands, from its owner's side.").needing(Need::Arena),
    word(Op::During, "during", Condition, &[required("phase", Type::Name(Names::Phase))], "Whether that phase is running."),
    word(Op::Passed, "passed", Condition, &[SEAT], "Whether the seat has passed in this phase."),
    word(Op::Neutral, "neutral", Condition, &[ONE], "Whether it belongs to no seat."),
    word(Op::IsAbility, "is_ability", Condition, &[ONE], "Whether it is an ability on the stack, which has no card, kind or stats.").needing(Need::Stack),
    word(Op::Slot, "slot", Number, &[ONE], "Its place in its row on the board, from 1 at the left, or 0."),
    word(Op::Paid, "paid", Number, &[], "How much of its `pay` the player chose to pay.").needing(Need::Pay),
    word(Op::NumberOf, "number", Number, &[ONE], "The value of a member of `numbers`."),
    word(Op::WithoutAuras, "without_auras", Number, &[required("value", Number)], "The value as it would be with no aura in force."),
    word(Op::HasTrigger, "has_trigger", Condition, &[ONE, required("event", Type::Name(Names::Event))], "Whether it has a trigger for that event, other than its kind's."),
    word(Op::Closed, "closed", Condition, &[ONE], "Whether it is a closed lane, or stands in one.").needing(Need::Lanes),
    word(Op::Column, "column", Number, &[ONE], "Its cell's column, from 1 at the left, or 0.").needing(Need::Grid),
    word(Op::Row, "row", Number, &[ONE], "Its cell's row, from 1 at the bottom, or 0.").needing(Need::Grid),
    word(Op::Empty, "empty", Condition, &[ONE], "Whether it is a cell with nothing on it.").needing(Need::Grid),
    word(Op::Steps, "steps", Number, &[FROM, TO], "How many steps apart two cells are, whatever is in the way; 1,000 if one is missing.").needing(Need::Grid),
    word(Op::Sees, "sees", Condition, &[FROM, TO, THROUGH], "Whether `through` holds for each cell on a straight line between the two.").needing(Need::Grid),
    word(Op::InARow, "in_a_row", Number, &[SET], "The most members on cells next to each other in one straight line, diagonals included.").needing(Need::Grid),
    word(Op::X, "x", Decimal, &[required("place", Place)], "How far right of the centre it is, as `me` sees it.").needing(Need::Arena),
    word(Op::Y, "y", Decimal, &[required("place", Place)], "How far above the centre it is, as `me` sees it.").needing(Need::Arena),

    word(Op::This, "self", Set, &[], "The entity whose text this is; under `[rules]`, the seat."),
    word(Op::It, "it", Set, &[], "The member that a filter or an effect is looking at.").needing(Need::It),
    word(Op::Each, "each", Set, &[], "The member that `for_each` has come to.").needing(Need::Each),
    word(Op::Target, "target", Set, &[], "The chosen target; under `hit`, what was hit.").needing(Need::Target),
    word(Op::Origin, "origin", Set, &[], "Where the aim starts; with no aim, `self` if it has a place, and else the hero."),
    word(Op::Me, "me", Seats, &[], "The seat that owns `self`. For a neutral card, the seat that plays it, or else whose turn it is."),
    word(Op::Opponent, "opponent", Seats, &[], "The other seat."),
    word(Op::Owner, "owner", Seats, &[ONE], "The seat that owns it, or `nobody`."),
    word(Op::EventSource, "event.source", Set, &[], "What caused the event.").needing(Need::Event),
    word(Op::EventTarget, "event.target", Set, &[], "What the event happens to.").needing(Need::Event),
    word(Op::LastTargets, "last.targets", Set, &[], "What the previous effect acted on, or made.").needing(Need::Running),
    word(Op::Chosen, "chosen", Set, &[], "What was picked in the latest `choose`.").needing(Need::Running),
    word(Op::Offered, "offered", Set, &[], "The candidates, in the `default` of a `choose`.").needing(Need::Offer),
    word(Op::Hero, "hero", Set, &[SEAT], "The seat's hero."),
    word(Op::Hand, "hand", Set, &[SEAT], "The seat's hand, oldest first."),
    word(Op::Deck, "deck", Set, &[SEAT], "The seat's deck, top first."),
    word(Op::Board, "board", Set, &[SEAT], "What the seat has in play, hero included, oldest first."),
    word(Op::Secrets, "secrets", Set, &[SEAT], "The seat's secrets, oldest first."),
    word(Op::Discards, "discards", Set, &[SEAT], "The seat's dead, played and discarded cards, oldest first."),
    word(Op::Friends, "friends", Set, &[], "The same as `me.board`."),
    word(Op::Foes, "foes", Set, &[], "The same as `opponent.board`."),
    word(Op::Everyone, "everyone", Set, &[], "All that is on the board, neutral entities included, oldest first."),
    word(Op::Cards, "cards", Set, &[], "Every collectible card of the ruleset, as printed."),
    word(Op::Random, "random", Set, &[SET, HOW_MANY], "That many different members, at random.").needing(Need::Running),
    word(Op::Highest, "highest", Set, &[SET, VALUE, HOW_MANY], "The members with the highest value; ties go to the earlier."),
    word(Op::Lowest, "lowest", Set, &[SET, VALUE, HOW_MANY], "The members with the lowest value; ties go to the earlier."),
    word(Op::First, "first", Set, &[SET, HOW_MANY], "The first members: the oldest, or the top of a deck."),
    word(Op::Newest, "newest", Set, &[SET, HOW_MANY], "The last members."),
    word(Op::Neighbours, "neighbours", Set, &[ONE], "Those on either side of it in its owner's row."),
    word(Op::Here, "here", Set, &[SET], "The members in the lane of `self`, or else in the chosen lane."),
    word(Op::Within, "within", Set, &[SET, required("radius", Decimal), with_default("of", Place, "self")], "The members whose bodies reach into the circle.").needing(Need::Arena),
    word(Op::Nearest, "nearest", Set, &[SET, with_default("to", Place, "self"), HOW_MANY], "The members nearest to the place.").needing(Need::Arena),
    word(Op::OrElse, "or_else", Set, SETS, "The first set, or the second if the first is empty."),
    word(Op::NoMembers, "nothing", Set, &[], "The empty set."),
    word(Op::Seats, "seats", Seats, &[], "Every seat, round the table from the one whose turn it is."),
    word(Op::Active, "active", Seats, &[], "The seat whose turn it is, or that goes first when all act."),
    word(Op::Nobody, "nobody", Seats, &[], "The owner of what is neutral, as in `nobody.board` or `for = \"nobody\"`."),
    word(Op::Stack, "stack", Set, &[], "The plays that wait on the stack, top first.").needing(Need::Stack),
    word(Op::Targets, "targets", Set, &[], "Every chosen target, in order.").needing(Need::Target),
    word(Op::NthTarget, "nth_target", Set, &[required("position", Number)], "The chosen target at that position, from 1.").needing(Need::Target),
    word(Op::TargetsOf, "targets_of", Set, &[ONE], "What a play on the stack is aimed at.").needing(Need::Stack),
    word(Op::Numbers, "numbers", Set, &[required("from", Number), required("to", Number)], "The whole numbers from one to the other, for `choose` or `for_each`; 256 at most."),
    word(Op::Printed, "printed", Type::Cards, &[ONE], "Its card as printed, or a cell's terrain."),
    word(Op::Lanes, "lanes", Set, &[], "The lanes, as entities, in order.").needing(Need::Lanes),
    word(Op::Cells, "cells", Set, &[], "Every cell, row by row from the bottom left.").needing(Need::Grid),
    word(Op::Cell, "cell", Set, &[ONE], "The cell of each member.").needing(Need::Grid),
    word(Op::CellAt, "cell_at", Set, &[required("column", Number), required("row", Number)], "The cell there, if the grid has one.").needing(Need::Grid),
    word(Op::ChosenCell, "chosen_cell", Set, &[], "The cell that the play named.").needing(Need::Cell),
    word(Op::Occupants, "occupants", Set, &[ONE], "What stands on these cells, or in these lanes, oldest first."),
    word(Op::Adjacent, "adjacent", Set, &[ONE], "The cells next to its cell.").needing(Need::Grid),
    word(Op::InRange, "in_range", Set, &[SET, required("steps", Number), with_default("of", Set, "self")], "The members that are at most that many steps away.").needing(Need::Grid),
    word(Op::Reachable, "reachable", Set, &[FROM, required("steps", Number), THROUGH], "The cells that a walk of at most that many steps reaches, nearest first. It enters only cells for which `through` holds.").needing(Need::Grid),
    word(Op::Path, "path", Set, &[FROM, TO, THROUGH], "The cells of a shortest such walk, without its start. `through` need not hold for its end.").needing(Need::Grid),
    word(Op::Between, "between", Set, &[FROM, TO], "The cells on a straight line between the two, in order.").needing(Need::Grid),

    word(Op::Aim, "aim", Place, &[], "Where the player aimed.").needing(Need::Aim),
    word(Op::EventPosition, "event.position", Place, &[], "Where the collision or the blast was, or else where the event's target stood.").needing(Need::Event),
    word(Op::Point, "point", Place, &[required("x", Decimal), required("y", Decimal)], "A place as seat 0 sees it, turned about the centre for seat 1.").needing(Need::Arena),
    word(Op::ChosenPlace, "chosen_place", Place, &[], "The place that the play named.").needing(Need::Place),
    word(Op::EventHeading, "event.heading", Place, &[], "Under `on_wall`, a place straight ahead of the projectile as it leaves the wall.").needing(Need::Event),
];

const fn word(
    op: Op,
    name: &'static str,
    gives: Type,
    params: &'static [Param],
    doc: &'static str,
) -> Word {
    Word { op, name, gives, params, needs: Need::Nothing, doc }
}

const fn syntax(op: Op, gives: Type, params: &'static [Param]) -> Word {
    word(op, "", gives, params, "")
}
