//! The seat's commands, from their submission to their fate.

use std::collections::VecDeque;

use carom_protocol::{command_action::Kind, *};
use prost::Message;

use super::{link::Link, repeat::Repeat};
use crate::{
    CommandHandle, Event, Fate,
    limits::{COMMANDS_IN_FLIGHT, OPEN_COMMANDS},
};

type Events = VecDeque<Event>;

#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Stage {
    Unsent,
    Sent,
    Acked,
    Planned,
}

struct Entry {
    handle: CommandHandle,
    /// Its sequence_id is 0 until it is sent.
    command: Command,
    stage: Stage,
    /// Whether a result that this client never got may have named the command. If so, it is
    /// repeated even after `Planned`, since the `Resolved` that follows may be lost.
    in_doubt: bool,
    repeat: Repeat,
    /// Whether an `Awaited` has already brought the next send forward, so that a burst of them does
    /// it only once.
    hurried: bool,
    sends: u32,
}

impl Entry {
    fn is_in_flight(&self) -> bool {
        matches!(self.stage, Stage::Sent | Stage::Acked)
    }

    fn is_repeated(&self) -> bool {
        self.is_in_flight() || self.in_doubt
    }

    fn action(&self) -> Option<&Kind> {
        self.command.action.as_ref()?.kind.as_ref()
    }
}

#[derive(Default)]
pub(super) struct Outbox {
    entries: Vec<Entry>,
    submitted: u32,
    next_sequence_id: u32,
    /// The highest sequence_id that the server has reported as stored, or 0.
    last_stored: u32,
}

impl Outbox {
    pub(super) fn submit(
        &mut self,
        command: Command,
        over: bool,
        events: &mut Events,
    ) -> CommandHandle {
        self.submitted += 1;
        let handle = CommandHandle(self.submitted);
        if over || self.entries.len() == OPEN_COMMANDS {
            let code = if over { RefusalCode::MatchOver } else { RefusalCode::TooManyCommands };
            events.push_back(Event::Settled { command: handle, fate: Fate::Failed(code) });
        } else {
            self.entries.push(Entry {
                handle,
                command,
                stage: Stage::Unsent,
                in_doubt: false,
                repeat: Repeat::default(),
                hurried: false,
                sends: 0,
            });
        }
        handle
    }

    /// Sends the commands that are due. A command gets its sequence_id only here, once a snapshot
    /// has said which one comes next.
    pub(super) fn send(&mut self, now_ms: u64, link: &mut Link) {
        let mut in_flight = self.entries.iter().filter(|entry| entry.is_in_flight()).count();
        for entry in &mut self.entries {
            if entry.stage == Stage::Unsent && in_flight < COMMANDS_IN_FLIGHT {
                entry.stage = Stage::Sent;
                entry.command.sequence_id = self.next_sequence_id;
                self.next_sequence_id = self.next_sequence_id.saturating_add(1);
                in_flight += 1;
            }
            let waited_in_full = entry.repeat.due_ms() > 0;
            if entry.is_repeated() && entry.repeat.fire(now_ms, link.clock.rtt_ms) {
                entry.hurried &= !waited_in_full;
                entry.sends += 1;
                entry.command.client_timestamp = link.clock.server_time(now_ms).unwrap_or(0);
                link.send(entry.command.clone());
            }
        }
    }

    pub(super) fn wake_at_ms(&self) -> Option<u64> {
        let repeated = self.entries.iter().filter(|entry| entry.is_repeated());
        repeated.map(|entry| entry.repeat.due_ms()).min()
    }

    /// Continues from the sequence_id that a socket's first snapshot gives.
    pub(super) fn resume(&mut self, next_sequence_id: u32, events: &mut Events) {
        let oldest = self.entries.iter().find(|entry| entry.is_in_flight());
        if oldest.is_some_and(|entry| entry.command.sequence_id > next_sequence_id) {
            self.fail_from(0, RefusalCode::SequenceConflict, events);
        }
        if !self.entries.iter().any(Entry::is_in_flight) {
            self.next_sequence_id = next_sequence_id;
        }
        for entry in &mut self.entries {
            entry.repeat = Repeat::default();
        }
    }

    pub(super) fn note_stored(&mut self, sequence_id: u32) {
        self.last_stored = self.last_stored.max(sequence_id);
    }

    /// Whether a server that expects this sequence_id next has lost a command that was stored.
    pub(super) fn is_contradicted_by(&self, next_sequence_id: u32) -> bool {
        self.last_stored > 0 && self.last_stored >= next_sequence_id
    }

    /// Fails each command that a server which went back does not hold. Sending one again would play
    /// it in a position that the player did not choose it for.
    pub(super) fn rewind(&mut self, next_sequence_id: u32, events: &mut Events) {
        let lost = self.entries.extract_if(.., |entry| {
            entry.stage == Stage::Unsent || entry.command.sequence_id >= next_sequence_id
        });
        let fate = Fate::Failed(RefusalCode::SequenceConflict);
        events
            .extend(lost.map(|entry| Event::Settled { command: entry.handle, fate: fate.clone() }));
        self.next_sequence_id = next_sequence_id;
        self.last_stored = self.last_stored.min(next_sequence_id.saturating_sub(1));
    }

    /// Results were skipped, so each command that was sent may have run, unless it is in `plan`.
    pub(super) fn mark_in_doubt(&mut self, plan: &[PlannedPlay]) {
        for entry in self.entries.iter_mut().filter(|entry| entry.stage > Stage::Unsent) {
            entry.in_doubt = plan.iter().all(|play| play.sequence_id != entry.command.sequence_id);
            entry.repeat = Repeat::default();
        }
    }

    pub(super) fn acked(&mut self, now_ms: u64, rtt_ms: u32, ack: Ack, events: &mut Events) {
        if let Some(index) = self.answered(ack.sequence_id, Some(ack), events) {
            self.entries[index].repeat.postpone(now_ms, rtt_ms);
        }
    }

    pub(super) fn planned(&mut self, sequence_id: u32, events: &mut Events) {
        self.note_stored(sequence_id);
        let Some(index) = self.answered(sequence_id, None, events) else { return };
        let entry = &mut self.entries[index];
        if let Some(&Kind::Cancel(cancel)) = entry.action() {
            self.finish(cancel.sequence_id, Fate::Cancelled, events);
            self.finish(sequence_id, Fate::TookBack, events);
        } else if let Some(Kind::StandingPass(_)) = entry.action() {
            self.finish(sequence_id, Fate::Applied, events);
        } else if entry.stage < Stage::Planned {
            entry.stage = Stage::Planned;
            events.push_back(Event::Planned { command: entry.handle });
        }
    }

    pub(super) fn resolved(&mut self, resolved: Resolved, events: &mut Events) {
        let Resolved { sequence_id, fizzled, revision } = resolved;
        let fate = if fizzled { Fate::Fizzled { revision } } else { Fate::Ran { revision } };
        self.finish(sequence_id, fate, events);
    }

    pub(super) fn finish(&mut self, sequence_id: u32, fate: Fate, events: &mut Events) {
        self.note_stored(sequence_id);
        if let Some(index) = self.answered(sequence_id, None, events) {
            events.push_back(Event::Settled { command: self.entries.remove(index).handle, fate });
        }
    }

    /// Brings forward the next send of a command that the server says it lacks.
    pub(super) fn hurry(&mut self, sequence_id: u32) {
        let Some(index) = self.find(sequence_id) else { return };
        let entry = &mut self.entries[index];
        if entry.stage == Stage::Sent && !std::mem::replace(&mut entry.hurried, true) {
            entry.repeat.hurry();
        }
    }

    /// Fails a command that was refused for good, and those after it. Returns whether any of those
    /// had been sent, and so may be held by the server.
    pub(super) fn refused(&mut self, refused: &Refused, events: &mut Events) -> bool {
        let Some(index) = self.find(refused.sequence_id) else { return false };
        let entry = &self.entries[index];
        // A refused sequence_id is used again, so a late copy of the refusal must not fail the
        // command that has it now.
        let fits = match refused.code() {
            RefusalCode::TooLarge => {
                ClientFrame::from(entry.command.clone()).encoded_len() > refused.limit as usize
            }
            RefusalCode::TooManyCommands => !matches!(
                entry.action(),
                Some(Kind::EndTurn(_) | Kind::Answer(_) | Kind::Concede(_))
            ),
            _ => true,
        };
        if !fits || entry.stage != Stage::Sent {
            return false;
        }
        let more_were_sent = self.entries[index + 1..].iter().any(Entry::is_in_flight);
        self.fail_from(index, refused.code(), events);
        self.next_sequence_id = refused.sequence_id;
        more_were_sent
    }

    /// Fails each command from this place on that is not known to be stored.
    pub(super) fn fail_from(&mut self, index: usize, code: RefusalCode, events: &mut Events) {
        let failed = self.entries.extract_if(index.., |entry| entry.stage < Stage::Planned);
        events.extend(
            failed.map(|entry| Event::Settled { command: entry.handle, fate: Fate::Failed(code) }),
        );
    }

    /// Gives every remaining command its fate, when no more answers will come.
    pub(super) fn close(&mut self, saw_the_end: bool, events: &mut Events) {
        events.extend(self.entries.drain(..).map(|entry| {
            let never_ran = entry.stage == Stage::Unsent || (saw_the_end && !entry.in_doubt);
            let fate = if never_ran { Fate::Failed(RefusalCode::MatchOver) } else { Fate::Unknown };
            Event::Settled { command: entry.handle, fate }
        }));
    }

    /// Finds the command that an answer is for. Any first answer shows that it was received.
    fn answered(
        &mut self,
        sequence_id: u32,
        ack: Option<Ack>,
        events: &mut Events,
    ) -> Option<usize> {
        let index = self.find(sequence_id)?;
        let entry = &mut self.entries[index];
        if entry.stage == Stage::Sent {
            entry.stage = Stage::Acked;
            let (command, sends) = (entry.handle, entry.sends);
            events.push_back(Event::Acked { command, sequence_id, sends, ack });
        }
        Some(index)
    }

    fn find(&self, sequence_id: u32) -> Option<usize> {
        self.entries.iter().rposition(|entry| {
            entry.stage > Stage::Unsent && entry.command.sequence_id == sequence_id
        })
    }
}
