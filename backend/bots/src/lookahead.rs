//! The bot that tries each play on a copy of a state that it imagines from its view, and scores it.

use carom_protocol::{self as wire, AimKind};
use carom_rules::{Engine, Input, Meter, Ruleset, Seat, State, Viewer, step_metered};

use crate::{RandomBot, SeatKnowledge, rng::expand_seed};

/// How many plays are tried of an option that takes an aim. Any other option is tried in each of its
/// targets and lanes, up to twice this many.
const TRIES: usize = 8;
/// How many options are tried for one command.
const MAX_OPTIONS: usize = 24;

/// Makes the play that leaves it best off at the end of the turn, until none is better than passing.
/// When a move reaches its budget of work, the bot takes the best of the plays that it has tried.
#[derive(Clone, Debug)]
pub struct LookaheadBot {
    random: RandomBot,
    pub(crate) engine: Engine,
}

impl LookaheadBot {
    pub(crate) fn new(seed: u64) -> Self {
        Self { random: RandomBot::new(seed), engine: Engine::LATEST }
    }

    /// The seat's next command, or `None` while it has nothing to do.
    pub(crate) fn act(
        &mut self,
        rules: &Ruleset,
        known: &SeatKnowledge,
        meter: &Meter,
    ) -> Option<wire::CommandAction> {
        if known.options.choice.is_some() || !known.options.can_end_turn {
            return self.random.act(rules.catalogue(), known);
        }
        let seat = Seat::new(known.seat)?;
        let seed = expand_seed(self.random.rng.next_u64(), 1);
        let mut saved = State::from_view_metered(self.engine, rules, seat, known.view, seed, meter);
        saved.set_costs_from_options(rules, seat, known.options);
        for play in known.options.plan.iter().filter_map(|planned| planned.play) {
            advance(rules, &mut saved, Input::Play { seat, sequence_id: 0, play }, meter);
        }
        // A play that seems to change nothing beats passing: it may do what a view cannot show.
        let mut best = (worth_at_turn_end(rules, seat, saved.clone(), meter) - 1, None);
        for play in self.candidates(rules, known) {
            if !meter.charge(saved.view_work(rules)) {
                break;
            }
            let mut state = saved.clone();
            if advance(rules, &mut state, Input::Play { seat, sequence_id: 0, play }, meter) {
                let worth = worth_at_turn_end(rules, seat, state, meter);
                if worth > best.0 && !meter.is_exhausted() {
                    best = (worth, Some(play));
                }
            }
        }
        self.random.budget.play_or_end(known, best.1)
    }

    fn candidates(&mut self, rules: &Ruleset, known: &SeatKnowledge) -> Vec<wire::Play> {
        let mut plays = Vec::new();
        for option in
            known.options.plays.iter().filter(|option| option.why_not == 0).take(MAX_OPTIONS)
        {
            let ways = option.targets.len().max(1) * option.lanes.len().max(1);
            let tries =
                if option.aim() == AimKind::Unspecified { ways.min(2 * TRIES) } else { TRIES };
            for way in 0..tries {
                let mut play = self.random.random_play(rules.catalogue(), known, option);
                if tries == ways && option.aim() == AimKind::Unspecified {
                    let targets = option.targets.len().max(1);
                    play.target = option.targets.get(way % targets).copied().unwrap_or(0);
                    play.lane = option.lanes.get(way / targets).copied().unwrap_or(0);
                }
                plays.push(play);
            }
        }
        plays
    }
}

/// Runs the input, answers every choice with its default, and says whether nothing fizzled.
fn advance(rules: &Ruleset, state: &mut State, input: Input, meter: &Meter) -> bool {
    let ran = step_metered(rules, state, &[input], meter).commands.iter().all(|fate| !fate.fizzled);
    while let Some(seat) = Seat::ALL.into_iter().find(|&seat| state.choice(seat).is_some())
        && !meter.is_exhausted()
    {
        step_metered(rules, state, &[Input::DefaultAnswer { seat }], meter);
    }
    ran
}

fn worth_at_turn_end(rules: &Ruleset, seat: Seat, mut state: State, meter: &Meter) -> i64 {
    const WIN: i64 = 1 << 50;
    advance(rules, &mut state, Input::EndTurn, meter);
    let verdict = match state.outcome().and_then(|outcome| outcome.winner) {
        Some(winner) if winner == seat.number() => WIN,
        Some(_) => -WIN,
        None => 0,
    };
    let view = state.view(rules, Viewer::Seat(seat));
    let lead = |of: &dyn Fn(Seat) -> i64| of(seat) - of(seat.other());
    verdict
        + 4 * lead(&|seat| state.score_metered(rules, seat, meter))
        + lead(&|seat| material(&view, seat))
}

/// A rough worth of the seat's cards. The bot does not know what a stat means, so each point of any
/// stat on the board counts the same.
fn material(view: &wire::View, seat: Seat) -> i64 {
    let own = view
        .entities
        .iter()
        .filter(|it| it.owner == seat.number() && it.zone() == wire::Zone::Board);
    let board: i64 = own
        .map(|it| {
            4 + 4 * it.stats.iter().map(|&stat| i64::from(stat)).sum::<i64>()
                + 2 * it.tags.len() as i64
        })
        .sum();
    let counts = &view.seats[seat.index()];
    board + 8 * i64::from(counts.secret_count) + 2 * i64::from(counts.hand_count)
}
