//! The steps and the failures of cases in a game with phases, zones and a grid.

use super::CaseResult;
use crate::{Sources, compile_cases};

const GAME: &str = r#"
name = "tiny"
stats = ["health"]
life = "health"
answers = ["call", "fold"]
memories.tally = {}
resources.mana.refill = 5
turns.phases = ["main", "bid", "last"]
phases.bid = { policy = "together", cards = "coin", must_play = true, default = { gain.mana = 7 } }
stack = {}
zones.market = { owner = "nobody", play_from = true, cards = ["coin"] }
zones.pit.works = false
grid = { size = [3, 2] }
kinds = { unit.zone = "board", spell = {} }

[cards]
wolf = { kind = "unit", health = 9 }
coin = { kind = "spell", on.play = { gain.mana = 1 } }
slow = { kind = "spell", stack = true, target = "foes", zone = "pit" }
fork = { kind = "spell", target = "foes", target_count = 2, pay = { resource = "mana", min = 1 }, on.play = { damage = "paid", to = "nth_target(2)" } }
either = { kind = "spell", modes = { earn.do.gain.mana = 2, lose.do.gain.mana = -2 } }
count_up = { kind = "spell", on.play = [{ choose = "numbers(3, 5)" }, { remember.tally = "chosen.number", to = "me" }] }
ask = { kind = "spell", on.play = [{ choose = ["call", "fold"] }, { if = "chosen == fold", gain.mana = 1 }] }
spawn = { kind = "spell", on.play = [{ choose = "cells" }, { summon = "wolf", cell = "chosen" }] }
gift = { kind = "spell", on.play = [{ choose = "seats" }, { gain.mana = 9, for = "chosen" }] }
"#;

fn run(cases: &str) -> Vec<CaseResult> {
    let mut sources = Sources::default();
    sources.insert("ruleset.toml", GAME);
    sources.insert("tests/cards.toml", cases);
    compile_cases(&sources).unwrap_or_else(|errors| panic!("{errors}")).run().collect()
}

#[test]
fn every_kind_of_step_passes_when_the_rules_agree() {
    let cases = r#"
        [defaults]
        nobody = {}
        seat_1.board = [{ card = "wolf", cell = [1, 2] }, { card = "wolf", cell = [3, 2] }]

        [cases.a_pass_closes_one_window_and_end_turn_all]
        do = ["pass", { expect = "during(bid)" }, { pass = 1 }, { pass = 1, rejected = "turn_ended" }, "end_turn"]
        expect = ["turn == 2", "during(main)"]

        [cases.a_window_times_out]
        phase = "bid"
        seat_0.hand = ["coin", "either"]
        do = [{ pass = 0, rejected = "must_play" }, { play = "either", rejected = "wrong_phase" }, "timeout"]
        expect = ["me.mana == 12", "during(last)"]

        [cases.a_card_is_played_from_a_shared_zone]
        nobody.market = ["coin", "coin"]
        do = { play = "coin" }
        expect = ["count(market) == 1", "me.mana == 6"]

        [cases.a_play_names_all_its_choices]
        seat_0.hand = ["fork", "fork", "either", "wolf"]
        do = [
          { play = "fork", target = ["foes", "foes"], pay = 3 },
          { play = "fork", target = ["foes[column == 3]", "foes"] },
          { play = "either", mode = "lose" },
          { play = "wolf", cell = [1, 2], rejected = "bad_place" },
          { play = "wolf", cell = [2, 1] },
        ]
        expect = ["foes.first.wounds == 1", "foes.newest.wounds == 3", "me.mana == 0", "cell_at(2, 1).occupants.mine"]

        [cases.numbers_answers_cells_and_seats_are_picked]
        seat_0.hand = ["count_up", "ask", "spawn", "gift"]
        do = [
          { play = "count_up" }, { pick = { number = 4 } },
          { play = "ask" }, { pick = "fold" },
          { play = "spawn" }, { pick = { cell = [3, 1] } },
          { play = "gift" }, { pick = "opponent" },
        ]
        expect = ["me.tally == 4", "me.mana == 6", "friends.column == 3", "opponent.mana == 14"]
    "#;
    let results = run(cases);
    assert_eq!(results.len(), 5);
    for result in results {
        assert!(result.failures.is_empty(), "{result:#?}");
    }
}

#[test]
fn a_step_that_goes_otherwise_than_written_fails_the_case() {
    for (steps, message) in [
        ("'end_turn'", "the pass of seat 0 to be accepted, but it was rejected as `must_play`"),
        ("{ pass = 0, rejected = 'must_play' }", "as `must_play`, but it was accepted"),
        ("{ play = 'coin', mode = 'earn' }", "has no mode `earn`"),
        ("{ play = 'wolf' }", "cannot play one from where it is"),
        ("{ play = 'count_up' }, { pick = { number = 1 } }", "among [3, 4, 5]"),
        ("{ play = 'ask' }, { pick = 'me' }", "among [call, fold]"),
        (
            "{ expect = 'not cells[row == 2 and column > 1] + me' }",
            "is [cell [2, 2], cell [3, 2], seat 0]",
        ),
    ] {
        let start = "seat_0 = { hand = ['count_up', 'ask'], pit = ['wolf'] }";
        let found = run(&format!("[cases.it]\n{start}\ndo = [{steps}]\nexpect = 'true'")).remove(0);
        assert!(
            matches!(&found.failures[..], [only] if only.message.contains(message)),
            "{found:#?}"
        );
    }
}

#[test]
fn a_failure_shows_the_phase_the_zones_the_cells_and_the_stack() {
    let case = "[cases.it]
        seat_0 = { hand = ['count_up', 'slow'], pit = ['coin', 'ask'] }
        seat_1.board = [{ card = 'wolf', cell = [3, 2] }]
        do = [{ play = 'count_up' }, { pick = 3 }, { play = 'slow', target = 'foes' }]
        expect = 'false'";
    assert_eq!(
        run(case)[0].position,
        [
            "turn 1, round 1, seat 0 active, phase main, responses",
            "seat 0: mana 5, 0 in deck, 1 in discards, tally 5, has passed",
            "  pit: coin, ask",
            "seat 1: mana 5, 0 in deck, 0 in discards, acts",
            "  board: wolf (health 9, cell [3, 2])",
            "nobody:",
            "  market: coin",
            "stack, top first: slow (of seat 0, on wolf)",
        ]
    );
}
