//! A player starts and reads matches over plain HTTP.

use actix_web::{
    HttpRequest, HttpResponse, Responder,
    web::{self, Data},
};
use carom_hosting::LocateError;
use carom_lobby::{Lobby, LobbyError, Rulesets, start_of};
use carom_log::{InfoAudience, payload::Start};
use carom_protocol as wire;
use carom_referee::{Referee, read_start, replay_for};
use carom_rules::Viewer;
use carom_store::Store;
use uuid::Uuid;

use crate::{
    hosting::{HostingDriver, Located, log_does_not_replay},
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

pub(super) async fn replay(
    store: Data<Store>,
    rulesets: Data<Rulesets>,
    Player(bearer): Player,
    id: web::Path<String>,
) -> Result<Reply<wire::MatchReplay>, Problem> {
    let match_id = parse_id("match id", &id)?;
    let entries = store.entries(match_id).await?;
    let last = entries.last().ok_or(LobbyError::NoSuchMatch(match_id))?;
    let start = read_start(&entries).map_err(|bad| does_not_replay(match_id, &bad))?;
    let viewer = viewer(&start, bearer.player_id)?;
    if last.end().is_none() {
        return Err(Problem::conflict(
            "match_live",
            "The match has not ended; its replay comes after that.",
        ));
    }
    let ruleset = rulesets.with_hash(&start.ruleset_hash).await?;
    // The replay gets a thread of its own, since this one serves other requests.
    let replay = web::block(move || replay_for(ruleset, &entries, viewer)).await;
    let replay = replay.map_err(|panic| does_not_replay(match_id, &panic))?;
    replay.map(Reply).map_err(|bad| does_not_replay(match_id, &bad))
}

fn does_not_replay(match_id: Uuid, why: &dyn std::fmt::Display) -> Problem {
    log_does_not_replay(match_id, why);
    LocateError::DoesNotReplay(match_id).into()
}

fn viewer(start: &Start, player_id: Uuid) -> Result<Viewer, Problem> {
    Referee::viewer_for(start, player_id, false).ok_or_else(|| {
        Problem::forbidden("This player has no seat in the match, and it allows no spectators.")
    })
}
