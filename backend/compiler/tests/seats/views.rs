//! What teammates, opponents and seats that are out can see.

use carom_protocol::{Concede, Entity, Zone};
use carom_rules::{Ruleset, State, Viewer, turn_flow::TurnFlow};

use super::{ruleset_with, seat, setup};

const BOARD: &str = "scenarios.set = { teams = [1, 2, 1, 2], seat_2 = { \
    hand = ['coin'], deck = ['crown', 'gift'], secrets = ['trap'] } }";

/// The cards other than heroes that the viewer can name, in order of name.
pub(super) fn named_cards(
    rules: &Ruleset,
    state: &State,
    viewer: Viewer,
    fits: impl Fn(&Entity) -> bool,
) -> Vec<String> {
    let entities = state.view(rules, viewer).entities.into_iter().filter(fits);
    let cards = entities.filter_map(|it| it.card).map(|it| &rules.catalogue().cards[it as usize]);
    let mut names: Vec<_> =
        cards.filter(|it| it.kind != "hero").map(|it| it.name.clone()).collect();
    names.sort();
    names
}

fn seen(rules: &Ruleset, state: &State) -> [String; 5] {
    let [a, b, c, d] = [0, 1, 2, 3].map(|it| Viewer::Seat(seat(it)));
    [a, b, c, d, Viewer::Spectator].map(|it| named_cards(rules, state, it, |_| true).join(" "))
}

#[test]
fn a_teammate_sees_just_what_the_ruleset_shares() {
    for (shared, teammate, owner) in [
        ("", "", "coin trap"),
        ("zones.hand.seen_by = 'team'", "coin", "coin trap"),
        ("zones.deck.top_seen_by = 'team'", "crown", "coin crown trap"),
        ("zones.deck.seen_by = 'team'", "crown gift", "coin crown gift trap"),
        ("seats.team_sees_secrets = true", "trap", "coin trap"),
    ] {
        let rules = ruleset_with(&format!("{BOARD}\n{shared}"));
        let state = State::start(&rules, &setup(&[], Some("set"))).unwrap();
        assert_eq!(seen(&rules, &state), [teammate, "", owner, "", ""], "{shared}");
    }
}

#[test]
fn a_face_down_card_is_shown_to_a_teammate_only_with_the_secrets() {
    for (shares, teammate) in [(true, "mole"), (false, "")] {
        let rules = ruleset_with(&format!(
            "seats.team_sees_secrets = {shares}
            scenarios.set = {{ teams = [1, 2, 1, 2], seat_0.hand = ['mole'] }}"
        ));
        let mut flow = TurnFlow::start(&rules, &setup(&[], Some("set"))).unwrap();
        let entity = flow.options(&rules, seat(0)).plays[0].entity;
        let play = carom_protocol::Play { entity, ..Default::default() };
        flow.admit_untimed(&rules, seat(0), &play.into()).unwrap();
        flow.run(&rules, &flow.due_step_untimed(&rules).unwrap()).unwrap();
        assert_eq!(seen(&rules, flow.state()), ["mole", "", teammate, "", ""]);
    }
}

#[test]
fn a_teams_zone_is_filled_once_and_seen_by_that_team() {
    let rules = ruleset_with(
        "zones.vault = { owner = 'team', seen_by = 'owner', cards = ['coin', 'wolf'] }",
    );
    let state = State::start(&rules, &setup(&[1, 2, 2, 1], None)).unwrap();
    for (number, first_of_team) in [(0, 0), (1, 1), (2, 1), (3, 0)] {
        let view = state.view(&rules, Viewer::Seat(seat(number)));
        let inside = view.entities.iter().filter(|it| it.zone() == Zone::Declared);
        assert_eq!(inside.map(|it| it.owner).collect::<Vec<_>>(), [first_of_team; 2]);
        assert!(view.seats.iter().all(|it| it.zone_counts == [2]));
    }
    assert!(rules.catalogue().zones[0].of_team);
    assert_eq!(rules.catalogue().team_resources, [1]);
}

#[test]
fn leaving_shows_nothing_of_a_seats_cards_and_nothing_to_it() {
    for fate in ["removed", "kept", "neutral"] {
        let rules = ruleset_with(&format!("{BOARD}\nseats.left_cards = '{fate}'"));
        let mut flow = TurnFlow::start(&rules, &setup(&[], Some("set"))).unwrap();
        for leaver in [1, 2] {
            flow.admit_untimed(&rules, seat(leaver), &Concede {}.into()).unwrap();
            flow.run(&rules, &flow.due_step_untimed(&rules).unwrap()).unwrap();
        }
        let own = if fate == "kept" { "coin trap" } else { "coin" };
        assert_eq!(seen(&rules, flow.state()), ["", "", own, "", ""], "{fate}");

        let seats = flow.state().view(&rules, Viewer::Spectator).seats;
        let seats: Vec<_> = seats.iter().map(|it| (it.team, it.eliminated)).collect();
        assert_eq!(seats, [(1, false), (2, true), (1, true), (2, false)]);
    }
}
