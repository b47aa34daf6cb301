//! One run: its parts, its clock, and the queue of what happens next.

use std::{
    collections::{BTreeMap, BTreeSet},
    fmt::Arguments,
    sync::{Arc, LazyLock},
};

use carom_hosting::Relay;
use carom_log::{
    Journal, Signer,
    payload::{Clocks, FORMAT, Occupant, Pace, Start},
};
use carom_protocol::{ClientFrame, Deck, ServerFrame};
use carom_rules::{Ruleset, SeatSet};
use carom_sdk::sans_io::Input;
use uuid::Uuid;

use crate::{
    broken_matches::Breakage,
    calls::{Call, CallResult},
    client::Client,
    database::{Database, Row},
    dice::Dice,
    leaving::{Exit, Leaving, Seating},
    network::Socket,
    node::Node,
    promises::REJOINS,
    slow::SlowRun,
    trouble::{Blow, Planted, Trouble, Weather},
};

const EPOCH: i64 = 1_800_000_000_000;
/// How long matches may take to end, once the trouble is over.
const CALM_MS: i64 = 60 * 60 * 1_000;
/// Far more than any run needs, unless two parts are feeding each other.
const MAX_HAPPENINGS: u64 = 200_000;

/// What a long enough range of seeds must contain, or the simulator has gone soft.
pub const COUNTED: [&str; 33] = [
    "aborts",
    "commands behind a job",
    "crashes",
    "drains",
    "drains that timed out",
    "failed relays",
    "fenced appends",
    "forced aborts",
    "full nodes",
    "hidden calls",
    "hidden commits",
    "jobs",
    "late commands for a window",
    "lost matches",
    "matches that lost entries",
    "matches that were too new",
    "nodes that were cut off",
    "refused appends",
    "relays",
    "response windows",
    "rewinds",
    "secret windows",
    "silent relays",
    "stale relays",
    "strikes",
    "lost frames",
    "reordered frames",
    "repeated frames",
    "takeovers",
    "tampered frames",
    "timeouts",
    "token-only returns",
    "writes to a read-only primary",
];

/// The shipped games of plain turns, `duel` in the other three turn styles, and a small game with
/// every kind of window and two formats, which is listed twice to be drawn more often.
static GAMES: LazyLock<Vec<Arc<Ruleset>>> = LazyLock::new(|| {
    let mut games: Vec<Ruleset> = carom_compiler::shipped()
        .filter(|(name, _)| carom_compiler::is_offered_by_default(name))
        .map(|(_, sources)| carom_compiler::compile(&sources).unwrap())
        .collect();
    for (who, resolve) in [("both", "when_due"), ("alternate", "when_due"), ("alternate", "at_end")]
    {
        let (_, mut sources) = carom_compiler::shipped().find(|(name, _)| *name == "duel").unwrap();
        let text = String::from_utf8(sources.get("ruleset.toml").unwrap().to_vec()).unwrap();
        let text = text.replace("who = \"both\"", &format!("who = {who:?}"));
        sources.insert(
            "ruleset.toml",
            text.replace("resolve = \"at_end\"", &format!("resolve = {resolve:?}")).into_bytes(),
        );
        games.push(carom_compiler::compile(&sources).unwrap());
    }
    let mut windows = carom_compiler::Sources::default();
    windows.insert("ruleset.toml", include_str!("../../backend/referee/src/tests/windows.toml"));
    windows.insert("formats.toml", "formats = { modern = {}, vintage = {} }");
    games.extend([&windows; 2].map(|sources| carom_compiler::compile(sources).unwrap()));
    games.into_iter().map(Arc::new).collect()
});

pub enum Happening {
    /// A socket's frame, or its close.
    ToNode(usize, Option<ClientFrame>),
    /// A frame from the owner for a relayed socket, or the close of its upstream.
    ToRelay(usize, Option<Box<ServerFrame>>),
    ToClient(usize, Input),
    RelayFailsToOpen(usize),
    WakeRelay(usize),
    WakeNode(Uuid),
    /// A node's id, and that of one of its matches.
    JobReturns(Uuid, Uuid),
    /// Likewise.
    BotsMove(Uuid, Uuid),
    WakeClient(usize),
    CallRuns {
        node: usize,
        node_id: Uuid,
        timeline: u32,
        call: Call,
        replies: bool,
    },
    CallReturns(Uuid, CallResult),
    Stop(Uuid),
    /// For the node in this place, which is down.
    TryToStart(usize),
    /// A client of a slow match goes away for a time.
    Leave(usize),
    Blow(Blow),
    /// A blow that is to come just before a slow match's deadline.
    Aim(Blow),
    Calm,
}

#[derive(Debug, Default, PartialEq, Eq)]
pub struct Tally {
    pub counts: BTreeMap<&'static str, u64>,
    pub leavings: BTreeSet<Leaving>,
    /// Of every log's last chain.
    pub digest: u64,
}

impl Tally {
    pub fn plus(mut self, other: Self) -> Self {
        other
            .counts
            .into_iter()
            .for_each(|(name, count)| *self.counts.entry(name).or_default() += count);
        self.leavings.extend(other.leavings);
        Self { digest: self.digest ^ other.digest, ..self }
    }
}

pub struct World {
    pub now: i64,
    pub dice: Dice,
    pub trouble: Trouble,
    pub planted: Option<Planted>,
    /// `None` in a run of two opponents, who both mean to play to the end.
    pub seating: Option<Seating>,
    /// Present in a run of slow matches.
    pub slow: Option<SlowRun>,
    pub ruleset: Arc<Ruleset>,
    pub signer: Arc<Signer>,
    pub database: Database,
    pub nodes: Vec<Node>,
    /// The nodes that have finished their flush, and asked to release their matches.
    pub drained_nodes: BTreeSet<Uuid>,
    pub breakages: BTreeMap<Uuid, Breakage>,
    pub shortened_matches: BTreeSet<Uuid>,
    pub matches_that_lost_their_end: BTreeSet<Uuid>,
    pub matches_with_new_rulesets: BTreeSet<Uuid>,
    pub clients: Vec<Client>,
    pub sockets: Vec<Socket>,
    /// Whether the frame in hand has had an answer.
    pub answered: bool,
    pub tally: Tally,
    queue: BTreeMap<(i64, u64), Box<Happening>>,
    queued: u64,
    failure: Option<String>,
    telling: bool,
}

impl World {
    pub fn new(
        seed: u64,
        pace: Pace,
        seating: Option<Seating>,
        planted: Option<Planted>,
        telling: bool,
    ) -> Self {
        let mut dice = Dice::new(seed);
        let mut trouble = Trouble::draw(&mut dice);
        let slow = (pace == Pace::Slow).then(|| SlowRun::draw(&mut dice, &mut trouble, EPOCH));
        let mut world = Self {
            now: EPOCH,
            trouble,
            slow,
            planted,
            seating,
            ruleset: seating.map_or_else(|| dice.pick(&GAMES), Seating::game),
            signer: Arc::new(Signer::from_secret("the simulator's")),
            database: Database::new(planted),
            nodes: Vec::new(),
            drained_nodes: BTreeSet::new(),
            breakages: BTreeMap::new(),
            shortened_matches: BTreeSet::new(),
            matches_that_lost_their_end: BTreeSet::new(),
            matches_with_new_rulesets: BTreeSet::new(),
            clients: Vec::new(),
            sockets: Vec::new(),
            answered: false,
            tally: Tally::default(),
            queue: BTreeMap::new(),
            queued: 0,
            failure: None,
            telling,
            dice,
        };
        for node in 0..world.dice.pick(&[1, 2, 3]) {
            world.start_node(node);
        }
        // With two, a batch can land for one match and not for the other.
        for number in 0..world.dice.pick(&[1, 1, 2]) {
            let is_slow = pace == Pace::Slow && (number == 0 || world.dice.percent(70));
            world.make_match(Uuid::from_u128(number), is_slow);
        }
        world.note_database_change();
        match pace {
            Pace::Live => world.plan_blows(),
            Pace::Slow => world.plan_slow_run(),
        }
        world.after(world.trouble.lasts_ms, Happening::Calm);
        world
    }

    pub fn run(mut self) -> Result<Tally, String> {
        // The players of slow matches stay away by themselves.
        let all_ours = self.trouble.is_all_ours() && self.slow.is_none();
        let give_up_at = EPOCH + self.trouble.lasts_ms + CALM_MS;
        while self.failure.is_none() && !self.is_over() {
            let ((at, _), happening) =
                self.queue.pop_first().expect("leases are always being renewed");
            self.now = at;
            self.happen(*happening);
            if at > give_up_at || self.queued > MAX_HAPPENINGS {
                self.fail(format!("{REJOINS}: a client or a match is still without an outcome"));
            }
        }
        // An earlier failure may have made a mess of the logs, but its cause is the one to report.
        let verdict = self.check_logs(all_ours);
        self.failure.map_or(verdict, Err).map(|()| self.tally)
    }

    pub fn after(&mut self, ms: i64, happening: Happening) {
        self.queued += 1;
        self.queue.insert((self.now + ms, self.queued), Box::new(happening));
    }

    pub fn count(&mut self, name: &'static str) {
        *self.tally.counts.entry(name).or_default() += 1;
    }

    pub fn fail(&mut self, why: String) {
        self.failure.get_or_insert(why);
    }

    pub fn tell(&self, line: Arguments) {
        if self.telling {
            println!("{:>7} {line}", self.now - EPOCH);
        }
    }

    pub fn is_telling(&self) -> bool {
        self.telling
    }

    fn is_over(&self) -> bool {
        self.clients.iter().all(Client::is_done)
            && self.database.matches.values().all(Row::has_ended)
    }

    fn plan_blows(&mut self) {
        let mut at_ms = 0;
        while !self.trouble.blows.is_empty() && at_ms < self.trouble.lasts_ms {
            at_ms += self.dice.between(1, 6_000);
            let blow = self.dice.pick(&self.trouble.blows);
            self.after(at_ms, Happening::Blow(blow));
        }
    }

    fn make_match(&mut self, match_id: Uuid, is_slow: bool) {
        let engine_version = self.draw_engine_version().max(self.ruleset.engine_version());
        if self.trouble.mixes_versions && self.dice.percent(30) {
            self.matches_with_new_rulesets.insert(match_id);
        }
        let deck = Some(self.ruleset.check_deck(&Deck::default()).unwrap());
        // The state's hash covers the format, so a node that lost it would fail the audit.
        let choices = self.ruleset.catalogue().formats.len() as u128 + 1;
        let format = self.ruleset.format_numbered((match_id.as_u128() % choices) as u32);
        let (mut clients, mut seats) = (Vec::new(), Vec::new());
        for seat in SeatSet::of_match(self.seating.map_or(2, |it| it.seats)).unwrap() {
            let mut occupant = Occupant { deck: deck.clone(), ..Occupant::default() };
            if (self.seating.is_some() || is_slow) && seat.index() > 0 && self.dice.percent(15) {
                occupant.bot = "random".into();
            } else {
                let mut client = Client::new(&mut self.dice, match_id, seat, self.now);
                client.exit = self.seating.and_then(|it| Exit::draw(&mut self.dice, it));
                client.is_gone = client.exit == Some(Exit::NeverComes);
                occupant.player_id = client.player.as_bytes().to_vec();
                clients.push(client);
            }
            seats.push(occupant);
        }
        let mut start = Start {
            format: FORMAT,
            engine_version,
            limits: carom_referee::start_limits(
                engine_version,
                &self.ruleset,
                Pace::Live,
                &Clocks::STANDARD,
            ),
            ruleset: self.ruleset.name().into(),
            ruleset_hash: self.ruleset.hash().to_vec(),
            seed: self.dice.bytes().to_vec(),
            seats,
            teams: self.seating.map(|it| it.draw_teams(&mut self.dice)).unwrap_or_default(),
            on_leave: self.seating.map(|it| it.on_leave).unwrap_or_default().into(),
            clocks: Clocks::STANDARD,
            card_format: self.ruleset.format_name(format).into(),
            ..Start::default()
        };
        if is_slow {
            self.make_start_slow(&mut start);
        } else if self.seating.is_some() && self.dice.percent(60) {
            // Then a player who vanishes forfeits in that very window, even if it is a choice.
            start.clocks.grace_ms = 20_000;
            start.limits.as_mut().unwrap().timeouts_to_forfeit = 1;
        }
        self.database.matches.insert(
            match_id,
            Row {
                engine_version,
                entries: vec![Journal::start(match_id, self.now, &start)],
                ..Row::default()
            },
        );
        if is_slow {
            self.park_new_match(match_id, &start);
        }
        for client in clients {
            self.after(0, Happening::WakeClient(self.clients.len()));
            self.clients.push(client);
        }
    }

    fn happen(&mut self, happening: Happening) {
        use Happening::*;
        let node_id = match happening {
            ToNode(socket, _)
            | ToRelay(socket, _)
            | RelayFailsToOpen(socket)
            | WakeRelay(socket) => self.sockets[socket].node_id,
            WakeNode(node_id)
            | CallReturns(node_id, _)
            | Stop(node_id)
            | BotsMove(node_id, _)
            | JobReturns(node_id, _) => node_id,
            ToClient(socket, _) => {
                return self.happen_to_client(self.sockets[socket].client, happening);
            }
            WakeClient(client) => return self.happen_to_client(client, happening),
            CallRuns { node, node_id, timeline, call, replies } => {
                return self.run_call(node, node_id, timeline, call, replies);
            }
            TryToStart(node) => return self.try_to_start(node),
            Leave(client) => return self.leave(client),
            Blow(blow) => return self.deal(blow),
            Aim(blow) => return self.aim(blow),
            Calm => {
                self.trouble.weather = Weather::default();
                return self.finish_deploy();
            }
        };
        // A node that has crashed or stopped hears nothing more.
        if let Some(node) = self.nodes.iter().position(|node| node.id == node_id && !node.is_down) {
            self.happen_to_node(node, happening);
        }
    }

    fn happen_to_node(&mut self, node: usize, happening: Happening) {
        let frozen_for_ms = self.nodes[node].frozen_until - self.now;
        if frozen_for_ms > 0 {
            return self.after(frozen_for_ms, happening);
        }
        match happening {
            Happening::ToNode(socket, frame) => self.node_hears(node, socket, frame),
            Happening::ToRelay(socket, frame) => self.pass_down(node, socket, frame),
            Happening::RelayFailsToOpen(socket) => self.hang_up(socket, Relay::no_answer_bye()),
            Happening::WakeRelay(socket) => self.wake_relay(node, socket),
            Happening::CallReturns(_, result) => self.handle_call_result(node, result),
            Happening::JobReturns(_, match_id) => self.return_job(node, match_id),
            Happening::BotsMove(_, match_id) => self.move_bots(node, match_id),
            Happening::Stop(_) => {
                self.note_stop(node);
                let now = self.nodes[node].clock(self.now);
                self.nodes[node].hosting.handle_stop(now);
            }
            _ => self.wake_node(node),
        }
        self.run_node(node);
    }

    fn happen_to_client(&mut self, client: usize, happening: Happening) {
        let asleep_for_ms = self.clients[client].asleep_until - self.now;
        match happening {
            _ if self.clients[client].is_gone => {}
            _ if asleep_for_ms > 0 => self.after(asleep_for_ms, happening),
            Happening::ToClient(socket, input) => {
                if self.clients[client].life == self.sockets[socket].life {
                    self.client_hears(client, input);
                }
            }
            _ => self.wake_client(client),
        }
    }
}
