//! Where a game with phases stands: its phase, its window and its stack.

use carom_protocol::Policy;

use super::{EntityId, Scope, State, TurnOrder};
use crate::{
    Ruleset, Seat, SeatSet,
    compiled::{Phase, Schedule, WindowRules},
    limits::MAX_SEATS,
    nodes::CardId,
};

/// A whole clock, in thousandths.
const FULL_CLOCK: u32 = 1_000;

#[derive(Clone, Debug, Default)]
pub(crate) struct PhaseState {
    /// The id of the open window, or else of the last one.
    pub window_id: u32,
    pub window: Option<Window>,
    /// What happens once no window is open and the stack is empty.
    pub next_up: NextUp,
    pub round: u32,
    /// The seat whose turn it is.
    pub active: Seat,
    pub order: TurnOrder,
    pub list: PhaseList,
    /// How many of the list's phases are behind.
    pub position: u8,
    /// The running phase. It runs from its start triggers to its end triggers.
    pub phase: Option<u8>,
    /// How many phases this turn has begun or left out.
    pub phases_begun: u32,
    pub exits: Exits,
    /// The seats that act in the phase.
    pub who: SeatSet,
    /// The seat from which the search for the next to act goes round the table.
    pub go: Seat,
    /// The seat that `next_to_act` has named.
    pub named_go: Option<Seat>,
    pub passed: SeatSet,
    /// Each seat's plays in the phase, without free ones and responses.
    pub plays: [u32; MAX_SEATS],
    pub stack: PlayStack,
    /// Whether the state was made from a view, to try plays on. Those then skip the stack, and close
    /// no window.
    pub is_imagined: bool,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Window {
    pub seats: SeatSet,
    pub is_response: bool,
    /// Whether a play has been counted towards the phase.
    pub has_play: bool,
    /// Whether a play has gone on the stack.
    pub has_stacked: bool,
}

/// The next thing that the schedule does. Each is a turn action of its own.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum NextUp {
    /// Begins the list's next phase, or ends the list.
    #[default]
    Phase = 0,
    /// Reads who acts in the phase, now that its start triggers have run.
    Seats = 1,
    /// Opens the phase's next window, or ends the phase.
    Window = 2,
    Round = 3,
    Turn = 4,
    /// Goes on to the round's next turn, or to its last phases.
    AfterTurn = 5,
    AfterRound = 6,
}

/// The lists of a [`Schedule`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum PhaseList {
    #[default]
    Opening = 0,
    BeforeRound = 1,
    Turn = 2,
    AfterRound = 3,
}

impl PhaseList {
    pub const ALL: [Self; 4] = [Self::Opening, Self::BeforeRound, Self::Turn, Self::AfterRound];

    pub fn phases(self, schedule: &Schedule) -> &[u32] {
        match self {
            Self::Opening => &schedule.opening,
            Self::BeforeRound => &schedule.before_round,
            Self::Turn => &schedule.turn,
            Self::AfterRound => &schedule.after_round,
        }
    }

    /// The value of [`PhaseState::position`] while this phase of the list runs.
    pub fn position_of(self, schedule: &Schedule, phase: u8) -> Option<u8> {
        let index = self.phases(schedule).iter().position(|&listed| listed == u32::from(phase))?;
        Some(index as u8 + 1)
    }
}

/// What effects have asked to end, and where to go then.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Exits {
    pub phase: bool,
    pub turn: bool,
    pub round: bool,
    pub go_to: Option<u8>,
}

impl Exits {
    pub fn ends_the_phase(self) -> bool {
        self.phase || self.turn || self.round || self.go_to.is_some()
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct PlayStack {
    /// The top is last.
    pub plays: Vec<StackedPlay>,
    /// The seats that have passed on the top play.
    pub passed: SeatSet,
    /// As [`PhaseState::go`], for responses.
    pub go: Seat,
}

/// A play that has been paid for, and waits.
#[derive(Clone, Debug)]
pub(crate) struct StackedPlay {
    /// The entity in the stack's zone: the card, or one that stands in for the ability.
    pub entity: EntityId,
    pub ability: Option<u32>,
    /// The card that was played, or that had the ability.
    pub card: Option<CardId>,
    /// A target that has changed its zone since the play is taken out of this.
    pub scope: Scope,
    pub had_targets: bool,
}

impl PhaseState {
    /// Whether the seat has made as many plays as the phase allows.
    pub fn is_out_of_plays(&self, phase: &Phase, seat: Seat, planned: u32) -> bool {
        phase.plays != 0 && self.plays[seat.index()] + planned >= phase.plays
    }

    /// Puts the match in the middle of a phase, as a scenario or a view has it.
    pub fn resume(&mut self, schedule: &Schedule, phase: Option<u8>) {
        let listed = |list: PhaseList| Some((list, list.position_of(schedule, phase?)?));
        let unlisted = (PhaseList::Turn, u8::from(phase.is_some()));
        (self.list, self.position) =
            PhaseList::ALL.into_iter().find_map(listed).unwrap_or(unlisted);
        self.phase = phase;
        self.next_up = if phase.is_some() { NextUp::Seats } else { NextUp::Phase };
    }
}

impl State {
    pub fn has_phases(&self) -> bool {
        self.phases.is_some()
    }

    /// The id of the open window, or else of the last one. It is 0 in a game with no phases.
    pub fn window(&self) -> u32 {
        self.phases.as_ref().map_or(0, |phases| phases.window_id)
    }

    /// The open window's clock, in thousandths of the match's `turn_ms`.
    pub fn clock_share(&self, rules: &Ruleset) -> u32 {
        self.window_rules(rules).map_or(FULL_CLOCK, |window| window.clock)
    }

    /// Whether plays are now planned in secret, and run when the turn or the window ends.
    pub fn plans_in_secret(&self, rules: &Ruleset) -> bool {
        if self.has_phases() {
            self.window_phase(rules).is_some_and(|(_, phase)| phase.secret)
        } else {
            rules.catalogue().secret_planning
        }
    }

    /// What a play or a pass is for: the window or, in a game with no phases, the turn.
    pub(crate) fn window_or_turn(&self) -> u32 {
        self.phases.as_ref().map_or(self.turn, |phases| phases.window_id)
    }

    /// Whether a play or a pass for that value of [`Self::window_or_turn`] can still run.
    pub(crate) fn is_open(&self, window: u32) -> bool {
        window == self.window_or_turn() && self.phases.as_ref().is_none_or(|it| it.window.is_some())
    }

    pub(crate) fn running_phase<'r>(&self, rules: &'r Ruleset) -> Option<&'r Phase> {
        let phase = self.phases.as_ref()?.phase?;
        Some(&rules.compiled.schedule.as_ref()?.phases[usize::from(phase)])
    }

    /// The running phase, if one of its own windows is open and not one for responses.
    pub(crate) fn window_phase<'r>(&self, rules: &'r Ruleset) -> Option<(&PhaseState, &'r Phase)> {
        let phases = self.phases.as_deref()?;
        if phases.window?.is_response {
            return None;
        }
        Some((phases, self.running_phase(rules)?))
    }

    /// What the open window allows.
    pub(crate) fn window_rules<'r>(&self, rules: &'r Ruleset) -> Option<&'r WindowRules> {
        if self.phases.as_ref()?.window?.is_response {
            Some(&rules.compiled.schedule.as_ref()?.stack.as_ref()?.window)
        } else {
            Some(&self.running_phase(rules)?.window)
        }
    }

    /// Whether the seat's part in the window is over after `planned` more plays that are not free.
    pub(crate) fn is_done_after(&self, rules: &Ruleset, seat: Seat, planned: u32) -> bool {
        self.window_phase(rules).is_some_and(|(phases, phase)| {
            let has_played = planned > 0 || phases.window.is_some_and(|window| window.has_play);
            (phase.policy() == Policy::Rotation && has_played)
                || phases.is_out_of_plays(phase, seat, planned)
        })
    }

    /// Whether the window wants another play of the seat after `planned` more, if it has one open.
    pub(crate) fn owes_play_after(&self, rules: &Ruleset, seat: Seat, planned: u32) -> bool {
        self.window_phase(rules).is_some_and(|(phases, phase)| {
            let wants_more = phase.policy() == Policy::Rotation
                || phases.plays[seat.index()] + planned < phase.plays.max(1);
            phase.must_play && wants_more && !self.is_done_after(rules, seat, planned)
        })
    }

    pub(crate) fn has_passed(&self, seat: Seat) -> bool {
        self.phases.as_ref().is_some_and(|phases| phases.passed.contains(seat))
    }

    /// The plays on the stack, with the top last.
    pub(crate) fn stacked_plays(&self) -> &[StackedPlay] {
        self.phases.as_ref().map_or(&[], |phases| &phases.stack.plays)
    }

    pub(crate) fn stacked_play(&self, id: EntityId) -> Option<&StackedPlay> {
        self.stacked_plays().iter().find(|play| play.entity == id)
    }

    pub(crate) fn is_stacked_ability(&self, id: EntityId) -> bool {
        self.stacked_play(id).is_some_and(|play| play.ability.is_some())
    }

    /// Takes an entity that changes its zone off the stack, and out of the targets of what waits there.
    pub(crate) fn drop_from_stack(&mut self, id: EntityId) {
        let Some(phases) = &mut self.phases else { return };
        phases.stack.plays.retain(|play| play.entity != id);
        for play in &mut phases.stack.plays {
            play.scope.targets_mut().for_each(|target| _ = target.take_if(|target| *target == id));
        }
    }
}
