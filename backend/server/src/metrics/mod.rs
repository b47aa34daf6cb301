//! What a node counts and times, for Prometheus. docs/production.md explains each metric.
//!
//! A metric that a frame touches is a plain field, so that it costs no lookup and no allocation.
//! No metric is ever read to decide something.

mod compute;
mod compute_pool;
mod process;

use std::sync::atomic::Ordering::Relaxed;

use carom_lobby::JobOutcome;
use carom_log::payload::reason_name;
use carom_protocol::EndReason;
use carom_referee::Incident;
use carom_store::{PoolHealth, WorkClass};
use prometheus_client::{
    encoding::text::encode,
    metrics::{counter::Counter, family::Family, gauge::Gauge, histogram::Histogram, info::Info},
    registry::{Metric, Registry},
};

use self::{compute::ComputeSeconds, process::Process};

/// The histograms' bucket edges. One lies at 0.1 s, which is a result's budget.
const SECONDS: [f64; 17] = [
    0.000_05, 0.000_1, 0.000_25, 0.000_5, 0.001, 0.002_5, 0.005, 0.01, 0.015, 0.025, 0.05, 0.1,
    0.25, 0.5, 1.0, 2.5, 10.0,
];
const ENTRIES: [f64; 8] = [1.0, 2.0, 4.0, 16.0, 64.0, 256.0, 1_024.0, 4_096.0];

/// Why a request or a socket was turned away.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Limit {
    Requests,
    SignIns,
    AnonymousSockets,
    Full,
    UnattendedMatches,
    SendQueue,
    Compute,
    Replays,
    Flood,
}

const LIMIT_LABELS: [&str; 9] = [
    "requests",
    "sign_ins",
    "anonymous_sockets",
    "full",
    "unattended_matches",
    "send_queue",
    "compute",
    "replays",
    "flood",
];

type Labelled = Family<[(&'static str, String); 1], Counter>;

/// What the gauges show. The node's parts are asked for these at each scrape.
pub(crate) struct Levels {
    pub matches: usize,
    pub is_ready: bool,
    pub pool: PoolHealth,
    pub sockets: u64,
    pub anonymous_sockets: u32,
    pub relays: u64,
}

pub(crate) struct Metrics {
    pub ack_seconds: Histogram,
    pub result_seconds: Histogram,
    pub commit_seconds: Histogram,
    pub commit_entries: Histogram,
    pub commit_failures: Counter,
    pub takeovers: Counter,
    pub wakes: Counter,
    pub matches_fenced: Counter,
    pub strikes: Counter,
    pub relay_failures: Counter,
    pub unreachable_nodes: Gauge,
    pub ratings_failing: Gauge,
    pub webhooks_failing: Gauge,
    pub compute_waiting: Gauge,
    pub compute_running: Gauge,
    pub compute_wait_seconds: Histogram,
    compute_seconds: ComputeSeconds,
    rating_failures: Counter,
    webhooks_delivered: Counter,
    webhook_failures: Counter,
    sockets: Gauge,
    anonymous_sockets: Gauge,
    relays: Gauge,
    resends: Counter,
    refusals: Counter,
    mismatches: Counter,
    turned_away: [Counter; LIMIT_LABELS.len()],
    ended: Labelled,
    matches: Gauge,
    ready: Gauge,
    pool_stalled: Gauge,
    pool_busy: Gauge,
    pool_waiting: [Gauge; WorkClass::ALL.len()],
    shed: [Counter; WorkClass::ALL.len()],
    process: Process,
    registry: Registry,
}

fn add<M: Metric + Clone + Default>(registry: &mut Registry, name: &str, help: &str) -> M {
    let metric = M::default();
    registry.register(name, help, metric.clone());
    metric
}

fn histogram(registry: &mut Registry, name: &str, help: &str, edges: &[f64]) -> Histogram {
    let histogram = Histogram::new(edges.iter().copied());
    registry.register(name, help, histogram.clone());
    histogram
}

impl Metrics {
    pub fn new(file_limit: u64, max_matches: u32) -> Self {
        let mut registry = Registry::default();
        let process = Process::register(&mut registry, file_limit);
        let all = registry.sub_registry_with_prefix("carom");
        all.register("build", "The release", Info::new([("version", env!("CARGO_PKG_VERSION"))]));

        add::<Gauge>(all, "max_matches", "The setting of that name").set(max_matches.into());

        // A series that first appears at 1 has no increase, so each starts at 0.
        let ended: Labelled = add(all, "matches_ended", "Matches that ended on this node");
        for reason in (1..).map_while(|number| EndReason::try_from(number).ok()) {
            let _ = ended.get_or_create(&[("reason", reason_name(reason))]);
        }
        let turned_away: Labelled = add(all, "turned_away", "What a limit kept out");
        let counter = |label: &str| turned_away.get_or_create(&[("limit", label.into())]).clone();
        let pool_waiting: Family<_, Gauge> = add(all, "pool_waiting", "Calls in line for Postgres");
        let shed: Family<_, Counter> = add(all, "shed", "Work that could not start soon");
        let classes = WorkClass::ALL.map(|class| [("class", class.name())]);
        Self {
            ack_seconds: histogram(all, "ack_seconds", "From a command to its answer", &SECONDS),
            result_seconds: histogram(all, "result_seconds", "From a step to its result", &SECONDS),
            commit_seconds: histogram(all, "commit_seconds", "One append to the log", &SECONDS),
            commit_entries: histogram(all, "commit_entries", "Entries in one append", &ENTRIES),
            commit_failures: add(all, "commit_failures", "Calls of the log writer that failed"),
            takeovers: add(all, "takeovers", "Live matches loaded in mid-play"),
            wakes: add(all, "wakes", "Unfinished slow matches loaded"),
            matches_fenced: add(all, "matches_fenced", "Matches that another node took from this"),
            strikes: add(all, "strikes", "Panics, refused entries and logs that did not replay"),
            relay_failures: add(all, "relay_failures", "Relays whose owner did not answer"),
            unreachable_nodes: add(all, "unreachable_nodes", "Nodes not at their addresses"),
            ratings_failing: add(all, "ratings_failing", "Ratings that wait after a failure"),
            webhooks_failing: add(all, "webhooks_failing", "Webhooks past their first attempt"),
            compute_waiting: add(all, "compute_waiting", "Jobs in the compute pool's line"),
            compute_running: add(all, "compute_running", "Jobs that the compute pool is running"),
            compute_wait_seconds: histogram(all, "compute_wait_seconds", "A job's wait", &SECONDS),
            compute_seconds: ComputeSeconds::register(all),
            rating_failures: add(all, "rating_failures", "Tries at rating that failed"),
            webhooks_delivered: add(all, "webhooks_delivered", "Webhooks that were accepted"),
            webhook_failures: add(all, "webhook_failures", "Tries at a webhook that failed"),
            sockets: add(all, "sockets", "Open WebSockets"),
            anonymous_sockets: add(all, "anonymous_sockets", "Sockets that have shown no token"),
            relays: add(all, "relays", "Sockets that are piped to another node"),
            resends: add(all, "resends", "Commands that came again"),
            refusals: add(all, "refusals", "Frames of a seat that were refused"),
            mismatches: add(all, "mismatches", "Views whose hash a client found wrong"),
            turned_away: LIMIT_LABELS.map(counter),
            ended,
            matches: add(all, "matches", "Matches in memory"),
            ready: add(all, "ready", "1 while /readyz passes"),
            pool_stalled: add(all, "pool_stalled", "1 while Postgres answers no request"),
            pool_busy: add(all, "pool_busy", "Pooled connections that are in use"),
            pool_waiting: classes.map(|class| pool_waiting.get_or_create(&class).clone()),
            shed: classes.map(|class| shed.get_or_create(&class).clone()),
            process,
            registry,
        }
    }

    pub fn count_incident(&self, incident: Incident) {
        match incident {
            Incident::Repeated { .. } => self.resends.inc(),
            Incident::Refused { .. } => self.refusals.inc(),
            Incident::Mismatch { .. } => self.mismatches.inc(),
            Incident::Joined | Incident::Dropped(_) => return,
        };
    }

    pub fn count_job(&self, outcome: JobOutcome) {
        match outcome {
            JobOutcome::RatingFailed => self.rating_failures.inc(),
            JobOutcome::WebhookDelivered => self.webhooks_delivered.inc(),
            JobOutcome::WebhookFailed => self.webhook_failures.inc(),
        };
    }

    pub fn count_turned_away(&self, limit: Limit) {
        self.turned_away[limit as usize].inc();
    }

    pub fn count_compute(&self, ruleset: &str, kind: &'static str, seconds: f64) {
        self.compute_seconds.add(ruleset, kind, seconds);
    }

    pub fn count_end(&self, reason: EndReason) {
        self.ended.get_or_create(&[("reason", reason_name(reason))]).inc();
    }

    /// Every metric as of now, in the OpenMetrics text format.
    pub fn render(&self, levels: Levels) -> String {
        self.matches.set(levels.matches as i64);
        self.ready.set(levels.is_ready.into());
        self.pool_stalled.set(levels.pool.is_stalled.into());
        self.pool_busy.set(levels.pool.busy.into());
        for class in WorkClass::ALL.map(|class| class as usize) {
            self.pool_waiting[class].set(levels.pool.waiting[class] as i64);
            self.shed[class].inner().fetch_max(levels.pool.shed[class], Relaxed);
        }
        self.sockets.set(levels.sockets.cast_signed());
        self.anonymous_sockets.set(levels.anonymous_sockets.into());
        self.relays.set(levels.relays.cast_signed());
        self.process.refresh();
        let mut text = String::new();
        encode(&mut text, &self.registry).expect("a String takes any text");
        text
    }
}
