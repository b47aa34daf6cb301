//! Why a step ran.

use carom_log::{
    Entry,
    payload::{self, Cause},
};
use carom_protocol as wire;
use carom_referee::Ledger;

use super::{Event, names::phase};

#[derive(Clone, Debug)]
pub struct Step {
    pub seq: i64,
    pub revision: u32,
    pub at: i64,
    /// The turn in which it began.
    pub turn: u32,
    /// The window in which it began, or 0 in a game with no phases.
    pub window: u32,
    pub cause: &'static str,
    pub text: String,
    /// In the order in which they ran.
    pub commands: Vec<CommandName>,
    pub at_fault: Vec<u32>,
    pub deadline: Option<i64>,
    pub ticks: u32,
    pub state_hash: String,
    pub events: Vec<Event>,
}

#[derive(Clone, Copy, Debug)]
pub struct CommandName {
    pub seat: u32,
    pub sequence_id: u32,
}

/// What describing a step needs. The ledger is from after the step, and the other fields are from
/// before it.
pub(super) struct StepContext<'a> {
    pub ledger: &'a Ledger,
    pub before: &'a wire::View,
    pub reserves_ms: [u32; 2],
}

impl StepContext<'_> {
    /// The window or the plain turn in which the step began.
    fn period(&self) -> String {
        let turn = self.before.turn;
        let Some(window) = self.before.window else { return format!("turn {turn}") };
        let catalogue = self.ledger.ruleset().catalogue();
        let purpose = match window.phase.checked_sub(1) {
            _ if window.response => "responses, ".into(),
            Some(index) => format!("{}, ", phase(catalogue, index)),
            None => String::new(),
        };
        format!("window {} ({purpose}turn {turn})", window.id)
    }
}

impl Step {
    pub(super) fn describe(
        context: &StepContext,
        entry: &Entry,
        logged: &payload::Step,
        ticks: u32,
        events: Vec<Event>,
    ) -> Self {
        let (turn, at) = (context.before.turn, entry.server_timestamp);
        let period = context.period();
        let who = match logged.at_fault[..] {
            [seat] => format!("Seat {seat}"),
            _ => "Each seat".into(),
        };
        let reserves = logged.at_fault.iter().map(|&seat| context.reserves_ms[seat as usize]);
        let waited = format!(
            "The server waited until {} ms after the clock ran out, for {} ms of reserve and anything on its way.",
            at.saturating_sub(logged.deadline),
            reserves.max().unwrap_or_default()
        );
        let (cause, mut text) = match logged.cause() {
            Cause::Due => ("due", "The time has come for a play.".into()),
            Cause::TurnEnd if logged.at_fault.is_empty() => {
                ("turn_end", format!("{}{} is complete.", period[..1].to_uppercase(), &period[1..]))
            }
            Cause::TurnEnd => ("turn_end", format!("{who} timed out in {period}. {waited}")),
            Cause::Answer => ("answer", "A choice is answered.".into()),
            Cause::ChoiceTimeout => (
                "choice_timeout",
                format!("{who} timed out on a choice, and gets its default. {waited}"),
            ),
            Cause::Concede => ("concede", "A seat concedes.".into()),
            Cause::Forfeit => (
                "forfeit",
                format!("{who} forfeits, for too many timeouts in a row or too many commands."),
            ),
            Cause::Abandon => {
                ("abandon", "The match is abandoned: nobody came back, or it lasted a day.".into())
            }
            Cause::NoShow => ("no_show", format!("{who} failed to come.")),
            Cause::Abort | Cause::Unknown => ("abort", "The studio stops the match.".into()),
        };
        match context.ledger.state().outcome().map(|outcome| outcome.winner) {
            Some(Some(seat)) => text += &format!(" Seat {seat} wins."),
            Some(None) => text += " The match ends with no winner.",
            None => {}
        }
        let named = |named: &payload::CommandRef| CommandName {
            seat: named.seat,
            sequence_id: named.sequence_id,
        };
        Self {
            seq: entry.seq,
            revision: context.ledger.revision(),
            at,
            turn,
            window: context.before.window.map_or(0, |window| window.id),
            cause,
            text,
            commands: logged.commands.iter().map(named).collect(),
            at_fault: logged.at_fault.clone(),
            deadline: Some(logged.deadline).filter(|&deadline| deadline != 0),
            ticks,
            state_hash: format!("{:016x}", logged.state_hash),
            events,
        }
    }
}
