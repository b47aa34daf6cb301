//! Friends fill a table by its code.

use actix_web::{
    HttpRequest,
    web::{Data, Path},
};
use carom_lobby::Lobby;
use carom_log::payload::Pace;
use carom_protocol::{self as wire, change_lobby::Change};

use crate::{
    admission::MatchShare,
    http::{Body, Player, Reply, client_level, query},
    problem::Problem,
};

pub(super) async fn open(
    lobby: Data<Lobby>,
    Player(bearer): Player,
    request: HttpRequest,
    Body(asked): Body<wire::NewLobby>,
) -> Result<Reply<wire::LobbyInfo>, Problem> {
    Ok(Reply(lobby.open_lobby(bearer.player_id, client_level(&request), asked).await?))
}

pub(super) async fn info(
    lobby: Data<Lobby>,
    Player(bearer): Player,
    code: Path<String>,
    request: HttpRequest,
) -> Result<Reply<wire::LobbyInfo>, Problem> {
    Ok(Reply(lobby.lobby_info(bearer.player_id, &code, query(&request, "after")?).await?))
}

pub(super) async fn join(
    lobby: Data<Lobby>,
    Player(bearer): Player,
    code: Path<String>,
    request: HttpRequest,
    Body(asked): Body<wire::JoinLobby>,
) -> Result<Reply<wire::LobbyInfo>, Problem> {
    Ok(Reply(lobby.join_lobby(bearer.player_id, client_level(&request), &code, asked).await?))
}

pub(super) async fn change(
    lobby: Data<Lobby>,
    Player(bearer): Player,
    code: Path<String>,
    share: MatchShare,
    Body(asked): Body<wire::ChangeLobby>,
) -> Result<Reply<wire::LobbyInfo>, Problem> {
    let may_start = matches!(asked.change, Some(Change::Ready(true) | Change::AddBot(_)));
    let changing = lobby.change_lobby(bearer.player_id, &code, asked);
    if !may_start {
        return Ok(Reply(changing.await?));
    }
    let info = share.make(changing, |info| &info.match_id).await?;
    if info.pace == Pace::Slow.name() {
        share.note_parked(&info.match_id);
    }
    Ok(Reply(info))
}

pub(super) async fn leave(
    lobby: Data<Lobby>,
    Player(bearer): Player,
    code: Path<String>,
) -> Result<Reply<wire::Done>, Problem> {
    lobby.leave_lobby(bearer.player_id, &code).await?;
    Ok(Reply(wire::Done {}))
}
