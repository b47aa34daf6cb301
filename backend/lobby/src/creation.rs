//! Storing a new match, and reading back what was stored.
//!
//! Making a match takes two round trips: one reads its [`MatchFacts`], and one stores it.

use carom_auth::Auth;
use carom_log::{
    MatchListing,
    payload::{Occupant, Pace, Start},
};
use carom_protocol::{self as wire, new_seat};
use carom_referee::config_of;
use carom_rules::SeatSet;
use carom_store::{CreationOutcome, MatchFacts, MatchKey, NewMatch, limits::MAX_OPEN_SLOW_MATCHES};
use prost::Message;
use uuid::Uuid;

use crate::{clocks::check_pace, engine_version, error::LobbyError, lobby::Lobby, new_match};

impl Lobby {
    /// Makes a match that the studio's backend asks for, and gives its id. If `key` has made a match
    /// already, this gives that match's id.
    pub async fn make_match(
        &self,
        asked: wire::NewMatch,
        key: Option<MatchKey>,
    ) -> Result<Uuid, LobbyError> {
        let making = async {
            let pace = check_pace(asked.pace.as_deref())?;
            let facts = self.facts_for_match(&players_of(&asked), pace).await?;
            let ruleset = self.rulesets.with_name_or_hash(&facts, &asked.ruleset).await?;
            let new = new_match::prepare(self, &ruleset, asked, facts.engine_version).await?;
            self.create(&facts, NewMatch { key: key.clone(), ..new }).await
        };
        match (making.await, &key) {
            (Err(error @ LobbyError::Store(_)), _) => Err(error),
            // A ban, a new ruleset or a full node must not hide a match that was made.
            (Err(error), Some(key)) => match self.store.match_with_key(key).await? {
                Some(CreationOutcome::Made(match_id)) => Ok(match_id),
                _ => Err(error),
            },
            (made, _) => made,
        }
    }

    /// A match's row, start entry and players' names.
    pub async fn listing(&self, match_id: Uuid) -> Result<MatchListing, LobbyError> {
        let listing = self.store.match_listings(&[match_id]).await?.pop();
        listing.ok_or(LobbyError::NoSuchMatch(match_id))
    }

    /// A pace that cannot be played is refused here, before the request has cost anything. A slow match
    /// needs no room on the node, since it is made parked.
    pub(crate) async fn facts_for_match(
        &self,
        players: &[Uuid],
        pace: Pace,
    ) -> Result<MatchFacts, LobbyError> {
        if pace == Pace::Live && !self.node.has_room() {
            self.node.report_full();
            return Err(LobbyError::NodeFull);
        }
        let facts = self.store.match_facts(players).await?;
        engine_version::check_pace(facts.engine_version, pace)?;
        Ok(facts)
    }

    /// Refuses a player early. The limit itself is kept by the statement that stores a match.
    pub(crate) async fn check_room_for_slow_match(
        &self,
        player_id: Uuid,
    ) -> Result<(), LobbyError> {
        if self.store.count_open_slow_matches(player_id).await? >= MAX_OPEN_SLOW_MATCHES {
            return Err(LobbyError::TooManyMatches(player_id));
        }
        Ok(())
    }

    /// Checks a match's players, and stores it. Every match comes through here, apart from those that
    /// must take tickets, change a lobby or close a proposal in the same commit.
    pub(crate) async fn create(
        &self,
        facts: &MatchFacts,
        new: NewMatch,
    ) -> Result<Uuid, LobbyError> {
        let mut busy = None;
        for player_id in new.start.seats.iter().filter_map(Occupant::player) {
            if let Some(match_id) = Auth::unbanned(&facts.players, player_id)?.live_match
                && new.start.pace() == Pace::Live
            {
                busy = Some(LobbyError::PlayerBusy { player_id, match_id });
            }
        }
        // With a key, a busy player is no error yet: their match may be the one that this key made.
        if new.key.is_none()
            && let Some(busy) = busy
        {
            return Err(busy);
        }
        match self.store.create_match(&new).await? {
            CreationOutcome::Made(match_id) => {
                tracing::info!(%match_id, "match made");
                Ok(match_id)
            }
            CreationOutcome::KeyReused => Err(LobbyError::KeyReused),
            CreationOutcome::PlayerBusy => Err(busy.unwrap_or(LobbyError::SomePlayerBusy)),
            CreationOutcome::TooManyMatches { player_id } => {
                Err(LobbyError::TooManyMatches(player_id))
            }
        }
    }

    pub(crate) async fn stored_start(&self, match_id: Uuid) -> Result<Start, LobbyError> {
        start_of(&self.listing(match_id).await?)
    }
}

/// An id that is not a UUID is left out here, and refused when the match is checked.
fn players_of(asked: &wire::NewMatch) -> Vec<Uuid> {
    let player = |seat: &wire::NewSeat| match &seat.occupant {
        Some(new_seat::Occupant::PlayerId(id)) => id.parse().ok(),
        _ => None,
    };
    asked.seats.iter().take(wire::Placings::MAX).filter_map(player).collect()
}

/// The listing's start entry, decoded.
pub fn start_of(listing: &MatchListing) -> Result<Start, LobbyError> {
    match Start::decode(&listing.start[..]) {
        Ok(start) if SeatSet::of_match(start.seats.len()).is_some() => Ok(start),
        _ => Err(LobbyError::DamagedLog(listing.summary.match_id)),
    }
}

pub(crate) fn started(match_id: Uuid) -> wire::MatchStarted {
    wire::MatchStarted { match_id: match_id.to_string(), ..Default::default() }
}

/// The frame that tells a player of a match whose id they do not know yet.
pub(crate) fn paired(match_id: Uuid, start: &Start, seat: u32) -> wire::Paired {
    wire::Paired { match_id: match_id.to_string(), seat, config: Some(config_of(start)) }
}
