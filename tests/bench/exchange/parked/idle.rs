//! The memory and the CPU of nodes that have nothing to do.

use std::time::Duration;

use carom_hosting::limits::{LEASE_MS, RECONCILE_EVERY_MS};
use tokio::time::sleep;

use super::{FLAGS, compare, order_in};
use crate::{
    figures::Figures,
    process::{CpuReading, resident_kib},
    served::Carom,
};

const ROUNDS: usize = 3;
/// New nodes on each side in each round. Two processes differ by chance, so one pair would say little.
const NODES: usize = 3;
/// A node sweeps only once it has held a whole lease.
const START_UP: Duration = Duration::from_millis(LEASE_MS.unsigned_abs() + 500);
/// Long enough to hold a node's rarest look at the matches.
const WINDOW: Duration = Duration::from_millis(RECONCILE_EVERY_MS.unsigned_abs());

/// Both sides are measured over the same seconds.
pub async fn measure(sides: [&Carom; 2], figures: &mut Figures) -> anyhow::Result<()> {
    let per_second = |reading: &CpuReading| reading.used_since_us() / WINDOW.as_secs_f64();
    for round in 1..=ROUNDS {
        eprintln!("idle nodes, round {round} of {ROUNDS}");
        let mut nodes = [Vec::new(), Vec::new()];
        for side in (0..NODES).flat_map(|pair| order_in(round + pair)) {
            nodes[side].push(sides[side].another_node(&FLAGS)?.0);
        }
        sleep(START_UP).await;
        let pairs: Vec<_> = (0..NODES)
            .map(|pair| nodes.each_ref().map(|side| side[pair].id()))
            .map(|ids| (ids, ids.map(CpuReading::of)))
            .collect();
        let databases = sides.map(|side| {
            let [_, postgres] = side.read_cpu();
            postgres
        });
        sleep(WINDOW).await;

        // Each side's first node runs too.
        let for_each_node = |reading| per_second(reading) / (NODES + 1) as f64;
        compare(figures, "idle_postgres_cpu", "us_per_s", databases.each_ref().map(for_each_node));
        for ([base, many], readings) in pairs {
            compare(figures, "idle_cpu", "us_per_s", readings.each_ref().map(per_second));
            compare(figures, "memory", "kib", [resident_kib(base)?, resident_kib(many)?]);
        }
        for node in nodes.iter_mut().flatten() {
            node.stop()?;
        }
    }
    Ok(())
}
