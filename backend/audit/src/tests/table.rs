//! Players at a referee, on a clock that the test moves, with a database that commits at once.

use std::sync::Arc;

use carom_bots::{Bot, SeatKnowledge};
use carom_compiler::Sources;
use carom_log::{
    Entry, Head, Journal, Keyring, Kind, MatchRecord, Outage, SeatedPlayer, Signer, SlowRecord,
    Summary,
    payload::{Clocks, FORMAT, Occupant, Pace, Start},
};
use carom_protocol as wire;
use carom_referee::{Host, Referee, SocketId};
use carom_rules::{ENGINE_VERSION, Meter, Ruleset, Seat, Viewer};
use prost::Message;
use uuid::Uuid;

use crate::{Failure, Story, Verified, verify};

pub const SECRET: &str = "the studio's secret";
const MATCH_ID: Uuid = Uuid::from_u128(7);
pub const STARTED_AT: i64 = 1_800_000_000_000;

pub fn keys() -> Keyring {
    Keyring(vec![Signer::from_secret(SECRET).public_key()])
}

/// `duel`, with some of its text replaced.
pub fn duel_with(edits: &[(&str, &str)]) -> Arc<Ruleset> {
    edited(&carom_compiler::shipped().find(|(name, _)| *name == "duel").unwrap().1, edits)
}

pub fn embers_with(edits: &[(&str, &str)]) -> Arc<Ruleset> {
    let mut sources = Sources::default();
    sources.insert("ruleset.toml", include_str!("embers.toml"));
    edited(&sources, edits)
}

/// The referee's own small game with every kind of window.
pub fn windows_with(edits: &[(&str, &str)]) -> Arc<Ruleset> {
    let mut sources = Sources::default();
    sources.insert("ruleset.toml", include_str!("../../../referee/src/tests/windows.toml"));
    edited(&sources, edits)
}

/// The referee's own small game for one to eight seats.
pub fn seats_game() -> Arc<Ruleset> {
    let mut sources = Sources::default();
    sources.insert("ruleset.toml", include_str!("../../../referee/src/tests/seats.toml"));
    edited(&sources, &[])
}

fn edited(original: &Sources, edits: &[(&str, &str)]) -> Arc<Ruleset> {
    let mut sources = original.clone();
    for (name, bytes) in original.iter() {
        let text = String::from_utf8_lossy(bytes).into_owned();
        sources.insert(name, edits.iter().fold(text, |text, (old, new)| text.replace(old, new)));
    }
    assert!(edits.is_empty() || sources != *original, "{edits:?} changes nothing");
    Arc::new(carom_compiler::compile(&sources).unwrap())
}

/// Makes a start entry pin this engine version, with that version's limits.
pub fn under(version: u32, rules: &Ruleset) -> impl Fn(&mut Start) + use<> {
    let limits = carom_referee::start_limits(version, rules, Pace::Live, &Clocks::STANDARD);
    move |start| (start.engine_version, start.limits) = (version, limits)
}

pub struct Table {
    rules: Arc<Ruleset>,
    referee: Referee,
    entries: Vec<Entry>,
    now: i64,
}

impl Table {
    pub fn duel() -> Self {
        Self::new(duel_with(&[]), 1)
    }

    pub fn embers(edits: &[(&str, &str)]) -> Self {
        Self::new(embers_with(edits), 1)
    }

    pub fn new(rules: Arc<Ruleset>, seed: u8) -> Self {
        Self::with_start(rules, seed, |_| {})
    }

    pub fn with_start(rules: Arc<Ruleset>, seed: u8, change: impl FnOnce(&mut Start)) -> Self {
        let seat = |seat: Seat| Occupant {
            player_id: player(seat).as_bytes().to_vec(),
            deck: Some(rules.check_deck(&wire::Deck::default()).unwrap()),
            ..Occupant::default()
        };
        let mut start = Start {
            format: FORMAT,
            engine_version: ENGINE_VERSION,
            limits: carom_referee::start_limits(
                ENGINE_VERSION,
                &rules,
                Pace::Live,
                &Clocks::STANDARD,
            ),
            ruleset: rules.name().into(),
            ruleset_hash: rules.hash().to_vec(),
            seed: vec![seed; 32],
            seats: Seat::PAIR.map(seat).into(),
            clocks: Clocks { turn_ms: 4_000, reserve_ms: 1_000, ..Clocks::STANDARD },
            ..Start::default()
        };
        change(&mut start);
        let entries = vec![Journal::start(MATCH_ID, STARTED_AT, &start)];
        let mut table = Self {
            referee: open(&rules, &entries, Vec::new(), STARTED_AT),
            rules,
            entries,
            now: STARTED_AT,
        };
        table.wait_ms(0);
        table
    }

    /// Another node goes on from the log.
    pub fn take_over(&mut self) {
        self.park_for(0, &[]);
    }

    /// No node has the match for this long, and then one loads it. The outages count from now.
    pub fn park_for(&mut self, ms: i64, outages: &[(i64, i64)]) -> &mut Self {
        let outage = |&(from, until)| Outage { from: self.now + from, until: self.now + until };
        let outages = outages.iter().map(outage).collect();
        self.now += ms;
        self.referee = open(&self.rules, &self.entries, outages, self.now);
        self.wait_ms(0)
    }

    /// Time passes, with every player there.
    pub fn wait_ms(&mut self, ms: i64) -> &mut Self {
        let until = self.now + ms;
        loop {
            for seat in self.referee.seats() {
                self.referee.handle_frame(socket(seat), wire::Ready {}.into(), self.now);
            }
            self.referee.handle_wake(self.now);
            self.commit();
            if self.now == until {
                return self;
            }
            self.now = self.referee.wake_at().clamp(self.now + 1, until);
        }
    }

    /// A command for the present turn arrives now, stamped `age_ms` ago.
    pub fn send(
        &mut self,
        seat: usize,
        age_ms: i64,
        action: impl Into<wire::CommandAction>,
    ) -> &mut Self {
        let turn = self.snapshot(seat).view.unwrap().turn;
        self.send_for(turn, seat, age_ms, action)
    }

    pub fn send_for(
        &mut self,
        turn: u32,
        seat: usize,
        age_ms: i64,
        action: impl Into<wire::CommandAction>,
    ) -> &mut Self {
        let window = self.snapshot(seat).view.unwrap().window_id();
        self.send_for_window((turn, window), seat, age_ms, action)
    }

    pub fn send_for_window(
        &mut self,
        (turn, window): (u32, u32),
        seat: usize,
        age_ms: i64,
        action: impl Into<wire::CommandAction>,
    ) -> &mut Self {
        let command = wire::Command {
            sequence_id: self.snapshot(seat).next_sequence_id,
            client_timestamp: self.now - age_ms,
            turn,
            window,
            action: Some(action.into()),
        };
        self.referee.handle_frame(
            socket(Seat::new(seat as u32).unwrap()),
            command.into(),
            self.now,
        );
        self.commit();
        self
    }

    /// Fires a card from the seat's hand straight at the other hero.
    pub fn fire(&mut self, seat: usize, age_ms: i64) -> &mut Self {
        let options = self.snapshot(seat).options.unwrap().plays;
        let card =
            options.iter().find(|option| option.ability == 0 && option.why_not == 0).unwrap();
        let aim = Some(wire::Point { x: 40, y: if seat == 0 { 1_000 } else { -1_000 } });
        self.send(seat, age_ms, wire::Play { entity: card.entity, aim, ..wire::Play::default() })
    }

    /// Plays a copy of this card that the seat has open.
    pub fn play(&mut self, seat: usize, name: &str) -> &mut Self {
        let wire::Snapshot { view, options, .. } = self.snapshot(seat);
        let (view, cards) = (view.unwrap(), &self.rules.catalogue().cards);
        let is_it = |option: &wire::PlayOption| {
            option.why_not == 0
                && cards[view.entity(option.entity).unwrap().card() as usize].name == name
        };
        let entity = options.unwrap().plays.into_iter().find(is_it).expect("it is open").entity;
        self.send(seat, 0, wire::Play { entity, ..wire::Play::default() })
    }

    pub fn end_turn(&mut self) -> &mut Self {
        self.wait_ms(200).send(0, 0, wire::EndTurn {}).send(1, 0, wire::EndTurn {})
    }

    pub fn concede(&mut self) -> Played {
        self.send(0, 0, wire::Concede {}).played()
    }

    /// Random bots play to the end, over uneven links, and now and then too slowly or on a new node.
    pub fn play_out(&mut self, seed: u64) -> Played {
        let mut bots = [seed, !seed].map(|seed| Bot::named("random", seed, None).unwrap());
        for round in 0..10_000u64 {
            let [seat, pause, age, trouble, ..] =
                *blake3::hash(&(seed << 32 | round).to_le_bytes()).as_bytes();
            match trouble {
                0..4 if self.referee.start_entry().pace() == Pace::Slow => {
                    self.park_for(3_000, &[(500, 2_900)]);
                }
                0..4 => self.take_over(),
                4..12 => _ = self.wait_ms(i64::from(age) * 50),
                _ => _ = self.wait_ms(pause.into()),
            }
            let seat = usize::from(seat % 2);
            let snapshot = self.snapshot(seat);
            if snapshot.outcome.is_some() {
                return self.played();
            }
            let (view, options) = (snapshot.view.unwrap(), snapshot.options.unwrap());
            if let Some(action) = bots[seat].act(
                &self.rules,
                &SeatKnowledge { seat: seat as u32, view: &view, options: &options },
            ) {
                self.send(seat, i64::from(age) - 50, action);
            }
        }
        panic!("the match did not end");
    }

    pub fn played(&self) -> Played {
        let summary = Summary {
            match_id: MATCH_ID,
            head: Head::default(),
            ruleset: self.rules.name().into(),
            ruleset_hash: self.rules.hash().to_vec(),
            engine_version: self.referee.start_entry().engine_version,
            queue: None,
            started_at: STARTED_AT,
            ended_at: None,
            outcome: None,
        };
        let occupants = (0..).zip(carom_referee::read_start(&self.entries).unwrap().seats);
        let seats = occupants
            .filter_map(|(seat, it)| Some(SeatedPlayer { seat, player_id: it.player()? }))
            .collect();
        let record = MatchRecord { summary, seats, entries: self.entries.clone() };
        let mut played = Played { record, rules: self.rules.clone() };
        played.update_row();
        played
    }

    fn snapshot(&self, seat: usize) -> wire::Snapshot {
        self.referee
            .state_for(Viewer::Seat(Seat::new(seat as u32).unwrap()), None, self.now)
            .snapshot
            .unwrap()
    }

    fn commit(&mut self) {
        while let Some(append) = self.referee.run_steps_and_take_append() {
            self.referee.handle_committed(append.head(), self.now);
            self.entries.extend(append.entries);
        }
        while self.referee.poll_output().is_some() {}
    }
}

pub fn player(seat: Seat) -> Uuid {
    Uuid::from_u128(100 + u128::from(seat.number()))
}

fn socket(seat: Seat) -> SocketId {
    SocketId(seat.number().into())
}

fn open(rules: &Arc<Ruleset>, entries: &[Entry], outages: Vec<Outage>, now: i64) -> Referee {
    let host = Host {
        node_id: Uuid::from_u128(9),
        signer: Signer::from_secret(SECRET).into(),
        entropy: [0; 32],
    };
    let (record, meter) = (SlowRecord { seen: Vec::new(), outages }, Meter::unlimited());
    let mut referee =
        Referee::open_metered(rules.clone(), entries, &record, host, now, &meter).unwrap();
    for seat in referee.seats() {
        referee.handle_join(
            socket(seat),
            player(seat),
            wire::Level::NEWEST,
            &wire::Hello::default(),
            now,
        );
    }
    referee
}

#[derive(Clone)]
pub struct Played {
    pub record: MatchRecord,
    pub rules: Arc<Ruleset>,
}

impl Played {
    pub fn verify(&self) -> Result<Verified, Failure> {
        verify(&self.record, &Ok(self.rules.clone()), &keys())
    }

    /// The entry that `verify` names, and its sentence.
    pub fn failure(&self) -> (i64, String) {
        let Failure { seq, flaw, .. } = self.verify().unwrap_err();
        (seq, flaw.to_string())
    }

    pub fn story(&self) -> Story {
        Story::tell(&self.record, &Ok(self.rules.clone()), &[], &[])
    }

    pub fn entry(&mut self, seq: i64) -> &mut Entry {
        &mut self.record.entries[seq as usize - 1]
    }

    pub fn first(&self, kind: Kind) -> i64 {
        self.record.entries.iter().find(|entry| entry.kind == kind).unwrap().seq
    }

    pub fn edit<M: Message + Default>(&mut self, seq: i64, edit: impl FnOnce(&mut M)) -> &mut Self {
        let mut message = M::decode(&self.entry(seq).payload[..]).unwrap();
        edit(&mut message);
        self.entry(seq).payload = message.encode_to_vec();
        self
    }

    /// Covers every trace, as far as `secret` allows: a fresh chain, a fresh signature, a fresh row.
    pub fn rewritten_with(&mut self, secret: &str) -> &Self {
        let mut head = Head::default();
        for entry in &mut self.record.entries {
            if let Some(end) = entry.end() {
                let mut journal = Journal::after(entry.match_id, head);
                journal.end(entry.server_timestamp, &end, &Signer::from_secret(secret));
                *entry = journal.take().unwrap().entries.remove(0);
            }
            entry.chain = entry.chain_after(&head.chain);
            head = entry.head();
        }
        self.update_row();
        self
    }

    pub fn update_row(&mut self) {
        let MatchRecord { summary, entries, .. } = &mut self.record;
        let last = entries.last().unwrap();
        summary.head = last.head();
        summary.outcome = last.end().map(|end| end.outcome);
        summary.ended_at = summary.outcome.map(|_| last.server_timestamp);
    }
}
