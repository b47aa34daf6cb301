//! A bot's seat: when it is to move, and its move if its time is about to run out.

use carom_protocol as wire;
use carom_rules::{Seat, SeatSet, first_play};

use super::Referee;
use crate::{
    SeatPrompt,
    ledger::CommandStatus,
    limits::{SLOW_BOT_MS, STALL_MS},
};

/// What a bot is asked to move from.
pub struct BotPrompt {
    pub known: SeatPrompt,
    revision: u32,
    sequence_id: u32,
}

impl Referee {
    /// Whether the match waits for a bot in this seat, and the bot's view is up to date: its commands
    /// and every step are committed.
    pub fn awaits_bot(&self, seat: Seat) -> bool {
        self.presence.is_bot(seat)
            && !(self.steps_deferred || self.closed)
            && self.uncommitted_commands(seat) == 0
            && !self.has_uncommitted_steps()
            && !self.backlog.is_stepping()
            && self.ledger.awaits(seat)
    }

    /// The seats for which [`Self::awaits_bot`] holds.
    pub fn bots_to_move(&self) -> SeatSet {
        self.ledger.flow().seats().iter().filter(|&seat| self.awaits_bot(seat)).collect()
    }

    pub fn bot_prompt(&self, seat: Seat) -> Option<BotPrompt> {
        self.awaits_bot(seat).then(|| BotPrompt {
            known: self.committed.prompt(seat),
            revision: self.committed.revision,
            sequence_id: self.next_sequence_id(seat),
        })
    }

    /// A bot's answer to a prompt. It is dropped if the match has moved on while the bot thought.
    pub fn handle_bot_action(&mut self, prompt: &BotPrompt, action: wire::CommandAction, now: i64) {
        self.handle(now, |referee| {
            let seat = prompt.known.seat;
            if referee.awaits_bot(seat)
                && referee.committed.revision == prompt.revision
                && referee.next_sequence_id(seat) == prompt.sequence_id
            {
                referee.send_for_bot(seat, action);
            }
        });
    }

    /// When the bots that are still awaited are moved for. An alarm that is later than the margin
    /// left here restarts the clock, so a bot never times out.
    pub(super) fn hurry_bots_at(&self) -> Option<i64> {
        self.bots_to_hurry().next().and_then(|_| self.bots_due_at())
    }

    fn bots_due_at(&self) -> Option<i64> {
        let margin_ms = STALL_MS.min(i64::from(self.clock().full_ms() / 2));
        let by_clock = self.clock().span().map(|span| span.deadline - margin_ms);
        if !self.is_slow() {
            return by_clock;
        }
        // A slow match's clock runs even while no bot can be asked.
        if self.is_paused() || self.has_uncommitted_steps() {
            return None;
        }
        // It stays in memory while it waits for a bot, so that wait is short.
        Some(by_clock.unwrap_or(i64::MAX).min(self.bots_asked_at + SLOW_BOT_MS))
    }

    /// Makes the least move for each awaited bot. This does not wait for the ledger, so the command
    /// is stamped in time even behind a long step.
    pub(super) fn hurry_bots(&mut self) {
        if !self.has_passed(self.hurry_bots_at()) {
            return;
        }
        let seats: Vec<Seat> = self.bots_to_hurry().collect();
        self.hurried_for = self.bots_due_at();
        for seat in seats {
            self.send_for_bot(seat, self.least_move(seat));
        }
    }

    /// A bot is moved for once on each clock, and again only if that move was taken and it still
    /// owes a play.
    fn bots_to_hurry(&self) -> impl Iterator<Item = Seat> {
        let is_new_clock = self.hurried_for != self.bots_due_at();
        self.awaited_bots().filter(move |&seat| {
            let last = self.ledger.commands(seat).last();
            let was_rejected =
                last.is_some_and(|it| matches!(it.status, CommandStatus::Rejected(_)));
            is_new_clock || (self.awaits_bot(seat) && !was_rejected)
        })
    }

    /// The first candidates of a choice, the first open play if one is owed, and otherwise a pass.
    fn least_move(&self, seat: Seat) -> wire::CommandAction {
        let is_choice = self.ledger.flow().is_choice_open();
        if !is_choice && !self.ledger.state().has_phases() {
            return wire::EndTurn {}.into();
        }
        let options = self.committed.summaries[seat].options.decode();
        let open = options.plays.iter().find(|it| it.why_not() == wire::RejectionCode::Unspecified);
        match (options.choice, open) {
            (Some(choice), _) if is_choice => {
                wire::Answer { choice: choice.id, picks: (0..choice.min_picks).collect() }.into()
            }
            (_, Some(open)) if options.must_play => {
                first_play(self.ruleset().catalogue(), open).into()
            }
            _ => wire::EndTurn {}.into(),
        }
    }

    fn awaited_bots(&self) -> impl Iterator<Item = Seat> {
        self.ledger.flow().awaiting().seats().iter().filter(|&seat| self.presence.is_bot(seat))
    }

    fn send_for_bot(&mut self, seat: Seat, action: wire::CommandAction) {
        let command = wire::Command {
            sequence_id: self.next_sequence_id(seat),
            client_timestamp: self.time.now(),
            turn: self.ledger.state().turn(),
            window: self.ledger.state().window(),
            action: Some(action),
        };
        self.accept_command(seat, command);
    }
}
