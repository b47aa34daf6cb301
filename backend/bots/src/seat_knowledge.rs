//! What a bot decides from.

use carom_protocol as wire;

/// All that one seat knows, exactly as a client in that seat would be sent it.
#[derive(Clone, Copy, Debug)]
pub struct SeatKnowledge<'a> {
    pub seat: u32,
    pub view: &'a wire::View,
    pub options: &'a wire::Options,
}
