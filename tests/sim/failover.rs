//! A failover to a replica that is behind, after which the database lacks what players were shown.

use uuid::Uuid;

use crate::{trouble::Blow, world::World};

impl World {
    /// Follows every statement. Only a run that can fail over keeps the earlier states.
    pub fn note_database_change(&mut self) {
        if self.trouble.blows.contains(&Blow::Failover) {
            self.database.checkpoint(self.now);
        }
        self.watch_slow_matches();
    }

    /// The primary is lost, and at `promoted_at` a replica takes its place.
    pub fn fail_over(&mut self, promoted_at: i64) {
        let lag_ms = self.dice.pick(&[0, 50, 2_000, 10_000]);
        let ended = self.database.matches.iter().filter(|(_, row)| row.has_ended());
        let ended: Vec<Uuid> = ended.map(|(id, _)| *id).collect();
        for match_id in self.database.fail_over(lag_ms, self.now) {
            if ended.contains(&match_id) {
                self.matches_that_lost_their_end.insert(match_id);
            }
            self.tell(format_args!("match {} loses entries", match_id.as_u128()));
            self.count("matches that lost entries");
            self.shortened_matches.insert(match_id);
        }
        // A claim or a lease may be lost too, which no copy in memory can know before its next call.
        for node in &mut self.nodes {
            node.matches.values_mut().for_each(|hosted| hosted.predates_failover = true);
        }
        self.stop_database(promoted_at);
    }

    pub fn stop_database(&mut self, until: i64) {
        let down = &mut self.database.down;
        *down = if down.contains(&self.now) { down.start } else { self.now }..until;
    }

    /// Whether the match has lost entries. What its players were told may then be in no log.
    pub fn is_shortened(&self, match_id: Uuid) -> bool {
        self.shortened_matches.contains(&match_id)
    }
}
