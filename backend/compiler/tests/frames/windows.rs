//! Windows as a client and a referee see them: their ids, clocks and duties.

use carom_protocol::{self as wire, Policy, RejectionCode};
use carom_rules::{Meter, scripted_play, turn_flow::Submission};

use super::{
    folder,
    table::{NORTH, SOUTH, Table, with_scenario},
};

#[test]
fn a_late_pass_never_lands_in_the_seats_next_window() {
    let rules = with_scenario("windows", "phase = 'two_plays'");
    let mut table = Table::start(&rules, 0);
    let window = table.window().id;
    table.time_out();

    let action = &wire::EndTurn {}.into();
    let late = Submission { seat: NORTH, turn: 1, window, action, order_key: 0, too_late: None };
    let verdict = table.flow.admit(&rules, late);

    assert_eq!(verdict.unwrap_err().code, RejectionCode::WrongWindow);
    assert_eq!((table.phase(), table.window().id), ("instants", window + 1));
    assert!(table.flow.awaits(NORTH));
}

#[test]
fn each_go_of_a_rotation_is_a_window_and_a_free_play_opens_none() {
    let rules = with_scenario("windows", "phase = 'round_robin'\nseat_0.hand = ['aside', 'note']");
    let mut table = Table::start(&rules, 0);
    let first = table.window().id;

    table.play(NORTH, "aside");
    assert_eq!((table.window().id, table.window().policy()), (first, Policy::Rotation));
    table.play(NORTH, "note");
    table.pass(SOUTH).unwrap();

    assert_eq!(table.window().id, first + 2);
    let seats = table.view(NORTH).seats.into_iter().map(|seat| (seat.acts, seat.passed));
    assert_eq!(seats.collect::<Vec<_>>(), [(true, false), (false, true)]);
}

#[test]
fn a_phase_has_its_own_clock_and_secrecy() {
    for (phase, share, secret) in
        [("each", 1000, false), ("theirs", 2500, false), ("secret", 100, true)]
    {
        let rules = with_scenario("windows", &format!("phase = '{phase}'"));
        let table = Table::start(&rules, 0);
        let state = table.flow.state();
        assert_eq!((state.clock_share(&rules), state.plans_in_secret(&rules)), (share, secret));
        assert_eq!(table.window().secret, secret);
    }
}

#[test]
fn a_seat_cannot_pass_until_it_has_made_the_plays_that_it_owes() {
    let rules =
        with_scenario("windows", "phase = 'forced'\nseat_0.hand = ['note', 'aside', 'quick']");
    let mut table = Table::start(&rules, 0);
    let card = table.option(NORTH, "note").entity;
    let with_a_pass = wire::Play { entity: card, end_turn: true, ..Default::default() };
    assert_eq!(table.clone().send(NORTH, with_a_pass), Err(RejectionCode::MustPlay));

    for card in ["aside", "note", "quick"] {
        assert!(table.options(NORTH).must_play);
        assert_eq!(table.pass(NORTH), Err(RejectionCode::MustPlay));
        table.play(NORTH, card);
    }
    assert_eq!(table.phase(), "fined");
}

#[test]
fn a_late_seats_secret_plan_runs_and_the_rest_is_made_for_it() {
    let keys = "phase = 'forced_secret'\nseat_0.hand = ['note', 'quick', 'heavy']";
    let rules = with_scenario("windows", keys);
    let mut table = Table::start(&rules, 0);

    table.play(NORTH, "quick");
    table.time_out();

    assert_eq!(table.counter(NORTH, "trail"), 31);
}

#[test]
fn a_response_window_opens_for_a_seat_with_no_response_and_shows_the_play() {
    let rules = with_scenario("stack", "seat_0.hand = ['fork']\nseat_1.board = ['wolf', 'bear']");
    let mut table = Table::start(&rules, 0);

    table.play(NORTH, "fork");

    assert!(table.window().response && table.flow.awaits(SOUTH));
    assert_eq!(table.flow.state().clock_share(&rules), 250);
    let entities = table.view(SOUTH).entities;
    let targets = entities.iter().find_map(|it| it.stacked.clone()).unwrap().targets;
    let name_of = |&id: &u32| table.name(entities.iter().find(|it| it.id == id).unwrap());
    assert_eq!(targets.iter().map(name_of).collect::<Vec<_>>(), ["wolf", "bear"]);
}

#[test]
fn a_pass_that_comes_with_a_stacked_play_does_not_end_the_phase() {
    let rules = with_scenario("stack", "seat_0.hand = ['one']");
    let mut table = Table::start(&rules, 0);
    let entity = table.option(NORTH, "one").entity;

    table.send(NORTH, wire::Play { entity, end_turn: true, ..Default::default() }).unwrap();
    table.pass(SOUTH).unwrap();

    assert_eq!((table.phase(), table.counter(NORTH, "trail")), ("main", 1));
}

#[test]
fn the_opening_comes_before_the_deal_the_mulligan_and_the_start_of_the_match() {
    let rules = folder::compiled(&folder::sources("both_act"));
    let mut table = Table::start(&rules, 0);
    assert_eq!((table.phase(), table.view(NORTH).seats[0].hand_count), ("greet", 0));

    table.time_out();
    assert!(table.flow.is_choice_open());
    assert_eq!(table.counter(NORTH, "trail"), 1);
    table.time_out();

    assert_eq!((table.phase(), table.counter(NORTH, "trail")), ("plan", 173));
}

#[test]
fn a_scripted_bot_names_a_mode_a_cell_and_a_place() {
    let scripted = |name, hand: &str, keys: &str| {
        let script = format!(
            "bot = 0\nseat_0.hand = '{hand}'\nturns = [{{ bot = [{{ play = '{hand}', {keys} }}] }}]"
        );
        let rules = with_scenario(name, &script);
        let table = Table::start(&rules, 0);
        let (view, options) = (table.view(NORTH), table.options(NORTH));
        let play =
            scripted_play(&rules, "start", NORTH, &view, &options, &Meter::unlimited()).unwrap();
        let mode =
            play.mode.checked_sub(1).map(|it| rules.catalogue().modes[it as usize].name.clone());
        (play, mode)
    };

    assert_eq!(scripted("stack", "surge", "mode = 'low'").1.unwrap(), "low");
    assert_eq!(scripted("hexes", "pawn", "cell = [2, 4]").0.cell, 17);
    let (play, _) = scripted("walls", "dart", "place = [3, -6], aim = [0, 1]");
    assert_eq!(play.place, Some(wire::Point { x: 3_000, y: -6_000 }));
}

#[test]
fn the_catalogue_has_the_titles_of_phases_and_zones() {
    let [stake, draft] = ["stake", "draft"].map(|name| folder::compiled(&folder::sources(name)));

    let phase = stake.catalogue().phases.iter().find(|phase| phase.name == "answer").unwrap();
    let zone = draft.catalogue().zones.iter().find(|zone| zone.name == "pack").unwrap();

    assert_eq!([&phase.title, &zone.title], ["Call or fold", "Your pack"]);
}
