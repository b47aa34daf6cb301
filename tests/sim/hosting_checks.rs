//! What must hold of hosting, checked at the moment when it could be broken.

use carom_hosting::limits::{LEASE_MS, MAX_STRIKES, RENEW_EVERY_MS};
use uuid::Uuid;

use crate::{
    hosted_match::HostedMatch,
    leaving::until_replaced,
    promises::{DRAINS, NO_STAMPEDE, ONLY_BROKEN_ABORT, UP_TO_DATE, stored_commands},
    world::World,
};

impl World {
    /// As a player joins: no other node may have added to the log since this copy was loaded.
    pub fn check_up_to_date(&mut self, node: usize, match_id: Uuid) {
        let this = &self.nodes[node];
        let HostedMatch { loaded_entries, predates_failover, .. } = this.matches[&match_id];
        // A match that is parking lets nobody join.
        if predates_failover || this.matches[&match_id].referee.is_parking() {
            return;
        }
        let later_writers = &self.database.matches[&match_id].writers[loaded_entries - 1..];
        if this.hosting.is_serving() && later_writers.iter().any(|writer| *writer != this.id) {
            self.fail(format!("{UP_TO_DATE}: node {node} serves a match that has moved on"));
        }
    }

    /// As the database grants a claim.
    pub fn check_claim(&mut self, node_id: Uuid, old_owner: Option<Uuid>) {
        if self.drained_nodes.contains(&node_id) {
            self.fail(format!("{DRAINS}: a claim landed after its node had drained"));
        }
        let outage = &self.database.down;
        // After such an outage any lease may look expired, and its node has had no time to renew it.
        let has_failed_over = self.database.failed_over_at.is_some_and(|at| at >= outage.start);
        let expires_leases = has_failed_over || outage.end - outage.start >= LEASE_MS;
        let is_just_back = expires_leases && self.now - outage.end < RENEW_EVERY_MS;
        if is_just_back && old_owner.is_some_and(|old_owner| old_owner != node_id) {
            self.fail(format!("{NO_STAMPEDE}: a match was adopted as the database came back"));
        }
    }

    /// As a node that has not run out of time releases its matches.
    pub fn check_drained(&mut self, node: usize) {
        self.drained_nodes.insert(self.nodes[node].id);
        let lacks_commands = self.nodes[node].matches.iter().any(|(match_id, hosted)| {
            let entries = &self.database.matches[match_id].entries;
            // A command that comes just after the end is acknowledged, and then dropped.
            let has_ended = self.database.matches[match_id].has_ended();
            // A stopping node waits for no job, and the commands behind one are sent again.
            !has_ended
                && hosted.referee.is_caught_up()
                && !hosted.predates_failover
                && hosted
                    .referee
                    .seats()
                    .iter()
                    // So is one that comes just after its player has left the seat to a bot.
                    .filter(|&seat| until_replaced(entries, seat).is_none())
                    .any(|seat| stored_commands(entries, seat) < hosted.acked[seat.index()])
        });
        if lacks_commands {
            self.fail(format!("{DRAINS}: node {node} left with an acknowledged command unstored"));
        }
    }

    /// For a match that hosting has aborted.
    pub fn check_abort(&self, match_id: Uuid) -> Result<(), String> {
        match self.breakages.get(&match_id).map_or(0, |breakage| breakage.strikes_deserved) {
            MAX_STRIKES.. => Ok(()),
            // A player who may be stranded by a failover is spared by an abort.
            _ if self.database.timeline > 0 => Ok(()),
            count => Err(format!("{ONLY_BROKEN_ABORT}: it was aborted after {count} faults")),
        }
    }
}
