//! A player starts and reads matches over plain HTTP.

use std::str::FromStr;

use actix_web::{
    HttpRequest, HttpResponse, Responder,
    web::{self, Data},
};
use carom_lobby::{Lobby, limits::SLOW_CODE_CHARS, start_of};
use carom_log::{
    InfoAudience,
    payload::{Pace, Start},
};
use carom_protocol::{self as wire, start_match::Opponent};
use carom_referee::{Referee, check_level};
use carom_rules::Viewer;
use carom_store::Store;
use uuid::Uuid;

use crate::{
    admission::MatchShare,
    hosting::{HostingDriver, Located, again_if_moving},
    http::{Body, Page, Player, Reply, accepted_encoding, client_level, forward, parse_id, query},
    long_requests::LongRequests,
    problem::Problem,
};

pub(super) async fn start(
    lobby: Data<Lobby>,
    Player(bearer): Player,
    share: MatchShare,
    request: HttpRequest,
    Body(asked): Body<wire::StartMatch>,
) -> Result<Reply<wire::MatchStarted>, Problem> {
    let makes_match = !matches!(asked.opponent, Some(Opponent::Invite(_)));
    let is_slow = match &asked.opponent {
        // The friend does not name the pace, but a code's length shows it.
        Some(Opponent::Code(code)) => {
            code.bytes().filter(u8::is_ascii_alphanumeric).count() == SLOW_CODE_CHARS
        }
        _ => asked.pace.as_deref() == Some(Pace::Slow.name()),
    };
    let starting = lobby.start_match(bearer.player_id, client_level(&request), asked);
    if !makes_match {
        return Ok(Reply(starting.await?));
    }
    let started = share.make(starting, |made| &made.match_id).await?;
    if is_slow {
        share.note_parked(&started.match_id);
    }
    Ok(Reply(started))
}

/// What `?state=` can be.
enum StateFilter {
    Open,
}

impl FromStr for StateFilter {
    type Err = &'static str;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        match name {
            "open" => Ok(Self::Open),
            _ => Err("give \"open\", or leave it out for all of the player's matches"),
        }
    }
}

pub(super) async fn history(
    store: Data<Store>,
    Player(bearer): Player,
    request: HttpRequest,
) -> Result<Reply<wire::MatchPage>, Problem> {
    let (player_id, page) = (bearer.player_id, Page::of(&request)?);
    let (cursor, rows) = (page.cursor, page.rows_to_fetch());
    let mut ids = match query(&request, "state")? {
        Some(StateFilter::Open) => store.open_matches_of(player_id, cursor, rows).await?,
        None => store.matches_of(player_id, cursor, rows).await?,
    };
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
    long_requests: Data<LongRequests>,
    Player(bearer): Player,
    id: web::Path<String>,
    share: MatchShare,
    request: HttpRequest,
) -> Result<HttpResponse, Problem> {
    let since = query(&request, "since")?;
    let match_id = parse_id("match id", &id)?;
    share.check_load(match_id)?;
    match again_if_moving(async || share.locate(match_id).await).await? {
        Located::There(owner) => forward(&request, &owner).await,
        Located::Here(hosted) => {
            let viewer_in = |referee: &Referee| viewer(referee.start_entry(), bearer.player_id);
            let viewer = hosted.read(viewer_in)?;
            hosted.read(|referee| {
                check_level(referee.ruleset(), referee.start_entry().pace(), client_level(&request))
            })?;
            hosted.drive(&hosting, |referee, now| referee.handle_state_read(viewer, now));
            let (opening, ruleset) = hosted.read(|referee| {
                // A bot may have taken the seat since the last look.
                let opening = referee.opening_for(viewer_in(referee)?, since, hosting.clock.now());
                Ok::<_, Problem>((opening, referee.ruleset().clone()))
            })?;
            let encoding = accepted_encoding(&request);
            let state = long_requests.state(bearer.player_id, &ruleset, opening, encoding);
            Ok(state.await?.respond_to(&request))
        }
    }
}

pub(super) fn viewer(start: &Start, player_id: Uuid) -> Result<Viewer, Problem> {
    Referee::viewer_for(start, player_id, false).ok_or_else(|| {
        Problem::forbidden("This player has no seat in the match, and it allows no spectators.")
    })
}
