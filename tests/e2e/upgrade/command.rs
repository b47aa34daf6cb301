//! What `carom upgrade` refuses, and what the database refuses after it.

use std::process::Stdio;

use carom_rules::ENGINE_VERSION;
use carom_store::Store;
use serde_json::{Value, json};
use sqlx::{AssertSqlSafe, Connection, PgConnection};
use tokio::task::block_in_place;

use super::{first_release_stack, upgrade};
use crate::harness::*;

const OLD_NODE: &str = "00000000-0000-0000-0000-000000000007";
const WAITING: &str = "an upgrade is waiting";

/// A session that says no more about itself than one of release 0.1.0 does.
async fn old_session(stack: &Stack, application_name: &str) -> PgConnection {
    let mut session = PgConnection::connect(stack.postgres.url()).await.unwrap();
    let set_up =
        format!("SET application_name = '{application_name}'; SET statement_timeout = '20s'");
    run(&mut session, &set_up).await.unwrap();
    session
}

async fn run(session: &mut PgConnection, sql: &str) -> sqlx::Result<()> {
    sqlx::raw_sql(AssertSqlSafe(sql)).execute(session).await.map(drop)
}

/// The renewal of release 0.1.0, for a lease that outlasts the test.
async fn renew(session: &mut PgConnection) -> sqlx::Result<()> {
    let sql = format!(
        "INSERT INTO nodes (id, url, lease_until) VALUES ('{OLD_NODE}', 'http://old:7700', now() + '1 hour')
         ON CONFLICT (id) DO UPDATE SET lease_until = excluded.lease_until"
    );
    run(session, &sql).await
}

#[track_caller]
fn assert_refused_as_older(outcome: sqlx::Result<()>) {
    let error = outcome.unwrap_err().into_database_error().unwrap();
    let cause =
        format!("`carom upgrade` has raised this database to engine version {ENGINE_VERSION}");
    assert!(error.message().starts_with(&cause), "{error}");
    // Release 0.1.0 blames a match for the codes of some classes, and this is not among them.
    assert_eq!(error.code().unwrap(), "55000");
}

fn printed(stack: &Stack, args: &[&str]) -> String {
    String::from_utf8(stack.command(args).output().unwrap().stdout).unwrap()
}

#[tokio::test]
async fn an_empty_database_starts_at_the_newest_version_however_many_nodes_start_on_it() {
    let stack = Stack::start();
    let (code, said) = stack.json(&["upgrade"]);
    assert!(code == 2 && said["error"].as_str().unwrap().contains("no Carom tables"), "{said}");

    let nodes = std::thread::scope(|scope| {
        [(); 3].map(|()| scope.spawn(|| stack.node())).map(|start| start.join().unwrap())
    });

    assert_eq!(stack.engine_version().await, i64::from(ENGINE_VERSION));
    assert!(nodes.iter().all(|node| !node.log().contains(WAITING)));
    assert_refused_as_older(renew(&mut old_session(&stack, "carom").await).await);
}

#[tokio::test]
async fn an_older_nodes_lease_stands_in_the_way_and_a_refusal_or_a_dry_run_changes_nothing() {
    let stack = first_release_stack().await;
    renew(&mut old_session(&stack, "carom").await).await.unwrap();
    let older = json!([{"node_id": OLD_NODE, "url": "http://old:7700", "engine_version": 1}]);
    let report = |from: u32, upgraded: bool, older_nodes: &Value| json!({"from": from, "to": ENGINE_VERSION, "upgraded": upgraded, "older_nodes": older_nodes});

    let before = stack.fingerprint().await;
    for args in [&["upgrade", "--dry-run"][..], &["upgrade"]] {
        assert_eq!(stack.json(args), (1, report(1, false, &older)));
        assert!(printed(&stack, args).contains("http://old:7700 knows version 1"));
    }
    assert_eq!(stack.fingerprint().await, before);

    stack.execute("UPDATE nodes SET lease_until = now()").await;
    let before = stack.fingerprint().await;
    assert_eq!(stack.json(&["upgrade", "--dry-run"]), (0, report(1, false, &json!([]))));
    assert!(printed(&stack, &["upgrade", "--dry-run"]).contains("no way back"));
    assert_eq!(stack.fingerprint().await, before);

    assert!(printed(&stack, &["upgrade"]).contains("no way back"));
    let after = stack.fingerprint().await;
    assert_ne!(after, before);
    assert_eq!(stack.json(&["upgrade"]), (0, report(ENGINE_VERSION, false, &json!([]))));
    assert_eq!(stack.fingerprint().await, after);
}

#[tokio::test]
async fn a_node_says_that_an_upgrade_is_waiting_and_lists_what_each_node_knows() {
    let stack = first_release_stack().await;
    let node = stack.node();
    renew(&mut old_session(&stack, "carom").await).await.unwrap();

    assert!(node.log().contains(WAITING) && node.log().contains("`carom upgrade`"));
    let list = node.admin("GET", "/v1/admin/nodes", Value::Null).await;
    let known = [0, 1].map(|index| list["nodes"][index]["engine_version"].clone());
    assert_eq!((&list["engine_version"], known), (&json!(1), [json!(ENGINE_VERSION), json!(1)]));

    stack.execute("DELETE FROM nodes WHERE engine_version = 1").await;
    upgrade(&stack);
    let list = node.admin("GET", "/v1/admin/nodes", Value::Null).await;
    assert_eq!(list["engine_version"], ENGINE_VERSION);
    assert!(!stack.node().log().contains(WAITING));
}

#[tokio::test]
async fn afterwards_an_older_node_can_write_to_no_table_and_an_operator_still_can() {
    let stack = first_release_stack().await;
    let tables = "SELECT table_name::text, column_name::text FROM information_schema.columns
        WHERE table_schema = 'public' AND ordinal_position = 1 AND table_name <> '_sqlx_migrations'";
    let tables: Vec<(String, String)> =
        sqlx::query_as(tables).fetch_all(&mut stack.sql().await).await.unwrap();
    assert_eq!(tables.len(), 16);
    // Like a frozen node's, these sessions were open before the upgrade.
    let mut sessions =
        [old_session(&stack, "carom").await, old_session(&stack, "carom - 10.0.0.5:41000").await];
    upgrade(&stack);

    for (table, column) in tables {
        let update = format!("UPDATE {table} SET {column} = {column}");
        for session in &mut sessions {
            assert_refused_as_older(run(session, &update).await);
            assert_refused_as_older(run(session, &format!("DELETE FROM {table}")).await);
            assert_refused_as_older(
                run(session, &format!("INSERT INTO {table} TABLE {table}")).await,
            );
            run(session, &format!("TABLE {table}")).await.unwrap();
        }
        stack.execute(&update).await;
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_lease_that_an_older_node_takes_during_the_upgrade_stops_it() {
    let stack = first_release_stack().await;
    Store::connect(stack.postgres.url()).await.unwrap().migrate().await.unwrap();
    // This holds the upgrade up at its last table, after it has found no older node.
    let mut gate = stack.sql().await;
    run(&mut gate, "BEGIN; LOCK ratings").await.unwrap();
    let upgrading = stack.command(&["upgrade", "--json"]).stdout(Stdio::piped()).spawn().unwrap();
    stack.blocked(1).await;

    let mut old = old_session(&stack, "carom").await;
    run(&mut old, "BEGIN").await.unwrap();
    renew(&mut old).await.unwrap();
    run(&mut gate, "COMMIT").await.unwrap();
    let waits = "SELECT count(*) FROM pg_stat_activity WHERE wait_event = 'transactionid'";
    eventually("the upgrade waits for the renewal", async || {
        (stack.count(waits).await == 1).then_some(())
    })
    .await;
    run(&mut old, "COMMIT").await.unwrap();

    let output = block_in_place(|| upgrading.wait_with_output()).unwrap();
    let said: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!(
        (output.status.code(), &said["older_nodes"][0]["node_id"]),
        (Some(1), &json!(OLD_NODE))
    );
    assert_eq!(stack.engine_version().await, 1);
    renew(&mut old).await.unwrap();
}

#[tokio::test(flavor = "multi_thread")]
async fn writes_go_on_while_a_migration_or_the_upgrade_waits_for_a_table() {
    for (holder, write) in [
        ("TABLE nodes", "UPDATE nodes SET url = url"),
        ("UPDATE matches SET head = head WHERE false", "UPDATE matches SET head = head"),
    ] {
        let stack = first_release_stack().await;
        let mut long_transaction = stack.sql().await;
        run(&mut long_transaction, &format!("BEGIN; {holder}")).await.unwrap();
        let mut upgrading = stack.command(&["upgrade"]).stdout(Stdio::null()).spawn().unwrap();
        stack.blocked(1).await;

        run(&mut old_session(&stack, "carom").await, write).await.unwrap();
        assert_eq!(upgrading.try_wait().unwrap(), None);

        run(&mut long_transaction, "COMMIT").await.unwrap();
        assert!(block_in_place(|| upgrading.wait()).unwrap().success());
        assert_eq!(stack.engine_version().await, i64::from(ENGINE_VERSION));
    }
}

#[tokio::test]
async fn this_release_refuses_a_newer_database_and_changes_nothing() {
    let stack = Stack::start();
    drop(stack.node());
    stack.execute("UPDATE database_version SET engine_version = 41").await;
    let before = stack.fingerprint().await;

    for args in [&["serve", "--listen", "127.0.0.1:0"][..], &["upgrade"], &["upgrade", "--dry-run"]]
    {
        let (code, said) = stack.json(args);
        let cause = format!(
            "engine version 41, and this release of Carom knows only version {ENGINE_VERSION}"
        );
        assert!(code == 2 && said["error"].as_str().unwrap().contains(&cause), "{said}");
    }
    assert_eq!(stack.fingerprint().await, before);
}

#[tokio::test]
async fn a_role_that_does_not_own_the_tables_is_told_the_steps_that_let_it_start() {
    let stack = first_release_stack().await;
    let second = "CREATE ROLE second LOGIN PASSWORD 'secret';
                  GRANT ALL ON SCHEMA public TO second;
                  GRANT ALL ON ALL TABLES IN SCHEMA public TO second";
    stack.execute(second).await;
    let url = format!("postgres://second:secret@{}/postgres", address_in(stack.postgres.url()));

    let (code, said) = stack.json(&["serve", "--listen", "127.0.0.1:0", "--database-url", &url]);
    assert_eq!(code, 2);
    let steps = said["error"].as_str().unwrap().split('`').nth(1).expect("it quotes the steps");
    stack.execute(&steps.replace("the_owner", "carom").replace("this_role", "second")).await;
    stack.node_with("127.0.0.1:0", &["--database-url", &url]);
}
