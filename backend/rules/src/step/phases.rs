//! The schedule of a game with phases: from phase to phase, turn to turn and round to round.

use carom_protocol::{EventKind, LimitKind};

use super::{FullEvent, Resolver};
use crate::{
    Limit, Seat,
    compiled::{Event, Phase, Schedule},
    evaluator::Evaluator,
    limits::MAX_PHASES_IN_A_TURN,
    nodes::{ABSENT, NodeId, Steering},
    state::{
        EventFacts, Exits, NextTurn, NextUp, PhaseList, PhaseState, QueuedTrigger, Scope, Table,
    },
    trace::Note,
    work,
};

impl<'a> Resolver<'a> {
    /// Only code that a game with phases alone can reach may call this, or the next.
    pub(super) fn phases(&mut self) -> &mut PhaseState {
        self.state.phases.as_deref_mut().expect("a game with a schedule has a state of its phases")
    }

    pub(super) fn schedule(&self) -> &'a Schedule {
        self.rules.compiled.schedule.as_ref().expect("only a game with a schedule has phases")
    }

    pub(super) fn is_between_windows(&self) -> bool {
        self.state.phases.as_ref().is_some_and(|phases| phases.window.is_none())
    }

    /// Does the one next thing on the way to an open window.
    pub(super) fn advance(&mut self) {
        if !self.grant_phase_reserve() {
            return;
        }
        self.meter.charge(work::EFFECT);
        self.auras_stale = true;
        if !self.state.stacked_plays().is_empty() {
            return self.advance_stack();
        }
        match self.phases().next_up {
            NextUp::Phase => self.begin_next_phase(),
            NextUp::Seats => self.find_seats(),
            NextUp::Window => self.open_window_or_end_phase(),
            NextUp::Round => {
                self.announce_round(EventKind::RoundStarted, Event::RoundStart);
                self.begin_list(PhaseList::BeforeRound);
            }
            NextUp::Turn => {
                self.give_turn_to_named_seat();
                self.begin_list(PhaseList::Turn);
                self.start_turn();
                // The seat may have been eliminated since its round began.
                self.phases().exits.turn |= self.acting_seats().is_empty();
            }
            NextUp::AfterTurn => self.follow_turn(),
            NextUp::AfterRound => {
                let table = self.table();
                let turn = self.phases().order.first_of_round(table);
                if self.begin_turn(turn) {
                    let phases = self.phases();
                    (phases.round, phases.next_up) = (phases.round + 1, NextUp::Round);
                }
            }
        }
    }

    /// Puts a scenario in the middle of a phase, or at the first of its turn, with no start triggers.
    pub fn resume_in_phase(&mut self, phase: Option<u32>) {
        let Some(schedule) = &self.rules.compiled.schedule else { return };
        let phase = phase.or(schedule.turn.first().copied()).map(|phase| phase as u8);
        self.phases().resume(schedule, phase);
        self.resolve();
    }

    /// Each list has a turn's allowance of plays, so that a round's last turn costs its seat none after it.
    fn begin_list(&mut self, list: PhaseList) {
        self.state.seats.values_mut().for_each(|seat| seat.plays = 0);
        let phases = self.phases();
        phases.exits = Exits::default();
        (phases.list, phases.position, phases.next_up) = (list, 0, NextUp::Phase);
    }

    fn begin_next_phase(&mut self) {
        let (schedule, phases) = (self.schedule(), self.phases());
        let follows =
            phases.phase.take().and_then(|ended| schedule.phases[usize::from(ended)].next);
        let named = phases.exits.go_to.take().or(follows.map(|phase| phase as u8));
        let listed = phases.list.phases(schedule).get(usize::from(phases.position));
        let next = named.or(listed.map(|&phase| phase as u8));
        phases.exits.phase = false;
        let Some(index) = next.filter(|_| !phases.exits.ends_the_phase()) else {
            return self.end_list();
        };
        phases.position = phases.list.position_of(schedule, index).unwrap_or(phases.position);
        phases.phases_begun += 1;
        if phases.phases_begun > MAX_PHASES_IN_A_TURN {
            return self.end_at_limit_of_phases(Limit::Phases);
        }
        let phase = &schedule.phases[usize::from(index)];
        if !self.read_publicly(|evaluator| evaluator.allows(phase.condition)) {
            return;
        }
        let phases = self.phases();
        (phases.phase, phases.next_up) = (Some(index), NextUp::Seats);
        (phases.passed, phases.plays) = Default::default();
        // A draft may take more plays than a turn may.
        if phases.list == PhaseList::Opening {
            self.state.seats.values_mut().for_each(|seat| seat.plays = 0);
        }
        self.announce_phase(EventKind::PhaseStarted, Event::PhaseStart, phase.on_start);
    }

    fn find_seats(&mut self) {
        let who = self.state.running_phase(self.rules).map_or(ABSENT, |phase| phase.who);
        let mut seats = self.read_publicly(|evaluator| evaluator.seats(who));
        // Where all seats share each turn, one that misses it, or has no part in an extra one, sits it out.
        if !self.rules.catalogue().alternate_turns && self.phases().list == PhaseList::Turn {
            seats.retain(|&seat| self.state.seat(seat).acts);
        }
        let phases = self.phases();
        phases.go = seats.first().copied().unwrap_or(phases.active);
        (phases.who, phases.next_up) = (seats.into_iter().collect(), NextUp::Window);
    }

    /// Whether an effect or its `until` has ended the phase.
    pub(super) fn is_cut_short(&mut self, phase: &Phase) -> bool {
        let has_ended = phase.until != ABSENT && self.read_publicly(|it| it.holds(phase.until));
        let exits = &mut self.phases().exits;
        exits.phase |= has_ended;
        exits.ends_the_phase()
    }

    pub(super) fn end_phase(&mut self, phase: &Phase) {
        self.phases().next_up = NextUp::Phase;
        self.announce_phase(EventKind::PhaseEnded, Event::PhaseEnd, phase.on_end);
    }

    pub(super) fn end_at_limit_of_phases(&mut self, limit: Limit) {
        if !self.state.limits_reached.has(limit) {
            self.note_limit_of(limit, None);
        }
        self.emit_limit(LimitKind::Phases);
        self.end_by_score();
    }

    fn end_list(&mut self) {
        let phases = self.phases();
        match phases.list {
            PhaseList::Opening => {
                (phases.phases_begun, phases.next_up) = (0, NextUp::Round);
                self.deal();
            }
            PhaseList::BeforeRound if phases.exits.round => self.begin_list(PhaseList::AfterRound),
            PhaseList::BeforeRound => phases.next_up = NextUp::Turn,
            PhaseList::Turn => {
                phases.next_up = NextUp::AfterTurn;
                self.end_turn();
            }
            PhaseList::AfterRound => {
                phases.next_up = NextUp::AfterRound;
                self.announce_round(EventKind::RoundEnded, Event::RoundEnd);
            }
        }
    }

    fn table(&self) -> Table {
        let (seats, remaining) = (self.state.seats(), self.state.remaining_seats());
        Table { seats, remaining, alternate: self.rules.catalogue().alternate_turns }
    }

    fn follow_turn(&mut self) {
        let table = self.table();
        let phases = self.phases();
        if phases.exits.round {
            phases.order.extra.clear();
        }
        let next = if phases.exits.round { None } else { phases.order.next_in_round(table) };
        match next {
            Some(turn) if self.begin_turn(turn) => self.phases().next_up = NextUp::Turn,
            Some(_) => {}
            None => self.begin_list(PhaseList::AfterRound),
        }
    }

    /// Says whether the match has that turn, or has ended at its turn limit.
    fn begin_turn(&mut self, turn: NextTurn) -> bool {
        if !self.next_turn() {
            return false;
        }
        let phases = self.phases();
        (phases.active, phases.phases_begun) = (turn.active, 0);
        self.state.seats.iter_mut().for_each(|(seat, held)| held.acts = turn.seats.contains(seat));
        true
    }

    /// Lets a `next_turn` from before a round's first turn, as after an auction, say who has that turn.
    fn give_turn_to_named_seat(&mut self) {
        let phases = self.phases();
        if phases.list != PhaseList::BeforeRound {
            return;
        }
        let Some(named) = phases.order.named.take() else { return };
        if self.state.is_eliminated(named) {
            return;
        }
        let phases = self.phases();
        (phases.active, phases.order.last) = (named, named);
        if self.rules.catalogue().alternate_turns {
            self.state.seats.iter_mut().for_each(|(seat, held)| held.acts = seat == named);
        }
    }

    fn announce_phase(&mut self, kind: EventKind, event: Event, effect: NodeId) {
        let (about, active) = (self.phases().phase.unwrap_or(0).into(), self.state.active_seat());
        let cause = self.emit(0, FullEvent { name: about, ..FullEvent::new(kind, active) });
        self.queue_effect(Scope { cause, ..Scope::of_seat(active) }, effect);
        for seat in self.acting_seats() {
            self.queue_triggers(
                cause,
                event,
                EventFacts { about, ..EventFacts::about(seat.into()) },
            );
        }
    }

    fn announce_round(&mut self, kind: EventKind, event: Event) {
        let (amount, active) = (self.phases().round as i32, self.state.active_seat());
        let cause = self.emit(0, FullEvent { amount, ..FullEvent::new(kind, active) });
        for seat in self.state.remaining_seats().round_from(active) {
            self.queue_triggers(cause, event, EventFacts::about(seat.into()));
        }
    }

    /// Queues an effect behind the waiting triggers, without telling viewers that one fired.
    pub(super) fn queue_effect(&mut self, scope: Scope, effect: NodeId) {
        if effect != ABSENT {
            self.trace(&scope, || Note::Queued { effect });
            let queued = QueuedTrigger { scope, effect, announced: false, secret: false };
            self.state.pending.triggers.push_back(queued);
        }
    }

    /// Evaluates what decides which windows open. It must not depend on a secret, which the window
    /// would then give away.
    fn read_publicly<T>(&mut self, read: impl FnOnce(&mut Evaluator) -> T) -> T {
        self.refresh_auras();
        let scope = Scope::of_seat(self.state.active_seat());
        read(&mut Evaluator::public(self.rules, self.state, &scope, self.meter))
    }

    pub(super) fn steer(&mut self, scope: &Scope, steering: Steering) {
        use Steering::*;
        let (holds, seats): (bool, Vec<Seat>) = self.read(scope, |evaluator| match steering {
            EndPhase { condition } | EndTurn { condition } | EndRound { condition } => {
                (evaluator.holds(condition), Vec::new())
            }
            ExtraTurn { seats } | SkipTurn { seats } | NextTurn { seats } | NextToAct { seats } => {
                (true, evaluator.seats(seats))
            }
            GoTo { .. } => (true, Vec::new()),
        });
        let Some(phases) = &mut self.state.phases else { return };
        let first = seats.first().copied();
        match steering {
            EndPhase { .. } => phases.exits.phase |= holds,
            EndTurn { .. } => phases.exits.turn |= holds,
            EndRound { .. } => phases.exits.round |= holds,
            GoTo { phase } => phases.exits.go_to = Some(phase),
            ExtraTurn { .. } => {
                seats.into_iter().for_each(|seat| phases.order.give_extra_turn(seat))
            }
            SkipTurn { .. } => {
                seats.into_iter().for_each(|seat| phases.order.take_a_turn_from(seat))
            }
            NextTurn { .. } => phases.order.named = first.or(phases.order.named),
            NextToAct { .. } => phases.named_go = first.or(phases.named_go),
        }
    }
}
