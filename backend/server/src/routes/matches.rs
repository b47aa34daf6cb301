//! A player reads matches over plain HTTP.

use actix_web::{HttpRequest, HttpResponse, Responder, web};
use carom_log::payload::Start;
use carom_protocol as wire;
use carom_referee::{Referee, read_start, replay_for};
use carom_rules::Viewer;
use uuid::Uuid;

use crate::{
    creation,
    http::{Page, Player, Problem, Reply, Shared, forward, parse_id, query, was_relayed},
    reports::{Reader, card_of, match_info},
    running::{Located, locate, unreplayable},
};

pub(super) async fn history(
    context: Shared,
    Player(bearer): Player,
    request: HttpRequest,
) -> Result<Reply<wire::MatchPage>, Problem> {
    let (player_id, page) = (bearer.player_id, Page::of(&request)?);
    let mut ids = context.store.matches_of(player_id, page.cursor, page.rows_to_fetch()).await?;
    let next_cursor = page.cut(&mut ids, |&id| id);
    let cards = context.store.match_cards(&ids).await?.into_iter();
    let matches = cards.map(|card| match_info(card, Reader::Player(player_id))).collect();
    Ok(Reply(wire::MatchPage { matches, next_cursor }))
}

pub(super) async fn info(
    context: Shared,
    Player(bearer): Player,
    id: web::Path<String>,
) -> Result<Reply<wire::MatchInfo>, Problem> {
    let card = card_of(&context, parse_id("match id", &id)?).await?;
    viewer(&creation::start_of(&card)?, bearer.player_id)?;
    Ok(Reply(match_info(card, Reader::Player(bearer.player_id))))
}

pub(super) async fn state(
    context: Shared,
    Player(bearer): Player,
    id: web::Path<String>,
    request: HttpRequest,
) -> Result<HttpResponse, Problem> {
    let since = query(&request, "since")?;
    match locate(&context, parse_id("match id", &id)?, was_relayed(&context, &request)?).await? {
        Located::There(owner) => forward(&context, &request, &owner).await,
        Located::Here(running) => {
            let viewer = running.read(|referee| viewer(referee.terms(), bearer.player_id))?;
            running.drive(&context, |referee, _| referee.handle_look(viewer));
            let state =
                running.read(|referee| referee.state_for(viewer, since, context.clock.now()));
            Ok(Reply(state).respond_to(&request))
        }
    }
}

pub(super) async fn replay(
    context: Shared,
    Player(bearer): Player,
    id: web::Path<String>,
) -> Result<Reply<wire::MatchReplay>, Problem> {
    let match_id = parse_id("match id", &id)?;
    let entries = context.store.entries(match_id).await?;
    let last = entries.last().ok_or_else(|| Problem::no_such_match(match_id))?;
    let start = read_start(&entries).map_err(|bad| unreplayable(match_id, &bad))?;
    let viewer = viewer(&start, bearer.player_id)?;
    if last.end().is_none() {
        return Err(Problem::conflict(
            "match_live",
            "The match has not ended; its replay comes after that.",
        ));
    }
    let ruleset = context.rulesets.with_hash(&start.ruleset_hash).await?;
    // Away from this thread, which serves sockets.
    let replay = web::block(move || replay_for(ruleset, &entries, viewer)).await;
    let replay = replay.map_err(|panic| unreplayable(match_id, &panic))?;
    replay.map(Reply).map_err(|bad| unreplayable(match_id, &bad))
}

fn viewer(terms: &Start, player_id: Uuid) -> Result<Viewer, Problem> {
    Referee::viewer_for(terms, player_id, false).ok_or_else(|| {
        Problem::forbidden("This player has no seat in the match, and it allows no spectators.")
    })
}
