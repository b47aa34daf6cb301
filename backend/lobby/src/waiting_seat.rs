//! A player's seat as it is stored while they wait, in a ticket or behind a friend code.

use carom_protocol::{self as wire, Level};
use prost::Message;

/// The game may be published again during the wait, and then need a higher level than before.
pub(crate) struct WaitingSeat {
    pub seat: wire::NewSeat,
    /// The level of the player's client.
    pub level: Level,
}

/// A field that is stored behind those of the `NewSeat`. Release 0.1.0 neither writes nor reads it.
#[derive(Message)]
struct LevelField {
    /// As in the level's HTTP header.
    #[prost(string, tag = "1000")]
    level: String,
}

impl WaitingSeat {
    pub fn encode(&self) -> Vec<u8> {
        let level = LevelField { level: self.level.to_string() };
        [self.seat.encode_to_vec(), level.encode_to_vec()].concat()
    }

    pub fn decode(bytes: &[u8]) -> Option<Self> {
        let level = Level::answer_header(&LevelField::decode(bytes).ok()?.level);
        Some(Self {
            seat: wire::NewSeat::decode(bytes).ok()?,
            level: level.unwrap_or(Level::FIRST),
        })
    }
}

#[test]
fn either_release_reads_what_the_other_stored() {
    let seat = crate::decks::bot_seat("random");
    let bytes = WaitingSeat { seat: seat.clone(), level: Level::NEWEST }.encode();
    assert_eq!(wire::NewSeat::decode(&bytes[..]).as_ref(), Ok(&seat));

    for (bytes, level) in [(bytes, Level::NEWEST), (seat.encode_to_vec(), Level::FIRST)] {
        let read = WaitingSeat::decode(&bytes).unwrap();
        assert_eq!((&read.seat, read.level), (&seat, level));
    }
}
