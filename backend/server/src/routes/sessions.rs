//! Signing in and out, and what a caller sees of themself.

use actix_web::web::Data;
use carom_auth::{Auth, TokenError};
use carom_protocol as wire;
use carom_store::{Store, WaitingPlayer};

use super::players::describe_one;
use crate::{
    http::{Body, Player, Reply, Staff},
    problem::Problem,
};

pub(super) async fn sign_in(
    auth: Data<Auth>,
    Body(request): Body<wire::SignIn>,
) -> Result<Reply<wire::Session>, Problem> {
    Ok(Reply(auth.sign_in(request).await?))
}

pub(super) async fn sign_out(
    auth: Data<Auth>,
    Player(bearer): Player,
) -> Result<Reply<wire::Done>, Problem> {
    auth.sign_out(bearer).await?;
    Ok(Reply(wire::Done {}))
}

pub(super) async fn me(
    store: Data<Store>,
    Player(bearer): Player,
) -> Result<Reply<wire::Me>, Problem> {
    let found = store.waiting_player(bearer.player_id).await?;
    let WaitingPlayer { player, lobby, tickets } = found.ok_or(TokenError::PlayerErased)?;
    let wire::PlayerInfo { player_id, name, ratings, match_id, .. } =
        describe_one(&store, player).await?;
    let lobby = lobby.unwrap_or_default();
    Ok(Reply(wire::Me { player_id, name, ratings, match_id, lobby, tickets }))
}

pub(super) async fn role(Staff(staff): Staff) -> Reply<wire::Role> {
    let role = match staff {
        carom_auth::StaffRole::Admin => "admin",
        carom_auth::StaffRole::Support => "support",
    };
    Reply(wire::Role { role: role.into() })
}

pub(super) async fn link(
    auth: Data<Auth>,
    store: Data<Store>,
    Player(bearer): Player,
    Body(request): Body<wire::LinkAccount>,
) -> Result<Reply<wire::Me>, Problem> {
    auth.link_account(bearer.player_id, &request.jwt).await?;
    me(store, Player(bearer)).await
}
