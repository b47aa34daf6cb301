//! A player's calls on a lobby, where friends gather before a match.

use std::time::Duration;

use carom_protocol::{ChangeLobby, Done, JoinLobby, LobbyInfo, NewLobby, change_lobby::Change};

use crate::{Error, Player, limits::HELD_HTTP_MS};

impl Player {
    /// Opens a lobby with this player as its host, giving the client's build. Its match starts once
    /// every seat is taken and every player is ready.
    pub async fn open_lobby(&self, new: NewLobby) -> Result<LobbyInfo, Error> {
        self.call(self.http().post(&["lobbies"], &NewLobby { build: self.build, ..new })).await
    }

    /// Takes a lobby's first empty seat, giving the client's build. A member changes their deck so.
    pub async fn join_lobby(&self, code: &str, join: JoinLobby) -> Result<LobbyInfo, Error> {
        let join = JoinLobby { build: self.build, ..join };
        self.call(self.http().post(&["lobbies", code, "join"], &join)).await
    }

    /// A lobby as it stands. With `after`, the call waits until the lobby has a later revision
    /// than that, or for 20 s. Cancelling the wait loses nothing.
    pub async fn lobby(&self, code: &str, after: Option<u32>) -> Result<LobbyInfo, Error> {
        let request = self.http().get(&["lobbies", code]).query(&[("after", after)]);
        self.call(request.timeout(Duration::from_millis(HELD_HTTP_MS))).await
    }

    /// Sets this player's ready mark or seat. The host may also fill or empty another seat.
    pub async fn change_lobby(&self, code: &str, change: Change) -> Result<LobbyInfo, Error> {
        let body = ChangeLobby { change: Some(change) };
        self.call(self.http().post(&["lobbies", code, "change"], &body)).await
    }

    /// Gives up this player's seat in a lobby.
    pub async fn leave_lobby(&self, code: &str) -> Result<(), Error> {
        self.call(self.http().post(&["lobbies", code, "leave"], &())).await.map(|Done {}| ())
    }
}
