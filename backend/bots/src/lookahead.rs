//! The bot that tries each play on a copy of a state that it imagines from its view, and scores it.

use carom_protocol::{self as wire, SeatResult};
use carom_rules::{
    Engine, Input, Meter, Ruleset, Seat, SeatSet, State, Viewer,
    imagine::Imagination,
    limits::{MAX_BOT_WORK, MAX_STATS},
    step_metered,
};

use crate::{
    RandomBot, SeatKnowledge, candidates::candidates, rng::expand_seed, search::harmful_stats,
};

/// How many windows the bot passes through to reach the end of a turn. Phases may loop for longer.
const MAX_WINDOWS: usize = 32;
/// The work that the bot may spend on finding out which stats are bad to have.
const MAX_PROBE_WORK: u64 = MAX_BOT_WORK / 100;

/// For each stat, what a point of it counts as: 1, or -1 if it is bad to have.
type StatSigns = [i64; MAX_STATS];

/// Makes the play that leaves its team best off at the end of the turn, until none is better than passing.
/// When a move reaches its budget of work, the bot takes the best of the plays that it has tried.
#[derive(Clone, Debug)]
pub struct LookaheadBot {
    random: RandomBot,
    pub(crate) engine: Engine,
    /// The signs that were found in this turn, which spares finding them for each play.
    signs: Option<(u32, StatSigns)>,
}

impl LookaheadBot {
    pub(crate) fn new(seed: u64) -> Self {
        Self { random: RandomBot::new(seed), engine: Engine::LATEST, signs: None }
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
        let signs = &self.stat_signs(rules, seat, known, meter);
        let mut best = if known.options.must_play {
            (i64::MIN, self.random.any_play(rules.catalogue(), known))
        } else {
            // A play that seems to change nothing beats passing: it may do what a view cannot show.
            (worth_at_turn_end(rules, seat, known.view, signs, saved.clone(), meter) - 1, None)
        };
        for play in candidates(&mut self.random.rng, rules.catalogue(), known) {
            if !meter.charge(saved.view_work(rules)) {
                break;
            }
            let mut state = saved.clone();
            if advance(rules, &mut state, Input::Play { seat, sequence_id: 0, play }, meter) {
                let worth = worth_at_turn_end(rules, seat, known.view, signs, state, meter);
                if worth > best.0 && !meter.is_exhausted() {
                    best = (worth, Some(play));
                }
            }
        }
        self.random.budget.play_or_end(known, best.1)
    }

    /// Under engine version 1 every stat counts as good, as it did in release 0.1.0.
    fn stat_signs(
        &mut self,
        rules: &Ruleset,
        seat: Seat,
        known: &SeatKnowledge,
        meter: &Meter,
    ) -> StatSigns {
        if self.engine == Engine::FIRST || known.open_options().next().is_none() {
            return [1; MAX_STATS];
        }
        if let Some((turn, signs)) = self.signs
            && turn == known.view.turn
        {
            return signs;
        }
        let probe = |meter: &Meter| {
            let imagination =
                Imagination::new(self.engine, rules, seat, known.view, known.options, meter);
            harmful_stats(&imagination.imagine([0; 32], meter), seat, meter)
        };
        let harmful = meter.within(MAX_PROBE_WORK, probe).unwrap_or_default();
        let signs = harmful.map(|is_harmful| if is_harmful { -1 } else { 1 });
        self.signs = Some((known.view.turn, signs));
        signs
    }
}

/// Runs the input, answers every choice with its default, and says whether nothing fizzled.
fn advance(rules: &Ruleset, state: &mut State, input: Input, meter: &Meter) -> bool {
    let ran = step_metered(rules, state, &[input], meter).commands.iter().all(|fate| !fate.fizzled);
    while let Some(seat) = state.seats().iter().find(|&seat| state.choice(seat).is_some())
        && !meter.is_exhausted()
    {
        step_metered(rules, state, &[Input::DefaultAnswer { seat }], meter);
    }
    ran
}

/// Lets every seat pass until the turn is over.
fn finish_turn(rules: &Ruleset, state: &mut State, meter: &Meter) {
    let turn = state.turn();
    for _ in 0..if state.has_phases() { MAX_WINDOWS } else { 1 } {
        advance(rules, state, Input::EndTurn, meter);
        if state.turn() != turn || state.outcome().is_some() || meter.is_exhausted() {
            break;
        }
    }
}

fn worth_at_turn_end(
    rules: &Ruleset,
    seat: Seat,
    before: &wire::View,
    signs: &StatSigns,
    mut state: State,
    meter: &Meter,
) -> i64 {
    const WIN: i64 = 1 << 50;
    const ELIMINATION: i64 = 1 << 44;
    finish_turn(rules, &mut state, meter);
    // A move to a cell seldom scores at once, so on a grid the bot looks on to the start of its next turn.
    let catalogue = rules.catalogue();
    if catalogue.grid.is_some() && catalogue.alternate_turns && state.outcome().is_none() {
        finish_turn(rules, &mut state, meter);
    }
    let (team, remaining) = (state.team_of(seat), state.remaining_seats());
    let placing = state.outcome().and_then(|outcome| outcome.placing(seat.number()));
    let verdict = match placing.map(|placing| placing.result()) {
        Some(SeatResult::Won) => WIN,
        Some(SeatResult::Lost) => -WIN,
        None if team.intersection(remaining).is_empty() => -WIN,
        _ => 0,
    };
    let view = state.view(rules, Viewer::Seat(seat));
    let worth = |team: SeatSet| -> i64 {
        let seats = || team.intersection(remaining).iter();
        let scores = seats().map(|seat| state.score_metered(rules, seat, meter));
        let score = if rules.team_scores_best() { scores.max().unwrap_or(0) } else { scores.sum() };
        4 * score + seats().map(|seat| material(&view, signs, seat)).sum::<i64>()
    };
    let own = worth(team);
    let best_rival = rival_teams(&state, seat).map(worth).max();
    let has_rivals = team != state.seats();
    // With no other team, the bot plays against the game, whose pieces are neutral. Newcomers do not
    // count, or the bot would spare the last monster of a room so as not to meet those of the next.
    let was_on_board = |id| before.entity(id).is_some_and(|it| it.zone() == wire::Zone::Board);
    let against = if has_rivals {
        best_rival.unwrap_or(0)
    } else {
        board(&view, signs, |it| it.neutral && was_on_board(it.id))
    };
    let fallen = |seats: SeatSet| seats.minus(remaining).len() as i64;
    verdict + own - against + ELIMINATION * (fallen(state.seats().minus(team)) - fallen(team))
}

/// The other teams that are still in the match.
fn rival_teams(state: &State, seat: Seat) -> impl Iterator<Item = SeatSet> {
    let mut rivals = state.remaining_seats().minus(state.team_of(seat));
    std::iter::from_fn(move || {
        let team = state.team_of(rivals.iter().next()?);
        rivals = rivals.minus(team);
        Some(team)
    })
}

/// A rough worth of the seat's cards.
fn material(view: &wire::View, signs: &StatSigns, seat: Seat) -> i64 {
    let counts = &view.seats[seat.index()];
    board(view, signs, |it| !it.neutral && it.owner == seat.number())
        + 8 * i64::from(counts.secret_count)
        + 2 * i64::from(counts.hand_count)
}

/// A rough worth of some cards on the board. The bot does not know what a stat means, so a point of
/// one counts for as much as a point of another.
fn board(view: &wire::View, signs: &StatSigns, counts: impl Fn(&wire::Entity) -> bool) -> i64 {
    let cards = view.entities.iter().filter(|it| it.zone() == wire::Zone::Board && counts(it));
    cards
        .map(|it| {
            4 + 4 * it
                .stats
                .iter()
                .zip(signs)
                .map(|(&stat, sign)| sign * i64::from(stat))
                .sum::<i64>()
                + 2 * it.tags.len() as i64
        })
        .sum()
}
