//! Listing, reading and publishing rulesets.

use actix_web::{
    HttpRequest, Responder,
    web::{self, Data},
};
use carom_lobby::Rulesets;
use carom_protocol as wire;

use crate::{
    http::{Admin, Body, Reply, accepted_encoding},
    limits::MAX_RULESET_BODY_BYTES,
    long_requests::LongRequests,
    problem::Problem,
};

pub(super) async fn list(rulesets: Data<Rulesets>) -> Result<Reply<wire::RulesetList>, Problem> {
    Ok(Reply(wire::RulesetList { rulesets: rulesets.current().await? }))
}

pub(super) async fn catalogue(
    rulesets: Data<Rulesets>,
    long_requests: Data<LongRequests>,
    hash: web::Path<String>,
    request: HttpRequest,
) -> Result<impl Responder, Problem> {
    let ruleset = rulesets.with_hex_hash(&hash).await?;
    let for_ever = ("cache-control", "public, max-age=31536000, immutable");
    let encoded = long_requests.catalogue(ruleset, accepted_encoding(&request)).await?;
    Ok(encoded.customize().insert_header(for_ever))
}

pub(super) async fn publish(
    rulesets: Data<Rulesets>,
    _: Admin,
    Body(request): Body<wire::PublishRuleset, MAX_RULESET_BODY_BYTES>,
) -> Result<Reply<wire::RulesetInfo>, Problem> {
    Ok(Reply(rulesets.publish(request.compiled).await?))
}
