//! Keeping joins, drops, refusals and mismatches for support. They are stored in batches of their
//! own, so that they can be lost but can never delay or fail an entry of the log.

use carom_log::IncidentRow;
use carom_referee::{Incident, SeatIncident};
use carom_store::{Store, limits::MAX_INCIDENTS_OF_A_KIND};
use parking_lot::Mutex;
use uuid::Uuid;

use crate::limits::{INCIDENTS_EVERY, INCIDENTS_PER_INSERT, MAX_QUEUED_INCIDENTS};

#[derive(Default)]
pub(crate) struct Incidents {
    queue: Mutex<Queue>,
    /// Lets one flush run at a time, since an incident leaves the queue only once it is stored.
    storing: tokio::sync::Mutex<()>,
}

#[derive(Default)]
struct Queue {
    incidents: Vec<(Uuid, SeatIncident)>,
    dropped: u64,
}

/// How many incidents of each kind a seat has had. The table keeps only the first few, so later ones
/// are not queued, where they would take the room of other matches'.
#[derive(Default)]
pub(crate) struct IncidentShare([u8; 4]);

impl IncidentShare {
    pub fn admits(&mut self, incident: Incident) -> bool {
        let count = match incident {
            // A resend is the protocol at work, and on a bad link would outnumber all the rest.
            Incident::Repeated { .. } => return false,
            Incident::Joined => &mut self.0[0],
            Incident::Dropped(_) => &mut self.0[1],
            Incident::Refused { .. } => &mut self.0[2],
            Incident::Mismatch { .. } => &mut self.0[3],
        };
        *count = count.saturating_add(1);
        u32::from(*count) <= MAX_INCIDENTS_OF_A_KIND
    }
}

impl Incidents {
    /// This never waits for the database.
    pub fn push(&self, match_id: Uuid, happened: SeatIncident) {
        let mut queue = self.queue.lock();
        if queue.incidents.len() < MAX_QUEUED_INCIDENTS {
            queue.incidents.push((match_id, happened));
        } else {
            queue.dropped += 1;
        }
    }

    /// Stores the incidents that are queued now. Any that cannot be stored wait for the next call.
    pub async fn flush(&self, store: &Store) {
        let _storing = self.storing.lock().await;
        let waiting = self.queue.lock().incidents.clone();
        for incidents in waiting.chunks(INCIDENTS_PER_INSERT) {
            let rows: Vec<IncidentRow> = incidents.iter().map(row).collect();
            if let Err(error) = store.add_incidents(&rows).await {
                return tracing::debug!(%error, "cannot store incidents yet");
            }
            self.queue.lock().incidents.drain(..incidents.len());
        }
        let dropped = std::mem::take(&mut self.queue.lock().dropped);
        if dropped > 0 {
            tracing::warn!(
                dropped,
                "incidents came faster than they could be stored; no log is affected"
            );
        }
    }

    /// A task that never ends.
    pub async fn flush_regularly(&self, store: &Store) {
        loop {
            tokio::time::sleep(INCIDENTS_EVERY).await;
            self.flush(store).await;
        }
    }
}

fn row(&(match_id, SeatIncident { at, seat, incident }): &(Uuid, SeatIncident)) -> IncidentRow {
    let (kind, number, code) = match incident {
        Incident::Joined => ("joined", 0, ""),
        Incident::Dropped(reason) => {
            ("dropped", 0, reason.map_or("", |reason| reason.as_str_name()))
        }
        Incident::Repeated { sequence_id } => ("repeated", sequence_id, ""),
        Incident::Refused { sequence_id, code } => ("refused", sequence_id, code.as_str_name()),
        Incident::Mismatch { revision } => ("mismatch", revision, ""),
    };
    let reason = code
        .trim_start_matches("BYE_REASON_")
        .trim_start_matches("REFUSAL_CODE_")
        .to_ascii_lowercase();
    IncidentRow {
        match_id,
        seat: seat.number() as i16,
        kind: kind.into(),
        at,
        number: number.into(),
        reason,
    }
}

#[test]
fn a_seat_that_has_used_its_share_of_one_kind_still_has_the_others() {
    let mut share = IncidentShare::default();
    let admitted = (0..100_000).filter(|&revision| share.admits(Incident::Mismatch { revision }));

    assert_eq!(admitted.count() as u32, MAX_INCIDENTS_OF_A_KIND);
    assert!(share.admits(Incident::Joined));
}

#[test]
fn a_full_queue_drops_and_counts_what_comes_next() {
    let incidents = Incidents::default();
    let happened =
        SeatIncident { at: 0, seat: carom_rules::Seat::default(), incident: Incident::Joined };
    (0..MAX_QUEUED_INCIDENTS + 3).for_each(|_| incidents.push(Uuid::nil(), happened));

    let queue = incidents.queue.lock();
    assert_eq!((queue.incidents.len(), queue.dropped), (MAX_QUEUED_INCIDENTS, 3));
}
