//! The nodes that share this database.

use carom_protocol as wire;

use crate::http::{Admin, Problem, Reply, Shared};

pub(super) async fn list(context: Shared, _: Admin) -> Result<Reply<wire::NodeList>, Problem> {
    Ok(Reply(context.store.nodes().await?))
}
