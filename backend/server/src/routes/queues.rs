//! Reading queues: who is best in one, and how many wait in each.

use std::{fmt, str::FromStr};

use actix_web::{
    HttpRequest,
    web::{self, Data},
};
use carom_lobby::Lobby;
use carom_protocol as wire;
use carom_store::{PlayerStanding, Store};
use uuid::Uuid;

use crate::{
    http::{Page, Player, Reply, Staff},
    problem::Problem,
};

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
    let loads = store.queue_loads().await?;
    let figure = |value: i64| value.clamp(0, u32::MAX.into()) as u32;
    let queues = lobby.queues().await?.into_iter().map(|(name, queue)| {
        let load = loads.iter().find(|load| load.queue == name).cloned().unwrap_or_default();
        wire::QueueInfo {
            seating: None,
            pace: "live".into(),
            ruleset: queue.ruleset_name(&name).to_owned(),
            name,
            waiting: figure(load.waiting),
            longest_wait_ms: figure(load.longest_wait_ms),
            median_rtt_ms: figure(load.median_rtt_ms.into()),
        }
    });
    Ok(Reply(wire::QueueList { queues: queues.collect() }))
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
