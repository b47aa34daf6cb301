//! What a bot decides from.

use carom_protocol as wire;

/// All that one seat knows, exactly as a client in that seat would be sent it.
#[derive(Clone, Copy, Debug)]
pub struct SeatKnowledge<'a> {
    pub seat: u32,
    pub view: &'a wire::View,
    pub options: &'a wire::Options,
}

impl<'a> SeatKnowledge<'a> {
    pub(crate) fn open_options(&self) -> impl Iterator<Item = &'a wire::PlayOption> + use<'a> {
        self.options.plays.iter().filter(|option| option.why_not == 0)
    }

    /// Whether the other seat is this one, or in its team.
    pub(crate) fn is_ally(&self, other: u32) -> bool {
        self.view.team_of(other) == self.view.team_of(self.seat)
    }
}
