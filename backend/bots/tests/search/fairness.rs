//! What a search's move may depend on: its seed and what its seat is sent, and nothing else.

use carom_bots::Table;
use carom_compiler::shipped_ruleset;
use carom_protocol as wire;
use carom_rules::{Ruleset, Setup, limits::MAX_BOT_WORK};

use crate::{NORTH, SOUTH, Sent, bot, play_on, setup, take_over};

/// A match in which the second seat has this starter deck, under the first one's hero.
fn against<'r>(rules: &'r Ruleset, seed: u8, starter: usize) -> Table<'r> {
    let starters = &rules.catalogue().starter_decks;
    let deck = wire::Deck { hero: starters[0].hero.clone(), ..starters[starter].clone() };
    Table::new(rules, &Setup { decks: vec![starters[0].clone(), deck], ..setup(seed, 2) }).unwrap()
}

#[test]
fn cards_that_a_search_cannot_see_never_change_its_move() {
    for (game, seed) in [("classic", 5), ("riposte", 6), ("lanes", 7), ("duel", 8)] {
        let rules = &shipped_ruleset(game).unwrap();
        let mut tables = [0, 1].map(|starter| against(rules, seed, starter));
        let mut bots = [(); 2].map(|()| bot("search", seed.into()));
        let mut plays = 0;
        while plays < 3 {
            if !tables[0].awaited().contains(NORTH) {
                for table in &mut tables {
                    let keep = |choice: wire::Choice| {
                        wire::Answer { choice: choice.id, picks: vec![] }.into()
                    };
                    let action = table.options(SOUTH).choice.map_or(wire::EndTurn {}.into(), keep);
                    table.command(SOUTH, &action).unwrap();
                }
                continue;
            }
            let [one, other] = tables.each_ref().map(|table| table.state().view_all(rules));
            assert_ne!(one, other, "{game}: the hidden cards are the same");
            let [one, other] = [0, 1].map(|at| {
                let sent = Sent::to(NORTH, rules, &tables[at]);
                let action = bots[at].act(rules, &sent.known()).unwrap();
                tables[at].command(NORTH, &action).unwrap();
                (sent.card_of(rules, &action), action)
            });
            assert_eq!(one, other, "{game}");
            plays += u32::from(one.0.is_some());
        }
    }
}

#[test]
fn a_plan_that_is_made_in_secret_never_changes_its_move() {
    let rules = &shipped_ruleset("duel").unwrap();
    let idle = against(rules, 2, 1);
    let mut planned = idle.clone();
    take_over("random", 1, SOUTH, rules, &mut planned);
    assert_eq!(planned.options(SOUTH).plan.len(), 1);

    let [one, other] =
        [idle, planned].map(|mut it| take_over("search", 3, NORTH, rules, &mut it).1);
    assert_eq!(one, other);
}

#[test]
fn a_seed_repeats_a_match_and_another_seed_does_not() {
    let rules = &shipped_ruleset("duel").unwrap();
    let [first, again, other] = [1, 1, 2].map(|seed| {
        let mut table = against(rules, 9, 1);
        play_on("search-easy", seed, 20, rules, &mut table);
        table.state().hash()
    });
    assert_eq!(first, again);
    assert_ne!(first, other);
}

#[test]
fn an_allowance_gives_the_bots_own_move_or_is_turned_down() {
    let rules = &shipped_ruleset("lanes").unwrap();
    let mut table = against(rules, 4, 2);
    while Sent::to(NORTH, rules, &table).options.plays.iter().all(|option| option.why_not != 0) {
        play_on("random", 1, 1, rules, &mut table);
    }
    let sent = Sent::to(NORTH, rules, &table);
    let attempt =
        |name, allowance| Some(bot(name, 6).try_acting(rules, &sent.known(), allowance)?.1);
    let own = |name| Some(bot(name, 6).act(rules, &sent.known()));

    assert_eq!(attempt("search-easy", 2_000_000), own("search-easy"));
    assert_eq!(
        [attempt("search", 2_000_000), attempt("search", 50_000_000)],
        [None, own("search")]
    );
    assert!(attempt("search-hard", MAX_BOT_WORK - 1).is_some());
}
