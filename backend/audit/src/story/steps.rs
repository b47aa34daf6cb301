//! Why a step ran.

use carom_log::{
    Entry,
    payload::{self, Cause},
};
use carom_protocol as wire;
use carom_referee::Ledger;
use carom_rules::PerSeat;

use carom_rules::wording::phase;

use super::{Event, span};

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
    pub had_only_bots: bool,
    pub reserves_ms: &'a PerSeat<u32>,
    /// The seats for which a standing pass passed in the window that the step closes.
    pub passed_by_standing: Vec<u32>,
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
            ref seats if seats.len() == context.reserves_ms.seat_count() => "Each seat".into(),
            ref seats => format!("Each of seats {}", list(seats)),
        };
        let reserves = context
            .reserves_ms
            .iter()
            .filter(|(seat, _)| logged.at_fault.contains(&seat.number()))
            .map(|(_, &ms)| ms);
        let waited = format!(
            "The server waited until {} after the clock ran out, for {} of reserve and anything on its way.",
            span(at.abs_diff(logged.deadline)),
            span(reserves.max().unwrap_or_default().into())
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
            Cause::Forfeit if context.had_only_bots => (
                "forfeit",
                format!("{who} forfeits, since no player is left and the bots have not finished."),
            ),
            Cause::Forfeit => (
                "forfeit",
                format!("{who} forfeits, for too many timeouts in a row or too many commands."),
            ),
            Cause::Abandon if context.ledger.slow_deadline().is_some() => {
                let idle = span(context.ledger.limits().max_match_ms.unsigned_abs());
                ("abandon", format!("The match is abandoned: nobody has moved for {idle}."))
            }
            Cause::Abandon => {
                ("abandon", "The match is abandoned: nobody came back, or it lasted a day.".into())
            }
            Cause::NoShow => ("no_show", format!("{who} failed to come.")),
            Cause::Abort | Cause::Unknown => ("abort", "The studio stops the match.".into()),
        };
        match &context.passed_by_standing[..] {
            [] => {}
            [seat] => text += &format!(" A standing pass ended the part of seat {seat}."),
            seats => text += &format!(" Standing passes ended the parts of seats {}.", list(seats)),
        }
        if let Some(outcome) = context.ledger.outcome() {
            text += &describe_outcome(outcome);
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

fn describe_outcome(outcome: wire::Outcome) -> String {
    let placings = outcome.placings.unwrap_or_default().seats();
    let seats = (0..).zip(&placings).filter(|(_, it)| it.result() == wire::SeatResult::Won);
    let winners: Vec<u32> = seats.map(|(seat, _)| seat).collect();
    let mut text = match outcome.winner {
        Some(seat) => format!(" Seat {seat} wins."),
        None if winners.is_empty() => " The match ends with no winner.".into(),
        None => format!(" Seats {} win.", list(&winners)),
    };
    if placings.len() > 2 {
        let ranks: Vec<u32> = placings.iter().map(|it| it.rank).collect();
        text += &format!(" In order of seat, the ranks are {}.", list(&ranks));
    }
    text
}

/// Such as "0, 2 and 3".
fn list(numbers: &[u32]) -> String {
    let words: Vec<String> = numbers.iter().map(u32::to_string).collect();
    match words.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} and {last}", rest.join(", ")),
        _ => words.concat(),
    }
}
