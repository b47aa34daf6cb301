//! Storing a new match, and reading back what was stored.

use carom_log::{
    MatchListing,
    payload::{Occupant, Start},
};
use carom_protocol as wire;
use carom_referee::config_of;
use carom_rules::{Ruleset, Seat};
use carom_store::{CreationOutcome, MatchKey, NewMatch};
use prost::Message;
use uuid::Uuid;

use crate::{error::LobbyError, lobby::Lobby, new_match};

impl Lobby {
    /// Makes a match that the studio's backend asks for, and gives its id. If `key` has made a match
    /// already, this gives that match's id.
    pub async fn make_match(
        &self,
        asked: wire::NewMatch,
        key: Option<MatchKey>,
    ) -> Result<Uuid, LobbyError> {
        // This comes before any check, since a ban or a new ruleset must not hide a match that was made.
        if let Some(key) = &key
            && let Some(CreationOutcome::Made(match_id)) = self.store.match_with_key(key).await?
        {
            return Ok(match_id);
        }
        let ruleset = self.rulesets.with_name_or_hash(&asked.ruleset).await?;
        self.create(&ruleset, asked, key).await
    }

    /// A match's row, start entry and players' names.
    pub async fn listing(&self, match_id: Uuid) -> Result<MatchListing, LobbyError> {
        let listing = self.store.match_listings(&[match_id]).await?.pop();
        listing.ok_or(LobbyError::NoSuchMatch(match_id))
    }

    /// Checks and stores a match. Every match comes through here, apart from those of queues, whose
    /// statement must also take their tickets.
    pub(crate) async fn create(
        &self,
        ruleset: &Ruleset,
        asked: wire::NewMatch,
        key: Option<MatchKey>,
    ) -> Result<Uuid, LobbyError> {
        let engine_version = self.store.engine_version().await?;
        let new = new_match::prepare(ruleset, asked, engine_version, self.node.now())?;
        let new = NewMatch { key, ..new };
        if !self.node.has_room() {
            self.node.report_full();
            return Err(LobbyError::NodeFull);
        }
        // A busy player is no error yet: their match may be the one that this key made.
        let mut busy = LobbyError::SomePlayerBusy;
        for player_id in new.start.seats.iter().filter_map(Occupant::player).collect::<Vec<_>>() {
            if let Some(match_id) = self.auth.find_unbanned_player(player_id).await?.live_match {
                busy = LobbyError::PlayerBusy { player_id, match_id };
            }
        }
        match self.store.create_match(&new).await? {
            CreationOutcome::Made(match_id) => {
                tracing::info!(%match_id, "match made");
                Ok(match_id)
            }
            CreationOutcome::KeyReused => Err(LobbyError::KeyReused),
            CreationOutcome::PlayerBusy => Err(busy),
        }
    }

    pub(crate) async fn stored_start(&self, match_id: Uuid) -> Result<Start, LobbyError> {
        start_of(&self.listing(match_id).await?)
    }
}

/// The listing's start entry, decoded.
pub fn start_of(listing: &MatchListing) -> Result<Start, LobbyError> {
    match Start::decode(&listing.start[..]) {
        Ok(start) if start.seats.len() == Seat::ALL.len() => Ok(start),
        _ => Err(LobbyError::DamagedLog(listing.summary.match_id)),
    }
}

/// The frame that tells a player of a match whose id they do not know yet.
pub(crate) fn paired(match_id: Uuid, start: &Start, seat: u32) -> wire::Paired {
    wire::Paired { match_id: match_id.to_string(), seat, config: Some(config_of(start)) }
}
