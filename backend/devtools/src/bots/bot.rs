//! One bot in one seat: when it acts, when it leaves, and how it comes back.

use std::{sync::Arc, time::Duration};

use carom_bots::{RandomBot, SeatKnowledge};
use carom_protocol::{Catalogue, Session, Snapshot};
use carom_sdk::{Event, Fate, Match, Player};
use tokio::time::{Instant, sleep, sleep_until, timeout};

use super::{BotEvent, Forget, Run, SeatRecord, calls::retrying_call, recorder::SeatRecorder};
use crate::{
    dice::Dice,
    limits::{BOT_ABSENCE, BOT_PATIENCE, BOT_PAUSE},
};

pub(super) struct Bot<'r> {
    run: &'r Run,
    number: u32,
    player: Player,
    game: Match,
    catalogue: Arc<Catalogue>,
    mind: RandomBot,
    recorder: SeatRecorder,
    /// When the bot will next act, if an event has given it a reason to.
    acts_at: Option<Instant>,
    gives_up_at: Instant,
    /// The turn from which it is due to forget, and the one at whose end it stays away.
    forgets_in: Option<u32>,
    leaves_in: Option<u32>,
    away: bool,
}

impl<'r> Bot<'r> {
    pub(super) fn new(
        run: &'r Run,
        number: u32,
        player: Player,
        match_id: &str,
        seat: u32,
        catalogue: Arc<Catalogue>,
    ) -> Self {
        Self {
            run,
            number,
            game: player.join(match_id),
            mind: RandomBot::new(Dice::new(run.plan.seed, number.into()).word()),
            recorder: SeatRecorder::new(
                match_id,
                &player.session().player_id,
                seat,
                catalogue.alternate_turns,
            ),
            player,
            catalogue,
            acts_at: None,
            gives_up_at: Instant::now() + BOT_PATIENCE,
            forgets_in: match run.plan.forget {
                Forget::Every(turns) => Some(turns),
                Forget::Once { seat: forgetful, turn } if forgetful == seat => Some(turn),
                Forget::Once { .. } | Forget::Never => None,
            },
            leaves_in: None,
            away: false,
        }
    }

    pub(super) async fn connect(&mut self) {
        while !self.game.scene().joined && !self.recorder.is_closed() {
            self.run_once().await;
        }
    }

    /// How many seats its match has, once it has been told.
    pub(super) fn seat_count(&self) -> Option<u32> {
        let seats = &self.game.scene().view.seats;
        (!seats.is_empty()).then_some(seats.len() as u32)
    }

    pub(super) async fn play(mut self) -> SeatRecord {
        self.gives_up_at = Instant::now() + BOT_PATIENCE;
        self.game.ready();
        while !self.recorder.is_closed() {
            self.run_once().await;
        }
        self.recorder.finish()
    }

    async fn run_once(&mut self) {
        let wakes_at = self.acts_at.unwrap_or(self.gives_up_at);
        let think = async {
            // Even a timer that is already due takes a millisecond to fire.
            if wakes_at > Instant::now() {
                sleep_until(wakes_at).await;
            }
        };
        tokio::select! {
            // Events are taken first, so that the bot acts only on the latest state.
            biased;
            event = self.game.next() => match event {
                Some(event) => self.handle_event(&event).await,
                None => self.recorder.fail("the client stopped".into()),
            },
            () = think => match self.acts_at.take() {
                Some(_) => self.act().await,
                None => self.recorder.fail(format!("no result for {} s", BOT_PATIENCE.as_secs())),
            },
        }
    }

    async fn handle_event(&mut self, event: &Event) {
        let (now, scene) = (Instant::now(), self.game.scene());
        let returned = self.recorder.note(now, event, scene);
        let (match_id, catalogue) = (self.game.id(), &*self.catalogue);
        (self.run.watch)(BotEvent::Received { match_id, catalogue, scene, event });
        if let Some(bytes) = returned {
            (self.run.watch)(BotEvent::Returned { scene, bytes });
        }

        let think = Duration::from_millis(self.run.plan.think_ms.into());
        let may_act = scene.options.as_ref().is_some_and(|options| {
            scene.joined && (options.can_end_turn || options.must_play || options.choice.is_some())
        });
        if !may_act || self.recorder.is_waiting() {
            self.acts_at = None;
        } else if let Event::Settled { fate: Fate::Rejected { .. } | Fate::Failed(_), .. } = event {
            // Its options were stale, and newer ones may be a moment in coming.
            self.acts_at = Some(now + think.max(BOT_PAUSE));
        } else {
            self.acts_at.get_or_insert(now + think);
        }

        match event {
            Event::Result { .. } | Event::View { .. } => {
                self.gives_up_at = now + BOT_PATIENCE + 100 * think;
            }
            Event::Acked { .. }
                if self.leaves_in.is_some_and(|turn| self.recorder.has_ended(turn)) =>
            {
                (self.leaves_in, self.away) = (None, true);
                self.game.suspend();
            }
            Event::Disconnected if self.away => self.miss_a_result().await,
            _ => {}
        }
    }

    async fn act(&mut self) {
        if Instant::now() > self.gives_up_at {
            return self.recorder.fail("its commands led to no result".into());
        }
        if self.is_due_to_forget() {
            return self.forget().await;
        }
        let scene = self.game.scene();
        let (Some(seat), Some(options)) = (scene.seat, &scene.options) else { return };
        let seen = SeatKnowledge { seat, view: &scene.view, options };
        if let Some(action) = self.mind.act(&self.catalogue, &seen) {
            let (now, handle) = (Instant::now(), self.game.submit(action.clone()));
            self.recorder.submitted(now, handle, &self.game.scene().view, action);
        }
    }

    /// Whether the bot is due to forget. It alternates between forgetting at the start of a turn,
    /// when it has the most options, and in the middle, when it has a plan. If a turn ends with its
    /// first command, the second kind is put off to the next turn.
    fn is_due_to_forget(&self) -> bool {
        let turn = self.game.scene().view.turn;
        self.forgets_in.is_some_and(|due| {
            let at_start = matches!(self.run.plan.forget, Forget::Every(_))
                && self.recorder.token_returns().is_multiple_of(2);
            !self.away && turn >= due && (at_start || turn > due || self.recorder.has_acted(turn))
        })
    }

    async fn forget(&mut self) {
        let turn = self.game.scene().view.turn;
        (self.forgets_in, self.leaves_in) = match self.run.plan.forget {
            Forget::Every(turns) => (Some((turn / turns.max(1) + 1) * turns), Some(turn)),
            Forget::Once { .. } | Forget::Never => (None, None),
        };
        (self.run.watch)(BotEvent::Forgot { seat: self.recorder.seat() });
        self.recorder.forgot(Instant::now());
        self.game.suspend();

        let token = Session { token: self.player.session().token, ..Session::default() };
        let stranger = self.run.calls.client(self.number).resume(token);
        let rejoin = || async {
            if !self.run.plan.is_slow {
                return stranger.rejoin().await;
            }
            Ok(stranger.open_matches().await?.first().map(|info| stranger.join(&info.match_id)))
        };
        match retrying_call("find the match to rejoin", rejoin).await {
            Ok(Some(game)) if game.id() == self.game.id() => self.game = game,
            Ok(Some(other)) => self.recorder.fail(format!("/v1/me named match {}", other.id())),
            // Another seat may have ended the match meanwhile, or eliminated this one.
            Ok(None) => {
                let seat = self.recorder.seat();
                match retrying_call("ask how it ended", || stranger.state(self.game.id(), None))
                    .await
                    .map(|state| state.snapshot.is_some_and(|it| is_over_for(seat, &it)))
                {
                    Ok(true) => self.game = stranger.join(self.game.id()),
                    Ok(false) => self.recorder.fail("/v1/me did not name the open match".into()),
                    Err(error) => self.recorder.fail(error.to_string()),
                }
            }
            Err(error) => self.recorder.fail(error.to_string()),
        }
        self.game.ready();
    }

    async fn miss_a_result(&mut self) {
        let (scene, match_id, player) = (self.game.scene(), self.game.id(), &self.player);
        let moved_on = async {
            while player.state(match_id, Some(scene.revision)).await.is_ok_and(|state| {
                state.snapshot.is_some_and(|snapshot| snapshot.revision == scene.revision)
            }) {
                sleep(BOT_PAUSE).await;
            }
        };
        // If the result came before the socket closed, the match is now waiting for this bot.
        if self.recorder.has_ended(scene.view.turn) {
            let _ = timeout(BOT_ABSENCE, moved_on).await;
        }
        self.away = false;
        self.recorder.resumed(Instant::now());
        self.game.resume();
    }
}

fn is_over_for(seat: u32, snapshot: &Snapshot) -> bool {
    let own = snapshot.view.as_ref().and_then(|view| view.seats.get(seat as usize));
    snapshot.outcome.is_some() || own.is_some_and(|own| own.eliminated)
}
