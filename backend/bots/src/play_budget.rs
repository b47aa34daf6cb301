//! When a bot stops trying plays, and ends its turn.

use carom_protocol as wire;
use carom_rules::limits::MAX_PLAYS;

use crate::SeatKnowledge;

/// A play that fizzles costs nothing and is offered again, as when its body finds no room in the
/// arena, so a bot's options may never run out. This bound is below the referee's limit on
/// commands in a turn.
const MAX_TRIES: u32 = 2 * MAX_PLAYS;

/// Counts the plays that a bot has tried in the present turn.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct PlayBudget {
    turn: u32,
    tried: u32,
}

impl PlayBudget {
    /// The play if there is one and the budget allows it, or else the end of the turn. `None` while
    /// the seat may do neither.
    pub(crate) fn play_or_end(
        &mut self,
        known: &SeatKnowledge,
        play: Option<wire::Play>,
    ) -> Option<wire::CommandAction> {
        if !known.options.can_end_turn {
            return None;
        }
        if self.turn != known.view.turn {
            *self = Self { turn: known.view.turn, tried: 0 };
        }
        match play {
            Some(play) if self.tried < MAX_TRIES => {
                self.tried += 1;
                Some(play.into())
            }
            _ => Some(wire::EndTurn {}.into()),
        }
    }
}
