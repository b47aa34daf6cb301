//! A match, as a game's code holds it.

use carom_protocol::{
    CommandAction, Hello, Play, PreviewRequest, Signal, SignalKind, StandingPass, StandingPassKind,
};

use crate::{
    CommandHandle, Event, Scene, driver::Driver, sans_io::MatchCore, session::SharedSession,
};

/// A seat in a match, or a place among its spectators. It reconnects by itself until it is dropped.
///
/// Dropping it closes the socket, and concedes nothing. A player may hold several at once.
pub struct Match {
    id: String,
    driver: Driver<MatchCore>,
    scene: Scene,
    previews: u32,
}

impl Match {
    pub(crate) fn open(session: &SharedSession, id: &str, hello: Hello) -> Self {
        let token = hello.token.clone();
        let driver =
            Driver::start(MatchCore::new(hello), session, token, &["matches", id, "socket"]);
        Self { id: id.to_owned(), driver, scene: Scene::default(), previews: 0 }
    }

    /// The match's id.
    pub fn id(&self) -> &str {
        &self.id
    }

    /// Waits for the next event; there is none after `Closed`. Cancelling the wait loses nothing.
    pub async fn next(&mut self) -> Option<Event> {
        let event = self.driver.next().await?;
        self.scene.absorb(&event);
        Some(event)
    }

    /// The match as of the events that have been taken so far.
    pub fn scene(&self) -> &Scene {
        &self.scene
    }

    /// Tells the server that the scene is loaded. The first clock starts when every seat has done
    /// so.
    pub fn ready(&self) {
        self.driver.update(MatchCore::ready);
    }

    /// Sends a command for the turn and the window that the scene shows. It will get one `Settled`
    /// event.
    pub fn submit(&self, action: impl Into<CommandAction>) -> CommandHandle {
        let (turn, window) = (self.scene.view.turn, self.scene.view.window_id());
        self.driver.update(|core, now_ms| core.submit(now_ms, turn, window, action.into()))
    }

    /// In a game with phases, has the server pass for this seat until it is told otherwise, whether
    /// or not the player is connected. `Unspecified` ends that. It is a command, whose fate is `Applied`.
    pub fn set_standing_pass(&self, kind: StandingPassKind) -> CommandHandle {
        self.submit(StandingPass { kind: kind.into() })
    }

    /// Closes the socket, as for an app that goes to the background. The match's clock runs on.
    pub fn suspend(&self) {
        self.driver.update(|core, now_ms| core.set_suspended(now_ms, true));
    }

    /// Reconnects after [`Self::suspend`], and reports what was missed.
    pub fn resume(&self) {
        self.driver.update(|core, now_ms| core.set_suspended(now_ms, false));
    }

    /// Sends the other seats an emote or a rematch offer, which may be lost. Returns false if there
    /// is no link to send it on.
    pub fn signal(&self, kind: SignalKind, text: &str) -> bool {
        let signal = Signal { kind: kind.into(), text: text.into(), seat: 0 };
        self.driver.update(|core, _| core.signal(signal))
    }

    /// Asks where a play would go. Returns the id of the `Preview` to expect, which may be lost,
    /// or nothing if there is no link to ask on.
    pub fn preview(&mut self, play: Play) -> Option<u32> {
        self.previews = self.previews.wrapping_add(1);
        let request = PreviewRequest { id: self.previews, play: Some(play) };
        self.driver.update(|core, _| core.preview(request)).then_some(self.previews)
    }

    /// The server's clock in Unix milliseconds, which deadlines are given in.
    pub fn server_time(&self) -> Option<i64> {
        self.driver.read(MatchCore::server_time)
    }

    /// The round trip as the server last measured it, or 0.
    pub fn rtt_ms(&self) -> u32 {
        self.driver.read(|core, _| core.rtt_ms())
    }
}
