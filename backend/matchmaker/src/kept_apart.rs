//! Players who must not meet in a pass, however long they have waited.

use std::collections::BTreeSet;

/// Pairs of players, by [`Ticket::player`](crate::Ticket::player). The members of one party sit
/// together all the same.
#[derive(Clone, Debug, Default)]
pub struct KeptApart(BTreeSet<(u128, u128)>);

impl KeptApart {
    /// Keeps each of these players from each of the others.
    pub fn add(&mut self, players: &[u128]) {
        for &one in players {
            self.0.extend(players.iter().filter(|&&other| one < other).map(|&other| (one, other)));
        }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(crate) fn contains(&self, one: u128, other: u128) -> bool {
        self.0.contains(&(one.min(other), one.max(other)))
    }
}
