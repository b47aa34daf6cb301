//! A referee with its links, a database and a clock, all of them values.

use std::{cell::RefCell, collections::BTreeMap, sync::Arc};

use carom_compiler::Sources;
use carom_log::{Append, Entry, Journal, Kind, Outage, Signer, SlowRecord, SlowState, payload};
pub use carom_protocol::{server_frame::Kind as Got, *};
use carom_rules::{ENGINE_VERSION, Meter, Ruleset, Seat};
use prost::Message;
use uuid::Uuid;

use crate::{Computed, Host, Output, Referee, SocketId};

pub const NORTH: usize = 0;
pub const SOUTH: usize = 1;
/// Room for eight seats and a spectator.
const CLIENTS: usize = 9;
pub const EPOCH: i64 = 1_800_000_000_000;

/// The messages of one kind that a seat has received.
macro_rules! got {
    ($table:expr, $seat:expr, $kind:ident) => {
        $table.inbox[$seat]
            .iter()
            .filter_map(|frame| {
                if let Some(Got::$kind(message)) = &frame.kind {
                    Some(message.clone())
                } else {
                    None
                }
            })
            .collect::<Vec<_>>()
    };
}
pub(super) use got;

pub fn ruleset(who: &str, resolve: &str) -> Arc<Ruleset> {
    compile(include_str!("ruleset.toml").replace("WHO", who).replace("RESOLVE", resolve))
}

pub fn compile(text: String) -> Arc<Ruleset> {
    let mut sources = Sources::default();
    sources.insert("ruleset.toml", text.into_bytes());
    Arc::new(carom_compiler::compile(&sources).unwrap_or_else(|errors| panic!("{errors}")))
}

pub fn player(seat: usize) -> Uuid {
    Uuid::from_u128(100 + seat as u128)
}

pub fn start_entry(ruleset: &Ruleset) -> payload::Start {
    let occupant = |seat| payload::Occupant {
        player_id: player(seat).as_bytes().to_vec(),
        deck: Some(ruleset.check_deck(&Deck::default()).unwrap()),
        ..Default::default()
    };
    payload::Start {
        format: payload::FORMAT,
        engine_version: ENGINE_VERSION,
        limits: crate::start_limits(
            ENGINE_VERSION,
            ruleset,
            payload::Pace::Live,
            &payload::Clocks::STANDARD,
        ),
        ruleset: ruleset.name().into(),
        ruleset_hash: ruleset.hash().to_vec(),
        seed: vec![7; 32],
        seats: vec![occupant(NORTH), occupant(SOUTH)],
        clocks: payload::Clocks { reserve_ms: 0, ..payload::Clocks::STANDARD },
        ..Default::default()
    }
}

enum Travel {
    Up(SocketId, ClientFrame),
    Down(usize, SocketId, Box<ServerFrame>),
    Job(Computed),
}

pub struct Table {
    pub referee: Referee,
    pub ruleset: Arc<Ruleset>,
    pub now: i64,
    /// Each seat's frames, then a spectator's.
    pub inbox: [Vec<ServerFrame>; CLIENTS],
    /// For each inbox, how many of its frames [`Self::view`] has read, and the view that they gave.
    views: RefCell<[(usize, View); CLIENTS]>,
    pub log: Vec<Entry>,
    /// While this is false, entries wait in `unstored`.
    pub storing: bool,
    /// While this is false, the referee keeps its entries and defers its steps.
    pub fetching: bool,
    unstored: Vec<Append>,
    slow_state: Option<SlowState>,
    /// What the next load of a slow match is told.
    pub outages: Vec<Outage>,
    job_ms: i64,
    /// How much of a job's time is put down to other matches.
    pub job_delay_ms: i64,
    pub one_way_ms: [i64; CLIENTS],
    /// How long each client sits on a ping; `None` never answers.
    pub pong_delay_ms: [Option<i64>; CLIENTS],
    pub sockets: [SocketId; CLIENTS],
    /// The level of the clients that join from now on.
    pub level: Level,
    owners: Vec<usize>,
    travelling: BTreeMap<(i64, u64), Travel>,
    sends: u64,
    /// How often the referee has asked for a rematch.
    pub rematches: u32,
    pub sent: [Vec<Command>; CLIENTS],
}

impl Table {
    /// Both plan in secret, and both are ready.
    pub fn duel() -> Self {
        Self::styled("both", "at_end")
    }

    pub fn styled(who: &str, resolve: &str) -> Self {
        Self::open(ruleset(who, resolve), |_| {}).seated([0, 0])
    }

    /// A match of `seats.toml` among this many players, none of whom has joined.
    pub fn of_seats(count: usize, change: impl FnOnce(&mut payload::Start)) -> Self {
        Self::open(compile(include_str!("seats.toml").into()), |start| {
            let first = start.seats[NORTH].clone();
            let occupant = |seat| payload::Occupant {
                player_id: player(seat).as_bytes().to_vec(),
                ..first.clone()
            };
            start.seats = (0..count).map(occupant).collect();
            change(start);
        })
    }

    /// Nobody has joined yet.
    pub fn open(ruleset: Arc<Ruleset>, change: impl FnOnce(&mut payload::Start)) -> Self {
        let mut start = start_entry(&ruleset);
        change(&mut start);
        let log = vec![Journal::start(Uuid::from_u128(1), EPOCH, &start)];
        Self {
            referee: Referee::open(ruleset.clone(), &log, host(), EPOCH).unwrap(),
            ruleset,
            now: EPOCH,
            inbox: Default::default(),
            views: RefCell::default(),
            log,
            storing: true,
            fetching: true,
            unstored: Vec::new(),
            slow_state: None,
            outages: Vec::new(),
            job_ms: 0,
            job_delay_ms: 0,
            one_way_ms: [0; CLIENTS],
            pong_delay_ms: [Some(0); CLIENTS],
            sockets: [SocketId(u64::MAX); CLIENTS],
            level: Level::NEWEST,
            owners: Vec::new(),
            travelling: BTreeMap::new(),
            sends: 0,
            rematches: 0,
            sent: Default::default(),
        }
    }

    /// These first seats join, are measured, and are ready a second later.
    pub fn seated<const N: usize>(mut self, rtt_ms: [i64; N]) -> Self {
        for (seat, rtt_ms) in rtt_ms.into_iter().enumerate() {
            self.one_way_ms[seat] = rtt_ms / 2;
            self.join(seat, Hello::default());
        }
        self.wait_ms(1_000);
        (0..N).for_each(|seat| self.send(seat, Ready {}));
        self.wait_ms(rtt_ms.into_iter().fold(0, i64::max));
        self
    }

    /// From now on, all work of the rules goes out as jobs that take this long, or with 0 takes no time.
    pub fn jobs_take_ms(&mut self, ms: i64) -> &mut Self {
        self.referee.limit_direct_work(if ms == 0 { u32::MAX } else { 0 });
        self.job_ms = ms;
        self
    }

    pub fn join(&mut self, seat: usize, hello: Hello) -> SocketId {
        self.join_as(seat, player(seat), hello)
    }

    /// Joins with this inbox, for any player.
    pub fn join_as(&mut self, seat: usize, player: Uuid, hello: Hello) -> SocketId {
        let socket = SocketId(self.owners.len() as u64);
        self.owners.push(seat);
        self.sockets[seat] = socket;
        self.referee.handle_join(socket, player, self.level, &hello, self.now);
        self.wait_ms(0);
        socket
    }

    pub fn clear_inbox(&mut self, seat: usize) {
        (self.inbox[seat], self.views.get_mut()[seat]) = Default::default();
    }

    pub fn leave(&mut self, seat: usize) {
        self.referee.handle_leave(self.sockets[seat], self.now);
        self.wait_ms(0);
    }

    /// The node dies, and another opens the match from what was stored, by a clock this far off.
    pub fn take_over(&mut self, clock_error_ms: i64) {
        self.now += clock_error_ms;
        let seats = self.slow_state.iter().flat_map(|state| &state.seats);
        let seen = seats.filter_map(|it| Some((it.seat, it.seen?))).collect();
        let record = SlowRecord { seen, outages: self.outages.clone() };
        let (rules, meter) = (self.ruleset.clone(), &Meter::unlimited());
        self.referee =
            Referee::open_metered(rules, &self.log, &record, host(), self.now, meter).unwrap();
        (self.storing, self.unstored, self.travelling) = (true, Vec::new(), BTreeMap::new());
        (self.inbox, self.views) = Default::default();
        self.wait_ms(0);
    }

    /// A node loads the slow match at this time.
    pub fn wake_at(&mut self, at: i64) -> &mut Self {
        self.take_over(at - self.now);
        self
    }

    /// What is stored beside a slow match's log.
    pub fn stored(&self) -> SlowState {
        self.slow_state.clone().expect("the match has made an append")
    }

    pub fn send(&mut self, seat: usize, frame: impl Into<ClientFrame>) {
        self.travel(self.one_way_ms[seat], Travel::Up(self.sockets[seat], frame.into()));
        self.wait_ms(0);
    }

    /// The seat's next command, not yet sent.
    pub fn command(&mut self, seat: usize, action: impl Into<CommandAction>) -> Command {
        let view = self.view(seat);
        let command = Command {
            sequence_id: self.sent[seat].len() as u32 + 1,
            client_timestamp: self.now,
            turn: view.turn,
            window: view.window_id(),
            action: Some(action.into()),
        };
        self.sent[seat].push(command.clone());
        command
    }

    /// Sends the seat's next command, and gives its seat and sequence id.
    pub fn act(&mut self, seat: usize, action: impl Into<CommandAction>) -> (usize, u32) {
        let command = self.command(seat, action);
        let id = command.sequence_id;
        self.send(seat, command);
        (seat, id)
    }

    /// A play of a copy of this card that no earlier command has named.
    pub fn card(&self, seat: usize, name: &str) -> Play {
        let named = |id| {
            self.sent[seat]
                .iter()
                .any(|sent| sent.action == Some(Play { entity: id, ..Play::default() }.into()))
        };
        let cards = &self.ruleset.catalogue().cards;
        let view = self.view(seat);
        let mut hand =
            view.entities.iter().filter(|entity| entity.zone() == Zone::Hand && !named(entity.id));
        let entity = hand
            .find(|entity| cards[entity.card() as usize].name == name)
            .expect("the card is in hand");
        Play { entity: entity.id, ..Play::default() }
    }

    pub fn play(&mut self, seat: usize, name: &str) -> (usize, u32) {
        self.act(seat, self.card(seat, name))
    }

    pub fn end_turn(&mut self) -> &mut Self {
        self.act(NORTH, EndTurn {});
        self.act(SOUTH, EndTurn {});
        self.wait_ms(500)
    }

    /// The seat's view, from its last snapshot and the results since, checked by hash.
    pub fn view(&self, seat: usize) -> View {
        let (read, view) = &mut self.views.borrow_mut()[seat];
        for frame in &self.inbox[seat][std::mem::replace(read, self.inbox[seat].len())..] {
            match &frame.kind {
                Some(Got::Snapshot(Snapshot { view: Some(first), results, .. })) => {
                    *view = first.clone();
                    results.iter().for_each(|it| view.apply(it.delta.as_ref().unwrap()).unwrap());
                }
                Some(Got::Update(Update { result: Some(result), .. })) => {
                    view.apply(result.delta.as_ref().unwrap()).unwrap();
                    assert_eq!(view.view_hash(), result.view_hash);
                }
                _ => {}
            }
        }
        view.clone()
    }

    pub fn options(&self, seat: usize) -> Options {
        self.latest(seat, |got| match got {
            Got::Snapshot(Snapshot { options, .. })
            | Got::Update(Update { options, .. })
            | Got::Planned(Planned { options, .. }) => options.clone(),
            _ => None,
        })
    }

    pub fn status(&self, seat: usize) -> Status {
        self.latest(seat, |got| match got {
            Got::Snapshot(Snapshot { status, .. }) | Got::Update(Update { status, .. }) => {
                status.clone()
            }
            Got::Status(status) => Some(status.clone()),
            _ => None,
        })
    }

    pub fn results(&self, seat: usize) -> Vec<StepResult> {
        got!(self, seat, Update).into_iter().filter_map(|update| update.result).collect()
    }

    pub fn rejections(&self, seat: usize) -> Vec<(u32, RejectionCode)> {
        got!(self, seat, Rejected)
            .iter()
            .map(|rejected| (rejected.sequence_id, rejected.code()))
            .collect()
    }

    pub fn refusals(&self, seat: usize) -> Vec<(RefusalCode, u32)> {
        got!(self, seat, Refused).iter().map(|refused| (refused.code(), refused.limit)).collect()
    }

    pub fn byes(&self, seat: usize) -> Vec<ByeReason> {
        got!(self, seat, Bye).iter().map(Bye::reason).collect()
    }

    pub fn ending(&self) -> Option<(Option<u32>, EndReason)> {
        self.log.last()?.end().map(|end| (end.outcome.winner, end.outcome.reason()))
    }

    pub fn logged_commands(&self) -> usize {
        self.log.iter().filter(|entry| entry.kind == Kind::Command).count()
    }

    pub fn steps(&self) -> Vec<payload::Step> {
        let steps = self.log.iter().filter(|entry| entry.kind == Kind::Step);
        steps.map(|entry| Message::decode(&entry.payload[..]).unwrap()).collect()
    }

    /// The plays in the order in which the log ran them.
    pub fn order(&self) -> Vec<(usize, u32)> {
        let named = self.steps().into_iter().flat_map(|step| step.commands);
        let is_play = |&(seat, id): &(usize, u32)| {
            matches!(
                self.sent[seat][id as usize - 1].action,
                Some(CommandAction { kind: Some(command_action::Kind::Play(_)) })
            )
        };
        named.map(|named| (named.seat as usize, named.sequence_id)).filter(is_play).collect()
    }

    pub fn at_ms(&mut self, since_start_ms: i64) -> &mut Self {
        self.wait_until(EPOCH + since_start_ms)
    }

    pub fn wait_ms(&mut self, ms: i64) -> &mut Self {
        self.wait_until(self.now + ms)
    }

    pub fn wait_until(&mut self, until: i64) -> &mut Self {
        loop {
            self.drain();
            let arrival = self.travelling.first_key_value().map_or(i64::MAX, |((at, _), _)| *at);
            let wake = if self.referee.is_closed() { i64::MAX } else { self.referee.wake_at() };
            if arrival.min(wake) > until {
                self.now = self.now.max(until);
                return self;
            }
            self.now = self.now.max(arrival.min(wake));
            if wake < arrival {
                self.referee.handle_wake(self.now);
                continue;
            }
            match self.travelling.pop_first().unwrap().1 {
                Travel::Up(socket, frame) => self.referee.handle_frame(socket, frame, self.now),
                Travel::Job(done) => {
                    self.referee.handle_computed(done, self.job_delay_ms, self.now)
                }
                Travel::Down(seat, socket, frame) => {
                    if let (Some(Got::Ping(ping)), Some(delay)) =
                        (&frame.kind, self.pong_delay_ms[seat])
                    {
                        self.travel(
                            delay + self.one_way_ms[seat],
                            Travel::Up(socket, Pong { nonce: ping.nonce }.into()),
                        );
                    }
                    self.inbox[seat].push(*frame);
                }
            }
        }
    }

    fn drain(&mut self) {
        if self.fetching
            && let Some(append) = self.referee.run_steps_and_take_append()
        {
            self.unstored.push(append);
        }
        if self.storing
            && let Some(head) = self.unstored.last().map(Append::head)
        {
            for append in self.unstored.drain(..) {
                self.log.extend(append.entries);
                self.slow_state = append.slow.map(|state| *state);
            }
            self.referee.handle_committed(head, self.now);
            return self.drain();
        }
        while let Some(job) = self.referee.poll_job() {
            self.travel(self.job_ms, Travel::Job(job.run(&Meter::unlimited()).unwrap()));
        }
        while let Some(output) = self.referee.poll_output() {
            let (socket, frame) = match output {
                Output::Send { socket, frame } => (socket, frame.decode()),
                Output::Close { socket, bye } => (socket, bye.into()),
                Output::Rematch => {
                    self.rematches += 1;
                    continue;
                }
                _ => continue,
            };
            let seat = self.owners[socket.0 as usize];
            self.travel(self.one_way_ms[seat], Travel::Down(seat, socket, Box::new(frame)));
        }
    }

    fn travel(&mut self, ms: i64, travel: Travel) {
        self.sends += 1;
        self.travelling.insert((self.now + ms, self.sends), travel);
    }

    fn latest<T>(&self, seat: usize, pick: impl Fn(&Got) -> Option<T>) -> T {
        self.inbox[seat]
            .iter()
            .rev()
            .find_map(|frame| pick(frame.kind.as_ref()?))
            .expect("the seat was told")
    }
}

pub fn seat(index: usize) -> Seat {
    Seat::new(index as u32).unwrap()
}

pub fn host() -> Host {
    Host {
        node_id: Uuid::from_u128(9),
        signer: Arc::new(Signer::from_secret("secret")),
        entropy: [5; 32],
    }
}
