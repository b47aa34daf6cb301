//! What the step and self-play leave out for speed changes nothing.

use std::collections::BTreeMap;

use carom_protocol as wire;

use super::{Resolver, step};
use crate::{
    ENGINE_VERSION, Meter, Ruleset, Seat, Setup, dice::Dice, first_play, turn_flow::TurnFlow,
};

fn shipped(name: &str) -> Ruleset {
    Ruleset::load(carom_compiler::shipped_ruleset(name).unwrap().bytes().to_vec()).unwrap()
}

/// Plays a random match with two of the starter decks, and calls `look` before each command.
fn play(rules: &Ruleset, seed: u8, mut look: impl FnMut(&TurnFlow, Seat, &wire::CommandAction)) {
    let decks = rules.catalogue().starter_decks.iter().cycle().skip(seed.into()).take(2);
    let decks = decks.cloned().collect();
    let setup =
        Setup { engine_version: ENGINE_VERSION, seed: [seed; 32], decks, ..Setup::default() };
    let (mut flow, mut dice) = (TurnFlow::start(rules, &setup).unwrap(), Dice::new([seed; 32]));
    while let Some(seat) = flow.awaiting().seats().iter().next() {
        let (options, _) = flow.sampled_options(rules, seat, &mut |count| dice.below(count));
        let open = options.plays.iter().find(|option| option.why_not == 0);
        let action = match (&options.choice, open) {
            (Some(choice), _) => {
                wire::Answer { choice: choice.id, picks: (0..choice.min_picks).collect() }.into()
            }
            (None, Some(option)) => first_play(rules.catalogue(), option).into(),
            (None, None) => wire::EndTurn {}.into(),
        };
        look(&flow, seat, &action);
        flow.admit_untimed(rules, seat, &action).unwrap();
        if let Some(due) = flow.due_step_untimed(rules) {
            flow.run(rules, &due).unwrap();
        }
    }
}

#[test]
fn auras_that_were_not_read_again_are_as_they_would_have_been() {
    let mut with_auras = 0;
    for (game, seeds) in [("classic", 24), ("riposte", 4), ("tactics", 2), ("lanes", 6)] {
        let rules = &shipped(game);
        for seed in 0..seeds {
            play(rules, seed, |flow, _, _| {
                let mut fresh = flow.state().clone();
                Resolver::new(rules, &mut fresh, &Meter::unlimited()).recompute_auras();
                assert_eq!(*fresh.aura_modifiers, *flow.state().aura_modifiers, "{game} {seed}");
                with_auras += usize::from(!fresh.aura_modifiers.is_empty());
            });
        }
    }
    assert!(with_auras > 100, "only {with_auras} states had an aura");
}

#[test]
fn a_step_from_rest_ends_as_one_that_looks_round_first() {
    let mut from_rest = 0;
    for game in ["classic", "riposte", "bazaar", "tactics"] {
        let rules = &shipped(game);
        play(rules, 5, |flow, seat, action| {
            let mut flow = flow.clone();
            let mut wary = flow.state().clone();
            from_rest += usize::from(std::mem::take(&mut wary.is_at_rest));
            flow.admit_untimed(rules, seat, action).unwrap();
            let Some(due) = flow.due_step_untimed(rules) else { return };
            step(rules, &mut wary, &flow.run(rules, &due).unwrap().inputs);
            assert_eq!(wary.hash(), flow.state().hash(), "{game}");
        });
    }
    assert!(from_rest > 100, "only {from_rest} steps began at rest");
}

#[test]
fn each_open_option_is_sampled_about_as_often_and_as_it_is_listed() {
    let (rules, mut dice, mut tried) = (&shipped("classic"), Dice::new([9; 32]), 0);
    play(rules, 3, |flow, seat, _| {
        let mut open = flow.options(rules, seat).plays;
        open.retain(|option| option.why_not == 0);
        if open.len() < 4 {
            return;
        }
        let mut counts = BTreeMap::<usize, usize>::new();
        for _ in 0..100 * open.len() {
            let (sampled, _) = flow.sampled_options(rules, seat, &mut |count| dice.below(count));
            let listed = open.iter().position(|option| Some(option) == sampled.plays.last());
            *counts.entry(listed.unwrap()).or_default() += 1;
        }
        assert_eq!(counts.len(), open.len());
        assert!(counts.values().all(|count| (60..140).contains(count)), "{counts:?}");
        tried += 1;
    });
    assert!(tried > 2, "only {tried} states had four open options");
}

#[test]
fn a_trigger_that_works_in_no_zone_still_hears_of_its_own_card() {
    let mut sources = carom_compiler::Sources::default();
    let text = r#"
name = "nowhere"
resources.gold = {}
deck = { size = 4, copies = 4 }
kinds.spell = {}
cards.odd = { kind = "spell", on.play = { while_in = [], gain = { gold = 7 } } }
cards.plain = { kind = "spell", collectible = false, on.play = { draw = 1 } }
"#;
    sources.insert("ruleset.toml", text);
    let rules =
        &Ruleset::load(carom_compiler::compile(&sources).unwrap().bytes().to_vec()).unwrap();
    let mut gold = Vec::new();
    play(rules, 1, |flow, seat, _| gold.push(flow.state().resources(rules, seat)[0]));
    assert_eq!(gold[..3], [0, 7, 14]);
}
