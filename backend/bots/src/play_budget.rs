//! When a bot stops trying plays, and ends its turn or passes.

use carom_protocol as wire;
use carom_rules::limits::{MAX_PLAYS, USUAL_MAX_PLAYS};

use crate::SeatKnowledge;

/// A play that fizzles costs nothing and is offered again, as when its body finds no room in the
/// arena, so a bot's options may never run out. This bound is below the referee's limit on
/// commands in a turn.
const MAX_TRIES: u32 = 2 * USUAL_MAX_PLAYS;
/// The same for plays that the seat has to make, such as the picks of a long draft.
const MAX_OWED_TRIES: u32 = 2 * MAX_PLAYS;

/// Counts the plays that a bot has tried in the present turn, through all of its windows.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct PlayBudget {
    turn: u32,
    tried: u32,
    owed_tried: u32,
}

impl PlayBudget {
    /// The play if there is one and the budget allows it, or else the end of the turn or a pass.
    /// `None` while the seat may do neither, which leaves an open window to its default.
    pub(crate) fn play_or_end(
        &mut self,
        known: &SeatKnowledge,
        play: Option<wire::Play>,
    ) -> Option<wire::CommandAction> {
        if !known.options.can_end_turn {
            return None;
        }
        if self.turn != known.view.turn {
            *self = Self { turn: known.view.turn, ..Self::default() };
        }
        let must_play = known.options.must_play;
        let (tried, most) = match must_play {
            true => (&mut self.owed_tried, MAX_OWED_TRIES),
            false => (&mut self.tried, MAX_TRIES),
        };
        match play {
            Some(play) if *tried < most => {
                *tried += 1;
                Some(play.into())
            }
            _ if must_play => None,
            _ => Some(wire::EndTurn {}.into()),
        }
    }
}
