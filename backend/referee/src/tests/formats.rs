//! A match's format, which its start entry pins.

use carom_log::{Entry, Journal, payload};

use super::table::*;
use crate::{BadEntry, Fault, Replay};

#[test]
fn a_log_replays_only_in_the_format_that_it_was_played_in() {
    let game = include_str!("ruleset.toml").replace("WHO", "both").replace("RESOLVE", "at_end");
    let rules = compile(game + "\n[formats.modern]\n[formats.vintage]");
    let mut table =
        Table::open(rules.clone(), |start| start.card_format = "vintage".into()).seated([0, 0]);
    table.end_turn();
    assert_eq!(table.view(NORTH).format, 2);

    let fault_as = |format: &str| {
        let start = payload::Start { card_format: format.into(), ..start_entry(&rules) };
        let first = Journal::start(table.log[0].match_id, table.log[0].server_timestamp, &start);
        let mut chain = first.chain;
        let mut replay = Replay::start(rules.clone(), &[first])?;
        for entry in &table.log[1..] {
            chain = entry.chain_after(&chain);
            replay.apply(&Entry { chain, ..entry.clone() })?;
        }
        Ok::<_, BadEntry>(())
    };
    let fault_as = |format| fault_as(format).err().map(|bad| bad.fault);
    assert_eq!(fault_as("vintage"), None);
    for other in ["modern", ""] {
        assert!(matches!(fault_as(other), Some(Fault::StateHash { .. })), "{other:?}");
    }
    assert!(
        matches!(fault_as("pauper"), Some(Fault::Setup(why)) if why.contains("modern, vintage"))
    );
}
