//! Frames in either encoding, through a referee: it must not panic, and its log must verify.
//!
//! The first byte picks the game and the pace. Each move is then a control byte, a wait, a length and a frame.
//! The length of a frame in JSON is in pairs of bytes, since a play is over 255 bytes long there.

use carom_log::Keyring;
use carom_protocol::{self as wire, ClientFrame, Encoding, client_frame::Kind};

use super::table::{CLIENTS, GAMES, SIGNER, SLOW, Table};

const MAX_MOVES: usize = 96;

// The control byte: the client in its low two bits, then the encoding, then what to do.
const JSON: u8 = 1 << 2;
const SEND: u8 = 0;
const SEND_IN_ORDER: u8 = 1;
const JOIN: u8 = 2;
const LEAVE: u8 = 3;
const SLOW_DATABASE: u8 = 4;
const TAKE_OVER: u8 = 5;
const BOT_ACTS: u8 = 6;

pub fn run(input: &[u8]) {
    let table = play(input);
    let keys = Keyring(vec![SIGNER.public_key()]);
    carom_audit::verify(&table.record(), &Ok(table.ruleset), &keys).unwrap();
}

pub(super) fn play(input: &[u8]) -> Table {
    let (&game, mut rest) = input.split_first().unwrap_or((&0, &[]));
    let mut table = Table::new(game);
    for _ in 0..MAX_MOVES {
        let [control, wait, length, tail @ ..] = rest else { break };
        let (bytes, after) = tail.split_at(tail.len().min(usize::from(*length) * unit(*control)));
        rest = after;
        let client = usize::from(control & 3) % CLIENTS;
        let encoding = if control & JSON == 0 { Encoding::Protobuf } else { Encoding::Json };
        match (control >> 3, encoding.decode::<ClientFrame>(bytes).ok()) {
            (SEND_IN_ORDER, Some(ClientFrame { kind: Some(Kind::Command(command)) })) => {
                table.act(client, command.action);
            }
            (JOIN, Some(ClientFrame { kind: Some(Kind::Hello(hello)) })) => {
                table.join(client, &hello);
            }
            (SEND | SEND_IN_ORDER | JOIN, frame) => {
                if let Some(frame) = frame {
                    table.send(client, frame);
                }
            }
            (LEAVE, _) => table.leave(client),
            (SLOW_DATABASE, _) => table.storing = !table.storing,
            (TAKE_OVER, _) => table.take_over(),
            (BOT_ACTS.., _) => table.act(client, None),
        }
        // The wait is from nothing to a minute, so that both ties and timeouts come up.
        table.wait(i64::from(*wait).pow(2));
    }
    table
}

/// The bytes for which a move's length counts one.
fn unit(control: u8) -> usize {
    if control & JSON == 0 { 1 } else { 2 }
}

pub fn seeds() -> Vec<Vec<u8>> {
    let play = wire::Play { entity: 3, end_turn: true, ..Default::default() };
    let choosy = wire::Play {
        mode: 1,
        further_targets: wire::FurtherTargets::new(&[2, 4]).ok(),
        paid: 1,
        slot: 1,
        cell: 5,
        place: Some(wire::Point { x: 100, y: -900 }),
        ..play
    };
    let command = |action: wire::CommandAction| {
        let client_timestamp = 1_800_000_000_000;
        wire::Command { sequence_id: 2, client_timestamp, turn: 1, window: 1, action: Some(action) }
            .into()
    };
    let frames: [ClientFrame; 12] = [
        wire::Hello { since: Some(1), attempt: 2, ..Default::default() }.into(),
        wire::Ready {}.into(),
        wire::Resync { since: Some(0), mismatch_revision: 1 }.into(),
        wire::Signal { kind: wire::SignalKind::Emote.into(), text: "hi".into(), seat: 0 }.into(),
        wire::PreviewRequest { id: 1, play: Some(play) }.into(),
        command(play.into()),
        command(choosy.into()),
        command(wire::Cancel { sequence_id: 1 }.into()),
        command(wire::Answer { choice: 1, picks: vec![0] }.into()),
        command(wire::StandingPass { kind: wire::StandingPassKind::WhenIdle.into() }.into()),
        command(wire::EndTurn {}.into()),
        command(wire::Concede {}.into()),
    ];
    let mut seeds = Vec::new();
    let games = GAMES.len() as u8;
    // The last game has phases.
    for game in (0..games).chain([SLOW, SLOW | (games - 1)]) {
        for (flag, encoding, operation) in
            [(0, Encoding::Protobuf, SEND_IN_ORDER), (JSON, Encoding::Json, SEND)]
        {
            let mut seed = vec![game];
            for frame in &frames {
                seed.extend([BOT_ACTS << 3, 3, 0, BOT_ACTS << 3 | 1, 12, 0]);
                let mut bytes = encoding.encode(frame);
                bytes.resize(bytes.len().next_multiple_of(unit(flag)), b' ');
                seed.extend([
                    operation << 3 | flag,
                    1,
                    (bytes.len() / unit(flag)).try_into().unwrap(),
                ]);
                seed.extend(bytes);
            }
            seeds.push(seed);
        }
    }
    seeds
}
