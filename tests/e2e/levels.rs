//! A protocol level is named back only to a client that offers it.

use tokio_tungstenite::connect_async;

use crate::harness::*;

#[tokio::test]
async fn a_node_names_back_the_highest_level_that_both_know() {
    let stack = Stack::start();
    let node = stack.node();
    for (offer, answer) in [
        ("carom.v1", "carom.v1"),
        ("carom.v1.json, carom.v1.json.level2", "carom.v1.json.level2"),
        ("carom.v1.level3, carom.v1.level2, carom.v1", "carom.v1.level2"),
    ] {
        let request = Socket::request(&node.url, "/v1/queues/duel/socket").with_sub_protocol(offer);
        let (_, response) = connect_async(request).await.unwrap();
        assert_eq!(response.headers()["sec-websocket-protocol"], answer);
    }

    let client = reqwest::Client::builder().no_proxy().tls_certs_only([]).build().unwrap();
    let me = || client.get(format!("{}/v1/me", node.url)).header("origin", "https://game.example");
    assert_eq!(me().send().await.unwrap().headers().get("carom-level"), None);
    for (offer, answer) in [("1", "1"), ("3", "2")] {
        let response = me().header("carom-level", offer).send().await.unwrap();
        assert_eq!(response.headers()["carom-level"], answer);
        let exposed = &response.headers()["access-control-expose-headers"];
        assert!(exposed.to_str().unwrap().contains("carom-level"));
    }
    let refused = me().header("carom-level", "two").send().await.unwrap();
    assert_eq!(refused.status(), 400);
    assert!(refused.text().await.unwrap().contains("Carom-Level is a whole number"));
}
