//! Work that goes out as a job: what waits for it, and what does not.

use super::table::*;
use crate::limits::{MAX_WAITING_PREVIEWS, SILENCE_MS};

fn preview(table: &mut Table, id: u32, entity: u32, x: i32) {
    let play = Play { entity, aim: Some(Point { x, y: 0 }), ..Play::default() };
    table.send(NORTH, PreviewRequest { id, play: Some(play) });
}

fn previewed(table: &Table) -> Vec<u32> {
    got!(table, NORTH, Preview).iter().map(|preview| preview.id).collect()
}

#[test]
fn commands_behind_a_long_job_are_acked_at_once_and_logged_as_if_it_had_taken_no_time() {
    let play = |job_ms| {
        let mut table = Table::open(ruleset("both", "when_due"), |_| {}).seated([20, 200]);
        table.jobs_take_ms(job_ms);
        let pressed = [(2_000, SOUTH), (2_030, NORTH), (2_500, NORTH), (2_510, SOUTH)]
            .map(|(at_ms, seat)| table.at_ms(at_ms).play(seat, "ember"));
        table.at_ms(2_720);
        let acks = [NORTH, SOUTH].map(|seat| got!(table, seat, Ack));
        assert_eq!(table.at_ms(14_000).order(), pressed);
        let commands = table.log.iter().filter_map(|entry| entry.command_columns());
        (acks, commands.collect::<Vec<_>>(), table.view(NORTH))
    };
    let (acks, commands, _) = play(900);

    assert_eq!((acks.each_ref().map(Vec::len), commands.len()), ([2, 2], 4));
    assert_eq!(play(900), play(0));
}

#[test]
fn a_repeat_of_a_waiting_command_gets_the_same_ack_and_runs_once() {
    let mut table = Table::duel();
    table.jobs_take_ms(700).play(NORTH, "ember");
    table.wait_ms(10).play(NORTH, "ember");
    for command in table.sent[NORTH].clone() {
        table.wait_ms(100).send(NORTH, command);
    }
    let acks = got!(table, NORTH, Ack);
    assert_eq!((acks.len(), &acks[..2]), (4, &acks[2..]));

    table.join(NORTH, Hello::default());
    assert_eq!(got!(table, NORTH, Snapshot).last().unwrap().next_sequence_id, 3);
    assert_eq!(table.wait_ms(3_000).logged_commands(), 2);
}

#[test]
fn a_long_step_moves_no_deadline_pauses_nothing_and_closes_no_socket() {
    let open = Table::open(ruleset("both", "when_due"), |start| start.clocks.turn_ms = 40_000);
    let mut table = open.seated([0, 0]);
    let before = table.status(NORTH);
    table.jobs_take_ms(SILENCE_MS + 2_000).play(NORTH, "ember");
    table.wait_ms(30_000);

    assert_eq!(table.results(NORTH).len(), 1);
    assert_eq!((table.status(NORTH), table.byes(NORTH)), (before, vec![]));
}

#[test]
fn a_job_that_other_matches_kept_waiting_gives_that_time_back_unless_it_was_a_preview() {
    let mut table = Table::duel();
    let deadline = table.status(NORTH).deadline;
    table.jobs_take_ms(3_000).job_delay_ms = 1_700;
    preview(&mut table, 1, 1, 0);
    assert_eq!(table.wait_ms(3_000).status(NORTH).deadline, deadline);

    table.play(NORTH, "ember");
    assert_eq!(table.wait_ms(3_000).status(NORTH).deadline, deadline + 1_700);
}

#[test]
fn behind_a_long_job_a_command_is_in_time_or_late_by_when_it_came() {
    let mut table = Table::duel();
    let deadline = table.status(NORTH).deadline;
    table.jobs_take_ms(2_000).wait_until(deadline - 500).play(NORTH, "ember");
    table.wait_until(deadline - 100).act(NORTH, EndTurn {});
    table.wait_until(deadline + 400).act(SOUTH, EndTurn {});
    table.wait_ms(9_000);

    assert_eq!(table.rejections(NORTH), []);
    assert_eq!(table.rejections(SOUTH), [(1, RejectionCode::WrongTurn)]);
    assert_eq!(table.steps()[0].at_fault, [SOUTH as u32]);
}

#[test]
fn a_burst_behind_a_job_lists_options_once_and_is_announced_with_them_even_if_its_last_is_rejected()
{
    let mut table = Table::duel();
    table.jobs_take_ms(200);
    for _ in 0..4 {
        table.play(NORTH, "ember");
    }
    table.act(NORTH, Cancel { sequence_id: 77 });
    table.wait_ms(2_000);

    let planned = got!(table, NORTH, Planned).into_iter();
    let plans = planned.map(|it| (it.sequence_id, it.options.unwrap().plan.len()));
    assert_eq!(plans.collect::<Vec<_>>(), [(1, 1), (2, 4), (3, 4), (4, 4)]);
    assert_eq!(table.rejections(NORTH), [(5, RejectionCode::NothingToCancel)]);
}

#[test]
fn a_concession_is_stored_with_its_step_and_an_abort_behind_it_adds_nothing() {
    let mut table = Table::duel();
    table.jobs_take_ms(600).act(SOUTH, Concede {});
    table.referee.handle_abort(table.now);
    assert_eq!(table.wait_ms(599).logged_commands(), 0);
    assert_eq!(table.wait_ms(1).ending(), Some((Some(0), EndReason::Conceded)));
}

#[test]
fn an_abort_waits_for_the_commands_that_came_before_it() {
    let mut table = Table::duel();
    table.jobs_take_ms(600).play(NORTH, "ember");
    table.play(SOUTH, "ember");
    table.referee.handle_abort(table.now);
    table.wait_ms(2_000);

    assert_eq!((table.logged_commands(), table.ending()), (2, Some((None, EndReason::Aborted))));
}

#[test]
fn a_drags_newest_preview_replaces_its_last_and_holds_up_no_command() {
    let mut table = Table::duel();
    let entity = table.card(NORTH, "ember").entity;
    table.jobs_take_ms(1_000);
    for id in 1..=9 {
        preview(table.wait_ms(60), id, entity, id as i32);
    }
    table.jobs_take_ms(0).play(NORTH, "ember");
    assert_eq!((got!(table, NORTH, Planned).len(), previewed(&table)), (1, vec![]));
    assert_eq!(previewed(table.wait_ms(1_000)), [1, 9]);
}

#[test]
fn a_seat_has_few_previews_waiting_and_none_of_a_socket_that_is_gone() {
    let mut table = Table::duel();
    table.jobs_take_ms(500);
    (1..=7).for_each(|id| preview(&mut table, id, id, 0));
    assert_eq!(MAX_WAITING_PREVIEWS, 3);
    assert_eq!(previewed(table.wait_ms(3_000)), [1, 5, 6, 7]);

    (8..=9).for_each(|id| preview(&mut table, id, id, 0));
    table.join(NORTH, Hello::default());
    preview(&mut table, 10, 1, 0);
    assert_eq!(previewed(table.wait_ms(3_000))[4..], [10]);
}

fn against_a_bot(resolve: &str) -> Table {
    let mut table = Table::open(ruleset("both", resolve), |start| {
        start.clocks.turn_ms = 5_000;
        (start.seats[SOUTH].player_id, start.seats[SOUTH].bot) = (Vec::new(), "lookahead".into());
    });
    table.join(NORTH, Hello::default());
    table.send(NORTH, Ready {});
    table
}

fn bot_plays(table: &mut Table, card: &str) {
    let prompt = table.referee.bot_prompt(seat(SOUTH)).unwrap();
    let cards = &table.ruleset.catalogue().cards;
    let mut hand = prompt.known.view.entities.iter().filter(|it| it.zone() == Zone::Hand);
    let entity = hand.find(|it| cards[it.card() as usize].name == card).unwrap().id;
    let play = Play { entity, ..Play::default() };
    table.referee.handle_bot_action(&prompt, play.into(), table.now);
}

#[test]
fn a_bot_that_is_still_thinking_ends_its_turn_in_time_and_its_late_move_is_dropped() {
    let mut table = against_a_bot("at_end");
    let prompt = table.referee.bot_prompt(seat(SOUTH)).unwrap();
    table.act(NORTH, EndTurn {});
    assert_eq!(table.wait_ms(4_700).view(NORTH).turn, 1);
    assert_eq!(table.wait_ms(100).view(NORTH).turn, 2);

    table.referee.handle_bot_action(&prompt, Concede {}.into(), table.now);
    assert_eq!(table.wait_ms(100).logged_commands(), 2);
    assert!(table.steps()[0].at_fault.is_empty());
}

#[test]
fn a_bot_answers_its_choice_in_time_and_ends_its_turn_in_time_behind_its_own_long_play() {
    let mut table = against_a_bot("when_due");
    table.act(NORTH, EndTurn {});
    bot_plays(&mut table, "ponder");
    table.wait_ms(4_900);
    assert_eq!(table.steps().len(), 2, "the play, and the answer");

    table.jobs_take_ms(6_000);
    bot_plays(&mut table, "ember");
    assert_eq!(table.wait_ms(25_000).view(NORTH).turn, 2);
    assert!(table.steps().iter().all(|step| step.at_fault.is_empty()));
}
