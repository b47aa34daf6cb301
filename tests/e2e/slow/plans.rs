//! Nothing that a node does in its daily work reads the rows of other parked matches.

use carom_protocol::*;
use serde_json::Value;

use crate::harness::*;

/// Adds as many parked matches as ended ones. With both kinds, Postgres expects the most of a search
/// for unfinished matches with no owner.
async fn seed(stack: &Stack, parked: i64) {
    let statements = format!(
        "SET session_replication_role = replica;
         CREATE TEMP TABLE seeds AS
             SELECT lpad(to_hex(n), 32, '0')::uuid AS id, n % 2 = 0 AS is_parked, n,
                    lpad(to_hex(n / 20), 32, 'f')::uuid AS player_id
             FROM generate_series(1, 2 * {parked}) n;
         INSERT INTO matches (id, owner, head, chain, ruleset, ruleset_hash, engine_version, started_at, ended_at)
             SELECT id, CASE WHEN is_parked THEN '00000000-0000-0000-0000-000000000000'::uuid END, 2, '', 'duel',
                    '', 2, n, CASE WHEN NOT is_parked THEN n END
             FROM seeds;
         DELETE FROM seeds WHERE NOT is_parked;
         INSERT INTO match_log (match_id, seq, kind, server_timestamp, payload, chain)
             SELECT id, 1, 'start', n, '', '' FROM seeds;
         INSERT INTO match_seats (match_id, seat, player_id, live) SELECT id, 0, player_id, false FROM seeds;
         INSERT INTO slow_matches (match_id, has_clock, deadline, runs_out_at, owed_from, awaited, wake_at)
             SELECT id, true, 0, 0, 0, '{{0}}', carom_now_ms() + 86400000 + n FROM seeds;
         INSERT INTO slow_seats (match_id, seat, player_id, wait, warn_at)
             SELECT id, 0, player_id, 0, carom_now_ms() + 43200000 + n FROM seeds;
         ANALYZE"
    );
    stack.execute(&statements).await;
}

/// A session reports what it has read by the time that it ends.
async fn await_other_sessions(stack: &Stack) {
    let others = "SELECT count(*) FROM pg_stat_activity
                  WHERE backend_type = 'client backend' AND pid <> pg_backend_pid()";
    eventually("the sessions have ended", async || (stack.count(others).await == 0).then_some(()))
        .await;
}

async fn work_among(parked: i64) {
    let mut studio = Studio::down();
    studio.answer(204, "");
    let stack = Stack::with_settings(&format!(
        "webhook_url = '{}'\nwebhook_types = ['match.started', 'seat.awaited', 'seat.deadline_near']
         webhook_secrets = ['whsec_dGhlIG9sZCBzZWNyZXQgb2YgdGhlIHRlc3Rz']",
        studio.url
    ));
    stack.node().stop();
    seed(&stack, parked).await;
    await_other_sessions(&stack).await;
    stack.execute("SELECT pg_stat_reset()").await;
    // Postgres turns to a generic plan from a statement's sixth run on a connection.
    let flags = ["--pool-size=4"];
    let node = stack.node_with("127.0.0.1:0", &flags);

    for _ in 0..25 {
        let (live, players) = node.unhurried_duel().await;
        let slow = node.slow_duel(players.each_ref(), 3_600_000).await;
        for id in [&live, &slow] {
            node.end_turn(id, players.each_ref(), 1).await;
        }
        assert_eq!(node.open_matches(&players[0]).await.len(), 2);
        for path in ["/v1/me", "/v1/me/matches"] {
            assert_eq!(node.get(path, &players[0].token).await.0, 200);
        }
        node.admin("GET", "/v1/admin/nodes", Value::Null).await;
        node.metrics().await;
        let (mut socket, _) = node.open(&live, &players[0]).await;
        socket.act(2, Concede {});
        receive!(socket, Update);
    }
    let players = [node.player().await, node.player().await];
    node.slow_duel(players.each_ref(), 5_000).await;
    let wakes = async || (node.metric("carom_wakes_total").await > 25.0).then_some(());
    eventually("a sweep has woken a match", wakes).await;
    node.stop();
    await_other_sessions(&stack).await;

    let read = "SELECT relname::text, seq_tup_read + coalesce(
                    (SELECT sum(idx_tup_read) FROM pg_stat_user_indexes i WHERE i.relid = t.relid), 0)::bigint
                FROM pg_stat_user_tables t
                WHERE relname IN ('matches', 'match_log', 'match_seats', 'slow_matches', 'slow_seats') ORDER BY 1";
    let read: Vec<(String, i64)> =
        sqlx::query_as(read).fetch_all(&mut stack.sql().await).await.unwrap();
    println!("rows read among {parked} parked matches: {read:?}");
    assert!(read.iter().all(|(_, rows)| (1..20_000).contains(rows)), "{read:?}");
}

#[tokio::test]
async fn no_statement_reads_through_thirty_thousand_parked_matches() {
    work_among(30_000).await;
}

#[tokio::test]
#[ignore = "it takes minutes; ops/test --long runs it"]
async fn no_statement_reads_through_a_million_parked_matches() {
    work_among(1_000_000).await;
}
