//! Signing in and out, and what a caller sees of themself.

use carom_protocol::{self as wire, sign_in::Proof};
use carom_store::{Account, Linking};
use uuid::Uuid;

use super::players::describe_one;
use crate::{
    context::Context,
    http::{Body, Player, Problem, Reply, Shared, Staff, check_name},
    limits::{DEVICE_SECRET_CHARS, SESSION_LIFETIME},
    random,
    tokens::Bearer,
};

pub(super) async fn sign_in(
    context: Shared,
    Body(request): Body<wire::SignIn>,
) -> Result<Reply<wire::Session>, Problem> {
    let name = check_name(&request.name)?;
    let player_id = match request.proof {
        Some(Proof::DeviceSecret(secret)) => {
            context.store.upsert_player(random::id(), Some(device_hash(&secret)?), name).await?
        }
        Some(Proof::Jwt(jwt)) => {
            context.store.upsert_account(random::id(), &account_of(&context, &jwt).await?).await?
        }
        Some(Proof::RefreshToken(token)) => return renew(&context, &token, name).await,
        None => {
            return Err(Problem::bad_request("Give a device_secret, a jwt or a refresh_token."));
        }
    };
    let session = open_session(&context, player_id).await?;
    rename(&context, player_id, name).await?;
    Ok(session)
}

pub(super) async fn sign_out(
    context: Shared,
    Player(bearer): Player,
) -> Result<Reply<wire::Done>, Problem> {
    context.store.end_session(bearer.player_id, bearer.session_id).await?;
    context.tokens.revocations.refresh(&context.store).await?;
    Ok(Reply(wire::Done {}))
}

pub(super) async fn me(
    context: Shared,
    Player(bearer): Player,
) -> Result<Reply<wire::Me>, Problem> {
    let player = context.store.player(bearer.player_id).await?.ok_or_else(erased)?;
    let wire::PlayerInfo { player_id, name, ratings, match_id, .. } =
        describe_one(&context, player).await?;
    Ok(Reply(wire::Me { player_id, name, ratings, match_id }))
}

pub(super) async fn role(staff: Staff) -> Reply<wire::Role> {
    Reply(wire::Role { role: if staff == Staff::Admin { "admin" } else { "support" }.into() })
}

pub(super) async fn link(
    context: Shared,
    Player(bearer): Player,
    Body(request): Body<wire::LinkAccount>,
) -> Result<Reply<wire::Me>, Problem> {
    let account = account_of(&context, &request.jwt).await?;
    match context.store.link_account(bearer.player_id, &account).await? {
        Linking::Linked => me(context, Player(bearer)).await,
        Linking::AccountTaken => Err(Problem::conflict(
            "account_taken",
            "Another player has this account; sign in with the jwt to play as them.",
        )),
        Linking::NotAGuest => {
            Err(Problem::conflict("already_linked", "This player has another account."))
        }
    }
}

pub(super) async fn open_session(
    context: &Context,
    player_id: Uuid,
) -> Result<Reply<wire::Session>, Problem> {
    let bearer = Bearer { player_id, session_id: random::id() };
    let session = context.tokens.issue(bearer);
    if context
        .store
        .open_session(bearer.session_id, player_id, SESSION_LIFETIME, session.expires_at)
        .await?
    {
        return Ok(Reply(session));
    }
    Err(match context.store.player(player_id).await?.ok_or_else(erased)?.ban {
        Some(ban) => Problem::banned(player_id, ban),
        None => Problem::unavailable("The player's ban has just ended; try again."),
    })
}

async fn renew(
    context: &Context,
    token: &str,
    name: &str,
) -> Result<Reply<wire::Session>, Problem> {
    let bearer = context.tokens.check_refresh(token)?;
    let session = context.tokens.issue(bearer);
    if !context.store.renew_session(bearer.session_id, SESSION_LIFETIME, session.expires_at).await?
    {
        return Err(Problem::bad_token("The session has ended; sign in again."));
    }
    rename(context, bearer.player_id, name).await?;
    Ok(Reply(session))
}

/// Only once a session is open, so that a banned player cannot change what others see.
async fn rename(context: &Context, player_id: Uuid, name: &str) -> Result<(), Problem> {
    if !name.is_empty() {
        context.store.rename_player(player_id, name).await?;
    }
    Ok(())
}

fn device_hash(secret: &str) -> Result<[u8; 32], Problem> {
    if !DEVICE_SECRET_CHARS.contains(&secret.chars().count()) {
        let (least, most) = DEVICE_SECRET_CHARS.into_inner();
        let detail = format!("A device_secret has {least} to {most} characters, chosen at random.");
        return Err(Problem::bad_request(detail));
    }
    Ok(blake3::derive_key("carom device secret v1", secret.as_bytes()))
}

async fn account_of(context: &Context, jwt: &str) -> Result<Account, Problem> {
    let none =
        || Problem::bad_jwt("This server has no identity provider; its jwt_issuer is not set.");
    context.identity.as_ref().ok_or_else(none)?.account_of(jwt).await
}

fn erased() -> Problem {
    Problem::bad_token("The token's player no longer exists.")
}
