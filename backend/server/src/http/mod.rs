//! What every route shares: who is calling, bodies in either encoding, and errors.

mod address;
mod body;
mod caller;
mod cors;
mod fields;
mod forward;
mod page;
mod problem;
mod query;

pub use address::AddressRange;
pub(crate) use address::client_address;
pub(crate) use body::{Body, Reply};
pub(crate) use caller::{Admin, Player, Staff};
pub(crate) use cors::cors;
pub(crate) use fields::{check_name, check_text, parse_id};
pub(crate) use forward::{RELAY_HEADER, forward, relay_proof, was_relayed};
pub(crate) use page::Page;
pub(crate) use problem::{Problem, encode_problems};
pub(crate) use query::{check_query_keys, query};

/// The node, as a handler takes it.
pub(crate) type Shared = actix_web::web::Data<crate::context::Context>;

fn header<'a>(request: &'a actix_web::HttpRequest, name: &str) -> Option<&'a str> {
    request.headers().get(name)?.to_str().ok()
}
