//! One player challenges another to a slow match.

use actix_web::{
    HttpRequest,
    web::{Data, Path},
};
use carom_lobby::Lobby;
use carom_protocol as wire;

use crate::{
    http::{Body, Player, Reply, client_level, parse_id},
    problem::Problem,
};

pub(super) async fn send(
    lobby: Data<Lobby>,
    Player(bearer): Player,
    request: HttpRequest,
    Body(asked): Body<wire::NewChallenge>,
) -> Result<Reply<wire::Challenge>, Problem> {
    Ok(Reply(lobby.send_challenge(bearer.player_id, client_level(&request), asked).await?))
}

pub(super) async fn list(
    lobby: Data<Lobby>,
    Player(bearer): Player,
) -> Result<Reply<wire::ChallengeList>, Problem> {
    Ok(Reply(lobby.challenges_of(bearer.player_id).await?))
}

pub(super) async fn accept(
    lobby: Data<Lobby>,
    Player(bearer): Player,
    id: Path<String>,
    request: HttpRequest,
    Body(asked): Body<wire::AcceptChallenge>,
) -> Result<Reply<wire::MatchStarted>, Problem> {
    let (id, level) = (parse_id("challenge id", &id)?, client_level(&request));
    let match_id = lobby.accept_challenge(bearer.player_id, level, id, asked).await?;
    Ok(Reply(wire::MatchStarted { match_id: match_id.to_string(), ..Default::default() }))
}

pub(super) async fn decline(
    lobby: Data<Lobby>,
    Player(bearer): Player,
    id: Path<String>,
) -> Result<Reply<wire::Done>, Problem> {
    lobby.decline_challenge(bearer.player_id, parse_id("challenge id", &id)?).await?;
    Ok(Reply(wire::Done {}))
}
