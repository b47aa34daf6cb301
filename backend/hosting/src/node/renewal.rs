//! Renewing the node's lease, and what the node does when renewals fail.

use carom_protocol::{Bye, ByeReason};

use super::Hosting;
use crate::{
    action::{Action, Event},
    limits::{CUT_OFF_AFTER_MS, PEER_MEMORY_MS, RENEW_EVERY_MS},
    request::{DatabaseError, RenewedLease, Request},
};

pub(super) struct Renewal {
    /// When the latest renewal was sent.
    sent_at: i64,
    /// Whether a renewal, or the probe that follows a failed one, awaits its reply.
    is_waiting: bool,
    /// Whether the matches have been told that the database is away.
    pub is_outage: bool,
    /// The URLs of other nodes, from the last renewal that named any, and when that was.
    peers: Vec<String>,
    peers_named_at: i64,
    /// Since when every probe of this outage has found another node ready.
    peer_ready_since: Option<i64>,
}

impl Renewal {
    /// The first renewal is due at once, since its reply names the other nodes.
    pub fn new(now: i64) -> Self {
        Self {
            sent_at: now - RENEW_EVERY_MS,
            is_waiting: false,
            is_outage: false,
            peers: Vec::new(),
            peers_named_at: now,
            peer_ready_since: None,
        }
    }

    pub fn wake_at(&self) -> Option<i64> {
        (!self.is_waiting).then_some(self.sent_at + RENEW_EVERY_MS)
    }

    /// A node that stops in good order leaves no lease behind, and may soon be back at its address.
    fn remember_peers(&mut self, peers: Vec<String>, now: i64) {
        if !peers.is_empty() {
            (self.peers, self.peers_named_at) = (peers, now);
        } else if now - self.peers_named_at >= PEER_MEMORY_MS {
            self.peers.clear();
        }
    }
}

impl<C> Hosting<C> {
    pub(super) fn renew_if_due(&mut self, now: i64) {
        if self.is_serving() && self.renewal.wake_at().is_some_and(|at| at <= now) {
            (self.renewal.sent_at, self.renewal.is_waiting) = (now, true);
            self.request(Request::RenewLease);
        }
    }

    pub(super) fn handle_renewal(
        &mut self,
        renewed: Result<RenewedLease, DatabaseError>,
        now: i64,
    ) {
        match renewed {
            Ok(RenewedLease { primary, peers }) => {
                self.lease.handle_renewed(primary, self.renewal.sent_at, now);
                self.renewal.remember_peers(peers, now);
                self.renewal.peer_ready_since = None;
                self.set_outage(false, Event::DatabaseBack);
            }
            Err(error) => {
                self.lease.handle_failure();
                if self.lease.database_is_away(now) {
                    self.set_outage(true, Event::DatabaseAway(error));
                    return self.request(Request::ProbePeers(self.renewal.peers.clone()));
                }
            }
        }
        self.renewal.is_waiting = false;
    }

    /// If other nodes are ready then only this one is cut off, and they will adopt its matches and
    /// restart the clocks. A player who stayed here, told that the match is paused, would lose it on
    /// time, so the players are sent away.
    pub(super) fn handle_probe(&mut self, any_peer_ready: bool, now: i64) {
        self.renewal.is_waiting = false;
        if !any_peer_ready {
            self.renewal.peer_ready_since = None;
            return;
        }
        let ready_for_ms = now - *self.renewal.peer_ready_since.get_or_insert(now);
        if ready_for_ms >= CUT_OFF_AFTER_MS && !self.running.is_empty() {
            self.report(Event::CutOff);
            self.close_all(&Bye::new(
                ByeReason::Reconnect,
                "The node is cut off from its database.",
            ));
        }
    }

    /// If this is news, reports `event` and tells every match.
    fn set_outage(&mut self, outage: bool, event: Event) {
        if self.renewal.is_outage != outage {
            self.renewal.is_outage = outage;
            self.report(event);
            let tell = |&match_id| Action::SetOutage { match_id, outage };
            self.actions.extend(self.running.keys().map(tell));
        }
    }
}
