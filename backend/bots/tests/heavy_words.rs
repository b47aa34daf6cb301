//! The heaviest uses of grids, memories, delays, zones and phases are charged, and can be stopped.
//! `tests/bench/rules` reports how long the same games take for each unit of work.

#[path = "../../../tests/bench/rules/heavy/mod.rs"]
mod heavy;

use carom_protocol::{EventKind, LimitKind};
use carom_rules::{Meter, limits::MAX_STEP_WORK};

#[test]
fn each_is_charged_as_heavy_and_stops_soon_after_an_allowance_runs_out() {
    for (name, rules) in heavy::games() {
        let (start, whole) = (heavy::start(&rules), Meter::unlimited());
        let steps = heavy::play_a_turn(&rules, &mut start.clone(), &whole);
        println!("{name}: {} units", whole.spent());
        assert!(whole.spent() > 400_000, "{name}: {}", whole.spent());
        assert!(steps.iter().all(|step| step.work() < MAX_STEP_WORK), "{name}");

        for allowance in [whole.spent() / 7, whole.spent() / 3] {
            let short = Meter::new(allowance);
            heavy::play_a_turn(&rules, &mut start.clone(), &short);
            assert!(short.is_exhausted(), "{name}");
            assert!(
                short.spent() < allowance + 100_000,
                "{name}: {} of {allowance}",
                short.spent()
            );
        }
    }
}

#[test]
fn phases_that_follow_one_another_for_ever_end_the_match_at_their_limit() {
    let (_, rules) = heavy::games().find(|(name, _)| *name == "phases").unwrap();
    let mut flow = heavy::start(&rules);
    let steps = heavy::play_a_turn(&rules, &mut flow, &Meter::unlimited());

    let events = steps.last().unwrap().all_events().0;
    let mut limits = events.iter().filter(|event| event.kind() == EventKind::LimitReached);
    assert!(limits.any(|event| event.name == LimitKind::Phases as u32));
    assert_eq!((flow.state().turn(), flow.state().outcome().is_some()), (1, true));
}
