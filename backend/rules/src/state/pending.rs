//! Work that has begun and not ended. It is part of the state, so that it can wait across steps for
//! the answer to a choice.

use std::collections::VecDeque;

use carom_physics::World;
use carom_protocol as wire;

use super::{EntityId, Item, Scope};
use crate::{Seat, compiled::Event, nodes::NodeId};

#[derive(Clone, Debug, Default)]
pub(crate) struct PendingWork {
    /// The running effects, innermost last. An effect lies under any that it started with `fire`.
    pub stack: Vec<RunningEffect>,
    /// The triggers that wait for the stack to empty, first in, first out.
    pub triggers: VecDeque<QueuedTrigger>,
    /// What waits for the stack, for the triggers, and for every body to come to rest.
    pub turn_actions: VecDeque<TurnAction>,
    /// The effects, reads and ticks that the current turn action has used. Answering a choice does
    /// not reset them.
    pub effects: u32,
    pub reads: u32,
    pub ticks: u32,
    /// Whether `end_match` has run, so that the scores decide once the triggers and deaths are done.
    pub ends_match: bool,
}

/// One unit of a turn's work. Each has a budget of its own for all that follows from it.
#[derive(Clone, Debug)]
pub(crate) enum TurnAction {
    StartMatch,
    StartTurn,
    /// `window` is as [`State::window_or_turn`](super::State::window_or_turn) was when the play came.
    Play {
        window: u32,
        seat: Seat,
        sequence_id: u32,
        play: wire::Play,
    },
    EndTurn {
        window: u32,
    },
    NextTurn,
    /// Closes the open window, if the play that has just resolved was its last.
    ReviewWindow,
    /// Deals with the cards and the window of seats that have been eliminated.
    ClearSeats,
}

/// An effect that waits for a turn's end or for an event.
#[derive(Clone, Debug)]
pub(crate) struct Delayed {
    pub scope: Scope,
    pub effect: NodeId,
    /// With none, the effect runs at the end of `last_turn`.
    pub event: Option<Event>,
    /// As a trigger's `about`.
    pub about: Option<u32>,
    pub condition: NodeId,
    /// The last turn in which the event counts, or 0 if it counts in all.
    pub last_turn: u32,
}

/// The effect of a trigger or of a hit, which waits for its turn to start.
#[derive(Clone, Debug)]
pub(crate) struct QueuedTrigger {
    pub scope: Scope,
    pub effect: NodeId,
    /// Whether viewers are told that a trigger fired.
    pub announced: bool,
    /// Whether the trigger reveals and discards a secret. That can happen only once for each
    /// secret.
    pub secret: bool,
}

/// An effect that is running.
#[derive(Clone, Debug)]
pub(crate) struct RunningEffect {
    pub scope: Scope,
    /// What is left to do, with the next thing last.
    pub continuations: Vec<Continuation>,
}

impl RunningEffect {
    pub fn new(scope: Scope, effect: NodeId) -> Self {
        Self { scope, continuations: vec![Continuation::Start(effect)] }
    }
}

/// What is left to do of one node.
#[derive(Clone, Debug)]
pub(crate) enum Continuation {
    Start(NodeId),
    Sequence {
        node: NodeId,
        next: u32,
    },
    Repeat {
        body: NodeId,
        left: u32,
    },
    /// `left` holds the remaining members in reverse order. `outer` is what `each` was outside the
    /// loop.
    ForEach {
        body: NodeId,
        left: Vec<Item>,
        outer: Option<Item>,
    },
    /// Drops the pending cue, if no event has taken it.
    EndCue,
}

/// A question that the match waits for one seat to answer.
#[derive(Clone, Debug)]
pub(crate) struct Choice {
    pub prompt: u32,
    pub candidates: Vec<Item>,
    pub min_picks: u32,
    pub max_picks: u32,
    /// The picks if the seat's clock runs out.
    pub default: Vec<u32>,
    /// Whether the picks go back into the deck. Otherwise they go to the effect that asked.
    pub mulligan: bool,
    /// Whether the player is told that the order of the picks matters.
    pub ordered: bool,
}

/// The physics world. It exists only while something in the arena moves.
#[derive(Clone, Debug)]
pub(crate) struct Motion {
    pub world: World,
    pub hit_handlers: Vec<HitHandler>,
}

/// The `hit` effect that a shot or pushed body runs on those that it meets.
#[derive(Clone, Debug)]
pub(crate) struct HitHandler {
    pub body: EntityId,
    pub scope: Scope,
    pub hit: NodeId,
    /// What a projectile does at each wall that it meets.
    pub on_wall: NodeId,
    /// For a piercing projectile, how many more walls it survives.
    pub bounces: Option<u32>,
}
