//! What a match's events add up to.

use carom_protocol::{Options, Outcome, PreSyncConfig, Status, View};

use crate::Event;

/// The match as of the last event that the game has taken, which the network may be ahead of.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Scene {
    /// Present from the first event on.
    pub config: Option<PreSyncConfig>,
    /// Absent for a spectator, and before the first view.
    pub seat: Option<u32>,
    /// The revision of `view`.
    pub revision: u32,
    /// Empty, with turn 0, before the first view.
    pub view: View,
    /// What the seat may do. Present only while the options are those of `view`.
    pub options: Option<Options>,
    /// The clocks, and which seats are connected.
    pub status: Status,
    /// Present once the match is over.
    pub outcome: Option<Outcome>,
    /// Whether a socket is open and caught up.
    pub joined: bool,
}

impl Scene {
    /// Takes the next event into account. Public only for Carom's own simulator and bots.
    #[doc(hidden)]
    pub fn absorb(&mut self, event: &Event) {
        match event {
            Event::Config(config) => self.config = Some(config.clone()),
            Event::View { seat, revision, view } => {
                self.seat = *seat;
                self.show(*revision, view);
            }
            Event::Result { result, view } => self.show(result.revision, view),
            Event::Rewound { .. } => self.options = None,
            Event::Options(options) => self.options = Some(options.clone()),
            Event::Status(status) => self.status.clone_from(status),
            Event::Ended(outcome) => self.outcome = Some(*outcome),
            Event::Joined { .. } => self.joined = true,
            Event::Disconnected | Event::Closed(_) => self.joined = false,
            _ => {}
        }
    }

    fn show(&mut self, revision: u32, view: &View) {
        self.revision = revision;
        self.view.clone_from(view);
        self.options = None;
    }
}
