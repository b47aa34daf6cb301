//! What the upgrade does for the ratings of players who have gone dormant.

use super::{first_release_stack, upgrade};
use crate::harness::*;

const TIMES: &str = "SELECT count(*) FROM rating_times";

#[tokio::test]
async fn the_upgrade_dates_each_rating_from_its_last_match_and_goes_on_if_it_is_run_again() {
    let stack = first_release_stack().await;
    let node = stack.node();
    let [ada, bob, cy] = [node.player().await, node.player().await, node.player().await];
    let age = "UPDATE matches SET ended_at = ended_at - $2 * 86400000 WHERE id = $1::uuid";
    for (rated_seats, loser, days) in [(2, &bob, 5_000_i64), (4, &cy, 200)] {
        let match_id = node.pair("duel", [&ada, loser]).await;
        node.concede(&match_id, loser).await;
        let rated = "SELECT count(rating_after) FROM match_seats";
        eventually("it is rated", async || (stack.count(rated).await == rated_seats).then_some(()))
            .await;
        sqlx::query(age).bind(&match_id).bind(days).execute(&mut stack.sql().await).await.unwrap();
    }
    // Several batches of players whose matches have been pruned, of whom a tenth were never rated.
    stack
        .execute(
            "WITH made AS (
                 INSERT INTO players (id, name) SELECT gen_random_uuid(), n FROM generate_series(1, 1000) n
                 RETURNING id, name
             )
             INSERT INTO ratings SELECT id, 'old', 1600, 60, 0.06, name::integer % 10 FROM made",
        )
        .await;
    let deviation = async |player: &carom_protocol::Session| {
        node.client().resume(player.clone()).me().await.unwrap().ratings[0].deviation
    };
    let before = f64::from(deviation(&ada).await);
    assert_eq!(stack.json(&["upgrade", "--dry-run"]).0, 0);
    assert_eq!((stack.count(TIMES).await, deviation(&bob).await), (0, 290));

    upgrade(&stack);
    assert_eq!((stack.count(TIMES).await, deviation(&bob).await), (903, 350));
    let after_200_days = before.hypot(0.06 * 173.7178 * 200_f64.sqrt());
    assert!((f64::from(deviation(&ada).await) - after_200_days).abs() < 1.5);
    let from_now = "SELECT count(*) FROM rating_times WHERE rated_at > carom_now_ms() - 3600000";
    assert_eq!(stack.count(from_now).await, 900);

    stack.execute("DELETE FROM rating_times WHERE queue = 'duel'").await;
    let said = stack.command(&["upgrade"]).output().unwrap().stdout;
    assert!(String::from_utf8(said).unwrap().contains("their last matches: 3."));
    assert_eq!(deviation(&bob).await, 350);
}
