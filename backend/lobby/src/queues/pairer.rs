//! The task that pairs the queues in which this node has a player waiting.

use std::{collections::HashMap, future::ready, sync::Arc};

use carom_protocol as wire;
use carom_rules::Ruleset;
use carom_store::Entrant;
use futures_util::{StreamExt, stream};
use prost::Message;
use tokio::time::Instant;
use uuid::Uuid;

use crate::{
    decks,
    error::LobbyError,
    limits::{
        MAX_GROUPS_PER_PASS, MAX_TICKETS_PER_PASS, PARALLEL_PAIRINGS, PASS_BUDGET, PASS_HOLD_MS,
        PASS_REST_MS, QUEUE_TICK,
    },
    lobby::Lobby,
    new_match,
    settings::QueueSettings,
};

impl Lobby {
    /// It never ends.
    pub async fn pair_queues(self: Arc<Self>) {
        loop {
            tokio::time::sleep(QUEUE_TICK).await;
            for name in self.waiters.queues() {
                // On a full node, a new match would compete for room with those that wait to be adopted.
                if self.node.has_room()
                    && let Err(error) = pass_if_free(&self, &name).await
                {
                    tracing::warn!(queue = name, %error, "cannot pair the queue");
                }
            }
        }
    }
}

/// Runs one pass over the queue, unless another node is running one or has just done so.
async fn pass_if_free(lobby: &Lobby, name: &str) -> Result<(), LobbyError> {
    let Some(now) = lobby.store.begin_pass(name, lobby.node.id(), PASS_HOLD_MS).await? else {
        return Ok(());
    };
    pass(lobby, name, now).await?;
    Ok(lobby.store.end_pass(name, lobby.node.id(), PASS_REST_MS).await?)
}

async fn pass(lobby: &Lobby, name: &str, now: i64) -> Result<(), LobbyError> {
    let began = Instant::now();
    let queue = lobby.queue(name).await?;
    let waiting = lobby.store.pairable_tickets(name, MAX_TICKETS_PER_PASS).await?;
    let (ticket_ids, tickets): (Vec<Uuid>, Vec<_>) =
        waiting.into_iter().map(|row| (row.ticket_id, row.ticket)).unzip();
    // The rest of the pass is not needed: a player whose link is too slow is told by their own socket,
    // and the table's key allows no player two tickets.
    let carom_matchmaker::Pass { pairs, bots, .. } =
        carom_matchmaker::pair(&queue.pairing, &tickets, now);
    let alone = bots.into_iter().map(|index| vec![index]);
    let groups: Vec<Vec<usize>> =
        pairs.into_iter().map(Vec::from).chain(alone).take(MAX_GROUPS_PER_PASS).collect();
    if groups.is_empty() {
        return Ok(());
    }

    let ruleset = lobby.rulesets.named(queue.ruleset_name(name)).await?;
    let players: Vec<Uuid> =
        groups.iter().flatten().map(|&index| Uuid::from_u128(tickets[index].player)).collect();
    let entrants = lobby.store.entrants(&players).await?;
    let mut entrants: HashMap<Uuid, Entrant> =
        entrants.into_iter().map(|entrant| (entrant.ticket_id, entrant)).collect();
    let groups: Vec<Vec<Entrant>> = groups
        .iter()
        .filter_map(|group| {
            group.iter().map(|&index| entrants.remove(&ticket_ids[index])).collect()
        })
        .collect();

    let engine_version = lobby.store.engine_version().await?;
    let pairing = Pairing { lobby, name, queue: &queue, ruleset: &ruleset, engine_version };
    stream::iter(groups)
        .take_while(|_| ready(began.elapsed() < PASS_BUDGET))
        .for_each_concurrent(PARALLEL_PAIRINGS, |group| async move {
            if let Err(error) = pairing.make_match(group).await {
                tracing::warn!(queue = name, %error, "cannot make a match");
            }
        })
        .await;
    Ok(())
}

/// What the matches of one pass have in common.
#[derive(Clone, Copy)]
struct Pairing<'a> {
    lobby: &'a Lobby,
    name: &'a str,
    queue: &'a QueueSettings,
    ruleset: &'a Ruleset,
    engine_version: u32,
}

impl Pairing<'_> {
    /// Makes a match for two entrants, or for one and a bot.
    async fn make_match(self, group: Vec<Entrant>) -> Result<(), LobbyError> {
        let Self { lobby, name, queue, ruleset, engine_version } = self;
        let mut seats = Vec::new();
        for entrant in &group {
            let Some(seat) = self.still_allowed(entrant) else {
                // The entrant's client reconnects, and is then told what is wrong.
                return Ok(lobby.store.park_ticket(entrant.player_id, entrant.ticket_id).await?);
            };
            seats.push(seat);
        }
        seats.resize(2, decks::bot_seat(queue.bot_name()));
        new_match::draw_for_seats(&mut seats);
        let asked = wire::NewMatch {
            seats,
            clocks: Some(queue.clocks),
            allow_spectators: queue.allow_spectators,
            ..wire::NewMatch::default()
        };
        let mut new = new_match::prepare(ruleset, asked, engine_version, lobby.node.now())?;
        name.clone_into(&mut new.start.queue);
        let ticket_ids: Vec<Uuid> = group.iter().map(|entrant| entrant.ticket_id).collect();
        if lobby.store.create_paired_match(&new, &ticket_ids).await? {
            tracing::info!(match_id = %new.match_id, queue = name, "match made");
        }
        Ok(())
    }

    /// The entrant's seat, if it is still allowed: another version of the ruleset may have been
    /// published during the wait.
    fn still_allowed(self, entrant: &Entrant) -> Option<wire::NewSeat> {
        let seat = wire::NewSeat::decode(&entrant.seat[..]).ok()?;
        decks::check_build(self.ruleset, entrant.build).ok()?;
        self.ruleset.check_player_deck(seat.deck.as_ref()?).ok()?;
        Some(seat)
    }
}
