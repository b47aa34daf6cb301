//! Who is excused after the database has changed timeline.

use super::table::*;

const ABORTED: Option<(Option<u32>, EndReason)> = Some((None, EndReason::Aborted));
const FORFEITED: Option<(Option<u32>, EndReason)> = Some((Some(0), EndReason::Forfeited));

/// A match that was taken over after one turn. North has come back, and can go back.
fn taken_over(timeline_changed: bool) -> Table {
    let mut table = Table::duel();
    table.end_turn().wait_ms(1_000).take_over(0);
    if timeline_changed {
        table.referee.note_timeline_change(table.now);
    }
    table.join(NORTH, Hello::default());
    table
}

fn south_says_hello_from_ahead(table: &mut Table, level: Level, repeats: usize) {
    let hello = Hello { since: Some(9), ..Hello::default() };
    table.level = level;
    table.join(SOUTH, hello.clone());
    // These waited in the socket while the match was loaded, and never count.
    for _ in 0..5 {
        table.send(SOUTH, hello.clone());
    }
    table.wait_ms(1_000);
    for _ in 0..repeats {
        table.wait_ms(200).send(SOUTH, hello.clone());
    }
    table.wait_ms(200);
}

fn only_north_plays_on(table: &mut Table) -> Option<(Option<u32>, EndReason)> {
    while table.ending().is_none() {
        if table.options(NORTH).can_end_turn {
            table.act(NORTH, EndTurn {});
        }
        table.wait_ms(1_000);
    }
    table.ending()
}

#[test]
fn a_first_level_client_that_is_stuck_ahead_has_its_match_aborted_and_is_sent_away() {
    let mut table = taken_over(true);
    south_says_hello_from_ahead(&mut table, Level::FIRST, 2);
    assert_eq!(table.ending(), None);

    south_says_hello_from_ahead(&mut table, Level::FIRST, 4);
    assert_eq!(table.ending(), ABORTED);
    assert_eq!(table.byes(SOUTH).last(), Some(&ByeReason::NotFound));
}

#[test]
fn since_alone_excuses_nothing() {
    let mut table = taken_over(false);
    south_says_hello_from_ahead(&mut table, Level::FIRST, 6);
    assert_eq!(only_north_plays_on(&mut table), FORFEITED);
}

#[test]
fn a_client_that_can_go_back_is_not_excused() {
    let mut table = taken_over(true);
    south_says_hello_from_ahead(&mut table, Level::NEWEST, 6);
    assert_eq!(only_north_plays_on(&mut table), FORFEITED);
}

#[test]
fn a_seat_that_never_comes_back_is_excused_and_one_that_has_played_since_is_not() {
    assert_eq!(only_north_plays_on(&mut taken_over(true)), ABORTED);

    let mut table = taken_over(true);
    table.join(SOUTH, Hello::default());
    table.wait_ms(100).end_turn();
    assert_eq!(only_north_plays_on(&mut table), FORFEITED);
}
