//! The studio makes, finds, looks up and aborts matches.

use actix_web::{
    HttpRequest, HttpResponse, Responder,
    web::{self, Data},
};
use carom_audit::reports;
use carom_lobby::Lobby;
use carom_log::InfoAudience;
use carom_protocol as wire;
use carom_referee::Referee;
use carom_store::{MatchKey, MatchSearch, SearchError, Store};
use prost::Message;
use uuid::Uuid;

use crate::{
    hosting::{HostingDriver, Located, again_if_moving},
    http::{Admin, Body, Page, Reply, Staff, forward, parse_id, query, was_relayed},
    limits::MAX_IDEMPOTENCY_KEY_BYTES,
    problem::Problem,
};

pub(super) async fn make_match(
    lobby: Data<Lobby>,
    _: Admin,
    request: HttpRequest,
    Body(asked): Body<wire::NewMatch>,
) -> Result<Reply<wire::MatchInfo>, Problem> {
    let key = idempotency_key(&request, &asked)?;
    describe(&lobby, lobby.make_match(asked, key).await?).await
}

pub(super) async fn find_matches(
    store: Data<Store>,
    staff: Staff,
    request: HttpRequest,
) -> Result<Reply<wire::MatchPage>, Problem> {
    let Page { limit, cursor } = Page::of(&request)?;
    let search = MatchSearch {
        player: query(&request, "player")?,
        ruleset: query(&request, "ruleset")?,
        ending: query(&request, "outcome")?,
        only_ended: !staff.0.may_read_live_matches(),
        started_after: query(&request, "started_after")?,
        started_before: query(&request, "started_before")?,
        cursor,
        limit,
    };
    let found = store.search(&search).await.map_err(|error| match error {
        SearchError::Store(error) => error.into(),
        error => Problem::bad_request(format!("Cannot search: {error}.")),
    })?;
    Ok(Reply(reports::match_page(found.listings, found.next_cursor)))
}

pub(super) async fn match_info(
    lobby: Data<Lobby>,
    staff: Staff,
    id: web::Path<String>,
) -> Result<Reply<wire::MatchInfo>, Problem> {
    let listing = lobby.listing(parse_id("match id", &id)?).await?;
    staff.may_read(&listing.summary)?;
    Ok(Reply(listing.into_info(InfoAudience::Studio)))
}

/// Answers once the end is stored. A match that has ended already keeps its outcome.
pub(super) async fn abort(
    hosting: Data<HostingDriver>,
    lobby: Data<Lobby>,
    _: Admin,
    id: web::Path<String>,
    request: HttpRequest,
) -> Result<HttpResponse, Problem> {
    let match_id = parse_id("match id", &id)?;
    let was_relayed = was_relayed(&request)?;
    // A match that is parking takes no input, so it is loaded again once it has left.
    for _ in 0..2 {
        let hosted =
            match again_if_moving(async || hosting.locate(match_id, was_relayed).await).await? {
                Located::There(owner) => return forward(&request, &owner).await,
                Located::Here(hosted) => hosted,
            };
        hosted.drive(&hosting, |referee, now| referee.handle_abort(now));
        if hosted.read(Referee::is_parking) {
            hosted.wait_until_parked().await;
        } else if hosted.wait_for_end().await {
            return Ok(describe(&lobby, match_id).await?.respond_to(&request));
        } else {
            break;
        }
    }
    Err(Problem::unavailable("The abort is not stored yet; send it again."))
}

async fn describe(lobby: &Lobby, match_id: Uuid) -> Result<Reply<wire::MatchInfo>, Problem> {
    Ok(Reply(lobby.listing(match_id).await?.into_info(InfoAudience::Studio)))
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
