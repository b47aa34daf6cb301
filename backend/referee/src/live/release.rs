//! Holding what there is to say until its entry is committed, and then saying it.

use carom_log::Head;
use carom_protocol as wire;
use carom_rules::Seat;

use super::{Output, Referee};
use crate::{
    Frame,
    ledger::Fate,
    limits::{EMPTY_LINGER_MS, LINGER_MS},
    shown::{Standing, Told},
};

/// An entry that is not committed yet.
pub(super) struct Held {
    head: Head,
    pub since: i64,
    pub news: News,
}

pub(super) enum News {
    Nothing,
    /// With the seat's new standing, unless it was rejected or ran at once.
    Command {
        seat: Seat,
        sequence_id: u32,
        standing: Option<Box<Standing>>,
    },
    Step {
        results: Vec<Told>,
        standings: Box<[Standing; 2]>,
    },
}

impl Referee {
    /// The log is stored up to `head`. A head that this referee did not write changes nothing.
    pub fn handle_committed(&mut self, head: Head, now: i64) {
        self.handle(now, |referee| {
            let count =
                referee.held.iter().position(|held| held.head == head).map_or(0, |index| index + 1);
            let steps = referee
                .held
                .iter()
                .take(count)
                .filter(|held| matches!(held.news, News::Step { .. }));
            let revision = referee.shown.revision + steps.count() as u32;
            for _ in 0..count {
                if let Some(held) = referee.held.pop_front() {
                    referee.release(held, revision);
                }
            }
        });
    }

    pub(super) fn hold(&mut self, head: Head, news: News) {
        self.held.push_back(Held { head, since: self.now, news });
    }

    /// `last_revision` is where this commit will leave the viewers.
    fn release(&mut self, held: Held, last_revision: u32) {
        match held.news {
            News::Nothing => {}
            News::Command { seat, sequence_id, standing } => {
                self.shown.stored[seat.index()] = sequence_id;
                let fate = self.ledger.book(seat).command(sequence_id).map(|command| &command.fate);
                // A result in the same commit names it, so Planned would only be noise.
                let result_follows = matches!(fate, Some(Fate::Resolved { revision, .. }) if *revision <= last_revision);
                if let Some(standing) = standing {
                    self.shown.standings[seat.index()] = *standing;
                }
                if !result_follows {
                    self.answer(seat, sequence_id);
                }
            }
            News::Step { results, standings } => {
                self.clock.handle_shown(results[0].playback_ms, self.now);
                self.shown.standings = *standings;
                self.shown.show(results);
                self.run_clock();
                self.refresh_status();
                for (&id, socket) in &self.sockets {
                    let frame = self.shown.update(socket.viewer, &self.status);
                    self.outputs.push_back(Output::Send { socket: id, frame });
                }
                self.outputs.push_back(Output::Shown { waited_ms: self.now - held.since });
                if self.shown.outcome.is_some() {
                    let linger_ms =
                        if self.sockets.is_empty() { EMPTY_LINGER_MS } else { LINGER_MS };
                    self.closes_at = Some(self.now + linger_ms);
                }
            }
        }
    }

    /// Tells a seat what has become of a command, as far as that is stored.
    pub(super) fn answer(&mut self, seat: Seat, sequence_id: u32) {
        let stored = sequence_id <= self.shown.stored[seat.index()];
        let Some(command) = self.ledger.book(seat).command(sequence_id).filter(|_| stored) else {
            return;
        };
        let frame: Frame = match command.fate {
            Fate::Rejected(ref rejection) => wire::Rejected {
                sequence_id,
                code: rejection.code.into(),
                message: rejection.message.clone(),
            }
            .into(),
            Fate::Resolved { revision, fizzled } if revision <= self.shown.revision => {
                wire::Resolved { sequence_id, fizzled, revision }.into()
            }
            _ => {
                let options = Some(self.shown.standings[seat.index()].options());
                wire::Planned { sequence_id, options }.into()
            }
        };
        self.send_to_seat(seat, frame);
    }

    /// Brings the status up to date, and says whether it changed.
    fn refresh_status(&mut self) -> bool {
        let seats = Seat::ALL.map(|seat| {
            let (chair, standing) =
                (&self.chairs[seat.index()], &self.shown.standings[seat.index()]);
            wire::SeatStatus {
                present: chair.present(),
                ready: chair.ready,
                turn_ended: standing.turn_ended,
                reserve_ms: standing.reserve_ms,
            }
        });
        let old = &self.status;
        let times = match self.clock.span() {
            Some(span) if self.shown.outcome.is_none() => (span.starts, span.deadline),
            // A clock that an unstored step has stopped seems to run on, or it would betray that step.
            None if !self.paused && self.shown.revision != self.ledger.revision() => {
                (old.clock_starts, old.deadline)
            }
            _ => (0, 0),
        };
        let changed = old.seats != seats
            || old.paused != self.paused
            || (old.clock_starts, old.deadline) != times;
        if changed {
            let (clock_starts, deadline) = times;
            let serial = old.serial + 1;
            self.status = wire::Status {
                serial,
                clock_starts,
                deadline,
                seats: seats.to_vec(),
                paused: self.paused,
            };
        }
        changed
    }

    pub(super) fn announce_status(&mut self) {
        if self.refresh_status() {
            for &socket in self.sockets.keys() {
                self.outputs.push_back(Output::Send { socket, frame: self.status.clone().into() });
            }
        }
    }
}
