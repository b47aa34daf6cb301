//! The requests that this node holds until a lobby changes.

use std::collections::HashMap;

use parking_lot::Mutex;
use tokio::sync::oneshot;
use uuid::Uuid;

use crate::{
    error::LobbyError,
    limits::{LOBBY_HOLD, MAX_HOLDS, MAX_HOLDS_PER_PLAYER},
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
    pub fn codes(&self) -> (Vec<String>, u64) {
        let state = self.0.lock();
        let mut codes: Vec<_> =
            state.by_player.values().flatten().map(|hold| hold.code.clone()).collect();
        codes.sort_unstable();
        codes.dedup();
        (codes, state.made)
    }

    /// Lets go of the holds whose lobbies have changed, or are not among `revisions`. Those say
    /// nothing of the holds from `next_number` on, which came after [`Self::codes`] was asked.
    pub fn release_changed(&self, revisions: &HashMap<String, i32>, next_number: u64) {
        self.keep(|hold| {
            hold.number >= next_number || revisions.get(&hold.code) == Some(&hold.revision)
        });
    }

    pub fn forget_ended(&self) {
        self.keep(|_| true);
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
        holds.forget_ended();
        assert!(hold(7).now_or_never().is_none());
    }
}
