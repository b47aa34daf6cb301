//! Whether a command is admitted to the queue, or why it is rejected.

use carom_protocol::{self as wire, RejectionCode as Code, command_action::Kind};

use super::{CommandKey, Queued, TurnFlow};
use crate::{Meter, Rejection, Ruleset, Seat, limits::MAX_ADMISSION_WORK};

/// A seat's next command, with what its caller knows about times.
#[derive(Clone, Debug)]
pub struct Submission<'a> {
    pub seat: Seat,
    /// The turn that the command is meant for.
    pub turn: u32,
    /// Likewise the window. A game with no phases does not read it.
    pub window: u32,
    pub action: &'a wire::CommandAction,
    /// Among plays of equal rank, a lower key runs first. It must not be lower than that of the
    /// seat's previous command. The referee gives the predicted execution time.
    pub order_key: i64,
    /// Set if the command was sent after time ran out. A concession and a standing pass are admitted all
    /// the same.
    pub too_late: Option<Rejection>,
}

/// What an admitted command does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Admission {
    /// A play, after which the seat's turn goes on.
    Play,
    /// The end of the seat's turn, or of its part in the window, alone or with a last play.
    EndTurn,
    /// The planned play with this sequence id is taken back. Neither command will be in any step.
    Cancel(u32),
    Answer,
    Concede,
    /// The seat's standing pass is changed, and may have passed in the open window. The command will be
    /// in no step.
    StandingPass {
        has_passed: bool,
    },
}

impl TurnFlow {
    /// Judges a command, and queues it if it is admitted. It takes the seat's next sequence id even
    /// if it is rejected. No step runs here.
    pub fn admit(&mut self, rules: &Ruleset, command: Submission) -> Result<Admission, Rejection> {
        self.admit_metered(rules, command, &Meter::unlimited())
    }

    /// As [`Self::admit`], and charges its work to `meter`.
    pub fn admit_metered(
        &mut self,
        rules: &Ruleset,
        command: Submission,
        meter: &Meter,
    ) -> Result<Admission, Rejection> {
        let Submission { seat, order_key, .. } = command;
        self.command_counts[seat] += 1;
        // Release 0.1.0 takes a standing pass for an unknown action, and must replay its matches alike.
        let is_known = |action: &&Kind| {
            self.state.engine.has_declared_frames() || !matches!(action, Kind::StandingPass(_))
        };
        let Some(action) = command.action.kind.as_ref().filter(is_known) else {
            return reject(
                Code::UnknownAction,
                "The command has no action that this server knows.",
            );
        };
        let action = self.as_the_engine_reads_it(action);
        let began_at = meter.spent();
        let is_in_time = command.too_late.is_none();
        let mut verdict = self.judge(rules, &action, command, meter);
        if let (Ok(Admission::StandingPass { has_passed }), Kind::StandingPass(pass)) =
            (&mut verdict, &action)
        {
            self.standing_passes[seat] = pass.kind();
            *has_passed = is_in_time && self.make_standing_pass(rules, seat, meter);
        }
        self.admission_work[seat] =
            self.admission_work[seat].saturating_add(meter.spent() - began_at);
        let admission = verdict?;
        if let Admission::Cancel(sequence_id) = admission {
            self.queue.retain(|queued| queued.key != CommandKey { seat, sequence_id });
            return Ok(admission);
        }
        if matches!(admission, Admission::StandingPass { .. }) {
            return Ok(admission);
        }
        if admission == Admission::EndTurn {
            self.ended.insert(seat);
        }
        let key = CommandKey { seat, sequence_id: self.command_counts[seat] };
        self.queue.push(Queued { key, order_key, action });
        Ok(admission)
    }

    /// As [`Self::admit`], for a caller with no clock. The command is for the present turn, and is
    /// ordered behind all that came before it.
    pub fn admit_untimed(
        &mut self,
        rules: &Ruleset,
        seat: Seat,
        action: &wire::CommandAction,
    ) -> Result<Admission, Rejection> {
        let order_key = self.untimed_order_key();
        let (turn, window) = (self.state.turn(), self.state.window());
        self.admit(rules, Submission { seat, turn, window, action, order_key, too_late: None })
    }

    /// As [`Self::admit_untimed`], for a command that a bot has just made from the seat's options. In a
    /// game of plain turns, a play is then checked only when it runs.
    pub fn admit_from_options(
        &mut self,
        rules: &Ruleset,
        seat: Seat,
        action: &wire::CommandAction,
    ) -> Result<Admission, Rejection> {
        match action.kind {
            Some(Kind::Play(play)) if !self.state.has_phases() && !play.end_turn => {
                let order_key = self.untimed_order_key();
                self.command_counts[seat] += 1;
                let key = CommandKey { seat, sequence_id: self.command_counts[seat] };
                self.queue.push(Queued { key, order_key, action: Kind::Play(play) });
                Ok(Admission::Play)
            }
            _ => self.admit_untimed(rules, seat, action),
        }
    }

    fn untimed_order_key(&self) -> i64 {
        self.command_counts.values().map(|&count| i64::from(count)).sum()
    }

    /// Release 0.1.0 drops the fields of a play that it does not know, and must replay a match of its
    /// engine version alike.
    fn as_the_engine_reads_it(&self, action: &Kind) -> Kind {
        match *action {
            Kind::Play(wire::Play { entity, ability, target, lane, aim, end_turn, .. })
                if !self.state.engine.has_declared_frames() =>
            {
                Kind::Play(wire::Play {
                    entity,
                    ability,
                    target,
                    lane,
                    aim,
                    end_turn,
                    ..Default::default()
                })
            }
            _ => action.clone(),
        }
    }

    /// The first check that fails names the rejection. A log stores that code and a replay compares
    /// it, so the order of the checks is part of the engine version.
    fn judge(
        &self,
        rules: &Ruleset,
        action: &Kind,
        Submission { seat, turn, window, too_late, .. }: Submission,
        meter: &Meter,
    ) -> Result<Admission, Rejection> {
        if self.state.outcome().is_some() {
            return Err(Code::WrongTurn.into());
        }
        if self.state.is_eliminated(seat) {
            return reject(Code::NotYourTurn, "The seat is out of the match.");
        }
        if !matches!(action, Kind::Concede(_) | Kind::StandingPass(_)) {
            self.check_turn(turn)?;
            // An answer names its choice, and one choice may stay open while another's answer runs.
            if !matches!(action, Kind::Answer(_)) {
                self.check_window(window)?;
            }
            too_late.map_or(Ok(()), Err)?;
        }
        match action {
            Kind::Concede(_) => Ok(Admission::Concede),
            Kind::StandingPass(_) if !self.state.has_phases() => {
                reject(Code::NotAllowed, "A game with no phases has no windows to pass in.")
            }
            Kind::StandingPass(pass) if wire::StandingPassKind::try_from(pass.kind).is_err() => {
                reject(Code::UnknownAction, "The standing pass is of an unknown kind.")
            }
            Kind::StandingPass(_) if self.is_out_of_admissions(seat) => {
                reject(Code::OverBudget, "Checking this seat's commands has used up its budget.")
            }
            Kind::StandingPass(_) => Ok(Admission::StandingPass { has_passed: false }),
            Kind::Answer(answer) => {
                self.state.check_answer(rules, seat, answer)?;
                Ok(Admission::Answer)
            }
            Kind::EndTurn(_) => {
                self.check_may_play(seat)?;
                self.check_may_pass(rules, seat, &self.planned_plays(seat), meter)?;
                Ok(Admission::EndTurn)
            }
            Kind::Play(play) => {
                self.check_may_play(seat)?;
                if self.is_out_of_admissions(seat) {
                    return reject(
                        Code::OverBudget,
                        "Checking this seat's plays has used up its budget for the match.",
                    );
                }
                let mut plan = self.planned_plays(seat);
                self.state.legal(rules, seat, &plan, play, meter)?;
                plan.push(*play);
                if play.end_turn {
                    self.check_may_pass(rules, seat, &plan, meter)?;
                }
                let ends =
                    play.end_turn || self.state.is_done_after_plan(rules, seat, &plan, meter);
                Ok(if ends { Admission::EndTurn } else { Admission::Play })
            }
            Kind::Cancel(cancel) => {
                self.check_may_play(seat)?;
                self.check_cancel(rules, seat, cancel.sequence_id)?;
                Ok(Admission::Cancel(cancel.sequence_id))
            }
        }
    }

    pub(super) fn is_out_of_admissions(&self, seat: Seat) -> bool {
        self.state.engine.has_work_budgets() && self.admission_work[seat] > MAX_ADMISSION_WORK
    }

    fn check_turn(&self, meant: u32) -> Result<(), Rejection> {
        let turn = self.state.turn();
        if meant != turn {
            let message = format!("The command is for turn {meant}, but it is turn {turn}.");
            return reject(Code::WrongTurn, message);
        }
        Ok(())
    }

    fn check_window(&self, meant: u32) -> Result<(), Rejection> {
        let window = self.state.window();
        if self.state.has_phases() && meant != window {
            let message = format!("The command is for window {meant}, but it is window {window}.");
            return reject(Code::WrongWindow, message);
        }
        Ok(())
    }

    /// A seat that can make no more plays may always pass. The window's default then makes what it owes.
    fn check_may_pass(
        &self,
        rules: &Ruleset,
        seat: Seat,
        plan: &[wire::Play],
        meter: &Meter,
    ) -> Result<(), Code> {
        let owes = !self.is_out_of_admissions(seat)
            && self.state.owed_play(rules, seat, plan, meter).is_some();
        if owes { Err(Code::MustPlay) } else { Ok(()) }
    }

    pub(super) fn check_may_play(&self, seat: Seat) -> Result<(), Rejection> {
        if self.state.has_phases() && self.is_choice_open() {
            reject(Code::ChoiceOpen, "A choice has to be answered first.")
        } else if self.state.has_phases() && !self.state.acts(seat) {
            reject(Code::NotYourTurn, "This window is not the seat's.")
        } else if !self.state.acts(seat) {
            reject(Code::NotYourTurn, "The other seat acts in this turn.")
        } else if self.ended.contains(seat) || self.turn_is_closing {
            reject(Code::TurnEnded, "This seat has already ended the turn.")
        } else if self.is_choice_open() {
            reject(Code::ChoiceOpen, "A choice has to be answered first.")
        } else {
            Ok(())
        }
    }

    fn check_cancel(&self, rules: &Ruleset, seat: Seat, id: u32) -> Result<(), Rejection> {
        if !self.state.plans_in_secret(rules) {
            reject(
                Code::NothingToCancel,
                "Only a play that is planned in secret can be taken back.",
            )
        } else if self.plan(seat).all(|(planned, _)| planned != id) {
            reject(Code::NothingToCancel, format!("Command {id} is not a planned play."))
        } else {
            Ok(())
        }
    }
}

fn reject<T>(code: Code, message: impl Into<String>) -> Result<T, Rejection> {
    Err(Rejection { code, message: message.into() })
}

#[test]
fn a_seat_that_spends_its_budget_of_admissions_loses_its_own_plays_and_nothing_else() {
    use crate::{Engine, Setup};

    let rules =
        &Ruleset::load(carom_compiler::shipped_ruleset("duel").unwrap().bytes().to_vec()).unwrap();
    let [north, south] = Seat::PAIR;
    for (engine, is_closed) in [(Engine::FIRST, false), (Engine::LATEST, true)] {
        let decks = vec![wire::Deck::default(); 2];
        let setup =
            Setup { engine_version: engine.version(), seed: [3; 32], decks, ..Setup::default() };
        let mut flow = TurnFlow::start(rules, &setup).unwrap();
        let is_over = |flow: &TurnFlow, seat| {
            flow.options(rules, seat).plays.iter().all(|it| it.why_not() == Code::OverBudget)
        };
        let (work, entity) = (flow.state.work, flow.options(rules, north).plays[0].entity);
        let play = wire::Play { entity, target: 9_999, ..Default::default() }.into();
        flow.admission_work[north] = MAX_ADMISSION_WORK;

        assert_ne!(flow.admit_untimed(rules, north, &play).unwrap_err().code, Code::OverBudget);
        let code = flow.admit_untimed(rules, north, &play).unwrap_err().code;
        assert_eq!([code == Code::OverBudget, is_over(&flow, north)], [is_closed; 2]);
        assert_eq!((is_over(&flow, south), flow.state.work), (false, work));
        assert!(flow.admit_untimed(rules, north, &wire::EndTurn {}.into()).is_ok());
    }
}
