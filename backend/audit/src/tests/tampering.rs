//! What somebody with the database, but not the key, might do.

use carom_log::{Keyring, Kind, MatchRecord, ReplayFile, Signer, payload};
use carom_rules::ENGINE_VERSION;
use uuid::Uuid;

use super::table::{Played, Table, duel_with, keys, under, windows_with};
use crate::{Flaw, load_ruleset, pinned_hash, verify};

const CHAIN: &str = "the chain does not match the entry's columns and the entries before it";

/// Start, two arrivals, two shots, two ends of the turn, its step, a concession, its step, and the end.
fn short() -> Played {
    Table::embers(&[]).fire(0, 10).fire(1, 10).end_turn().concede()
}

#[test]
fn honest_matches_verify_in_every_game_turn_style_and_engine_version() {
    let (due, alternate) =
        (("\"at_end\"", "\"when_due\""), ("who = \"both\"", "who = \"alternate\""));
    let styles = [&[due][..], &[alternate], &[due, alternate]].map(duel_with);
    let shipped = carom_compiler::shipped()
        .map(|(_, sources)| carom_compiler::compile(&sources).unwrap().into());
    let mut causes = std::collections::BTreeSet::new();
    for rules in shipped.chain(styles).chain([windows_with(&[])]) {
        let rules: std::sync::Arc<carom_rules::Ruleset> = rules;
        // The games of version 2 have several times as many steps.
        for seed in 0..if rules.engine_version() == 1 { 12 } else { 3 } {
            let version = rules.engine_version().max(1 + u32::from(seed) % ENGINE_VERSION);
            let played = Table::with_start(rules.clone(), seed, under(version, &rules))
                .play_out(seed.into());

            let verified = played
                .verify()
                .unwrap_or_else(|failure| panic!("{rules:?}, seed {seed}: {failure}"));
            assert!(verified.signed && verified.entries as usize == played.record.entries.len());
            causes.extend(
                played.story().steps.iter().map(|step| (step.cause, !step.at_fault.is_empty())),
            );
        }
    }
    for wanted in [("due", false), ("turn_end", false), ("turn_end", true), ("answer", false)] {
        assert!(causes.contains(&wanted), "no match had {wanted:?}");
    }
}

#[test]
fn a_live_match_verifies_as_far_as_it_goes_and_is_unsigned() {
    let verified = Table::embers(&[]).fire(0, 10).end_turn().played().verify().unwrap();
    assert_eq!((verified.signed, verified.commands, verified.steps), (false, 3, 1));
}

#[test]
fn a_changed_byte_of_any_entry_is_named() {
    let honest = short();
    for seq in 1..=11 {
        let mut played = honest.clone();
        // An arrival's payload is empty.
        let payload = &mut played.entry(seq).payload;
        let last = payload.pop().unwrap_or_default();
        payload.push(last ^ 1);
        assert_eq!(played.failure(), (seq, CHAIN.into()));
    }
}

#[test]
fn a_changed_column_is_named() {
    let edits: [fn(&mut carom_log::Entry); 6] = [
        |entry| entry.server_timestamp += 1,
        |entry| entry.client_timestamp = None,
        |entry| entry.predicted_execution_time = Some(i64::MIN),
        |entry| entry.sequence_id = Some(2),
        |entry| entry.command_id = Some(Uuid::nil()),
        |entry| entry.seat = Some(-1),
    ];
    let honest = short();
    for edit in edits {
        let mut played = honest.clone();
        edit(played.entry(5));
        assert_eq!(played.failure(), (5, CHAIN.into()));
    }
}

#[test]
fn a_deleted_entry_is_named() {
    let honest = short();
    for seq in 1..=10 {
        let mut played = honest.clone();
        played.record.entries.remove(seq as usize - 1);
        assert_eq!(played.failure(), (seq, "the entry is missing".into()));
    }
}

#[test]
fn the_first_of_two_swapped_entries_is_named() {
    let mut played = short();
    played.record.entries.swap(3, 4);
    (played.entry(4).seq, played.entry(5).seq) = (4, 5);

    assert_eq!(played.failure(), (4, CHAIN.into()));
}

#[test]
fn a_cut_off_end_is_named() {
    let mut played = short();
    played.record.entries.truncate(8);
    assert_eq!(
        played.verify().map_err(|failure| (failure.seq, failure.flaw)),
        Err((9, Flaw::CutOff(11)))
    );

    played.record.summary.head = played.entry(8).head();
    assert_eq!(played.failure(), (8, "matches.winner is 1, but the log gives NULL".into()));
}

#[test]
fn an_outcome_without_its_end_entry_does_not_pass_for_live() {
    let mut played = short();
    played.record.entries.pop();
    played.update_row();

    assert_eq!(played.failure(), (11, "the entry is missing".into()));
}

#[test]
fn each_changed_column_of_the_rows_is_named() {
    type Edit = fn(&mut MatchRecord);
    let edits: [(&str, Edit); 12] = [
        ("matches.winner", |record| record.summary.outcome.as_mut().unwrap().winner = Some(0)),
        ("matches.end_reason", |record| record.summary.outcome.as_mut().unwrap().reason = 1),
        ("matches.ended_at", |record| record.summary.ended_at = None),
        ("matches.head", |record| record.summary.head.seq += 1),
        ("matches.chain", |record| record.summary.head.chain[0] ^= 1),
        ("matches.id", |record| record.summary.match_id = Uuid::nil()),
        ("matches.ruleset", |record| record.summary.ruleset.push('s')),
        ("matches.ruleset_hash", |record| record.summary.ruleset_hash.clear()),
        ("matches.engine_version", |record| record.summary.engine_version += 1),
        ("matches.queue", |record| record.summary.queue = Some("ranked".into())),
        ("matches.started_at", |record| record.summary.started_at -= 1),
        ("match_seats.player_id", |record| record.seats[0].player_id = record.seats[1].player_id),
    ];
    let honest = short();
    for (column, edit) in edits {
        let mut played = honest.clone();
        edit(&mut played.record);
        let (_, reason) = played.failure();
        assert!(reason.starts_with(&format!("{column} is ")), "{column}: {reason}");
    }
}

#[test]
fn a_log_rewritten_with_a_fresh_chain_fails_at_its_signature() {
    let mut played = short();
    played.edit(1, |start: &mut payload::Start| start.physics_seed += 1);
    let signed = played.entry(11).payload.clone();

    let (seq, reason) = played.rewritten_with("a guess").failure();
    assert!(
        seq == 11 && reason.starts_with("the signature is by a key that is not trusted"),
        "{reason}"
    );

    let previous = played.entry(10).chain;
    played.entry(11).payload = signed;
    played.entry(11).chain = played.entry(11).chain_after(&previous);
    played.update_row();
    assert_eq!(played.failure(), (11, "the signature does not match the log".into()));
}

#[test]
fn a_retired_key_still_verifies_what_it_signed() {
    let mut played = short();
    let Played { record, rules } = played.rewritten_with("last year's");
    let both = Keyring([keys().0, vec![Signer::from_secret("last year's").public_key()]].concat());

    assert!(verify(record, &Ok(rules.clone()), &both).is_ok());
}

#[test]
fn a_changed_or_missing_ruleset_is_named() {
    let Played { record, rules } = short();
    let flaw = |stored| {
        verify(&record, &load_ruleset(&pinned_hash(&record), stored), &keys()).unwrap_err().flaw
    };
    let hash = hex::encode(rules.hash());

    assert_eq!(flaw(None), Flaw::RulesetMissing(hash.clone()));
    assert_eq!(flaw(Some(duel_with(&[]).bytes().to_vec())), Flaw::RulesetChanged(hash));
}

#[test]
fn no_byte_of_a_replay_file_can_change_unnoticed() {
    let Played { record, rules } = short();
    let bytes = ReplayFile { record, ruleset: rules.bytes().to_vec() }.encode().unwrap();
    let passes = |bytes: &[u8]| {
        let Ok(ReplayFile { record, ruleset }) = ReplayFile::parse(bytes) else { return false };
        let same = ruleset == rules.bytes();
        let pinned = if same {
            Ok(rules.clone())
        } else {
            load_ruleset(&pinned_hash(&record), Some(ruleset))
        };
        verify(&record, &pinned, &keys()).is_ok()
    };
    assert!(passes(&bytes));
    for index in 0..bytes.len() {
        let mut changed = bytes.clone();
        changed[index] ^= 1 << (index % 8);
        assert!(!passes(&changed), "byte {index}");
    }
}

#[test]
fn no_forged_payload_or_time_makes_an_audit_panic() {
    let honest = Table::duel().play_out(3);
    let last = honest.first(Kind::Step) + 8;
    for round in 0..1_500u32 {
        let [seq, place, value, what, ..] = *blake3::hash(&round.to_le_bytes()).as_bytes();
        let mut played = honest.clone();
        played.record.entries.truncate(last as usize);
        let entry = played.entry(1 + i64::from(seq) % last);
        let extreme = [i64::MIN, i64::MAX, 0, -1][usize::from(value % 4)];
        match (what % 8, entry.payload.len()) {
            (0, _) => entry.server_timestamp = extreme,
            (1, _) => entry.client_timestamp = Some(extreme),
            (2, _) => entry.predicted_execution_time = Some(extreme),
            (_, 0) => entry.payload.push(value),
            (_, length) => entry.payload[usize::from(place) % length] = value,
        }
        let played = played.rewritten_with("a guess");

        assert!(
            !matches!(played.verify().map_err(|failure| failure.flaw), Err(Flaw::Crashed(_))),
            "round {round}"
        );
        played.story();
    }
}
