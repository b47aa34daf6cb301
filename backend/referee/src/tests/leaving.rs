//! Matches that go on when a player leaves.

use carom_bots::{Bot, SeatKnowledge};
use carom_log::{
    Kind,
    payload::{Cause, Departure, OnLeave, Start},
};
use carom_rules::Viewer;
use prost::Message;

use super::table::*;
use crate::{Fault, Referee, Replay, replay_for};

const WEST: usize = 2;
const EAST: usize = 3;
const ON_LEAVES: [OnLeave; 2] = [OnLeave::Eliminate, OnLeave::Bot];

fn three(on_leave: OnLeave, change: impl FnOnce(&mut Start)) -> Table {
    Table::of_seats(3, |start| {
        start.set_on_leave(on_leave);
        change(start);
    })
}

fn make_bot(start: &mut Start, seat: usize) {
    (start.seats[seat].player_id, start.seats[seat].bot) = (Vec::new(), "random".into());
}

/// Each departure's seat and reason, and whether a bot took the seat.
fn departures(table: &Table) -> Vec<(usize, EndReason, bool)> {
    let entries = table.log.iter().filter(|entry| entry.kind == Kind::Departure);
    let read = |entry: &carom_log::Entry| {
        let departure = Departure::decode(&entry.payload[..]).unwrap();
        (entry.departed_seat().unwrap() as usize, departure.reason(), !departure.bot.is_empty())
    };
    entries.map(read).collect()
}

fn placings(table: &Table) -> Vec<(u32, SeatResult)> {
    let placings = table.log.last().unwrap().end().unwrap().outcome.placings.unwrap();
    placings.seats().iter().map(|it| (it.rank, it.result())).collect()
}

/// These players pass and the bots play at random, until `is_done` or the match's end.
fn play_on(table: &mut Table, players: &[usize], is_done: impl Fn(&Table) -> bool) {
    let mut bot = Bot::named("random", 3, None).unwrap();
    for _ in 0..20_000 {
        if table.ending().is_some() || is_done(table) {
            return;
        }
        for &seat in players {
            if table.options(seat).can_end_turn {
                table.act(seat, EndTurn {});
            }
        }
        for seat in table.referee.bots_to_move() {
            let Some(prompt) = table.referee.bot_prompt(seat) else { continue };
            let (view, options) = (&prompt.known.view, &prompt.known.options());
            let known = SeatKnowledge { seat: seat.number(), view, options };
            let action = bot.act(&table.ruleset, &known).unwrap();
            table.referee.handle_bot_action(&prompt, action, table.now);
        }
        table.wait_ms(200);
    }
    panic!("the match hangs");
}

#[test]
fn a_seat_that_concedes_is_not_waited_for_and_watches_with_its_own_view() {
    let mut table = three(OnLeave::Eliminate, |_| {}).seated([0; 3]);
    let first = table.end_turn().view(NORTH).window_id();
    table.act(WEST, Concede {});
    assert_eq!(departures(&table), [(WEST, EndReason::Conceded, false)]);
    assert_ne!(table.view(NORTH).window_id(), first, "it was the last that was awaited");

    table.act(WEST, EndTurn {});
    assert_eq!(table.refusals(WEST), [(RefusalCode::UnexpectedFrame, 0)]);
    table.send(WEST, Signal { kind: SignalKind::Emote.into(), text: "bye".into(), seat: 0 });
    assert!([NORTH, SOUTH].iter().all(|&seat| got!(table, seat, Signal)[0].seat == 2));
    table.act(NORTH, Concede {});

    use SeatResult::*;
    assert_eq!(placings(&table), [(2, Lost), (1, Won), (3, Lost)]);
    let replay = replay_for(table.ruleset.clone(), &table.log, Viewer::Seat(seat(WEST))).unwrap();
    assert_eq!(table.results(WEST), replay.results);
}

#[test]
fn a_player_whose_seat_a_bot_takes_is_shut_out_also_after_a_reload() {
    let mut table = three(OnLeave::Bot, |start| start.allow_spectators = true).seated([0; 3]);
    table.storing = false;
    table.act(WEST, Concede {});
    table.play(WEST, "ember");
    assert!(table.byes(WEST).is_empty() && !table.status(NORTH).seats[WEST].taken_by_bot);
    table.storing = true;
    table.end_turn();

    assert_eq!(departures(&table), [(WEST, EndReason::Conceded, true)]);
    assert_eq!((table.logged_commands(), got!(table, WEST, Resolved).len()), (3, 1));
    for reload in [false, true] {
        if reload {
            table.take_over(0);
            table.join(NORTH, Hello::default());
            table.join(WEST, Hello::default());
        }
        assert_eq!(table.byes(WEST), [ByeReason::Forbidden]);
        assert!(table.status(NORTH).seats[WEST].taken_by_bot);
        assert!(table.referee.awaits_bot(seat(WEST)));
        let viewer = Referee::viewer_for(table.referee.start_entry(), player(WEST), false);
        assert_eq!(viewer, Some(Viewer::Spectator));
    }
    table.join(SOUTH, Hello::default());
    play_on(&mut table, &[NORTH, SOUTH], |_| false);
    assert!(table.results(WEST).is_empty() && got!(table, WEST, Snapshot).is_empty());
    assert_eq!(placings(&table)[WEST], (3, SeatResult::Lost));
}

#[test]
fn a_replaced_player_loses_although_the_team_wins_and_the_last_player_gets_no_bot() {
    use SeatResult::*;
    let mut table = Table::of_seats(4, |start| {
        start.set_on_leave(OnLeave::Bot);
        start.teams = vec![1, 2, 1, 2];
        make_bot(start, EAST);
        make_bot(start, WEST);
    })
    .seated([0; 2]);
    table.act(NORTH, Concede {});
    table.act(SOUTH, Concede {});
    let both = [(NORTH, EndReason::Conceded, true), (SOUTH, EndReason::Conceded, false)];
    assert_eq!(departures(&table), both);
    play_on(&mut table, &[], |_| false);
    assert_eq!([NORTH, SOUTH].map(|seat| placings(&table)[seat].1), [Lost; 2]);

    let mut table = Table::of_seats(2, |start| start.set_on_leave(OnLeave::Bot)).seated([0; 2]);
    table.act(NORTH, Concede {});
    table.act(SOUTH, Concede {});
    assert_eq!(placings(&table), [(2, Lost), (1, Lost)], "the rules gave north's seat the win");
    let told = table.results(SOUTH).pop().unwrap().outcome.unwrap();
    assert_eq!((told, told.winner), (table.log.last().unwrap().end().unwrap().outcome, None));
}

#[test]
fn a_seat_that_never_comes_is_put_out_and_the_others_begin() {
    for on_leave in ON_LEAVES {
        let mut table = three(on_leave, |start| start.clocks.ready_ms = 7_000).seated([0; 2]);
        assert_eq!(table.at_ms(6_999).status(NORTH).deadline, 0);
        table.at_ms(7_000);

        assert_eq!(departures(&table), [(WEST, EndReason::NoShow, on_leave == OnLeave::Bot)]);
        assert!(table.status(NORTH).deadline > table.now);
        play_on(&mut table, &[NORTH, SOUTH], |_| false);
        assert_eq!(table.log.last().unwrap().end().unwrap().at_fault, [2]);
    }
}

#[test]
fn a_seat_that_is_away_forfeits_after_its_grace_and_the_others_play_on() {
    for on_leave in ON_LEAVES {
        let mut table = three(on_leave, |start| {
            (start.clocks.turn_ms, start.clocks.grace_ms) = (1_000, 14_000);
        })
        .seated([0; 3]);
        table.leave(WEST);
        let left_at = table.now;
        play_on(&mut table, &[NORTH, SOUTH], |table| !departures(table).is_empty());

        assert_eq!(departures(&table), [(WEST, EndReason::Forfeited, on_leave == OnLeave::Bot)]);
        assert!(table.now >= left_at + 14_000 && table.ending().is_none());
        let steps = table.steps().len();
        play_on(&mut table, &[NORTH, SOUTH], |_| false);
        assert!(table.steps()[steps..].iter().all(|step| step.at_fault.is_empty()));
    }
}

#[test]
fn a_seat_that_sends_too_many_commands_forfeits_once_even_behind_a_job() {
    for (on_leave, job_ms) in ON_LEAVES.into_iter().flat_map(|it| [(it, 0), (it, 40)]) {
        let limit = |start: &mut Start| start.limits.as_mut().unwrap().max_commands_per_match = 3;
        let mut table = three(on_leave, limit).seated([0; 3]);
        table.jobs_take_ms(job_ms);
        (0..6).for_each(|_| _ = table.act(WEST, Cancel { sequence_id: 99 }));
        table.wait_ms(1_000);

        let is_taken = on_leave == OnLeave::Bot;
        assert_eq!(departures(&table), [(WEST, EndReason::Forfeited, is_taken)]);
        if is_taken {
            let prompt = table.referee.bot_prompt(seat(WEST)).unwrap();
            assert_eq!((table.logged_commands(), prompt.known.options().sequence_id), (3, 3));
        }
    }
}

#[test]
fn bots_that_are_left_alone_forfeit_in_time_even_with_no_clock() {
    let mut table = three(OnLeave::Eliminate, |start| {
        (start.clocks.turn_ms, start.limits.as_mut().unwrap().bots_alone_ms) = (0, 8_000);
        make_bot(start, SOUTH);
        make_bot(start, WEST);
    })
    .seated([0]);
    table.wait_ms(20_000).act(NORTH, Concede {});
    assert_eq!(table.wait_ms(7_999).ending(), None);

    assert_eq!(table.wait_ms(1).ending(), Some((None, EndReason::Forfeited)));
    assert_eq!(placings(&table)[NORTH], (3, SeatResult::Lost));
}

#[test]
fn a_watching_seat_does_not_keep_a_deserted_match_alive() {
    let mut table = three(OnLeave::Eliminate, |start| start.clocks.grace_ms = 5_000).seated([0; 3]);
    table.act(WEST, Concede {});
    table.leave(NORTH);
    table.leave(SOUTH);

    assert_eq!(table.wait_ms(5_000).ending(), Some((None, EndReason::Abandoned)));
}

#[test]
fn one_seat_plays_alone() {
    let mut table = Table::of_seats(1, |_| {}).seated([80]);
    table.play(NORTH, "ember");
    assert_eq!(table.wait_ms(40).steps()[0].cause(), Cause::Due, "it waits for nobody");
    play_on(table.wait_ms(200), &[NORTH], |_| false);

    assert_eq!(placings(&table), [(1, SeatResult::Drew)]);
}

#[test]
fn a_rematch_needs_every_player_and_none_to_have_been_replaced() {
    let offer = Signal { kind: SignalKind::Rematch.into(), ..Signal::default() };
    let mut table = three(OnLeave::Eliminate, |_| {}).seated([0; 3]);
    table.act(WEST, Concede {});
    table.act(SOUTH, Concede {});
    for seat in [NORTH, SOUTH, WEST] {
        assert_eq!(table.rematches, 0);
        table.send(seat, offer.clone());
    }
    assert_eq!(table.rematches, 1);

    let mut table = Table::of_seats(2, |start| start.set_on_leave(OnLeave::Bot)).seated([0; 2]);
    table.act(SOUTH, Concede {});
    table.act(NORTH, Concede {});
    table.send(NORTH, offer);
    assert_eq!(table.refusals(NORTH), [(RefusalCode::UnexpectedFrame, 0)]);
}

#[test]
fn a_game_of_two_opponents_cannot_hand_a_seat_to_a_bot() {
    let rules = ruleset("both", "at_end");
    let start = Start { on_leave: OnLeave::Bot.into(), ..start_entry(&rules) };
    let log = [carom_log::Journal::start(player(0), EPOCH, &start)];

    let fault = Replay::start(rules, &log).err().unwrap().fault;
    assert!(matches!(&fault, Fault::Setup(why) if why.contains("seatings")), "{fault}");
}
