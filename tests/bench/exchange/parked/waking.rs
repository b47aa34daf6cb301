//! A player's request wakes a parked match, which then parks again.

use std::time::Duration;

use anyhow::ensure;
use carom_sdk::Client;
use tokio::time::{Instant, sleep};

use super::{
    REAL_MATCHES, compare, order_in,
    slow_matches::{Batch, SlowMatch, TURNS_PLAYED, until_parked},
};
use crate::{figures::Figures, players::quantile, served::Carom};

const ROUNDS: usize = 5;
/// No match is woken twice, so none is cheaper for having just been read.
const WAKES: usize = REAL_MATCHES / ROUNDS;
/// A match has parked this long after a read. Asking sooner would add to Postgres's CPU.
const PARKING: Duration = Duration::from_millis(2_200);

pub async fn measure(sides: [(&Carom, &Batch); 2], figures: &mut Figures) -> anyhow::Result<()> {
    for round in 1..=ROUNDS {
        eprintln!("waking, round {round} of {ROUNDS}");
        let mut costs = [(0.0, 0.0); 2];
        for side in order_in(round) {
            let (carom, batch) = sides[side];
            costs[side] = wake(carom, &batch.matches[(round - 1) * WAKES..][..WAKES]).await?;
        }
        compare(figures, "wake_time", "ms", costs.map(|(ms, _)| ms));
        compare(figures, "wake_cpu", "us", costs.map(|(_, us)| us));
    }
    Ok(())
}

/// Reads each match's state, one after another. Gives the median wait in milliseconds, and the
/// microseconds of CPU that the node and Postgres take for each, until all are parked again.
async fn wake(carom: &Carom, matches: &[SlowMatch]) -> anyhow::Result<(f64, f64)> {
    let (client, mut sql) = (Client::new(&carom.url)?, carom.connect().await?);
    let mut waits_ms = Vec::new();
    let before = carom.read_cpu();
    for SlowMatch { id, session, .. } in matches {
        let (player, began) = (client.resume(session.clone()), Instant::now());
        let state = player.state(&id.to_string(), None).await?;
        waits_ms.push(began.elapsed().as_secs_f64() * 1e3);
        let turn = state.snapshot.and_then(|snapshot| snapshot.view).map(|view| view.turn);
        ensure!(turn == Some(TURNS_PLAYED + 1), "match {id} woke in turn {turn:?}");
    }
    sleep(PARKING).await;
    until_parked(&mut sql, matches).await?;
    let used_us: f64 = before.iter().map(|reading| reading.used_since_us()).sum();
    Ok((quantile(waits_ms, 0.5), used_us / matches.len() as f64))
}
