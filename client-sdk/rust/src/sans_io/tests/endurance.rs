//! Scenarios that are too long to write out: outages, floods, and seeded bad networks.

use std::{collections::BTreeMap, iter::from_fn};

use carom_protocol::{client_frame::Kind, *};
use rand_chacha::{
    ChaCha8Rng,
    rand_core::{Rng, SeedableRng},
};

use crate::{CommandHandle, Event, Fate, Scene, limits::*, sans_io::*};

fn hear(core: &mut MatchCore, now_ms: u64, frame: impl Into<ServerFrame>) {
    core.handle(now_ms, Input::Frame { attempt: 1, frame: Box::new(frame.into()) });
}

fn joined_core() -> MatchCore {
    let mut core = MatchCore::new(Hello { instance_id: 1_234, ..Hello::default() });
    core.handle(0, Input::Tick);
    core.handle(0, Input::Opened { attempt: 1 });
    hear(&mut core, 0, PreSyncConfig::default());
    hear(&mut core, 0, Model::default().snapshot(None));
    while core.poll_request().is_some() || core.poll_event().is_some() {}
    core
}

#[test]
fn an_hour_of_outage_is_met_eagerly_at_first_and_never_given_up_on() {
    let mut core = joined_core();
    core.handle(5_000, Input::Closed { attempt: 1 });
    let (mut now_ms, mut tries) = (5_000, Vec::new());
    while now_ms < 3_600_000 {
        while let Some(Request::Connect { attempt }) = core.poll_request() {
            tries.push(now_ms);
            core.handle(now_ms, Input::Closed { attempt });
        }
        now_ms = core.wake_at_ms().unwrap();
        core.handle(now_ms, Input::Tick);
    }

    assert_eq!(tries[0], 5_000);
    for pair in tries.windows(2) {
        assert_eq!(pair[1] - pair[0], if pair[0] < 15_000 { 250 } else { 1_234 });
    }
}

#[test]
fn a_game_that_stops_reading_holds_a_bounded_queue_and_rejoins_when_it_reads_again() {
    let mut core = joined_core();
    for _ in 0..3 * UNREAD_EVENTS {
        hear(&mut core, 1_000, Signal::default());
    }
    core.handle(60_000, Input::Tick);
    assert_eq!(
        from_fn(|| core.poll_request()).collect::<Vec<_>>(),
        [Request::Close { attempt: 1 }]
    );

    assert_eq!(from_fn(|| core.poll_event()).count(), UNREAD_EVENTS + 1);
    core.handle(core.wake_at_ms().unwrap(), Input::Tick);
    assert_eq!(core.poll_request(), Some(Request::Connect { attempt: 2 }));
}

#[test]
fn a_suspended_client_stays_away_until_it_is_resumed() {
    let mut core = joined_core();
    core.set_suspended(1_000, true);
    core.handle(60_000, Input::Tick);
    assert_eq!(core.poll_request(), Some(Request::Close { attempt: 1 }));
    assert_eq!((core.poll_request(), core.poll_event()), (None, Some(Event::Disconnected)));

    core.set_suspended(61_000, false);
    assert_eq!(core.poll_request(), Some(Request::Connect { attempt: 2 }));
}

#[test]
fn a_flood_of_commands_goes_out_eight_at_a_time_and_the_overflow_fails_aloud() {
    let mut core = joined_core();
    let handles: Vec<_> = (0..=OPEN_COMMANDS).map(|_| core.submit(1, 1, 0, play())).collect();

    assert_eq!(from_fn(|| core.poll_request()).count(), COMMANDS_IN_FLIGHT);
    let fate = Fate::Failed(RefusalCode::TooManyCommands);
    assert_eq!(core.poll_event(), Some(Event::Settled { command: handles[OPEN_COMMANDS], fate }));
    hear(&mut core, 2, Planned { sequence_id: 1, options: None });
    assert_eq!(from_fn(|| core.poll_request()).count(), 1);
}

fn play() -> CommandAction {
    Play::default().into()
}

/// The least server that keeps socket.proto: it plans every command, and runs them on a timer.
#[derive(Default)]
struct Model {
    results: Vec<StepResult>,
    /// For each command, the revision that ran it.
    commands: Vec<Option<u32>>,
}

impl Model {
    fn revision(&self) -> u32 {
        self.results.len() as u32
    }

    fn view(&self) -> View {
        View { turn: self.revision() + 1, ..View::default() }
    }

    fn options(&self) -> Option<Options> {
        let (revision, sequence_id) = (self.revision(), self.commands.len() as u32);
        Some(Options { revision, sequence_id, ..Options::default() })
    }

    fn snapshot(&self, since: Option<u32>) -> Snapshot {
        let since = since.filter(|since| self.revision() - since <= 3);
        Snapshot {
            seat: Some(0),
            revision: self.revision(),
            view: since.is_none().then(|| self.view()),
            results: since.map_or(Vec::new(), |since| self.results[since as usize..].to_vec()),
            view_hash: self.view().view_hash(),
            options: self.options(),
            next_sequence_id: self.commands.len() as u32 + 1,
            ..Snapshot::default()
        }
    }

    fn step(&mut self) -> ServerFrame {
        let (before, revision) = (self.view(), self.revision() + 1);
        let mut result = StepResult { revision, ..StepResult::default() };
        for (sequence_id, ran) in (1..).zip(&mut self.commands).filter(|(_, ran)| ran.is_none()) {
            *ran = Some(revision);
            result.commands.push(Resolved { sequence_id, ..Resolved::default() });
        }
        let after = View { turn: revision + 1, ..View::default() };
        (result.delta, result.view_hash) = (Some(before.delta_to(&after)), after.view_hash());
        self.results.push(result.clone());
        Update { result: Some(result), options: self.options(), status: None }.into()
    }

    fn answer(&mut self, frame: ClientFrame) -> Vec<ServerFrame> {
        let next = self.commands.len() as u32 + 1;
        match frame.kind.unwrap() {
            Kind::Hello(hello) => {
                vec![PreSyncConfig::default().into(), self.snapshot(hello.since).into()]
            }
            Kind::Resync(resync) => vec![self.snapshot(resync.since).into()],
            Kind::Command(command) if command.sequence_id > next => {
                vec![Awaited { sequence_id: next }.into()]
            }
            Kind::Command(Command { sequence_id, .. }) => {
                if sequence_id == next {
                    self.commands.push(None);
                }
                let ran = self.commands[sequence_id as usize - 1];
                let mut answers: Vec<ServerFrame> = vec![
                    Ack { sequence_id, ..Ack::default() }.into(),
                    Planned { sequence_id, options: self.options() }.into(),
                ];
                answers.extend(
                    ran.map(|revision| Resolved { sequence_id, fizzled: false, revision }.into()),
                );
                answers
            }
            _ => Vec::new(),
        }
    }
}

enum Parcel {
    Up(u32, ClientFrame),
    Down(Input),
}

/// Loses a third, doubles a tenth, and delays each by up to 400 ms, while it is `bad`.
struct Network {
    random: ChaCha8Rng,
    bad: bool,
    parcels: BTreeMap<(u64, u64), Parcel>,
}

impl Network {
    fn post(&mut self, now_ms: u64, parcel: impl Fn() -> Parcel) {
        let roll = if self.bad { self.random.next_u32() % 10 } else { 5 };
        for _ in 0..[0, 0, 0, 1, 1, 1, 1, 1, 1, 2][roll as usize] {
            let delay_ms = if self.bad { self.random.next_u64() % 400 } else { 0 };
            self.parcels.insert((now_ms + 1 + delay_ms, self.random.next_u64()), parcel());
        }
    }

    fn post_down(&mut self, now_ms: u64, attempt: u32, frame: ServerFrame) {
        self.post(now_ms, || Parcel::Down(Input::Frame { attempt, frame: frame.clone().into() }));
    }
}

/// Plays a minute on a bad network, with cuts and blackouts, and then lets it heal.
fn weather(seed: u64) -> (Model, Vec<Event>, usize) {
    let random = ChaCha8Rng::seed_from_u64(seed);
    let mut network = Network { random, bad: true, parcels: BTreeMap::new() };
    let (mut core, mut server) = (MatchCore::new(Hello::default()), Model::default());
    let (mut events, mut submitted, mut live, mut dark_until_ms) = (Vec::new(), 0, 0, 0);
    for now_ms in (0..90_000).step_by(20) {
        network.bad = now_ms < 60_000;
        match network.random.next_u32() % 1_000 {
            0..20 if network.bad => submitted = core.submit(now_ms, 1, 0, play()).0 as usize,
            20..22 if network.bad => core.handle(now_ms, Input::Closed { attempt: live }),
            22 if network.bad => dark_until_ms = now_ms + 6_000,
            _ if core.wake_at_ms() <= Some(now_ms) => core.handle(now_ms, Input::Tick),
            _ => {}
        }
        if now_ms % 1_000 == 0 && now_ms < 85_000 {
            network.post_down(now_ms, live, server.step());
        }
        if now_ms % 3_000 == 0 {
            let ping = Ping { revision: server.revision(), ..Ping::default() };
            network.post_down(now_ms, live, ping.into());
        }
        while let Some(due) = network.parcels.first_entry().filter(|due| due.key().0 <= now_ms) {
            match due.remove() {
                _ if now_ms < dark_until_ms => {}
                Parcel::Down(input) => core.handle(now_ms, input),
                Parcel::Up(attempt, frame) => {
                    for answer in server.answer(frame) {
                        network.post_down(now_ms, attempt, answer);
                    }
                }
            }
        }
        while let Some(request) = core.poll_request() {
            match request {
                Request::Connect { attempt } => {
                    live = attempt;
                    network.post(now_ms, || Parcel::Down(Input::Opened { attempt }));
                }
                Request::Send(frame) => network.post(now_ms, || Parcel::Up(live, frame.clone())),
                Request::Close { .. } | Request::RenewToken => {}
            }
        }
        events.extend(from_fn(|| core.poll_event()));
    }
    (server, events, submitted)
}

#[test]
fn on_any_bad_network_results_come_once_and_in_order_and_each_command_learns_its_true_fate() {
    let mut whole_views = 0;
    for seed in 0..200 {
        let (server, events, submitted) = weather(seed);
        let (mut scene, mut fates) = (Scene::default(), BTreeMap::new());
        for event in &events {
            match event {
                Event::Result { result, .. } => assert_eq!(result.revision, scene.revision + 1),
                Event::View { revision, .. } if scene.view.turn > 0 => {
                    assert!(*revision > scene.revision, "seed {seed}");
                    whole_views += 1;
                }
                Event::Options(options) => assert_eq!(options.revision, scene.revision),
                Event::Settled { command, fate } => {
                    assert_eq!(fates.insert(*command, fate.clone()), None, "seed {seed}");
                }
                Event::Mismatch { .. } => panic!("seed {seed}: {event:?}"),
                _ => {}
            }
            scene.absorb(event);
        }

        assert_eq!((scene.view, server.commands.len()), (server.view(), submitted), "seed {seed}");
        let truth = (1..).map(CommandHandle).zip(server.commands);
        let truth = truth.map(|(handle, ran)| (handle, Fate::Ran { revision: ran.unwrap() }));
        assert_eq!(fates, truth.collect(), "seed {seed}");
    }
    assert!(whole_views > 50, "the weather must often outrun the rollback window: {whole_views}");
}
