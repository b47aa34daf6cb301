//! Work that has begun and not ended. It lies in the state so that a choice can interrupt it.

use std::collections::VecDeque;

use carom_physics::World;
use carom_protocol as wire;

use super::{EntityId, Item, Scope};
use crate::{Seat, nodes::NodeId};

#[derive(Clone, Debug, Default)]
pub(crate) struct Agenda {
    /// The running effect, under any that it fired.
    pub stack: Vec<Task>,
    /// Triggers that wait for it, first in, first out.
    pub jobs: VecDeque<Job>,
    /// What waits for all of those, and for the bodies to come to rest.
    pub chores: VecDeque<Chore>,
    /// What the current chore has used so far. A choice does not renew it.
    pub effects: u32,
    pub reads: u32,
    pub ticks: u32,
}

#[derive(Clone, Debug)]
pub(crate) enum Chore {
    StartMatch,
    StartTurn,
    Play { turn: u32, seat: Seat, sequence_id: u32, play: wire::Play },
    EndTurn { turn: u32 },
    NextTurn,
}

/// An effect that has yet to start.
#[derive(Clone, Debug)]
pub(crate) struct Job {
    pub scope: Scope,
    pub effect: NodeId,
    /// Whether viewers are told that a trigger fired.
    pub announced: bool,
    /// Whether it springs a secret, which can happen only once.
    pub secret: bool,
}

/// An effect that is running.
#[derive(Clone, Debug)]
pub(crate) struct Task {
    pub scope: Scope,
    pub frames: Vec<Frame>,
}

impl Task {
    pub fn new(scope: Scope, effect: NodeId) -> Self {
        Self { scope, frames: vec![Frame::Run(effect)] }
    }
}

/// What is left to do of one node.
#[derive(Clone, Debug)]
pub(crate) enum Frame {
    Run(NodeId),
    Sequence {
        node: NodeId,
        next: u32,
    },
    Repeat {
        body: NodeId,
        left: u32,
    },
    /// `left` is in reverse order, and `outer` is what `each` was before.
    ForEach {
        body: NodeId,
        left: Vec<Item>,
        outer: Option<Item>,
    },
    /// Drops a cue that no event took.
    EndCue,
}

#[derive(Clone, Debug)]
pub(crate) struct Choice {
    pub prompt: u32,
    pub candidates: Vec<Item>,
    pub min_picks: u32,
    pub max_picks: u32,
    /// The picks if the seat's clock runs out.
    pub default: Vec<u32>,
    /// The picks go back into the deck. Otherwise they go to the task that asked.
    pub mulligan: bool,
}

/// The arena while something in it moves.
#[derive(Clone, Debug)]
pub(crate) struct Flight {
    pub world: World,
    pub riders: Vec<Rider>,
}

/// What a shot or pushed body does to those that it meets.
#[derive(Clone, Debug)]
pub(crate) struct Rider {
    pub body: EntityId,
    pub scope: Scope,
    pub hit: NodeId,
    /// For a projectile, how many more walls it survives.
    pub bounces: Option<u32>,
}
