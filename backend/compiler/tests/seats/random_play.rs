//! Whole matches of every game and seating, in which seats leave at any moment.

use carom_protocol::{Concede, EndTurn, Play, SeatResult};
use carom_rules::{
    Ruleset, Seat, SeatSet, Setup, Viewer,
    turn_flow::{StepCause, StepRequest, TurnFlow},
};
use proptest::{
    prelude::Rng,
    test_runner::{RngAlgorithm, TestRng},
};

use super::{games, setup};

const MAX_MOVES: usize = 5_000;

fn any_of<T>(dice: &mut TestRng, items: impl IntoIterator<Item = T>) -> Option<T> {
    let mut items: Vec<_> = items.into_iter().collect();
    let index = dice.next_u32() as usize % items.len().max(1);
    (index < items.len()).then(|| items.swap_remove(index))
}

/// Makes one of the seat's open plays that need no more than a target, or else passes.
fn play(rules: &Ruleset, flow: &mut TurnFlow, seat: Seat, dice: &mut TestRng) {
    let options = flow.options(rules, seat).plays.into_iter();
    let open = options.filter(|it| it.why_not == 0 && it.aim == 0 && it.further_targets.is_empty());
    let action = match any_of(dice, open) {
        Some(option) => {
            let target = any_of(dice, option.targets).unwrap_or(0);
            let (entity, ability, mode) = (option.entity, option.ability, option.mode);
            Play { entity, ability, mode, target, ..Play::default() }.into()
        }
        None => EndTurn {}.into(),
    };
    flow.admit_untimed(rules, seat, &action).unwrap();
}

/// Plays a match to its end, and returns how many seats left it while it went on.
fn play_out(rules: &Ruleset, setup: &Setup, name: &str) -> usize {
    let dice = &mut TestRng::from_seed(RngAlgorithm::ChaCha, &setup.seed);
    let mut flow = TurnFlow::start(rules, setup).unwrap();
    let mut left = SeatSet::EMPTY;
    for _ in 0..MAX_MOVES {
        let (state, awaited) = (flow.shared_state(), flow.awaiting().seats());
        if let Some(outcome) = state.outcome() {
            let result = |seat: Seat| outcome.placing(seat.number()).unwrap().result();
            assert!(left.iter().all(|it| result(it) == SeatResult::Lost), "{name}");
            for seat in state.seats().minus(left) {
                let mut team = state.team_of(seat).minus(left).iter();
                assert!(team.all(|it| result(it) == result(seat)), "{name}");
            }
            return left.len().saturating_sub(1);
        }
        let view = state.view(rules, Viewer::Spectator);
        assert!(awaited.is_subset(state.remaining_seats()), "{name}: {view:?}");
        let step = if let Some(due) = flow.due_step_untimed(rules) {
            due
        } else {
            let anyone = any_of(dice, state.remaining_seats()).unwrap();
            match dice.next_u32() % 40 {
                0 => {
                    left.insert(anyone);
                    flow.admit_untimed(rules, anyone, &Concede {}.into()).unwrap();
                    continue;
                }
                1 => {
                    left.insert(anyone);
                    StepRequest::new(StepCause::Forfeit, SeatSet::only(anyone))
                }
                2..12 => flow.timeout_step(rules).unwrap(),
                _ if flow.is_choice_open() => continue,
                _ => {
                    play(rules, &mut flow, any_of(dice, awaited).unwrap(), dice);
                    continue;
                }
            }
        };
        flow.run(rules, &step)
            .unwrap_or_else(|cause| panic!("{name}: {cause} in {step:?} at {view:?}"));
    }
    panic!("{name} does not end: {:?}", flow.state().view_all(rules));
}

#[test]
fn no_match_waits_for_a_seat_that_is_out_and_each_ends_with_placings() {
    // Without the cards that end a match at once, several seats leave most matches.
    let longer = "hand.mulligan = true
        cards = { crown.collectible = false, truce.collectible = false, finale.collectible = false }";
    for (name, rules, _) in games() {
        let mut sources = super::game_with(&rules);
        sources.insert("longer.toml", longer);
        let rules = carom_compiler::compile(&sources).unwrap_or_else(|it| panic!("{it}"));
        let mut left_early = 0;
        for teams in [&[1][..], &[1, 1], &[1, 2, 3], &[1, 2, 1, 2], &[1, 2, 3, 4, 5, 6, 7, 8]] {
            for seed in 0..12 {
                let setup = Setup { seed: [seed; 32], ..setup(teams, None) };
                left_early += play_out(&rules, &setup, &format!("{name} {teams:?} seed {seed}"));
            }
        }
        assert!(left_early > 20, "{name}: {left_early}");
    }
}
