//! Telling viewers what a commit has stored.

use carom_log::Head;
use carom_protocol as wire;
use carom_rules::{Seat, Viewer};

use super::{Referee, parking::gone_from_node};
use crate::{
    Frame, Output,
    ledger::CommandStatus,
    uncommitted::{Announcement, PendingEntry},
};

impl Referee {
    /// The log is stored up to `head`. A head that this referee did not write changes nothing.
    pub fn handle_committed(&mut self, head: Head, now: i64) {
        self.handle(now, |referee| {
            let count = referee.uncommitted.count_through(head);
            let steps = referee.uncommitted.results_of_first(count).count();
            let last_revision = referee.committed.revision + steps as u32;
            for _ in 0..count {
                if let Some(entry) = referee.uncommitted.pop() {
                    referee.announce(entry, last_revision);
                }
            }
        });
    }

    /// `last_revision` is the one that viewers will have once the whole commit is announced.
    fn announce(&mut self, entry: PendingEntry, last_revision: u32) {
        let now = self.time.now();
        match entry.announcement {
            Announcement::Nothing => {}
            Announcement::Parked => self.close(&gone_from_node()),
            Announcement::Commands { seat, through, summary } => {
                if let Some(summary) = summary {
                    self.committed.summaries[seat] = *summary;
                }
                self.announce_commands(seat, through, last_revision);
            }
            Announcement::Departure { seat, entry } => self.apply_departure(seat, &entry),
            Announcement::Step { results, summaries, command_counts } => {
                self.live_clock.handle_result_sent(results.playback_ms, now);
                self.bots_asked_at = now;
                self.committed.summaries = *summaries;
                self.committed.apply(*results);
                self.update_clock();
                self.refresh_status();
                self.send_updates();
                for (seat, &through) in command_counts.iter() {
                    self.announce_commands(seat, through, last_revision);
                }
                self.outbox.push(Output::ResultsSent { waited_ms: now - entry.created_at });
                if self.committed.outcome.is_some() {
                    self.sockets.start_lingering(now);
                }
            }
        }
    }

    fn announce_commands(&mut self, seat: Seat, through: u32, last_revision: u32) {
        let announced = std::mem::replace(&mut self.committed.command_counts[seat], through);
        for sequence_id in announced + 1..=through {
            // If a result in the same commit names the command, a Planned would only be noise.
            let status = self.ledger.commands(seat).get(sequence_id).map(|it| &it.status);
            let result_follows = matches!(
                status,
                Some(&CommandStatus::Resolved { revision, .. }) if revision <= last_revision
            );
            if !result_follows {
                self.send_command_status(seat, sequence_id);
            }
        }
    }

    /// All spectators share one frame.
    fn send_updates(&mut self) {
        let mut shared = None;
        for (socket, viewer) in self.sockets.viewers() {
            let update = || self.committed.update(viewer, &self.status);
            let is_shared = viewer == Viewer::Spectator;
            let frame =
                if is_shared { shared.get_or_insert_with(update).clone() } else { update() };
            self.outbox.send(socket, frame);
            if self.is_slow() && !is_shared {
                // The answer shows that the player has the result.
                self.links.ping_at_once(socket, self.time.now());
            }
        }
    }

    /// Tells a seat what has become of a command, as far as that is stored.
    pub(super) fn send_command_status(&mut self, seat: Seat, sequence_id: u32) {
        if sequence_id > self.committed.command_counts[seat] {
            return;
        }
        let Some(command) = self.ledger.commands(seat).get(sequence_id) else { return };
        let frame: Frame = match command.status {
            CommandStatus::Rejected(ref rejection) => wire::Rejected {
                sequence_id,
                code: rejection.code.into(),
                message: rejection.message.clone(),
            }
            .into(),
            CommandStatus::Resolved { revision, fizzled }
                if revision <= self.committed.revision =>
            {
                wire::Resolved { sequence_id, fizzled, revision }.into()
            }
            _ => Frame::planned(sequence_id, self.committed.summaries[seat].options.bytes()),
        };
        self.send_to_seat(seat, frame);
    }
}
