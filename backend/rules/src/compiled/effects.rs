//! The words of effects. Each is a key of a table, and its other parameters are that table's
//! other keys.

use super::{
    Names, Need, Op, Param,
    Type::{self, Amounts, Cards, Condition, Decimal, Effect, Layers, Name, Number, Place, Set},
    Word,
    expressions::LOCAL,
    vocabulary::{later, optional, required, with_default},
};

const TO: Param = with_default("to", Set, "target");
const FOR: Param = with_default("for", Set, "me");
const LANE: Param = optional("lane", Number);
const AT: Param = optional("at", Place);
const TURNS: Param = optional("turns", Number);
const TOWARD: Param = with_default("toward", Place, "aim");
const HIT: Param = optional("hit", Effect);
const BODY: Param = required("do", Effect);
const WHAT: Param = required("what", Set);
const ZONE: Type = Name(Names::Destination);
const CELL: Param = later("cell", Set);
const SLOT: Param = later("slot", Number);
const BESIDE: Param = later("beside", Set);
const EVENT: Param = required("event", Name(Names::Event));
const SEATS: Param = required("seats", Set);
const HOLDS: Param = required("condition", Condition);

#[rustfmt::skip]
pub const EFFECTS: &[Word] = &[
    effect(Op::If, "if", &[required("condition", Condition), BODY, optional("else", Effect)], "Runs the rest of the table only if the condition holds, and `else` if not."),
    // A designer writes a table of names and values, and each becomes one of these nodes.
    effect(Op::Let, "let", &[required("value", Type::Any), BODY, LOCAL], "Names values for the rest of the table."),
    effect(Op::ForEach, "for_each", &[WHAT, BODY], "Runs the rest of the table once for each member, as `each`."),
    effect(Op::Repeat, "repeat", &[required("times", Number), BODY], "Runs the rest of the table that many times."),
    effect(Op::After, "after", &[required("turns", Number), BODY], "Runs the rest of the table after that many ends of turn, so 1 is at the end of this one."),
    // `condition` is made from `of` and `by`, and `about` from `phase`, `stat` or `zone`, as a trigger's are.
    effect(Op::AtNext, "at_next", &[EVENT, BODY, optional("condition", Condition), optional("about", Number), optional("within", Number)], "Runs the rest of the table once, after the next such event."),
    effect(Op::Cue, "cue", &[required("cue", Name(Names::Cue)), optional("do", Effect)], "Puts a cue on the first event of the rest of the table, or sends it alone."),

    effect(Op::Damage, "damage", &[required("amount", Number).per_item(), TO, with_default("source", Set, "self")], "Deals damage."),
    effect(Op::Heal, "heal", &[required("amount", Number).per_item(), TO], "Takes damage away."),
    effect(Op::Destroy, "destroy", &[WHAT], "Marks entities on the board to die."),
    effect(Op::Attack, "attack", &[WHAT, required("deals", Number).per_item(), with_default("takes", Number, "0").per_item(), with_default("source", Set, "self")], "Attacks each, as `it`: deals damage, and takes damage back."),
    effect(Op::Summon, "summon", &[required("cards", Cards), FOR, LANE, AT, CELL, SLOT, BESIDE], "Makes a new one of each card on the board."),
    effect(Op::Create, "create", &[required("cards", Cards), FOR, LANE, AT, with_default("into", ZONE, "hand"), CELL, SLOT, BESIDE], "Makes a new one of each card in a zone."),
    effect(Op::Copy, "copy", &[WHAT, FOR, LANE, AT, with_default("into", ZONE, "board"), CELL, SLOT, BESIDE], "Makes a copy of each, with its modifiers."),
    effect(Op::Draw, "draw", &[required("count", Number), FOR, later("from", Set)], "Draws cards."),
    effect(Op::Discard, "discard", &[WHAT], "Discards cards from a hand, a deck, the secrets or a declared zone."),
    effect(Op::Move, "move", &[WHAT, optional("for", Set), LANE, AT, optional("into", ZONE), CELL, SLOT, BESIDE], "Moves entities to another zone, side, lane or place."),
    effect(Op::Shuffle, "shuffle", &[SEATS, later("zone", ZONE)], "Shuffles the decks of seats, or their part of a declared zone."),
    effect(Op::Reveal, "reveal", &[WHAT], "Turns entities face up, and shows all players a card that is hidden in its zone."),
    effect(Op::Transform, "transform", &[required("card", Cards), TO], "Turns entities into a card, as printed."),
    effect(Op::Change, "change", &[required("stats", Amounts(Names::Stat)).per_item(), TO, TURNS], "Adds to stats or costs."),
    effect(Op::Set, "set", &[required("stats", Amounts(Names::Stat)).per_item(), TO, TURNS], "Sets stats or costs."),
    effect(Op::Give, "give", &[required("tag", Name(Names::Tag)), TO, TURNS], "Gives a keyword or a tag."),
    effect(Op::Remove, "remove", &[required("tag", Name(Names::Tag)), TO, TURNS], "Takes a keyword or a tag away."),
    effect(Op::Grant, "grant", &[required("traits", Name(Names::Traits)), TO, TURNS], "Gives triggers, auras or abilities."),
    effect(Op::Silence, "silence", &[WHAT], "Takes away the card's own text, its keywords and its modifiers."),
    effect(Op::Gain, "gain", &[required("amounts", Amounts(Names::Pool)), FOR], "Adds to a seat's resources or counters."),
    effect(Op::Fire, "fire", &[EVENT, TO], "Runs what entities do on an event of their own, without the event."),
    effect(Op::Choose, "choose", &[required("candidates", Cards), with_default("prompt", Name(Names::Prompt), "choose"), FOR, with_default("picks", Number, "1"), optional("at_least", Number), optional("default", Set), later("ordered", Condition)], "Lets a seat pick, and goes on with the picks as `chosen`."),
    effect(Op::Shoot, "shoot", &[required("speed", Decimal), with_default("from", Set, "origin"), TOWARD, with_default("angle", Decimal, "0"), with_default("radius", Decimal, "0.2"), with_default("mass", Decimal, "0.2"), with_default("bounces", Number, "0"), with_default("pierce", Condition, "false"), optional("passes", Layers), HIT, later("at", Place), later("on_wall", Effect)], "Fires a projectile.").needing(Need::Arena),
    effect(Op::Push, "push", &[WHAT, required("speed", Decimal), TOWARD, HIT], "Sets bodies moving; `speed` is what a mass of 1 gains.").needing(Need::Arena),
    effect(Op::Blast, "blast", &[required("radius", Decimal), with_default("at", Place, "aim"), with_default("speed", Decimal, "0"), HIT], "Pushes the bodies in a circle outwards.").needing(Need::Arena),
    effect(Op::Cancel, "cancel", &[HOLDS], "Stops the event.").needing(Need::BeforeTrigger),
    effect(Op::Adjust, "adjust", &[required("amount", Number)], "Sets the event's amount.").needing(Need::BeforeTrigger),
    effect(Op::Redirect, "redirect", &[required("target", Set)], "Gives the event another target.").needing(Need::BeforeTrigger),
    effect(Op::Win, "win", &[SEATS], "Wins the match for the teams of these seats; for several teams, it is a draw among them."),
    effect(Op::Eliminate, "eliminate", &[SEATS], "Puts seats out of the match, as `lose` does."),
    effect(Op::EndMatch, "end_match", &[HOLDS], "Ends the match by `score`, as at its turn limit, once all that is running has resolved."),
    effect(Op::Raise, "raise", &[EVENT, with_default("to", Set, "self"), with_default("amount", Number, "0").per_item()], "Makes one of the ruleset's own events happen to each."),
    // A designer writes a table of names and values, and each becomes one of these nodes.
    effect(Op::Remember, "remember", &[required("value", Type::Any).per_item(), with_default("to", Set, "self"), required("memory", Name(Names::Memory))], "Sets what entities or seats remember."),
    effect(Op::CopyTriggers, "copy_triggers", &[EVENT, with_default("from", Set, "target"), with_default("to", Set, "self"), TURNS], "Grants the triggers that others have for that event, other than their kinds'."),
    effect(Op::Counter, "counter", &[WHAT, with_default("into", ZONE, "discards")], "Takes plays off the stack, with no effect.").needing(Need::Stack),
    effect(Op::Swap, "swap", &[WHAT], "Makes the first two change places on the board. Two lanes take all that is in them along."),
    effect(Op::Close, "close", &[required("lanes", Set)], "Closes the lanes of these, so that nothing can enter them.").needing(Need::Lanes),
    effect(Op::Open, "open", &[required("lanes", Set)], "Opens them again.").needing(Need::Lanes),
    effect(Op::EndPhase, "end_phase", &[HOLDS], "Ends the phase, once all that is running or on the stack has resolved."),
    effect(Op::EndTurn, "end_turn", &[HOLDS], "Likewise ends the turn, and leaves out its other phases."),
    effect(Op::EndRound, "end_round", &[HOLDS], "Likewise ends the round, and leaves out its other turns."),
    effect(Op::GoTo, "go_to", &[required("phase", Name(Names::Phase))], "Likewise ends the phase, and begins that one."),
    effect(Op::ExtraTurn, "extra_turn", &[SEATS], "Gives seats a turn straight after this one."),
    effect(Op::SkipTurn, "skip_turn", &[SEATS], "Makes seats miss their next turn."),
    effect(Op::NextTurn, "next_turn", &[SEATS], "Says whose turn is next. The order goes on from that seat."),
    effect(Op::NextToAct, "next_to_act", &[SEATS], "Says who has the next go in a rotation."),
];

const fn effect(op: Op, name: &'static str, params: &'static [Param], doc: &'static str) -> Word {
    Word { op, name, gives: Effect, params, needs: Need::Nothing, doc }
}
