//! Listing, reading and publishing rulesets.

use actix_web::{
    HttpRequest, Responder,
    http::header::LanguageTag,
    web::{self, Data},
};
use carom_lobby::Rulesets;
use carom_protocol as wire;
use carom_rules::limits::MAX_RULESET_BYTES;

use crate::{
    http::{Admin, Body, Reply, accepted_encoding, query},
    limits::MAX_RULESET_BODY_BYTES,
    long_requests::LongRequests,
    problem::Problem,
};

const _: () = assert!(MAX_RULESET_BYTES / 3 * 4 < MAX_RULESET_BODY_BYTES);

pub(super) async fn list(rulesets: Data<Rulesets>) -> Result<Reply<wire::RulesetList>, Problem> {
    Ok(Reply(wire::RulesetList { rulesets: rulesets.current().await? }))
}

pub(super) async fn catalogue(
    rulesets: Data<Rulesets>,
    long_requests: Data<LongRequests>,
    hash: web::Path<String>,
    request: HttpRequest,
) -> Result<impl Responder, Problem> {
    let language = asked_language(&request)?;
    let ruleset = rulesets.with_hex_hash(&hash).await?;
    let for_ever = ("cache-control", "public, max-age=31536000, immutable");
    let encoded = long_requests.catalogue(ruleset, &language, accepted_encoding(&request)).await?;
    Ok(encoded.customize().insert_header(for_ever))
}

/// Empty if the request names none.
fn asked_language(request: &HttpRequest) -> Result<String, Problem> {
    let Some(tag) = query::<String>(request, "language")? else { return Ok(String::new()) };
    // Unix and Java write `pt_BR`.
    if LanguageTag::parse(&tag.replace('_', "-")).is_err() {
        let tag: String = tag.chars().take(64).collect();
        let detail =
            format!("language is {tag:?}, and must be one tag such as \"de\" or \"pt-BR\".");
        return Err(Problem::bad_request(detail));
    }
    Ok(tag)
}

pub(super) async fn publish(
    rulesets: Data<Rulesets>,
    _: Admin,
    Body(request): Body<wire::PublishRuleset, MAX_RULESET_BODY_BYTES>,
) -> Result<Reply<wire::RulesetInfo>, Problem> {
    Ok(Reply(rulesets.publish(request.compiled).await?))
}
