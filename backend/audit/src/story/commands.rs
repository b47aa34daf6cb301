//! What a command asked for, how its times came about, and what became of it.

use carom_log::{CommandColumns, Entry, payload};
use carom_protocol::{RejectionCode as Code, command_action::Kind};
use carom_referee::Ledger;
use carom_rules::{PerSeat, Seat};
use uuid::Uuid;

use super::{
    Step,
    actions::{describe_answer, describe_end, describe_play},
    span,
    standing_passes::describe_standing_pass,
};

#[derive(Clone, Debug)]
pub struct Command {
    pub seq: i64,
    pub seat: u32,
    pub sequence_id: u32,
    pub command_id: Uuid,
    /// The turn that it was meant for.
    pub turn: u32,
    /// The window that it was meant for, or 0 in a game with no phases.
    pub window: u32,
    pub action: &'static str,
    /// What follows the seat's name, such as "ends the turn".
    pub text: String,
    pub client_timestamp: i64,
    pub sent: i64,
    pub arrived: i64,
    pub predicted: i64,
    pub allowances_ms: Vec<u32>,
    pub deadline: Option<i64>,
    pub fate: CommandFate,
    /// The revision of the step in which the command ran or fizzled.
    pub revision: Option<u32>,
    pub why: Vec<String>,
    /// The rank that the ruleset gives a play. Plays are ordered by rank first, and then by time.
    pub(super) rank: Option<i64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CommandFate {
    Waiting,
    Ran,
    Fizzled,
    Rejected,
    Cancelled,
}

/// The match as it stood when a command arrived.
pub(super) struct CommandContext<'a> {
    pub ledger: &'a Ledger,
    pub steps: &'a [Step],
    pub reserves_ms: &'a PerSeat<u32>,
}

impl Command {
    pub(super) fn describe(
        context: &CommandContext,
        entry: &Entry,
        seat: Seat,
        columns: CommandColumns,
        logged: &payload::Command,
    ) -> Self {
        let (state, rules) = (context.ledger.state(), context.ledger.ruleset());
        let mut rank = None;
        let (action, text) = match &logged.action.kind {
            Some(Kind::Play(play)) => {
                let ranked = state.plans_in_secret(rules) && logged.rejection == 0;
                rank = Some(if ranked { state.rank(rules, seat, play) } else { 0 });
                ("play", describe_play(context.ledger, seat, play))
            }
            Some(Kind::Cancel(cancel)) => {
                ("cancel", format!("takes back command {}", cancel.sequence_id))
            }
            Some(Kind::EndTurn(_)) => ("end_turn", describe_end(context.ledger).into()),
            Some(Kind::Answer(answer)) => ("answer", describe_answer(context.ledger, seat, answer)),
            Some(Kind::Concede(_)) => ("concede", "concedes".into()),
            Some(Kind::StandingPass(pass)) => {
                ("standing_pass", describe_standing_pass(*pass).into())
            }
            None => ("unknown", "sends an action that the server does not know".into()),
        };
        let mut command = Self {
            seq: entry.seq,
            seat: seat.number(),
            sequence_id: columns.sequence_id,
            command_id: entry.command_id.unwrap_or_default(),
            turn: logged.turn,
            window: logged.window,
            action,
            text,
            client_timestamp: columns.client_timestamp,
            sent: logged.sent,
            arrived: entry.server_timestamp,
            predicted: columns.predicted_execution_time,
            allowances_ms: logged.allowances_ms.clone(),
            deadline: Some(logged.deadline).filter(|&deadline| deadline != 0),
            fate: if taken_back(logged).is_some() || action == "standing_pass" {
                CommandFate::Ran
            } else {
                CommandFate::Waiting
            },
            revision: None,
            why: Vec::new(),
            rank,
        };
        command.explain_times(context, seat);
        if logged.rejection() != Code::Unspecified {
            command.fate = CommandFate::Rejected;
            command.why.push(format!(
                "It was rejected: {}.",
                command.rejection(context, seat, logged.rejection())
            ));
        }
        command
    }

    pub(super) fn cancel(&mut self, by: u32) {
        self.fate = CommandFate::Cancelled;
        self.why.push(format!("Command {by} took it back before it ran."));
    }

    /// A concession that hands the seat to a bot runs in no step.
    pub(super) fn hand_over(&mut self) {
        self.fate = CommandFate::Ran;
        self.why.push("It handed the seat to a bot.".into());
    }

    pub(super) fn resolve(&mut self, revision: u32, fizzled: bool) {
        (self.revision, self.fate) =
            (Some(revision), if fizzled { CommandFate::Fizzled } else { CommandFate::Ran });
        if fizzled {
            self.why.push("It fizzled: when its time came, what it needed was gone, or its turn, window or match was over.".into());
        }
    }

    fn explain_times(&mut self, context: &CommandContext, seat: Seat) {
        let allowance = self.allowances_ms.get(self.seat as usize).copied().unwrap_or_default();
        let (moved, flight) =
            (self.sent.abs_diff(self.client_timestamp), self.arrived.abs_diff(self.sent));
        self.why.push(match self.client_timestamp.cmp(&self.sent) {
            std::cmp::Ordering::Equal => {
                format!("It arrived {flight} ms after its stamp, within its seat's allowance of {allowance} ms.")
            }
            std::cmp::Ordering::Less => format!(
                "Its stamp was older than its seat's allowance of {allowance} ms, so it counts as sent {moved} ms later."
            ),
            std::cmp::Ordering::Greater => {
                format!("Its stamp was {moved} ms ahead of its arrival, so it counts as sent when it arrived.")
            }
        });

        let state = context.ledger.state();
        let is_waited_for =
            |seat: Seat| !state.has_phases() || state.acts(seat) || seat.number() == self.seat;
        let allowances = state.seats().iter().zip(&self.allowances_ms);
        let wait = allowances.filter(|(seat, _)| is_waited_for(*seat)).map(|(_, &ms)| ms).max();
        let wait = wait.unwrap_or_default();
        if let held @ 1.. = self.predicted.saturating_sub(self.sent).saturating_sub(wait.into()) {
            self.why.push(format!(
                "It was held back {held} ms, so as not to pass its seat's last command or one that had run."
            ));
        }
        if let Some(deadline) = self.deadline
            && self.turn == state.turn()
            && (self.window == state.window() || self.action == "answer")
        {
            let (gap, reserve) =
                (span(deadline.abs_diff(self.sent)), span(context.reserves_ms[seat].into()));
            self.why.push(if self.sent <= deadline {
                format!("It was sent with {gap} left on the clock.")
            } else {
                format!("It was sent {gap} after the clock ran out, with {reserve} in reserve.")
            });
        }
    }

    fn rejection(&self, context: &CommandContext, seat: Seat, code: Code) -> String {
        let (meant, turn) = (self.turn, context.ledger.state().turn());
        let closing = context.steps.iter().rev().find(|step| step.turn == meant);
        match (code, closing) {
            (Code::WrongTurn, _) if meant == turn => {
                "it was sent after its seat's time had run out".into()
            }
            (Code::WrongTurn, Some(step)) => {
                format!(
                    "it arrived {} after turn {meant}, for which it was meant, had ended",
                    span(self.arrived.abs_diff(step.at))
                )
            }
            (Code::WrongTurn, None) => {
                format!("it was meant for turn {meant}, but arrived in turn {turn}")
            }
            (Code::NotYourTurn, _) if context.ledger.state().is_eliminated(seat) => {
                "the seat was out of the match".into()
            }
            (Code::NotAllowed, _) if self.action == "standing_pass" => {
                "the game has no windows to pass in".into()
            }
            (Code::WrongWindow, _) => self.wrong_window(context),
            (code, _) => rule_broken(code, context.ledger.state().has_phases()).into(),
        }
    }

    fn wrong_window(&self, context: &CommandContext) -> String {
        let (meant, open) = (self.window, context.ledger.state().window());
        match context.steps.iter().rev().find(|step| step.window == meant) {
            Some(step) if meant != 0 => format!(
                "it arrived {} after window {meant}, for which it was meant, had closed",
                span(self.arrived.abs_diff(step.at))
            ),
            _ => format!("it was meant for window {meant}, but arrived in window {open}"),
        }
    }
}

/// The play that an accepted cancel names.
pub(super) fn taken_back(command: &payload::Command) -> Option<u32> {
    match command.action.kind {
        Some(Kind::Cancel(cancel)) if command.rejection == 0 => Some(cancel.sequence_id),
        _ => None,
    }
}

fn rule_broken(code: Code, has_phases: bool) -> &'static str {
    match code {
        Code::NotYourTurn if has_phases => "the seat does not act in this window",
        Code::TurnEnded if has_phases => "the seat's part in the window was over",
        Code::NotYourTurn => "the other seat acts in this turn",
        Code::TurnEnded => "the seat had already ended its turn",
        Code::ChoiceOpen => "a choice had to be answered first",
        Code::NotPlayable => "the seat had no such card or ability to play",
        Code::CannotPay => "the seat could not pay for it",
        Code::UsedUp => "it was already planned, or used as often as it may be",
        Code::BadTarget => "the target was not allowed",
        Code::BadAim => "the aim was not allowed",
        Code::BadLane => "the lane was not allowed",
        Code::NoRoom => "there was no room for it",
        Code::NotAllowed => "a condition of the card or the scenario did not hold",
        Code::BadAnswer => "it did not fit an open choice",
        Code::NothingToCancel => "there was no such planned play",
        Code::TooManyPlays => "the seat had made all the plays that a turn allows",
        Code::OverBudget => "working out its option took more than the option's budget",
        Code::WrongPhase => "this phase or response does not allow the card or the ability",
        Code::MustPlay => "the seat had a play to make before it could pass",
        Code::BadPlace => "the slot, the cell or the place was not allowed",
        Code::UnknownAction | Code::WrongTurn | Code::WrongWindow | Code::Unspecified => {
            "the server could not take it"
        }
    }
}
