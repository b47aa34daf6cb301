use std::{fs, net::Ipv4Addr, os::unix::fs::PermissionsExt, sync::Once};

use carom_devtools::{
    Postgres,
    bots::{self, BotEvent, Plan},
};
use tempfile::TempDir;
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    net::TcpStream,
};

use super::*;

async fn start_node() -> (TempDir, Postgres, Node) {
    let dir = tempfile::tempdir().unwrap();
    fs::set_permissions(dir.path(), fs::Permissions::from_mode(0o755)).unwrap();
    let postgres = Postgres::start(&dir.path().join("data")).unwrap();
    let settings = Settings {
        listen: (Ipv4Addr::LOCALHOST, 0).into(),
        database_url: postgres.url().into(),
        secret: "s".repeat(32),
        admin_token: "admin".into(),
        ..Settings::default()
    };
    (dir, postgres, Node::start(settings).await.unwrap())
}

#[tokio::test(flavor = "multi_thread")]
async fn a_match_that_panics_is_loaded_again_and_the_others_notice_nothing() {
    let (_dir, _postgres, node) = start_node().await;
    let (hosting, once) = (Arc::clone(&node.parts.hosting), Once::new());
    let break_one = move |moment: BotEvent<'_>| {
        if let BotEvent::Received { match_id, scene, .. } = moment
            && scene.revision == 2
        {
            once.call_once(|| {
                let hosted = hosting.in_memory(match_id.parse().unwrap()).unwrap();
                hosted.drive(&hosting, |_, _| panic!("planted by the test"));
            });
        }
    };

    let url = format!("http://{}", node.address());
    let plan = Plan { matches: 3, concurrent: 3, ..Plan::new(&url, "admin") };
    let report = bots::run(plan, break_one).await.unwrap();
    assert_eq!((report.summary.finished, report.summary.view_mismatches), (3, 0));
    let reconnected = |played: &&bots::PlayedMatch| played.seats[0].reconnects > 0;
    assert_eq!(report.matches.iter().filter(reconnected).count(), 1);
    assert_eq!(node.parts.metrics.strikes.get(), 1);
    node.stop().await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_match_that_holds_its_lock_delays_no_renewal_of_the_lease() {
    let (_dir, _postgres, node) = start_node().await;
    let (found, mut match_ids) = mpsc::unbounded_channel();
    let url = format!("http://{}", node.address());
    let plan = Plan { think_ms: 60_000, ..Plan::new(&url, "admin") };
    let _bots = tokio::spawn(bots::run(plan, move |moment| {
        if let BotEvent::Received { match_id, .. } = moment {
            let _ = found.send(match_id.parse::<uuid::Uuid>().unwrap());
        }
    }));
    let (hosting, match_id) = (Arc::clone(&node.parts.hosting), match_ids.recv().await.unwrap());
    let hosted = hosting.in_memory(match_id).unwrap();
    let (release, released) = std::sync::mpsc::channel::<()>();
    let (locked, is_locked) = tokio::sync::oneshot::channel();
    std::thread::spawn(move || hosted.read(|_| (locked.send(()), released.recv()).0));
    is_locked.await.unwrap();

    hosting.lose_for_test(match_id);
    // The answer to this comes through the same task as the renewals, and after the close.
    let answer = hosting.locate(uuid::Uuid::nil(), false);
    let answer = tokio::time::timeout(Duration::from_secs(60), answer).await;
    drop(release);
    assert!(answer.expect("hosting's task waits for the match").is_err());
    node.stop().await;
}

/// The HTTP server is left running here, so only `graceful_shutdown_signal` can close the connection.
#[tokio::test(flavor = "multi_thread")]
async fn an_idle_connection_is_closed_as_soon_as_the_node_sends_its_clients_away() {
    let (_dir, _postgres, node) = start_node().await;
    let mut connection = TcpStream::connect(node.address()).await.unwrap();
    for _ in 0..2 {
        connection.write_all(b"GET /healthz HTTP/1.1\r\nhost: node\r\n\r\n").await.unwrap();
        let mut answer = Vec::new();
        while !answer.ends_with(b"ok\n") {
            answer.push(connection.read_u8().await.unwrap());
        }
    }

    node.parts.hosting.drain().await;
    node.parts.hosting.send_clients_away();
    let keep_alive = Duration::from_secs(Settings::default().http_keep_alive_s.into());
    let closed = tokio::time::timeout(keep_alive / 2, connection.read(&mut [0])).await;
    assert_eq!(closed.expect("the connection is still open").unwrap(), 0);
    node.stop().await;
}
