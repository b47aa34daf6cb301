//! An allowance is never a rule: whatever fits in one is what an unlimited meter gives.

use carom_bots::{RandomBot, SeatKnowledge};
use carom_compiler::{compile, shipped};
use carom_protocol::{self as wire, command_action::Kind};
use carom_rules::{
    Engine, Meter, PerSeat, Ruleset, SeatSet, Setup, Viewer, preview_metered,
    turn_flow::{Submission, TurnFlow},
};
use rand_chacha::{
    ChaCha8Rng,
    rand_core::{Rng, SeedableRng},
};

/// Makes a call with no limit, with just enough, and with random allowances that are too small.
fn under_allowances<T: PartialEq + std::fmt::Debug>(
    rng: &mut ChaCha8Rng,
    call: impl Fn(&Meter) -> T,
) -> T {
    let unlimited = Meter::unlimited();
    let expected = call(&unlimited);
    let needed = unlimited.spent();

    // A meter that has been used before must make no difference either.
    let earlier = rng.next_u64() >> 8;
    let enough = Meter::new(earlier + needed);
    enough.charge(earlier);
    assert_eq!(call(&enough), expected);
    assert_eq!((enough.is_exhausted(), enough.spent()), (false, earlier + needed));

    for _ in 0..needed.min(2) {
        let allowance = rng.next_u64() % needed;
        let short = Meter::new(allowance);
        call(&short);
        assert!(short.is_exhausted(), "{allowance} of {needed}");
        assert!(short.spent() < allowance + 10_000, "{} of {allowance}", short.spent());
    }
    expected
}

fn play_a_match(rules: &Ruleset, engine: Engine, seed: u8) {
    let rng = &mut ChaCha8Rng::seed_from_u64(seed.into());
    let decks = vec![wire::Deck::default(); 2];
    let setup =
        Setup { engine_version: engine.version(), seed: [seed; 32], decks, ..Setup::default() };
    under_allowances(rng, |it| TurnFlow::start_metered(rules, &setup, it).unwrap().state().hash());
    let mut flow = TurnFlow::start(rules, &setup).unwrap();
    let mut bots = PerSeat::from_fn(SeatSet::PAIR, |seat| {
        RandomBot::new(u64::from(seed) + u64::from(seat.number()))
    });

    while let Some(seat) = flow.awaiting().seats().iter().next() {
        let view = flow.state().view(rules, Viewer::Seat(seat));
        let options = under_allowances(rng, |meter| flow.options_metered(rules, seat, meter));
        let known = SeatKnowledge { seat: seat.number(), view: &view, options: &options };
        let action = &bots[seat].act(rules.catalogue(), &known).unwrap();
        if let Some(Kind::Play(play)) = &action.kind {
            under_allowances(rng, |it| {
                preview_metered(rules, engine, seat, &view, &options, play, it)
            });
        }
        let (turn, window) = (view.turn, flow.state().window());
        let command = Submission { seat, turn, window, action, order_key: 0, too_late: None };
        under_allowances(rng, |meter| flow.clone().admit_metered(rules, command.clone(), meter))
            .unwrap();
        flow.admit(rules, command).unwrap();

        under_allowances(rng, |meter| flow.timeout_step_metered(rules, meter));
        let due = under_allowances(rng, |meter| flow.due_step_metered(rules, |_, _| false, meter));
        let Some(due) = due else { continue };
        let (before, hash) = (flow.shared_state(), flow.state().hash());
        under_allowances(rng, |meter| {
            let mut attempt = flow.clone();
            let output = attempt.run_metered(rules, &due, meter).unwrap();
            (attempt.state().hash(), output.step.all_events(), output.resolved)
        });
        flow.run(rules, &due).unwrap();
        assert_eq!(before.hash(), hash, "a step changed a state that was shared");
    }
}

#[test]
fn a_call_that_fits_its_allowance_gives_what_it_gives_with_none() {
    for (_, sources) in shipped() {
        let rules = compile(&sources).unwrap();
        for engine in Engine::all().filter(|it| it.version() >= rules.engine_version()) {
            (0..4).for_each(|seed| play_a_match(&rules, engine, seed));
        }
    }
}
