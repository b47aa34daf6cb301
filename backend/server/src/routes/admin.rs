//! The studio makes, finds, looks up and aborts matches.

use actix_web::{HttpRequest, HttpResponse, Responder, web};
use carom_protocol as wire;
use carom_store::{Creation, MatchKey, Search, SearchError};
use prost::Message;
use uuid::Uuid;

use crate::{
    context::Context,
    creation,
    http::{
        Admin, Body, Page, Problem, Reply, Shared, Staff, forward, parse_id, query, was_relayed,
    },
    limits::MAX_IDEMPOTENCY_KEY_BYTES,
    reports::{self, Reader},
    running::{Located, locate},
};

pub(super) async fn make_match(
    context: Shared,
    _: Admin,
    request: HttpRequest,
    Body(asked): Body<wire::NewMatch>,
) -> Result<Reply<wire::MatchInfo>, Problem> {
    let key = idempotency_key(&request, &asked)?;
    // Before any check: a ban or a new ruleset must not hide a match that was made.
    if let Some(key) = &key
        && let Some(Creation::Made(match_id)) = context.store.match_with_key(key).await?
    {
        return describe(&context, match_id).await;
    }
    let is_hash =
        asked.ruleset.len() == 64 && asked.ruleset.bytes().all(|byte| byte.is_ascii_hexdigit());
    let ruleset = if is_hash {
        context.rulesets.with_hex_hash(&asked.ruleset).await?
    } else {
        context.rulesets.named(&context.settings, &asked.ruleset).await?
    };
    let match_id =
        creation::store(&context, creation::prepare(&context, &ruleset, asked)?, key).await?;
    describe(&context, match_id).await
}

pub(super) async fn find_matches(
    context: Shared,
    staff: Staff,
    request: HttpRequest,
) -> Result<Reply<wire::MatchPage>, Problem> {
    let Page { limit, cursor } = Page::of(&request)?;
    let search = Search {
        player: query(&request, "player")?,
        ruleset: query(&request, "ruleset")?,
        ending: query(&request, "outcome")?,
        only_ended: staff == Staff::Support,
        started_after: query(&request, "started_after")?,
        started_before: query(&request, "started_before")?,
        cursor,
        limit,
    };
    let found = context.store.search(&search).await.map_err(|error| match error {
        SearchError::Store(error) => error.into(),
        error => Problem::bad_request(format!("Cannot search: {error}.")),
    })?;
    Ok(Reply(reports::match_page(found)))
}

pub(super) async fn match_info(
    context: Shared,
    staff: Staff,
    id: web::Path<String>,
) -> Result<Reply<wire::MatchInfo>, Problem> {
    let card = reports::card_of(&context, parse_id("match id", &id)?).await?;
    staff.may_read(&card.summary)?;
    Ok(Reply(reports::match_info(card, Reader::Studio)))
}

/// Answers once the end is stored. A match that has ended already keeps its outcome.
pub(super) async fn abort(
    context: Shared,
    _: Admin,
    id: web::Path<String>,
    request: HttpRequest,
) -> Result<HttpResponse, Problem> {
    let match_id = parse_id("match id", &id)?;
    match locate(&context, match_id, was_relayed(&context, &request)?).await? {
        Located::There(owner) => forward(&context, &request, &owner).await,
        Located::Here(running) => {
            running.drive(&context, |referee, now| referee.handle_abort(now));
            if !running.ended().await {
                return Err(Problem::unavailable("The abort is not stored yet; send it again."));
            }
            Ok(describe(&context, match_id).await?.respond_to(&request))
        }
    }
}

async fn describe(context: &Context, match_id: Uuid) -> Result<Reply<wire::MatchInfo>, Problem> {
    Ok(Reply(reports::match_info(reports::card_of(context, match_id).await?, Reader::Studio)))
}

fn idempotency_key(
    request: &HttpRequest,
    asked: &wire::NewMatch,
) -> Result<Option<MatchKey>, Problem> {
    let Some(value) = request.headers().get("idempotency-key") else { return Ok(None) };
    let key =
        value.to_str().ok().filter(|key| (1..=MAX_IDEMPOTENCY_KEY_BYTES).contains(&key.len()));
    let key = key.ok_or_else(|| {
        Problem::bad_request(format!(
            "An Idempotency-Key is 1 to {MAX_IDEMPOTENCY_KEY_BYTES} ASCII characters."
        ))
    })?;
    Ok(Some(MatchKey {
        key: key.to_owned(),
        request_hash: blake3::hash(&asked.encode_to_vec()).into(),
    }))
}
