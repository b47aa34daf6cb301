//! The addresses that nodes advertise, IPv6, and idle connections.

use std::time::{Duration, Instant};

use carom_protocol::EndTurn;
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt, copy_bidirectional},
    net::{TcpListener, TcpStream},
};

use crate::harness::*;

const UNREACHABLE: &str = "carom_unreachable_nodes";

/// Waits for the line of a node's log that names this address as wrong.
async fn complaint(node: &Node, url: &str) -> String {
    let is_it = |line: &&str| line.contains("ERROR") && line.contains(&format!("\"{url}\""));
    eventually("the node has said so", async || node.log().lines().find(is_it).map(str::to_owned))
        .await
}

#[tokio::test]
async fn two_nodes_that_advertise_one_address_both_say_so_until_one_has_gone() {
    let stack = Stack::start();
    let right = stack.node();
    let wrong = stack.node_with("127.0.0.1:0", &["--advertise", &right.url]);

    for (node, which) in [(&wrong, "this node is not"), (&right, "another node is not")] {
        let line = complaint(node, &right.url).await;
        assert!(line.contains(which) && line.contains("a different node answers"), "{line}");
        eventually("it counts", async || (node.metric(UNREACHABLE).await == 1.0).then_some(()))
            .await;
    }
    drop(wrong);
    eventually("all is well", async || (right.metric(UNREACHABLE).await == 0.0).then_some(()))
        .await;
}

#[tokio::test]
async fn an_address_with_no_node_behind_it_is_named_but_a_node_that_died_is_not() {
    let (stack, silent, mut other) = (Stack::start(), Studio::down(), Studio::down());
    other.answer(200, "hello");
    let (watcher, dead) = (stack.node(), stack.node());
    let dead_url = format!("\"{}\"", dead.url);
    drop(dead);
    let start = |studio: &Studio| {
        let url = studio.url.trim_end_matches("/carom").to_owned();
        (stack.node_with("127.0.0.1:0", &["--advertise", &url]), url)
    };

    let nodes = [start(&silent), start(&other)];
    for ((node, url), why) in nodes.iter().zip(["nothing answers", "is not a node (status 200)"]) {
        let line = complaint(node, url).await;
        assert!(line.contains("this node is not") && line.contains(why), "{line}");
        complaint(&watcher, url).await;
    }
    assert!(!watcher.log().contains(&dead_url), "{}", watcher.log());
}

/// Stands in front of the test's Postgres, and gives a URL that names it by an IPv6 address.
async fn database_over_ipv6(stack: &Stack) -> String {
    let (user, place) = stack.postgres.url().split_once('@').unwrap();
    let (postgres, database) = place.split_once('/').unwrap();
    let (listener, postgres) = (TcpListener::bind("[::1]:0").await.unwrap(), postgres.to_owned());
    let url = format!("{user}@{}/{database}", listener.local_addr().unwrap());
    tokio::spawn(async move {
        while let Ok((mut near, _)) = listener.accept().await {
            let mut far = TcpStream::connect(&postgres).await.unwrap();
            tokio::spawn(async move { copy_bidirectional(&mut near, &mut far).await });
        }
    });
    url
}

#[tokio::test(flavor = "multi_thread")]
async fn nodes_relay_and_forward_over_ipv6_with_an_address_as_kubernetes_writes_it() {
    let stack = Stack::start();
    let database = database_over_ipv6(&stack).await;
    let port = std::net::TcpListener::bind("[::1]:0").unwrap().local_addr().unwrap().port();
    let flags = ["--database-url", &database, "--advertise", &format!("http://::1:{port}")];
    let owner = stack.node_with(&format!("[::1]:{port}"), &flags);
    let other = stack.node_with("[::1]:0", &flags[..2]);

    let (id, players) = owner.unhurried_duel().await;
    let (mut north, _) = Socket::join(&owner.url, &id, &players[0]).await;
    let (mut south, _) = Socket::join(&other.url, &id, &players[1]).await;
    north.act(1, EndTurn {});
    south.act(1, EndTurn {});
    assert_eq!(receive!(south, Update).result.unwrap().revision, 1);
    assert_eq!(other.metric("carom_relays").await, 1.0);
    assert_eq!(other.get(&format!("/v1/matches/{id}/state"), &players[1].token).await.0, 200);
}

/// The default of 75 s is longer than the test's patience.
#[tokio::test]
async fn an_idle_connection_is_kept_for_as_long_as_the_setting_says() {
    let stack = Stack::with_settings("http_keep_alive_s = 10");
    let node = stack.node();
    let mut connection = TcpStream::connect(node.address()).await.unwrap();
    let asked = Instant::now();
    connection.write_all(b"GET /healthz HTTP/1.1\r\nhost: node\r\n\r\n").await.unwrap();

    let mut answer = String::new();
    tokio::time::timeout(PATIENCE, connection.read_to_string(&mut answer)).await.unwrap().unwrap();
    assert!(answer.ends_with("ok\n") && asked.elapsed() > Duration::from_secs(8), "{answer}");
}
