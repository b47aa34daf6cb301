//! Signing in and out, and what a caller sees of themself.

use actix_web::web::Data;
use carom_auth::Auth;
use carom_protocol as wire;
use carom_store::Store;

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
    auth: Data<Auth>,
    store: Data<Store>,
    Player(bearer): Player,
) -> Result<Reply<wire::Me>, Problem> {
    let wire::PlayerInfo { player_id, name, ratings, match_id, .. } =
        describe_one(&store, auth.player_of(bearer).await?).await?;
    let lobby = store.lobby_of(bearer.player_id).await?.unwrap_or_default();
    Ok(Reply(wire::Me { player_id, name, ratings, match_id, lobby, tickets: Vec::new() }))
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
    me(auth, store, Player(bearer)).await
}
