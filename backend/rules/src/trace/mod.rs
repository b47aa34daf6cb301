//! What a step tells a tracer about why things happen, for a ruleset's test cases.
//!
//! A tracer only looks: it changes no state and no count of work. It sees hidden cards, so nothing
//! that it learns may be sent to a player. An effect or a condition is named by its node, and a
//! trigger, an ability or a mode by its index in the compiled ruleset.

mod sight;

use carom_protocol as wire;
pub use sight::{Sight, Thing};

use crate::compiled::Event;

/// Called at each point of a step that has a [`Note`], with the match as it is at that point.
pub type Tracer<'a> = &'a dyn Fn(Note, &Sight);

#[derive(Clone, Debug)]
pub enum Note {
    /// An event of the step's result, with nothing hidden. Each step numbers its events from 1.
    Recorded {
        number: u32,
        event: wire::GameEvent,
    },
    /// An event that triggers can hear has happened or, with `before`, is about to. The sight has its
    /// facts, with seat 0 as `me`. A `Fired` or a `Missed` follows for each trigger of that event.
    Heard {
        event: Event,
        before: bool,
    },
    /// The trigger of the sight's holder fires. An `on` trigger is queued, and a `before` trigger
    /// starts at once.
    Fired {
        trigger: u32,
    },
    Missed {
        trigger: u32,
        why: Miss,
    },
    /// The event is not the one that an `at_next` waits for, since its condition is false.
    StillWaits {
        effect: u32,
        condition: u32,
    },
    /// An effect that is no trigger's is queued: a phase's, a hit's, or one that was delayed.
    Queued {
        effect: u32,
    },
    /// A queued effect begins to run.
    Started {
        effect: u32,
    },
    /// A queued effect will never run.
    Dropped {
        effect: u32,
        why: Miss,
    },
    /// An effect is put on top of those that are running, without being queued.
    Pushed {
        effect: u32,
        owner: EffectOwner,
    },
    /// The innermost effect that was started or pushed is done.
    Ended,
    /// So many of the innermost effects are given up, at a limit.
    Abandoned {
        count: usize,
    },
    /// One node of the innermost effect is about to run.
    Running {
        node: u32,
    },
    /// That node was an `if`, and its condition was false.
    Unmet {
        node: u32,
    },
    /// That node was an operation, and has been carried out.
    Applied,
    /// All that one aura of the sight's holder does now, each change in words. `position` is its
    /// place among the auras of those traits.
    Aura {
        traits: u32,
        position: usize,
        changes: Vec<String>,
    },
    /// A change that lasted for some `turns`, in words, ends with this turn.
    Expired {
        change: String,
    },
    /// The `within` of an `at_next` of the sight's holder is over, and its event has not come.
    Lapsed {
        effect: u32,
    },
    /// Each aura that is in force has been told.
    AurasDone,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EffectOwner {
    Ability(u32),
    Mode(u32),
    /// A trigger or an ability that the effect `fire` runs.
    Fired,
}

/// Why a trigger does not fire.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Miss {
    /// It hears only events about its holder, and this one is about another.
    AboutAnother,
    /// It names another stat, zone or phase.
    Narrowed,
    Silenced,
    FaceDown,
    WrongZone,
    SeatIsOut,
    /// Its `per_turn` or `per_match` is used up.
    UsedUp,
    /// Its `of`, its `by` or its `if` is false.
    Condition,
    /// It is a `before` trigger that is running, or has run for this event.
    HasRun,
    /// Too many `before` triggers are running inside each other.
    TooDeep,
    /// The limit of effects or the budget of work is reached.
    Limit,
}
