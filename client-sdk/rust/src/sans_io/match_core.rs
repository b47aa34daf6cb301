//! The client's side of a match socket.

use std::collections::VecDeque;

use carom_protocol::{server_frame::Kind, *};
use prost::Message;

use super::{
    Core, Input, Request,
    link::{Link, LinkEvent},
    outbox::Outbox,
    repeat::Repeat,
    replica::{Progress, Replica, server_revision},
};
use crate::{CommandHandle, Event, Fate, limits::UNREAD_EVENTS};

/// One seat, or one spectator, for the length of a match.
pub struct MatchCore {
    link: Link,
    replica: Replica,
    outbox: Outbox,
    events: VecDeque<Event>,
    /// The size of the config's frame, once it has come.
    config_bytes: Option<usize>,
    /// Whether the game was last told `Joined`, or `Disconnected`.
    joined: bool,
    /// Whether a snapshot on this socket has been compared with what earlier sockets reported.
    history_checked: bool,
    /// Whether the server has gone back, and the game has not yet been given its view.
    is_rewinding: bool,
    ended: bool,
    paired: bool,
    loaded: bool,
    suspended: bool,
    ready: Repeat,
    resync: Repeat,
}

impl MatchCore {
    /// A core that connects at its first input. `hello` gives the token, the build, a random
    /// instance id and whether to watch; the core fills in `attempt` and `since`.
    pub fn new(hello: Hello) -> Self {
        Self {
            link: Link::new(hello),
            replica: Replica::default(),
            outbox: Outbox::default(),
            events: VecDeque::new(),
            config_bytes: None,
            joined: false,
            history_checked: false,
            is_rewinding: false,
            ended: false,
            paired: false,
            loaded: false,
            suspended: false,
            ready: Repeat::default(),
            resync: Repeat::default(),
        }
    }

    /// Tells the server that the scene is loaded, now and again whenever a server shows that it
    /// does not know.
    pub fn ready(&mut self, now_ms: u64) {
        self.loaded = true;
        self.handle(now_ms, Input::Tick);
    }

    /// Sends a command that is meant for `turn` and `window`, until it has a fate.
    pub fn submit(
        &mut self,
        now_ms: u64,
        turn: u32,
        window: u32,
        action: CommandAction,
    ) -> CommandHandle {
        let command = Command { turn, window, action: Some(action), ..Command::default() };
        let over = self.ended || self.link.is_stopped();
        let handle = self.outbox.submit(command, over, &mut self.events);
        self.handle(now_ms, Input::Tick);
        handle
    }

    /// Closes the socket and opens none while `suspended`. The view and the commands are kept.
    pub fn set_suspended(&mut self, now_ms: u64, suspended: bool) {
        self.suspended = suspended;
        self.handle(now_ms, Input::Tick);
    }

    /// Sends a signal once. Returns false if there is no link to send it on.
    pub fn signal(&mut self, signal: Signal) -> bool {
        self.send_once(signal.into())
    }

    /// Asks once for a preview. Returns false if there is no link to ask on.
    pub fn preview(&mut self, request: PreviewRequest) -> bool {
        self.send_once(request.into())
    }

    /// The server's clock in Unix milliseconds, once it has been heard.
    pub fn server_time(&self, now_ms: u64) -> Option<i64> {
        self.link.clock.server_time(now_ms)
    }

    /// The round trip as the server last measured it, or 0.
    pub fn rtt_ms(&self) -> u32 {
        self.link.clock.rtt_ms
    }

    fn send_once(&mut self, frame: ClientFrame) -> bool {
        if self.joined {
            self.link.send(frame);
        }
        self.joined
    }

    fn handle_frame(&mut self, now_ms: u64, frame: ServerFrame) {
        let is_greeting = matches!(frame.kind, Some(Kind::Config(_) | Kind::Snapshot(_)));
        let bytes = if is_greeting { frame.encoded_len() } else { 0 };
        let Self { replica, outbox, events, joined, .. } = self;
        let Some(kind) = frame.kind else { return };
        match kind {
            Kind::Config(config) if self.config_bytes.is_none() => {
                self.config_bytes = Some(bytes);
                events.push_back(Event::Config(config));
            }
            Kind::Snapshot(snapshot) => self.take_snapshot(now_ms, snapshot, bytes),
            Kind::Ping(ping) => replica.note_server_position(ping.revision, ping.status_serial),
            // A status or an update that overtook the snapshot may be newer than it, so note how
            // far the server has got.
            Kind::Status(status) if !*joined => replica.note_server_position(0, status.serial),
            Kind::Update(update) if !*joined => {
                replica.note_server_position(update.result.map_or(0, |result| result.revision), 0);
            }
            _ if !*joined => {}

            Kind::Status(status) => replica.offer_status(status, false, events),
            Kind::Update(Update { result, options, status }) => {
                let mut progress = Progress::default();
                if let Some(result) = result {
                    replica.step(result, &mut progress, events);
                }
                self.take_options_and_status(options, status, false);
                self.report_progress(progress);
                self.notice_end();
            }
            Kind::Ack(ack) => outbox.acked(now_ms, self.link.clock.rtt_ms, ack, events),
            // An answer about a revision that the view has not reached is ignored, so that the game
            // learns of things in order. The result will name the command, or else repeating the
            // command will bring the answer again.
            Kind::Planned(Planned { options: Some(Options { revision, .. }), .. })
            | Kind::Resolved(Resolved { revision, .. })
                if revision > replica.revision =>
            {
                replica.note_server_position(revision, 0);
            }
            Kind::Planned(Planned { sequence_id, options }) => {
                self.take_options_and_status(options, None, false);
                self.outbox.planned(sequence_id, &mut self.events);
            }
            Kind::Resolved(resolved) => outbox.resolved(resolved, events),
            Kind::Rejected(rejected) => {
                let fate = Fate::Rejected { code: rejected.code(), message: rejected.message };
                outbox.finish(rejected.sequence_id, fate, events);
            }
            Kind::Awaited(awaited) => outbox.hurry(awaited.sequence_id),
            Kind::Refused(refused) => self.take_refusal(now_ms, refused),
            Kind::Signal(signal) => events.push_back(Event::Signal(signal)),
            Kind::Preview(preview) => events.push_back(Event::Preview(preview)),
            Kind::Paired(paired) if !self.paired => {
                self.paired = true;
                events.push_back(Event::Paired(paired));
            }
            Kind::Config(_) | Kind::Paired(_) | Kind::Waiting(_) | Kind::Bye(_) => {}
        }
    }

    fn take_snapshot(&mut self, now_ms: u64, mut snapshot: Snapshot, bytes: usize) {
        // A view cannot be used without the config that names its ruleset. The next Hello brings
        // both.
        let Some(config_bytes) = self.config_bytes else { return };
        self.link.clock.observe(now_ms, snapshot.server_timestamp);
        self.check_history(&snapshot);
        let is_last_page = snapshot.results_left == 0;
        if !is_last_page || (snapshot.view.is_some() && !snapshot.results.is_empty()) {
            // Another Hello would bring these missed results again, so Resync asks for what is lacking.
            self.link.welcome();
        }
        let (mut progress, since) = (Progress::default(), self.replica.since());
        let caught_up =
            self.replica.catch_up(&mut snapshot, &mut progress, &mut self.events) && is_last_page;
        if !is_last_page && self.replica.since() > since {
            self.resync = Repeat::default();
        }
        let first = caught_up && !self.joined;
        if caught_up {
            self.take_options_and_status(snapshot.options, snapshot.status, first);
        }
        self.report_progress(progress);
        if first {
            self.joined = true;
            self.link.welcome();
            if std::mem::take(&mut self.is_rewinding) {
                // What was submitted meanwhile was chosen from the lost view too.
                self.outbox.rewind(snapshot.next_sequence_id, &mut self.events);
            }
            if self.replica.outcome.is_none() {
                self.outbox.resume(snapshot.next_sequence_id, &mut self.events);
            }
            self.events.push_back(Event::Joined { bytes: config_bytes + bytes });
        }
        self.notice_end();
    }

    /// Goes back if the server has lost something that it reported on an earlier socket. Only a
    /// socket's first snapshot can show that: a server closes its sockets before it goes back, so a
    /// later snapshot that is behind was merely delayed.
    fn check_history(&mut self, snapshot: &Snapshot) {
        if std::mem::replace(&mut self.history_checked, true) {
            return;
        }
        if self.replica.is_contradicted_by(snapshot)
            || self.outbox.is_contradicted_by(snapshot.next_sequence_id)
        {
            self.is_rewinding = true;
            self.replica.rewind(server_revision(snapshot), &mut self.events);
            self.outbox.rewind(snapshot.next_sequence_id, &mut self.events);
        }
    }

    fn take_options_and_status(
        &mut self,
        options: Option<Options>,
        status: Option<Status>,
        first: bool,
    ) {
        if let Some(options) = options {
            self.outbox.note_stored(options.sequence_id);
            self.replica.offer_options(options, first, &mut self.events);
        }
        if let Some(status) = status {
            self.replica.offer_status(status, first, &mut self.events);
        }
    }

    fn report_progress(&mut self, progress: Progress) {
        for resolved in progress.resolved {
            self.outbox.resolved(resolved, &mut self.events);
        }
        if progress.skipped_results {
            self.outbox
                .mark_in_doubt(self.replica.options.as_ref().map_or(&[], |options| &options.plan));
        }
    }

    fn notice_end(&mut self) {
        if let Some(outcome) = self.replica.outcome
            && !self.ended
        {
            self.ended = true;
            self.outbox.close(true, &mut self.events);
            self.events.push_back(Event::Ended(outcome));
        }
    }

    fn take_refusal(&mut self, now_ms: u64, refused: Refused) {
        match refused.code() {
            _ if refused.sequence_id == 0 => self.events.push_back(Event::Refused(refused)),
            RefusalCode::SequenceConflict => {
                self.link.reconnect(now_ms);
                self.lose_link(Some(ByeReason::SequenceConflict));
            }
            RefusalCode::ClockSkew => {
                self.link.clock.mark_stale();
                self.link.clock.observe(now_ms, refused.server_timestamp);
                self.outbox.hurry(refused.sequence_id);
            }
            RefusalCode::TooLarge | RefusalCode::TooManyCommands | RefusalCode::UnexpectedFrame => {
                // A later command that the server holds would run once the gap is filled, although
                // the game was told that it failed. The server drops held commands when their
                // socket closes, so reconnect.
                if self.outbox.refused(&refused, &mut self.events) {
                    self.link.reconnect(now_ms);
                    self.lose_link(None);
                }
            }
            // The last result is lost or late, and may name the command.
            RefusalCode::MatchOver => {
                self.replica.note_server_position(self.replica.revision.saturating_add(1), 0);
            }
            RefusalCode::RateLimited | RefusalCode::NoRematch | RefusalCode::Unspecified => {}
        }
    }

    fn lose_link(&mut self, reason: Option<ByeReason>) {
        if self.ended {
            return self.stop(Bye::new(ByeReason::MatchOver, "the match is over"));
        }
        if reason == Some(ByeReason::SequenceConflict) {
            self.outbox.fail_from(0, RefusalCode::SequenceConflict, &mut self.events);
        }
        self.replica.forget_socket();
        self.history_checked = false;
        if std::mem::take(&mut self.joined) {
            self.events.push_back(Event::Disconnected);
        }
    }

    fn stop(&mut self, bye: Bye) {
        self.joined = false;
        self.link.stop();
        self.outbox.close(false, &mut self.events);
        self.events.push_back(Event::Closed(bye));
    }

    fn needs_resync(&self) -> bool {
        self.link.is_welcome() && !self.ended && (!self.joined || self.replica.is_behind())
    }

    fn needs_ready(&self) -> bool {
        let seat = self.replica.seat.and_then(|seat| self.replica.status.seats.get(seat as usize));
        self.joined && !self.ended && self.loaded && seat.is_some_and(|seat| !seat.ready)
    }
}

impl Core for MatchCore {
    type Event = Event;

    fn handle(&mut self, now_ms: u64, input: Input) {
        match self.link.handle(now_ms, input) {
            Some(LinkEvent::Frame(frame)) => self.handle_frame(now_ms, *frame),
            Some(LinkEvent::Lost(reason)) => self.lose_link(reason),
            Some(LinkEvent::Stopped(bye)) => self.stop(bye),
            None => {}
        }
        if (self.suspended || self.events.len() >= UNREAD_EVENTS) && self.link.is_open() {
            self.link.reconnect(now_ms);
            self.lose_link(None);
        }

        let wanted = !self.suspended && self.events.len() < UNREAD_EVENTS / 2;
        self.link.advance(now_ms, wanted, self.replica.since());
        if self.resync.fire_if(self.needs_resync(), now_ms, self.rtt_ms()) {
            self.link.send(self.replica.resync());
        }
        if self.ready.fire_if(self.needs_ready(), now_ms, self.rtt_ms()) {
            self.link.send(Ready {});
        }
        if self.joined {
            self.outbox.send(now_ms, &mut self.link);
        }
    }

    fn poll_request(&mut self) -> Option<Request> {
        self.link.requests.pop_front()
    }

    fn poll_event(&mut self) -> Option<Event> {
        self.events.pop_front()
    }

    fn wake_at_ms(&self) -> Option<u64> {
        let repeats = [
            self.needs_resync().then(|| self.resync.due_ms()),
            self.needs_ready().then(|| self.ready.due_ms()),
            if self.joined { self.outbox.wake_at_ms() } else { None },
        ];
        Some(repeats.into_iter().flatten().fold(self.link.wake_at_ms()?, u64::min))
    }
}
