//! What must hold of slow matches, checked while the run goes on.

use std::collections::{BTreeMap, BTreeSet};

use carom_log::{Append, Head, Kind, PARKED_OWNER, SlowDeadline, SlowState, payload::Step};
use carom_rules::Seat;
use prost::Message;
use uuid::Uuid;

use super::{ONE_TIMEOUT, OPENS_UNCHANGED, PARKS, PROMPT_MS, SKIPS_NOTHING};
use crate::{network::Role, world::World};

/// A moment at which a player had been away for long enough to have any notice that they were owed.
pub struct Absence {
    /// The highest revision that the player had been shown.
    pub seen: Option<u32>,
    /// The last wait for which the database had made them a notice.
    pub noticed: Option<u32>,
}

#[derive(Default)]
pub struct Watch {
    /// The sockets that a referee holds.
    sockets: BTreeSet<usize>,
    /// When each match last had a reason to be in memory.
    needed_at: BTreeMap<Uuid, i64>,
    connected_at: BTreeMap<(Uuid, Seat), i64>,
    /// The deadline that was stored with each head's chain.
    deadlines: BTreeMap<[u8; 32], SlowDeadline>,
    /// Each seat's deadlines that have been enforced.
    timeouts: BTreeSet<(Uuid, u32, i64)>,
    /// By the match, the length of its log, and the seat. Whether the seat was awaited is for a replay to say.
    pub absences: BTreeMap<(Uuid, usize, Seat), Absence>,
}

impl World {
    pub fn note_join(&mut self, socket: usize) {
        if let Some(slow) = &mut self.slow {
            slow.watch.sockets.insert(socket);
            self.note_connected(socket);
        }
    }

    /// The match has just been woken, or has had a socket or a bot to move.
    pub fn note_needed(&mut self, match_id: Uuid) {
        if let Some(slow) = &mut self.slow {
            slow.watch.needed_at.insert(match_id, self.now);
        }
    }

    /// As the database grants a claim on a parked match.
    pub fn note_wake(&mut self, match_id: Uuid, wake_at: i64) {
        self.count(if wake_at <= self.now { "wakes by the index" } else { "wakes by a player" });
        self.note_needed(match_id);
    }

    /// Follows every statement, of which a living node makes several in a second.
    pub fn watch_slow_matches(&mut self) {
        if self.slow.is_none() {
            return;
        }
        self.note_freed_matches();
        for socket in std::mem::take(&mut self.slow_mut().watch.sockets) {
            self.note_connected(socket);
            let this = &self.sockets[socket];
            let is_held = self.nodes.iter().any(|node| node.id == this.node_id && !node.is_down);
            if is_held && matches!(this.role, Role::Joined) {
                self.slow_mut().watch.sockets.insert(socket);
            }
        }
        let rows = self.database.matches.iter();
        let open = rows.filter(|(_, row)| row.slow.is_some() && !row.has_ended());
        for match_id in open.map(|(id, _)| *id).collect::<Vec<_>>() {
            self.check_parked(match_id);
            self.note_absences(match_id);
        }
    }

    /// As the database takes an append.
    pub fn check_append(&mut self, append: &Append) {
        let Some(state) = &append.slow else { return };
        let match_id = append.match_id;
        self.tell(format_args!(
            "match {} stores up to {}: {state:?}",
            match_id.as_u128(),
            append.head().seq
        ));
        if state.parks {
            self.count("parkings");
        } else if append.entries.is_empty() {
            self.count("appends with no entries");
        }
        self.check_stored_deadline(match_id, append.head(), state);
        for entry in append.entries.iter().filter(|entry| entry.kind == Kind::Step) {
            let Step { at_fault, deadline, .. } = Step::decode(&entry.payload[..]).unwrap();
            for seat in at_fault.into_iter().filter(|_| deadline != 0) {
                let is_first = self.slow_mut().watch.timeouts.insert((match_id, seat, deadline));
                if !is_first && !self.is_shortened(match_id) {
                    self.fail(format!("{ONE_TIMEOUT}: seat {seat} again, in entry {}", entry.seq));
                }
            }
        }
    }

    /// Whichever node stores a deadline, and whenever, one log has one deadline.
    pub(super) fn check_stored_deadline(&mut self, match_id: Uuid, head: Head, state: &SlowState) {
        let earlier = self.slow_mut().watch.deadlines.insert(head.chain, state.deadline);
        if earlier.is_some_and(|earlier| earlier != state.deadline) {
            self.fail(format!(
                "{OPENS_UNCHANGED}: match {match_id} had {earlier:?}, and has {state:?}"
            ));
        }
    }

    /// As a client is given a whole view.
    pub fn check_return(&mut self, index: usize, revision: u32) {
        let client = &self.clients[index];
        let (match_id, seen) = (client.place().0, client.highest_revision.unwrap_or(0));
        if !self.is_slow(match_id) || !self.marks_are_sure(match_id) {
            return;
        }
        if revision > seen {
            self.fail(format!("{SKIPS_NOTHING}: client {index} went from {seen} to {revision}"));
        }
        let entries = &self.database.matches[&match_id].entries;
        let steps = entries.iter().filter(|entry| entry.kind == Kind::Step).count();
        if revision > 0 && (seen as usize) < steps {
            self.count("returns to missed results");
        }
    }

    /// Whether the server can know what the match's players have seen.
    pub(super) fn marks_are_sure(&self, match_id: Uuid) -> bool {
        !self.slow().loses_frames && !self.is_shortened(match_id)
    }

    fn note_connected(&mut self, socket: usize) {
        let (place, now) = (self.clients[self.sockets[socket].client].place(), self.now);
        self.slow_mut().watch.connected_at.insert(place, now);
        self.note_needed(place.0);
    }

    fn check_parked(&mut self, match_id: Uuid) {
        let is_in_memory = self.nodes.iter().any(|node| node.matches.contains_key(&match_id));
        if self.database.matches[&match_id].owner == Some(PARKED_OWNER) && !is_in_memory {
            return;
        }
        let (slow, since) = (self.slow(), self.now - PROMPT_MS);
        let is_needed = slow.watch.needed_at.get(&match_id).is_some_and(|&at| at >= since);
        if !is_needed && slow.downtime.is_well(since..self.now) {
            self.fail(format!("{PARKS}: match {} has not", match_id.as_u128()));
        }
    }

    fn note_absences(&mut self, match_id: Uuid) {
        let (row, since) = (&self.database.matches[&match_id], self.now - PROMPT_MS);
        let (Some(slow), Some(slow_row)) = (&mut self.slow, &row.slow) else { return };
        let is_settled = row.entries.last().unwrap().server_timestamp + slow.skew_ms < since
            && slow.downtime.is_well(since..self.now);
        for client in self.clients.iter().filter(|client| client.place().0 == match_id) {
            let seat = client.place().1;
            let is_away = slow.watch.connected_at.get(&client.place()).is_none_or(|&at| at < since);
            if row.owner == Some(PARKED_OWNER) || (is_settled && is_away) {
                let noticed = slow_row.noticed.get(&seat.number()).copied();
                let absence = Absence { seen: client.highest_revision, noticed };
                slow.watch.absences.entry((match_id, row.entries.len(), seat)).or_insert(absence);
            }
        }
    }
}
