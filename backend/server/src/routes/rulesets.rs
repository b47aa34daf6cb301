//! Listing, reading and publishing rulesets.

use actix_web::{
    Responder,
    web::{self, Data},
};
use carom_lobby::Rulesets;
use carom_protocol as wire;

use crate::{
    http::{Admin, Body, Reply},
    limits::MAX_RULESET_BODY_BYTES,
    problem::Problem,
};

pub(super) async fn list(rulesets: Data<Rulesets>) -> Result<Reply<wire::RulesetList>, Problem> {
    Ok(Reply(wire::RulesetList { rulesets: rulesets.current().await? }))
}

pub(super) async fn catalogue(
    rulesets: Data<Rulesets>,
    hash: web::Path<String>,
) -> Result<impl Responder, Problem> {
    let ruleset = rulesets.with_hex_hash(&hash).await?;
    let for_ever = ("cache-control", "public, max-age=31536000, immutable");
    Ok(Reply(ruleset.catalogue().clone()).customize().insert_header(for_ever))
}

pub(super) async fn publish(
    rulesets: Data<Rulesets>,
    _: Admin,
    Body(request): Body<wire::PublishRuleset, MAX_RULESET_BODY_BYTES>,
) -> Result<Reply<wire::RulesetInfo>, Problem> {
    Ok(Reply(rulesets.publish(request.compiled).await?))
}
