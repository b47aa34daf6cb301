//! A player: the SDK's core, a bot at the controls, and a record of all that they were told.

use std::collections::BTreeMap;

use carom_bots::{RandomBot, SeatKnowledge};
use carom_protocol::{
    ByeReason, Cancel, CommandAction, Concede, Hello, Outcome, StandingPass, StepResult, View,
};
use carom_rules::Seat;
use carom_sdk::{
    CommandHandle, Event, Fate, Scene,
    sans_io::{Core, Input, MatchCore, Request},
};
use uuid::Uuid;

use crate::{
    dice::Dice,
    leaving::{Exit, WindowKind, until_replaced},
    promises::{AT_MOST_ONCE, GOES_BACK, REJOINS},
    world::{Happening, World},
};

pub struct Submitted {
    pub turn: u32,
    pub window: u32,
    pub action: CommandAction,
    pub sequence_id: Option<u32>,
    pub planned: bool,
    pub fate: Option<Fate>,
}

impl Submitted {
    /// What the player asked for.
    pub fn request(&self) -> (u32, u32, &CommandAction) {
        (self.turn, self.window, &self.action)
    }
}

pub struct Client {
    pub player: Uuid,
    match_id: Uuid,
    seat: Seat,
    pub one_way_ms: i64,
    pub asleep_until: i64,
    /// Counts the times that it has lost everything but its token.
    pub life: usize,
    pub socket: Option<usize>,
    core: MatchCore,
    scene: Scene,
    bot: RandomBot,
    /// Its clock is the world's less this.
    born_at: i64,
    wake_at: i64,
    acts_at: Option<i64>,
    /// The client was told that its match was aborted with no end entry, or that a bot has its seat.
    pub is_turned_away: bool,
    pub exit: Option<Exit>,
    /// The player never came, or has vanished for good.
    pub is_gone: bool,
    pub submitted: BTreeMap<(usize, CommandHandle), Submitted>,
    pub results: Vec<StepResult>,
    pub views: Vec<(u32, View)>,
    /// The furthest that the player has been shown, in any life.
    pub highest_revision: Option<u32>,
}

impl Client {
    pub fn new(dice: &mut Dice, match_id: Uuid, seat: Seat, now: i64) -> Self {
        Self {
            player: Uuid::from_u128(dice.word().into()),
            match_id,
            seat,
            one_way_ms: dice.pick(&[1, 10, 40, 100, 250]),
            asleep_until: 0,
            life: 0,
            socket: None,
            core: core(dice),
            scene: Scene::default(),
            bot: RandomBot::new(dice.word()),
            born_at: now - dice.between(0, 1_000_000),
            wake_at: now,
            acts_at: None,
            is_turned_away: false,
            exit: None,
            is_gone: false,
            submitted: BTreeMap::new(),
            results: Vec::new(),
            views: Vec::new(),
            highest_revision: None,
        }
    }

    pub fn place(&self) -> (Uuid, Seat) {
        (self.match_id, self.seat)
    }

    pub fn scene(&self) -> &Scene {
        &self.scene
    }

    pub fn outcome(&self) -> Option<Outcome> {
        self.scene.outcome
    }

    pub fn is_done(&self) -> bool {
        self.outcome().is_some() || self.is_turned_away || self.is_gone
    }

    fn unanswered(&self) -> usize {
        self.submitted
            .iter()
            .filter(|((life, _), sent)| *life == self.life && !sent.planned && sent.fate.is_none())
            .count()
    }

    /// Takes the player's exit, if its moment has come.
    fn take_due_exit(&mut self) -> Option<Exit> {
        let has_choice = self.scene.options.as_ref()?.choice.is_some();
        let (open, is_awaited) =
            (WindowKind::of(self.scene.view.window, has_choice), self.can_act());
        self.exit.take_if(|exit| match *exit {
            Exit::Concedes(kind) | Exit::Vanishes(kind) => kind == open && is_awaited,
            Exit::ConcedesOutOfTurn(kind) => kind == open,
            Exit::NeverComes => false,
        })
    }

    fn submit(&mut self, now_ms: u64, action: CommandAction) {
        let (turn, window) = (self.scene.view.turn, self.scene.view.window_id());
        let handle = self.core.submit(now_ms, turn, window, action.clone());
        let submitted =
            Submitted { turn, window, action, sequence_id: None, planned: false, fate: None };
        self.submitted.insert((self.life, handle), submitted);
    }

    fn can_act(&self) -> bool {
        let asked = self.scene.options.as_ref().is_some_and(|options| {
            options.can_end_turn || options.must_play || options.choice.is_some()
        });
        asked && self.unanswered() == 0
    }
}

fn core(dice: &mut Dice) -> MatchCore {
    MatchCore::new(Hello { instance_id: dice.word(), ..Hello::default() })
}

impl World {
    pub fn forget(&mut self, index: usize) {
        if !self.clients[index].is_done() {
            self.count("token-only returns");
            let silently = self.dice.percent(50);
            self.cut(index, silently);
            let client = &mut self.clients[index];
            (client.core, client.scene) = (core(&mut self.dice), Scene::default());
            (client.life, client.socket, client.acts_at, client.wake_at) =
                (client.life + 1, None, None, self.now);
            self.after(0, Happening::WakeClient(index));
        }
    }

    pub fn wake_client(&mut self, index: usize) {
        if self.now >= self.clients[index].wake_at {
            self.clients[index].wake_at = i64::MAX;
            self.client_hears(index, Input::Tick);
        }
    }

    pub fn client_hears(&mut self, index: usize, input: Input) {
        let client = &mut self.clients[index];
        let now_ms = (self.now - client.born_at).unsigned_abs();
        client.core.handle(now_ms, input);
        self.take_events(index);
        self.play(index, now_ms);
        self.take_events(index);

        while let Some(request) = self.clients[index].core.poll_request() {
            match (request, self.clients[index].socket) {
                (Request::Connect { attempt }, _) => {
                    self.clients[index].socket = Some(self.connect(index, attempt))
                }
                (Request::Send(frame), Some(socket)) => self.send_up(socket, frame),
                (Request::Close { .. }, Some(socket)) => self.close(socket),
                (request, _) => self.fail(format!("the SDK asked for {request:?} out of place")),
            }
        }
        let client = &mut self.clients[index];
        let wakes = client
            .core
            .wake_at_ms()
            .map(|at| client.born_at + at as i64)
            .into_iter()
            .chain(client.acts_at);
        if let Some(at) =
            wakes.min().map(|at| at.max(self.now + 1)).filter(|at| *at < client.wake_at)
        {
            client.wake_at = at;
            self.after(at - self.now, Happening::WakeClient(index));
        }
    }

    fn play(&mut self, index: usize, now_ms: u64) {
        let client = &mut self.clients[index];
        match client.take_due_exit() {
            Some(Exit::Vanishes(_)) => {
                client.is_gone = true;
                return self.cut(index, true);
            }
            Some(_) => client.submit(now_ms, Concede {}.into()),
            None => {}
        }
        client.acts_at = client
            .can_act()
            .then(|| client.acts_at.unwrap_or(self.now + self.dice.between(0, 400)));
        if client.acts_at.take_if(|at| self.now >= *at).is_none() {
            return;
        }
        if self.slow.is_some() && client.scene.view.window.is_some() && self.dice.percent(8) {
            client.submit(now_ms, StandingPass { kind: self.dice.pick(&[0, 1, 2]) }.into());
        }
        // An impatient player presses twice before the first is answered.
        for _ in 0..if self.dice.percent(15) { 2 } else { 1 } {
            let (view, options) = (&client.scene.view, client.scene.options.as_ref().unwrap());
            let action = match options.plan.last() {
                Some(planned) if self.dice.percent(10) => {
                    Cancel { sequence_id: planned.sequence_id }.into()
                }
                _ => client
                    .bot
                    .act(
                        self.ruleset.catalogue(),
                        &SeatKnowledge { seat: client.seat.number(), view, options },
                    )
                    .unwrap(),
            };
            client.submit(now_ms, action);
        }
    }

    fn take_events(&mut self, index: usize) {
        while let Some(event) = self.clients[index].core.poll_event() {
            if self.is_telling() {
                self.tell(format_args!("client {index} learns {:.140}", format!("{event:?}")));
            }
            if let Event::View { revision, .. } = event {
                self.check_return(index, revision);
            }
            let client = &mut self.clients[index];
            let revision = client.scene.revision;
            client.scene.absorb(&event);
            if matches!(event, Event::View { .. } | Event::Result { .. }) {
                client.highest_revision = client.highest_revision.max(Some(client.scene.revision));
            }
            let life = client.life;
            match event {
                Event::Config(_) => client.core.ready((self.now - client.born_at).unsigned_abs()),
                Event::View { revision, view, .. } => client.views.push((revision, view)),
                Event::Result { result, .. } if result.revision == revision + 1 => {
                    client.results.push(result)
                }
                Event::Acked { command, sequence_id, .. } => {
                    client.submitted.get_mut(&(life, command)).unwrap().sequence_id =
                        Some(sequence_id);
                }
                Event::Planned { command } => {
                    client.submitted.get_mut(&(life, command)).unwrap().planned = true
                }
                Event::Settled { command, fate } => {
                    let earlier =
                        client.submitted.get_mut(&(life, command)).unwrap().fate.replace(fate);
                    if earlier.is_some() {
                        self.fail(format!(
                            "{AT_MOST_ONCE}: client {index} was told two fates of {command:?}"
                        ));
                    }
                }
                Event::Rewound { .. } => {
                    let match_id = client.match_id;
                    self.count("rewinds");
                    if !self.is_shortened(match_id) {
                        self.fail(format!("{GOES_BACK}: client {index} did, and nothing was lost"));
                    }
                }
                // A Hello from its last life, long on its way, took the seat. A player would open the game again.
                Event::Closed(bye) if bye.reason() == ByeReason::Replaced && life > 0 => {
                    return self.forget(index);
                }
                Event::Closed(bye)
                    if bye.reason() == ByeReason::NotFound
                        && (self.database.matches[&client.match_id].is_force_aborted
                            || self.shortened_matches.contains(&client.match_id)) =>
                {
                    client.is_turned_away = true;
                }
                Event::Closed(bye)
                    if bye.reason() == ByeReason::Forbidden
                        && (until_replaced(
                            &self.database.matches[&client.match_id].entries,
                            client.seat,
                        )
                        .is_some()
                            || self.shortened_matches.contains(&client.match_id)) =>
                {
                    client.is_turned_away = true;
                }
                Event::Closed(bye) if client.outcome().is_none() => {
                    self.fail(format!("{REJOINS}: client {index} gave up: {bye:?}"))
                }
                Event::Result { .. } | Event::Mismatch { .. } => {
                    self.fail(format!("client {index} is out of step: {event:?}"))
                }
                _ => {}
            }
        }
    }
}
