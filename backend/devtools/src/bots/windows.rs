//! Which of a bot's windows timed out, in a game with phases.
//!
//! No result says why a window closed. One that the bot did not end is taken to have timed out,
//! unless a play or an answer can have closed it.

use std::collections::BTreeSet;

use carom_protocol::{EventKind, StepResult, View, Window};

use super::CommandRecord;

#[derive(Default)]
pub(super) struct OwedWindows {
    /// The window in which the bot acts, by the last view, unless a choice was open in that view.
    open: Option<Window>,
    /// Those that closed with no play or answer to close them.
    unexplained: BTreeSet<u32>,
    /// Those that closed while the bot was away, so that it did not see how.
    unseen: BTreeSet<u32>,
    secret: BTreeSet<u32>,
}

impl OwedWindows {
    /// `result` is the one that led to the view, unless the view came whole.
    pub fn note(&mut self, seat: u32, view: &View, result: Option<&StepResult>) {
        let acts = view.seats.get(seat as usize).is_some_and(|own| own.acts);
        let acting_in = if acts { view.window } else { None };
        if let Some(last) = self.open
            && acting_in.is_none_or(|window| window.id != last.id)
        {
            match result {
                None => _ = self.unseen.insert(last.id),
                Some(result) if last.secret || !has_play(seat, result) => {
                    // A concession also closes a window, and nobody is late for that.
                    let has_left = view.seats.get(seat as usize).is_some_and(|it| it.eliminated);
                    if result.outcome.is_none() && !has_left {
                        self.unexplained.insert(last.id);
                    }
                }
                Some(_) => {}
            }
        }
        self.secret.extend(acting_in.filter(|window| window.secret).map(|window| window.id));
        let is_choice_open = view.seats.iter().any(|seat| seat.choosing);
        self.open = if is_choice_open { None } else { acting_in };
    }

    /// Forgets the open window, which may never have opened in the match that now stands.
    pub fn note_rewind(&mut self) {
        self.open = None;
    }

    pub fn timeouts<'a>(mut self, accepted: impl Iterator<Item = &'a CommandRecord>) -> usize {
        for command in accepted {
            self.unseen.remove(&command.window);
            // A play may have used up all that a secret window allows.
            if command.ends_turn() || self.secret.contains(&command.window) {
                self.unexplained.remove(&command.window);
            }
        }
        self.unexplained.len() + self.unseen.len()
    }
}

/// Whether a command of any seat ran in the step.
fn has_play(own_seat: u32, result: &StepResult) -> bool {
    let kinds = [EventKind::Played, EventKind::Activated, EventKind::Stacked];
    let mut events = result.events.iter().take_while(|it| it.kind() != EventKind::Passed);
    !result.commands.is_empty()
        || events.any(|event| event.seat != own_seat && kinds.contains(&event.kind()))
}
