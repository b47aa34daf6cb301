//! How much of the protocol a client or a server knows.

use std::{fmt, num::NonZeroU32};

use crate::{Catalogue, Encoding};

/// A protocol level. A client offers its own, and the server names back the highest that both know.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Level(u32);

impl Level {
    /// The level of release 0.1.0, and of any client or server that names none.
    pub const FIRST: Self = Self(1);
    /// The level of this release. A client of this level goes back when its server has, and knows
    /// phases, declared zones, grids and all else that the .proto files mark as level 2.
    pub const NEWEST: Self = Self(2);
    /// The lowest level that can play a slow match.
    pub const FOR_SLOW_PACE: Self = Self(2);
    /// The HTTP header in which a request offers a level, and its response names one back.
    pub const HEADER: &str = "carom-level";

    /// The lowest level that can play a ruleset.
    pub fn needed_for(catalogue: &Catalogue) -> Self {
        Self(catalogue.lowest_level).max(Self::FIRST)
    }

    /// The level to name back for a value of [`Self::HEADER`], or `None` if that is not a level.
    pub fn answer_header(offered: &str) -> Option<Self> {
        let offered: NonZeroU32 = offered.parse().ok()?;
        Some(Self(offered.get()).min(Self::NEWEST))
    }

    /// The highest known level that a `Sec-WebSocket-Protocol` header offers for this encoding.
    pub fn answer_subprotocols(offered: &str, encoding: Encoding) -> Self {
        let is_offered = |level: &Self| {
            let wanted = level.subprotocol(encoding);
            offered.split(',').any(|name| name.trim() == wanted)
        };
        Self::NEWEST.and_below().find(is_offered).unwrap_or(Self::FIRST)
    }

    /// The WebSocket subprotocol that names this level and the encoding, such as `carom.v1.level2`.
    pub fn subprotocol(self, encoding: Encoding) -> String {
        match self {
            Self::FIRST => encoding.subprotocol().to_owned(),
            _ => format!("{}.level{self}", encoding.subprotocol()),
        }
    }

    /// The `Sec-WebSocket-Protocol` header of a client of this level. It lists each lower level
    /// too, since a server may only answer with a name that was offered.
    pub fn offer(self, encoding: Encoding) -> String {
        self.and_below().map(|level| level.subprotocol(encoding)).collect::<Vec<_>>().join(", ")
    }

    fn and_below(self) -> impl Iterator<Item = Self> {
        (Self::FIRST.0..=self.0).rev().map(Self)
    }
}

impl fmt::Display for Level {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

#[test]
fn the_highest_level_that_both_know_is_named_back() {
    let answer = |level: Level, encoding| {
        Level::answer_subprotocols(&level.offer(Encoding::Json), encoding).subprotocol(encoding)
    };
    assert_eq!(answer(Level(7), Encoding::Json), "carom.v1.json.level2");
    assert_eq!(answer(Level::FIRST, Encoding::Json), "carom.v1.json");
    assert_eq!(answer(Level::NEWEST, Encoding::Protobuf), "carom.v1");
    assert_eq!(
        ["1", "7", "0", "two"].map(Level::answer_header),
        [Some(Level::FIRST), Some(Level::NEWEST), None, None]
    );
}
