//! Whole matches between bots, with no server and no clock.

use std::collections::BTreeSet;

use carom_protocol::{self as wire, SeatResult};
use carom_rules::{
    Engine, Meter, PerSeat, Rejection, Ruleset, Seat, SeatSet, Setup, SetupError, State, Step,
    Viewer, turn_flow::TurnFlow,
};

use crate::{Bot, Heaviest, RandomBot, SeatKnowledge, played_cards::PlayedCards, rng::expand_seed};

/// The matches of a sample, and the work after which it takes no further command.
const SAMPLE_MATCHES: u64 = 10;
const SAMPLE_WORK: u64 = 100_000_000;

/// What came of one match.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MatchSummary {
    pub turns: u32,
    /// How many commands each seat sent.
    pub commands: PerSeat<u32>,
    pub results: PerSeat<SeatResult>,
    /// The catalogue's index of every card that each seat played, in order. In a game of protocol
    /// level 2, using a card's ability counts as playing it.
    pub cards_played: PerSeat<Vec<u32>>,
    /// In a game of level 2, every card that had an option, open or closed.
    pub cards_offered: BTreeSet<u32>,
    /// For each card that a seat's deck lists, in order, whether it left the deck.
    pub drawn: PerSeat<Vec<bool>>,
    pub final_hash: u64,
    pub heaviest: Heaviest,
}

impl MatchSummary {
    pub fn has_won(&self, seat: Seat) -> bool {
        self.results[seat] == SeatResult::Won
    }
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum SelfPlayError {
    #[error(transparent)]
    Setup(#[from] SetupError),
    #[error("a command of seat {seat} in turn {turn} was rejected: {cause}")]
    Rejected { seat: u32, turn: u32, cause: Rejection },
    #[error("in turn {0} the match has not ended, and no bot will act")]
    Stuck(u32),
}

/// Plays one match from a seed, with a seat for each bot. Without `decks`, every seat has the first starter deck.
pub fn self_play(
    rules: &Ruleset,
    engine: Engine,
    seed: u64,
    decks: Option<PerSeat<wire::Deck>>,
    bots: PerSeat<Bot>,
) -> Result<MatchSummary, SelfPlayError> {
    let decks = decks.unwrap_or_else(|| PerSeat::defaults(bots.seats()));
    play_from(rules, &setup(engine, seed, decks), bots)
}

pub(crate) fn play_from(
    rules: &Ruleset,
    setup: &Setup,
    mut bots: PerSeat<Bot>,
) -> Result<MatchSummary, SelfPlayError> {
    let mut table = Table::new(rules, setup)?;
    let mut cards = PlayedCards::new(rules.catalogue(), bots.seats());
    let takes_short_cuts = table.state().engine() > Engine::FIRST;
    while table.state().outcome().is_none() {
        let note = |seat, state: &_, options: &_, action: &_| {
            cards.note_command(seat, state, options, action)
        };
        for step in table.poll_watched(&mut bots, takes_short_cuts, note)? {
            cards.note_step(&step);
        }
    }
    let state = table.state();
    Ok(MatchSummary {
        turns: state.turn(),
        commands: table.flow.command_counts().clone(),
        results: bots.map(|seat, _| {
            let placing = state.outcome().and_then(|outcome| outcome.placing(seat.number()));
            placing.unwrap_or_default().result()
        }),
        cards_played: cards.played,
        cards_offered: cards.offered,
        drawn: state.drawn_from(rules, &setup.decks),
        final_hash: state.hash(),
        heaviest: table.heaviest,
    })
}

/// The heaviest work of a few matches between random bots, with each starter deck and each
/// number of seats in turn, the largest first. It stops early in a heavy game, in mid-match if need
/// be, so it may miss what a simulation would find.
pub fn sample_heaviest(rules: &Ruleset, engine: Engine) -> Result<Heaviest, SelfPlayError> {
    let (mut heaviest, mut work) = (Heaviest::default(), 0);
    let mut starters = rules.starter_decks_in(rules.default_format()).cycle();
    let counts: BTreeSet<u32> = rules.seatings().iter().map(|sizes| sizes.iter().sum()).collect();
    let tables = counts.iter().rev().filter_map(|&count| SeatSet::of_match(count as usize));
    for (seed, seats) in (0..SAMPLE_MATCHES).zip(tables.cycle()) {
        let decks = PerSeat::from_fn(seats, |_| starters.next().cloned().unwrap_or_default());
        let mut table = Table::new(rules, &setup(engine, seed, decks))?;
        let bot_seed = |seat: Seat| seed + SAMPLE_MATCHES * u64::from(seat.number());
        let mut bots = PerSeat::from_fn(seats, |seat| Bot::Random(RandomBot::new(bot_seed(seat))));
        while table.state().outcome().is_none() && work + table.work() <= SAMPLE_WORK {
            table.poll(&mut bots)?;
        }
        heaviest.include(table.heaviest);
        work += table.work();
        if work > SAMPLE_WORK {
            break;
        }
    }
    Ok(heaviest)
}

pub(crate) fn setup(engine: Engine, seed: u64, decks: PerSeat<wire::Deck>) -> Setup {
    let decks = decks.into_values().collect();
    Setup {
        engine_version: engine.version(),
        seed: expand_seed(seed, 2),
        decks,
        ..Setup::default()
    }
}

/// A match with a referee's turn flow and none of its times. Commands are ordered as they are given,
/// and each step runs as soon as it is due.
#[derive(Clone, Debug)]
pub struct Table<'a> {
    rules: &'a Ruleset,
    flow: TurnFlow,
    heaviest: Heaviest,
    /// The work of the options that the bots were given.
    options_work: u64,
}

impl<'a> Table<'a> {
    pub fn new(rules: &'a Ruleset, setup: &Setup) -> Result<Self, SetupError> {
        let (flow, mut heaviest) = (TurnFlow::start(rules, setup)?, Heaviest::default());
        heaviest.note_step(flow.state().work(), flow.state());
        Ok(Self { rules, flow, heaviest, options_work: 0 })
    }

    fn work(&self) -> u64 {
        self.state().work() + self.options_work
    }

    pub fn state(&self) -> &State {
        self.flow.state()
    }

    /// The seats from which the match needs a command. There are none once it has ended.
    pub fn awaited(&self) -> SeatSet {
        self.flow.awaiting().seats()
    }

    pub fn options(&self, seat: Seat) -> wire::Options {
        self.flow.options(self.rules, seat)
    }

    /// Asks each awaited seat's bot for one command, and returns the steps that followed. The seat
    /// that wins this turn's ties is asked first, so that no seat is always ahead.
    pub fn poll(&mut self, bots: &mut PerSeat<Bot>) -> Result<Vec<Step>, SelfPlayError> {
        self.poll_watched(bots, false, |_, _, _, _| {})
    }

    /// As [`Self::poll`], and shows `watch` each command before it is sent. With short cuts, a random
    /// bot is given only the option that it will play. Its moves are as likely as ever, but a seed gives
    /// other ones than it did in release 0.1.0.
    fn poll_watched(
        &mut self,
        bots: &mut PerSeat<Bot>,
        takes_short_cuts: bool,
        mut watch: impl FnMut(Seat, &State, &wire::Options, &wire::CommandAction),
    ) -> Result<Vec<Step>, SelfPlayError> {
        let (turn, window) = (self.state().turn(), self.state().window());
        let (mut steps, mut has_acted) = (Vec::new(), false);
        for seat in self.flow.seats_by_priority() {
            let has_moved_on = (self.state().turn(), self.state().window()) != (turn, window);
            if has_moved_on || !self.flow.awaits(seat) {
                continue;
            }
            let view = self.view_for(seat, &bots[seat]);
            let meter = Meter::unlimited();
            let (options, heaviest_option) = match &mut bots[seat] {
                Bot::Random(bot) if takes_short_cuts => {
                    self.flow.sampled_options(self.rules, seat, &mut |count| bot.rng.below(count))
                }
                _ => self.flow.measured_options(self.rules, seat, &meter),
            };
            self.heaviest.option = self.heaviest.option.heavier(heaviest_option);
            self.options_work += meter.spent();
            let known = SeatKnowledge { seat: seat.number(), view: &view, options: &options };
            if let Some(action) = bots[seat].act(self.rules, &known) {
                watch(seat, self.state(), &options, &action);
                let rejected = |cause| SelfPlayError::Rejected { seat: seat.number(), turn, cause };
                let admitted = match bots[seat] {
                    Bot::Random(_) if takes_short_cuts => {
                        self.flow.admit_from_options(self.rules, seat, &action)
                    }
                    _ => self.flow.admit_untimed(self.rules, seat, &action),
                };
                admitted.map_err(rejected)?;
                steps.extend(self.run_due_step());
                has_acted = true;
            }
        }
        if !has_acted {
            return Err(SelfPlayError::Stuck(turn));
        }
        Ok(steps)
    }

    /// As much of the seat's view as its bot reads. Outside an arena a random bot looks at no entity,
    /// and making a whole view takes longer than its move.
    fn view_for(&self, seat: Seat, bot: &Bot) -> wire::View {
        let (rules, state) = (self.rules, self.state());
        if matches!(bot, Bot::Random(_)) && rules.catalogue().arena.is_none() {
            let window = state.shown_window(rules);
            return wire::View { turn: state.turn(), window, ..wire::View::default() };
        }
        state.view(rules, Viewer::Seat(seat))
    }

    /// Takes one command, and returns the step that it made due, if any.
    pub fn command(
        &mut self,
        seat: Seat,
        action: &wire::CommandAction,
    ) -> Result<Option<Step>, Rejection> {
        self.flow.admit_untimed(self.rules, seat, action)?;
        Ok(self.run_due_step())
    }

    fn run_due_step(&mut self) -> Option<Step> {
        let due = self.flow.due_step_untimed(self.rules)?;
        let step = self.flow.run(self.rules, &due).expect("a due step fits").step;
        self.heaviest.note_step(step.work(), self.flow.state());
        Some(step)
    }
}
