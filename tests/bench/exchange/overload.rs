//! A node that is asked for three times the joins that it can serve, beside live matches.
//!
//! A **join** is a new guest who signs in, starts a match against a bot, and opens its socket. The guest
//! then concedes, so that the node never fills. One who is refused does not try again.

use std::{
    process,
    sync::atomic::{AtomicU64, Ordering::Relaxed},
    time::{Duration, SystemTime},
};

use anyhow::{Context, bail, ensure};
use carom_protocol::{Level, new_seat::Occupant, server_frame::Kind, start_match::Opponent, *};
use carom_sdk::Client;
use futures_util::{
    SinkExt, StreamExt, TryStreamExt,
    future::{join_all, try_join_all},
    stream,
};
use nix::sys::resource::{Resource, getrlimit, setrlimit};
use prost::Message as _;
use serde_json::{Value, json};
use tokio::{
    runtime::Builder,
    sync::oneshot,
    task::{JoinSet, spawn_blocking},
    time::{Instant, sleep, sleep_until, timeout},
};
use tokio_tungstenite::tungstenite::{ClientRequestBuilder, Message, protocol::WebSocketConfig};

use crate::{
    players::{Players, Table, Window, quantile},
    served::{ADMIN_TOKEN, Carom},
};

/// All the guests share one address. Every other setting is the default.
const FLAGS: [&str; 2] = ["--requests-per-address=0", "--sign-ins-per-address=0"];
/// The best rate is the highest that any of these numbers of guests reaches, each joining again and again.
const CROWDS: [usize; 4] = [16, 48, 96, 144];
const CROWD_TIME: Duration = Duration::from_millis(3_500);
/// The start of that time, in which no join is counted.
const RAMP_TIME: Duration = Duration::from_secs(1);
const ROUND_TRIP: Duration = Duration::from_millis(20);
const OVERLOAD: f64 = 3.0;
const OVERLOAD_TIME: Duration = Duration::from_secs(10);
const RECOVERY_TIME: Duration = Duration::from_secs(5);
const PROBES: usize = 11;
const JOIN_PATIENCE: Duration = Duration::from_secs(20);
const LIVE_MATCHES: usize = 50;
const LIVE_TURN_MS: u32 = 1_000;
const LIVE_PACE_MS: u32 = 500;

pub async fn measure() -> anyhow::Result<Value> {
    let (_, most_files) = getrlimit(Resource::RLIMIT_NOFILE)?;
    setrlimit(Resource::RLIMIT_NOFILE, most_files, most_files)?;

    // Here the pool is what limits the node.
    let distant = overload(Carom::start_with(&FLAGS, ROUND_TRIP).await?, ROUND_TRIP).await?;
    // Here the CPU is. The node and Postgres share one core, so that the other is left to offer the load.
    pin_to_core(0)?;
    let carom = Carom::start_with(&FLAGS, Duration::ZERO).await?;
    pin_to_core(1)?;
    Ok(json!({ "distant": distant, "near": overload(carom, Duration::ZERO).await? }))
}

/// Pins the main thread, and the threads and processes that it starts from now on.
fn pin_to_core(core: u32) -> anyhow::Result<()> {
    let arguments = ["--pid", "--cpu-list", &core.to_string(), &process::id().to_string()];
    let done = process::Command::new("taskset").args(arguments).output().context("no taskset")?;
    ensure!(done.status.success(), "taskset: {}", String::from_utf8_lossy(&done.stderr));
    Ok(())
}

async fn overload(carom: Carom, round_trip: Duration) -> anyhow::Result<Value> {
    let guests = Guests { client: Client::new(&carom.url)?, url: carom.url.clone() };
    eprintln!("finding the best rate, {round_trip:?} from Postgres");
    guests.probe_ms().await?;
    let before_ms = guests.probe_ms().await?;

    // The live matches also play while the best rate is found, so that both rates bear their cost.
    let play_time = CROWD_TIME * CROWDS.len() as u32 + OVERLOAD_TIME + RECOVERY_TIME;
    let (seated, are_seated) = oneshot::channel();
    let url = carom.url.clone();
    let live = spawn_blocking(move || {
        Builder::new_current_thread().enable_all().build()?.block_on(play(&url, play_time, seated))
    });
    if are_seated.await.is_err() {
        bail!("the live matches were not seated: {:?}", live.await?.err());
    }
    let mut best = 0.0_f64;
    for crowd in CROWDS {
        best = best.max(guests.closed_loop_rate(crowd).await?);
    }

    eprintln!("offering {OVERLOAD} times {best:.0} joins a second");
    let (began, mut joins) = (Instant::now(), JoinSet::new());
    let offered = (OVERLOAD * best * OVERLOAD_TIME.as_secs_f64()) as u32;
    for number in 0..offered {
        sleep_until(began + OVERLOAD_TIME * number / offered).await;
        let guests = guests.clone();
        joins.spawn(async move { guests.join().await });
    }
    let ended = Instant::now();
    sleep(RECOVERY_TIME).await;
    let after_ms = guests.probe_ms().await?;

    let (mut completed, mut joined_ms, mut refused_ms) = (0_u32, Vec::new(), Vec::new());
    for outcome in joins.join_all().await {
        match outcome? {
            Join::Seated { at, took } => {
                completed += u32::from(at <= ended);
                joined_ms.push(ms(took));
            }
            Join::Refused { waited } => refused_ms.push(ms(waited)),
        }
    }
    ensure!(!joined_ms.is_empty() && !refused_ms.is_empty(), "all were seated, or none");
    let (timeouts, result_ms) = live.await??;
    let seconds = (ended - began).as_secs_f64();
    Ok(json!({
        "postgres_round_trip_ms": round_trip.as_millis(),
        "best_per_second": best,
        "offered_per_second": f64::from(offered) / seconds,
        "completed_per_second": f64::from(completed) / seconds,
        "completed_share": f64::from(completed) / seconds / best,
        "overloaded_join_p99_ms": quantile(joined_ms, 0.99),
        "refused": refused_ms.len(),
        "slowest_refusal_ms": quantile(refused_ms, 1.0),
        "live_matches": LIVE_MATCHES,
        "live_timeouts": timeouts,
        "live_result_p99_ms": quantile(result_ms, 0.99),
        "join_before_ms": before_ms,
        "join_after_ms": after_ms,
        "join_after_vs_before": after_ms / before_ms,
    }))
}

fn ms(time: Duration) -> f64 {
    time.as_secs_f64() * 1e3
}

enum Join {
    Seated {
        at: Instant,
        took: Duration,
    },
    /// `waited` is from the sending of the request or the socket that was refused.
    Refused {
        waited: Duration,
    },
}

#[derive(Clone)]
struct Guests {
    client: Client,
    url: String,
}

impl Guests {
    /// The median time of joins that are made one at a time.
    async fn probe_ms(&self) -> anyhow::Result<f64> {
        let mut times = Vec::new();
        for _ in 0..PROBES {
            let Join::Seated { took, .. } = self.join().await? else { bail!("a lone join failed") };
            times.push(ms(took));
        }
        Ok(quantile(times, 0.5))
    }

    async fn closed_loop_rate(&self, crowd: usize) -> anyhow::Result<f64> {
        let began = Instant::now();
        let guest = |guests: Self| async move {
            let mut seated = 0;
            while began.elapsed() < CROWD_TIME {
                match guests.join().await? {
                    Join::Seated { at, .. } => {
                        seated += u32::from((RAMP_TIME..CROWD_TIME).contains(&(at - began)));
                    }
                    Join::Refused { .. } => sleep(Duration::from_millis(100)).await,
                }
            }
            anyhow::Ok(seated)
        };
        let all: JoinSet<_> = (0..crowd).map(|_| guest(self.clone())).collect();
        let seated: u32 = all.join_all().await.into_iter().sum::<anyhow::Result<_>>()?;
        Ok(f64::from(seated) / (CROWD_TIME - RAMP_TIME).as_secs_f64())
    }

    /// Anything but a seat or a refusal is an error.
    async fn join(&self) -> anyhow::Result<Join> {
        static NEXT_GUEST: AtomicU64 = AtomicU64::new(0);
        let refused = |error: carom_sdk::Error, sent: Instant| match error {
            carom_sdk::Error::Problem(Problem { status: 503, .. }) => {
                Ok(Join::Refused { waited: sent.elapsed() })
            }
            error => Err(error.into()),
        };
        let (began, secret) = (Instant::now(), format!("{:064}", NEXT_GUEST.fetch_add(1, Relaxed)));
        let player = match self.client.sign_in_as_guest(&secret, "Guest").await {
            Ok(player) => player,
            Err(error) => return refused(error, began),
        };
        let opponent = Some(Opponent::Bot("random".into()));
        let start = StartMatch { ruleset: "duel".into(), opponent, ..StartMatch::default() };
        let sent = Instant::now();
        let match_id = match player.start_match(start).await {
            Ok(started) => started.match_id,
            Err(error) => return refused(error, sent),
        };
        let sitting = self.sit(&match_id, player.session().token, began);
        timeout(JOIN_PATIENCE, sitting).await.context("a socket got no answer")?
    }

    async fn sit(&self, match_id: &str, token: String, began: Instant) -> anyhow::Result<Join> {
        let sent = Instant::now();
        let url = format!("{}/v1/matches/{match_id}/socket", self.url.replacen("http", "ws", 1));
        let request = ClientRequestBuilder::new(url.parse()?).with_sub_protocol("carom.v1");
        let config = WebSocketConfig::default().read_buffer_size(4 * 1024);
        let (mut socket, _) =
            tokio_tungstenite::connect_async_with_config(request, Some(config), true).await?;
        let message = |frame: ClientFrame| Message::binary(frame.encode_to_vec());
        socket.send(message(Hello { token, ..Hello::default() }.into())).await?;
        loop {
            let bytes = socket.next().await.context("the socket closed")??.into_data();
            match ServerFrame::decode(bytes)?.kind {
                Some(Kind::Snapshot(_)) => break,
                Some(Kind::Bye(bye)) if bye.reason() == ByeReason::Reconnect => {
                    return Ok(Join::Refused { waited: sent.elapsed() });
                }
                Some(Kind::Bye(bye)) => bail!("cannot join: {bye:?}"),
                _ => {}
            }
        }
        let seated = Join::Seated { at: Instant::now(), took: began.elapsed() };
        let client_timestamp = SystemTime::UNIX_EPOCH.elapsed()?.as_millis() as i64;
        let action = Some(Concede {}.into());
        socket
            .feed(message(
                Command { sequence_id: 1, client_timestamp, turn: 1, window: 0, action }.into(),
            ))
            .await?;
        socket.close(None).await?;
        // Closing with frames unread would reset the connection, and could lose the concession.
        tokio::spawn(async move { while let Some(Ok(_)) = socket.next().await {} });
        Ok(seated)
    }
}

/// Plays matches with a short clock and no reserve. It gives how many of them lost a turn or a socket,
/// and the times of the others' results.
async fn play(
    url: &str,
    time: Duration,
    seated: oneshot::Sender<()>,
) -> anyhow::Result<(usize, Vec<f64>)> {
    let admin = Client::new(url)?.admin(ADMIN_TOKEN);
    let make = async |_| {
        let (north, south) = tokio::try_join!(admin.create_player(""), admin.create_player(""))?;
        let seats = [&north, &south].map(|session| NewSeat {
            occupant: Some(Occupant::PlayerId(session.player_id.clone())),
            ..NewSeat::default()
        });
        let clocks =
            Some(Clocks { turn_ms: Some(LIVE_TURN_MS), reserve_ms: Some(0), ..Clocks::default() });
        let new = NewMatch {
            ruleset: "exchange".into(),
            seats: seats.into(),
            clocks,
            ..NewMatch::default()
        };
        let id = admin.create_match(&new, &north.player_id).await?.match_id;
        anyhow::Ok((id, [north.token, south.token]))
    };
    let made: Vec<_> = stream::iter(0..LIVE_MATCHES).map(make).buffered(4).try_collect().await?;
    let seat = async |(id, tokens): (String, _)| {
        Table::seat(url, &id, Level::FIRST, tokens, None, 0).await
    };
    let tables = try_join_all(made.into_iter().map(seat)).await?;
    let _ = seated.send(());

    // After a timeout, a table's next command is for a turn that is over, and its play fails.
    let turns = time.as_millis() as u32 / LIVE_PACE_MS;
    let window = Window { matches: 1, turns, pace_ms: LIVE_PACE_MS };
    let play = async |(index, table): (u32, _)| {
        sleep(Duration::from_millis(LIVE_PACE_MS.into()) * index / LIVE_MATCHES as u32).await;
        Players(vec![table]).play(window).await
    };
    let (mut failed, mut result_ms) = (0, Vec::new());
    for played in join_all((0..).zip(tables).map(play)).await {
        match played {
            Ok(samples) if samples.turns == turns as usize => result_ms.extend(samples.result_ms),
            _ => failed += 1,
        }
    }
    ensure!(failed < LIVE_MATCHES, "every live match lost a turn");
    Ok((failed, result_ms))
}
