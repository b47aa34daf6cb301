//! What a match's lock guards: its referee and its ends of its sockets. It carries out the referee's outputs.

use std::{
    collections::BTreeMap,
    sync::{Arc, Weak},
};

use carom_protocol::Bye;
use carom_referee::{Frame, Incident, Output, Referee, SeatIncident, SocketId};
use carom_rules::PerSeat;
use tokio::task::AbortHandle;
use uuid::Uuid;

use super::{
    HostingDriver,
    outgoing::{LargeFrames, Outgoing},
};
use crate::{incidents::IncidentShare, metrics::Limit, websocket::TooSlow};

pub(super) struct MatchState {
    pub referee: Referee,
    pub sockets: BTreeMap<SocketId, Outgoing>,
    large_frames: Weak<LargeFrames>,
    /// The tasks that wait for the referee's jobs. They are dropped when the match closes.
    pub jobs: Vec<AbortHandle>,
    incident_shares: PerSeat<IncidentShare>,
    pub alarm_at: Option<i64>,
    /// Whether the log writer will fetch this match's entries for its next commit.
    is_listed: bool,
}

impl MatchState {
    pub fn new(referee: Referee) -> Self {
        let incident_shares = PerSeat::defaults(referee.seats());
        Self {
            referee,
            sockets: BTreeMap::new(),
            large_frames: Weak::new(),
            jobs: Vec::new(),
            incident_shares,
            alarm_at: None,
            is_listed: false,
        }
    }

    /// Asks the log writer to fetch any new entries. If its list is full, they are pushed at once.
    pub fn queue_for_commit(&mut self, driver: &HostingDriver, match_id: Uuid) {
        if self.referee.has_entries() && !self.is_listed {
            self.is_listed = driver.writer.list(driver.workers.index_of(match_id), match_id);
            if !self.is_listed {
                self.push_entries(driver);
                self.send_outputs(driver, match_id);
            }
        }
    }

    pub fn push_entries(&mut self, driver: &HostingDriver) {
        self.is_listed = false;
        if self.referee.has_entries()
            && let Some(append) = self.referee.run_steps_and_take_append()
        {
            driver.writer.push(append);
        }
    }

    pub fn send_outputs(&mut self, driver: &HostingDriver, match_id: Uuid) {
        let mut has_sent = false;
        while let Some(output) = self.referee.poll_output() {
            match output {
                Output::Send { socket, frame } => {
                    has_sent = true;
                    if self.put(driver, match_id, socket, frame).is_err() {
                        driver.metrics.count_turned_away(Limit::SendQueue);
                        self.sockets.remove(&socket);
                        self.referee.handle_leave(socket, driver.clock.now());
                    }
                }
                Output::Close { socket, bye } => {
                    if let Some(writer) = self.sockets.remove(&socket) {
                        writer.close(bye);
                    }
                }
                Output::Incident(happened) => {
                    driver.metrics.count_incident(happened.incident);
                    if self.incident_shares[happened.seat].admits(happened.incident) {
                        log_incident(match_id, happened);
                        driver.incidents.push(match_id, happened);
                    }
                }
                Output::ResultsSent { waited_ms } => {
                    driver.metrics.result_seconds.observe(waited_ms as f64 / 1_000.0);
                }
                Output::Rematch => {
                    // If the channel is full the offer is lost, and a repeated offer asks again.
                    let _ = driver.rematches.try_send(match_id);
                }
            }
        }
        if has_sent {
            self.sockets.values().for_each(Outgoing::flush);
        }
    }

    fn put(
        &mut self,
        driver: &HostingDriver,
        match_id: Uuid,
        socket: SocketId,
        frame: Frame,
    ) -> Result<(), TooSlow> {
        let sockets = self.sockets.len();
        let Some(outgoing) = self.sockets.get_mut(&socket) else { return Ok(()) };
        outgoing.put(frame, sockets, || {
            let shared = self.large_frames.upgrade().unwrap_or_else(|| {
                let ruleset = self.referee.ruleset().name();
                Arc::new(LargeFrames::new(Arc::clone(&driver.compute), ruleset))
            });
            self.large_frames = Arc::downgrade(&shared);
            (shared, driver.workers.of(match_id).clone())
        })
    }

    /// Nothing that a broken referee has to say can be trusted, so its outputs are thrown away.
    pub fn close_after_panic(&mut self, bye: &Bye) {
        self.referee.close(bye);
        while self.referee.poll_output().is_some() {}
        for writer in std::mem::take(&mut self.sockets).into_values() {
            writer.close(bye.clone());
        }
    }
}

fn log_incident(match_id: Uuid, SeatIncident { seat, incident, .. }: SeatIncident) {
    let seat = seat.number();
    match incident {
        Incident::Mismatch { revision } => {
            tracing::warn!(%match_id, seat, revision, "a client's view had the wrong hash")
        }
        incident => tracing::debug!(%match_id, seat, ?incident),
    }
}
