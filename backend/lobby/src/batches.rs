//! All that a queue's socket asks of the database. Each call shares its statement with the calls of
//! other sockets, so a crowd costs no more round trips than one player does.

use std::{collections::HashMap, sync::Arc};

use carom_log::MatchListing;
use carom_store::{
    BatchResult, Batcher, NewTicket, NoShowMatch, Store, StoreError, TicketHandle, TicketStatus,
};
use uuid::Uuid;

use crate::{
    limits::{BUSY_RETRIES, QUEUE_TICK, RETURN_WITHIN_MS, TICKETS_PER_BATCH},
    offers::{self, Offer},
    rulesets::Rulesets,
    settings::Queues,
};

/// A change to a socket's ticket.
#[derive(Clone)]
pub(crate) enum TicketWrite {
    Enqueue(Arc<NewTicket>),
    SetRtt { rtt_ms: u32 },
    Leave,
    Park,
}

type Games = (Arc<Rulesets>, Option<Arc<Queues>>);

pub(crate) struct Batches {
    store: Store,
    games: Games,
    statuses: Batcher<TicketHandle, TicketStatus>,
    listings: Batcher<Uuid, Option<MatchListing>>,
    offers: Batcher<String, Offer>,
    no_shows: Batcher<(Uuid, String), Option<NoShowMatch>>,
    missing_members: Batcher<Uuid, u32>,
    engine_versions: Batcher<(), u32>,
    /// All writes share one line, so that parking a ticket cannot overtake storing it.
    writes: Batcher<(TicketHandle, TicketWrite), Option<i64>>,
}

impl Batches {
    pub fn new(store: Store, rulesets: Arc<Rulesets>, queues: Option<Arc<Queues>>) -> Self {
        Self {
            store,
            games: (rulesets, queues),
            statuses: Batcher::new(TICKETS_PER_BATCH),
            listings: Batcher::new(TICKETS_PER_BATCH),
            offers: Batcher::new(TICKETS_PER_BATCH),
            no_shows: Batcher::new(TICKETS_PER_BATCH),
            missing_members: Batcher::new(TICKETS_PER_BATCH),
            engine_versions: Batcher::new(TICKETS_PER_BATCH),
            writes: Batcher::keyed(TICKETS_PER_BATCH, |(handle, _)| Some(handle.player_id)),
        }
    }

    pub async fn status(&self, handle: TicketHandle) -> BatchResult<TicketStatus> {
        let read = |store: Store, all: Vec<_>| async move { store.ticket_statuses(&all).await };
        patiently(|| self.statuses.call(&self.store, handle, read)).await
    }

    pub async fn listing(&self, match_id: Uuid) -> BatchResult<Option<MatchListing>> {
        patiently(|| self.listings.call(&self.store, match_id, read_listings)).await
    }

    pub async fn offer(&self, queue: &str) -> BatchResult<Offer> {
        patiently(|| self.offers.call(&self.games, queue.to_owned(), read_offers)).await
    }

    /// The player's last match, if it came from this queue and a no-show has just voided it.
    pub async fn no_show(&self, player_id: Uuid, queue: &str) -> BatchResult<Option<NoShowMatch>> {
        let read = |store: Store, all: Vec<_>| async move {
            store.recent_no_shows(&all, RETURN_WITHIN_MS).await
        };
        patiently(|| self.no_shows.call(&self.store, (player_id, queue.to_owned()), read)).await
    }

    /// How many members the player's party still lacks.
    pub async fn missing_members(&self, player_id: Uuid) -> BatchResult<u32> {
        let read = |store: Store, all: Vec<_>| async move { store.missing_members(&all).await };
        patiently(|| self.missing_members.call(&self.store, player_id, read)).await
    }

    pub async fn engine_version(&self) -> BatchResult<u32> {
        let read = |store: Store, all: Vec<()>| async move {
            Ok(vec![store.engine_version().await?; all.len()])
        };
        patiently(|| self.engine_versions.call(&self.store, (), read)).await
    }

    /// For `Enqueue`, this gives what [`Store::enqueue`] does.
    pub async fn write(
        &self,
        handle: TicketHandle,
        write: TicketWrite,
    ) -> BatchResult<Option<i64>> {
        patiently(|| self.writes.call(&self.store, (handle, write.clone()), write_tickets)).await
    }
}

/// Asks again while the pool is too busy to take the call.
async fn patiently<A, F: Future<Output = BatchResult<A>>>(call: impl Fn() -> F) -> BatchResult<A> {
    for _ in 0..BUSY_RETRIES {
        match call().await {
            Err(error) if matches!(*error, StoreError::PoolBusy) => {}
            answer => return answer,
        }
        tokio::time::sleep(QUEUE_TICK).await;
    }
    call().await
}

async fn read_listings(
    store: Store,
    match_ids: Vec<Uuid>,
) -> Result<Vec<Option<MatchListing>>, StoreError> {
    let found = store.match_listings(&match_ids).await?.into_iter();
    let found: HashMap<Uuid, _> =
        found.map(|listing| (listing.summary.match_id, listing)).collect();
    Ok(match_ids.iter().map(|match_id| found.get(match_id).cloned()).collect())
}

async fn read_offers(
    (rulesets, configured): Games,
    names: Vec<String>,
) -> Result<Vec<Offer>, StoreError> {
    let queues = offers::queues(&rulesets, configured).await?;
    let mut offers = HashMap::new();
    for name in &names {
        if !offers.contains_key(name) {
            offers.insert(name, Offer::of(name, &queues, &rulesets).await);
        }
    }
    Ok(names.iter().map(|name| offers[name].clone()).collect())
}

/// Each kind of write has a statement. If one fails, the others may be sent again, which is harmless.
async fn write_tickets(
    store: Store,
    writes: Vec<(TicketHandle, TicketWrite)>,
) -> Result<Vec<Option<i64>>, StoreError> {
    let (mut new, mut rtts, mut left, mut parked) = (vec![], vec![], vec![], vec![]);
    for (handle, write) in &writes {
        match write {
            TicketWrite::Enqueue(ticket) => new.push((*handle, &**ticket)),
            TicketWrite::SetRtt { rtt_ms } => rtts.push((*handle, *rtt_ms)),
            TicketWrite::Leave => left.push(*handle),
            TicketWrite::Park => parked.push((handle.player_id, handle.ticket_id)),
        }
    }
    // Those who have gone come first, so that no newcomer is paired with one of them.
    if !left.is_empty() {
        store.leave_queues(&left).await?;
    }
    if !parked.is_empty() {
        store.park_tickets(&parked).await?;
    }
    if !rtts.is_empty() {
        store.set_ticket_rtts(&rtts).await?;
    }
    let mut waits_ms =
        if new.is_empty() { Vec::new() } else { store.enqueue(&new).await? }.into_iter();
    let answer = |(_, write): &(_, TicketWrite)| match write {
        TicketWrite::Enqueue(_) => waits_ms.next().flatten(),
        _ => None,
    };
    Ok(writes.iter().map(answer).collect())
}
