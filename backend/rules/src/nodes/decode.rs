//! Turns stored nodes into typed ones. An argument is found by its parameter's name in the word's
//! table, so only that table knows the order in which arguments are stored.

use std::cell::Cell;

use super::*;
use crate::compiled::{self, Destination, EventName, Op, Param};

/// Decodes nodes that have passed validation. The result has the same indexes.
pub(crate) fn decode(stored: &[compiled::Node]) -> Vec<Node> {
    stored.iter().map(|node| decode_node(stored, node)).collect()
}

fn decode_node(stored: &[compiled::Node], node: &compiled::Node) -> Node {
    let params = node.op().word().map_or(&[][..], |word| word.params);
    let arguments = Arguments { stored, node, params, taken: Cell::new(0) };
    let decoded = arguments.decode();
    let taken = arguments.taken.get().count_ones() as usize;
    debug_assert_eq!(taken, params.len(), "{:?} ignores a parameter", node.op());
    decoded
}

/// The arguments of one stored node.
struct Arguments<'a> {
    stored: &'a [compiled::Node],
    node: &'a compiled::Node,
    params: &'static [Param],
    /// A bit for each parameter that has been asked for.
    taken: Cell<u32>,
}

impl Arguments<'_> {
    fn get(&self, param: &str) -> NodeId {
        let Some(position) = self.params.iter().position(|listed| listed.name == param) else {
            panic!("{:?} has no parameter `{param}`", self.node.op());
        };
        self.taken.set(self.taken.get() | 1 << position);
        self.node.args.get(position).copied().unwrap_or(ABSENT)
    }

    /// The index that the argument, an [`Op::Name`], holds.
    fn name(&self, param: &str) -> i32 {
        self.stored[self.get(param) as usize].value
    }

    /// `None` if the argument is left out.
    fn zone(&self, param: &str) -> Option<Destination> {
        if self.get(param) == ABSENT {
            return None;
        }
        Destination::from_index(self.name(param).cast_unsigned())
    }

    fn destination(&self) -> Destination {
        self.zone("into").unwrap_or_default()
    }

    fn event(&self) -> EventName {
        EventName::from_index(self.name("event").cast_unsigned())
    }

    /// One row for each word, as in the words' own tables.
    #[rustfmt::skip]
    fn decode(&self) -> Node {
        use Node::{Effect, Number, Place, Set, Single};
        let arg = |param| self.get(param);
        let binary = |operator| Number(NumberNode::Binary { operator, a: arg("a"), b: arg("b") });
        let property = |of, property| Number(NumberNode::Property { of: arg(of), property });
        let zone = |zone| Set(SetNode::Zone { seats: arg("seat"), zone });
        let ranked = |highest_first| Set(SetNode::Ranked { set: arg("set"), value: arg("value"), count: arg("count"), highest_first });
        let operation = |operation| Effect(EffectNode::Operation(operation));
        let make = |models, into, is_copy| operation(Operation::Make(Make { models: arg(models), seats: arg("for"), whereabouts: self.whereabouts(), into, is_copy }));
        let modify = |modification| operation(Operation::Modify(Modify { modification, targets: arg("to"), turns: arg("turns") }));
        let amend = |amendment| operation(Operation::Amend(amendment));
        let steer = |steering| operation(Operation::Steer(steering));
        let grid_number = |node| Number(NumberNode::Grid(node));
        let grid_set = |node| Set(SetNode::Grid(node));
        let byte = |param| self.name(param) as u8;

        match self.node.op() {
            Op::Nothing | Op::Name => Node::Nothing,
            Op::Number => Number(NumberNode::Constant { value: self.node.value }),
            Op::Amounts => Node::Amounts(self.amounts()),
            Op::Sequence => Effect(EffectNode::Sequence { effects: self.node.args.as_slice().into() }),
            Op::Local => Node::Local { local: byte("local") },
            Op::Bind => Node::Bind { local: byte("local"), value: arg("value"), body: arg("body") },

            Op::Add => binary(Operator::Add),
            Op::Subtract => binary(Operator::Subtract),
            Op::Multiply => binary(Operator::Multiply),
            Op::Divide => binary(Operator::Divide),
            Op::Remainder => binary(Operator::Remainder),
            Op::Equal => binary(Operator::Equal),
            Op::Less => binary(Operator::Less),
            Op::Min => binary(Operator::Min),
            Op::Max => binary(Operator::Max),
            Op::Abs => Number(NumberNode::Abs { a: arg("a") }),
            Op::Not => Number(NumberNode::Not { a: arg("a") }),
            Op::And => Number(NumberNode::And { a: arg("a"), b: arg("b") }),
            Op::Or => Number(NumberNode::Or { a: arg("a"), b: arg("b") }),
            Op::Either => Number(NumberNode::Either { condition: arg("condition"), a: arg("a"), b: arg("b") }),
            Op::Same => Number(NumberNode::Same { a: arg("a"), b: arg("b") }),
            Op::Count => Number(NumberNode::Count { set: arg("set") }),
            Op::Any => Number(NumberNode::Any { set: arg("set") }),
            Op::Sum => Number(NumberNode::Sum { set: arg("set"), value: arg("value") }),
            Op::Turn => Number(NumberNode::Turn),
            Op::Round => Number(NumberNode::Round),
            Op::ChosenLane => Number(NumberNode::ChosenLane),
            Op::EventAmount => Number(NumberNode::EventAmount),
            Op::LastAmount => Number(NumberNode::LastAmount),
            Op::Roll => Number(NumberNode::Roll { sides: arg("sides") }),
            Op::Distance => Number(NumberNode::Distance { a: arg("a"), b: arg("b") }),
            Op::During => Number(NumberNode::During { phase: byte("phase") }),
            Op::Paid => Number(NumberNode::Paid),
            Op::WithoutAuras => Number(NumberNode::WithoutAuras { value: arg("value") }),
            Op::X => Number(NumberNode::X { place: arg("place") }),
            Op::Y => Number(NumberNode::Y { place: arg("place") }),
            Op::Column => grid_number(GridNumber::Column { of: arg("entity") }),
            Op::Row => grid_number(GridNumber::Row { of: arg("entity") }),
            Op::Empty => grid_number(GridNumber::Empty { of: arg("entity") }),
            Op::Steps => grid_number(GridNumber::Steps { from: arg("from"), to: arg("to") }),
            Op::Sees => grid_number(GridNumber::Sees { from: arg("from"), to: arg("to"), through: arg("through") }),
            Op::InARow => grid_number(GridNumber::InARow { set: arg("set") }),

            Op::Stat => property("entity", Property::Stat { slot: self.name("stat") as u8 }),
            Op::Pool => property("seat", Property::Pool { pool: self.name("pool") as u8 }),
            Op::Tagged => property("entity", Property::Tagged { tag: self.name("tag") as u16 }),
            Op::OfKind => property("entity", Property::OfKind { kind: self.name("kind") as u32 }),
            Op::In => property("a", Property::In { set: arg("b") }),
            Op::Is => property("entity", Property::Is { cards: arg("cards") }),
            Op::SeatNumber => property("entity", Property::SeatNumber),
            Op::Acts => property("seat", Property::Acts),
            Op::LanesLed => property("seat", Property::LanesLed { value: arg("value") }),
            Op::Lane => property("entity", Property::Lane),
            Op::Wounds => property("entity", Property::Wounds),
            Op::Fresh => property("entity", Property::Fresh),
            Op::Mine => property("entity", Property::Mine),
            Op::FaceDown => property("entity", Property::FaceDown),
            Op::Advance => property("entity", Property::Advance),
            Op::Passed => property("seat", Property::Passed),
            Op::Team => property("seat", Property::Team),
            Op::Eliminated => property("seat", Property::Eliminated),
            Op::Neutral => property("entity", Property::Neutral),
            Op::IsAbility => property("entity", Property::IsAbility),
            Op::Slot => property("entity", Property::Slot),
            Op::NumberOf => property("entity", Property::Number),
            Op::RememberedNumber => property("entity", Property::Remembered { memory: byte("memory") }),
            Op::HasTrigger => property("entity", Property::HasTrigger { event: self.event() }),
            Op::Closed => property("entity", Property::Closed),

            Op::Card => Single(SingleNode::Card { card: CardId(self.name("card") as u16) }),
            Op::This => Single(SingleNode::This),
            Op::It => Single(SingleNode::It),
            Op::Each => Single(SingleNode::Each),
            Op::Target => Single(SingleNode::Target),
            Op::Origin => Single(SingleNode::Origin),
            Op::Me => Single(SingleNode::Me),
            Op::Opponent => Single(SingleNode::Opponent),
            Op::Owner => Single(SingleNode::Owner { of: arg("entity") }),
            Op::Hero => Single(SingleNode::Hero { seat: arg("seat") }),
            Op::EventSource => Single(SingleNode::EventSource),
            Op::EventTarget => Single(SingleNode::EventTarget),
            Op::NextSeat => Single(SingleNode::NextSeat { of: arg("seat") }),
            Op::PreviousSeat => Single(SingleNode::PreviousSeat { of: arg("seat") }),
            Op::Active => Single(SingleNode::Active),
            Op::Nobody => Single(SingleNode::Nobody),
            Op::NthTarget => Single(SingleNode::NthTarget { position: arg("position") }),
            Op::Answer => Single(SingleNode::Answer { answer: byte("answer") }),
            Op::Printed => Single(SingleNode::Printed { of: arg("entity") }),
            Op::CellAt => Single(SingleNode::CellAt { column: arg("column"), row: arg("row") }),
            Op::ChosenCell => Single(SingleNode::ChosenCell),

            Op::LastTargets => Set(SetNode::LastTargets),
            // While the `default` of a `choose` is read, `chosen` holds the candidates.
            Op::Chosen | Op::Offered => Set(SetNode::Chosen),
            Op::Hand => zone(Destination::Hand),
            Op::Deck => zone(Destination::Deck),
            Op::Board => zone(Destination::Board),
            Op::Secrets => zone(Destination::Secrets),
            Op::Discards => zone(Destination::Discards),
            Op::Friends => Set(SetNode::Friends),
            Op::Foes => Set(SetNode::Foes),
            Op::Everyone => Set(SetNode::Everyone),
            Op::Cards => Set(SetNode::Cards),
            Op::Filter => Set(SetNode::Filter { set: arg("set"), condition: arg("condition") }),
            Op::Union => Set(SetNode::Union { a: arg("a"), b: arg("b") }),
            Op::Without => Set(SetNode::Without { a: arg("a"), b: arg("b") }),
            Op::OrElse => Set(SetNode::OrElse { a: arg("a"), b: arg("b") }),
            Op::Random => Set(SetNode::Random { set: arg("set"), count: arg("count") }),
            Op::Highest => ranked(true),
            Op::Lowest => ranked(false),
            Op::First => Set(SetNode::First { set: arg("set"), count: arg("count") }),
            Op::Newest => Set(SetNode::Newest { set: arg("set"), count: arg("count") }),
            Op::Neighbours => Set(SetNode::Neighbours { of: arg("entity") }),
            Op::Here => Set(SetNode::Here { set: arg("set") }),
            Op::Within => Set(SetNode::Within { set: arg("set"), radius: arg("radius"), centre: arg("of") }),
            Op::Nearest => Set(SetNode::Nearest { set: arg("set"), centre: arg("to"), count: arg("count") }),
            Op::Zone => zone(self.zone("zone").unwrap_or_default()),
            Op::NoMembers => Set(SetNode::NoMembers),
            Op::Opponents => Set(SetNode::Opponents { of: arg("seat") }),
            Op::Teammates => Set(SetNode::Teammates { of: arg("seat") }),
            Op::Seats => Set(SetNode::Seats),
            Op::Stack => Set(SetNode::Stack),
            Op::Targets => Set(SetNode::Targets),
            Op::TargetsOf => Set(SetNode::TargetsOf { of: arg("entity") }),
            Op::Remembered => Set(SetNode::Remembered { of: arg("entity"), memory: byte("memory") }),
            Op::Numbers => Set(SetNode::Numbers { from: arg("from"), to: arg("to") }),
            Op::Lanes => Set(SetNode::Lanes),
            Op::Occupants => Set(SetNode::Occupants { of: arg("entity") }),
            Op::Cells => grid_set(GridSet::Cells),
            Op::Cell => grid_set(GridSet::CellsOf { set: arg("entity") }),
            Op::Adjacent => grid_set(GridSet::Adjacent { of: arg("entity") }),
            Op::InRange => grid_set(GridSet::InRange { set: arg("set"), steps: arg("steps"), of: arg("of") }),
            Op::Reachable => grid_set(GridSet::Reachable { from: arg("from"), steps: arg("steps"), through: arg("through") }),
            Op::Path => grid_set(GridSet::Path { from: arg("from"), to: arg("to"), through: arg("through") }),
            Op::Between => grid_set(GridSet::Between { from: arg("from"), to: arg("to") }),

            Op::ChosenPlace => Place(PlaceNode::ChosenPlace),
            Op::EventHeading => Place(PlaceNode::EventHeading),
            Op::PositionOf => Place(PlaceNode::PositionOf { set: arg("set") }),
            Op::Aim => Place(PlaceNode::Aim),
            Op::EventPosition => Place(PlaceNode::EventPosition),
            Op::Point => Place(PlaceNode::Point { x: arg("x"), y: arg("y") }),

            Op::If => Effect(EffectNode::If { condition: arg("condition"), then: arg("do"), otherwise: arg("else") }),
            Op::ForEach => Effect(EffectNode::ForEach { set: arg("what"), body: arg("do") }),
            Op::Repeat => Effect(EffectNode::Repeat { times: arg("times"), body: arg("do") }),
            Op::Cue => Effect(EffectNode::Cue { cue: self.name("cue") as u32, body: arg("do") }),
            Op::Let => Effect(EffectNode::Let { local: byte("local"), value: arg("value"), body: arg("do") }),
            Op::Fire => Effect(EffectNode::Fire { event: self.event(), holders: arg("to") }),

            Op::Damage => operation(Operation::Damage { amount: arg("amount"), targets: arg("to"), source: arg("source") }),
            Op::Heal => operation(Operation::Heal { amount: arg("amount"), targets: arg("to") }),
            Op::Attack => operation(Operation::Attack(Attack { targets: arg("what"), deals: arg("deals"), takes: arg("takes"), attacker: arg("source") })),
            Op::Destroy => operation(Operation::Destroy { targets: arg("what") }),
            Op::Discard => operation(Operation::Discard { targets: arg("what") }),
            Op::Reveal => operation(Operation::Reveal { targets: arg("what") }),
            Op::Silence => operation(Operation::Silence { targets: arg("what") }),
            Op::Transform => operation(Operation::Transform { card: arg("card"), targets: arg("to") }),
            Op::Summon => make("cards", Destination::Board, false),
            Op::Create => make("cards", self.destination(), false),
            Op::Copy => make("what", self.destination(), true),
            Op::Move => operation(Operation::Move(Move { targets: arg("what"), side: arg("for"), whereabouts: self.whereabouts(), into: self.zone("into") })),
            Op::Draw => operation(Operation::Draw { count: arg("count"), seats: arg("for"), from: arg("from") }),
            Op::Shuffle => operation(Operation::Shuffle { seats: arg("seats"), zone: self.zone("zone").unwrap_or(Destination::Deck) }),
            Op::Change => modify(Modification::Change { stats: arg("stats") }),
            Op::Set => modify(Modification::Set { stats: arg("stats") }),
            Op::Give => modify(Modification::Give { tag: self.name("tag") as u16 }),
            Op::Remove => modify(Modification::Remove { tag: self.name("tag") as u16 }),
            Op::Grant => modify(Modification::Grant { traits: self.name("traits") as u32 }),
            Op::Gain => operation(Operation::Gain { amounts: arg("amounts"), seats: arg("for") }),
            Op::Choose => operation(Operation::Choose(self.choose())),
            Op::Shoot => operation(Operation::Shoot(self.shoot())),
            Op::Push => operation(Operation::Push(Push { targets: arg("what"), speed: arg("speed"), toward: arg("toward"), hit: arg("hit") })),
            Op::Blast => operation(Operation::Blast(Blast { radius: arg("radius"), centre: arg("at"), speed: arg("speed"), hit: arg("hit") })),
            Op::Cancel => amend(Amendment::Cancel { condition: arg("condition") }),
            Op::Adjust => amend(Amendment::Adjust { amount: arg("amount") }),
            Op::Redirect => amend(Amendment::Redirect { target: arg("target") }),
            Op::Win => operation(Operation::Win { seats: arg("seats") }),
            Op::Eliminate => operation(Operation::Eliminate { seats: arg("seats") }),
            Op::EndMatch => operation(Operation::EndMatch { condition: arg("condition") }),
            Op::After => operation(Operation::After { turns: arg("turns"), body: arg("do") }),
            Op::AtNext => operation(Operation::AtNext(AtNext { event: self.event(), about: arg("about"), condition: arg("condition"), within: arg("within"), body: arg("do") })),
            Op::Raise => operation(Operation::Raise { event: self.event(), targets: arg("to"), amount: arg("amount") }),
            Op::Remember => operation(Operation::Remember { memory: byte("memory"), value: arg("value"), targets: arg("to") }),
            Op::CopyTriggers => operation(Operation::CopyTriggers(CopyTriggers { event: self.event(), models: arg("from"), targets: arg("to"), turns: arg("turns") })),
            Op::Counter => operation(Operation::Counter { plays: arg("what"), into: self.destination() }),
            Op::Swap => operation(Operation::Swap { pair: arg("what") }),
            Op::Close => operation(Operation::SetClosed { lanes: arg("lanes"), closed: true }),
            Op::Open => operation(Operation::SetClosed { lanes: arg("lanes"), closed: false }),
            Op::EndPhase => steer(Steering::EndPhase { condition: arg("condition") }),
            Op::EndTurn => steer(Steering::EndTurn { condition: arg("condition") }),
            Op::EndRound => steer(Steering::EndRound { condition: arg("condition") }),
            Op::GoTo => steer(Steering::GoTo { phase: byte("phase") }),
            Op::ExtraTurn => steer(Steering::ExtraTurn { seats: arg("seats") }),
            Op::SkipTurn => steer(Steering::SkipTurn { seats: arg("seats") }),
            Op::NextTurn => steer(Steering::NextTurn { seats: arg("seats") }),
            Op::NextToAct => steer(Steering::NextToAct { seats: arg("seats") }),
        }
    }

    fn whereabouts(&self) -> Whereabouts {
        Whereabouts {
            lane: self.get("lane"),
            at: self.get("at"),
            cells: self.get("cell"),
            slot: self.get("slot"),
            beside: self.get("beside"),
        }
    }

    fn amounts(&self) -> Box<[NamedAmount]> {
        let named = |&[name, amount]: &[NodeId; 2]| NamedAmount {
            name: self.stored[name as usize].value as usize,
            amount,
        };
        self.node.args.as_chunks().0.iter().map(named).collect()
    }

    fn choose(&self) -> Choose {
        Choose {
            candidates: self.get("candidates"),
            prompt: self.name("prompt") as u32,
            seats: self.get("for"),
            picks: self.get("picks"),
            at_least: self.get("at_least"),
            default: self.get("default"),
            ordered: self.get("ordered"),
        }
    }

    fn shoot(&self) -> Shoot {
        Shoot {
            speed: self.get("speed"),
            shooters: self.get("from"),
            toward: self.get("toward"),
            angle: self.get("angle"),
            radius: self.get("radius"),
            mass: self.get("mass"),
            bounces: self.get("bounces"),
            pierce: self.get("pierce"),
            passes: self.get("passes"),
            hit: self.get("hit"),
            at: self.get("at"),
            on_wall: self.get("on_wall"),
        }
    }
}

// Decoding narrows these indexes to a byte.
const _: () = {
    use crate::limits::*;
    assert!(MAX_STATS + MAX_RESOURCES <= 256 && MAX_RESOURCES + MAX_COUNTERS <= 256);
    assert!(MAX_PHASES <= 256 && MAX_OWN_NAMES <= 256 && MAX_LOCALS <= 256);
};

#[cfg(test)]
mod tests {
    use super::*;
    use crate::compiled::{EFFECTS, EXPRESSIONS, Type};

    /// Decoding panics on a parameter that the word lacks, and on one that is left unread.
    #[test]
    fn every_word_decodes_to_the_type_that_its_table_gives() {
        let name = compiled::Node { op: Op::Name.into(), ..compiled::Node::default() };
        let stored = [compiled::Node::default(), name];
        for word in EXPRESSIONS.iter().chain(EFFECTS) {
            let args = vec![1; word.params.len()];
            let node = compiled::Node { op: word.op.into(), args, value: 0 };
            let types: &[Type] = match decode_node(&stored, &node) {
                Node::Number(_) => &[Type::Number, Type::Condition, Type::Decimal],
                Node::Single(_) | Node::Set(_) => &[Type::Set, Type::Seats, Type::Cards],
                Node::Place(_) => &[Type::Place],
                Node::Effect(_) => &[Type::Effect],
                Node::Local { .. } | Node::Bind { .. } => &[Type::Any],
                Node::Nothing | Node::Amounts(_) => &[],
            };
            assert!(types.contains(&word.gives), "{:?}", word.op);
        }
    }

    #[test]
    fn every_op_but_the_structural_ones_has_a_word() {
        let ops = (0..1_000).filter_map(|number| Op::try_from(number).ok());
        let wordless: Vec<_> = ops.filter(|op| op.word().is_none()).collect();
        assert_eq!(wordless, [Op::Nothing, Op::Number, Op::Name, Op::Amounts, Op::Sequence]);
    }
}
