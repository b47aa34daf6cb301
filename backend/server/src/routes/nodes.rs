//! The nodes that share this database.

use actix_web::web::Data;
use carom_protocol as wire;
use carom_store::Store;

use crate::{
    http::{Admin, Reply},
    problem::Problem,
};

pub(super) async fn list(store: Data<Store>, _: Admin) -> Result<Reply<wire::NodeList>, Problem> {
    Ok(Reply(store.nodes().await?))
}
