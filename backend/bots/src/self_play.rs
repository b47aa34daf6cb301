//! Whole matches between bots, with no server and no clock.

use carom_protocol as wire;
use carom_rules::{
    Engine, PerSeat, Rejection, Ruleset, Seat, Setup, SetupError, State, Step, Viewer,
    turn_flow::TurnFlow,
};

use crate::{Bot, SeatKnowledge, rng::expand_seed};

/// What came of one match.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MatchSummary {
    pub turns: u32,
    /// How many commands each seat sent.
    pub commands: PerSeat<u32>,
    /// `None` for a draw.
    pub winner: Option<Seat>,
    /// The catalogue's index of every card that each seat played, in order.
    pub cards_played: PerSeat<Vec<u32>>,
    pub final_hash: u64,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum SelfPlayError {
    #[error(transparent)]
    Setup(#[from] SetupError),
    #[error("a command of seat {seat} in turn {turn} was rejected: {cause}")]
    Rejected { seat: u32, turn: u32, cause: Rejection },
    #[error("in turn {0} the match has not ended, and neither bot will act")]
    Stuck(u32),
}

/// Plays one match from a seed. Without `decks`, every seat has the first starter deck.
pub fn self_play(
    rules: &Ruleset,
    engine: Engine,
    seed: u64,
    decks: Option<PerSeat<wire::Deck>>,
    mut bots: PerSeat<Bot>,
) -> Result<MatchSummary, SelfPlayError> {
    let decks = decks.unwrap_or_default().into_values().collect();
    let setup = Setup {
        engine_version: engine.version(),
        seed: expand_seed(seed, 2),
        decks,
        scenario: None,
    };
    let mut table = Table::new(rules, &setup)?;
    let mut cards_played = PerSeat::<Vec<u32>>::default();
    while table.state().outcome().is_none() {
        for event in table.poll(&mut bots)?.iter().flat_map(|step| step.all_events().0) {
            if let (wire::EventKind::Played, Some(seat)) = (event.kind(), Seat::new(event.seat)) {
                cards_played[seat].extend(event.card);
            }
        }
    }
    let state = table.state();
    Ok(MatchSummary {
        turns: state.turn(),
        commands: table.flow.command_counts(),
        winner: state.outcome().and_then(|outcome| Seat::new(outcome.winner?)),
        cards_played,
        final_hash: state.hash(),
    })
}

/// A match with a referee's turn flow and none of its times. Commands are ordered as they are given,
/// and each step runs as soon as it is due.
#[derive(Clone, Debug)]
pub struct Table<'a> {
    rules: &'a Ruleset,
    flow: TurnFlow,
}

impl<'a> Table<'a> {
    pub fn new(rules: &'a Ruleset, setup: &Setup) -> Result<Self, SetupError> {
        Ok(Self { rules, flow: TurnFlow::start(rules, setup)? })
    }

    pub fn state(&self) -> &State {
        self.flow.state()
    }

    pub fn options(&self, seat: Seat) -> wire::Options {
        self.flow.options(self.rules, seat)
    }

    /// Asks each awaited seat's bot for one command, and returns the steps that followed. The seat
    /// that wins this turn's ties is asked first, so that no seat is always ahead.
    pub fn poll(&mut self, bots: &mut PerSeat<Bot>) -> Result<Vec<Step>, SelfPlayError> {
        let (turn, counts_before) = (self.state().turn(), self.flow.command_counts());
        let mut steps = Vec::new();
        for seat in self.flow.seats_by_priority() {
            if self.state().turn() != turn || !self.flow.awaits(seat) {
                continue;
            }
            let view = self.state().view(self.rules, Viewer::Seat(seat));
            let options = self.options(seat);
            let known = SeatKnowledge { seat: seat.number(), view: &view, options: &options };
            if let Some(action) = bots[seat].act(self.rules, &known) {
                let rejected = |cause| SelfPlayError::Rejected { seat: seat.number(), turn, cause };
                steps.extend(self.command(seat, &action).map_err(rejected)?);
            }
        }
        if self.flow.command_counts() == counts_before {
            return Err(SelfPlayError::Stuck(turn));
        }
        Ok(steps)
    }

    /// Takes one command, and returns the step that it made due, if any.
    pub fn command(
        &mut self,
        seat: Seat,
        action: &wire::CommandAction,
    ) -> Result<Option<Step>, Rejection> {
        self.flow.admit_untimed(self.rules, seat, action)?;
        let Some(due) = self.flow.due_step_untimed(self.rules) else { return Ok(None) };
        Ok(Some(self.flow.run(self.rules, &due).expect("a due step fits").step))
    }
}
