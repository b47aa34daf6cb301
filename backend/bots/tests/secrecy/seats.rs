//! The property among more than two: for every pair of seats, for teammates, and for a seat that is out.

use carom_compiler::Sources;

use crate::{
    game::{Audience, Game, bazaar, edited, shipped_sources},
    property::{assert_no_leak, check},
};

const EIGHT: &str = "count = 8";
const FOUR: &str = "count = 4";
const PAIRS: &str = "teams = [[2, 2]]";
const SHARED_HAND: (&str, &str) = ("[zones]\n", "[zones]\nhand = { seen_by = \"team\" }\n");
const SHARED_VAULT: (&str, &str) =
    ("vault = { seen_by = \"owner\"", "vault = { seen_by = \"team\"");

/// `masks` with this `[seats]` section. Each seat is the keeper in two matches.
fn masks(seats: usize, section: &str, edits: &[(&str, &str)]) -> Game {
    let text = include_str!("../games/masks.toml").replace("opponent.", "opponents.");
    let mut sources = Sources::default();
    sources.insert("ruleset.toml", format!("{text}\n[seats]\n{section}\n"));
    let sources = edited(edited(sources, &[("turn_limit = 6", "turn_limit = 9")]), edits);
    Game {
        hidden_zones: &["deck", "hand", "secret", "vault", "crypt", "queue"],
        visible_top: Some("queue"),
        alike_kinds: &["mask", "trap"],
        most_commands: 200,
        seats,
        matches: 2 * seats,
        ..Game::new(&sources)
    }
}

#[test]
fn no_seat_of_eight_learns_anything_of_any_other() {
    let game = Game { matches: 8, most_commands: 90, ..masks(8, EIGHT, &[]) };
    let zones = assert_no_leak("masks", &game);
    assert!(["board", "deck", "hand"].iter().all(|&zone| zones.contains(zone)), "{zones:?}");
}

#[test]
fn bazaar_for_four_shows_nothing_of_a_hand_or_a_deck() {
    assert_no_leak("bazaar", &Game { seats: 4, matches: 8, most_commands: 120, ..bazaar() });
}

/// Its partners see each other's hands.
#[test]
fn delve_shows_a_spectator_nothing_of_a_hand_or_a_deck() {
    let delve = Game { most_commands: 9, ..Game::new(&shipped_sources("delve")) };
    assert_no_leak("delve", &Game { audience: Audience::Outsiders, ..delve });
}

#[test]
fn teammates_learn_nothing_that_the_ruleset_does_not_share() {
    let zones = assert_no_leak("nothing shared", &masks(4, PAIRS, &[]));
    assert!(["board", "secret", "vault"].iter().all(|&zone| zones.contains(zone)), "{zones:?}");

    let vault = Game {
        hidden_zones: &["deck", "hand", "secret", "crypt", "queue"],
        audience: Audience::Teammates,
        ..masks(4, PAIRS, &[SHARED_VAULT])
    };
    assert_no_leak("a shared vault", &vault);

    let secrets = Game {
        hidden_zones: &["deck", "hand", "vault", "crypt", "queue"],
        alike_kinds: &[],
        audience: Audience::Teammates,
        ..masks(4, &format!("{PAIRS}\nteam_sees_secrets = true"), &[])
    };
    assert_no_leak("shared secrets", &secrets);
}

#[test]
fn what_a_team_shares_reaches_teammates_and_nobody_else() {
    let secrets = format!("{PAIRS}\nteam_sees_secrets = true");
    for (section, edits) in [(PAIRS, &[SHARED_HAND][..]), (PAIRS, &[SHARED_VAULT]), (&secrets, &[])]
    {
        let game = Game { audience: Audience::Teammates, ..masks(4, section, edits) };
        assert!(check(&game).is_err(), "{section} with {edits:?} shows a teammate nothing");
    }
    let all = masks(4, &secrets, &[SHARED_HAND, SHARED_VAULT]);
    assert_no_leak("all shared", &Game { audience: Audience::Outsiders, ..all });
}

#[test]
fn an_eliminated_seat_that_watches_learns_nothing() {
    assert_no_leak("a rival", &Game { leaver: Some(1), ..masks(4, FOUR, &[]) });
    assert_no_leak("a teammate", &Game { leaver: Some(2), ..masks(4, PAIRS, &[]) });
}

#[test]
fn an_eliminated_seat_shows_nothing_whatever_becomes_of_its_cards() {
    for left_cards in ["removed", "kept", "neutral"] {
        let game = masks(3, &format!("count = 3\nleft_cards = \"{left_cards}\""), &[]);
        assert_no_leak(left_cards, &Game { leaver: Some(0), most_commands: 80, ..game });
    }
}

#[test]
fn a_leak_that_starts_with_an_elimination_is_found_by_the_seat_that_is_out() {
    let leak = r#"[rules.on.turn_start]
        if = "count(seats) < 4"
        remember = { weight = "sum(me.hand, power)" }
        to = "me"

        [memories]"#;
    let game = || masks(4, FOUR, &[("[memories]", leak)]);
    assert_no_leak("while nobody is out", &Game { matches: 4, ..game() });
    assert!(check(&Game { leaver: Some(1), audience: Audience::Leaver, ..game() }).is_err());
}
