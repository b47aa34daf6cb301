//! What bots are asked to do.

use carom_protocol::Clocks;
use carom_sdk::ClientOptions;

/// One run of bots.
#[derive(Clone, Debug)]
pub struct Plan {
    /// The servers. With several, the seats of a match take them in turn.
    pub urls: Vec<String>,
    pub admin_token: String,
    pub client: ClientOptions,
    pub matches: u32,
    /// How many matches are played at a time. The bots of the first matches all connect before any
    /// of them plays.
    pub concurrent: u32,
    /// The ruleset's name or hash. It is ignored with a queue, which has its own.
    pub ruleset: String,
    /// How many seats a match has. With a queue, this must be the queue's number.
    pub seats: u32,
    /// Whether the matches are slow. With a queue, this must be the queue's pace.
    pub is_slow: bool,
    /// The matches' clocks. They are ignored with a queue, which has its own.
    pub clocks: Option<Clocks>,
    /// The wait before each command.
    pub think_ms: u32,
    /// Seeds the bots' own choices, and not the server's shuffles.
    pub seed: u64,
    pub forget: Forget,
    /// Meet in a queue, and not in matches that the admin routes make.
    pub queue: Option<Queueing>,
}

impl Plan {
    /// One match of `duel`, as fast as it can be played.
    pub fn new(url: &str, admin_token: &str) -> Self {
        Self {
            urls: vec![url.to_owned()],
            admin_token: admin_token.to_owned(),
            client: ClientOptions::default(),
            matches: 1,
            concurrent: 1,
            ruleset: "duel".to_owned(),
            seats: 2,
            is_slow: false,
            clocks: None,
            think_ms: 0,
            seed: 0,
            forget: Forget::Never,
            queue: None,
        }
    }

    pub(super) fn pace(&self) -> &'static str {
        if self.is_slow { "slow" } else { "live" }
    }
}

/// When a bot throws away everything but its token, and finds its way back.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Forget {
    Never,
    /// Each bot, once in this many turns. At the end of such a turn it also stays away until it has
    /// missed a result, and catches up with `since`.
    Every(u32),
    /// One seat, once, in mid-turn, in this turn or the first after it in which it acts.
    Once {
        seat: u32,
        turn: u32,
    },
}

/// How bots wait in a queue. After a cancel or a drop, they queue again. In a slow queue they do neither.
#[derive(Clone, Debug, Default)]
pub struct Queueing {
    pub name: String,
    /// The chance that a wait is cancelled, within its first second.
    pub cancel: f64,
    /// The chance that its socket is dropped instead.
    pub drop: f64,
}
