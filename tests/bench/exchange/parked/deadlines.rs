//! Real parked matches whose deadlines fall in one second, while live matches play on the same node.

use std::{
    cell::Cell,
    collections::HashMap,
    ops::Range,
    time::{Duration, SystemTime},
};

use anyhow::{Context, bail, ensure};
use carom_log::payload::Step;
use carom_protocol::Verdict;
use futures_util::{StreamExt, TryStreamExt, stream};
use prost::Message;
use serde_json::{Value, json};
use sqlx::PgConnection;
use tokio::time::sleep;
use uuid::Uuid;

use super::slow_matches::{Maker, PARALLEL, SlowMatch, ids, until_parked};
use crate::{
    players::{Players, Window, quantile},
    served::{ADMIN_TOKEN, Carom, patiently},
};

/// One second of live play.
const LIVE: Window = Window { matches: 200, turns: 1, pace_ms: 1_000 };
/// How long the live matches play before the deadlines, for comparison.
const ALONE_SECONDS: u32 = 5;
/// No match is made later than this before the deadlines, so that all can park and the live ones play alone.
const LAST_MATCH_MS: i64 = 12_000;
/// Tries at giving one match a deadline within the second. On a busy machine many tries miss.
const TRIES: usize = 20;
const POLL_EVERY: Duration = Duration::from_millis(500);
const PATIENCE_MS: i64 = 300_000;

/// `time_per_match` says how long making the matches may take, and so which second to choose.
pub async fn measure(
    carom: &Carom,
    live: &Players,
    count: usize,
    time_per_match: Duration,
) -> anyhow::Result<Value> {
    let maker = Maker::new(carom, count).await?;
    let making_ms = (time_per_match * (count + PARALLEL) as u32).as_millis() as i64;
    let begins = now_ms() + making_ms * 3 / 2 + 2_000 + LAST_MATCH_MS;
    let second = begins..begins + 1_000;
    eprintln!("playing {count} slow matches that are due in {} s", (begins - now_ms()) / 1_000);
    let (matches, strays) = make_due_in(&maker, count, &second).await?;
    let mut sql = carom.connect().await?;
    until_parked(&mut sql, &matches).await?;

    sleep_until(begins - 1_000 * i64::from(ALONE_SECONDS + 1)).await;
    let alone = live.play(Window { turns: ALONE_SECONDS, ..LIVE }).await?;
    sleep_until(begins).await;
    eprintln!("their deadlines pass");
    let (is_served, before) = (Cell::new(false), carom.read_cpu());
    let serving = async {
        let served_at = until_served(&mut sql, &matches, &second).await;
        is_served.set(true);
        served_at
    };
    let playing = async {
        let mut result_ms = live.play(LIVE).await?.result_ms;
        while !is_served.get() {
            result_ms.extend(live.play(LIVE).await?.result_ms);
        }
        Ok(result_ms)
    };
    let (served_at, result_ms) = tokio::try_join!(serving, playing)?;
    let [node_cpu_s, postgres_cpu_s] = before.map(|reading| reading.used_since_us() / 1e6);

    eprintln!("verifying their logs");
    verify(carom, &matches).await?;
    let not_once = count_not_timed_out_once(&mut sql, &matches).await?;
    Ok(json!({
        "matches": count,
        "strays": strays,
        "served_s": (served_at - begins) as f64 / 1e3,
        "not_once": not_once,
        "result_p99_ms": quantile(result_ms, 0.99),
        "result_p99_alone_ms": quantile(alone.result_ms, 0.99),
        "node_cpu_s": node_cpu_s,
        "postgres_cpu_s": postgres_cpu_s,
    }))
}

/// A match's `turn_ms` is fixed before its turns are played, so it is chosen by how long the latest
/// match took to start its last clock. A stray, whose deadline misses the second, is replaced and left
/// to time out with the others. Gives the matches, and the number of strays.
async fn make_due_in(
    maker: &Maker,
    count: usize,
    second: &Range<i64>,
) -> anyhow::Result<(Vec<SlowMatch>, usize)> {
    let (until_clock_ms, strays) = (Cell::new(0), Cell::new(0));
    let make = async |index: usize| {
        for attempt in 0..TRIES {
            let began = now_ms();
            ensure!(began + LAST_MATCH_MS < second.start, "making the matches took too long");
            let turn_ms = second.start.midpoint(second.end) - began - until_clock_ms.get();
            let made = maker.make(index + attempt * count, turn_ms.try_into()?).await?;
            until_clock_ms.set(made.deadline - turn_ms - began);
            if second.contains(&made.deadline) {
                return Ok(made);
            }
            strays.set(strays.get() + 1);
        }
        bail!("{TRIES} deadlines in a row missed the second; the machine is too unsteady")
    };
    let matches = stream::iter(0..count).map(make).buffer_unordered(PARALLEL).try_collect().await?;
    Ok((matches, strays.get()))
}

/// The time by which every match had stored a later deadline.
async fn until_served(
    sql: &mut PgConnection,
    matches: &[SlowMatch],
    second: &Range<i64>,
) -> anyhow::Result<i64> {
    let mut waiting = ids(matches);
    while !waiting.is_empty() {
        ensure!(now_ms() < second.start + PATIENCE_MS, "{} were never served", waiting.len());
        sleep(POLL_EVERY).await;
        let query = "SELECT match_id FROM slow_matches WHERE match_id = ANY ($1) AND deadline < $2";
        waiting =
            sqlx::query_scalar(query).bind(waiting).bind(second.end).fetch_all(&mut *sql).await?;
    }
    Ok(now_ms())
}

/// The matches whose log does not have exactly one step in which both seats missed the deadline.
async fn count_not_timed_out_once(
    sql: &mut PgConnection,
    matches: &[SlowMatch],
) -> anyhow::Result<usize> {
    let query =
        "SELECT match_id, payload FROM match_log WHERE match_id = ANY ($1) AND kind = 'step'";
    let steps: Vec<(Uuid, Vec<u8>)> =
        sqlx::query_as(query).bind(ids(matches)).fetch_all(sql).await?;
    let mut timeouts = HashMap::<(Uuid, i64), usize>::new();
    for (id, payload) in steps {
        let step = Step::decode(&payload[..])?;
        if step.at_fault == [0, 1] {
            *timeouts.entry((id, step.deadline)).or_default() += 1;
        }
    }
    Ok(matches.iter().filter(|slow| timeouts.get(&(slow.id, slow.deadline)) != Some(&1)).count())
}

/// Has the node audit each log, which also checks that no timeout came early.
async fn verify(carom: &Carom, matches: &[SlowMatch]) -> anyhow::Result<()> {
    #[allow(deprecated, reason = "it is the provider that the program itself uses")]
    let _ = rustls::crypto::ring::default_provider().install_default();
    let client = reqwest::Client::builder().no_proxy().tls_certs_only([]).build()?;
    let check = async |SlowMatch { id, .. }: &SlowMatch| {
        let url = format!("{}/v1/admin/matches/{id}/verdict", carom.url);
        let ask =
            async || client.get(&url).bearer_auth(ADMIN_TOKEN).send().await?.error_for_status();
        let response = patiently(ask).await?;
        let verdict: Verdict = response.json().await.context("the verdict is unreadable")?;
        ensure!(verdict.verified, "match {id} does not verify: {:?}", verdict.damage);
        Ok(())
    };
    stream::iter(matches).map(check).buffer_unordered(2).try_collect().await
}

fn now_ms() -> i64 {
    SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_millis() as i64
}

async fn sleep_until(unix_ms: i64) {
    sleep(Duration::from_millis((unix_ms - now_ms()).try_into().unwrap_or(0))).await;
}
