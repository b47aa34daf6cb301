//! Queues: who may enter, what becomes of a ticket, and the ratings that follow.

mod admission;
mod crowd;
mod links;
mod places;
mod ratings;
mod tickets;

use crate::harness::*;

/// A queue `duel` that pairs at once, with any more of its keys.
fn eager_stack(more: &str) -> Stack {
    Stack::with_settings(&format!("[queues.duel]\n{EAGER_PAIRING}\n{more}"))
}

async fn until_waiting(node: &Node, players: u32) {
    eventually("the queue has the expected length", async || {
        let list = node.admin("GET", "/v1/admin/queues", serde_json::Value::Null).await;
        (list["queues"][0]["waiting"] == players).then_some(())
    })
    .await;
}
