//! Plays one case through the turn flow that a live match uses.

use std::collections::BTreeMap;

use carom_protocol::{self as wire, RejectionCode};
use carom_rules::{
    Engine, Meter, Rejection, Ruleset, Seat, SeatSet, Setup,
    turn_flow::{Awaiting, CommandKey, StepRequest, TurnFlow},
};

use super::{
    CaseResult, Failures, Game, TraceKind, commands, explain, observer::Observer, position,
};
use crate::{
    compiled_case::{
        Attempt, Case, CaseAction, CasePass, CasePlay, CaseStart, Pick, rejection_name,
    },
    errors::Span,
};

const NO_CHOICE: &str = "expected a choice to be open, but none is";

/// Also returns the match as the case left it, if it could be set up.
pub(super) fn run(
    game: &Game,
    engine: Engine,
    case: &Case,
    is_traced: bool,
) -> (CaseResult, Option<TurnFlow>) {
    let (rules, observer) = (&game.rules, Observer::new(game, case, is_traced));
    let heading = if case.start.decks.is_empty() { "the set-up" } else { "the deal" };
    observer.record(|trace| trace.begin_step(heading.to_owned(), Some(case.at)));
    let setup = setup(&case.start, engine);
    let started =
        observer.watch(|it| TurnFlow::start_traced(rules, &setup, &Meter::unlimited(), it));
    let (failures, flow) = match started {
        Err(cause) => (vec![(case.at, cause.to_string())], None),
        Ok(flow) => {
            let plays = BTreeMap::new();
            let mut runner = CaseRunner { game, rules, observer: &observer, flow, plays };
            (runner.run_case(case).err().unwrap_or_default(), Some(runner.flow))
        }
    };
    let state = flow.as_ref().map(TurnFlow::state);
    let has_ended = state.is_some_and(|state| state.outcome().is_some());
    let failed_in = state.filter(|_| !failures.is_empty());
    let result = CaseResult {
        name: case.name.clone(),
        failures: failures.iter().map(|(at, text)| game.report.locate(*at, text, &None)).collect(),
        position: failed_in.map(|state| position::lines(rules, state)).unwrap_or_default(),
        trace: observer.into_trace(if has_ended {
            "the match has ended"
        } else {
            "a choice is open"
        }),
        limits_reached: state.map(|state| *state.limits_reached()).unwrap_or_default(),
    };
    (result, flow)
}

fn setup(start: &CaseStart, engine: Engine) -> Setup {
    let mut seed = [0; 32];
    seed[..4].copy_from_slice(&start.seed.to_le_bytes());
    Setup {
        engine_version: engine.version(),
        seed,
        decks: start.decks.clone(),
        scenario: Some(start.scenario.clone()),
        format: start.format.clone(),
        ..Setup::default()
    }
}

struct CaseRunner<'a, 'o> {
    game: &'a Game,
    rules: &'a Ruleset,
    observer: &'o Observer<'a>,
    flow: TurnFlow,
    /// Each admitted play as the case wrote it, to be held against what becomes of it.
    plays: BTreeMap<CommandKey, (Span, &'a CasePlay)>,
}

impl<'a> CaseRunner<'a, '_> {
    fn run_case(&mut self, case: &'a Case) -> Result<(), Failures> {
        self.observer.record(|trace| {
            self.flow.state().with_sight(self.rules, Seat::default(), 0, |it| trace.list_cards(it))
        });
        for (at, action) in &case.actions {
            // Plays in a row are one secret plan. It runs here, before the turn's end, so that a
            // case can check the board or answer a choice and then go on in the same turn.
            let leaves_plan = match action {
                CaseAction::Play(_)
                | CaseAction::Pass(_)
                | CaseAction::PassAll
                | CaseAction::Concede(_)
                | CaseAction::May(_) => true,
                CaseAction::EndTurn => self.flow.state().has_phases(),
                _ => false,
            };
            if !leaves_plan {
                self.run_plans()?;
            }
            self.trace_step(*at, action);
            self.run_action(*at, action)?;
        }
        self.run_plans()?;

        // A play that still waits behind a choice has neither run nor fizzled.
        let must_fizzle = |it: &CaseAction| matches!(it, CaseAction::Play(play) if play.fizzles);
        match case.actions.iter().rfind(|(_, action)| must_fizzle(action)) {
            Some((at, _)) if self.flow.is_choice_open() => Err(vec![(
                *at,
                "the case ends with a choice open, so this may not have run".into(),
            )]),
            _ => Ok(()),
        }
    }

    fn run_plans(&mut self) -> Result<(), Failures> {
        let step = self.flow.early_plan_step(self.rules);
        if step.is_some() {
            self.observer
                .record(|trace| trace.begin_step("the planned plays run".to_owned(), None));
        }
        self.run_step(step)
    }

    /// Heads a part of the trace with the step as it was written, unless the step only looks at the match.
    fn trace_step(&self, at: Span, action: &CaseAction) {
        use CaseAction::*;
        if matches!(action, Expect(_) | Events(_) | Views(_) | Winner(_) | Ranks(_)) {
            return;
        }
        self.observer.record(|trace| {
            let written = self.game.report.locate(at, "", &None);
            let lead = if matches!(action, May(_)) { "try " } else { "" };
            trace.begin_step(format!("{lead}{}", &written.snippet[written.marked]), Some(at));
        });
    }

    fn run_action(&mut self, at: Span, action: &'a CaseAction) -> Result<(), Failures> {
        let here = |message: String| vec![(at, message)];
        match action {
            CaseAction::Play(play) => self.play(at, play).map_err(here)?,
            CaseAction::EndTurn => return self.end_turn(at),
            CaseAction::PassAll => self.pass_all().map_err(here)?,
            CaseAction::Pass(pass) => self.pass(*pass).map_err(here)?,
            CaseAction::May(attempt) => return self.attempt(attempt).map_err(here),
            CaseAction::Pick { seat, picks } => self.pick(*seat, picks).map_err(here)?,
            CaseAction::Timeout if self.flow.is_choice_open() || self.flow.state().has_phases() => {
                let step = self.flow.timeout_step(self.rules);
                self.run_step(Some(step.ok_or_else(|| here("the match has ended".to_owned()))?))?
            }
            CaseAction::Timeout => return Err(here(NO_CHOICE.to_owned())),
            CaseAction::Concede(seat) => self.concede(*seat).map_err(here)?,
            CaseAction::Ranks(ranks) => {
                explain::check_ranks(self.flow.state(), ranks).map_err(here)?
            }
            CaseAction::Expect(expectations) => {
                fail_if_any(expectations.iter().filter_map(|it| {
                    Some((it.at, explain::why_false(self.rules, self.flow.state(), it)?))
                }))?
            }
            CaseAction::Views(checks) => fail_if_any(checks.iter().filter_map(|it| {
                Some((it.at, explain::why_not_seen(self.rules, self.flow.state(), it)?))
            }))?,
            CaseAction::Events(check) => fail_if_any(self.observer.event_failures(check))?,
            CaseAction::Winner(winner) => {
                explain::check_winner(self.flow.state(), *winner).map_err(here)?
            }
        }
        self.run_due_steps()
    }

    /// Runs the step that is due. In a game with phases a second may follow, as when an answer ends
    /// a play that used up its seat's go.
    fn run_due_steps(&mut self) -> Result<(), Failures> {
        self.run_step(self.flow.due_step_untimed(self.rules))?;
        if self.flow.state().has_phases() {
            self.run_step(self.flow.due_step_untimed(self.rules))?;
        }
        Ok(())
    }

    /// Runs the step if there is one, and fails at the first play that did not go as written.
    fn run_step(&mut self, request: Option<StepRequest>) -> Result<(), Failures> {
        let Some(request) = request else { return Ok(()) };
        let meter = Meter::unlimited();
        let output =
            self.observer.watch(|it| self.flow.run_traced(self.rules, &request, &meter, it));
        let output = output.expect("the flow's own step fits");
        let mut fates: Vec<_> =
            output.step.commands.iter().map(|it| (it.seat, it.sequence_id, it.fizzled)).collect();
        // The plan of a seat that is out never reaches the rules.
        for (seat, resolved) in output.resolved.iter() {
            if self.flow.state().is_eliminated(seat) {
                fates.extend(resolved.iter().map(|it| (seat, it.sequence_id, it.fizzled)));
            }
        }
        self.observer.record(|trace| {
            if let Some((ending, _)) = explain::ending(self.flow.state()) {
                trace.say(TraceKind::Event, format!("the match ends in {ending}"), None);
            }
        });
        for (seat, sequence_id, fizzled) in fates {
            let Some((at, written)) = self.plays.get(&CommandKey { seat, sequence_id }) else {
                continue;
            };
            if fizzled {
                let text =
                    format!("a play of seat {} fizzles: it is no longer legal", seat.number());
                self.observer.record(|trace| trace.say(TraceKind::Skipped, text, Some(*at)));
            }
            let message = match (written.fizzles, fizzled) {
                (false, true) => "this fizzled: it was no longer legal when its time came",
                (true, false) => "expected this to fizzle, but it ran",
                _ => continue,
            };
            return Err(vec![(*at, message.to_owned())]);
        }
        Ok(())
    }

    fn play(&mut self, at: Span, written: &'a CasePlay) -> Result<(), String> {
        let seat = named_or_first(written.seat, self.flow.acting_seats());
        let play = commands::play(self.rules, &self.flow, seat, written)?;
        let rejection = self.flow.admit_untimed(self.rules, seat, &play.into()).err();
        if rejection.is_none() {
            let sequence_id = self.flow.command_counts()[seat];
            self.plays.insert(CommandKey { seat, sequence_id }, (at, written));
        }
        self.check_play(seat, &play, written.rejected, rejection)
    }

    fn check_play(
        &self,
        seat: Seat,
        play: &wire::Play,
        expected: Option<RejectionCode>,
        mut rejection: Option<Rejection>,
    ) -> Result<(), String> {
        // While a choice is open, a case may always give `choice_open` as the reason. A live match
        // names `not_your_turn` or `turn_ended` if that holds too, but case files rely on this.
        if rejection.as_ref().map(|it| it.code) != expected && self.flow.is_choice_open() {
            rejection = Some(RejectionCode::ChoiceOpen.into());
        }
        if let Some(rejection) = &rejection {
            self.observer.record(|trace| {
                let state = self.flow.state();
                state.with_sight(self.rules, seat, play.entity, |it| {
                    trace.reject(it, play, rejection)
                })
            });
        }
        check_verdict("this", expected, rejection.as_ref())
    }

    /// Judges a command on a copy of the match.
    fn attempt(&self, attempt: &Attempt) -> Result<(), String> {
        let (rules, mut copy) = (self.rules, self.flow.clone());
        match attempt {
            Attempt::Pass(pass) => try_pass(rules, &mut copy, *pass),
            Attempt::Play(written) => {
                let seat = named_or_first(written.seat, copy.acting_seats());
                let play = commands::any_such_play(rules, &copy, seat, written)?;
                let rejection = copy.admit_untimed(rules, seat, &play.into()).err();
                self.check_play(seat, &play, written.rejected, rejection)
            }
        }
    }

    /// Passes in each window until the turn is over, or until a choice opens.
    fn end_turn(&mut self, at: Span) -> Result<(), Failures> {
        let turn = self.flow.state().turn();
        // Passes alone end each phase, and the rules limit the phases of a turn.
        loop {
            let window = self.flow.state().window();
            self.pass_all().map_err(|message| vec![(at, message)])?;
            self.run_due_steps()?;
            let state = self.flow.state();
            let goes_on = state.turn() == turn && state.window() != window;
            if !goes_on || !matches!(self.flow.awaiting(), Awaiting::Plays(_)) {
                return Ok(());
            }
        }
    }

    /// Passes for every seat that the open window waits for.
    fn pass_all(&mut self) -> Result<(), String> {
        match self.flow.awaiting() {
            Awaiting::Nothing => Err("the match has ended, so no turn can".to_owned()),
            Awaiting::Answers(_) => {
                Err("a choice is open; answer it first, with `pick` or \"timeout\"".to_owned())
            }
            Awaiting::Plays(seats) => {
                seats.iter().try_for_each(|seat| self.pass(CasePass { seat, rejected: None }))
            }
        }
    }

    fn pass(&mut self, pass: CasePass) -> Result<(), String> {
        try_pass(self.rules, &mut self.flow, pass)
    }

    fn concede(&mut self, seat: Seat) -> Result<(), String> {
        let rejection = self.flow.admit_untimed(self.rules, seat, &wire::Concede {}.into()).err();
        check_verdict(
            &format!("the concession of seat {}", seat.number()),
            None,
            rejection.as_ref(),
        )
    }

    fn pick(&mut self, seat: Option<Seat>, picks: &[Pick]) -> Result<(), String> {
        let rules = self.rules;
        let seat = named_or_first(seat, self.flow.awaiting().seats());
        let choice = self.flow.options(rules, seat).choice.ok_or(NO_CHOICE)?;
        if let Some(answer) = commands::answer(rules, self.flow.state(), seat, &choice, picks)
            && self.flow.admit_untimed(rules, seat, &answer.into()).is_ok()
        {
            return Ok(());
        }
        let offered = explain::candidates(rules, choice.candidates.iter().copied());
        let wire::Choice { min_picks, max_picks, .. } = choice;
        Err(format!(
            "this does not fit the choice, which is of {min_picks} to {max_picks} among {offered}"
        ))
    }
}

fn try_pass(rules: &Ruleset, flow: &mut TurnFlow, pass: CasePass) -> Result<(), String> {
    let rejection = flow.admit_untimed(rules, pass.seat, &wire::EndTurn {}.into()).err();
    let what = format!("the pass of seat {}", pass.seat.number());
    check_verdict(&what, pass.rejected, rejection.as_ref())
}

fn fail_if_any(failures: impl IntoIterator<Item = (Span, String)>) -> Result<(), Failures> {
    let failures: Failures = failures.into_iter().collect();
    if failures.is_empty() { Ok(()) } else { Err(failures) }
}

fn named_or_first(named: Option<Seat>, seats: SeatSet) -> Seat {
    named.or(seats.iter().next()).unwrap_or_default()
}

fn check_verdict(
    what: &str,
    expected: Option<RejectionCode>,
    rejection: Option<&Rejection>,
) -> Result<(), String> {
    let actual = rejection.map(|it| it.code);
    if actual == expected {
        return Ok(());
    }
    let why = rejection.map_or(String::new(), |it| format!(". {it}"));
    Err(format!("expected {what} to be {}, but it was {}{why}", verdict(expected), verdict(actual)))
}

fn verdict(rejection: Option<RejectionCode>) -> String {
    rejection.map_or("accepted".into(), |code| format!("rejected as `{}`", rejection_name(code)))
}
