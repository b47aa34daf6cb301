//! Planted changes, and where `diff` finds them.

use carom_log::payload::{Command, Step};
use carom_protocol::command_action::Kind;

use super::table::{Played, Table, duel_with, embers_with};
use crate::{
    Differences, Divergence, Moment, Side, diff_dumps, diff_replays, diff_rulesets, state_at,
};

/// Nothing happens in turn 1. In turn 2, entry 7 is a shot that hits.
fn one_shot() -> Played {
    Table::embers(&[]).end_turn().fire(0, 0).end_turn().concede()
}

fn side(played: &Played) -> Side<'_> {
    Side { record: &played.record, ruleset: &played.rules }
}

fn under(played: &Played, old: &str, new: &str) -> Option<Divergence> {
    diff_rulesets(side(played), &embers_with(&[(old, new)])).state
}

#[test]
fn a_match_does_not_part_from_itself() {
    let played = Table::duel().play_out(2);

    assert_eq!(diff_replays(side(&played), side(&played)), Differences::default());
    assert_eq!(diff_rulesets(side(&played), &duel_with(&[])), Differences::default());
}

#[test]
fn one_bit_of_an_aim_is_named_in_the_log_and_at_the_first_tick() {
    let (honest, mut planted) = (one_shot(), one_shot());
    planted.edit(7, |command: &mut Command| {
        let Some(Kind::Play(play)) = &mut command.action.kind else { panic!() };
        play.aim.as_mut().unwrap().x ^= 1;
    });
    let Differences { log: Some(log), state: Some(state) } =
        diff_replays(side(&honest), side(&planted))
    else {
        panic!()
    };

    assert_eq!((&*log.entity, &*log.field), ("entry 7", "action.play.aim.x"));
    assert_eq!((log.a.as_deref(), log.b.as_deref()), (Some("40"), Some("41")));
    assert_eq!(
        (state.revision, state.tick, state.first.card.as_deref()),
        (2, Some(0), Some("(projectile)"))
    );
}

#[test]
fn one_bit_that_changes_nothing_in_play_is_still_named() {
    let honest = one_shot();
    let field = |plant: fn(&mut Played)| {
        let mut planted = honest.clone();
        plant(&mut planted);
        let Differences { log: Some(log), state: None } =
            diff_replays(side(&honest), side(&planted))
        else {
            panic!()
        };
        format!("{} {}", log.entity, log.field)
    };

    assert_eq!(
        field(|it| _ = it.edit(6, |step: &mut Step| step.state_hash ^= 1)),
        "entry 6 state_hash"
    );
    assert_eq!(
        field(|it| it.entry(7).client_timestamp = it.entry(7).client_timestamp.map(|at| at ^ 1)),
        "entry 7 client_timestamp"
    );
    assert_eq!(field(|it| it.entry(4).chain[0] ^= 1), "entry 4 chain");
    assert_eq!(
        field(|it| it.record.summary.outcome.as_mut().unwrap().winner = Some(0)),
        "matches winner"
    );
}

#[test]
fn a_shorter_log_parts_where_it_stops() {
    let (whole, mut cut) = (one_shot(), one_shot());
    cut.record.entries.truncate(6);
    let parting = diff_replays(side(&whole), side(&cut)).state.unwrap();

    assert_eq!(
        (parting.revision, parting.first.b.as_deref()),
        (2, Some("the log has no more steps"))
    );
}

#[test]
fn one_bit_of_any_value_in_a_dump_is_named() {
    let played = one_shot();
    let honest = state_at(&played.record, &Ok(played.rules.clone()), Some(2), Some(3)).unwrap();
    let text = honest.to_string();
    assert_eq!(text.parse(), Ok(honest.clone()));
    assert_eq!(serde_json::to_string(&honest).unwrap().parse(), Ok(honest.clone()));

    let ends = text.match_indices('\n').map(|(at, _)| at).skip(1).chain([text.len()]);
    for (line, end) in honest.lines.iter().zip(ends) {
        let mut bytes = text.clone().into_bytes();
        bytes[end - 1] ^= 1;
        let planted: Moment = String::from_utf8(bytes).unwrap().parse().unwrap();

        let Divergence { revision: 2, tick: Some(3), first, .. } =
            diff_dumps(&honest, &planted).state.unwrap()
        else {
            panic!()
        };
        assert_eq!((&first.entity, &first.field), (&line.entity, &line.field));
    }
}

#[test]
fn more_damage_first_shows_at_the_tick_of_the_hit() {
    let played = one_shot();
    let hit = played.story().steps[1]
        .events
        .iter()
        .find(|event| event.text.contains("takes 2"))
        .unwrap()
        .tick;
    let parting = under(&played, "damage = 2", "damage = 3").unwrap();

    assert_eq!((parting.revision, parting.tick), (2, Some(hit)));
    let health = [&parting.first]
        .into_iter()
        .chain(&parting.others)
        .find(|field| field.field == "stat.health")
        .unwrap();
    assert_eq!((health.a.as_deref(), health.b.as_deref()), (Some("22"), Some("21")));
}

#[test]
fn a_higher_cost_first_shows_at_the_play_that_could_not_be_paid() {
    let parting = under(&one_shot(), "cost = 1", "cost = 9").unwrap();

    assert_eq!((parting.revision, parting.seq), (2, Some(7)));
    assert!(parting.first.b.unwrap().contains("CANNOT_PAY"));
}

#[test]
fn a_change_to_a_card_that_was_never_played_alters_nothing() {
    let passed = Table::embers(&[]).end_turn().end_turn().concede();
    assert_eq!(under(&passed, "cost = 1", "cost = 2"), None);
}

#[test]
fn a_cost_that_is_still_paid_and_then_refilled_alters_nothing() {
    assert_eq!(under(&one_shot(), "cost = 1", "cost = 2"), None);
}
