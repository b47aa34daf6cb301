//! Taking and giving up a place in a slow queue.

use carom_log::payload::Pace;
use carom_matchmaker::Place;
use carom_protocol::{self as wire, Level};
use carom_store::NewSlowTicket;
use carom_system::random;
use uuid::Uuid;

use super::{fit::Fit, party};
use crate::{
    decks, error::LobbyError, limits::SLOW_TICKET_LIFETIME_MS, lobby::Lobby,
    settings::QueueSettings, waiting_seat::WaitingSeat,
};

impl Lobby {
    /// Checks the player and stores their ticket. One who waits there already keeps their place.
    pub async fn join_slow_queue(
        &self,
        player_id: Uuid,
        level: Level,
        place: Place,
        name: &str,
        asked: wire::JoinQueue,
    ) -> Result<wire::Ticket, LobbyError> {
        let wire::JoinQueue { deck, build, loadout, party, party_size } = asked;
        let queue = self.slow_queue(name).await?;
        let facts = self.facts_for_match(&[], Pace::Slow).await?;
        let ruleset = self.rulesets.named_in(&facts, queue.ruleset_name(name)).await?;
        decks::check_client(&ruleset, Pace::Slow, level, build)?;
        let party = party::party_of(&party, party_size)?;
        let Fit { game, seating } = Fit::of(name, &queue, ruleset)?;
        if let Some(party) = &party {
            party::check_room(party, &seating)?;
        }
        queue.check_loadout_is_given(&loadout)?;
        let seat = decks::player_seat(self, &game, player_id, deck, &loadout).await?;
        self.check_room_for_slow_match(player_id).await?;
        let ticket = NewSlowTicket {
            player_id,
            ticket_id: random::id(),
            queue: name.to_owned(),
            lifetime_ms: SLOW_TICKET_LIFETIME_MS,
            place,
            party,
            build,
            seat: WaitingSeat { seat, level }.encode(),
        };
        let wait = self.store.join_slow_queue(&ticket).await?.ok_or(LobbyError::PlayerBarred)?;
        Ok(wire::Ticket {
            queue: ticket.queue,
            queued_at: wait.queued_at,
            expires_at: wait.expires_at,
        })
    }

    /// Once this has succeeded, no match can come of the player's ticket, if they had one.
    pub async fn leave_slow_queue(&self, player_id: Uuid, name: &str) -> Result<(), LobbyError> {
        self.slow_queue(name).await?;
        match self.store.leave_slow_queue(player_id, name).await? {
            Some(match_id) => Err(LobbyError::AlreadyPaired(match_id)),
            None => Ok(()),
        }
    }

    async fn slow_queue(&self, name: &str) -> Result<QueueSettings, LobbyError> {
        let queue = self.queue(name).await?;
        match queue.pace() {
            Pace::Slow => Ok(queue),
            Pace::Live => Err(LobbyError::QueueIsLive(name.to_owned())),
        }
    }
}
