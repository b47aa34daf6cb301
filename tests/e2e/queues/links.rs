//! The link of a player who waits for a long time.

use carom_protocol::{ByeReason, ClientFrame, Pong, ServerFrame, server_frame::Kind};
use carom_referee::limits::{PING_BURST, PING_EVERY_MS, SILENCE_MS};
use futures_util::{SinkExt, StreamExt};
use prost::Message as _;
use tokio_tungstenite::{connect_async, tungstenite::Message};

use super::{eager_stack, until_waiting};
use crate::harness::*;

#[tokio::test]
async fn a_player_who_waits_alone_is_pinged_all_along_and_then_paired() {
    let stack = eager_stack("");
    let node = stack.node();
    let mut alone = Socket::waiting(&node.url, "duel", hello(&node.player().await)).await;

    // More than would come before a silent link is given up.
    for _ in 0..=i64::from(PING_BURST) + SILENCE_MS / PING_EVERY_MS {
        receive!(alone, Ping);
    }

    let mut other = Socket::queue(&node.url, "duel", hello(&node.player().await)).await;
    assert_eq!(alone.verdict().await.unwrap().match_id, other.verdict().await.unwrap().match_id);
}

#[tokio::test]
async fn a_link_that_dies_without_a_close_is_given_up_and_its_player_is_not_paired() {
    let stack = eager_stack("");
    let node = stack.node();
    let request =
        Socket::request(&node.url, "/v1/queues/duel/socket").with_sub_protocol("carom.v1");
    let (mut dying, _) = connect_async(request).await.unwrap();
    let binary = |frame: ClientFrame| Message::binary(frame.encode_to_vec());
    dying.send(binary(hello(&node.player().await).into())).await.unwrap();

    let mut has_ticket = false;
    let until_bye = async {
        loop {
            let bytes = dying.next().await.unwrap().unwrap().into_data();
            match ServerFrame::decode(bytes).unwrap().kind.unwrap() {
                Kind::Ping(ping) if !has_ticket => {
                    dying.send(binary(Pong { nonce: ping.nonce }.into())).await.unwrap();
                }
                Kind::Waiting(_) => has_ticket = true,
                Kind::Bye(bye) => return bye,
                _ => {}
            }
        }
    };
    let bye = tokio::time::timeout(PATIENCE, until_bye).await.expect("it was never given up");
    assert!(has_ticket && bye.reason() == ByeReason::TooSlow, "{bye:?}");

    until_waiting(&node, 0).await;
    node.pair("duel", [&node.player().await, &node.player().await]).await;
}
