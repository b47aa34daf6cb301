//! From the last release to this one and back, with both real binaries, under live play.

use std::{
    path::Path,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    time::Duration,
};

use carom_devtools::bots::{self, Plan, Queueing, Report};
use carom_rules::ENGINE_VERSION;
use nix::sys::signal::Signal;
use serde_json::{Value, json};
use tokio::task::{JoinSet, block_in_place};

use super::{rig::Cluster, verdict::History};
use crate::harness::*;

/// At least this many matches are live at each step.
const LIVE_MATCHES: i64 = 100;
/// Pairs of bots that the admin routes seat. There are more than enough, since some are between matches.
const SEATED_PAIRS: u32 = 110;
const QUEUED_PAIRS: u32 = 10;
const THINK_MS: u32 = 400;

/// Bots that play one match after another until they are told to stop.
struct Crowd {
    should_stop: Arc<AtomicBool>,
    lanes: JoinSet<Vec<Report>>,
}

impl Crowd {
    fn start(url: &str) -> Self {
        let one_match = Plan { think_ms: THINK_MS, ..Plan::new(url, ADMIN_TOKEN) };
        let queue = Some(Queueing { name: "duel".into(), ..Queueing::default() });
        let queued =
            Plan { matches: QUEUED_PAIRS, concurrent: QUEUED_PAIRS, queue, ..one_match.clone() };
        let seated = (0..SEATED_PAIRS).map(|seed| Plan { seed: seed.into(), ..one_match.clone() });
        let should_stop = Arc::new(AtomicBool::new(false));
        let lane = |plan: Plan| {
            let should_stop = Arc::clone(&should_stop);
            async move {
                let mut reports = Vec::new();
                while !should_stop.load(Relaxed) {
                    reports.push(bots::run(plan.clone(), |_| {}).await.unwrap());
                }
                reports
            }
        };
        Self { lanes: seated.chain([queued]).map(lane).collect(), should_stop }
    }

    async fn finish(self) -> Vec<Report> {
        self.should_stop.store(true, Relaxed);
        self.lanes.join_all().await.into_iter().flatten().collect()
    }
}

async fn until_at_least(stack: &Stack, wanted: i64, count: &'static str) {
    eventually(&format!("`{count}` gives {wanted}"), async || {
        tokio::time::sleep(Duration::from_millis(100)).await;
        (stack.count(count).await >= wanted).then_some(())
    })
    .await;
}

async fn until_busy(stack: &Stack) {
    let in_play = "SELECT count(*) FROM matches WHERE ended_at IS NULL AND head > 1";
    until_at_least(stack, LIVE_MATCHES, in_play).await;
}

/// Replaces each node in turn, and then lets the new nodes make and end matches by themselves.
async fn deploy(cluster: &mut Cluster, program: &Path) {
    for node in &mut cluster.nodes {
        until_busy(&cluster.stack).await;
        block_in_place(|| {
            stop(node);
            *node = cluster.stack.node_of(program, &node.address(), &[]);
        });
        // As a deploy would, it lets the balancer see the new node before it stops the next.
        tokio::time::sleep(Duration::from_secs(1)).await;
    }
    until_more_are_made(&cluster.stack).await;
}

async fn until_more_are_made(stack: &Stack) {
    let made = "SELECT count(*) FROM matches";
    until_at_least(stack, stack.count(made).await + 30, made).await;
}

fn stop(node: &mut Node) {
    node.signal(Signal::SIGTERM);
    assert!(node.child.wait().unwrap().success());
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "it needs the last release's binary; ops/test --long runs it"]
async fn a_deploy_a_rollback_a_deploy_and_the_upgrade_lose_nothing() {
    let last = last_release();
    let this = Path::new(THIS_RELEASE);
    let settings = format!("[queues.duel]\n{EAGER_PAIRING}");
    let mut cluster = Cluster::start_with(|stack, address| {
        std::fs::write(stack.dir.path().join("carom.toml"), &settings).unwrap();
        stack.node_of(&last, address, &[])
    })
    .await;
    let crowd = Crowd::start(&cluster.url);

    for program in [this, &last, this] {
        deploy(&mut cluster, program).await;
    }
    let stack = &cluster.stack;
    assert_eq!(stack.count("SELECT max(engine_version)::bigint FROM matches").await, 1);
    let frozen = block_in_place(|| stack.node_of(&last, "127.0.0.1:0", &[]));
    upgrade_once_it_freezes(stack, &frozen).await;
    until_more_are_made(stack).await;

    let reports = crowd.finish().await;
    assert_nothing_was_lost(stack, &reports).await;
    let verified_by_last = assert_the_last_release_verifies_its_own(stack, &last).await;
    let figures = json!({
        "matches": stack.count("SELECT count(*) FROM matches").await,
        "made_before_the_upgrade": verified_by_last,
        "takeovers": stack.count("SELECT count(*) FROM match_log WHERE kind = 'takeover'").await,
    });
    println!("{figures}");

    cluster.nodes.iter_mut().for_each(stop);
    assert_the_last_release_is_locked_out(&cluster.stack, &last, &frozen).await;
}

/// `older` stands in the way of the upgrade, until it is frozen and its lease runs out.
async fn upgrade_once_it_freezes(stack: &Stack, older: &Node) {
    let upgrade = || block_in_place(|| stack.json(&["upgrade"]));
    let (code, said) = upgrade();
    assert_eq!((code, &said["older_nodes"][0]["url"]), (1, &json!(older.url)), "{said}");

    older.signal(Signal::SIGSTOP);
    let lapsed = "SELECT count(*) FROM nodes WHERE engine_version = 1 AND lease_until < now()";
    until_at_least(stack, 1, lapsed).await;
    until_busy(stack).await;
    let (code, said) = upgrade();
    assert_eq!(
        (code, &said["from"], &said["to"]),
        (0, &json!(1), &json!(ENGINE_VERSION)),
        "{said}"
    );
}

async fn assert_nothing_was_lost(stack: &Stack, reports: &[Report]) {
    let history = History::read(stack).await;
    let mut played = 0;
    for report in reports {
        let summary = &report.summary;
        assert_eq!(history.faults(report), [""; 0]);
        assert_eq!(
            (summary.finished, summary.timeouts, summary.view_mismatches, &report.stopped),
            (report.matches.len() as u32, 0, 0, &None)
        );
        played += summary.finished;
    }
    let by_the_rules = stack.count("SELECT count(*) FROM matches WHERE end_reason = 'rules'").await;
    assert_eq!(by_the_rules, i64::from(played));
    assert!(history.takeovers() as i64 >= LIVE_MATCHES);
    assert!(stack.count("SELECT count(*) FROM matches WHERE engine_version > 1").await > 0);
    let (code, audit) = stack.json(&["audit", "verify", "--all"]);
    assert_eq!((code, &audit["verified"]), (0, &json!(played)), "{audit}");

    // Each queued match is rated once, whichever release ended it and whichever settled it.
    let queued = stack.count("SELECT count(*) FROM matches WHERE queue IS NOT NULL").await;
    let rated = "SELECT coalesce(sum(matches), 0) FROM ratings";
    until_at_least(stack, 2 * queued, rated).await;
    assert!(queued > 0 && stack.count(rated).await == 2 * queued);
}

/// Gives the number of matches that were made before the upgrade.
async fn assert_the_last_release_verifies_its_own(stack: &Stack, last: &Path) -> usize {
    let query = "SELECT id::text FROM matches WHERE engine_version = 1";
    let ids: Vec<String> =
        sqlx::query_scalar(query).fetch_all(&mut stack.sql().await).await.unwrap();
    assert!(ids.len() as i64 >= LIVE_MATCHES);
    for id in &ids {
        let output = stack.command_of(last, &["audit", "verify", id]).output().unwrap();
        assert!(output.status.success(), "{output:?}");
    }
    ids.len()
}

/// Neither a node that starts, nor one that wakes up, can change anything.
async fn assert_the_last_release_is_locked_out(stack: &Stack, last: &Path, frozen: &Node) {
    let reason =
        format!("`carom upgrade` has raised this database to engine version {ENGINE_VERSION}");
    let before = stack.fingerprint().await;

    // With no shipped game to publish, a node's first write is its lease.
    for settings in ["", "shipped_games = []"] {
        std::fs::write(stack.dir.path().join("carom.toml"), settings).unwrap();
        let serve = ["serve", "--listen", "127.0.0.1:0"];
        let output = stack.command_of(last, &serve).output().unwrap();
        let said = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.code() == Some(2) && said.contains(&reason), "{output:?}");
        println!("{said}");
    }

    frozen.signal(Signal::SIGCONT);
    eventually("the thawed node says why it cannot write", async || {
        frozen.log().contains(&reason).then_some(())
    })
    .await;
    let name: Value = json!({"name": "Late"});
    assert_eq!(frozen.http("POST", "/v1/admin/players", ADMIN_TOKEN, name).await.0, 503);
    assert_eq!(frozen.get("/readyz", "").await.0, 503);
    assert_eq!(stack.fingerprint().await, before);
}
