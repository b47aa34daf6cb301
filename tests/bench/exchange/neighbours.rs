//! Light matches alone, and then beside the heaviest legal matches of each kind.

use std::time::{Duration, Instant};

use anyhow::ensure;
use serde_json::{Value, json};

use crate::{
    heavy::{self, Heavy, KINDS},
    players::{Players, Samples, Window, quantile},
    process::threads_cpu_us,
    served::Carom,
};

const LIGHT: Window = Window { matches: 200, turns: 12, pace_ms: 1_000 };
/// In each turn one seat presses this long before the other, and must go first.
const LEAD: Duration = Duration::from_millis(30);
/// A p99 may be twice what it is alone, or else this.
const ACK_FLOOR_MS: f64 = 20.0;
const RESULT_FLOOR_MS: f64 = 100.0;

struct Waits {
    ack_p99_ms: f64,
    result_p99_ms: f64,
    order_changes: usize,
    compute_cores: f64,
}

pub async fn measure() -> anyhow::Result<Value> {
    let carom = Carom::start().await?;
    for ruleset in heavy::RULESETS {
        carom.publish(ruleset).await?;
    }
    let light = carom.seat("exchange", LIGHT.matches).await?;
    // This warms the node up, and outlasts the first burst of pings.
    light.play(Window { turns: 3, ..LIGHT }).await?;
    let alone = race(&carom, &light).await?;

    let mut report = json!({ "alone": alone.to_json() });
    let (mut ack, mut result, mut order_changes) = (0.0, 0.0, alone.order_changes);
    let each_kind = KINDS.iter().map(|kind| (kind.name, std::slice::from_ref(kind)));
    for (name, kinds) in each_kind.chain([("all", &KINDS[..])]) {
        eprintln!("{} light matches beside heavy ones: {name}", LIGHT.matches);
        let beside = race_beside(&carom, &light, kinds).await?;
        ack = f64::max(ack, beside.ack_p99_ms / ACK_FLOOR_MS.max(2.0 * alone.ack_p99_ms));
        result =
            f64::max(result, beside.result_p99_ms / RESULT_FLOOR_MS.max(2.0 * alone.result_p99_ms));
        order_changes += beside.order_changes;
        report[name] = beside.to_json();
    }
    report["ack_p99_vs_allowed"] = ack.into();
    report["result_p99_vs_allowed"] = result.into();
    report["order_changes"] = order_changes.into();
    Ok(report)
}

async fn race_beside(
    carom: &Carom,
    light: &Players,
    kinds: &'static [Heavy],
) -> anyhow::Result<Waits> {
    let playing = heavy::play(&carom.url, kinds).await?;
    let waits = race(carom, light).await?;
    playing.stop().await?;
    ensure!(waits.compute_cores > 0.3, "the heavy matches used {} cores", waits.compute_cores);
    // The next race must not share the pool with this one's last jobs.
    while compute_cores(carom, tokio::time::sleep(Duration::from_millis(300))).await.0 > 0.01 {}
    Ok(waits)
}

async fn race(carom: &Carom, light: &Players) -> anyhow::Result<Waits> {
    let (compute_cores, samples) = compute_cores(carom, light.race(LIGHT, LEAD)).await;
    let Samples { ack_ms, result_ms, order_changes, .. } = samples?;
    let (ack_p99_ms, result_p99_ms) = (quantile(ack_ms, 0.99), quantile(result_ms, 0.99));
    Ok(Waits { ack_p99_ms, result_p99_ms, order_changes, compute_cores })
}

/// How many cores the node's compute pool uses while `work` runs. A thread that ends meanwhile is
/// left out, so this is a lower bound.
async fn compute_cores<T>(carom: &Carom, work: impl Future<Output = T>) -> (f64, T) {
    let by_thread = || threads_cpu_us(carom.node.id(), "compute-");
    let (began, before) = (Instant::now(), by_thread());
    let value = work.await;
    let used_us: f64 = by_thread().iter().map(|(id, us)| us - before.get(id).unwrap_or(&0.0)).sum();
    (used_us / began.elapsed().as_micros() as f64, value)
}

impl Waits {
    fn to_json(&self) -> Value {
        json!({
            "ack_p99_ms": self.ack_p99_ms,
            "result_p99_ms": self.result_p99_ms,
            "order_changes": self.order_changes,
            "compute_cores": self.compute_cores,
        })
    }
}
