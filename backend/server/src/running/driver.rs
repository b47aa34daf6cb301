//! One running match: a referee behind a lock, its sockets, its bots and its alarm.
//!
//! Whoever has an input calls the referee on their own thread, so an Ack costs no hop between tasks.

use std::{
    collections::BTreeMap,
    panic::{AssertUnwindSafe, catch_unwind},
    sync::Arc,
    time::Duration,
};

use carom_bots::{Bot, Seen};
use carom_log::Head;
use carom_protocol::{self as wire, Bye, ByeReason};
use carom_referee::{Incident, Note, Output, Referee, SocketId};
use carom_rules::Seat;
use parking_lot::Mutex;
use tokio::{sync::Notify, time::Instant};
use uuid::Uuid;

use crate::{context::Context, limits::FORWARD_TIMEOUT, metrics::Limit, random, sockets::Mouth};

pub(crate) struct Running {
    pub id: Uuid,
    /// The run of lease renewals in which this node was last known to own it.
    pub(super) owned_in: Mutex<Option<Instant>>,
    inner: Mutex<Inner>,
    /// Wakes the task that plays its bots.
    prompt: Notify,
}

struct Inner {
    referee: Referee,
    mouths: BTreeMap<SocketId, Arc<Mouth>>,
    alarm_at: Option<i64>,
    /// The log writer knows that it has entries.
    is_listed: bool,
}

impl Running {
    /// Registers a match and sets it going.
    pub(super) fn start(context: &Arc<Context>, id: Uuid, referee: Referee) -> Arc<Self> {
        let terms = referee.terms();
        let scenario = Some(terms.scenario.as_str()).filter(|name| !name.is_empty());
        let bot = |seat: Seat| {
            let seed = u64::from_le_bytes(random::bytes());
            Some((seat, Bot::named(&terms.seats[seat.index()].bot, seed, scenario)?))
        };
        let bots: Vec<(Seat, Bot)> = Seat::ALL.into_iter().filter_map(bot).collect();
        let inner = Inner { referee, mouths: BTreeMap::new(), alarm_at: None, is_listed: false };
        let running = Arc::new(Self {
            id,
            owned_in: Mutex::default(),
            inner: Mutex::new(inner),
            prompt: Notify::new(),
        });
        context.matches.insert(Arc::clone(&running));
        running.drive(context, Referee::handle_wake);
        if !bots.is_empty() {
            tokio::spawn(Arc::clone(&running).play_bots(Arc::clone(context), bots));
        }
        running
    }

    /// Whether no other node can have moved it on, given when the current run of renewals began.
    pub(super) fn is_ours(&self, streak: Option<Instant>) -> bool {
        (streak.is_some() && *self.owned_in.lock() == streak)
            || self.read(|referee| referee.outcome().is_some())
    }

    pub fn read<T>(&self, read: impl FnOnce(&Referee) -> T) -> T {
        read(&self.inner.lock().referee)
    }

    /// Gives the referee an input. A stopping node drops it: the client repeats it to the next owner.
    pub fn drive(&self, context: &Context, input: impl FnOnce(&mut Referee, i64)) {
        self.run(context, |inner, now| {
            if context.is_serving() {
                input(&mut inner.referee, now);
            }
        });
    }

    pub fn join(
        &self,
        context: &Context,
        socket: SocketId,
        mouth: Arc<Mouth>,
        player: Uuid,
        hello: &wire::Hello,
    ) {
        self.run(context, |inner, now| {
            inner.mouths.insert(socket, mouth);
            inner.referee.handle_join(socket, player, hello, now);
        });
    }

    pub fn leave(&self, context: &Context, socket: SocketId) {
        self.run(context, |inner, now| {
            inner.mouths.remove(&socket);
            inner.referee.handle_leave(socket, now);
        });
    }

    /// Runs the steps that are due, and gives the log writer its entries.
    pub fn hand_over(&self, context: &Context) {
        self.run(context, |inner, _| inner.hand_over(context));
    }

    pub fn commit(&self, context: &Context, head: Head) {
        self.run(context, |inner, now| {
            let was_live = inner.referee.outcome().is_none();
            inner.referee.handle_committed(head, now);
            if let Some(outcome) = inner.referee.outcome().filter(|_| was_live) {
                let reason = carom_log::payload::reason_name(outcome.reason());
                tracing::info!(match_id = %self.id, winner = outcome.winner, reason, "match ended");
                context.metrics.count_end(outcome.reason());
            }
        });
    }

    pub fn close(&self, context: &Context, bye: &Bye) {
        self.run(context, |inner, _| inner.referee.close(bye));
    }

    pub fn lose(&self, context: &Context) {
        if self.read(Referee::is_closed) {
            return;
        }
        tracing::warn!(match_id = %self.id, "another node has taken the match");
        context.metrics.matches_fenced.inc();
        self.close(
            context,
            &Bye::new(ByeReason::Reconnect, "The match has moved to another node."),
        );
    }

    /// Drops a match that has broken. It is loaded again from its log when a client returns.
    pub fn strike(&self, context: &Context, why: &str, all_well_at: Instant) {
        self.close(context, &self.count_strike(context, why, all_well_at));
    }

    /// Waits a bounded time for the outcome to be stored, and says whether it is.
    pub async fn ended(&self) -> bool {
        let stored = async {
            while self.read(|referee| referee.outcome().is_none()) {
                tokio::time::sleep(Duration::from_millis(10)).await;
            }
        };
        tokio::time::timeout(FORWARD_TIMEOUT / 2, stored).await.is_ok()
    }

    fn count_strike(&self, context: &Context, why: &str, all_well_at: Instant) -> Bye {
        tracing::error!(match_id = %self.id, why, "the match broke, and will be loaded again from its log");
        context.metrics.strikes.inc();
        context.strikes.add(self.id, all_well_at);
        Bye::new(ByeReason::Reconnect, "The match is being reloaded.")
    }

    fn run(&self, context: &Context, input: impl FnOnce(&mut Inner, i64)) {
        let mut inner = self.inner.lock();
        let was_closed = inner.referee.is_closed();
        let went_well = catch_unwind(AssertUnwindSafe(|| {
            input(&mut inner, context.clock.now());
            inner.carry_out(context, self.id);
        }));
        if went_well.is_err() {
            // Nothing that a broken referee has to say can be trusted.
            let bye = self.count_strike(context, "it panicked", Instant::now());
            inner.referee.close(&bye);
            while inner.referee.poll_output().is_some() {}
            std::mem::take(&mut inner.mouths)
                .into_values()
                .for_each(|mouth| mouth.close(bye.clone()));
        }
        let is_prompted = |seat| inner.referee.awaits_bot(seat);
        if inner.referee.is_closed() || Seat::ALL.into_iter().any(is_prompted) {
            self.prompt.notify_one();
        }
        let alarm_at = (!inner.referee.is_closed()).then(|| inner.referee.wake_at());
        if alarm_at != inner.alarm_at {
            context.workers.of(self.id).alarms.shift(
                self.id,
                std::mem::replace(&mut inner.alarm_at, alarm_at),
                alarm_at,
            );
        }
        if inner.referee.is_closed() && !was_closed {
            context.matches.remove(self.id);
        }
    }

    async fn play_bots(self: Arc<Self>, context: Arc<Context>, mut bots: Vec<(Seat, Bot)>) {
        while context.is_serving() && !self.read(Referee::is_closed) {
            for (seat, bot) in &mut bots {
                self.play_bot(&context, *seat, bot).await;
            }
            self.prompt.notified().await;
        }
    }

    /// A bot thinks on a thread of its own: the worker that prompts it serves many other matches.
    async fn play_bot(&self, context: &Context, seat: Seat, bot: &mut Bot) {
        let prompt = self.read(|referee| {
            let (view, options) = referee.bot_prompt(seat)?;
            Some((Arc::clone(referee.ruleset()), view.clone(), options))
        });
        let Some((ruleset, view, options)) = prompt else { return };
        let (revision, mut thinker) = (options.revision, bot.clone());
        let thinking = tokio::task::spawn_blocking(move || {
            let action = thinker
                .act(&ruleset, &Seen { seat: seat.number(), view: &view, options: &options });
            (thinker, action)
        });
        let Ok((thinker, action)) = thinking.await else {
            return self.strike(context, "its bot panicked", Instant::now());
        };
        *bot = thinker;
        let Some(action) = action else { return };
        self.drive(context, |referee, now| {
            // A result that came meanwhile prompts it again.
            if referee.bot_prompt(seat).is_some_and(|(_, options)| options.revision == revision) {
                referee.handle_bot_action(seat, action, now);
            }
        });
    }
}

impl Inner {
    /// Does what the referee asks. The caller holds the lock, which keeps frames and entries in order.
    fn carry_out(&mut self, context: &Context, match_id: Uuid) {
        self.deliver(context, match_id);
        if self.referee.has_entries() && !self.is_listed {
            self.is_listed = context.writer.list(context.workers.index_of(match_id), match_id);
            if !self.is_listed {
                self.hand_over(context);
                self.deliver(context, match_id);
            }
        }
    }

    fn hand_over(&mut self, context: &Context) {
        self.is_listed = false;
        if self.referee.has_entries()
            && let Some(append) = self.referee.take_append()
        {
            context.writer.push(append);
        }
    }

    fn deliver(&mut self, context: &Context, match_id: Uuid) {
        let mut has_sent = false;
        while let Some(output) = self.referee.poll_output() {
            match output {
                Output::Send { socket, frame } => {
                    has_sent = true;
                    if self.mouths.get(&socket).is_some_and(|mouth| mouth.put(&frame).is_err()) {
                        context.metrics.count_turned_away(Limit::SendQueue);
                        self.mouths.remove(&socket);
                        self.referee.handle_leave(socket, context.clock.now());
                    }
                }
                Output::Close { socket, bye } => {
                    if let Some(mouth) = self.mouths.remove(&socket) {
                        mouth.close(bye);
                    }
                }
                Output::Note(note) => {
                    context.metrics.count_incident(note.incident);
                    log_note(match_id, note);
                    context.incidents.push(match_id, note);
                }
                Output::Shown { waited_ms } => {
                    context.metrics.result_seconds.observe(waited_ms as f64 / 1_000.0);
                }
                Output::Rematch => context.rematches.ask(match_id),
            }
        }
        if has_sent {
            self.mouths.values().for_each(|mouth| mouth.flush());
        }
    }
}

fn log_note(match_id: Uuid, Note { seat, incident, .. }: Note) {
    let seat = seat.number();
    match incident {
        Incident::Mismatch { revision } => {
            tracing::warn!(%match_id, seat, revision, "a client's view had the wrong hash")
        }
        incident => tracing::debug!(%match_id, seat, ?incident),
    }
}
