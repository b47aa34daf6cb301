use super::table::*;
use crate::{Output, limits::*};

const WATCHER: usize = 2;

fn attempt(instance_id: u64, attempt: u32) -> Hello {
    Hello { instance_id, attempt, ..Hello::default() }
}

fn signal(kind: SignalKind, text: &str) -> Signal {
    Signal { kind: kind.into(), text: text.into(), seat: 7 }
}

#[test]
fn a_newer_socket_takes_the_seat_and_the_old_one_s_close_changes_nothing() {
    let mut table = Table::duel();
    let old = table.sockets[NORTH];
    table.join(NORTH, attempt(2, 1));
    table.referee.handle_frame(
        old,
        Command {
            sequence_id: 1,
            client_timestamp: table.now,
            turn: 1,
            window: 0,
            action: Some(Concede {}.into()),
        }
        .into(),
        table.now,
    );
    table.referee.handle_leave(old, table.now);

    assert_eq!(table.byes(NORTH), [ByeReason::Replaced]);
    assert!(table.wait_ms(0).status(SOUTH).seats[NORTH].present);
    assert_eq!(table.end_turn().view(NORTH).turn, 2);
}

#[test]
fn an_older_attempt_of_the_same_client_never_takes_the_seat() {
    let mut table = Table::duel();
    let newer = table.join(NORTH, attempt(5, 3));
    table.join(NORTH, attempt(5, 2));
    table.sockets[NORTH] = newer;

    assert_eq!(table.end_turn().view(NORTH).turn, 2);
}

#[test]
fn a_silent_link_is_noticed_within_ten_seconds_and_a_live_one_is_never_idle() {
    let mut table = Table::duel();
    table.pong_delay_ms[SOUTH] = None;
    table.wait_ms(10_000);

    assert_eq!(table.byes(SOUTH), [ByeReason::TooSlow]);
    assert!(!table.status(NORTH).seats[SOUTH].present);
    let pings = got!(table, NORTH, Ping);
    assert!(
        pings.len() >= 8
            && pings
                .windows(2)
                .all(|pair| pair[1].server_timestamp - pair[0].server_timestamp <= 3_000)
    );
}

#[test]
fn a_ping_carries_the_revision() {
    let mut table = Table::duel();
    table.end_turn().wait_ms(PING_EVERY_MS);
    assert_eq!(got!(table, NORTH, Ping).last().unwrap().revision, 1);
}

#[test]
fn missed_results_replace_the_view_within_the_window_on_any_node() {
    let mut table = Table::duel();
    for _ in 0..5 {
        table.play(NORTH, "ember");
        table.end_turn();
    }
    let (results, view) = (table.results(NORTH), table.view(NORTH));
    for _ in 0..2 {
        for (since, expected) in
            [(5, Some(&results[5..])), (2, Some(&results[2..])), (1, None), (6, None)]
        {
            table.join(NORTH, Hello { since: Some(since), ..Hello::default() });
            let snapshot = got!(table, NORTH, Snapshot).pop().unwrap();
            assert_eq!(snapshot.results, expected.unwrap_or_default());
            assert_eq!(snapshot.view, expected.is_none().then(|| view.clone()));
        }
        table.take_over(0);
    }
}

#[test]
fn a_returning_player_sees_the_open_choice() {
    let mut table = Table::duel();
    table.play(NORTH, "ponder");
    let choice = table.end_turn().options(NORTH).choice;
    table.take_over(0);
    table.join(NORTH, attempt(2, 1));

    assert!(choice.is_some());
    assert_eq!(table.options(NORTH).choice, choice);
}

#[test]
fn a_stranger_is_turned_away_unless_the_match_allows_spectators() {
    let mut table = Table::duel();
    table.join(WATCHER, Hello::default());
    assert_eq!(table.byes(WATCHER), [ByeReason::Forbidden]);

    let mut table = Table::open(ruleset("both", "at_end"), |start| start.allow_spectators = true)
        .seated([0, 0]);
    table.join(WATCHER, Hello::default());
    table.send(
        WATCHER,
        Command { sequence_id: 1, action: Some(Concede {}.into()), ..Command::default() },
    );
    assert_eq!(table.refusals(WATCHER), [(RefusalCode::UnexpectedFrame, 0)]);
    assert_eq!(table.end_turn().view(WATCHER).turn, 2);
    assert!(table.view(WATCHER).entities.iter().all(|entity| entity.zone() == Zone::Board));

    for stranger in 0..MAX_SPECTATORS {
        table.join_as(WATCHER, player(WATCHER + 1 + stranger), Hello::default());
    }
    assert_eq!(table.byes(WATCHER), [ByeReason::Forbidden]);
}

#[test]
fn signals_pass_between_seats_within_their_limits_and_outside_the_log() {
    let mut table = Table::duel();
    table.send(SOUTH, signal(SignalKind::Emote, &"x".repeat(65)));
    table.send(SOUTH, Signal { kind: 99, ..Signal::default() });
    for _ in 0..3 {
        table.send(SOUTH, signal(SignalKind::Emote, "wave"));
    }

    let waved = Signal { seat: 1, ..signal(SignalKind::Emote, "wave") };
    assert_eq!(got!(table, NORTH, Signal), [waved.clone(), waved]);
    let expected = [
        (RefusalCode::TooLarge, 64),
        (RefusalCode::UnexpectedFrame, 0),
        (RefusalCode::RateLimited, 2),
    ];
    assert_eq!((table.refusals(SOUTH), table.log.len()), (expected.to_vec(), 3));
}

#[test]
fn two_offers_after_the_end_ask_for_a_rematch_and_sockets_close_in_time() {
    let mut table = Table::duel();
    table.act(NORTH, Concede {});
    table.send(NORTH, signal(SignalKind::Rematch, ""));
    table.referee.handle_frame(
        table.sockets[SOUTH],
        signal(SignalKind::Rematch, "").into(),
        table.now,
    );

    assert!(
        std::iter::from_fn(|| table.referee.poll_output()).any(|output| output == Output::Rematch)
    );
    assert_eq!(table.wait_ms(LINGER_MS).byes(NORTH), [ByeReason::MatchOver]);
    assert!(table.referee.is_closed());
}

#[test]
fn an_ended_match_that_is_loaded_and_not_joined_is_soon_freed() {
    let mut table = Table::duel();
    table.act(NORTH, Concede {});
    table.take_over(0);

    assert!(table.wait_ms(EMPTY_LINGER_MS).referee.is_closed());
}

#[test]
fn a_player_who_returns_after_the_end_learns_how_it_ended() {
    let mut table = Table::duel();
    table.act(NORTH, Concede {});
    let entries = table.log.len();
    table.take_over(3_600_000);
    table.join(SOUTH, Hello::default());

    assert_eq!(got!(table, SOUTH, Snapshot)[0].outcome.unwrap().winner, Some(1));
    assert_eq!(table.log.len(), entries);
}

#[test]
fn a_player_who_watches_again_and_again_replaces_their_own_sockets_and_leaves_room_for_others() {
    let mut table = Table::open(ruleset("both", "at_end"), |start| start.allow_spectators = true);
    for _ in 0..MAX_SPECTATORS {
        table.join(WATCHER, Hello::default());
    }
    assert_eq!(table.byes(WATCHER), [ByeReason::Replaced; MAX_SPECTATORS - 4]);

    table.clear_inbox(WATCHER);
    for stranger in 4..MAX_SPECTATORS {
        table.join_as(WATCHER, player(stranger), Hello::default());
    }
    assert_eq!(table.byes(WATCHER), []);
    table.join(WATCHER, Hello::default());
    assert_eq!(table.byes(WATCHER), [ByeReason::Replaced], "a full match lets them come back");
}
