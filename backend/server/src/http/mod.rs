//! What every route shares: who is calling, ids and queries, and bodies in either encoding.

mod body;
mod caller;
mod cors;
mod forward;
mod level;
mod page;
mod query;

use std::net::IpAddr;

use actix_web::{HttpRequest, web::Data};
use uuid::Uuid;

pub(crate) use self::{
    body::{Body, Encoded, Reply, accepted_encoding, encode_problems},
    caller::{Admin, Player, Staff},
    cors::cors,
    forward::{forward, was_relayed},
    level::{client_level, name_level},
    page::Page,
    query::{check_query_keys, query},
};
use crate::{address::TrustedProxies, problem::Problem};

/// One of the node's parts. A handler takes the same thing as a `Data<T>` argument.
pub(crate) fn part<T: 'static>(request: &HttpRequest) -> &Data<T> {
    request.app_data().expect("the app is built with all of the node's parts")
}

/// The client's address. `X-Forwarded-For` counts only as far as trusted proxies wrote it.
pub(crate) fn client_address(request: &HttpRequest) -> Option<IpAddr> {
    let lines = request.headers().get_all("x-forwarded-for").map(|line| line.as_bytes());
    Some(part::<TrustedProxies>(request).trace_back(request.peer_addr()?.ip(), lines))
}

/// `what` names the id in the error.
pub(crate) fn parse_id(what: &str, text: &str) -> Result<Uuid, Problem> {
    text.parse().map_err(|_| Problem::bad_request(format!("The {what} {text:?} is not a UUID.")))
}

fn header<'a>(request: &'a HttpRequest, name: &str) -> Option<&'a str> {
    request.headers().get(name)?.to_str().ok()
}
