//! Queues over HTTP: a place in a slow one, who is best in one, and how many wait in each.

use std::{fmt, str::FromStr};

use actix_web::{
    HttpRequest,
    web::{self, Data},
};
use carom_lobby::{Lobby, Places};
use carom_log::payload::Pace;
use carom_protocol as wire;
use carom_store::{PlayerStanding, Store};
use uuid::Uuid;

use crate::{
    http::{Body, Page, Player, Reply, Staff, client_address, client_level},
    problem::Problem,
};

pub(super) async fn join(
    lobby: Data<Lobby>,
    places: Data<Places>,
    Player(bearer): Player,
    name: web::Path<String>,
    request: HttpRequest,
    Body(asked): Body<wire::JoinQueue>,
) -> Result<Reply<wire::Ticket>, Problem> {
    let place = client_address(&request).map(|address| places.of(address)).unwrap_or_default();
    let level = client_level(&request);
    Ok(Reply(lobby.join_slow_queue(bearer.player_id, level, place, &name, asked).await?))
}

pub(super) async fn leave(
    lobby: Data<Lobby>,
    Player(bearer): Player,
    name: web::Path<String>,
) -> Result<Reply<wire::Done>, Problem> {
    lobby.leave_slow_queue(bearer.player_id, &name).await?;
    Ok(Reply(wire::Done {}))
}

/// The last row of a page. It carries the rank, so that no page has to count the rows above it.
#[derive(Clone, Copy)]
struct Cursor {
    rank: u32,
    rating: f64,
    player_id: Uuid,
}

impl fmt::Display for Cursor {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}_{}_{}", self.rank, self.rating, self.player_id)
    }
}

impl FromStr for Cursor {
    type Err = Box<dyn std::error::Error>;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let mut parts = text.splitn(3, '_');
        let mut part = || parts.next().unwrap_or_default();
        Ok(Self { rank: part().parse()?, rating: part().parse()?, player_id: part().parse()? })
    }
}

pub(super) async fn leaderboard(
    lobby: Data<Lobby>,
    store: Data<Store>,
    _: Player,
    name: web::Path<String>,
    request: HttpRequest,
) -> Result<Reply<wire::Leaderboard>, Problem> {
    let page = Page::<Cursor>::of(&request)?;
    lobby.queue(&name).await?;
    let below = page.cursor.map(|last| (last.rating, last.player_id));
    let best = store.leaderboard(&name, below, page.rows_to_fetch()).await?;
    let above = page.cursor.map_or(0, |last| last.rank);
    let mut ranked: Vec<(u32, PlayerStanding)> =
        (1..).map(|row| above.saturating_add(row)).zip(best).collect();
    let next_cursor = page.cut(&mut ranked, |(rank, rated)| Cursor {
        rank: *rank,
        rating: rated.standing.rating.rating,
        player_id: rated.player_id,
    });
    let row = |(rank, rated): (u32, PlayerStanding)| wire::LeaderboardRow {
        rank,
        player_id: rated.player_id.to_string(),
        rating: Some(rating(&rated)),
        name: rated.name,
    };
    Ok(Reply(wire::Leaderboard { rows: ranked.into_iter().map(row).collect(), next_cursor }))
}

pub(super) async fn list(
    lobby: Data<Lobby>,
    store: Data<Store>,
    _: Staff,
) -> Result<Reply<wire::QueueList>, Problem> {
    let (live_loads, slow_loads) = (store.queue_loads().await?, store.slow_queue_loads().await?);
    let figure = |value: i64| value.clamp(0, u32::MAX.into()) as u32;
    let mut queues = Vec::new();
    for (name, queue) in lobby.queues().await? {
        let loads = if queue.pace() == Pace::Slow { &slow_loads } else { &live_loads };
        let load = loads.iter().find(|load| load.queue == name).cloned().unwrap_or_default();
        queues.push(wire::QueueInfo {
            waiting: figure(load.waiting),
            longest_wait_ms: figure(load.longest_wait_ms),
            median_rtt_ms: figure(load.median_rtt_ms.into()),
            ..lobby.queue_info(&name, &queue).await
        });
    }
    Ok(Reply(wire::QueueList { queues }))
}

pub(super) fn rating(rated: &PlayerStanding) -> wire::Rating {
    let PlayerStanding { queue, standing, read_at, .. } = rated;
    wire::Rating {
        queue: queue.clone(),
        rating: standing.rating.rating.round() as i32,
        deviation: standing.rating_at(*read_at).deviation.round() as u32,
        matches: standing.matches.unsigned_abs(),
    }
}
