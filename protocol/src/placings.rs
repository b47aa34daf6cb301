//! How each seat finished. The message `Placings` is written by hand so that it is `Copy`.

use prost::{
    DecodeError, Message,
    bytes::{Buf, BufMut},
    encoding::{self, DecodeContext, WireType},
};
use serde::{Deserialize, Serialize};

use crate::{EndReason, Outcome, Placing, SeatResult};

/// The field number of `seats`.
const SEATS: u32 = 1;

/// A placing for each seat, in order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(into = "Fields", try_from = "Fields")]
pub struct Placings {
    /// Those from `count` on are defaults.
    seats: [Placing; Self::MAX],
    count: u8,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Fields {
    #[serde(default)]
    seats: Vec<Placing>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a match has at most {} seats", Placings::MAX)]
pub struct TooManySeats;

impl Placings {
    pub const MAX: usize = 8;

    pub fn new(seats: impl IntoIterator<Item = Placing>) -> Result<Self, TooManySeats> {
        let mut placings = Self::default();
        seats.into_iter().try_for_each(|placing| placings.push(placing))?;
        Ok(placings)
    }

    pub fn seats(&self) -> Vec<Placing> {
        self.seats[..self.count.into()].to_vec()
    }

    fn push(&mut self, placing: Placing) -> Result<(), TooManySeats> {
        *self.seats.get_mut(usize::from(self.count)).ok_or(TooManySeats)? = placing;
        self.count += 1;
        Ok(())
    }
}

impl Outcome {
    /// How the seat finished, in any game. `None` for an end with no result, such as a no-show.
    pub fn placing(&self, seat: u32) -> Option<Placing> {
        if let Some(placings) = &self.placings {
            return placings.seats().get(seat as usize).copied();
        }
        let has_result =
            matches!(self.reason(), EndReason::Rules | EndReason::Conceded | EndReason::Forfeited);
        let (rank, result) = match self.winner {
            _ if !has_result => return None,
            Some(winner) if winner == seat => (1, SeatResult::Won),
            Some(_) => (2, SeatResult::Lost),
            None if self.reason() == EndReason::Rules => (1, SeatResult::Drew),
            // Both seats forfeited at once.
            None => (1, SeatResult::Lost),
        };
        Some(Placing { rank, result: result.into() })
    }
}

impl From<Placings> for Fields {
    fn from(placings: Placings) -> Self {
        Self { seats: placings.seats() }
    }
}

impl TryFrom<Fields> for Placings {
    type Error = TooManySeats;

    fn try_from(fields: Fields) -> Result<Self, TooManySeats> {
        Self::new(fields.seats)
    }
}

impl Message for Placings {
    fn encode_raw(&self, buffer: &mut impl BufMut) {
        encoding::message::encode_repeated(SEATS, &self.seats(), buffer);
    }

    fn merge_field(
        &mut self,
        tag: u32,
        wire_type: WireType,
        buffer: &mut impl Buf,
        context: DecodeContext,
    ) -> Result<(), DecodeError> {
        if tag != SEATS {
            return encoding::skip_field(wire_type, tag, buffer, context);
        }
        let mut placing = Placing::default();
        encoding::message::merge(wire_type, &mut placing, buffer, context)?;
        #[allow(deprecated, reason = "prost has no other way to make an error with a message")]
        self.push(placing).map_err(|cause| DecodeError::new(cause.to_string()))
    }

    fn encoded_len(&self) -> usize {
        encoding::message::encoded_len_repeated(SEATS, &self.seats())
    }

    fn clear(&mut self) {
        *self = Self::default();
    }
}

#[test]
fn eight_placings_cross_both_encodings_and_a_ninth_is_refused() {
    let lost = |rank| Placing { rank, result: SeatResult::Lost.into() };
    let outcome =
        Outcome { placings: Placings::new((1..=8).rev().map(lost)).ok(), ..Outcome::default() };
    assert_eq!(Outcome::decode(&outcome.encode_to_vec()[..]), Ok(outcome));
    assert_eq!(
        serde_json::from_value::<Outcome>(serde_json::to_value(outcome).unwrap()).unwrap(),
        outcome
    );
    assert_eq!((outcome.placing(2), outcome.placing(8)), (Some(lost(6)), None));
    assert_eq!(Placings::new((1..=9).map(lost)), Err(TooManySeats));
}
