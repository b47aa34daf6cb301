use uuid::Uuid;

use super::*;

fn small() -> ReplayFile {
    let match_id = Uuid::from_u128(1);
    let summary = Summary {
        match_id,
        head: Head { seq: 2, chain: [3; 32] },
        ruleset: "duel".into(),
        ruleset_hash: vec![4],
        engine_version: 5,
        queue: None,
        started_at: 6,
        ended_at: Some(7),
        outcome: Some(wire::Outcome {
            winner: Some(0),
            reason: wire::EndReason::Conceded.into(),
            placings: None,
        }),
    };
    let entry = Entry {
        match_id,
        seq: 2,
        kind: Kind::Command,
        seat: Some(0),
        command_id: None,
        sequence_id: Some(8),
        client_timestamp: Some(-1),
        server_timestamp: 9,
        predicted_execution_time: None,
        payload: vec![10],
        chain: [11; 32],
    };
    let record = MatchRecord {
        summary,
        seats: vec![SeatedPlayer { seat: 1, player_id: Uuid::from_u128(12) }],
        entries: vec![entry],
    };
    ReplayFile { record, ruleset: vec![13, 14] }
}

#[test]
fn a_file_has_the_documented_bytes() {
    let documented = [
        "4341524f4d52504c 01000000 5f010000",
        "10000000 00000000000000000000000000000001  08000000 0200000000000000  20000000",
        &"03".repeat(32),
        "04000000 6475656c  01000000 04  08000000 0500000000000000  00000000",
        "08000000 0600000000000000  08000000 0700000000000000",
        "08000000 0000000000000000  08000000 0200000000000000",
        "08000000 0100000000000000",
        "08000000 0100000000000000  10000000 0000000000000000000000000000000c",
        "02000000 0d0e",
        "10000000 00000000000000000000000000000001  08000000 0200000000000000",
        "07000000 636f6d6d616e64  08000000 0000000000000000  00000000",
        "08000000 0800000000000000  08000000 ffffffffffffffff  08000000 0900000000000000",
        "00000000  01000000 0a  20000000",
        &"0b".repeat(32),
    ];
    let documented = documented.concat().replace(' ', "");

    assert_eq!(hex::encode(small().encode().unwrap()), documented);
    assert_eq!(ReplayFile::parse(&hex::decode(documented).unwrap()), Ok(small()));
}

#[test]
fn a_file_cut_at_any_byte_says_that_it_is_cut() {
    let bytes = small().encode().unwrap();
    for length in 0..bytes.len() {
        let verdict = ReplayFile::parse(&bytes[..length]);
        assert!(matches!(verdict, Err(FileError::Cut { has, .. }) if has == length), "{verdict:?}");
    }
}

#[test]
fn no_changed_bit_reads_as_the_same_file() {
    let mut placed = small();
    let placings =
        [3, 1, 2].map(|rank| wire::Placing { rank, result: wire::SeatResult::Lost.into() });
    placed.record.summary.outcome.as_mut().unwrap().placings = wire::Placings::new(placings).ok();
    for (file, format) in [(small(), 1), (placed, 2)] {
        let bytes = file.encode().unwrap();
        assert_eq!((bytes[MAGIC.len()], ReplayFile::parse(&bytes).as_ref()), (format, Ok(&file)));
        for bit in 0..bytes.len() * 8 {
            let mut changed = bytes.clone();
            changed[bit / 8] ^= 1 << (bit % 8);
            assert_ne!(ReplayFile::parse(&changed).as_ref(), Ok(&file), "bit {bit}");
        }
    }
}

#[test]
fn a_newer_longer_oversized_or_foreign_file_is_told_apart() {
    let mut bytes = small().encode().unwrap();
    let says = bytes.len();

    assert_eq!(ReplayFile::parse(b"CAROMRPL\x03\0\0\0"), Err(FileError::Newer(3)));
    assert_eq!(ReplayFile::parse(b"{\"match_id\": 1}"), Err(FileError::Foreign));
    bytes.push(0);
    assert_eq!(ReplayFile::parse(&bytes), Err(FileError::Padded { has: says + 1, says }));
    bytes.resize(ReplayFile::MAX_BYTES + 1, 0);
    assert_eq!(ReplayFile::parse(&bytes), Err(FileError::TooLarge));
}

#[test]
fn a_file_too_large_to_read_is_never_written() {
    let file = ReplayFile { ruleset: vec![0; ReplayFile::MAX_BYTES], ..small() };
    assert_eq!(file.encode(), Err(FileError::TooLarge));
}
