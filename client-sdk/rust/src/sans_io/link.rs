//! Keeping one socket alive: connecting, pacing, renewing the token, and answering pings.

use std::collections::VecDeque;

use carom_protocol::{Bye, ByeReason, ClientFrame, Hello, Pong, ServerFrame, server_frame::Kind};

use super::{Input, Request, clock::Clock, repeat::Repeat};
use crate::limits::*;

#[derive(Clone, Copy, PartialEq)]
enum Phase {
    Resting,
    Renewing,
    Opening,
    Open,
    Stopped,
}

/// What the link passes on to its core, after it has handled its own part of an input.
pub(super) enum LinkEvent {
    Frame(Box<ServerFrame>),
    /// An open socket is gone, perhaps with a reason, and another will be tried.
    Lost(Option<ByeReason>),
    /// The client must not connect again.
    Stopped(Bye),
}

pub(super) struct Link {
    hello: Hello,
    greeting: Repeat,
    phase: Phase,
    /// When the phase ends if nothing else happens.
    until_ms: u64,
    /// When the last attempt, or renewal, began.
    tried_ms: u64,
    /// When the link went down; `None` while a socket is known to work.
    down_since_ms: Option<u64>,
    token_expired: bool,
    pub(super) clock: Clock,
    pub(super) requests: VecDeque<Request>,
}

impl Link {
    pub(super) fn new(hello: Hello) -> Self {
        Self {
            hello: Hello { attempt: 0, ..hello },
            greeting: Repeat::default(),
            phase: Phase::Resting,
            until_ms: 0,
            tried_ms: 0,
            down_since_ms: None,
            token_expired: false,
            clock: Clock::default(),
            requests: VecDeque::new(),
        }
    }

    pub(super) fn is_open(&self) -> bool {
        self.phase == Phase::Open
    }

    pub(super) fn is_stopped(&self) -> bool {
        self.phase == Phase::Stopped
    }

    /// Whether the server has answered this socket's Hello.
    pub(super) fn is_welcome(&self) -> bool {
        self.is_open() && self.down_since_ms.is_none()
    }

    pub(super) fn welcome(&mut self) {
        self.down_since_ms = None;
    }

    pub(super) fn send(&mut self, frame: impl Into<ClientFrame>) {
        self.requests.push_back(Request::Send(frame.into()));
    }

    pub(super) fn handle(&mut self, now_ms: u64, input: Input) -> Option<LinkEvent> {
        let live = self.hello.attempt;
        match (self.phase, input) {
            (Phase::Opening, Input::Opened { attempt }) if attempt == live => {
                (self.phase, self.until_ms) = (Phase::Open, now_ms + SILENCE_MS);
                self.greeting = Repeat::default();
                self.clock.mark_stale();
            }
            (Phase::Open, Input::Frame { attempt, frame }) if attempt == live => {
                self.until_ms = now_ms + SILENCE_MS;
                return self.handle_frame(now_ms, frame);
            }
            (Phase::Opening | Phase::Open, Input::Closed { attempt }) if attempt == live => {
                let was_open = self.is_open();
                self.wait_to_reconnect(now_ms);
                return was_open.then_some(LinkEvent::Lost(None));
            }
            (Phase::Renewing | Phase::Resting, Input::Renewed { token }) => {
                (self.hello.token, self.token_expired) = (token, false);
                (self.phase, self.until_ms) = (Phase::Resting, now_ms);
            }
            (Phase::Renewing | Phase::Resting, Input::RenewalRefused { message }) => {
                self.stop();
                return Some(LinkEvent::Stopped(Bye::new(ByeReason::BadToken, message)));
            }
            (Phase::Opening | Phase::Open | Phase::Renewing, _) if now_ms >= self.until_ms => {
                let was_open = self.is_open();
                self.notice_sleep(now_ms);
                self.reconnect(now_ms);
                return was_open.then_some(LinkEvent::Lost(None));
            }
            _ => {}
        }
        None
    }

    /// Does what is due: connects, if a socket is `wanted` now, and says Hello.
    pub(super) fn advance(&mut self, now_ms: u64, wanted: bool, since: Option<u32>) {
        if self.phase == Phase::Resting && now_ms >= self.until_ms {
            if wanted {
                self.try_again(now_ms);
            } else {
                self.until_ms = now_ms + EAGER_GAP_MS;
            }
        }
        if self.is_open() && !self.is_welcome() && self.greeting.fire(now_ms, self.clock.rtt_ms) {
            self.send(Hello { since, ..self.hello.clone() });
        }
    }

    pub(super) fn wake_at_ms(&self) -> Option<u64> {
        match self.phase {
            Phase::Stopped => None,
            Phase::Open if !self.is_welcome() => Some(self.until_ms.min(self.greeting.due_ms())),
            _ => Some(self.until_ms),
        }
    }

    /// Closes the socket, in order to open another.
    pub(super) fn reconnect(&mut self, now_ms: u64) {
        self.close();
        self.wait_to_reconnect(now_ms);
    }

    pub(super) fn stop(&mut self) {
        self.close();
        self.phase = Phase::Stopped;
    }

    fn handle_frame(&mut self, now_ms: u64, frame: Box<ServerFrame>) -> Option<LinkEvent> {
        match frame.kind.as_ref()? {
            Kind::Ping(ping) => {
                self.send(Pong { nonce: ping.nonce });
                self.clock.observe(now_ms, ping.server_timestamp);
                if ping.rtt_ms > 0 {
                    self.clock.rtt_ms = ping.rtt_ms;
                }
            }
            Kind::Bye(bye) if forbids_reconnecting(bye.reason()) => {
                self.stop();
                return Some(LinkEvent::Stopped(bye.clone()));
            }
            Kind::Bye(bye) => {
                self.token_expired = bye.reason() == ByeReason::TokenExpired;
                self.reconnect(now_ms);
                return Some(LinkEvent::Lost(Some(bye.reason())));
            }
            _ => {}
        }
        Some(LinkEvent::Frame(frame))
    }

    fn try_again(&mut self, now_ms: u64) {
        self.notice_sleep(now_ms);
        self.down_since_ms.get_or_insert(now_ms);
        self.tried_ms = now_ms;
        self.until_ms = now_ms + if self.is_eager(now_ms) { EAGER_OPEN_MS } else { SILENCE_MS };
        if self.token_expired {
            self.phase = Phase::Renewing;
            self.requests.push_back(Request::RenewToken);
        } else {
            self.phase = Phase::Opening;
            self.hello.attempt += 1;
            self.requests.push_back(Request::Connect { attempt: self.hello.attempt });
        }
    }

    fn close(&mut self) {
        if matches!(self.phase, Phase::Opening | Phase::Open) {
            self.requests.push_back(Request::Close { attempt: self.hello.attempt });
        }
    }

    fn wait_to_reconnect(&mut self, now_ms: u64) {
        self.down_since_ms.get_or_insert(now_ms);
        let patient_ms = PATIENT_GAP_MS + self.hello.instance_id % PATIENT_GAP_MS;
        let gap_ms = if self.is_eager(now_ms) { EAGER_GAP_MS } else { patient_ms };
        (self.phase, self.until_ms) = (Phase::Resting, now_ms.max(self.tried_ms + gap_ms));
    }

    /// A wake-up this late means that the app was suspended. That says nothing about the server, so
    /// the client becomes eager to reconnect again.
    fn notice_sleep(&mut self, now_ms: u64) {
        if now_ms >= self.until_ms + SILENCE_MS {
            self.down_since_ms = Some(now_ms);
        }
    }

    fn is_eager(&self, now_ms: u64) -> bool {
        self.down_since_ms.is_none_or(|since_ms| now_ms < since_ms + EAGER_FOR_MS)
    }
}

fn forbids_reconnecting(reason: ByeReason) -> bool {
    use ByeReason::*;
    !matches!(
        reason,
        Unspecified | Reconnect | TokenExpired | TooSlow | SequenceConflict | MatchOver
    )
}
