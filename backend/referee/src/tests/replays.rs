use carom_log::{Entry, Kind, payload};
use carom_rules::Viewer;
use prost::Message;

use super::table::*;
use crate::{BadEntry, Fault, replay_for};

/// Entries: start, three commands, a step, a command, a step, the end.
fn played() -> Table {
    let mut table = Table::duel();
    table.play(NORTH, "ember");
    table.end_turn().act(SOUTH, Concede {});
    table
}

/// The verdict on a log that was changed by someone who also recomputed its chain.
fn forged(change: impl FnOnce(&mut Vec<Entry>)) -> (i64, Fault) {
    let mut table = played();
    change(&mut table.log);
    let mut chain = [0; 32];
    for (index, entry) in table.log.iter_mut().enumerate() {
        entry.seq = index as i64 + 1;
        entry.chain = entry.chain_after(&chain);
        chain = entry.chain;
    }
    let BadEntry { seq, fault } =
        replay_for(table.ruleset, &table.log, Viewer::Spectator).unwrap_err();
    (seq, fault)
}

fn edit<M: Message + Default>(entry: &mut Entry, change: impl FnOnce(&mut M)) {
    let mut message = M::decode(&entry.payload[..]).unwrap();
    change(&mut message);
    entry.payload = message.encode_to_vec();
}

#[test]
fn a_replay_gives_each_seat_the_results_that_it_was_sent() {
    let table = played();
    for index in [NORTH, SOUTH] {
        let replay =
            replay_for(table.ruleset.clone(), &table.log, Viewer::Seat(seat(index))).unwrap();
        assert_eq!(replay.results, table.results(index));
    }
}

#[test]
fn any_changed_byte_names_its_entry() {
    let table = played();
    for index in 0..table.log.len() {
        let mut log = table.log.clone();
        match log[index].payload.get_mut(1) {
            Some(byte) => *byte ^= 1,
            None => log[index].payload.push(1),
        }
        let bad = replay_for(table.ruleset.clone(), &log, Viewer::Spectator).unwrap_err();
        assert_eq!(bad, BadEntry { seq: index as i64 + 1, fault: Fault::Chain });
    }
}

#[test]
fn a_mended_chain_does_not_hide_a_changed_match() {
    let without_the_play =
        forged(|log| edit(&mut log[6], |step: &mut payload::Step| _ = step.commands.remove(0)));
    assert!(matches!(without_the_play, (7, Fault::StateHash { .. })));
    let rejected =
        forged(|log| edit(&mut log[3], |command: &mut payload::Command| command.rejection = 6));
    assert!(matches!(rejected, (4, Fault::Verdict { .. })));
    assert_eq!(forged(|log| drop(log.remove(3))), (4, Fault::CommandField("sequence_id")));
    assert_eq!(forged(|log| log[3].command_id = None), (4, Fault::CommandField("command_id")));
    assert_eq!(forged(|log| drop(log.remove(5))), (6, Fault::Cause));
    assert_eq!(forged(|log| log[7].server_timestamp = 0), (8, Fault::TimeRunsBackwards));
    assert_eq!(forged(|log| log[9].payload[3] ^= 1), (10, Fault::Ending));
    assert_eq!(forged(|log| drop(log.pop())), (10, Fault::Missing));
    assert_eq!(forged(|log| log.push(log[9].clone())), (11, Fault::Misplaced(Kind::End.name())));
}

#[test]
fn a_log_from_a_later_release_says_so() {
    let newer =
        forged(|log| edit(&mut log[0], |start: &mut payload::Start| start.engine_version = 999));
    assert_eq!(newer, (1, Fault::Newer { what: "engine", version: 999 }));
}
