//! Plays one case through the turn flow that a live match uses.

use std::collections::BTreeMap;

use carom_protocol::{self as wire, RejectionCode};
use carom_rules::{
    Engine, Rejection, Ruleset, Seat, SeatSet, Setup,
    turn_flow::{Awaiting, CommandKey, StepRequest, TurnFlow},
};

use super::{CaseResult, commands, explain, position};
use crate::{
    compiled_case::{Case, CaseAction, CasePlay, Expectation, Pick, rejection_name},
    errors::{Report, Span},
};

/// What went wrong, and the action or the condition at which it did.
type Failures = Vec<(Span, String)>;

const NO_CHOICE: &str = "expected a choice to be open, but none is";

pub(super) fn run(rules: &Ruleset, engine: Engine, case: &Case, report: &Report) -> CaseResult {
    let mut seed = [0; 32];
    seed[..4].copy_from_slice(&case.seed.to_le_bytes());
    let scenario = Some(case.scenario.clone());
    let setup = Setup { engine_version: engine.version(), seed, scenario, ..Setup::default() };
    let (failures, position) = match TurnFlow::start(rules, &setup) {
        Err(cause) => (vec![(case.at, cause.to_string())], Vec::new()),
        Ok(flow) => {
            let mut runner = CaseRunner { rules, flow, plays: BTreeMap::new() };
            match runner.run_case(case) {
                Ok(()) => (Vec::new(), Vec::new()),
                Err(failures) => (failures, position::lines(rules, runner.flow.state())),
            }
        }
    };
    let failures = failures.iter().map(|(at, message)| report.locate(*at, message, &None));
    CaseResult { name: case.name.clone(), failures: failures.collect(), position }
}

struct CaseRunner<'a> {
    rules: &'a Ruleset,
    flow: TurnFlow,
    /// Each admitted play as the case wrote it, to be held against what becomes of it.
    plays: BTreeMap<CommandKey, (Span, &'a CasePlay)>,
}

impl<'a> CaseRunner<'a> {
    fn run_case(&mut self, case: &'a Case) -> Result<(), Failures> {
        for (at, action) in &case.actions {
            // Plays in a row are one secret plan. It runs here, before the turn's end, so that a
            // case can check the board or answer a choice and then go on in the same turn.
            let leaves_plan = match action {
                CaseAction::Play(_)
                | CaseAction::Pass { .. }
                | CaseAction::PassAll
                | CaseAction::Concede(_) => true,
                CaseAction::EndTurn => self.flow.state().has_phases(),
                _ => false,
            };
            if !leaves_plan {
                self.run_step(self.flow.early_plan_step(self.rules))?;
            }
            self.run_action(*at, action)?;
        }
        self.run_step(self.flow.early_plan_step(self.rules))?;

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

    fn run_action(&mut self, at: Span, action: &'a CaseAction) -> Result<(), Failures> {
        let here = |message: String| vec![(at, message)];
        match action {
            CaseAction::Play(play) => self.play(at, play).map_err(here)?,
            CaseAction::EndTurn => return self.end_turn(at),
            CaseAction::PassAll => self.pass_all().map_err(here)?,
            CaseAction::Pass { seat, rejected } => self.pass(*seat, *rejected).map_err(here)?,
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
            CaseAction::Expect(expectations) => self.check(expectations)?,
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
        let output = self.flow.run(self.rules, &request).expect("the flow's own step fits");
        let mut fates: Vec<_> =
            output.step.commands.iter().map(|it| (it.seat, it.sequence_id, it.fizzled)).collect();
        // The plan of a seat that is out never reaches the rules.
        for (seat, resolved) in output.resolved.iter() {
            if self.flow.state().is_eliminated(seat) {
                fates.extend(resolved.iter().map(|it| (seat, it.sequence_id, it.fizzled)));
            }
        }
        for (seat, sequence_id, fizzled) in fates {
            let Some((at, written)) = self.plays.get(&CommandKey { seat, sequence_id }) else {
                continue;
            };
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
        let mut rejection = self.flow.admit_untimed(self.rules, seat, &play.into()).err();
        let code = |rejection: &Option<Rejection>| rejection.as_ref().map(|it| it.code);
        // While a choice is open, a case may always give `choice_open` as the reason. A live match
        // names `not_your_turn` or `turn_ended` if that holds too, but case files rely on this.
        if code(&rejection) != written.rejected && self.flow.is_choice_open() {
            rejection = Some(RejectionCode::ChoiceOpen.into());
        }
        check_verdict("this", written.rejected, rejection.as_ref())?;
        if rejection.is_none() {
            let sequence_id = self.flow.command_counts()[seat];
            self.plays.insert(CommandKey { seat, sequence_id }, (at, written));
        }
        Ok(())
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
            Awaiting::Plays(seats) => seats.iter().try_for_each(|seat| self.pass(seat, None)),
        }
    }

    fn pass(&mut self, seat: Seat, expected: Option<RejectionCode>) -> Result<(), String> {
        let rejection = self.flow.admit_untimed(self.rules, seat, &wire::EndTurn {}.into()).err();
        check_verdict(&format!("the pass of seat {}", seat.number()), expected, rejection.as_ref())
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

    fn check(&self, expectations: &[Expectation]) -> Result<(), Failures> {
        let failure = |expected: &Expectation| {
            Some((expected.at, explain::why_false(self.rules, self.flow.state(), expected)?))
        };
        let failures: Failures = expectations.iter().filter_map(failure).collect();
        if failures.is_empty() { Ok(()) } else { Err(failures) }
    }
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
