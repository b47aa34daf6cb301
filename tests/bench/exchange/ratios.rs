//! The five ratios between the three servers. Each is the median over interleaved rounds.

use serde_json::Value;

use crate::{
    colyseus::Colyseus,
    figures::Figures,
    players::{Players, Samples, Window, quantile},
    process::{cpu_us, resident_kib},
    served::{Carom, Floor},
};

const ROUNDS: usize = 5;
const MATCHES: usize = 1_000;
/// Three seconds, so that each window has one ping for each socket.
pub const PACED: Window = Window { matches: MATCHES, turns: 3, pace_ms: 1_000 };
pub const FLAT_OUT: Window = Window { matches: 200, turns: 60, pace_ms: 0 };
/// Matches that are seated before memory is first read, so that what a server takes once is left out.
pub const WARM_UP_MATCHES: usize = 100;

pub async fn measure() -> anyhow::Result<Value> {
    let mut figures = Figures::default();
    measure_cpu(&mut figures).await?;
    for round in 1..=ROUNDS {
        eprintln!("memory, round {round} of {ROUNDS}");
        measure_memory(&mut figures).await?;
    }
    Ok(figures.medians())
}

/// Plays a window, and gives the CPU that `used` counts, for each turn.
pub async fn per_turn<const N: usize>(
    players: &Players,
    window: Window,
    used: impl Fn() -> [f64; N],
) -> anyhow::Result<([f64; N], Samples)> {
    let before = used();
    let samples = players.play(window).await?;
    let after = used();
    Ok((
        std::array::from_fn(|index| (after[index] - before[index]) / samples.turns as f64),
        samples,
    ))
}

async fn measure_cpu(figures: &mut Figures) -> anyhow::Result<()> {
    eprintln!("seating {MATCHES} matches at each server");
    let mut colyseus = Colyseus::seat(MATCHES)?;
    let (carom, floor) = (Carom::start().await?, Floor::start()?);
    let (at_carom, at_floor) =
        (carom.seat("exchange", MATCHES).await?, floor.seat(0..MATCHES).await?);
    // Node compiles its hot code meanwhile.
    colyseus = colyseus.play(FLAT_OUT).await?;
    at_carom.play(FLAT_OUT).await?;
    at_floor.play(FLAT_OUT).await?;

    for round in 1..=ROUNDS {
        eprintln!("CPU, round {round} of {ROUNDS}");
        for (window, suffix) in [(PACED, ""), (FLAT_OUT, "_flat_out")] {
            let ([node_us, postgres_us], ours) =
                per_turn(&at_carom, window, || carom.cpu_us()).await?;
            let before = cpu_us(colyseus.server.id());
            colyseus = colyseus.play(window).await?;
            let colyseus_us = (cpu_us(colyseus.server.id()) - before) / ours.turns as f64;
            let ([floor_us], bare) =
                per_turn(&at_floor, window, || [cpu_us(floor.server.id())]).await?;

            for (name, us) in [
                ("node", node_us),
                ("postgres", postgres_us),
                ("colyseus", colyseus_us),
                ("floor", floor_us),
            ] {
                figures.add(&format!("{name}_us_per_turn{suffix}"), us);
            }
            figures.add(&format!("cpu_vs_colyseus{suffix}"), (node_us + postgres_us) / colyseus_us);
            if window.pace_ms > 0 {
                let (ack_ms, floor_ack_ms) =
                    (quantile(ours.ack_ms, 0.99), quantile(bare.ack_ms, 0.99));
                figures.add("node_cpu_vs_floor", node_us / floor_us);
                figures.add("ack_p99_vs_floor", ack_ms / floor_ack_ms);
                figures.add("ack_p99_ms", ack_ms);
                figures.add("floor_ack_p99_ms", floor_ack_ms);
                figures.add("result_p99_ms", quantile(ours.result_ms, 0.99));
                figures.add("result_bytes", quantile(ours.result_bytes, 0.5));
            }
        }
    }
    Ok(())
}

/// Fresh servers each time, since freed memory stays resident.
async fn measure_memory(figures: &mut Figures) -> anyhow::Result<()> {
    const MEASURED: usize = 500;
    // A match of `duel` lasts six turns or more, so all are still in memory after these.
    let mid_match = |matches| Window { matches, turns: 5, pace_ms: 600 };
    let (carom, floor) = (Carom::start().await?, Floor::start()?);
    let resident =
        || anyhow::Ok([resident_kib(carom.node.id())?, resident_kib(floor.server.id())?]);
    let mut seated = Vec::new();
    let mut readings = Vec::new();
    for ids in [0..WARM_UP_MATCHES, WARM_UP_MATCHES..WARM_UP_MATCHES + MEASURED] {
        let window = mid_match(ids.len());
        let (ours, bare) = (carom.seat("duel", ids.len()).await?, floor.seat(ids).await?);
        tokio::try_join!(ours.play(window), bare.play(window))?;
        readings.push(resident()?);
        seated.push((ours, bare));
    }
    let [node_kib, floor_kib] =
        [0, 1].map(|server| (readings[1][server] - readings[0][server]) / (2 * MEASURED) as f64);
    figures.add("node_kib_per_player", node_kib);
    figures.add("floor_kib_per_player", floor_kib);
    figures.add("memory_vs_floor", node_kib / floor_kib);
    Ok(())
}
