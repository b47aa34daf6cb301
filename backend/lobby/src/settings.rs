//! What an operator can set for a queue.

use std::collections::BTreeMap;

use carom_bots::Bot;
use carom_log::payload::Pace;
use carom_matchmaker::{Policy, PolicySettings};
use carom_protocol as wire;
use serde::Deserialize;

use crate::{bots, clocks::check_clocks, error::LobbyError, limits::MAX_QUEUE_NAME_BYTES};

/// By name.
pub type Queues = BTreeMap<String, QueueSettings>;

/// A `[queues.NAME]` table of `carom.toml`.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct QueueSettings {
    /// By default, the game with the queue's name.
    pub ruleset: Option<String>,
    /// One of the game's formats. By default, its default format.
    pub format: Option<String>,
    /// The number of seats, in the game's first seating with that many. By default, its first of all.
    pub seats: Option<u32>,
    /// In place of `seats`: the size of each team.
    pub teams: Option<Vec<u32>>,
    /// What becomes of a seat whose player leaves: "eliminate", the default, or "bot".
    pub on_leave: Option<String>,
    /// "live", the default, or "slow".
    pub pace: Option<String>,
    pub clocks: wire::Clocks,
    pub pairing: PolicySettings,
    /// Only decks that the studio has signed may enter.
    pub require_loadout: bool,
    pub allow_spectators: bool,
    /// The kind of bot that `pairing.bot_after_ms` seats. By default, "lookahead".
    pub bot: Option<String>,
}

impl QueueSettings {
    pub fn ruleset_name<'a>(&'a self, queue: &'a str) -> &'a str {
        self.ruleset.as_deref().unwrap_or(queue)
    }

    /// An unknown name is among the [`queue_faults`], with which no node starts.
    pub fn pace(&self) -> Pace {
        self.pace.as_deref().and_then(Pace::from_name).unwrap_or(Pace::Live)
    }

    pub(crate) fn policy(&self) -> Policy {
        match self.pace() {
            Pace::Live => self.pairing.live(),
            Pace::Slow => self.pairing.slow(),
        }
    }

    pub(crate) fn check_loadout_is_given(&self, loadout: &str) -> Result<(), LobbyError> {
        if self.require_loadout && loadout.is_empty() {
            let detail = "This queue takes only a loadout that the studio has signed.";
            return Err(LobbyError::BadDeck(detail.into()));
        }
        Ok(())
    }

    pub(crate) fn bot_name(&self) -> &str {
        self.bot.as_deref().unwrap_or("lookahead")
    }

    pub(crate) fn leaves_seats_to_bots(&self) -> bool {
        self.on_leave.as_deref() == Some("bot")
    }

    /// What is wrong with the seating for any game. Each fault begins with its key.
    fn seating_fault(&self) -> Option<String> {
        let most = wire::Placings::MAX;
        let is_table = |seats: u64| (1..=most as u64).contains(&seats);
        match (self.seats, &self.teams) {
            (Some(_), Some(_)) => Some("seats and teams are both set; keep one".into()),
            (Some(seats), None) if !is_table(seats.into()) => {
                Some(format!("seats is {seats}, but a match has 1 to {most}"))
            }
            (None, Some(sizes))
                if sizes.contains(&0) || !is_table(sizes.iter().copied().map(u64::from).sum()) =>
            {
                Some(format!(
                    "teams is {sizes:?}, but a match has 1 to {most} seats, and a team at least 1"
                ))
            }
            _ => None,
        }
    }
}

/// What is wrong with the queues' settings, a line each.
pub fn queue_faults(queues: &Queues, has_loadout_secrets: bool) -> Vec<String> {
    let mut faults = Vec::new();
    for (name, queue) in queues {
        let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"-_".contains(&byte);
        if !(1..=MAX_QUEUE_NAME_BYTES).contains(&name.len()) || !name.bytes().all(is_plain) {
            faults.push(format!(
                "queues has {name:?}, but a name is 1 to {MAX_QUEUE_NAME_BYTES} letters, digits, - and _"
            ));
        }
        if let Some(fault) = queue.seating_fault() {
            faults.push(format!("queues.{name}.{fault}"));
        }
        if let Some(on_leave) = &queue.on_leave
            && !["eliminate", "bot"].contains(&on_leave.as_str())
        {
            faults.push(format!("queues.{name}.on_leave is {on_leave:?}, not eliminate or bot"));
        }
        if let Some(pace) = &queue.pace
            && Pace::from_name(pace).is_none()
        {
            faults.push(format!("queues.{name}.pace is {pace:?}, not live or slow"));
        }
        let pairing = match queue.pace() {
            Pace::Live => queue.pairing.check_live(),
            Pace::Slow => queue.pairing.check_slow(),
        };
        if let Err(error) = pairing {
            faults.push(format!("queues.{name}.pairing: {error}"));
        }
        if let Err(error) = check_clocks(queue.pace(), queue.clocks) {
            faults.push(format!("queues.{name}.clocks: {error}"));
        }
        if queue.clocks.turn_ms == Some(0) {
            faults.push(format!(
                "queues.{name}.clocks: turn_ms is 0, so a player who left could never be made to forfeit"
            ));
        }
        if Bot::named(queue.bot_name(), 0, None).is_none() {
            faults.push(format!(
                "queues.{name}.bot is {:?}, not one of {}",
                queue.bot_name(),
                bots::names()
            ));
        }
        if queue.require_loadout && !has_loadout_secrets {
            faults.push(format!("queues.{name}.require_loadout needs loadout_secrets"));
        }
    }
    faults
}

#[test]
fn a_seating_that_no_game_could_have_is_named() {
    let faults = |seats, teams: Option<&[u32]>, on_leave: &str| {
        let (teams, on_leave) = (teams.map(Vec::from), Some(on_leave.into()));
        let queue = QueueSettings { seats, teams, on_leave, ..QueueSettings::default() };
        queue_faults(&[("q".into(), queue)].into(), false).concat()
    };
    assert_eq!(faults(Some(8), None, "bot") + &faults(None, Some(&[1, 3]), "eliminate"), "");
    assert_eq!(faults(Some(9), None, "bot"), "queues.q.seats is 9, but a match has 1 to 8");
    assert!(faults(Some(4), Some(&[2, 2]), "bot").contains("both set"));
    assert!(faults(None, None, "stay").starts_with("queues.q.on_leave is \"stay\""));
    for teams in [&[][..], &[2, 0], &[5, 4], &[u32::MAX, 2]] {
        assert!(faults(None, Some(teams), "bot").starts_with("queues.q.teams is"));
    }
}
