//! A queue's stored tickets as a pass sees them, whichever pace's table they are in.

use carom_log::payload::Pace;
use carom_matchmaker::{KeptApart, Ticket};
use carom_store::{BatchResult, Entrant, PairableTicket, PairedMatch, Store, StoreError};
use uuid::Uuid;

use crate::limits::{
    MATCHES_PER_INSERT, MAX_SLOW_TICKETS_PER_PASS, MAX_TICKETS_PER_PASS, SLOW_MATCHES_PER_COMMIT,
    TICKETS_PER_BATCH,
};

#[derive(Clone, Copy)]
pub(super) struct Tickets<'a> {
    pub store: &'a Store,
    pub queue: &'a str,
    pub pace: Pace,
}

impl Tickets<'_> {
    pub async fn pairable(self) -> Result<Vec<PairableTicket>, StoreError> {
        let Self { store, queue, pace } = self;
        match pace {
            Pace::Live => store.pairable_tickets(queue, MAX_TICKETS_PER_PASS).await,
            Pace::Slow => store.pairable_slow_tickets(queue, MAX_SLOW_TICKETS_PER_PASS).await,
        }
    }

    /// A player can join a slow queue again as soon as they are paired. In a quiet one, two such
    /// players would get nothing but each other.
    pub async fn kept_apart(self, tickets: &[Ticket]) -> Result<KeptApart, StoreError> {
        if self.pace == Pace::Live || tickets.len() < 2 {
            return Ok(KeptApart::default());
        }
        let players: Vec<_> = tickets.iter().map(|ticket| Uuid::from_u128(ticket.player)).collect();
        self.store.playing_together(self.queue, &players).await
    }

    pub async fn entrants(self, players: &[Uuid]) -> Result<Vec<Entrant>, StoreError> {
        match self.pace {
            Pace::Live => self.store.entrants(players).await,
            Pace::Slow => self.store.slow_entrants(self.queue, players).await,
        }
    }

    /// Takes out of pairing tickets that the game no longer allows, each given by its player's id and
    /// its own. A live client reconnects, a slow one joins again, and either is then told what is wrong.
    pub async fn set_aside(self, tickets: &[(Uuid, Uuid)]) -> Result<(), StoreError> {
        for tickets in tickets.chunks(TICKETS_PER_BATCH) {
            match self.pace {
                Pace::Live => self.store.park_tickets(tickets).await?,
                Pace::Slow => self.store.drop_slow_tickets(tickets).await?,
            }
        }
        Ok(())
    }

    pub fn matches_per_commit(self) -> usize {
        match self.pace {
            Pace::Live => MATCHES_PER_INSERT,
            Pace::Slow => SLOW_MATCHES_PER_COMMIT,
        }
    }

    /// Makes the matches whose tickets all still wait, and says of each whether it did.
    pub async fn seat(self, matches: &[PairedMatch]) -> Vec<BatchResult<bool>> {
        match self.pace {
            Pace::Live => self.store.create_paired_matches(matches).await,
            Pace::Slow => self.store.create_paired_slow_matches(matches).await,
        }
    }
}
