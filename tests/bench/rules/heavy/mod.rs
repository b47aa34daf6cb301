//! The heaviest uses of grids, memories, delays, zones and phases. The tests of budgets play them too.

use carom_compiler::{Sources, compile};
use carom_protocol as wire;
use carom_rules::{
    ENGINE_VERSION, Meter, Ruleset, Setup, Step, first_play,
    turn_flow::{Submission, TurnFlow},
};

const GAMES: [(&str, &str); 10] = [
    ("cell_options", include_str!("cell_options.toml")),
    ("changes", include_str!("changes.toml")),
    ("delays", include_str!("delays.toml")),
    ("memories", include_str!("memories.toml")),
    ("paths", include_str!("paths.toml")),
    ("phases", include_str!("phases.toml")),
    ("rows", include_str!("rows.toml")),
    ("sight", include_str!("sight.toml")),
    ("walks", include_str!("walks.toml")),
    ("zones", include_str!("zones.toml")),
];

pub fn games() -> impl Iterator<Item = (&'static str, Ruleset)> {
    GAMES.into_iter().map(|(name, text)| {
        let mut sources = Sources::default();
        sources.insert("ruleset.toml", include_str!("crowd.toml"));
        sources.insert("heavy.toml", text);
        (name, compile(&sources).unwrap_or_else(|errors| panic!("{name}: {errors}")))
    })
}

pub fn start(rules: &Ruleset) -> TurnFlow {
    let decks = vec![wire::Deck::default(); 2];
    let setup = Setup { engine_version: ENGINE_VERSION, seed: [6; 32], decks, ..Setup::default() };
    TurnFlow::start(rules, &setup).unwrap()
}

/// Makes two plays and then passes, and charges the options, the admissions and the steps to `meter`.
/// It stops early if that runs out.
pub fn play_a_turn(rules: &Ruleset, flow: &mut TurnFlow, meter: &Meter) -> Vec<Step> {
    let seat = flow.awaiting().seats().single().unwrap();
    let mut steps = Vec::new();
    for is_play in [true, true, false] {
        let options = flow.options_metered(rules, seat, meter);
        if meter.is_exhausted() {
            break;
        }
        let action = &if is_play {
            let option = options.plays.iter().find(|option| option.why_not == 0).unwrap();
            first_play(rules.catalogue(), option).into()
        } else {
            wire::EndTurn {}.into()
        };
        let (turn, window) = (flow.state().turn(), flow.state().window());
        let command = Submission { seat, turn, window, action, order_key: 0, too_late: None };
        let admitted = flow.admit_metered(rules, command, meter);
        if meter.is_exhausted() {
            break;
        }
        admitted.unwrap();
        let due = flow.due_step_untimed(rules).unwrap();
        steps.push(flow.run_metered(rules, &due, meter).unwrap().step);
    }
    steps
}
