//! Postgres, as far as a node can tell: logs behind a fence, owners and leases. Each statement here
//! has the conditions of its SQL in `backend/store`.

use std::{
    collections::{BTreeMap, VecDeque},
    ops::Range,
};

use carom_hosting::{
    Claimant, Owner, PrimaryId, RenewedLease, Whereabouts,
    limits::{LEASE_MS, PEER_MEMORY_MS},
};
use carom_log::{
    Append, Entry, Kind, PARKED_OWNER,
    writer::{Reply, Request},
};
use uuid::Uuid;

use crate::{
    slow::tables::{OutageTables, SlowRow},
    trouble::Planted,
};

/// How long a new match is left for the node that a player reaches first.
const NEW_MATCH_GRACE_MS: i64 = 10_000;

#[derive(Default)]
pub struct Row {
    pub engine_version: u32,
    pub owner: Option<Uuid>,
    pub entries: Vec<Entry>,
    /// The node that stored each entry after the first.
    pub writers: Vec<Uuid>,
    /// The match was ended with no end entry.
    pub is_force_aborted: bool,
    /// Until when the database refuses the match's entries.
    pub refused_until: i64,
    /// Present for a slow match.
    pub slow: Option<SlowRow>,
}

impl Row {
    pub fn has_ended(&self) -> bool {
        self.is_force_aborted || self.entries.last().is_some_and(|entry| entry.kind == Kind::End)
    }
}

#[derive(Clone)]
pub struct Lease {
    url: String,
    pub until: i64,
}

#[derive(Default)]
pub struct Database {
    pub matches: BTreeMap<Uuid, Row>,
    pub leases: BTreeMap<Uuid, Lease>,
    pub outages: OutageTables,
    /// The latest outage.
    pub down: Range<i64>,
    /// Until when the primary answers reads, and refuses writes.
    pub read_only_until: i64,
    /// How many failovers there have been. A connection leads to the primary of one timeline.
    pub timeline: u32,
    pub failed_over_at: Option<i64>,
    /// The date that a load is given for that failover. It is later than every entry that survived,
    /// whatever the nodes' clocks here. In the store that holds only while the replica's clock is right.
    pub timeline_changed_at: Option<i64>,
    /// The states that a replica may be at, oldest first.
    checkpoints: VecDeque<Checkpoint>,
    pub planted: Option<Planted>,
}

/// All that can change in the database, as it was from one moment on.
struct Checkpoint {
    at: i64,
    leases: BTreeMap<Uuid, Lease>,
    outages: OutageTables,
    /// Each match's owner, the length of its log, whether it was ended with no end entry, and its slow rows.
    matches: Vec<(Option<Uuid>, usize, bool, Option<SlowRow>)>,
}

impl Database {
    /// Notes the present state, which a replica reaches some time later.
    pub fn checkpoint(&mut self, now: i64) {
        let state =
            |row: &Row| (row.owner, row.entries.len(), row.is_force_aborted, row.slow.clone());
        let matches = self.matches.values().map(state).collect();
        let (leases, outages) = (self.leases.clone(), self.outages.clone());
        self.checkpoints.push_back(Checkpoint { at: now, leases, outages, matches });
    }

    /// Promotes a replica that is `lag_ms` behind, and gives the matches that lose something.
    pub fn fail_over(&mut self, lag_ms: i64, now: i64) -> Vec<Uuid> {
        // The replica of a new primary is never behind the promotion.
        let reached = self.failed_over_at.unwrap_or(0).max(now - lag_ms);
        let kept = self.checkpoints.iter().rposition(|it| it.at <= reached).unwrap_or(0);
        self.checkpoints.truncate(kept + 1);
        let Checkpoint { leases, outages, matches, .. } = &self.checkpoints[kept];
        self.leases.clone_from(leases);
        self.outages.clone_from(outages);
        let mut losers = Vec::new();
        for ((id, row), &(owner, length, is_aborted, ref slow)) in
            self.matches.iter_mut().zip(matches)
        {
            if (length, is_aborted) != (row.entries.len(), row.is_force_aborted) {
                losers.push(*id);
            }
            (row.owner, row.is_force_aborted) = (owner, is_aborted);
            row.slow.clone_from(slow);
            row.entries.truncate(length);
            row.writers.truncate(length - 1);
        }
        (self.timeline, self.failed_over_at) = (self.timeline + 1, Some(now));
        let entries = self.matches.values().flat_map(|row| &row.entries);
        let survivors = entries.map(|entry| entry.server_timestamp).chain(self.timeline_changed_at);
        self.timeline_changed_at = Some(survivors.fold(now, |date, at| date.max(at + 1)));
        losers
    }

    pub fn new(planted: Option<Planted>) -> Self {
        Self { planted, ..Self::default() }
    }

    pub fn write_log(&mut self, node_id: Uuid, request: &Request, now: i64) -> Reply {
        match request {
            Request::Heads(ids) => {
                let head = |id: &Uuid| (*id, self.matches[id].entries.last().unwrap().head());
                Reply::Heads(ids.iter().map(head).collect())
            }
            Request::Append(batch) => {
                let passing: Vec<_> =
                    batch.iter().filter(|it| self.passes_fence(node_id, it)).collect();
                if passing.iter().any(|it| now < self.matches[&it.match_id].refused_until) {
                    return Reply::BadData;
                }
                passing.iter().for_each(|append| self.append(node_id, append));
                Reply::Appended(passing.iter().map(|append| append.match_id).collect())
            }
        }
    }

    fn passes_fence(&self, node_id: Uuid, append: &Append) -> bool {
        let row = &self.matches[&append.match_id];
        let head = row.entries.last().unwrap().head();
        (row.owner == Some(node_id) && head == append.after)
            || self.planted == Some(Planted::IgnoresFence)
    }

    fn append(&mut self, node_id: Uuid, append: &Append) {
        let row = self.matches.get_mut(&append.match_id).unwrap();
        let head = row.entries.last().unwrap().head();
        // With the fence ignored, the primary key still keeps out a second entry with the same seq.
        row.entries.extend(append.entries.iter().filter(|entry| entry.seq > head.seq).cloned());
        row.writers.resize(row.entries.len() - 1, node_id);
        if let (Some(slow), Some(state)) = (&mut row.slow, &append.slow) {
            slow.store(state, self.planted);
        }
        if row.has_ended() {
            row.owner = None;
        } else if append.parks() {
            row.owner = Some(PARKED_OWNER);
        }
    }

    fn primary(&self) -> PrimaryId {
        PrimaryId(self.timeline.into())
    }

    pub fn renew(&mut self, node_id: Uuid, url: String, now: i64) -> RenewedLease {
        self.outages.spans.extend(self.open_outage(now));
        self.leases.insert(node_id, Lease { url, until: now + LEASE_MS });
        let others = self
            .leases
            .iter()
            .filter(|(id, lease)| **id != node_id && lease.until > now - PEER_MEMORY_MS);
        let peers = others.map(|(_, lease)| lease.url.clone()).collect();
        RenewedLease { primary: self.primary(), peers }
    }

    pub fn claim(&mut self, match_id: Uuid, claimant: Claimant, now: i64) -> bool {
        let is_vacant = matches!(self.whereabouts(match_id, now), Whereabouts::Vacant { .. });
        let may_claim_expired = claimant.may_claim_expired_on == Some(self.primary());
        let other_owner = self.matches[&match_id].owner.filter(|&owner| owner != claimant.node_id);
        let last_renewal = other_owner.and_then(|owner| self.last_renewal(owner));
        let row = self.matches.get_mut(&match_id).unwrap();
        let may_claim = match row.owner {
            _ if row.has_ended() || row.engine_version > claimant.engine_version => false,
            Some(PARKED_OWNER) => true,
            Some(owner) if owner != claimant.node_id => may_claim_expired && is_vacant,
            _ => true,
        };
        if may_claim {
            row.owner = Some(claimant.node_id);
            if let Some(slow) = &mut row.slow {
                (slow.wake_at, slow.unserved_since) = (None, slow.unserved_since.or(last_renewal));
            }
        }
        may_claim
    }

    pub fn whereabouts(&self, match_id: Uuid, now: i64) -> Whereabouts {
        let row = &self.matches[&match_id];
        match row.owner.and_then(|owner| self.leases.get_key_value(&owner)) {
            _ if row.has_ended() => Whereabouts::Ended,
            Some((&node_id, lease)) if lease.until > now => {
                Whereabouts::Owned(Owner { node_id, url: lease.url.clone() })
            }
            _ => Whereabouts::Vacant { engine_version: row.engine_version },
        }
    }

    pub fn vacant(&self, engine_version: u32, now: i64) -> Vec<Uuid> {
        let is_new = |row: &Row| {
            let is_young = now - row.entries[0].server_timestamp <= NEW_MATCH_GRACE_MS;
            row.owner.is_none() && row.entries.len() == 1 && is_young
        };
        let vacant = |(id, row): &(&Uuid, &Row)| {
            matches!(self.whereabouts(**id, now), Whereabouts::Vacant { .. })
                && !is_new(row)
                && row.slow.as_ref().and_then(|slow| slow.wake_at).is_none_or(|at| at <= now)
                && row.engine_version <= engine_version
        };
        self.matches.iter().filter(vacant).map(|(id, _)| *id).collect()
    }

    pub fn owned_by(&self, node_id: Uuid) -> Vec<Uuid> {
        let owned = self.matches.iter().filter(|(_, row)| row.owner == Some(node_id));
        owned.map(|(id, _)| *id).collect()
    }

    /// Says whether the match was the node's.
    pub fn disown(&mut self, match_id: Uuid, node_id: Uuid) -> bool {
        self.matches.get_mut(&match_id).unwrap().owner.take_if(|owner| *owner == node_id).is_some()
    }

    pub fn force_abort(&mut self, match_id: Uuid, node_id: Uuid) -> bool {
        let was_ours = self.disown(match_id, node_id);
        self.matches.get_mut(&match_id).unwrap().is_force_aborted |= was_ours;
        was_ours
    }

    pub fn release(&mut self, node_id: Uuid, now: i64) {
        self.note_release(node_id, now);
        for match_id in self.owned_by(node_id) {
            self.disown(match_id, node_id);
        }
        self.leases.remove(&node_id);
    }
}
