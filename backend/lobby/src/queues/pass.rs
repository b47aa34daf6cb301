//! One pass over a queue of either pace: from its tickets to stored matches.

use std::collections::HashMap;

use carom_log::payload::Pace;
use carom_matchmaker::fill_tables_apart;
use carom_protocol as wire;
use carom_store::{Entrant, PairedMatch};
use futures_util::future::try_join_all;
use tokio::time::Instant;
use uuid::Uuid;

use super::{fit::Fit, seating::Seating, tickets::Tickets};
use crate::{
    decks,
    error::LobbyError,
    game::Game,
    limits::{MAX_GROUPS_PER_PASS, PASS_BUDGET},
    lobby::Lobby,
    new_match,
    settings::QueueSettings,
    waiting_seat::WaitingSeat,
};

/// Gives the number of matches that it has made. `now` is Postgres's time.
pub(super) async fn pass(lobby: &Lobby, name: &str, now: i64) -> Result<usize, LobbyError> {
    let began = Instant::now();
    let queue = lobby.queue(name).await?;
    let stored = Tickets { store: &lobby.store, queue: name, pace: queue.pace() };
    let waiting = stored.pairable().await?;
    if waiting.is_empty() {
        return Ok(0);
    }
    let ruleset = lobby.rulesets.named(queue.ruleset_name(name)).await?;
    let fit = Fit::of(name, &queue, ruleset);
    // The game may have been published again with other seats or formats. If they do not suit the queue
    // at all, a live client is told so. A slow ticket has nobody to tell, and waits for the operator.
    let room = match &fit {
        Ok(fit) => fit.seating.largest_team(),
        Err(_) if queue.pace() == Pace::Slow => usize::MAX,
        Err(_) => 0,
    };
    let misfits: Vec<_> = (waiting.iter())
        .filter(|row| row.ticket.party.map_or(1, |party| party.size) > room)
        .map(|row| (Uuid::from_u128(row.ticket.player), row.ticket_id))
        .collect();
    stored.set_aside(&misfits).await?;
    let Fit { game, seating } = fit?;

    let (ticket_ids, tickets): (Vec<Uuid>, Vec<_>) =
        waiting.into_iter().map(|row| (row.ticket_id, row.ticket)).unzip();
    let apart = stored.kept_apart(&tickets).await?;
    let mut tables =
        fill_tables_apart(&queue.policy(), seating.team_sizes(), &tickets, &apart, now);
    tables.truncate(MAX_GROUPS_PER_PASS);
    if tables.is_empty() {
        return Ok(0);
    }

    let seated = tables.iter().flat_map(|table| table.teams.iter().flatten());
    let players: Vec<Uuid> = seated.map(|&index| Uuid::from_u128(tickets[index].player)).collect();
    let entrants = stored.entrants(&players).await?;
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
        stored,
        queue: &queue,
        game: &game,
        seating: &seating,
        engine_version,
    };
    let mut made = 0;
    for tables in tables.chunks(stored.matches_per_commit()) {
        made += pairing.make_matches(tables, began + PASS_BUDGET).await?;
    }
    Ok(made)
}

/// The players of each team of one match.
type Teams = Vec<Vec<Entrant>>;

/// What the matches of one pass have in common.
#[derive(Clone, Copy)]
struct Pairing<'a> {
    lobby: &'a Lobby,
    name: &'a str,
    stored: Tickets<'a>,
    queue: &'a QueueSettings,
    game: &'a Game,
    seating: &'a Seating,
    engine_version: u32,
}

impl Pairing<'_> {
    /// Stores, in one commit, a match for each of the tables that it gets to before `deadline`, and
    /// says how many.
    async fn make_matches(self, tables: &[Teams], deadline: Instant) -> Result<usize, LobbyError> {
        let name = self.name;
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
        let made = if matches.is_empty() { 0 } else { self.store(&matches).await };
        self.stored.set_aside(&barred).await?;
        Ok(made)
    }

    /// A match for these teams, whose players have these `seats`, one team after another.
    async fn prepare(
        self,
        teams: &Teams,
        seats: Vec<wire::NewSeat>,
    ) -> Result<PairedMatch, LobbyError> {
        let Self { lobby, name, queue, game, seating, engine_version, .. } = self;
        let mut seats = seats.into_iter();
        let by_team = teams.iter().map(|team| seats.by_ref().take(team.len()).collect()).collect();
        let asked = wire::NewMatch {
            seats: seating.draw(by_team, &decks::bot_seat(queue.bot_name())),
            on_leave: queue.on_leave.clone(),
            clocks: Some(queue.clocks),
            pace: Some(queue.pace().name().to_owned()),
            allow_spectators: queue.allow_spectators,
            format: game.format_name(),
            ..wire::NewMatch::default()
        };
        let mut new = new_match::prepare(lobby, &game.ruleset, asked, engine_version).await?;
        name.clone_into(&mut new.start.queue);
        let tickets = teams.iter().flatten().map(|it| (it.player_id, it.ticket_id)).collect();
        Ok(PairedMatch { new, tickets })
    }

    /// Players who wait on this node are told at once. Other nodes find their own by watching.
    async fn store(self, matches: &[PairedMatch]) -> usize {
        let Self { lobby, name, .. } = self;
        let (mut made, mut failures) = (0, Vec::new());
        for (paired, outcome) in matches.iter().zip(self.stored.seat(matches).await) {
            match outcome {
                Ok(true) => {
                    made += 1;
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
        made
    }

    /// The entrant's seat, if it is still allowed: another version of the ruleset may have been
    /// published during the wait.
    async fn still_allowed(self, entrant: &Entrant) -> Option<wire::NewSeat> {
        let WaitingSeat { seat, level } = WaitingSeat::decode(&entrant.seat)?;
        decks::check_client(&self.game.ruleset, self.queue.pace(), level, entrant.build).ok()?;
        self.lobby.rulesets.check_player_deck(self.game, seat.deck.as_ref()?).await.ok()?;
        Some(seat)
    }
}
