//! The nodes that give a number, a set or a place.

use super::{CardId, NodeId};
use crate::{
    compiled::{Destination, EventName},
    tags::Tag,
};

/// A number, or a condition, which holds unless it is 0.
pub(crate) enum NumberNode {
    Constant { value: i32 },
    Binary { operator: Operator, a: NodeId, b: NodeId },
    Abs { a: NodeId },
    Not { a: NodeId },
    And { a: NodeId, b: NodeId },
    Or { a: NodeId, b: NodeId },
    Either { condition: NodeId, a: NodeId, b: NodeId },
    Same { a: NodeId, b: NodeId },
    Count { set: NodeId },
    Any { set: NodeId },
    Sum { set: NodeId, value: NodeId },
    Turn,
    Round,
    ChosenLane,
    EventAmount,
    LastAmount,
    Roll { sides: NodeId },
    Distance { a: NodeId, b: NodeId },
    Property { of: NodeId, property: Property },
    During { phase: u8 },
    Paid,
    WithoutAuras { value: NodeId },
    X { place: NodeId },
    Y { place: NodeId },
    Grid(GridNumber),
}

pub(crate) enum GridNumber {
    Column { of: NodeId },
    Row { of: NodeId },
    Empty { of: NodeId },
    Steps { from: NodeId, to: NodeId },
    Sees { from: NodeId, to: NodeId, through: NodeId },
    InARow { set: NodeId },
}

/// An operator that always reads both of its sides.
#[derive(Clone, Copy)]
pub(crate) enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Equal,
    Less,
    Min,
    Max,
}

/// A fact about the first member of a set. It is 0 if the set is empty.
#[derive(Clone, Copy)]
pub(crate) enum Property {
    Stat { slot: u8 },
    Pool { pool: u8 },
    Tagged { tag: Tag },
    OfKind { kind: u32 },
    In { set: NodeId },
    Is { cards: NodeId },
    SeatNumber,
    Acts,
    LanesLed { value: NodeId },
    Lane,
    Wounds,
    Fresh,
    Mine,
    FaceDown,
    Advance,
    Passed,
    Team,
    Eliminated,
    Neutral,
    IsAbility,
    Slot,
    Number,
    Remembered { memory: u8 },
    HasTrigger { event: EventName },
    Closed,
}

pub(crate) enum SingleNode {
    Card { card: CardId },
    This,
    It,
    Each,
    Target,
    Origin,
    Me,
    Opponent,
    Owner { of: NodeId },
    Hero { seat: NodeId },
    EventSource,
    EventTarget,
    Active,
    NextSeat { of: NodeId },
    PreviousSeat { of: NodeId },
    Nobody,
    NthTarget { position: NodeId },
    Answer { answer: u8 },
    Printed { of: NodeId },
    CellAt { column: NodeId, row: NodeId },
    ChosenCell,
}

pub(crate) enum SetNode {
    LastTargets,
    Chosen,
    Zone { seats: NodeId, zone: Destination },
    Friends,
    Foes,
    Everyone,
    Cards,
    Filter { set: NodeId, condition: NodeId },
    Union { a: NodeId, b: NodeId },
    Without { a: NodeId, b: NodeId },
    OrElse { a: NodeId, b: NodeId },
    Random { set: NodeId, count: NodeId },
    Ranked { set: NodeId, value: NodeId, count: NodeId, highest_first: bool },
    First { set: NodeId, count: NodeId },
    Newest { set: NodeId, count: NodeId },
    Neighbours { of: NodeId },
    Here { set: NodeId },
    Within { set: NodeId, radius: NodeId, centre: NodeId },
    Nearest { set: NodeId, centre: NodeId, count: NodeId },
    NoMembers,
    Seats,
    Opponents { of: NodeId },
    Teammates { of: NodeId },
    Stack,
    Targets,
    TargetsOf { of: NodeId },
    Remembered { of: NodeId, memory: u8 },
    Numbers { from: NodeId, to: NodeId },
    Lanes,
    Occupants { of: NodeId },
    Grid(GridSet),
}

pub(crate) enum GridSet {
    Cells,
    CellsOf { set: NodeId },
    Adjacent { of: NodeId },
    InRange { set: NodeId, steps: NodeId, of: NodeId },
    Reachable { from: NodeId, steps: NodeId, through: NodeId },
    Path { from: NodeId, to: NodeId, through: NodeId },
    Between { from: NodeId, to: NodeId },
}

pub(crate) enum PlaceNode {
    ChosenPlace,
    EventHeading,
    PositionOf { set: NodeId },
    Aim,
    EventPosition,
    Point { x: NodeId, y: NodeId },
}
