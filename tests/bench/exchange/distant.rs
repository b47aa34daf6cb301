//! Pairing, takeovers, sign-ins and ratings with Postgres far away.

use std::time::Duration;

use anyhow::{Context, bail, ensure};
use carom_devtools::bots::{self, Plan};
use carom_protocol::{Clocks, Concede, Deck};
use carom_sdk::{Client, Event, Match, Player, QueueEvent};
use futures_util::{StreamExt, TryStreamExt, stream};
use nix::sys::resource::{Resource, getrlimit, setrlimit};
use serde_json::{Value, json};
use sqlx::{Connection, PgConnection};
use tokio::{
    task::JoinSet,
    time::{Instant, sleep, timeout},
};

use crate::served::{ADMIN_TOKEN, Carom};

const ROUND_TRIP: Duration = Duration::from_millis(20);
const PLAYERS: usize = 10_000;
const PARALLEL_SIGN_INS: usize = 64;
const MOVED_MATCHES: u32 = 500;
/// The longest that any one part may take.
const PATIENCE: Duration = Duration::from_secs(120);
/// All the players share one address. Every other setting is the default.
const FLAGS: [&str; 6] = [
    "--requests-per-address",
    "0",
    "--sign-ins-per-address",
    "0",
    "--max-anonymous-sockets",
    "20000",
];

pub async fn measure() -> anyhow::Result<Value> {
    let (_, most_files) = getrlimit(Resource::RLIMIT_NOFILE)?;
    setrlimit(Resource::RLIMIT_NOFILE, most_files, most_files)?;
    let (asked, swept) = takeovers().await?;

    let carom = Carom::start_with(&FLAGS, ROUND_TRIP).await?;
    let mut sql = PgConnection::connect(&carom.database_url).await?;
    eprintln!("{PLAYERS} players sign in");
    let began = Instant::now();
    let players = sign_in(&carom).await?;
    let signing_in = began.elapsed();

    eprintln!("they queue at once, and join their matches");
    let began = Instant::now();
    let seating: JoinSet<_> = players.into_iter().map(queue_and_join).collect();
    let seated = timeout(PATIENCE, seating.join_all()).await.context("some were never seated")?;
    let joining = began.elapsed();
    let (paired_at, games): (Vec<_>, Vec<_>) = seated.into_iter().collect::<anyhow::Result<_>>()?;
    let pairing = paired_at.into_iter().max().context("nobody queued")? - began;
    let matches = count(&mut sql, "SELECT count(*) FROM matches").await?;
    ensure!(2 * matches == PLAYERS as i64, "{PLAYERS} players got {matches} matches");

    eprintln!("their matches are rated");
    let rating = ratings(&mut sql, games, matches).await?;
    Ok(json!({
        "postgres_round_trip_ms": ROUND_TRIP.as_millis(),
        "players": PLAYERS,
        "all_paired_s": pairing.as_secs_f64(),
        "all_joined_s": joining.as_secs_f64(),
        "moved_matches": MOVED_MATCHES,
        "takeovers_for_players_s": asked.as_secs_f64(),
        "takeovers_by_sweep_s": swept.as_secs_f64(),
        "sign_ins_per_second": PLAYERS as f64 / signing_in.as_secs_f64(),
        "ratings_per_second": matches as f64 / rating.as_secs_f64(),
    }))
}

/// Each is a new guest. One who is refused for the moment tries again, and the time counts.
async fn sign_in(carom: &Carom) -> anyhow::Result<Vec<Player>> {
    let client = Client::new(&carom.url)?;
    let guest = async |index: usize| loop {
        match client.sign_in_as_guest(&format!("{index:064}"), "").await {
            Err(error) if error.is_transient() => sleep(ROUND_TRIP).await,
            answer => return answer,
        }
    };
    let all = stream::iter(0..PLAYERS).map(guest).buffer_unordered(PARALLEL_SIGN_INS).try_collect();
    Ok(timeout(PATIENCE, all).await.context("some never signed in")??)
}

/// When the player was told of their match, and that match once its first view has come.
async fn queue_and_join(player: Player) -> anyhow::Result<(Instant, Match)> {
    let mut queue = player.queue("duel", Deck::default());
    let paired = loop {
        match queue.next().await {
            Some(QueueEvent::Paired(paired)) => break paired,
            Some(QueueEvent::Waiting(_)) => {}
            other => bail!("a wait ended with {other:?}"),
        }
    };
    let (paired_at, mut game) = (Instant::now(), player.join(&paired.match_id));
    drop(queue);
    loop {
        match game.next().await {
            Some(Event::View { .. }) => break,
            end @ (Some(Event::Closed(_)) | None) => bail!("a join ended with {end:?}"),
            Some(_) => {}
        }
    }
    game.ready();
    Ok((paired_at, game))
}

/// How long the node takes to rate all the matches when all are due at once. Players cannot end
/// them that fast, so the matches are ended and rated first, and then made due a second time.
async fn ratings(
    sql: &mut PgConnection,
    games: Vec<Match>,
    matches: i64,
) -> anyhow::Result<Duration> {
    const RATED: &str = "SELECT coalesce(sum(matches), 0) / 2 FROM ratings";
    let concede = async |mut game: Match| {
        game.submit(Concede {});
        while !matches!(game.next().await, Some(Event::Ended(_)) | None) {}
    };
    let ending = stream::iter(games).for_each_concurrent(1_000, concede);
    timeout(PATIENCE, ending).await.context("some matches never ended")?;
    until(sql, RATED, matches).await?;
    let began = Instant::now();
    sqlx::query("UPDATE match_jobs SET settled = false").execute(&mut *sql).await?;
    until(sql, RATED, 2 * matches).await?;
    Ok(began.elapsed())
}

/// How long matches in mid-play take to move: to a new node, from when it serves until the players
/// who return have them all back; and to another, from when the owner is told to stop until that
/// node's sweep has them all, with no player asking.
async fn takeovers() -> anyhow::Result<(Duration, Duration)> {
    const TAKEOVERS: &str = "SELECT count(*) FROM match_log WHERE kind = 'takeover'";
    eprintln!("{MOVED_MATCHES} matches move to another node, twice");
    let mut carom = Carom::start_with(&FLAGS, ROUND_TRIP).await?;
    let mut sql = PgConnection::connect(&carom.database_url).await?;
    let long = Some(600_000);
    let plan = Plan {
        matches: MOVED_MATCHES,
        concurrent: MOVED_MATCHES,
        think_ms: 1_000,
        clocks: Some(Clocks { turn_ms: long, ready_ms: long, grace_ms: long, ..Clocks::default() }),
        ..Plan::new(&carom.url, ADMIN_TOKEN)
    };
    // Making the matches is not measured.
    carom.set_round_trip(Duration::ZERO);
    let playing = tokio::spawn(bots::run(plan, |_| {}));
    let all = i64::from(MOVED_MATCHES);
    until(&mut sql, "SELECT count(*) FROM matches WHERE head > 2", all).await?;
    until(&mut sql, "SELECT count(*) FROM match_log", 15 * all).await?;
    carom.set_round_trip(ROUND_TRIP);

    carom.node.terminate()?;
    while carom.node.read_line().is_ok() {}
    let address = carom.url.trim_start_matches("http://");
    let (successor, _) = carom.another_node(&[&FLAGS[..], &["--listen", address]].concat())?;
    let began = Instant::now();
    until(&mut sql, TAKEOVERS, all).await?;
    let asked = began.elapsed();

    playing.abort();
    let _sweeper = carom.another_node(&FLAGS)?;
    // A node sweeps only once it has held a whole lease.
    sleep(Duration::from_millis(carom_hosting::limits::LEASE_MS.unsigned_abs())).await;
    let began = Instant::now();
    successor.terminate()?;
    until(&mut sql, TAKEOVERS, 2 * all).await?;
    Ok((asked, began.elapsed()))
}

async fn count(sql: &mut PgConnection, query: &'static str) -> sqlx::Result<i64> {
    sqlx::query_scalar(query).fetch_one(sql).await
}

/// Waits until the query's one number has reached `wanted`.
async fn until(sql: &mut PgConnection, query: &'static str, wanted: i64) -> anyhow::Result<()> {
    let began = Instant::now();
    loop {
        let reached = count(sql, query).await?;
        if reached >= wanted {
            return Ok(());
        }
        ensure!(began.elapsed() < PATIENCE, "`{query}` reached {reached} of {wanted}");
        sleep(Duration::from_millis(25)).await;
    }
}
