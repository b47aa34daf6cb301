//! When a bot stops trying, and ends its turn.

use carom_protocol::{self as wire, command_action::Kind};
use carom_rules::limits::MAX_PLAYS;

use crate::{Seen, command};

/// A play that fizzles costs nothing and is offered again, as when its body finds no room in the
/// arena, so the options alone may never run out. This is fewer than a referee takes in a turn.
const MAX_TRIES: u32 = 2 * MAX_PLAYS;

/// The plays that a bot has tried in the present turn.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Tries {
    turn: u32,
    count: u32,
}

impl Tries {
    /// The play, or else the end of the turn. `None` while the seat may do neither.
    pub(crate) fn play_or_end(
        &mut self,
        seen: &Seen,
        play: Option<wire::Play>,
    ) -> Option<wire::CommandAction> {
        if !seen.options.can_end_turn {
            return None;
        }
        if self.turn != seen.view.turn {
            *self = Self { turn: seen.view.turn, count: 0 };
        }
        let play = play.filter(|_| self.count < MAX_TRIES);
        self.count += u32::from(play.is_some());
        command(play.map_or(Kind::EndTurn(wire::EndTurn {}), Kind::Play))
    }
}
