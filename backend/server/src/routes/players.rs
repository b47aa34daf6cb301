//! The studio makes, finds, bans and erases players, and opens and revokes their sessions.

use actix_web::{HttpRequest, web};
use carom_protocol as wire;
use carom_store::{Player, Sanction};
use uuid::Uuid;

use super::{queues::rating, sessions::open_session};
use crate::{
    clock::wall_ms,
    context::Context,
    http::{
        Admin, Body, Page, Problem, Reply, Shared, Staff, check_name, check_text, parse_id, query,
    },
    limits::{MAX_ACCOUNT_BYTES, MAX_BAN_REASON_CHARS},
    random,
};

type Id = web::Path<String>;

pub(super) async fn make(
    context: Shared,
    _: Admin,
    Body(request): Body<wire::NewPlayer>,
) -> Result<Reply<wire::Session>, Problem> {
    let player_id =
        context.store.upsert_player(random::id(), None, check_name(&request.name)?).await?;
    open_session(&context, player_id).await
}

pub(super) async fn search(
    context: Shared,
    _: Staff,
    request: HttpRequest,
) -> Result<Reply<wire::PlayerPage>, Problem> {
    let page = Page::of(&request)?;
    let search: String = query(&request, "search")?.unwrap_or_default();
    let search = check_text("search", search.trim(), MAX_ACCOUNT_BYTES)?;
    let mut found = context.store.search_players(search, page.cursor, page.rows_to_fetch()).await?;
    let next_cursor = page.cut(&mut found, |player| player.id);
    Ok(Reply(wire::PlayerPage { players: describe(&context, found).await?, next_cursor }))
}

pub(super) async fn info(
    context: Shared,
    _: Staff,
    id: Id,
) -> Result<Reply<wire::PlayerInfo>, Problem> {
    describe_one(&context, find(&context, &id).await?).await.map(Reply)
}

pub(super) async fn new_session(
    context: Shared,
    _: Admin,
    id: Id,
) -> Result<Reply<wire::Session>, Problem> {
    open_session(&context, find(&context, &id).await?.id).await
}

pub(super) async fn revoke(
    context: Shared,
    _: Admin,
    id: Id,
) -> Result<Reply<wire::Done>, Problem> {
    impose(&context, &id, Sanction::Revoke, "sessions revoked").await.map(Reply)
}

pub(super) async fn erase(context: Shared, _: Admin, id: Id) -> Result<Reply<wire::Done>, Problem> {
    impose(&context, &id, Sanction::Erase, "player erased").await.map(Reply)
}

pub(super) async fn ban(
    context: Shared,
    _: Admin,
    id: Id,
    Body(ban): Body<wire::Ban>,
) -> Result<Reply<wire::PlayerInfo>, Problem> {
    check_text("reason", &ban.reason, MAX_BAN_REASON_CHARS)?;
    let until = ban.until;
    if until != 0 && until <= wall_ms() {
        let detail = format!("until is {until}, which has passed; it is in Unix milliseconds.");
        return Err(Problem::bad_request(detail));
    }
    impose(&context, &id, Sanction::Ban(ban), "player banned").await?;
    info(context, Staff::Admin, id).await
}

pub(super) async fn lift_ban(
    context: Shared,
    _: Admin,
    id: Id,
) -> Result<Reply<wire::PlayerInfo>, Problem> {
    context.store.lift_ban(parse_id("player id", &id)?).await?;
    info(context, Staff::Admin, id).await
}

/// This node heeds it before answering, and the others at their next look.
async fn impose(
    context: &Context,
    id: &str,
    sanction: Sanction,
    done: &str,
) -> Result<wire::Done, Problem> {
    let player_id = parse_id("player id", id)?;
    if !context.store.sanction(player_id, &sanction).await? {
        return Err(Problem::no_such_player(player_id));
    }
    tracing::info!(%player_id, "{done}");
    context.tokens.revocations.refresh(&context.store).await?;
    Ok(wire::Done {})
}

async fn find(context: &Context, id: &str) -> Result<Player, Problem> {
    let player_id = parse_id("player id", id)?;
    context.store.player(player_id).await?.ok_or_else(|| Problem::no_such_player(player_id))
}

pub(super) async fn describe_one(
    context: &Context,
    player: Player,
) -> Result<wire::PlayerInfo, Problem> {
    Ok(describe(context, vec![player]).await?.remove(0))
}

async fn describe(
    context: &Context,
    players: Vec<Player>,
) -> Result<Vec<wire::PlayerInfo>, Problem> {
    let ids: Vec<Uuid> = players.iter().map(|player| player.id).collect();
    let ratings = context.store.ratings_of(&ids).await?;
    let info = |player: Player| wire::PlayerInfo {
        player_id: player.id.to_string(),
        name: player.name,
        account: player.account.unwrap_or_default(),
        created_at: player.created_at,
        ratings: ratings.iter().filter(|rated| rated.player_id == player.id).map(rating).collect(),
        match_id: player.live_match.map(|id| id.to_string()).unwrap_or_default(),
        ban: player.ban,
    };
    Ok(players.into_iter().map(info).collect())
}
