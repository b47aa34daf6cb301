//! Faults that belong to one match, and for which hosting gives it strikes.

use carom_hosting::FailedAppend;
use uuid::Uuid;

use crate::world::World;

#[derive(Default)]
pub struct Breakage {
    /// Until when any command makes the match panic.
    pub panics_until: i64,
    /// Until when the match's log does not replay, and on which node. `None` is every node.
    pub replay_fails: (i64, Option<usize>),
    /// Until when the database refuses this match's entries, while it takes those of others.
    pub refused_alone_until: i64,
    /// How many strikes the match has given cause for, on all nodes together.
    pub strikes_deserved: u32,
}

impl World {
    pub fn command_panics(&mut self, match_id: Uuid) -> bool {
        let breakage = self.breakages.entry(match_id).or_default();
        let panics = self.now < breakage.panics_until;
        breakage.strikes_deserved += u32::from(panics);
        panics
    }

    pub fn replay_breaks(&mut self, node: usize, match_id: Uuid) -> bool {
        let breakage = self.breakages.entry(match_id).or_default();
        let (until, on_node) = breakage.replay_fails;
        let breaks = self.now < until && on_node.is_none_or(|on_node| on_node == node);
        breakage.strikes_deserved += u32::from(breaks);
        breaks
    }

    pub fn refuse_entries_of(&mut self, match_id: Uuid, until: i64) {
        let row = self.database.matches.get_mut(&match_id).unwrap();
        // Cutting short a fault of all matches would leave the other matches refused alone.
        row.refused_until = row.refused_until.max(until);
        // The reply to the last refusal may arrive after the fault is over.
        self.breakages.entry(match_id).or_default().refused_alone_until = until + 30_000;
    }

    /// A fault that hits every match alike is worth one strike each, however long it lasts.
    pub fn refuse_all_entries(&mut self, until: i64) {
        for (match_id, row) in &mut self.database.matches {
            row.refused_until = row.refused_until.max(until);
            self.breakages.entry(*match_id).or_default().strikes_deserved += 1;
        }
    }

    pub fn note_failed_append(&mut self, failed: FailedAppend) {
        match failed {
            FailedAppend::Fenced(_) => self.count("fenced appends"),
            FailedAppend::BadData { match_id, .. } => {
                self.count("refused appends");
                let breakage = self.breakages.entry(match_id).or_default();
                breakage.strikes_deserved += u32::from(self.now < breakage.refused_alone_until);
            }
        }
    }
}
