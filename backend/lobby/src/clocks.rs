//! The pace and the clocks that a match may have.

use carom_log::payload::{Clocks, Pace};
use carom_protocol as wire;

use crate::{
    error::LobbyError,
    limits::{MAX_CLOCK_MS, MAX_SLOW_CLOCK_MS, MIN_TURN_MS},
};

/// With no name, the pace is live.
pub(crate) fn check_pace(name: Option<&str>) -> Result<Pace, LobbyError> {
    let Some(name) = name else { return Ok(Pace::Live) };
    Pace::from_name(name).ok_or_else(|| {
        LobbyError::BadField(format!("pace is {name:?}, and must be \"live\" or \"slow\"."))
    })
}

/// Checks the clocks that were asked for, and fills in the others.
pub(crate) fn check_clocks(pace: Pace, asked: wire::Clocks) -> Result<Clocks, LobbyError> {
    let (standard, most, in_words) = match pace {
        Pace::Live => (Clocks::STANDARD, MAX_CLOCK_MS, ""),
        Pace::Slow => (Clocks::SLOW, MAX_SLOW_CLOCK_MS, ", which is 30 days"),
    };
    let pick = |name: &str, asked: Option<u32>, standard: u32, least: u32| match asked {
        None => Ok(standard),
        Some(ms) if (least..=most).contains(&ms) => Ok(ms),
        Some(ms) => Err(LobbyError::BadField(format!(
            "{name} is {ms}, and must be from {least} to {most}{in_words}."
        ))),
    };
    for (name, asked) in [("ready_ms", asked.ready_ms), ("grace_ms", asked.grace_ms)] {
        if pace == Pace::Slow && asked.is_some() {
            return Err(LobbyError::BadField(format!(
                "A slow match has no {name}, since its clock runs whether or not anybody is connected."
            )));
        }
    }
    let least_turn_ms = if asked.turn_ms == Some(0) { 0 } else { MIN_TURN_MS };
    Ok(Clocks {
        turn_ms: pick("turn_ms", asked.turn_ms, standard.turn_ms, least_turn_ms)?,
        reserve_ms: pick("reserve_ms", asked.reserve_ms, standard.reserve_ms, 0)?,
        ready_ms: pick("ready_ms", asked.ready_ms, standard.ready_ms, MIN_TURN_MS)?,
        grace_ms: pick("grace_ms", asked.grace_ms, standard.grace_ms, MIN_TURN_MS)?,
        ..standard
    })
}

/// The pace and clocks that a player may choose. A live match of theirs has the standard clocks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Timing {
    Live,
    Slow { turn_ms: u32, reserve_ms: u32 },
}

impl Timing {
    pub fn check(pace: Option<&str>, clocks: Option<wire::SlowClocks>) -> Result<Self, LobbyError> {
        match check_pace(pace)? {
            Pace::Live if clocks.is_some() => Err(LobbyError::BadField(
                "clocks needs \"pace\": \"slow\". A player's live match has the standard clocks."
                    .into(),
            )),
            Pace::Live => Ok(Self::Live),
            Pace::Slow => {
                let Clocks { turn_ms, reserve_ms, .. } = check_slow_clocks(clocks)?;
                Ok(Self::Slow { turn_ms, reserve_ms })
            }
        }
    }

    pub fn pace(self) -> Pace {
        if self == Self::Live { Pace::Live } else { Pace::Slow }
    }

    pub fn slow_clocks(self) -> Option<wire::SlowClocks> {
        let Self::Slow { turn_ms, reserve_ms } = self else { return None };
        Some(wire::SlowClocks { turn_ms: Some(turn_ms), reserve_ms: Some(reserve_ms) })
    }

    /// A request for a match that has this pace and these clocks, and nothing else yet.
    pub fn new_match(self) -> wire::NewMatch {
        wire::NewMatch {
            pace: Some(self.pace().name().into()),
            clocks: self.slow_clocks().map(among_all_clocks),
            ..wire::NewMatch::default()
        }
    }
}

pub(crate) fn check_slow_clocks(asked: Option<wire::SlowClocks>) -> Result<Clocks, LobbyError> {
    check_clocks(Pace::Slow, among_all_clocks(asked.unwrap_or_default()))
}

fn among_all_clocks(wire::SlowClocks { turn_ms, reserve_ms }: wire::SlowClocks) -> wire::Clocks {
    wire::Clocks { turn_ms, reserve_ms, ..wire::Clocks::default() }
}
