//! Opening and closing the windows in which seats act.

use carom_protocol::{EventKind, Policy};

use super::{FullEvent, Resolver};
use crate::{
    Limit, Seat, SeatSet,
    compiled::Phase,
    limits::MAX_WINDOWS,
    nodes::ABSENT,
    options::first_play,
    state::{NextUp, Scope, TurnAction, Window},
};

impl Resolver<'_> {
    pub(super) fn open_window_or_end_phase(&mut self) {
        let Some(phase) = self.state.running_phase(self.rules) else {
            self.phases().next_up = NextUp::Phase;
            return;
        };
        let seats = if self.is_cut_short(phase) { SeatSet::EMPTY } else { self.next_seats(phase) };
        if seats.is_empty() {
            self.end_phase(phase);
        } else {
            self.open_window(Window { seats, ..Window::default() });
        }
    }

    /// The seats of the phase's next window. There are none once all have passed or made their plays.
    fn next_seats(&mut self, phase: &Phase) -> SeatSet {
        let remaining = self.state.remaining_seats();
        let phases = self.phases();
        if phase.policy() == Policy::Rotation {
            phases.go = phases.named_go.take().unwrap_or(phases.go);
        }
        let is_left = |&seat: &Seat| {
            phases.who.contains(seat)
                && !phases.passed.contains(seat)
                && !phases.is_out_of_plays(phase, seat, 0)
        };
        let at_once = if phase.policy() == Policy::Together { usize::MAX } else { 1 };
        remaining.round_from(phases.go).filter(is_left).take(at_once).collect()
    }

    /// Opens a window, unless the ruleset lets all of its seats pass at once for want of a play.
    pub(super) fn open_window(&mut self, window: Window) {
        self.phases().window = Some(window);
        let seats = self.seats_to_wait_for(window);
        if seats.is_empty() {
            return self.close_window(true);
        }
        if self.phases().window_id == MAX_WINDOWS {
            return self.end_at_limit_of_phases(Limit::Windows);
        }
        let phases = self.phases();
        window
            .seats
            .iter()
            .filter(|&seat| !seats.contains(seat))
            .for_each(|idle| phases.passed.insert(idle));
        (phases.window, phases.window_id) =
            (Some(Window { seats, ..window }), phases.window_id + 1);
    }

    fn seats_to_wait_for(&mut self, window: Window) -> SeatSet {
        let skips_idle = self.state.window_rules(self.rules).is_some_and(|rules| rules.skip_idle);
        if !skips_idle || self.is_out_of_work() {
            return window.seats;
        }
        self.refresh_auras();
        window
            .seats
            .iter()
            .filter(|&seat| self.state.has_open_play(self.rules, seat, self.meter))
            .collect()
    }

    /// Notes a play in one of the phase's own windows. In a rotation, even a free one undoes the passes.
    pub(super) fn count_play(&mut self, seat: Seat, is_free: bool) {
        let Some((_, phase)) = self.state.window_phase(self.rules) else { return };
        let phases = self.phases();
        if phase.policy() == Policy::Rotation && !phase.passes_last {
            phases.passed = SeatSet::EMPTY;
        }
        if !is_free && let Some(window) = &mut phases.window {
            window.has_play = true;
            phases.plays[seat.index()] += 1;
        }
    }

    /// Has the window looked at once the play has resolved. A secret window runs all of its plays.
    pub(super) fn review_window_later(&mut self) {
        let is_real = self.state.phases.as_ref().is_some_and(|phases| !phases.is_imagined);
        if is_real && !self.state.plans_in_secret(self.rules) {
            self.state.pending.turn_actions.push_front(TurnAction::ReviewWindow);
        }
    }

    pub(super) fn review_window(&mut self) {
        let Some(window) = self.phases().window else { return };
        let is_over = match self.state.window_phase(self.rules) {
            Some((_, phase)) => {
                self.is_cut_short(phase)
                    || window.seats.iter().all(|seat| self.state.is_done_after(self.rules, seat, 0))
            }
            None => self.state.stacked_plays().is_empty(),
        };
        if is_over || window.has_stacked {
            self.close_window(false);
        } else if self.seats_to_wait_for(window).is_empty() {
            self.close_window(true);
        }
    }

    /// Every seat of the window has passed or run out of time. A play that one of them owes is made
    /// first, and the pass then comes round again.
    pub(super) fn pass(&mut self) {
        if let Some((_, phase)) = self.state.window_phase(self.rules)
            && !phase.secret
            && self.is_cut_short(phase)
        {
            return self.close_window(true);
        }
        let (window, seats) = (self.state.window(), self.phases().window.unwrap_or_default().seats);
        let mut seats = seats.round_from(self.phases().go);
        let owed = seats.find_map(|seat| {
            Some((seat, self.state.owed_play(self.rules, seat, &[], self.meter)?))
        });
        let Some((seat, option)) = owed else { return self.close_window(true) };
        self.state.pending.turn_actions.push_front(TurnAction::EndTurn { window });

        let default = self.state.running_phase(self.rules).map_or(ABSENT, |phase| phase.default);
        if default != ABSENT || !self.play(seat, &first_play(self.rules.catalogue(), &option)) {
            self.count_play(seat, false);
            self.state.seat_mut(seat).plays += 1;
            self.queue_effect(Scope::of_seat(seat), default);
        }
    }

    /// `by_pass` is false if a play closes the window, and its seats have not passed.
    pub(super) fn close_window(&mut self, by_pass: bool) {
        let (phase, all) = (self.state.running_phase(self.rules), self.state.seats());
        let phases = self.phases();
        let (Some(window), Some(phase)) = (phases.window.take(), phase) else { return };
        if !window.is_response && phase.policy() != Policy::Rotation {
            if by_pass {
                phases.passed = phases.passed.union(window.seats);
            }
            return;
        }
        let Some(seat) = window.seats.single() else { return };
        let next = all.after(seat).unwrap_or(seat);
        if window.has_play {
            phases.go = next;
        } else if by_pass && !window.has_stacked {
            let (passed, go) = if window.is_response {
                (&mut phases.stack.passed, &mut phases.stack.go)
            } else {
                (&mut phases.passed, &mut phases.go)
            };
            (*passed, *go) = (passed.with(seat), next);
            self.emit(0, FullEvent::new(EventKind::Passed, seat));
        }
    }
}
