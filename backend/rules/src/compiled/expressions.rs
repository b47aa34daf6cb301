//! The words of expressions. `a.f(b)` is another way to write `f(a, b)`.

use super::{
    Fallback, Names, Need, Op, Param,
    Type::{self, Condition, Decimal, Number, Place, Seats, Set},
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

    word(Op::Min, "min", Number, NUMBERS, "The lower of two numbers."),
    word(Op::Max, "max", Number, NUMBERS, "The higher of two numbers."),
    word(Op::Abs, "abs", Number, &[required("a", Number)], "A number without its sign."),
    word(Op::Either, "if", Number, &[required("condition", Condition), required("a", Number), required("b", Number)], "`a` if the condition holds, and `b` if not."),
    word(Op::Count, "count", Number, &[SET], "How many are in the set."),
    word(Op::Any, "any", Condition, &[SET], "Whether the set has a member."),
    word(Op::Sum, "sum", Number, &[SET, VALUE], "The value, added up over the set."),
    word(Op::Is, "is", Condition, &[ONE, required("cards", Type::Cards)], "Whether it is one of these cards."),
    word(Op::Turn, "turn", Number, &[], "The turn, from 1."),
    word(Op::Round, "round", Number, &[], "The turn, with one turn of each seat counted as one."),
    word(Op::SeatNumber, "seat", Number, &[ONE], "Its owner's seat, 0 or 1."),
    word(Op::Acts, "acts", Condition, &[SEAT], "Whether the seat acts in this turn."),
    word(Op::Lane, "lane", Number, &[ONE], "Its lane, from 1, or 0."),
    word(Op::ChosenLane, "chosen_lane", Number, &[], "The lane that the play named, or 0."),
    word(Op::LanesLed, "lanes_led", Number, &[SEAT, VALUE], "In how many lanes the seat's sum of the value beats the other seat's."),
    word(Op::Wounds, "wounds", Number, &[ONE], "The damage that it has taken and not healed."),
    word(Op::Fresh, "fresh", Condition, &[ONE], "Whether it came to its zone or side in this turn."),
    word(Op::Mine, "mine", Condition, &[ONE], "Whether `me` owns it."),
    word(Op::FaceDown, "face_down", Condition, &[ONE], "Whether it lies face down."),
    word(Op::Roll, "roll", Number, &[required("sides", Number)], "A random number from 1 to `sides`.").needing(Need::Running),
    word(Op::EventAmount, "event.amount", Number, &[], "The event's damage or healing, a collision's speed, or the lane that a move left.").needing(Need::Event),
    word(Op::LastAmount, "last.amount", Number, &[], "The damage or healing that the previous effect did, or else how many it acted on.").needing(Need::Running),
    word(Op::Distance, "distance", Decimal, &[required("a", Place), required("b", Place)], "How far apart two places are.").needing(Need::Arena),
    word(Op::Advance, "advance", Decimal, &[ONE], "How far past the centre line it stands, from its owner's side.").needing(Need::Arena),

    word(Op::This, "self", Set, &[], "The entity whose text this is; under `[rules]`, the seat."),
    word(Op::It, "it", Set, &[], "The member that a filter or an effect is looking at.").needing(Need::It),
    word(Op::Each, "each", Set, &[], "The member that `for_each` has come to.").needing(Need::Each),
    word(Op::Target, "target", Set, &[], "The chosen target; under `hit`, what was hit.").needing(Need::Target),
    word(Op::Origin, "origin", Set, &[], "Where the aim starts; with no aim, `self` if it has a place, and else the hero."),
    word(Op::Me, "me", Seats, &[], "The seat that owns `self`."),
    word(Op::Opponent, "opponent", Seats, &[], "The other seat."),
    word(Op::Owner, "owner", Seats, &[ONE], "The seat that owns it."),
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
    word(Op::Everyone, "everyone", Set, &[], "Both boards, oldest first."),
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

    word(Op::Aim, "aim", Place, &[], "Where the player aimed.").needing(Need::Aim),
    word(Op::EventPosition, "event.position", Place, &[], "Where the collision or the blast was, or else where the event's target stood.").needing(Need::Event),
    word(Op::Point, "point", Place, &[required("x", Decimal), required("y", Decimal)], "A place as seat 0 sees it, turned about the centre for seat 1.").needing(Need::Arena),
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
