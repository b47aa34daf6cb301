//! A referee with its log and its clock, for a fuzzer to push around.

use std::sync::{Arc, LazyLock};

use carom_bots::{RandomBot, SeatKnowledge};
use carom_compiler::{compile, shipped};
use carom_log::{
    Append, Entry, Journal, MatchRecord, SeatedPlayer, Signer, Summary,
    payload::{self, Clocks, Pace},
};
use carom_protocol::{self as wire, Encoding, Level};
use carom_referee::{Host, Output, Referee, SocketId};
use carom_rules::{ENGINE_VERSION, Ruleset, Seat, Viewer};
use uuid::Uuid;

use super::ruleset::{small_game, windows_game};

/// The shipped games, a small one in each style of turn, and one with every kind of window.
pub static GAMES: LazyLock<Vec<Arc<Ruleset>>> = LazyLock::new(|| {
    let styles = ["both", "alternate"]
        .into_iter()
        .flat_map(|who| ["at_end", "when_due"].map(|resolve| small_game(who, resolve)));
    shipped()
        .map(|(_, sources)| compile(&sources).unwrap())
        .chain(styles)
        .chain([windows_game()])
        .map(Arc::new)
        .collect()
});

pub static SIGNER: LazyLock<Arc<Signer>> = LazyLock::new(|| Arc::new(Signer::from_secret("fuzz")));

pub const SLOW: u8 = 1 << 7;

/// Two seats and a spectator.
pub const CLIENTS: usize = 3;

pub struct Table {
    pub ruleset: Arc<Ruleset>,
    log: Vec<Entry>,
    /// While this is false, the database is slow.
    pub storing: bool,
    referee: Referee,
    unstored: Vec<Append>,
    now: i64,
    sockets: [SocketId; CLIENTS],
    joins: u64,
}

impl Table {
    /// `game` picks one of [`GAMES`], and may have the bit [`SLOW`].
    pub fn new(game: u8) -> Self {
        let ruleset = Arc::clone(&GAMES[usize::from(game & !SLOW) % GAMES.len()]);
        let (pace, clocks) = match game & SLOW {
            0 => (Pace::Live, Clocks::STANDARD),
            _ => (Pace::Slow, Clocks { turn_ms: 20_000, reserve_ms: 5_000, ..Clocks::SLOW }),
        };
        let occupant = |client| payload::Occupant {
            player_id: player(client).as_bytes().to_vec(),
            deck: Some(ruleset.check_deck(&wire::Deck::default()).unwrap()),
            ..Default::default()
        };
        let start = payload::Start {
            format: payload::FORMAT,
            engine_version: ENGINE_VERSION,
            limits: carom_referee::start_limits(ENGINE_VERSION, &ruleset, pace, &clocks),
            ruleset: ruleset.name().into(),
            ruleset_hash: ruleset.hash().to_vec(),
            seed: vec![game; 32],
            seats: vec![occupant(0), occupant(1)],
            pace: pace.into(),
            clocks,
            allow_spectators: true,
            ..Default::default()
        };
        let now = 1_800_000_000_000;
        let log = vec![Journal::start(Uuid::from_u128(1), now, &start)];
        let referee = open(&ruleset, &log, now);
        let sockets = [SocketId(0); CLIENTS];
        let mut table =
            Self { ruleset, log, storing: true, referee, unstored: vec![], now, sockets, joins: 0 };
        (0..CLIENTS).for_each(|client| table.join(client, &wire::Hello::default()));
        table
    }

    pub fn join(&mut self, client: usize, hello: &wire::Hello) {
        self.joins += 1;
        self.sockets[client] = SocketId(self.joins);
        self.referee.handle_join(
            self.sockets[client],
            player(client),
            Level::NEWEST,
            hello,
            self.now,
        );
    }

    pub fn leave(&mut self, client: usize) {
        self.referee.handle_leave(self.sockets[client], self.now);
    }

    pub fn send(&mut self, client: usize, frame: wire::ClientFrame) {
        self.referee.handle_frame(self.sockets[client], frame, self.now);
    }

    /// Sends an action with the right sequence id, stamp, turn and window, which a fuzzer seldom guesses.
    /// With no action, it sends what the random bot would.
    pub fn act(&mut self, client: usize, action: Option<wire::CommandAction>) {
        let seat = Seat::PAIR[client % 2];
        let state = self.referee.state_for(Viewer::Seat(seat), None, self.now);
        let wire::Snapshot { view, options, next_sequence_id, .. } = state.snapshot.unwrap();
        let (view, options) = (view.unwrap(), options.unwrap());
        let action = action.or_else(|| {
            let known = SeatKnowledge { seat: seat.number(), view: &view, options: &options };
            RandomBot::new(self.now.unsigned_abs()).act(self.ruleset.catalogue(), &known)
        });
        let command = wire::Command {
            sequence_id: next_sequence_id,
            client_timestamp: self.now,
            turn: view.turn,
            window: view.window_id(),
            action,
        };
        self.send(client, command.into());
    }

    /// The node dies and loses what it had not stored, and another node replays the log.
    pub fn take_over(&mut self) {
        self.unstored.clear();
        self.referee = open(&self.ruleset, &self.log, self.now);
        (0..CLIENTS).for_each(|client| self.join(client, &wire::Hello::default()));
    }

    pub fn wait(&mut self, ms: i64) {
        let until = self.now + ms;
        self.deliver_and_commit();
        while self.referee.wake_at() <= until && !self.referee.is_closed() {
            self.now = self.now.max(self.referee.wake_at());
            self.referee.handle_wake(self.now);
            self.deliver_and_commit();
        }
        self.now = until;
        // The players wake a match that has parked.
        if self.referee.is_closed() && self.referee.outcome().is_none() {
            self.take_over();
        }
    }

    /// The match as the database would hold it.
    pub fn record(&self) -> MatchRecord {
        let (first, last) = (&self.log[0], &self.log[self.log.len() - 1]);
        let summary = Summary {
            match_id: first.match_id,
            head: last.head(),
            ruleset: self.ruleset.name().into(),
            ruleset_hash: self.ruleset.hash().to_vec(),
            engine_version: ENGINE_VERSION,
            queue: None,
            started_at: first.server_timestamp,
            ended_at: last.end().map(|_| last.server_timestamp),
            outcome: last.end().map(|end| end.outcome),
        };
        let seat = |seat: u8| SeatedPlayer { seat: seat.into(), player_id: player(seat.into()) };
        MatchRecord { summary, seats: vec![seat(0), seat(1)], entries: self.log.clone() }
    }

    fn deliver_and_commit(&mut self) {
        loop {
            let mut pongs = Vec::new();
            while let Some(output) = self.referee.poll_output() {
                let Output::Send { socket, frame } = output else { continue };
                let frame = frame.decode();
                // What one client sent in protobuf may have to go to another in JSON.
                Encoding::Json.encode(&frame);
                if let Some(wire::server_frame::Kind::Ping(ping)) = frame.kind {
                    pongs.push((socket, wire::Pong { nonce: ping.nonce }));
                }
            }
            self.unstored.extend(self.referee.run_steps_and_take_append());
            if let Some(job) = self.referee.poll_job() {
                let computed = job.run(&carom_rules::Meter::unlimited()).unwrap();
                self.referee.handle_computed(computed, 0, self.now);
                continue;
            }
            if self.storing
                && let Some(last) = self.unstored.last()
            {
                self.referee.handle_committed(last.head(), self.now);
                self.log.extend(self.unstored.drain(..).flat_map(|append| append.entries));
            } else if pongs.is_empty() {
                return;
            }
            for (socket, pong) in pongs {
                self.referee.handle_frame(socket, pong.into(), self.now);
            }
        }
    }
}

fn player(client: usize) -> Uuid {
    Uuid::from_u128(100 + client as u128)
}

fn open(ruleset: &Arc<Ruleset>, log: &[Entry], now: i64) -> Referee {
    let host = Host { node_id: Uuid::from_u128(2), signer: Arc::clone(&SIGNER), entropy: [3; 32] };
    Referee::open(Arc::clone(ruleset), log, host, now).expect("what a referee logged replays")
}
