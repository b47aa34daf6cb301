//! The database's primary changes or fails, with real replicas. A node leaves every connection that
//! it cannot trust, and shows nothing that a synchronous replica lacks.

use std::time::Duration;

use carom_protocol::{server_frame::Kind, *};
use futures_util::future::join_all;
use serde_json::json;
use sqlx::{Connection, PgConnection};

use crate::harness::*;

/// A pool of ten keeps one connection for each other class, so joining can hold eight.
const POOL_OF_TEN: &str = "--pool-size=10";
const WAITING_COMMITS: &str = "SELECT count(*) FROM pg_stat_activity WHERE wait_event = 'SyncRep'";
const NODES_SESSIONS: &str =
    "SELECT count(*) FROM pg_stat_activity WHERE application_name = 'carom'";

/// The status of a request that writes through the pool.
async fn make_player(node: &Node) -> u16 {
    node.http("POST", "/v1/admin/players", ADMIN_TOKEN, json!({})).await.0
}

async fn await_status(node: &Node, path: &str, wanted: u16) -> serde_json::Value {
    eventually(path, async || Some(node.get(path, "").await).filter(|it| it.0 == wanted)).await.1
}

async fn await_count(stack: &Stack, query: &'static str, wanted: i64) {
    eventually(query, async || (stack.count(query).await == wanted).then_some(())).await;
}

/// Has every connection that joining can get wait for a lock, runs `meanwhile`, and gives the statuses.
async fn with_pool_blocked(stack: &Stack, node: &Node, meanwhile: impl Future) -> Vec<u16> {
    let mut lock = stack.sql().await;
    sqlx::raw_sql("BEGIN; LOCK players").execute(&mut lock).await.unwrap();
    let release = async {
        stack.blocked(8).await;
        meanwhile.await;
        drop(lock);
    };
    tokio::join!(join_all((0..12).map(|_| make_player(node))), release).0
}

/// A node that reaches its database by a name that can move, and a match in mid-turn on it.
struct Deployment {
    host: Switch,
    node: Node,
    north: Socket,
    south: Socket,
}

impl Deployment {
    async fn start(stack: &Stack) -> Self {
        let host = Switch::to(stack.postgres.url());
        let node = stack.node_with("127.0.0.1:0", &["--database-url", &host.url, POOL_OF_TEN]);
        let (id, players) = node.unhurried_duel().await;
        let (mut north, _) = Socket::join(&node.url, &id, &players[0]).await;
        let (south, _) = Socket::join(&node.url, &id, &players[1]).await;
        north.act(1, EndTurn {});
        receive!(north, Planned);
        stack.await_replica("flush_lsn = pg_current_wal_flush_lsn()").await;
        Self { host, node, north, south }
    }

    /// The turn ends on the same sockets, and then every request works, all on `stack`'s Postgres.
    async fn assert_serves_from(mut self, stack: &Stack) {
        self.south.act(1, EndTurn {});
        assert_eq!(receive!(self.north, Update).result.unwrap().revision, 1);
        assert_eq!(stack.count("SELECT count(*) FROM match_log WHERE kind = 'command'").await, 2);
        await_status(&self.node, "/readyz", 200).await;
        let before = stack.count("SELECT count(*) FROM players").await;
        assert_eq!(join_all((0..20).map(|_| make_player(&self.node))).await, [200; 20]);
        assert_eq!(stack.count("SELECT count(*) FROM players").await, before + 20);
        assert_eq!(self.node.metric("carom_matches_fenced_total").await, 0.0);
    }
}

#[tokio::test]
async fn a_node_leaves_an_old_primary_that_stays_up_and_only_reads() {
    let mut stack = Stack::start();
    let mut replica = stack.replica().await;
    let deployment = Deployment::start(&stack).await;
    with_pool_blocked(&stack, &deployment.node, async {}).await;

    stack.set("default_transaction_read_only", "on").await;
    let problem = await_status(&deployment.node, "/readyz", 503).await;
    assert_eq!(problem["code"], "unavailable");
    eventually("the log names the cause", async || {
        deployment.node.log().contains("the database only reads").then_some(())
    })
    .await;
    stack.switch_over(&mut replica).await;
    deployment.host.point_at(stack.postgres.url());
    deployment.assert_serves_from(&stack).await;
}

#[tokio::test]
async fn a_node_leaves_a_primary_that_vanishes_with_every_pooled_connection_in_use() {
    let mut stack = Stack::start();
    let mut replica = stack.replica().await;
    let deployment = Deployment::start(&stack).await;

    let vanish = async { deployment.host.silence() };
    assert_eq!(with_pool_blocked(&stack, &deployment.node, vanish).await, [503; 12]);
    stack.fail_over(&mut replica).await;
    deployment.host.point_at(stack.postgres.url());
    deployment.assert_serves_from(&stack).await;
}

#[tokio::test]
async fn one_connection_that_finds_a_new_primary_takes_all_the_others_off_the_old_one() {
    let mut stack = Stack::start();
    let mut replica = stack.replica().await;
    let deployment = Deployment::start(&stack).await;
    stack.switch_over(&mut replica).await;
    deployment.host.point_at(stack.postgres.url());

    // The old primary still takes writes, so only a connection that the pool adds can notice.
    let mut old = PgConnection::connect(replica.postgres.url()).await.unwrap();
    eventually("the node has left the old primary", async || {
        join_all((0..12).map(|_| make_player(&deployment.node))).await;
        let sessions: i64 = sqlx::query_scalar(NODES_SESSIONS).fetch_one(&mut old).await.unwrap();
        // The log writer closes its own when it next has something to store.
        (sessions <= 1).then_some(())
    })
    .await;
    deployment.assert_serves_from(&stack).await;
}

#[tokio::test]
async fn a_node_goes_on_with_a_promoted_replica_that_lacks_the_last_commits() {
    let mut stack = Stack::start();
    let mut replica = stack.replica().await;
    let deployment = Deployment::start(&stack).await;
    replica.link.delay(Duration::from_secs(30));
    deployment.node.player().await;

    stack.fail_over(&mut replica).await;
    deployment.host.point_at(stack.postgres.url());
    assert_eq!(stack.count("SELECT count(*) FROM players").await, 2);
    deployment.assert_serves_from(&stack).await;
}

#[tokio::test]
async fn a_node_whose_pool_alone_gets_no_answer_is_not_ready_and_replaces_what_timed_out() {
    let stack = Stack::start();
    let node = stack.node_with("127.0.0.1:0", &[POOL_OF_TEN]);
    let mut lock = stack.sql().await;
    sqlx::raw_sql("BEGIN; LOCK players").execute(&mut lock).await.unwrap();
    let crowd = join_all((0..16).map(async |_| {
        loop {
            make_player(&node).await;
        }
    }));
    let watch = async {
        stack.blocked(8).await;
        stack
            .execute(
                "CREATE TABLE stuck AS
                 SELECT pid FROM pg_stat_activity WHERE wait_event_type = 'Lock'",
            )
            .await;
        let problem = await_status(&node, "/readyz", 503).await;
        assert_eq!(problem["detail"], "The database answers none of the node's requests.");
        let stalled = ["carom_pool_stalled 1\n", "carom_pool_busy 8\n", "carom_ready 0\n"];
        eventually("the metrics show it", async || {
            let page = node.metrics().await;
            stalled.iter().all(|line| page.contains(line)).then_some(())
        })
        .await;
        await_count(&stack, "SELECT count(*) FROM pg_stat_activity JOIN stuck USING (pid)", 0)
            .await;
    };
    tokio::select! {
        _ = crowd => {}
        () = watch => {}
    }

    drop(lock);
    await_status(&node, "/readyz", 200).await;
    assert_eq!(node.metric("carom_pool_stalled").await, 0.0);
}

#[tokio::test]
async fn a_caller_who_leaves_at_once_costs_no_connection() {
    let stack = Stack::start();
    let host = Switch::to(stack.postgres.url());
    let store = carom_store::Store::connect(&host.url).await.unwrap();
    store.migrate().await.unwrap();
    store.count_matches().await.unwrap();
    await_count(&stack, NODES_SESSIONS, 1).await;
    let session = "SELECT max(pid)::bigint FROM pg_stat_activity WHERE application_name = 'carom'";
    let before = stack.count(session).await;

    host.delay(Duration::from_millis(20));
    assert!(futures_util::FutureExt::now_or_never(store.count_matches()).is_none());
    eventually("its slot is free", async || (store.pool_health().busy == 0).then_some(())).await;
    store.count_matches().await.unwrap();
    assert_eq!(stack.count(session).await, before);
}

/// A match whose end is committed on the primary, and waits for a synchronous replica that is cut off.
struct UnconfirmedEnd {
    stack: Stack,
    replica: Replica,
    host: Switch,
    node: Node,
    id: String,
    players: [Session; 2],
    winner: Socket,
    _loser: Socket,
}

impl UnconfirmedEnd {
    async fn start() -> Self {
        let stack = Stack::start();
        let replica = stack.synchronous_replica().await;
        let host = Switch::to(stack.postgres.url());
        let node = stack.node_with("127.0.0.1:0", &["--database-url", &host.url]);
        let (id, players) = node.unhurried_duel().await;
        let (mut loser, _) = Socket::join(&node.url, &id, &players[0]).await;
        let (mut winner, _) = Socket::join(&node.url, &id, &players[1]).await;
        // This opens the log writer's connection, which it could not do later.
        winner.act(1, EndTurn {});
        receive!(winner, Planned);

        replica.link.silence();
        loser.act(1, Concede {});
        await_count(
            &stack,
            "SELECT count(*) FROM pg_stat_activity
            WHERE wait_event = 'SyncRep' AND query LIKE '%WITH moved%'",
            1,
        )
        .await;
        while !receive!(winner, Status).paused {}
        Self { stack, replica, host, node, id, players, winner, _loser: loser }
    }

    /// Cuts the append's wait short with one of Postgres's `pg_*_backend` functions.
    async fn interrupt(&self, function: &str) {
        let sql = format!(
            "SELECT {function}(pid) FROM pg_stat_activity
             WHERE wait_event = 'SyncRep' AND query LIKE '%WITH moved%'"
        );
        self.stack.execute(&sql).await;
    }

    /// Asserts that the end, though it can be read on the primary, is told to nobody. Then the
    /// replica takes over without it, and the node stores it there.
    async fn assert_is_shown_only_once_replicated(mut self) {
        const ENDED: &str = "SELECT count(ended_at) FROM matches";
        await_count(&self.stack, ENDED, 1).await;
        let (id, token) = (&self.id, &self.players[1].token);
        let routes = [
            (format!("/v1/matches/{id}"), token.as_str()),
            (format!("/v1/matches/{id}/replay"), token),
            (format!("/v1/admin/matches/{id}"), ADMIN_TOKEN),
            ("/v1/admin/matches".to_owned(), ADMIN_TOKEN),
        ];
        let answers = join_all(routes.iter().map(|(path, token)| self.node.get(path, token))).await;
        assert!(answers.iter().all(|(status, _)| *status == 503), "{answers:?}");
        eventually("the log names the cause", async || {
            self.node.get(&routes[0].0, token).await;
            self.node.log().contains("waiting for a synchronous replica").then_some(())
        })
        .await;
        assert!(self.stack.count(WAITING_COMMITS).await <= 20, "they use up max_connections");
        // The Ack comes after all that the node has sent before it.
        self.winner.act(1, EndTurn {});
        self.winner.acked().await;
        assert!(!self.winner.seen.iter().any(|kind| matches!(kind, Kind::Update(_))));

        self.stack.fail_over(&mut self.replica).await;
        assert_eq!(self.stack.count(ENDED).await, 0);
        self.stack.set("synchronous_standby_names", "").await;
        self.host.point_at(self.stack.postgres.url());
        assert_eq!(receive!(self.winner, Update).result.unwrap().outcome.unwrap().winner, Some(1));
        assert_eq!(self.stack.count(ENDED).await, 1);
    }
}

#[tokio::test]
async fn a_result_is_not_shown_because_the_primary_restarted_while_it_waited_for_the_replica() {
    let mut end = UnconfirmedEnd::start().await;
    end.stack.postgres.stop_immediate().unwrap();
    end.stack.postgres.restart().unwrap();
    end.assert_is_shown_only_once_replicated().await;
}

#[tokio::test]
async fn a_result_is_not_shown_because_its_wait_for_the_replica_was_cancelled() {
    let end = UnconfirmedEnd::start().await;
    end.interrupt("pg_cancel_backend").await;
    end.assert_is_shown_only_once_replicated().await;
}

/// Each store here has its connection before the replica is cut off, so only the read's own
/// confirmation can hold it back.
#[tokio::test]
async fn no_read_of_an_outcome_returns_while_the_replica_lacks_it() {
    let stack = Stack::start();
    let replica = stack.synchronous_replica().await;
    let node = stack.node();
    let (id, players) = node.duel().await;
    node.concede(&id, &players[0]).await;
    drop(node);
    let (id, url) = (id.parse().unwrap(), stack.postgres.url());
    let key = carom_store::MatchKey { key: "a key".into(), request_hash: [7; 32] };
    let mut stores = Vec::new();
    for _ in 0..9 {
        let store = carom_store::Store::connect_to_primary(url).await.unwrap();
        store.count_matches().await.unwrap();
        stores.push(store);
    }
    let mut log = stores[0].log_connection(uuid::Uuid::nil());
    let ids = [id];
    assert_eq!(log.heads(&ids).await.unwrap().len(), 1);

    replica.link.silence();
    let reads = async {
        tokio::select! {
            _ = log.heads(&ids) => "heads",
            _ = stores[1].entries(id) => "entries",
            _ = stores[2].last_entry(id) => "last_entry",
            _ = stores[3].stored_matches(&ids) => "stored_matches",
            _ = stores[4].match_listings(&ids) => "match_listings",
            _ = stores[5].match_with_key(&key) => "match_with_key",
            _ = stores[6].ratings_of(&ids) => "ratings_of",
            _ = stores[7].leaderboard("duel", None, 5) => "leaderboard",
            _ = stores[8].rating_changes_of(id) => "rating_changes_of",
        }
    };
    let confirming = "SELECT count(*) FROM pg_stat_activity
                      WHERE wait_event = 'SyncRep' AND query LIKE '%pg_logical_emit_message%'";
    tokio::select! {
        read = reads => panic!("{read} returned"),
        () = await_count(&stack, confirming, 9) => {}
    }
}

#[tokio::test]
async fn an_audit_reads_a_standby_and_a_primary_whose_synchronous_replica_is_gone() {
    let stack = Stack::start();
    let replica = stack.synchronous_replica().await;
    let node = stack.node();
    let (id, players) = node.duel().await;
    node.concede(&id, &players[0]).await;
    drop(node);
    stack.await_replica("replay_lsn = pg_current_wal_flush_lsn()").await;
    replica.link.silence();

    for url in [replica.postgres.url(), stack.postgres.url()] {
        let (code, audit) = stack.json(&["audit", "verify", "--all", "--database-url", url]);
        assert_eq!((code, &audit["verified"]), (0, &json!(1)), "{audit}");
    }
}
