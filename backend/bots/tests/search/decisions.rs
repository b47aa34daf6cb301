//! Single decisions that have one right answer.

use carom_bots::Table;
use carom_compiler::shipped_ruleset;
use carom_protocol::{self as wire, command_action::Kind};
use carom_rules::{Ruleset, Seat, Setup};

use crate::{NORTH, SOUTH, Sent, compiled, setup, take_over};

const FENCING: &str = r#"
name = "fencing"
stats = ["health"]
life = "health"
answers = ["bleed", "mend", "rest"]
turns.phases = ["main"]
phases.main.cards = true
stack = { cards = "quick" }
resources.mana.refill = 2
hand = { start = 0, draw = 0 }
deck.size = 0
end = { lose = "me.hero.health <= 0", turn_limit = 12 }
keywords.quick = {}
kinds = { hero = { zone = "hero", health = 10 }, spell = { cost = 2, stack = true } }

[cards]
fencer.kind = "hero"
lunge = { kind = "spell", on.play = { damage = 10, to = "opponent.hero" } }
prick = { kind = "spell", on.play = { damage = 1, to = "opponent.hero" } }
trip = { kind = "spell", on.play = { damage = 3, to = "me.hero" } }
parry = { kind = "spell", keywords = ["quick"], target = "stack", on.play = { counter = "target" } }
gamble = { kind = "spell", on.play = [{ choose = "numbers(1, 6)", prompt = "stake" }, { damage = "if(chosen.number == 4, 7, 1)", to = "opponent.hero" }] }
peek = { kind = "spell", on.play = [{ choose = "me.deck.first(3)", prompt = "keep" }, { move = "chosen", into = "hand" }] }

[cards.dilemma]
kind = "spell"
on.play = [
  { choose = "bleed + mend + rest", for = "opponent", prompt = "pick_a_fate" },
  { if = "chosen == bleed", damage = 4, to = "opponent.hero" },
  { if = "chosen == mend", damage = 4, to = "me.hero" },
]

[scenarios]
lunge = { seat_0.hand = ["lunge"], seat_1.hand = ["prick", "parry"] }
trip = { seat_0.hand = ["trip"], seat_1.hand = ["prick", "parry"] }
gamble = { seat_0.hand = ["gamble"] }
dilemma = { seat_0.hand = ["dilemma"] }
peek = { seat_0 = { hand = ["peek"], deck = ["trip", "lunge", "prick", "trip"] } }
"#;

/// The first seat has played its one card. Returns the seat that has to decide something about it.
fn after_the_play<'r>(rules: &'r Ruleset, scenario: &str) -> (Table<'r>, Seat) {
    let setup = Setup { scenario: Some(scenario.to_owned()), ..setup(1, 2) };
    let mut table = Table::new(rules, &setup).unwrap();
    let entity = table.options(NORTH).plays[0].entity;
    table.command(NORTH, &wire::Play { entity, ..Default::default() }.into()).unwrap();
    if table.options(SOUTH).plays.is_empty() && table.options(SOUTH).can_end_turn {
        table.command(SOUTH, &wire::EndTurn {}.into()).unwrap();
    }
    let seat = table.awaited().single().unwrap();
    (table, seat)
}

fn picked(sent: &Sent, action: &wire::CommandAction) -> Vec<wire::Candidate> {
    let Some(Kind::Answer(answer)) = &action.kind else { panic!("{action:?}") };
    let candidates = &sent.options.choice.as_ref().unwrap().candidates;
    answer.picks.iter().map(|&pick| candidates[pick as usize]).collect()
}

fn name_of(rules: &Ruleset, candidate: wire::Candidate) -> &str {
    &rules.catalogue().cards[candidate.card.unwrap() as usize].name
}

#[test]
fn it_counters_the_play_that_would_kill_it_and_not_one_that_helps_it() {
    let rules = &compiled(FENCING);
    for (scenario, expected) in [("lunge", Some("parry")), ("trip", None)] {
        let (mut table, seat) = after_the_play(rules, scenario);
        let (sent, action) = take_over("search", 1, seat, rules, &mut table);
        assert_eq!((seat, sent.card_of(rules, &action)), (SOUTH, expected));
    }
}

#[test]
fn it_answers_a_choice_by_what_the_rest_of_the_card_does() {
    let rules = &compiled(FENCING);
    for seed in 0..3 {
        let answer = |scenario| {
            let (mut table, seat) = after_the_play(rules, scenario);
            let (sent, action) = take_over("search", seed, seat, rules, &mut table);
            picked(&sent, &action)[0]
        };
        assert_eq!(answer("gamble").number, Some(4));
        assert_eq!(rules.catalogue().answers[answer("dilemma").answer as usize - 1], "mend");
        assert_eq!(name_of(rules, answer("peek")), "lunge");
    }
}

#[test]
fn its_mulligan_throws_back_what_it_could_never_pay_for() {
    let rules = &compiled(
        r#"
        name = "opening"
        stats = ["health"]
        life = "health"
        resources.mana.refill = 3
        hand = { start = 3, draw = 0, mulligan = true }
        deck = { size = 8, copies = 4 }
        end = { lose = "me.hero.health <= 0", turn_limit = 12 }
        kinds = { hero = { zone = "hero", health = 20 }, spell.on.play = { damage = 3, to = "opponent.hero" } }
        cards = { chief.kind = "hero", dart = { kind = "spell", cost = 1 }, comet = { kind = "spell", cost = 4 } }
        "#,
    );
    let mut thrown_back = 0;
    for seed in 0..4 {
        let mut table = Table::new(rules, &setup(seed, 2)).unwrap();
        let (sent, action) = take_over("search", 2, NORTH, rules, &mut table);
        let mut comets = sent.options.choice.clone().unwrap().candidates;
        comets.retain(|&candidate| name_of(rules, candidate) == "comet");
        assert_eq!(picked(&sent, &action), comets);
        thrown_back += comets.len();
    }
    assert!(thrown_back > 0);
}

#[test]
fn it_plays_secrets_in_classic() {
    let rules = &shipped_ruleset("classic").unwrap();
    let wilds = wire::Deck { name: "wilds".to_owned(), ..Default::default() };
    let plays_one = |seed: u8| {
        let decks = vec![wilds.clone(), wire::Deck::default()];
        let mut table = Table::new(rules, &Setup { decks, ..setup(seed, 2) }).unwrap();
        while let Some(seat) = table.awaited().iter().next() {
            let name = if seat == NORTH { "search" } else { "random" };
            let (sent, action) = take_over(name, table.state().hash(), seat, rules, &mut table);
            if seat == NORTH && matches!(sent.card_of(rules, &action), Some("pitfall" | "decoy")) {
                return true;
            }
        }
        false
    };
    assert!((0..4).any(plays_one));
}

#[test]
fn a_team_that_scores_its_best_seat_backs_that_seat() {
    let game = |team_score: &str| {
        format!(
            r#"
            name = "relay"
            seats = {{ teams = [[2, 2]], team_score = "{team_score}" }}
            turns = {{ who = "alternate", max_plays = 1 }}
            resources.points = {{}}
            deck.size = 0
            end = {{ turn_limit = 1, score = "points + if(seat == 2, 10, 0) + if(seat == 1, 11, 0)" }}
            kinds.hero.zone = "hero"
            cards.runner.kind = "hero"
            cards.runner.abilities.sprint.do = {{ gain = {{ points = 5 }} }}
            cards.runner.abilities.pace.do = {{ gain = {{ points = 1 }}, for = "seats[it.seat == 2]" }}
            "#
        )
    };
    for (team_score, expected) in [("sum", "sprint"), ("best", "pace")] {
        let rules = &compiled(&game(team_score));
        for name in ["lookahead", "search"] {
            let mut table = Table::new(rules, &setup(1, 4)).unwrap();
            let (_, action) = take_over(name, 1, NORTH, rules, &mut table);
            let Some(Kind::Play(play)) = action.kind else { panic!("{name}: {action:?}") };
            assert_eq!(
                rules.catalogue().abilities[play.ability as usize - 1].name,
                expected,
                "{name}"
            );
        }
    }
}
