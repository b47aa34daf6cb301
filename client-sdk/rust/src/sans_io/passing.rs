//! Passing for a player who has nothing to play.

use carom_protocol::{Command, EndTurn};

use super::{outbox::Outbox, replica::Replica};

#[derive(Default)]
pub(super) struct DefaultPass {
    pub(super) enabled: bool,
    /// The last window that was looked at, or 0. Each is looked at once, so a player who has used up
    /// their plays still ends the window by hand.
    judged_window: u32,
}

impl DefaultPass {
    /// The pass to send, if these are the window's first options and they hold no open play.
    pub(super) fn take_due(&mut self, replica: &Replica, outbox: &Outbox) -> Option<Command> {
        let (view, options) = (replica.view()?, replica.options.as_ref()?);
        let window = view.window_id();
        let may_pass = options.can_end_turn && options.choice.is_none();
        if !self.enabled || !may_pass || window <= self.judged_window {
            return None;
        }
        self.judged_window = window;
        let has_acted = !options.plan.is_empty() || outbox.has_open_in(window);
        if has_acted || options.plays.iter().any(|play| play.why_not == 0) {
            return None;
        }
        let action = Some(EndTurn {}.into());
        Some(Command { turn: view.turn, window, action, ..Command::default() })
    }

    /// A server that has gone back opens the same windows again.
    pub(super) fn rewind(&mut self) {
        self.judged_window = 0;
    }
}
