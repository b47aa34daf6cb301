//! Making real slow matches through a node, playing a few turns of each, and leaving them to park.

use std::time::Duration;

use anyhow::ensure;
use carom_protocol::{Clocks, Level, NewMatch, NewSeat, Session, new_seat::Occupant};
use carom_sdk::Client;
use futures_util::{StreamExt, TryStreamExt, stream};
use sqlx::PgConnection;
use tokio::time::{Instant, sleep};
use uuid::Uuid;

use crate::{
    players::{Players, Table, Window},
    served::{ADMIN_TOKEN, Carom, create_player, patiently},
};

/// With these a log has seven entries: the start, and two commands and a step for each turn.
pub const TURNS_PLAYED: u32 = 2;
/// Matches that are made and played at once.
pub const PARALLEL: usize = 32;
const MATCHES_PER_PAIR: usize = 10;
const THREE_DAYS_MS: u32 = 3 * 86_400_000;
const PARKING_PATIENCE: Duration = Duration::from_secs(60);

pub struct SlowMatch {
    pub id: Uuid,
    /// That of the player in seat 0.
    pub session: Session,
    pub deadline: i64,
}

/// Parked matches whose deadlines are days away.
pub struct Batch {
    pub matches: Vec<SlowMatch>,
    pub time_per_match: Duration,
}

impl Batch {
    pub async fn make(carom: &Carom, count: usize) -> anyhow::Result<Self> {
        eprintln!("playing {TURNS_PLAYED} turns of {count} slow matches");
        let maker = Maker::new(carom, count).await?;
        let began = Instant::now();
        let making = stream::iter(0..count).map(|index| maker.make(index, THREE_DAYS_MS));
        let matches: Vec<_> = making.buffer_unordered(PARALLEL).try_collect().await?;
        let time_per_match = began.elapsed() / count as u32;
        until_parked(&mut carom.connect().await?, &matches).await?;
        Ok(Self { matches, time_per_match })
    }
}

pub struct Maker {
    url: String,
    client: Client,
    pairs: Vec<[Session; 2]>,
}

impl Maker {
    /// Makes enough players for this many matches.
    pub async fn new(carom: &Carom, matches: usize) -> anyhow::Result<Self> {
        let client = Client::new(&carom.url)?;
        let admin = client.admin(ADMIN_TOKEN);
        let pair =
            async |_| anyhow::Ok([create_player(&admin).await?, create_player(&admin).await?]);
        let pairs = stream::iter(0..matches.div_ceil(MATCHES_PER_PAIR)).map(pair);
        let pairs = pairs.buffered(8).try_collect().await?;
        Ok(Self { url: carom.url.clone(), client, pairs })
    }

    /// Makes a match for the pair of players that `index` picks, plays it, and closes its sockets.
    pub async fn make(&self, index: usize, turn_ms: u32) -> anyhow::Result<SlowMatch> {
        let pair = &self.pairs[index % self.pairs.len()];
        let seats = pair.iter().map(|session| NewSeat {
            occupant: Some(Occupant::PlayerId(session.player_id.clone())),
            ..NewSeat::default()
        });
        let new = NewMatch {
            ruleset: "exchange".into(),
            seats: seats.collect(),
            clocks: Some(Clocks { turn_ms: Some(turn_ms), ..Clocks::default() }),
            pace: Some("slow".into()),
            ..NewMatch::default()
        };
        let key = format!("{}-{index}", pair[0].player_id);
        let admin = self.client.admin(ADMIN_TOKEN);
        let id = patiently(async || admin.create_match(&new, &key).await).await?.match_id;

        let tokens = pair.each_ref().map(|session| session.token.clone());
        let seat =
            async || Table::seat(&self.url, &id, Level::NEWEST, tokens.clone(), None, index).await;
        let table = patiently(seat).await?;
        Players(vec![table]).play(Window { matches: 1, turns: TURNS_PLAYED, pace_ms: 0 }).await?;
        let session = pair[0].clone();
        let player = self.client.resume(session.clone());
        let deadline = patiently(async || player.match_info(&id).await).await?.deadline;
        Ok(SlowMatch { id: id.parse()?, session, deadline })
    }
}

pub fn ids(matches: &[SlowMatch]) -> Vec<Uuid> {
    matches.iter().map(|slow| slow.id).collect()
}

pub async fn until_parked(sql: &mut PgConnection, matches: &[SlowMatch]) -> anyhow::Result<()> {
    let began = Instant::now();
    loop {
        let query = "SELECT count(wake_at) FROM slow_matches WHERE match_id = ANY ($1)";
        let parked: i64 = sqlx::query_scalar(query).bind(ids(matches)).fetch_one(&mut *sql).await?;
        if parked as usize == matches.len() {
            return Ok(());
        }
        ensure!(began.elapsed() < PARKING_PATIENCE, "{parked} of {} parked", matches.len());
        sleep(Duration::from_millis(500)).await;
    }
}
