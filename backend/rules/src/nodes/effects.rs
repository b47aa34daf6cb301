//! The nodes that do something.

use super::NodeId;
use crate::{
    compiled::{Destination, EventName},
    tags::Tag,
};

/// An effect. All but [`Self::Operation`] run other effects, and so may be interrupted by a choice.
pub(crate) enum EffectNode {
    Sequence { effects: Box<[NodeId]> },
    If { condition: NodeId, then: NodeId, otherwise: NodeId },
    ForEach { set: NodeId, body: NodeId },
    Repeat { times: NodeId, body: NodeId },
    Cue { cue: u32, body: NodeId },
    Let { local: u8, value: NodeId, body: NodeId },
    Fire { event: EventName, holders: NodeId },
    Operation(Operation),
}

/// An effect that is carried out in one go.
pub(crate) enum Operation {
    Damage { amount: NodeId, targets: NodeId, source: NodeId },
    Heal { amount: NodeId, targets: NodeId },
    Attack(Attack),
    Destroy { targets: NodeId },
    Discard { targets: NodeId },
    Reveal { targets: NodeId },
    Silence { targets: NodeId },
    Transform { card: NodeId, targets: NodeId },
    Make(Make),
    Move(Move),
    Draw { count: NodeId, seats: NodeId, from: NodeId },
    Shuffle { seats: NodeId, zone: Destination },
    Modify(Modify),
    Gain { amounts: NodeId, seats: NodeId },
    Choose(Choose),
    Shoot(Shoot),
    Push(Push),
    Blast(Blast),
    Amend(Amendment),
    Win { seats: NodeId },
    Eliminate { seats: NodeId },
    EndMatch { condition: NodeId },
    After { turns: NodeId, body: NodeId },
    AtNext(AtNext),
    Raise { event: EventName, targets: NodeId, amount: NodeId },
    Remember { memory: u8, value: NodeId, targets: NodeId },
    CopyTriggers(CopyTriggers),
    Counter { plays: NodeId, into: Destination },
    Swap { pair: NodeId },
    SetClosed { lanes: NodeId, closed: bool },
    Steer(Steering),
}

/// An effect that changes which phase or turn comes next.
#[derive(Clone, Copy)]
pub(crate) enum Steering {
    EndPhase { condition: NodeId },
    EndTurn { condition: NodeId },
    EndRound { condition: NodeId },
    GoTo { phase: u8 },
    ExtraTurn { seats: NodeId },
    SkipTurn { seats: NodeId },
    NextTurn { seats: NodeId },
    NextToAct { seats: NodeId },
}

pub(crate) struct AtNext {
    pub event: EventName,
    pub about: NodeId,
    pub condition: NodeId,
    pub within: NodeId,
    pub body: NodeId,
}

pub(crate) struct CopyTriggers {
    pub event: EventName,
    pub models: NodeId,
    pub targets: NodeId,
    pub turns: NodeId,
}

/// Where on the board an effect puts a card.
#[derive(Clone, Copy)]
pub(crate) struct Whereabouts {
    pub lane: NodeId,
    pub at: NodeId,
    pub cells: NodeId,
    pub slot: NodeId,
    pub beside: NodeId,
}

pub(crate) struct Attack {
    pub targets: NodeId,
    pub deals: NodeId,
    pub takes: NodeId,
    pub attacker: NodeId,
}

/// `summon`, `create` or `copy`.
pub(crate) struct Make {
    pub models: NodeId,
    pub seats: NodeId,
    pub whereabouts: Whereabouts,
    pub into: Destination,
    /// Whether the new card has its model's modifiers. Otherwise it is as printed.
    pub is_copy: bool,
}

pub(crate) struct Move {
    pub targets: NodeId,
    pub side: NodeId,
    pub whereabouts: Whereabouts,
    /// With none, each target stays in its zone.
    pub into: Option<Destination>,
}

/// `change`, `set`, `give`, `remove` or `grant`: the effects that an aura may have too.
pub(crate) struct Modify {
    pub modification: Modification,
    pub targets: NodeId,
    pub turns: NodeId,
}

#[derive(Clone, Copy)]
pub(crate) enum Modification {
    Change { stats: NodeId },
    Set { stats: NodeId },
    Give { tag: Tag },
    Remove { tag: Tag },
    Grant { traits: u32 },
}

pub(crate) struct Choose {
    pub candidates: NodeId,
    pub prompt: u32,
    pub seats: NodeId,
    pub picks: NodeId,
    pub at_least: NodeId,
    pub default: NodeId,
    pub ordered: NodeId,
}

pub(crate) struct Shoot {
    pub speed: NodeId,
    pub shooters: NodeId,
    pub toward: NodeId,
    pub angle: NodeId,
    pub radius: NodeId,
    pub mass: NodeId,
    pub bounces: NodeId,
    pub pierce: NodeId,
    pub passes: NodeId,
    pub hit: NodeId,
    pub at: NodeId,
    pub on_wall: NodeId,
}

pub(crate) struct Push {
    pub targets: NodeId,
    pub speed: NodeId,
    pub toward: NodeId,
    pub hit: NodeId,
}

pub(crate) struct Blast {
    pub radius: NodeId,
    pub centre: NodeId,
    pub speed: NodeId,
    pub hit: NodeId,
}

/// What a `before` trigger does to the event that it interrupts.
#[derive(Clone, Copy)]
pub(crate) enum Amendment {
    Cancel { condition: NodeId },
    Adjust { amount: NodeId },
    Redirect { target: NodeId },
}
