//! Three nodes behind the HAProxy configuration that ships, and bots that play through it.

use std::{
    io::Write,
    net::{TcpListener, TcpStream},
    process::{Child, Command, Stdio},
    sync::Arc,
};

use carom_devtools::bots::{self, BotEvent, Plan, Report};
use carom_sdk::Event;
use serde_json::json;
use tokio::{
    sync::{Mutex, MutexGuard, Semaphore},
    task::JoinHandle,
};

use super::verdict::History;
use crate::harness::*;

const MATCHES: u32 = 200;

/// Two of these at once would starve each other's leases.
static ALONE: Mutex<()> = Mutex::const_new(());

pub struct Cluster {
    pub url: String,
    pub nodes: Vec<Node>,
    _haproxy: Haproxy,
    pub stack: Stack,
    _alone: MutexGuard<'static, ()>,
}

struct Haproxy(Child);

impl Drop for Haproxy {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

/// Bots in mid-play.
pub struct Playing {
    bots: JoinHandle<Report>,
    live: i64,
}

impl Cluster {
    pub async fn start() -> Self {
        Self::start_with(|stack, address| stack.node_with(address, &[])).await
    }

    /// `start_node` starts a node on the address that it is given.
    pub async fn start_with(start_node: impl Fn(&Stack, &str) -> Node) -> Self {
        let alone = ALONE.lock().await;
        let stack = Stack::start();
        let nodes: Vec<Node> = (0..3).map(|_| start_node(&stack, &free_address())).collect();
        let address = free_address();
        let mut command = Command::new("haproxy");
        command.args(["-db", "-q", "-f", concat!(env!("CARGO_MANIFEST_DIR"), "/ops/haproxy.cfg")]);
        // Debian keeps it where an ordinary user's PATH does not look.
        command.env("PATH", format!("{}:/usr/sbin", std::env::var("PATH").unwrap_or_default()));
        command.env("CAROM_BIND", &address).env("CAROM_MAXCONN", "1500").stdin(Stdio::null());
        for (node, number) in nodes.iter().zip(1..) {
            command.env(format!("CAROM_NODE_{number}"), node.address());
        }
        let mut haproxy = Haproxy(command.spawn().expect("haproxy runs; ops/test installs it"));
        eventually("HAProxy listens", async || {
            assert_eq!(haproxy.0.try_wait().unwrap(), None, "HAProxy did not start");
            TcpStream::connect(&address).ok()
        })
        .await;
        Self { url: format!("http://{address}"), nodes, _haproxy: haproxy, stack, _alone: alone }
    }

    pub fn plan(&self, think_ms: u32) -> Plan {
        Plan {
            matches: MATCHES,
            concurrent: MATCHES,
            think_ms,
            ..Plan::new(&self.url, ADMIN_TOKEN)
        }
    }

    /// Returns once the bots have seen a result for each seat.
    pub async fn play(&self, plan: Plan) -> Playing {
        let results = Arc::new(Semaphore::new(0));
        let counted = Arc::clone(&results);
        let count = move |moment: BotEvent<'_>| {
            if let BotEvent::Received { event: Event::Result { .. }, .. } = moment {
                counted.add_permits(1);
            }
        };
        let mut bots = tokio::spawn(async { bots::run(plan, count).await.unwrap() });
        tokio::select! {
            biased;
            _ = results.acquire_many(2 * MATCHES) => {}
            report = &mut bots => panic!("the bots never played: {:?}", report.unwrap().stopped),
        }
        let live = self.stack.count("SELECT count(*) FROM matches WHERE ended_at IS NULL").await;
        Playing { bots, live }
    }

    /// Waits for the last match, asserts that nothing was lost, and prints the waits.
    pub async fn judge(&self, scenario: &str, playing: Playing) -> (Report, History) {
        let report = playing.bots.await.unwrap();
        let history = History::read(&self.stack).await;
        let summary = &report.summary;
        let figures = json!({
            "scenario": scenario,
            "live_at_fault": playing.live,
            "takeovers": history.takeovers(),
            "bots": summary,
        });
        #[expect(clippy::explicit_write, reason = "a passing test swallows what eprintln! writes")]
        writeln!(std::io::stderr(), "{figures}").unwrap();

        assert_eq!(history.faults(&report), [""; 0]);
        assert_eq!((summary.finished, summary.timeouts, summary.view_mismatches), (MATCHES, 0, 0));
        let (code, audit) = self.stack.json(&["audit", "verify", "--all"]);
        assert_eq!((code, &audit["verified"]), (0, &json!(MATCHES)), "{audit}");
        (report, history)
    }

    /// The live matches that the table gives to a node.
    pub async fn owned_by(&self, node: &Node) -> i64 {
        let query =
            "SELECT count(*) FROM matches m JOIN nodes n ON n.id = m.owner WHERE n.url = $1";
        let mut sql = self.stack.sql().await;
        sqlx::query_scalar(query).bind(&node.url).fetch_one(&mut sql).await.unwrap()
    }

    /// Takes out the node that owns most matches.
    pub async fn take_busiest(&mut self) -> Node {
        let mut owned = Vec::new();
        for (index, node) in self.nodes.iter().enumerate() {
            owned.push((self.owned_by(node).await, index));
        }
        self.nodes.remove(owned.into_iter().max().unwrap().1)
    }
}

/// Below the ports that the kernel hands out, so that none takes it while its node restarts.
fn free_address() -> String {
    let first = 10_000 + std::process::id() % 9_000;
    let mut addresses = (first..20_000).map(|port| format!("127.0.0.1:{port}"));
    addresses.find(|address| TcpListener::bind(address).is_ok()).unwrap()
}
