//! The task that pairs the queues in which this node has a player waiting.

use std::{collections::HashMap, sync::Arc};

use carom_matchmaker::fill_tables;
use carom_protocol as wire;
use carom_rules::Ruleset;
use carom_store::{Entrant, PairedMatch};
use futures_util::future::try_join_all;
use tokio::time::Instant;
use uuid::Uuid;

use super::seating::Seating;
use crate::{
    decks,
    error::LobbyError,
    limits::{
        MATCHES_PER_INSERT, MAX_GROUPS_PER_PASS, MAX_TICKETS_PER_PASS, PASS_BUDGET, PASS_HOLD_MS,
        PASS_REST_MS, QUEUE_TICK, TICKETS_PER_BATCH,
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
    if waiting.is_empty() {
        return Ok(());
    }
    let ruleset = lobby.rulesets.named(queue.ruleset_name(name)).await?;
    let seating = Seating::of(name, &queue, &ruleset);
    // The game may have been published again with other seats. Each client that no longer has room
    // reconnects, and is then told what is wrong.
    let room = seating.as_ref().map_or(0, Seating::largest_team);
    let misfits: Vec<_> = (waiting.iter())
        .filter(|row| row.ticket.party.map_or(1, |party| party.size) > room)
        .map(|row| (Uuid::from_u128(row.ticket.player), row.ticket_id))
        .collect();
    for misfits in misfits.chunks(TICKETS_PER_BATCH) {
        lobby.store.park_tickets(misfits).await?;
    }
    let seating = seating?;

    let (ticket_ids, tickets): (Vec<Uuid>, Vec<_>) =
        waiting.into_iter().map(|row| (row.ticket_id, row.ticket)).unzip();
    let mut tables = fill_tables(&queue.pairing, seating.team_sizes(), &tickets, now);
    tables.truncate(MAX_GROUPS_PER_PASS);
    if tables.is_empty() {
        return Ok(());
    }

    let seated = tables.iter().flat_map(|table| table.teams.iter().flatten());
    let players: Vec<Uuid> = seated.map(|&index| Uuid::from_u128(tickets[index].player)).collect();
    let entrants = lobby.store.entrants(&players).await?;
    let mut entrants: HashMap<Uuid, Entrant> =
        entrants.into_iter().map(|entrant| (entrant.ticket_id, entrant)).collect();
    let mut team_of = |indexes: &Vec<usize>| -> Option<Vec<Entrant>> {
        indexes.iter().map(|&index| entrants.remove(&ticket_ids[index])).collect()
    };
    let tables: Vec<Teams> =
        tables.iter().filter_map(|table| table.teams.iter().map(&mut team_of).collect()).collect();

    let engine_version = lobby.store.engine_version().await?;
    let pairing = Pairing {
        lobby,
        name,
        queue: &queue,
        ruleset: &ruleset,
        seating: &seating,
        engine_version,
    };
    for tables in tables.chunks(MATCHES_PER_INSERT) {
        pairing.make_matches(tables, began + PASS_BUDGET).await?;
    }
    Ok(())
}

/// The players of each team of one match.
type Teams = Vec<Vec<Entrant>>;

/// What the matches of one pass have in common.
#[derive(Clone, Copy)]
struct Pairing<'a> {
    lobby: &'a Lobby,
    name: &'a str,
    queue: &'a QueueSettings,
    ruleset: &'a Arc<Ruleset>,
    seating: &'a Seating,
    engine_version: u32,
}

impl Pairing<'_> {
    /// Stores, in one statement, a match for each of the tables that it gets to before `deadline`.
    async fn make_matches(self, tables: &[Teams], deadline: Instant) -> Result<(), LobbyError> {
        let Self { lobby, name, .. } = self;
        let (mut matches, mut barred) = (Vec::new(), Vec::new());
        for teams in tables {
            if Instant::now() >= deadline {
                break;
            }
            let seats =
                teams.iter().flatten().map(async |it| self.still_allowed(it).await.ok_or(it));
            match try_join_all(seats).await {
                Ok(seats) => match self.prepare(teams, seats).await {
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

    /// A match for these teams, whose players have these `seats`, one team after another.
    async fn prepare(
        self,
        teams: &Teams,
        seats: Vec<wire::NewSeat>,
    ) -> Result<PairedMatch, LobbyError> {
        let Self { lobby, name, queue, ruleset, seating, engine_version } = self;
        let mut seats = seats.into_iter();
        let by_team = teams.iter().map(|team| seats.by_ref().take(team.len()).collect()).collect();
        let asked = wire::NewMatch {
            seats: seating.draw(by_team, &decks::bot_seat(queue.bot_name())),
            on_leave: queue.on_leave.clone(),
            clocks: Some(queue.clocks),
            allow_spectators: queue.allow_spectators,
            ..wire::NewMatch::default()
        };
        let mut new = new_match::prepare(lobby, ruleset, asked, engine_version).await?;
        name.clone_into(&mut new.start.queue);
        let tickets = teams.iter().flatten().map(|it| (it.player_id, it.ticket_id)).collect();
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
        decks::check_client(self.ruleset, carom_log::payload::Pace::Live, level, entrant.build)
            .ok()?;
        self.lobby.rulesets.check_player_deck(self.ruleset, seat.deck.as_ref()?).await.ok()?;
        Some(seat)
    }
}
