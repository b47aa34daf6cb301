//! Plays an imagined match. This is the turn flow without its checks, numbers and results, which a
//! search cannot afford: every step runs the rules' own code.

use carom_protocol as wire;

use crate::{Input, Meter, Ruleset, Seat, SeatSet, State, step_metered, work};

/// How many passes and default answers [`ImaginedMatch::idle_until`] makes at most.
const MAX_IDLE_STEPS: usize = 64;
/// The work of a step besides what the rules charge for it.
const STEP_WORK: u64 = 40;

#[derive(Clone)]
pub struct ImaginedMatch<'a> {
    pub(super) rules: &'a Ruleset,
    pub(super) state: State,
    /// The latest arrival of a card when the match was imagined.
    pub(super) first_arrivals: u32,
    /// The plays that were planned in secret and have not run.
    plans: Vec<(Seat, wire::Play)>,
    /// The seats that have passed in this turn or window.
    ended: SeatSet,
}

impl<'a> ImaginedMatch<'a> {
    pub(super) fn new(rules: &'a Ruleset, state: State, plans: Vec<(Seat, wire::Play)>) -> Self {
        Self { rules, first_arrivals: state.arrivals, state, plans, ended: SeatSet::EMPTY }
    }

    pub fn rules(&self) -> &'a Ruleset {
        self.rules
    }

    pub fn state(&self) -> &State {
        &self.state
    }

    /// A clone, whose work is charged.
    pub fn copy(&self, meter: &Meter) -> Self {
        meter.charge(STEP_WORK + work::each(self.state.entities.len(), 1) / 2);
        self.clone()
    }

    /// The seats from which the match needs a command.
    pub fn awaited(&self) -> SeatSet {
        let choosing = self.state.choosing_seats();
        if choosing.is_empty() { self.state.acting().minus(self.ended) } else { choosing }
    }

    /// What the seat may do next, once its plan is paid for.
    pub fn options(&self, seat: Seat, meter: &Meter) -> wire::Options {
        self.state.measured_options(self.rules, seat, &self.plan(seat), meter).0
    }

    pub fn allows(&self, seat: Seat, play: &wire::Play, meter: &Meter) -> bool {
        self.state.legal(self.rules, seat, &self.plan(seat), play, meter).is_ok()
    }

    /// Makes a play, or plans it if plays are now planned in secret. Says whether it did not fizzle.
    pub fn play(&mut self, seat: Seat, play: wire::Play, meter: &Meter) -> bool {
        if self.state.plans_in_secret(self.rules) {
            self.plans.push((seat, play));
            return true;
        }
        self.run(&[Input::Play { seat, sequence_id: 0, play }], meter)
    }

    /// Ends the seat's turn, or its part in the window. The rules make any play that it owes.
    pub fn pass(&mut self, seat: Seat, meter: &Meter) {
        self.ended.insert(seat);
        if self.awaited().is_empty() {
            let mut inputs = self.take_plans(meter);
            inputs.push(Input::EndTurn);
            self.run(&inputs, meter);
        }
    }

    /// Answers the seat's choice with these picks or, if there are none or they do not fit, its default.
    pub fn answer(&mut self, seat: Seat, picks: Option<&[u32]>, meter: &Meter) {
        let choice = self.state.choice(seat).unwrap_or(0);
        let answer = picks.map(|picks| wire::Answer { choice, picks: picks.to_vec() });
        let input = match answer {
            Some(answer) if self.state.check_answer(self.rules, seat, &answer).is_ok() => {
                Input::Answer { seat, sequence_id: 0, answer }
            }
            _ => Input::DefaultAnswer { seat },
        };
        self.run(&[input], meter);
    }

    /// The match as it would be if no other seat did anything: their plans are dropped and this seat's
    /// has run. From here on, [`Self::play_at_once`] shows what one more play would do.
    pub fn unopposed(&self, seat: Seat, meter: &Meter) -> Self {
        let mut alone = self.copy(meter);
        if let Some(phases) = &mut alone.state.phases {
            phases.is_imagined = true;
        }
        for (_, play) in std::mem::take(&mut alone.plans).into_iter().filter(|it| it.0 == seat) {
            alone.play_at_once(seat, play, meter);
        }
        alone
    }

    /// Makes a play without planning it, and gives each choice that it opens the default answer.
    pub fn play_at_once(&mut self, seat: Seat, play: wire::Play, meter: &Meter) -> bool {
        let has_run = self.run(&[Input::Play { seat, sequence_id: 0, play }], meter);
        while self.answer_by_default(meter) && !meter.is_exhausted() {}
        has_run
    }

    /// Lets every seat pass, and every choice take its default, until this turn has begun.
    pub fn idle_until(&mut self, turn: u32, meter: &Meter) {
        for _ in 0..MAX_IDLE_STEPS {
            if self.state.outcome.is_some() || meter.is_exhausted() {
                break;
            }
            if self.answer_by_default(meter) {
                continue;
            }
            if self.state.turn >= turn {
                break;
            }
            self.run(&[Input::EndTurn], meter);
        }
    }

    /// Says whether a choice was open.
    fn answer_by_default(&mut self, meter: &Meter) -> bool {
        let choosing = self.state.choosing_seats().iter().next();
        choosing.inspect(|&seat| self.answer(seat, None, meter)).is_some()
    }

    fn plan(&self, seat: Seat) -> Vec<wire::Play> {
        self.plans.iter().filter(|(owner, _)| *owner == seat).map(|&(_, play)| play).collect()
    }

    /// The plans in the order in which they run: by rank, and then as if the seats had sent one play
    /// each in turn.
    fn take_plans(&mut self, meter: &Meter) -> Vec<Input> {
        let seats = self.state.seats().round_from(self.state.active_seat());
        let mut ordered = Vec::with_capacity(self.plans.len());
        for (priority, seat) in seats.enumerate() {
            for (sent, play) in self.plan(seat).into_iter().enumerate() {
                let rank = self.state.rank_metered(self.rules, seat, &play, meter);
                ordered.push(((rank, sent, priority), Input::Play { seat, sequence_id: 0, play }));
            }
        }
        self.plans.clear();
        ordered.sort_by_key(|&(order, _)| order);
        ordered.into_iter().map(|(_, input)| input).collect()
    }

    /// Says whether nothing fizzled.
    fn run(&mut self, inputs: &[Input], meter: &Meter) -> bool {
        let before = (self.state.turn, self.state.window());
        meter.charge(STEP_WORK);
        let step = step_metered(self.rules, &mut self.state, inputs, meter);
        if (self.state.turn, self.state.window()) != before {
            self.ended = SeatSet::EMPTY;
            self.plans.clear();
        }
        step.commands.iter().all(|fate| !fate.fizzled)
    }
}
