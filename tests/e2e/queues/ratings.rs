//! Ratings after a queue's matches, and the leaderboard.

use carom_protocol::Rating;
use carom_store::{Store, UnsettledMatch};
use futures_util::future::try_join_all;
use serde_json::json;

use super::eager_stack;
use crate::harness::*;

#[tokio::test]
async fn each_match_is_rated_once_and_the_leaderboard_pages_through_ties() {
    let stack = eager_stack("");
    let (near, far) = (stack.node(), stack.node());
    let mut players = Vec::new();
    for name in ["Ada", "Bob", "Cy", "Di"] {
        players.push(near.client().admin(ADMIN_TOKEN).create_player(name).await.unwrap());
    }
    let store = Store::connect(stack.postgres.url()).await.unwrap();
    for (played, [winner, loser]) in (1..).zip([[0, 1], [2, 3], [0, 2]]) {
        let match_id = near.pair("duel", [&players[winner], &players[loser]]).await;
        far.concede(&match_id, &players[loser]).await;
        let rated = "SELECT coalesce(sum(matches), 0) FROM ratings";
        eventually("the match is rated", async || {
            (stack.count(rated).await == 2 * played).then_some(())
        })
        .await;
        let match_id = match_id.parse().unwrap();
        let jobs = [UnsettledMatch { match_id, queue: "duel".into(), attempts: 0 }];
        let again = || store.settle_matches(&jobs, |_, _, _| panic!("rated twice"));
        try_join_all([again(), again()]).await.unwrap();
    }

    let ada = far.client().resume(players[0].clone());
    let [Rating { rating, deviation, matches: 2, .. }] = ada.me().await.unwrap().ratings[..] else {
        panic!()
    };
    assert!(rating > 1_662 && deviation < 290, "{rating} {deviation}");
    let first = ada.leaderboard("duel", 3, "").await.unwrap();
    let second = ada.leaderboard("duel", 3, &first.next_cursor).await.unwrap();
    let rows =
        first.rows.iter().chain(&second.rows).map(|row| format!("{} {}", row.rank, row.name));
    assert_eq!(rows.collect::<Vec<_>>(), ["1 Ada", "2 Cy", "3 Di", "4 Bob"]);
    assert_eq!(second.next_cursor, "");
    assert_eq!(problem_code(ada.leaderboard("chess", 3, "").await), "not_found");

    near.admin("PUT", &format!("/v1/admin/players/{}/ban", players[2].player_id), json!({})).await;
    assert_eq!(ada.leaderboard("duel", 2, "").await.unwrap().rows[1].name, "Di");
}

#[tokio::test]
async fn pairing_goes_by_the_stored_ratings() {
    let pairing = "latency_ms = 10000\nstrict = true\nlatency_weight = 0\ngap_per_second = 0\npatience_ms = 3600000";
    let stack = Stack::with_settings(&format!("[queues.duel.pairing]\n{pairing}"));
    let node = stack.node();
    let mut sockets = Vec::new();
    for rating in [2_100.0, 1_200.0, 2_050.0] {
        let player = node.player().await;
        let rate = sqlx::query("INSERT INTO ratings VALUES ($1::uuid, 'duel', $2, 50, 0.06)");
        rate.bind(&player.player_id).bind(rating).execute(&mut stack.sql().await).await.unwrap();
        sockets.push(Socket::waiting(&node.url, "duel", hello(&player)).await);
    }

    assert_eq!(
        sockets[0].verdict().await.unwrap().match_id,
        sockets[2].verdict().await.unwrap().match_id
    );
}
