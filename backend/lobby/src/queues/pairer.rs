//! The task that pairs the queues in which this node has a player waiting.

use std::{collections::HashMap, sync::Arc};

use carom_protocol as wire;
use carom_rules::Ruleset;
use carom_store::{Entrant, PairedMatch};
use futures_util::future::try_join_all;
use tokio::time::Instant;
use uuid::Uuid;

use crate::{
    decks,
    error::LobbyError,
    limits::{
        MATCHES_PER_INSERT, MAX_GROUPS_PER_PASS, MAX_TICKETS_PER_PASS, PASS_BUDGET, PASS_HOLD_MS,
        PASS_REST_MS, QUEUE_TICK,
    },
    lobby::Lobby,
    new_match,
    settings::QueueSettings,
    waiting_seat::WaitingSeat,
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
    let passed = pass(lobby, name, now).await;
    lobby.store.end_pass(name, lobby.node.id(), PASS_REST_MS).await?;
    passed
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
    for groups in groups.chunks(MATCHES_PER_INSERT) {
        pairing.make_matches(groups, began + PASS_BUDGET).await?;
    }
    Ok(())
}

/// What the matches of one pass have in common.
#[derive(Clone, Copy)]
struct Pairing<'a> {
    lobby: &'a Lobby,
    name: &'a str,
    queue: &'a QueueSettings,
    ruleset: &'a Arc<Ruleset>,
    engine_version: u32,
}

impl Pairing<'_> {
    /// Stores, in one statement, a match for each of the groups that it gets to before `deadline`.
    async fn make_matches(
        self,
        groups: &[Vec<Entrant>],
        deadline: Instant,
    ) -> Result<(), LobbyError> {
        let Self { lobby, name, .. } = self;
        let (mut matches, mut barred) = (Vec::new(), Vec::new());
        for group in groups {
            if Instant::now() >= deadline {
                break;
            }
            let seats = group.iter().map(async |it| self.still_allowed(it).await.ok_or(it));
            match try_join_all(seats).await {
                Ok(seats) => match self.prepare(group, seats).await {
                    Ok(paired) => matches.push(paired),
                    Err(error) => tracing::warn!(queue = name, %error, "cannot make a match"),
                },
                Err(entrant) => barred.push((entrant.player_id, entrant.ticket_id)),
            }
            // A pass prepares up to a thousand matches, and other tasks must get their turn.
            tokio::task::yield_now().await;
        }
        if !matches.is_empty() {
            self.store(&matches).await;
        }
        if !barred.is_empty() {
            // Each of these clients reconnects, and is then told what is wrong.
            lobby.store.park_tickets(&barred).await?;
        }
        Ok(())
    }

    /// A match for two entrants, or for one and a bot.
    async fn prepare(
        self,
        group: &[Entrant],
        mut seats: Vec<wire::NewSeat>,
    ) -> Result<PairedMatch, LobbyError> {
        let Self { lobby, name, queue, ruleset, engine_version } = self;
        seats.resize(2, decks::bot_seat(queue.bot_name()));
        new_match::draw_for_seats(&mut seats);
        let asked = wire::NewMatch {
            seats,
            clocks: Some(queue.clocks),
            allow_spectators: queue.allow_spectators,
            ..wire::NewMatch::default()
        };
        let mut new = new_match::prepare(lobby, ruleset, asked, engine_version).await?;
        name.clone_into(&mut new.start.queue);
        let tickets = group.iter().map(|entrant| (entrant.player_id, entrant.ticket_id)).collect();
        Ok(PairedMatch { new, tickets })
    }

    /// Players who wait on this node are told at once. Other nodes find their own by watching.
    async fn store(self, matches: &[PairedMatch]) {
        let Self { lobby, name, .. } = self;
        let mut failures = Vec::new();
        for (paired, outcome) in
            matches.iter().zip(lobby.store.create_paired_matches(matches).await)
        {
            match outcome {
                Ok(true) => {
                    tracing::info!(match_id = %paired.new.match_id, queue = name, "match made");
                    lobby.waiters.notify(paired.tickets.iter().map(|&(_, ticket_id)| ticket_id));
                }
                Ok(false) => {}
                Err(error) => failures.push(error),
            }
        }
        if let Some(error) = failures.first() {
            tracing::warn!(queue = name, %error, matches = failures.len(), "cannot make a match");
        }
    }

    /// The entrant's seat, if it is still allowed: another version of the ruleset may have been
    /// published during the wait.
    async fn still_allowed(self, entrant: &Entrant) -> Option<wire::NewSeat> {
        let WaitingSeat { seat, level } = WaitingSeat::decode(&entrant.seat)?;
        decks::check_client(self.ruleset, level, entrant.build).ok()?;
        self.lobby.rulesets.check_player_deck(self.ruleset, seat.deck.as_ref()?).await.ok()?;
        Some(seat)
    }
}
