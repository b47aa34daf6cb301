//! The requests that this node holds until a lobby changes, and the task that lets them go.

use std::{collections::HashMap, sync::Arc};

use parking_lot::Mutex;
use tokio::sync::oneshot;
use uuid::Uuid;

use crate::{
    error::LobbyError,
    limits::{LOBBY_HOLD, LOBBY_TICK, MAX_HOLDS, MAX_HOLDS_PER_PLAYER},
    lobby::Lobby,
};

#[derive(Default)]
pub(crate) struct Holds(Mutex<State>);

#[derive(Default)]
struct State {
    by_player: HashMap<Uuid, Vec<Hold>>,
    count: usize,
    /// How many holds there have ever been.
    made: u64,
}

struct Hold {
    number: u64,
    code: String,
    revision: i32,
    /// Dropping it lets the request go.
    release: oneshot::Sender<()>,
}

impl Holds {
    /// Ends when the lobby may have a later revision, or after [`LOBBY_HOLD`].
    pub async fn wait(&self, player_id: Uuid, code: &str, revision: i32) -> Result<(), LobbyError> {
        let (release, released) = oneshot::channel();
        {
            let state = &mut *self.0.lock();
            if state.count >= MAX_HOLDS {
                return Err(LobbyError::TooManyHolds);
            }
            let own = state.by_player.entry(player_id).or_default();
            // The oldest gives way, since its client has most likely gone.
            if own.len() >= MAX_HOLDS_PER_PLAYER {
                own.remove(0);
                state.count -= 1;
            }
            own.push(Hold { number: state.made, code: code.to_owned(), revision, release });
            state.count += 1;
            state.made += 1;
        }
        let _ = tokio::time::timeout(LOBBY_HOLD, released).await;
        Ok(())
    }

    /// The lobbies that are waited for, and the number that the next hold will have.
    fn codes(&self) -> (Vec<String>, u64) {
        let state = self.0.lock();
        let mut codes: Vec<_> =
            state.by_player.values().flatten().map(|hold| hold.code.clone()).collect();
        codes.sort_unstable();
        codes.dedup();
        (codes, state.made)
    }

    /// Lets go of every other hold, and forgets those whose requests have ended.
    fn keep(&self, is_kept: impl Fn(&Hold) -> bool) {
        let state = &mut *self.0.lock();
        state.by_player.retain(|_, own| {
            own.retain(|hold| !hold.release.is_closed() && is_kept(hold));
            !own.is_empty()
        });
        state.count = state.by_player.values().map(Vec::len).sum();
    }
}

impl Lobby {
    /// One query stands in for all of the node's held requests. It never ends.
    pub async fn watch_lobbies(self: Arc<Self>) {
        loop {
            tokio::time::sleep(LOBBY_TICK).await;
            let (codes, next_number) = self.holds.codes();
            if codes.is_empty() || !self.node.is_serving() {
                self.holds.keep(|hold| hold.number >= next_number);
                continue;
            }
            match self.store.lobby_revisions(&codes).await {
                Ok(revisions) => {
                    let revisions: HashMap<_, _> = revisions.into_iter().collect();
                    // The query says nothing of a hold that came after its codes were gathered.
                    self.holds.keep(|hold| {
                        hold.number >= next_number
                            || revisions.get(&hold.code) == Some(&hold.revision)
                    });
                }
                Err(error) => {
                    tracing::debug!(%error, "cannot read the lobbies' revisions");
                    self.holds.keep(|_| true);
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use futures_util::FutureExt;

    use super::*;

    #[tokio::test]
    async fn a_players_oldest_hold_gives_way_and_a_full_node_refuses() {
        let holds = Holds::default();
        let hold = |player: usize| Box::pin(holds.wait(Uuid::from_u128(player as u128), "CODE", 3));
        let players = [0; MAX_HOLDS_PER_PLAYER + 1].into_iter();
        let mut held: Vec<_> =
            players.chain(1..=MAX_HOLDS - MAX_HOLDS_PER_PLAYER).map(hold).collect();
        assert!(held.iter_mut().all(|request| request.now_or_never().is_none()));

        assert!(matches!(held.remove(0).now_or_never(), Some(Ok(()))));
        assert!(matches!(hold(7).now_or_never(), Some(Err(LobbyError::TooManyHolds))));
        held.pop();
        holds.keep(|_| true);
        assert!(hold(7).now_or_never().is_none());
    }
}
