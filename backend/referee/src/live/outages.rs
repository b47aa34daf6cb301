//! Giving a slow match's clock back the time in which the server could take no move. A live match's clock
//! starts again instead.

use carom_log::Outage;

use super::Referee;
use crate::{backlog::Input, uncommitted::Announcement};

impl Referee {
    /// The server could take no move from this time until now.
    pub(super) fn give_back_since(&mut self, from: i64) {
        self.give_back(Outage { from, until: self.time.now() });
    }

    /// A command that comes during a pause must be judged by the deadline that the pause has moved.
    pub(super) fn give_back_pause_so_far(&mut self) {
        if let Some(from) = self.paused_since {
            self.give_back_since(from);
        }
    }

    pub(super) fn give_back(&mut self, outage: Outage) {
        if self.is_slow() && !self.is_parking() {
            let at = self.time.now();
            self.submit(Input::Outage {
                outage: Outage { until: outage.until.min(at), ..outage },
                at,
            });
        }
    }

    pub(super) fn record_extension(&mut self, outage: Outage, at: i64) {
        if self.ledger.slow_deadline().is_some_and(|deadline| deadline.is_owed(outage))
            && let Some(extension) = self.ledger.extension_for(outage)
        {
            self.ledger.follow_extension(&extension, at).expect("the ledger made the extension");
            let head = self.journal.extension(at, &extension);
            self.uncommitted.push(head, Announcement::Nothing, self.time.now());
        }
    }
}
