//! A player starts and reads matches over plain HTTP.

use actix_web::{
    HttpRequest, HttpResponse, Responder,
    web::{self, Data},
};
use carom_lobby::{Lobby, start_of};
use carom_log::{InfoAudience, payload::Start};
use carom_protocol as wire;
use carom_referee::Referee;
use carom_rules::Viewer;
use carom_store::Store;
use uuid::Uuid;

use crate::{
    hosting::{HostingDriver, Located},
    http::{Body, Page, Player, Reply, forward, parse_id, query, was_relayed},
    problem::Problem,
};

pub(super) async fn start(
    lobby: Data<Lobby>,
    Player(bearer): Player,
    Body(asked): Body<wire::StartMatch>,
) -> Result<Reply<wire::MatchStarted>, Problem> {
    Ok(Reply(lobby.start_match(bearer.player_id, asked).await?))
}

pub(super) async fn history(
    store: Data<Store>,
    Player(bearer): Player,
    request: HttpRequest,
) -> Result<Reply<wire::MatchPage>, Problem> {
    let (player_id, page) = (bearer.player_id, Page::of(&request)?);
    let mut ids = store.matches_of(player_id, page.cursor, page.rows_to_fetch()).await?;
    let next_cursor = page.cut(&mut ids, |&id| id);
    let listings = store.match_listings(&ids).await?.into_iter();
    let matches =
        listings.map(|listing| listing.into_info(InfoAudience::Player(player_id))).collect();
    Ok(Reply(wire::MatchPage { matches, next_cursor }))
}

pub(super) async fn info(
    lobby: Data<Lobby>,
    Player(bearer): Player,
    id: web::Path<String>,
) -> Result<Reply<wire::MatchInfo>, Problem> {
    let listing = lobby.listing(parse_id("match id", &id)?).await?;
    viewer(&start_of(&listing)?, bearer.player_id)?;
    Ok(Reply(listing.into_info(InfoAudience::Player(bearer.player_id))))
}

pub(super) async fn state(
    hosting: Data<HostingDriver>,
    Player(bearer): Player,
    id: web::Path<String>,
    request: HttpRequest,
) -> Result<HttpResponse, Problem> {
    let since = query(&request, "since")?;
    match hosting.locate(parse_id("match id", &id)?, was_relayed(&request)?).await? {
        Located::There(owner) => forward(&request, &owner).await,
        Located::Here(hosted) => {
            let viewer = hosted.read(|referee| viewer(referee.start_entry(), bearer.player_id))?;
            hosted.drive(&hosting, |referee, now| referee.handle_state_read(viewer, now));
            let state =
                hosted.read(|referee| referee.state_for(viewer, since, hosting.clock.now()));
            Ok(Reply(state).respond_to(&request))
        }
    }
}

pub(super) fn viewer(start: &Start, player_id: Uuid) -> Result<Viewer, Problem> {
    Referee::viewer_for(start, player_id, false).ok_or_else(|| {
        Problem::forbidden("This player has no seat in the match, and it allows no spectators.")
    })
}
