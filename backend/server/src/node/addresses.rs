//! Checking that each node, this one included, is at the address that it advertises.
//!
//! A node checks the others too, because an address such as 127.0.0.1:7700 is right when seen from
//! its own host and wrong from every other.

use std::collections::BTreeSet;

use carom_hosting::Owner;
use carom_store::{Store, StoreError};
use futures_util::future::join_all;
use uuid::Uuid;

use crate::{
    limits::MAX_CHECKED_NODES,
    peers::{AddressFault, Peers},
};

pub(super) struct AddressCheck {
    own_id: Uuid,
    /// The nodes that failed the last check.
    suspects: BTreeSet<Uuid>,
    /// Those of them that the log has named.
    reported: BTreeSet<Uuid>,
}

impl AddressCheck {
    pub fn new(own_id: Uuid) -> Self {
        Self { own_id, suspects: BTreeSet::new(), reported: BTreeSet::new() }
    }

    /// Checks every node once, and gives how many are known not to be at their addresses.
    pub async fn run(&mut self, store: &Store, peers: &Peers) -> Result<usize, StoreError> {
        let nodes = store.live_nodes(MAX_CHECKED_NODES).await?;
        let answers = join_all(nodes.iter().map(|node| peers.reach(node))).await;
        let (mut suspects, mut reported) = (BTreeSet::new(), BTreeSet::new());
        for (node, answer) in nodes.iter().zip(answers) {
            let (node_id, is_own) = (node.node_id, node.node_id == self.own_id);
            let was_reported = self.reported.contains(&node_id);
            let Err(fault) = answer else {
                if was_reported {
                    tracing::info!(%node_id, advertise = node.url, "the node can be reached again");
                }
                continue;
            };
            suspects.insert(node_id);
            // A node that has just died fails once, but its lease is gone before the next check.
            if self.suspects.contains(&node_id) || (is_own && fault == AddressFault::AnotherNode) {
                reported.insert(node_id);
                if !was_reported {
                    report(node, is_own, &fault);
                }
            }
        }
        (self.suspects, self.reported) = (suspects, reported);
        Ok(self.reported.len())
    }
}

fn report(node: &Owner, is_own: bool, fault: &AddressFault) {
    let (node_id, advertise) = (node.node_id, &node.url);
    let which = if is_own { "this node" } else { "another node" };
    tracing::error!(
        %node_id,
        advertise,
        "{which} is not at the address that it advertises: {fault}. Players cannot join its matches \
         through other nodes; give each node an --advertise of its own that all the others can reach"
    );
}
