//! Where nothing is hidden or random, a play does what its preview showed.

use std::collections::BTreeSet;

use carom_bots::{RandomBot, SeatKnowledge, Table};
use carom_compiler::{Sources, compile, shipped_ruleset};
use carom_protocol::{self as wire, EventKind, command_action::Kind};
use carom_rules::{ENGINE_VERSION, Engine, Ruleset, Setup, Viewer, preview};

/// The events without what a view cannot tell: which card is drawn, the ids of new entities, and which
/// of two entities is older, and so is named first when both die or when they collide.
fn comparable(view: &wire::View, events: &[wire::GameEvent]) -> Vec<wire::GameEvent> {
    let known = |id| if view.entity(id).is_some() { id } else { 0 };
    let events = events.iter().map(|&event| wire::GameEvent {
        source: known(event.source),
        target: known(event.target),
        card: if known(event.target) == 0 { None } else { event.card },
        ..event
    });
    let mut events: Vec<_> = events.collect();
    let count = |kind| events.iter().filter(|event| event.kind() == kind).count();
    if count(EventKind::Died) > 1 || count(EventKind::Collided) > 0 {
        for event in &mut events {
            event.parent = 0;
            if event.kind() == EventKind::Collided && event.source > event.target {
                std::mem::swap(&mut event.source, &mut event.target);
            }
        }
        events.sort_by_key(|it| (it.tick, it.kind, it.source, it.target, it.amount));
    }
    events
}

/// What is new in a play, by name.
fn new_parts(view: &wire::View, play: &wire::Play) -> impl Iterator<Item = &'static str> {
    let entity = view.entity(play.entity).unwrap();
    let parts = [
        ("cell", play.cell != 0),
        ("declared zone", play.ability == 0 && entity.declared_zone != 0),
        ("further targets", play.further_targets.is_some()),
        ("memory", !entity.memories.is_empty()),
        ("mode", play.mode != 0),
        ("neutral ability", play.ability != 0 && entity.neutral),
        ("paid", play.paid != 0),
        ("place", play.place.is_some()),
        ("slot", play.slot != 0),
    ];
    parts.into_iter().filter(|(_, is_there)| *is_there).map(|(name, _)| name)
}

/// Compares the previews of random matches, and returns the new parts that their plays had.
fn compare_previews(rules: &Ruleset, matches: u8) -> Vec<&'static str> {
    let (starters, mut parts) = (&rules.catalogue().starter_decks, BTreeSet::new());
    for seed in 0..matches {
        let decks = vec![starters[usize::from(seed) % starters.len()].clone(); 2];
        let setup =
            Setup { engine_version: ENGINE_VERSION, seed: [seed; 32], decks, ..Setup::default() };
        let (mut table, mut bot) =
            (Table::new(rules, &setup).unwrap(), RandomBot::new(seed.into()));
        while let Some(seat) = table.awaited().iter().next() {
            let (view, options) =
                (&table.state().view(rules, Viewer::Seat(seat)), &table.options(seat));
            let known = SeatKnowledge { seat: seat.number(), view, options };
            let action = bot.act(rules.catalogue(), &known).unwrap();
            let step = table.command(seat, &action).unwrap();
            let (Some(Kind::Play(play)), Some(step)) = (action.kind, step) else { continue };
            let shown = preview(rules, Engine::LATEST, seat, view, options, &play);
            let (events, paths) = step.events_for(Viewer::Seat(seat));
            let at = format!("{}, seed {seed}, turn {}, {play:?}", rules.name(), view.turn);
            assert_eq!(shown.why_not(), wire::RejectionCode::Unspecified, "{at}");

            // A preview stops where the play's own effects do, and the step may go on to other windows.
            use EventKind::{Passed, PhaseEnded, TurnEnded};
            let own = events
                .iter()
                .take_while(|it| ![Passed, PhaseEnded, TurnEnded].contains(&it.kind()));
            let own = &events[..own.count()];
            assert_eq!(comparable(view, &shown.events), comparable(view, own), "{at}");
            let keyframes = |paths: &[wire::BodyPath]| {
                paths.iter().map(|path| path.keyframes.clone()).collect::<BTreeSet<_>>()
            };
            assert_eq!(keyframes(&shown.paths), keyframes(&paths), "{at}");
            parts.extend(new_parts(view, &play));
        }
    }
    parts.into_iter().collect()
}

#[test]
fn modes_targets_payments_slots_and_neutral_cards_are_previewed() {
    let mut sources = Sources::default();
    sources.insert("ruleset.toml", include_str!("games/fair.toml"));
    let rules = compile(&sources).unwrap_or_else(|errors| panic!("{errors}"));
    assert_eq!(
        compare_previews(&rules, 12),
        ["declared zone", "further targets", "memory", "mode", "neutral ability", "paid", "slot"]
    );
}

#[test]
fn plays_on_a_grid_are_previewed() {
    assert!(compare_previews(&shipped_ruleset("tactics").unwrap(), 8).contains(&"cell"));
}

#[test]
fn a_shot_from_a_chosen_place_is_previewed() {
    assert!(compare_previews(&shipped_ruleset("carrom").unwrap(), 6).contains(&"place"));
}
