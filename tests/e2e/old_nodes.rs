//! This release's clients on the last release's nodes, directly and through a relay.

use carom_devtools::bots::{self, Plan};
use carom_protocol::StartMatch;
use carom_sdk::Error;
use tokio::task::block_in_place;

use crate::harness::{
    script::{Running, field, script, web_player},
    *,
};

fn assert_finishes(client: Running) {
    let lines = block_in_place(|| client.finish());
    assert_eq!(field(lines.last().unwrap(), "view_mismatches"), "0");
}

async fn await_relays(node: &Node, wanted: f64) {
    eventually("the node relays", async || {
        (node.metric("carom_relays").await == wanted).then_some(())
    })
    .await;
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "it needs the last release's binary; ops/test --long runs it"]
async fn each_client_finishes_a_match_on_an_old_node() {
    let stack = Stack::start();
    let old = stack.node_of(&last_release(), "127.0.0.1:0", &[]);

    assert_finishes(Running::start(&mut script("play", &[&old.url])));
    let mut web = Running::until_holding(web_player(&[&old.url]));
    web.release();
    assert_finishes(web);
    let summary = bots::run(Plan::new(&old.url, ADMIN_TOKEN), |_| {}).await.unwrap().summary;
    assert_eq!((summary.finished, summary.view_mismatches), (1, 0));

    let german = old.client().with_language("de");
    let hash = german.rulesets().await.unwrap().rulesets.remove(0).hash;
    assert_eq!(
        german.catalogue(&hash).await.unwrap(),
        old.client().catalogue(&hash).await.unwrap()
    );
    let start = StartMatch { format: "wild".into(), ..StartMatch::default() };
    assert_eq!(german.resume(old.player().await).start_match(start).await, Err(Error::NoFormats));
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "it needs the last release's binary; ops/test --long runs it"]
async fn each_client_finishes_a_match_through_a_relay_between_the_releases() {
    let stack = Stack::start();
    // The old nodes come first, so that the database is of their version.
    let [old, other_old] = [(); 2].map(|()| stack.node_of(&last_release(), "127.0.0.1:0", &[]));
    let new = stack.node();
    for (owner, relay) in [(&new, &old), (&other_old, &old), (&old, &new)] {
        let tokens = tempfile::tempdir().unwrap();
        let tokens = tokens.path().join("tokens").display().to_string();
        drop(Running::until_holding(script(
            "play",
            &[&owner.url, "--tokens", &tokens, "--game", "duel", "--hold", "1"],
        )));
        let again = [&*relay.url, "--tokens", &tokens, "--rejoin", "--think-ms", "50"];
        let csharp = Running::start(&mut script("play", &again));
        await_relays(relay, 1.0).await;
        assert_finishes(csharp);
        await_relays(relay, 0.0).await;

        let mut web = Running::until_holding(web_player(&[&owner.url, &relay.url]));
        web.release();
        await_relays(relay, 1.0).await;
        assert_finishes(web);
        await_relays(relay, 0.0).await;

        // Each match has a seat on either node, and the node that is reached second relays. That
        // can always be the same one, if it is a debug build and the other is not.
        let urls = vec![owner.url.clone(), relay.url.clone()];
        let plan =
            Plan { urls, matches: 20, concurrent: 20, think_ms: 50, ..Plan::new("", ADMIN_TOKEN) };
        let rust = tokio::spawn(bots::run(plan, |_| {}));
        eventually("a node relays a bot", async || {
            let relays = relay.metric("carom_relays").await + owner.metric("carom_relays").await;
            (relays > 0.0).then_some(())
        })
        .await;
        let summary = rust.await.unwrap().unwrap().summary;
        assert_eq!((summary.finished, summary.view_mismatches), (20, 0));
        await_relays(relay, 0.0).await;
        await_relays(owner, 0.0).await;
    }
}
