//! The answers to what players write to support.

use carom_protocol as wire;

use super::table::{Played, Table};
use crate::{Command, CommandFate, Moment, MomentError, replay_all_seeing, state_at};

#[track_caller]
fn assert_says(command: &Command, sentence: &str) {
    assert!(command.why.iter().any(|said| said == sentence), "{:#?}", command.why);
}

fn state(played: &Played, revision: u32, tick: Option<u32>) -> Result<Moment, MomentError> {
    state_at(&played.record, &Ok(played.rules.clone()), Some(revision), tick)
}

#[test]
fn i_acted_first() {
    let story = Table::embers(&[])
        .wait_ms(500)
        .fire(0, 10)
        .wait_ms(60)
        .fire(1, 100)
        .end_turn()
        .played()
        .story();
    let [near, far, ..] = &story.commands[..] else { panic!() };

    assert_eq!(
        (near.text.as_str(), near.fate, near.revision),
        ("plays Ember, aiming (0.04, 1)", CommandFate::Ran, Some(1))
    );
    assert_says(
        far,
        "It ran before command 1 of seat 0, because it was sent 30 ms earlier, although it arrived 60 ms later.",
    );
    assert_says(
        near,
        "It ran after command 1 of seat 1, because that one was sent 30 ms earlier, although it arrived 60 ms later.",
    );
}

#[test]
fn a_tie_and_a_backdated_stamp_are_explained() {
    let story =
        Table::embers(&[]).wait_ms(500).fire(1, 400).fire(0, 120).end_turn().played().story();

    assert_says(
        &story.commands[0],
        "Its stamp was older than its seat's allowance of 120 ms, so it counts as sent 280 ms later.",
    );
    assert_says(
        &story.commands[0],
        "It ran after command 1 of seat 0, because both were due in the same millisecond, and seat 0 wins the ties of turn 1.",
    );
}

#[test]
fn i_played_it_and_still_timed_out() {
    let mut table = Table::embers(&[]);
    table.send(0, 0, wire::EndTurn {}).wait_ms(5_050).fire(1, 20);
    let story = table.wait_ms(171).send_for(1, 1, 0, wire::EndTurn {}).played().story();

    assert_says(
        &story.commands[1],
        "It was sent 1030 ms after the clock ran out, with 1000 ms in reserve.",
    );
    assert_says(
        &story.commands[1],
        "It was rejected: it was sent after its seat's time had run out.",
    );
    assert_says(
        &story.commands[2],
        "It was rejected: it arrived 100 ms after turn 1, for which it was meant, had ended.",
    );
    assert!(
        story.steps[0]
            .text
            .starts_with("Seat 1 timed out in turn 1. The server waited until 1121 ms after")
    );
}

#[test]
fn a_cancelled_play_is_told_as_taken_back() {
    let story = Table::embers(&[])
        .fire(0, 0)
        .send(0, 0, wire::Cancel { sequence_id: 1 })
        .fire(0, 0)
        .played()
        .story();
    let fates: Vec<CommandFate> = story.commands.iter().map(|command| command.fate).collect();

    assert_eq!(fates, [CommandFate::Cancelled, CommandFate::Ran, CommandFate::Waiting]);
}

#[test]
fn my_shot_hit() {
    let played = Table::embers(&[]).fire(0, 0).end_turn().played();
    let step = &played.story().steps[0];
    let hit = step.events.iter().find(|event| event.text.contains("takes 2 damage")).unwrap();
    let field = |tick, field: &str| {
        let lines = state(&played, 1, Some(tick)).unwrap().lines.into_iter();
        lines.filter(|line| line.field == field).map(|line| line.value).collect::<Vec<_>>()
    };

    assert_eq!(
        (field(hit.tick - 1, "wounds"), field(hit.tick, "wounds")),
        (vec![], vec!["2".into()])
    );
    assert_ne!(field(1, "body.y"), field(2, "body.y"));
    assert_eq!(
        state(&played, 1, Some(step.ticks)).unwrap().lines,
        state(&played, 1, None).unwrap().lines
    );
    assert_eq!(
        state(&played, 1, Some(step.ticks + 1)),
        Err(MomentError::NoSuchTick { asked: step.ticks + 1, revision: 1, last: step.ticks })
    );
    assert_eq!(state(&played, 2, None), Err(MomentError::NoSuchRevision { asked: 2, last: 1 }));
}

#[test]
fn a_story_does_not_take_the_rows_word_for_how_it_ended() {
    let honest = Table::embers(&[]).fire(0, 10).end_turn().concede();
    let (mut other_winner, mut cut_off) = (honest.clone(), honest);
    let winner = other_winner.record.summary.outcome.as_mut().unwrap().winner.as_mut().unwrap();
    *winner ^= 1;
    cut_off.record.entries.truncate(6);

    for played in [other_winner, cut_off] {
        assert_eq!(
            played.story().damage.unwrap().to_string(),
            played.verify().unwrap_err().to_string()
        );
    }
}

#[test]
fn a_damaged_log_is_told_up_to_its_damage() {
    let mut played = Table::embers(&[]).fire(0, 0).end_turn().concede();
    played.entry(6).server_timestamp += 1;
    let story = played.story();

    assert_eq!((story.commands.len(), story.damage.unwrap().seq), (2, 6));
}

#[test]
fn the_all_seeing_replay_shows_both_hands_and_keeps_its_hashes() {
    let played = Table::duel().play_out(5);
    let replay = replay_all_seeing(&played.record, &Ok(played.rules.clone())).unwrap();
    let mut view = replay.view.unwrap();
    let in_hand = |owner| {
        view.entities
            .iter()
            .any(|it| it.owner == owner && it.zone() == wire::Zone::Hand && it.card.is_some())
    };
    assert!(in_hand(0) && in_hand(1));

    for result in &replay.results {
        view.apply(result.delta.as_ref().unwrap()).unwrap();
        assert_eq!(view.view_hash(), result.view_hash);
    }
    assert_eq!(replay.results.last().unwrap().outcome, played.record.summary.outcome);
}
