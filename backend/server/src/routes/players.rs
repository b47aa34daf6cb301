//! The studio makes, finds, bans and erases players, and opens and revokes their sessions.

use actix_web::{
    HttpRequest,
    web::{self, Data},
};
use carom_auth::{Auth, AuthError, TokenError, check_text, limits::MAX_ACCOUNT_BYTES};
use carom_protocol as wire;
use carom_store::{Player, Store};
use uuid::Uuid;

use super::queues::rating;
use crate::{
    http::{Admin, Body, Page, Reply, Staff, parse_id, query},
    problem::Problem,
};

type Id = web::Path<String>;

pub(super) async fn make(
    auth: Data<Auth>,
    _: Admin,
    Body(request): Body<wire::NewPlayer>,
) -> Result<Reply<wire::Session>, Problem> {
    Ok(Reply(auth.make_player(&request.name).await?))
}

pub(super) async fn search(
    store: Data<Store>,
    _: Staff,
    request: HttpRequest,
) -> Result<Reply<wire::PlayerPage>, Problem> {
    let page = Page::of(&request)?;
    let search: String = query(&request, "search")?.unwrap_or_default();
    let search = search.trim();
    check_text("search", search, MAX_ACCOUNT_BYTES)?;
    let mut found = store.search_players(search, page.cursor, page.rows_to_fetch()).await?;
    let next_cursor = page.cut(&mut found, |player| player.id);
    Ok(Reply(wire::PlayerPage { players: describe(&store, found).await?, next_cursor }))
}

pub(super) async fn info(
    auth: Data<Auth>,
    store: Data<Store>,
    _: Staff,
    id: Id,
) -> Result<Reply<wire::PlayerInfo>, Problem> {
    look_up(&auth, &store, player_id(&id)?).await
}

pub(super) async fn new_session(
    auth: Data<Auth>,
    _: Admin,
    id: Id,
) -> Result<Reply<wire::Session>, Problem> {
    let player_id = player_id(&id)?;
    match auth.open_session(player_id).await {
        Err(AuthError::Token(TokenError::PlayerErased)) => {
            Err(AuthError::NoSuchPlayer(player_id).into())
        }
        opened => Ok(Reply(opened?)),
    }
}

pub(super) async fn revoke(
    auth: Data<Auth>,
    _: Admin,
    id: Id,
) -> Result<Reply<wire::Done>, Problem> {
    auth.revoke_sessions(player_id(&id)?).await?;
    Ok(Reply(wire::Done {}))
}

pub(super) async fn erase(
    auth: Data<Auth>,
    _: Admin,
    id: Id,
) -> Result<Reply<wire::Done>, Problem> {
    auth.erase_player(player_id(&id)?).await?;
    Ok(Reply(wire::Done {}))
}

pub(super) async fn ban(
    auth: Data<Auth>,
    store: Data<Store>,
    _: Admin,
    id: Id,
    Body(ban): Body<wire::Ban>,
) -> Result<Reply<wire::PlayerInfo>, Problem> {
    let player_id = player_id(&id)?;
    auth.ban(player_id, ban).await?;
    look_up(&auth, &store, player_id).await
}

pub(super) async fn lift_ban(
    auth: Data<Auth>,
    store: Data<Store>,
    _: Admin,
    id: Id,
) -> Result<Reply<wire::PlayerInfo>, Problem> {
    let player_id = player_id(&id)?;
    auth.lift_ban(player_id).await?;
    look_up(&auth, &store, player_id).await
}

fn player_id(id: &Id) -> Result<Uuid, Problem> {
    parse_id("player id", id)
}

async fn look_up(
    auth: &Auth,
    store: &Store,
    player_id: Uuid,
) -> Result<Reply<wire::PlayerInfo>, Problem> {
    describe_one(store, auth.find_player(player_id).await?).await.map(Reply)
}

pub(super) async fn describe_one(
    store: &Store,
    player: Player,
) -> Result<wire::PlayerInfo, Problem> {
    Ok(describe(store, vec![player]).await?.remove(0))
}

async fn describe(store: &Store, players: Vec<Player>) -> Result<Vec<wire::PlayerInfo>, Problem> {
    let ids: Vec<Uuid> = players.iter().map(|player| player.id).collect();
    let ratings = store.ratings_of(&ids).await?;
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
