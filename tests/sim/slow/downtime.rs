//! When matches really could not be played. This is noted from the blows themselves, and never from
//! what the nodes or the database made of them.

use std::ops::Range;

use carom_hosting::limits::{LEASE_MS, OUTAGE_AFTER_MS, RECONCILE_EVERY_MS};
use carom_log::PARKED_OWNER;
use uuid::Uuid;

use crate::{
    calls::SLOWEST_CALL_MS,
    trouble::{Blow, Weather},
    world::{Happening, World},
};

/// How long a cluster may take to get over a blow: a flush, two leases and a rest after a strike.
const RECOVERY_MS: i64 = 16_000;
/// How long before a blow its outage may be dated from: a replica's lag, or a match's last alarm.
const BACKDATING_MS: i64 = 12_000;
/// How often a node that cannot start tries again.
const RESTART_EVERY_MS: i64 = 500;

#[derive(Clone, Copy, PartialEq)]
enum Cause {
    NoNode,
    DatabaseDown,
    DatabaseReadOnly,
    /// The node that owns this match is dead, frozen, cut off or stopping.
    Owner {
        match_id: Uuid,
        node_id: Uuid,
        blow: Blow,
    },
}

#[derive(Default)]
pub struct Downtime {
    /// A span whose end is not yet known ends at `i64::MAX`.
    spans: Vec<(Cause, Range<i64>)>,
    /// When anything at all was wrong on our side.
    unwell: Vec<Range<i64>>,
    /// No node starts before this.
    stopped_until: i64,
}

impl Downtime {
    fn begin(&mut self, cause: Cause, span: Range<i64>) {
        self.end(span.start, |it| it == cause);
        self.spans.push((cause, span));
    }

    fn end(&mut self, at: i64, is_meant: impl Fn(Cause) -> bool) {
        for (_, span) in self.spans.iter_mut().filter(|(cause, _)| is_meant(*cause)) {
            span.end = span.end.min(at);
        }
    }

    /// The spans in which the match could surely take no move, by any node's clock. One that is shorter
    /// than a lease is left out, since a cluster cannot tell it from a slow statement.
    pub fn outages_of(&self, id: Uuid, skew_ms: i64) -> Vec<Range<i64>> {
        let sure_part = |(cause, span): &(Cause, Range<i64>)| {
            let serves_on_ms = match *cause {
                Cause::Owner { match_id, .. } if match_id != id => return None,
                Cause::NoNode
                | Cause::Owner { blow: Blow::Crash | Blow::Freeze | Blow::Stop, .. } => 0,
                // A node takes moves until it finds that its database is away.
                _ => OUTAGE_AFTER_MS,
            };
            // A renewal may have been on its way.
            let start = span.start + serves_on_ms + SLOWEST_CALL_MS;
            (span.end - span.start >= LEASE_MS + SLOWEST_CALL_MS)
                .then(|| start + skew_ms..span.end - skew_ms)
        };
        self.spans.iter().filter_map(sure_part).filter(|span| !span.is_empty()).collect()
    }

    pub fn is_well(&self, span: Range<i64>) -> bool {
        self.unwell.iter().all(|it| it.end <= span.start || span.end <= it.start)
    }

    /// Whether something was wrong, or was about to be, all through the span.
    pub fn explains(&self, span: Range<i64>, skew_ms: i64) -> bool {
        // The spans are in order of their start.
        let explained_until = self.unwell.iter().fold(span.start, |until, it| {
            let joins_on = it.start - BACKDATING_MS - skew_ms <= until;
            if joins_on { until.max(it.end.saturating_add(skew_ms)) } else { until }
        });
        explained_until >= span.end
    }
}

impl World {
    /// Bad weather lasts until the calm, and a lack of room lasts for good.
    pub(super) fn note_lasting_trouble(&mut self) {
        let Weather { hide_commit, hide_call, slow_call, .. } = self.trouble.weather;
        if self.trouble.max_matches < self.database.matches.len() {
            self.note_unwell(i64::MAX);
        } else if hide_commit + hide_call + slow_call > 0 {
            self.note_unwell(self.slow().calm_at);
        }
    }

    /// Comes before a blow that lasts `until` is dealt.
    pub fn note_blow(&mut self, blow: Blow, node: usize, until: i64) {
        if self.slow.is_none() || matches!(blow, Blow::CutLink | Blow::Forget | Blow::Sleep) {
            return;
        }
        // A match that has broken, and that nobody asks for, waits for its node's next reconciling.
        let breaks_a_match = matches!(
            blow,
            Blow::Panic | Blow::BreakReplay | Blow::RefuseOneMatch | Blow::RefuseAllMatches
        );
        self.note_unwell(until.saturating_add(if breaks_a_match { RECONCILE_EVERY_MS } else { 0 }));
        let span = self.now..until;
        match blow {
            Blow::Outage | Blow::Failover => self.downtime().begin(Cause::DatabaseDown, span),
            Blow::ReadOnly => self.downtime().begin(Cause::DatabaseReadOnly, span),
            // If the other nodes are full, the match waits for its own, and that time is not given back.
            Blow::CutOff if self.trouble.max_matches < self.database.matches.len() => {}
            Blow::Freeze | Blow::CutOff => self.note_owner_down(node, blow, until),
            _ => {}
        }
    }

    /// A node that is stopping takes no moves.
    pub fn note_stop(&mut self, node: usize) {
        if self.slow.is_some() && self.nodes[node].hosting.is_serving() {
            self.note_owner_down(node, Blow::Stop, i64::MAX);
        }
    }

    /// Every node is killed, or is stopped in good order, and others start at `until`.
    pub fn stop_cluster(&mut self, until: i64) {
        self.downtime().stopped_until = until;
        let is_orderly = self.dice.percent(40);
        for node in 0..self.nodes.len() {
            if is_orderly {
                self.after(0, Happening::Stop(self.nodes[node].id));
            } else {
                self.replace_node(node);
            }
        }
    }

    /// A node's process ends, and another starts in its place as soon as it can take a lease.
    pub fn replace_node(&mut self, node: usize) {
        if self.slow.is_none() {
            return self.start_node(node);
        }
        if std::mem::replace(&mut self.nodes[node].is_down, true) {
            return;
        }
        self.note_owner_down(node, Blow::Crash, i64::MAX);
        self.nodes[node].matches.clear();
        self.close_sockets_of(self.nodes[node].id);
        if self.nodes.iter().all(|node| node.is_down) {
            let now = self.now;
            self.downtime().begin(Cause::NoNode, now..i64::MAX);
        }
        self.try_to_start(node);
    }

    pub fn try_to_start(&mut self, node: usize) {
        let now = self.now;
        let is_writable =
            !self.database.down.contains(&now) && now >= self.database.read_only_until;
        let wait_ms = self.downtime().stopped_until - now;
        if wait_ms > 0 || !is_writable {
            return self.after(wait_ms.max(RESTART_EVERY_MS), Happening::TryToStart(node));
        }
        self.downtime().end(now, |cause| cause == Cause::NoNode);
        self.start_node(node);
        self.note_database_change();
    }

    /// A match no longer depends on an owner that is down: the owner has let go of it, or another node
    /// runs it from what it read at the time `at`.
    pub fn note_match_moved(&mut self, id: Uuid, at: i64) {
        if let Some(slow) = &mut self.slow {
            let is_its = |cause| matches!(cause, Cause::Owner { match_id, .. } if match_id == id);
            slow.downtime.end(at, is_its);
        }
    }

    pub(super) fn note_freed_matches(&mut self) {
        let rows = self.database.matches.iter();
        let free = rows.filter(|(_, row)| row.owner.is_none_or(|owner| owner == PARKED_OWNER));
        for match_id in free.map(|(id, _)| *id).collect::<Vec<_>>() {
            self.note_match_moved(match_id, self.now);
        }
    }

    fn note_owner_down(&mut self, node: usize, blow: Blow, until: i64) {
        let (node_id, now) = (self.nodes[node].id, self.now);
        for match_id in self.database.owned_by(node_id) {
            self.downtime().begin(Cause::Owner { match_id, node_id, blow }, now..until);
        }
    }

    fn note_unwell(&mut self, until: i64) {
        let span = self.now..until.saturating_add(RECOVERY_MS);
        self.downtime().unwell.push(span);
    }

    fn downtime(&mut self) -> &mut Downtime {
        &mut self.slow_mut().downtime
    }
}
