//! Engine versions. A match pins one, and must replay under it in every later release.
//!
//! One number covers all that a replay depends on: the rules, the referee, the log's entries and the
//! limits that an audit checks. A change that would alter a released replay raises
//! [`ENGINE_VERSION`] and gets a named switch here: a method on [`Engine`] that says from which
//! version it holds. No code outside this file compares a version with a number.

/// The newest version, which this release can give to a new match. Release 0.1.0 has version 1.
pub const ENGINE_VERSION: u32 = 2;

/// Whether this release can play and replay matches that pinned `version`.
pub fn knows_engine(version: u32) -> bool {
    (1..=ENGINE_VERSION).contains(&version)
}

/// An engine version that this release knows, with the switches that it turns on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Engine(u32);

impl Engine {
    pub const FIRST: Self = Self(1);
    pub const LATEST: Self = Self(ENGINE_VERSION);

    /// `None` if this release does not know the version.
    pub fn new(version: u32) -> Option<Self> {
        knows_engine(version).then_some(Self(version))
    }

    /// Every version that this release knows, oldest first.
    pub fn all() -> impl Iterator<Item = Self> {
        (1..=ENGINE_VERSION).map(Self)
    }

    /// A version that this release does not have.
    #[cfg(test)]
    pub(crate) fn unreleased() -> Self {
        Self(ENGINE_VERSION + 1)
    }

    pub fn version(self) -> u32 {
        self.0
    }
}

/// The switches of what a ruleset may say.
impl Engine {
    /// A hero may be kept for bots, with `bots_only`.
    pub fn has_bots_only_heroes(self) -> bool {
        self.0 >= 2
    }

    /// A ruleset may name its language, and have its texts in others.
    pub fn has_languages(self) -> bool {
        self.0 >= 2
    }

    /// A ruleset may have sets and formats.
    pub fn has_formats(self) -> bool {
        self.0 >= 2
    }

    /// A ruleset may declare phases, a stack, zones and a grid, use the words that came with those,
    /// and have more than 32 plays in a turn and 64 tags.
    pub fn has_declared_frames(self) -> bool {
        self.0 >= 2
    }
}

/// The switches of seats.
impl Engine {
    /// A match may have from one to eight seats, in teams, and go on without some. A scenario may deal
    /// the players' decks.
    pub fn has_seatings(self) -> bool {
        self.0 >= 2
    }
}

/// The switches of bots.
impl Engine {
    /// A seat may have one of the `search` bots.
    pub fn has_search_bots(self) -> bool {
        self.0 >= 2
    }
}

/// The switches of the rules of play.
impl Engine {
    /// When lent life ends, wounds go for the life that was really lost, whether `change` or `set`
    /// lent it. Before, only what `change` had added counted, even if a `set` had hidden it.
    pub(crate) fn measures_lent_life(self) -> bool {
        self.0 >= 2
    }

    /// A card that is made from a face-down card or a secret, or turned into one, lies face down.
    /// Before, it was face up, and so named the hidden card.
    pub(crate) fn keeps_likenesses_face_down(self) -> bool {
        self.0 >= 2
    }

    /// Each grant has its own triggers and abilities. Before, two grants of the same text shared
    /// their counts of uses, and only one of their `before` triggers ran.
    pub(crate) fn tells_grants_apart(self) -> bool {
        self.0 >= 2
    }

    /// Auras take a played card to be in hand until its `before.play` triggers have run. Before,
    /// they saw it arrive, and then leave if the play was cancelled.
    pub(crate) fn holds_auras_until_play_stands(self) -> bool {
        self.0 >= 2
    }

    /// A step, a list of options and a match each have a total budget. Before, only each play and
    /// each expression had one.
    pub(crate) fn has_work_budgets(self) -> bool {
        self.0 >= 2
    }

    /// Auras are not read again after an event that cannot change them. Before, they were, and those reads
    /// counted towards the play's limit.
    pub(crate) fn rereads_auras_only_after_changes(self) -> bool {
        self.0 >= 2
    }

    /// The state hash covers how many reads the running play has used.
    pub(crate) fn hashes_reads(self) -> bool {
        self.0 >= 2
    }
}

/// The switches of the referee, which the audit follows.
impl Engine {
    /// The start entry holds the limits that the referee keeps and the audit checks. Before, they
    /// were fixed.
    pub fn logs_limits(self) -> bool {
        self.0 >= 2
    }

    /// A result's playback begins when that of the result before it ends. Before, it began when the
    /// result was sent, so a clock could start while clients still had results to show.
    pub fn adds_up_playback(self) -> bool {
        self.0 >= 2
    }

    /// The log notes when a seat is first shown its hand. Before, only the node knew, so the seat
    /// could be a no-show after a takeover.
    pub fn logs_arrivals(self) -> bool {
        self.0 >= 2
    }
}
