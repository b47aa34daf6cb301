//! Matches of more than two seats: what a forger might write of who left, and how it is told.

use carom_log::{
    Journal, Kind, ReplayFile,
    payload::{Cause, Departure, Occupant, OnLeave, Start, Step},
};
use carom_protocol::{self as wire, Concede, EndReason, EndTurn};
use carom_rules::SeatSet;

use super::{
    forgery::assert_fails,
    table::{Played, Table, player, seats_game},
};
use crate::{Side, diff_replays};

fn four(on_leave: OnLeave, change: impl FnOnce(&mut Start)) -> Table {
    Table::with_start(seats_game(), 1, |start| {
        let first = start.seats[0].clone();
        let occupant =
            |seat| Occupant { player_id: player(seat).as_bytes().to_vec(), ..first.clone() };
        start.seats = SeatSet::of_match(4).unwrap().iter().map(occupant).collect();
        start.set_on_leave(on_leave);
        change(start);
    })
}

/// An honest log, and the number of its first departure.
fn honest(table: &Table) -> (Played, i64) {
    let played = table.played();
    assert_eq!(played.verify().map(drop), Ok(()));
    let departure = played.first(Kind::Departure);
    (played, departure)
}

/// Seats 1 and 3 concede, and so the team of seats 0 and 2 wins.
fn team_win() -> Table {
    let mut table = four(OnLeave::Eliminate, |start| start.teams = vec![1, 2, 1, 2]);
    table.send(1, 0, Concede {}).send(3, 0, Concede {});
    table
}

/// The log so far, and then this departure.
fn with_departure(table: &Table, seat: u32, reason: EndReason, bot: &str) -> (Played, i64) {
    let mut played = table.played();
    let last = played.record.entries.last().unwrap().clone();
    let mut journal = Journal::after(last.match_id, last.head());
    let departure = Departure { seat, reason: reason.into(), bot: bot.into(), deadline: 0 };
    journal.departure(last.server_timestamp, &departure);
    played.record.entries.extend(journal.take().unwrap().entries);
    (played, last.seq + 1)
}

#[test]
fn a_team_match_is_told_with_its_placings_and_who_left() {
    let (played, _) = honest(&team_win());
    let story = played.story();

    let seats = story.header.seats.iter().map(|it| (it.team.unwrap(), it.placing.unwrap().rank));
    assert_eq!(seats.collect::<Vec<_>>(), [(1, 1), (2, 3), (1, 1), (2, 2)]);
    assert_eq!(story.steps[0].events[0].text, "seat 1 is eliminated");
    let ending = "Seats 0 and 2 win. In order of seat, the ranks are 1, 3, 1 and 2.";
    assert!(story.steps[1].text.ends_with(ending), "{}", story.steps[1].text);
    let [left] = &story.incidents[..] else { panic!("{:?}", story.incidents) };
    assert_eq!((left.seat, &left.text[..]), (1, "has conceded, and is out of the match"));
}

#[test]
fn changed_placings_in_the_row_are_named_also_in_a_replay_file() {
    let (mut played, _) = honest(&team_win());
    let original = played.clone();
    let placings = &mut played.record.summary.outcome.as_mut().unwrap().placings;
    *placings = wire::Placings::new(placings.unwrap().seats().into_iter().rev()).ok();
    let file = ReplayFile { record: played.record, ruleset: Vec::new() };
    played.record = ReplayFile::parse(&file.encode().unwrap()).unwrap().record;

    let (_, reason) = played.failure();
    assert!(reason.starts_with("matches.placings is 2 lost, 1 won, 3 lost, 1 won"), "{reason}");
    let [a, b] = [&original, &played].map(|it| Side { record: &it.record, ruleset: &it.rules });
    assert_eq!(diff_replays(a, b).log.unwrap().field, "placings");
}

#[test]
fn a_departure_that_is_changed_or_left_out_is_named() {
    let (played, seq) = honest(&team_win());
    let words = "the departure of seat 1 does not follow";
    let edits: [fn(&mut Departure); 2] =
        [|it| it.set_reason(EndReason::Rules), |it| it.bot = "random".into()];
    for edit in edits {
        assert_fails(played.clone().edit(seq, edit), seq, words);
    }
    let mut frees_another = played.clone();
    frees_another.entry(seq).seat = Some(2);
    assert_fails(&mut frees_another, seq, words);

    let mut cut = played.clone();
    cut.record.entries.truncate(seq as usize - 1);
    assert_fails(&mut cut, seq, "seat 1, which follows from the entries before, is missing");
    let mut skipped = played;
    skipped.entry(seq).kind = Kind::Takeover;
    assert_fails(&mut skipped, seq, "is missing");
}

#[test]
fn a_bot_cannot_be_given_the_seat_of_a_player_who_has_not_left() {
    use EndReason::*;
    for (on_leave, seat, reason, bot, words) in [
        (OnLeave::Bot, 2, Forfeited, "random", "has not timed out often enough"),
        (OnLeave::Bot, 2, NoShow, "random", "was shown its hand"),
        (OnLeave::Bot, 2, Conceded, "random", "does not follow"),
        (OnLeave::Bot, 2, Forfeited, "", "does not follow"),
        (OnLeave::Bot, 5, Forfeited, "random", "does not follow"),
        (OnLeave::Eliminate, 2, Forfeited, "random", "does not follow"),
    ] {
        let (mut played, seq) = with_departure(&four(on_leave, |_| {}), seat, reason, bot);
        assert_fails(&mut played, seq, words);
    }
}

#[test]
fn a_forfeit_is_held_to_the_clock_and_to_on_leave() {
    let forfeit = |on_leave| {
        let strict = |start: &mut Start| start.limits.as_mut().unwrap().timeouts_to_forfeit = 1;
        let mut table = four(on_leave, strict);
        (0..3).for_each(|seat| _ = table.send(seat, 0, EndTurn {}));
        honest(table.wait_ms(5_200))
    };
    let (mut played, seq) = forfeit(OnLeave::Bot);
    let told = played.story().incidents.remove(0).text;
    assert_eq!(told, "has forfeited, and the lookahead bot takes the seat");
    played.entry(seq).server_timestamp -= 1;
    assert_fails(&mut played, seq, "the timeout came 1 ms before");

    let (mut played, seq) = forfeit(OnLeave::Eliminate);
    played.edit(1, |start: &mut Start| start.set_on_leave(OnLeave::Bot));
    assert_fails(&mut played, seq - 1, "a bot should have taken");
}

#[test]
fn bots_that_are_left_alone_may_not_be_stopped_early() {
    let mut table = four(OnLeave::Eliminate, |start| {
        (start.clocks.turn_ms, start.limits.as_mut().unwrap().bots_alone_ms) = (0, 2_000);
        start.seats[1..]
            .iter_mut()
            .for_each(|seat| (seat.player_id, seat.bot) = (Vec::new(), "random".into()));
    });
    let (mut played, seq) = honest(table.wait_ms(900).send(0, 0, Concede {}).wait_ms(3_000));
    assert!(played.story().steps[1].text.starts_with("Each of seats 1, 2 and 3 forfeits, since"));
    played.edit(seq + 1, |step: &mut Step| assert_eq!(step.cause(), Cause::Forfeit));

    played.entry(seq + 1).server_timestamp -= 1;
    assert_fails(&mut played, seq + 1, "has not timed out often enough");
}

#[test]
fn a_play_may_not_run_while_any_other_seat_could_get_ahead_of_it() {
    let mut table = four(OnLeave::Eliminate, |_| {});
    table.send(1, 0, EndTurn {}).send(2, 0, EndTurn {}).play(0, "ember").wait_ms(500);
    let mut played = table.played();
    assert!(played.verify().is_ok());

    let step = played.first(Kind::Step);
    played.entry(step).server_timestamp -= 1;
    assert_fails(&mut played, step, "the play came 1 ms before");
}
