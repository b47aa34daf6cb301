//! What the database holds for slow matches beside their logs, with the conditions of its SQL.

use std::collections::BTreeMap;

use carom_hosting::limits::{LEASE_MS, OUTAGE_AFTER_MS};
use carom_log::{Outage, SlowDeadline, SlowRecord, SlowState};
use uuid::Uuid;

use crate::{database::Database, trouble::Planted};

/// A match's rows of `slow_matches` and `slow_seats`.
#[derive(Clone)]
pub struct SlowRow {
    pub deadline: SlowDeadline,
    /// Set exactly while the match is parked.
    pub wake_at: Option<i64>,
    /// The last renewal of a node that died with the match, until the next owner's first append.
    pub unserved_since: Option<i64>,
    seen: BTreeMap<u32, u32>,
    /// For each seat, the last wait for which a notice was made.
    pub noticed: BTreeMap<u32, u32>,
}

impl SlowRow {
    pub fn new(state: &SlowState) -> Self {
        let (seen, noticed) = Default::default();
        let mut row =
            Self { deadline: state.deadline, wake_at: None, unserved_since: None, seen, noticed };
        row.store(state, None);
        row
    }

    pub fn store(&mut self, state: &SlowState, planted: Option<Planted>) {
        let late_ms = if planted == Some(Planted::WakesLate) { 6_000 } else { 0 };
        self.wake_at = state.parks.then_some(state.wake_at + late_ms);
        (self.deadline, self.unserved_since) = (state.deadline, None);
        for seat in &state.seats {
            let marks_unseen = planted == Some(Planted::MarksUnseen);
            if let Some(seen) = if marks_unseen { Some(state.awaited_since) } else { seat.seen } {
                let mark = self.seen.entry(seat.seat).or_default();
                *mark = seen.max(*mark);
            }
            if seat.needs_notice && planted != Some(Planted::DropsNotices) {
                self.noticed.insert(seat.seat, state.awaited_since);
            }
        }
    }
}

/// The tables `outages` and `departed_nodes`.
#[derive(Clone, Default)]
pub struct OutageTables {
    pub spans: Vec<Outage>,
    /// The last sign of life of the nodes that have given up their leases.
    pub served_until: Option<i64>,
}

impl Database {
    pub fn last_renewal(&self, node_id: Uuid) -> Option<i64> {
        self.leases.get(&node_id).map(|lease| lease.until - LEASE_MS)
    }

    /// The outage that a renewal would record now.
    pub fn open_outage(&self, now: i64) -> Option<Outage> {
        let last_renewal = self.leases.keys().filter_map(|&id| self.last_renewal(id)).max();
        let from = last_renewal.max(self.outages.served_until)?;
        let is_any_valid = last_renewal.is_some_and(|at| at + LEASE_MS > now);
        (!is_any_valid || now - from > OUTAGE_AFTER_MS).then_some(Outage { from, until: now })
    }

    pub fn note_release(&mut self, node_id: Uuid, now: i64) {
        let served_until =
            self.last_renewal(node_id).map(|at| if at + LEASE_MS > now { now } else { at });
        self.outages.served_until = self.outages.served_until.max(served_until);
    }

    pub fn slow_record(&self, match_id: Uuid, now: i64) -> SlowRecord {
        let row = &self.matches[&match_id];
        let Some(slow) = &row.slow else { return SlowRecord::default() };
        let seen = slow.seen.iter().map(|(&seat, &seen)| (seat, seen)).collect();
        if row.has_ended() {
            return SlowRecord { seen, outages: Vec::new() };
        }
        let mut outages = Vec::new();
        if self.planted != Some(Planted::ForgetsOutages) {
            let is_owed = |outage: &&Outage| outage.until > slow.deadline.owed_from;
            outages.extend(self.outages.spans.iter().filter(is_owed));
            outages.extend(self.open_outage(now));
        }
        if self.planted != Some(Planted::ForgetsDeadOwner) {
            outages.extend(slow.unserved_since.map(|from| Outage { from, until: now }));
        }
        for Outage { from, until } in &mut outages {
            match self.planted {
                Some(Planted::BackdatesOutages) => {
                    (*from, *until) = (*from - 3_000, *until - 3_000)
                }
                Some(Planted::ClipsShortOutages) if *until - *from < 30_000 => {
                    *from += (*until - *from) / 2
                }
                _ => {}
            }
        }
        if self.planted == Some(Planted::InventsOutage) {
            outages.push(Outage { from: now - 2_000, until: now });
        }
        SlowRecord { seen, outages }
    }
}
