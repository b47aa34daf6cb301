//! Passing a request to the node that owns its match, one hop at most.

use actix_web::{HttpRequest, HttpResponse, http::StatusCode};
use carom_hosting::Owner;
use carom_protocol::Level;

use super::{header, part};
use crate::{
    limits::FORWARD_TIMEOUT,
    peers::{Peers, RELAY_HEADER},
    problem::Problem,
};

/// Whether another node sent this request. It is an error if that node meant to reach a different one.
pub(crate) fn was_relayed(request: &HttpRequest) -> Result<bool, Problem> {
    match header(request, RELAY_HEADER) {
        None => Ok(false),
        Some(proof) if part::<Peers>(request).is_own_proof(proof) => Ok(true),
        Some(_) => Err(Problem::unavailable("The match's owner has left this address; try again.")),
    }
}

/// Repeats a request that has no body to the owner, and gives back its answer.
pub(crate) async fn forward(request: &HttpRequest, owner: &Owner) -> Result<HttpResponse, Problem> {
    let peers = part::<Peers>(request);
    let failed = |error: reqwest::Error| {
        tracing::warn!(%error, owner = owner.url, "cannot reach a match's owner");
        Problem::unavailable("The match's node did not answer; try again in a moment.")
    };
    let path = request.uri().path_and_query().map_or("/", |path| path.as_str());
    let method = request.method().as_str().parse().unwrap_or_default();
    let mut call =
        peers.client.request(method, format!("{}{path}", owner.url)).timeout(FORWARD_TIMEOUT);
    call = call.header(RELAY_HEADER, peers.proof_for(owner.node_id));
    for name in ["authorization", "accept", Level::HEADER] {
        if let Some(value) = header(request, name) {
            call = call.header(name, value);
        }
    }
    let answer = call.send().await.map_err(failed)?;
    let mut response = HttpResponse::build(
        StatusCode::from_u16(answer.status().as_u16()).unwrap_or(StatusCode::BAD_GATEWAY),
    );
    for name in ["content-type", "cache-control", "retry-after"] {
        if let Some(value) = answer.headers().get(name) {
            response.insert_header((name, value.as_bytes()));
        }
    }
    Ok(response.body(answer.bytes().await.map_err(failed)?))
}
