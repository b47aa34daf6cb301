//! One bot in one seat: when it acts, when it leaves, and how it comes back.

use std::{sync::Arc, time::Duration};

use carom_bots::{RandomBot, SeatKnowledge};
use carom_protocol::{Catalogue, Session};
use carom_sdk::{Event, Fate, Match, Player};
use tokio::time::{Instant, sleep, sleep_until, timeout};

use super::{Forget, Moment, Run, SeatRecord, calls::patiently, diary::Diary};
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
    diary: Diary,
    /// When it will next act, if it has been given cause.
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
            diary: Diary::new(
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
        while !self.game.scene().joined && !self.diary.is_closed() {
            self.step().await;
        }
    }

    pub(super) async fn play(mut self) -> SeatRecord {
        self.gives_up_at = Instant::now() + BOT_PATIENCE;
        self.game.ready();
        while !self.diary.is_closed() {
            self.step().await;
        }
        self.diary.finish()
    }

    async fn step(&mut self) {
        let wakes_at = self.acts_at.unwrap_or(self.gives_up_at);
        let think = async {
            // Even a timer that is already due takes a millisecond to fire.
            if wakes_at > Instant::now() {
                sleep_until(wakes_at).await;
            }
        };
        tokio::select! {
            // It acts only on the latest that it knows.
            biased;
            event = self.game.next() => match event {
                Some(event) => self.hear(&event).await,
                None => self.diary.fail("the client stopped".into()),
            },
            () = think => match self.acts_at.take() {
                Some(_) => self.act().await,
                None => self.diary.fail(format!("no result for {} s", BOT_PATIENCE.as_secs())),
            },
        }
    }

    async fn hear(&mut self, event: &Event) {
        let (now, scene) = (Instant::now(), self.game.scene());
        let returned = self.diary.note(now, event, scene);
        let (match_id, catalogue) = (self.game.id(), &*self.catalogue);
        (self.run.watch)(Moment::Heard { match_id, catalogue, scene, event });
        if let Some(bytes) = returned {
            (self.run.watch)(Moment::Returned { scene, bytes });
        }

        let think = Duration::from_millis(self.run.plan.think_ms.into());
        let may_act = scene.options.as_ref().is_some_and(|options| {
            scene.joined && (options.can_end_turn || options.choice.is_some())
        });
        if !may_act || self.diary.is_waiting() {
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
                if self.leaves_in.is_some_and(|turn| self.diary.has_ended(turn)) =>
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
            return self.diary.fail("its commands led to no result".into());
        }
        if self.is_due_to_forget() {
            return self.forget().await;
        }
        let scene = self.game.scene();
        let (Some(seat), Some(options)) = (scene.seat, &scene.options) else { return };
        let seen = SeatKnowledge { seat, view: &scene.view, options };
        if let Some(action) = self.mind.act(&self.catalogue, &seen) {
            let (now, handle) = (Instant::now(), self.game.submit(action.clone()));
            self.diary.submitted(now, handle, scene.view.turn, action);
        }
    }

    /// Returns come by turns at the start of a turn, with the most options, and in its middle,
    /// with a plan. A turn that ends with its first command puts the second kind off to the next.
    fn is_due_to_forget(&self) -> bool {
        let turn = self.game.scene().view.turn;
        self.forgets_in.is_some_and(|due| {
            let at_start = matches!(self.run.plan.forget, Forget::Every(_))
                && self.diary.token_returns().is_multiple_of(2);
            !self.away && turn >= due && (at_start || turn > due || self.diary.has_acted(turn))
        })
    }

    async fn forget(&mut self) {
        let turn = self.game.scene().view.turn;
        (self.forgets_in, self.leaves_in) = match self.run.plan.forget {
            Forget::Every(turns) => (Some((turn / turns.max(1) + 1) * turns), Some(turn)),
            Forget::Once { .. } | Forget::Never => (None, None),
        };
        (self.run.watch)(Moment::Forgot { seat: self.diary.seat() });
        self.diary.forgot(Instant::now());
        self.game.suspend();

        let token = Session { token: self.player.session().token, ..Session::default() };
        let stranger = self.run.calls.client(self.number).resume(token);
        match patiently("find the match to rejoin", || stranger.rejoin()).await {
            Ok(Some(game)) if game.id() == self.game.id() => self.game = game,
            Ok(Some(other)) => self.diary.fail(format!("/v1/me named match {}", other.id())),
            // The other seat may have ended the match meanwhile.
            Ok(None) => {
                match patiently("ask how it ended", || stranger.state(self.game.id(), None))
                    .await
                    .map(|state| state.snapshot.and_then(|snapshot| snapshot.outcome))
                {
                    Ok(Some(_)) => self.game = stranger.join(self.game.id()),
                    Ok(None) => self.diary.fail("/v1/me did not name the live match".into()),
                    Err(error) => self.diary.fail(error.to_string()),
                }
            }
            Err(error) => self.diary.fail(error.to_string()),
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
        if self.diary.has_ended(scene.view.turn) {
            let _ = timeout(BOT_ABSENCE, moved_on).await;
        }
        self.away = false;
        self.diary.resumed(Instant::now());
        self.game.resume();
    }
}
