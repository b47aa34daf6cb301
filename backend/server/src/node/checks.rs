//! The tasks that look for what no request would report: a wrong address, a secret that has been
//! changed, jobs that keep failing, and a database whose host name has moved.

use carom_store::{Store, StoreError};
use uuid::Uuid;

use super::{
    addresses::AddressCheck,
    secret::{Keys, SecretError},
};
use crate::{
    limits::{CHECK_EVERY, LOOK_UP_PRIMARY_EVERY},
    port::Parts,
};

/// It ends only if the node's secret is no longer the database's, and the node then stops.
pub(super) async fn run(parts: Parts, node_id: Uuid) {
    let (keys, mut addresses) = (Keys::of(&parts.keyring), AddressCheck::new(node_id));
    loop {
        match keys.check(&parts.store).await {
            Ok(()) | Err(SecretError::Store(_)) => {}
            Err(error) => return tracing::error!("{error}"),
        }
        if let Err(error) = refresh_gauges(&parts, &mut addresses).await {
            tracing::debug!(%error, "cannot check the nodes' addresses and the jobs");
        }
        tokio::time::sleep(CHECK_EVERY).await;
    }
}

/// It never ends. A node's connections last long, so none of them may notice that the name has moved.
pub(super) async fn follow_host_name(store: Store) {
    loop {
        tokio::time::sleep(LOOK_UP_PRIMARY_EVERY).await;
        if let Err(error) = store.look_up_primary().await {
            tracing::warn!(%error, "cannot open a new connection to the database");
        }
    }
}

async fn refresh_gauges(parts: &Parts, addresses: &mut AddressCheck) -> Result<(), StoreError> {
    let Parts { store, peers, metrics, .. } = parts;
    metrics.unreachable_nodes.set(addresses.run(store, peers).await? as i64);
    let failing = store.failing_jobs().await?;
    metrics.ratings_failing.set(failing.ratings);
    metrics.webhooks_failing.set(failing.webhooks);
    Ok(())
}
